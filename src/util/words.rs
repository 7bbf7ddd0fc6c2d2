//! Sums and products of numbers of several words, the lowest first. The caller sees to it that they fit.

/// Over as many words as both have. Gives the carry out of the last.
#[inline(always)]
pub fn add_with_carry(to: &mut [u64], from: &[u64], mut carry: bool) -> bool {
    for (to, &from) in to.iter_mut().zip(from) {
        (*to, carry) = to.carrying_add(from, carry);
    }
    carry
}

/// `to` may be the longer.
#[inline(always)]
pub fn add(to: &mut [u64], from: &[u64]) {
    let carry = add_with_carry(to, from, false);
    carry_into(to, from.len(), carry.into());
}

/// Adds `from` times `times`. `to` may be the longer.
#[inline(always)]
pub fn add_multiple(to: &mut [u64], from: &[u64], times: &[u64]) {
    for (shift, &word) in times.iter().enumerate().take(to.len()) {
        let mut carry = 0;
        for (to, &from) in to[shift..].iter_mut().zip(from) {
            (*to, carry) = from.carrying_mul_add(word, carry, *to);
        }
        carry_into(to, shift + from.len(), carry);
    }
}

#[inline(always)]
fn carry_into(to: &mut [u64], first: usize, mut carry: u64) {
    for word in to.iter_mut().skip(first) {
        let overflowed;
        (*word, overflowed) = word.overflowing_add(carry);
        carry = overflowed.into();
    }
}
