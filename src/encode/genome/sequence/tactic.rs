//! How a round searches, chosen by what random play shows of the puzzle and by what earlier rounds found.

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::Trail;
use crate::control::{Control, Halt};
use crate::encode::genome::{Pace, Random, Selection};
use crate::encode::packed::{Packed, Successors};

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
        let selection = Selection::Fittest;
        let plain = Pace { trials: 1, population: 200, selection, brood: 64, effort: 1, stall: 4_000, patience: 3 };
        match self {
            // Many small, short trials find the best soonest. The larger ones are for puzzles that mislead those.
            Tactic::RunOut { depth } => {
                let (scale, stall) = (1 << (round % 3), (3 * (depth * depth) as u64).min(20_000));
                // The longer the walks, the rarer the best one can be.
                let patience = (depth * depth / 128).clamp(2, 8) as u32;
                Pace { trials: 12, population: 24 * scale, brood: 8, stall: stall * scale, patience, ..plain }
            }
            Tactic::Roam => {
                let scale = 1 << round.min(4);
                Pace { population: plain.population * scale, stall: plain.stall * scale, ..plain }
            }
            Tactic::Explore => Pace { population: 1 << 17, selection: Selection::Newest, ..plain },
        }
    }
}
