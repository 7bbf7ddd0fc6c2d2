//! Hash-consed expressions over finite domains (Filliâtre and Conchon, "Type-Safe Modular Hash-Consing", 2006).
//!
//! Every expression is a whole number; a *truth* is one of the nodes that give 0 or 1. Expressions
//! are total. The compiler refuses any whose bounds leave 64 bits, so nothing overflows, not even
//! a sum's terms added in another order.
//!
//! The builders in `logic` and `arithmetic` keep one spelling for common things:
//! - A function of one variable is `In` (a truth), `Var`, a one-term `Sum` or a `Lookup` of `Var`,
//!   unless the domain is too large to tabulate. A two-valued variable is `In`, never `Var`.
//! - Negation is pushed inwards. `Not` stands only on `Within`, `Distinct`, `Runs` and `Shape`.
//! - `And`, `Or` and `Sum` are flat and sorted, and hold no constants and no repeats.

use std::collections::BinaryHeap;

use ahash::{AHashMap, RandomState};
use indexmap::IndexSet;

use super::{Edge, Graph, Shape, ValueSet, Weighing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VarId(pub u32);

impl VarId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A node of an `Exprs`. Operands are always smaller than the expressions that use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Expr(u32);

impl Expr {
    /// Also the number 0.
    pub const FALSE: Expr = Expr(0);
    /// Also the number 1.
    pub const TRUE: Expr = Expr(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<bool> for Expr {
    fn from(truth: bool) -> Self {
        Expr(truth.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(i64),
    /// The position of the variable's value in its domain, from 0.
    Var(VarId),
    /// Whether that position is in the set, which is neither empty nor the whole domain.
    In(VarId, ValueSet),
    Not(Expr),
    And(Box<[Expr]>),
    Or(Box<[Expr]>),
    Iff(Expr, Expr),
    /// Whether the number lies between two bounds, both included and both within its own bounds.
    /// A sum here has no constant and no common factor. `a == b` is `Within(a - b, 0, 0)`.
    Within(Expr, i64, i64),
    Sum(Linear),
    Mul(Expr, Expr),
    /// Rounds down; 0 if the divisor is 0.
    Div(Expr, Expr),
    /// Has the sign of the divisor; 0 if the divisor is 0.
    Mod(Expr, Expr),
    Abs(Expr),
    Min(Box<[Expr]>),
    Max(Box<[Expr]>),
    /// `table[index]`. The index is always in range.
    Lookup(Expr, Box<[i64]>),
    /// `options[index]`, always in range. A truth as the index makes it "if".
    Select(Expr, Box<[Expr]>),
    /// Pairs of a truth and a number: whether the numbers whose truth holds all differ.
    Distinct(Box<[(Expr, Expr)]>),
    /// Whether the stretches of true among these truths have exactly these lengths.
    Runs(Box<[Expr]>, Box<[u32]>),
    /// Not a number: the operand that many `Shape` nodes can share.
    Graph(Box<Graph>),
    /// Whether the `Graph` node has the shape.
    Shape(Expr, Shape),
    /// Not a number: the operand that many `Region` nodes can share.
    Weighing(Box<Weighing>),
    /// The total, in the `Weighing` node, of the part that holds the point; 0 if that is absent.
    Region(Expr, u32),
}

/// `constant + coefficient * expr + ...`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub terms: Box<[(i64, Expr)]>,
    pub constant: i64,
}

/// Limits that an expression never leaves, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub min: i64,
    pub max: i64,
}

impl Node {
    pub fn for_each_operand(&self, mut visit: impl FnMut(Expr)) {
        self.all_operands(|operand| {
            visit(operand);
            true
        });
    }

    /// Stops at the first that fails, as a graph has an operand for each point of the board.
    pub fn all_operands(&self, mut test: impl FnMut(Expr) -> bool) -> bool {
        match self {
            Node::Const(_) | Node::Var(_) | Node::In(..) => true,
            Node::Not(a) | Node::Within(a, ..) | Node::Abs(a) | Node::Lookup(a, _) => test(*a),
            Node::Shape(a, _) | Node::Region(a, _) => test(*a),
            Node::Iff(a, b) | Node::Mul(a, b) | Node::Div(a, b) | Node::Mod(a, b) => test(*a) && test(*b),
            Node::And(all) | Node::Or(all) | Node::Min(all) | Node::Max(all) | Node::Runs(all, _) => {
                all.iter().copied().all(test)
            }
            Node::Sum(sum) => sum.terms.iter().all(|&(_, term)| test(term)),
            Node::Select(index, options) => [index].into_iter().chain(options).copied().all(test),
            Node::Distinct(items) => items.iter().all(|&(guard, value)| test(guard) && test(value)),
            Node::Graph(graph) => {
                graph.points.iter().copied().chain(graph.edges.iter().map(|edge| edge.present)).all(test)
            }
            Node::Weighing(weighing) => [&weighing.graph].into_iter().chain(&weighing.weights).copied().all(test),
        }
    }

    pub fn is_truth(&self) -> bool {
        use Node::*;
        matches!(
            self,
            Const(0 | 1) | In(..) | Not(_) | And(_) | Or(_) | Iff(..) | Within(..) | Distinct(_) | Runs(..) | Shape(..)
        )
    }
}

/// Which variables, or places that hold them, an expression reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads<T = VarId> {
    Nothing,
    One(T),
    Many,
}

impl<T: Copy + PartialEq> Reads<T> {
    pub fn add(&mut self, more: Self) {
        if more != Reads::Nothing && more != *self {
            *self = if *self == Reads::Nothing { more } else { Reads::Many };
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct NodeFacts {
    pub bounds: Bounds,
    pub reads: Reads,
    pub depth: u32,
    pub negation: Option<Expr>,
}

/// The arena of expressions, and the size of each variable's domain.
#[derive(Clone, Debug)]
pub struct Exprs {
    nodes: IndexSet<Node, RandomState>,
    pub(super) facts: Vec<NodeFacts>,
    domain_sizes: Vec<u32>,
    /// What `var` has given for each variable.
    pub(super) positions: Vec<Option<Expr>>,
    operands: usize,
    deepest: u32,
    pub(super) overflowed: bool,
}

impl Default for Exprs {
    fn default() -> Self {
        const ROOM: usize = 256;
        let mut exprs = Self {
            nodes: IndexSet::with_capacity_and_hasher(ROOM, RandomState::new()),
            facts: Vec::with_capacity(ROOM),
            domain_sizes: Vec::new(),
            positions: Vec::new(),
            operands: 0,
            deepest: 0,
            overflowed: false,
        };
        exprs.insert(Node::Const(0));
        exprs.insert(Node::Const(1));
        exprs
    }
}

impl std::ops::Index<Expr> for Exprs {
    type Output = Node;

    fn index(&self, expr: Expr) -> &Node {
        &self.nodes[expr.index()]
    }
}

impl Exprs {
    pub fn new_var(&mut self, domain_size: u32) -> VarId {
        self.domain_sizes.push(domain_size);
        self.positions.push(None);
        VarId(self.domain_sizes.len() as u32 - 1)
    }

    /// Leaves one value to a variable that is no longer read.
    pub fn retire(&mut self, var: VarId) {
        (self.domain_sizes[var.index()], self.positions[var.index()]) = (1, None);
    }

    /// The model's variables, then the scratch variables of its loops.
    pub fn var_count(&self) -> usize {
        self.domain_sizes.len()
    }

    pub fn domain_size(&self, var: VarId) -> u32 {
        self.domain_sizes[var.index()]
    }

    /// One more than the largest `Expr::index`. Many nodes are leftovers that nothing uses.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Leftovers too.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter()
    }

    /// Nodes and their operands: a measure of the memory held.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.operands
    }

    /// The longest chain of operands in any expression.
    pub fn depth(&self) -> u32 {
        self.deepest
    }

    pub fn depth_of(&self, expr: Expr) -> u32 {
        self.facts[expr.index()].depth
    }

    /// Whether some expression built since the last call could leave 64 bits.
    pub fn take_overflow(&mut self) -> bool {
        std::mem::take(&mut self.overflowed)
    }

    pub fn bounds(&self, expr: Expr) -> Bounds {
        self.facts[expr.index()].bounds
    }

    pub fn as_const(&self, expr: Expr) -> Option<i64> {
        if let Node::Const(number) = self[expr] { Some(number) } else { None }
    }

    /// The variable and the position in its domain, if the truth says that it has just that one.
    pub fn as_atom(&self, truth: Expr) -> Option<(VarId, u32)> {
        let Node::In(var, values) = &self[truth] else { return None };
        Some((*var, values.only()?))
    }

    /// The two-valued variable that the truth says is true.
    pub fn as_boolean(&self, truth: Expr) -> Option<VarId> {
        self.as_atom(truth).filter(|&(var, value)| value == 1 && self.domain_size(var) == 2).map(|(var, _)| var)
    }

    /// The parts of an `And`, or else the truth alone.
    pub fn parts<'a>(&'a self, truth: &'a Expr) -> &'a [Expr] {
        if let Node::And(all) = &self[*truth] { all } else { std::slice::from_ref(truth) }
    }

    /// The variable, if the expression reads exactly one.
    pub fn sole_var(&self, expr: Expr) -> Option<VarId> {
        match self.facts[expr.index()].reads {
            Reads::One(var) => Some(var),
            Reads::Nothing | Reads::Many => None,
        }
    }

    /// Everything that `roots` are made of, themselves included, operands first.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        // The largest comes out first, so all that use a node have come out before it, and its repeats come together.
        let (mut waiting, mut found) = (BinaryHeap::from_iter(roots), Vec::new());
        while let Some(expr) = waiting.pop() {
            if found.last() != Some(&expr) {
                found.push(expr);
                self[expr].for_each_operand(|operand| waiting.push(operand));
            }
        }
        found.reverse();
        found
    }

    /// The variables that `roots` read, in order.
    pub fn support(&self, roots: impl IntoIterator<Item = Expr>) -> Vec<VarId> {
        let mut vars: Vec<VarId> = self.reachable(roots).into_iter().filter_map(|expr| self.sole_var(expr)).collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    /// The distinct parts that must hold for all of `truths` to hold, in order of appearance.
    pub fn conjuncts(&self, truths: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        let mut parts = IndexSet::<Expr, RandomState>::default();
        for truth in truths {
            match &self[truth] {
                Node::And(all) => parts.extend(all.iter().copied()),
                Node::Const(1) => {}
                _ => parts.extend([truth]),
            }
        }
        parts.into_iter().collect()
    }

    /// `root` built again, and so simplified, with `replace`'s answer in place of each expression that it has one for.
    ///
    /// `done` remembers results, and may be kept between calls with the same `replace`.
    pub fn substitute(
        &mut self,
        root: Expr,
        done: &mut AHashMap<Expr, Expr>,
        replace: &mut impl FnMut(&mut Exprs, Expr) -> Option<Expr>,
    ) -> Expr {
        if let Some(&result) = done.get(&root) {
            return result;
        }
        let result = replace(self, root).unwrap_or_else(|| {
            let node = self[root].clone();
            let mut changed = false;
            node.for_each_operand(|operand| changed |= self.substitute(operand, done, replace) != operand);
            if changed { self.rebuild(&node, |operand| done[&operand]) } else { root }
        });
        done.insert(root, result);
        result
    }

    /// A node like `node` on other operands. It must have operands.
    fn rebuild(&mut self, node: &Node, new: impl Fn(Expr) -> Expr) -> Expr {
        let all = |operands: &[Expr]| operands.iter().map(|&operand| new(operand)).collect::<Vec<_>>();
        match node {
            Node::Const(_) | Node::Var(_) | Node::In(..) => self.insert(node.clone()),
            Node::Not(a) => self.not(new(*a)),
            Node::And(parts) => self.and(all(parts)),
            Node::Or(parts) => self.or(all(parts)),
            Node::Iff(a, b) => self.iff(new(*a), new(*b)),
            Node::Within(a, min, max) => self.within(new(*a), *min, *max),
            Node::Sum(sum) => self.sum(sum.terms.iter().map(|&(factor, term)| (factor, new(term))), sum.constant),
            Node::Mul(a, b) => self.mul(new(*a), new(*b)),
            Node::Div(a, b) => self.div(new(*a), new(*b)),
            Node::Mod(a, b) => self.modulo(new(*a), new(*b)),
            Node::Abs(a) => self.abs(new(*a)),
            Node::Min(parts) => self.min(all(parts)),
            Node::Max(parts) => self.max(all(parts)),
            Node::Lookup(index, table) => self.lookup(new(*index), table),
            Node::Select(index, options) if options.iter().all(|&option| self[option].is_truth()) => {
                match self.as_const(new(*index)) {
                    Some(_) => self.select(new(*index), all(options)),
                    None => self.select_truth(new(*index), &all(options)),
                }
            }
            Node::Select(index, options) => self.select(new(*index), all(options)),
            Node::Distinct(items) => {
                self.distinct(items.iter().map(|&(guard, value)| (new(guard), new(value))).collect())
            }
            Node::Runs(items, lengths) => self.runs(all(items), lengths),
            Node::Graph(graph) => {
                let edges = graph.edges.iter().map(|edge| Edge { present: new(edge.present), ..*edge }).collect();
                self.graph(Graph { points: all(&graph.points).into(), edges })
            }
            Node::Shape(graph, shape) => self.shape(new(*graph), *shape),
            Node::Weighing(weighing) => self.weighing(new(weighing.graph), weighing.combine, all(&weighing.weights)),
            Node::Region(weighing, point) => self.region(new(*weighing), *point),
        }
    }

    pub(super) fn reads_of(&self, node: &Node) -> Reads {
        let mut reads = if let Node::Var(var) | Node::In(var, _) = node { Reads::One(*var) } else { Reads::Nothing };
        node.for_each_operand(|operand| reads.add(self.facts[operand.index()].reads));
        reads
    }

    /// Stores a node as it is.
    pub(super) fn insert(&mut self, node: Node) -> Expr {
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            let node = &self.nodes[index];
            let mut depth = 0;
            node.for_each_operand(|operand| {
                depth = depth.max(self.facts[operand.index()].depth + 1);
                self.operands += 1;
            });
            if let Node::Lookup(_, table) = node {
                self.operands += table.len();
            }
            self.deepest = self.deepest.max(depth);
            let bounds = self.bounds_of(node);
            self.overflowed |= bounds.is_none();
            let bounds = bounds.unwrap_or(Bounds { min: i64::MIN, max: i64::MAX });
            self.facts.push(NodeFacts { bounds, reads: self.reads_of(node), depth, negation: None });
        }
        Expr(index as u32)
    }
}
