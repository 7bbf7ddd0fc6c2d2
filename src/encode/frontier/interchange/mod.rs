//! Exchanges of values or indices that keep what is left of the rules, so that a count can keep one canonical state for
//! all that they turn into each other (Ip and Dill, "Better Verification Through Symmetry", 1996).
//!
//! Two states that an exchange maps onto each other have as many completions. That is all that a count needs, so the
//! rules behind the sweep need not be symmetric. An exchange is tested on diagrams, and so by meaning.

mod finder;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use ahash::AHashMap;
use itertools::Itertools;

pub use finder::Finder;

use super::Setback;
use super::diagrams::{Diagrams, NodeId, Renaming};
use super::stage::{DEAD, Exchange, LaneMove};
use crate::technique::Threshold;

/// A group of this many bits saves more states than ranks would gain in speed.
pub const LARGE_GROUP: Threshold<f64> = Threshold { usual: 6.5, lowered: 1.0 };

#[derive(Default)]
pub struct Interchanges {
    swaps: Vec<Swap>,
    /// The logarithm of the size of the group that they generate, roughly.
    pub bits: f64,
    /// In the user's words.
    pub classes: Vec<String>,
}

/// An exchange of two values or two indices. A *layer* is given by the number of turns before it.
struct Swap {
    renaming: Renaming,
    /// What it adds to the bits of the group, and whether it has changed a state.
    bits: f64,
    has_acted: bool,
    /// Each automaton that it changes, and the one that takes its place.
    automata: AHashMap<usize, usize>,
    /// The shapes that change places.
    shapes: Vec<[usize; 2]>,
    /// The first layer by which each rule that it does not keep has begun, and can have been met.
    from: u32,
    /// The layers, in order, that part a variable from its image.
    parted: Vec<RangeInclusive<u32>>,
}

/// What a stage has made of the automata and the shapes.
pub struct LayerView<'a> {
    pub layer: u32,
    /// For each automaton, the states that it can be in.
    pub states: &'a [Vec<NodeId>],
    /// The automata that have begun and are not over.
    pub active: &'a BTreeSet<usize>,
    /// The automata and the shapes that the stage has, in order.
    pub lanes: &'a [usize],
    pub graphs: &'a [usize],
}

impl Interchanges {
    pub fn is_empty(&self) -> bool {
        self.swaps.is_empty()
    }

    /// Like `bits`, but only of those that have changed a state. Others hold only once their slices are swept.
    pub fn active_bits(&self) -> f64 {
        self.swaps.iter().filter(|swap| swap.has_acted).map(|swap| swap.bits).sum()
    }

    /// Whether some exchange puts another automaton in its place.
    pub fn displaces(&self, automaton: usize) -> bool {
        self.swaps.iter().any(|swap| swap.automata.get(&automaton).is_some_and(|&other| other != automaton))
    }

    /// Those that change some state of the layer.
    pub fn exchanges(&mut self, view: &LayerView, diagrams: &mut Diagrams) -> Result<Vec<Exchange>, Setback> {
        let mut exchanges = Vec::new();
        for swap in self.swaps.iter_mut().filter(|swap| swap.holds_at(view.layer)) {
            diagrams.spend(1 + view.active.len() / 8)?;
            let exchange = swap.exchange(view, diagrams)?;
            swap.has_acted |= exchange.is_some();
            exchanges.extend(exchange);
        }
        Ok(exchanges)
    }
}

impl Swap {
    fn holds_at(&self, layer: u32) -> bool {
        let next = self.parted.get(self.parted.partition_point(|parted| *parted.end() < layer));
        layer >= self.from && next.is_none_or(|parted| !parted.contains(&layer))
    }

    fn exchange(&mut self, view: &LayerView, diagrams: &mut Diagrams) -> Result<Option<Exchange>, Setback> {
        let mut lanes = Vec::new();
        for &from in view.active {
            let Some(&to) = self.automata.get(&from) else { continue };
            let (old, new) = (&view.states[from], &view.states[to]);
            diagrams.spend(old.len())?;
            let numbers: AHashMap<NodeId, u32> = new.iter().copied().zip(0..).collect();
            let images: Vec<_> = old.iter().map(|&node| diagrams.renamed(node, &mut self.renaming)).try_collect()?;
            let states: Box<[u32]> = images.iter().map(|image| numbers.get(image).copied().unwrap_or(DEAD)).collect();
            let is_idle = states.iter().copied().eq(0..new.len() as u32) && (from == to || new.len() == 1);
            match [from, to].map(|it| view.lanes.binary_search(&it).ok().filter(|_| view.states[it].len() > 1)) {
                _ if is_idle => {}
                [Some(from), Some(to)] => lanes.push(LaneMove { from, to, states }),
                _ => return Ok(None),
            }
        }
        lanes.sort_unstable_by_key(|lane| lane.to);
        let place = |pair: &[usize; 2]| pair.map(|shape| view.graphs.binary_search(&shape).ok());
        let graphs = self.shapes.iter().map(place).filter_map(|[a, b]| Some([a?, b?])).collect_vec();
        Ok((!lanes.is_empty() || !graphs.is_empty()).then_some(Exchange { lanes, graphs }))
    }
}
