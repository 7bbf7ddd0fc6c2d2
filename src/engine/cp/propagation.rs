//! The search tree of any network: unit propagation to a fixed point, then a branch where the fewest options are left,
//! which is the fail-first rule (Haralick and Elliott, "Increasing Tree Search Efficiency for Constraint Satisfaction
//! Problems", 1980).

use std::sync::Arc;

use super::propagators::{self, Agenda, Contradiction, PartialAssignment, PropagatorScratch};
use super::{Branch, Fork, Tree};
use crate::encode::domains::{Cost, Lit, Network, Quota, Values};
use crate::model::VarId;
use crate::util::Lists;

/// Added to a group's count of open literals for each true one, and from the start if it needs none.
const MET: u64 = 1 << 32;

/// How many groups one descent may look at in all, so that its work does not grow with their square.
const MOST_LOOKS: usize = 1 << 27;
/// But each decision may look at this many.
const FEWEST_LOOKS: usize = 64;

/// Where each literal occurs.
struct Occurrences {
    /// What it implies through clauses of two.
    implied: Lists<Lit>,
    /// The other groups that hold it.
    groups: Lists<u32>,
    wakes: Lists<u32>,
    /// The groups of visible atoms to branch on: exactly-one groups, then clauses.
    choosable: [Vec<u32>; 2],
}

#[derive(Clone)]
pub struct Propagation<'n> {
    network: &'n Network<'n>,
    index: Arc<Occurrences>,
    trail: Trail,
    /// How much of the trail `open` reflects.
    counted: usize,
    /// For each group, how many literals are not false, plus `MET`s.
    open: Vec<u64>,
    agenda: Agenda,
    scratch: PropagatorScratch,
    levels: Vec<DecisionLevel>,
    cursors: Cursors,
    /// For each Boolean, whether it may be multiplied out once nothing constrains it. Empty if none may.
    may_multiply: Arc<[bool]>,
    factors: Vec<u32>,
    work: u64,
}

#[derive(Clone)]
struct Trail {
    /// For each literal.
    is_true: Vec<bool>,
    lits: Vec<Lit>,
}

#[derive(Clone, Copy)]
struct DecisionLevel {
    trail: usize,
    factors: usize,
    cursors: Cursors,
}

/// All before these is settled.
#[derive(Clone, Copy, Default)]
struct Cursors {
    choosable: [usize; 2],
    boolean: usize,
}

enum Decision {
    Group(usize),
    Literal(Lit),
}

impl Trail {
    #[inline]
    fn set(&mut self, lit: Lit) -> Result<(), Contradiction> {
        if self.is_false(lit) {
            return Err(Contradiction);
        }
        if !std::mem::replace(&mut self.is_true[lit.index()], true) {
            self.lits.push(lit);
        }
        Ok(())
    }
}

impl PartialAssignment for Trail {
    fn force(&mut self, lits: &[Lit], _: impl FnOnce(&Self, &mut Vec<Lit>)) -> Result<(), Contradiction> {
        lits.iter().try_for_each(|&lit| self.set(lit))
    }

    #[inline]
    fn is_true(&self, lit: Lit) -> bool {
        self.is_true[lit.index()]
    }
}

impl Occurrences {
    fn of(network: &Network) -> Self {
        let literals = 2 * network.booleans();
        let is_pair = |quota: Quota, lits: &[Lit]| quota == Quota::AtLeastOne && lits.len() == 2;
        let pairs = network.groups().filter(|&(quota, lits)| is_pair(quota, lits));
        let implied = pairs.flat_map(|(_, lits)| [((!lits[0]).index(), lits[1]), ((!lits[1]).index(), lits[0])]);
        let others = network.groups().zip(0..).filter(|&((quota, lits), _)| !is_pair(quota, lits));
        let groups = others.clone().flat_map(|((_, lits), group)| lits.iter().map(move |lit| (lit.index(), group)));
        let choosable = [Quota::ExactlyOne, Quota::AtLeastOne].map(|wanted| {
            let is_visible = |lits: &[Lit]| lits[lits.len() - 1].boolean() < network.visible;
            let fitting = others.clone().filter(|&((quota, lits), _)| quota == wanted && is_visible(lits));
            fitting.map(|(_, group)| group).collect()
        });
        let (implied, groups) = (Lists::grouped(literals, implied), Lists::grouped(literals, groups));
        Self { implied, groups, wakes: propagators::wakes(network), choosable }
    }
}

