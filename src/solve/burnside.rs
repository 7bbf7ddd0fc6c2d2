//! `count up to symmetry`, by Burnside's lemma: the number of orbits is the mean, over the symmetries of the
//! solutions, of how many solutions each fixes (Burnside, "Theory of Groups of Finite Order", 1897).

use std::convert::Infallible;
use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;

use super::plan::Driver;
use super::portfolio::{self, Prior};
use super::{Job, backtrack};
use crate::analysis::Analysis;
use crate::analysis::symmetry::{self, Symmetry};
use crate::control::{Halt, Stop};
use crate::diagnostic::{Source, Span};
use crate::engine::Alone;
use crate::model::{Answer, Bound, EngineName, Model, Origin, Outcome, Query, Solution, State, VarId};
use crate::technique::Technique;

/// `route` counts all the solutions. The other counts are raced, unless it is `dfs` alone.
pub fn count(job: Job, analysis: &Analysis, engine: EngineName, route: Driver) -> Result<Answer<Solution>, Halt> {
    let board = symmetry::of_board(job.model, job.control)?;
    let plain = Model { query: Query::Count, ..job.model.clone() };
    let may_sweep = !matches!(route, Driver::Backtrack);
    let mut counter =
        OrbitCounter { job: Job { model: &plain, ..job }, may_sweep, engine, states: 0, fixed: BigInt::ZERO };
    let tries = job.control.allows(Technique::Burnside);
    let outcome = match if tries { counter.orbits(analysis, route, &board) } else { Ok(None) } {
        Ok(Some(orbits)) => Outcome::counted(orbits),
        Ok(None) => {
            const WHY: &str = "the rules were not seen to be as symmetric as the board, so solutions were compared";
            let mut outcome = backtrack::run_quietly(job, analysis, &Alone, None);
            outcome.notes.extend((tries && counter.engine == EngineName::Transfer).then(|| WHY.into()));
            outcome
        }
        Err(stopped) => {
            let least = counter.fixed.div_ceil(&(board.len() + 1).into());
            Outcome { bound: (counter.engine == EngineName::Dfs).then_some(Bound::AtLeast(least)), ..*stopped }
        }
    };
    Ok(Answer { engine: counter.engine, outcome: Outcome { states: outcome.states + counter.states, ..outcome } })
}

/// Those that are seen to keep the rules, and the others.
pub fn kept_and_doubtful<'s>(analysis: &Analysis, board: &'s [Symmetry]) -> Result<[Vec<&'s Symmetry>; 2], Stop> {
    let kept = analysis.symmetries()?;
    let sorted: (_, _) = board.iter().partition(|symmetry| kept.iter().any(|kept| kept.isometry == symmetry.isometry));
    Ok(sorted.into())
}

/// Asks how many solutions the symmetry leaves as they are.
pub fn fixed_by(symmetry: &Symmetry, analysis: &Analysis) -> Model {
    let origin = Origin::unnamed(&Span::whole(&Source::new("symmetry", "")));
    Model { query: Query::Count, ..symmetry.fixed_points(&analysis.normal, &origin) }
}

/// One of each class, with the size of its class. Conjugates fix equally many solutions.
pub fn conjugacy_classes<'s>(group: &[&'s Symmetry]) -> Vec<(&'s Symmetry, usize)> {
    let turns = || group.iter().map(|symmetry| symmetry.isometry.turn);
    let mut classes = Vec::<(&Symmetry, usize)>::new();
    for (&symmetry, turn) in group.iter().zip(turns()) {
        let is_conjugate = |first: &Symmetry| turns().any(|by| first.isometry.turn.then(by) == by.then(turn));
        match classes.iter_mut().find(|(first, _)| is_conjugate(first)) {
            Some((_, size)) => *size += 1,
            None => classes.push((symmetry, 1)),
        }
    }
    classes
}

/// The error is what a count had to say when a limit ended it.
type Counted<T> = Result<T, Box<Outcome>>;

impl From<Stop> for Box<Outcome> {
    fn from(stop: Stop) -> Self {
        Box::new(Outcome::stopped(stop))
    }
}

struct OrbitCounter<'a> {
    /// Its query is a plain `count`.
    job: Job<'a>,
    may_sweep: bool,
    /// The one that counts all the solutions.
    engine: EngineName,
    states: u64,
    /// The sum of the fixed solutions that have been counted.
    fixed: BigInt,
}

