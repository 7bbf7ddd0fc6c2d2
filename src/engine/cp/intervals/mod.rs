//! Interval propagation by HC4 (Benhamou, Goualard, Granvilliers and Puget, "Revising Hull and Box Consistency", 1999).
//!
//! Ranges go up from the variables to the claims, and what the claims rule out comes down again. With every variable
//! fixed this is plain evaluation, so it decides any expression.

mod down;
mod up;

use super::propagators::Contradiction;
use crate::encode::domains::IntervalCircuit;
use crate::model::{Bounds, Exprs};

/// Two bounds can push each other on by one for ever. Splitting a range is faster than that.
const MOST_ROUNDS: usize = 6;

/// The range of each cell of a circuit.
#[derive(Clone, Default)]
pub struct Intervals {
    ranges: Vec<Bounds>,
    /// For each cell, whether its range has shrunk on the way down.
    is_narrowed: Vec<bool>,
    /// In the units of `Tree::work`.
    pub work: u64,
}

/// Whether claims that were not refuted hold throughout the ranges.
#[derive(Clone, Copy, PartialEq)]
pub enum Entailment {
    Certain,
    Open,
}

impl Intervals {
    /// Shrinks `ranges`, which hold positions in the domain of each variable, and keeps every solution within them.
    pub fn narrow(
        &mut self,
        circuit: &IntervalCircuit,
        exprs: &Exprs,
        ranges: &mut [Bounds],
    ) -> Result<Entailment, Contradiction> {
        for _ in 0..MOST_ROUNDS {
            if self.judge(circuit, exprs, ranges)? == Entailment::Certain {
                return Ok(Entailment::Certain);
            }
            self.pass_down(circuit, exprs)?;
            if *ranges == self.ranges[..ranges.len()] {
                return Ok(Entailment::Open);
            }
            ranges.copy_from_slice(&self.ranges[..ranges.len()]);
        }
        self.judge(circuit, exprs, ranges)
    }

    /// One pass up. It is never `Open` if each range holds one value.
    pub fn judge(
        &mut self,
        circuit: &IntervalCircuit,
        exprs: &Exprs,
        ranges: &[Bounds],
    ) -> Result<Entailment, Contradiction> {
        self.ranges.clear();
        self.ranges.extend_from_slice(ranges);
        self.pass_up(circuit, exprs);
        let mut entailment = Entailment::Certain;
        for (cell, claim) in &circuit.claims {
            match lies_within(self.ranges[*cell as usize], *claim.range.start(), *claim.range.end()) {
                Some(inside) if inside != claim.inside => return Err(Contradiction),
                Some(_) => {}
                None => entailment = Entailment::Open,
            }
        }
        Ok(entailment)
    }
}

pub fn point(value: i64) -> Bounds {
    Bounds { min: value, max: value }
}

/// The one value of a range, if it has no more.
pub fn only(range: Bounds) -> Option<i64> {
    (range.min == range.max).then_some(range.min)
}

/// `None` if some of the range does and some does not.
fn lies_within(range: Bounds, min: i64, max: i64) -> Option<bool> {
    let is_outside = range.max < min || max < range.min;
    if is_outside { Some(false) } else { (min <= range.min && range.max <= max).then_some(true) }
}
