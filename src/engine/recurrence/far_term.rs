//! One term of a recurrence, in a step for each bit of its index (Bostan and Mori, "A Simple and Fast Algorithm for
//! Computing the N-th Term of a Linearly Recurrent Sequence", 2021). Nothing is divided, so any modulus will do.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::polynomial::{mirrored, product};
use crate::control::{Control, Stop};
use crate::model::Recurrence;

/// The terms are numbered from 0.
pub fn far_term(of: &Recurrence, index: &BigUint, modulus: Option<&BigInt>, control: &Control) -> Result<BigInt, Stop> {
    let reduced = |number: BigInt| modulus.map(|modulus| number.mod_floor(modulus)).unwrap_or(number);
    let [mut above, mut below] =
        [of.numerator.clone(), of.denominator()].map(|it| Vec::from_iter(it.into_iter().map(reduced)));
    for bit in 0..index.bits() {
        control.check()?;
        // Higher powers than what is left of the index have no part in the term.
        let left = (index.bits() - bit <= 32).then(|| (index >> (bit + 1)).to_usize()).flatten();
        let half = |whole: Vec<BigInt>, first: usize| {
            Vec::from_iter(
                whole.into_iter().skip(first).step_by(2).take(left.map_or(usize::MAX, |it| it + 1)).map(reduced),
            )
        };
        let mirrored = mirrored(&below);
        (above, below) = (half(product(&above, &mirrored), index.bit(bit).into()), half(product(&below, &mirrored), 0));
    }
    Ok(above.into_iter().next().unwrap_or_default())
}
