//! Exact counts, from two layers at a time; short of memory, by the Chinese remainder theorem.

use num_bigint::{BigInt, BigUint};

use super::layer::Layer;
use super::pass::Pass;
use super::{Counts, Transfer};
use crate::control::Stop;
use crate::encode::frontier::Costs;
use crate::technique::{Technique, Threshold};
use crate::util::modular::{self, Residues};

/// Whether memory is taken to be too short for whole counts, before they have been tried.
const IS_ALWAYS_SHORT: Threshold<bool> = Threshold { usual: false, lowered: true };

pub fn big(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

impl Transfer<'_> {
    /// Does the next step of `count` ahead of it. Returns the number of states that it leads to.
    pub fn count_level(&mut self) -> Result<u64, Stop> {
        let mut pass = self.counting();
        let (level, mut layer) = self.begun.take().unwrap_or((0, pass.start()));
        self.advance(&mut layer, level, &mut pass, 0)?;
        Ok(self.begun.insert((level + 1, layer)).1.states())
    }

    pub(super) fn counting(&self) -> Pass {
        self.modulus.map_or(Pass::Ways, Pass::Residue)
    }

    /// What all solutions add up to. With a modulus, some number that has the same remainder.
    pub fn total(&mut self) -> Result<BigInt, Stop> {
        let last = self.sweep(&mut self.counting())?;
        let share = |(rest, number): (i128, &[u64])| {
            let (ways, costs) = number.split_at(last.words());
            rest * BigInt::from(big(ways)) + BigInt::from(big(costs))
        };
        let total = self.frontier.measures().into_iter().zip(last.numbers()).map(share).sum::<BigInt>();
        Ok(match &self.frontier.layout().costs {
            Costs::Weights(_, constant) => total * BigInt::from(constant.clone()),
            _ => total,
        })
    }

    /// With a modulus, numbers that have the same remainders.
    pub fn count(&mut self) -> Result<Counts, Stop> {
        if let mut pass @ Pass::Residue(_) = self.counting() {
            return self.sweep(&mut pass).map(|last| self.totals(&last));
        }
        if self.control.threshold(IS_ALWAYS_SHORT) && self.control.fires(Technique::ChineseRemainders) {
            return self.count_by_residues();
        }
        match self.sweep(&mut Pass::Ways) {
            Ok(last) => Ok(self.totals(&last)),
            // Where the states are stored, it is they that fill the memory, and smaller numbers would not help.
            Err(Stop::Memory)
                if self.frontier.widest().is_some() && self.control.fires(Technique::ChineseRemainders) =>
            {
                self.count_by_residues()
            }
            Err(stop) => Err(stop),
        }
    }

    /// The same with one word for each count: a pass to bound the counts, and then one for each 63 bits of the bound.
    pub fn count_by_residues(&mut self) -> Result<Counts, Stop> {
        self.control.trace(|| "whole counts do not fit in memory: sweeping again for their remainders".into());
        let mut magnitude = Pass::Magnitude(0);
        let last = self.sweep(&mut magnitude)?;
        let doublings = if let Pass::Magnitude(doublings) = magnitude { doublings } else { 0 };
        let bounds = self.totals(&last);
        let bound = bounds.values().max().map_or(BigUint::ZERO, |most| most << doublings);

        let mut counts = Residues::new(bounds.len());
        for prime in modular::primes_beyond(&(bound << 1)) {
            let last = self.sweep(&mut Pass::Residue(prime))?;
            let mut residues = self.totals(&last);
            counts.add(prime, bounds.keys().map(|measure| residues.remove(measure).unwrap_or_default().into()));
        }
        Ok(bounds.into_keys().zip(counts.nearest().into_iter().map(|count| count.into_parts().1)).collect())
    }

    /// The last layer's numbers, added up by measure.
    fn totals(&self, last: &Layer) -> Counts {
        let mut totals = Counts::new();
        for (rest, number) in self.frontier.measures().into_iter().zip(last.numbers()) {
            for (measure, term) in (rest..).zip(number.chunks(last.words())) {
                *totals.entry(measure).or_default() += big(term);
            }
        }
        totals.retain(|measure, total| *total != BigUint::ZERO && self.frontier.layout().wanted.contains(measure));
        totals
    }
}
