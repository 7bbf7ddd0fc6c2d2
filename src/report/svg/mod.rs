//! Answers as pictures: one solution, a contact sheet, a storyboard, a plot, a search tree.

mod board;
mod figures;
#[cfg(feature = "playground")]
mod frame;
mod ground;
mod marks;
mod page;
mod plot;
mod route;
mod sheet;
mod solid;
mod steps;
mod story;
mod tree;

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

#[cfg(feature = "playground")]
pub use frame::{Frame, step};
pub use sheet::{Exercise, sheet};
pub use steps::steps;
pub use tree::search;

use self::figures::{
    CELL, along, centre, corner, escape, length, lines, part_way, polygons, rectangle, short, text, text_width,
};
use self::page::{CAPTION_SIZE, GAP, MARGIN, Page, Panel};
use super::scene::SceneLayout;
use super::verdict;
use super::words::{clip, plural};
use crate::diagnostic::Diagnostic;
use crate::model::{Checked, Model, Outcome, Point, Query, Status, Tiling};

/// More panels than this would be too small to see.
pub const MOST_PANELS: usize = 400;
const MOST_STORYBOARDS: usize = 6;

const INK: &str = "#22303c";
const FAINT_INK: &str = "#6b7785";
const GRID: &str = "#d9dee4";
const BLUE: &str = "#2569c3";
const RED: &str = "#d1402e";

/// `solutions` are those of the outcome, or the first that were streamed.
pub fn answer(layout: &SceneLayout, outcome: &Outcome<Checked>, solutions: &[Checked]) -> Result<String, Diagnostic> {
    let model = layout.model;
    let mut page = Page::new(model.title.as_deref(), &verdict::headline(Some(model), outcome));
    if let Some(histogram) = &outcome.histogram {
        let is_named = model.query.measure().is_some_and(|measure| !measure.key.is_empty());
        let bar =
            |((key, count), place): (&(i64, BigUint), i64)| (if is_named { place } else { *key }, count.clone().into());
        let bars = histogram.iter().zip(0..).map(bar).collect_vec();
        let names = histogram.iter().filter(|_| is_named).map(|bar| model.query.key(bar.0).to_string()).collect_vec();
        let (keys, counts) = super::histogram_titles(model);
        let keys = model.query.measure().map_or(keys, |measure| measure.span.text());
        page.add("", &[plot::bars(&bars, &names, (&clip(&keys.split_whitespace().join(" "), 80), counts))]);
    }
    let (heading, solutions) = match &outcome.nearest_miss {
        Some(miss) => ("the nearest miss".into(), std::slice::from_ref(miss)),
        None if outcome.histogram.is_some() && model.dynamics.is_some() => {
            ("the way to a farthest state".into(), solutions)
        }
        None => {
            let most = if model.dynamics.is_some() { MOST_STORYBOARDS } else { MOST_PANELS };
            let shown = &solutions[..solutions.len().min(most)];
            (share_shown(model, outcome, shown.len()), shown)
        }
    };
    if let Some(dynamics) = &model.dynamics {
        page.add_heading(&heading);
        for (solution, number) in solutions.iter().zip(1..) {
            let heading = if solutions.len() > 1 { format!("solution {number}") } else { String::new() };
            let moves = solution.moves.as_deref().unwrap_or_default();
            match route::panel(layout, dynamics, moves)? {
                Some(route) => page.add(&heading, &[route]),
                None => page.add(&heading, &story::frames(layout, dynamics, moves)?),
            }
        }
    } else if let ([one], Some(known)) = (solutions, &outcome.forced) {
        page.add("", &[board::shared(layout, &one.state, known)?]);
    } else {
        let marked = match solutions {
            [one, other] if outcome.status == Status::Multiple => super::differing_cells(layout, one, other)?,
            _ => Vec::new(),
        };
        let number = |index: usize| if solutions.len() > 1 { (index + 1).to_string() } else { String::new() };
        let panels = solutions.iter().enumerate().map(|(index, solution)| {
            board::state(layout, &solution.state, &marked).map(|panel| panel.captioned(number(index)))
        });
        page.add(&heading, &panels.collect::<Result<Vec<_>, _>>()?);
        if let ([first, ..], Tiling::Cubes) = (solutions, model.tiling())
            && let Some(scene) = layout.scene(&first.state)?
        {
            page.add(
                if solutions.len() > 1 { "the first, piece by piece" } else { "piece by piece" },
                &solid::steps(&scene),
            );
        }
    }
    if outcome.status == Status::Unsolvable {
        let panels = layout.pictures.iter().map(|(name, picture)| board::picture(layout, picture).captioned(name));
        page.add("as it was read", &panels.collect_vec());
    }
    if !outcome.fitness_curve.is_empty() {
        page.add("the genetic algorithm's progress", &[plot::fitness(&outcome.fitness_curve)]);
    }
    Ok(page.finish())
}

