//! The transfer-matrix method (Stanley, "Enumerative Combinatorics", 4.7): one number for each
//! state is carried from layer to layer.

mod checkpoints;
mod count;
mod layer;
mod pass;
mod pump;
mod semiring;
mod spares;
mod walk;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use layer::Layer;
pub use pump::Pump;

use crate::control::{Control, Progress, Stop};
use crate::encode::frontier::{Costs, Frontier, SweepLayout};
use crate::model::State;

/// Takes solutions until it has had enough.
pub type Visitor<'a> = &'a mut dyn FnMut(State) -> ControlFlow<()>;

/// How many solutions have each measure, without zeros.
pub type Counts = BTreeMap<i128, BigUint>;

pub struct Transfer<'a> {
    pub frontier: Box<dyn Frontier + 'a>,
    control: &'a Control,
    /// States that steps have led to, in all passes.
    states: u64,
    /// The layer that the last step led to.
    layer: usize,
    /// The memory for numbers that has been asked for and granted. What a pass frees, the next can use again.
    granted: u64,
    /// The work of the passes, in the units of a `Pacer`.
    work: u64,
    /// The level that `count_level` has come to, and its layer.
    begun: Option<(usize, Layer)>,
    modulus: Option<u64>,
    /// Those of `Costs::Weights`, or their remainders, in words.
    weights: Vec<Vec<u64>>,
}

impl<'a> Transfer<'a> {
    pub fn new(frontier: impl Frontier + 'a, control: &'a Control) -> Self {
        let (modulus, frontier) = (frontier.layout().modulus, Box::new(frontier));
        let weights = weights_in_words(frontier.layout(), modulus);
        Self { frontier, control, states: 0, layer: 0, granted: 0, work: 0, begun: None, modulus, weights }
    }

    /// From now on a count or a total is only some number with the same remainder.
    pub fn reduce_by(&mut self, modulus: u64) {
        (self.modulus, self.begun) = (Some(modulus), None);
        self.weights = weights_in_words(self.frontier.layout(), self.modulus);
    }

    pub fn states(&self) -> u64 {
        self.states
    }

    pub fn work(&self) -> u64 {
        self.work + self.frontier.work()
    }

    /// Does the next level's part of charting, which every query but a count begins with. Returns its new states.
    pub fn chart_level(&mut self, level: usize) -> Result<u64, Stop> {
        let states = self.frontier.chart_level(level)?;
        self.report(level, states);
        Ok(states)
    }

    /// In the user's words; `None` before the first step.
    pub fn position(&self) -> Option<String> {
        (self.layer > 0).then(|| format!("layer {} of {}", self.layer, self.depth()))
    }

    /// A step from `level` has led to so many states.
    fn report(&mut self, level: usize, states: u64) {
        (self.layer, self.states) = (level + 1, self.states + states);
        let fraction = Some(self.layer as f64 / self.depth() as f64);
        self.control.report(Progress { position: self.position().unwrap_or_default(), states: self.states, fraction });
    }

    fn depth(&self) -> usize {
        self.frontier.layout().depth()
    }

    fn reserve(&mut self, bytes: u64) -> Result<(), Stop> {
        const WORTH_ASKING: u64 = 1 << 20;
        if bytes >= self.granted + WORTH_ASKING {
            self.control.room_for(bytes - self.granted)?;
            self.granted = bytes;
        }
        Ok(())
    }
}

fn weights_in_words(layout: &SweepLayout, modulus: Option<u64>) -> Vec<Vec<u64>> {
    let words = |weight: &BigUint| modulus.map_or(weight.clone(), |modulus| weight % modulus).to_u64_digits();
    if let Costs::Weights(weights, _) = &layout.costs { weights.iter().map(words).collect() } else { Vec::new() }
}
