//! What is known of the solutions: the values that each variable may have, and the steps that show it.

use itertools::Itertools;

use super::{Family, Model, Origin, Symbol, Value, VarId};
use crate::diagnostic::Diagnostic;

/// What a board shows where it is not known.
pub const OPEN: &str = "?";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Knowledge {
    /// For each variable, the values that it may have, in order. Nothing is said of a hidden one.
    pub values: Vec<Vec<u32>>,
    /// For each printed partition, and each of its points, the numbers that its part may have.
    pub part_numbers: Vec<Vec<Vec<i64>>>,
    /// For each position, whether its symbol is open.
    pub open_symbols: Vec<bool>,
    /// For each mark, whether it is open if it is drawn.
    pub open_marks: Vec<bool>,
}

impl Knowledge {
    /// Whatever reads an open variable is taken to be open.
    pub fn of_values(model: &Model, values: Vec<Vec<u32>>) -> Self {
        let is_open = |var: &VarId| values[var.index()].len() != 1;
        let reads_open = |exprs: Vec<_>| model.exprs.support(exprs).iter().any(is_open);
        let mut open_symbols = vec![false; model.grid.as_ref().map_or(0, |grid| grid.holes.len())];
        let is_undivided = model.drawn_family().is_some_and(|family| family.vars().any(|var| is_open(&var)));
        for (family, entry, at) in model.drawn_entries() {
            open_symbols[at] =
                if family.is_partition() { is_undivided } else { is_open(&VarId(family.first.0 + entry as u32)) };
        }
        let open =
            |cell| _ = model.grid.as_ref().and_then(|grid| grid.position_index(cell)).map(|at| open_symbols[at] = true);
        let placements = model.pieces.iter().flat_map(|class| &class.placements);
        placements.filter(|placement| is_open(&placement.var)).flat_map(|it| it.cells.iter().copied()).for_each(open);
        if let Some(drawing) = &model.drawing {
            let parts = |cases: &[(_, Symbol)]| {
                cases.iter().flat_map(|(when, symbol)| [*when, symbol.number().unwrap_or(*when)]).collect()
            };
            open_symbols = drawing.positions.iter().map(|cases| reads_open(parts(cases))).collect();
        }
        let open_marks = model.marks.iter().map(|(when, _)| reads_open(Vec::from_iter(*when))).collect();
        Self { values, part_numbers: Vec::new(), open_symbols, open_marks }
    }

    pub fn is_open(&self, var: VarId) -> bool {
        self.values[var.index()].len() != 1
    }

    /// For each entry of a printed family, the values that it may have.
    pub fn candidates(&self, model: &Model, family: &Family) -> Vec<Vec<Value>> {
        if let Some(at) = model.partitions().position(|it| std::ptr::eq(it, family)) {
            return self.part_numbers[at]
                .iter()
                .map(|numbers| numbers.iter().copied().map(Value::Int).collect())
                .collect();
        }
        let of = |var: VarId| {
            self.values[var.index()].iter().map(move |&at| model.variables[var.index()].domain[at as usize].clone())
        };
        family.vars().map(|var| of(var).collect()).collect()
    }
}

impl Model {
    /// A solution's board, with `?` where it is not known.
    pub fn board_knowing(
        &self,
        state: &[u32],
        known: Option<&Knowledge>,
    ) -> Result<Option<Vec<Vec<String>>>, Diagnostic> {
        let mut board = self.board(state)?;
        let symbols = board.iter_mut().flatten().flatten().zip(known.iter().flat_map(|known| &known.open_symbols));
        symbols.filter(|(_, is_open)| **is_open).for_each(|(symbol, _)| *symbol = OPEN.into());
        Ok(board)
    }
}

/// What some rules show, given the steps before.
#[derive(Clone, Debug)]
pub struct Step {
    pub deduced: Vec<Deduction>,
    /// None of them can be left out.
    pub rules: Vec<Origin>,
    /// It follows from one rule by propagation, with no value tried.
    pub is_direct: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deduction {
    pub var: VarId,
    pub excluded: Vec<u32>,
    /// The value that is left, if only one is.
    pub fixed: Option<u32>,
}

/// The way from nothing to all that the solutions share.
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    pub steps: Vec<Step>,
    /// How often the rules had to be gone through, since each step waits for those that it rests on.
    pub rounds: usize,
}

impl Step {
    /// The rules that must be held in mind at once, and one more for having to try values.
    pub fn effort(&self) -> usize {
        self.rules.len() + usize::from(!self.is_direct)
    }
}

impl Derivation {
    /// The effort of the hardest step, a little for each other step that is not direct, and less than 1 for the rounds.
    /// To one decimal.
    pub fn difficulty(&self) -> f64 {
        let mut efforts = self.steps.iter().map(Step::effort).sorted().rev();
        let hardest = efforts.next().unwrap_or(0);
        let others: usize = efforts.map(|effort| effort.saturating_sub(1)).sum();
        let waiting = 0.9 * (1.0 - 0.8f64.powf(self.rounds.saturating_sub(1) as f64));
        ((hardest as f64 + (1.0 + others as f64).log2() / 2.0 + waiting) * 10.0).round() / 10.0
    }
}
