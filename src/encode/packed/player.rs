//! The one executor of moves on packed states.

use std::ops::Range;

use super::masks::Check;
use super::reader::Reader;
use super::{Action, Packed};
use crate::control::Halt;
use crate::diagnostic::Diagnostic;
use crate::model::{Measure, OperatorId};

/// A legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub operator: OperatorId,
    pub cost: u64,
}

/// Legal moves, each with the state that it leads to.
#[derive(Default)]
pub struct Successors {
    pub steps: Vec<Step>,
    /// One after another.
    pub states: Vec<u64>,
}

impl Successors {
    pub fn clear(&mut self) {
        self.truncate(0, 0);
    }

    pub fn truncate(&mut self, len: usize, words: usize) {
        self.steps.truncate(len);
        self.states.truncate(len * words);
    }

    #[inline]
    pub fn get(&self, at: usize, words: usize) -> Option<(Step, &[u64])> {
        Some((*self.steps.get(at)?, &self.states[at * words..][..words]))
    }

    #[inline]
    pub fn iter(&self, words: usize) -> impl Iterator<Item = (Step, &[u64])> {
        (0..).map_while(move |at| self.get(at, words))
    }
}

/// Plays moves. Each thread has its own.
pub struct Player<'a> {
    packed: &'a Packed<'a>,
    reader: Reader<'a>,
    candidates: Vec<u32>,
    spare: Vec<u64>,
}

impl<'a> Player<'a> {
    pub(super) fn new(packed: &'a Packed<'a>) -> Self {
        let reader = Reader::new(&packed.model.exprs, &packed.layout, &packed.shortcuts);
        Self { packed, reader, candidates: Vec::new(), spare: vec![0; packed.words()] }
    }

    /// The candidates then share what is worked out of the state.
    #[inline(always)]
    fn sift(&mut self, state: &[u64]) {
        self.reader.forget();
        self.packed.generator.sift(state, &mut self.candidates);
    }

    /// Appends the legal moves, in order of operator.
    #[inline]
    pub fn expand(&mut self, state: &[u64], out: &mut Successors) -> Result<(), Halt> {
        let packed = self.packed;
        self.sift(state);
        if let (Some(patches), &[word]) = (&packed.patches, state) {
            let chosen = self.candidates.iter().map(|&action| &patches[action as usize]);
            out.steps.extend(chosen.clone().map(|(step, _)| *step));
            out.states.extend(chosen.map(|(_, patch)| word & !patch.mask ^ patch.value));
            return Ok(());
        }
        let mut end = out.states.len();
        out.states.resize(end + self.candidates.len() * state.len(), 0);
        for at in 0..self.candidates.len() {
            let action = &packed.actions[self.candidates[at] as usize];
            if action.suits(state)
                && let Some(step) = self.finish(action, state, &mut out.states[end..end + state.len()])?
            {
                out.steps.push(step);
                end += state.len();
            }
        }
        out.states.truncate(end);
        Ok(())
    }

    /// Replaces `legal` with the legal operators, in order.
    pub fn legal(&mut self, state: &[u64], legal: &mut Vec<OperatorId>) -> Result<(), Halt> {
        let packed = self.packed;
        self.sift(state);
        legal.clear();
        for at in 0..self.candidates.len() {
            let action = &packed.actions[self.candidates[at] as usize];
            if action.suits(state) && (action.is_plain && !packed.has_rules || self.is_playable(action, state)?) {
                legal.push(action.id);
            }
        }
        Ok(())
    }

    fn is_playable(&mut self, action: &Action, state: &[u64]) -> Result<bool, Halt> {
        let mut next = std::mem::take(&mut self.spare);
        let step = self.finish(action, state, &mut next);
        self.spare = next;
        Ok(step?.is_some())
    }

    /// Plays the operator into `next`, if it is legal. If not, `next` holds nothing of use.
    #[inline]
    pub fn play(&mut self, operator: OperatorId, state: &[u64], next: &mut [u64]) -> Result<Option<Step>, Halt> {
        let (firsts, at) = (&self.packed.first_actions, operator.0 as usize);
        self.play_one_of(firsts[at]..firsts[at + 1], state, next)
    }

    /// Finds the last of these `Operator::group`s that has a legal operator, and plays that into `next`.
    #[inline]
    pub fn play_last(
        &mut self,
        mut groups: &[u32],
        state: &[u64],
        next: &mut [u64],
    ) -> Result<Option<(usize, Step)>, Halt> {
        let gates = &self.packed.group_gates[..];
        while let Some(at) = groups.iter().rposition(|&group| gates[group as usize].misses(state) == 0) {
            let group = &self.packed.groups[groups[at] as usize];
            if group.common.holds(state)
                && let Some(step) = self.play_one_of(group.actions.clone(), state, next)?
            {
                return Ok(Some((at, step)));
            }
            groups = &groups[..at];
        }
        Ok(None)
    }

