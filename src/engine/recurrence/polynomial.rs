//! Polynomials as their coefficients, the constant first.

use num_bigint::{BigInt, Sign};
use num_traits::Zero;

/// Takes away the zeros at the top.
pub fn trim(polynomial: &mut Vec<BigInt>) {
    polynomial.truncate(polynomial.iter().rposition(|coefficient| !coefficient.is_zero()).map_or(0, |last| last + 1));
}

/// With -x for x.
pub fn mirrored(polynomial: &[BigInt]) -> Vec<BigInt> {
    polynomial.iter().enumerate().map(|(power, it)| if power % 2 == 1 { -it } else { it.clone() }).collect()
}

/// By Kronecker substitution: each polynomial becomes one number, with a digit for each coefficient.
pub fn product(a: &[BigInt], b: &[BigInt]) -> Vec<BigInt> {
    let Some(length) = (a.len() + b.len()).checked_sub(1).filter(|_| !a.is_empty() && !b.is_empty()) else {
        return Vec::new();
    };
    let bits = |of: &[BigInt]| of.iter().map(BigInt::bits).max().unwrap_or(0);
    let words = (bits(a) + bits(b) + u64::from(length.ilog2()) + 2).div_ceil(32) as usize;
    let (sign, digits) = (packed(a, words) * packed(b, words)).to_u32_digits();
    let (base, mut borrow) = (BigInt::from(1) << (32 * words), 0u8);
    let chunks = digits.chunks(words).chain(std::iter::repeat(&[][..])).take(length);
    let unpack = |chunk: &[u32]| {
        let mut digit = BigInt::from_slice(Sign::Plus, chunk) + borrow;
        borrow = (digit.bits() >= 32 * words as u64).into();
        if borrow == 1 {
            digit -= &base;
        }
        if sign == Sign::Minus { -digit } else { digit }
    };
    chunks.map(unpack).collect()
}

fn packed(polynomial: &[BigInt], words: usize) -> BigInt {
    let mut halves = [0, 1].map(|_| vec![0; polynomial.len() * words]);
    for (power, coefficient) in polynomial.iter().enumerate() {
        let digit = &mut halves[usize::from(coefficient.sign() == Sign::Minus)][power * words..];
        digit.iter_mut().zip(coefficient.iter_u32_digits()).for_each(|(to, from)| *to = from);
    }
    let [positive, negative] = halves.map(|digits| BigInt::new(Sign::Plus, digits));
    positive - negative
}
