//! The threads that compile and solve.

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::memory;
use crate::diagnostic::{Diagnostic, error};

/// Expressions and diagrams are walked by recursion. Only the pages that are used cost memory, except in WebAssembly.
const AMPLE_STACK: u64 = if cfg!(target_arch = "wasm32") { LEAST_STACK } else { 512 << 20 };
/// Enough for the deepest expression that the limits allow.
const LEAST_STACK: u64 = 64 << 20;
/// Where address space is limited, stacks get this fraction of it.
const SHARE_FOR_STACKS: u64 = 8;

/// `None` or 0 is one for each core. The compiler and the engines expect to be called inside such a pool.
///
/// It has fewer threads than were asked for if the address space has no room for them.
pub fn pool(threads: Option<usize>) -> Result<ThreadPool, Diagnostic> {
    let (threads, stack) = threads_and_stack(threads.unwrap_or(0));
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(stack as usize);
    builder.build().map_err(|error| {
        let error = error!("cannot start the threads: {error}");
        error.hint(format!("each needs {} MiB of address space; see `ulimit -v` and `ulimit -u`", stack >> 20))
    })
}

/// Makes this thread a pool of one, so that parallel iterators start no other. One that is in a pool stays there.
pub fn adopt_this_thread() {
    // Rayon cannot give a thread back, so the pool has to last.
    std::mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
}

/// Does `work` on this thread, with the stack that a pool would give it.
pub fn with_ample_stack<T>(work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    let (_, stack) = threads_and_stack(1);
    if memory::free_address_space().is_some_and(|free| free <= stack) {
        return Err(Diagnostic::error("there is no address space for a stack").hint("see `ulimit -v`"));
    }
    Ok(stacker::grow(stack as usize, work))
}

fn threads_and_stack(asked: usize) -> (usize, u64) {
    let Some(room) = memory::free_address_space().map(|free| free / SHARE_FOR_STACKS) else {
        return (asked, AMPLE_STACK);
    };
    let wanted = if asked > 0 { asked } else { std::thread::available_parallelism().map_or(1, usize::from) };
    let threads = (room / LEAST_STACK).clamp(1, wanted as u64);
    (threads as usize, (room / threads).clamp(LEAST_STACK, AMPLE_STACK))
}
