//! Takes a layer through one step, with numbers no wider than they need to be.

use super::Transfer;
use super::layer::Layer;
use super::semiring::{AnyWidth, Expectation, FixedWidth, MinPlus, Modulo, Polynomial, Weighted};
use crate::control::Stop;
use crate::encode::frontier::{Costs, LayerStep};
use crate::util::saturated;

/// What a pass works out for each state.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// The number of ways to it; if choices have costs, with what `Costs` asks of them.
    Ways,
    /// The remainder of that.
    Residue(u64),
    /// That number from above, in one word that is to be doubled so many times.
    Magnitude(u64),
    Cost,
}

impl Pass {
    pub fn start(self) -> Layer {
        Layer::of(if matches!(self, Pass::Cost | Pass::Residue(1)) { 0 } else { 1 })
    }
}

impl Transfer<'_> {
    /// `held` is the memory of the other layers that the caller keeps.
    pub(super) fn advance(&mut self, layer: &mut Layer, level: usize, pass: &mut Pass, held: u64) -> Result<(), Stop> {
        self.control.check()?;
        let step = self.frontier.step(level)?;
        self.advance_by(&step, layer, level, pass, held)
    }

    /// The same, with the level's step at hand.
    pub(super) fn advance_by(
        &mut self,
        step: &LayerStep,
        layer: &mut Layer,
        level: usize,
        pass: &mut Pass,
        held: u64,
    ) -> Result<(), Stop> {
        let lacking = (step.fan_in().next_power_of_two().ilog2() + self.growth(level)).saturating_sub(layer.headroom());
        let words = layer.words() + if matches!(pass, Pass::Ways) { lacking.div_ceil(64) as usize } else { 0 };
        let layout = self.frontier.layout();
        let terms = match (&layout.costs, layout.largest_cost(level)) {
            (Costs::Addend, 1..) => 2,
            (Costs::Measure, cost @ 1..) if !matches!(pass, Pass::Cost) => {
                let needed = layer.terms_in_use().saturating_add(saturated(cost));
                if needed <= layer.terms() { layer.terms() } else { needed.saturating_add(needed / 8 + 1) }
            }
            _ => layer.terms(),
        };
        let bytes = (terms as u64).saturating_mul(8 * words as u64);
        self.reserve(Layer::peak(layer.states(), step).saturating_mul(bytes).saturating_add(held))?;
        if terms * words > layer.width() {
            layer.widen(terms, words, self.control)?;
        }
        if let (Pass::Magnitude(doublings), 1..) = (&mut *pass, lacking) {
            let bits = (lacking + 8).min(63);
            layer.shrink(bits);
            *doublings += u64::from(bits);
        }
        self.take_step(layer, step, *pass)?;
        self.work += 100 + step.states() * (2 + layer.width() as u64 / 2);
        self.trace(level, step.states(), layer.words());
        self.report(level, step.states());
        Ok(())
    }

    /// The bits that a number can gain along one transition.
    fn growth(&self, level: usize) -> u32 {
        let layout = self.frontier.layout();
        let bits = |&cost: &u64| match &layout.costs {
            Costs::Addend => u64::BITS - cost.leading_zeros(),
            Costs::Weights(weights, _) if cost > 0 => weights[cost as usize].bits() as u32,
            _ => 0,
        };
        layout.costs_of(level).iter().map(bits).max().unwrap_or(0)
    }

    fn take_step(&self, layer: &mut Layer, step: &LayerStep, pass: Pass) -> Result<(), Stop> {
        let (control, terms, weights) = (self.control, layer.terms(), &self.weights[..]);
        let is_total = terms > 1 && matches!(self.frontier.layout().costs, Costs::Addend);
        match (pass, layer.words()) {
            (Pass::Residue(modulus), _) if is_total => layer.advance(step, Expectation(Modulo(modulus)), control),
            (_, words) if is_total => layer.advance(step, Expectation(AnyWidth(words)), control),
            (Pass::Residue(modulus), _) if weights.len() > 1 => {
                layer.advance(step, Weighted { weights, ring: Modulo(modulus) }, control)
            }
            (_, words) if weights.len() > 1 => {
                layer.advance(step, Weighted { weights, ring: AnyWidth(words) }, control)
            }
            (Pass::Cost, _) => layer.advance(step, MinPlus, control),
            (Pass::Residue(modulus), _) if terms > 1 => {
                layer.advance(step, Polynomial { terms, term: Modulo(modulus) }, control)
            }
            (_, 1) if terms > 1 => layer.advance(step, Polynomial { terms, term: FixedWidth::<1> }, control),
            (_, words) if terms > 1 => layer.advance(step, Polynomial { terms, term: AnyWidth(words) }, control),
            (Pass::Residue(modulus), _) => layer.advance(step, Modulo(modulus), control),
            (_, 1) => layer.advance(step, FixedWidth::<1>, control),
            (_, 2) => layer.advance(step, FixedWidth::<2>, control),
            (_, 3) => layer.advance(step, FixedWidth::<3>, control),
            (_, 4) => layer.advance(step, FixedWidth::<4>, control),
            (_, 5) => layer.advance(step, FixedWidth::<5>, control),
            (_, 6) => layer.advance(step, FixedWidth::<6>, control),
            (_, width) => layer.advance(step, AnyWidth(width), control),
        }
    }

    fn trace(&self, level: usize, states: u64, width: usize) {
        let (layer, depth) = (level + 1, self.depth());
        self.control.trace(|| {
            let plural = if states == 1 { "" } else { "s" };
            format!("layer {layer} of {depth}: {states} state{plural}, with numbers of {} bits", 64 * width)
        });
    }

    /// The last layer.
    pub(super) fn sweep(&mut self, pass: &mut Pass) -> Result<Layer, Stop> {
        let begun = self.begun.take().filter(|_| *pass == self.counting());
        let (first, mut layer) = begun.unwrap_or((0, pass.start()));
        self.reserve(self.frontier.widest().unwrap_or(0).saturating_mul(8))?;
        (first..self.depth()).try_for_each(|level| self.advance(&mut layer, level, pass, 0))?;
        Ok(layer)
    }
}
