//! One run's standard output, in the form that the flags ask for.

use std::sync::{Arc, Mutex};

use crate::api::{Compiled, SeriesItem};
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Checked, Model};
use crate::report::{BFile, Circumstances, CrossCheck, JsonWriter, RunTable, TextReport, verdict};

pub enum Format {
    Text {
        colour: bool,
    },
    Json,
    Table(RunTable),
    /// The runs add their terms to it themselves.
    BFile(Arc<Mutex<BFile>>),
}

pub struct Printer<'a> {
    format: &'a Format,
    item: &'a SeriesItem,
    /// `None` if a limit stopped the compiler.
    compiled: Option<&'a Compiled>,
    text: Option<TextReport<'a>>,
    json: JsonWriter,
    streamed: u64,
}

impl<'a> Printer<'a> {
    pub fn new(format: &'a Format, item: &'a SeriesItem, compiled: Option<&'a Compiled>) -> Self {
        let text = match (format, compiled) {
            (Format::Text { colour }, Some(compiled)) => Some(TextReport::new(compiled.layout(), *colour)),
            _ => None,
        };
        Self { format, item, compiled, text, json: JsonWriter::default(), streamed: 0 }
    }

    pub fn solution(&mut self, model: &Model, solution: &Checked) -> Result<String, Diagnostic> {
        self.streamed += 1;
        match (self.format, &self.text) {
            (_, Some(text)) => text.numbered(self.streamed, solution),
            (Format::Json, _) => self.json.streamed(model, solution),
            (Format::Table(table), _) => table.solution(&self.item.keys, model, solution),
            (Format::Text { .. } | Format::BFile(_), _) => Ok(String::new()),
        }
    }

    pub fn answer(&self, answer: &Answer, seconds: f64, cross_check: Option<CrossCheck>) -> Result<String, Diagnostic> {
        let model = self.compiled.map(|compiled| &compiled.model);
        match (self.format, &self.text) {
            (_, Some(text)) => text.answer(&answer.outcome),
            (Format::Text { .. }, None) => Ok(verdict::summary(None, &answer.outcome).join("\n") + "\n"),
            (Format::Json, _) => {
                let params = &self.item.inputs.params(self.compiled);
                self.json.answer(
                    model,
                    answer,
                    &Circumstances { params, line: self.item.line, seconds, cross_check, more: Vec::new() },
                )
            }
            (Format::Table(table), _) => table.answer(&self.item.keys, model, &answer.outcome),
            (Format::BFile(_), _) => Ok(String::new()),
        }
    }

    /// What ends the output if a mistake cuts it short.
    pub fn abandoned(&self) -> String {
        self.json.abandoned().into()
    }
}
