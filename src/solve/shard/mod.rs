//! One of N independent shares of a count.
//!
//! How a count is split depends on the puzzle, on N and on work, and never on a clock, the threads or the memory. So
//! shards that never meet agree on it.

mod explain;
mod referee;

use std::ops::ControlFlow;

pub use explain::explain;
use referee::Referee;

use super::plan::{self, Driver, Plan};
use super::sweep::Sweep;
use super::{Job, backtrack, burnside, check};
use crate::analysis::Analysis;
use crate::analysis::symmetry::{self, Symmetry};
use crate::control::Halt;
use crate::diagnostic::{Diagnostic, error};
use crate::model::{EngineName, Model, Portion, Query, Shard, Share, Split, Status, Sums, VarId};
use crate::technique::Technique;

/// An error if the query cannot be split.
pub fn share(job: Job, shard: Shard) -> Result<Share, Halt> {
    Sharer::new(shard, u64::MAX).of(job)
}

fn can_be_split(model: &Model) -> Result<(), Diagnostic> {
    if model.dynamics.is_none() && model.query.only_counts() {
        return Ok(());
    }
    let family = if model.dynamics.is_some() { " of a move puzzle" } else { "" };
    let refusal = error!("`{}`{family} cannot be split into shards", model.query.name())
        .hint("a `count`, `total` or `mean` of arrangements can, and so can the runs of any `--each`");
    Err(model.at_query(refusal))
}

struct Sharer {
    shard: Shard,
    /// The work after which a search is given up.
    patience: u64,
    share: Share,
}

impl Sharer {
    fn new(shard: Shard, patience: u64) -> Self {
        Self { shard, patience, share: Share { portions: Vec::new(), divisor: 1, states: 0 } }
    }

    fn of(mut self, job: Job) -> Result<Share, Halt> {
        can_be_split(job.model)?;
        let job = plan::with_able_engine(job)?;
        match &job.model.query {
            Query::Mean(weight) => [Query::Total(weight.clone()), Query::Count]
                .into_iter()
                .try_for_each(|query| self.add(Job { model: &Model { query, ..job.model.clone() }, ..job }))?,
            _ => self.add(job)?,
        }
        Ok(self.share)
    }

    fn add(&mut self, job: Job) -> Result<(), Halt> {
        job.planned(|job, analysis, Plan { route, .. }, _| {
            if self.shard != Shard::ONLOOKER {
                check::measure_is_defined(job)?;
            }
            match job.model.query {
                Query::CountUpToSymmetry => self.add_orbits(job, analysis, route),
                _ => self.add_count(job, analysis, route, &[], 1),
            }
        })
    }

    /// By Burnside's lemma, with each of its counts split by itself. Where that will not do, a search compares
    /// solutions with their images, and a sweep is not split.
    fn add_orbits(&mut self, job: Job, analysis: &Analysis, route: Driver) -> Result<(), Halt> {
        let board = symmetry::of_board(job.model, job.control)?;
        let plain = Model { query: Query::Count, ..job.model.clone() };
        let Some(group) = self.group(job, analysis, &board)? else {
            let mut onlooker = Sharer::new(Shard::ONLOOKER, self.patience);
            onlooker.add_count(Job { model: &plain, ..job }, analysis, route, &[], 1)?;
            return match onlooker.share.portions[0].engine {
                EngineName::Dfs => self.add_count(job, analysis, Driver::Backtrack, &[], 1),
                engine => self.add_whole(job, engine),
            };
        };
        let (job, may_sweep) = (Job { model: &plain, ..job }, !matches!(route, Driver::Backtrack));
        self.share.divisor = group.len() as u64 + 1;
        self.add_count(job, analysis, route, &[], 1)?;
        for (symmetry, times) in burnside::conjugacy_classes(&group) {
            let (fixed, twins) = (burnside::fixed_by(symmetry, analysis), symmetry.orbit_leaders(job.model));
            let route = if may_sweep { Driver::Portfolio } else { Driver::Backtrack };
            self.add_count(job, &Analysis::of_normal(&fixed, job.control), route, &twins, times as u64)?;
        }
        Ok(())
    }

    /// The symmetries that keep the rules; `None` if another may carry some solution to a solution.
    fn group<'s>(
        &self,
        job: Job,
        analysis: &Analysis,
        board: &'s [Symmetry],
    ) -> Result<Option<Vec<&'s Symmetry>>, Halt> {
        let [group, doubtful] = burnside::kept_and_doubtful(analysis, board)?;
        for overlap in doubtful.iter().map(|symmetry| symmetry.overlap(job.model)) {
            let Some(overlap) = overlap.map(|model| Model { query: Query::Solve, ..model }) else { return Ok(None) };
            let (job, analysis) = (Job { model: &overlap, ..job }, Analysis::of(&overlap, job.control)?);
            let outcome = backtrack::run_quietly(job, &analysis, &Referee::new(None, self.patience), None);
            if outcome.stopped.map_or(Ok(outcome.status), Err)? != Status::Unsolvable {
                return Ok(None);
            }
        }
        Ok(Some(group).filter(|_| job.control.fires(Technique::Burnside)))
    }

    fn add_count(
        &mut self,
        job: Job,
        analysis: &Analysis,
        route: Driver,
        twins: &[VarId],
        times: u64,
    ) -> Result<(), Halt> {
        let rival = match route {
            Driver::Sweep(sweep) => return self.add_sweep(*sweep, times),
            Driver::Portfolio => Some(Sweep::new(job, analysis, twins)),
            _ => None,
        };
        let (referee, sharing) = (Referee::new(rival, self.patience), backtrack::Sharing::new(self.shard));
        let outcome = backtrack::run_quietly(job, analysis, &referee, Some(&sharing));
        self.share.states += outcome.states;
        if let Some(sweep) = referee.winner() {
            return self.add_sweep(sweep, times);
        }
        outcome.stopped.map_or(Ok(()), Err)?;
        let split = sharing.split.into_inner().unwrap_or(Split::Whole);
        let sums = if matches!(split, Split::Whole) && !self.shard.owns(0) { Sums::new() } else { outcome.into_sums() };
        self.share.portions.push(Portion { engine: EngineName::Dfs, split, times, sums: vec![sums] });
        Ok(())
    }

    fn add_whole(&mut self, job: Job, engine: EngineName) -> Result<(), Halt> {
        let mut sums = Sums::new();
        if self.shard.owns(0) {
            let outcome = super::solve(job, &mut |_| ControlFlow::Continue(()))?.outcome;
            outcome.stopped.map_or(Ok(()), Err)?;
            self.share.states += outcome.states;
            sums = outcome.into_sums();
        }
        self.share.portions.push(Portion { engine, split: Split::Whole, times: 1, sums: vec![sums] });
        Ok(())
    }

    fn add_sweep(&mut self, mut sweep: Sweep, times: u64) -> Result<(), Halt> {
        let (split, sums) = sweep.share(self.shard)?;
        self.share.states += sweep.states();
        self.share.portions.push(Portion { engine: EngineName::Transfer, split, times, sums });
        Ok(())
    }
}
