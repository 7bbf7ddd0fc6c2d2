//! Turns and mirror images. Each permutes three axes and reverses some: those of space, or among hexagons and
//! triangles three that lie in the plane and add up to nothing (cube coordinates).

use itertools::{Itertools, iproduct};

use super::lattice::Site;
use super::{Board, Pos, Tiling};
use crate::model::Value;

type Vector = [i64; 3];

/// About the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Turn {
    /// For each axis, the one that it takes its coordinate from.
    sources: [usize; 3],
    reverses: [bool; 3],
}

/// A turn, and then the shift that brings the board back onto itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isometry {
    pub turn: Turn,
    tiling: Tiling,
    shift: Vector,
}

fn vector(pos: Pos, (y, x): Site) -> Vector {
    let across = x.wrapping_mul(3);
    match pos.tiling.is_rectangular() {
        true => [y, x, 2 * i64::from(pos.depth)],
        false => [y.wrapping_mul(2), across.wrapping_sub(y), across.wrapping_add(y).wrapping_neg()],
    }
}

/// Any position of the layer in which a vector ends, and its site there.
fn site(tiling: Tiling, [a, b, c]: Vector) -> (Pos, Site) {
    match tiling {
        Tiling::Squares | Tiling::Cubes => (Pos { depth: (c >> 1) as i32, ..tiling.at(0, 0) }, (a, b)),
        Tiling::Hexagons | Tiling::Triangles => (tiling.at(0, 0), (a / 2, b.wrapping_sub(c) / 6)),
    }
}

fn middle(cell: Pos) -> Vector {
    vector(cell, cell.middle_site())
}

impl Tiling {
    /// Those that carry the tiling onto itself. The first changes nothing, and the mirror images come last.
    pub fn turns(self, turns: bool, flips: bool) -> Vec<Turn> {
        const QUARTER: Turn = Turn { sources: [1, 0, 2], reverses: [false, true, false] };
        const SIXTH: Turn = Turn { sources: [2, 0, 1], reverses: [true; 3] };
        let powers =
            |turn: Turn, count| std::iter::successors(Some(Turn::NONE), move |it| Some(it.then(turn))).take(count);
        let rotations = match self {
            _ if !turns => vec![Turn::NONE],
            Tiling::Squares => powers(QUARTER, 4).collect(),
            Tiling::Hexagons | Tiling::Triangles => powers(SIXTH, 6).collect(),
            Tiling::Cubes => Turn::all().filter(|turn| turn.keeps_hands()).collect_vec(),
        };
        let mirror = match self.is_rectangular() {
            true => Turn { reverses: [false, true, false], ..Turn::NONE },
            false => Turn { sources: [0, 2, 1], ..Turn::NONE },
        };
        let mirrored = rotations.iter().filter(|_| flips).map(|&turn| mirror.then(turn));
        rotations.iter().copied().chain(mirrored).collect()
    }
}

impl Turn {
    pub const NONE: Turn = Turn { sources: [0, 1, 2], reverses: [false; 3] };

    fn all() -> impl Iterator<Item = Turn> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let either = [false, true];
        iproduct!(orders, either, either, either).map(|(sources, a, b, c)| Turn { sources, reverses: [a, b, c] })
    }

    pub fn then(self, next: Turn) -> Turn {
        let reverses = [0, 1, 2].map(|axis| next.reverses[axis] != self.reverses[next.sources[axis]]);
        Turn { sources: next.sources.map(|axis| self.sources[axis]), reverses }
    }

    fn apply(self, vector: Vector) -> Vector {
        [0, 1, 2].map(|axis| vector[self.sources[axis]].wrapping_mul(if self.reverses[axis] { -1 } else { 1 }))
    }

    fn staying_axes(self) -> impl Iterator<Item = usize> {
        (0..3).filter(move |&axis| self.sources[axis] == axis)
    }

    /// Whether it is a rotation of space.
    fn keeps_hands(self) -> bool {
        self.reverses.iter().fold(self.staying_axes().count() != 1, |keeps, &reverses| keeps != reverses)
    }

    /// Where the cells of a shape come to lie, somewhere in the tiling.
    pub fn shape(self, cells: &[Pos]) -> impl Iterator<Item = Pos> {
        // A corner of a triangle is a centre of every turn, and so is the middle of any other cell.
        let tiling = cells.first().map_or(Tiling::Squares, |cell| cell.tiling);
        let (first, last) = (tiling.at(1, 1), tiling.at(1, 2));
        let pivot = if tiling.slides() { middle(first) } else { vector(last, last.corner_site()) };
        let isometry = Isometry::carrying(self, tiling, pivot, pivot);
        cells.iter().map(move |&cell| isometry.cell(cell))
    }
}

