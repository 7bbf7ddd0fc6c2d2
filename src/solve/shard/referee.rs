//! `auto` for shards. A race would be run again in each of them, so the engine is chosen from forecasts.

use std::cell::{Cell, RefCell};

use crate::control::{Halt, Stop};
use crate::engine::Pacer;
use crate::solve::portfolio::WIDE;
use crate::solve::sweep::Sweep;

/// The sweep may try for this fraction of what the search is expected to take.
const TRIAL: f64 = 1.0 / 1024.0;
/// And for so many times what it has taken, as in a race; or what it is expected to, if the states of the sweep are not
/// wide. The forecast of a search is often far too low.
const SHARE: u64 = 32;

/// Ends a search at its first forecast, if the sweep is cheaper.
pub struct Referee<'a> {
    /// `None` once it has lost.
    sweep: RefCell<Option<Sweep<'a>>>,
    has_won: Cell<bool>,
    /// The search's work so far, and the most that it may do.
    work: Cell<u64>,
    patience: u64,
}

impl<'a> Referee<'a> {
    pub fn new(sweep: Option<Sweep<'a>>, patience: u64) -> Self {
        Self { sweep: sweep.into(), has_won: false.into(), work: 0.into(), patience }
    }

    pub fn winner(self) -> Option<Sweep<'a>> {
        self.sweep.into_inner().filter(|_| self.has_won.get())
    }
}

impl Pacer for Referee<'_> {
    fn spend(&self, work: u64) -> Result<(), Stop> {
        self.work.set(self.work.get() + work);
        if self.work.get() > self.patience { Err(Stop::Timeout) } else { Ok(()) }
    }

    fn turn_left(&self) -> Option<u64> {
        None
    }

    fn expect(&self, estimate: &dyn Fn() -> Result<f64, Stop>) -> Result<(), Stop> {
        let Some(mut sweep) = self.sweep.take() else { return Ok(()) };
        let search = estimate()?;
        let mut tried = sweep.advance(((search * TRIAL) as u64).max(SHARE * self.work.get()).min(sweep.patience()));
        if matches!(tried, Ok(false)) && sweep.bits.is_some_and(|bits| bits <= WIDE) {
            tried = sweep.advance((search as u64).saturating_mul(SHARE).min(sweep.patience()));
        }
        let wins = match tried {
            Ok(is_done) => is_done || sweep.price().is_some_and(|price| price < search),
            // A ranked sweep may fit on the machines of other shards.
            Err(Halt::Stopped(Stop::Memory)) if let Some(price) = sweep.ranked_price() => price < search,
            Err(Halt::Stopped(stop)) => return Err(stop),
            Err(Halt::Errors(_)) => false,
        };
        self.has_won.set(wins);
        self.sweep.replace(wins.then_some(sweep));
        if wins { Err(Stop::Interrupted) } else { Ok(()) }
    }
}
