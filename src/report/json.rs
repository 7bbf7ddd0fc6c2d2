//! Answers for programs: one JSON object on one line.

use serde::{Serialize, Serializer};

use super::verdict;
use super::words::is_unsafe;
use crate::control::Stop;
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Bound, Checked, EngineName, Family, Model, Value};

/// What the object says besides the answer.
#[derive(Default)]
pub struct Circumstances<'a> {
    pub params: &'a [(String, Value)],
    /// The line of a collection at which the run's entry begins.
    pub line: Option<usize>,
    pub seconds: f64,
    pub cross_check: Option<CrossCheck>,
}

#[derive(Clone, Serialize)]
pub struct CrossCheck {
    /// `None` if no second run gave an answer.
    #[serde(serialize_with = "engine_name")]
    pub engine: Option<EngineName>,
    pub agrees: Option<bool>,
    /// The techniques that both runs used.
    pub shared: Option<Vec<&'static str>>,
}

fn engine_name<S: Serializer>(engine: &Option<EngineName>, serializer: S) -> Result<S::Ok, S::Error> {
    engine.map(EngineName::name).serialize(serializer)
}

/// Writes one run's object. Streamed solutions go out as they come, so then `solutions` is its first field.
#[derive(Default)]
pub struct Json {
    is_open: bool,
}

impl Json {
    pub fn streamed(&mut self, model: &Model, solution: &Checked) -> Result<String, Diagnostic> {
        let solution = to_text(&SolutionObject::new(model, solution)?);
        let before = if std::mem::replace(&mut self.is_open, true) { "," } else { "{\"solutions\":[" };
        Ok(format!("{before}{solution}"))
    }

    /// The object, or the rest of it. There is no model if a limit stopped the compiler.
    pub fn answer(&self, model: Option<&Model>, answer: &Answer, about: &Circumstances) -> Result<String, Diagnostic> {
        let outcome = &answer.outcome;
        let solutions =
            model.iter().flat_map(|model| outcome.solutions.iter().map(|one| SolutionObject::new(model, one)));
        let nearest_miss = model.zip(outcome.nearest_miss.as_ref()).map(|(model, miss)| {
            let fails = verdict::unmet(model, miss).iter().map(ToString::to_string).collect();
            SolutionObject::new(model, miss).map(|attempt| NearestMiss { attempt, fails })
        });
        let object = to_text(&RunObject {
            status: outcome.status.name(),
            value: outcome.value.as_ref().map(ToString::to_string),
            engine: answer.engine.name(),
            params: Params(about.params),
            line: about.line,
            histogram: outcome
                .histogram
                .as_ref()
                .map(|bars| bars.iter().map(|(key, n)| (*key, n.to_string())).collect()),
            solutions: if self.is_open { None } else { Some(solutions.collect::<Result<_, _>>()?) },
            nearest_miss: nearest_miss.transpose()?,
            stopped: outcome.stopped.map(|stop| match stop {
                Stop::Timeout => "timeout",
                Stop::Interrupted => "interrupt",
                Stop::Memory => "memory",
            }),
            bound: outcome.bound.as_ref().map(|bound| match bound {
                Bound::AtLeast(number) => BoundObject::AtLeast(number.to_string()),
                Bound::AtMost(number) => BoundObject::AtMost(number.to_string()),
            }),
            notes: &outcome.notes,
            cross_check: about.cross_check.clone(),
            stats: Stats { seconds: (about.seconds * 1e6).round() / 1e6, states: outcome.states },
        });
        Ok(if self.is_open { format!("],{}\n", &object[1..]) } else { object + "\n" })
    }

    /// What ends the line if a mistake comes to light after some solutions have gone out.
    pub fn abandoned(&self) -> &'static str {
        if self.is_open { "],\"status\":\"unknown\",\"value\":null}\n" } else { "" }
    }
}

/// A value as `vars`, `params` and `label` give it.
pub fn value(value: &Value) -> serde_json::Value {
    serde_json::to_value(ValueJson(value)).expect("every value has a JSON form")
}

/// A variable as `vars` gives it.
pub fn entries(model: &Model, family: &Family, state: &[u32]) -> serde_json::Value {
    serde_json::to_value(Entries(Vars { model, state }, family)).expect("every value has a JSON form")
}

/// JSON reaches terminals too, so unsafe characters are written as escapes.
fn to_text(object: &impl Serialize) -> String {
    let text = serde_json::to_string(object).expect("every key is a string");
    if !text.contains(is_unsafe) {
        return text;
    }
    text.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

#[derive(Serialize)]
struct RunObject<'a> {
    status: &'static str,
    value: Option<String>,
    engine: &'static str,
    params: Params<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    histogram: Option<Vec<(i64, String)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<SolutionObject<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nearest_miss: Option<NearestMiss<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<BoundObject>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    cross_check: Option<CrossCheck>,
    stats: Stats,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum BoundObject {
    AtLeast(String),
    AtMost(String),
}

#[derive(Serialize)]
struct Stats {
    seconds: f64,
    states: u64,
}

#[derive(Serialize)]
struct NearestMiss<'a> {
    #[serde(flatten)]
    attempt: SolutionObject<'a>,
    fails: Vec<String>,
}

#[derive(Serialize)]
struct SolutionObject<'a> {
    board: Option<Vec<Vec<String>>>,
    vars: Vars<'a>,
    pieces: Vec<PieceObject<'a>>,
    moves: Vec<String>,
}

#[derive(Serialize)]
struct PieceObject<'a> {
    kind: &'a str,
    label: Option<ValueJson<'a>>,
    cells: Vec<String>,
}

impl<'a> SolutionObject<'a> {
    fn new(model: &'a Model, solution: &'a Checked) -> Result<Self, Diagnostic> {
        let pieces = model.placed(&solution.state).map(|(class, placement)| PieceObject {
            kind: &class.kind,
            label: class.label.as_ref().map(ValueJson),
            cells: placement.cells.iter().map(|&cell| Value::Cell(cell).to_string()).collect(),
        });
        Ok(Self {
            board: model.board(&solution.state)?,
            vars: Vars { model, state: &solution.state },
            pieces: pieces.collect(),
            moves: super::calls(model, solution),
        })
    }
}

struct Params<'a>(&'a [(String, Value)]);

impl Serialize for Params<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, ValueJson(value))))
    }
}

#[derive(Clone, Copy)]
struct Vars<'a> {
    model: &'a Model,
    state: &'a [u32],
}

impl Serialize for Vars<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let printed = self.model.families.iter().filter(|family| !family.hidden);
        serializer.collect_map(printed.map(|family| (&*family.name, Entries(*self, family))))
    }
}

struct Entries<'a>(Vars<'a>, &'a Family);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Vars { model, state }, family) = *self;
        let entry = |var| ValueJson(model.value(var, state));
        match family.arity {
            0 => entry(family.first).serialize(serializer),
            _ => serializer.collect_seq(family.vars().map(entry)),
        }
    }
}

struct ValueJson<'a>(&'a Value);

impl Serialize for ValueJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::None => serializer.serialize_none(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Int(number) => serializer.serialize_i64(*number),
            Value::Tuple(items) | Value::List(items) => serializer.collect_seq(items.iter().map(ValueJson)),
            other => serializer.collect_str(other),
        }
    }
}
