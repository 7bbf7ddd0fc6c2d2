//! Gives a name another, wherever it stands for the same thing. The files are read again with the change, and it is
//! refused if any name would then mean something else.

use std::sync::Arc;

use itertools::Itertools;

use super::{Document, Loader};
use crate::compile::{Meaning, Mention, cursor, is_name};
use crate::diagnostic::{Diagnostic, Source, Span, error};

pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// Spans of different documents point into different copies of a file.
fn place(span: &Span) -> (String, usize) {
    (span.source.name.clone(), span.bytes().start)
}

impl Document {
    /// The name at a place, if the program declares it.
    pub fn renamable(&self, at: usize) -> Option<Span> {
        self.mention_at(at).filter(|mention| matches!(mention.of, Meaning::Declared(_))).map(|mention| mention.span)
    }

    fn mentions_of(&self, name: &Span) -> impl Iterator<Item = &Span> {
        let is_of_it = |it: &&Mention| matches!(&it.of, Meaning::Declared(own) if place(own) == place(name));
        self.survey.mentions.iter().filter(is_of_it).map(|mention| &mention.span)
    }

    /// For each mention, the first with the same meaning.
    fn wiring(&self) -> Vec<usize> {
        let meaning = |mention: &Mention| match &mention.of {
            Meaning::Declared(span) | Meaning::File(span) => place(span),
            Meaning::Builtin(usage) => ((*usage).into(), usize::MAX),
        };
        let mut firsts = ahash::AHashMap::new();
        self.survey.mentions.iter().enumerate().map(|(at, it)| *firsts.entry(meaning(it)).or_insert(at)).collect()
    }
}

/// `others` may use the file that declares the name.
pub fn rename(
    own: &Document,
    at: usize,
    new: &str,
    others: &[Document],
    loader: &dyn Loader,
) -> Result<Vec<Edit>, Diagnostic> {
    let Some(Meaning::Declared(name)) = own.mention_at(at).map(|mention| mention.of) else {
        return Err(Diagnostic::error("only a name that the puzzle declares can be renamed"));
    };
    if !is_name(new) {
        return Err(error!("`{new}` cannot be a name"));
    }
    let touched = [own].into_iter().chain(others).filter(|it| it.mentions_of(&name).next().is_some()).collect_vec();
    let has_it = |broken: &&Span| {
        let starts = broken.text().match_indices(name.text());
        starts.into_iter().any(|(at, word)| cursor(broken.text(), at).word == (at..at + word.len()))
    };
    if let Some(broken) = touched.iter().flat_map(|document| &document.survey.broken).find(has_it) {
        return Err(error!(
            "line {} of {} has that name, and cannot be read; mend it first",
            broken.line(),
            broken.source.name
        ));
    }
    let spans =
        touched.iter().flat_map(|it| it.mentions_of(&name)).unique_by(|span| place(span)).sorted_by_key(|it| place(it));
    let edits = spans.map(|span| Edit { span: span.clone(), text: new.into() }).collect_vec();
    let edited = Edited { loader, edits: &edits };
    for before in touched {
        let after = Document::new(edited.apply(&before.source), &edited);
        if after.wiring() != before.wiring() || after.survey.errors.len() > before.survey.errors.len() {
            return Err(error!("`{new}` would clash with another name in {}", before.source.name));
        }
    }
    Ok(edits)
}

struct Edited<'a> {
    loader: &'a dyn Loader,
    /// In order.
    edits: &'a [Edit],
}

impl Edited<'_> {
    fn apply(&self, source: &Source) -> Arc<Source> {
        let mut text = source.text.clone();
        for edit in self.edits.iter().rev().filter(|edit| edit.span.source.name == source.name) {
            text.replace_range(edit.span.bytes(), &edit.text);
        }
        Source::new(&source.name, text)
    }
}

impl Loader for Edited<'_> {
    fn load(&self, from: &Source, path: &str) -> Result<Arc<Source>, String> {
        self.loader.load(from, path).map(|source| self.apply(&source))
    }
}