    #[inline]
    fn play_one_of(&mut self, actions: Range<usize>, state: &[u64], next: &mut [u64]) -> Result<Option<Step>, Halt> {
        self.reader.forget();
        for action in self.packed.actions[actions].iter().filter(|action| action.guard.cube.holds(state)) {
            if action.guard.clauses_hold(state)
                && let Some(step) = self.finish(action, state, next)?
            {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    /// Plays an action whose masks are known to hold.
    #[inline(always)]
    fn finish(&mut self, action: &Action, state: &[u64], next: &mut [u64]) -> Result<Option<Step>, Halt> {
        copy(state, next);
        action.effect.apply(state, next);
        if !action.is_plain {
            return self.compute(action, state, next);
        }
        Ok(self.may_reach(next).then_some(Step { operator: action.id, cost: action.cost }))
    }

    fn compute(&mut self, action: &Action, state: &[u64], next: &mut [u64]) -> Result<Option<Step>, Halt> {
        let Packed { dynamics, control, .. } = self.packed;
        let operator = dynamics.operator(action.id);
        if !self.reader.all_hold(&action.guard.rest, state) || !self.reader.run_loops(&operator.body, state, control)? {
            return Ok(None);
        }
        for &(field, value) in &action.effect.computed {
            field.set(next, self.reader.value(value, state) as u32);
        }
        let cost = self.reader.value(operator.cost, state);
        if !self.may_reach(next) {
            return Ok(None);
        }
        let cost = u64::try_from(cost).map_err(|_| dynamics.negative_cost(action.id, cost))?;
        Ok(Some(Step { operator: action.id, cost }))
    }

    #[inline(always)]
    fn holds(&mut self, check: &Check, state: &[u64]) -> bool {
        check.cube.holds(state) && self.holds_beyond_cube(check, state)
    }

    fn holds_beyond_cube(&mut self, check: &Check, state: &[u64]) -> bool {
        self.reader.forget();
        check.clauses_hold(state) && self.reader.all_hold(&check.rest, state)
    }

    /// Afterwards the reader may go on with the state before the move.
    #[inline(always)]
    fn may_reach(&mut self, next: &[u64]) -> bool {
        if !self.packed.has_rules {
            return true;
        }
        let is_kept = self.keeps_rules(next);
        self.reader.forget();
        is_kept
    }

    /// Every state that a move leads to does; the start may not.
    pub fn keeps_rules(&mut self, state: &[u64]) -> bool {
        self.holds(&self.packed.rules_check, state)
    }

    #[inline]
    pub fn is_goal(&mut self, state: &[u64]) -> bool {
        self.holds(&self.packed.goal_check, state) && self.ends_rightly(state)
    }

    /// Whether the state is stuck, or is not, as the goal wants.
    #[inline]
    fn ends_rightly(&mut self, state: &[u64]) -> bool {
        let Some(checks) = &self.packed.ending_checks else { return true };
        match checks.each_ref().map(|check| self.holds(check, state)) {
            [in_play, when_stuck] if in_play == when_stuck => in_play,
            [_, when_stuck] => self.is_stuck(state) == when_stuck,
        }
    }

    /// A move that is a mistake counts as legal. The search reports it when it expands the state.
    fn is_stuck(&mut self, state: &[u64]) -> bool {
        let packed = self.packed;
        self.sift(state);
        (0..self.candidates.len()).all(|at| {
            let action = &packed.actions[self.candidates[at] as usize];
            !action.suits(state) || matches!(self.is_playable(action, state), Ok(false))
        })
    }

    /// How many parts of the goal do not hold.
    pub fn unmet_goals(&mut self, state: &[u64]) -> u32 {
        let packed = self.packed;
        let Check { clauses, rest, .. } = &packed.goal_check;
        self.reader.forget();
        let others = packed.goal_values.iter().filter(|(field, value)| field.get(state) != *value).count()
            + clauses.iter().filter(|clause| !clause.holds(state)).count()
            + rest.iter().filter(|&&truth| self.reader.value(truth, state) == 0).count();
        packed.goal_bits.distance(state) + others as u32 + u32::from(!self.ends_rightly(state))
    }

    pub fn measure(&mut self, measure: &Measure, state: &[u64]) -> Result<i64, Diagnostic> {
        self.reader.forget();
        if self.reader.value(measure.defined, state) == 0 {
            return Err(measure.undefined());
        }
        Ok(self.reader.value(measure.value, state))
    }
}

/// As `copy_from_slice`, without a call for the usual widths.
#[inline(always)]
pub fn copy(from: &[u64], to: &mut [u64]) {
    match (from, to) {
        ([a], [x]) => *x = *a,
        ([a, b], [x, y]) => (*x, *y) = (*a, *b),
        (from, to) => to.copy_from_slice(from),
    }
}
