//! IDA* for moves that only permute tokens: one board, changed in place, and no memory of states.
//!
//! It finds the first cheapest sequence in the order of the moves, whatever the tables and however many threads.

mod diver;
mod slider;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use diver::{Descent, Dive, Flow};
use rayon::prelude::*;
use slider::SlidingLanes;

use super::bfs::{self, Probe};
use super::heuristics::permutation::{PermutationHeuristic, PermutationPuzzle};
use super::{Found, Search, StateSpace, Want};
use crate::control::{Control, Halt, Stop};
use crate::technique::Threshold;

/// States in the first breadth-first probe: enough to see a puzzle that has hardly any.
const FIRST_PROBE: u64 = 16;
/// A pass is shared among threads once the last one took this many states, in about this many parts.
const PARALLEL_PASS: Threshold<u64> = Threshold { usual: 1 << 15, lowered: 8 };
const PARTS: usize = 1 << 10;
/// Rivals may take a turn after each of so many stretches of a pass.
const STRETCHES: usize = 8;
/// So many states take as long here as one does in a best-first search.
const STATES_FOR_A_UNIT: Threshold<u64> = Threshold { usual: 16, lowered: 1 };
/// This search cannot see that it has been everywhere, so a breadth-first one gets a share of its work.
const PROBE_SHARE: Threshold<u64> = Threshold { usual: 256, lowered: 4 };
/// A search that gets this deep hardly branches, so a breadth-first one does it in one pass.
const DEEPEST: u32 = 250;

/// What a pass, or a part of one, came to.
#[derive(Default)]
struct Iteration {
    /// Permutations, in order.
    solution: Option<Vec<u16>>,
    /// By how little a state was over the threshold.
    least_excess: Option<u32>,
    expanded: u64,
}

impl Iteration {
    /// What other threads did beyond the solution is not counted, so that the count does not depend on them.
    fn then(self, later: Self) -> Self {
        if self.solution.is_some() {
            return self;
        }
        let least_excess = self.least_excess.into_iter().chain(later.least_excess).min();
        Self { solution: later.solution, least_excess, expanded: self.expanded + later.expanded }
    }
}

/// Some moves from the start, and the context that they end in.
type Opening = (Vec<u16>, u32);

/// If `insists`, it goes on to its own solution where a rival's is proven as good. How soon that happens depends on
/// the tables, which other runs may share.
pub fn run(
    search: &mut Search<impl StateSpace>,
    heuristic: &mut PermutationHeuristic,
    insists: bool,
) -> Result<Found, Halt> {
    let (control, probe_share) = (search.control, search.control.threshold(PROBE_SHARE));
    let (mut threshold, mut last_work, mut probe_limit) = (0, 0, Some(0));
    loop {
        heuristic.improve(last_work)?;
        let Some(h) = heuristic.start_estimate() else { return Ok(search.exhausted()) };
        threshold = threshold.max(h);
        if threshold > DEEPEST {
            return bfs::run(search, heuristic.cost, Want::One);
        }
        let shown = u64::from(threshold).saturating_mul(heuristic.cost);
        search.prove_at_least(shown);
        search.report(format!("threshold {shown}"));
        let is_shared = last_work >= control.threshold(PARALLEL_PASS);
        let parts =
            if is_shared { openings(heuristic, threshold) } else { vec![(Vec::new(), heuristic.first_context())] };
        let (lanes, mut pass) = (lanes(heuristic), Iteration::default());
        for parts in parts.chunks(parts.len().div_ceil(if search.rivals.is_some() { STRETCHES } else { 1 }).max(1)) {
            match search.give_way(search.expanded / control.threshold(STATES_FOR_A_UNIT)) {
                Err(Halt::Stopped(_)) if insists => control.check()?,
                result => result?,
            }
            let stretch = search_parts(heuristic, &*lanes, parts, threshold, control);
            search.expanded += stretch.expanded;
            control.check()?;
            pass = pass.then(stretch);
            if pass.solution.is_some() {
                break;
            }
        }
        drop(lanes);
        control.trace(|| format!("threshold {shown}  expanded {}", pass.expanded));
        if let Some(permutations) = pass.solution {
            let route = heuristic.route(&permutations)?;
            search.standing.best = None;
            return Ok(search.solved(route));
        }
        let Some(excess) = pass.least_excess else { return Ok(search.exhausted()) };
        (threshold, last_work) = (threshold + excess, pass.expanded);

        if let Some(limit) = probe_limit.filter(|&limit| search.expanded / probe_share > 2 * limit) {
            probe_limit = match bfs::probe(search, 2 * limit + FIRST_PROBE) {
                Ok(Probe::NoGoal) => return Ok(search.exhausted()),
                Ok(Probe::GoalAt(depth)) => {
                    threshold = threshold.max(depth.min(u64::from(DEEPEST) + 1) as u32);
                    None
                }
                Err(Halt::Stopped(Stop::Memory)) => None,
                Ok(Probe::Unsure) => Some(search.expanded / probe_share),
                Err(halt) => return Err(halt),
            };
        }
    }
}

