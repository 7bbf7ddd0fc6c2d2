//! `auto` on arrangements: `dfs` and the sweep take turns, and the first to finish answers (Huberman, Lukose and Hogg,
//! "An Economics Approach to Hard Computational Problems", 1997).
//!
//! `dfs` runs, and each time that its work has doubled the sweep may catch up, or get twice as far if the query suits
//! it. So the two take at most three times the work of the better. Turns depend on work only, so the same engine wins on every run.

#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ahash::AHashSet;

use super::sweep::Sweep;
use super::{Job, Sink, backtrack};
use crate::analysis::Analysis;
use crate::control::{Control, Halt, Stop};
use crate::engine::Pacer;
use crate::engine::cp::tree_size::HOPELESS;
use crate::model::{Answer, EngineName, Fact, Model, Outcome, Query, Solution, VarId};
use crate::technique::{Technique, Techniques, Threshold};

/// The first turn of `dfs`, and how much longer it is for each term of the model.
const FIRST_TURN: Threshold<[u64; 2]> = Threshold { usual: [1 << 20, 50], lowered: [1 << 10, 8] };
/// Where a solution or two are all that is asked, a sweep seldom wins, so that turn is this many times as long. So
/// are later ones, if the states of the sweep may take more bits than `WIDE`.
const PATIENCE_WITH_SEARCH: Threshold<u64> = Threshold { usual: 8, lowered: 1 };
pub const WIDE: f64 = 64.0;
/// The sweep may have up to this many times the work of `dfs`, if that expects to take as long.
const LARGEST_SHARE: Threshold<u64> = Threshold { usual: 32, lowered: 4 };
/// Where the query suits a sweep it goes first, if its frontier seems to have no more bits than this.
const NARROW: f64 = 24.0;
/// Once `solve all` has given this many values, `dfs` is left to give the rest.
const MOST_REMEMBERED: usize = 1 << 20;

/// What the caller knows beforehand.
#[derive(Clone, Copy, Default)]
pub struct Prior<'a> {
    /// Variables with the same one of these are best swept together.
    pub twins: &'a [VarId],
    /// `dfs` has won on a model like this one.
    pub favours_search: bool,
}

struct Race<'a> {
    control: &'a Control,
    suits_a_sweep: bool,
    /// Solutions are wanted as they come, so it does not matter how long all would take.
    is_streamed: bool,
    /// `dfs` has given solutions that the sweep would give again.
    is_settled: &'a AtomicBool,
    tally: RefCell<RaceTally<'a>>,
}

struct RaceTally<'a> {
    /// `None` once it has given up.
    sweep: Option<Sweep<'a>>,
    /// What it had to say then.
    last_words: Option<Outcome>,
    /// Its work is within its budget, so it has won.
    is_due: bool,
    /// The techniques of the engine that is waiting.
    waiting: Techniques,
    /// Of `dfs`: the work so far, that at which its turn ends, and that which it expects.
    work: u64,
    turn_ends: u64,
    expected: f64,
}

/// What each engine finds in the model.
pub fn explain(job: Job, analysis: &Analysis) -> Result<Vec<Fact>, Halt> {
    let heading = |engine: EngineName| vec![Fact { topic: "engine", text: engine.name().into() }];
    let swept = [heading(EngineName::Transfer), Sweep::new(job, analysis, &[]).explain()?].concat();
    let searched = [heading(EngineName::Dfs), backtrack::explain(job, analysis)?].concat();
    Ok(if job.model.query.suits_a_sweep() { [swept, searched] } else { [searched, swept] }.concat())
}

/// The sweep's budget before `dfs` begins.
fn head_start(job: Job, sweep: &mut Sweep) -> Result<u64, Stop> {
    Ok(match job.control.allows(Technique::Portfolio) {
        _ if !job.model.query.suits_a_sweep() => 0,
        true if sweep.width()? > NARROW => 0,
        true => job.control.threshold(LARGEST_SHARE) * first_turn(job.model, job.control),
        false => u64::MAX,
    })
}

fn first_turn(model: &Model, control: &Control) -> u64 {
    let [least, for_a_term] = control.threshold(FIRST_TURN);
    let patience = if model.query.suits_a_sweep() { 1 } else { control.threshold(PATIENCE_WITH_SEARCH) };
    patience * (least + for_a_term * model.exprs.size() as u64)
}

