//! The Tseitin encoding of constraints: a new literal for each compound truth that needs one (Tseitin, "On the
//! Complexity of Derivation in Propositional Calculus", 1968). This file has the logic; numbers, sums and shapes have
//! their own.

mod anchors;
mod arrows;
mod automata;
mod candidates;
mod chains;
mod choices;
mod combinations;
mod dead_choices;
mod exclusion;
mod faces;
mod numbers;
mod regions;
mod shapes;
mod sums;
mod tables;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use smallvec::SmallVec;

use super::{Global, GlobalRule, Lit, Network, Opaque, Quota, RangeClaim};
use crate::control::{Control, Stop};
use crate::model::{Directed, Expr, Exprs, Model, Node, Shape, VarId};
use crate::technique::Technique;
use candidates::Candidates;
use numbers::Cases;

/// What one unit of `Network::size` costs in all that is built on it.
const BYTES_PER_UNIT: u64 = 64;
/// Memory is first asked about at this size, and then after each growth by a quarter.
const SIZE_NOT_WORTH_ASKING: usize = 1 << 16;

/// A network, and what it takes to add to it.
pub struct Lowering<'m> {
    pub network: Network<'m>,
    exprs: &'m Exprs,
    control: &'m Control,
    literals: AHashMap<Expr, Lit>,
    /// Truths that were spelled out under a condition. The next time they get a literal.
    spelled_out: AHashSet<Expr>,
    cases: AHashMap<Expr, Option<Cases>>,
    ladders: AHashMap<Expr, Arc<[Lit]>>,
    ordered_sums: AHashMap<Expr, Arc<sums::OrderedSum>>,
    exclusions: Option<exclusion::Exclusions>,
    regions: regions::RegionQuestions,
    /// For each graph, the literals of directed `Reach` nodes that no constraint has yet.
    reaches: BTreeMap<Expr, Vec<([u32; 2], Lit)>>,
    /// Room to evaluate in.
    state: Vec<u32>,
    size_with_room: usize,
    /// Once this is set the network is wrong, and the work is only being wound up.
    stop: Option<Stop>,
}

impl<'m> Lowering<'m> {
    /// `required` are conjuncts that read only `vars`, which are in order.
    pub fn new(model: &'m Model, vars: &'m [VarId], required: &'m [Expr], control: &'m Control) -> Result<Self, Stop> {
        let exprs = &model.exprs;
        let Candidates { allowed, spans } = Candidates::of(exprs, vars, required, control)?;
        let mut lowering = Self {
            network: Network::new(model, vars, required, &allowed, &spans, control),
            exprs,
            control,
            literals: AHashMap::new(),
            spelled_out: AHashSet::new(),
            cases: AHashMap::with_capacity(vars.len().min(1024)),
            ladders: AHashMap::new(),
            ordered_sums: AHashMap::new(),
            exclusions: None,
            regions: regions::RegionQuestions::default(),
            reaches: BTreeMap::new(),
            state: Vec::new(),
            size_with_room: SIZE_NOT_WORTH_ASKING,
            stop: None,
        };
        // Sums come last, to profit from what the other constraints say excludes what.
        let is_sum = |truth: Expr| matches!(exprs[truth], Node::Within(_, min, max) if min < 0 || max > 1);
        for sums in [false, true] {
            for &truth in required.iter().filter(|&&truth| exprs.sole_var(truth).is_none() && is_sum(truth) == sums) {
                lowering.imply(Lit::TRUE, truth, true);
            }
        }
        lowering.forbid_crossings(required);
        lowering.finished()?;
        Ok(lowering)
    }

    /// For each truth, a literal that makes it hold: an atom if one will do, and otherwise a new one.
    pub fn switches_for(&mut self, truths: &[Expr]) -> Result<Vec<Lit>, Stop> {
        let mut switch_for = |&truth: &Expr| {
            let constant = self.exprs.as_const(truth).map(|holds| Lit::TRUE ^ (holds == 0));
            constant.or(self.as_atom(truth)).unwrap_or_else(|| {
                let switch = self.network.fresh();
                self.imply(switch, truth, true);
                switch
            })
        };
        let switches = truths.iter().map(&mut switch_for).collect();
        self.finished().map(|()| switches)
    }

    /// Keeps `number` in `range` when `when` is true.
    pub fn confine(&mut self, when: Lit, number: Expr, range: RangeInclusive<i64>) -> Result<(), Stop> {
        self.network.confinements.push((when, RangeClaim { number, range: range.clone(), inside: true }));
        self.bound(when, number, range, true);
        self.finished()
    }

