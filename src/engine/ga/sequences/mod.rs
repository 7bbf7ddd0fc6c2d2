//! The genetics of move puzzles. A genome is the moves played, and a gene is a move from one position, whatever it then
//! comes to.

mod fitness;
mod tactic;

mod decoder;

use rand::Rng;

use super::genetics::{Genetics, Individual, Means, Offspring, Pace, Parents, Random, Score};
use crate::control::{Control, Halt, Stop};
use crate::encode::genome::{Walk, WalkBuilder};
use crate::encode::packed::Packed;
use crate::engine::search::heuristics::Estimator;
use crate::model::{Fact, Model, Solution};
use crate::util::hash::fingerprint;
use decoder::Decoder;
use fitness::Fitness;
use tactic::{Tactic, Terrain, any_scale};

/// An `Operator::group`.
type Gene = u32;

/// The most genes that a child takes from its father.
const LONGEST_GRAFT: usize = 6;

/// How many niches the solutions that end in one state may fill.
const KINDS_OF_SOLUTION: u64 = 32;

/// The share of mutations that insert a move. The others delete some.
const INSERTION_PERCENT: u32 = 70;

/// When exploring, the share of children that only go on from where their mother ended.
const EXTENSION_PERCENT: u32 = 70;

/// A deletion takes a few genes, since one alone is often made good by the next move.
const MOST_DELETED: usize = 3;

/// Where play runs out, the cut is the earliest of this many draws: early moves decide the most.
const DRAWS_OF_A_CUT: usize = 3;

/// How many entries of a table take as long to fill as one evaluation takes.
const ENTRIES_FOR_AN_EVALUATION: u64 = 64;

pub struct Sequences<'a> {
    packed: &'a Packed<'a>,
    fitness: Fitness<'a>,
    /// For each operator.
    genes: Vec<Gene>,
    terrain: Terrain,
    tactic: Tactic,
    /// In this round, no walk is longer.
    longest: usize,
    /// Whether walks compete with those of their own length, and not by where they end.
    is_layered: bool,
    /// The cost of the best solution of earlier rounds.
    bound: Option<i128>,
    least_cost: i128,
}

impl<'a> Sequences<'a> {
    pub fn new(
        model: &'a Model,
        packed: &'a Packed,
        estimator: Estimator<'a>,
        control: &Control,
    ) -> Result<Self, Halt> {
        let terrain = match Terrain::survey(packed, control)? {
            // A score can rise after any move, so walks go on for as long as they may.
            Terrain::Open if model.query.measure().is_some() => Terrain::OneWay { depth: tactic::OPEN_DEPTH },
            terrain => terrain,
        };
        Ok(Self {
            packed,
            fitness: Fitness::new(model, packed, estimator, control)?,
            genes: packed.dynamics.operators.iter().map(|operator| operator.group).collect(),
            terrain,
            tactic: terrain.tactics()[0],
            longest: 0,
            is_layered: false,
            bound: None,
            least_cost: 0,
        })
    }

    /// Whether play comes to an end by itself, which is where this search does best.
    pub fn runs_out(&self) -> bool {
        matches!(self.terrain, Terrain::OneWay { .. })
    }

    fn genes_of(&self, walk: &Walk, from: usize) -> impl Iterator<Item = Gene> {
        walk.steps()[from..].iter().map(|step| self.genes[step.operator.0 as usize])
    }

    /// Where a child leaves its mother's walk.
    fn cut(&self, mother: &Walk, random: &mut Random) -> usize {
        match self.tactic {
            Tactic::RunOut { .. } => {
                (0..DRAWS_OF_A_CUT).fold(usize::MAX, |cut, _| cut.min(random.random_range(0..mother.len().max(1))))
            }
            Tactic::Roam | Tactic::Explore => mother.len() - (any_scale(mother.len() + 1, random) - 1),
        }
    }

    /// Inserts a move that the mother did not make, or deletes a few of her genes.
    fn mutate(&self, mother: &Walk, decoder: &mut Decoder, random: &mut Random) -> Result<(), Halt> {
        // At some cuts there is no other move.
        const TRIES: usize = 3;
        let mut cut = self.cut(mother, random);
        for _ in 0..if random.random_range(0..100) < INSERTION_PERCENT { TRIES } else { 0 } {
            if let Some(operator) = decoder.alternative(mother, cut, random)? {
                let inserted = [self.genes[operator.0 as usize]];
                decoder.begin(self, Some(mother), cut, inserted.into_iter().chain(self.genes_of(mother, cut)));
                return Ok(());
            }
            cut = self.cut(mother, random);
        }
        decoder.begin(self, Some(mother), cut, self.genes_of(mother, cut).skip(random.random_range(1..=MOST_DELETED)));
        Ok(())
    }

