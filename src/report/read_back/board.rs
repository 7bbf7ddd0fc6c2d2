//! What a board on the terminal says: by its symbols, its lines and the outlines of its pieces.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::model::{Expr, Exprs, Family, Grid, Pos, Symbol, Value};
use crate::report::scene::{SceneLayout, Tile, arrow, line_between, line_for};
use crate::report::terminal::{self, LatticeSlot};

/// Blank symbols at the end of every row make a board look narrower than it is, so a few widths are tried.
const WIDTHS_TRIED: usize = 3;

/// Lines of text, taken to be a board with cells of one width.
pub struct ShownBoard<'a> {
    grid: &'a Grid,
    /// The line that it begins on.
    start: usize,
    /// What stands in each column of each of its lines.
    rows: Vec<Vec<&'a str>>,
    cell_width: usize,
    /// The first slot that is drawn, if there is room for lines between the cells.
    lattice: Option<LatticeSlot>,
}

/// A wide character is followed by an empty column.
fn columns(line: &str) -> Vec<&str> {
    line.trim_end().graphemes(true).flat_map(|symbol| [symbol, ""].into_iter().take(symbol.width().max(1))).collect()
}

impl<'a> ShownBoard<'a> {
    pub fn candidates(layout: &SceneLayout, grid: &'a Grid, lines: &[&'a str]) -> Vec<Self> {
        let has_rim = layout.has_rim();
        let [rows, cols] = terminal::slots(grid, has_rim);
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
        let (mut texts, mut marked) = (Vec::new(), Vec::new());
        for pos in self.grid.positions() {
            let text = self.text(middle(pos));
            let bracketed = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|_| has_marks);
            marked.extend(bracketed.map(|_| pos));
            texts.push(bracketed.unwrap_or(&text).to_owned());
        }
        let mut clues = match &layout.model.drawing {
            Some(drawing) => self.shown_symbols(&drawing.positions, &texts, exprs),
            None => self.default_symbols(layout, &texts, exprs),
        };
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

    /// A cell's text without the lines that run into it.
    fn bare<'t>(&self, text: &'t str) -> &'t str {
        text.trim_matches(|c| c == ' ' || self.lattice.is_some() && matches!(c, '─' | '═'))
    }

    fn shows(&self, text: &str, pos: Pos, value: &Value) -> bool {
        let is_joint =
            || self.lattice.is_some() && self.bare(text).chars().all(|c| matches!(c, '\u{2500}'..='\u{257f}'));
        let looks = |arrow| terminal::glyph(&Tile { symbol: value.symbol(), arrow, ..Tile::default() }).into_owned();
        [None, arrow(self.grid, pos, value)].into_iter().any(|arrow| self.bare(&looks(arrow)) == self.bare(text))
            || value.symbol() == "." && is_joint()
    }

    fn shown_symbols(&self, positions: &[Vec<(Expr, Symbol)>], texts: &[String], exprs: &mut Exprs) -> Vec<Expr> {
        let clue = |(pos, (cases, text)): (Pos, (&Vec<_>, &String))| {
            let explains = |(when, symbol): &(Expr, Symbol)| {
                let fits = match (symbol, self.bare(text).parse()) {
                    (Symbol::Fixed(value), _) => self.shows(text, pos, value).into(),
                    (Symbol::Number(number), Ok(shown)) => exprs.within(*number, shown, shown),
                    (Symbol::Number(_), Err(_)) => Expr::FALSE,
                };
                exprs.and([*when, fits])
            };
            let explanations = cases.iter().map(explains).collect_vec();
            exprs.or(explanations)
        };
        self.grid.positions().zip(positions.iter().zip(texts)).map(clue).collect()
    }

    /// With no `show`, a cell shows the piece that lies on it; or else its variable; or else a dot.
    fn default_symbols(&self, layout: &SceneLayout, texts: &[String], exprs: &mut Exprs) -> Vec<Expr> {
        let (model, grid) = (layout.model, self.grid);
        let family = model.drawn_family();
        if family.is_none() && model.pieces.is_empty() {
            return Vec::new();
        }
        let dot = |(pos, text): (Pos, &String)| vec![Expr::from(self.shows(text, pos, &Value::None))];
        let mut explanations = grid.positions().zip(texts).map(dot).collect_vec();
        let mut clues = Vec::new();
        if let Some(partition) = family.filter(|it| it.is_partition()) {
            let places = partition.keys().iter().map(|key| grid.position_index(key.as_cell()?)).collect_vec();
            places.iter().flatten().for_each(|&at| explanations[at] = vec![Expr::TRUE]);
            if model.pieces.is_empty()
                && partition.keys().iter().all(|key| key.as_cell().is_some_and(|it| grid.is_cell(it)))
            {
                let labels = places.iter().flatten().map(|&at| self.bare(&texts[at])).collect_vec();
                clues.extend(partition.spelled(&labels).map(|(var, value)| exprs.is(var, value)));
            }
        }
        for (index, var) in family.iter().flat_map(|family| family.indices.iter().zip(family.vars())) {
            let &Value::Cell(pos) = index else { continue };
            let Some(at) = grid.position_index(pos) else { continue };
            let fitting =
                model.variables[var.index()].domain.iter().positions(|value| self.shows(&texts[at], pos, value));
            explanations[at] = vec![exprs.is_in(var, fitting.map(|position| position as u32).collect())];
        }
        for class in &model.pieces {
            let symbol = Value::text(&class.symbol());
            for placement in &class.placements {
                let cells = || placement.cells.iter().filter_map(|&cell| Some((cell, grid.position_index(cell)?)));
                if cells().all(|(cell, at)| self.shows(&texts[at], cell, &symbol)) {
                    cells().for_each(|(_, at)| explanations[at].push(exprs.is(placement.var, 1)));
                } else {
                    clues.push(exprs.is(placement.var, 0));
                }
            }
        }
        let of_cells = explanations.into_iter().zip(&grid.holes).filter(|(_, hole)| !**hole);
        clues.extend(of_cells.map(|(explanations, _)| exprs.or(explanations)));
        clues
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
                for (slot, stroke) in parts.flat_map(|part| terminal::strokes_of(self.grid, &part, are_links)) {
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
            for (&cell, (_, step)) in iproduct!(&placement.cells, Pos::NAMED_DIRS) {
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
