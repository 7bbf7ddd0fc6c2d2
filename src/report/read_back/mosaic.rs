//! What the lines of a board of hexagons, triangles or cubes say.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::symbols::{ShownSymbols, columns};
use crate::model::{Board, Expr, Exprs, Family, Pos};
use crate::report::scene::{SceneLayout, line_between, line_for};
use crate::report::terminal::mosaic;
use crate::report::terminal::stencil::{JOINTS, Ruling, Spot, Stencil, Stroke};

/// No symbol is taken to be wider.
const WIDEST: i64 = 40;

/// Lines of text, taken to be a board with symbols of one width.
pub struct ShownMosaic<'a> {
    stencil: Stencil<'a>,
    /// The line that it begins on.
    start: usize,
    rows: Vec<Vec<&'a str>>,
}

impl<'a> ShownMosaic<'a> {
    pub fn candidates(layout: &SceneLayout, board: &'a Board, lines: &[&'a str]) -> Vec<Self> {
        let ruling = mosaic::ruling(layout.has_rim(), layout.links.is_some());
        let blank = lines.iter().take_while(|line| line.trim().is_empty()).count();
        let shown = |(start, width): (usize, i64)| {
            let stencil = Stencil { board, ruling, width };
            let (height, length) = stencil.size();
            let rows = lines[start..].iter().take(height as usize).map(|line| columns(line)).collect_vec();
            rows.iter().all(|row| row.len() <= length as usize).then_some(Self { stencil, start, rows })
        };
        (0..=blank).rev().cartesian_product(1..=WIDEST).filter_map(shown).collect()
    }

    /// The line after its last.
    pub fn end(&self) -> usize {
        self.start + self.rows.len()
    }

    fn at(&self, (line, column): Spot) -> &str {
        self.rows.get(line as usize).and_then(|row| row.get(column as usize)).map_or(" ", |glyph| glyph)
    }

    fn has(&self, stroke: &Stroke) -> bool {
        self.at(stroke.witness()) == stroke.glyph
    }

    /// The clues, and the cells that are marked.
    pub fn clues(&self, layout: &SceneLayout, has_marks: bool, exprs: &mut Exprs) -> (Expr, Vec<Pos>) {
        let Stencil { board, ruling, width } = self.stencil;
        let text = |(line, column): Spot| (column..column + width).map(|column| self.at((line, column))).collect();
        let texts = board.positions().map(|pos| text(self.stencil.field(pos)));
        let (mut clues, marked) = ShownSymbols { grid: board, has_lines: true }.clues(layout, texts, has_marks, exprs);
        let is_shown = |family: &&Family| !layout.unshown.iter().any(|other| std::ptr::eq(*family, *other));
        match (ruling, layout.edges) {
            (Ruling::Plain, _) => {}
            (Ruling::Links, _) => clues.extend(layout.links.filter(is_shown).map(|it| self.lines(layout, it, exprs))),
            (_, Some(edges)) => clues.extend(Some(edges).filter(is_shown).map(|it| self.lines(layout, it, exprs))),
            _ if layout.needs_outlines => clues.extend(self.outlines(layout, exprs)),
            _ => clues.extend(layout.partition.filter(is_shown).iter().flat_map(|it| self.borders(it, exprs))),
        }
        (exprs.and(clues), marked)
    }

    fn lines(&self, layout: &SceneLayout, family: &Family, exprs: &mut Exprs) -> Expr {
        let mut drawers = BTreeMap::<[Pos; 2], Vec<Expr>>::new();
        for (index, var) in family.indices.iter().zip(family.vars()) {
            for (value, position) in layout.model.variables[var.index()].domain.iter().zip(0..) {
                let Some(line) = line_for(self.stencil.board, family, index, value) else { continue };
                drawers.entry(line.ends()).or_default().push(exprs.is(var, position));
            }
        }
        let clue = |(ends, drawers): ([Pos; 2], Vec<Expr>)| {
            let stroke =
                if self.stencil.ruling == Ruling::Links { self.stencil.link(ends) } else { self.stencil.side(ends) };
            let is_drawn = exprs.or(drawers);
            if self.has(&stroke) { is_drawn } else { exprs.not(is_drawn) }
        };
        let clues = drawers.into_iter().map(clue).collect_vec();
        exprs.and(clues)
    }

    /// Whether a cell is drawn apart from a neighbour.
    fn is_cut(&self, cell: Pos, next: Pos) -> bool {
        match cell.sides().find(|side| side.across == next) {
            Some(side) => self.has(&self.stencil.side(side.ends)),
            None => self.at(self.stencil.joints(cell)[usize::from(next > cell)]) != JOINTS[usize::from(next > cell)],
        }
    }

    fn borders(&self, partition: &Family, exprs: &mut Exprs) -> Vec<Expr> {
        let clue = |(pair, var)| {
            let [a, b] = line_between(self.stencil.board, pair)?.ends();
            Some(exprs.is(var, u32::from(!self.is_cut(a, b))))
        };
        partition.indices.iter().zip(partition.vars()).filter_map(clue).collect()
    }

    /// A piece ends exactly where the drawing is cut.
    fn outlines(&self, layout: &SceneLayout, exprs: &mut Exprs) -> Vec<Expr> {
        let placements = layout.model.pieces.iter().flat_map(|class| &class.placements);
        let fits = |cells: &[Pos]| {
            let beside = |cell: Pos| cell.neighbours().map(move |next| (cell, next));
            cells.iter().copied().flat_map(beside).all(|(cell, next)| self.is_cut(cell, next) != cells.contains(&next))
        };
        placements.filter(|placement| !fits(&placement.cells)).map(|placement| exprs.is(placement.var, 0)).collect()
    }
}
