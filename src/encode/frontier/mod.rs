//! Frontier-based search (Kawahara, Inoue, Iwashita and Minato, "Frontier-Based Search for
//! Enumerating All Constrained Subgraphs with Compressed Representation", 2017): the variables are
//! decided a few at a time, and a state holds only what the open rules still need to know. Its
//! layers are those of an unreduced ZDD of the solutions.
//!
//! `rules` cuts the model into small rules, `order` chooses the sweep, `automata` turns each rule
//! into a minimal automaton, `interchange` finds their symmetries, and `slicer` cuts them into one
//! `Stage` for each step. Two encodings then number the states of each layer: `Listed` stores them
//! and takes any layout; `Ranked` only counts them, and needs a layout with structure.

mod automata;
mod diagrams;
mod graph;
mod interchange;
mod layout;
mod listed;
mod lookahead;
mod order;
mod outline;
mod ranked;
mod rows;
mod rules;
mod slicer;
mod stage;
mod step;

use std::sync::Arc;

pub use layout::{Costs, Setback, SweepLayout};
pub use listed::{Listed, StateLayer};
pub use outline::Outline;
pub use ranked::{Ranked, Ranking};
pub use slicer::Stride;
pub use step::{Batch, Blocked, Indexed, LayerStep, Part, Patch};

use crate::control::Stop;
use crate::model::State;

/// Layers of numbered states. Layer 0 has one state, every state has a way in, and each way from there to the last
/// layer is one solution.
pub trait Frontier {
    fn layout(&self) -> &SweepLayout;

    /// The transitions from layer `level` to the next. Until `chart` is called, ask for them in order, from level 0.
    fn step(&mut self, level: usize) -> Result<Arc<LayerStep>, Stop>;

    /// The number of states in the widest layer, if it is known without making the steps.
    fn widest(&self) -> Option<u64>;

    /// For each level, no state has more ways on than this.
    fn fan_outs(&self) -> Vec<u64> {
        (0..self.layout().depth()).map(|level| self.layout().choices(level) as u64).collect()
    }

    /// Two levels have the same step if this is the same, and so is `listed` before them.
    fn pattern(&self, level: usize) -> [u64; 5] {
        [self.layout().levels[level].stage as u64, 0, 0, 0, 0]
    }

    /// The layer that the last step led to, if its states are stored.
    fn listed(&self) -> Option<Arc<StateLayer>> {
        None
    }

    /// The work of making the steps so far, in the units of a `Pacer`.
    fn work(&self) -> u64;

    /// Does the part of `chart` that is for one level, in their order. Returns the states of the layer after it.
    fn chart_level(&mut self, level: usize) -> Result<u64, Stop>;

    /// Makes ready to give any step, and any state's ways in. Returns the number of states in each layer.
    fn chart(&mut self) -> Result<Vec<u64>, Stop>;

    /// The transitions from layer `level` into a state of the next layer, always in the same order. Needs `chart`.
    fn ways_in(&self, level: usize, state: u64) -> Vec<Way>;

    /// For each state of the last layer, the measure of a solution that ends there, less the costs of its choices.
    /// Needs `chart` or the last step.
    fn measures(&self) -> Vec<i128>;

    /// The solution that makes these choices, one for each level.
    fn solution(&self, choices: &[u32]) -> State {
        self.layout().assignment(choices)
    }
}

/// A transition, seen from where it arrives.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub from: u64,
    pub choice: u32,
}

/// To the nearest 64th, so that comparisons of logarithms fall the same way on every platform.
fn rounded(bits: f64) -> f64 {
    (bits * 64.0).round() / 64.0
}
