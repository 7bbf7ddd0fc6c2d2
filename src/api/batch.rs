//! The runs of a collection that differ only in their clues share one compilation, and one solver.
//!
//! An answer comes this way only if the puzzle alone determines it, so nothing depends on which runs went together.

use std::iter::Peekable;
use std::time::Duration;

use ahash::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::{Compiled, Inputs, Puzzle, SeriesItem};
use crate::control::{Control, Halt};
use crate::model::{Answer, EngineName, Evaluator, Expr, Model, Outcome, Query, Solution, Value};
use crate::runtime::{Stopwatch, Watch};
use crate::solve::{self, Premises, SharedRules};

/// So many go one by one before the first try, which would not pay for fewer.
const FIRST_WAIT: usize = 2;
/// A solver that has served fewer than this was not worth making, and the next must wait twice as long.
const WORTH_IT: usize = 6;
/// A solver is made anew after so many, since each leaves a little behind.
const MOST_SERVED: usize = 1 << 14;
/// All the symbols that `of` lists are prepared for if they are no more than this; otherwise those that turn up.
const FEW_SYMBOLS: usize = 32;

pub struct Served<'a> {
    /// The rules without the clues. They do for printing unless `genre.is_drawn_from_clues`.
    pub compiled: &'a Compiled,
    pub answer: Answer,
    pub time: Duration,
}

type Symbols = IndexSet<Value, RandomState>;
type Report<'r, T> = &'r mut dyn FnMut((SeriesItem, T), Option<Served>);

struct Batch<'a> {
    genre: &'a Compiled,
    /// The model with what each slot and symbol demands.
    model: &'a Model,
    demands: &'a [Expr],
    symbols: &'a Symbols,
    /// The settings that every run has.
    shared: usize,
}

enum Misfit {
    /// It needs another grid, or the messages of a compilation of its own.
    Rules,
    Symbols(Vec<Value>),
}

impl Puzzle {
    /// Reports each of the runs, with its answer if that came cheaply. Their first `shared` settings are the same.
    pub(crate) fn serve<T>(
        &self,
        runs: impl Iterator<Item = (SeriesItem, T)>,
        shared: usize,
        watch: &Watch,
        report: Report<T>,
    ) {
        let (runs, mut symbols) = (&mut runs.peekable(), Symbols::default());
        let (mut wait, mut patience) = (FIRST_WAIT, FIRST_WAIT);
        loop {
            runs.take(wait).for_each(|run| report(run, None));
            let (Some((first, _)), known) = (runs.peek(), symbols.len()) else { return };
            let (inputs, run) = (first.inputs.clone(), watch.start(None));
            let served = self.serve_alike(&inputs, shared, &mut symbols, runs, report, &run.control).unwrap_or(0);
            (wait, patience) = match served {
                _ if symbols.len() > known => (0, patience),
                WORTH_IT.. => (0, FIRST_WAIT),
                _ => (patience, patience.saturating_mul(2)),
            };
        }
    }

    /// Goes on for as long as the runs are like the first. Gives how many it has answered.
    fn serve_alike<T>(
        &self,
        first: &Inputs,
        shared: usize,
        symbols: &mut Symbols,
        runs: &mut Peekable<impl Iterator<Item = (SeriesItem, T)>>,
        report: Report<T>,
        control: &Control,
    ) -> Result<usize, Halt> {
        let genre = &self.genre(first, control)?;
        let engine = first.engine.unwrap_or(genre.model.strategy.engine);
        if !matches!(
            (&genre.model.query, engine),
            (Query::Solve | Query::SolveUnique, EngineName::Auto | EngineName::Dfs)
        ) {
            return Ok(0);
        }
        for picture in &genre.genre.pictures {
            let few =
                picture.allowed().filter(|allowed| allowed.len() <= FEW_SYMBOLS).unwrap_or(&picture.shown.symbols);
            symbols.extend(few.iter().filter(|symbol| !symbol.is_text(".")).cloned());
        }
        let (mut model, slots) = (genre.model.clone(), genre.genre.slots.iter());
        let demands =
            slots.cartesian_product(symbols.iter()).map(|(slot, it)| slot.demand(&mut model.exprs, it)).collect_vec();
        let premises = Premises::new(model.clone(), demands.clone(), control)?;
        let batch = Batch { genre, model: &model, demands: &demands, symbols, shared };
        let (served, new) =
            SharedRules::with(&premises, control, |rules| batch.serve(rules, runs, report))?.unwrap_or_default();
        symbols.extend(new);
        Ok(served)
    }
}

