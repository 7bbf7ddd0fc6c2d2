//! Where the cells lie on a sheet of paper. Layers lie side by side, and in several bands if they are many.

use super::lattice::Site;
use super::{Board, Pos, Tiling};

/// Across and down, in the sides of a square. Other cells have about as much room in them.
pub type Point = (f64, f64);

/// Between two layers.
const GAP: Point = (0.75, 1.0);
/// A band is not much wider than this, unless it would be much wider than all bands are high.
const BAND_WIDTH: f64 = 20.0;

impl Tiling {
    /// The length of a step across the lattice, and of one down.
    fn pitch(self) -> Point {
        let regular = |half: f64| (half, half / 3f64.sqrt());
        match self {
            Tiling::Squares | Tiling::Cubes => (0.5, 0.5),
            Tiling::Hexagons => regular(0.5625),
            Tiling::Triangles => regular(0.8125),
        }
    }

    /// The site at the sheet's top left corner.
    fn origin(self) -> Site {
        if self == Tiling::Triangles { (0, 0) } else { (1, 1) }
    }
}

impl Pos {
    /// A direction on the sheet, less what goes through the layers.
    pub fn on_sheet(self) -> Point {
        let ((x, y), (row, col)) = (self.tiling.pitch(), (self.row as f64, self.col as f64));
        match self.tiling {
            Tiling::Squares | Tiling::Cubes => (col, row),
            Tiling::Hexagons => ((2.0 * col + row) * x, 3.0 * row * y),
            Tiling::Triangles => (col * x, 2.0 * row * y),
        }
    }
}

impl Board {
    pub fn middle_point(&self, cell: Pos) -> Point {
        self.point(cell.depth.into(), cell.middle_site())
    }

    pub fn corner_point(&self, corner: Pos) -> Point {
        self.point(corner.depth.into(), corner.corner_site())
    }

    fn point(&self, depth: i64, (y, x): Site) -> Point {
        let (pitch, origin) = (self.tiling.pitch(), self.tiling.origin());
        let layer = (self.cols as f64 + GAP.0, self.rows as f64 + GAP.1);
        let square = (self.layers as f64 * layer.1 / layer.0).sqrt();
        let across = (BAND_WIDTH / layer.0).max(square).ceil() as i64;
        let (left, top) = (depth.rem_euclid(across) as f64 * layer.0, depth.div_euclid(across) as f64 * layer.1);
        (left + (x as f64 - origin.1 as f64) * pitch.0, top + (y as f64 - origin.0 as f64) * pitch.1)
    }
}
