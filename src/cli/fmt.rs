//! `puz fmt`.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use super::args::FmtArgs;
use super::console::Console;
use super::diff;
use super::exit::Exit;
use super::folders::find_files;
use super::output::FileDraft;
use crate::api::editor::{self, Buffer};
use crate::diagnostic::{Diagnostic, Severity};
use crate::runtime::{files, lock};

/// A file with mistakes is reported, and the others go on.
pub fn fmt(args: &FmtArgs, console: &Console) -> Result<Exit, Diagnostic> {
    let exit_of = |path: &Path| {
        format_file(path, args.check, console).unwrap_or_else(|errors| {
            errors.iter().for_each(|error| console.tell(error));
            Exit::Mistake
        })
    };
    Ok(find_files(&args.paths, "puz")?.iter().map(|path| exit_of(path)).max().unwrap_or_default())
}

fn format_file(path: &Path, only_checks: bool, console: &Console) -> Result<Exit, Vec<Diagnostic>> {
    let doubts = Mutex::new(Vec::new());
    let read =
        files::read_data(path, &|warning| lock(&doubts).push(Diagnostic { severity: Severity::Error, ..warning }));
    let read = read.map_err(|error| vec![error])?;
    // To write the file again would make a guess at its encoding final.
    if !lock(&doubts).is_empty() {
        return Err(lock(&doubts).clone());
    }
    let formatted = editor::format(&Buffer::new(&read.name, read.text.clone()).map_err(|error| vec![error])?.source)?;
    match (only_checks, formatted == read.text) {
        (true, false) => {
            console.out(&diff::unified(&read, &formatted, &read.name));
            return Ok(Exit::Negative);
        }
        (false, _) if path == Path::new("-") => console.out(&formatted),
        (false, false) => write(path, formatted).map_err(|error| vec![error])?,
        (_, true) => {}
    }
    Ok(Exit::Answer)
}

fn write(path: &Path, text: String) -> Result<(), Diagnostic> {
    let old = fs::read(path).map_err(|error| files::cannot("read", path, files::reason(error)))?;
    FileDraft::new(path)?.replace(&editor::with_line_ends_of(&old, text))
}
