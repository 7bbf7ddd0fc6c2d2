//! What a search has found, as an `Outcome`.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::control::Halt;
use crate::diagnostic::Diagnostic;
use crate::encode::packed::Packed;
use crate::engine::search::cheapest::CheapestRoutes;
use crate::engine::search::heuristics::{Heuristic, WrittenHeuristic};
use crate::engine::search::{PackedSpace, Route, Standing};
use crate::model::{Bound, Measure, Outcome, Query, Solution, Status};
use crate::solve::Sink;

pub fn of_standing(query: &Query, standing: &Standing) -> Outcome {
    // A search for any solution may leave the cost of walks out.
    let bound = standing
        .lower_bound
        .filter(|&bound| bound > 0 && !matches!(query, Query::SolveAny))
        .map(|bound| Bound::AtLeast(bound.into()));
    let Some((_, route)) = &standing.best else {
        return if standing.is_proven() {
            no_solution(query, None)
        } else {
            Outcome { bound, ..Outcome::new(Status::Unknown) }
        };
    };
    let (status, bound) = match query {
        Query::SolveAny => (Status::Solved, None),
        _ if standing.is_proven() => (Status::Optimal, None),
        _ => (Status::Solved, bound),
    };
    let value = Some(route.iter().map(|step| step.cost).sum());
    Outcome { value, bound, solutions: vec![solution(route)], ..Outcome::new(status) }
}

pub fn all_cheapest(
    query: &Query,
    cost: u64,
    mut cheapest: CheapestRoutes<PackedSpace>,
    sink: Sink,
) -> Result<Outcome, Halt> {
    let mut outcome = Outcome::counted(cheapest.count());
    match query {
        Query::SolveAll => cheapest.list(|route| sink(solution(route)))?,
        Query::SolveUnique => {
            cheapest.list(|route| {
                outcome.solutions.push(solution(route));
                if outcome.solutions.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            outcome.status = if outcome.solutions.len() == 1 { Status::Unique } else { Status::Multiple };
            outcome.value = Some(cost.into());
        }
        _ => {}
    }
    Ok(outcome)
}

pub fn solution(route: &Route) -> Solution {
    Solution::Moves(route.iter().map(|step| step.operator).collect())
}

pub fn explored(layers: &[u64]) -> Outcome {
    let histogram = Some((0..).zip(layers.iter().map(|&size| BigUint::from(size))).collect());
    Outcome { value: Some(layers.iter().sum::<u64>().into()), histogram, ..Outcome::new(Status::Explored) }
}

pub fn no_solution(query: &Query, why: Option<&str>) -> Outcome {
    let outcome = match query {
        Query::Explore => explored(&[]),
        Query::SolveAll | Query::Count | Query::CountAfter(_) => Outcome::counted(0),
        _ => Outcome::new(Status::Unsolvable),
    };
    Outcome { notes: why.into_iter().map(String::from).collect(), ..outcome }
}

/// A warning if somewhere along the route the estimate is more than the rest of the route costs.
pub fn overshoot(packed: &Packed, measure: &Measure, route: &Route) -> Result<Option<Diagnostic>, Halt> {
    let mut written = WrittenHeuristic { player: packed.player(), measure };
    let (mut state, mut next) = (packed.start.clone(), packed.start.clone());
    let mut rest: u64 = route.iter().map(|step| step.cost).sum();
    for played in 0..=route.len() {
        if let Some(estimate) = written.of(&state)?.filter(|&estimate| estimate > rest) {
            let warning = Diagnostic::warning("the `@heuristic` overshoots, so a cheaper sequence may exist")
                .label(&measure.span, format!("{estimate} after {played} moves, when the rest cost {rest}"))
                .hint("leave it out, and a derived estimate proves the cheapest");
            return Ok(Some(warning));
        }
        if let Some(step) = route.get(played) {
            written.player.play(step.operator, &state, &mut next)?;
            std::mem::swap(&mut state, &mut next);
            rest -= step.cost;
        }
    }
    Ok(None)
}
