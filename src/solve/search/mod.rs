//! Move puzzles on `bfs`, `astar`, `idastar` and `dfs`.

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};

use super::{Job, Sink};
use crate::control::{Halt, Stop};
use crate::diagnostic::Diagnostic;
use crate::encode::packed::{Canonicalizer, Packed, Preserved};
use crate::engine::search::best_first::{self, Priority};
use crate::engine::search::cheapest::CheapestRoutes;
use crate::engine::search::heuristics::{Adaptive, Blind, Estimator, Heuristic, WrittenHeuristic};
use crate::engine::search::{Found, PackedSpace, Route, Search, Want, bfs, dfs, ida_star, permutation_ida_star};
use crate::model::EngineName::{self, Astar, Bfs, Dfs, Idastar};
use crate::model::{Bound, Fact, Measure, Outcome, Query, Solution, Status};
use crate::technique::Threshold;

/// How many of `idastar`'s thresholds are the textbook's, however little each gains.
const TEXTBOOK_PASSES: Threshold<u32> = Threshold { usual: 48, lowered: 1 };

pub fn pack<'a>(job: Job<'a>) -> Result<Packed<'a>, Stop> {
    Packed::new(job.model, job.model.dynamics.as_ref().expect("only move puzzles are searched"), job.control)
}

/// The engine that `auto` takes, and why.
pub fn choose(job: Job, packed: &Packed) -> Result<(EngineName, String), Halt> {
    if written_estimate(job, Astar).is_some() {
        return Ok((Astar, "the file gives a `@heuristic`".into()));
    }
    let estimator = Estimator::new(packed, job.tables)?;
    let wants_one = matches!(job.model.query, Query::Solve);
    let is_uniform = packed.uniform_cost().is_some_and(|cost| cost > 0);
    let (engine, reason) = if wants_one && estimator.only_permutes() {
        (Idastar, "the moves only permute values, so states need not be stored")
    } else if !is_uniform {
        (Astar, "the moves differ in cost")
    } else if estimator.is_sharp() || wants_one && estimator.is_informed() {
        (Astar, "an estimate follows from the moves and the goal")
    } else {
        (Bfs, "all moves cost the same, and no estimate would save many states")
    };
    Ok((engine, reason.into()))
}

/// A count or a comparison must be proven, so only `solve` can rest on the user's estimate.
fn written_estimate<'a>(job: Job<'a>, engine: EngineName) -> Option<&'a Measure> {
    let applies = matches!((&job.model.query, engine), (Query::Solve, Astar | Idastar));
    job.model.strategy.heuristic.as_ref().filter(|_| applies)
}

fn canonicalizer(job: Job, engine: EngineName, packed: &Packed) -> Result<Canonicalizer, Stop> {
    match job.model.query {
        _ if written_estimate(job, engine).is_some() => Ok(Canonicalizer::default()),
        Query::Explore => Canonicalizer::new(packed, Preserved::Start),
        _ => Canonicalizer::new(packed, Preserved::Goal),
    }
}

/// `explore` and `count after` always come with `bfs`.
pub fn run(job: Job, packed: &Packed, engine: EngineName, sink: Sink) -> Result<Outcome, Halt> {
    if !packed.player().keeps_rules(&packed.start) {
        return Ok(no_solution(&job.model.query, Some("the start breaks a rule")));
    }
    let space = PackedSpace { packed, canonicalizer: canonicalizer(job, engine, packed)? };
    let search = Search::new(&space, job.control);
    let mut run = SearchRun { job, engine, packed, search, layers: Vec::new(), notes: Vec::new() };
    let mut outcome = match run.answer(sink) {
        Err(Halt::Stopped(stop)) => run.cut_short(stop),
        other => other?,
    };
    outcome.states = run.search.expanded;
    outcome.notes.extend(run.notes);
    Ok(outcome)
}

