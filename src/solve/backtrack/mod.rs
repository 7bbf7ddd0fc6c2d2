//! Arrangements on `dfs`.

use super::{Job, Sink};
use crate::control::Halt;
use crate::model::{Conflict, Fact, Outcome};

pub fn run(job: Job, sink: Sink) -> Result<Outcome, Halt> {
    todo!()
}

pub fn explain(job: Job) -> Result<Vec<Fact>, Halt> {
    todo!()
}

/// Rules of an unsolvable arrangement that conflict. When `job.control` stops, the smallest set so far.
pub fn conflict(job: Job) -> Option<Conflict> {
    todo!()
}
