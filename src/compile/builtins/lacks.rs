//! The built-ins that have no meaning on some boards, and what to use there.

use itertools::Itertools;

use super::Builtin;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::Pos;
use crate::model::Tiling::{self, *};

pub type Lack = (&'static [Tiling], &'static str);

const NOT_SQUARES: &[Tiling] = &[Hexagons, Triangles, Cubes];

pub const COLS: &[Lack] = &[(&[Hexagons, Triangles], "use `lines`: the rows, and those that slant either way")];
pub const LAYERS: &[Lack] = &[(&[Squares, Hexagons, Triangles], "use `cells`, or cubes, as in `grid 3 by 3 by 3`")];
pub const DIAGONALS: &[Lack] = &[(NOT_SQUARES, "use `lines`")];
pub const BLOCKS: &[Lack] = &[(NOT_SQUARES, "draw the blocks in a picture, and use `areas(picture)`")];
pub const WINDOWS: &[Lack] = &[(NOT_SQUARES, "use `neighbors(c)`, or list the cells of each window")];
pub const DIRS8: &[Lack] = &[(NOT_SQUARES, "use `dirs`")];
pub const DIR: &[Lack] = &[(&[Triangles], "use `dirs`, one step at a time")];
pub const RAY: &[Lack] = &[(&[Triangles], "use `lines`, which gives the strips")];
pub const SIDES: &[Lack] = &[(&[Cubes], "use `links`, the pairs of cubes that share a face")];
pub const LEAPS: &[Lack] = &[
    (&[Hexagons, Cubes], "use a list of directions, such as `[2 * d for d in dirs]`"),
    (&[Triangles], "use `distance(a, b)`, or take `dirs` one step at a time"),
];
pub const CORNER: &[Lack] = &[(&[Hexagons, Triangles], "use `corners`, or the ends of `sides(c)`"), SIDES[0]];

/// `what` is as the user wrote it.
pub fn meaningless(what: &str, tiling: Tiling, span: &Span, instead: impl Into<String>) -> Diagnostic {
    error!("`{what}` has no meaning on {}", tiling.name()).at(span).hint(instead.into())
}

pub fn check(builtin: &Builtin, tiling: Tiling, span: &Span) -> Result<(), Diagnostic> {
    let lack = builtin.lacks.iter().find(|(tilings, _)| tilings.contains(&tiling));
    lack.map_or(Ok(()), |&(_, instead)| Err(meaningless(builtin.name(), tiling, span, instead)))
}

pub fn direction(name: &str, tiling: Tiling, span: &Span) -> Result<Pos, Diagnostic> {
    let named = tiling.named_dirs();
    named.iter().find(|(own, _)| *own == name).map(|&(_, dir)| dir).ok_or_else(|| {
        let names = named.iter().map(|(own, _)| format!("`{own}`")).join(", ");
        meaningless(name, tiling, span, format!("use one of {names}"))
    })
}
