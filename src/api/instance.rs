//! A puzzle compiled with its inputs, and the questions that `solve` is asked about it.

use std::ops::ControlFlow;
use std::time::Duration;

use num_traits::{Signed, ToPrimitive};

use super::{Compiled, Inputs, Puzzle};
use crate::control::{Control, Halt};
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Checked, Conflict, EngineName, Fact, Model, Outcome, Query, Status, Value};
use crate::report::{MOST_PANELS, SceneLayout, svg};
use crate::runtime::{Watch, WatchedRun};
use crate::solve::{self, Job, Overrides};

/// How many solutions illustrate a count that is too large for a sheet, and how long they may take to find.
const EXAMPLES: usize = 12;
const EXAMPLES_BUDGET: Duration = Duration::from_secs(3);
/// For finding the rules that conflict, after the verdict is out.
const CONFLICT_BUDGET: Duration = Duration::from_secs(2);

pub struct Instance<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) inputs: &'a Inputs,
    pub compiled: Compiled,
}

impl Puzzle {
    pub(crate) fn instance<'a>(&'a self, inputs: &'a Inputs, control: &Control) -> Result<Instance<'a>, Halt> {
        Ok(Instance { puzzle: self, inputs, compiled: inputs.compile(&self.program, control)? })
    }
}

impl Compiled {
    pub fn layout(&self) -> SceneLayout<'_> {
        SceneLayout::new(&self.model, &self.pictures)
            .with_clues(self.genre.pictures.iter().map(|it| &*it.shown).collect())
    }
}

impl Instance<'_> {
    pub fn model(&self) -> &Model {
        &self.compiled.model
    }

    /// What the flags gave.
    pub fn params(&self) -> Vec<(String, Value)> {
        self.inputs.params(Some(&self.compiled))
    }

    pub(super) fn job<'a>(&'a self, control: &'a Control) -> Job<'a> {
        let &Inputs { engine, seed, is_one_of_many, ref request, .. } = self.inputs;
        let options = Overrides { engine, seed, query_replaced: request.query.is_some(), is_one_of_many };
        Job { model: self.model(), options, control, tables: &self.puzzle.tables }
    }

    /// Answers the query. Streamed solutions go to `take`, whose `Break` or error ends the run.
    pub fn solve(
        &self,
        control: &Control,
        mut take: impl FnMut(Checked) -> Result<ControlFlow<()>, Diagnostic> + Send,
    ) -> Result<Answer, Diagnostic> {
        let mut mistake = None;
        let answer = solve::solve(self.job(control), &mut |solution| {
            take(solution).map_err(|error| mistake = Some(error)).unwrap_or(ControlFlow::Break(()))
        });
        mistake.map_or(answer, Err)
    }

    pub fn explain(&self, control: &Control) -> Result<Vec<Fact>, Halt> {
        solve::explain(self.job(control))
    }

    /// The first states of the search, as an SVG file.
    pub fn draw_search(&self, control: &Control) -> Result<String, Halt> {
        let ((engine, tree), model) = (solve::search_tree(self.job(control))?, self.model());
        let dynamics = model.dynamics.as_ref().expect("only a move puzzle has a tree");
        Ok(svg::search(model.title.as_deref(), dynamics, engine, &tree))
    }

    /// The rules that are to blame, if the puzzle is unsolvable.
    pub fn conflict(&self, outcome: &Outcome<Checked>, watch: &Watch, run: &WatchedRun) -> Option<Conflict> {
        if outcome.status != Status::Unsolvable {
            return None;
        }
        let search = watch.start_within(run.share(CONFLICT_BUDGET), None);
        solve::conflict(self.job(&search.control))
    }

    /// The solutions behind a count: all of them if they fit on a sheet, or else the first few, if those come quickly.
    pub fn behind_count(&self, outcome: &Outcome<Checked>, watch: &Watch, run: &WatchedRun) -> Vec<Checked> {
        let query = &self.model().query;
        let is_count = matches!(query, Query::Count | Query::CountUpToSymmetry) && self.model().modulus.is_none();
        let Some(count) = outcome.value.as_ref().filter(|count| is_count && count.is_positive()) else {
            return Vec::new();
        };
        let all = count.to_usize().filter(|&count| count <= MOST_PANELS && matches!(query, Query::Count));
        let listing =
            watch.start_within(if all.is_some() { run.time_left() } else { run.share(EXAMPLES_BUDGET) }, None);
        let (job, model) = (self.job(&listing.control), &Model { query: Query::SolveAll, ..self.model().clone() });
        let engine = if all.is_some() { job.options.engine } else { Some(EngineName::Auto) };
        let options = Overrides { engine, query_replaced: true, ..job.options };
        let mut solutions = Vec::new();
        let mut take = |solution| {
            solutions.push(solution);
            if solutions.len() < all.unwrap_or(EXAMPLES) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        // The count stands, whatever becomes of its illustration.
        solve::solve(Job { model, options, ..job }, &mut take).ok();
        solutions
    }
}

/// For callers that have no use for an answer that a limit cut short.
pub(super) fn solve_fully(job: Job, mut take: impl FnMut(Checked) + Send) -> Result<Answer, Halt> {
    let answer = solve::solve(job, &mut |solution| {
        take(solution);
        ControlFlow::Continue(())
    })?;
    answer.outcome.stopped.map_or(Ok(answer), |stop| Err(stop.into()))
}
