//! The literals that are true, in order, each with its decision level and its reason.

use crate::encode::domains::Lit;
use crate::engine::cp::propagators::{Contradiction, PartialAssignment};

#[derive(Clone, Copy)]
pub enum Reason {
    Decision,
    /// This literal is false.
    Pair(Lit),
    Clause(u32),
    /// Where its false literals stand among the explanations.
    Explained(u32),
}

#[derive(Default)]
pub struct Trail {
    pub lits: Vec<Lit>,
    /// For each literal.
    is_true: Vec<bool>,
    /// For each Boolean that has a value, its level and its reason.
    origins: Vec<(u32, Reason)>,
    /// For each level, the lengths of `lits` and `explanations` when it began.
    levels: Vec<(usize, usize)>,
    /// What global constraints have said, each list behind its length.
    explanations: Vec<Lit>,
    /// After a contradiction, false literals that cannot all be so.
    pub conflict: Vec<Lit>,
}

impl Trail {
    pub fn grow_to(&mut self, booleans: usize) {
        self.is_true.resize(2 * booleans, false);
        self.origins.resize(booleans, (0, Reason::Decision));
    }

    pub fn booleans(&self) -> usize {
        self.origins.len()
    }

    pub fn level(&self) -> u32 {
        self.levels.len() as u32
    }

    #[inline]
    pub fn level_of(&self, lit: Lit) -> u32 {
        self.origins[lit.boolean()].0
    }

    #[inline]
    pub fn reason_of(&self, lit: Lit) -> &Reason {
        &self.origins[lit.boolean()].1
    }

    pub fn explanation(&self, start: u32) -> &[Lit] {
        &self.explanations[start as usize + 1..][..self.explanations[start as usize].index()]
    }

    /// The literal must have no value.
    #[inline]
    pub fn push(&mut self, lit: Lit, reason: Reason) {
        self.is_true[lit.index()] = true;
        self.origins[lit.boolean()] = (self.level(), reason);
        self.lits.push(lit);
    }

    pub fn begin_level(&mut self) {
        self.levels.push((self.lits.len(), self.explanations.len()));
    }

    /// The literals of later levels.
    pub fn above(&self, level: u32) -> &[Lit] {
        self.levels.get(level as usize).map_or(&[], |&(first, _)| &self.lits[first..])
    }

    pub fn cut_to(&mut self, level: u32) {
        let Some(&(lits, explanations)) = self.levels.get(level as usize) else { return };
        self.lits.drain(lits..).for_each(|lit| self.is_true[lit.index()] = false);
        self.explanations.truncate(explanations);
        self.levels.truncate(level as usize);
    }

    pub fn fail(&mut self, conflict: &[Lit]) -> Contradiction {
        conflict.clone_into(&mut self.conflict);
        Contradiction
    }
}

impl PartialAssignment for Trail {
    #[inline]
    fn is_true(&self, lit: Lit) -> bool {
        self.is_true[lit.index()]
    }

    fn force(&mut self, lits: &[Lit], why: impl FnOnce(&Self, &mut Vec<Lit>)) -> Result<(), Contradiction> {
        if lits.iter().all(|&lit| self.is_true(lit)) {
            return Ok(());
        }
        let mut reason = std::mem::take(&mut self.conflict);
        reason.clear();
        let start = self.explanations.len() as u32;
        // What holds at the root is never asked about.
        if self.level() > 0 {
            why(self, &mut reason);
            debug_assert!(reason.iter().all(|&lit| self.is_false(lit)), "a reason has only false literals");
            reason.retain(|&lit| self.level_of(lit) > 0);
            self.explanations.push(Lit(reason.len() as u32));
            self.explanations.extend(&reason);
        }
        self.conflict = reason;
        for &lit in lits {
            if self.is_false(lit) {
                self.conflict.push(lit);
                return Err(Contradiction);
            } else if !self.is_true(lit) {
                self.push(lit, Reason::Explained(start));
            }
        }
        Ok(())
    }
}
