//! The runs of a series, one to a line.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::deductions;
use super::scene::SceneLayout;
use super::words::{padding, printable};
use super::{variables, verdict};
use crate::diagnostic::Diagnostic;
use crate::model::{Checked, Knowledge, Model, Outcome, Value};

const STATUS_WIDTH: usize = "unsolvable".len();

/// Columns for what tells the runs apart, then the status, then the answer.
pub struct RunTable {
    widths: Vec<usize>,
    heading: String,
}

impl RunTable {
    /// Takes the title of each leading column and the width of its widest entry.
    pub fn new(columns: &[(&str, usize)]) -> Self {
        let widths = columns.iter().map(|(title, widest)| title.width().max(*widest)).collect();
        let mut table = Self { widths, heading: String::new() };
        table.heading =
            table.row(&columns.iter().map(|(title, _)| title.to_string()).collect_vec(), "status", "answer");
        table
    }

    pub fn heading(&self) -> &str {
        &self.heading
    }

    pub fn answer(
        &self,
        keys: &[String],
        model: Option<&Model>,
        outcome: &Outcome<Checked>,
    ) -> Result<String, Diagnostic> {
        let mut parts = Vec::from_iter(outcome.value_text());
        parts.extend(outcome.objective.as_ref().map(|best| format!("at {best}")));
        if let Some(model) = model {
            let bar = |(key, count): &(i64, _)| format!("{}:{count}", model.query.key(*key));
            parts.extend(outcome.histogram.as_ref().map(|histogram| histogram.iter().map(bar).join(" ")));
            for solution in outcome.solutions.iter().filter(|_| outcome.value.is_none()) {
                parts.push(match outcome.forced.as_deref() {
                    Some(known) => {
                        let board = board_line(model, solution, Some(known))?;
                        board.into_iter().chain([deductions::share_forced(model, known)]).join("  ")
                    }
                    None => one_line(model, solution)?,
                });
            }
            parts.extend(outcome.bound.as_ref().map(|bound| verdict::bound(model, bound)));
        }
        parts.extend(outcome.stopped.map(|stop| format!("({})", verdict::why_stopped(stop))));
        Ok(self.row(keys, outcome.status.name(), &parts.join("  ")))
    }

    /// One of the solutions that a run streams.
    pub fn solution(&self, keys: &[String], model: &Model, solution: &Checked) -> Result<String, Diagnostic> {
        Ok(self.row(keys, "solution", &one_line(model, solution)?))
    }

    fn row(&self, keys: &[String], status: &str, answer: &str) -> String {
        let mut row = String::new();
        for (key, &width) in keys.iter().zip(&self.widths) {
            row.extend([&padding(key, width), &*printable(key), "  "]);
        }
        row.extend([status, &padding(status, STATUS_WIDTH), "  ", &printable(answer)]);
        row.truncate(row.trim_end().len());
        row + "\n"
    }
}

/// With `/` between its rows, and `//` between its layers.
fn board_line(model: &Model, solution: &Checked, known: Option<&Knowledge>) -> Result<Option<String>, Diagnostic> {
    Ok(model.board_knowing(&solution.state, known)?.zip(model.grid.as_ref()).map(|(board, grid)| {
        let gap = if board.iter().flatten().all(|symbol| symbol.chars().count() == 1) { "" } else { " " };
        let layer = |rows: &[Vec<String>]| rows.iter().map(|row| row.join(gap)).join("/");
        board.chunks(grid.rows as usize).map(layer).join("//")
    }))
}

/// The moves; or the board, and whatever its symbols leave out.
fn one_line(model: &Model, solution: &Checked) -> Result<String, Diagnostic> {
    if let (Some(dynamics), Some(moves)) = (&model.dynamics, &solution.moves) {
        return Ok(moves.iter().map(|&id| dynamics.call(id)).join(" "));
    }
    let mut parts = Vec::from_iter(board_line(model, solution, None)?);
    for family in SceneLayout::new(model, &[]).beyond_symbols() {
        parts.push(variables::lines(model, family, &solution.state).iter().map(|line| line.trim()).join(" "));
    }
    let twins = model.placed(&solution.state).filter(|(class, place)| *class.copies.end() > 1 && place.cells.len() > 1);
    parts.extend(twins.map(|(_, place)| place.cells.iter().map(|&cell| Value::Cell(cell)).join("+")));
    Ok(parts.join("  "))
}
