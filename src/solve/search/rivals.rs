//! The searches that take turns with an optimal one: an algorithm portfolio (Gomes and Selman, 2001) whose turns are
//! counted in work, so that a run can be repeated.

use itertools::Itertools;

use super::Method;
use crate::control::{Halt, Stop};
use crate::engine::ga::{self, Sequences, Settings};
use crate::engine::search::beam::Beam;
use crate::engine::search::best_first::BestFirst;
use crate::engine::search::heuristics::{Adaptive, Estimator, Heuristic};
use crate::engine::search::{PackedSpace, Priority, Rivals, Search, Standing, Want};
use crate::model::{Fact, Query};
use crate::solve::Job;
use crate::technique::{Technique, Threshold};

/// An easy puzzle is solved before the first turn, which comes after this much work.
const FIRST_TURN: Threshold<u64> = Threshold { usual: 1 << 12, lowered: 2 };
/// The quick searches' work for each 64 of the optimal search's: when any solution will do, until there is one, and
/// then. The last is halved for each turn that brings no gain.
const SHARE_FOR_ANY: u64 = 512;
const SHARE_UNSOLVED: u64 = 48;
const SHARE_SOLVED: u64 = 32;
const LEAST_SHARE: u64 = 2;

const FIRST_WIDTH: Threshold<usize> = Threshold { usual: 256, lowered: 1 };
const WIDENING: usize = 3;
/// Each search starts afresh and must beat the last (Richter, Thayer and Ruml, "The Joy of Forgetting", 2010).
const PRIORITIES: [Priority; 4] =
    [Priority::GREEDY, Priority { g: 1, h: 5 }, Priority { g: 1, h: 3 }, Priority { g: 1, h: 2 }];
/// An evaluation of the genetic algorithm takes about as long as so many states.
const STATES_FOR_AN_EVALUATION: u64 = 8;

pub struct Portfolio<'a> {
    job: Job<'a>,
    space: &'a PackedSpace<'a>,
    estimator: Estimator<'a>,
    method: Method,
    /// Those that have more to try; made for the first turn.
    rivals: Option<Vec<Box<dyn Rival + 'a>>>,
    /// The optimal search's work at the last turn.
    work: u64,
    share_solved: u64,
    expanded: u64,
}

/// What one rival may use in a turn.
struct Turn<'s> {
    /// In states.
    budget: u64,
    /// The optimal search's work so far, which has paid for tables.
    credit: u64,
    standing: &'s mut Standing,
    expanded: &'s mut u64,
}

trait Rival {
    fn name(&self) -> &'static str;

    /// Its part of a turn, beside the others'.
    fn weight(&self) -> u64 {
        1
    }

    /// Tells whether it has more to try.
    fn work(&mut self, turn: Turn) -> Result<bool, Halt>;
}

impl<'a> Portfolio<'a> {
    pub fn new(job: Job<'a>, space: &'a PackedSpace<'a>, estimator: &Estimator<'a>, method: Method) -> Self {
        let estimator = estimator.clone();
        Self { job, space, estimator, method, rivals: None, work: 0, share_solved: SHARE_SOLVED, expanded: 0 }
    }

    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    pub fn facts(&self) -> Result<Option<Fact>, Halt> {
        let names = self.enlist()?.iter().map(|rival| rival.name()).join(", ");
        Ok((!names.is_empty()).then(|| Fact { topic: "by turns", text: format!("if it proves hard: {names}") }))
    }

    /// For when the optimal search has run out of memory.
    pub fn take_last_turn(&mut self, work: u64, standing: &mut Standing) -> Result<(), Halt> {
        self.share_solved = SHARE_SOLVED;
        match self.take_turn(self.work + work, standing) {
            Err(mistakes @ Halt::Errors(_)) => Err(mistakes),
            _ => Ok(()),
        }
    }

    fn enlist(&self) -> Result<Vec<Box<dyn Rival + 'a>>, Halt> {
        let Self { job, space, ref estimator, .. } = *self;
        let mut rivals = Vec::<Box<dyn Rival>>::new();
        if !self.method.is_anytime || !job.control.fires(Technique::QuickSearches) {
            return Ok(rivals);
        }
        let guided =
            || Guided { search: Search::unwatched(space, job.control), heuristic: Adaptive::new(estimator.clone()) };
        rivals.push(Box::new(Widening { guided: guided(), width: job.control.threshold(FIRST_WIDTH), beam: None }));
        rivals.push(Box::new(Restarting { guided: guided(), priorities: &PRIORITIES, run: None }));
        let genetics = Sequences::new(job.model, space.packed, estimator.clone(), job.control)?;
        if genetics.runs_out() {
            rivals.push(Box::new(Evolving { job, genetics, seed: job.seed() }));
        }
        Ok(rivals)
    }
}

