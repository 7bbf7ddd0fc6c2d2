//! Each query, asked of a sweep.

use std::ops::ControlFlow;

use crate::control::Stop;
use crate::engine::transfer::Transfer;
use crate::model::{Outcome, Query, Solution, Status, Sums};
use crate::solve::{Job, Sink};

pub fn ask(engine: &mut Transfer, job: Job, sink: Sink) -> Result<Outcome, Stop> {
    Ok(match &job.model.query {
        Query::Solve | Query::SolveUnique => {
            let wanted = if matches!(job.model.query, Query::Solve) { 1 } else { 2 };
            let mut solutions = Vec::new();
            engine.list(&mut |state| {
                solutions.push(Solution::Arrangement(state));
                if solutions.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            Outcome::found(solutions, wanted)
        }
        Query::SolveAll => {
            let mut listed = 0u64;
            let ended = engine.list(&mut |state| {
                listed += 1;
                sink(Solution::Arrangement(state))
            });
            match ended {
                Err(stop) if listed > 0 => Outcome::at_least(listed, stop),
                ended => ended.map(|()| Outcome::counted(listed))?,
            }
        }
        Query::Sample(wanted) => {
            let is_solvable = engine.sample(*wanted, job.seed(), &mut |state| sink(Solution::Arrangement(state)))?;
            Outcome::new(if is_solvable { Status::Solved } else { Status::Unsolvable })
        }
        Query::Minimize(_) | Query::Maximize(_) => match engine.cheapest()? {
            None => Outcome::new(Status::Unsolvable),
            Some((least, state)) => {
                let value = if matches!(job.model.query, Query::Maximize(_)) { -least } else { least };
                let solutions = vec![Solution::Arrangement(state)];
                Outcome { value: Some(value.into()), solutions, ..Outcome::new(Status::Optimal) }
            }
        },
        Query::Total(_) => Outcome::counted(engine.total()?),
        query => {
            let counts = engine.count()?.into_iter().map(|(measure, count)| (measure as i64, count));
            Outcome::tallied(counts, query.measure().is_some())
        }
    })
}

/// The answer to a count or a total.
pub fn sums(engine: &mut Transfer, job: Job) -> Result<Sums, Stop> {
    Ok(ask(engine, job, &mut |_| ControlFlow::Continue(()))?.into_sums())
}
