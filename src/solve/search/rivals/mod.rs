//! The searches that take turns with an optimal one: an algorithm portfolio (Gomes and Selman, 2001) whose turns are
//! counted in work, so that a run can be repeated.

mod searches;

use std::cell::OnceCell;

use itertools::Itertools;

use super::Method;
use crate::control::Halt;
use crate::engine::search::heuristics::Estimator;
use crate::engine::search::{DEAD_END, PackedSpace, Rivals, Search, Standing};
use crate::model::{Fact, Query};
use crate::solve::Job;
use crate::technique::Threshold;

/// An easy puzzle is solved before the first turn, which comes after this much work.
const FIRST_TURN: Threshold<u64> = Threshold { usual: 1 << 12, lowered: 2 };
/// The quick searches' work for each 64 of the optimal search's, at first and at least. It falls with each turn that
/// brings no gain, as the optimal search may be near its end.
const SHARE_FOR_ANY: Share = Share { first: 512, least: 512 };
const SHARE_UNSOLVED: Share = Share { first: 64, least: 16 };
const SHARE_SOLVED: Share = Share { first: 48, least: 2 };

struct Share {
    first: u64,
    least: u64,
}

impl Share {
    fn after(&self, idle_turns: u32) -> u64 {
        (0..idle_turns).fold(self.first, |share, _| share * 3 / 4).max(self.least)
    }
}

/// The puzzle state by state, and with the states that walks join as one.
pub struct Spaces<'a> {
    plain: PackedSpace<'a>,
    merged: OnceCell<PackedSpace<'a>>,
    estimator: &'a Estimator<'a>,
}

impl<'a> Spaces<'a> {
    pub fn new(like: &PackedSpace<'a>, estimator: &'a Estimator) -> Self {
        Self { plain: PackedSpace::new(like.packed, like.canonicalizer), merged: OnceCell::new(), estimator }
    }

    fn merged(&self) -> &PackedSpace<'a> {
        self.merged.get_or_init(|| self.plain.roaming(self.estimator))
    }
}

pub struct Portfolio<'a> {
    job: Job<'a>,
    spaces: &'a Spaces<'a>,
    method: Method,
    /// Those that have more to try; made for the first turn.
    rivals: Option<Vec<Box<dyn Rival + 'a>>>,
    /// The optimal search's work at the last turn.
    work: u64,
    /// Since the last one that found a better solution.
    idle_turns: u32,
    expanded: u64,
}

/// What one rival may use in a turn.
struct Turn<'s> {
    /// In states.
    budget: u64,
    /// The optimal search's work so far, which has paid for tables.
    credit: u64,
    standing: &'s mut Standing,
    expanded: &'s mut u64,
}

trait Rival {
    fn name(&self) -> &'static str;

    /// Its part of a turn, beside the others'.
    fn weight(&self) -> u64 {
        1
    }

    /// Tells whether it has more to try.
    fn work(&mut self, turn: Turn) -> Result<bool, Halt>;
}

impl<'a> Portfolio<'a> {
    pub fn new(job: Job<'a>, spaces: &'a Spaces<'a>, method: Method) -> Self {
        Self { job, spaces, method, rivals: None, work: 0, idle_turns: 0, expanded: 0 }
    }

    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    pub fn facts(&self) -> Result<Option<Fact>, Halt> {
        let names = self.enlist()?.iter().map(|rival| rival.name()).join(", ");
        Ok((!names.is_empty()).then(|| Fact { topic: "by turns", text: format!("if it proves hard: {names}") }))
    }

    /// For when the optimal search has run out of memory.
    pub fn take_last_turn(&mut self, work: u64, standing: &mut Standing) -> Result<(), Halt> {
        self.idle_turns = 0;
        match self.take_turn(self.work + work, standing) {
            Err(mistakes @ Halt::Errors(_)) => Err(mistakes),
            _ => Ok(()),
        }
    }
}

impl Rivals for Portfolio<'_> {
    fn take_turn(&mut self, work: u64, standing: &mut Standing) -> Result<u64, Halt> {
        let control = self.job.control;
        if work < control.threshold(FIRST_TURN) {
            return Ok(control.threshold(FIRST_TURN));
        }
        let rivals = match self.rivals.take() {
            Some(rivals) => rivals,
            None => self.enlist()?,
        };
        let (before, weights) = (standing.ceiling(), rivals.iter().map(|rival| rival.weight()).sum::<u64>().max(1));
        let share = match standing.best {
            Some(_) => SHARE_SOLVED,
            None if matches!(self.job.model.query, Query::SolveAny) => SHARE_FOR_ANY,
            None => SHARE_UNSOLVED,
        };
        let budget =
            (work.saturating_sub(std::mem::replace(&mut self.work, work)) * share.after(self.idle_turns)).div_ceil(64);
        let kept = self.rivals.insert(Vec::new());
        for mut rival in rivals {
            let (budget, ceiling) = ((budget * rival.weight()).div_ceil(weights), standing.ceiling());
            let result = rival.work(Turn { budget, credit: work, standing, expanded: &mut self.expanded });
            if standing.ceiling() < ceiling {
                control.trace(|| format!("{} finds a solution that costs {}", rival.name(), standing.ceiling()));
            }
            match result {
                Err(mistakes @ Halt::Errors(_)) => return Err(mistakes),
                Ok(true) => kept.push(rival),
                // One that is short of memory leaves it to the others.
                Ok(false) | Err(Halt::Stopped(_)) => control.check()?,
            }
            if standing.is_settled() {
                break;
            }
        }
        self.idle_turns = if standing.ceiling() < before { 0 } else { self.idle_turns + 1 };
        Ok(if kept.is_empty() { u64::MAX } else { work + work.div_ceil(2) })
    }
}

impl Turn<'_> {
    /// Has a search work on the standing, with the limit of the turn.
    fn lend<'a>(
        self,
        search: &mut Search<'a, PackedSpace<'a>>,
        work: impl FnOnce(&mut Search<'a, PackedSpace<'a>>, u64) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        let (before, proven) = (search.expanded, self.standing.lower_bound);
        std::mem::swap(&mut search.standing, self.standing);
        let result = work(search, before + self.budget);
        std::mem::swap(&mut search.standing, self.standing);
        *self.expanded += search.expanded - before;
        // Where walks are not paid for, only that there is no solution can be proven.
        if !search.space.keeps_costs() && self.standing.lower_bound != Some(DEAD_END) {
            self.standing.lower_bound = proven;
        }
        result
    }
}