pub fn run(job: Job, analysis: &Analysis, prior: Prior, sink: Sink) -> Answer<Solution> {
    let (control, is_settled) = (job.control, &AtomicBool::new(false));
    let (waiting, turn_ends) = (control.fired(), first_turn(job.model, control));
    let mut sweep = Sweep::new(job, analysis, prior.twins);
    let budget = if prior.favours_search { Ok(0) } else { head_start(job, &mut sweep) };
    let mut tally =
        RaceTally { sweep: Some(sweep), last_words: None, is_due: false, waiting, work: 0, turn_ends, expected: 0.0 };
    match budget {
        Ok(budget) => tally.advance(budget),
        Err(stop) => tally.give_up(stop.into()),
    }
    tally.change_sides(control);
    let is_streamed = matches!(job.model.query, Query::SolveAll);
    let suits_a_sweep = job.model.query.suits_a_sweep();
    let race = Race { control, suits_a_sweep, is_streamed, is_settled, tally: RefCell::new(tally) };

    let mut given = Given { job, seen: AHashSet::new(), is_settled };
    loop {
        let mut searched = None;
        if !race.tally.borrow().is_due && control.check().is_ok() {
            let outcome = backtrack::run(job, analysis, &race, &mut |solution| given.pass_on(solution, sink));
            if outcome.stopped.is_none() && !race.tally.borrow().is_due {
                return Answer { engine: EngineName::Dfs, outcome };
            }
            searched = Some(outcome);
        }
        let mut tally = race.tally.borrow_mut();
        let is_alone = !tally.is_due && control.check().is_ok() && !is_settled.load(Relaxed);
        if is_alone {
            // Search has run out of memory.
            tally.take_turn(u64::MAX, control);
        }
        if !tally.is_due {
            return tally.without_answer(searched, control);
        }
        tally.change_sides(control);
        let swept = tally.sweep.take().map(|mut sweep| sweep.answer(&mut |it| given.pass_on_the_rest(it, sink)));
        tally.is_due = false;
        match swept {
            Some(outcome) if outcome.stopped.is_none() => return Answer { engine: EngineName::Transfer, outcome },
            words => tally.last_words = words,
        }
        if is_alone || control.check().is_err() || is_settled.load(Relaxed) {
            return tally.without_answer(searched, control);
        }
        tally.change_sides(control);
    }
}

/// The solutions that have been handed over, so that the other engine can leave them out.
struct Given<'a> {
    job: Job<'a>,
    seen: AHashSet<Vec<u32>>,
    is_settled: &'a AtomicBool,
}

impl Given<'_> {
    fn pass_on(&mut self, solution: Solution, sink: Sink) -> ControlFlow<()> {
        let model = self.job.model;
        if !matches!(model.query, Query::SolveAll) || self.seen.len() * model.variables.len() > MOST_REMEMBERED {
            return self.pass_on_the_rest(solution, sink);
        }
        match &solution {
            Solution::Arrangement(state) if !self.seen.insert(model.visible(state)) => ControlFlow::Continue(()),
            _ => sink(solution),
        }
    }

    fn pass_on_the_rest(&mut self, solution: Solution, sink: Sink) -> ControlFlow<()> {
        self.is_settled.store(true, Relaxed);
        match &solution {
            Solution::Arrangement(state) if self.seen.contains(&self.job.model.visible(state)) => {
                ControlFlow::Continue(())
            }
            _ => sink(solution),
        }
    }
}

