//! A run, as `puz run --svg` makes it; and a small picture of a puzzle, for the gallery.

use std::ops::ControlFlow;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Host, Setup, to_page};
use crate::api::Instance;
use crate::control::{Control, Halt};
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Checked};
use crate::report::svg::{self, Frame};
use crate::report::{self, MOST_PANELS, TextReport, verdict};

/// Each takes about 100 bytes of SVG, and a page has to hold it all.
const MOST_CELLS_DRAWN: usize = 50_000;

#[wasm_bindgen(typescript_custom_section)]
const AUDIENCE: &str = "
export interface Audience {
    answered(report: Report): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Audience")]
    pub type Audience;

    #[wasm_bindgen(method)]
    fn answered(this: &Audience, report: Ts<Report>);
}

#[derive(Default, Serialize, Tsify)]
pub struct Report {
    status: String,
    value: Option<String>,
    /// The limit that ended the run, if one did.
    stopped: Option<String>,
    headline: String,
    /// The answer as `puz run` prints it, with no more of the streamed solutions than a picture holds.
    text: String,
    /// Warnings, as they are printed.
    remarks: String,
    /// As in "astar: 1,024 states in 0.012 s".
    effort: String,
    /// Of the first solution, for a `Table` to replay.
    moves: Option<Vec<u32>>,
}

/// What can take a while after the answer is out.
#[derive(Default, Serialize, Tsify)]
pub struct Afterword {
    svg: Option<String>,
    /// The rules that are to blame if the puzzle is unsolvable, as they are printed.
    conflict: Option<String>,
}

#[wasm_bindgen]
pub fn run(setup: Ts<Setup>, audience: &Audience, host: &Host) -> Result<Ts<Afterword>, String> {
    let afterword = host.perform(setup, |puzzle, inputs, watch| {
        let run = watch.start(None);
        let instance = match puzzle.instance(inputs, &run.control) {
            Err(Halt::Stopped(stop)) => {
                let answer = inputs.uncompiled(stop);
                let text = verdict::summary(None, &answer.outcome).join("\n");
                audience.answered(to_page(Report { text, ..Report::of(None, &answer) }));
                return Ok(Afterword::default());
            }
            compiled => compiled?,
        };
        let (answer, mut solutions, streamed) = solve(&instance, &run.control)?;
        let (outcome, effort) = (&answer.outcome, verdict::effort_of(&answer, run.began.elapsed().as_secs_f64()));
        let warnings = [puzzle.warnings(), &instance.compiled.warnings, &outcome.warnings];
        let first = solutions.iter().chain(&outcome.solutions).next();
        audience.answered(to_page(Report {
            text: text(&instance, &answer, &solutions, streamed)?,
            remarks: warnings.into_iter().flatten().map(|warning| report::diagnostic(warning, false)).collect(),
            effort,
            moves: first.and_then(|it| Some(it.moves.as_ref()?.iter().map(|id| id.0).collect())),
            ..Report::of(Some(&instance), &answer)
        }));

        if solutions.is_empty() {
            solutions = instance.behind_count(outcome, watch, &run);
        }
        solutions.extend(outcome.solutions.iter().cloned());
        let cells = instance.model().grid.as_ref().map_or(1, |grid| grid.holes.len());
        solutions.truncate((MOST_CELLS_DRAWN / cells).max(2));
        let conflict = instance.conflict(outcome, watch, &run);
        Ok(Afterword {
            svg: Some(svg::answer(&instance.compiled.layout(), outcome, &solutions)?),
            conflict: conflict.map(|conflict| report::diagnostic(&verdict::conflict(&conflict), false)),
        })
    });
    afterword.map(to_page)
}

/// With the first of the streamed solutions, and how many there were.
fn solve(instance: &Instance, control: &Control) -> Result<(Answer, Vec<Checked>, u64), Diagnostic> {
    let (mut kept, mut streamed) = (Vec::new(), 0);
    let answer = instance.solve(control, |solution| {
        streamed += 1;
        kept.extend((kept.len() < MOST_PANELS).then_some(solution));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((answer, kept, streamed))
}

/// The verdict stands first, since a page is read from its top.
fn text(instance: &Instance, answer: &Answer, kept: &[Checked], streamed: u64) -> Result<String, Diagnostic> {
    let report = TextReport::new(instance.compiled.layout(), false);
    let mut text = report.answer(&answer.outcome)? + "\n";
    if streamed > kept.len() as u64 {
        text += &format!("the first {} of the {streamed} that were found:\n\n", kept.len());
    }
    kept.iter().zip(1..).try_fold(text, |text, (solution, number)| Ok(text + &report.numbered(number, solution)?))
}

impl Report {
    fn of(instance: Option<&Instance>, Answer { outcome, .. }: &Answer) -> Self {
        Self {
            status: outcome.status.name().into(),
            value: outcome.value_text(),
            stopped: outcome.stopped.map(|stop| stop.name().into()),
            headline: verdict::headline(instance.map(Instance::model), outcome),
            ..Self::default()
        }
    }
}

/// The start of a move puzzle, the first solution that the query shows, or else the bare board. There is none if the
/// search was stopped.
#[wasm_bindgen]
pub fn thumbnail(setup: Ts<Setup>, host: &Host) -> Result<Option<String>, String> {
    host.perform(setup, |puzzle, inputs, watch| {
        let run = watch.start(None);
        let instance = puzzle.instance(inputs, &run.control)?;
        let layout = instance.compiled.layout();
        if let Some(dynamics) = &instance.model().dynamics {
            return Ok(Some(Frame::of_state(&layout, &dynamics.start).svg));
        }
        let (Answer { outcome, .. }, kept, _) = solve(&instance, &run.control)?;
        Ok(match kept.iter().chain(&outcome.solutions).next() {
            Some(solution) => Some(Frame::of_state(&layout, &solution.state).svg),
            None if outcome.stopped.is_some() => None,
            None => Some(Frame::unsolved(&layout)?.svg),
        })
    })
}
