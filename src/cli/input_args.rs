//! The flags that give parameters their values, and say how files are read.

use clap::Args;
use itertools::Itertools;

use crate::api::{Given, InputFormat, ParamArg};
use crate::diagnostic::{Diagnostic, error};

#[derive(Args)]
pub struct InputArgs {
    /// Replace a parameter with an expression, a picture's text, a puzz.link URL, or @PATH for a file's contents.
    /// Commas part several names
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<ParamArg>,
    #[arg(long, value_name = "[NAME=]FORMAT", help = format_help(), help_heading = "Input files")]
    format: Vec<String>,
    /// Read this column of a table: its name, or its number from 1
    #[arg(long, value_name = "[NAME=]COLUMN", help_heading = "Input files")]
    column: Vec<String>,
}

impl InputArgs {
    /// The flags `--set` and `--each`, with what `--format` and `--column` say of their files.
    pub fn apply(&self, each: &[ParamArg]) -> Result<[Vec<ParamArg>; 2], Diagnostic> {
        let mut flags = [self.set.clone(), each.to_vec()];
        let mut files = flags.iter_mut().flatten().filter(|arg| arg.file().is_some()).collect_vec();
        for said in &self.format {
            let (file, _, word) = meant("--format", said, &files)?;
            let unknown = || error!("no format is called `{word}`").hint(format!("there are {}", formats()));
            files[file].format = Some(InputFormat::from_name(word).ok_or_else(unknown)?);
        }
        for said in &self.column {
            let (file, name, columns) = meant("--column", said, &files)?;
            let own = &mut files[file].columns;
            match (name, own.len()) {
                (Some(at), _) => own[at] = Some(columns.into()),
                (None, 0) => return Err(error!("`--column` needs a parameter").hint("name one, as in `NAME=@PATH`")),
                (None, 1) => own[0] = Some(columns.into()),
                (None, count) if columns.split(',').count() == count => {
                    *own = columns.split(',').map(|column| Some(column.into())).collect();
                }
                (None, count) => return Err(error!("`--column` needs {count} columns, with commas between them")),
            }
        }
        Ok(flags)
    }
}

/// The file that a flag speaks of, the place among its names of the one that the flag gives, and what it says.
fn meant<'a>(
    flag: &str,
    said: &'a str,
    files: &[&mut ParamArg],
) -> Result<(usize, Option<usize>, &'a str), Diagnostic> {
    let named = said.split_once('=').and_then(|(name, value)| {
        let place = |file: &&mut ParamArg| file.names.iter().position(|own| own == name);
        files.iter().enumerate().find_map(|(at, file)| Some((at, Some(place(file)?), value)))
    });
    match (named, files.len()) {
        (Some(named), _) => Ok(named),
        (None, 1) => Ok((0, None, said)),
        (None, 0) => Err(error!("`{flag}` is for a file that `--set` or `--each` reads, and there is none")),
        (None, _) => Err(error!("several files are read").hint(format!("say which, as in `{flag} NAME={said}`"))),
    }
}

fn formats() -> String {
    InputFormat::ALL.map(InputFormat::name).join(", ")
}

fn format_help() -> String {
    format!("Read the file in this format, whatever it looks like: {}", formats())
}

pub fn assignment(text: &str) -> Result<ParamArg, &'static str> {
    let (names, value) = match text.split_once('=') {
        _ if text.starts_with('@') => (Vec::new(), text),
        Some((names, value)) => (names.split(',').map(|name| name.trim().into()).collect(), value),
        None => return Err("write a name, `=` and a value, as in n=8"),
    };
    match Given::by_flag(value) {
        Given::Typed(_) if names.is_empty() => Err("write a name and `=` before a value that is typed"),
        value => Ok(ParamArg::new(names, value)),
    }
}
