//! Move puzzles on every engine but `ga`.

mod method;
mod outcomes;
mod rivals;
mod score;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use method::{Method, priority, wants_one, width, written_estimate};
use outcomes::{all_cheapest, explored, no_solution, overshoot, solution};
use rivals::{Portfolio, Spaces};

use super::{Job, Sink};
use crate::control::{Halt, Stop};
use crate::encode::packed::{Canonicalizer, Packed, Preserved};
use crate::engine::search::cheapest::CheapestRoutes;
use crate::engine::search::heuristics::{Adaptive, Blind, Estimator, Heuristic, WrittenHeuristic};
use crate::engine::search::{
    Found, PackedSpace, Search, Want, beam, best_first, bfs, dfs, ida_star, permutation_ida_star,
};
use crate::model::EngineName::{self, Astar, Auto, Beam, Bfs, Dfs, Idastar};
use crate::model::{Answer, Bound, Fact, Outcome, Query, SearchTree, Solution, Status};
use crate::technique::Threshold;
use crate::util::modular;

/// How many of `idastar`'s thresholds are the textbook's, however little each gains.
const TEXTBOOK_PASSES: Threshold<u32> = Threshold { usual: 48, lowered: 1 };

pub fn pack<'a>(job: Job<'a>) -> Result<Packed<'a>, Stop> {
    Packed::new(job.model, job.model.dynamics.as_ref().expect("only move puzzles are searched"), job.control)
}

fn canonicalizer(job: Job, engine: EngineName, estimator: &Estimator) -> Result<Canonicalizer, Stop> {
    let packed = estimator.packed;
    // What these tell apart, a symmetry of the moves and the goal need not.
    if job.model.query.measure().is_some()
        || written_estimate(job, engine).is_some()
        || packed.dynamics.goals.asks_if_stuck()
    {
        return Ok(Canonicalizer::default());
    }
    Canonicalizer::new(packed, Preserved::Goal(estimator.relied()))
}

/// States that walks join are one, where the walks are free or any solution will do.
fn space<'a>(
    job: Job,
    engine: EngineName,
    estimator: &'a Estimator,
    canonicalizer: &'a Canonicalizer,
) -> PackedSpace<'a> {
    let plain = PackedSpace::new(estimator.packed, canonicalizer);
    let suits = match job.model.query {
        Query::Solve => estimator.floor.as_ref().is_some_and(|floor| floor.is_free),
        _ => matches!(job.model.query, Query::SolveAny),
    };
    if suits && written_estimate(job, engine).is_none() { plain.roaming(estimator) } else { plain }
}

/// `explore` and `count after` always come with `bfs`.
pub fn run(job: Job, packed: &Packed, asked: EngineName, sink: Sink) -> Result<Answer<Solution>, Halt> {
    let query = &job.model.query;
    if matches!(query, Query::Explore) && packed.player().keeps_rules(&packed.start) {
        let outcome = explore(job, &PackedSpace::new(packed, &Canonicalizer::new(packed, Preserved::Start)?))?;
        return Ok(Answer { engine: asked, outcome });
    }
    let estimator = Estimator::new(packed, job.tables)?;
    let method = Method::of(job, asked, &estimator);
    let outcome = match estimator.refutation() {
        Some(why) => no_solution(query, Some(why)),
        None => search(job, &estimator, method, sink)?,
    };
    Ok(Answer { engine: method.engine, outcome })
}

