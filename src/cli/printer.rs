//! One run's standard output, in the form that the flags ask for.

use std::sync::{Arc, Mutex};

use crate::api::shard::StoredRun;
use crate::api::{Compiled, SeriesItem};
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Checked, Model};
use crate::report::{BFile, Circumstances, CrossCheck, JsonWriter, RunTable, TextReport, verdict};
use crate::runtime::lock;

pub enum Format {
    Text {
        colour: bool,
    },
    Json,
    Table(RunTable),
    /// The runs add their terms to it themselves.
    BFile(Arc<Mutex<BFile>>),
    /// The runs are kept as both a table and JSON would have them, for `merge` to choose.
    Shard(RunTable, Mutex<Vec<StoredRun>>),
}

pub struct Printer<'a> {
    format: &'a Format,
    item: &'a SeriesItem,
    /// `None` if a limit stopped the compiler.
    compiled: Option<&'a Compiled>,
    text: Option<TextReport<'a>>,
    json: JsonWriter,
    streamed: u64,
    /// What a shard has kept of the solutions, as JSON and as a table.
    kept_json: String,
    kept_text: String,
}

impl<'a> Printer<'a> {
    pub fn new(format: &'a Format, item: &'a SeriesItem, compiled: Option<&'a Compiled>) -> Self {
        let text = match (format, compiled) {
            (Format::Text { colour }, Some(compiled)) => Some(TextReport::new(compiled.layout(), *colour)),
            _ => None,
        };
        let (json, kept_json, kept_text) = Default::default();
        Self { format, item, compiled, text, json, streamed: 0, kept_json, kept_text }
    }

    fn stored(&self) -> StoredRun {
        let key = self.item.keys.first().cloned().unwrap_or_default();
        StoredRun { number: self.item.index, key, ..StoredRun::default() }
    }

    pub fn solution(&mut self, model: &Model, solution: &Checked) -> Result<String, Diagnostic> {
        self.streamed += 1;
        match (self.format, &self.text) {
            (_, Some(text)) => text.numbered(self.streamed, solution),
            (Format::Json, _) => self.json.streamed(model, solution),
            (Format::Table(table), _) => table.solution(&self.item.keys, model, solution),
            (Format::Shard(table, _), _) => {
                self.kept_json += &self.json.streamed(model, solution)?;
                self.kept_text += &table.solution(&self.item.keys, model, solution)?;
                Ok(String::new())
            }
            (Format::Text { .. } | Format::BFile(_), _) => Ok(String::new()),
        }
    }

    pub fn answer(&self, answer: &Answer, seconds: f64, cross_check: Option<CrossCheck>) -> Result<String, Diagnostic> {
        let (model, outcome) = (self.compiled.map(|compiled| &compiled.model), &answer.outcome);
        let json = || {
            let (params, line) = (&self.item.inputs.params(self.compiled), self.item.line);
            self.json.answer(model, answer, &Circumstances { params, line, seconds, cross_check, more: Vec::new() })
        };
        match (self.format, &self.text) {
            (_, Some(text)) => text.answer(outcome),
            (Format::Text { .. }, None) => Ok(verdict::summary(None, outcome).join("\n") + "\n"),
            (Format::Json, _) => json(),
            (Format::Table(table), _) => table.answer(&self.item.keys, model, outcome),
            (Format::BFile(_), _) => Ok(String::new()),
            (Format::Shard(table, runs), _) => {
                let run = StoredRun {
                    status: Some(outcome.status.name().into()),
                    value: outcome.value_text(),
                    stopped: outcome.stopped.map(|stop| stop.name().into()),
                    json: self.kept_json.clone() + &json()?,
                    text: self.kept_text.clone() + &table.answer(&self.item.keys, model, outcome)?,
                    ..self.stored()
                };
                lock(runs).push(run);
                Ok(String::new())
            }
        }
    }

    /// A shard keeps what was wrong with a run, so that the run is not missed.
    pub fn keep_mistakes(&self, mistakes: impl Iterator<Item = String>) {
        if let Format::Shard(_, runs) = self.format {
            let runs = &mut lock(runs);
            runs.retain(|run| run.number != self.item.index);
            runs.push(StoredRun { mistakes: mistakes.collect(), ..self.stored() });
        }
    }

    /// What ends the output if a mistake cuts it short.
    pub fn abandoned(&self) -> String {
        if let Format::Json = self.format { self.json.abandoned().into() } else { String::new() }
    }
}
