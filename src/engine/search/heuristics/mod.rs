//! The heuristics that guide a search: none, the user's, or the admissible ones that `Estimator` derives.

mod adaptive;
mod estimator;
mod flips;
mod goal_counting;
mod landmarks;
mod pdb;
pub mod permutation;

pub use adaptive::Adaptive;
pub use estimator::{Buffers, Estimator};
pub use pdb::collection::PdbCache;

use crate::control::{Halt, Stop};
use crate::encode::packed::Player;
use crate::model::Measure;

/// Where other heuristics have beaten the last tables, larger ones must be earned this many times over.
const DOUBT: u64 = 16;

pub trait Heuristic {
    /// The cost from the state to a goal, which fits an `i64`, or `None` if it is proven that there is no way.
    fn of(&mut self, state: &[u64]) -> Result<Option<u64>, Halt>;

    /// Whether it is known never to overshoot. Only then can a search prove a bound with it.
    fn is_admissible(&self) -> bool;

    /// Told how many states have been expanded, it may become better, and says so.
    fn improve(&mut self, _expanded: u64) -> Result<bool, Stop> {
        Ok(false)
    }
}

pub struct Blind;

impl Heuristic for Blind {
    fn of(&mut self, _: &[u64]) -> Result<Option<u64>, Halt> {
        Ok(Some(0))
    }

    fn is_admissible(&self) -> bool {
        true
    }
}

/// A `@heuristic`.
pub struct WrittenHeuristic<'a> {
    pub player: Player<'a>,
    pub measure: &'a Measure,
}

impl Heuristic for WrittenHeuristic<'_> {
    fn of(&mut self, state: &[u64]) -> Result<Option<u64>, Halt> {
        Ok(Some(self.player.measure(self.measure, state)?.max(0) as u64))
    }

    fn is_admissible(&self) -> bool {
        false
    }
}
