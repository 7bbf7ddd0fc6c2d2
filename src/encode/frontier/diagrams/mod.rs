//! Expressions as reduced, ordered multi-valued decision diagrams (Bryant, "Graph-Based Algorithms for Boolean Function
//! Manipulation", 1986).
//!
//! A node is what an expression still depends on once the earlier variables are decided. Equal remainders are one
//! node, so a diagram is the minimal automaton of its expression.

mod fold;
mod renaming;
mod running;

use ahash::AHashSet;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use fold::{Fold, Folded};
pub use renaming::Renaming;

use super::Setback;
use super::order::Order;
use super::rows::Rows;
use super::rules::Rules;
use crate::analysis::automata::RunsAutomaton;
use crate::control::Control;
use crate::model::{Expr, Node, divide};

pub type NodeId = u32;

pub const FALSE: NodeId = 0;
pub const TRUE: NodeId = 1;

/// The turn of a leaf.
const NEVER: u32 = u32::MAX;

pub struct Diagrams<'a> {
    pub rules: &'a Rules,
    pub order: &'a Order,
    control: &'a Control,
    /// The turn of the node's variable, then a child for each value that it may take; or `NEVER`, then a number.
    nodes: Rows,
    /// For each expression.
    built: Vec<Option<NodeId>>,
    /// How many more children may be worked out.
    pub allowance: usize,
}

impl<'a> Diagrams<'a> {
    pub fn new(rules: &'a Rules, order: &'a Order, allowance: usize, control: &'a Control) -> Self {
        let built = vec![None; rules.exprs.node_count()];
        let mut diagrams = Self { rules, order, control, nodes: Rows::default(), built, allowance };
        diagrams.nodes.intern(&[NEVER, 0, 0]);
        diagrams.nodes.intern(&[NEVER, 1, 0]);
        diagrams
    }

    #[inline]
    pub fn turn(&self, node: NodeId) -> u32 {
        self.nodes.get(node)[0]
    }

    /// None for a leaf.
    pub fn children(&self, node: NodeId) -> &[NodeId] {
        if self.turn(node) == NEVER { &[] } else { &self.nodes.get(node)[1..] }
    }

    /// Where `node` leads when the variable of `turn` takes the value at `option` among those that it may take.
    #[inline]
    pub fn after(&self, node: NodeId, turn: u32, option: usize) -> NodeId {
        let row = self.nodes.get(node);
        if row[0] == turn { row[1 + option] } else { node }
    }

    #[inline]
    pub fn number(&self, node: NodeId) -> Option<i64> {
        if let [NEVER, low, high] = *self.nodes.get(node) { Some(join(low, high)) } else { None }
    }

    /// The turns that a diagram reads, in order, and how many nodes it has.
    pub fn extent(&self, root: NodeId) -> (Vec<u32>, usize) {
        let nodes = self.inner_nodes(root);
        let mut turns = nodes.iter().map(|&node| self.turn(node)).collect_vec();
        turns.sort_unstable();
        turns.dedup();
        (turns, nodes.len())
    }

    /// The first turn after which a truth can be certain.
    pub fn first_to_meet(&self, root: NodeId) -> u32 {
        let nodes = self.inner_nodes(root).into_iter().filter(|&node| self.children(node).contains(&TRUE));
        nodes.map(|node| self.turn(node)).min().unwrap_or(NEVER)
    }

