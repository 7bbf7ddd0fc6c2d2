//! Answers as pictures: one solution, a contact sheet, a storyboard, a plot, a search tree.

mod board;
#[cfg(feature = "playground")]
mod frame;
mod ground;
mod marks;
mod plot;
mod route;
mod sheet;
mod solid;
mod steps;
mod story;
mod tree;

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use unicode_width::UnicodeWidthStr;

#[cfg(feature = "playground")]
pub use frame::{Frame, step};
pub use sheet::{Exercise, sheet};
pub use steps::steps;
pub use tree::search;

use super::scene::SceneLayout;
use super::verdict;
use super::words::{clip, plural, printable};
use crate::diagnostic::Diagnostic;
use crate::model::{Board, Checked, Model, Outcome, Point, Pos, Query, Status, Tiling};

/// More panels than this would be too small to see.
pub const MOST_PANELS: usize = 400;
const MOST_STORYBOARDS: usize = 6;

const INK: &str = "#22303c";
const FAINT_INK: &str = "#6b7785";
const GRID: &str = "#d9dee4";
const BLUE: &str = "#2569c3";
const RED: &str = "#d1402e";

const MARGIN: f64 = 24.0;
const GAP: f64 = 18.0;
const CAPTION_SIZE: f64 = 12.0;
const SHEET_WIDTH: f64 = 1000.0;

pub struct Panel {
    /// Its top left corner, in the coordinates of its body.
    origin: Point,
    width: f64,
    height: f64,
    body: String,
    caption: String,
}

impl Panel {
    fn new(width: f64, height: f64, body: String) -> Self {
        Self { origin: (0.0, 0.0), width, height, body, caption: String::new() }
    }

    /// With another to its right, at the height of its middle.
    fn beside(self, other: Panel) -> Self {
        let (left, height) = (self.origin.0 + self.width + 1.5 * GAP, self.height.max(other.height));
        let top = |panel: &Panel| self.origin.1 + (self.height - panel.height) / 2.0;
        let (x, y) = (short(left - other.origin.0), short(top(&other) - other.origin.1));
        let body = format!("{}<g transform=\"translate({x} {y})\">\n{}</g>\n", self.body, other.body);
        let origin = (self.origin.0, top(&self).min(top(&other)));
        Self { origin, ..Self::new(self.width + 1.5 * GAP + other.width, height, body) }
    }

    fn captioned(self, caption: impl ToString) -> Self {
        Self { caption: caption.to_string(), ..self }
    }
}

/// A title, and under it sections of panels.
pub struct Page {
    body: String,
    title: String,
    width: f64,
    height: f64,
}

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

/// What one run adds to the picture of a sweep.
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
pub fn sweep(title: Option<&str>, axis: &str, runs: Vec<(i64, Snapshot)>) -> String {
    let mut page = Page::new(title, &plural(runs.len(), "run"));
    let values = runs.iter().filter_map(|(number, run)| Some((*number, run.value.clone()?))).collect_vec();
    if !values.is_empty() {
        page.add("", &[plot::sequence(&values, axis)]);
    }
    page.add("", &runs.into_iter().filter_map(|(_, run)| run.panel).collect_vec());
    page.finish()
}

