//! Arithmetic modulo primes of one word, and the way back by the Chinese remainder theorem (Garner, "The Residue
//! Number System", 1959).

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// Those below 2^63, the largest first.
pub fn primes() -> impl Iterator<Item = u64> {
    (2..1 << 63).rev().filter(|&number| primal_check::miller_rabin(number))
}

/// The first primes, as many as it takes for their product to pass `bound`.
pub fn primes_beyond(bound: &BigUint) -> Vec<u64> {
    let mut product = BigUint::from(1u8);
    let is_needed = |&prime: &u64| {
        let is_needed = product <= *bound;
        product *= prime;
        is_needed
    };
    primes().take_while(is_needed).collect()
}

pub fn remainder(number: &BigInt, modulus: u64) -> u64 {
    number.mod_floor(&modulus.into()).iter_u64_digits().next().unwrap_or(0)
}

/// Its remainder, if there is a modulus.
pub fn reduced(number: BigInt, modulus: Option<u64>) -> BigInt {
    modulus.map(|modulus| remainder(&number, modulus).into()).unwrap_or(number)
}

/// Numbers that are known by their remainders.
pub struct Residues {
    /// From 0 up to the product.
    numbers: Vec<BigInt>,
    product: BigInt,
}

impl Residues {
    /// So many, of which nothing is known yet.
    pub fn new(count: usize) -> Self {
        Self { numbers: vec![BigInt::ZERO; count], product: 1.into() }
    }

    /// Takes a remainder for each number. `None` if the modulus shares a factor with an earlier one.
    pub fn add(&mut self, modulus: u64, remainders: impl IntoIterator<Item = BigInt>) -> Option<()> {
        let inverse = BigInt::from(remainder(&self.product, modulus)).modinv(&modulus.into())?;
        for (number, wanted) in self.numbers.iter_mut().zip(remainders) {
            *number += &self.product * remainder(&((wanted - remainder(number, modulus)) * &inverse), modulus);
        }
        self.product *= modulus;
        Some(())
    }

    /// What would be known without one of the moduli.
    pub fn without(&self, modulus: u64) -> Self {
        let product = &self.product / modulus;
        Self { numbers: self.numbers.iter().map(|number| number % &product).collect(), product }
    }

    /// Of all that have these remainders, those nearest to 0.
    pub fn nearest(&self) -> Vec<BigInt> {
        let nearest = |number: &BigInt| if 2 * number > self.product { number - &self.product } else { number.clone() };
        self.numbers.iter().map(nearest).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_either_sign_come_back_from_their_remainders() {
        let numbers = [BigInt::from(7).pow(100), -BigInt::from(3).pow(170), BigInt::ZERO];
        let mut residues = Residues::new(3);
        for prime in primes_beyond(&(numbers[0].magnitude() * 2u8)) {
            residues.add(prime, numbers.iter().map(|number| remainder(number, prime).into())).unwrap();
        }
        assert_eq!(residues.nearest(), numbers);
        assert_eq!(residues.add(primes().next().unwrap(), []), None);
    }
}
