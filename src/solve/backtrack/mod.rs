//! Arrangements on `dfs`.

mod boxes;
mod count;
mod enumerate;
mod explain;
mod optimize;
mod sample;
mod share;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::ops::ControlFlow;

use num_bigint::BigInt;

pub use explain::explain;
pub use share::Sharing;

use super::{Job, Sink};
use crate::analysis::{Analysis, ColouredPaths, Component};
use crate::control::{Control, Stop};
use crate::encode::domains::{Lit, Lowering, Network, Values};
use crate::engine::Pacer;
use crate::engine::cp::{Cdcl, Portfolio, Propagation};
use crate::model::{Model, Outcome, Query, Solution};
use crate::technique::Technique;

/// The work of lowering, and of making the root of a tree, for each unit of a network's size.
const LOWERING: u64 = 20;

/// One run of the engine.
struct Backtracker<'a> {
    analysis: &'a Analysis<'a>,
    /// In its normal form.
    model: &'a Model,
    control: &'a Control,
    pacer: &'a dyn Pacer,
    sharing: Option<&'a Sharing>,
    states: Cell<u64>,
}

/// `count up to symmetry` compares every solution with its images; `burnside` knows better ways.
pub fn run(job: Job, analysis: &Analysis, pacer: &dyn Pacer, sink: Sink) -> Outcome {
    Backtracker::new(analysis, job.control, pacer).run(job, sink)
}

/// For a query that streams nothing. With `sharing`, a count is one shard's share of it.
pub fn run_quietly(job: Job, analysis: &Analysis, pacer: &dyn Pacer, sharing: Option<&Sharing>) -> Outcome {
    Backtracker { sharing, ..Backtracker::new(analysis, job.control, pacer) }
        .run(job, &mut |_| ControlFlow::Continue(()))
}

impl<'a> Backtracker<'a> {
    fn new(analysis: &'a Analysis<'a>, control: &'a Control, pacer: &'a dyn Pacer) -> Self {
        Self { analysis, model: &analysis.normal, control, pacer, sharing: None, states: Cell::new(0) }
    }

    fn run(&self, job: Job, sink: Sink) -> Outcome {
        let outcome = self.in_boxes(&job.model.query, sink).transpose().unwrap_or_else(|| self.answer(job, sink));
        let mut outcome = Outcome { states: self.states.get(), ..outcome.unwrap_or_else(Outcome::stopped) };
        if outcome.stopped == Some(Stop::Memory) {
            outcome
                .notes
                .push("`dfs` keeps a Boolean for each value of each variable; smaller domains need less".into());
        }
        outcome
    }

    fn answer(&self, job: Job, sink: Sink) -> Result<Outcome, Stop> {
        match &job.model.query {
            Query::Solve | Query::SolveAny => self.solve(1),
            Query::SolveUnique => self.solve(2),
            Query::SolveAll => Ok(self.solve_all(sink)),
            Query::Count => Ok(self.count(None)),
            Query::CountBy(measure) => Ok(self.count(Some(measure.value))),
            Query::CountUpToSymmetry => self.count_representatives(),
            Query::Sample(wanted) => self.sample(*wanted, job.seed(), sink),
            Query::Minimize(measure) => self.optimize(measure.value, optimize::Goal::Least),
            Query::Maximize(measure) => self.optimize(measure.value, optimize::Goal::Greatest),
            Query::Total(weight) => self.total(weight),
            Query::Mean(_) | Query::AllMinimizing(_) | Query::AllMaximizing(_) => unreachable!("asked as two others"),
            Query::SolveForced | Query::SolveRandom | Query::Assuming(_) => unreachable!("asked under assumptions"),
            Query::CountAfter(_) | Query::Explore => unreachable!("the compiler refuses these of an arrangement"),
        }
    }

    fn add_states(&self, states: u64) {
        self.states.set(self.states.get() + states);
    }

    fn lower<'p>(&'p self, part: &'p Component) -> Result<Lowering<'p>, Stop> {
        self.lower_from(self.model, part)
    }

