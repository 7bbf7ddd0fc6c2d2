//! Branch and prune, for arithmetic on large numbers. A node is a box, a range for each variable, and a branch halves
//! one (Moore, "Interval Analysis", 1966).
//!
//! A step costs as much as the rules are long, however many values the variables have.

use std::sync::Arc;

use super::intervals::{Entailment, Intervals, only};
use super::{Branch, Fork, Propagation, Tree};
use crate::encode::domains::{GlobalRule, IntervalCircuit, RangeClaim, Values};
use crate::model::{Bounds, Model, Value, VarId};
use crate::technique::Threshold;

/// Each step goes over all the rules, and each level holds all the ranges.
const MOST_VARIABLES: usize = 128;
/// A smaller network is quick to propagate, whatever it spells out.
const LARGE_NETWORK: Threshold<usize> = Threshold { usual: 20_000, lowered: 100 };
/// A large one is left to itself unless it is this many times the size of the rules.
const BLOW_UP: Threshold<usize> = Threshold { usual: 50, lowered: 4 };

#[derive(Clone)]
pub struct Bisection<'n> {
    model: &'n Model,
    circuit: Arc<IntervalCircuit>,
    /// The box of each level, one after another.
    ranges: Vec<Bounds>,
    /// For each level.
    entailments: Vec<Entailment>,
    cells: Intervals,
    /// For each variable, whether one value may stand for all in a box that is all solutions.
    may_multiply: Vec<bool>,
    factors: Vec<u32>,
}

impl<'n> Bisection<'n> {
    /// The tree, if the network's numbers are too large for it to do well.
    pub fn where_promising(root: &Propagation<'n>) -> Option<Self> {
        let network = root.network();
        let evaluates = network.globals.iter().any(|global| matches!(global.rule, GlobalRule::Opaque(_)));
        let [large, blow_up] = [LARGE_NETWORK, BLOW_UP].map(|threshold| network.control.threshold(threshold));
        if network.vars.len() > MOST_VARIABLES || !(evaluates || network.size() > large) {
            return None;
        }
        Self::below(root).filter(|boxes| evaluates || network.size() > blow_up * boxes.circuit.size())
    }

    /// What is left of a network. `None` if it is seen to have no solution.
    pub fn below(root: &Propagation<'n>) -> Option<Self> {
        let network = root.network();
        let confined = network.confinements.iter().filter(|&&(when, _)| root.value(when) == Some(true));
        let required = network.required.iter().copied().map(RangeClaim::holds);
        let claims = required.chain(confined.map(|(_, claim)| claim.clone())).collect();
        let circuit = IntervalCircuit::new(&network.model.exprs, network.vars.to_vec(), claims);
        let range = |&var: &VarId| network.range_of(var, |atom| root.value(atom) != Some(false));
        Self::new(network.model, circuit, network.vars.iter().map(range).collect::<Option<_>>()?)
    }

    /// `ranges` has one for each variable of the circuit. `None` if they are seen to hold no solution.
    pub fn new(model: &'n Model, circuit: IntervalCircuit, mut ranges: Vec<Bounds>) -> Option<Self> {
        let mut cells = Intervals::default();
        let entailments = vec![cells.narrow(&circuit, &model.exprs, &mut ranges).ok()?];
        let may_multiply = vec![false; ranges.len()];
        Some(Self { model, circuit: Arc::new(circuit), ranges, entailments, cells, may_multiply, factors: Vec::new() })
    }

    /// From now on a box that is all solutions is one solution that stands for them all, but for `watched` variables.
    pub fn multiply_out(&mut self, watched: &[VarId]) {
        self.may_multiply = self.circuit.vars.iter().map(|var| !watched.contains(var)).collect();
    }

    fn current(&self) -> &[Bounds] {
        &self.ranges[self.ranges.len() - self.circuit.vars.len()..]
    }

    fn is_hidden(&self, slot: usize) -> bool {
        self.model.variables[self.circuit.vars[slot].index()].hidden
    }
}

fn width(range: Bounds) -> u32 {
    (range.max - range.min) as u32 + 1
}

/// A choice is twice a variable's slot, plus one for the upper half of its range.
impl Tree for Bisection<'_> {
    fn expand(&mut self, choices: &mut Vec<Branch>) -> Fork {
        let is_certain = self.entailments.last() == Some(&Entailment::Certain);
        let open = || self.current().iter().copied().enumerate().filter(|&(_, range)| only(range).is_none());
        let to_split = open().filter(|&(slot, _)| !(is_certain && (self.may_multiply[slot] || self.is_hidden(slot))));
        let Some((slot, _)) = to_split.min_by_key(|&(slot, range)| (self.is_hidden(slot), width(range))) else {
            self.factors = open().filter(|&(slot, _)| !self.is_hidden(slot)).map(|(_, range)| width(range)).collect();
            return Fork::Solution;
        };
        choices.extend([2 * slot as u32 + 1, 2 * slot as u32]);
        if self.is_hidden(slot) { Fork::Hidden } else { Fork::Visible }
    }

    fn enter(&mut self, choice: Branch) -> bool {
        let start = self.ranges.len();
        self.ranges.extend_from_within(start - self.circuit.vars.len()..);
        let halved = &mut self.ranges[start + choice as usize / 2];
        let middle = halved.min.midpoint(halved.max);
        if choice.is_multiple_of(2) {
            halved.max = middle
        } else {
            halved.min = middle + 1
        }
        self.cells.work += 1 + self.circuit.vars.len() as u64;
        let entailment = self.cells.narrow(&self.circuit, &self.model.exprs, &mut self.ranges[start..]);
        if let Ok(entailment) = entailment {
            self.entailments.push(entailment)
        } else {
            self.ranges.truncate(start)
        }
        entailment.is_ok()
    }

    fn leave(&mut self) {
        self.entailments.pop();
        self.ranges.truncate(self.entailments.len() * self.circuit.vars.len());
    }

    fn values(&self) -> Values {
        self.current().iter().map(|range| range.min as u32).collect()
    }

    fn multiplicity(&self) -> &[u32] {
        &self.factors
    }

    fn work(&self) -> u64 {
        self.cells.work
    }

    fn describe(&self, choice: Branch) -> String {
        let (model, slot) = (self.model, choice as usize / 2);
        let (var, range) = (self.circuit.vars[slot], self.current()[slot]);
        let middle = range.min.midpoint(range.max);
        let ends = if choice.is_multiple_of(2) { [range.min, middle] } else { [middle + 1, range.max] };
        let [first, last]: [&Value; 2] = ends.map(|end| &model.variables[var.index()].domain[end as usize]);
        format!("{} from {} to {}", model.var_name(var), first.brief(), last.brief())
    }
}