impl Page {
    fn new(title: Option<&str>, answer: &str) -> Self {
        let mut page = Self { body: String::new(), title: title.unwrap_or(answer).into(), width: 0.0, height: MARGIN };
        if let Some(title) = title {
            page.write(title, 20.0, &format!(r#"font-weight="bold" fill="{INK}""#));
        }
        page.write(answer, 14.0, &format!(r#"fill="{FAINT_INK}""#));
        page
    }

    fn write(&mut self, words: &str, size: f64, style: &str) {
        let words = clip(words, 200);
        self.body += &text((MARGIN, self.height + size), size, style, &words);
        self.width = self.width.max(text_width(&words, size));
        self.height += 1.45 * size;
    }

    fn add_heading(&mut self, heading: &str) {
        if !heading.is_empty() {
            self.height += GAP / 2.0;
            self.write(heading, 14.0, &format!(r#"font-weight="bold" fill="{INK}""#));
        }
    }

    /// Lays the panels out in rows, at a scale that keeps the page a sensible width.
    fn add(&mut self, heading: &str, panels: &[Panel]) {
        if panels.is_empty() {
            return;
        }
        self.add_heading(heading);
        self.height += GAP / 2.0;
        let largest = |size: &dyn Fn(&Panel) -> f64| panels.iter().map(size).fold(0.0, f64::max);
        let (width, height) = (largest(&|panel| panel.width), largest(&|panel| panel.height));
        let caption_width = largest(&|panel| text_width(&clip(&panel.caption, 40), CAPTION_SIZE));
        let caption_height = if caption_width > 0.0 { 1.6 * CAPTION_SIZE } else { 0.0 };

        let landscape = (panels.len() as f64 * 1.5 * height / width).sqrt();
        let most_across = landscape.max(SHEET_WIDTH / (width + GAP)).min(1.2 * SHEET_WIDTH / (caption_width + GAP));
        let across = panels.len().div_ceil(panels.len().div_ceil((most_across as usize).max(1)));
        let scale = ((SHEET_WIDTH / across as f64 - GAP) / width).clamp(0.4, 1.0);
        let pitch = ((width * scale).max(caption_width) + GAP).ceil();
        for row in panels.chunks(across) {
            let row_height = row.iter().map(|panel| panel.height * scale).fold(0.0, f64::max).ceil();
            for (panel, place) in row.iter().zip(0..) {
                let middle = MARGIN + f64::from(place) * pitch + (pitch - GAP) / 2.0;
                let (left, top) = ((middle - panel.width * scale / 2.0).round(), self.height.round());
                let (x, y) = ((left - panel.origin.0 * scale).round(), (top - panel.origin.1 * scale).round());
                self.body += &format!("<g transform=\"translate({x} {y}) scale({scale:.3})\">\n{}</g>\n", panel.body);
                let style = format!(r#"text-anchor="middle" fill="{FAINT_INK}""#);
                let under = (middle, top + row_height + 1.3 * CAPTION_SIZE);
                self.body += &text(under, CAPTION_SIZE, &style, &clip(&panel.caption, 40));
            }
            self.height += row_height + caption_height + GAP * 0.75;
        }
        self.width = self.width.max(across as f64 * pitch - GAP);
    }

    fn finish(self) -> String {
        let size = ((self.width + 2.0 * MARGIN).ceil(), (self.height + MARGIN / 2.0).ceil());
        document(&self.title, size, &self.body)
    }
}

fn document(title: &str, (width, height): Point, body: &str) -> String {
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">
<title>{}</title>
<rect width="100%" height="100%" fill="#fff"/>
{body}</svg>
"##,
        escape(title)
    )
}

/// Nothing for an empty text.
fn text((x, y): Point, size: f64, style: &str, words: &str) -> String {
    if words.trim().is_empty() {
        return String::new();
    }
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" {style}>{}</text>\n", escape(words))
}

/// An estimate on the generous side, since the reader's font is not known.
fn text_width(words: &str, size: f64) -> f64 {
    words.width() as f64 * size * 0.62
}

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn path(points: impl IntoIterator<Item = Point>) -> String {
    format!("M{}", points.into_iter().map(|(x, y)| format!("{} {}", short(x), short(y))).join("L"))
}

/// A closed figure through each list of points.
fn polygons<P: IntoIterator<Item = Point>>(figures: impl IntoIterator<Item = P>, style: &str) -> String {
    format!("<path d=\"{}\" {style}/>\n", figures.into_iter().map(|points| path(points) + "Z").join(""))
}

/// Straight lines through each list of points.
fn lines<P: IntoIterator<Item = Point>>(paths: impl IntoIterator<Item = P>, colour: &str, width: f64) -> String {
    match paths.into_iter().map(path).join("") {
        data if data.is_empty() => data,
        data => format!(
            "<path d=\"{data}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" stroke-linecap=\"round\" stroke-linejoin=\"round\"/>\n"
        ),
    }
}

fn rectangle((x, y): Point, (width, height): Point, style: &str) -> String {
    let [x, y, width, height] = [x, y, width, height].map(short);
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" {style}/>\n")
}

fn short(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// The side of a square.
const CELL: f64 = 32.0;

fn scaled((x, y): Point) -> Point {
    (short(x * CELL), short(y * CELL))
}

fn corner(board: &Board, corner: Pos) -> Point {
    scaled(board.corner_point(corner))
}

fn centre(board: &Board, cell: Pos) -> Point {
    scaled(board.middle_point(cell))
}

/// The point that lies `share` of the offset `step` from `start`.
fn along(start: Point, step: Pos, share: f64) -> Point {
    let (x, y) = step.on_sheet();
    (start.0 + x * CELL * share, start.1 + y * CELL * share)
}

/// Of an offset, in cells; at least 1.
fn length(step: Pos) -> f64 {
    let (x, y) = step.on_sheet();
    x.hypot(y).max(1.0)
}

/// The point that lies `share` of the way from one to another.
fn part_way(from: Point, to: Point, share: f64) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}
