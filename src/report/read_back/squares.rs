//! What the lines of a board of squares say: its links, its edges and the outlines of its pieces.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::symbols::{ShownSymbols, columns};
use crate::model::{Board, Expr, Exprs, Family, Pos};
use crate::report::scene::{SceneLayout, line_between, line_for};
use crate::report::terminal::squares::{self, LatticeSlot};

/// Blank symbols at the end of every row make a board look narrower than it is, so a few widths are tried.
const WIDTHS_TRIED: usize = 3;

/// Lines of text, taken to be a board with cells of one width.
pub struct ShownSquares<'a> {
    grid: &'a Board,
    /// The line that it begins on.
    start: usize,
    /// What stands in each column of each of its lines.
    rows: Vec<Vec<&'a str>>,
    cell_width: usize,
    /// The first slot that is drawn, if there is room for lines between the cells.
    lattice: Option<LatticeSlot>,
}

impl<'a> ShownSquares<'a> {
    pub fn candidates(layout: &SceneLayout, grid: &'a Board, lines: &[&'a str]) -> Vec<Self> {
        let has_rim = layout.has_rim();
        let [rows, cols] = squares::slots(grid, has_rim);
        let lattice = (has_rim || layout.links.is_some()).then_some(Some((rows.start, cols.start)));
        let forms = lattice.into_iter().chain((!has_rim).then_some(None));
        // A board's own first lines can be blank.
        let blank = lines.iter().take_while(|line| line.trim().is_empty()).count();
        let of_form = |(start, lattice): (usize, Option<LatticeSlot>)| {
            let height = if lattice.is_some() { rows.end - rows.start } else { grid.rows };
            let rows = lines[start..].iter().take(height as usize).map(|line| columns(line)).collect_vec();
            let longest = rows.iter().map(Vec::len).max().unwrap_or(0);
            let (narrowest, last) = if lattice.is_some() { (3, cols.end) } else { (2, 2 * grid.cols) };
            let boards =
                (narrowest..).map(move |cell_width| Self { grid, start, rows: rows.clone(), cell_width, lattice });
            boards.filter(move |board| board.column_of(last) >= longest).take(WIDTHS_TRIED)
        };
        (0..=blank).rev().cartesian_product(forms).flat_map(of_form).collect()
    }

    /// The line after its last.
    pub fn end(&self) -> usize {
        self.start + self.rows.len()
    }

    fn column_of(&self, slot: i64) -> usize {
        let cells = slot as usize / 2;
        cells * self.cell_width + self.lattice.map_or(0, |(_, first)| (slot as usize).div_ceil(2) - first as usize)
    }

    fn text(&self, (row, col): LatticeSlot) -> String {
        let line = self.lattice.map_or(row / 2, |(first, _)| row - first);
        let width = if col % 2 == 1 { self.cell_width } else { 1 };
        let columns = self.rows.get(line as usize).into_iter().flatten();
        columns.skip(self.column_of(col)).take(width).copied().collect()
    }

    /// The clues, and the cells that are marked.
    pub fn clues(&self, layout: &SceneLayout, has_marks: bool, exprs: &mut Exprs) -> (Expr, Vec<Pos>) {
        let texts = self.grid.positions().map(|pos| self.text(middle(pos)));
        let symbols = ShownSymbols { grid: self.grid, has_lines: self.lattice.is_some() };
        let (mut clues, marked) = symbols.clues(layout, texts, has_marks, exprs);
        if self.lattice.is_some() {
            clues.extend(layout.links.iter().flat_map(|family| self.lines(layout, family, true, exprs)));
            match layout.edges {
                Some(family) => clues.extend(self.lines(layout, family, false, exprs)),
                None if layout.needs_outlines => clues.extend(self.outlines(layout, exprs)),
                None => clues.extend(layout.partition.iter().flat_map(|family| self.borders(family, exprs))),
            }
        }
        (exprs.and(clues), marked)
    }

    /// The character of a slot between cells, or a space.
    fn stroke(&self, slot: LatticeSlot) -> char {
        self.text(slot).chars().filter(|c| !matches!(c, ' ' | '·')).min_by_key(|&c| c == '─').unwrap_or(' ')
    }

    fn lines(&self, layout: &SceneLayout, family: &Family, are_links: bool, exprs: &mut Exprs) -> Vec<Expr> {
        let mut drawers = BTreeMap::<LatticeSlot, Vec<(&str, Expr)>>::new();
        for (index, var) in family.indices.iter().zip(family.vars()) {
            for (value, position) in layout.model.variables[var.index()].domain.iter().zip(0..) {
                let parts = line_for(self.grid, family, index, value).into_iter().flat_map(|line| line.parts());
                for (slot, stroke) in parts.flat_map(|part| squares::strokes_of(self.grid, &part, are_links)) {
                    drawers.entry(slot).or_default().push((stroke.glyph(), exprs.is(var, position)));
                }
            }
        }
        let mut clues = Vec::new();
        for (slot, drawers) in drawers.into_iter().filter(|((row, col), _)| row % 2 == 0 || col % 2 == 0) {
            let shown = self.stroke(slot);
            if matches!(shown, '↔' | '↕') {
                let by_head = drawers.into_iter().sorted().chunk_by(|drawer| drawer.0);
                clues.extend(by_head.into_iter().map(|(_, alike)| exprs.or(alike.map(|drawer| drawer.1))));
                continue;
            }
            let (fitting, others): (Vec<_>, Vec<_>) =
                drawers.into_iter().partition(|(glyph, _)| glyph.starts_with(shown));
            let is_overdrawn = shown == '╳' || are_links && layout.has_rim() && shown != ' ';
            if !fitting.is_empty() {
                clues.push(exprs.or(fitting.into_iter().map(|(_, draws)| draws)));
            } else if is_overdrawn {
                continue;
            }
            clues.extend(others.into_iter().map(|(_, draws)| exprs.not(draws)));
        }
        clues
    }

    /// Two neighbours lie in one part unless a border is drawn between them.
    fn borders(&self, partition: &Family, exprs: &mut Exprs) -> Vec<Expr> {
        let clue = |(pair, var)| {
            let line = line_between(self.grid, pair).filter(|line| [Pos::RIGHT, Pos::DOWN].contains(&line.step))?;
            let shown = self.stroke((middle(line.from).0 + line.step.row, middle(line.from).1 + line.step.col));
            Some(exprs.is(var, u32::from(shown != if line.step.row == 0 { '│' } else { '─' })))
        };
        partition.indices.iter().zip(partition.vars()).filter_map(clue).collect()
    }

    /// A side of a cell is drawn exactly where a piece ends.
    fn outlines(&self, layout: &SceneLayout, exprs: &mut Exprs) -> Vec<Expr> {
        let (mut clues, mut ending_at) = (Vec::new(), BTreeMap::<[Pos; 2], Vec<Expr>>::new());
        for placement in layout.model.pieces.iter().flat_map(|class| &class.placements) {
            for (&cell, step) in iproduct!(&placement.cells, self.grid.tiling.dirs()) {
                let next = self.grid.wrap(Pos::new(cell.row + step.row, cell.col + step.col));
                let side = (middle(cell).0 + step.row, middle(cell).1 + step.col);
                let is_drawn = self.stroke(side) == if step.row == 0 { '│' } else { '─' };
                if is_drawn == placement.cells.contains(&next) {
                    clues.push(exprs.is(placement.var, 0));
                } else if is_drawn {
                    ending_at.entry([cell.min(next), cell.max(next)]).or_default().push(exprs.is(placement.var, 1));
                }
            }
        }
        clues.extend(ending_at.into_values().map(|pieces| exprs.or(pieces)));
        clues
    }
}

fn middle(cell: Pos) -> LatticeSlot {
    (2 * cell.row - 1, 2 * cell.col - 1)
}
