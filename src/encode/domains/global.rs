//! Global constraints: those that are too large to spell out in clauses.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{IntervalCircuit, Lit, LitGraph, RangeClaim};
use crate::model::{Combine, Exprs, VarId};
use crate::util::Lists;

/// A bounded part with more points is too large to be looked at after every change.
const LARGE_PART: usize = 2000;

/// Cheaper constraints are propagated first.
#[derive(Clone, Copy, PartialEq)]
pub enum Cost {
    Low,
    Moderate,
    High,
}

/// A rule that must hold when a literal is true.
pub struct Global {
    pub when: Lit,
    pub rule: GlobalRule,
}

pub enum GlobalRule {
    AtLeast(PseudoBoolean),
    Connected(LitGraph),
    /// `Connected`, where no point has more than two edges.
    Line(LitGraph),
    Part(BoundedPart),
    Disconnected(LitGraph),
    Acyclic(LitGraph),
    Cyclic(LitGraph),
    Regions(Division),
    /// Whether these arrows close no cycle.
    Ordered(LitGraph, bool),
    Reaches(Reaches),
    Opaque(Opaque),
}

impl Global {
    /// About the work of propagating it once.
    pub fn size(&self) -> usize {
        match &self.rule {
            GlobalRule::AtLeast(linear) => linear.steps.len() / 2 + 2,
            GlobalRule::Connected(graph)
            | GlobalRule::Line(graph)
            | GlobalRule::Disconnected(graph)
            | GlobalRule::Acyclic(graph)
            | GlobalRule::Cyclic(graph)
            | GlobalRule::Ordered(graph, _)
            | GlobalRule::Reaches(Reaches { arrows: graph, .. }) => graph.size(),
            GlobalRule::Part(part) => 2 * part.graph.points.len(),
            GlobalRule::Regions(division) => {
                division.graph.size() * (2 + 4 * division.tallies.len()) + division.pairs.len()
            }
            GlobalRule::Opaque(opaque) => opaque.size,
        }
    }

    pub fn cost(&self) -> Cost {
        match &self.rule {
            GlobalRule::AtLeast(_) => Cost::Low,
            GlobalRule::Part(part) if part.graph.points.len() <= LARGE_PART => Cost::Moderate,
            _ => Cost::High,
        }
    }

    /// What it is, in the plural.
    pub fn kind(&self) -> &'static str {
        match self.rule {
            GlobalRule::AtLeast(_) => "bounds on sums",
            GlobalRule::Connected(_) | GlobalRule::Line(_) | GlobalRule::Disconnected(_) => "connectivity checks",
            GlobalRule::Acyclic(_) | GlobalRule::Cyclic(_) | GlobalRule::Ordered(..) => "cycle checks",
            GlobalRule::Part(_) => "regions of bounded size",
            GlobalRule::Regions(_) => "divisions into regions",
            GlobalRule::Reaches(_) => "reachability checks",
            GlobalRule::Opaque(_) => "expressions checked on intervals",
        }
    }

    /// Whether it says all that `old` does, with the same triggers.
    pub(super) fn supersedes(&self, old: &Global) -> bool {
        self.when == old.when
            && match (&self.rule, &old.rule) {
                (GlobalRule::AtLeast(new), GlobalRule::AtLeast(old)) => {
                    new.needed >= old.needed && new.steps == old.steps
                }
                (GlobalRule::Opaque(new), GlobalRule::Opaque(old)) => new.narrows(old),
                _ => false,
            }
    }
}

/// A number is a ladder of these in the order encoding, from the top down: each step implies those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WeightedLit {
    pub lit: Lit,
    pub weight: u64,
    /// Whether it begins a ladder.
    pub is_top: bool,
}

/// The weights of the true steps add up to at least `needed`.
pub struct PseudoBoolean {
    pub steps: Vec<WeightedLit>,
    pub needed: i128,
    /// The most that one ladder weighs.
    pub tallest: i128,
    /// The most that one literal weighs.
    pub heaviest: i128,
}

impl PseudoBoolean {
    pub fn new(steps: Vec<WeightedLit>, needed: i128) -> Self {
        let ladders = steps.chunk_by(|_, next| !next.is_top);
        let tallest = ladders.map(|ladder| ladder.iter().map(|step| i128::from(step.weight)).sum()).max().unwrap_or(0);
        let weights = steps.iter().map(|step| (step.lit, i128::from(step.weight))).sorted_unstable().collect_vec();
        let heaviest =
            weights.chunk_by(|a, b| a.0 == b.0).map(|same| same.iter().map(|step| step.1).sum()).fold(1, i128::max);
        Self { steps, needed, tallest, heaviest }
    }
}

/// Literals that say what the connected parts of a graph are like.
pub struct Division {
    pub graph: LitGraph,
    pub tallies: Vec<LitWeighing>,
    /// Whether two points lie in one part.
    pub pairs: Vec<([u32; 2], Lit)>,
    /// For each point, the places of its pairs.
    pub pairs_at: Lists<usize>,
}

/// If the first point is present, the present points are one piece, of one of these sizes.
pub struct BoundedPart {
    pub graph: LitGraph,
    pub sizes: RangeInclusive<u32>,
}

/// That a number is at least this much, which is at least 1. Lists of them rise, and each implies those before it.
pub type AtLeast = (i64, Lit);

/// The steps that a number has reached at this value, and those beyond it.
#[inline]
pub fn split_steps(steps: &[AtLeast], value: i64) -> (&[AtLeast], &[AtLeast]) {
    steps.split_at(steps.partition_point(|step| step.0 <= value))
}

pub struct LitWeighing {
    pub combine: Combine,
    /// For each point, every value that its weight can have.
    pub weights: Lists<AtLeast>,
    /// For each point, what is asked of the total of its part.
    pub totals: Lists<AtLeast>,
    /// For each point. Each stands at both its points, turned round at the second.
    pub comparisons: Lists<Comparison>,
    /// The most that is asked.
    pub highest: i64,
}

/// The literal says that a total is at least `margin` more than that at the `other` point.
#[derive(Clone, Copy, Default)]
pub struct Comparison {
    pub other: u32,
    pub margin: i64,
    pub lit: Lit,
}

/// Literals that say whether arrows lead from one point to others.
pub struct Reaches {
    pub arrows: LitGraph,
    pub source: u32,
    pub targets: Vec<(u32, Lit)>,
}

/// Any other expression, kept as it stands.
pub struct Opaque {
    claim: RangeClaim,
    pub circuit: IntervalCircuit,
    size: usize,
}

impl Opaque {
    pub fn new(exprs: &Exprs, claim: RangeClaim) -> Self {
        let circuit = IntervalCircuit::new(exprs, exprs.support([claim.number]), vec![claim.clone()]);
        let values: usize = circuit.vars.iter().map(|&var| exprs.domain_size(var) as usize).sum();
        Self { size: values + 8 * circuit.size(), claim, circuit }
    }

    pub fn vars(&self) -> &[VarId] {
        &self.circuit.vars
    }

    fn narrows(&self, old: &Opaque) -> bool {
        let (new, old) = (&self.claim, &old.claim);
        let is_within = old.range.contains(new.range.start()) && old.range.contains(new.range.end());
        new.number == old.number && new.inside && old.inside && is_within
    }
}
