//! Every way for a shape to lie on the board.

use ahash::AHashMap;
use itertools::Itertools;

use crate::compile::eval::{Compiler, Eval, Footprint, Layout};
use crate::diagnostic::Span;
use crate::limits;
use crate::model::{Board, Pos};

/// A shape, wherever it lies.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Silhouette {
    /// From the first cell, in reading order.
    offsets: Vec<Pos>,
    /// Whether the first cell does; a lone cell fits either way.
    points_down: Option<bool>,
}

impl Silhouette {
    /// `cells` is not empty, and lies in a picture or near one.
    pub fn new(cells: impl IntoIterator<Item = Pos>) -> Self {
        let cells = cells.into_iter().sorted().collect_vec();
        let offsets = cells.iter().filter_map(|cell| cell.minus(cells[0])).collect();
        Self { offsets, points_down: (cells.len() > 1).then(|| cells[0].points_down()) }
    }

    pub fn size(&self) -> usize {
        self.offsets.len()
    }

    /// Its distinct images, itself first.
    pub fn images(&self, turns: bool, flips: bool) -> Vec<Silhouette> {
        let tiling = self.offsets[0].tiling;
        let first = tiling.at(1, if self.points_down == Some(true) { 2 } else { 1 });
        let cells = self.offsets.iter().filter_map(|&offset| first.plus(offset)).collect_vec();
        tiling.turns(turns, flips).into_iter().map(|turn| Silhouette::new(turn.shape(&cells))).unique().collect()
    }

    fn lying_at(&self, anchor: Pos, grid: &Board) -> Option<Footprint> {
        if self.points_down == Some(!anchor.points_down()) {
            return None;
        }
        let cell = |&offset: &Pos| Some(grid.wrap(anchor.plus(offset)?)).filter(|&cell| grid.is_cell(cell));
        let mut cells: Box<[Pos]> = self.offsets.iter().map(cell).collect::<Option<_>>()?;
        cells.sort_unstable();
        let (height, width) = extent(&cells, grid);
        cells.is_sorted_by(|a, b| a < b).then_some(Footprint { cells, anchor, height, width })
    }
}

/// The rows and the columns that the cells span, the short way round. Placements on the same cells are one, so the
/// shape as it was drawn has no say.
fn extent(cells: &[Pos], grid: &Board) -> (i64, i64) {
    let along = |axis: fn(&Pos) -> i64, wraps: bool, size: i64| {
        let lines = cells.iter().map(axis);
        let straight = lines.clone().minmax().into_option().map_or(0, |(min, max)| max - min + 1);
        if !wraps {
            return straight;
        }
        lines.sorted().tuple_windows().map(|(before, after)| size - (after - before) + 1).fold(straight, i64::min)
    };
    (along(|pos| pos.row, grid.wrap_rows, grid.rows), along(|pos| pos.col, grid.wrap_cols, grid.cols))
}

#[derive(Default)]
struct Builder {
    layout: Layout,
    known: AHashMap<Box<[Pos]>, usize>,
}

impl Builder {
    /// Placements that cover the same cells are one.
    fn add(&mut self, footprint: Footprint) {
        let next = self.layout.placements.len();
        let at = *self.known.entry(footprint.cells.clone()).or_insert(next);
        self.layout.by_anchor.insert(footprint.anchor, at);
        if at == next {
            footprint.cells.iter().for_each(|&cell| self.layout.covering.entry(cell).or_default().push(at));
            self.layout.placements.push(footprint);
        }
    }
}

impl Compiler<'_> {
    pub(super) fn lay_out(&mut self, outlines: &[Silhouette], grid: &Board, span: &Span) -> Eval<Layout> {
        let (mut builder, mut covered) = (Builder::default(), 0);
        for (anchor, outline) in grid.cells().cartesian_product(outlines) {
            self.spend(outline.size(), span)?;
            if let Some(footprint) = outline.lying_at(anchor, grid) {
                covered += outline.size();
                limits::MODEL.check(covered, span)?;
                builder.add(footprint);
            }
        }
        Ok(builder.layout)
    }
}

/// Lists that are empty or leave the board are skipped.
pub fn listed(lists: Vec<Vec<Pos>>, grid: &Board) -> Layout {
    let mut builder = Builder::default();
    for cells in lists.into_iter().filter(|cells| !cells.is_empty() && cells.iter().all(|&cell| grid.is_cell(cell))) {
        let cells: Box<[Pos]> = cells.into_iter().sorted().dedup().collect();
        let (height, width) = extent(&cells, grid);
        builder.add(Footprint { anchor: cells[0], cells, height, width });
    }
    builder.layout
}