/// The puzzle, with no word of its answer.
pub fn unsolved(layout: &SceneLayout, solution: Option<&Checked>) -> Result<String, Diagnostic> {
    let mut page = Page::new(layout.model.title.as_deref(), "");
    page.add("", &[board::unsolved(layout, solution.map(|it| &it.state[..]))?]);
    Ok(page.finish())
}

/// A heading, unless the solutions that are drawn are all that the answer speaks of.
fn share_shown(model: &Model, outcome: &Outcome<Checked>, shown: usize) -> String {
    let is_part = match (&model.query, outcome.status) {
        (Query::CountUpToSymmetry, _) if shown > 0 => {
            return "some solutions, which may be images of each other".into();
        }
        (Query::Sample(count), _) => *count > shown as u64,
        (_, Status::Counted) => outcome.value != Some(shown.into()),
        (_, status) => status == Status::Unknown,
    };
    if is_part && shown > 0 { format!("the first {shown}") } else { String::new() }
}

/// What one run adds to the picture of a series.
pub struct Snapshot {
    value: Option<BigInt>,
    panel: Option<Panel>,
}

impl Snapshot {
    pub fn unsolved(layout: &SceneLayout, key: &str, solution: Option<&Checked>) -> Result<Self, Diagnostic> {
        Ok(Self { value: None, panel: Some(board::unsolved(layout, solution.map(|it| &it.state[..]))?.captioned(key)) })
    }

    pub fn new(
        layout: &SceneLayout,
        key: &str,
        outcome: &Outcome<Checked>,
        first: Option<&Checked>,
    ) -> Result<Self, Diagnostic> {
        let answer = outcome.value_text().unwrap_or(outcome.status.name().into());
        // All the runs of a move puzzle may end alike, so it is the start that tells them apart.
        let start = layout.model.dynamics.as_ref().map(|dynamics| &dynamics.start);
        let state = first.map(|solution| start.unwrap_or(&solution.state));
        let draw = |state: &Vec<u32>| match &outcome.forced {
            Some(known) => board::shared(layout, state, known),
            None => board::state(layout, state, &[]),
        };
        let panel = state.map(draw).transpose()?;
        // A plot is of whole numbers.
        let value = outcome.value.clone().filter(|_| !matches!(layout.model.query, Query::Mean(_)));
        Ok(Self { value, panel: panel.map(|panel| panel.captioned(format!("{key}: {answer}"))) })
    }
}

/// A plot of the runs' values against their numbers, which `axis` names, and a contact sheet of their boards.
pub fn series(title: Option<&str>, axis: &str, runs: Vec<(i64, Snapshot)>) -> String {
    let mut page = Page::new(title, &plural(runs.len(), "run"));
    let values = runs.iter().filter_map(|(number, run)| Some((*number, run.value.clone()?))).collect_vec();
    if !values.is_empty() {
        page.add("", &[plot::sequence(&values, axis)]);
    }
    page.add("", &runs.into_iter().filter_map(|(_, run)| run.panel).collect_vec());
    page.finish()
}
