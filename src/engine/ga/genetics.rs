//! What the genetic algorithm asks of a family of puzzles: how candidates are made, varied and scored.

use std::cmp::Reverse;

use crate::control::{Control, Halt, Stop};
use crate::model::{Fact, Solution};

pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// Smaller is better, so any solution beats any miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Score {
    /// `cost` is that of the moves, or the objective, negated if it is to be maximised. `written` is the `@fitness`.
    Solution { cost: i128, written: Option<Reverse<i64>> },
    /// `shortfall` is the derived distance from a solution, or the `@fitness` negated. `cost` breaks ties.
    Miss { shortfall: i128, cost: i128 },
}

impl Score {
    pub fn solution_cost(self) -> Option<i128> {
        match self {
            Score::Solution { cost, .. } => Some(cost),
            Score::Miss { .. } => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Individual<G> {
    pub genome: G,
    pub score: Score,
}

/// Where a child comes from.
pub enum Parents<'a, G> {
    None,
    One(&'a G),
    Two(&'a G, &'a G),
}

/// What making one child may use.
pub struct Means<'a> {
    pub random: Random,
    /// At least 1.
    pub evaluations: u64,
    /// When it stops, a child that has taken long is finished as it is.
    pub control: &'a Control,
}

/// A child, which lies in the workshop that made it.
pub struct Offspring<'a, G> {
    pub genome: &'a G,
    pub score: Score,
    /// Its place in the population, as a fraction of 2^64. It competes only with the holder of that place.
    pub niche: u64,
    /// At least 1.
    pub evaluations: u64,
}

/// How parents are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// By tournaments.
    Fittest,
    /// From the niches that were found last, which crosses plateaus that no score leads across.
    Newest,
}

/// The settings of one round.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// How many populations evolve, each on its own.
    pub trials: u64,
    pub population: u64,
    pub selection: Selection,
    /// How many children are bred side by side from one state of the population.
    pub brood: u64,
    /// The evaluations that one child may take.
    pub effort: u64,
    /// A trial ends after this many evaluations with no gain.
    pub stall: u64,
    /// With no budget, the run ends after this many rounds with no gain.
    pub patience: u32,
    /// Or before this round, if so many trials have each come to the best cost by themselves.
    pub agreement: Option<u32>,
}

/// One family's genomes.
pub trait Genetics: Sync {
    type Genome: Clone + Send + Sync;
    /// One thread's scratch space. What it was used for before never shows in a child.
    type Workshop: Send;

    fn workshop(&self) -> Self::Workshop;

    /// Prepares a round, counted from 0, knowing the best that earlier rounds found.
    fn begin_round(&mut self, round: u32, best: Option<&Individual<Self::Genome>>) -> Result<Pace, Stop>;

    /// Makes a random genome, mutates one or crosses two, and scores the result.
    fn breed<'w>(
        &self,
        parents: Parents<Self::Genome>,
        means: Means,
        workshop: &'w mut Self::Workshop,
    ) -> Result<Offspring<'w, Self::Genome>, Halt>;

    /// A cost that no solution is below.
    fn least_cost(&self) -> i128;

    fn is_unbeatable(&self, score: Score) -> bool {
        score.solution_cost().is_some_and(|cost| cost <= self.least_cost())
    }

    /// What turns a solution's cost into its value: -1 if the value is to be maximised.
    fn sign(&self) -> i128 {
        1
    }

    fn decode(&self, genome: &Self::Genome) -> Solution;

    /// The genome and its fitness, in the user's words.
    fn facts(&self) -> Vec<Fact>;

    fn genome_bytes(genome: &Self::Genome) -> u64;

    fn workshop_bytes(&self) -> u64;
}
