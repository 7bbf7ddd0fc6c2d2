//! The text that a flag gives its parameters, opened for reading.

use std::path::Path;
use std::sync::Arc;

use super::origin::Origin;
use super::{Given, ParamArg};
use crate::compile::{Parameter, Program, Request};
use crate::control::{Control, Halt};
use crate::diagnostic::{Diagnostic, Source, error};
use crate::input::{self, Entry, Format, Reading, Target, Wanted};
use crate::model::Value;
use crate::runtime::{Warn, files};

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
            let parameter = program.parameter(name, request, control)?;
            targets.push(Target { column: column.clone(), ..Target::new(name, parameter) });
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
        Origin::new(&self.source, entry, self.is_file)
    }
}

/// A value such as `@$.` was perhaps not meant as a file.
fn with_escape(error: Diagnostic, path: &Path) -> Diagnostic {
    let is_like_a_row = !path.to_string_lossy().contains(char::is_alphanumeric) && path.as_os_str() != "-";
    if is_like_a_row { error.hint("`@` names a file; type `@@` for a value that begins with `@`") } else { error }
}