    /// Whether the technique is on, and `lower` could use it.
    fn lowers(&mut self, technique: Technique, lower: impl FnOnce(&mut Self) -> bool) -> bool {
        let control = self.control;
        control.attempt(technique, || lower(self).then_some(())).is_some()
    }

    fn finished(&mut self) -> Result<(), Stop> {
        // The truths of one graph may ask about another.
        while self.post_division() || self.post_reaches() {}
        self.stop.map_or(Ok(()), Err)
    }

    fn is_stopped(&mut self) -> bool {
        let size = self.network.size();
        if self.stop.is_none() && size > self.size_with_room {
            self.size_with_room = size + size / 4;
            self.stop = self.control.room_for(self.size_with_room as u64 * BYTES_PER_UNIT).err();
        }
        self.stop = self.stop.or(self.control.check().err());
        self.stop.is_some()
    }

    /// When `when` is true, `truth` has the value `holds`.
    fn imply(&mut self, when: Lit, truth: Expr, holds: bool) {
        let when = self.network.simplified(when);
        if when == Lit::FALSE || self.is_stopped() {
            return;
        }
        if self.is_plain(truth) || (when != Lit::TRUE && !self.spelled_out.insert(truth)) {
            let lit = self.literal(truth);
            self.network.clause([!when, lit ^ !holds]);
        } else if !(when == Lit::TRUE && holds && self.tabulate(truth)) {
            self.spell_out(when, truth, holds);
        }
    }

    /// Whether its literal is the best way to speak of it.
    fn is_plain(&self, truth: Expr) -> bool {
        self.exprs.sole_var(truth).is_some()
            || matches!(
                self.exprs[truth],
                Node::Const(_) | Node::Shape(_, Shape::Reach(..) | Shape::Directed(Directed::Reach(..)))
            )
    }

    fn spell_out(&mut self, when: Lit, truth: Expr, holds: bool) {
        match (&self.exprs[truth], holds) {
            (Node::Not(inner), _) => self.imply(when, *inner, !holds),
            (Node::And(parts), true) | (Node::Or(parts), false) => {
                parts.iter().for_each(|&part| self.imply(when, part, holds));
            }
            (Node::And(parts) | Node::Or(parts), _) => self.some(when, parts, holds),
            (Node::Iff(a, b), _) => {
                let (a, b) = (self.literal(*a), self.literal(*b) ^ !holds);
                self.network.clause([!when, !a, b]);
                self.network.clause([!when, a, !b]);
            }
            (Node::Within(number, min, max), _) => self.bound(when, *number, *min..=*max, holds),
            (Node::Distinct(items), _) => self.distinct(when, truth, items, holds),
            (Node::Runs(items, lengths), _) => self.runs(when, truth, items, lengths, holds),
            (Node::Shape(graph, shape), _) => self.shape(when, truth, *graph, *shape, holds),
            _ => self.bound(when, truth, 1..=1, holds),
        }
    }

    /// When `when` is true, one of `parts` has the value `holds`.
    fn some(&mut self, when: Lit, parts: &[Expr], holds: bool) {
        let mut clause = SmallVec::<[Lit; 8]>::from_slice(&[!when]);
        let (plain, compound): (SmallVec<[Expr; 8]>, SmallVec<[Expr; 8]>) =
            parts.iter().copied().partition(|&part| self.is_plain(part));
        if holds
            && !compound.is_empty()
            && parts.len() > 2
            && self.lowers(Technique::IndexClauses, |it| it.one_for_the_value(when, parts))
        {
            return;
        }
        for part in plain {
            match self.split_values(part, holds) {
                Some((inside, outside)) if outside.len() > 1 && compound.is_empty() => clause.extend(inside),
                _ => clause.push(self.literal(part) ^ !holds),
            }
        }
        if let [last] = compound[..] {
            let excused = self.network.any(clause);
            return self.imply(!excused, last, holds);
        }
        if holds
            && !compound.is_empty()
            && self.lowers(Technique::SupportClauses, |it| it.some_partner(&clause, &compound))
        {
            return;
        }
        clause.extend(compound.iter().map(|&part| self.literal(part) ^ !holds));
        self.network.clause(clause);
    }

    /// The atoms under which a truth about one variable has the value `holds`, and the others.
    /// `None` for other truths, and where one atom decides.
    fn split_values(&self, truth: Expr, holds: bool) -> Option<(Vec<Lit>, Vec<Lit>)> {
        let var = self.exprs.sole_var(truth).filter(|_| self.as_atom(truth).is_none())?;
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for (&atom, value) in self.network.atoms_of(var).iter().zip(0..).filter(|(atom, _)| **atom != Lit::FALSE) {
            let is_inside = (self.exprs.value_when(&self.exprs[truth], value) == 1) == holds;
            if is_inside { inside.push(atom) } else { outside.push(atom) }
        }
        Some((inside, outside))
    }

