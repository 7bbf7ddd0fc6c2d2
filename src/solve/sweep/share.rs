//! One shard's share of a sweep: the count's remainders by some primes, each from a pass with numbers of one word.

use num_bigint::BigUint;

use super::{Phase, Sweep, queries};
use crate::control::Stop;
use crate::encode::frontier::Listed;
use crate::model::{Shard, Split, Sums};
use crate::technique::Threshold;
use crate::util::modular;

/// The product of the moduli has this many bits more than the count can need, which is about one modulus. A residue
/// that is wrong then gives a count beyond its bound, but for one time in 2^48.
const SPARE_BITS: u64 = 48;
/// Moduli divide the numbers and nothing else, so they serve if those take more than a word, and more than a state.
const MUST_SAVE: Threshold<bool> = Threshold { usual: true, lowered: false };
/// About the work of listing a state, for each of its choices.
const LISTING_WORK: f64 = 20.0;

impl Sweep<'_> {
    /// About the work of one pass. `None` if it has not come far enough to tell.
    pub fn price(&self) -> Option<f64> {
        let Phase::Listing(engine, listing) = &self.phase else { return self.ranked_price() };
        let layout = engine.frontier.layout();
        let choices = (0..layout.depth()).map(|level| layout.choices(level) as f64).sum::<f64>();
        // Listed layers grow from the present one, and seldom come near all that they have room for.
        let room = 2f64.powi(layout.width().ceil() as i32);
        Some(LISTING_WORK * choices * (listing.states as f64 * room).sqrt())
    }

    pub fn ranked_price(&self) -> Option<f64> {
        if let Phase::Ranked(_, price) = self.phase { Some(price as f64) } else { None }
    }

    /// It must be laid out.
    pub fn share(&mut self, shard: Shard) -> Result<(Split, Vec<Sums>), Stop> {
        self.encode(u64::MAX)?;
        let (Phase::Ranked(engine, _) | Phase::Listing(engine, _)) = &mut self.phase else {
            unreachable!("no budget is too small")
        };
        let (layout, widest) = (engine.frontier.layout(), engine.frontier.widest());
        let bound = layout.bound(&engine.frontier.fan_outs());
        let (words, terms) = (bound.bits().div_ceil(63), layout.terms());
        let state = if widest.is_some() { 0 } else { Listed::state_bytes(layout) };
        let saves = words > 1 && 16 * words * terms > state;
        if layout.modulus.is_some() || !saves && self.job.control.threshold(MUST_SAVE) {
            let sums = if shard.owns(0) { queries::sums(engine, self.job)? } else { Sums::new() };
            return Ok((Split::Whole, vec![sums]));
        }
        let moduli = modular::primes_beyond(&(bound.clone().max(BigUint::from(1u8)) << (1 + SPARE_BITS)));
        let mut sums = Vec::new();
        for (_, &modulus) in moduli.iter().enumerate().filter(|&(task, _)| shard.owns(task)) {
            engine.reduce_by(modulus);
            let own = queries::sums(engine, self.job)?;
            sums.push(own.iter().map(|(&key, sum)| (key, modular::remainder(sum, modulus).into())).collect());
        }
        let bytes = widest.map(|states| states.saturating_mul(8 * terms));
        Ok((Split::Moduli { moduli, bound, bytes }, sums))
    }
}
