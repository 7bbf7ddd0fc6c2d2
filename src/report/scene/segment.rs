//! Lines between two cells or two corners, and the values that stand for them.

use itertools::Itertools;

use crate::model::{Board, Family, FamilyKind, Pos, Tiling, Value};

/// The steps between neighbours, in one direction only.
const STEPS: [Pos; 4] = [Pos::RIGHT, Pos::DOWN, Pos::new(1, 1), Pos::new(1, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Segment {
    pub from: Pos,
    /// The plain difference of the coordinates; but one of `STEPS` between neighbours across a rim that wraps.
    pub step: Pos,
    pub double: bool,
    /// For an arrow, whether it points the way of `step` or against it.
    pub is_forward: Option<bool>,
}

impl Segment {
    pub fn new(from: Pos, step: Pos) -> Self {
        Self { from, step, double: false, is_forward: None }
    }

    /// `a` comes first in reading order, and both lie near the board.
    pub fn between([a, b]: [Pos; 2]) -> Self {
        Self::new(a, Pos { depth: b.depth - a.depth, ..Pos::new(b.row - a.row, b.col - a.col) })
    }

    /// The cells on either side of a line between neighbouring corners.
    pub fn beside(&self) -> Vec<Pos> {
        match self.from.tiling {
            Tiling::Squares => vec![self.from, Pos::new(self.from.row - self.step.col, self.from.col - self.step.row)],
            _ => self.from.cells_beside(self.to()).collect(),
        }
    }

    pub fn to(&self) -> Pos {
        self.from.zip(self.step, i64::checked_add).unwrap_or(self.from)
    }

    pub fn ends(&self) -> [Pos; 2] {
        [self.from, self.to()]
    }

    /// Of a line between cells.
    pub fn joins_neighbours(&self, grid: &Board) -> bool {
        self.from.neighbours().contains(&self.to()) && self.ends().iter().all(|&end| grid.is_cell(end))
    }

    /// Of a line between corners.
    pub fn is_side(&self, grid: &Board) -> bool {
        self.from.cells_beside(self.to()).any(|cell| grid.position_index(cell).is_some())
    }

    pub fn is_short(&self) -> bool {
        STEPS.contains(&self.step)
    }

    /// The short lines that make it up; none if it is long and runs along no row or column.
    pub fn parts(self) -> impl Iterator<Item = Segment> {
        let Pos { row, col, .. } = self.step;
        let count = if self.is_short() || row == 0 || col == 0 { row.abs().max(col.abs()) } else { 0 };
        let step = Pos::new(row.signum(), col.signum());
        let start = move |part| Pos::new(self.from.row + part * step.row, self.from.col + part * step.col);
        (0..count).map(move |part| Segment { from: start(part), step, ..self })
    }
}

/// How many lines a value stands for, if it can stand for lines.
pub(super) fn strokes(value: &Value) -> Option<u8> {
    match value {
        Value::Bool(false) | Value::None | Value::Int(0) => Some(0),
        Value::Bool(true) | Value::Int(1) => Some(1),
        Value::Int(2) => Some(2),
        _ => None,
    }
}

/// The line that a pair's variable draws while it has this value.
pub fn line_for(grid: &Board, family: &Family, pair: &Value, value: &Value) -> Option<Segment> {
    let (strokes, line) = (strokes(value).filter(|&strokes| strokes > 0)?, line_between(grid, pair)?);
    let is_forward = match pair {
        Value::Tuple(ends) if family.kind == FamilyKind::Arrows && strokes == 1 => {
            Some(matches!(ends[0], Value::Cell(tail) | Value::Corner(tail) if tail == line.from))
        }
        _ => None,
    };
    Some(Segment { double: strokes == 2, is_forward, ..line })
}

pub fn line_between(grid: &Board, pair: &Value) -> Option<Segment> {
    let Value::Tuple(ends) = pair else { return None };
    let [Value::Cell(a) | Value::Corner(a), Value::Cell(b) | Value::Corner(b)] = ends[..] else { return None };
    // Hexagons have twice as many rows and columns of corners as of cells.
    let last = |size: i64| if grid.tiling.is_rectangular() { size + 1 } else { 2 * size + 2 };
    let is_near = |pos: Pos| pos.index_in([last(grid.rows), last(grid.cols), grid.layers]).is_some();
    let (a, b) = (a.min(b), a.max(b));
    if !is_near(a) || !is_near(b) {
        return None;
    }
    if grid.tiling != Tiling::Squares {
        return Some(Segment::between([a, b]));
    }
    let step = offset(grid, a, b);
    let back = Pos::new(-step.row, -step.col);
    let (from, step) = if STEPS.contains(&back) { (b, back) } else { (a, step) };
    Some(Segment::new(from, step))
}

/// The way from one position to another: one step across a rim that wraps, or else the plain difference.
pub fn offset(grid: &Board, from: Pos, to: Pos) -> Pos {
    if grid.tiling != Tiling::Squares {
        return to.minus(from).unwrap_or(to);
    }
    let along = |wraps: bool, size: i64, difference: i64| {
        let goes_round = wraps && size > 2 && difference.unsigned_abs() == size as u64 - 1;
        if goes_round { -difference.signum() } else { difference }
    };
    let rows = along(grid.wrap_rows, grid.rows, to.row.saturating_sub(from.row));
    Pos::new(rows, along(grid.wrap_cols, grid.cols, to.col.saturating_sub(from.col)))
}

pub fn arrow(grid: &Board, at: Pos, value: &Value) -> Option<Pos> {
    match *value {
        Value::Dir(step) => Some(step),
        Value::Cell(to) => Some(offset(grid, at, to)),
        _ => None,
    }
}
