//! Nothing that an engine says leaves `solve` before the plain checker has seen it.

use std::ops::ControlFlow;

use num_bigint::BigInt;

use super::{Job, Sink, Stream, backtrack};
use crate::analysis::Analysis;
use crate::control::{Halt, Stop};
use crate::diagnostic::{Diagnostic, error};
use crate::engine::Alone;
use crate::model::{Checked, Constraint, Expr, Model, Origin, Outcome, Query, Solution, Status, Violation};

/// Proves that the query's number is defined in every arrangement that keeps the rules, so that engines need not care.
pub fn measure_is_defined(job: Job) -> Result<(), Halt> {
    let Some(measure) = job.model.query.measure().filter(|it| it.defined != Expr::TRUE && job.model.dynamics.is_none())
    else {
        return Ok(());
    };
    let mut model = Model { query: Query::Solve, ..job.model.clone() };
    let origin = Origin::unnamed(&measure.span);
    model.constraints.push(Constraint { holds: model.exprs.not(measure.defined), origin });
    let analysis = Analysis::of(&model, job.control)?;
    let outcome = backtrack::run_quietly(Job { model: &model, ..job }, &analysis, &Alone, None);
    match outcome.stopped {
        _ if !outcome.solutions.is_empty() => Err(measure.undefined().into()),
        Some(stop) => Err(stop.into()),
        None => Ok(()),
    }
}

/// Runs an engine with a sink that checks each solution on its way to `stream`.
pub fn while_streaming(
    model: &Model,
    stream: Stream,
    engine: impl FnOnce(Sink) -> Result<Outcome, Halt>,
) -> Result<Outcome, Halt> {
    let mut halt = None;
    let outcome = engine(&mut |solution| {
        match checked(model, &solution).map(&mut *stream) {
            Ok(ControlFlow::Continue(())) => return ControlFlow::Continue(()),
            Ok(ControlFlow::Break(())) => halt = Some(Halt::Stopped(Stop::Interrupted)),
            Err(mistake) => halt = Some(mistake.into()),
        }
        ControlFlow::Break(())
    });
    halt.map_or(outcome, Err)
}

pub fn outcome(model: &Model, outcome: Outcome) -> Result<Outcome<Checked>, Diagnostic> {
    let outcome =
        outcome.try_map(|solution| checked(model, &solution), |miss| model.replay(&miss).map_err(rejected))?;
    if matches!(outcome.status, Status::Solved | Status::Optimal | Status::Unique | Status::Multiple) {
        for solution in &outcome.solutions {
            let value = match model.query.measure() {
                Some(objective) => Some(BigInt::from(objective.of(model, &solution.state)?)),
                None => solution.moves.as_ref().map(|_| solution.cost.into()),
            };
            if value.is_some() && value != outcome.value {
                return Err(internal_error("its value is not the one that the engine gave"));
            }
        }
    }
    Ok(outcome)
}

pub fn checked(model: &Model, solution: &Solution) -> Result<Checked, Diagnostic> {
    if let (Query::Explore, Solution::Moves(_)) = (&model.query, solution) {
        return model.replay(solution).map_err(rejected);
    }
    model.check(solution).map_err(rejected)
}

fn rejected(violation: Violation) -> Diagnostic {
    match violation {
        Violation::Mistake(mistake) => mistake,
        Violation::Malformed => internal_error("it is malformed"),
        Violation::IllegalMove(id) => internal_error(&format!("operator {} is not legal where it is played", id.0)),
        Violation::Rule(broken) | Violation::Goal(broken) => {
            internal_error(&format!("it breaks {}", broken.origin)).at(&broken.origin.span)
        }
    }
}

fn internal_error(why: &str) -> Diagnostic {
    error!("the checker rejected the engine's solution: {why}")
        .hint("this is a bug in puz, not in your file; please report it, and try another `--engine` meanwhile")
}
