//! How an engine shares its time with another.
//!
//! Time is counted as *work*, in units of about four nanoseconds. Unlike a clock, it reads the same on every run.

use crate::control::Stop;

/// Is told of an engine's work as it goes, and may let another engine run meanwhile. An error ends the engine's run.
pub trait Pacer {
    fn spend(&self, work: u64) -> Result<(), Stop>;

    /// The work after which it wants to be told; `None` if there is no other engine to wait for.
    fn turn_left(&self) -> Option<u64>;

    /// Is told about how much work the engine has before it. `estimate` runs only if that matters.
    fn expect(&self, estimate: &dyn Fn() -> Result<f64, Stop>) -> Result<(), Stop>;
}

/// For an engine that runs by itself.
pub struct Alone;

impl Pacer for Alone {
    fn spend(&self, _: u64) -> Result<(), Stop> {
        Ok(())
    }

    fn turn_left(&self) -> Option<u64> {
        None
    }

    fn expect(&self, _: &dyn Fn() -> Result<f64, Stop>) -> Result<(), Stop> {
        Ok(())
    }
}
