//! Constraints that are too large to spell out in clauses.
//!
//! Their propagators keep no state and can explain each step, so they serve plain search and clause learning alike.

mod agenda;
mod connected;
mod forest;
mod linear;
mod opaque;
mod wiring;

pub use agenda::Agenda;
pub(super) use linear::{Linear, Step};
pub(super) use opaque::Opaque;
pub(super) use wiring::Wiring;

use super::{Lit, Network};
use crate::technique::Technique;

#[derive(Clone, Copy)]
pub struct Contradiction;

type Propagated = Result<(), Contradiction>;

/// How many more triggers a propagator can sleep through. It stays right when the search backs up.
type Patience = u32;

/// A partial assignment that a propagator reads and extends.
pub trait Assignment {
    fn value(&self, lit: Lit) -> Option<bool>;

    /// Makes `lits` true. `why`, if it is called, lists false literals that cannot all stay so without them.
    fn force(&mut self, lits: &[Lit], why: impl FnOnce(&Self, &mut Vec<Lit>)) -> Propagated;

    fn is_true(&self, lit: Lit) -> bool {
        self.value(lit) == Some(true)
    }

    fn is_false(&self, lit: Lit) -> bool {
        self.value(lit) == Some(false)
    }
}

/// A rule that must hold when a literal is true.
pub struct Global {
    pub(super) when: Lit,
    pub(super) rule: Rule,
}

pub(super) enum Rule {
    AtLeast(Linear),
    Connected(Wiring),
    /// `Connected`, for a small part of a large graph. It runs as soon as it is woken.
    Window(Wiring),
    Disconnected(Wiring),
    Acyclic(Wiring),
    Cyclic(Wiring),
    Opaque(Opaque),
}

/// Room that propagators reuse.
#[derive(Clone, Default)]
pub struct Scratch {
    lits: Vec<Lit>,
    tour: connected::Tour,
    forest: forest::Forest,
    slate: opaque::Slate,
}

/// An assignment, as a rule under its condition sees it.
struct Context<'a, A> {
    assignment: &'a mut A,
    when: Lit,
}

impl<A: Assignment> Context<'_, A> {
    /// Whether the rule is known to apply. Until then it can only be refuted.
    fn is_binding(&self) -> bool {
        self.assignment.is_true(self.when)
    }

    fn refute(&mut self, why: impl FnOnce(&A, &mut Vec<Lit>)) -> Propagated {
        self.assignment.force(&[!self.when], why)
    }

    fn deduce(&mut self, lits: &[Lit], why: impl FnOnce(&A, &mut Vec<Lit>)) -> Propagated {
        let when = self.when;
        self.assignment.force(lits, |assignment, reason| {
            reason.push(!when);
            why(assignment, reason);
        })
    }
}

impl Global {
    /// At least `needed` of the literals are true.
    pub fn at_least(needed: usize, lits: impl Iterator<Item = Lit>) -> Self {
        let steps = lits.map(|lit| Step { lit, weight: 1, is_top: true }).collect();
        Self { when: Lit::TRUE, rule: Rule::AtLeast(Linear::new(steps, needed as i128)) }
    }

    /// Once all its literals have values, it refutes its condition unless the rule holds.
    pub fn propagate(
        &self,
        network: &Network,
        assignment: &mut impl Assignment,
        scratch: &mut Scratch,
    ) -> Result<Patience, Contradiction> {
        if assignment.is_false(self.when) {
            return Ok(0);
        }
        let context = &mut Context { assignment, when: self.when };
        match &self.rule {
            Rule::AtLeast(linear) => {
                let patience = linear.propagate(context, &mut scratch.lits)?;
                return Ok(if patience > 0 && network.control.fires(Technique::LazySums) { patience } else { 0 });
            }
            Rule::Connected(wiring) | Rule::Window(wiring) => {
                scratch.tour.connect(wiring, context, &mut scratch.lits, network.control)?
            }
            Rule::Disconnected(wiring) => scratch.forest.disconnect(wiring, context)?,
            Rule::Acyclic(wiring) => scratch.forest.forbid_cycles(wiring, context)?,
            Rule::Cyclic(wiring) => scratch.forest.demand_cycle(wiring, context)?,
            Rule::Opaque(opaque) => opaque.propagate(network, context, &mut scratch.slate, &mut scratch.lits)?,
        }
        Ok(0)
    }

    /// The literals that can give it something new to say by becoming true.
    pub fn triggers(&self, network: &Network) -> Vec<Lit> {
        let mut lits: Vec<Lit> = match &self.rule {
            Rule::AtLeast(linear) => linear.steps.iter().map(|step| !step.lit).collect(),
            Rule::Connected(wiring) | Rule::Window(wiring) => {
                wiring.either_way().chain(wiring.edge_lits().map(|lit| !lit)).collect()
            }
            Rule::Disconnected(wiring) => wiring.either_way().chain(wiring.edge_lits()).collect(),
            Rule::Acyclic(wiring) => wiring.edge_lits().collect(),
            Rule::Cyclic(wiring) => wiring.edge_lits().map(|lit| !lit).collect(),
            Rule::Opaque(opaque) => {
                opaque.vars().iter().flat_map(|&var| network.atoms_of(var)).flat_map(|&atom| [atom, !atom]).collect()
            }
        };
        lits.push(self.when);
        lits.retain(|lit| lit.boolean() != 0);
        lits.sort_unstable();
        lits.dedup();
        lits
    }

    /// About the work of one call of `propagate`.
    pub fn size(&self) -> usize {
        match &self.rule {
            Rule::AtLeast(linear) => linear.steps.len() / 2 + 2,
            Rule::Connected(wiring)
            | Rule::Window(wiring)
            | Rule::Disconnected(wiring)
            | Rule::Acyclic(wiring)
            | Rule::Cyclic(wiring) => wiring.points.len() + 2 * wiring.edges.len(),
            Rule::Opaque(opaque) => opaque.size,
        }
    }

    pub fn is_costly(&self) -> bool {
        !matches!(self.rule, Rule::AtLeast(_) | Rule::Window(_))
    }

    pub(super) fn is_evaluated(&self) -> bool {
        matches!(self.rule, Rule::Opaque(_))
    }

    /// What it is, in the plural.
    pub fn kind(&self) -> &'static str {
        match self.rule {
            Rule::AtLeast(_) => "bounds on sums",
            Rule::Connected(_) | Rule::Window(_) | Rule::Disconnected(_) => "connectivity checks",
            Rule::Acyclic(_) | Rule::Cyclic(_) => "cycle checks",
            Rule::Opaque(_) => "expressions checked on intervals",
        }
    }

    /// Whether it says all that `old` does, with the same triggers.
    pub(super) fn supersedes(&self, old: &Global) -> bool {
        self.when == old.when
            && match (&self.rule, &old.rule) {
                (Rule::AtLeast(new), Rule::AtLeast(old)) => new.needed >= old.needed && new.steps == old.steps,
                (Rule::Opaque(new), Rule::Opaque(old)) => new.narrows(old),
                _ => false,
            }
    }
}
