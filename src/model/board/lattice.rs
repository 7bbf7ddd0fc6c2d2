//! Corners and sides. The middles and the corners of a tiling's cells all lie on one lattice of whole numbers.

use itertools::{Itertools, iproduct};

use super::{Pos, Tiling};

/// Down and across, within a layer: in half cells, but down in thirds of a row among hexagons and triangles.
pub type Site = (i64, i64);

#[derive(Clone, Copy)]
pub struct Side {
    /// Its corners, in reading order.
    pub ends: [Pos; 2],
    /// The cell beyond it.
    pub across: Pos,
}

impl Pos {
    /// Beyond this, sites wrap round.
    pub const FARTHEST: u64 = 1 << 58;

    pub fn middle_site(self) -> Site {
        let Pos { row, col, .. } = self;
        match self.tiling {
            Tiling::Squares | Tiling::Cubes => (row.wrapping_mul(2), col.wrapping_mul(2)),
            Tiling::Hexagons => (row.wrapping_mul(3), col.wrapping_mul(2) | !row & 1),
            Tiling::Triangles => (row.wrapping_mul(3).wrapping_sub(1 + i64::from(self.points_down())), col),
        }
    }

    /// The cell of this layer that has its middle there.
    pub(super) fn cell_at(self, (y, x): Site) -> Pos {
        match self.tiling {
            Tiling::Squares | Tiling::Cubes => self.with(y >> 1, x >> 1),
            Tiling::Hexagons => self.with(y.div_euclid(3), x >> 1),
            Tiling::Triangles => self.with(y.div_euclid(3) + 1, x),
        }
    }

    /// A square's top left corner has the square's numbers. Elsewhere a row is a height at which corners lie, and a
    /// column is half a cell.
    pub fn corner_site(self) -> Site {
        let [above, before] = [self.row, self.col].map(|at| at.wrapping_sub(1));
        match self.tiling {
            Tiling::Squares | Tiling::Cubes => (above.wrapping_mul(2) | 1, before.wrapping_mul(2) | 1),
            Tiling::Hexagons => (self.row.wrapping_add(above >> 1), self.col),
            Tiling::Triangles => (above.wrapping_mul(3), before),
        }
    }

    pub(super) fn corner_at(self, (y, x): Site) -> Pos {
        match self.tiling {
            Tiling::Squares | Tiling::Cubes => self.with((y >> 1) + 1, (x >> 1) + 1),
            Tiling::Hexagons => self.with(y - y.div_euclid(3), x),
            Tiling::Triangles => self.with(y.div_euclid(3) + 1, x.wrapping_add(1)),
        }
    }

    /// The like corner of the cell in a direction, where the tiling slides. `None` is an overflow.
    pub fn corner_plus(self, dir: Pos) -> Option<Pos> {
        let shift = match self.tiling {
            Tiling::Hexagons => dir.with(dir.row.checked_mul(2)?, dir.col.checked_mul(2)?.checked_add(dir.row)?),
            _ => dir,
        };
        self.zip(shift, i64::checked_add)
    }

    /// From a cell's middle to each corner, clockwise.
    fn spokes(self) -> &'static [Site] {
        match self.tiling {
            Tiling::Squares | Tiling::Cubes => &[(-1, -1), (-1, 1), (1, 1), (1, -1)],
            Tiling::Hexagons => &[(-2, 0), (-1, 1), (1, 1), (2, 0), (1, -1), (-1, -1)],
            Tiling::Triangles if self.points_down() => &[(-1, -1), (-1, 1), (2, 0)],
            Tiling::Triangles => &[(-2, 0), (1, 1), (1, -1)],
        }
    }

    /// Those of a cell, clockwise; of a cube, those of its front.
    pub fn corners(self) -> impl Iterator<Item = Pos> {
        self.spokes().iter().map(move |&spoke| self.corner_at(sum(self.middle_site(), spoke)))
    }

    /// Likewise.
    pub fn sides(self) -> impl Iterator<Item = Side> {
        let middle = self.middle_site();
        self.spokes().iter().circular_tuple_windows().map(move |(&one, &next)| {
            let [a, b] = [one, next].map(|spoke| self.corner_at(sum(middle, spoke)));
            Side { ends: [a.min(b), a.max(b)], across: self.cell_at(sum(middle, sum(one, next))) }
        })
    }

    /// The positions that share at least a corner with a cell, and the cell itself.
    pub fn touching(self) -> impl Iterator<Item = Pos> {
        let near = iproduct!([0, -1, 1], -1..=1, -2..=2).map(|(depth, row, col)| Pos { depth, ..Pos::new(row, col) });
        let is_own = move |corner: Pos| self.corners().contains(&Pos { depth: self.depth, ..corner });
        near.filter_map(move |offset| self.zip(offset, i64::checked_add)).filter(move |it| it.corners().any(is_own))
    }

    /// The cell that a corner is the top of, or else the top left.
    pub fn cell_below(self) -> Pos {
        let (y, x) = self.corner_site();
        let is_top = self.tiling == Tiling::Triangles || self.tiling == Tiling::Hexagons && self.row & 1 == 1;
        self.cell_at(sum((y, x), if is_top { (2, 0) } else { (1, 1) }))
    }

    /// The two cells beside the side from this corner to another; none if no side joins them.
    pub fn cells_beside(self, other: Pos) -> impl Iterator<Item = Pos> {
        let (below, ends) = (self.cell_below(), [self.min(other), self.max(other)]);
        let near = (-1..=0).cartesian_product(-1..=1);
        let near = near.filter_map(move |(down, across)| below.zip(Pos::new(down, across), i64::checked_add));
        near.filter(move |cell| cell.sides().any(|side| side.ends == ends))
    }
}

fn sum(a: Site, b: Site) -> Site {
    (a.0.wrapping_add(b.0), a.1.wrapping_add(b.1))
}
