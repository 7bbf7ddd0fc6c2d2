//! Exact counts, from two layers at a time.

use num_bigint::BigUint;
use num_integer::Integer;

use super::pass::Pass;
use super::{Counts, Transfer};
use crate::control::Stop;

pub fn big(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

impl Transfer<'_> {
    pub fn count(&mut self) -> Result<Counts, Stop> {
        let counts = match self.sweep(&mut Pass::Ways) {
            Ok(last) => last.numbers().map(big).collect(),
            // Where the states are stored, it is they that fill the memory, and smaller numbers would not help.
            Err(Stop::Memory) if self.frontier.widest().is_some() => return self.count_by_residues(),
            Err(stop) => return Err(stop),
        };
        Ok(self.with_measures(counts))
    }

    /// The same with one word for each state: a pass to bound the counts, and then one for each 63 bits of the bound.
    pub fn count_by_residues(&mut self) -> Result<Counts, Stop> {
        self.control.trace(|| "whole counts do not fit in memory: sweeping again for their remainders".into());
        let mut magnitude = Pass::Magnitude(0);
        let last = self.sweep(&mut magnitude)?;
        let doublings = if let Pass::Magnitude(doublings) = magnitude { doublings } else { 0 };
        let bound = BigUint::from(last.numbers().map(|number| number[0]).max().unwrap_or(0)) << doublings;

        let (mut counts, mut product) = (vec![BigUint::ZERO; last.states() as usize], BigUint::from(1u8));
        for modulus in (1..1 << 63).rev() {
            if product > bound {
                break;
            }
            let big_modulus = BigUint::from(modulus);
            let Some(inverse) = product.mod_floor(&big_modulus).modinv(&big_modulus) else { continue };
            for (count, residue) in counts.iter_mut().zip(self.sweep(&mut Pass::Residue(modulus))?.numbers()) {
                let missing = &big_modulus + residue[0] - &*count % modulus;
                *count += missing * &inverse % modulus * &product;
            }
            product *= modulus;
        }
        Ok(self.with_measures(counts))
    }

    fn with_measures(&self, counts: Vec<BigUint>) -> Counts {
        self.frontier.measures().into_iter().zip(counts).collect()
    }
}