struct SearchRun<'a> {
    job: Job<'a>,
    engine: EngineName,
    packed: &'a Packed<'a>,
    search: Search<'a, PackedSpace<'a>>,
    /// For `explore`: how many states there are at each number of moves, so far.
    layers: Vec<u64>,
    notes: Vec<String>,
}

impl SearchRun<'_> {
    fn answer(&mut self, sink: Sink) -> Result<Outcome, Halt> {
        let (query, modulus) = (&self.job.model.query, self.job.model.modulus);
        if matches!(query, Query::Explore) {
            let farthest = bfs::explore(&mut self.search, &mut self.layers)?;
            return Ok(Outcome { solutions: vec![solution(&farthest)], ..explored(&self.layers) });
        }
        let estimator = Estimator::new(self.packed, self.job.tables)?;
        if let Some(why) = estimator.refutation() {
            return Ok(no_solution(query, Some(why)));
        }
        let step_cost = self.packed.uniform_cost().filter(|&cost| cost > 0 && self.engine == Bfs);
        let found = match (query, step_cost) {
            (Query::CountAfter(length), _) => {
                return Ok(Outcome::counted(bfs::count_after(&mut self.search, *length, modulus)?));
            }
            (Query::Count, Some(cost)) => return Ok(Outcome::counted(bfs::count(&mut self.search, cost, modulus)?)),
            (Query::Solve, _) => self.find(estimator, step_cost, Want::One)?,
            _ => self.find(estimator, step_cost, Want::All)?,
        };
        match found {
            Found::Nothing => Ok(no_solution(query, None)),
            Found::One(route) => self.solved(&route),
            Found::All(cost, map) => all_cheapest(query, cost, CheapestRoutes::new(&mut self.search, cost, map)?, sink),
        }
    }

    fn find(&mut self, estimator: Estimator, step_cost: Option<u64>, want: Want) -> Result<Found, Halt> {
        let (search, patience) = (&mut self.search, self.job.control.threshold(TEXTBOOK_PASSES));
        if let Some(measure) = written_estimate(self.job, self.engine) {
            let mut written = WrittenHeuristic { player: self.packed.player(), measure };
            return match self.engine {
                Idastar => ida_star::run(search, &mut written, want, patience),
                _ => best_first::run(search, &mut written, Priority::A_STAR, want),
            };
        }
        if self.job.model.strategy.heuristic.is_some() && matches!(self.engine, Astar | Idastar) {
            self.notes.push("this answer must be proven, so the derived estimate stood in for `@heuristic`".into());
        }
        if let (Idastar, Want::One) = (self.engine, want)
            && let Some(mut heuristic) = estimator.for_permutations()?
        {
            return permutation_ida_star::run(search, &mut heuristic);
        }
        let mut derived = Adaptive::new(estimator);
        match (self.engine, step_cost, want) {
            (Bfs, Some(cost), _) => bfs::run(search, cost, want),
            (Bfs, None, _) => best_first::run(search, &mut Blind, Priority::UNIFORM_COST, want),
            (Dfs, _, Want::One) => dfs::run(search, &mut derived),
            (Dfs, ..) => ida_star::run(search, &mut derived, want, 0),
            (Idastar, ..) => ida_star::run(search, &mut derived, want, patience),
            _ => match best_first::run(search, &mut derived, Priority::A_STAR, want) {
                Err(Halt::Stopped(Stop::Memory)) if want == Want::One && self.job.control.check().is_ok() => {
                    let mut heuristic = derived.estimator.for_permutations()?.ok_or(Stop::Memory)?;
                    self.notes.push("memory ran short, so iterative deepening finished the search".into());
                    permutation_ida_star::run(search, &mut heuristic)
                }
                found => found,
            },
        }
    }

    fn solved(&mut self, route: &Route) -> Result<Outcome, Halt> {
        let mut outcome = with_route(route, self.search.lower_bound);
        if let Some(measure) = written_estimate(self.job, self.engine) {
            outcome.warnings.extend(overshoot(self.packed, measure, route)?);
            self.notes.push("this is a cheapest sequence if the `@heuristic` never overshoots".into());
        }
        Ok(outcome)
    }

    /// What is known when a limit has ended the search.
    fn cut_short(&mut self, stop: Stop) -> Outcome {
        let Search { lower_bound, ref best, .. } = self.search;
        let mut outcome = best.as_ref().map_or(Outcome::new(Status::Unknown), |route| with_route(route, lower_bound));
        outcome.stopped = Some(stop);
        match (&self.job.model.query, lower_bound) {
            (Query::Explore, _) => {
                outcome.bound = Some(Bound::AtLeast(self.layers.iter().sum::<u64>().into()));
                self.notes
                    .push(format!("every state within {} moves was counted", self.layers.len().saturating_sub(1)));
            }
            (Query::Solve | Query::SolveUnique, Some(floor @ 1..)) => {
                outcome.bound = Some(Bound::AtLeast(floor.into()))
            }
            (_, Some(floor @ 1..)) => self.notes.push(format!("no sequence costs less than {floor}")),
            _ => {}
        }
        if stop == Stop::Memory {
            let is_lean_possible = matches!(self.job.model.query, Query::Solve) && self.engine != Idastar;
            let leaner =
                if is_lean_possible { ", or `--engine idastar`, which can do without storing states" } else { "" };
            self.notes.push(format!("try a larger `--memory`{leaner}"));
        }
        outcome
    }
}

