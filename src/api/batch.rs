//! The runs of a collection that differ only in their clues share one compilation, and one solver.
//!
//! An answer comes this way only if the puzzle alone determines it, so nothing depends on which runs went together. That
//! leaves the clock free to choose: where clues simplify the rules a great deal, to compile each puzzle is faster.

use std::iter::Peekable;
use std::time::Duration;

use ahash::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::{Compiled, Inputs, Puzzle, SeriesItem};
use crate::control::Halt;
use crate::model::{Answer, EngineName, Evaluator, Expr, Model, Outcome, Query, Solution, Value};
use crate::runtime::{Stopwatch, Watch};
use crate::solve::{self, Premises, SharedRules};
use crate::technique::{Technique, Techniques};

/// So many go one by one before the first try, which would not pay for fewer.
const FIRST_WAIT: u32 = 3;
/// After sharing has lost time, the runs go one by one for so many times as long, and for as long as they have before.
const PENANCE: f64 = 8.0;
/// A solver is given up once it is behind by the time of so many runs.
const MOST_BEHIND: u32 = 6;
/// To compile the rules may take this many seconds, and half as long as the runs have taken one by one.
const LEAST_ALLOWANCE: f64 = 0.02;
/// A solver is made anew after so many, since each leaves a little behind.
const MOST_SERVED: u32 = 1 << 14;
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

struct Batch {
    genre: Compiled,
    /// The model with what each slot and symbol demands.
    model: Model,
    demands: Vec<Expr>,
    symbols: Symbols,
    premises: Premises,
}

/// What the runs have cost one by one, in seconds.
#[derive(Default)]
struct Accounts {
    runs_alone: u32,
    /// Without the first, which warms the caches.
    time_alone: f64,
    /// What `time_alone` must reach before the next try.
    next_try: f64,
}

impl Accounts {
    fn time_of(&self, runs: u32) -> f64 {
        self.time_alone * f64::from(runs) / f64::from(self.runs_alone - 1)
    }

    fn may_share(&self) -> bool {
        self.runs_alone >= FIRST_WAIT && self.time_alone >= self.next_try
    }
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
        let is_off = watch.switched_off(Techniques::default()).contains(Technique::SharedRules);
        if is_off || self.program.clue_params().next().is_none() {
            return runs.for_each(|run| report(run, None));
        }
        let (runs, mut symbols, mut accounts) = (&mut runs.peekable(), Symbols::default(), Accounts::default());
        while let Some((first, _)) = runs.peek() {
            if accounts.may_share() {
                let (began, inputs) = (Stopwatch::start(), first.inputs.clone());
                let prepared = self.prepare(&inputs, &mut symbols, &accounts, watch).ok().flatten();
                let serve = |batch: Batch| batch.serve(shared, &mut symbols, &accounts, runs, report, watch);
                let served = prepared.map_or(0, serve);
                let loss = began.elapsed().as_secs_f64() - accounts.time_of(served);
                if loss < 0.0 {
                    continue;
                }
                accounts.next_try = accounts.time_alone + accounts.time_alone.max(PENANCE * loss);
            }
            let began = Stopwatch::start();
            runs.next().into_iter().for_each(|run| report(run, None));
            accounts.time_alone += if accounts.runs_alone > 0 { began.elapsed().as_secs_f64() } else { 0.0 };
            accounts.runs_alone = accounts.runs_alone.saturating_add(1);
        }
    }

    /// `None` if the query or the engine needs more than one or two solutions from `dfs`.
    fn prepare(
        &self,
        first: &Inputs,
        symbols: &mut Symbols,
        accounts: &Accounts,
        watch: &Watch,
    ) -> Result<Option<Batch>, Halt> {
        let allowance = Duration::from_secs_f64(LEAST_ALLOWANCE + accounts.time_alone / 2.0);
        let run = watch.start_within(Some(allowance), None);
        let genre = self.genre(first, &run.control)?;
        let engine = first.engine.unwrap_or(genre.model.strategy.engine);
        if !matches!(
            (&genre.model.query, engine),
            (Query::Solve | Query::SolveUnique, EngineName::Auto | EngineName::Dfs)
        ) {
            return Ok(None);
        }
        for picture in &genre.genre.pictures {
            let few =
                picture.allowed().filter(|allowed| allowed.len() <= FEW_SYMBOLS).unwrap_or(&picture.shown.symbols);
            symbols.extend(few.iter().filter(|symbol| !symbol.is_blank()).cloned());
        }
        let (mut model, slots) = (genre.model.clone(), genre.genre.slots.iter());
        let demands =
            slots.cartesian_product(symbols.iter()).map(|(slot, it)| slot.demand(&mut model.exprs, it)).collect_vec();
        let premises = Premises::new(model.clone(), demands.clone(), &run.control)?;
        Ok(Some(Batch { genre, model, demands, symbols: symbols.clone(), premises }))
    }
}

impl Batch {
    /// Goes on while the runs are like the first, and it pays. Gives how many it has answered.
    fn serve<T>(
        &self,
        shared: usize,
        symbols: &mut Symbols,
        accounts: &Accounts,
        runs: &mut Peekable<impl Iterator<Item = (SeriesItem, T)>>,
        report: Report<T>,
        watch: &Watch,
    ) -> u32 {
        let ask = |rules: &mut SharedRules| {
            let (opened, mut served, mut missed) = (Stopwatch::start(), 0, 0);
            let pays = |served| opened.elapsed().as_secs_f64() <= accounts.time_of(served + MOST_BEHIND);
            while served < MOST_SERVED && pays(served + missed) && missed <= served + 1 {
                let (Some((item, _)), began) = (runs.peek(), Stopwatch::start()) else { break };
                let clues = match self.clues(&item.inputs, shared) {
                    Ok(clues) => clues,
                    Err(Misfit::Symbols(new)) => {
                        symbols.extend(new);
                        break;
                    }
                    Err(Misfit::Rules) => break,
                };
                let Ok(only) = rules.only_solution(&clues) else { break };
                let answer = only.and_then(|(only, states)| self.answer(only, &clues, states));
                *if answer.is_some() { &mut served } else { &mut missed } += 1;
                let found = answer.map(|answer| Served { compiled: &self.genre, answer, time: began.elapsed() });
                runs.next().into_iter().zip([found]).for_each(|(run, found)| report(run, found));
            }
            served
        };
        SharedRules::with(&self.premises, &watch.start(None).control, ask).ok().flatten().unwrap_or(0)
    }

    /// The numbers of the demands that a run makes.
    fn clues(&self, inputs: &Inputs, shared: usize) -> Result<Vec<usize>, Misfit> {
        let (genre, grid) = (&self.genre.genre, self.model.grid.as_ref().ok_or(Misfit::Rules)?);
        let own = &inputs.request.settings[shared..];
        // The rules were compiled with the first run's settings, so each run must give the same pictures anew.
        let names = || self.genre.settings[shared..].iter().map(|(name, _)| name);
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
            let Some(symbol) = pictures[slot.picture].get(slot.cell).filter(|it| !it.is_blank()) else { continue };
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
            solutions.push(solve::checked(&self.model, &Solution::Arrangement(state)).ok()?);
        }
        let wanted = if matches!(self.model.query, Query::Solve) { 1 } else { 2 };
        let is_plain = clues.iter().all(|&clue| self.demands[clue] != Expr::FALSE);
        is_plain.then(|| Answer {
            engine: EngineName::Dfs,
            outcome: Outcome { states, ..Outcome::found(solutions, wanted) },
        })
    }
}
