//! The text that a flag gives its parameters, opened for reading; and errors made to point into it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use crate::compile::{Parameter, Program, Request, place_of};
use crate::control::{Control, Halt};
use crate::diagnostic::{Diagnostic, Source, Span, error};
use crate::input::{self, Doubt, Entry, Format, Reading, Target, Wanted};
use crate::model::Value;
use crate::runtime::{Warn, files};

/// The `names=value` of a `--set` or an `--each`.
#[derive(Clone, Debug)]
pub struct ParamArg {
    /// With none, the file names the parameters.
    pub names: Vec<String>,
    pub value: Given,
    pub format: Option<Format>,
    /// What `--column` says for each name.
    pub columns: Vec<Option<String>>,
}

#[derive(Clone, Debug)]
pub enum Given {
    Typed(String),
    File(PathBuf),
}

impl Given {
    /// What a flag means by its value: `@` names a file, and `@@` is a typed `@`.
    pub fn by_flag(value: &str) -> Self {
        files::named_by(value).map_or_else(|| Self::Typed(value.strip_prefix('@').unwrap_or(value).into()), Self::File)
    }
}

impl ParamArg {
    pub fn new(names: Vec<String>, value: Given) -> Self {
        Self { columns: vec![None; names.len()], names, value, format: None }
    }

    pub fn file(&self) -> Option<&PathBuf> {
        if let Given::File(path) = &self.value { Some(path) } else { None }
    }

    /// The name and the text, if the compiler can take them as they are.
    pub(super) fn as_plain(&self, program: &Program, control: &Control) -> Option<(&str, &str)> {
        let ([name], Given::Typed(text)) = (&self.names[..], &self.value) else { return None };
        let wants_text = || {
            program.parameter(name, &Request::default(), control).is_ok_and(|own| matches!(own.default, Value::Text(_)))
        };
        (!input::is_code(text) || wants_text()).then_some((name, text))
    }
}

/// A text whose format is decided, and the parameters that it is read for.
pub(super) struct Collection {
    pub source: Arc<Source>,
    pub reading: Reading,
    format: Format,
    is_file: bool,
}

/// What a collection is read among.
pub(super) struct Setup<'a> {
    pub program: &'a Program,
    /// The settings so far, on which defaults may depend.
    pub request: &'a Request,
    /// Every flag that sets parameters.
    pub flags: &'a [&'a ParamArg],
    pub control: &'a Control,
    pub warn: Warn<'a>,
}

impl Collection {
    pub fn open(arg: &ParamArg, wanted: Wanted, setup: &Setup) -> Result<Self, Halt> {
        let Setup { program, request, control, .. } = *setup;
        let mut targets = Vec::new();
        for (name, column) in arg.names.iter().zip(&arg.columns) {
            targets.push(Target {
                column: column.clone(),
                ..Target::new(name, program.parameter(name, request, control)?)
            });
        }
        for (_, name) in program.params().filter(|(_, name)| !arg.names.iter().any(|own| own == name)) {
            let parameter = program.parameter(name, request, control).unwrap_or_else(|_| Parameter::like(Value::None));
            let is_taken = setup.flags.iter().flat_map(|flag| &flag.names).any(|other| other == name);
            targets.push(Target { is_taken, ..Target::new(name, parameter) });
        }
        let reading = Reading { targets, named: arg.names.len(), wanted, title: program.title().map(String::from) };
        let flag = if wanted == Wanted::One { "--set" } else { "--each" };
        let source = match &arg.value {
            Given::File(path) => files::read_data(path, setup.warn).map_err(|error| with_escape(error, path))?,
            Given::Typed(text) => input::typed(&format!("{flag} {}", arg.names.join(",")), text)?,
        };
        let extension = arg.file().and_then(|path| path.extension()?.to_str()).unwrap_or_default();
        let format = arg.format.unwrap_or_else(|| input::detect(&source.text, extension, &reading));
        if arg.columns.iter().any(Option::is_some) && !matches!(format, Format::Table | Format::Edges) {
            return Err(error!("`--column` is for tables, and {} is read as `{}`", source.name, format.name()).into());
        }
        Ok(Self { source, reading, format, is_file: arg.file().is_some() })
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> + Send {
        input::read(&self.source.text, self.format, &self.reading)
    }

    /// How many entries it has, and the first and the last. It has at least one, and if only one, that is not bad.
    pub fn survey(&self, control: &Control) -> Result<(usize, Entry, Entry), Halt> {
        let mut entries = self.entries();
        let Some(first) = entries.next() else {
            let names = self.reading.asked().iter().map(|target| format!(" for `{}`", target.name)).next();
            let error = error!("{} holds no value{}", self.source.name, names.unwrap_or_default());
            return Err(error.hint("it has only blank lines, comments and titles").into());
        };
        let (mut count, mut last) = (1, first.clone());
        for entry in entries {
            control.check()?;
            (count, last) = (count + 1, entry);
        }
        match self.origin(&first).doubt() {
            Some(Err(fault)) if count == 1 => Err(fault.into()),
            _ => Ok((count, first, last)),
        }
    }

    pub fn origin(&self, entry: &Entry) -> Origin {
        let (span, line) = (Span::new(&self.source, entry.place.bytes.clone()), entry.place.line);
        Origin { span, line: self.is_file.then_some(line), doubt: entry.doubt.clone(), copies: Vec::new() }
    }
}

/// A value such as `@$.` was perhaps not meant as a file.
fn with_escape(error: Diagnostic, path: &std::path::Path) -> Diagnostic {
    let is_like_a_row = !path.to_string_lossy().contains(char::is_alphanumeric) && path.as_os_str() != "-";
    if is_like_a_row { error.hint("`@` names a file; type `@@` for a value that begins with `@`") } else { error }
}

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
