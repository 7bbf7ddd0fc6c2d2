//! Reading programs and data from files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ahash::AHashMap;

use super::lock;
use crate::compile::{Loader, Program};
use crate::diagnostic::{Diagnostic, Source, error, warning};
use crate::input;

/// Far above any real file, and low enough that a wrong path cannot fill the memory.
const MOST_PROGRAM_MIB: u64 = 16;
const MOST_DATA_MIB: u64 = 256;

/// Takes the warnings about a file's encoding.
pub type Warn<'a> = &'a (dyn Fn(Diagnostic) + Sync);

/// A collection, a solution or a golden file. `-` is standard input.
pub fn read_data(path: &Path, warn: Warn) -> Result<Arc<Source>, Diagnostic> {
    let text = read(path, MOST_DATA_MIB, warn).map_err(|why| cannot("read", path, why))?;
    Ok(Source::new(name_of(path), text))
}

/// The program, and the files that it was read from.
pub fn load_program(path: &Path, warn: Warn) -> Result<(Program, Vec<PathBuf>), Vec<Diagnostic>> {
    let files = Files::new(warn);
    let source = files.source(path).map_err(|why| vec![cannot("read", path, why)])?;
    let program = Program::load(source, &files)?;
    Ok((program, lock(&files.read).values().map(|(path, _)| path.clone()).collect()))
}

/// A program that is in no file. What it uses is found from the working directory.
pub fn load_text(name: &str, text: &str, warn: Warn) -> Result<Program, Vec<Diagnostic>> {
    Program::load(input::typed(name, text).map_err(|error| vec![error])?, &Files::new(warn))
}

/// A program's text as an editor would show it: untouched if it is UTF-8, and otherwise as it is read to be run.
pub fn read_for_editing(path: &Path) -> Result<String, String> {
    let decoded = read(path, MOST_PROGRAM_MIB, &drop)?;
    Ok(fs::read_to_string(path).map_or(decoded, |text| text.trim_start_matches('\u{feff}').into()))
}

/// The file that a flag's value names with `@`. `@@` is a typed `@`, unless there is a file of that name.
pub fn named_by(value: &str) -> Option<PathBuf> {
    let path = value.strip_prefix('@').filter(|path| !path.starts_with('@') || Path::new(path).is_file())?;
    // No shell expands the `~` in `name=@~/file`.
    let expanded = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    Some(expanded.unwrap_or_else(|| path.into()))
}

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

pub fn cannot(verb: &str, path: &Path, why: impl std::fmt::Display) -> Diagnostic {
    error!("cannot {verb} {}: {why}", name_of(path))
}

/// The reason in plain words, without the system's number for it.
pub fn reason(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".into(),
        io::ErrorKind::IsADirectory => "it is a folder".into(),
        io::ErrorKind::AlreadyExists => "it already exists".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}

fn read(path: &Path, most_mib: u64, warn: Warn) -> Result<String, String> {
    // Said here, so that the playground is built without the tables of encodings.
    if cfg!(all(target_arch = "wasm32", target_os = "unknown")) {
        return Err("a browser has no files".into());
    }
    let most_bytes = most_mib << 20;
    let too_large = || format!("it is larger than {most_mib} MiB, the limit for such a file");
    let input: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false if fs::metadata(path).map_err(reason)?.len() > most_bytes => return Err(too_large()),
        false => Box::new(File::open(path).map_err(reason)?),
    };
    let mut bytes = Vec::new();
    if input.take(most_bytes + 1).read_to_end(&mut bytes).map_err(reason)? as u64 > most_bytes {
        return Err(too_large());
    }
    let decoded = input::decode(bytes)?;
    if let Some(guess) = decoded.guess {
        warn(warning!("{} {guess}", name_of(path)).hint("save it as UTF-8"));
    }
    Ok(decoded.text)
}

/// The files of one program. However a file is reached, it keeps the name by which it was first read.
struct Files<'a> {
    read: Mutex<AHashMap<PathBuf, (PathBuf, Arc<Source>)>>,
    warn: Warn<'a>,
}

impl<'a> Files<'a> {
    fn new(warn: Warn<'a>) -> Self {
        Self { read: Mutex::default(), warn }
    }

    fn source(&self, path: &Path) -> Result<Arc<Source>, String> {
        let identity = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let mut known = lock(&self.read);
        if let Some((_, source)) = known.get(&identity) {
            return Ok(source.clone());
        }
        let source = Source::new(name_of(path), input::straighten(&read(path, MOST_PROGRAM_MIB, self.warn)?));
        known.insert(identity, (path.into(), source.clone()));
        Ok(source)
    }
}

impl Loader for Files<'_> {
    fn load(&self, from: &Source, path: &str) -> Result<Arc<Source>, String> {
        let user = lock(&self.read).values().find(|(_, source)| source.name == from.name).cloned();
        self.source(&user.as_ref().and_then(|(user, _)| user.parent()).unwrap_or(Path::new("")).join(path))
    }
}
