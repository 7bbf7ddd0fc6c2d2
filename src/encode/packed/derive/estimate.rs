//! The estimates that guide a search: none, the user's, or the derived one.

use super::{Estimator, Scratch};
use crate::control::{Halt, Stop};
use crate::encode::packed::Player;
use crate::model::Measure;
use crate::technique::Threshold;

pub trait Estimate {
    /// The cost from the state to a goal, which fits an `i64`, or `None` if it is proven that there is no way.
    fn of(&mut self, state: &[u64]) -> Result<Option<u64>, Halt>;

    /// Told how many states have been expanded, it may become better, and says so.
    fn improve(&mut self, _expanded: u64) -> Result<bool, Stop> {
        Ok(false)
    }
}

pub struct Blind;

impl Estimate for Blind {
    fn of(&mut self, _: &[u64]) -> Result<Option<u64>, Halt> {
        Ok(Some(0))
    }
}

/// A `@heuristic`.
pub struct Written<'a> {
    pub player: Player<'a>,
    pub measure: &'a Measure,
}

impl Estimate for Written<'_> {
    fn of(&mut self, state: &[u64]) -> Result<Option<u64>, Halt> {
        Ok(Some(self.player.measure(self.measure, state)?.max(0) as u64))
    }
}

/// How many entries of a table take as long to fill as one state takes to expand.
const ENTRIES_FOR_A_STATE: Threshold<u64> = Threshold { usual: 12, lowered: 500 };
/// A bound is given up if it beats the others less than once in `RARELY` states, over a trial of this many.
const TRIAL: u32 = 1 << 13;
const RARELY: u32 = 64;

/// The derived estimate. Its tables grow with this run's own work, so that the run does not depend on any other.
pub struct Growing<'a> {
    estimator: Estimator<'a>,
    scratch: Scratch,
    flips: Record,
    patterns: Record,
    landmarks: Record,
    /// The work at which to ask for larger tables again.
    next_try: u64,
}

/// How a costly bound has done lately.
#[derive(Default)]
struct Record {
    tries: u32,
    wins: u32,
    /// States to skip before its next trial, and how many that was the last time.
    rest: u64,
    last_rest: u64,
}

impl Record {
    /// The better of `known` and, unless it is resting, this bound.
    #[inline]
    fn raise(&mut self, known: u64, bound: impl FnOnce() -> Option<u64>) -> Option<u64> {
        if self.rest > 0 {
            self.rest -= 1;
            return Some(known);
        }
        let bound = bound();
        self.tries += 1;
        self.wins += u32::from(bound.is_none_or(|bound| bound > known));
        if self.tries == TRIAL {
            let rest = if self.wins < TRIAL / RARELY { (2 * self.last_rest).max(8 * u64::from(TRIAL)) } else { 0 };
            *self = Record { rest, last_rest: rest, ..Record::default() };
        }
        Some(known.max(bound?))
    }
}

impl<'a> Growing<'a> {
    pub fn new(estimator: Estimator<'a>) -> Self {
        let (scratch, flips, patterns, landmarks) = Default::default();
        Self { estimator, scratch, flips, patterns, landmarks, next_try: 1 }
    }

    pub fn estimator(&self) -> &Estimator<'a> {
        &self.estimator
    }
}

impl Estimate for Growing<'_> {
    fn of(&mut self, state: &[u64]) -> Result<Option<u64>, Halt> {
        let Self { estimator, scratch, flips, patterns, landmarks, .. } = self;
        let bound = estimator.by_gauges(state);
        let bound = bound.and_then(|known| flips.raise(known, || estimator.by_flips(state, scratch)));
        let bound = bound.and_then(|known| landmarks.raise(known, || estimator.by_landmarks(state, scratch)));
        let bound = bound.and_then(|known| patterns.raise(known, || estimator.by_patterns(state, scratch)));
        Ok(bound.map(|bound| bound.min(i64::MAX as u64)))
    }

    fn improve(&mut self, expanded: u64) -> Result<bool, Stop> {
        if expanded < self.next_try {
            return Ok(false);
        }
        self.next_try = expanded + expanded / 4 + 1;
        // Where the last tables did no good, the next must wait longer.
        let doubt = if self.patterns.last_rest > 0 { 16 } else { 1 };
        let entries = expanded * self.estimator.packed.control.threshold(ENTRIES_FOR_A_STATE);
        let has_grown = self.estimator.grow(entries / doubt)?;
        if has_grown {
            self.patterns = Record::default();
        }
        Ok(has_grown)
    }
}