impl<'n> Propagation<'n> {
    /// The root of the tree in which `assumed` hold; `None` if propagation shows that there is no solution, or is stopped.
    pub fn new(network: &'n Network<'n>, assumed: &[Lit]) -> Option<Self> {
        let open = |(quota, lits): (Quota, &[Lit])| lits.len() as u64 + if quota == Quota::AtMostOne { MET } else { 0 };
        let mut domains = Self {
            network,
            index: Arc::new(Occurrences::of(network)),
            trail: Trail { is_true: vec![false; 2 * network.booleans()], lits: Vec::with_capacity(network.booleans()) },
            counted: 0,
            open: network.groups().map(open).collect(),
            agenda: Agenda::of(network),
            scratch: PropagatorScratch::default(),
            levels: Vec::new(),
            cursors: Cursors::default(),
            may_multiply: Arc::default(),
            factors: Vec::new(),
            work: 0,
        };
        domains.agenda.wake_all();
        [Lit::TRUE].iter().chain(&network.facts).chain(assumed).try_for_each(|&lit| domains.trail.set(lit)).ok()?;
        domains.propagate().ok()?;
        Some(domains)
    }

    /// From now on a variable that nothing constrains any more takes one value, which stands for all that it has
    /// left. The variables in `watched` are exempt.
    pub fn multiply_out(&mut self, watched: &[VarId]) {
        let mut may_multiply = vec![true; self.network.visible];
        for atom in watched.iter().flat_map(|&var| self.network.atoms_of(var)) {
            may_multiply[atom.boolean()] = false;
        }
        self.may_multiply = may_multiply.into();
    }

    pub fn network(&self) -> &'n Network<'n> {
        self.network
    }

    /// The literals that are true.
    pub fn assigned(&self) -> &[Lit] {
        &self.trail.lits
    }

    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.trail.value(lit)
    }

    /// The branch that makes a literal true; `None` if it is false.
    pub fn choice_of(&self, lit: Lit) -> Option<Branch> {
        (!self.trail.is_false(lit)).then_some(lit.0)
    }

    /// The open literals of each group that still says something.
    pub(super) fn open_groups(&self) -> impl Iterator<Item = (Quota, Vec<Lit>)> {
        let unmet = self.network.groups().filter(|(_, lits)| !lits.iter().any(|&lit| self.trail.is_true(lit)));
        let open = unmet.map(|(quota, lits)| (quota, self.open_among(lits).collect::<Vec<_>>()));
        open.filter(|(_, lits)| lits.len() > 1)
    }

    fn open_among(&self, lits: &[Lit]) -> impl DoubleEndedIterator<Item = Lit> {
        lits.iter().copied().filter(|&lit| !self.trail.is_false(lit))
    }

    fn propagate(&mut self) -> Result<(), Contradiction> {
        loop {
            self.propagate_groups()?;
            let Some(number) = self.agenda.pop(Cost::High) else { return Ok(()) };
            // Two sums can push each other on for a very long time.
            self.network.control.check().map_err(|_| Contradiction)?;
            let global = &self.network.globals[number];
            self.work += global.size() as u64;
            let patience = propagators::propagate(global, self.network, &mut self.trail, &mut self.scratch)?;
            self.agenda.rest(number, patience);
        }
    }

    fn propagate_groups(&mut self) -> Result<(), Contradiction> {
        let Self { network, index, trail, open, .. } = self;
        while let Some(&lit) = trail.lits.get(self.counted) {
            let (holding, losing) = (&index.groups[lit.index()], &index.groups[(!lit).index()]);
            self.counted += 1;
            self.work += 4 + losing.len() as u64;
            // The counts are brought up to date even after a contradiction, so that they can be undone.
            let mut is_sound = true;
            for &group in losing {
                let left = &mut open[group as usize];
                *left -= 1;
                if *left <= 1 {
                    let last = network.groups[group as usize].iter().find(|&&other| !trail.is_false(other));
                    is_sound &= last.is_some_and(|&last| trail.set(last).is_ok());
                }
            }
            for &group in holding {
                open[group as usize] += MET;
                if network.quotas[group as usize] != Quota::AtLeastOne {
                    for &other in network.groups[group as usize].iter().filter(|&&other| other != lit) {
                        is_sound &= trail.set(!other).is_ok();
                    }
                }
            }
            if !is_sound {
                return Err(Contradiction);
            }
            index.implied[lit.index()].iter().try_for_each(|&implied| trail.set(implied))?;
            index.wakes[lit.index()].iter().for_each(|&number| self.agenda.wake(number));
        }
        Ok(())
    }

    /// `None` at a solution.
    fn decide(&mut self) -> Option<Decision> {
        if self.trail.lits.len() == self.network.booleans() {
            return None;
        }
        if let Some(group) = self.tightest(0) {
            return Some(Decision::Group(group));
        }
        if let Some(clause) = self.tightest(1) {
            return self.open_among(&self.network.groups[clause]).next().map(Decision::Literal);
        }
        while self.trail.value(Lit::positive(self.cursors.boolean)).is_some() {
            self.cursors.boolean += 1;
        }
        Some(Decision::Literal(Lit::positive(self.cursors.boolean)))
    }

    /// The unmet group of one kind with the fewest open literals.
    fn tightest(&mut self, kind: usize) -> Option<usize> {
        let (groups, cursor) = (&self.index.choosable[kind], &mut self.cursors.choosable[kind]);
        *cursor += groups[*cursor..].iter().take_while(|&&group| self.open[group as usize] >= MET).count();
        let mut best = (MET, None);
        let mut seen = 0;
        for &group in groups[*cursor..].iter().take((MOST_LOOKS / (groups.len() + 1)).max(FEWEST_LOOKS)) {
            seen += 1;
            if self.open[group as usize] < best.0 {
                best = (self.open[group as usize], Some(group as usize));
                if best.0 == 2 {
                    break;
                }
            }
        }
        self.work += seen / 4;
        best.1
    }

    /// If the decision is about a variable that nothing constrains: one of its values, and how many it has.
    fn free_choice(&self, decision: &Decision) -> Option<(Lit, u32)> {
        match *decision {
            _ if self.may_multiply.is_empty() => None,
            Decision::Literal(lit) => self.is_unconstrained(lit, None).then_some((lit, 2)),
            Decision::Group(group) => {
                let open = || self.open_among(&self.network.groups[group]);
                let is_free =
                    group < self.network.domain_groups && open().all(|atom| self.is_unconstrained(atom, Some(group)));
                open().next().filter(|_| is_free).map(|atom| (atom, self.open[group] as u32))
            }
        }
    }

    fn is_unconstrained(&self, atom: Lit, own_group: Option<usize>) -> bool {
        let is_idle = |group: usize| match self.network.quotas[group] {
            Quota::AtLeastOne => self.open[group] >= MET,
            Quota::AtMostOne => self.open[group] == MET + 1,
            Quota::ExactlyOne => Some(group) == own_group,
        };
        let is_retired = |&number: &u32| self.trail.is_false(self.network.globals[number as usize].when);
        self.may_multiply.get(atom.boolean()) == Some(&true)
            && [atom, !atom].iter().all(|lit| {
                self.index.groups[lit.index()].iter().all(|&group| is_idle(group as usize))
                    && self.index.implied[lit.index()].iter().all(|&implied| self.trail.is_true(implied))
                    && self.index.wakes[lit.index()].iter().all(is_retired)
            })
    }
}

