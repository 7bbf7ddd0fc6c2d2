//! Making a puzzle, and explaining one step by step.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Host, Setup, to_page};
use crate::api::{Compiled, Made, Order, Shortfall};
use crate::diagnostic::Diagnostic;
use crate::model::{Derivation, State};
use crate::report::{self, deductions, svg, verdict};
use crate::runtime::with_ample_stack;

#[derive(Serialize, Tsify)]
pub struct Exercise {
    /// Each parameter that holds clues, with its new picture.
    settings: Vec<(String, String)>,
    /// Unsolved.
    svg: String,
}

/// A puzzle with one solution and no clue to spare. An empty `size` keeps that of the clues.
#[wasm_bindgen]
pub fn generate(setup: Ts<Setup>, size: &str, is_symmetric: bool, host: &Host) -> Result<Ts<Exercise>, String> {
    let size = Some(size.trim()).filter(|size| !size.is_empty()).map(Order::read_size).transpose()?;
    let exercise = host.perform(setup, |puzzle, inputs, watch| {
        let (order, mut found) = (Order { size, count: 1, is_symmetric }, None);
        let keep = |made| exercise(&made).map(|exercise| found = Some(exercise));
        match puzzle.generate(inputs, &order, &watch.start(None).control, keep)? {
            None => Ok(found.expect("an order with no shortfall is met")),
            Some(Shortfall::Impossible(why) | Shortfall::NotFound(why)) => Err(why.into()),
            Some(Shortfall::Stopped(stop)) => Err(stop.into()),
        }
    });
    exercise.map(to_page)
}

fn exercise(made: &Made) -> Result<Exercise, Diagnostic> {
    let names = made.compiled.genre.pictures.iter().map(|picture| picture.name.to_string());
    let settings = names.zip(made.texts.iter().map(|text| Made::rows(text).join("\n"))).collect();
    Ok(Exercise { settings, svg: svg::unsolved(&made.compiled.layout(), made.answer.outcome.solutions.first())? })
}

/// The steps of `puz steps`. Their pictures are drawn one at a time, since there can be thousands.
#[wasm_bindgen]
pub struct Explanation {
    compiled: Compiled,
    solution: State,
    derivation: Derivation,
    verdict: String,
}

#[derive(Serialize, Tsify)]
pub struct Lesson {
    svg: String,
    /// What the step deduces, and by which rules.
    text: String,
    /// How many steps there are.
    steps: usize,
    /// The difficulty, or why the steps end early.
    verdict: String,
}

#[wasm_bindgen]
impl Explanation {
    #[wasm_bindgen(constructor)]
    pub fn new(setup: Ts<Setup>, host: &Host) -> Result<Self, String> {
        let explained = host.perform(setup, |puzzle, inputs, watch| {
            let (inputs, run) = (inputs.asking_if_unique().with_engine(None), watch.start(None));
            let instance = puzzle.instance(&inputs, &run.control)?;
            let (answer, derivation) = instance.steps(&run.control)?;
            let verdict = deductions::verdict(instance.model(), &answer.outcome, &derivation);
            let Some(solution) = answer.outcome.solutions.first().map(|it| it.state.clone()) else {
                let conflict = instance.conflict(&answer.outcome, watch, &run);
                let blame = conflict.map(|conflict| report::diagnostic(&verdict::conflict(&conflict), false));
                return Ok(Err(format!("{verdict}\n\n{}", blame.unwrap_or_default())));
            };
            Ok(Ok(Self { compiled: instance.compiled, solution, derivation, verdict }))
        });
        explained.flatten()
    }

    /// What is known after so many steps.
    pub fn lesson(&self, taken: usize) -> Result<Ts<Lesson>, String> {
        let (Self { compiled, solution, verdict, .. }, all) = (self, &self.derivation.steps);
        let frame = with_ample_stack(|| svg::step(&compiled.layout(), solution, &all[..taken])).flatten();
        let svg = frame.map_err(|error| report::diagnostic(&error, false))?.svg;
        let text = all[..taken].last().map(|step| deductions::step(&compiled.model, step).join("\n"));
        Ok(to_page(Lesson { svg, text: text.unwrap_or_default(), steps: all.len(), verdict: verdict.clone() }))
    }
}
