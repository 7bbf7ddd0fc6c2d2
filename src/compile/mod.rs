//! A tree and its parameters to a `Model`. Knows nothing of engines.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::control::{Control, Stop};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::model::{Model, Status, Value};

/// Reads the files that `use` names.
pub trait Loader {
    /// The file at `path`, relative to `from`; or why not. One file must always get the same `Source::name`.
    fn load(&self, from: &Source, path: &str) -> Result<Arc<Source>, String>;
}

/// A file and those it uses, parsed and with their names resolved. It can be compiled many times.
pub struct Program {}

/// What a caller changes in a program.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub settings: Vec<Setting>,
    /// Replaces the file's query.
    pub query: Option<Arc<Source>>,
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
}

/// How the text of a picture is cut into symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbols {
    /// Words if any row has white space between symbols, and otherwise characters.
    Inferred,
    /// Every character, spaces too; short rows are filled with spaces.
    Chars,
    Words,
}

/// A parameter's default, from which a reader can tell what its replacements look like.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub default: Value,
    pub symbols: Symbols,
}

pub struct Compiled {
    pub model: Model,
    /// Those that depend on the parameters; `Program::warnings` has the others.
    pub warnings: Vec<Diagnostic>,
    /// The value of each of the request's settings.
    pub settings: Vec<(String, Value)>,
}

#[derive(Debug)]
pub enum Failure {
    /// Never empty.
    Errors(Vec<Diagnostic>),
    Stopped(Stop),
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
    Value(BigInt),
}

impl Program {
    /// `source` is clean text: no byte-order mark, and lines that end in a bare line feed.
    pub fn load(source: Arc<Source>, loader: &dyn Loader) -> Result<Program, Vec<Diagnostic>> {
        todo!()
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        todo!()
    }

    pub fn compile(&self, request: &Request, control: &Control) -> Result<Compiled, Failure> {
        todo!()
    }

    /// An unknown name is an error with a suggestion.
    pub fn parameter(&self, name: &str, request: &Request, control: &Control) -> Result<Parameter, Failure> {
        todo!()
    }

    /// The items of the list expression `list`, read where the parameter `name` is declared.
    pub fn items(
        &self,
        name: &str,
        list: Arc<Source>,
        request: &Request,
        control: &Control,
    ) -> Result<Vec<Value>, Failure> {
        todo!()
    }

    pub fn expectations(&self) -> Vec<Expectation> {
        todo!()
    }

    /// The first statement or rule that keeps the move `call`, written as it is printed, from being played in
    /// `state`; `None` if it is legal. It runs the move's own text, not its operators.
    pub fn why_illegal(
        &self,
        request: &Request,
        state: &[u32],
        call: &str,
        control: &Control,
    ) -> Result<Option<Diagnostic>, Failure> {
        todo!()
    }
}
