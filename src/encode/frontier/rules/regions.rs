//! All that is said of the regions of one graph becomes one rule: a ledger, and remarks that feed it.
//!
//! A rule about one part is a *demand* on it, and one about two points says when they must be apart or together. A
//! number that is taken over all parts is an *account*. Anything else is guessed, and the guess is demanded.

use std::collections::HashMap;
use std::sync::Arc;

use ahash::{AHashMap, RandomState};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::{Cutter, Helper, LARGEST_HELPER, Local, Remark, ShapeRule};
use crate::analysis::Aggregate;
use crate::analysis::regions::{self, Mention, Mentions, OverParts};
use crate::control::Stop;
use crate::encode::frontier::graph::ledger::{Closing, Ledger, MOST_DEMANDS, Questions};
use crate::encode::frontier::graph::{ShapeKind, SharedLedger};
use crate::model::{Combine, Expr, Exprs, Model, Node, Reads, Shape, ValueSet, VarId};
use crate::technique::Technique;

/// The balance of an account is chosen once, in the last step.
const LARGEST_BALANCE: u64 = 1 << 16;
/// A variable that remarks on more points than this is not near them all.
const NEIGHBOURHOOD: usize = 9;

pub struct Regions {
    /// `None` if the model has no regions.
    mentions: Option<Mentions>,
    /// For each graph, how many pairs are asked about.
    pairs: HashMap<Expr, usize>,
    /// By the graph as it was written.
    drafts: IndexMap<Expr, Draft, RandomState>,
}

struct Draft {
    rule: ShapeRule,
    /// For each point, a variable that is decided when the sweep comes to it.
    homes: Vec<Option<VarId>>,
    /// These and the next two are read at point 0.
    totals: IndexSet<Expr, RandomState>,
    demands: IndexSet<Expr, RandomState>,
    closings: Vec<(Combine, Expr, VarId)>,
}

impl Regions {
    pub fn of(model: &Model) -> Self {
        let has_any =
            model.exprs.nodes().any(|node| matches!(node, Node::Region(..) | Node::Shape(_, Shape::Reach(..))));
        let pairs = if has_any { regions::pairs(model).into_iter().counts_by(|pair| pair.0) } else { HashMap::new() };
        Self { mentions: has_any.then(Mentions::default), pairs, drafts: IndexMap::default() }
    }
}

