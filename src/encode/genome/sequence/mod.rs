//! Genomes of move puzzles: the moves played. A gene is a move from one position, whatever it then comes to.

mod compass;
mod trail;
mod walker;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use compass::Compass;
use trail::Trail;
pub use trail::Walk;
use walker::{Orders, Walker};

use super::{Child, Genetics, Individual, Means, Pace, Parents, Random, Score, fingerprint};
use crate::control::{Control, Halt, Stop};
use crate::encode::packed::{Estimator, Packed, Successors};
use crate::model::{Fact, Model, Solution};

/// An `Operator::group`.
type Gene = u32;

/// The most genes that a child takes from its father.
const LONGEST_GRAFT: usize = 6;

/// How many niches the solutions that end in one state may fill.
const KINDS_OF_SOLUTION: u64 = 32;

/// What random play shows of a puzzle. It only steers the search, so it need not be right.
#[derive(Clone, Copy)]
enum Terrain {
    /// Play runs into a dead end, after at most about so many moves, and never comes back to a state.
    OneWay {
        depth: usize,
    },
    Open,
}

pub struct Sequences<'a> {
    packed: &'a Packed<'a>,
    compass: Compass<'a>,
    /// For each operator.
    genes: Vec<Gene>,
    terrain: Terrain,
    /// In this round, no walk is longer.
    longest: usize,
    /// Whether walks compete with those of their own length, and not by where they end.
    is_layered: bool,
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
        let terrain = survey(packed, control)?;
        Ok(Self {
            packed,
            compass: Compass::new(model, packed, estimator, control)?,
            genes: packed.dynamics().operators.iter().map(|operator| operator.group).collect(),
            terrain,
            longest: 0,
            is_layered: false,
            bound: None,
            least_cost: 0,
        })
    }

    fn genes_of(&self, walk: &Walk, from: usize) -> impl Iterator<Item = Gene> {
        walk.steps()[from..].iter().map(|step| self.genes[step.operator.0 as usize])
    }

    /// Where a child leaves its mother's walk.
    fn cut(&self, mother: &Walk, random: &mut Random) -> usize {
        match self.terrain {
            Terrain::OneWay { .. } => random.random_range(0..mother.len().max(1)),
            Terrain::Open => mother.len() - (any_scale(mother.len() + 1, random) - 1),
        }
    }

    /// Inserts a move that the mother did not make, or deletes a few of her genes.
    fn mutate(&self, mother: &Walk, walker: &mut Walker, random: &mut Random) -> Result<(), Halt> {
        const TRIES: usize = 3;
        let mut cut = self.cut(mother, random);
        for _ in 0..if random.random_range(0..100) < 70 { TRIES } else { 0 } {
            if let Some(operator) = walker.alternative(mother, cut, random)? {
                let inserted = [self.genes[operator.0 as usize]];
                walker.begin(self, Some(mother), cut, inserted.into_iter().chain(self.genes_of(mother, cut)));
                return Ok(());
            }
            cut = self.cut(mother, random);
        }
        walker.begin(self, Some(mother), cut, self.genes_of(mother, cut).skip(random.random_range(1..=3)));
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

/// A number from 1 to `most`, with each power of two about as likely as the next.
fn any_scale(most: usize, random: &mut Random) -> usize {
    let scale = 1 << random.random_range(0..=most.ilog2());
    random.random_range(scale..=most.min(2 * scale - 1))
}

fn survey(packed: &Packed, control: &Control) -> Result<Terrain, Halt> {
    const WALKS: usize = 16;
    const DEEPEST: usize = 1024;
    let (mut player, mut random) = (packed.player(), Random::seed_from_u64(0));
    let (mut trail, mut successors, mut depth) = (Trail::new(packed.start()), Successors::default(), 1);
    let start = trail.walk().clone();
    for _ in 0..WALKS {
        trail.follow(&start, 0, true);
        loop {
            control.check()?;
            successors.clear();
            player.expand(trail.walk().last(), &mut successors)?;
            let options: Vec<_> = successors.steps.iter().zip(successors.states.chunks(packed.words())).collect();
            if trail.walk().len() == DEEPEST || options.iter().any(|option| trail.visited(option.1).is_some()) {
                return Ok(Terrain::Open);
            }
            let Some(&(&step, next)) = options.choose(&mut random) else { break };
            trail.push(step, next);
            if player.is_goal(next) {
                break;
            }
        }
        depth = depth.max(trail.walk().len());
    }
    Ok(Terrain::OneWay { depth })
}

impl<'a> Genetics for Sequences<'a> {
    type Genome = Walk;
    type Workshop = Walker<'a>;

    fn workshop(&self) -> Walker<'a> {
        Walker::new(self)
    }

    fn begin_round(&mut self, round: u32, best: Option<&Individual<Walk>>) -> Result<Pace, Stop> {
        let solved = best.filter(|best| best.score.solution_cost().is_some());
        self.bound = best.and_then(|best| best.score.solution_cost());
        let (population, stall, patience);
        match self.terrain {
            Terrain::OneWay { depth } => {
                self.longest = (4 * depth + 64) << round.min(12);
                (population, stall, patience) = (200, (8 * (depth * depth) as u64).min(60_000), 30);
            }
            Terrain::Open => {
                self.is_layered = solved.is_some();
                self.longest = solved.map_or(1 << 20, |best| best.genome.len());
                population = 200 << round.min(4);
                (stall, patience) = (20 * population, 3);
                self.compass.sharpen(64 * stall)?;
            }
        }
        self.least_cost = self.compass.estimate(self.packed.start()).unwrap_or(0).into();
        Ok(Pace { population, brood: 64, effort: 1, stall, patience })
    }

    fn breed<'w>(
        &self,
        parents: Parents<Walk>,
        mut means: Means,
        walker: &'w mut Walker<'a>,
    ) -> Result<Child<'w, Walk>, Halt> {
        let random = &mut means.random;
        let mut orders = Orders { ventures: usize::MAX, greed: 0 };
        if let Terrain::Open = self.terrain {
            orders.ventures = any_scale(32, random);
            orders.greed = random.random_range(50..=100);
        }
        match parents {
            Parents::None => walker.begin(self, None, 0, []),
            Parents::One(mother) => self.mutate(mother, walker, random)?,
            Parents::Two(mother, father) => {
                let cut = self.cut(mother, random);
                let from = random.random_range(0..father.len().max(1));
                let graft = self.genes_of(father, from).take(random.random_range(1..=LONGEST_GRAFT));
                walker.begin(self, Some(mother), cut, graft.chain(self.genes_of(mother, cut)));
            }
        }
        let (genome, score) = walker.finish(self, orders, means)?;
        Ok(Child { genome, score, niche: self.niche(genome, score), evaluations: 1 })
    }

    fn least_cost(&self) -> i128 {
        self.least_cost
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
        self.compass.bytes_for_each_reader()
    }
}
