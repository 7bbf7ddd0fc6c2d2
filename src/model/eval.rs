//! What each node means: the slow, obvious evaluation that everything else is tested against.

use ahash::AHashMap;
use itertools::Itertools;
use num_integer::Integer;

use super::graph::DrawnGraph;
use super::{Expr, Exprs, Node, VarId};

impl Exprs {
    /// One node's value from the values of its variable or its operands.
    pub fn compute(&self, node: &Node, var: impl Fn(VarId) -> u32, of: &mut dyn FnMut(Expr) -> i64) -> i64 {
        match node {
            Node::Const(number) => *number,
            Node::Var(id) => var(*id).into(),
            Node::In(id, values) => values.contains(var(*id)).into(),
            Node::Not(a) => 1 - of(*a),
            Node::And(parts) => parts.iter().all(|&part| of(part) == 1).into(),
            Node::Or(parts) => parts.iter().any(|&part| of(part) == 1).into(),
            Node::Iff(a, b) => (of(*a) == of(*b)).into(),
            Node::Within(a, min, max) => (*min..=*max).contains(&of(*a)).into(),
            Node::Sum(sum) => sum
                .terms
                .iter()
                .fold(sum.constant, |total, &(factor, term)| total.wrapping_add(factor.wrapping_mul(of(term)))),
            Node::Mul(a, b) => of(*a).wrapping_mul(of(*b)),
            Node::Div(a, b) => divide(of(*a), of(*b)).0,
            Node::Mod(a, b) => divide(of(*a), of(*b)).1,
            Node::Abs(a) => of(*a).wrapping_abs(),
            Node::Min(parts) => parts.iter().map(|&part| of(part)).min().unwrap_or(0),
            Node::Max(parts) => parts.iter().map(|&part| of(part)).max().unwrap_or(0),
            Node::Lookup(index, table) => table[of(*index) as usize],
            Node::Select(index, options) => {
                let chosen = options[of(*index) as usize];
                of(chosen)
            }
            Node::Distinct(items) => {
                let present = items.iter().filter(|&&(guard, _)| of(guard) == 1).collect_vec();
                let values = present.iter().map(|&&(_, value)| of(value)).sorted_unstable();
                values.tuple_windows().all(|(a, b)| a != b).into()
            }
            Node::Runs(items, lengths) => {
                let stretches = items.iter().map(|&item| of(item)).dedup_with_count();
                let runs = stretches.filter(|&(_, item)| item == 1).map(|(length, _)| length as u32);
                runs.eq(lengths.iter().copied()).into()
            }
            Node::Graph(_) | Node::Weighing(_) => 0,
            Node::Region(weighing, point) => self.totals(*weighing, of)[*point as usize],
            Node::Shape(graph, shape) => self.as_graph(*graph).draw(|truth| of(truth) == 1).has(*shape).into(),
        }
    }

    /// The value of each `Region` node of a weighing.
    pub fn totals(&self, weighing: Expr, of: &mut dyn FnMut(Expr) -> i64) -> Vec<i64> {
        let weighing = self.as_weighing(weighing);
        self.as_graph(weighing.graph).draw(|truth| of(truth) == 1).totals(weighing, of)
    }

    pub fn as_weighing(&self, weighing: Expr) -> &super::Weighing {
        match &self[weighing] {
            Node::Weighing(weighing) => weighing,
            other => unreachable!("a region's operand is a weighing, not {other:?}"),
        }
    }

    /// The graph under a `Shape` node.
    pub fn as_graph(&self, graph: Expr) -> &super::Graph {
        match &self[graph] {
            Node::Graph(graph) => graph,
            other => unreachable!("a shape's operand is a graph, not {other:?}"),
        }
    }
}

/// The quotient, rounded down, and the remainder; both 0 if the divisor is.
pub fn divide(dividend: i64, divisor: i64) -> (i64, i64) {
    match divisor {
        0 => (0, 0),
        -1 => (dividend.wrapping_neg(), 0),
        _ => dividend.div_mod_floor(&divisor),
    }
}

/// Evaluates expressions in one state, each shared part once.
pub struct Evaluator<'a> {
    exprs: &'a Exprs,
    state: &'a [u32],
    values: AHashMap<Expr, i64>,
    graphs: AHashMap<Expr, DrawnGraph>,
    totals: AHashMap<Expr, Vec<i64>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(exprs: &'a Exprs, state: &'a [u32]) -> Self {
        Self { exprs, state, values: AHashMap::new(), graphs: AHashMap::new(), totals: AHashMap::new() }
    }

    pub fn holds(&mut self, truth: Expr) -> bool {
        self.value(truth) == 1
    }

    pub fn value(&mut self, expr: Expr) -> i64 {
        let (exprs, state) = (self.exprs, self.state);
        if let Some(var) = exprs.sole_var(expr)
            && exprs.facts[expr.index()].depth <= 1
        {
            return exprs.value_when(&exprs[expr], state[var.index()]);
        }
        if let Some(&value) = self.values.get(&expr) {
            return value;
        }
        let value = match &exprs[expr] {
            Node::Const(number) => return *number,
            Node::Shape(graph, shape) => {
                if !self.graphs.contains_key(graph) {
                    let drawn = exprs.as_graph(*graph).draw(|truth| self.holds(truth));
                    self.graphs.insert(*graph, drawn);
                }
                self.graphs[graph].has(*shape).into()
            }
            Node::Region(weighing, point) => {
                if !self.totals.contains_key(weighing) {
                    let totals = exprs.totals(*weighing, &mut |operand| self.value(operand));
                    self.totals.insert(*weighing, totals);
                }
                self.totals[weighing][*point as usize]
            }
            node => exprs.compute(node, |var| state[var.index()], &mut |operand| self.value(operand)),
        };
        self.values.insert(expr, value);
        value
    }
}
