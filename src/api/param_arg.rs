//! What a `--set` or an `--each` says.

use std::path::PathBuf;

use crate::compile::{Program, Request};
use crate::control::Control;
use crate::input::{self, Format};
use crate::model::Value;
use crate::runtime::files;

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
