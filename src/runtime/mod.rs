//! All that the library asks of the machine: the clock, memory, threads and files, and the limits on them.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "the rest of the library comes here for them")]

pub mod clock;
pub mod files;
pub mod memory;
pub mod threads;
pub mod watch;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use clock::Stopwatch;
pub use files::Warn;
pub use threads::with_ample_stack;
pub use watch::{Resources, RunGuard, Watch, WatchedRun};

/// A panic under the lock is passed on to the caller anyway, so poison means nothing here.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
