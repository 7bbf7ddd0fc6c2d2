//! Finds the variables that could move a gate the way that is wished.

use super::{Circuit, Gate, GateId, Live};
use crate::model::{Expr, Node, VarId};

/// For a truth, `Higher` is to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Higher,
    Lower,
    Different,
}

impl Wish {
    fn reversed_if(self, reverse: bool) -> Self {
        match (self, reverse) {
            (Wish::Higher, true) => Wish::Lower,
            (Wish::Lower, true) => Wish::Higher,
            _ => self,
        }
    }
}

pub struct Blame {
    /// For each gate, the last inquiry that reached it.
    visits: Vec<u64>,
    inquiry: u64,
    pending: Vec<(GateId, Wish)>,
}

impl Blame {
    pub fn new(circuit: &Circuit) -> Self {
        Self { visits: vec![0; circuit.len()], inquiry: 0, pending: Vec::new() }
    }

    /// Names each suspect once for every test of it that is to blame.
    pub fn suspects(&mut self, circuit: &Circuit, live: &Live, root: (GateId, Wish), mut name: impl FnMut(VarId)) {
        self.inquiry += 1;
        self.pending.push(root);
        while let Some((gate, wish)) = self.pending.pop() {
            if std::mem::replace(&mut self.visits[gate], self.inquiry) == self.inquiry {
                continue;
            }
            match &circuit.gates[gate] {
                Gate::Plain(Node::Var(var) | Node::In(var, _)) => name(*var),
                Gate::Plain(node) | Gate::Sum(node, _) => self.follow_node(circuit, live, node, wish),
                Gate::Any { parts, .. } => parts.iter().for_each(|&part| self.follow(circuit, live, part, wish)),
                Gate::All(parts) => {
                    let is_in_the_way = |&&part: &&GateId| wish != Wish::Higher || live.gap(part) > 0;
                    self.pending.extend(parts.iter().filter(is_in_the_way).map(|&part| (part, wish)));
                }
                Gate::Bucket { items } => {
                    let is_in_the_way = |&item: &GateId| wish != Wish::Higher || live.value(item) == gate as i64;
                    self.pending.extend(items.clone().filter(is_in_the_way).map(|item| (item, Wish::Different)));
                }
                Gate::Item { guard, number, .. } => self.pending.extend([guard, number].map(|e| (e.index(), wish))),
                Gate::Graph { graph, .. } => {
                    let truths = graph.points.iter().copied().chain(graph.edges.iter().map(|edge| edge.present));
                    truths.for_each(|truth| self.follow(circuit, live, truth, Wish::Different));
                }
                Gate::Weighing(weighing, _) => {
                    let operands = [&weighing.graph].into_iter().chain(&weighing.weights);
                    operands.for_each(|&operand| self.follow(circuit, live, operand, Wish::Different));
                }
                Gate::Unused => {}
            }
        }
    }

    fn follow_node(&mut self, circuit: &Circuit, live: &Live, node: &Node, wish: Wish) {
        let mut follow = |expr, wish| self.follow(circuit, live, expr, wish);
        match *node {
            Node::Sum(ref sum) => {
                sum.terms.iter().for_each(|&(factor, term)| follow(term, wish.reversed_if(factor < 0)))
            }
            Node::Not(truth) => follow(truth, wish.reversed_if(true)),
            Node::Within(number, min, _) if wish == Wish::Higher => {
                follow(number, wish.reversed_if(live.value(number.index()) >= min));
            }
            Node::Select(index, ref options) => {
                follow(index, Wish::Different);
                follow(options[live.value(index.index()) as usize], wish);
            }
            _ => node.for_each_operand(|operand| follow(operand, Wish::Different)),
        }
    }

    /// Goes on to an operand unless it is already as far that way as it can be.
    fn follow(&mut self, circuit: &Circuit, live: &Live, expr: Expr, wish: Wish) {
        let (value, bounds) = (live.value(expr.index()), circuit.exprs.bounds(expr));
        let has_room = match wish {
            Wish::Higher => value < bounds.max,
            Wish::Lower => value > bounds.min,
            Wish::Different => bounds.min < bounds.max,
        };
        if has_room {
            self.pending.push((expr.index(), wish));
        }
    }
}