    fn inner_nodes(&self, root: NodeId) -> SmallVec<[NodeId; 16]> {
        /// Most diagrams are so small that a list is the quickest set.
        const FEW: usize = 16;
        let (mut found, mut seen) = (SmallVec::from_iter((self.turn(root) != NEVER).then_some(root)), AHashSet::new());
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            for &child in self.children(node).iter().filter(|&&child| self.turn(child) != NEVER) {
                if !found[..found.len().min(FEW)].contains(&child) && (found.len() < FEW || seen.insert(child)) {
                    found.push(child);
                }
            }
            next += 1;
        }
        found
    }

    /// How many values the variable of a turn may take.
    fn options(&self, turn: u32) -> usize {
        self.rules.values[self.order.vars[turn as usize].index()].len() as usize
    }

    fn leaf(&mut self, number: i64) -> NodeId {
        match split(number) {
            [truth @ (FALSE | TRUE), 0] => truth,
            [low, high] => self.nodes.intern(&[NEVER, low, high]),
        }
    }

    fn branch(&mut self, row: &[u32]) -> NodeId {
        if row[1..].iter().all_equal() { row.get(1).copied().unwrap_or(FALSE) } else { self.nodes.intern(row) }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Setback> {
        const ASK_EVERY: usize = 1 << 19;
        let Some(left) = self.allowance.checked_sub(work) else {
            self.allowance = 0;
            return Err(Setback::TooLarge(None));
        };
        if left / ASK_EVERY != self.allowance / ASK_EVERY {
            self.control.room_for(32 * ASK_EVERY.max(work) as u64)?;
        }
        self.allowance = left;
        Ok(self.control.check()?)
    }

    pub fn of(&mut self, expr: Expr) -> Result<NodeId, Setback> {
        if let Some(node) = self.built[expr.index()] {
            return Ok(node);
        }
        let node = self.build(expr)?;
        self.built[expr.index()] = Some(node);
        Ok(node)
    }

    pub fn both(&mut self, a: NodeId, b: NodeId) -> Result<NodeId, Setback> {
        let absorb = |_, _, _| Folded::Open(1);
        self.fold(&[a, b], Fold { decisive: Some(FALSE), ..Fold::new(1, &absorb) })
    }

    fn build(&mut self, expr: Expr) -> Result<NodeId, Setback> {
        use Folded::{Known, Open};
        let rules = self.rules;
        if let Some(var) = rules.exprs.sole_var(expr) {
            let values = &rules.values[var.index()];
            self.spend(values.len() as usize)?;
            let mut row = vec![self.order.turns[var.index()]];
            row.extend(values.iter().map(|value| self.leaf(rules.value_when(expr, value))));
            return Ok(self.branch(&row));
        }
        let node = &rules.exprs[expr];
        let mut operands = Vec::new();
        node.for_each_operand(|operand| operands.push(operand));
        let pair = |combine: fn(i64, i64) -> i64| move |at, a, b| Open(if at == 0 { b } else { combine(a, b) });
        match node {
            Node::Const(number) => Ok(self.leaf(*number)),
            Node::Not(_) => self.in_order(&operands, &|_, _, a| Known(1 - a)),
            Node::Abs(_) => self.in_order(&operands, &|_, _, a| Known(a.wrapping_abs())),
            Node::Lookup(_, table) => self.in_order(&operands, &|_, _, index| Known(table[index as usize])),
            Node::Iff(..) => self.in_order(&operands, &pair(|a, b| (a == b).into())),
            Node::Mul(..) => self.in_order(&operands, &pair(i64::wrapping_mul)),
            Node::Div(..) => self.in_order(&operands, &pair(|a, b| divide(a, b).0)),
            Node::Mod(..) => self.in_order(&operands, &pair(|a, b| divide(a, b).1)),
            Node::Min(_) => self.in_any_order(&operands, None, &pair(i64::min)),
            Node::Max(_) => self.in_any_order(&operands, None, &pair(i64::max)),
            Node::And(_) => self.in_any_order(&operands, Some(FALSE), &pair(i64::min)),
            Node::Or(_) => self.in_any_order(&operands, Some(TRUE), &pair(i64::max)),
            Node::Select(..) => self.in_order(&operands, &|at, index, value| match at {
                0 => Open(value),
                _ if at as i64 == index + 1 => Known(value),
                _ => Open(index),
            }),
            Node::Sum(sum) => self.sum(&sum.terms, sum.constant, None),
            Node::Within(number, min, max) => match &rules.exprs[*number] {
                Node::Sum(sum) => self.sum(&sum.terms, sum.constant, Some((*min, *max))),
                _ => self.sum(&[(1, *number)], 0, Some((*min, *max))),
            },
            Node::Runs(items, lengths) => self.runs(items, lengths),
            Node::Var(_)
            | Node::In(..)
            | Node::Distinct(_)
            | Node::Graph(_)
            | Node::Shape(..)
            | Node::Weighing(_)
            | Node::Region(..) => {
                unreachable!("{node:?} reads one variable, or was cut out of the rules")
            }
        }
    }

    fn all_of(&mut self, exprs: impl IntoIterator<Item = Expr>) -> Result<Vec<NodeId>, Setback> {
        exprs.into_iter().map(|expr| self.of(expr)).collect()
    }

    fn in_order(&mut self, operands: &[Expr], absorb: &dyn Fn(usize, i64, i64) -> Folded) -> Result<NodeId, Setback> {
        let operands = self.all_of(operands.iter().copied())?;
        self.fold(&operands, Fold::new(0, absorb))
    }

    fn in_any_order(
        &mut self,
        operands: &[Expr],
        decisive: Option<NodeId>,
        absorb: &dyn Fn(usize, i64, i64) -> Folded,
    ) -> Result<NodeId, Setback> {
        let mut operands = self.all_of(operands.iter().copied())?;
        operands.sort_by_cached_key(|&operand| self.turns(operand).last().copied());
        if let Some(chained) = decisive.and_then(|decisive| self.chain(&operands, decisive)) {
            return Ok(chained);
        }
        self.fold(&operands, Fold { decisive, ..Fold::new(0, absorb) })
    }

    /// "And" or "or" of tests of different variables, in order. Most rules are such, and need no states.
    fn chain(&mut self, tests: &[NodeId], decisive: NodeId) -> Option<NodeId> {
        let is_test = |&node: &NodeId| node > TRUE && self.children(node).iter().all(|&child| child <= TRUE);
        (tests.iter().all(is_test) && tests.is_sorted_by(|&a, &b| self.turn(a) < self.turn(b))).then_some(())?;
        tests.iter().rev().copied().reduce(|rest, test| {
            let mut row = SmallVec::<[u32; 8]>::from(self.nodes.get(test));
            row[1..].iter_mut().filter(|child| **child != decisive).for_each(|child| *child = rest);
            self.branch(&row)
        })
    }

    fn turns(&self, root: NodeId) -> SmallVec<[u32; 4]> {
        match self.children(root) {
            [] => SmallVec::new(),
            children if children.iter().all(|&child| self.turn(child) == NEVER) => smallvec![self.turn(root)],
            _ => self.extent(root).0.into(),
        }
    }

    /// A sum; or whether it lies within limits, which is known as soon as the remaining terms cannot change it.
    fn sum(&mut self, terms: &[(i64, Expr)], constant: i64, limits: Option<(i64, i64)>) -> Result<NodeId, Setback> {
        let nodes = self.all_of(terms.iter().map(|term| term.1))?;
        let mut terms = terms.iter().zip(nodes).collect_vec();
        terms.sort_by_cached_key(|&(_, node)| self.turns(node).last().copied());
        let mut to_come = vec![(0, 0); terms.len() + 1];
        for (at, &(&(factor, term), _)) in terms.iter().enumerate().rev() {
            let bounds = self.rules.exprs.bounds(term);
            let [a, b] = [bounds.min, bounds.max].map(|end| i128::from(end) * i128::from(factor));
            to_come[at] = (to_come[at + 1].0 + a.min(b), to_come[at + 1].1 + a.max(b));
        }
        let absorb = |at: usize, total: i64, value: i64| {
            let total = total.wrapping_add(terms[at].0.0.wrapping_mul(value));
            let (least, most) = (i128::from(total) + to_come[at + 1].0, i128::from(total) + to_come[at + 1].1);
            match limits {
                Some((min, max)) if most < min.into() || least > max.into() => Folded::Known(0),
                Some((min, max)) if least >= min.into() && most <= max.into() => Folded::Known(1),
                _ => Folded::Open(total),
            }
        };
        let operands = terms.iter().map(|term| term.1).collect_vec();
        self.fold(&operands, Fold::new(constant, &absorb))
    }

    fn runs(&mut self, items: &[Expr], lengths: &[u32]) -> Result<NodeId, Setback> {
        let mut operands = self.all_of(items.iter().copied())?;
        let mut lengths = lengths.to_vec();
        let mut turns = operands.iter().map(|&operand| self.turn(operand)).filter(|&turn| turn != NEVER);
        if turns.next() > turns.next_back() {
            operands.reverse();
            lengths.reverse();
        }
        let automaton = RunsAutomaton::new(&lengths);
        let absorb = |at: usize, state: i64, value: i64| match automaton.step(state, value) {
            Some(next) if at + 1 < items.len() => Folded::Open(next),
            last => Folded::Known(last.is_some_and(|last| automaton.accepts(last)).into()),
        };
        self.fold(&operands, Fold::new(0, &absorb))
    }
}

fn split(number: i64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

fn join(low: u32, high: u32) -> i64 {
    (i64::from(high) << 32) | i64::from(low)
}
