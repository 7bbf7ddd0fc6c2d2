//! Where the symbols, sides and links of hexagons, triangles and cubes stand among a terminal's characters.

use itertools::Itertools;

use crate::model::{Board, Pos, Tiling};
use crate::report::words::LINE_WIDTH;

/// A line and a column.
pub type Spot = (i64, i64);

/// Columns between two layers.
const GAP: i64 = 3;

/// The lines that a board has besides its symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    /// None that says anything.
    Plain,
    Links,
    /// Some of the cells' sides.
    Sides,
}

/// One character, in a row of spots.
pub struct Stroke {
    pub glyph: &'static str,
    pub spots: Vec<Spot>,
}

impl Stroke {
    /// Less the two ends.
    fn between(a: Spot, b: Spot) -> Self {
        let (down, across) = (b.0 - a.0, b.1 - a.1);
        let steps = if down == 0 { across.abs() } else { down.abs() };
        let spots = (1..steps).map(|step| (a.0 + down * step / steps, a.1 + across * step / steps)).collect();
        Self { glyph: slope(down, across), spots }
    }

    /// The spot that nothing else is drawn over.
    pub fn witness(&self) -> Spot {
        self.spots[(self.spots.len() - 1) / 2]
    }
}

fn slope(down: i64, across: i64) -> &'static str {
    match (down, across) {
        (0, _) => "─",
        (_, 0) => "│",
        _ if (down > 0) == (across > 0) => "╲",
        _ => "╱",
    }
}

#[derive(Clone, Copy)]
pub struct Stencil<'a> {
    pub board: &'a Board,
    pub ruling: Ruling,
    /// Of the widest symbol.
    pub width: i64,
}

