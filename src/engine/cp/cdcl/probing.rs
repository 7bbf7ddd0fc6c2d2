//! Failed-literal probing: a literal from which propagation comes to a contradiction is false. It is how people solve
//! logic puzzles, and it drops the placements that can never be used.

use super::Cdcl;
use crate::control::Stop;
use crate::encode::domains::{Lit, Network};
use crate::engine::cp::propagators::PartialAssignment;
use crate::technique::Technique;

/// Probing may do this much work for each unit of the network's size,
const HEAD_START: u64 = 8;
/// one part for so many of other work,
const SEARCH_SHARE: u64 = 6;
/// and this much for each Boolean that it settles.
const REWARD: u64 = 2000;

#[derive(Default)]
pub struct Probing {
    /// It counts on through the literals, round after round.
    cursor: usize,
    /// For each literal, the last round in which it followed from one that did not fail, plus 1.
    cleared: Vec<usize>,
    spent: u64,
    earned: u64,
}

impl Cdcl<'_> {
    /// At the root. It goes on for as long as it pays, or the search has earned it the time.
    pub(super) fn probe(&mut self, network: &Network) -> Result<(), Stop> {
        let literals = 2 * self.trail.booleans();
        self.probing.cleared.resize(literals, 0);
        let allowance = HEAD_START * network.size() as u64 + (self.work() - self.probing.spent) / SEARCH_SHARE;
        let mut last = self.probing.cursor + literals;
        while self.probing.cursor < last && self.probing.spent < allowance + self.probing.earned && !self.is_refuted {
            let (round, lit) = (self.probing.cursor / literals + 1, Lit((self.probing.cursor % literals) as u32));
            self.probing.cursor += 1;
            if self.trail.value(lit).is_some() || self.probing.cleared[lit.index()] == round {
                continue;
            }
            let (work, known) = (self.work(), self.trail.lits.len());
            self.trail.begin_level();
            self.decide(lit);
            if self.propagate(network, 0).is_ok() {
                self.trail.above(0).iter().for_each(|implied| self.probing.cleared[implied.index()] = round);
                self.undo(0);
            } else {
                self.control.record(Technique::Probing);
                self.learn();
                self.is_refuted = self.is_refuted || self.propagate(network, 0).is_err();
                self.probing.earned += REWARD * (self.trail.lits.len() - known) as u64;
                last = self.probing.cursor + literals;
            }
            self.probing.spent += self.work() - work;
            self.control.check()?;
        }
        // What is left over is not saved up for later.
        self.probing.earned = self.probing.earned.min(self.probing.spent.saturating_sub(allowance));
        Ok(())
    }
}
