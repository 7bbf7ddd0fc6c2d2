//! Tests the exchanges that `analysis` proposes.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use ahash::AHashMap;
use itertools::Itertools;
use num_bigint::BigInt;

use super::{Interchanges, Swap};
use crate::analysis::interchange::{Axis, Indices};
use crate::encode::frontier::Setback;
use crate::encode::frontier::automata::Automaton;
use crate::encode::frontier::diagrams::{Diagrams, NodeId, Renaming};
use crate::encode::frontier::order::Order;
use crate::encode::frontier::rules::{Rules, ShapeRule};
use crate::model::{Expr, Model, ValueSet, VarId};
use crate::util::Lists;

/// A value or an index is tried against the last members of this many classes.
const TRIES: usize = 4;

pub struct Finder<'a> {
    model: &'a Model,
    rules: &'a Rules,
    order: &'a Order,
    indices: Indices,
}

/// The automata that an exchange must keep.
struct Subjects<'a> {
    automata: &'a [Automaton],
    by_root: AHashMap<(NodeId, bool), usize>,
    /// For each turn.
    readers: Lists<usize>,
}

impl<'a> Finder<'a> {
    pub fn new(model: &'a Model, rules: &'a Rules, order: &'a Order) -> Self {
        Self { model, rules, order, indices: Indices::of(model) }
    }

    pub fn find(&self, automata: &[Automaton], diagrams: &mut Diagrams) -> Result<Interchanges, Setback> {
        let reads = automata.iter().enumerate().flat_map(|(at, it)| it.turns.iter().map(move |&t| (t as usize, at)));
        let by_root = automata.iter().enumerate().map(|(at, it)| ((it.root, it.is_measure), at)).collect();
        let subjects = Subjects { automata, by_root, readers: Lists::grouped(self.order.decided(), reads) };
        let mut found = Interchanges::default();
        for axis in self.indices.axes(self.model) {
            // The last member of each, and how many it has.
            let mut classes = Vec::<(usize, u32)>::new();
            for member in 0..axis.len() {
                let mut size = 1;
                for at in (0..classes.len()).rev().take(TRIES) {
                    let renaming = self.renaming(&axis, [classes[at].0, member]);
                    if let Some(swap) = self.test(renaming, &subjects, diagrams)? {
                        size += classes.remove(at).1;
                        let bits = f64::from(size).log2();
                        found.bits += bits;
                        found.swaps.push(Swap { bits, ..swap });
                        break;
                    }
                }
                classes.push((member, size));
            }
            let noun = if matches!(axis, Axis::Values(..)) { "values" } else { "indices" };
            found.classes.extend(classes.iter().filter(|it| it.1 > 1).map(|(_, size)| format!("{size} {noun}")));
        }
        Ok(found)
    }

    fn turn(&self, var: VarId) -> u32 {
        self.order.turns[var.index()]
    }

    fn values(&self, turn: u32) -> &ValueSet {
        &self.rules.values[self.order.vars[turn as usize].index()]
    }

    /// A variable that cannot take part stays as it is, and the test of the rules says whether that matters.
    fn renaming(&self, axis: &Axis, members: [usize; 2]) -> Renaming {
        let mut renaming = Renaming::default();
        match axis {
            Axis::Values(vars, _) => {
                for turn in vars.iter().map(|&var| self.turn(var)) {
                    let option = |member: usize| self.values(turn).iter().position(|value| value as usize == member);
                    if let [Some(a), Some(b)] = members.map(option) {
                        renaming.options.insert(turn, [a, b]);
                    }
                }
            }
            Axis::Indices(roles, slices) => {
                for &var in &slices[members[0]].1 {
                    if let Some(image) = self.indices.image(var, *roles, members.map(|member| slices[member].0)) {
                        self.pair(&mut renaming, self.turn(var), self.turn(image));
                    }
                }
            }
        }
        renaming
    }

    fn pair(&self, renaming: &mut Renaming, a: u32, b: u32) {
        if a != b && !renaming.changes(a) && !renaming.changes(b) && self.values(a) == self.values(b) {
            renaming.exchange(a, b);
        }
    }

    /// `None` unless it holds for the latter half of the sweep.
    fn test(&self, mut renaming: Renaming, on: &Subjects, diagrams: &mut Diagrams) -> Result<Option<Swap>, Setback> {
        diagrams.spend(renaming.changed().count())?;
        // Slices that are swept one after the other are never half done together.
        if renaming.options.is_empty() && parted(&renaming).len() < 2 {
            return Ok(None);
        }
        self.carry_helpers(&mut renaming, diagrams)?;
        let latest = self.order.decided() as u32 / 2;
        let (mut from, mut automata) = (self.last_uneven_cost(&renaming).map_or(0, |turn| turn + 1), AHashMap::new());
        let changed = renaming.changed().flat_map(|turn| &on.readers[turn as usize]).copied();
        for at in changed.sorted_by_key(|&at| (Reverse(on.automata[at].turns[0]), at)).dedup().collect_vec() {
            let automaton = &on.automata[at];
            if from > latest {
                return Ok(None);
            }
            if automata.contains_key(&at) {
                continue;
            }
            let image = (diagrams.renamed(automaton.root, &mut renaming)?, automaton.is_measure);
            match on.by_root.get(&image).filter(|&other| !automata.contains_key(other)) {
                Some(&other) => automata.extend([(at, other), (other, at)]),
                None => {
                    // Nothing is left of a rule that has been met, as that new values come in order soon is.
                    from = from.max(diagrams.first_to_meet(automaton.root).saturating_add(1));
                    automata.insert(at, at);
                }
            }
        }
        let (parted, shapes) = (parted(&renaming), Vec::new());
        let mut swap = Swap { parted, renaming, automata, shapes, from, bits: 0.0, has_acted: false };
        self.carry_shapes(&mut swap, latest, diagrams)?;
        Ok((swap.from <= latest).then_some(swap))
    }

