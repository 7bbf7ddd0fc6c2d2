//! The files that the editor has open, those on disk behind them, and the protocol's positions in either.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};
use lsp_types::{Location, Position, Range, Url};

use crate::api::editor::{Buffer, Document, Loader};
use crate::cli::folders::find_files;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::runtime::{files, lock};

pub struct File {
    pub uri: Url,
    pub buffer: Buffer,
    lines: LineIndex,
}

#[derive(Clone)]
pub struct Workspace {
    root: Option<PathBuf>,
    /// By the name of their source. A text that is none, as with NUL bytes, is an error.
    pub open: BTreeMap<String, OpenFile>,
}

#[derive(Clone)]
pub struct OpenFile {
    pub uri: Url,
    pub version: i32,
    pub file: Result<Arc<File>, Diagnostic>,
}

/// The files as one question finds them. Each is read once.
pub struct View<'a> {
    workspace: &'a Workspace,
    read: Mutex<BTreeMap<String, Arc<File>>>,
}

/// One name for all the ways to reach a file.
fn name_of(uri: &Url) -> String {
    let Ok(path) = uri.to_file_path() else { return uri.to_string() };
    files::name_of(&fs::canonicalize(&path).unwrap_or(path))
}

impl File {
    fn new(uri: &Url, text: String) -> Result<Arc<Self>, Diagnostic> {
        Ok(Arc::new(Self { uri: uri.clone(), lines: LineIndex::new(&text), buffer: Buffer::new(&name_of(uri), text)? }))
    }

    /// The byte of the source. A position past the end of its line is at that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let text = &self.buffer.text;
        let Some(whole) = self.lines.line(line) else { return self.buffer.source.text.len() };
        let length = text[whole].trim_end_matches(['\r', '\n']).len();
        let place = self.lines.to_utf8(WideEncoding::Utf16, WideLineCol { line, col: character.min(length as u32) });
        self.buffer.in_source(usize::from(whole.start()) + place.map_or(length, |place| length.min(place.col as usize)))
    }

    /// Of some bytes of the source.
    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        self.range_of_text(self.buffer.range_in_text(bytes))
    }

    pub fn range_of_text(&self, bytes: std::ops::Range<usize>) -> Range {
        let position = |at: usize| {
            let place @ LineCol { line, .. } = self.lines.line_col((at as u32).into());
            Position::new(line, self.lines.to_wide(WideEncoding::Utf16, place).map_or(0, |wide| wide.col))
        };
        Range::new(position(bytes.start), position(bytes.end))
    }
}

impl Workspace {
    pub fn new(root: Option<PathBuf>) -> Self {
        Self { root, open: BTreeMap::new() }
    }

    /// `state` is its version and its text; `None` closes it.
    pub fn update(&mut self, uri: &Url, state: Option<(i32, String)>) {
        self.open.retain(|_, open| open.uri != *uri);
        let opened =
            |(version, text)| (name_of(uri), OpenFile { uri: uri.clone(), version, file: File::new(uri, text) });
        self.open.extend(state.map(opened));
    }

    pub fn view(&self) -> View<'_> {
        View { workspace: self, read: Mutex::default() }
    }
}

impl View<'_> {
    pub fn file(&self, uri: &Url) -> Result<Arc<File>, String> {
        let name = name_of(uri);
        if let Some(open) = self.workspace.open.get(&name) {
            return open.file.clone().map_err(|error| error.title);
        }
        if let Some(file) = lock(&self.read).get(&name) {
            return Ok(file.clone());
        }
        let file = File::new(uri, files::read_for_editing(Path::new(&name))?).map_err(|error| error.title)?;
        Ok(lock(&self.read).entry(name).or_insert(file).clone())
    }

    pub fn document(&self, file: &File) -> Document {
        Document::new(file.buffer.source.clone(), self)
    }

    /// Those that are open, below the root or beside `near`, and have a `use`.
    pub fn users(&self, near: &Url) -> Vec<Document> {
        let beside = near.to_file_path().ok().and_then(|path| fs::read_dir(path.parent()?).ok());
        let beside = beside.into_iter().flatten().flatten().map(|entry| entry.path());
        let below = find_files(self.workspace.root.as_slice(), "puz").unwrap_or_default();
        let stored = beside.filter(|path| path.extension().is_some_and(|it| it == "puz")).chain(below);
        let uris = stored.filter_map(|path| Url::from_file_path(path).ok());
        let files = uris
            .chain(self.workspace.open.values().map(|open| open.uri.clone()))
            .filter_map(|uri| self.file(&uri).ok());
        files.filter(|file| file.buffer.text.contains("use")).map(|file| self.document(&file)).collect()
    }

    /// `None` for a span of no file.
    pub fn location(&self, span: &Span) -> Option<Location> {
        let open = self.workspace.open.get(&span.source.name).and_then(|open| open.file.clone().ok());
        let file = open.or_else(|| lock(&self.read).get(&span.source.name).cloned())?;
        Some(Location::new(file.uri.clone(), file.range(span.bytes())))
    }
}

impl Loader for View<'_> {
    fn load(&self, from: &Source, path: &str) -> Result<Arc<Source>, String> {
        let folder = Path::new(&from.name).parent().filter(|folder| folder.is_absolute());
        let path = std::path::absolute(folder.unwrap_or(Path::new(".")).join(path)).map_err(files::reason)?;
        let uri = Url::from_file_path(path).map_err(|()| "that is no path of a file")?;
        Ok(self.file(&uri)?.buffer.source.clone())
    }
}
