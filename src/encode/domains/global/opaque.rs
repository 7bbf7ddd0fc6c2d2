//! The fallback for any expression: interval arithmetic, and plain evaluation once one variable is left.

use itertools::Itertools;

use super::{Assignment, Context, Lit, Network, Propagated};
use crate::encode::domains::intervals::{Cells, Circuit, Claim, only, point};
use crate::model::{Bounds, Exprs, VarId};
use crate::technique::Technique;

/// The last open variable's values are tried one by one if that is no more work than this.
const MOST_TRYING: usize = 1 << 17;

pub struct Opaque {
    claim: Claim,
    circuit: Circuit,
    pub(super) size: usize,
}

/// Room to work in.
#[derive(Clone, Default)]
pub struct Slate {
    ranges: Vec<Bounds>,
    narrowed: Vec<Bounds>,
    cells: Cells,
}

impl Opaque {
    pub fn new(exprs: &Exprs, claim: Claim) -> Self {
        let circuit = Circuit::new(exprs, exprs.support([claim.number]), vec![claim.clone()]);
        let values: usize = circuit.vars.iter().map(|&var| exprs.domain_size(var) as usize).sum();
        Self { size: values + 8 * circuit.size(), claim, circuit }
    }

    pub(super) fn vars(&self) -> &[VarId] {
        &self.circuit.vars
    }

    pub(super) fn narrows(&self, old: &Opaque) -> bool {
        let (new, old) = (&self.claim, &old.claim);
        let is_within = old.range.contains(new.range.start()) && old.range.contains(new.range.end());
        new.number == old.number && new.inside && old.inside && is_within
    }

    pub(super) fn propagate<A: Assignment>(
        &self,
        network: &Network,
        context: &mut Context<A>,
        Slate { ranges, narrowed, cells }: &mut Slate,
        ruled_out: &mut Vec<Lit>,
    ) -> Propagated {
        let (exprs, assignment) = (&network.model.exprs, &*context.assignment);
        ranges.clear();
        for &var in self.vars() {
            let chosen = network.atoms_of(var).iter().position(|&atom| assignment.is_true(atom));
            let possible = || network.range_of(var, |atom| !assignment.is_false(atom));
            let Some(range) = chosen.map(|value| point(value as i64)).or_else(possible) else { return Ok(()) };
            ranges.push(range);
        }
        narrowed.clone_from(ranges);
        let standing = match network.control.fires(Technique::IntervalPropagation) {
            true => self.circuit.narrow(exprs, narrowed, cells),
            false => self.circuit.judge(exprs, narrowed, cells),
        };
        if standing.is_err() {
            return context.refute(|assignment, reason| self.explain(network, ranges, assignment, reason));
        }
        if !context.is_binding() {
            return Ok(());
        }
        let last_open = narrowed.iter().positions(|&range| only(range).is_none()).exactly_one().ok();
        ruled_out.clear();
        for (slot, &var) in self.vars().iter().enumerate() {
            let (old, new) = (ranges[slot], narrowed[slot]);
            let tries = last_open == Some(slot) && (new.max - new.min) as usize * self.circuit.size() <= MOST_TRYING;
            let atoms = (old.min..=old.max).map(|value| (value, network.atoms_of(var)[value as usize]));
            for (value, atom) in atoms.filter(|&(_, atom)| !assignment.is_false(atom)) {
                narrowed[slot] = point(value);
                if !(new.min..=new.max).contains(&value) || tries && self.circuit.judge(exprs, narrowed, cells).is_err()
                {
                    ruled_out.push(!atom);
                }
            }
            narrowed[slot] = new;
        }
        context.deduce(ruled_out, |assignment, reason| self.explain(network, ranges, assignment, reason))
    }

    /// The false literals that keep the variables within `ranges`.
    fn explain(&self, network: &Network, ranges: &[Bounds], assignment: &impl Assignment, reason: &mut Vec<Lit>) {
        for (&var, range) in self.vars().iter().zip(ranges) {
            let (atoms, min, max) = (network.atoms_of(var), range.min as usize, range.max as usize);
            if assignment.is_true(atoms[min]) {
                reason.push(!atoms[min]);
            } else {
                reason.extend(atoms[..min].iter().chain(&atoms[max + 1..]).filter(|&&atom| atom != Lit::FALSE));
            }
        }
    }
}