    /// A helper goes to the one that stands for the image of its expression.
    fn carry_helpers(&self, renaming: &mut Renaming, diagrams: &mut Diagrams) -> Result<(), Setback> {
        let mut defined = Vec::new();
        for (helper, var) in self.rules.helpers.iter().zip(self.model.variables.len() as u32..) {
            diagrams.spend(1)?;
            if let Some(expr) = helper.stands_for {
                defined.push((diagrams.of(expr)?, self.turn(VarId(var)), helper));
            }
        }
        let by_node: AHashMap<NodeId, u32> = defined.iter().map(|&(node, turn, _)| (node, turn)).collect();
        for (node, turn, helper) in defined {
            if helper.after.iter().any(|&var| renaming.changes(self.turn(var)))
                && let Some(&image) = by_node.get(&diagrams.renamed(node, renaming)?)
            {
                self.pair(renaming, turn, image);
            }
        }
        renaming.forget_images();
        Ok(())
    }

    /// The last turn whose values do not cost what their images do.
    fn last_uneven_cost(&self, renaming: &Renaming) -> Option<u32> {
        let mut costs = AHashMap::<u32, Vec<BigInt>>::new();
        let measure = &self.rules.measure;
        for (factor, term) in measure.parts() {
            let turn = self.rules.exprs.sole_var(term).map(|var| self.turn(var));
            let Some(turn) = turn.filter(|&turn| renaming.changes(turn)) else { continue };
            let own = costs.entry(turn).or_insert_with(|| vec![measure.fold([]); self.values(turn).len() as usize]);
            for (cost, value) in own.iter_mut().zip(self.values(turn).iter()) {
                *cost = measure.fold([cost.clone(), BigInt::from(factor) * self.rules.value_when(term, value)]);
            }
        }
        let is_uneven = |&(&turn, own): &(&u32, &Vec<BigInt>)| {
            let mut image = own.clone();
            renaming.permute(turn, &mut image);
            costs.get(&renaming.turn(turn)) != Some(&image)
        };
        costs.iter().filter(is_uneven).map(|(&turn, _)| turn.max(renaming.turn(turn))).max()
    }

    fn carry_shapes(&self, swap: &mut Swap, latest: u32, diagrams: &mut Diagrams) -> Result<(), Setback> {
        let shapes = &self.rules.shapes;
        let mut is_paired = vec![false; shapes.len()];
        for a in 0..shapes.len() {
            if swap.from > latest || is_paired[a] {
                continue;
            }
            let mut best = (u32::MAX, a);
            for b in (a..shapes.len()).filter(|&b| !is_paired[b] && shapes[a].is_like(&shapes[b])) {
                best = best.min((self.agree_from(&shapes[a], &shapes[b], &mut swap.renaming, diagrams)?, b));
            }
            is_paired[best.1] = true;
            swap.from = swap.from.max(best.0);
            swap.shapes.extend((best.1 != a).then_some([a, best.1]));
        }
        Ok(())
    }

    /// The first layer after which one shape is the image of the other, and both are swept alike.
    fn agree_from(
        &self,
        a: &ShapeRule,
        b: &ShapeRule,
        renaming: &mut Renaming,
        diagrams: &mut Diagrams,
    ) -> Result<u32, Setback> {
        let exprs = &self.rules.exprs;
        let graphs = [a, b].map(|rule| exprs.as_graph(rule.graph));
        let [ends, other_ends] = graphs.map(|graph| graph.edges.iter().map(|edge| edge.ends));
        if graphs[0].points.len() != graphs[1].points.len() || !ends.eq(other_ends) {
            return Ok(u32::MAX);
        }
        let truths = |rule: &ShapeRule| {
            let mut truths: Vec<Expr> = rule.remarks.iter().map(|remark| remark.1).chain([rule.claim]).collect();
            exprs[rule.graph].for_each_operand(|truth| truths.push(truth));
            truths
        };
        let mut from = 0;
        for (own, other) in truths(a).into_iter().zip(truths(b)) {
            diagrams.spend(1)?;
            let (node, other_node) = (diagrams.of(own)?, diagrams.of(other)?);
            match exprs.sole_var(own) {
                var if var != exprs.sole_var(other) => return Ok(u32::MAX),
                _ if diagrams.renamed(node, renaming)? == other_node => {}
                Some(var) => from = from.max(self.turn(var).max(renaming.turn(self.turn(var))) + 1),
                None => return Ok(u32::MAX),
            }
        }
        Ok(from)
    }
}

fn parted(renaming: &Renaming) -> Vec<RangeInclusive<u32>> {
    let spans = renaming.turns.iter().map(|(&a, &b)| (a + 1, b)).filter(|(first, last)| first <= last).sorted();
    let merged = spans.coalesce(|a, b| if b.0 <= a.1 + 1 { Ok((a.0, a.1.max(b.1))) } else { Err((a, b)) });
    merged.map(|(first, last)| first..=last).collect()
}
