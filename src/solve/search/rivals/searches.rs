//! Which searches are rivals on a puzzle, and what each does with its turn.

use super::{Portfolio, Rival, Turn};
use crate::control::{Halt, Stop};
use crate::engine::ga::{self, Sequences, Settings};
use crate::engine::search::beam::Beam;
use crate::engine::search::best_first::BestFirst;
use crate::engine::search::both_ends::BothEnds;
use crate::engine::search::heuristics::{Adaptive, Heuristic};
use crate::engine::search::pushing::FeatureSpace;
use crate::engine::search::{PackedSpace, Priority, Search, StateSpace, Want};
use crate::model::EngineName;
use crate::solve::Job;
use crate::technique::{Technique, Threshold};

const FIRST_WIDTH: Threshold<usize> = Threshold { usual: 256, lowered: 1 };
const WIDENING: usize = 3;
/// Each search starts afresh and must beat the last (Richter, Thayer and Ruml, "The Joy of Forgetting", 2010).
const PRIORITIES: [Priority; 4] =
    [Priority::GREEDY, Priority { g: 1, h: 5 }, Priority { g: 1, h: 3 }, Priority { g: 1, h: 2 }];
/// An evaluation of the genetic algorithm takes about as long as so many states.
const STATES_FOR_AN_EVALUATION: u64 = 8;
/// The same for a position of the feature space search.
const STATES_FOR_A_POSITION: u64 = 4;

impl<'a> Portfolio<'a> {
    pub(super) fn enlist(&self) -> Result<Vec<Box<dyn Rival + 'a>>, Halt> {
        let &Self { job, spaces, method, .. } = self;
        let (estimator, packed) = (spaces.estimator, spaces.estimator.packed);
        let mut rivals = Vec::<Box<dyn Rival>>::new();
        let is_plain_a_star = method.engine == EngineName::Astar
            && job.model.strategy.weight.is_none()
            && job.model.strategy.heuristic.is_none();
        if (is_plain_a_star || method.is_anytime() && method.engine == EngineName::Bfs)
            && let Some(cost @ 1..) = packed.uniform_cost()
            && let Some(goal) = packed.reversible_goal().filter(|goal| *goal != packed.start)
            && job.control.fires(Technique::BothEnds)
        {
            let run = BothEnds::new(&spaces.plain, &spaces.plain.canonical(goal), cost);
            rivals.push(Box::new(Meeting { search: Search::unwatched(&spaces.plain, job.control), run, credit: 0 }));
        }
        if !self.method.is_anytime() || !job.control.fires(Technique::QuickSearches) {
            return Ok(rivals);
        }
        let space = spaces.merged();
        if let Some(pushing) = estimator
            .pushing
            .as_deref()
            .filter(|_| space.roaming.is_some() && job.control.fires(Technique::FeatureSpace))
        {
            rivals.push(Box::new(Packing { space, run: FeatureSpace::new(pushing, &packed.start, job.control)? }));
        }
        let guided =
            || Guided { search: Search::unwatched(space, job.control), heuristic: Adaptive::new(estimator.clone()) };
        rivals.push(Box::new(Widening { guided: guided(), width: job.control.threshold(FIRST_WIDTH), beam: None }));
        rivals.push(Box::new(Restarting { guided: guided(), priorities: &PRIORITIES, run: None }));
        let genetics = Sequences::new(job.model, packed, estimator.clone(), job.control)?;
        if genetics.runs_out() {
            rivals.push(Box::new(Evolving { job, genetics, seed: job.seed() }));
        }
        Ok(rivals)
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
        heuristic.credit = turn.credit;
        turn.lend(search, |search, limit| {
            while search.expanded < limit && !search.standing.is_settled() {
                if !advance(search, heuristic, limit)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}

/// Breadth-first search from both ends, which is optimal too.
struct Meeting<'a> {
    search: Search<'a, PackedSpace<'a>>,
    run: BothEnds<PackedSpace<'a>>,
    /// At its last turn.
    credit: u64,
}

impl Rival for Meeting<'_> {
    fn name(&self) -> &'static str {
        "search from both ends"
    }

    /// Its turn is not taken from the quick searches'.
    fn weight(&self) -> u64 {
        0
    }

    fn work(&mut self, mut turn: Turn) -> Result<bool, Halt> {
        // Whichever has proven more gets most of the time. A state costs far less here than under an estimate.
        let share = if Some(self.run.lower_bound()) >= turn.standing.lower_bound { 48 } else { 2 };
        turn.budget = share * turn.credit.saturating_sub(std::mem::replace(&mut self.credit, turn.credit));
        turn.lend(&mut self.search, |search, limit| Ok(!self.run.advance(search, limit)?))
    }
}

/// Feature space search, until its first solution.
struct Packing<'a> {
    space: &'a PackedSpace<'a>,
    run: FeatureSpace<'a>,
}

impl Rival for Packing<'_> {
    fn name(&self) -> &'static str {
        "feature space search"
    }

    fn weight(&self) -> u64 {
        24
    }

    fn work(&mut self, turn: Turn) -> Result<bool, Halt> {
        let (before, space) = (self.run.expanded(), self.space);
        while self.run.has_more() && (self.run.expanded() - before) * STATES_FOR_A_POSITION < turn.budget {
            if let Some(pushes) = self.run.step(space.packed.control)? {
                turn.standing.offer(space.spell_out(&mut space.cursor(false), pushes)?);
                return Ok(false);
            }
        }
        *turn.expanded += self.run.expanded() - before;
        Ok(self.run.has_more() && turn.standing.best.is_none())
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
