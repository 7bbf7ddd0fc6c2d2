//! A linear recurrence with constant coefficients, and how far it was looked for.

use num_bigint::BigInt;

use super::{EngineName, Value};
use crate::control::Stop;

/// Of terms that are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    /// Of the term before, the one before that, and so on. The last is not 0.
    pub coefficients: Vec<BigInt>,
    /// Of the generating function, the constant first.
    pub numerator: Vec<BigInt>,
}

impl Recurrence {
    /// The first term that follows from those before it. Twice as many determine it.
    pub fn first_derived(&self) -> usize {
        self.coefficients.len().max(self.numerator.len())
    }

    pub fn denominator(&self) -> Vec<BigInt> {
        [1.into()].into_iter().chain(self.coefficients.iter().map(|coefficient| -coefficient)).collect()
    }
}

/// What `puz recurrence` found.
#[derive(Clone, Debug, Default)]
pub struct Extrapolation {
    /// What the flags gave.
    pub params: Vec<(String, Value)>,
    /// The parameter, its value for the first term, and its step.
    pub name: String,
    pub from: i64,
    pub step: i64,
    /// Each is exact.
    pub terms: Vec<BigInt>,
    /// With what its terms grow by in the long run, for each unit of the parameter.
    pub recurrence: Option<(Recurrence, f64)>,
    /// The term that was asked for, and what it is a remainder by.
    pub value: Option<BigInt>,
    pub modulus: Option<BigInt>,
    /// That of the last term.
    pub engine: EngineName,
    pub states: u64,
    pub stopped: Option<Stop>,
    pub notes: Vec<String>,
}

impl Extrapolation {
    /// Whether it has all that was asked for.
    pub fn is_complete(&self) -> bool {
        self.recurrence.is_some() && self.stopped.is_none()
    }

    /// The parameter's value for a term.
    pub fn index(&self, term: usize) -> i128 {
        i128::from(self.from) + i128::from(self.step) * term as i128
    }
}
