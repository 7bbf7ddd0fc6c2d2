//! A lower bound on a weighted sum of literals.

use itertools::Itertools;

use super::{Assignment, Context, Contradiction, Lit, Patience};

/// A number with several values is a ladder of steps, from the top down: each step implies those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub lit: Lit,
    pub weight: u64,
    /// Whether it begins a ladder.
    pub is_top: bool,
}

pub struct Linear {
    pub steps: Vec<Step>,
    pub needed: i128,
    tallest: i128,
    /// The most that one literal weighs.
    heaviest: i128,
}

impl Linear {
    pub fn new(steps: Vec<Step>, needed: i128) -> Self {
        let ladders = steps.chunk_by(|_, next| !next.is_top);
        let tallest = ladders.map(|ladder| ladder.iter().map(|step| i128::from(step.weight)).sum()).max().unwrap_or(0);
        let weights = steps.iter().map(|step| (step.lit, i128::from(step.weight))).sorted_unstable().collect_vec();
        let heaviest =
            weights.chunk_by(|a, b| a.0 == b.0).map(|same| same.iter().map(|step| step.1).sum()).fold(1, i128::max);
        Self { steps, needed, tallest, heaviest }
    }

    pub(super) fn propagate<A: Assignment>(
        &self,
        context: &mut Context<A>,
        forced: &mut Vec<Lit>,
    ) -> Result<Patience, Contradiction> {
        let possible = |step: &Step| if context.assignment.is_false(step.lit) { 0 } else { step.weight };
        let slack = self.steps.iter().map(|step| i128::from(possible(step))).sum::<i128>() - self.needed;
        if slack < 0 {
            return context.refute(|assignment, reason| self.losses(assignment, reason)).map(|()| 0);
        }
        if slack >= self.tallest || !context.is_binding() {
            let to_spare = (slack - self.tallest).clamp(0, u64::MAX.into()) as u64;
            return Ok((to_spare / self.heaviest.min(u64::MAX.into()) as u64).min(Patience::MAX.into()) as Patience);
        }
        forced.clear();
        let mut at_stake = 0;
        for step in &self.steps {
            at_stake = i128::from(possible(step)) + if step.is_top { 0 } else { at_stake };
            if at_stake > slack && context.assignment.value(step.lit).is_none() {
                forced.push(step.lit);
            }
        }
        context.deduce(forced, |assignment, reason| self.losses(assignment, reason)).map(|()| 0)
    }

    /// The false steps, less those that a false step below them explains.
    fn losses(&self, assignment: &impl Assignment, reason: &mut Vec<Lit>) {
        for (at, step) in self.steps.iter().enumerate().filter(|(_, step)| assignment.is_false(step.lit)) {
            if !self.steps.get(at + 1).is_some_and(|below| !below.is_top && assignment.is_false(below.lit)) {
                reason.push(step.lit);
            }
        }
    }
}
