//! The board, which answers every question of geometry. It is a box of positions in one of four tilings, with holes.

mod headings;
mod lattice;
mod pos;
mod regular;
mod sheet;
#[cfg(test)]
mod tests;
mod turn;

use itertools::Itertools;

pub use headings::Heading;
pub use lattice::Side;
pub use pos::{Pos, Tiling};
pub use regular::Regular;
pub use sheet::Point;
pub use turn::Isometry;

/// Rows, columns and layers.
pub type Size = [i64; 3];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub tiling: Tiling,
    pub rows: i64,
    pub cols: i64,
    pub layers: i64,
    /// The last row neighbours the first. Only squares wrap.
    pub wrap_rows: bool,
    pub wrap_cols: bool,
    /// For each position in reading order.
    pub holes: Vec<bool>,
    /// The figure that the holes leave, and its side, if it was declared as one.
    pub regular: Option<(Regular, u64)>,
}

impl Tiling {
    /// Those of a box, in reading order.
    pub fn positions(self, [rows, cols, layers]: Size) -> impl Iterator<Item = Pos> + Clone {
        let mut next = self.at(1, 1);
        (0..rows * cols * layers).map(move |_| {
            let following = match (next.row, next.col) {
                (row, col) if col < cols => next.with(row, col + 1),
                (row, _) if row < rows => next.with(row + 1, 1),
                _ => Pos { depth: next.depth + 1, ..next.with(1, 1) },
            };
            std::mem::replace(&mut next, following)
        })
    }
}

impl Pos {
    /// Where it stands among the positions of a box.
    pub fn index_in(self, [rows, cols, layers]: Size) -> Option<usize> {
        let (Pos { row, col, .. }, depth) = (self, i64::from(self.depth));
        let is_inside = (1..=rows).contains(&row) && (1..=cols).contains(&col) && (0..layers).contains(&depth);
        is_inside.then(|| ((depth * rows + row - 1) * cols + col - 1) as usize)
    }
}

/// As in "3 by 4", or with layers "3 by 4 by 5".
pub fn size_in_words([rows, cols, layers]: Size) -> String {
    [rows, cols].into_iter().chain((layers > 1).then_some(layers)).join(" by ")
}

impl Board {
    /// With no hole.
    pub fn full(tiling: Tiling, [rows, cols, layers]: Size) -> Self {
        let holes = vec![false; (rows * cols * layers) as usize];
        Self { tiling, rows, cols, layers, wrap_rows: false, wrap_cols: false, holes, regular: None }
    }

    pub fn size(&self) -> Size {
        [self.rows, self.cols, self.layers]
    }

    /// Cells and holes, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = Pos> + use<> {
        self.tiling.positions(self.size())
    }

    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        self.positions().zip(&self.holes).filter(|&(_, &hole)| !hole).map(|(pos, _)| pos)
    }

    /// Where `pos` stands in `positions`.
    pub fn position_index(&self, pos: Pos) -> Option<usize> {
        pos.index_in(self.size())
    }

    pub fn is_cell(&self, pos: Pos) -> bool {
        self.position_index(pos).is_some_and(|index| !self.holes[index])
    }

    /// Brings a cell or a corner back onto the board along the axes that wrap.
    pub fn wrap(&self, pos: Pos) -> Pos {
        let wrap =
            |wraps: bool, at: i64, size: i64| if wraps { (at.rem_euclid(size) + size - 1) % size + 1 } else { at };
        pos.with(wrap(self.wrap_rows, pos.row, self.rows), wrap(self.wrap_cols, pos.col, self.cols))
    }

    /// The cell in a direction from `pos`, if there is one.
    pub fn step(&self, pos: Pos, dir: Pos) -> Option<Pos> {
        Some(self.wrap(pos.step(dir)?)).filter(|&next| self.is_cell(next))
    }

    /// The cells, sorted into `count` lists by `list`.
    pub fn sorted_into(&self, count: i64, list: impl Fn(Pos) -> i64) -> Vec<Vec<Pos>> {
        let mut lists = vec![Vec::new(); count as usize];
        self.cells().for_each(|cell| lists[list(cell) as usize].push(cell));
        lists
    }

    /// Those of all layers.
    pub fn row_lists(&self) -> Vec<Vec<Pos>> {
        self.sorted_into(self.layers * self.rows, |cell| i64::from(cell.depth) * self.rows + cell.row - 1)
    }

    pub fn column_lists(&self) -> Vec<Vec<Pos>> {
        self.sorted_into(self.layers * self.cols, |cell| i64::from(cell.depth) * self.cols + cell.col - 1)
    }

    /// The straight lines of cells, each from its top: the rows first. Only among squares may one be empty.
    pub fn lines(&self) -> Vec<Vec<Pos>> {
        let slanting = |axis: usize| {
            let downwards = self.cells().sorted_by_key(|cell| cell.middle_site());
            downwards.into_group_map_by(|cell| cell.strips()[axis]).into_values().sorted().collect()
        };
        let through = || self.sorted_into(self.rows * self.cols, |cell| (cell.row - 1) * self.cols + cell.col - 1);
        let families = match self.tiling {
            Tiling::Squares => return [self.row_lists(), self.column_lists()].concat(),
            Tiling::Hexagons | Tiling::Triangles => [self.row_lists(), slanting(1), slanting(2)],
            Tiling::Cubes => [self.row_lists(), self.column_lists(), through()],
        };
        families.into_iter().flatten().filter(|line| !line.is_empty()).collect()
    }

    /// For each position, whether it is a hole that only fills up the box round a board of another shape.
    pub fn margin(&self) -> Vec<bool> {
        let mut margin = vec![false; self.holes.len()];
        let is_at_rim = |pos: &Pos| pos.sides().any(|side| self.position_index(side.across).is_none());
        let mut open = self.positions().filter(|pos| !self.tiling.is_rectangular() && is_at_rim(pos)).collect_vec();
        while let Some(pos) = open.pop() {
            if let Some(at) = self.position_index(pos).filter(|&at| self.holes[at] && !margin[at]) {
                margin[at] = true;
                open.extend(pos.neighbours());
            }
        }
        margin
    }
}