/// The answers to `count after` for each number of moves from `first` to the query's, from one search. There are none
/// where a run has something else to say.
pub fn counts_after(job: Job, first: u64) -> Result<Vec<Answer>, Halt> {
    let (&Query::CountAfter(last), modulus) = (&job.model.query, job.model.modulus) else { return Ok(Vec::new()) };
    let (packed, asked) = (pack(job)?, job.options.engine.unwrap_or(job.model.strategy.engine));
    let estimator = Estimator::new(&packed, job.tables)?;
    if !matches!(asked, Auto | Bfs) || estimator.refutation().is_some() {
        return Ok(Vec::new());
    }
    let canonicalizer = canonicalizer(job, Bfs, &estimator)?;
    let space = space(job, Bfs, &estimator, &canonicalizer);
    let mut search = Search::new(&space, job.control);
    let counts = bfs::count_after(&mut search, first..=last, modulus)?;
    let states = search.expanded / counts.len().max(1) as u64;
    let answer = |count: BigUint| {
        let outcome = Outcome::counted(modular::reduced(count.into(), modulus));
        Answer { engine: Bfs, outcome: Outcome { states, ..outcome } }
    };
    Ok(counts.into_iter().map(answer).collect())
}

fn search(job: Job, estimator: &Estimator, method: Method, sink: Sink) -> Result<Outcome, Halt> {
    let (query, packed) = (&job.model.query, estimator.packed);
    let canonicalizer = canonicalizer(job, method.engine, estimator)?;
    let space = &space(job, method.engine, estimator, &canonicalizer);
    if query.measure().is_some() {
        return score::run(job, &mut Search::new(space, job.control), estimator.clone(), method);
    }
    let spaces = Spaces::new(space, estimator);
    let mut portfolio = Portfolio::new(job, &spaces, method);
    let mut search = Search::new(space, job.control);
    search.standing.takes_any = matches!(query, Query::SolveAny);
    search.rivals = wants_one(job).then_some(&mut portfolio);
    let mut run = SearchRun { job, engine: method.engine, packed, search, notes: Vec::new() };
    let answer = run.answer(estimator.clone(), sink);
    let SearchRun { search: Search { mut standing, expanded, .. }, notes, .. } = run;

    let mut outcome = match answer {
        Ok(Some(outcome)) => outcome,
        Err(Halt::Stopped(stop)) if !standing.is_settled() => {
            if stop == Stop::Memory && wants_one(job) {
                portfolio.take_last_turn(expanded, &mut standing)?;
            }
            cut_short(job, method, outcomes::of_standing(query, &standing), stop)
        }
        Ok(None) | Err(Halt::Stopped(_)) => outcomes::of_standing(query, &standing),
        Err(mistakes) => return Err(mistakes),
    };
    if outcome.stopped.is_none() {
        match (method.engine, written_estimate(job, method.engine), &standing.best) {
            // It looks for no bound, and has only the one that comes with its estimate.
            (Dfs, ..) => outcome.bound = None,
            (Beam, _, None) if outcome.status == Status::Unknown => {
                outcome.notes.push("the beam lost every way to a goal; try a larger `width`".into())
            }
            (Astar | Idastar, Some(measure), Some((_, route))) if priority(job, method.engine).h == 1 => {
                outcome.warnings.extend(overshoot(packed, measure, route)?);
                let is_unproven = matches!((query, outcome.status), (Query::Solve, Status::Solved));
                outcome.notes.extend(
                    is_unproven.then(|| "this is a cheapest sequence if the `@heuristic` never overshoots".into()),
                );
            }
            _ => {}
        }
    }
    outcome.states = expanded + portfolio.expanded();
    outcome.notes.extend(notes);
    Ok(outcome)
}

fn explore(job: Job, space: &PackedSpace) -> Result<Outcome, Halt> {
    let (mut search, mut layers) = (Search::new(space, job.control), Vec::new());
    let outcome = match bfs::explore(&mut search, &mut layers) {
        Ok(farthest) => Outcome { solutions: vec![solution(&farthest)], ..explored(&layers) },
        Err(Halt::Stopped(stop)) => {
            let counted = format!("every state within {} moves was counted", layers.len().saturating_sub(1));
            let advice = (stop == Stop::Memory).then(|| "try a larger `--memory`".into());
            Outcome {
                notes: [counted].into_iter().chain(advice).collect(),
                ..Outcome::at_least(layers.iter().sum::<u64>(), stop)
            }
        }
        Err(mistakes) => return Err(mistakes),
    };
    Ok(Outcome { states: search.expanded, ..outcome })
}

