//! What a caller changes in a program for one run: its parameters, its query and its engine.

use std::sync::Arc;

use itertools::Itertools;

use super::collection::{Collection, Setup};
use super::origin::Origin;
use super::{ParamArg, Puzzle};
use crate::compile::{Compiled, Program, Request, Setting, SettingValue};
use crate::control::{Control, Halt, Stop};
use crate::diagnostic::{Diagnostic, Source, Span, error};
use crate::input::{Content, Entry, Wanted, typed};
use crate::model::{Answer, EngineName, Outcome, Value};
use crate::runtime::{Warn, Watch};

/// The changes for one run.
#[derive(Clone, Default)]
pub struct Inputs {
    pub(super) request: Request,
    pub(super) engine: Option<EngineName>,
    pub seed: Option<u64>,
    pub(super) is_one_of_many: bool,
    /// A count is not reduced by the query's modulus.
    pub(super) is_whole: bool,
    pub(super) origins: Vec<Origin>,
}

/// An engine, as `--engine` or `@engine(...)` gives it. The compiler reads its options.
#[derive(Clone)]
pub struct EngineChoice {
    pub name: EngineName,
    text: Arc<Source>,
}

impl EngineChoice {
    pub fn read(text: &str) -> Result<Self, Diagnostic> {
        let name = text.split(',').next().unwrap_or_default().trim();
        let names = EngineName::ALL.map(EngineName::name);
        let unknown = || error!("no engine is called `{name}`").hint(format!("there are {}", names.join(", ")));
        let name = EngineName::from_name(name).ok_or_else(|| unknown().suggest(name, names))?;
        Ok(Self { name, text: typed("--engine", text)? })
    }
}

impl From<EngineName> for EngineChoice {
    fn from(name: EngineName) -> Self {
        Self { name, text: Source::new("--engine", name.name()) }
    }
}

impl Inputs {
    /// What the `--set` flags give. `each` has the flags that will set more.
    pub fn read(
        puzzle: &Puzzle,
        [set, each]: [&[ParamArg]; 2],
        query: Option<&str>,
        watch: &Watch,
        warn: Warn,
    ) -> Result<Self, Halt> {
        let (program, flags) = (&puzzle.program, &set.iter().chain(each).collect_vec());
        if let Some(name) = flags.iter().flat_map(|flag| &flag.names).duplicates().next() {
            return Err(error!("`{name}` is given twice").into());
        }
        let query = query.map(|query| typed("--query", query)).transpose()?;
        let mut inputs = Self { request: Request { query, ..Request::default() }, ..Self::default() };
        if set.is_empty() {
            return Ok(inputs);
        }
        // Typed values come first, since what a file should look like may depend on them.
        let (run, mut to_read) = (watch.start(None), Vec::new());
        for arg in set {
            match arg.as_plain(program, &run.control) {
                Some((name, text)) => inputs.set(name, SettingValue::Text(typed(&format!("--set {name}"), text)?)),
                None => to_read.push(arg),
            }
        }
        for arg in to_read {
            let setup = Setup { program, request: &inputs.request, flags, control: &run.control, warn };
            let collection = Collection::open(arg, Wanted::One, &setup)?;
            let (count, first, _) = collection.survey(&run.control)?;
            if count > 1 {
                return Err(not_one(&collection, count, arg).into());
            }
            inputs.set_entry(&collection, first);
        }
        let flag_of = |setting: &Setting| set.iter().position(|arg| arg.names.contains(&setting.name));
        inputs.request.settings.sort_by_key(|setting| flag_of(setting).unwrap_or(usize::MAX));
        Ok(inputs)
    }

    pub fn with_engine(mut self, engine: Option<&EngineChoice>) -> Self {
        (self.engine, self.request.engine) = engine.map(|engine| (engine.name, engine.text.clone())).unzip();
        self
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.request.settings.iter().any(|setting| setting.name == name)
    }

    pub fn set(&mut self, name: &str, value: SettingValue) {
        self.request.settings.push(Setting { name: name.into(), value });
    }

    pub(super) fn set_entry(&mut self, collection: &Collection, entry: Entry) {
        let mut origin = collection.origin(&entry);
        for part in entry.parts {
            let name = &collection.reading.targets[part.target].name;
            let value = match part.content {
                Content::Value(value) => SettingValue::Value(value),
                Content::Text(text) => {
                    let copy = Source::new(format!("{name}, as it was read"), text);
                    origin.copies.push((copy.clone(), part.spelt_at));
                    SettingValue::Text(copy)
                }
            };
            self.set(name, value);
        }
        self.origins.push(origin);
    }

    /// Its errors and warnings name the entries of files that the run was given.
    pub(super) fn compile(&self, program: &Program, control: &Control) -> Result<Compiled, Halt> {
        let doubts = self.origins.iter().filter_map(Origin::doubt).collect::<Result<Vec<_>, _>>()?;
        match program.compile(&self.request, control) {
            Ok(mut compiled) => {
                compiled.warnings.extend(doubts);
                compiled.model.modulus.take_if(|_| self.is_whole);
                Ok(compiled)
            }
            Err(Halt::Errors(errors)) => {
                Err(errors.into_iter().map(|error| self.locate(error)).chain(doubts).collect_vec().into())
            }
            Err(stopped) => Err(stopped),
        }
    }

    /// The answer of a run that a limit stopped in the compiler.
    pub fn uncompiled(&self, stop: Stop) -> Answer {
        let notes = vec!["the puzzle was still being compiled".into()];
        Answer { engine: self.engine.unwrap_or_default(), outcome: Outcome { notes, ..Outcome::stopped(stop) } }
    }

    /// Makes an error name the entry that it points into; or if it points into none, all of them.
    pub fn locate(&self, error: Diagnostic) -> Diagnostic {
        match self.origins.iter().find(|origin| origin.is_blamed_by(&error)) {
            Some(origin) => origin.locate(error),
            None => self.origins.iter().fold(error, |error, origin| origin.locate(error)),
        }
    }

    /// What the flags gave: the value, or for a picture its text on one line.
    pub fn params(&self, compiled: Option<&Compiled>) -> Vec<(String, Value)> {
        let param = |(index, setting): (usize, &Setting)| {
            let value = match (&setting.value, compiled.map(|compiled| &compiled.settings[index].1)) {
                (SettingValue::Text(source), None | Some(Value::Picture(_))) => {
                    Value::text(&source.text.replace('\n', "/"))
                }
                (SettingValue::Written(expr), None) => Value::text(expr.span.text()),
                (SettingValue::Text(_) | SettingValue::Written(_), Some(value)) | (SettingValue::Value(value), _) => {
                    value.clone()
                }
            };
            (setting.name.clone(), value)
        };
        self.request.settings.iter().enumerate().map(param).collect()
    }
}

fn not_one(collection: &Collection, count: usize, arg: &ParamArg) -> Diagnostic {
    let name = &collection.source.name;
    let names = if arg.names.is_empty() { String::new() } else { arg.names.join(",") + "=" };
    let value = arg.file().map_or("...".into(), |path| format!("@{}", path.display()));
    let second = collection.entries().nth(1).map(|second| second.place).unwrap_or_default();
    error!("{name} holds {count} puzzles, not one")
        .label(&Span::new(&collection.source, second.bytes), "the second")
        .hint(format!("`puz run` takes them all with `--each {names}{value}`; if they are one, remove what parts them"))
}
