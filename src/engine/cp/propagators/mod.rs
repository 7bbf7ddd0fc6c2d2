//! The propagators of the global constraints.
//!
//! They have nothing to undo and can explain each step, so they serve plain search and CDCL alike.

mod agenda;
mod arrows;
mod bounded_part;
mod connected;
mod cuts;
mod division;
mod evaluation;
mod flood;
mod nearby;
mod pseudo_boolean;
mod spanning_forest;

pub use agenda::Agenda;
pub use nearby::{Change, Nearby};

use crate::encode::domains::{BoundedPart, Division, Global, GlobalRule, Lit, Network};
use crate::technique::Technique;
use crate::util::Lists;

#[derive(Clone, Copy)]
pub struct Contradiction;

type Propagated = Result<(), Contradiction>;

/// How many more triggers a propagator can sleep through. It stays right when the search backs up.
type Patience = u32;

/// A partial assignment that a propagator reads and extends.
pub trait PartialAssignment {
    fn is_true(&self, lit: Lit) -> bool;

    /// Makes `lits` true. `why`, if it is called, lists false literals that cannot all stay so without them.
    fn force(&mut self, lits: &[Lit], why: impl FnOnce(&Self, &mut Vec<Lit>)) -> Propagated;

    #[inline]
    fn is_false(&self, lit: Lit) -> bool {
        self.is_true(!lit)
    }

    #[inline]
    fn value(&self, lit: Lit) -> Option<bool> {
        if self.is_false(lit) { Some(false) } else { self.is_true(lit).then_some(true) }
    }
}

/// Room that propagators reuse.
#[derive(Clone, Default)]
pub struct PropagatorScratch {
    lits: Vec<Lit>,
    tour: connected::Tour,
    forest: spanning_forest::SpanningForest,
    division: division::DivisionScratch,
    part: bounded_part::Distances,
    cuts: cuts::CutSearch,
    walk: arrows::ArrowWalk,
    evaluation: evaluation::EvaluationScratch,
}

/// An assignment, as a rule under its condition sees it.
struct Context<'a, A> {
    assignment: &'a mut A,
    when: Lit,
}

impl<A: PartialAssignment> Context<'_, A> {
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

/// Once all its literals have values, it refutes its condition unless the rule holds.
pub fn propagate(
    global: &Global,
    network: &Network,
    assignment: &mut impl PartialAssignment,
    scratch: &mut PropagatorScratch,
) -> Result<Patience, Contradiction> {
    if assignment.is_false(global.when) {
        return Ok(0);
    }
    let context = &mut Context { assignment, when: global.when };
    match &global.rule {
        GlobalRule::AtLeast(linear) => {
            let patience = pseudo_boolean::propagate(linear, context, &mut scratch.lits)?;
            return Ok(if patience > 0 && network.control.fires(Technique::LazySums) { patience } else { 0 });
        }
        GlobalRule::Connected(graph) | GlobalRule::Line(graph) => {
            scratch.tour.connect(graph, context, &mut scratch.lits, network.control)?
        }
        GlobalRule::Part(part) => scratch.part.propagate(part, context, &mut scratch.lits)?,
        GlobalRule::Disconnected(graph) => scratch.forest.disconnect(graph, context)?,
        GlobalRule::Acyclic(graph) => scratch.forest.forbid_cycles(graph, context)?,
        GlobalRule::Cyclic(graph) => scratch.forest.demand_cycle(graph, context)?,
        GlobalRule::Regions(division) => scratch.division.propagate(division, context)?,
        GlobalRule::Ordered(arrows, true) => scratch.walk.forbid_cycles(arrows, context)?,
        GlobalRule::Ordered(arrows, false) => scratch.walk.demand_cycle(arrows, context)?,
        GlobalRule::Reaches(reaches) => scratch.walk.reach(reaches, context)?,
        GlobalRule::Opaque(opaque) => {
            evaluation::propagate(opaque, network, context, &mut scratch.evaluation, &mut scratch.lits)?
        }
    }
    Ok(0)
}

/// For each literal, the global constraints that it wakes.
pub fn wakes(network: &Network) -> Lists<u32> {
    let numbered = |(global, number)| triggers(global, network).into_iter().map(move |lit| (lit.index(), number));
    let wakes: Vec<(usize, u32)> = network.globals.iter().zip(0..).flat_map(numbered).collect();
    Lists::grouped(2 * network.booleans(), wakes.iter().copied())
}

/// The literals that can give it something new to say by becoming true.
fn triggers(global: &Global, network: &Network) -> Vec<Lit> {
    let mut lits: Vec<Lit> = match &global.rule {
        GlobalRule::AtLeast(linear) => linear.steps.iter().map(|step| !step.lit).collect(),
        GlobalRule::Connected(graph) | GlobalRule::Line(graph) | GlobalRule::Part(BoundedPart { graph, .. }) => {
            graph.either_way().chain(graph.edge_lits().map(|lit| !lit)).collect()
        }
        GlobalRule::Disconnected(graph) => graph.either_way().chain(graph.edge_lits()).collect(),
        GlobalRule::Acyclic(graph) | GlobalRule::Ordered(graph, true) => graph.edge_lits().collect(),
        GlobalRule::Cyclic(graph) | GlobalRule::Ordered(graph, false) => graph.edge_lits().map(|lit| !lit).collect(),
        GlobalRule::Regions(Division { graph, tallies, pairs, .. }) => {
            let steps = tallies.iter().flat_map(|tally| tally.weights.iter().chain(tally.totals.iter())).flatten();
            let asked = steps.map(|step| step.1).chain(pairs.iter().map(|pair| pair.1));
            asked.chain(graph.edge_lits()).flat_map(|lit| [lit, !lit]).chain(graph.either_way()).collect()
        }
        GlobalRule::Reaches(reaches) => reaches.arrows.edge_lits().flat_map(|lit| [lit, !lit]).collect(),
        GlobalRule::Opaque(opaque) => {
            opaque.vars().iter().flat_map(|&var| network.atoms_of(var)).flat_map(|&atom| [atom, !atom]).collect()
        }
    };
    lits.push(global.when);
    lits.retain(|lit| lit.boolean() != 0);
    lits.sort_unstable();
    lits.dedup();
    lits
}
