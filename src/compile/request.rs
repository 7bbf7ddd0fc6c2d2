//! What callers ask of the compiler, and what they get back.

use std::sync::Arc;

use itertools::Itertools;

use super::Genre;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::model::{Model, Picture, Status, Value};
use crate::syntax::ast::{self, Symbols};

/// Reads the files that `use` names.
pub trait Loader {
    /// The file at `path`, relative to `from`; or why not. One file must always get the same `Source::name`.
    fn load(&self, from: &Source, path: &str) -> Result<Arc<Source>, String>;
}

/// What a caller changes in a program.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub settings: Vec<Setting>,
    /// Replaces the file's query.
    pub query: Option<Arc<Source>>,
    /// Replaces what the file's `@engine` has in its brackets.
    pub engine: Option<Arc<Source>>,
    /// The rules come without their clues, and with the slots where those can stand.
    pub leaves_clues_open: bool,
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub value: SettingValue,
}

#[derive(Clone, Debug)]
pub enum SettingValue {
    /// An expression or, where the default is a picture, a picture's text: rows on lines, one line with `/`
    /// between rows, or one line with as many symbols as the default. Errors point into it.
    Text(Arc<Source>),
    Value(Value),
    /// The expression after `with` in an `expect` line of the same program.
    Written(Arc<ast::ExprTree>),
}

/// A parameter's default, from which a reader can tell what its replacements look like.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub default: Value,
    pub symbols: Symbols,
    /// The symbols that `of` lists.
    pub allowed: Option<Vec<Value>>,
    /// The punctuation that its `clues` write.
    pub written: String,
}

impl Parameter {
    /// One that declares nothing but its default.
    pub fn like(default: Value) -> Self {
        Self { default, symbols: Symbols::Inferred, allowed: None, written: String::new() }
    }

    /// The signs that its symbols may have: those that `of` lists, or with no `of` those that its `clues` write.
    pub fn punctuation(&self) -> String {
        let listed = |symbols: &Vec<Value>| symbols.iter().join("").replace(char::is_alphanumeric, "");
        self.allowed.as_ref().map_or_else(|| self.written.clone(), listed)
    }
}

pub struct Compiled {
    pub model: Model,
    /// Those that depend on the parameters; `Program::warnings` has the others.
    pub warnings: Vec<Diagnostic>,
    /// The value of each of the request's settings.
    pub settings: Vec<(String, Value)>,
    /// The pictures that parameters and `let`s name, for drawing clues.
    pub pictures: Vec<(Arc<str>, Arc<Picture>)>,
    pub genre: Genre,
}

/// An `expect` line.
pub struct Expectation {
    pub span: Span,
    pub expected: Expected,
    pub request: Request,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expected {
    Status(Status),
    /// As `Outcome::value_text` gives it.
    Value(String),
}
