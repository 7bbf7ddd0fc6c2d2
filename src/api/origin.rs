//! Makes errors and warnings point into the file that a run's parameters come from.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::compile::place_of;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::input::{Doubt, Entry};

/// The entry of a collection that some settings come from.
#[derive(Clone)]
pub(super) struct Origin {
    span: Span,
    /// `None` if it was typed.
    line: Option<usize>,
    doubt: Option<Doubt>,
    /// The texts that the compiler is given, each with the bytes of the file that spell it out.
    pub copies: Vec<(Arc<Source>, Option<Range<usize>>)>,
}

impl Origin {
    pub fn new(source: &Arc<Source>, entry: &Entry, is_file: bool) -> Self {
        let (span, line) = (Span::new(source, entry.place.bytes.clone()), is_file.then_some(entry.place.line));
        Self { span, line, doubt: entry.doubt.clone(), copies: Vec::new() }
    }

    /// A warning, or an error if the entry cannot be run.
    pub fn doubt(&self) -> Option<Result<Diagnostic, Diagnostic>> {
        Some(match self.doubt.as_ref()? {
            Doubt::Slight(doubt) => Ok(Diagnostic::warning(self.title(doubt, &self.span))),
            Doubt::Grave(doubt) => {
                let (cause, advice) = doubt.split_once("; ").map_or((&**doubt, None), |(a, b)| (a, Some(b)));
                Err(Diagnostic { hint: advice.map(Into::into), ..Diagnostic::error(self.title(cause, &self.span)) }
                    .at(&self.span))
            }
        })
    }

    pub fn is_blamed_by(&self, error: &Diagnostic) -> bool {
        error
            .labels
            .iter()
            .cartesian_product(&self.copies)
            .any(|(label, (copy, _))| Arc::ptr_eq(&label.span.source, copy))
    }

    /// Makes an error point into the file, and not into the clean copies.
    pub fn locate(&self, mut error: Diagnostic) -> Diagnostic {
        let mut cause = None;
        for label in &mut error.labels {
            if let Some(span) = self.in_file(&label.span) {
                label.span = cause.insert(span).clone();
            }
        }
        error.title = self.title(&error.title, cause.as_ref().unwrap_or(&self.span));
        if cause.is_some() { error } else { error.label(&self.span, "in this entry") }
    }

    fn in_file(&self, span: &Span) -> Option<Span> {
        let (copy, spelt_at) = self.copies.iter().find(|(copy, _)| Arc::ptr_eq(copy, &span.source))?;
        let (spelt_at, bytes) = (spelt_at.clone()?, span.bytes());
        let spelling = &self.span.source.text[spelt_at.clone()];
        let within = match spelling.find(&copy.text) {
            Some(shift) => shift + bytes.start..shift + bytes.end,
            // Where the file has more between the symbols, the first of a kind is still the first.
            None if place_of(span.text(), &copy.text) == Some(bytes) => place_of(span.text(), spelling)?,
            None => return None,
        };
        Some(Span::new(&self.span.source, spelt_at.start + within.start..spelt_at.start + within.end))
    }

    /// `cause` lies in the entry.
    fn title(&self, what: &str, cause: &Span) -> String {
        let (source, start) = (&self.span.source, self.span.bytes().start);
        let above = source.text.get(start..cause.bytes().start).map_or(0, |above| above.matches('\n').count());
        let line = self.line.map(|line| format!(", line {}", line + above)).unwrap_or_default();
        format!("{}{line}: {what}", source.name)
    }
}
