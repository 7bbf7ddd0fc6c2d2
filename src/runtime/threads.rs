//! The threads that compile and solve.

use super::memory;
use crate::diagnostic::Diagnostic;

/// Expressions and diagrams are walked by recursion. Only the pages that are used cost memory.
const AMPLE_STACK: u64 = 512 << 20;
/// Enough for the deepest expression that the limits allow.
const LEAST_STACK: u64 = 64 << 20;
/// Where address space is limited, stacks get this fraction of it.
const SHARE_FOR_STACKS: u64 = 8;

/// `None` or 0 is one for each core. The compiler and the engines expect to be called inside such a pool.
///
/// It has fewer threads than were asked for if the address space has no room for them.
pub fn pool(threads: Option<usize>) -> Result<rayon::ThreadPool, Diagnostic> {
    let (mut threads, mut stack) = (threads.unwrap_or(0), AMPLE_STACK);
    if let Some(room) = memory::free_address_space().map(|free| free / SHARE_FOR_STACKS) {
        let wanted = if threads > 0 { threads } else { std::thread::available_parallelism().map_or(1, usize::from) };
        threads = (room / LEAST_STACK).clamp(1, wanted as u64) as usize;
        stack = (room / threads as u64).clamp(LEAST_STACK, AMPLE_STACK);
    }
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(stack as usize);
    builder.build().map_err(|error| {
        let error = Diagnostic::error(format!("cannot start the threads: {error}"));
        error.hint(format!("each needs {} MiB of address space; see `ulimit -v` and `ulimit -u`", stack >> 20))
    })
}