/// Adds what can be said when a limit has ended the search.
fn cut_short(job: Job, method: Method, mut outcome: Outcome, stop: Stop) -> Outcome {
    if matches!(outcome.status, Status::Optimal | Status::Unsolvable) {
        return outcome;
    }
    outcome.stopped = Some(stop);
    if matches!(job.model.query, Query::SolveAll | Query::Count | Query::CountAfter(_))
        && let Some(Bound::AtLeast(floor)) = outcome.bound.take()
    {
        outcome.notes.push(format!("no sequence costs less than {floor}"));
    }
    if stop == Stop::Memory {
        let is_lean_possible = wants_one(job) && method.engine != Idastar;
        let leaner = if is_lean_possible { ", or `--engine idastar`, which can do without storing states" } else { "" };
        outcome.notes.push(format!("try a larger `--memory`{leaner}"));
    }
    if wants_one(job) && !method.is_anytime() && outcome.solutions.is_empty() {
        outcome.notes.push("`--engine auto` also looks for solutions that are not the cheapest".into());
    }
    outcome
}

struct SearchRun<'s, 'a> {
    job: Job<'a>,
    engine: EngineName,
    packed: &'a Packed<'a>,
    search: Search<'s, PackedSpace<'a>>,
    notes: Vec<String>,
}

impl<'a> SearchRun<'_, 'a> {
    /// `None` if the standing says it all.
    fn answer(&mut self, estimator: Estimator<'a>, sink: Sink) -> Result<Option<Outcome>, Halt> {
        let (query, modulus) = (&self.job.model.query, self.job.model.modulus);
        let found = match (query, self.step_cost()) {
            (Query::CountAfter(length), _) => {
                return Ok(bfs::count_after(&mut self.search, *length..=*length, modulus)?.pop().map(Outcome::counted));
            }
            (Query::Count, Some(cost)) => {
                return Ok(Some(Outcome::counted(bfs::count(&mut self.search, cost, modulus)?)));
            }
            _ => self.find(estimator, if wants_one(self.job) { Want::One } else { Want::All })?,
        };
        let Found::All(cost, map) = found else { return Ok(None) };
        all_cheapest(query, cost, CheapestRoutes::new(&mut self.search, cost, map)?, sink).map(Some)
    }

    /// What every move costs, if the search goes by layers.
    fn step_cost(&self) -> Option<u64> {
        self.packed.uniform_cost().filter(|&cost| cost > 0 && self.engine == Bfs)
    }

    fn find(&mut self, estimator: Estimator<'a>, want: Want) -> Result<Found, Halt> {
        if let Some(measure) = written_estimate(self.job, self.engine) {
            return self.guided_by(&mut WrittenHeuristic { player: self.packed.player(), measure }, want);
        }
        if self.job.model.strategy.heuristic.is_some() && self.engine.takes_an_estimate() {
            self.notes.push("this answer must be proven, so the derived estimate stood in for `@heuristic`".into());
        }
        let (is_recorded, is_one_of_many) = (self.search.recorder.is_some(), self.job.options.is_one_of_many);
        if let (Idastar, Want::One, false) = (self.engine, want, is_recorded)
            && let Some(mut heuristic) = estimator.for_permutations()?
        {
            return permutation_ida_star::run(&mut self.search, &mut heuristic, is_one_of_many);
        }
        match (self.engine, self.step_cost()) {
            (Bfs, Some(_)) if is_recorded => return beam::run(&mut self.search, &mut Blind, usize::MAX),
            (Bfs, Some(cost)) => return bfs::run(&mut self.search, cost, want),
            (Bfs, None) => return self.guided_by(&mut Blind, want),
            _ => {}
        }
        let mut derived = Adaptive::new(estimator);
        match self.guided_by(&mut derived, want) {
            Err(Halt::Stopped(Stop::Memory))
                if self.engine == Astar && want == Want::One && self.job.control.check().is_ok() =>
            {
                let mut heuristic = derived.estimator.for_permutations()?.ok_or(Stop::Memory)?;
                self.notes.push("memory ran short, so iterative deepening finished the search".into());
                permutation_ida_star::run(&mut self.search, &mut heuristic, is_one_of_many)
            }
            found => found,
        }
    }

    fn guided_by(&mut self, heuristic: &mut dyn Heuristic, want: Want) -> Result<Found, Halt> {
        let (job, search) = (self.job, &mut self.search);
        match (self.engine, want) {
            (Dfs, Want::One) => dfs::run(search, heuristic),
            (Dfs, Want::All) => ida_star::run(search, heuristic, want, 0),
            (Idastar, _) => ida_star::run(search, heuristic, want, job.control.threshold(TEXTBOOK_PASSES)),
            (Beam, _) => beam::run(search, heuristic, width(job)),
            (engine, _) => best_first::run(search, heuristic, priority(job, engine), want),
        }
    }
}

