//! A circuit in one state. Changing a variable costs as much as the gates that it disturbs, and can be undone.

use super::grades::{self, GraphGrader};
use super::{Circuit, Gate, GateId};
use crate::diagnostic::Diagnostic;
use crate::model::{Expr, Measure, Node, VarId};

/// Gaps stop here, so that sums of them cannot overflow.
const WIDEST_GAP: i64 = 1 << 36;

#[derive(Clone, Copy, Default)]
struct GateState {
    value: i64,
    /// 0 for a truth that holds, and for a number.
    gap: i64,
    tally: i64,
}

pub struct Live {
    /// It may be longer than the circuit has variables.
    state: Vec<u32>,
    cells: Vec<GateState>,
    sketches: Vec<GraphGrader>,
    /// For each weighing, the total at each point.
    totals: Vec<Vec<i64>>,
    /// For each level, the gates that wait to be worked out.
    agenda: Vec<Vec<u32>>,
    is_waiting: Vec<bool>,
    /// What the variables and gates were before the change that is not yet kept.
    old_values: Vec<(VarId, u32)>,
    old_cells: Vec<(u32, GateState)>,
}

impl Live {
    pub const BYTES_FOR_EACH_GATE: u64 = 96;

    pub fn new(circuit: &Circuit, state: Vec<u32>) -> Self {
        let mut live = Self {
            state,
            cells: vec![GateState::default(); circuit.len()],
            sketches: vec![GraphGrader::default(); circuit.sketches],
            totals: vec![Vec::new(); circuit.weighings],
            agenda: vec![Vec::new(); circuit.levels.iter().max().map_or(0, |&top| top as usize + 1)],
            is_waiting: vec![false; circuit.len()],
            old_values: Vec::new(),
            old_cells: Vec::new(),
        };
        (0..circuit.len()).for_each(|gate| live.disturb(circuit, gate));
        live.settle(circuit);
        live.keep();
        live
    }

    pub fn state(&self) -> &[u32] {
        &self.state
    }

    pub fn value(&self, gate: GateId) -> i64 {
        self.cells[gate].value
    }

    pub fn gap(&self, gate: GateId) -> i64 {
        self.cells[gate].gap
    }

    /// The circuit must hold both parts of the measure.
    pub fn measure(&self, measure: &Measure) -> Result<i64, Diagnostic> {
        let is_defined = self.value(measure.defined.index()) == 1;
        if is_defined { Ok(self.value(measure.value.index())) } else { Err(measure.undefined()) }
    }

    /// Gives each of some variables a value. `keep` or `undo` must follow before the next change.
    pub fn change(&mut self, circuit: &Circuit, values: impl IntoIterator<Item = (VarId, u32)>) {
        for (var, value) in values {
            let old = std::mem::replace(&mut self.state[var.index()], value);
            if old != value {
                self.old_values.push((var, old));
                circuit.readers_of(var, [old, value], |gate| self.disturb(circuit, gate));
            }
        }
        self.settle(circuit);
    }

    /// Moves to another state for good.
    pub fn load(&mut self, circuit: &Circuit, state: &[u32]) {
        self.change(circuit, (0..).map(VarId).zip(state.iter().copied()));
        self.keep();
    }

    /// The gates that the change disturbed, and how much each one's gap grew.
    pub fn gap_changes(&self) -> impl Iterator<Item = (GateId, i64)> {
        self.old_cells.iter().map(|&(gate, old)| (gate as GateId, self.cells[gate as usize].gap - old.gap))
    }

    pub fn keep(&mut self) {
        self.old_values.clear();
        self.old_cells.clear();
    }

    pub fn undo(&mut self) {
        self.old_values.iter().rev().for_each(|&(var, value)| self.state[var.index()] = value);
        self.old_cells.iter().for_each(|&(gate, cell)| self.cells[gate as usize] = cell);
        self.keep();
    }

    #[inline]
    fn disturb(&mut self, circuit: &Circuit, gate: GateId) {
        if !std::mem::replace(&mut self.is_waiting[gate], true) {
            self.old_cells.push((gate as u32, self.cells[gate]));
            self.agenda[circuit.levels[gate] as usize].push(gate as u32);
        }
    }

