//! Which search answers a query on moves, and with what settings.

use crate::engine::search::Priority;
use crate::engine::search::heuristics::Estimator;
use crate::model::EngineName::{self, Astar, Auto, Beam, Bfs, Greedy, Idastar};
use crate::model::{Measure, Query};
use crate::solve::Job;
use crate::util::saturated;

/// Of `beam`, unless its `width` says otherwise.
const USUAL_WIDTH: u64 = 100;

#[derive(Clone, Copy)]
pub struct Method {
    pub engine: EngineName,
    /// Why `auto` took it, if it did.
    pub reason: Option<&'static str>,
}

impl Method {
    pub fn of(job: Job, asked: EngineName, estimator: &Estimator) -> Self {
        let is_uniform = estimator.packed.uniform_cost().is_some_and(|cost| cost > 0);
        let (engine, reason) = if asked != Auto {
            return Self { engine: asked, reason: None };
        } else if job.model.query.measure().is_some() {
            (Beam, "it grows wider until it has met every state that could score better")
        } else if written_estimate(job, Astar).is_some() {
            (Astar, "the file gives a `@heuristic`")
        } else if matches!(job.model.query, Query::Solve) && estimator.only_permutes() {
            (Idastar, "the moves only permute values, so states need not be stored")
        } else if !is_uniform {
            (Astar, "the moves differ in cost")
        } else if estimator.is_sharp() || wants_one(job) && estimator.is_informed() {
            (Astar, "an estimate follows from the moves and the goal")
        } else {
            (Bfs, "all moves cost the same, and no estimate would save many states")
        };
        Self { engine, reason: Some(reason) }
    }

    /// Whether quick searches take turns with it.
    pub fn is_anytime(self) -> bool {
        self.reason.is_some()
    }
}

pub fn wants_one(job: Job) -> bool {
    matches!(job.model.query, Query::Solve | Query::SolveAny)
}

/// A count or a comparison must be proven, so only one sequence can rest on the user's estimate.
pub fn written_estimate<'a>(job: Job<'a>, engine: EngineName) -> Option<&'a Measure> {
    job.model.strategy.heuristic.as_ref().filter(|_| wants_one(job) && engine.takes_an_estimate())
}

pub fn width(job: Job) -> usize {
    saturated(job.model.strategy.width.unwrap_or(USUAL_WIDTH))
}

/// Of a best-first search. A weight would spoil a count of the cheapest sequences.
pub fn priority(job: Job, engine: EngineName) -> Priority {
    match engine {
        Bfs => Priority::UNIFORM_COST,
        Greedy => Priority::GREEDY,
        _ => job.model.strategy.weight.filter(|_| wants_one(job)).map_or(Priority::A_STAR, Priority::weighted),
    }
}