/// The search for one sequence by itself, until its tree is too large to draw.
pub fn tree(job: Job, packed: &Packed, asked: EngineName) -> Result<(EngineName, SearchTree), Halt> {
    let estimator = Estimator::new(packed, job.tables)?;
    let method @ Method { engine, .. } = Method::of(job, asked, &estimator);
    let canonicalizer = canonicalizer(job, engine, &estimator)?;
    let space = &space(job, engine, &estimator, &canonicalizer);
    let search = Search::new(space, job.control).recording();
    let mut run = SearchRun { job, engine, packed, search, notes: Vec::new() };
    let result = match job.model.query.measure() {
        _ if !packed.player().keeps_rules(&packed.start) => Ok(()),
        Some(_) => score::run(job, &mut run.search, estimator.clone(), method).map(drop),
        None => run.find(estimator.clone(), Want::One).map(drop),
    };
    match result {
        Err(mistakes @ Halt::Errors(_)) => Err(mistakes),
        _ => Ok((engine, run.search.recorder.unwrap_or_default().tree)),
    }
}

pub fn explain(job: Job, packed: &Packed, asked: EngineName) -> Result<(Method, Vec<Fact>), Halt> {
    let (mut facts, mut method, mut is_lean) = (packed.facts(), Method { engine: asked, reason: None }, false);
    if matches!(job.model.query, Query::Explore) {
        facts.extend(Canonicalizer::new(packed, Preserved::Start)?.facts);
    } else {
        let estimator = Estimator::new(packed, job.tables)?;
        method = Method::of(job, asked, &estimator);
        let engine = method.engine;
        let canonicalizer = canonicalizer(job, engine, &estimator)?;
        let spaces = Spaces::new(&space(job, engine, &estimator, &canonicalizer), &estimator);
        facts.extend(canonicalizer.facts.clone());
        let is_written = written_estimate(job, engine).is_some();
        let is_used = engine != Bfs && !is_written;
        facts.extend(estimator.facts().into_iter().filter(|fact| fact.topic != "estimate" || is_used));
        facts.extend(is_written.then(|| Fact { topic: "estimate", text: "the file's `@heuristic`".into() }));
        facts.extend(wants_one(job).then(|| Portfolio::new(job, &spaces, method).facts()).transpose()?.flatten());
        is_lean = engine == Idastar && is_used && wants_one(job) && estimator.for_permutations()?.is_some();
    }
    // Beside its words, a state has a slot in the table and what the search knows of it.
    let bytes = 8 * packed.words() + if method.engine == Bfs { 20 } else { 44 };
    let memory = if is_lean { "the tables alone".into() } else { format!("about {bytes} bytes for each state met") };
    facts.push(Fact { topic: "memory", text: memory });
    Ok((method, facts))
}
