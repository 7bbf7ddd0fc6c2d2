//! Many puzzles of one genre, each of which is a set of assumptions.

use itertools::Itertools;

use super::{Premises, Reasoner};
use crate::control::{Control, Stop};
use crate::encode::domains::{Lit, Lowering};
use crate::engine::cp::{Propagation, Satisfiability, SlicedCover};
use crate::model::State;
use crate::technique::Technique;

/// A puzzle that needs more than this is better off by itself, where its clues simplify the rules.
const MOST_CONFLICTS: u64 = 1500;
const MOST_NODES: u64 = 100_000;

pub enum SharedRules<'a> {
    Learning(Box<Reasoner<'a>>),
    Cover(Box<SlicedCover<'a>>, &'a [Lit]),
}

impl SharedRules<'_> {
    /// Lets `ask` use them, unless the technique is off.
    pub fn with<T>(
        premises: &Premises,
        control: &Control,
        ask: impl FnOnce(&mut SharedRules) -> T,
    ) -> Result<Option<T>, Stop> {
        if !control.fires(Technique::SharedRules) {
            return Ok(None);
        }
        let reasoner = Reasoner::new(premises, control)?;
        let Reasoner { lowering: Lowering { network, .. }, switches, .. } = &reasoner;
        let cover = control.attempt(Technique::SlicedCover, || SlicedCover::of(Propagation::new(network, &[])?));
        if let Some(cover) = cover {
            return Ok(Some(ask(&mut SharedRules::Cover(Box::new(cover), switches))));
        }
        drop(cover);
        Ok(Some(ask(&mut SharedRules::Learning(Box::new(reasoner)))))
    }

    /// No solution or the only one under these truths, and the states that it took. `None` if there are more, since
    /// which of them come first depends on earlier puzzles; or if it is hard to tell.
    pub fn only_solution(&mut self, truths: &[usize]) -> Result<Option<(Option<State>, u64)>, Stop> {
        match self {
            SharedRules::Cover(cover, switches) => {
                let (assumed, before) = (truths.iter().map(|&truth| switches[truth]).collect_vec(), cover.nodes);
                let found = cover.solutions(&assumed, 2, MOST_NODES).filter(|found| found.len() < 2);
                Ok(found.map(|mut found| (found.pop(), cover.nodes - before)))
            }
            SharedRules::Learning(reasoner) => {
                let (assumed, before) = (reasoner.switches_of(truths), reasoner.cdcl.decisions());
                let only = match reasoner.attempt(&assumed, MOST_CONFLICTS)? {
                    Satisfiability::Solution(first) => {
                        let second = reasoner.attempt_other(&first, &assumed, MOST_CONFLICTS)?;
                        matches!(second, Satisfiability::Refuted(_)).then_some(Some(first))
                    }
                    Satisfiability::Refuted(_) => Some(None),
                    Satisfiability::Undecided => None,
                };
                Ok(only.map(|only| (only, reasoner.cdcl.decisions() - before)))
            }
        }
    }
}
