//! The counts for many values of a parameter, at the price of one.

use num_bigint::BigInt;
use num_integer::Integer;

use super::Job;
use super::sweep::Sweep;
use crate::analysis::{Analysis, restated};
use crate::control::{Control, Halt, Stop};
use crate::engine::transfer::Pump;
use crate::util::modular;

/// The counts of a puzzle that grows in length, for one value of its parameter in every `period`.
pub struct Strand<'a> {
    pump: Pump<'a>,
    /// The stretches in a period.
    stride: i64,
    pub period: i64,
    /// The value that the pump stands at.
    pub at: i64,
    modulus: Option<u64>,
}

/// How a parameter lengthens a model.
#[derive(Clone, Copy)]
pub struct Lengthening {
    /// Its value in the model.
    pub length: i64,
    /// So much more of it makes so many more variables.
    pub units: i64,
    pub variables: usize,
}

impl<'a> Strand<'a> {
    /// The caller answers for it that the rules repeat. `None` if the sweep does not.
    ///
    /// No variable is taken out first: a chain of definitions could carry something from end to end unseen.
    pub fn new(job: Job, by: Lengthening, control: &'a Control) -> Result<Option<Self>, Halt> {
        let model = restated(job.model, control)?;
        let analysis = Analysis::of(&model, control)?;
        let transfer = Sweep::new(Job { model: &model, ..job }, &analysis, &[]).into_engine(control)?;
        let Some(mut pump) = transfer.into_pump()? else { return Ok(None) };
        let decided = pump.decided(job.model.variables.len());
        if decided == 0 || by.variables == 0 {
            return Ok(None);
        }
        let common = decided.gcd(&by.variables);
        let (stride, period) = ((by.variables / common) as i64, (decided / common) as i64 * by.units);
        while pump.to_go % stride != 0 {
            pump.lengthen()?;
        }
        let at = by.length - pump.to_go / stride * period;
        Ok(Some(Self { pump, stride, period, at, modulus: job.model.modulus }))
    }

    pub fn advance(&mut self) -> Result<(), Stop> {
        (0..self.stride).try_for_each(|_| self.pump.lengthen())?;
        self.at += self.period;
        Ok(())
    }

    pub fn value(&self) -> BigInt {
        modular::reduced(self.pump.value(), self.modulus)
    }

    /// In all its steps so far.
    pub fn states(&self) -> u64 {
        self.pump.states()
    }
}
