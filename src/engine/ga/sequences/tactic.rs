//! How a round searches, chosen by what random play shows of the puzzle and by what earlier rounds found.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::WalkBuilder;
use crate::control::{Control, Halt};
use crate::encode::packed::{Packed, Successors};
use crate::engine::ga::genetics::{Pace, Random, Selection};

/// The survey plays this many games. One that lasts this long is taken never to end.
const WALKS: usize = 16;
const DEEPEST: usize = 1024;
/// The depth that is taken for a game with a score and no end.
pub const OPEN_DEPTH: usize = 16;
/// Until there is a solution to beat, only memory limits a walk.
pub const LONGEST_WALK: usize = 1 << 20;

/// Roaming climbs slowly, so it has one population, which doubles in each of the first rounds.
const ROAM: Pace = Pace {
    trials: 1,
    population: 200,
    selection: Selection::Fittest,
    brood: 64,
    effort: 1,
    stall: 4_000,
    patience: 3,
    agreement: None,
};
const ROAM_DOUBLINGS: u32 = 4;
/// Exploring tells new states from old by their slots, so it needs many.
const EXPLORE: Pace = Pace { population: 1 << 17, selection: Selection::Newest, ..ROAM };
/// `stall` and `patience` are the most that these can be.
const RUN_OUT: Pace = Pace { trials: 12, population: 24, brood: 8, stall: 20_000, patience: 8, ..ROAM };
/// A few small trials find a good walk soonest. Large ones are misled less often, so they come next, and only after a
/// round of them may agreement end the run.
const FIRST_TRIALS: u64 = 4;
const LATER_SCALES: [u64; 3] = [4, 2, 1];
const AGREEMENT: u32 = 6;
/// A walk has about depth squared mutations. A trial stalls once each has had a few tries, and the more there are,
/// the rarer the best walk can be.
const TRIES_OF_A_MUTATION: u64 = 3;
const MUTATIONS_FOR_A_ROUND: usize = 128;
const LEAST_PATIENCE: u32 = 2;

/// Roaming ventures far, and at least half of the time by the estimate. Exploring stays near, and is mostly random.
const ROAM_ORDERS: Orders = Orders { ventures: 32, greed: 50 };
const EXPLORE_ORDERS: Orders = Orders { ventures: 7, greed: 25 };

pub struct Orders {
    /// How many moves may be ventured.
    pub ventures: usize,
    /// The percentage of those that go for the best score. The others are random.
    pub greed: u32,
}

/// What random play shows of a puzzle. It only steers the search, so it need not be right.
#[derive(Clone, Copy)]
pub enum Terrain {
    /// Play runs into a dead end, after at most about so many moves, and never comes back to a state.
    OneWay {
        depth: usize,
    },
    Open,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tactic {
    /// Every walk goes on to the goal or a dead end, which comes after about so many moves.
    RunOut { depth: usize },
    /// Walks grow a little at a time, led by the derived estimate, with their loops cut out.
    Roam,
    /// The same, but led by what is new.
    Explore,
}

impl Terrain {
    pub fn survey(packed: &Packed, control: &Control) -> Result<Self, Halt> {
        let (mut player, mut random) = (packed.player(), Random::seed_from_u64(0));
        let (mut trail, mut successors, mut depth) = (WalkBuilder::new(&packed.start), Successors::default(), 1);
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
                if packed.model.query.measure().is_none() && player.is_goal(next) {
                    break;
                }
            }
            depth = depth.max(trail.walk().len());
        }
        Ok(Terrain::OneWay { depth })
    }

    /// The tactics that take turns until one finds a solution.
    pub fn tactics(self) -> Vec<Tactic> {
        match self {
            Terrain::OneWay { depth } => {
                let run_out = Tactic::RunOut { depth };
                vec![run_out, run_out, run_out, Tactic::Roam, Tactic::Explore]
            }
            Terrain::Open => vec![Tactic::Roam, Tactic::Roam, Tactic::Roam, Tactic::Explore],
        }
    }
}

impl Tactic {
    pub fn pace(self, round: u32) -> Pace {
        match self {
            Tactic::RunOut { depth } => {
                let (trials, scale) = match round.checked_sub(1) {
                    None => (FIRST_TRIALS, 1),
                    Some(later) => (RUN_OUT.trials, LATER_SCALES[later as usize % LATER_SCALES.len()]),
                };
                let (mutations, agreement) = (depth * depth, (round > 1).then_some(AGREEMENT));
                let stall = (TRIES_OF_A_MUTATION * mutations as u64).min(RUN_OUT.stall);
                let patience = ((mutations / MUTATIONS_FOR_A_ROUND) as u32).clamp(LEAST_PATIENCE, RUN_OUT.patience);
                Pace {
                    trials,
                    population: RUN_OUT.population * scale,
                    stall: stall * scale,
                    patience,
                    agreement,
                    ..RUN_OUT
                }
            }
            Tactic::Roam => {
                let scale = 1 << round.min(ROAM_DOUBLINGS);
                Pace { population: ROAM.population * scale, stall: ROAM.stall * scale, ..ROAM }
            }
            Tactic::Explore => EXPLORE,
        }
    }

    pub fn orders(self, random: &mut Random) -> Orders {
        match self {
            Tactic::RunOut { .. } => Orders { ventures: usize::MAX, greed: 0 },
            Tactic::Roam => Orders {
                ventures: any_scale(ROAM_ORDERS.ventures, random),
                greed: random.random_range(ROAM_ORDERS.greed..=100),
            },
            Tactic::Explore => Orders { ventures: any_scale(EXPLORE_ORDERS.ventures, random), ..EXPLORE_ORDERS },
        }
    }
}

/// The survey may have missed the long games, so this starts well above `depth` and doubles with each round.
pub fn longest_run_out(depth: usize, round: u32) -> usize {
    const MARGIN: (usize, usize) = (4, 64);
    const DOUBLINGS: u32 = 12;
    (MARGIN.0 * depth + MARGIN.1) << round.min(DOUBLINGS)
}

/// A number from 1 to `most`, with each power of two about as likely as the next.
pub fn any_scale(most: usize, random: &mut Random) -> usize {
    let scale = 1 << random.random_range(0..=most.ilog2());
    random.random_range(scale..=most.min(2 * scale - 1))
}