    /// Walks that end in one state compete. Solutions, which mostly do, are spread by the moves that they make.
    fn niche(&self, walk: &Walk, score: Score) -> u64 {
        let kind = match score {
            Score::Solution { .. } => {
                let moves = self.genes_of(walk, 0).map(|gene| fingerprint([gene.into()])).fold(0, u64::wrapping_add);
                (moves >> 32) % KINDS_OF_SOLUTION
            }
            Score::Miss { .. } => 0,
        };
        let place = fingerprint(walk.last().iter().copied().chain([kind]));
        if !self.is_layered {
            return place;
        }
        ((((walk.len() as u128) << 64) | u128::from(place)) / (self.longest as u128 + 1)) as u64
    }
}

impl<'a> Genetics for Sequences<'a> {
    type Genome = Walk;
    type Workshop = Decoder<'a>;

    fn workshop(&self) -> Decoder<'a> {
        Decoder::new(self)
    }

    fn begin_round(&mut self, round: u32, best: Option<&Individual<Walk>>) -> Result<Pace, Stop> {
        let solved = best.filter(|best| best.score.solution_cost().is_some());
        self.bound = best.and_then(|best| best.score.solution_cost());
        let mut tactics = self.terrain.tactics();
        tactics.retain(|tactic| self.fitness.objective.is_none() || matches!(tactic, Tactic::RunOut { .. }));
        self.tactic = match (solved, self.tactic) {
            (None, _) => tactics[round as usize % tactics.len()],
            (Some(_), Tactic::Explore) => Tactic::Roam,
            (Some(_), successful) => successful,
        };
        let mut pace = self.tactic.pace(round);
        if solved.is_none() {
            pace.patience = tactics.len() as u32 - 1;
        }
        if let Tactic::RunOut { depth } = self.tactic {
            self.longest = tactic::longest_run_out(depth, round);
        } else {
            self.is_layered = solved.is_some();
            self.longest = solved.map_or(tactic::LONGEST_WALK, |best| best.genome.len());
            self.fitness.sharpen(ENTRIES_FOR_AN_EVALUATION * pace.stall)?;
        }
        self.least_cost = self.fitness.least_cost();
        Ok(pace)
    }

    fn breed<'w>(
        &self,
        parents: Parents<Walk>,
        mut means: Means,
        decoder: &'w mut Decoder<'a>,
    ) -> Result<Offspring<'w, Walk>, Halt> {
        let random = &mut means.random;
        let orders = self.tactic.orders(random);
        let extends = self.tactic == Tactic::Explore && random.random_range(0..100) < EXTENSION_PERCENT;
        match parents {
            Parents::None => decoder.begin(self, None, 0, []),
            Parents::One(mother) | Parents::Two(mother, _) if extends => {
                decoder.begin(self, Some(mother), mother.len(), [])
            }
            Parents::One(mother) => self.mutate(mother, decoder, random)?,
            Parents::Two(mother, father) => {
                let cut = self.cut(mother, random);
                let from = random.random_range(0..father.len().max(1));
                let graft = self.genes_of(father, from).take(random.random_range(1..=LONGEST_GRAFT));
                decoder.begin(self, Some(mother), cut, graft.chain(self.genes_of(mother, cut)));
            }
        }
        let (genome, score) = decoder.finish(self, orders, means)?;
        Ok(Offspring { genome, score, niche: self.niche(genome, score), evaluations: 1 })
    }

    fn least_cost(&self) -> i128 {
        self.least_cost
    }

    fn sign(&self) -> i128 {
        self.fitness.objective.map_or(1, |(sign, _)| sign)
    }

    fn decode(&self, genome: &Walk) -> Solution {
        Solution::Moves(genome.steps().iter().map(|step| step.operator).collect())
    }

    fn facts(&self) -> Vec<Fact> {
        let genes = self.genes.last().map_or(0, |last| last + 1);
        let (terrain, estimate) = match self.terrain {
            Terrain::OneWay { depth } => (format!("random play ends within about {depth} moves"), ""),
            Terrain::Open => ("play can go round in circles, so loops are cut out".into(), " and the derived estimate"),
        };
        vec![
            Fact { topic: "state", text: format!("{} bits", self.packed.bits()) },
            Fact { topic: "genome", text: format!("a sequence drawn from {genes} genes; {terrain}") },
            Fact { topic: "fitness", text: format!("the unmet parts of the goal{estimate}, then the cost") },
        ]
    }

    fn genome_bytes(genome: &Walk) -> u64 {
        genome.bytes()
    }

    fn workshop_bytes(&self) -> u64 {
        self.fitness.bytes_for_each_reader()
    }
}
