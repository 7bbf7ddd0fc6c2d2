//! Answers as text, JSON and SVG. Knows nothing of engines.

mod b_file;
pub mod deductions;
mod diagnostic;
pub mod facts;
pub mod json;
mod markings;
pub mod read_back;
pub mod recurrence;
mod scene;
pub mod svg;
mod table;
mod terminal;
mod text;
mod variables;
pub mod verdict;
pub mod words;

use itertools::Itertools;

pub use b_file::{BFile, BFileTerm};
pub use diagnostic::diagnostic;
pub use json::{Circumstances, CrossCheck, JsonWriter};
pub use scene::SceneLayout;
pub use svg::MOST_PANELS;
pub use table::RunTable;
pub use terminal::{Viewport, styled};
pub use text::TextReport;
pub use words::{padding, plural, printable};

use crate::diagnostic::Diagnostic;
use crate::model::{Checked, Model, Pos, Query};

/// The moves of a solution as the user writes them; none for an arrangement.
pub fn calls(model: &Model, solution: &Checked) -> Vec<String> {
    let played = model.dynamics.as_ref().zip(solution.moves.as_ref());
    played.into_iter().flat_map(|(dynamics, moves)| moves.iter().map(|&id| dynamics.call(id).to_string())).collect()
}

/// What a histogram's keys and counts are.
fn histogram_titles(model: &Model) -> (&'static str, &'static str) {
    if matches!(model.query, Query::Explore) { ("moves", "states") } else { ("value", "solutions") }
}

/// The cells to mark when two solutions are shown together, in reading order.
fn differing_cells(layout: &SceneLayout, one: &Checked, other: &Checked) -> Result<Vec<Pos>, Diagnostic> {
    let (Some(a), Some(b)) = (layout.scene(&one.state)?, layout.scene(&other.state)?) else { return Ok(Vec::new()) };
    let changed = layout.changed_cells(&one.state, &other.state).into_iter().filter(|&pos| a.tile(pos).is_some());
    Ok(a.differences(&b).into_iter().merge(changed).dedup().collect())
}
