//! What the symbols of a board on the terminal say.

use itertools::Itertools;

use crate::model::{Board, Expr, Exprs, Pos, Symbol, Value};
use crate::report::scene::{SceneLayout, Tile, arrow};
use crate::report::terminal::{self, mosaic::KNOT};

pub fn columns(line: &str) -> Vec<&str> {
    terminal::by_column(line.trim_end()).collect()
}

pub struct ShownSymbols<'a> {
    pub grid: &'a Board,
    /// Lines may run into a cell.
    pub has_lines: bool,
}

impl ShownSymbols<'_> {
    /// From the text at each position: the clues, and the cells that are marked.
    pub fn clues(
        &self,
        layout: &SceneLayout,
        shown: impl Iterator<Item = String>,
        has_marks: bool,
        exprs: &mut Exprs,
    ) -> (Vec<Expr>, Vec<Pos>) {
        let (mut texts, mut marked) = (Vec::new(), Vec::new());
        for (pos, text) in self.grid.positions().zip(shown) {
            let bracketed =
                self.bare(&text).strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|_| has_marks);
            marked.extend(bracketed.map(|_| pos));
            texts.push(bracketed.unwrap_or(&text).to_owned());
        }
        let clues = match &layout.model.drawing {
            Some(drawing) => self.shown_symbols(&drawing.positions, &texts, exprs),
            None => self.default_symbols(layout, &texts, exprs),
        };
        (clues, marked)
    }

    /// A cell's text without the lines that run into it.
    fn bare<'t>(&self, text: &'t str) -> &'t str {
        text.trim_matches(|c| c == ' ' || self.has_lines && matches!(c, '─' | '═'))
    }

    fn shows(&self, text: &str, pos: Pos, value: &Value) -> bool {
        let is_joint = || {
            self.has_lines
                && (self.bare(text) == KNOT || self.bare(text).chars().all(|c| matches!(c, '\u{2500}'..='\u{257f}')))
        };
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
        let shown = self.grid.positions().zip(positions.iter().zip(texts));
        shown.filter(|&(pos, _)| self.grid.needs_symbol(pos)).map(clue).collect()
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
}
