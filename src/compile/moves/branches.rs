//! `if` and `while`, whose conditions the state may decide.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::run::{Detail, Slot, Writes};
use crate::compile::eval::{Compiler, Escape, Eval};
use crate::diagnostic::Span;
use crate::model::{Body, Expr, Loop, Store, VarId};
use crate::syntax::ast::{self, Statement};

/// A run that forks more often than this starts again with less detail.
const MOST_FORKS: usize = 512;
/// After so many rounds, the rest of a `while` is left for the engines to run.
const MOST_ROUNDS: usize = 1 << 14;

impl Compiler<'_> {
    /// Decides a condition if the run may, leaving its failure to another run.
    fn decide(&mut self, condition: Expr, span: &Span) -> Eval<Expr> {
        self.assume_needs(span)?;
        let condition = self.settle(condition);
        let may_fork = self.can_split() && self.is_plain(condition) && self.running().detail == Detail::Branches;
        if condition <= Expr::TRUE || !may_fork {
            return Ok(condition);
        }
        let denied = self.exprs.not(condition);
        let run = self.running();
        if run.forks.len() >= MOST_FORKS {
            return Err(Escape::Retry);
        }
        run.forks.push(run.facts.assumed.iter().copied().chain([denied]).collect());
        if self.assume(condition) { Ok(Expr::TRUE) } else { Err(Escape::undefined("this never holds", span, "")) }
    }

    pub(super) fn branch(
        &mut self,
        condition: Expr,
        span: &Span,
        then: impl FnOnce(&mut Self) -> Eval<()>,
        otherwise: impl FnOnce(&mut Self) -> Eval<()>,
    ) -> Eval<()> {
        let holds = match self.decide(condition, span)? {
            Expr::TRUE => return then(self),
            Expr::FALSE => return otherwise(self),
            open => open,
        };
        let (before, fails) = (self.running().writes.clone(), self.exprs.not(holds));
        let first = self.guarded(holds, then)?.map(|()| self.running().writes.clone());
        self.restore(before);
        let second = self.guarded(fails, otherwise)?.map(|()| self.running().writes.clone());
        let after = match (first, second) {
            (Some(first), Some(second)) => Rc::new(self.either(holds, &first, &second)),
            (first, second) => first.or(second).ok_or_else(|| Escape::undefined("both branches fail", span, ""))?,
        };
        self.restore(after);
        Ok(())
    }

    fn either(&mut self, condition: Expr, then: &Writes, otherwise: &Writes) -> Writes {
        let mut joined = Writes::default();
        for &slot in then.slots.keys().merge(otherwise.slots.keys()).dedup() {
            if let (Some(first), Some(second)) = (self.held(slot, then), self.held(slot, otherwise)) {
                joined.slots.insert(slot, self.exprs.if_else(condition, first, second));
            }
        }
        for &class in then.spots.keys().chain(otherwise.spots.keys()) {
            let agree = then.spots.get(&class) == otherwise.spots.get(&class);
            joined.spots.insert(class, then.spots.get(&class).copied().flatten().filter(|_| agree));
        }
        joined
    }

    pub(super) fn repeat(&mut self, condition: &ast::ExprTree, body: &[Statement], span: &Span) -> Eval<()> {
        let mut remembered = None;
        for round in 1..=MOST_ROUNDS {
            let holds = self.eval_truth(condition)?;
            match self.decide(holds, &condition.span)? {
                Expr::TRUE => self.block(body)?,
                Expr::FALSE => return Ok(()),
                _ => break,
            }
            // A loop that comes back to a state never ends, which is an error only if some move gets there.
            let writes = Some(self.running().writes.clone());
            if writes == remembered {
                break;
            }
            remembered = if round.is_power_of_two() { writes } else { remembered };
        }
        self.roll_up(condition, body, span)
    }

    /// Leaves the loop to be run when the move is played, with a scratch variable for each slot that it changes.
    fn roll_up(&mut self, condition: &ast::ExprTree, body: &[Statement], span: &Span) -> Eval<()> {
        let entry = self.running().writes.clone();
        let ordinal = self.running().loops_begun;
        let reached = self.exprs.and(self.guards.iter().chain(&self.needs).copied());
        let earlier = std::mem::take(&mut self.running().loops);
        let mut changing = BTreeSet::new();
        let (holds, body, within) = loop {
            self.running().loops_begun = ordinal + 1;
            let within = Rc::new(self.with_scratch(&entry, &changing, ordinal));
            self.restore(within.clone());
            let (holds, is_defined) = self.isolated(|this| this.eval_truth(condition))?;
            let (_, succeeds) = self.isolated(|this| this.block(body))?;
            let (changes, loops) = (self.changes_since(&within), std::mem::take(&mut self.running().loops));
            if changes.iter().all(|(slot, _)| changing.contains(slot)) {
                // Where the condition is undefined, the body is entered only to fail.
                let holds = self.exprs.implies(is_defined, holds.unwrap_or(Expr::TRUE));
                let require = self.exprs.and([is_defined, succeeds]);
                break (holds, Body { loops, require, stores: self.scratch_stores(changes, ordinal) }, within);
            }
            changing.extend(changes.into_iter().map(|(slot, _)| slot));
        };
        let start = changing.into_iter().filter_map(|slot| Some((slot, self.held(slot, &entry)?))).collect();
        let repeat =
            Loop { reached, start: self.scratch_stores(start, ordinal), condition: holds, body, span: span.clone() };
        self.running().loops = earlier.into_iter().chain([repeat]).collect();
        self.restore(within);
        Ok(())
    }

    fn with_scratch(&mut self, entry: &Writes, changing: &BTreeSet<Slot>, ordinal: usize) -> Writes {
        let mut writes = entry.clone();
        for &slot in changing {
            let scratch = self.scratch_var(ordinal, slot);
            writes.slots.insert(slot, self.exprs.var(scratch));
            if let Slot::Var(var) = slot {
                writes.spots.extend(self.pieces.placement_of(var).map(|(class, _)| (class.id, None)));
            }
        }
        writes
    }

    fn scratch_stores(&mut self, values: Vec<(Slot, Expr)>, ordinal: usize) -> Vec<Store> {
        let stores = values.into_iter().map(|(slot, value)| Store { var: self.scratch_var(ordinal, slot), value });
        stores.sorted_by_key(|store| store.var).collect()
    }

    /// Operators share their scratch variables, since only one is played at a time.
    fn scratch_var(&mut self, ordinal: usize, slot: Slot) -> VarId {
        let size = match slot {
            Slot::Var(var) => self.exprs.domain_size(var),
            Slot::Track(track) => {
                let class = self.running().tracks[track];
                self.pieces.classes[class].layout.placements.len() as u32 + 1
            }
        };
        *self.scratch.0.entry((ordinal, slot, size)).or_insert_with(|| self.exprs.new_var(size))
    }
}

/// The scratch variable for each loop of an operator, slot and domain size.
#[derive(Default)]
pub struct Scratch(ahash::AHashMap<(usize, Slot, u32), VarId>);

impl Scratch {
    pub fn stand_ins(&self) -> BTreeMap<(usize, VarId), VarId> {
        let of_var = |(&(ordinal, slot, _), &scratch): (&(usize, Slot, u32), &VarId)| match slot {
            Slot::Var(var) => Some(((ordinal, var), scratch)),
            Slot::Track(_) => None,
        };
        self.0.iter().filter_map(of_var).collect()
    }
}
