//! The symbols that a state shows on the board.

use super::{Board, Evaluator, Expr, Model, Pos, Tiling, Value};
use crate::diagnostic::{Diagnostic, Span, error};

const HOLE: &str = "#";

/// The compiled `show`.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// For each position in reading order, the symbols it can show and when. If none applies, the `show` is undefined there.
    pub positions: Vec<Vec<(Expr, Symbol)>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Symbol {
    Fixed(Value),
    Number(Expr),
}

impl Board {
    /// Whether a `show` must have a value there. Other boards than squares have holes that nobody asked for.
    pub fn needs_symbol(&self, pos: Pos) -> bool {
        self.tiling == Tiling::Squares || self.is_cell(pos)
    }
}

impl Model {
    /// What each position shows, row by row through all layers; `None` with no grid.
    pub fn board(&self, state: &[u32]) -> Result<Option<Vec<Vec<String>>>, Diagnostic> {
        let Some(grid) = &self.grid else { return Ok(None) };
        let symbols = match &self.drawing {
            Some(drawing) => self.shown_symbols(grid, drawing, state)?,
            None => self.default_symbols(grid, state),
        };
        Ok(Some(symbols.chunks(grid.cols as usize).map(<[String]>::to_vec).collect()))
    }

    fn shown_symbols(&self, grid: &Board, drawing: &Drawing, state: &[u32]) -> Result<Vec<String>, Diagnostic> {
        let mut evaluator = Evaluator::new(&self.exprs, state);
        let draw = |(pos, cases): (_, &Vec<(Expr, Symbol)>)| match cases.iter().find(|(when, _)| evaluator.holds(*when))
        {
            Some((_, Symbol::Fixed(value))) => Ok(value.symbol()),
            Some((_, Symbol::Number(number))) => Ok(evaluator.value(*number).to_string()),
            None if !grid.needs_symbol(pos) => Ok(HOLE.into()),
            None => Err(error!("`show` has no value at {}", Value::Cell(pos))
                .label(&drawing.span, "undefined in this solution")
                .hint(
                    "it uses an index that is not there, divides by zero or computes with `none`; guard that with `if`",
                )),
        };
        grid.positions().zip(&drawing.positions).map(draw).collect()
    }

    fn default_symbols(&self, grid: &Board, state: &[u32]) -> Vec<String> {
        let mut symbols = vec![String::from("."); grid.holes.len()];
        if let Some(family) = self.drawn_family() {
            for (index, value) in family.keys().iter().zip(self.entries(family, state)) {
                if let Value::Cell(pos) = index
                    && let Some(at) = grid.position_index(*pos)
                {
                    symbols[at] = value.symbol();
                }
            }
        }
        for (class, placement) in self.placed(state) {
            let covered = placement.cells.iter().filter_map(|&cell| grid.position_index(cell));
            covered.for_each(|at| symbols[at] = class.symbol());
        }
        symbols.iter_mut().zip(&grid.holes).filter(|(_, hole)| **hole).for_each(|(symbol, _)| *symbol = HOLE.into());
        symbols
    }

    /// The first printed variable that is indexed by cells.
    pub fn drawn_family(&self) -> Option<&super::Family> {
        let by_cells =
            |indices: &[Value]| !indices.is_empty() && indices.iter().all(|index| matches!(index, Value::Cell(_)));
        self.families.iter().find(|family| !family.hidden && by_cells(family.keys()))
    }
}
