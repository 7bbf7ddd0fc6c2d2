//! The symbols that a state shows on the board.

use super::{Board, Evaluator, Expr, Exprs, Model, Pos, Tiling, Value, VarId};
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

impl Symbol {
    pub fn number(&self) -> Option<Expr> {
        if let Symbol::Number(number) = *self { Some(number) } else { None }
    }
}

impl Model {
    /// What each position shows, row by row through all layers; `None` with no grid.
    pub fn board(&self, state: &[u32]) -> Result<Option<Vec<Vec<String>>>, Diagnostic> {
        let Some(grid) = &self.grid else { return Ok(None) };
        let mut symbols = self.symbols(state).into_iter().zip(grid.positions());
        let mut row = || symbols.by_ref().take(grid.cols as usize).map(|(symbol, pos)| symbol.ok_or(pos)).collect();
        let rows = (0..grid.rows * grid.layers).map(|_| row()).collect::<Result<_, Pos>>();
        rows.map(Some).map_err(|pos| {
            let error = error!("`show` has no value at {}", Value::Cell(pos));
            let error =
                self.drawing.iter().fold(error, |error, it| error.label(&it.span, "undefined in this solution"));
            error.hint(
                "it uses an index that is not there, divides by zero or computes with `none`; guard that with `if`",
            )
        })
    }

    /// For each position; `None` where the `show` is undefined.
    pub fn symbols(&self, state: &[u32]) -> Vec<Option<String>> {
        let Some(grid) = &self.grid else { return Vec::new() };
        let Some(drawing) = &self.drawing else {
            return self.default_symbols(grid, state).into_iter().map(Some).collect();
        };
        let mut evaluator = Evaluator::new(&self.exprs, state);
        let draw = |(pos, cases): (_, &Vec<(Expr, Symbol)>)| match cases.iter().find(|(when, _)| evaluator.holds(*when))
        {
            Some((_, Symbol::Fixed(value))) => Some(value.symbol()),
            Some((_, Symbol::Number(number))) => Some(evaluator.value(*number).to_string()),
            None => (!grid.needs_symbol(pos)).then(|| HOLE.into()),
        };
        grid.positions().zip(&drawing.positions).map(draw).collect()
    }

    /// For each position, the truth that it shows its symbol of `board`. `numbers` are those of the parts of the
    /// `drawn_family`, if that is a partition.
    pub fn shows(&self, exprs: &mut Exprs, board: &[String], numbers: &[Expr]) -> Vec<Expr> {
        let Some(grid) = self.grid.as_ref().filter(|_| !board.is_empty()) else { return Vec::new() };
        let mut cases = self.drawing.as_ref().map_or_else(|| vec![Vec::new(); board.len()], |it| it.positions.clone());
        if self.drawing.is_none() {
            self.add_default_cases(exprs, grid, numbers, &mut cases);
        }
        let shows = |(cases, symbol): (Vec<(Expr, Symbol)>, &String)| {
            let bare = if self.drawing.is_some() || cases.is_empty() { HOLE } else { "." };
            let last = Expr::from(cases.is_empty() || symbol == bare);
            cases.iter().rev().fold(last, |otherwise, (when, case)| {
                let fits = match (case, symbol.parse()) {
                    (Symbol::Fixed(value), _) => (value.symbol() == *symbol).into(),
                    (Symbol::Number(number), Ok(shown)) => exprs.within(*number, shown, shown),
                    (Symbol::Number(_), Err(_)) => Expr::FALSE,
                };
                let (here, elsewhere) = (exprs.and([*when, fits]), exprs.not(*when));
                let later = exprs.and([elsewhere, otherwise]);
                exprs.or([here, later])
            })
        };
        cases.into_iter().zip(board).map(shows).collect()
    }

    /// `default_symbols`, as the cases of a `show`.
    fn add_default_cases(&self, exprs: &mut Exprs, grid: &Board, numbers: &[Expr], cases: &mut [Vec<(Expr, Symbol)>]) {
        let index = |cell: Pos| grid.position_index(cell).filter(|_| grid.is_cell(cell));
        for (class, placement) in
            self.pieces.iter().flat_map(|class| class.placements.iter().map(move |it| (class, it)))
        {
            let case = (exprs.is(placement.var, placement.value), Symbol::Fixed(Value::text(&class.symbol())));
            placement.cells.iter().filter_map(|&cell| index(cell)).for_each(|at| cases[at].push(case.clone()));
        }
        for (family, entry, at) in self.drawn_entries() {
            if family.is_partition() {
                cases[at].push((Expr::TRUE, Symbol::Number(numbers[entry])));
                continue;
            }
            let var = VarId(family.first.0 + entry as u32);
            let values = self.variables[var.index()].domain.iter().zip(0..);
            cases[at].extend(values.map(|(value, position)| (exprs.is(var, position), Symbol::Fixed(value.clone()))));
        }
    }

    fn default_symbols(&self, grid: &Board, state: &[u32]) -> Vec<String> {
        let mut symbols = vec![String::from("."); grid.holes.len()];
        let values = self.drawn_family().map(|family| self.entries(family, state)).unwrap_or_default();
        self.drawn_entries().for_each(|(_, entry, at)| symbols[at] = values[entry].symbol());
        for (class, placement) in self.placed(state) {
            let covered = placement.cells.iter().filter_map(|&cell| grid.position_index(cell));
            covered.for_each(|at| symbols[at] = class.symbol());
        }
        symbols.iter_mut().zip(&grid.holes).filter(|(_, hole)| **hole).for_each(|(symbol, _)| *symbol = HOLE.into());
        symbols
    }

    /// Each entry of the `drawn_family` that is at a cell: its number, and that of its position.
    pub fn drawn_entries(&self) -> impl Iterator<Item = (&super::Family, usize, usize)> {
        self.drawn_family().zip(self.grid.as_ref()).into_iter().flat_map(|(family, grid)| {
            let place = |key: &Value| grid.position_index(key.as_cell().filter(|&cell| grid.is_cell(cell))?);
            family.keys().iter().enumerate().filter_map(move |(entry, key)| Some((family, entry, place(key)?)))
        })
    }

    /// The first printed variable that is indexed by cells.
    pub fn drawn_family(&self) -> Option<&super::Family> {
        let by_cells =
            |indices: &[Value]| !indices.is_empty() && indices.iter().all(|index| matches!(index, Value::Cell(_)));
        self.families.iter().find(|family| !family.hidden && by_cells(family.keys()))
    }
}