    fn as_atom(&self, truth: Expr) -> Option<Lit> {
        let Node::In(var, values) = &self.exprs[truth] else { return None };
        let atoms = self.network.atoms_of(*var);
        let all_but = || Some(!atoms[values.complement(atoms.len() as u32).only()? as usize]);
        values.only().map(|value| atoms[value as usize]).or_else(all_but)
    }

    /// A literal that is true exactly when `truth` is.
    fn literal(&mut self, truth: Expr) -> Lit {
        if let Some(lit) = self.as_atom(truth).or_else(|| self.literals.get(&truth).copied()) {
            return self.network.simplified(lit);
        }
        let lit = match (&self.exprs[truth], self.split_values(truth, true)) {
            _ if self.is_stopped() => Lit::FALSE,
            (_, Some((inside, outside))) => self.network.side_of(&inside, &outside),
            (Node::Const(number), _) => Lit::TRUE ^ (*number == 0),
            (Node::Not(inner), _) => !self.literal(*inner),
            (&Node::Shape(graph, Shape::Reach(a, b)), _) => self.in_one_part(graph, [a, b]),
            (&Node::Shape(graph, Shape::Directed(Directed::Reach(a, b))), _) => self.leads_to(graph, [a, b]),
            (&Node::Within(total, min, max), _) if let Some(within) = self.total_within(total, min, max) => within,
            (node @ (Node::And(parts) | Node::Or(parts)), _) => {
                let is_and = matches!(node, Node::And(_));
                let lits: SmallVec<[Lit; 8]> = parts.iter().map(|&part| self.literal(part) ^ is_and).collect();
                self.network.any(lits) ^ is_and
            }
            _ => self.defined_by(|lowering, when, holds| lowering.spell_out(when, truth, holds)),
        };
        self.literals.insert(truth, lit);
        self.network.simplified(lit)
    }

    /// A literal for a statement, given how to make it hold or fail under a condition.
    fn defined_by(&mut self, mut state: impl FnMut(&mut Self, Lit, bool)) -> Lit {
        let lit = self.network.fresh();
        state(self, lit, true);
        state(self, !lit, false);
        lit
    }

    fn distinct(&mut self, when: Lit, truth: Expr, items: &[(Expr, Expr)], holds: bool) {
        let mut takers = Vec::with_capacity(items.len() * items.len().min(32));
        let mut certain = 0;
        for &(guard, number) in items {
            let Some(cases) = self.cases(number) else { return self.evaluate(when, truth, 1..=1, holds) };
            let guard = self.literal(guard);
            certain += usize::from(guard == Lit::TRUE);
            for &(value, lit) in cases.iter() {
                let taken =
                    if guard == Lit::TRUE { self.network.simplified(lit) } else { self.network.both(guard, lit) };
                takers.extend((taken != Lit::FALSE).then_some((value, taken)));
            }
        }
        takers.sort_unstable_by_key(|&(value, _)| value);
        let by_value = takers.chunk_by(|a, b| a.0 == b.0).map(|same| same.iter().map(|&(_, lit)| lit));
        if !holds {
            let repeats: Vec<Lit> = by_value.map(|same| !self.count_is(&same.collect::<Vec<_>>(), 0..=1)).collect();
            return self.network.clause(repeats.into_iter().chain([!when]));
        }
        let values = by_value.clone().count();
        let is_full = certain >= values && self.control.fires(Technique::Pigeonhole);
        if is_full && certain > values {
            return self.network.assert(!when);
        }
        for same in by_value {
            if self.is_stopped() {
                return;
            }
            match (when, is_full) {
                (Lit::TRUE, true) => self.network.group(Quota::ExactlyOne, same),
                (_, is_full) => self.count_within(when, &same.collect::<Vec<_>>(), i64::from(is_full)..=1, true),
            }
        }
    }

    /// The fallback for what is too large to spell out.
    fn evaluate(&mut self, when: Lit, number: Expr, range: RangeInclusive<i64>, inside: bool) {
        if !self.is_stopped() {
            self.add_global(when, GlobalRule::Opaque(Opaque::new(self.exprs, RangeClaim { number, range, inside })));
        }
    }

    fn add_global(&mut self, when: Lit, rule: GlobalRule) {
        let when = self.network.simplified(when);
        if when != Lit::FALSE {
            self.network.add_global(Global { when, rule });
        }
    }
}