impl Rivals for Portfolio<'_> {
    fn take_turn(&mut self, work: u64, standing: &mut Standing) -> Result<u64, Halt> {
        let control = self.job.control;
        if work < control.threshold(FIRST_TURN) {
            return Ok(control.threshold(FIRST_TURN));
        }
        let rivals = match self.rivals.take() {
            Some(rivals) => rivals,
            None => self.enlist()?,
        };
        let (before, weights) = (standing.ceiling(), rivals.iter().map(|rival| rival.weight()).sum::<u64>());
        let share = match standing.best {
            Some(_) => self.share_solved,
            None if matches!(self.job.model.query, Query::SolveAny) => SHARE_FOR_ANY,
            None => SHARE_UNSOLVED,
        };
        let budget = (work.saturating_sub(std::mem::replace(&mut self.work, work)) * share).div_ceil(64);
        let kept = self.rivals.insert(Vec::new());
        for mut rival in rivals {
            let (budget, ceiling) = ((budget * rival.weight()).div_ceil(weights), standing.ceiling());
            let result = rival.work(Turn { budget, credit: work, standing, expanded: &mut self.expanded });
            if standing.ceiling() < ceiling {
                control.trace(|| format!("{} finds a solution that costs {}", rival.name(), standing.ceiling()));
            }
            match result {
                Err(mistakes @ Halt::Errors(_)) => return Err(mistakes),
                Ok(true) => kept.push(rival),
                // One that is short of memory leaves it to the others.
                Ok(false) | Err(Halt::Stopped(_)) => control.check()?,
            }
            if standing.is_settled() {
                break;
            }
        }
        self.share_solved =
            if standing.ceiling() < before { SHARE_SOLVED } else { (self.share_solved * 3 / 4).max(LEAST_SHARE) };
        Ok(if kept.is_empty() { u64::MAX } else { work + work.div_ceil(2) })
    }
}

/// A search with the derived estimate.
struct Guided<'a> {
    search: Search<'a, PackedSpace<'a>>,
    heuristic: Adaptive<'a>,
}

impl<'a> Guided<'a> {
    /// Calls `advance`, with the limit of the turn, until that is reached or it says that there is no more to try.
    fn take(
        &mut self,
        turn: Turn,
        mut advance: impl FnMut(&mut Search<'a, PackedSpace<'a>>, &mut dyn Heuristic, u64) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        let Self { search, heuristic } = self;
        let (before, limit) = (search.expanded, search.expanded + turn.budget);
        heuristic.credit = turn.credit;
        std::mem::swap(&mut search.standing, turn.standing);
        let mut result = Ok(true);
        while matches!(result, Ok(true)) && search.expanded < limit && !search.standing.is_settled() {
            result = advance(search, heuristic, limit);
        }
        std::mem::swap(&mut search.standing, turn.standing);
        *turn.expanded += search.expanded - before;
        result
    }
}

/// One beam after another, each wider than the last.
struct Widening<'a> {
    guided: Guided<'a>,
    width: usize,
    beam: Option<Beam<PackedSpace<'a>>>,
}

impl Rival for Widening<'_> {
    fn name(&self) -> &'static str {
        "beam search"
    }

    fn weight(&self) -> u64 {
        3
    }

    fn work(&mut self, turn: Turn) -> Result<bool, Halt> {
        self.guided.take(turn, |search, heuristic, limit| {
            let mut beam = self.beam.take().map_or_else(|| Beam::new(search, heuristic, self.width), Ok)?;
            if beam.advance(search, heuristic, limit)? {
                self.width = self.width.checked_mul(WIDENING).ok_or(Stop::Memory)?;
            } else {
                self.beam = Some(beam);
            }
            Ok(true)
        })
    }
}

/// Greedy search, then weighted A* with less and less weight.
struct Restarting<'a> {
    guided: Guided<'a>,
    priorities: &'static [Priority],
    run: Option<BestFirst<PackedSpace<'a>>>,
}

impl Rival for Restarting<'_> {
    fn name(&self) -> &'static str {
        "greedy or weighted search"
    }

    fn work(&mut self, turn: Turn) -> Result<bool, Halt> {
        self.guided.take(turn, |search, heuristic, limit| {
            let begin = || BestFirst::new(search, heuristic, self.priorities[0], Want::One);
            let mut run = self.run.take().map_or_else(begin, Ok)?;
            if run.advance(search, heuristic, limit)? {
                self.priorities = &self.priorities[1..];
            } else {
                self.run = Some(run);
            }
            Ok(!self.priorities.is_empty())
        })
    }
}

/// The genetic algorithm, with a new seed for each turn.
struct Evolving<'a> {
    job: Job<'a>,
    genetics: Sequences<'a>,
    seed: u64,
}

impl Rival for Evolving<'_> {
    fn name(&self) -> &'static str {
        "the genetic algorithm"
    }

    fn weight(&self) -> u64 {
        3
    }

    fn work(&mut self, turn: Turn) -> Result<bool, Halt> {
        let evaluations = Some(turn.budget.div_ceil(STATES_FOR_AN_EVALUATION).max(1));
        let settings = Settings { seed: self.seed, population: None, evaluations };
        self.seed = self.seed.wrapping_add(1);
        let evolved = ga::evolve(&mut self.genetics, settings, self.job.control)?;
        *turn.expanded += evolved.evaluations;
        if let Some(best) = evolved.best.filter(|best| best.score.solution_cost().is_some()) {
            turn.standing.offer(best.genome.steps().to_vec());
        }
        self.job.control.check()?;
        Ok(true)
    }
}