impl Stencil<'_> {
    /// The lines from one row to the next, and the columns in half a cell. Plain cubes touch, and have no halves.
    fn pitch(&self) -> (i64, i64) {
        match (self.board.tiling, self.ruling) {
            (Tiling::Hexagons, _) => (2, (self.width + 4) / 4 * 2),
            (Tiling::Triangles, Ruling::Links) => (2, self.width + 1),
            (Tiling::Triangles, _) => (self.width / 2 + 2, self.width / 2 + 2),
            (_, Ruling::Plain) => (1, self.width + 1),
            _ => (2, self.width / 2 + 2),
        }
    }

    /// The lines and the columns of one layer.
    fn layer(&self) -> (i64, i64) {
        let ((down, half), Board { rows, cols, .. }) = (self.pitch(), self.board);
        match (self.board.tiling, self.ruling) {
            (Tiling::Hexagons, _) => (rows * down + 1, (2 * cols + i64::from(*rows > 1)) * half + 1),
            (Tiling::Triangles, _) => (rows * down + 1, (cols + 1) * half + 1),
            (_, Ruling::Plain) => (*rows, cols * half - 1),
            _ => (rows * down + 1, 2 * cols * half + 1),
        }
    }

    /// From one layer to the one beside it, and to the one under it; and how many lie side by side.
    fn bands(&self) -> (Spot, i64) {
        let (lines, columns) = self.layer();
        let columns = columns.max(heading(self.board.layers).len() as i64) + GAP;
        ((lines + 2, columns), ((LINE_WIDTH as i64 + GAP) / columns).clamp(1, self.board.layers))
    }

    /// The top left of a layer, under its heading.
    fn origin(&self, depth: i32) -> Spot {
        if self.board.tiling != Tiling::Cubes {
            return (0, 0);
        }
        let (((lines, columns), across), depth) = (self.bands(), i64::from(depth));
        (depth.div_euclid(across) * lines + 1, depth.rem_euclid(across) * columns)
    }

    /// Its lines and columns.
    pub fn size(&self) -> (i64, i64) {
        if self.board.tiling != Tiling::Cubes {
            return self.layer();
        }
        let ((_, columns), across) = self.bands();
        (self.origin(self.board.layers as i32 - 1).0 + self.layer().0, across * columns - GAP)
    }

    pub fn headings(&self) -> impl Iterator<Item = (Spot, String)> {
        let count = if self.board.tiling == Tiling::Cubes { self.board.layers } else { 0 };
        let above = |(line, column): Spot| (line - 1, column);
        (1..=count).map(move |layer| (above(self.origin(layer as i32 - 1)), heading(layer)))
    }

    pub fn middle(&self, cell: Pos) -> Spot {
        let ((down, half), (top, left), (_, x)) = (self.pitch(), self.origin(cell.depth), cell.middle_site());
        match (cell.tiling, self.ruling) {
            (Tiling::Triangles, _) if cell.points_down() => ((cell.row - 1) * down + 1, x * half),
            (Tiling::Triangles, _) => (cell.row * down - 1, x * half),
            (Tiling::Cubes, Ruling::Plain) => (top + cell.row - 1, left + (cell.col - 1) * half + self.width / 2),
            _ => (top + cell.row * down - 1, left + (x - 1) * half),
        }
    }

    /// The first of the `width` spots that a cell's symbol may take.
    pub fn field(&self, cell: Pos) -> Spot {
        let (line, column) = self.middle(cell);
        (line, column - self.width / 2)
    }

    /// Where a cube shows that it is joined to the one in front, and to the one behind.
    pub fn joints(&self, cube: Pos) -> [Spot; 2] {
        let (line, column) = self.field(cube);
        [(line, column - 1), (line, column + self.width)]
    }

    /// The spots that take a cell's colour.
    pub fn inside(&self, cell: Pos) -> Vec<Spot> {
        let ((down, half), (line, column)) = (self.pitch(), self.middle(cell));
        let row = |line: i64, reach: i64| (column - reach..=column + reach).map(move |column| (line, column));
        match (cell.tiling, self.ruling) {
            (_, Ruling::Links) | (Tiling::Cubes, Ruling::Plain) => {
                (0..self.width).map(|at| (line, self.field(cell).1 + at)).collect()
            }
            (Tiling::Triangles, _) => {
                let to_tip = if cell.points_down() { 1 } else { -1 };
                (0..down - 1).flat_map(|step| row(line + step * to_tip, half - 2 - step)).collect()
            }
            _ => row(line, half - 1).collect(),
        }
    }

    /// A hexagon's corners lie between the lines.
    pub fn corner(&self, corner: Pos) -> Option<Spot> {
        let ((down, half), (top, left), (y, x)) = (self.pitch(), self.origin(corner.depth), corner.corner_site());
        match corner.tiling {
            Tiling::Hexagons => None,
            Tiling::Triangles => Some((y / 3 * down, x * half)),
            _ => Some((top + y - 1, left + (x - 1) * half)),
        }
    }

    /// Between the two corners of one side.
    pub fn side(&self, ends: [Pos; 2]) -> Stroke {
        if let Some((a, b)) = ends.into_iter().filter_map(|end| self.corner(end)).collect_tuple() {
            return Stroke::between(a, b);
        }
        let [a, b] = ends.map(Pos::corner_site);
        let spot = ((a.0 + b.0) / 3 - 1, (a.1 + b.1 - 2) * self.pitch().1 / 2);
        Stroke { glyph: slope(b.0 - a.0, b.1 - a.1), spots: vec![spot] }
    }

    /// Between two neighbours, in reading order.
    pub fn link(&self, [a, b]: [Pos; 2]) -> Stroke {
        match a.depth == b.depth {
            true => Stroke::between(self.middle(a), self.middle(b)),
            false => Stroke { glyph: JOINTS[1], spots: vec![self.joints(a)[1]] },
        }
    }
}

/// They point to where the other layer is drawn.
pub const JOINTS: [&str; 2] = ["‹", "›"];

fn heading(layer: i64) -> String {
    format!("layer {layer}")
}
