//! What an editor asks of a file as it is being written. It knows no protocol, and reads files only through a loader.

mod buffer;
mod complete;
mod hover;
#[cfg(feature = "playground")]
mod outline;
mod rename;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use itertools::Itertools;

pub use buffer::{Buffer, with_line_ends_of};
pub use complete::Completion;
#[cfg(feature = "playground")]
pub use outline::Outline;
pub use rename::rename;

pub use crate::compile::{Loader, NameKind, format};
use crate::compile::{Meaning, Mention, Program, Request, Survey, cursor};
use crate::control::{Control, Halt, Stop};
use crate::diagnostic::{Diagnostic, Label, Source, Span};

/// One version of a file, with those that it uses. Places are bytes of its source.
pub struct Document {
    source: Arc<Source>,
    survey: Survey,
}

impl Document {
    pub fn new(source: Arc<Source>, loader: &dyn Loader) -> Self {
        Self { survey: Program::survey(source.clone(), loader), source }
    }

    /// All that `puz check` would say; and past a syntax error, what is wrong with the names of other declarations.
    pub fn diagnostics(&self, control: &Control) -> Result<Vec<Diagnostic>, Stop> {
        let Survey { program, errors, .. } = &self.survey;
        if !errors.is_empty() {
            return Ok(errors.clone());
        }
        match program.compile(&Request::default(), control).map(|compiled| compiled.warnings) {
            Ok(found) | Err(Halt::Errors(found)) => Ok([program.warnings.clone(), found].concat()),
            Err(Halt::Stopped(stop)) => Err(stop),
        }
    }

    /// Those that need no compiling.
    pub fn first_diagnostics(&self) -> Vec<Diagnostic> {
        let Survey { program, errors, .. } = &self.survey;
        if errors.is_empty() { &program.warnings } else { errors }.clone()
    }

    /// Where the name at a place is declared, or the file that a `use` there leads to.
    pub fn definition(&self, at: usize) -> Option<Span> {
        match self.mention_at(at)?.of {
            Meaning::Declared(name) => Some(name),
            Meaning::File(file) => Some(Span::new(&file.source, 0..0)),
            Meaning::Builtin(_) => None,
        }
    }

    fn is_own(&self, span: &Span) -> bool {
        span.source.name == self.source.name
    }

    fn covers(&self, span: &Span, at: usize) -> bool {
        self.is_own(span) && (span.bytes().start..=span.bytes().end).contains(&at)
    }

    /// In a declaration that cannot be read, a word is taken for the global or the built-in of its name.
    fn mention_at(&self, at: usize) -> Option<Mention> {
        if !self.survey.broken.iter().any(|broken| self.covers(broken, at)) {
            return self.survey.mentions.iter().find(|mention| self.covers(&mention.span, at)).cloned();
        }
        let span = Span::new(&self.source, cursor(&self.source.text, at).word);
        let declared = self.survey.declared().find(|(name, ..)| name.text() == span.text());
        let builtin = Survey::builtins().find(|(name, ..)| *name == span.text());
        let of = declared.map(|it| Meaning::Declared(it.0.clone())).or(builtin.map(|it| Meaning::Builtin(it.2)))?;
        Some(Mention { span, of })
    }
}

/// A diagnostic in words, to stand at its `own` label in the open file. One that has none there names its place.
pub fn message(diagnostic: &Diagnostic, own: Option<&Label>) -> String {
    let Diagnostic { title, labels, notes, hint, .. } = diagnostic;
    let detail = match (own, labels.first()) {
        (Some(label), _) => Some(label.text.clone()).filter(|text| !text.is_empty()),
        (None, first) => first.map(|label| format!("at line {} of {}", label.span.line(), label.span.source.name)),
    };
    let hint = hint.iter().map(|hint| format!("help: {hint}"));
    [title.clone()].into_iter().chain(detail).chain(notes.iter().cloned()).chain(hint).join("\n")
}
