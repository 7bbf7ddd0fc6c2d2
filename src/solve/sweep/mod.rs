//! Arrangements on `transfer`.

use super::{Job, Sink};
use crate::control::Halt;
use crate::diagnostic::Diagnostic;
use crate::model::{Fact, Outcome};

/// A model laid out for the sweep.
pub struct Sweep {}

impl Sweep {
    /// The inner error is a refusal: it points at what the sweep cannot take.
    pub fn prepare(job: Job) -> Result<Result<Sweep, Diagnostic>, Halt> {
        todo!()
    }

    /// Whether `auto` should prefer it to `dfs`.
    pub fn is_promising(&self) -> bool {
        todo!()
    }

    pub fn run(self, job: Job, sink: Sink) -> Result<Outcome, Halt> {
        todo!()
    }

    pub fn explain(&self, job: Job) -> Vec<Fact> {
        todo!()
    }
}