impl RaceTally<'_> {
    /// An answer rests only on the techniques of the engine that gave it.
    fn change_sides(&mut self, control: &Control) {
        control.forget_all_but(std::mem::replace(&mut self.waiting, control.fired()));
    }

    fn take_turn(&mut self, budget: u64, control: &Control) {
        if self.sweep.is_none() {
            return;
        }
        control.record(Technique::Portfolio);
        self.change_sides(control);
        control.record(Technique::Portfolio);
        self.advance(budget);
        let (own, other) = (self.work, self.sweep.as_ref().map_or(0, Sweep::work));
        control.trace(|| format!("`transfer` has had a turn: its work is {other}, and that of `dfs` {own}"));
        self.change_sides(control);
    }

    fn advance(&mut self, budget: u64) {
        match self.sweep.as_mut().map(|sweep| sweep.advance(budget)) {
            Some(Err(halt)) => self.give_up(halt),
            is_due => self.is_due = matches!(is_due, Some(Ok(true))),
        }
    }

    fn give_up(&mut self, halt: Halt) {
        self.last_words = self.sweep.take().map(|sweep| match halt {
            Halt::Stopped(stop) => sweep.stopped(stop),
            Halt::Errors(_) => Outcome { notes: Vec::from_iter(sweep.blame), ..Outcome::new(Default::default()) },
        });
    }

    /// What both engines had come to, under the name of the one that was more likely to finish.
    fn without_answer(&mut self, searched: Option<Outcome>, control: &Control) -> Answer<Solution> {
        let stop = control.check().err().unwrap_or(Stop::Memory);
        let has_led = self.sweep.as_ref().is_none_or(|sweep| sweep.work() > self.work);
        let swept = self.sweep.take().map(|sweep| sweep.stopped(stop)).or(self.last_words.take());
        let swept = swept.unwrap_or_else(|| Outcome::stopped(stop));
        let Some(mut searched) = searched else {
            return Answer { engine: EngineName::Transfer, outcome: Outcome { stopped: Some(stop), ..swept } };
        };
        searched.stopped = Some(stop);
        if has_led && swept.stopped == Some(stop) && searched.solutions.is_empty() {
            let outcome = Outcome { bound: searched.bound, ..swept };
            return Answer { engine: EngineName::Transfer, outcome };
        }
        searched.notes.extend(swept.notes);
        Answer { engine: EngineName::Dfs, outcome: searched }
    }
}

impl Race<'_> {
    fn is_on(&self, tally: &RaceTally) -> bool {
        tally.sweep.is_some() && self.control.allows(Technique::Portfolio) && !self.is_settled.load(Relaxed)
    }

    /// The sweep's turn, when `dfs` has done so much work. An error ends the search.
    fn give_way(&self, tally: &mut RaceTally, work: u64) -> Result<(), Stop> {
        let most = work.saturating_mul(self.control.threshold(LARGEST_SHARE));
        let is_wide = tally.sweep.as_ref().and_then(|sweep| sweep.bits).is_some_and(|bits| bits > WIDE);
        let budget = match (tally.expected >= work as f64, self.suits_a_sweep, is_wide) {
            (true, ..) => tally.expected as u64,
            (_, true, _) => 2 * work,
            (.., true) => work / self.control.threshold(PATIENCE_WITH_SEARCH),
            _ => work,
        };
        tally.take_turn(budget.min(most), self.control);
        self.verdict(tally)
    }

    fn verdict(&self, tally: &RaceTally) -> Result<(), Stop> {
        let lacks_memory = tally.last_words.as_ref().is_some_and(|words| words.stopped == Some(Stop::Memory));
        match self.control.check() {
            Ok(()) if tally.is_due => Err(Stop::Interrupted),
            Ok(()) if lacks_memory && tally.expected >= HOPELESS => Err(Stop::Memory),
            other => other,
        }
    }
}

impl Pacer for Race<'_> {
    fn spend(&self, work: u64) -> Result<(), Stop> {
        let tally = &mut *self.tally.borrow_mut();
        tally.work += work;
        while self.is_on(tally) && !tally.is_due && tally.turn_ends <= tally.work {
            tally.turn_ends *= 2;
            self.give_way(tally, tally.turn_ends / 2)?;
        }
        if tally.is_due { Err(Stop::Interrupted) } else { Ok(()) }
    }

    fn turn_left(&self) -> Option<u64> {
        let tally = &*self.tally.borrow();
        self.is_on(tally).then(|| tally.turn_ends.saturating_sub(tally.work))
    }

    fn expect(&self, estimate: &dyn Fn() -> Result<f64, Stop>) -> Result<(), Stop> {
        if self.is_streamed {
            return Ok(());
        }
        let tally = &mut *self.tally.borrow_mut();
        tally.expected = estimate()?;
        if self.is_on(tally) { self.give_way(tally, tally.work) } else { self.verdict(tally) }
    }
}
