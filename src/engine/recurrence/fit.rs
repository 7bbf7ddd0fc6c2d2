//! The shortest recurrence of some terms (Massey, "Shift-Register Synthesis and BCH Decoding", 1969). It is found modulo
//! primes, lifted to the integers, and then checked exactly. By Fatou's lemma, integer terms have integer coefficients.

use std::iter::zip;

use num_bigint::BigInt;

use super::polynomial::trim;
use crate::control::{Control, Stop};
use crate::model::Recurrence;
use crate::util::modular::{self, Residues};
use crate::util::parallel;

/// The Berlekamp-Massey algorithm, a term at a time.
struct Register {
    prime: u64,
    terms: Vec<u64>,
    /// The first term that follows from those before it.
    length: usize,
    /// The denominator of the generating function.
    connection: Vec<u64>,
    /// That before the length last changed, over the discrepancy that changed it, and how many terms ago that was.
    earlier: Vec<u64>,
    age: usize,
}

impl Register {
    fn new(prime: u64) -> Self {
        Self { prime, terms: Vec::new(), length: 0, connection: vec![1], earlier: vec![1], age: 0 }
    }

    fn push(&mut self, term: &BigInt) {
        let prime = self.prime;
        let times_plus =
            |a: u64, b: u64, c: u64| ((u128::from(a) * u128::from(b) + u128::from(c)) % u128::from(prime)) as u64;
        self.terms.push(modular::remainder(term, prime));
        self.age += 1;
        let discrepancy = zip(&self.connection, self.terms.iter().rev()).fold(0, |sum, (&a, &b)| times_plus(a, b, sum));
        if discrepancy == 0 {
            return;
        }
        let before = self.connection.clone();
        self.connection.resize(before.len().max(self.age + self.earlier.len()), 0);
        for (to, &from) in zip(&mut self.connection[self.age..], &self.earlier) {
            *to = times_plus(prime - discrepancy, from, *to);
        }
        if 2 * self.length < self.terms.len() {
            let inverse = BigInt::from(discrepancy).modinv(&prime.into()).expect("the modulus is prime");
            let inverse = modular::remainder(&inverse, prime);
            self.earlier = before.into_iter().map(|coefficient| times_plus(coefficient, inverse, 0)).collect();
            (self.length, self.age) = (self.terms.len() - self.length, 0);
        }
    }
}

/// Takes terms one by one, and can tell at any time whether a fit is worth trying.
pub struct Fitter(Register);

impl Default for Fitter {
    fn default() -> Self {
        Self(Register::new(modular::primes().next().expect("there are primes")))
    }
}

impl Fitter {
    pub fn push(&mut self, term: &BigInt) {
        self.0.push(term);
    }

    /// No recurrence gives an earlier term than this from those before it.
    pub fn length(&self) -> usize {
        self.0.length
    }

    /// How many terms agree with the shortest recurrence, beyond those that determine it.
    pub fn confirmed(&self) -> usize {
        self.0.terms.len().saturating_sub(2 * self.length())
    }

    /// `terms` are those that were pushed. `None` if they agree only by their remainders, or only with fractions.
    pub fn fit(&self, terms: &[BigInt], control: &Control) -> Result<Option<Recurrence>, Stop> {
        let Some(mut denominator) = self.lift(&terms[..terms.len().min(2 * self.length())], control)? else {
            return Ok(None);
        };
        trim(&mut denominator);
        let of_product = |power: usize| {
            control.check().map(|()| zip(&denominator, terms[..=power].iter().rev()).map(|(a, b)| a * b).sum())
        };
        let mut numerator: Vec<BigInt> = parallel::try_map(0..terms.len(), true, of_product)?;
        trim(&mut numerator);
        let coefficients = denominator[1..].iter().map(|coefficient| -coefficient).collect();
        Ok(Some(Recurrence { coefficients, numerator }).filter(|it| it.first_derived() == self.length()))
    }

    /// The connection polynomial over the integers, as soon as one more prime leaves it as it is.
    fn lift(&self, terms: &[BigInt], control: &Control) -> Result<Option<Vec<BigInt>>, Stop> {
        // A coefficient is a sum of at most 2^length products of roots, and the terms show how large those are.
        let most_bits = terms.iter().map(BigInt::bits).max().unwrap_or(0) + self.length() as u64;
        let (mut residues, mut last) = (Residues::new(self.length() + 1), Vec::new());
        for prime in modular::primes().take(most_bits as usize / 62 + 4) {
            let mut register = Register::new(prime);
            terms.iter().try_for_each(|term| control.check().map(|()| register.push(term)))?;
            if register.length == self.length() {
                residues.add(prime, register.connection.into_iter().chain(std::iter::repeat(0)).map(BigInt::from));
                if std::mem::replace(&mut last, residues.nearest()) == last {
                    return Ok(Some(last));
                }
            }
        }
        Ok(None)
    }
}