impl OrbitCounter<'_> {
    /// The lemma is for the symmetries that carry every solution to a solution. Another may carry a few to solutions,
    /// and those are compared one by one. `None` if that cannot be done.
    fn orbits(&mut self, analysis: &Analysis, route: Driver, board: &[Symmetry]) -> Counted<Option<BigInt>> {
        let Job { model, control, .. } = self.job;
        let [mut group, doubtful] = kept_and_doubtful(analysis, board)?;
        // A search that counts all the solutions has done most of the work of comparing them.
        let prefers_comparing = |counter: &Self| counter.engine == EngineName::Dfs && !doubtful.is_empty();
        if prefers_comparing(self) {
            return Ok(None);
        }
        let all = match route {
            Driver::Sweep(mut sweep) => sweep.answer(&mut |_| ControlFlow::Continue(())),
            _ => {
                let Answer { engine, outcome } = self.run(analysis, &[]);
                self.engine = engine;
                outcome
            }
        };
        self.add_fixed(all, 1)?;
        if prefers_comparing(self) {
            return Ok(None);
        }
        let mut overlaps = Vec::new();
        for symmetry in doubtful {
            let Some(overlap) = symmetry.overlap(model) else { return Ok(None) };
            let carried = self.run(&Analysis::of(&overlap, control)?, &[]).outcome;
            self.states += carried.states;
            match carried.value {
                None => return Err(Outcome { states: 0, ..carried }.into()),
                Some(carried) if carried == BigInt::ZERO => {}
                Some(carried) if carried == self.fixed => group.push(symmetry),
                Some(carried) => overlaps.push((overlap, carried)),
            }
        }
        control.record(Technique::Burnside);
        for (symmetry, times) in if self.fixed == BigInt::ZERO { Vec::new() } else { conjugacy_classes(&group) } {
            control.trace(|| format!("count the solutions that a {} leaves as they are", symmetry.isometry.name()));
            let fixed = fixed_by(symmetry, analysis);
            let answer = self.run(&Analysis::of_normal(&fixed, control), &symmetry.orbit_leaders(model));
            self.add_fixed(answer.outcome, times)?;
        }
        let twice_counted = self.twice_counted(&overlaps, &group, board)?;
        Ok(Some(&self.fixed / (group.len() + 1) - twice_counted))
    }

    /// The orbits under `group` that the rest of `board` joins to an earlier one. All are solutions of `overlaps`,
    /// which have been counted.
    fn twice_counted(&mut self, overlaps: &[(Model, BigInt)], group: &[&Symmetry], board: &[Symmetry]) -> Counted<u64> {
        let (model, group) = (self.job.model, group.iter().copied().cloned().collect_vec());
        let mut twice_counted = 0;
        for (at, (overlap, count)) in overlaps.iter().enumerate() {
            let listed = Model { query: Query::SolveAll, ..overlap.clone() };
            let mut left = count.clone();
            let mut compare = |solution| {
                let Solution::Arrangement(state) = solution else { return ControlFlow::Continue(()) };
                let is_solution = |image: &State| Ok::<_, Infallible>(model.keeps_rules(image));
                let is_first = |among| symmetry::is_representative(model, among, &state, is_solution) == Ok(true);
                let is_new = || overlaps[..at].iter().all(|(earlier, _)| !earlier.keeps_rules(&state));
                twice_counted += u64::from(is_first(&group) && !is_first(board) && is_new());
                left -= 1;
                if left == BigInt::ZERO { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let (job, analysis) = (Job { model: &listed, ..self.job }, Analysis::of(&listed, self.job.control)?);
            let outcome = portfolio::run(job, &analysis, Prior::default(), &mut compare).outcome;
            self.states += outcome.states;
            outcome.stopped.map_or(Ok(()), Err)?;
        }
        Ok(twice_counted)
    }

    fn run(&self, analysis: &Analysis, twins: &[VarId]) -> Answer<Solution> {
        let sink = &mut |_| ControlFlow::Continue(());
        match self.may_sweep {
            true => portfolio::run(
                self.job,
                analysis,
                Prior { twins, favours_search: self.engine == EngineName::Dfs },
                sink,
            ),
            false => Answer { engine: EngineName::Dfs, outcome: backtrack::run(self.job, analysis, &Alone, sink) },
        }
    }

    fn add_fixed(&mut self, mut outcome: Outcome, times: usize) -> Counted<()> {
        self.states += std::mem::take(&mut outcome.states);
        if let (Some(count), _) | (None, Some(Bound::AtLeast(count))) = (&outcome.value, &outcome.bound) {
            self.fixed += count * times;
        }
        if outcome.value.is_some() { Ok(()) } else { Err(outcome.into()) }
    }
}
