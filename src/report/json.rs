//! Answers for programs: one JSON object on one line.

use num_bigint::{BigInt, BigUint};
use serde_json::{Map, Value as Json, json};

use super::verdict;
use super::words::is_unsafe;
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Bound, Checked, EngineName, Family, Knowledge, Model, PieceClass, Placement, Query, Value};

/// What the object says besides the answer.
#[derive(Default)]
pub struct Circumstances<'a> {
    pub params: &'a [(String, Value)],
    /// The line of a collection at which the run's entry begins.
    pub line: Option<usize>,
    pub seconds: f64,
    pub cross_check: Option<CrossCheck>,
    /// The fields of a command other than `run`.
    pub more: Vec<(&'static str, Json)>,
}

#[derive(Clone)]
pub struct CrossCheck {
    /// `None` if no second run gave an answer.
    pub engine: Option<EngineName>,
    pub agrees: Option<bool>,
    /// The techniques that both runs used.
    pub shared: Option<Vec<&'static str>>,
}

/// Writes one run's object. Streamed solutions go out as they come, so then `solutions` is its first field.
#[derive(Default)]
pub struct JsonWriter {
    is_open: bool,
}

impl JsonWriter {
    pub fn streamed(&mut self, model: &Model, solution: &Checked) -> Result<String, Diagnostic> {
        let solution = to_text(&self::solution(model, solution, None)?.into());
        let before = if std::mem::replace(&mut self.is_open, true) { "," } else { "{\"solutions\":[" };
        Ok(format!("{before}{solution}"))
    }

    /// The object, or the rest of it. There is no model if a limit stopped the compiler.
    pub fn answer(&self, model: Option<&Model>, answer: &Answer, about: &Circumstances) -> Result<String, Diagnostic> {
        let outcome = &answer.outcome;
        let text = |number: &BigInt| Json::from(number.to_string());
        let solutions = model
            .iter()
            .flat_map(|model| outcome.solutions.iter().map(|one| solution(model, one, outcome.forced.as_deref())));
        let nearest_miss = model.zip(outcome.nearest_miss.as_ref()).map(|(model, miss)| {
            let fails = verdict::unmet(model, miss).iter().map(ToString::to_string).collect();
            solution(model, miss, None)
                .map(|attempt| Json::from_iter(attempt.into_iter().chain([("fails".into(), fails)])))
        });
        let bar = |(key, count): &(i64, BigUint)| {
            json!([model.map(|model| value(&model.query.key(*key))), count.to_string()])
        };
        let bound = |bound: &Bound| match bound {
            Bound::AtLeast(number) => json!({ "at_least": text(number) }),
            Bound::AtMost(number) => json!({ "at_most": text(number) }),
        };
        let cross_check = |it: &CrossCheck| json!({ "engine": it.engine.map(EngineName::name), "agrees": it.agrees, "shared": it.shared });
        let has_objective =
            model.is_some_and(|it| matches!(it.query, Query::AllMinimizing(_) | Query::AllMaximizing(_)));
        let fields = [
            ("status", Some(outcome.status.name().into())),
            ("value", Some(outcome.value_text().into())),
            ("objective", has_objective.then(|| outcome.objective.as_ref().map(text).into())),
            ("engine", Some(answer.engine.name().into())),
            ("params", Some(params(about.params))),
            ("line", about.line.map(Json::from)),
            ("histogram", outcome.histogram.as_ref().map(|bars| bars.iter().map(bar).collect())),
            ("solutions", (!self.is_open).then(|| solutions.collect()).transpose()?),
            ("candidates", model.zip(outcome.forced.as_deref()).map(|(model, known)| candidates(model, known))),
            ("nearest_miss", nearest_miss.transpose()?),
            ("stopped", outcome.stopped.map(|stop| stop.name().into())),
            ("bound", outcome.bound.as_ref().map(bound)),
            ("notes", (!outcome.notes.is_empty()).then(|| outcome.notes.clone().into())),
            ("cross_check", about.cross_check.as_ref().map(cross_check)),
            ("stats", Some(stats(about.seconds, outcome.states))),
        ];
        let object =
            line(fields.into_iter().chain(about.more.iter().map(|(name, field)| (*name, Some(field.clone())))));
        Ok(if self.is_open { format!("],{}", &object[1..]) } else { object })
    }

    /// What ends the line if a mistake comes to light after some solutions have gone out.
    pub fn abandoned(&self) -> &'static str {
        if self.is_open { "],\"status\":\"unknown\",\"value\":null}\n" } else { "" }
    }
}

pub fn params(params: &[(String, Value)]) -> Json {
    params.iter().map(|(name, given)| (name, value(given))).collect()
}

pub fn stats(seconds: f64, states: u64) -> Json {
    json!({ "seconds": (seconds * 1e6).round() / 1e6, "states": states })
}

/// A value as `vars`, `params` and `label` give it.
pub fn value(given: &Value) -> Json {
    match given {
        Value::None => Json::Null,
        Value::Bool(truth) => (*truth).into(),
        Value::Int(number) => (*number).into(),
        Value::Tuple(items) | Value::List(items) => items.iter().map(value).collect(),
        other => other.to_string().into(),
    }
}

/// A variable as `vars` gives it.
pub fn entries(model: &Model, family: &Family, state: &[u32]) -> Json {
    let entries = model.entries(family, state);
    if family.arity == 0 { value(&entries[0]) } else { entries.iter().map(value).collect() }
}

/// Like `vars`, with a list in place of each value.
fn candidates(model: &Model, known: &Knowledge) -> Json {
    let of = |family: &Family| {
        let mut entries =
            known.candidates(model, family).into_iter().map(|values| values.iter().map(value).collect::<Json>());
        if family.arity == 0 { entries.next().unwrap_or_default() } else { entries.collect() }
    };
    model.families.iter().filter(|family| !family.hidden).map(|family| (&*family.name, of(family))).collect()
}

/// An object of the fields that are there, on one line.
pub fn line<'a>(fields: impl IntoIterator<Item = (&'a str, Option<Json>)>) -> String {
    to_text(&fields.into_iter().filter_map(|(name, field)| Some((name, field?))).collect()) + "\n"
}

/// JSON reaches terminals too, so unsafe characters are written as escapes.
fn to_text(object: &Json) -> String {
    let text = serde_json::to_string(object).expect("every key is a string");
    if !text.contains(is_unsafe) {
        return text;
    }
    text.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

fn solution(model: &Model, solution: &Checked, known: Option<&Knowledge>) -> Result<Map<String, Json>, Diagnostic> {
    let printed = model.families.iter().filter(|family| !family.hidden);
    let piece = |(class, placement): (&PieceClass, &Placement)| {
        let cells: Json = placement.cells.iter().map(|&cell| value(&Value::Cell(cell))).collect();
        json!({ "kind": *class.kind, "label": class.label.as_ref().map(value), "cells": cells })
    };
    Ok(Map::from_iter([
        ("board".into(), model.board_knowing(&solution.state, known)?.into()),
        ("vars".into(), printed.map(|family| (&*family.name, entries(model, family, &solution.state))).collect()),
        ("pieces".into(), model.placed(&solution.state).map(piece).collect()),
        ("moves".into(), super::calls(model, solution).into()),
    ]))
}