impl Batch<'_> {
    /// Gives how many it has answered, and any new symbols that have ended it.
    fn serve<T>(
        &self,
        rules: &mut SharedRules,
        runs: &mut Peekable<impl Iterator<Item = (SeriesItem, T)>>,
        report: Report<T>,
    ) -> (usize, Vec<Value>) {
        let (mut served, mut missed) = (0, 0);
        while let Some((item, _)) = runs.peek().filter(|_| served < MOST_SERVED && missed <= served + 1) {
            let began = Stopwatch::start();
            let clues = match self.clues(&item.inputs) {
                Ok(clues) => clues,
                Err(Misfit::Symbols(new)) => return (served, new),
                Err(Misfit::Rules) => break,
            };
            let Ok(only) = rules.only_solution(&clues) else { break };
            let answer = only.and_then(|(only, states)| self.answer(only, &clues, states));
            *if answer.is_some() { &mut served } else { &mut missed } += 1;
            let found = answer.map(|answer| Served { compiled: self.genre, answer, time: began.elapsed() });
            runs.next().into_iter().zip([found]).for_each(|(run, found)| report(run, found));
        }
        (served.saturating_sub(missed), Vec::new())
    }

    /// The numbers of the demands that a run makes.
    fn clues(&self, inputs: &Inputs) -> Result<Vec<usize>, Misfit> {
        let (genre, grid) = (&self.genre.genre, self.model.grid.as_ref().ok_or(Misfit::Rules)?);
        let own = &inputs.request.settings[self.shared..];
        // The rules were compiled with the first run's settings, so each run must give the same pictures anew.
        let names = || self.genre.settings[self.shared..].iter().map(|(name, _)| name);
        if inputs.origins.iter().any(|origin| origin.doubt().is_some()) || !own.iter().map(|it| &it.name).eq(names()) {
            return Err(Misfit::Rules);
        }
        let mut pictures = genre.pictures.iter().map(|picture| picture.shown.clone()).collect_vec();
        for setting in own {
            let at = genre.pictures.iter().position(|picture| *picture.name == *setting.name).ok_or(Misfit::Rules)?;
            pictures[at] = genre.pictures[at].read(&setting.value, grid).ok_or(Misfit::Rules)?;
        }
        if pictures.iter().any(|picture| picture.size() != grid.size()) {
            return Err(Misfit::Rules);
        }
        let (mut clues, mut new) = (Vec::new(), Vec::new());
        for (number, slot) in genre.slots.iter().enumerate() {
            let Some(symbol) = pictures[slot.picture].get(slot.cell).filter(|it| !it.is_text(".")) else { continue };
            match self.symbols.get_index_of(symbol) {
                Some(at) => clues.push(number * self.symbols.len() + at),
                None => new.push(symbol.clone()),
            }
        }
        if new.is_empty() { Ok(clues) } else { Err(Misfit::Symbols(new)) }
    }

    /// `None` leaves it to a run of its own to say what is wrong.
    fn answer(&self, only: Option<Vec<u32>>, clues: &[usize], states: u64) -> Option<Answer> {
        let mut solutions = Vec::new();
        if let Some(state) = only {
            let mut evaluator = Evaluator::new(&self.model.exprs, &state);
            clues.iter().all(|&clue| evaluator.holds(self.demands[clue])).then_some(())?;
            solutions.push(solve::checked(self.model, &Solution::Arrangement(state)).ok()?);
        }
        let wanted = if matches!(self.model.query, Query::Solve) { 1 } else { 2 };
        let is_plain = clues.iter().all(|&clue| self.demands[clue] != Expr::FALSE);
        is_plain.then(|| Answer {
            engine: EngineName::Dfs,
            outcome: Outcome { states, ..Outcome::found(solutions, wanted) },
        })
    }
}
