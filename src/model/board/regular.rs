//! Boards that are regular hexagons and triangles.

use super::{Board, Pos, Tiling};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regular {
    Hexagon,
    Triangle,
}

impl Regular {
    pub fn name(self) -> &'static str {
        ["hexagon", "triangle"][self as usize]
    }

    /// How many rows it has with so many cells along a side, and how many cells the longest of them.
    pub fn extent(self, tiling: Tiling, side: u64) -> [u64; 2] {
        let across = side.saturating_mul(2) - 1;
        match (self, tiling) {
            (Regular::Triangle, Tiling::Triangles) => [side, across],
            (Regular::Triangle, _) => [side, side],
            (Regular::Hexagon, Tiling::Triangles) => [side.saturating_mul(2), side.saturating_mul(4) - 1],
            (Regular::Hexagon, _) => [across, across],
        }
    }

    /// As high, and then as far to the left, as it can lie.
    pub fn board(self, tiling: Tiling, side: u64) -> Board {
        let [rows, longest] = self.extent(tiling, side).map(|it| it as i64);
        // How many rows lie between this one and a longest. Each is half a side shorter at both ends.
        let inset = |row: i64| if self == Regular::Triangle { rows - row } else { (2 * row - rows - 1).abs() / 2 };
        let across = |cell: Pos| cell.middle_site().1;
        let half_cells = across(tiling.at(1, longest)) - across(tiling.at(1, 1));
        // The first row begins with a cell that lies as `cell(1, 1)` does.
        let left = across(tiling.at(1, 1)) + inset(1) % 2;
        let is_inside = |cell: Pos| (inset(cell.row)..=half_cells - inset(cell.row)).contains(&(across(cell) - left));
        let roomy = Board::full(tiling, [rows, longest + 1, 1]);
        let cols = roomy.positions().filter(|&pos| is_inside(pos)).map(|cell| cell.col).max().unwrap_or(1);
        let board = Board::full(tiling, [rows, cols, 1]);
        Board { holes: board.positions().map(|pos| !is_inside(pos)).collect(), regular: Some((self, side)), ..board }
    }
}
