//! The derived heuristic as a search uses it: costly bounds rest while they do no good, and tables grow with the work.

use super::estimator::{Buffers, Estimator};
use super::{DOUBT, Heuristic};
use crate::control::{Halt, Stop};
use crate::technique::Threshold;

/// How many entries of a table take as long to fill as one state takes to expand.
const ENTRIES_FOR_A_STATE: Threshold<u64> = Threshold { usual: 12, lowered: 500 };
/// A bound is given up if it beats the others less than once in `RARELY` states, over a trial of this many.
const TRIAL: u32 = 1 << 13;
const RARELY: u32 = 64;
/// It then rests for at least this many states, so that trials take a small share of the time.
const SHORTEST_REST: u64 = 8 * TRIAL as u64;
/// Larger tables are asked for each time the work has grown by this fraction, since asking is not free.
const ASKING_STEP: u64 = 4;

/// Its tables grow with this run's own work, so that the run does not depend on any other.
pub struct Adaptive<'a> {
    pub estimator: Estimator<'a>,
    scratch: Buffers,
    flips: Record,
    patterns: Record,
    landmarks: Record,
    matchings: Record,
    corrals: Record,
    /// The work at which to ask for larger tables again.
    next_try: u64,
    /// The work of other searches in the run, which pays for tables too.
    pub credit: u64,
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
            let rest = if self.wins < TRIAL / RARELY { (2 * self.last_rest).max(SHORTEST_REST) } else { 0 };
            *self = Record { rest, last_rest: rest, ..Record::default() };
        }
        Some(known.max(bound?))
    }
}

impl<'a> Adaptive<'a> {
    pub fn new(estimator: Estimator<'a>) -> Self {
        let (scratch, flips, patterns, landmarks, matchings, corrals) = Default::default();
        Self { estimator, scratch, flips, patterns, landmarks, matchings, corrals, next_try: 1, credit: 0 }
    }
}

impl Heuristic for Adaptive<'_> {
    fn of(&mut self, state: &[u64]) -> Result<Option<u64>, Halt> {
        let Self { estimator, scratch, flips, patterns, landmarks, matchings, corrals, .. } = self;
        let bound = estimator.by_frozen(state, scratch).and_then(|_| estimator.by_goal_counts(state));
        let bound = bound.and_then(|known| matchings.raise(known, || estimator.by_matchings(state, scratch)));
        let bound = bound.and_then(|known| flips.raise(known, || estimator.by_flips(state, scratch)));
        let bound = bound.and_then(|known| landmarks.raise(known, || estimator.by_landmarks(state, scratch)));
        let bound = bound.and_then(|known| patterns.raise(known, || estimator.by_patterns(state, scratch)));
        let bound = bound.and_then(|known| corrals.raise(known, || estimator.by_corrals(state, scratch)));
        Ok(bound.map(|bound| bound.min(i64::MAX as u64)))
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn improve(&mut self, expanded: u64) -> Result<bool, Stop> {
        let expanded = expanded + self.credit;
        if expanded < self.next_try {
            return Ok(false);
        }
        self.next_try = expanded + expanded / ASKING_STEP + 1;

        let doubt = if self.patterns.last_rest > 0 { DOUBT } else { 1 };
        let entries = expanded * self.estimator.packed.control.threshold(ENTRIES_FOR_A_STATE);
        let has_grown = self.estimator.grow(entries / doubt)?;
        if has_grown {
            (self.patterns, self.matchings) = Default::default();
            if self.credit == 0 {
                self.estimator.trace_tables();
            }
            while self.credit > 0 && self.estimator.grow(entries / doubt)? {}
        }
        Ok(has_grown)
    }
}
