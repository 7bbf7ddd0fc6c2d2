//! The files that a command's paths stand for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, error};
use crate::runtime::files;

/// Each path itself, or the files with this extension below it in order of name. Links to folders are not followed.
pub fn find_files(paths: &[PathBuf], extension: &str) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        add_files(path, extension, &mut found).map_err(|error| files::cannot("read", path, files::reason(error)))?;
        if found.len() == before {
            return Err(error!("there is no .{extension} file in {}", path.display()));
        }
    }
    Ok(found)
}

fn add_files(path: &Path, extension: &str, found: &mut Vec<PathBuf>) -> io::Result<()> {
    if path == Path::new("-") || !fs::metadata(path)?.is_dir() {
        found.push(path.into());
        return Ok(());
    }
    let entries: Vec<fs::DirEntry> = fs::read_dir(path)?.try_collect()?;
    for entry in entries.iter().sorted_by_key(|entry| entry.file_name()) {
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type()?.is_dir() {
            add_files(&path, extension, found)?;
        } else if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
            found.push(path);
        }
    }
    Ok(())
}