impl Tree for Propagation<'_> {
    fn expand(&mut self, choices: &mut Vec<Branch>) -> Fork {
        while let Some(decision) = self.decide() {
            if let Some((atom, values)) = self.free_choice(&decision) {
                self.factors.push(values);
                let settled = self.trail.set(atom).and_then(|()| self.propagate());
                debug_assert!(settled.is_ok() || self.network.control.check().is_err(), "the variable is free");
                continue;
            }
            match decision {
                Decision::Group(group) => {
                    choices.extend(self.open_among(&self.network.groups[group]).rev().map(|lit| lit.0))
                }
                Decision::Literal(lit) => choices.extend([(!lit).0, lit.0]),
            }
            let is_hidden = matches!(decision, Decision::Literal(lit) if lit.boolean() >= self.network.visible);
            return if is_hidden { Fork::Hidden } else { Fork::Visible };
        }
        Fork::Solution
    }

    fn enter(&mut self, choice: Branch) -> bool {
        let (trail, factors) = (self.trail.lits.len(), self.factors.len());
        self.levels.push(DecisionLevel { trail, factors, cursors: self.cursors });
        let is_possible = self.trail.set(Lit(choice)).and_then(|()| self.propagate()).is_ok();
        if !is_possible {
            self.agenda.clear(Cost::High);
            self.leave();
        }
        is_possible
    }

    fn leave(&mut self) {
        let Some(level) = self.levels.pop() else { return };
        for &lit in &self.trail.lits[level.trail..self.counted] {
            self.index.groups[(!lit).index()].iter().for_each(|&group| self.open[group as usize] += 1);
            self.index.groups[lit.index()].iter().for_each(|&group| self.open[group as usize] -= MET);
        }
        for lit in self.trail.lits.drain(level.trail..) {
            self.trail.is_true[lit.index()] = false;
        }
        self.factors.truncate(level.factors);
        (self.counted, self.cursors) = (level.trail, level.cursors);
    }

    fn values(&self) -> Values {
        self.network.values(|atom| self.trail.is_true(atom))
    }

    fn multiplicity(&self) -> &[u32] {
        &self.factors
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn describe(&self, choice: Branch) -> String {
        self.network.describe(Lit(choice))
    }
}
