//! Branch and bound (Land and Doig, "An Automatic Method of Solving Discrete Programming Problems", 1960): each
//! solution raises the bar for the next, and what was learnt on the way is kept.

use std::ops::RangeInclusive;

use super::Backtracker;
use crate::analysis::Component;
use crate::control::Stop;
use crate::encode::domains::{Lit, Lowering, Values};
use crate::engine::cp::{Cdcl, PortfolioEvent};
use crate::model::{Bound, Evaluator, Expr, Outcome, Solution, Status};
use crate::technique::{Technique, Threshold};

/// After this many gains in a row, the bar is raised by more than one, and then by twice as much each time.
const STEADY_GAINS: Threshold<u32> = Threshold { usual: 4, lowered: 0 };

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Least,
    Greatest,
}

/// A value's *score* is the value or its negation, so that higher is better.
struct Climb<'a, 'p> {
    search: &'p Backtracker<'a>,
    lowering: Lowering<'p>,
    cdcl: Option<Cdcl<'a>>,
    objective: Expr,
    goal: Goal,
    best: Values,
    score: i128,
    /// No solution scores more.
    ceiling: i128,
}

impl Goal {
    /// From a value to its score, and back.
    pub fn signed(self, number: i128) -> i128 {
        if self == Goal::Least { -number } else { number }
    }

    pub fn scoring_at_least(self, score: i128) -> RangeInclusive<i64> {
        let value = self.signed(score) as i64;
        if self == Goal::Least { i64::MIN..=value } else { value..=i64::MAX }
    }
}

impl Backtracker<'_> {
    pub(super) fn optimize(&self, objective: Expr, goal: Goal) -> Result<Outcome, Stop> {
        let whole = Component::whole(self.model);
        let (mut lowering, mut cdcl) = (self.lower(&whole)?, None);
        let range = lowering.range(objective)?;
        let Some(first) = self.first_solution(&lowering.network, &[], &mut cdcl)? else {
            return Ok(Outcome::new(Status::Unsolvable));
        };
        let ceiling = goal.signed(if goal == Goal::Least { *range.start() } else { *range.end() }.into());
        let mut climb = Climb { search: self, lowering, cdcl, objective, goal, best: Vec::new(), score: 0, ceiling };
        climb.adopt(first);
        let stopped = climb.run().err();
        let limit = goal.signed(climb.ceiling).into();
        Ok(Outcome {
            value: Some(goal.signed(climb.score).into()),
            solutions: vec![Solution::Arrangement(climb.best)],
            stopped,
            bound: stopped.map(|_| if goal == Goal::Least { Bound::AtLeast(limit) } else { Bound::AtMost(limit) }),
            ..Outcome::new(if stopped.is_some() { Status::Solved } else { Status::Optimal })
        })
    }
}

impl Climb<'_, '_> {
    fn adopt(&mut self, solution: Values) {
        let value = Evaluator::new(&self.search.model.exprs, &solution).value(self.objective);
        self.search.control.trace(|| format!("best so far: {value}"));
        (self.best, self.score) = (solution, self.goal.signed(value.into()));
    }

    fn run(&mut self) -> Result<(), Stop> {
        let (control, mut gains) = (self.search.control, 0u32);
        while self.score < self.ceiling {
            self.lowering.confine(Lit::TRUE, self.objective, self.goal.scoring_at_least(self.score + 1))?;
            let doublings = gains.saturating_sub(control.threshold(STEADY_GAINS)).min(64);
            let stride = (1 << doublings).min((self.ceiling - self.score) / 2);
            let leaps = stride > 1 && control.fires(Technique::Galloping);
            let better = if leaps { self.leap(self.score + stride)? } else { self.step()? };
            gains = if better.is_some() { gains + 1 } else { 0 };
            better.into_iter().for_each(|better| self.adopt(better));
        }
        Ok(())
    }

    /// Any better solution, however long that takes.
    fn step(&mut self) -> Result<Option<Values>, Stop> {
        let better = self.search.first_solution(&self.lowering.network, &[], &mut self.cdcl)?;
        if better.is_none() {
            self.ceiling = self.score;
        }
        Ok(better)
    }

    /// A solution that scores `target` or more, if one is found quickly.
    fn leap(&mut self, target: i128) -> Result<Option<Values>, Stop> {
        let switch = self.lowering.network.fresh();
        self.lowering.confine(switch, self.objective, self.goal.scoring_at_least(target))?;
        let event = self.search.portfolio(&self.lowering.network, &[switch], &mut self.cdcl, |portfolio| {
            match portfolio.step()? {
                PortfolioEvent::Paused => portfolio.step(),
                verdict => Ok(verdict),
            }
        })?;
        self.lowering.network.assert(!switch);
        match event {
            Some(PortfolioEvent::Found(better)) => return Ok(Some(better)),
            Some(PortfolioEvent::Exhausted) | None => self.ceiling = target - 1,
            Some(PortfolioEvent::Paused) => {}
        }
        Ok(None)
    }
}
