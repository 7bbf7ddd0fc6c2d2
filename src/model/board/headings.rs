//! The ways to go over a board, line after line.

use super::{Pos, Tiling};

pub struct Heading {
    pub name: &'static str,
    /// The line that a cell lies in, and its place along it.
    pub key: fn(Pos) -> (i64, i64),
    /// The cells of a line touch each other.
    pub is_straight: bool,
}

const fn straight(name: &'static str, key: fn(Pos) -> (i64, i64)) -> Heading {
    Heading { name, key, is_straight: true }
}

const fn slanting(name: &'static str, key: fn(Pos) -> (i64, i64)) -> Heading {
    Heading { name, key, is_straight: false }
}

/// Slice by slice along the first axis, and each slice line by line along the second.
fn sliced<const FIRST: usize, const SECOND: usize>(cube: Pos) -> (i64, i64) {
    let strips = cube.strips();
    (strips[FIRST], (strips[SECOND] << 24).saturating_add(strips[3 - FIRST - SECOND]))
}

const OF_SQUARES: &[Heading] = &[
    straight("row by row", |pos| (pos.row, pos.col)),
    straight("column by column", |pos| (pos.col, pos.row)),
    slanting("by diagonals, from the top left", |pos| (pos.row.saturating_add(pos.col), pos.col)),
    slanting("by diagonals, from the top right", |pos| (pos.row.saturating_sub(pos.col), pos.row)),
];

/// A cell's place is measured straight along its line, so that the cells of two lines interleave as they touch.
fn along<const STRIP: usize, const DOWN: i64, const ACROSS: i64>(cell: Pos) -> (i64, i64) {
    let (y, x) = cell.middle_site();
    (cell.strips()[STRIP], y.wrapping_mul(DOWN).wrapping_add(x.wrapping_mul(ACROSS)))
}

const OF_HEXAGONS_AND_TRIANGLES: &[Heading] = &[
    straight("row by row", along::<0, 0, 1>),
    straight("line by line, down to the right", along::<1, 1, 1>),
    straight("line by line, down to the left", along::<2, 1, -1>),
    straight("column by column", |pos| (pos.col, pos.row)),
];

const OF_CUBES: &[Heading] = &[
    straight("layer by layer", sliced::<2, 0>),
    straight("layer by layer, in columns", sliced::<2, 1>),
    straight("from the top down", sliced::<0, 2>),
    straight("from the top down, through the layers", sliced::<0, 1>),
    straight("from left to right", sliced::<1, 2>),
    straight("from left to right, through the layers", sliced::<1, 0>),
];

impl Tiling {
    pub fn headings(self) -> &'static [Heading] {
        match self {
            Tiling::Squares => OF_SQUARES,
            Tiling::Hexagons | Tiling::Triangles => OF_HEXAGONS_AND_TRIANGLES,
            Tiling::Cubes => OF_CUBES,
        }
    }
}
