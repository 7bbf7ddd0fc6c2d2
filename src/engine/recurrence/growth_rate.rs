//! The largest absolute value of a root of a recurrence, by Graeffe's method: each round squares all the roots, until
//! the sizes of the coefficients tell it. Complex and repeated roots need no care.

use num_bigint::BigInt;
use num_traits::Zero;

use super::polynomial::{mirrored, product, trim};
use crate::control::{Control, Stop};
use crate::model::Recurrence;

/// The coefficients give a root within a factor of twice the order, and each round takes the square root of that factor.
const ROUNDS: i32 = 48;
/// A root that is repeated needs a word of precision for each time; this allows for so many.
const MOST_REPEATS: usize = 40;

/// 0 if the terms come to be 0.
pub fn growth_rate(of: &Recurrence, control: &Control) -> Result<f64, Stop> {
    let precision = 64 * (of.coefficients.len().min(MOST_REPEATS) as i64 + 1);
    let mut polynomial = Vec::from_iter(of.denominator().into_iter().map(|it| it << precision));
    let mut logarithm = 0.0;
    for round in 0..ROUNDS {
        control.check()?;
        // The roots are scaled by a power of two, so that the largest stays near 1 and the small ones drop out.
        let sizes = (0..).zip(&polynomial).skip(1).filter(|(_, it)| !it.is_zero());
        let sizes = sizes.map(|(power, it): (i64, _)| (it.bits() as i64 - 1 - precision).div_euclid(power));
        let Some(scale) = sizes.max() else { return Ok(0.0) };
        logarithm += scale as f64 / 2f64.powi(round);
        let mut scaled = Vec::from_iter((0..).zip(&polynomial).map(|(power, it)| shifted(it, -scale * power)));
        trim(&mut scaled);
        let squares = product(&scaled, &mirrored(&scaled));
        polynomial = squares.iter().step_by(2).map(|it| shifted(it, -precision)).collect();
    }
    // No root of an integer polynomial of an order that can be found is larger than 1 by so little.
    Ok(if logarithm < 1e-6 { 1.0 } else { logarithm.exp2() })
}

/// Times a power of two, rounded towards 0.
fn shifted(number: &BigInt, bits: i64) -> BigInt {
    if bits >= 0 { number << bits } else { BigInt::from_biguint(number.sign(), number.magnitude() >> -bits) }
}
