//! Positions and directions in the four endless tilings: their names, and how they add.
//!
//! Hexagons have offset coordinates, as a picture draws them, and their directions axial ones, which add (Patel,
//! "Hexagonal Grids", 2013).

use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tiling {
    Squares,
    /// Even rows lie half a cell to the right.
    Hexagons,
    /// One points up if its row and its column have an even sum.
    Triangles,
    Cubes,
}

/// A cell or a corner, counted from 1; or a direction. The order is reading order.
///
/// It is packed so that a `Value` stays within three words. A field is copied out, never borrowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(2))]
pub struct Pos {
    /// How many layers it lies behind the first, or goes back.
    pub depth: i32,
    pub row: i64,
    pub col: i64,
    pub tiling: Tiling,
}

impl Hash for Pos {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_i64(self.row ^ i64::from(self.depth) << 32);
        state.write_i64(self.col);
    }
}

type NamedDir = (&'static str, Pos);

const fn upright_dirs(tiling: Tiling) -> [NamedDir; 4] {
    [("up", tiling.at(-1, 0)), ("down", tiling.at(1, 0)), ("left", tiling.at(0, -1)), ("right", tiling.at(0, 1))]
}

impl Tiling {
    pub fn name(self) -> &'static str {
        ["squares", "hexagons", "triangles", "cubes"][self as usize]
    }

    /// In the first layer.
    pub const fn at(self, row: i64, col: i64) -> Pos {
        Pos { depth: 0, row, col, tiling: self }
    }

    /// The ways from a cell to its neighbours.
    pub fn named_dirs(self) -> &'static [NamedDir] {
        use Tiling::*;
        const HEXAGONAL: [NamedDir; 6] = [
            ("left", Hexagons.at(0, -1)),
            ("right", Hexagons.at(0, 1)),
            ("up_left", Hexagons.at(-1, 0)),
            ("up_right", Hexagons.at(-1, 1)),
            ("down_left", Hexagons.at(1, -1)),
            ("down_right", Hexagons.at(1, 0)),
        ];
        const CUBIC: [NamedDir; 6] = {
            let ([up, down, left, right], nil) = (upright_dirs(Cubes), Cubes.at(0, 0));
            [up, down, left, right, ("front", Pos { depth: -1, ..nil }), ("back", Pos { depth: 1, ..nil })]
        };
        match self {
            Squares => &const { upright_dirs(Squares) },
            Hexagons => &HEXAGONAL,
            Triangles => &const { upright_dirs(Triangles) },
            Cubes => &CUBIC,
        }
    }

    pub fn dirs(self) -> impl Iterator<Item = Pos> + Clone {
        self.named_dirs().iter().map(|&(_, dir)| dir)
    }

    /// Whether every cell is a shifted copy of every other, so that directions add.
    pub fn slides(self) -> bool {
        self != Tiling::Triangles
    }

    /// Whether its cells line up in columns.
    pub fn is_rectangular(self) -> bool {
        matches!(self, Tiling::Squares | Tiling::Cubes)
    }

    /// How many of a cell's `strips` change with each step.
    pub fn strips_per_step(self) -> i64 {
        if self == Tiling::Hexagons { 2 } else { 1 }
    }
}

impl Pos {
    pub const UP: Pos = Pos::new(-1, 0);
    pub const DOWN: Pos = Pos::new(1, 0);
    pub const LEFT: Pos = Pos::new(0, -1);
    pub const RIGHT: Pos = Pos::new(0, 1);
    /// Where a step through a triangle's tip leads. No step leads back.
    const NOWHERE: Pos = Tiling::Triangles.at(0, 0);

    /// Among squares.
    pub const fn new(row: i64, col: i64) -> Self {
        Tiling::Squares.at(row, col)
    }

    /// Another in the same layer.
    pub fn with(self, row: i64, col: i64) -> Self {
        Self { row, col, ..self }
    }

    /// Of a cell, counted from 1.
    pub fn layer(self) -> i64 {
        i64::from(self.depth) + 1
    }

    /// As `cell` takes them.
    pub fn coordinates(self) -> impl Iterator<Item = i64> {
        [self.row, self.col].into_iter().chain((self.tiling == Tiling::Cubes).then(|| self.layer()))
    }

    pub fn points_down(self) -> bool {
        self.tiling == Tiling::Triangles && (self.row ^ self.col) & 1 == 1
    }

    pub fn dir_name(self) -> Option<&'static str> {
        self.tiling.named_dirs().iter().find(|(_, dir)| *dir == self).map(|(name, _)| *name)
    }

    /// Coordinate by coordinate. Here and below, `None` is an overflow.
    pub fn zip(self, other: Pos, join: impl Fn(i64, i64) -> Option<i64>) -> Option<Pos> {
        let depth = join(self.depth.into(), other.depth.into())?.try_into().ok()?;
        Some(Pos { depth, row: join(self.row, other.row)?, col: join(self.col, other.col)?, ..self })
    }

    /// Of a direction.
    pub fn times(self, factor: i64) -> Option<Pos> {
        self.zip(self, |own, _| own.checked_mul(factor))
    }

    /// By how many cells the first of its row lies to the left of a straight line down to the right.
    fn skew(self) -> i64 {
        if self.tiling == Tiling::Hexagons { self.row - (self.row >> 1) } else { 0 }
    }

    /// The cell at an offset that `minus` gave.
    pub fn plus(self, offset: Pos) -> Option<Pos> {
        let moved = self.zip(offset, i64::checked_add)?;
        Some(moved.with(moved.row, moved.col.checked_add(moved.skew() - self.skew())?))
    }

    /// The offset from another cell. It is a direction if the tiling slides.
    pub fn minus(self, from: Pos) -> Option<Pos> {
        let plain = self.zip(from, i64::checked_sub)?;
        Some(plain.with(plain.row, plain.col.checked_sub(self.skew() - from.skew())?))
    }

    /// The cell in a direction.
    pub fn step(self, dir: Pos) -> Option<Pos> {
        let is_lost = || self == Pos::NOWHERE || dir.row == if self.points_down() { 1 } else { -1 };
        if !self.tiling.slides() && is_lost() { Some(Pos::NOWHERE) } else { self.plus(dir) }
    }

    pub fn neighbours(self) -> impl Iterator<Item = Pos> {
        self.tiling.dirs().filter_map(move |dir| self.step(dir)).filter(|&next| next != Pos::NOWHERE)
    }

    /// The numbers of the three strips that a cell lies in: its row, and then either its column and its layer, or
    /// those that run down to the right and down to the left.
    pub fn strips(self) -> [i64; 3] {
        let Pos { row, col, .. } = self;
        match self.tiling {
            Tiling::Squares | Tiling::Cubes => [row, col, self.depth.into()],
            Tiling::Hexagons => [row, col.saturating_sub(self.skew()), col.saturating_add(row >> 1)],
            Tiling::Triangles => [row, col.saturating_sub(row).saturating_add(1) >> 1, col.saturating_add(row) >> 1],
        }
    }
}