    fn settle(&mut self, circuit: &Circuit) {
        let (mut level, mut settled) = (0, 0);
        while settled < self.old_cells.len() {
            while let Some(gate) = self.agenda[level].pop() {
                self.update(circuit, gate as GateId);
                settled += 1;
            }
            level += 1;
        }
    }

    #[inline]
    fn update(&mut self, circuit: &Circuit, gate: GateId) {
        self.is_waiting[gate] = false;
        let (value, gap) = self.work_out(circuit, gate);
        let cell = &mut self.cells[gate];
        let (rise, widening) = (value.wrapping_sub(cell.value), gap - cell.gap);
        (cell.value, cell.gap) = (value, gap);
        if (rise, widening) != (0, 0) {
            for wire in &circuit.wires[gate] {
                let amount = wire.per_value.wrapping_mul(rise).wrapping_add(i64::from(wire.per_gap) * widening);
                self.add_to_tally(circuit, wire.to as GateId, amount);
            }
        }
    }

    #[inline]
    fn add_to_tally(&mut self, circuit: &Circuit, gate: GateId, amount: i64) {
        self.disturb(circuit, gate);
        self.cells[gate].tally = self.cells[gate].tally.wrapping_add(amount);
    }

    /// A gate's value and gap, once its operands have theirs.
    #[inline]
    fn work_out(&mut self, circuit: &Circuit, gate: GateId) -> (i64, i64) {
        let GateState { value, tally, .. } = self.cells[gate];
        let of = |expr: Expr| self.cells[expr.index()].value;
        let gap = match circuit.gates[gate] {
            Gate::Unused => return (0, 0),
            Gate::Sum(_, constant) => return (constant.wrapping_add(tally), 0),
            Gate::All(_) => tally,
            Gate::Any { .. } if tally > 0 => 0,
            Gate::Any { graded: false, .. } => 1,
            Gate::Any { parts, .. } => parts.iter().map(|part| self.gap(part.index())).min().unwrap_or(1),
            Gate::Bucket { .. } => (tally - 1).max(0),
            Gate::Item { guard, number, least, first_bucket } => {
                let bucket = of(guard) * (of(number) - least + first_bucket as i64);
                for (bucket, amount) in [(value, -1), (bucket, 1)].into_iter().filter(|&(bucket, _)| bucket != 0) {
                    self.add_to_tally(circuit, bucket as GateId, amount);
                }
                return (bucket, 0);
            }
            // A sketch, or totals, are read only in the change that makes them, so `undo` can leave them stale.
            Gate::Graph { graph, sketch } => {
                self.sketches[sketch].draw(graph, |truth| of(truth) == 1);
                return (1 - value, 0);
            }
            Gate::Weighing(weighing, place) => {
                let drawn = circuit.exprs.as_graph(weighing.graph).draw(|truth| of(truth) == 1);
                self.totals[place] = drawn.totals(weighing, of);
                return (1 - value, 0);
            }
            Gate::Plain(node) => match node {
                Node::Region(weighing, point) => match circuit.gates[weighing.index()] {
                    Gate::Weighing(_, place) => return (self.totals[place][*point as usize], 0),
                    _ => unreachable!("a region's operand is a weighing"),
                },
                Node::Var(var) => return (self.state[var.index()].into(), 0),
                Node::In(var, values) => (!values.contains(self.state[var.index()])).into(),
                Node::Within(number, min, max) => {
                    min.saturating_sub(of(*number)).max(of(*number).saturating_sub(*max)).max(0)
                }
                Node::Distinct(items) => {
                    grades::repeats(items.iter().filter(|item| of(item.0) == 1).map(|item| of(item.1)))
                }
                Node::Runs(items, lengths) => grades::flips_to_runs(items.iter().map(|&item| of(item)), lengths),
                Node::Shape(graph, shape) => match circuit.gates[graph.index()] {
                    Gate::Graph { graph, sketch } => self.sketches[sketch].flaws(*shape, graph, |truth| of(truth) == 1),
                    _ => unreachable!("a shape's operand is a graph"),
                },
                _ => {
                    let value = circuit.exprs.compute(node, |var| self.state[var.index()], &mut { of });
                    return (value, i64::from(node.is_truth() && value == 0));
                }
            },
        };
        ((gap == 0).into(), gap.min(WIDEST_GAP))
    }
}
