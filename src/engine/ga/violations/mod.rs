//! Violation degrees, kept up incrementally (Van Hentenryck and Michel, "Constraint-Based Local Search", 2005).
//!
//! Expressions are wired as a circuit, in which a false truth also has a *gap*: how far it is from holding.

mod blame;
mod grades;
mod live;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use blame::{Blame, Wish};
pub use live::Live;

use crate::control::{Control, Stop};
use crate::model::{Expr, Exprs, Graph, Node, VarId, Weighing};

/// Values that are spread more widely than this would leave most buckets empty, so they are sorted instead.
const BUCKETS_FOR_AN_ITEM: u64 = 4;
const SPARE_BUCKETS: u64 = 16;

/// An expression's gate has the expression's index. The inner gates of `Distinct` nodes follow those.
pub type GateId = usize;

#[derive(Clone)]
enum Gate<'a> {
    Unused,
    /// Its tally is the sum of its terms.
    Sum(&'a Node, i64),
    /// An `And`, or a `Distinct` with buckets. Its tally is the sum of its parts' gaps.
    All(Box<[GateId]>),
    /// An `Or`. Its tally counts the parts that hold; `graded` if a part can have a gap above 1.
    Any {
        parts: &'a [Expr],
        graded: bool,
    },
    /// An entry of a `Distinct`. Its value is the bucket that it is in, or 0.
    Item {
        guard: Expr,
        number: Expr,
        least: i64,
        first_bucket: GateId,
    },
    /// Whether at most one of the items has a certain value. Its tally counts them.
    Bucket {
        items: Range<GateId>,
    },
    Graph {
        graph: &'a Graph,
        sketch: usize,
    },
    /// The place of its totals.
    Weighing(&'a Weighing, usize),
    /// Worked out afresh from its operands.
    Plain(&'a Node),
}

/// Carries a change in one gate to the tally of another.
#[derive(Clone, Copy)]
struct Wire {
    to: u32,
    per_gap: u32,
    per_value: i64,
}

/// The gates that read one variable.
#[derive(Clone, Default)]
struct Readers {
    /// Tests that single out one value, sorted by it.
    of_value: Vec<(u32, u32)>,
    others: Vec<u32>,
}

pub struct Circuit<'a> {
    exprs: &'a Exprs,
    gates: Vec<Gate<'a>>,
    /// A gate's level is above those of its operands.
    levels: Vec<u32>,
    wires: Vec<Vec<Wire>>,
    readers: Vec<Readers>,
    sketches: usize,
    weighings: usize,
}

impl<'a> Circuit<'a> {
    pub fn new(exprs: &'a Exprs, roots: impl IntoIterator<Item = Expr>, control: &Control) -> Result<Self, Stop> {
        const BYTES_FOR_EACH_NODE: u64 = 128;
        const BYTES_FOR_EACH_OPERAND: u64 = 32;
        let count = exprs.node_count();
        control.room_for(count as u64 * BYTES_FOR_EACH_NODE + exprs.size() as u64 * BYTES_FOR_EACH_OPERAND)?;
        let mut circuit = Self {
            exprs,
            gates: vec![Gate::Unused; count],
            levels: vec![0; count],
            wires: vec![Vec::new(); count],
            readers: vec![Readers::default(); exprs.var_count()],
            sketches: 0,
            weighings: 0,
        };
        for expr in exprs.reachable(roots) {
            control.check()?;
            circuit.gates[expr.index()] = circuit.gate_for(expr);
        }
        circuit.readers.iter_mut().for_each(|readers| readers.of_value.sort_unstable());
        Ok(circuit)
    }

    pub fn len(&self) -> usize {
        self.gates.len()
    }

    /// The gates that must all hold for a truth to hold: one for each value under a `Distinct`.
    pub fn parts(&self, truth: Expr) -> Vec<GateId> {
        if let Gate::All(parts) = &self.gates[truth.index()] { parts.to_vec() } else { vec![truth.index()] }
    }

    fn gate_for(&mut self, expr: Expr) -> Gate<'a> {
        let (id, node) = (expr.index(), &self.exprs[expr]);
        match node {
            Node::Var(var) => self.readers[var.index()].others.push(id as u32),
            Node::In(var, values) => {
                let singled_out = values.only().or_else(|| values.complement(self.exprs.domain_size(*var)).only());
                let readers = &mut self.readers[var.index()];
                match singled_out {
                    Some(value) => readers.of_value.push((value, id as u32)),
                    None => readers.others.push(id as u32),
                }
            }
            Node::Sum(sum) => {
                sum.terms.iter().for_each(|&(factor, term)| self.connect(term.index(), id, factor, 0));
                return Gate::Sum(node, sum.constant);
            }
            Node::And(parts) => return self.all(id, parts.iter().map(|part| part.index()).collect()),
            Node::Or(parts) => {
                parts.iter().for_each(|part| self.connect(part.index(), id, 1, 0));
                let is_flat = |&part: &Expr| matches!(self.exprs[part], Node::In(..) | Node::Not(_) | Node::Iff(..));
                return Gate::Any { parts, graded: !parts.iter().any(is_flat) };
            }
            Node::Distinct(items) => {
                if let Some(buckets) = self.buckets(items) {
                    return self.all(id, buckets.collect());
                }
            }
            _ => {}
        }
        node.for_each_operand(|operand| self.connect(operand.index(), id, 0, 0));
        match node {
            Node::Graph(graph) => {
                self.sketches += 1;
                Gate::Graph { graph, sketch: self.sketches - 1 }
            }
            Node::Weighing(weighing) => {
                self.weighings += 1;
                Gate::Weighing(weighing, self.weighings - 1)
            }
            _ => Gate::Plain(node),
        }
    }

    fn all(&mut self, id: GateId, parts: Box<[GateId]>) -> Gate<'a> {
        parts.iter().for_each(|&part| self.connect(part, id, 0, 1));
        Gate::All(parts)
    }

    /// Adds a gate for each item and each value, unless the values are too widely spread.
    fn buckets(&mut self, entries: &[(Expr, Expr)]) -> Option<Range<GateId>> {
        let bounds = || entries.iter().map(|&(_, number)| self.exprs.bounds(number));
        let (least, most) = (bounds().map(|bounds| bounds.min).min()?, bounds().map(|bounds| bounds.max).max()?);
        if most.abs_diff(least) > BUCKETS_FOR_AN_ITEM * entries.len() as u64 + SPARE_BUCKETS {
            return None;
        }
        let items = self.len()..self.len() + entries.len();
        let mut level = 0;
        for &(guard, number) in entries {
            let item = self.add(Gate::Item { guard, number, least, first_bucket: items.end }, 0);
            [guard, number].iter().for_each(|operand| self.connect(operand.index(), item, 0, 0));
            level = level.max(self.levels[item] + 1);
        }
        for _ in least..=most {
            self.add(Gate::Bucket { items: items.clone() }, level);
        }
        Some(items.end..self.len())
    }

    fn add(&mut self, gate: Gate<'a>, level: u32) -> GateId {
        self.gates.push(gate);
        self.levels.push(level);
        self.wires.push(Vec::new());
        self.len() - 1
    }

    fn connect(&mut self, from: GateId, to: GateId, per_value: i64, per_gap: u32) {
        self.wires[from].push(Wire { to: to as u32, per_gap, per_value });
        self.levels[to] = self.levels[to].max(self.levels[from] + 1);
    }

    /// The gates that may change when a variable goes from one value to another.
    fn readers_of(&self, var: VarId, values: [u32; 2], mut visit: impl FnMut(GateId)) {
        let Some(Readers { of_value, others }) = self.readers.get(var.index()) else { return };
        others.iter().for_each(|&gate| visit(gate as GateId));
        if of_value.len() <= values.len() {
            return of_value.iter().for_each(|&(_, gate)| visit(gate as GateId));
        }
        for value in values {
            let tests = &of_value[of_value.partition_point(|test| test.0 < value)..];
            tests.iter().take_while(|test| test.0 == value).for_each(|&(_, gate)| visit(gate as GateId));
        }
    }
}
