//! `--svg`: what the runs leave to be drawn.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::output::{self, FileDraft};
use crate::api::{Compiled, Series, SeriesItem};
use crate::diagnostic::{Diagnostic, error};
use crate::model::{Checked, Outcome};
use crate::report::svg::{self, MOST_PANELS, Snapshot};
use crate::runtime::lock;

/// Fails now, and not after a long run, if the picture that `flag` asks for cannot be written.
pub fn check_path(flag: &str, path: &Path, inputs: &[PathBuf]) -> Result<(), Diagnostic> {
    if path.extension().is_some_and(|extension| extension == "puz") {
        let error = error!("`{flag}` would overwrite the puzzle {}", path.display());
        return Err(error.hint("give the picture a name that ends in .svg"));
    }
    if path == Path::new("-") {
        return Err(error!("`{flag}` needs the name of a file, since the answer has standard output"));
    }
    output::spare_inputs(path, inputs)?;
    FileDraft::new(path).map(drop)
}

pub struct Gallery<'a> {
    path: &'a Path,
    series: &'a Series,
    is_unsolved: bool,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    /// Of a single run.
    page: Option<String>,
    title: Option<String>,
    /// Of the runs of a series, by their place in it.
    snapshots: BTreeMap<usize, (i64, Snapshot)>,
}

impl<'a> Gallery<'a> {
    pub fn new(path: &'a Path, series: &'a Series, is_unsolved: bool) -> Self {
        Self { path, series, is_unsolved, contents: Mutex::default() }
    }

    /// `streamed` are the run's first solutions, if it streams them.
    pub fn add(
        &self,
        item: &SeriesItem,
        compiled: &Compiled,
        outcome: &Outcome<Checked>,
        streamed: Vec<Checked>,
    ) -> Result<(), Diagnostic> {
        let layout = compiled.layout();
        let solutions = [streamed, outcome.solutions.clone()].concat();
        if item.keys.is_empty() {
            let page = if self.is_unsolved {
                svg::unsolved(&layout, solutions.first())?
            } else {
                svg::answer(&layout, outcome, &solutions)?
            };
            lock(&self.contents).page = Some(page);
        } else if item.index < MOST_PANELS {
            let (key, first) = (item.keys.join(", "), solutions.first());
            let snapshot = if self.is_unsolved {
                Snapshot::unsolved(&layout, &key, first)?
            } else {
                Snapshot::new(&layout, &key, outcome, first)?
            };
            let term = item.keys[0].parse().ok().filter(|_| self.series.is_sequence());
            let mut contents = lock(&self.contents);
            contents.title.clone_from(&compiled.model.title);
            contents.snapshots.insert(item.index, (term.unwrap_or(item.index as i64 + 1), snapshot));
        }
        Ok(())
    }

    /// With nothing to draw, any file that is there stays.
    pub fn write(&self) -> Result<(), Diagnostic> {
        let Contents { page, title, snapshots } = std::mem::take(&mut *lock(&self.contents));
        let of_series = || {
            let axis = if self.series.is_sequence() { self.series.columns()[0].0 } else { "run" };
            (!snapshots.is_empty()).then(|| svg::series(title.as_deref(), axis, snapshots.into_values().collect()))
        };
        page.or_else(of_series).map_or(Ok(()), |page| FileDraft::new(self.path)?.replace(&page))
    }
}
