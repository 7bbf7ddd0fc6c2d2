//! The text in the page's editor. Places are counted in UTF-16 units, as JavaScript counts them.

use std::ops::Range;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{FILE_NAME, Host, to_page};
use crate::api::editor::{self, Buffer, Document};
use crate::control::{Control, Halt};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::model::{EngineName, Query};
use crate::runtime::with_ample_stack;

/// A program that needs more than this to compile gets only the diagnostics of syntax and names as it is typed.
const MEBIBYTES: u32 = 400;

/// What is known of a text without compiling it.
#[derive(Serialize, Tsify)]
pub struct Survey {
    highlights: Vec<Highlight>,
    /// There is none while the program has a mistake of syntax or names.
    outline: Option<Outline>,
}

#[derive(Serialize, Tsify)]
pub struct Highlight {
    from: usize,
    to: usize,
    style: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    title: Option<String>,
    /// Each name, with its default as `--set` would take it.
    params: Vec<(String, String)>,
    /// Those that need no expression, and suit the kind of puzzle.
    queries: Vec<String>,
    engines: Vec<String>,
    has_moves: bool,
    has_clues: bool,
    only_counts: bool,
}

#[derive(Serialize, Tsify)]
pub struct Remark {
    from: usize,
    to: usize,
    #[tsify(type = r#""error" | "warning""#)]
    severity: &'static str,
    message: String,
}

#[derive(Serialize, Tsify)]
pub struct Suggestion {
    label: String,
    detail: Option<String>,
    info: Option<String>,
}

struct Opened {
    buffer: Buffer,
    document: Document,
    /// For each UTF-16 unit of the text, the byte at which its character starts.
    starts: Vec<usize>,
}

impl Opened {
    fn with<T>(text: String, host: &Host, work: impl FnOnce(Self) -> T) -> Result<T, Diagnostic> {
        let starts = text.char_indices().flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16())).collect();
        let buffer = Buffer::new(FILE_NAME, text)?;
        with_ample_stack(|| work(Self { document: Document::new(buffer.source.clone(), host), buffer, starts }))
    }

    fn units(&self, span: &Span) -> Range<usize> {
        let bytes = self.buffer.range_in_text(span.bytes());
        let [start, end] = [bytes.start, bytes.end].map(|byte| self.starts.partition_point(|&start| start < byte));
        start..end
    }

    fn byte(&self, unit: usize) -> usize {
        self.buffer.in_source(self.starts.get(unit).copied().unwrap_or(self.buffer.text.len()))
    }

    fn remark(&self, diagnostic: &Diagnostic) -> Ts<Remark> {
        let own = diagnostic.labels.iter().find(|label| label.span.source.name == FILE_NAME);
        remark(diagnostic, own.map_or(0..0, |label| self.units(&label.span)), editor::message(diagnostic, own))
    }
}

fn remark(diagnostic: &Diagnostic, units: Range<usize>, message: String) -> Ts<Remark> {
    let severity = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
    to_page(Remark { from: units.start, to: units.end, severity, message })
}

#[wasm_bindgen]
pub fn survey(text: String, host: &Host) -> Ts<Survey> {
    let surveyed = Opened::with(text, host, |opened| {
        let highlights = opened.document.highlights().into_iter().map(|(span, style)| {
            let Range { start: from, end: to } = opened.units(&span);
            Highlight { from, to, style: style.name().into() }
        });
        Survey { highlights: highlights.collect(), outline: opened.document.outline().map(outline) }
    });
    to_page(surveyed.unwrap_or(Survey { highlights: Vec::new(), outline: None }))
}

fn outline(editor::Outline { title, params, has_moves, has_clues, only_counts }: editor::Outline) -> Outline {
    let own: &[Query] = match has_moves {
        true => &[Query::SolveAny, Query::Explore],
        false => &[Query::CountUpToSymmetry, Query::SolveForced, Query::SolveRandom],
    };
    let queries = [Query::Solve, Query::SolveUnique, Query::SolveAll, Query::Count];
    let queries = queries.iter().chain(own).map(|query| query.name().into()).collect();
    let engines = EngineName::ALL.map(|engine| engine.name().into()).into();
    Outline { title, params, queries, engines, has_moves, has_clues, only_counts }
}

/// All that `puz check` would say. If the compiler is stopped, what is known without it.
#[wasm_bindgen]
pub fn check(text: String, host: &Host) -> Vec<Ts<Remark>> {
    let checked = Opened::with(text, host, |opened| {
        let compile = |control: &Control| opened.document.diagnostics(control).map_err(Halt::from);
        let found = host.options(MEBIBYTES).watch(|watch| compile(&watch.start(None).control));
        found.unwrap_or_else(|_| opened.document.first_diagnostics()).iter().map(|it| opened.remark(it)).collect()
    });
    checked.unwrap_or_else(|error| vec![remark(&error, 0..0, editor::message(&error, None))])
}

#[wasm_bindgen]
pub fn complete(text: String, at: usize, host: &Host) -> Vec<Ts<Suggestion>> {
    let found = Opened::with(text, host, |opened| opened.document.completions(opened.byte(at)));
    let suggestion =
        |editor::Completion { word, detail, about, .. }| to_page(Suggestion { label: word, detail, info: about });
    found.unwrap_or_default().into_iter().map(suggestion).collect()
}

/// `None` if the text does not parse.
#[wasm_bindgen]
pub fn format(text: String) -> Option<String> {
    with_ample_stack(|| editor::format(&Buffer::new(FILE_NAME, text).ok()?.source).ok()).ok()?
}
