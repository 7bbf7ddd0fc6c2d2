//! The genetic algorithm: rounds of a population in which each child competes for the slot of its niche.
//!
//! Children are bred in broods, side by side, from one state of the population. Each has random numbers of its
//! own and they are admitted in order, so a seed gives one result on any number of threads.

mod brood;
mod chronicle;
mod population;

use brood::Brood;
use chronicle::Chronicle;
use population::Population;

use crate::control::{Control, Halt, Stop};
use crate::diagnostic::Diagnostic;
use crate::encode::genome::{Genetics, Individual, Pace, Score};
use crate::model::FitnessPoint;

/// What the user may choose. The genetics supply what is left open.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub seed: u64,
    pub population: Option<u64>,
    pub evaluations: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A solution has the least cost that there can be.
    Unbeatable,
    BudgetSpent,
    /// Many rounds brought no gain.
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
) -> Result<Evolved<G::Genome>, Diagnostic> {
    let chronicle = Chronicle::new(control, settings.evaluations, genetics.sign());
    let mut run =
        Run { genetics, settings, control, workshops: Vec::new(), best: None, best_at: 0, evaluations: 0, chronicle };
    let ending = match run.rounds() {
        Ok(ending) => ending,
        Err(Halt::Stopped(stop)) => Ending::Stopped(stop),
        Err(Halt::Mistake(mistake)) => return Err(mistake),
    };
    let Run { best, best_at, evaluations, chronicle, .. } = run;
    Ok(Evolved { best, best_at, evaluations, ending, curve: chronicle.into_curve() })
}

struct Run<'a, G: Genetics> {
    genetics: &'a mut G,
    settings: Settings,
    control: &'a Control,
    workshops: Vec<G::Workshop>,
    best: Option<Individual<G::Genome>>,
    best_at: u64,
    evaluations: u64,
    chronicle: Chronicle<'a>,
}

impl<G: Genetics> Run<'_, G> {
    fn rounds(&mut self) -> Result<Ending, Halt> {
        self.open_workshops()?;
        let (mut round, mut rounds_without_gain) = (0, 0);
        loop {
            let mut pace = self.genetics.begin_round(round, self.best.as_ref())?;
            if self.settings.evaluations.is_none() && rounds_without_gain >= pace.patience {
                return Ok(Ending::Stalled);
            }
            pace.population = self.settings.population.unwrap_or(pace.population);
            let began_at = self.evaluations;
            self.chronicle.begin_round(round, pace.population);
            if let Some(ending) = self.round(pace)? {
                return Ok(ending);
            }
            rounds_without_gain = if self.best_at > began_at { 0 } else { rounds_without_gain.saturating_add(1) };
            round = round.wrapping_add(1);
        }
    }

    /// One for each thread, or as many as there is room for.
    fn open_workshops(&mut self) -> Result<(), Stop> {
        let bytes = self.genetics.workshop_bytes();
        self.control.room_for(bytes)?;
        self.workshops.push(self.genetics.workshop());
        while self.workshops.len() < rayon::current_num_threads() && self.control.room_for(2 * bytes).is_ok() {
            self.control.check()?;
            self.workshops.push(self.genetics.workshop());
        }
        Ok(())
    }

    /// Evolves a fresh population until it stalls, or the whole run ends.
    fn round(&mut self, pace: Pace) -> Result<Option<Ending>, Halt> {
        let budget = self.settings.evaluations.unwrap_or(u64::MAX);
        let mut population = Population::new(pace.population.min(budget), self.control)?;
        let (mut founders, mut gain_at, mut record) = (pace.population, self.evaluations, None);
        while self.evaluations - gain_at < pace.stall {
            let left = budget - self.evaluations;
            let effort = pace.effort.min(left);
            let size = pace.brood.min(left / effort).min(if founders > 0 { founders } else { u64::MAX });
            let brood = Brood {
                genetics: &*self.genetics,
                population: &population,
                control: self.control,
                seed: (self.settings.seed, self.evaluations),
                size: size as usize,
                effort,
                are_founders: founders > 0,
            };
            for birth in brood.breed(&mut self.workshops) {
                let birth = birth?;
                self.evaluations += birth.evaluations;
                let Some((slot, child)) = birth.contender else { continue };
                if record.is_none_or(|record| child.score < record) {
                    (record, gain_at) = (Some(child.score), self.evaluations);
                    self.consider(&child);
                }
                let bytes = G::genome_bytes(&child.genome);
                population.admit(slot, child, bytes);
            }
            if founders > 0 {
                (founders, gain_at) = (founders - size, self.evaluations);
            }
            let ending = self.ending().or(population.make_room(self.control).err().map(Ending::Stopped));
            if let Some(best) = &self.best {
                self.chronicle.generation(self.evaluations, best.score, population.scores(), ending.is_some());
            }
            if ending.is_some() {
                return Ok(ending);
            }
        }
        Ok(None)
    }

    fn consider(&mut self, child: &Individual<G::Genome>) {
        let is_gain = |best: Score| match (child.score.solution_cost(), best.solution_cost()) {
            (Some(cost), Some(least)) => cost < least,
            _ => child.score < best,
        };
        if self.best.as_ref().is_none_or(|best| is_gain(best.score)) {
            (self.best, self.best_at) = (Some(child.clone()), self.evaluations);
        }
    }

    fn ending(&self) -> Option<Ending> {
        if self.best.as_ref().is_some_and(|best| is_unbeatable(&*self.genetics, best.score)) {
            Some(Ending::Unbeatable)
        } else if let Err(stop) = self.control.check() {
            Some(Ending::Stopped(stop))
        } else {
            (Some(self.evaluations) == self.settings.evaluations).then_some(Ending::BudgetSpent)
        }
    }
}

fn is_unbeatable(genetics: &impl Genetics, score: Score) -> bool {
    score.solution_cost().is_some_and(|cost| cost <= genetics.least_cost())
}
