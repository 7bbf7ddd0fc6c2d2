//! Move puzzles on `bfs`, `astar`, `idastar` and `dfs`.

use super::{Job, Sink};
use crate::control::Halt;
use crate::model::{EngineName, Fact, Outcome};

/// Pattern databases, kept for later runs that have the same moves and goal.
#[derive(Default)]
pub struct Tables {}

/// The engine that `auto` takes, and why.
pub fn choose(job: Job) -> Result<(EngineName, String), Halt> {
    todo!()
}

/// `explore` and `count after` always come with `bfs`.
pub fn run(job: Job, engine: EngineName, sink: Sink) -> Result<Outcome, Halt> {
    todo!()
}

pub fn explain(job: Job, engine: EngineName) -> Result<Vec<Fact>, Halt> {
    todo!()
}