    fn lower_from<'p>(&'p self, model: &'p Model, part: &'p Component) -> Result<Lowering<'p>, Stop> {
        let lowering = Lowering::new(model, &part.vars, &part.conjuncts, self.control)?;
        self.pacer.spend(LOWERING * lowering.network.size() as u64)?;
        Ok(lowering)
    }

    /// Lets `drive` run a portfolio; `None` if there plainly is no solution.
    fn portfolio<T>(
        &self,
        network: &Network,
        assumed: &[Lit],
        cdcl: &mut Option<Cdcl<'a>>,
        drive: impl FnOnce(&mut Portfolio) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let Some(root) = Propagation::new(network, assumed) else {
            self.control.check()?;
            self.control.trace(|| "propagation alone meets a contradiction".into());
            return Ok(None);
        };
        let decisions = |cdcl: &Option<Cdcl>| cdcl.as_ref().map_or(0, Cdcl::decisions);
        let before = decisions(cdcl);
        let mut portfolio = Portfolio::new(root, assumed, cdcl, self.control, self.pacer);
        let result = drive(&mut portfolio);
        self.add_states(portfolio.nodes());
        self.add_states(decisions(cdcl) - before);
        result.map(Some)
    }

    fn first_solution(
        &self,
        network: &Network,
        assumed: &[Lit],
        cdcl: &mut Option<Cdcl<'a>>,
    ) -> Result<Option<Values>, Stop> {
        Ok(self.portfolio(network, assumed, cdcl, |portfolio| portfolio.solution())?.flatten())
    }

    fn solve(&self, wanted: usize) -> Result<Outcome, Stop> {
        let mut found = Vec::new();
        let raced = match self.control.attempt(Technique::TautPaths, || ColouredPaths::of(self.analysis.stated)) {
            Some(paths) => self.find_paths(&paths, wanted, &mut found),
            None => self.find(self.model, wanted, &mut found),
        };
        let own = |values: Values| Solution::Arrangement(values[..self.model.variables.len()].to_vec());
        let solutions: Vec<Solution> = found.into_iter().map(own).collect();
        let Err(stop) = raced else { return Ok(Outcome::found(solutions, wanted)) };
        let notes = vec!["the search for a second solution did not finish".into()];
        if solutions.is_empty() {
            Err(stop)
        } else {
            Ok(Outcome { stopped: Some(stop), notes, ..Outcome::found(solutions, 1) })
        }
    }

    /// Adds solutions that `found` lacks, until it has as many as are wanted.
    fn find(&self, model: &Model, wanted: usize, found: &mut Vec<Values>) -> Result<(), Stop> {
        let whole = Component::whole(model);
        let raced = self.portfolio(&self.lower_from(model, &whole)?.network, &[], &mut None, |portfolio| {
            while found.len() < wanted
                && let Some(values) = portfolio.solution()?
            {
                found.extend((!found.contains(&values)).then_some(values));
            }
            Ok(())
        });
        raced.map(drop)
    }

    fn find_paths(&self, paths: &ColouredPaths, wanted: usize, found: &mut Vec<Values>) -> Result<(), Stop> {
        self.find(&paths.taut(), wanted, found)?;
        if let ([only], 2..) = (&found[..], wanted) { self.find(&paths.near(only), wanted, found) } else { Ok(()) }
    }

    fn solve_all(&self, sink: Sink) -> Outcome {
        let mut count = 0u64;
        let listed = self.list(&Component::whole(self.model), &mut |values| {
            count += 1;
            sink(Solution::Arrangement(values))
        });
        counted(count, listed.err())
    }
}

/// A count; or, if a limit cut it short, a lower bound.
fn counted(count: impl Into<BigInt>, stopped: Option<Stop>) -> Outcome {
    match stopped {
        None => Outcome::counted(count),
        Some(stop) => Outcome::at_least(count, stop),
    }
}

type OnSolution<'f> = &'f mut dyn FnMut(Values) -> ControlFlow<()>;
