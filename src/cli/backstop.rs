//! The last resort, when a stage cannot heed a limit or is slow to: say what is known, and end the process.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::console::Console;
use super::exit::Exit;
use super::lock;
use super::watch::{Run, Watch, Watched};
use crate::control::Stop;
use crate::diagnostic::Diagnostic;
use crate::report::verdict;

/// The standard output of a command that is given up before it has written any.
pub type LastWords = Box<dyn Fn(Stop, Duration) -> String + Send + Sync>;

#[derive(Default)]
pub struct Backstop {
    stage: Mutex<Option<Stage>>,
    last_words: OnceLock<LastWords>,
}

struct Stage {
    run: Arc<Run>,
    patience: Duration,
    stopped_at: Option<Instant>,
}

impl Backstop {
    pub fn set_last_words(&self, words: LastWords) {
        self.last_words.get_or_init(|| words);
    }

    /// Does `work`, which is given up if it goes on for `patience` after `run` was stopped.
    pub fn guard<T>(&self, run: &Watched, patience: Duration, work: impl FnOnce() -> T) -> T {
        *lock(&self.stage) = Some(Stage { run: run.shared(), patience, stopped_at: None });
        let result = work();
        *lock(&self.stage) = None;
        result
    }

    /// The watchdog calls this every few milliseconds.
    pub fn enforce(&self, watch: &Watch, console: &Console, elapsed: Duration) {
        // The lock is held to the end, so that the stage cannot finish and print an answer as well.
        let mut stage = lock(&self.stage);
        let overdue = stage.as_mut().and_then(|stage| {
            let stop = stage.run.control.check().err()?;
            (stage.stopped_at.get_or_insert_with(Instant::now).elapsed() >= stage.patience).then_some(stop)
        });
        let Some(stop) = overdue.or(watch.is_far_over_memory().then_some(Stop::Memory)) else { return };
        match self.last_words.get().filter(|_| !console.has_output()) {
            Some(words) => console.out(&words(stop, elapsed)),
            None => console.tell(&Diagnostic::error(verdict::why_stopped(stop))),
        }
        console.finish();
        std::process::exit(Exit::Unknown.code().into());
    }
}
