//! The genetic algorithm (Holland, "Adaptation in Natural and Artificial Systems", 1975).
//!
//! A run is a series of *rounds*, each planned from the best so far. A round is some *trials*, independent populations
//! that evolve until they stall, a *brood* of children at a time. Threads share the trials of a round or, if it has
//! only one, the children of a brood. Each child has random numbers of its own and all results are taken in order, so
//! a seed gives one run on any number of threads.

mod arrangements;
mod chronicle;
pub mod genetics;
mod population;
mod sequences;
mod share;
mod trial;
mod violations;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::{Rng, SeedableRng};

pub use arrangements::Arrangements;
use chronicle::Chronicle;
pub use genetics::Genetics;
use genetics::{Individual, Pace, Random, Score};
pub use sequences::Sequences;
use trial::{Generation, Trial};

use crate::control::{Control, Halt, Stop};

use crate::model::FitnessPoint;

/// What the user may choose. The genetics supply what is left open.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub seed: u64,
    pub population: Option<u64>,
    pub evaluations: Option<u64>,
}

impl Settings {
    /// The pace with the user's population. A larger one gets fewer trials, larger broods and longer to stall.
    pub fn adjust(self, pace: Pace) -> Pace {
        // The children of a brood cannot build on each other, so it stays a small part of the population.
        const BROODS_FOR_A_POPULATION: u64 = 4;
        const LARGEST_BROOD: u64 = 256;
        // A population has not stalled before each slot has had a few tries.
        const CHILDREN_FOR_EACH_SLOT: u64 = 4;
        let Some(population) = self.population else { return pace };
        let population = population.min(self.evaluations.unwrap_or(u64::MAX));
        Pace {
            population,
            trials: (pace.trials * pace.population).div_ceil(population).min(pace.trials),
            brood: (population / BROODS_FOR_A_POPULATION).clamp(pace.brood, LARGEST_BROOD),
            stall: pace.stall.max(population.saturating_mul(CHILDREN_FOR_EACH_SLOT * pace.effort)),
            ..pace
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A solution has the least cost that there can be.
    Unbeatable,
    BudgetSpent,
    /// Several rounds brought no gain, or many trials agree.
    Stalled,
    Stopped(Stop),
}

pub struct Evolved<G> {
    pub best: Option<Individual<G>>,
    /// The evaluations made when the best was first reached.
    pub best_at: u64,
    pub evaluations: u64,
    pub ending: Ending,
    pub curve: Vec<FitnessPoint>,
}

pub fn evolve<G: Genetics>(
    genetics: &mut G,
    settings: Settings,
    control: &Control,
) -> Result<Evolved<G::Genome>, Halt> {
    let chronicle = Chronicle::new(control, settings.evaluations, genetics.sign());
    let mut run = Evolution {
        settings,
        control,
        workshops: Vec::new(),
        best: None,
        best_at: 0,
        agreeing: 0,
        trial_agrees: false,
        evaluations: 0,
        chronicle,
    };
    let ending = match run.rounds(genetics) {
        Ok(ending) => ending,
        Err(Halt::Stopped(stop)) => Ending::Stopped(stop),
        Err(mistake) => return Err(mistake),
    };
    let Evolution { best, best_at, evaluations, chronicle, .. } = run;
    Ok(Evolved { best, best_at, evaluations, ending, curve: chronicle.curve })
}

struct Evolution<'a, G: Genetics> {
    settings: Settings,
    control: &'a Control,
    workshops: Vec<G::Workshop>,
    best: Option<Individual<G::Genome>>,
    best_at: u64,
    /// The trials that have reached a solution as cheap as the best, and whether the present one has.
    agreeing: u32,
    trial_agrees: bool,
    evaluations: u64,
    chronicle: Chronicle<'a>,
}

impl<G: Genetics> Evolution<'_, G> {
    fn rounds(&mut self, genetics: &mut G) -> Result<Ending, Halt> {
        self.open_workshops(genetics)?;
        let mut random = Random::seed_from_u64(self.settings.seed);
        let (mut round, mut rounds_without_gain) = (0, 0);
        loop {
            let pace = self.settings.adjust(genetics.begin_round(round, self.best.as_ref())?);
            if self.best.as_ref().is_some_and(|best| genetics.is_unbeatable(best.score)) {
                return Ok(Ending::Unbeatable);
            }
            let is_agreed = pace.agreement.is_some_and(|enough| self.agreeing >= enough);
            if self.settings.evaluations.is_none() && (is_agreed || rounds_without_gain >= pace.patience) {
                return Ok(Ending::Stalled);
            }
            let began_at = self.evaluations;
            let streams: Vec<u64> = (0..pace.trials).map(|_| random.random()).collect();
            if let Some(ending) = self.round(genetics, pace, &streams)? {
                return Ok(ending);
            }
            rounds_without_gain = if self.best_at > began_at { 0 } else { rounds_without_gain.saturating_add(1) };
            round = round.wrapping_add(1);
        }
    }