impl Cutter<'_> {
    fn mentions(&mut self) -> (&mut Mentions, &mut Exprs) {
        (self.regions.mentions.get_or_insert_default(), &mut self.rules.exprs)
    }

    fn mention(&mut self, expr: Expr) -> Reads<Mention> {
        self.regions.mentions.as_mut().map_or(Reads::Nothing, |mentions| mentions.of(&self.rules.exprs, expr))
    }

    fn draft(&mut self, graph: Expr) -> Result<&mut Draft, Stop> {
        let simple = self.simple_graph(graph)?;
        let (exprs, source) = (&self.rules.exprs, self.source);
        Ok(self.regions.drafts.entry(graph).or_insert_with(|| {
            let graph = exprs.as_graph(simple);
            let mut homes = graph.points.iter().map(|&point| exprs.sole_var(point)).collect_vec();
            for edge in &graph.edges {
                edge.ends
                    .iter()
                    .for_each(|&end| homes[end as usize] = homes[end as usize].or(exprs.sole_var(edge.present)));
            }
            let (totals, closings) = Default::default();
            let (rule, demands) =
                (ShapeRule::new(simple, ShapeKind::Regions, source), IndexSet::from_iter([Expr::TRUE]));
            Draft { rule, homes, totals, demands, closings }
        }))
    }

    fn remark(&mut self, graph: Expr, remark: Remark, number: Expr) -> Result<(), Stop> {
        let number = self.simple(number)?;
        if !self.is_simple(number) {
            self.refuse();
        } else if number != Expr::FALSE {
            self.draft(graph)?.rule.remarks.push((remark, number));
        }
        Ok(())
    }

    /// Returns whether the truth is one that remarks can keep.
    pub(super) fn require_of_regions(&mut self, truth: Expr) -> Result<bool, Stop> {
        match self.mention(truth) {
            Reads::One(Mention::Point(graph, point)) => self.demand(graph, point, truth),
            Reads::One(Mention::Pair(pair)) if let Node::Shape(graph, Shape::Reach(a, b)) = self.rules.exprs[pair] => {
                let (mentions, exprs) = self.mentions();
                let [must_meet, must_not] = mentions.cofactors(exprs, truth, pair).map(|holds| exprs.not(holds));
                self.remark(graph, Remark::Together([a, b]), must_meet)?;
                self.remark(graph, Remark::Apart([a, b]), must_not)?;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// The truth's other operands choose among demands that read only totals.
    fn demand(&mut self, graph: Expr, point: u32, truth: Expr) -> Result<bool, Stop> {
        let (mentions, exprs) = self.mentions();
        let [totals, others] = mentions.leaves(exprs, truth);
        let ranges = others.iter().map(|&other| exprs.bounds(other)).collect_vec();
        let sizes = ranges.iter().map(|range| range.max.abs_diff(range.min).saturating_add(1));
        if sizes.fold(1, u64::saturating_mul) > LARGEST_HELPER {
            return Ok(false);
        }
        let floors = totals.iter().map(|&total| own_floor(exprs, total)).collect_vec();
        let mut demands = Vec::new();
        for values in ranges.iter().map(|range| range.min..=range.max).multi_cartesian_product() {
            let constants = others.iter().zip(values).map(|(&other, value)| (other, exprs.constant(value)));
            let mut done: AHashMap<_, _> = constants.chain(totals.iter().map(|&total| (total, total))).collect();
            let asked = exprs.substitute(truth, &mut done, &mut |_, _| None);
            let asked = if asked == Expr::TRUE { asked } else { exprs.and(floors.iter().copied().chain([asked])) };
            demands.push(mentions.template(exprs, asked));
        }
        let code = others.iter().zip(&ranges).fold(Expr::FALSE, |code, (&other, range)| {
            exprs.sum([(range.max - range.min + 1, code), (1, other)], -range.min)
        });
        let present = exprs.as_graph(graph).points[point as usize];
        let if_absent = (present != Expr::TRUE).then(|| {
            let empty = mentions.replace(exprs, truth, |_, expr| totals.contains(&expr).then_some(Expr::FALSE));
            exprs.or([present, empty])
        });
        if_absent.map_or(Ok(()), |rule| self.require(rule))?;
        let mut numbers = Vec::new();
        for demand in demands {
            let (number, is_new) = self.draft(graph)?.demands.insert_full(demand);
            if number >= MOST_DEMANDS {
                self.refuse();
                return Ok(true);
            }
            if is_new {
                self.keep_totals(graph, demand)?;
            }
            numbers.push(number as i64);
        }
        let which = self.rules.exprs.lookup(code, &numbers);
        self.remark(graph, Remark::Demand(point), which)?;
        Ok(true)
    }

    /// Sees to it that the ledger has the totals that a question reads.
    fn keep_totals(&mut self, graph: Expr, question: Expr) -> Result<(), Stop> {
        let (mentions, exprs) = self.mentions();
        let [totals, _] = mentions.leaves(exprs, question);
        for total in totals {
            let ((number, true), Node::Region(weighing, _)) =
                (self.draft(graph)?.totals.insert_full(total), self.rules.exprs[total].clone())
            else {
                continue;
            };
            let weighing = self.rules.exprs.as_weighing(weighing).clone();
            for (&weight, point) in weighing.weights.iter().zip(0..) {
                for piece in pieces(&mut self.rules.exprs, weighing.combine, weight) {
                    self.remark(graph, Remark::Weight(point, number), piece)?;
                }
            }
        }
        Ok(())
    }

    /// `None` unless the expression is itself a question about regions.
    pub(super) fn lower_regions(&mut self, expr: Expr) -> Result<Option<Expr>, Stop> {
        let bounds = self.rules.exprs.bounds(expr);
        let after = match (self.mention(expr), self.rules.exprs[expr].clone()) {
            (Reads::Many, _) => return self.with_balances(expr)?.map(|rest| self.lower(rest)).transpose(),
            (_, Node::Shape(graph, Shape::Reach(a, b))) => {
                let Draft { rule, homes, .. } = self.draft(graph)?;
                let (simple, homes) = (rule.graph, [a, b].map(|end| homes[end as usize]));
                let (exprs, pairs) = (&self.rules.exprs, self.regions.pairs.get(&graph).copied().unwrap_or(0));
                // Early guesses about all pairs would be many more than the partitions that they describe.
                match pairs > exprs.as_graph(simple).edges.len() + exprs.as_graph(simple).points.len() / 2 {
                    true => exprs.support([simple]),
                    false => homes.into_iter().flatten().collect(),
                }
            }
            (_, Node::Region(..)) if bounds.max.abs_diff(bounds.min) >= LARGEST_HELPER => {
                self.refuse();
                return Ok(Some(self.rules.exprs.constant(bounds.min)));
            }
            (Reads::One(Mention::Point(graph, point)), _) if bounds.max.abs_diff(bounds.min) < LARGEST_HELPER => {
                let (mentions, exprs) = self.mentions();
                if !mentions.leaves(exprs, expr)[1].is_empty() {
                    return Ok(None);
                }
                Vec::from_iter(self.draft(graph)?.homes[point as usize])
            }
            _ => return Ok(None),
        };
        let (guess, is_right) = self.guess(expr, after);
        if is_right != Expr::TRUE && !self.require_of_regions(is_right)? {
            self.refuse();
        }
        Ok(Some(guess))
    }

    /// A helper for a number of few values, and the truth that it is right.
    fn guess(&mut self, number: Expr, after: Vec<VarId>) -> (Expr, Expr) {
        let bounds = self.rules.exprs.bounds(number);
        let helper = self.add_helper(bounds.max.abs_diff(bounds.min) as u32 + 1, after, None);
        self.tie(helper, number)
    }

    /// The same number, with a helper for each sum or extreme over all parts among its operands; `None` if it has none.
    pub(super) fn with_balances(&mut self, expr: Expr) -> Result<Option<Expr>, Stop> {
        if self.mention(expr) != Reads::Many || !self.control.allows(Technique::ClosingTotals) {
            return Ok(None);
        }
        let (mentions, exprs) = self.mentions();
        let Some((aggregate, operands)) = Aggregate::of(exprs, expr) else { return Ok(None) };
        let families = OverParts::among(exprs, mentions, &operands);
        let (mut left, mut accounts) = (operands.into_iter().map(Some).collect_vec(), Vec::new());
        for OverParts { graph, off, each, members } in families {
            let Some(weight) = aggregate.weight(exprs, off, each) else { continue };
            let times = |combine| if combine == Combine::Sum { members.len() as u64 } else { 1 };
            let largest = exprs.bounds(weight).max.unsigned_abs().max(exprs.bounds(weight).min.unsigned_abs());
            let most = largest.saturating_mul(if aggregate == Aggregate::Sum { times(Combine::Sum) } else { 1 });
            if most >= LARGEST_BALANCE || !mentions.leaves(exprs, weight)[1].is_empty() {
                continue;
            }
            members.iter().for_each(|member| left[member.0] = None);
            left.push(Some(aggregate.operand(exprs, (members.len(), off), vec![weight], |exprs, combine, shares| {
                let var = exprs.new_var((exprs.bounds(shares[0]).max as u64 * times(combine)) as u32 + 1);
                accounts.push((graph, combine, shares[0], var));
                exprs.var(var)
            })));
        }
        if accounts.is_empty() {
            return Ok(None);
        }
        let rest = aggregate.build(exprs, left.into_iter().flatten().collect());
        self.control.record(Technique::ClosingTotals);
        for &(.., var) in &accounts {
            self.rules.helpers.push(Helper { after: Vec::new(), is_last: true, stands_for: None });
            self.rules.values.push(ValueSet::range(0..self.rules.exprs.domain_size(var)));
        }
        for (graph, combine, share, var) in accounts {
            self.keep_totals(graph, share)?;
            let (balance, draft) = (self.rules.exprs.var(var), self.draft(graph)?);
            let Ok(account) = u8::try_from(draft.closings.len()) else {
                self.refuse();
                break;
            };
            draft.rule.remarks.push((Remark::Balance(account), balance));
            draft.closings.push((combine, share, var));
        }
        Ok(Some(rest))
    }

    pub(super) fn finish_regions(&mut self) -> Result<(), Stop> {
        for mut draft in std::mem::take(&mut self.regions.drafts).into_values() {
            self.source = draft.rule.source;
            self.bring_remarks_near(&mut draft);
            let Draft { mut rule, totals, demands, closings, .. } = draft;
            let closing = |(combine, share, var): (Combine, Expr, VarId)| Closing {
                combine,
                share,
                most: self.rules.values[var.index()].iter().last().unwrap_or(0),
            };
            let closings = closings.into_iter().map(closing).collect_vec();
            let has_pairs = rule.remarks.iter().any(|it| matches!(it.0, Remark::Apart(_) | Remark::Together(_)));
            rule.may_forget = self.control.allows(Technique::SettledParts);
            let (totals, demands) = (&Vec::from_iter(totals), &Vec::from_iter(demands));
            let questions =
                Questions { totals, demands, closings: &closings, may_settle: rule.may_forget && !has_pairs };
            let ledger = match self.rules.refused {
                None => Ledger::new(&self.rules.exprs, &questions, self.control)?,
                Some(_) => None,
            };
            let Some(ledger) = ledger else {
                self.refuse();
                break;
            };
            if ledger.settled.is_some() || rule.may_forget && closings.is_empty() {
                self.control.record(Technique::SettledParts);
            }
            let known = self.rules.shapes.iter().filter_map(|other| other.ledger.as_ref()).find(|it| *it.0 == ledger);
            rule.ledger = Some(known.cloned().unwrap_or_else(|| SharedLedger(Arc::new(ledger))));
            self.rules.shapes.push(rule);
        }
        Ok(())
    }

    /// A point is on the frontier whenever there is a remark on it. So one that reads a variable which is common to many
    /// points reads a helper of its own instead.
    fn bring_remarks_near(&mut self, draft: &mut Draft) {
        let reader = |exprs: &Exprs, (remark, number): (Remark, Expr)| {
            exprs.sole_var(number).zip(remark.points().first().copied())
        };
        let readers = draft.rule.remarks.iter().filter_map(|&it| reader(&self.rules.exprs, it)).unique();
        let readers = readers.counts_by(|(var, _)| var);
        for remark in &mut draft.rule.remarks {
            let bounds = self.rules.exprs.bounds(remark.1);
            if let Some((var, point)) = reader(&self.rules.exprs, *remark)
                && readers[&var] > NEIGHBOURHOOD
                && bounds.max.abs_diff(bounds.min) < LARGEST_HELPER
            {
                let (guess, holds) = self.guess(remark.1, Vec::from_iter(draft.homes[point as usize]));
                self.rules.locals.push(Local { holds, source: self.source });
                remark.1 = guess;
            }
        }
    }
}

/// A maximum is at least the weight of its own point. To say so leaves fewer demands that differ.
fn own_floor(exprs: &mut Exprs, total: Expr) -> Expr {
    let Node::Region(weighing, point) = exprs[total] else { return Expr::TRUE };
    let weighing = exprs.as_weighing(weighing);
    let floor = if weighing.combine == Combine::Max { exprs.bounds(weighing.weights[point as usize]).min } else { 0 };
    exprs.within(total, floor, i64::MAX)
}

/// Weights that combine to this one, so that each can be taken in when its own variable is decided.
fn pieces(exprs: &mut Exprs, combine: Combine, weight: Expr) -> Vec<Expr> {
    match (combine, Aggregate::of(exprs, weight)) {
        (Combine::Sum, Some((Aggregate::Sum, all))) | (Combine::Max, Some((Aggregate::Or | Aggregate::Max, all)))
            if exprs.sole_var(weight).is_none() && all.iter().all(|&piece| exprs.bounds(piece).min >= 0) =>
        {
            all
        }
        _ => vec![weight],
    }
}
