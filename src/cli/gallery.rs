//! `--svg`: what the runs leave to be drawn.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use super::files::Draft;
use super::inputs::{Item, Sweep};
use super::lock;
use super::run::solve_each;
use crate::compile::Compiled;
use crate::diagnostic::Diagnostic;
use crate::model::{Checked, Model, Outcome, Query};
use crate::report::svg::{self, MOST_PANELS, Snapshot};
use crate::solve::{Job, Options};

pub struct Gallery<'a> {
    path: &'a Path,
    sweep: &'a Sweep,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    /// Of a single run.
    page: Option<String>,
    title: Option<String>,
    /// Of the runs of a sweep, by their place in it.
    snapshots: BTreeMap<usize, (i64, Snapshot)>,
}

impl<'a> Gallery<'a> {
    /// Fails now, and not after a long run, if the file cannot be written.
    pub fn new(path: &'a Path, sweep: &'a Sweep) -> Result<Self, Diagnostic> {
        let is_puzzle = path.extension().is_some_and(|extension| extension == "puz");
        if is_puzzle {
            let error = Diagnostic::error(format!("`--svg` would overwrite the puzzle {}", path.display()));
            return Err(error.hint("give the picture a name that ends in .svg"));
        }
        Draft::new(path)?;
        Ok(Self { path, sweep, contents: Mutex::default() })
    }

    /// `streamed` are the run's first solutions, if it streams them.
    pub fn add(
        &self,
        item: &Item,
        compiled: &Compiled,
        job: Job,
        outcome: &Outcome<Checked>,
        streamed: Vec<Checked>,
    ) -> Result<(), Diagnostic> {
        let layout = super::layout(compiled);
        let solutions = [streamed, outcome.solutions.clone()].concat();
        if item.keys.is_empty() {
            let solutions = if solutions.is_empty() { counted_solutions(job, outcome) } else { solutions };
            let page = svg::answer(&layout, outcome, &solutions)?;
            lock(&self.contents).page = Some(page);
        } else if item.index < MOST_PANELS {
            let snapshot = Snapshot::new(&layout, &item.keys.join(", "), outcome, solutions.first())?;
            let term = item.keys[0].parse().ok().filter(|_| self.sweep.is_sequence());
            let mut contents = lock(&self.contents);
            contents.title.clone_from(&compiled.model.title);
            contents.snapshots.insert(item.index, (term.unwrap_or(item.index as i64 + 1), snapshot));
        }
        Ok(())
    }

    /// With nothing to draw, any file that is there stays.
    pub fn write(&self) -> Result<(), Diagnostic> {
        let Contents { page, title, snapshots } = std::mem::take(&mut *lock(&self.contents));
        let of_sweep = || {
            let axis = if self.sweep.is_sequence() { self.sweep.columns()[0].0 } else { "run" };
            (!snapshots.is_empty()).then(|| svg::sweep(title.as_deref(), axis, snapshots.into_values().collect()))
        };
        page.or_else(of_sweep).map_or(Ok(()), |page| Draft::new(self.path)?.replace(&page))
    }
}

/// The solutions behind a count, if they all fit on a sheet.
fn counted_solutions(job: Job, outcome: &Outcome<Checked>) -> Vec<Checked> {
    let fits = outcome.value.as_ref().is_some_and(|count| (1.into()..MOST_PANELS.into()).contains(count));
    if !fits || !matches!(job.model.query, Query::Count) {
        return Vec::new();
    }
    let model = &Model { query: Query::SolveAll, ..job.model.clone() };
    let mut solutions = Vec::new();
    let listed =
        solve_each(Job { model, options: Options { query_replaced: true, ..job.options }, ..job }, |solution| {
            solutions.push(solution);
            Ok(())
        });
    if listed.is_ok_and(|answer| answer.outcome.stopped.is_none()) { solutions } else { Vec::new() }
}
