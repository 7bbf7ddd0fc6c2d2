//! The queries that start from the answer to another.

use std::ops::ControlFlow;

use num_bigint::BigInt;

use super::{Job, Stream, checked, incremental, plan, solve};
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Constraint, Measure, Model, Origin, Outcome, Query, Solution, Status};

/// The one that is asked first, and is most of the work.
pub fn first_query(query: &Query) -> Option<Query> {
    match query {
        Query::Mean(weight) => Some(Query::Total(weight.clone())),
        Query::AllMinimizing(measure) => Some(Query::Minimize(measure.clone())),
        Query::AllMaximizing(measure) => Some(Query::Maximize(measure.clone())),
        Query::SolveForced | Query::SolveRandom => Some(Query::Solve),
        _ => None,
    }
}

pub fn answer(job: Job, first: Query, stream: Stream) -> Result<Answer, Diagnostic> {
    let job = plan::with_able_engine(job)?;
    let mut model = Model { query: first, ..job.model.clone() };
    let first = solve(Job { model: &model, ..job }, &mut |_| ControlFlow::Continue(()))?;
    if matches!(model.query, Query::Solve) {
        return from_one_solution(job, first);
    }
    let (engine, Outcome { stopped, states, notes, warnings, .. }) = (first.engine, first.outcome.clone());
    let ended = |outcome| Ok(Answer { engine, outcome: Outcome { stopped, states, notes, warnings, ..outcome } });
    let value = match first.outcome.value {
        _ if stopped.is_some() => return ended(Outcome::new(Status::Unknown)),
        None => return ended(Outcome::counted(0)),
        Some(value) => value,
    };
    match std::mem::replace(&mut model.query, Query::Count) {
        Query::Minimize(measure) | Query::Maximize(measure) => keep_best(&mut model, &measure, &value),
        _ => {}
    }
    let second = solve(Job { model: &model, ..job }, stream)?;
    let (states, is_mean) = (states + second.outcome.states, matches!(job.model.query, Query::Mean(_)));
    let outcome = match second.outcome.value.clone() {
        _ if !is_mean => {
            return Ok(Answer { outcome: Outcome { objective: Some(value), states, ..second.outcome }, ..second });
        }
        None => Outcome { bound: None, ..second.outcome },
        Some(count) if count == BigInt::ZERO => {
            Outcome { warnings: second.outcome.warnings, ..Outcome::new(Status::Unsolvable) }
        }
        Some(count) => Outcome { warnings: second.outcome.warnings, ..Outcome::ratio(value, count) },
    };
    Ok(Answer { engine, outcome: Outcome { states, ..outcome } })
}

fn from_one_solution(job: Job, Answer { engine, mut outcome }: Answer) -> Result<Answer, Diagnostic> {
    let Job { model, control, .. } = job;
    let Some(first) = outcome.solutions.first_mut() else { return Ok(Answer { engine, outcome }) };
    let finished = match model.query {
        Query::SolveForced => {
            incremental::forced(model, &first.state, control).map(|it| outcome.forced = Some(it.into()))
        }
        _ => match incremental::scattered(model, first.state.clone(), job.seed(), control) {
            Ok(state) => {
                *first = checked(model, &Solution::Arrangement(state))?;
                Ok(())
            }
            Err(stop) => Err(stop),
        },
    };
    let Err(stop) = finished else { return Ok(Answer { engine, outcome }) };
    let (states, notes) = (outcome.states, vec!["the puzzle has a solution".into()]);
    Ok(Answer { engine, outcome: Outcome { states, notes, ..Outcome::stopped(stop) } })
}

/// Asks for all the solutions in which the measure has this value.
fn keep_best(model: &mut Model, measure: &Measure, best: &BigInt) {
    let best = i64::try_from(best).expect("the checker has seen a solution with this value");
    let holds = model.exprs.within(measure.value, best, best);
    model.constraints.push(Constraint { holds, origin: Origin::unnamed(&measure.span) });
    model.query = Query::SolveAll;
}