impl Board {
    /// Those that carry the board onto itself, holes and wrapping too, less the identity. Among squares they keep
    /// the rectangle as well.
    pub fn symmetries(&self) -> impl Iterator<Item = Isometry> {
        let frame = match self.tiling {
            Tiling::Squares => vec![Pos::new(1, 1), Pos::new(self.rows, self.cols)],
            _ => self.cells().collect(),
        };
        let least = move |turn: Turn| {
            let turned = frame.iter().map(|&cell| turn.apply(middle(cell)));
            match self.tiling {
                Tiling::Squares => turned.reduce(|a, b| [0, 1, 2].map(|axis| a[axis].min(b[axis]))),
                _ => turned.min(),
            }
        };
        let may_transpose =
            self.tiling != Tiling::Squares || self.rows == self.cols && self.wrap_rows == self.wrap_cols;
        let turns = self.tiling.turns(true, true).into_iter().sorted().skip(1);
        let origin = least(Turn::NONE).unwrap_or_default();
        let placed = turns.filter(move |turn| may_transpose || turn.sources[0] == 0).map(move |turn| {
            let image = least(turn).unwrap_or_default();
            Isometry { turn, tiling: self.tiling, shift: [0, 1, 2].map(|axis| origin[axis] - image[axis]) }
        });
        placed.filter(|isometry| {
            // The middles of triangles can match though the triangles are turned upside down.
            let upturns = !self.tiling.slides() && isometry.turn.reverses[0];
            self.cells().all(|cell| {
                let image = isometry.cell(cell);
                self.is_cell(image) && image.points_down() == (cell.points_down() != upturns)
            })
        })
    }

    /// Whether a symmetry may exchange two pieces that are each other's mirror images: no solid can be turned over.
    pub fn exchanges_mirror_pieces(&self) -> bool {
        self.tiling == Tiling::Cubes
    }
}

impl Isometry {
    fn carrying(turn: Turn, tiling: Tiling, from: Vector, to: Vector) -> Self {
        let turned = turn.apply(from);
        Self { turn, tiling, shift: [0, 1, 2].map(|axis| to[axis] - turned[axis]) }
    }

    /// Whether it takes each cell to the one opposite, through the centre.
    pub fn reverses_all(self) -> bool {
        self.turn == Turn { reverses: [true, true, self.tiling != Tiling::Squares], ..Turn::NONE }
    }

    fn moved(self, vector: Vector) -> Vector {
        let turned = self.turn.apply(vector);
        [0, 1, 2].map(|axis| turned[axis].wrapping_add(self.shift[axis]))
    }

    pub fn cell(self, cell: Pos) -> Pos {
        let (layer, site) = site(self.tiling, self.moved(middle(cell)));
        layer.cell_at(site)
    }

    fn corner(self, corner: Pos) -> Pos {
        let (layer, site) = site(self.tiling, self.moved(vector(corner, corner.corner_site())));
        layer.corner_at(site)
    }

    /// Among triangles most turns take a direction to no one direction, and leave it as it is.
    fn dir(self, dir: Pos) -> Pos {
        let from = self.tiling.at(1, 2 - dir.row.clamp(0, 1));
        let image = from.plus(dir).and_then(|to| self.cell(to).minus(self.cell(from)));
        image.filter(|_| self.tiling.slides() || self.turn.sources[0] == 0).unwrap_or(dir)
    }

    pub fn value(self, board: &Board, value: &Value) -> Value {
        let all = |parts: &[Value]| parts.iter().map(|part| self.value(board, part)).collect();
        match value {
            Value::Cell(cell) => Value::Cell(self.cell(*cell)),
            Value::Corner(corner) => Value::Corner(board.wrap(self.corner(*corner))),
            Value::Dir(dir) => Value::Dir(self.dir(*dir)),
            Value::Tuple(parts) => Value::Tuple(all(parts)),
            Value::List(items) => Value::List(all(items)),
            other => other.clone(),
        }
    }

    /// Several may share one.
    pub fn name(self) -> &'static str {
        let Turn { sources, reverses } = self.turn;
        match self.tiling {
            Tiling::Squares => match (sources[0] == 1, reverses[0], reverses[1]) {
                (false, false, false) => "no change",
                (false, false, true) => "left-right mirror",
                (false, true, false) => "top-bottom mirror",
                (false, true, true) => "half turn",
                (true, false, false) => "diagonal mirror",
                (true, false, true) => "quarter turn right",
                (true, true, false) => "quarter turn left",
                (true, true, true) => "anti-diagonal mirror",
            },
            Tiling::Hexagons | Tiling::Triangles => match (sources, reverses[0]) {
                ([0, 1, 2], false) => "no change",
                ([0, 1, 2], true) => "half turn",
                ([0, 2, 1], false) => "left-right mirror",
                ([0, 2, 1], true) => "top-bottom mirror",
                ([1, 2, 0] | [2, 0, 1], false) => "third of a turn",
                ([1, 2, 0] | [2, 0, 1], true) => "sixth of a turn",
                _ => "slanting mirror",
            },
            Tiling::Cubes => {
                let trace: i32 = self.turn.staying_axes().map(|axis| if reverses[axis] { -1 } else { 1 }).sum();
                match (self.turn.keeps_hands(), trace) {
                    (true, 3) => "no change",
                    (true, 1) => "quarter turn",
                    (true, 0) => "third of a turn",
                    (true, _) => "half turn",
                    (false, 1) => "mirror",
                    (false, -3) => "reflection in the centre",
                    (false, _) => "turn with a mirror",
                }
            }
        }
    }
}
