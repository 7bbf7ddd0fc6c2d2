//! The fallback for any expression: evaluate it once at most one of its variables is open.

use std::ops::RangeInclusive;

use super::{Assignment, Context, Lit, Network, Propagated, Scratch};
use crate::model::{Evaluator, Expr, Exprs, VarId};

/// Whether `number` lies in `range` is as `inside` says.
pub struct Opaque {
    number: Expr,
    range: RangeInclusive<i64>,
    inside: bool,
    pub(super) vars: Vec<VarId>,
    pub(super) size: usize,
}

impl Opaque {
    pub fn new(exprs: &Exprs, number: Expr, range: RangeInclusive<i64>, inside: bool) -> Self {
        let vars = exprs.support([number]);
        let values: usize = vars.iter().map(|&var| exprs.domain_size(var) as usize).sum();
        Self { number, range, inside, vars, size: 8 * (values + exprs.reachable([number]).len()) }
    }

    pub(super) fn narrows(&self, old: &Opaque) -> bool {
        let is_within = old.range.contains(self.range.start()) && old.range.contains(self.range.end());
        self.number == old.number && self.inside && old.inside && is_within
    }

    pub(super) fn propagate<A: Assignment>(
        &self,
        network: &Network,
        context: &mut Context<A>,
        Scratch { lits, state, .. }: &mut Scratch,
    ) -> Propagated {
        state.resize(network.model.variables.len(), 0);
        let mut open = None;
        for &var in &self.vars {
            match network.atoms_of(var).iter().position(|&atom| context.assignment.is_true(atom)) {
                Some(value) => state[var.index()] = value as u32,
                None if open.is_none() && context.is_binding() => open = Some(var),
                None => return Ok(()),
            }
        }
        let holds = |state: &[u32]| {
            self.range.contains(&Evaluator::new(&network.model.exprs, state).value(self.number)) == self.inside
        };
        let settled = |state: &[u32], reason: &mut Vec<Lit>| {
            let vars = self.vars.iter().filter(|&&var| Some(var) != open);
            reason.extend(vars.map(|&var| !network.atoms_of(var)[state[var.index()] as usize]));
        };
        let Some(var) = open else {
            return if holds(state) { Ok(()) } else { context.refute(|_, reason| settled(state, reason)) };
        };
        lits.clear();
        for (&atom, value) in network.atoms_of(var).iter().zip(0..) {
            state[var.index()] = value;
            if !context.assignment.is_false(atom) && !holds(state) {
                lits.push(!atom);
            }
        }
        context.deduce(lits, |_, reason| settled(state, reason))
    }
}