fn lanes<'a>(heuristic: &'a PermutationHeuristic) -> Box<dyn Dive + 'a> {
    match (SlidingLanes::new(heuristic), heuristic.lane_count()) {
        (Some(sliding), _) => Box::new(sliding),
        (_, ..=8) => Box::new(heuristic.lanes::<8>()),
        (_, 9..=16) => Box::new(heuristic.lanes::<16>()),
        _ => Box::new(heuristic.lanes::<{ PermutationPuzzle::MOST_SLOTS }>()),
    }
}

/// If a limit stops it, what it gives is incomplete.
fn search_parts(
    heuristic: &PermutationHeuristic,
    lanes: &dyn Dive,
    parts: &[Opening],
    threshold: u32,
    control: &Control,
) -> Iteration {
    let (puzzle, pruning) = (heuristic.puzzle, heuristic.pruning);
    let (next_part, solved_part) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let work = |_| {
        let mut done = Vec::new();
        loop {
            let part = next_part.fetch_add(1, Relaxed);
            let is_needless = &|| control.check().is_err() || solved_part.load(Relaxed) < part;
            let Some((opening, context)) = parts.get(part).filter(|_| !is_needless()) else {
                return done;
            };
            let mut board = heuristic.start();
            opening.iter().for_each(|&permutation| puzzle.play(permutation, &mut board));
            let mut descent = Descent {
                puzzle,
                pruning,
                board,
                is_needless,
                expanded: 0,
                least_excess: u32::MAX,
                way_back: Vec::new(),
            };
            let left = threshold - opening.len() as u32;
            let is_solved = puzzle.is_goal(&board) || lanes.dive(&mut descent, *context, left) == Flow::Solved;
            if is_solved {
                solved_part.fetch_min(part, Relaxed);
            }
            let Descent { expanded, least_excess, way_back, .. } = descent;
            let solution = is_solved.then(|| opening.iter().copied().chain(way_back.into_iter().rev()).collect());
            let least_excess = Some(least_excess).filter(|&excess| excess < u32::MAX);
            done.push((part, Iteration { solution, least_excess, expanded }));
        }
    };
    let threads = rayon::current_num_threads().min(parts.len());
    let mut done: Vec<(usize, Iteration)> = (0..threads).into_par_iter().flat_map_iter(work).collect();
    done.sort_unstable_by_key(|&(part, _)| part);
    done.into_iter().map(|(_, part)| part).fold(Iteration::default(), Iteration::then)
}

/// All sequences of some length that pruning allows, in order.
fn openings(heuristic: &PermutationHeuristic, threshold: u32) -> Vec<Opening> {
    let mut openings = vec![(Vec::new(), heuristic.first_context())];
    for _ in 0..threshold / 2 {
        if openings.len() >= PARTS {
            break;
        }
        let longer = openings.iter().flat_map(|(opening, context)| {
            let next_moves = heuristic.pruning.next_moves(*context).iter();
            next_moves.map(move |next| ([&opening[..], &[next.permutation]].concat(), next.context))
        });
        openings = longer.collect();
    }
    openings
}
