//! The semirings that a sweep can carry (Aji and McEliece, "The Generalized Distributive Law",
//! 2000), in words.

use crate::util::words::{self, add_with_carry};

/// How numbers meet where transitions do.
pub trait Semiring: Copy + Sync {
    /// Each word of a state that nothing has reached yet.
    const BLANK: u64 = 0;
    /// Sums grow, so someone must watch that they still fit.
    const CAN_OVERFLOW: bool = true;

    /// Words in a number.
    fn width(self) -> usize {
        1
    }

    /// Words in each of a number's terms.
    fn words(self) -> usize {
        self.width()
    }

    /// Takes `from` into `to`, along a transition that costs `cost`.
    fn add(self, to: &mut [u64], from: &[u64], cost: u64);

    /// The same for many numbers, one after another.
    #[inline(always)]
    fn add_all(self, to: &mut [u64], from: &[u64], cost: u64) {
        for (to, from) in to.chunks_exact_mut(self.width()).zip(from.chunks_exact(self.width())) {
            self.add(to, from, cost);
        }
    }
}

/// A count of `WIDTH` words, the lowest first. The caller sees to it that sums fit.
#[derive(Clone, Copy)]
pub struct FixedWidth<const WIDTH: usize>;

impl<const WIDTH: usize> Semiring for FixedWidth<WIDTH> {
    fn width(self) -> usize {
        WIDTH
    }

    #[inline(always)]
    fn add(self, to: &mut [u64], from: &[u64], _: u64) {
        add_with_carry(&mut to[..WIDTH], &from[..WIDTH], false);
    }
}

/// A count of any number of words.
#[derive(Clone, Copy)]
pub struct AnyWidth(pub usize);

impl Semiring for AnyWidth {
    fn width(self) -> usize {
        self.0
    }

    #[inline(always)]
    fn add(self, to: &mut [u64], from: &[u64], cost: u64) {
        self.add_all(to, from, cost);
    }

    /// No carry leaves a number, so many can be added as one.
    #[inline(always)]
    fn add_all(self, to: &mut [u64], from: &[u64], _: u64) {
        let ((to_fours, to_rest), (from_fours, from_rest)) = (to.as_chunks_mut::<4>(), from.as_chunks::<4>());
        let fours = to_fours.iter_mut().zip(from_fours);
        let carry = fours.fold(false, |carry, (to, from)| add_with_carry(to, from, carry));
        add_with_carry(to_rest, from_rest, carry);
    }
}

/// A count's remainder by a number below 2^63.
#[derive(Clone, Copy)]
pub struct Modulo(pub u64);

impl Semiring for Modulo {
    const CAN_OVERFLOW: bool = false;

    #[inline(always)]
    fn add(self, to: &mut [u64], from: &[u64], _: u64) {
        let sum = to[0] + from[0];
        to[0] = sum.min(sum.wrapping_sub(self.0));
    }
}

/// A count for each cost from 0 up to `terms`.
#[derive(Clone, Copy)]
pub struct Polynomial<T> {
    pub terms: usize,
    pub term: T,
}

impl<T: Semiring> Semiring for Polynomial<T> {
    const CAN_OVERFLOW: bool = T::CAN_OVERFLOW;

    fn width(self) -> usize {
        self.terms * self.words()
    }

    fn words(self) -> usize {
        self.term.width()
    }

    #[inline(always)]
    fn add(self, to: &mut [u64], from: &[u64], cost: u64) {
        let shift = cost as usize * self.words();
        self.term.add_all(&mut to[shift..], &from[..from.len() - shift], 0);
    }
}

/// Counts that can be multiplied.
pub trait Ring: Semiring {
    /// Adds `from` times a number of any length. The caller sees to it that the sum fits.
    fn add_multiple(self, to: &mut [u64], from: &[u64], times: &[u64]);
}

impl Ring for AnyWidth {
    #[inline(always)]
    fn add_multiple(self, to: &mut [u64], from: &[u64], times: &[u64]) {
        words::add_multiple(to, from, times);
    }
}

impl Ring for Modulo {
    /// `times` has at most one word.
    #[inline(always)]
    fn add_multiple(self, to: &mut [u64], from: &[u64], times: &[u64]) {
        let product = u128::from(from[0]) * u128::from(times.first().copied().unwrap_or(0));
        self.add(to, &[(product % u128::from(self.0)) as u64], 0);
    }
}

/// A count and the sum of the costs of all its ways: the expectation semiring (Eisner, "Parameter Estimation for
/// Probabilistic Finite-State Transducers", 2002).
#[derive(Clone, Copy)]
pub struct Expectation<T>(pub T);

impl<T: Ring> Semiring for Expectation<T> {
    const CAN_OVERFLOW: bool = T::CAN_OVERFLOW;

    fn width(self) -> usize {
        2 * self.words()
    }

    fn words(self) -> usize {
        self.0.width()
    }

    #[inline(always)]
    fn add(self, to: &mut [u64], from: &[u64], cost: u64) {
        self.0.add_all(to, from, 0);
        if cost > 0 {
            self.0.add_multiple(&mut to[self.words()..], &from[..self.words()], &[cost]);
        }
    }
}

/// A sum over ways of the product of their weights. A cost is the place of a weight, and the first is 1.
#[derive(Clone, Copy)]
pub struct Weighted<'a, T> {
    pub weights: &'a [Vec<u64>],
    pub ring: T,
}

impl<T: Ring> Semiring for Weighted<'_, T> {
    const CAN_OVERFLOW: bool = T::CAN_OVERFLOW;

    fn width(self) -> usize {
        self.ring.width()
    }

    #[inline(always)]
    fn add(self, to: &mut [u64], from: &[u64], cost: u64) {
        match cost {
            0 => self.ring.add(to, from, 0),
            _ => self.ring.add_multiple(to, from, &self.weights[cost as usize]),
        }
    }
}

/// The cost of the cheapest way to a state.
#[derive(Clone, Copy)]
pub struct MinPlus;

impl Semiring for MinPlus {
    const BLANK: u64 = u64::MAX;
    const CAN_OVERFLOW: bool = false;

    #[inline(always)]
    fn add(self, to: &mut [u64], from: &[u64], cost: u64) {
        to[0] = to[0].min(from[0].wrapping_add(cost));
    }
}
