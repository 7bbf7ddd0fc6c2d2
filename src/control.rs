//! The one handle through which limits, cancellation, progress and traces reach every stage.

use std::sync::{Mutex, OnceLock};

use crate::diagnostic::Diagnostic;

/// The limit that ended a run early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout,
    Interrupted,
    Memory,
}

/// Why a stage gave up: a limit, or a mistake in the puzzle that only running it shows.
#[derive(Debug)]
pub enum Halt {
    Stopped(Stop),
    Mistake(Diagnostic),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Halt::Stopped(stop)
    }
}

impl From<Diagnostic> for Halt {
    fn from(mistake: Diagnostic) -> Self {
        Halt::Mistake(mistake)
    }
}

/// How far a run has come.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// Where the stage is, in the user's words: "layer 40 of 144", "threshold 53".
    pub position: String,
    /// States expanded, or genomes evaluated, so far.
    pub states: u64,
    /// The share of the work that is done, where it can be known.
    pub fraction: Option<f64>,
}

pub type TraceSink = Box<dyn Fn(&str) + Send + Sync>;

/// Shared by one run and whoever watches it. The default sets no limits.
#[derive(Default)]
pub struct Control {
    stop: OnceLock<Stop>,
    memory: Option<MemoryLimit>,
    progress: Mutex<Progress>,
    trace: Option<TraceSink>,
}

#[derive(Clone, Copy)]
pub struct MemoryLimit {
    pub bytes: u64,
    /// Measures what the process holds now.
    pub in_use: fn() -> u64,
}

impl Control {
    pub fn new(memory: Option<MemoryLimit>, trace: Option<TraceSink>) -> Self {
        Self { memory, trace, ..Self::default() }
    }

    /// Ends the run at its next `check`. The first reason given stands.
    pub fn stop(&self, reason: Stop) {
        self.stop.get_or_init(|| reason);
    }

    /// One atomic load. Every loop that can run long calls it at least every few milliseconds.
    #[inline]
    pub fn check(&self) -> Result<(), Stop> {
        self.stop.get().map_or(Ok(()), |&stop| Err(stop))
    }

    /// The bytes that may still be allocated. It asks the system, so keep it out of inner loops.
    pub fn free_memory(&self) -> u64 {
        self.memory.map_or(u64::MAX, |limit| limit.bytes.saturating_sub((limit.in_use)()))
    }

    /// Asked before a large allocation. A refusal does not stop the run: a leaner method may follow.
    pub fn room_for(&self, bytes: u64) -> Result<(), Stop> {
        const NOT_WORTH_ASKING: u64 = 1 << 20;
        if bytes < NOT_WORTH_ASKING || bytes <= self.free_memory() { Ok(()) } else { Err(Stop::Memory) }
    }

    pub fn report(&self, progress: Progress) {
        if let Ok(mut latest) = self.progress.lock() {
            *latest = progress;
        }
    }

    pub fn progress(&self) -> Progress {
        self.progress.lock().map(|latest| latest.clone()).unwrap_or_default()
    }

    pub fn is_tracing(&self) -> bool {
        self.trace.is_some()
    }

    /// Adds a line to the trace; `line` runs only if there is one.
    pub fn trace(&self, line: impl FnOnce() -> String) {
        if let Some(sink) = &self.trace {
            sink(&line());
        }
    }
}