    /// One for each thread, or as many as there is room for.
    fn open_workshops(&mut self, genetics: &G) -> Result<(), Stop> {
        let bytes = genetics.workshop_bytes();
        self.control.room_for(bytes)?;
        self.workshops.push(genetics.workshop());
        while self.workshops.len() < rayon::current_num_threads() && self.control.room_for(2 * bytes).is_ok() {
            self.control.check()?;
            self.workshops.push(genetics.workshop());
        }
        Ok(())
    }

    fn budget_left(&self) -> u64 {
        self.settings.evaluations.unwrap_or(u64::MAX) - self.evaluations
    }

    /// A trial for each stream of random numbers, unless the run ends first.
    fn round(&mut self, genetics: &G, pace: Pace, streams: &[u64]) -> Result<Option<Ending>, Halt> {
        let mut ahead = self.run_ahead(genetics, pace, streams).into_iter();
        let threads = if streams.len() == 1 { self.workshops.len() } else { 1 };
        for &stream in streams {
            self.chronicle.begin_trial(pace.population);
            // A trial that came near the budget must run again, now that its share is known.
            let left = self.budget_left();
            let fits = |done: &Vec<_>| evaluations_of(done) + pace.brood * pace.effort <= left;
            let mut done = ahead.next().filter(fits).map(Vec::into_iter);
            let mut trial = Trial::new(genetics, self.control, pace, stream, left);
            while let Some(generation) = match &mut done {
                Some(generations) => generations.next(),
                None => trial.next_generation(&mut self.workshops[..threads]),
            } {
                if let Some(ending) = self.absorb(genetics, generation)? {
                    return Ok(Some(ending));
                }
            }
            self.agreeing += u32::from(std::mem::take(&mut self.trial_agrees));
        }
        Ok(None)
    }

    /// The generations of the first trials, run side by side if there are threads for it.
    fn run_ahead(&mut self, genetics: &G, pace: Pace, streams: &[u64]) -> Vec<Vec<Generation<G::Genome>>> {
        if streams.len() == 1 || self.workshops.len() == 1 {
            return Vec::new();
        }
        let (control, left, spent) = (self.control, self.budget_left(), AtomicU64::new(0));
        let task = |number: usize, workshop: &mut G::Workshop| {
            let mut trial = Trial::new(genetics, control, pace, streams[number], left);
            let done: Vec<_> = std::iter::from_fn(|| trial.next_generation(std::slice::from_mut(workshop))).collect();
            let own = evaluations_of(&done);
            (done, trial.ends_the_run() || spent.fetch_add(own, Relaxed) + own >= left)
        };
        let trials = share::in_order(&mut self.workshops, streams.len(), task, |&(_, is_last)| is_last);
        trials.into_iter().map(|(done, _)| done).collect()
    }

    fn absorb(&mut self, genetics: &G, generation: Generation<G::Genome>) -> Result<Option<Ending>, Halt> {
        for (at, child) in generation.records {
            let cost = child.score.solution_cost();
            if self.best.as_ref().is_none_or(|best| is_gain(child.score, best.score)) {
                (self.best, self.best_at, self.agreeing) = (Some(child), self.evaluations + at, 0);
            }
            let is_as_cheap =
                cost.is_some() && self.best.as_ref().is_some_and(|best| best.score.solution_cost() == cost);
            self.trial_agrees |= is_as_cheap;
        }
        self.evaluations += generation.evaluations;
        let best = self.best.as_ref().map(|best| best.score);
        let ending = match generation.halt {
            Some(mistake @ Halt::Errors(_)) => return Err(mistake),
            _ if best.is_some_and(|best| genetics.is_unbeatable(best)) => Some(Ending::Unbeatable),
            Some(Halt::Stopped(stop)) => Some(Ending::Stopped(stop)),
            None => (self.budget_left() == 0).then_some(Ending::BudgetSpent),
        };
        if let Some(best) = best.filter(|_| !generation.scores.is_empty()) {
            self.chronicle.generation(self.evaluations, best, &generation.scores, ending.is_some());
        }
        Ok(ending)
    }
}

fn evaluations_of<G>(generations: &[Generation<G>]) -> u64 {
    generations.iter().map(|generation| generation.evaluations).sum()
}

/// Of solutions that cost the same, the first stands, whatever their fitness.
fn is_gain(score: Score, best: Score) -> bool {
    match (score.solution_cost(), best.solution_cost()) {
        (Some(cost), Some(least)) => cost < least,
        _ => score < best,
    }
}
