//! The board: its size, its holes and how it wraps.

use itertools::Itertools;

use super::Pos;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub rows: i64,
    pub cols: i64,
    /// The last row neighbours the first.
    pub wrap_rows: bool,
    pub wrap_cols: bool,
    /// For each position in reading order.
    pub holes: Vec<bool>,
}

impl Grid {
    /// Cells and holes, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = Pos> + use<> {
        (1..=self.rows).cartesian_product(1..=self.cols).map(|(row, col)| Pos::new(row, col))
    }

    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        self.positions().zip(&self.holes).filter(|&(_, &hole)| !hole).map(|(pos, _)| pos)
    }

    /// Where `pos` stands in `positions`.
    pub fn position_index(&self, pos: Pos) -> Option<usize> {
        let inside = (1..=self.rows).contains(&pos.row) && (1..=self.cols).contains(&pos.col);
        inside.then(|| ((pos.row - 1) * self.cols + pos.col - 1) as usize)
    }

    pub fn is_cell(&self, pos: Pos) -> bool {
        self.position_index(pos).is_some_and(|index| !self.holes[index])
    }

    /// Brings a cell or a corner back onto the board along the axes that wrap.
    pub fn wrap(&self, pos: Pos) -> Pos {
        let wrap =
            |wraps: bool, at: i64, size: i64| if wraps { (at.rem_euclid(size) + size - 1) % size + 1 } else { at };
        Pos::new(wrap(self.wrap_rows, pos.row, self.rows), wrap(self.wrap_cols, pos.col, self.cols))
    }

    /// The cell at `offset` from `pos`, if there is one.
    pub fn step(&self, pos: Pos, offset: Pos) -> Option<Pos> {
        let next = self.wrap(Pos::new(pos.row.checked_add(offset.row)?, pos.col.checked_add(offset.col)?));
        self.is_cell(next).then_some(next)
    }
}