fn all_cheapest(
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

fn solution(route: &Route) -> Solution {
    Solution::Moves(route.iter().map(|step| step.operator).collect())
}

fn with_route(route: &Route, lower_bound: Option<u64>) -> Outcome {
    let cost: BigInt = route.iter().map(|step| step.cost).sum();
    let status = if lower_bound.is_some_and(|bound| cost <= bound.into()) { Status::Optimal } else { Status::Solved };
    Outcome { value: Some(cost), solutions: vec![solution(route)], ..Outcome::new(status) }
}

fn explored(layers: &[u64]) -> Outcome {
    let histogram = Some((0..).zip(layers.iter().map(|&size| BigUint::from(size))).collect());
    Outcome { value: Some(layers.iter().sum::<u64>().into()), histogram, ..Outcome::new(Status::Explored) }
}

fn no_solution(query: &Query, why: Option<&str>) -> Outcome {
    let outcome = match query {
        Query::Solve | Query::SolveUnique => Outcome::new(Status::Unsolvable),
        Query::Explore => explored(&[]),
        _ => Outcome::counted(0),
    };
    Outcome { notes: why.into_iter().map(String::from).collect(), ..outcome }
}

/// A warning if somewhere along the route the estimate is more than the rest of the route costs.
fn overshoot(packed: &Packed, measure: &Measure, route: &Route) -> Result<Option<Diagnostic>, Halt> {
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

pub fn explain(job: Job, packed: &Packed, engine: EngineName) -> Result<Vec<Fact>, Halt> {
    let mut facts = packed.facts();
    facts.extend(canonicalizer(job, engine, packed)?.facts());
    let mut is_lean = false;
    if !matches!(job.model.query, Query::Explore) {
        let estimator = Estimator::new(packed, job.tables)?;
        let is_written = written_estimate(job, engine).is_some();
        let is_used = engine != Bfs && !is_written;
        facts.extend(estimator.facts().into_iter().filter(|fact| fact.topic != "estimate" || is_used));
        facts.extend(is_written.then(|| Fact { topic: "estimate", text: "the file's `@heuristic`".into() }));
        let wants_one = matches!(job.model.query, Query::Solve);
        is_lean = engine == Idastar && is_used && wants_one && estimator.for_permutations()?.is_some();
    }
    // Beside its words, a state has a slot in the table and what the search knows of it.
    let bytes = 8 * packed.words() + if engine == Bfs { 20 } else { 44 };
    let memory = if is_lean { "the tables alone".into() } else { format!("about {bytes} bytes for each state met") };
    facts.push(Fact { topic: "memory", text: memory });
    Ok(facts)
}
