//! IDA* for moves that only permute tokens: one board, changed in place, and no memory of states.
//!
//! It finds the first cheapest sequence in the order of the moves, whatever the tables and however many threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::bfs::{self, Probe};
use super::heuristics::permutation::{
    Lanes, MovePruning, NextMove, PermutationHeuristic, PermutationPuzzle, TokenBoard,
};
use super::{Found, Search, StateSpace, Want};
use crate::control::{Control, Halt, Stop};
use crate::technique::Threshold;

/// A state takes nanoseconds, so a thread looks only this often whether its part is still needed.
const STATES_PER_LOOK: u64 = 1 << 10;
/// States in the first breadth-first probe: enough to see a puzzle that has hardly any.
const FIRST_PROBE: u64 = 16;
/// A pass is shared among threads once the last one took this many states, in about this many parts.
const PARALLEL_PASS: Threshold<u64> = Threshold { usual: 1 << 15, lowered: 8 };
const PARTS: usize = 1 << 10;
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
        // The pass to come is counted in, as it cannot be paused.
        match search.give_way(heuristic.work(search.expanded)) {
            Err(Halt::Stopped(_)) if insists => control.check()?,
            result => result?,
        }
        search.report(format!("threshold {shown}"));
        let is_shared = last_work >= control.threshold(PARALLEL_PASS);
        let pass = match heuristic.lane_count() {
            ..=8 => pass::<8>(heuristic, threshold, is_shared, control),
            9..=16 => pass::<16>(heuristic, threshold, is_shared, control),
            _ => pass::<{ PermutationPuzzle::MOST_SLOTS }>(heuristic, threshold, is_shared, control),
        };
        search.expanded += pass.expanded;
        control.check()?;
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

/// If a limit stops it, what it gives is incomplete.
fn pass<const L: usize>(
    heuristic: &PermutationHeuristic,
    threshold: u32,
    is_shared: bool,
    control: &Control,
) -> Iteration {
    let (puzzle, pruning, lanes) = (heuristic.puzzle, heuristic.pruning, heuristic.lanes::<L>());
    let (next_part, solved_part) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let parts = if is_shared { openings(heuristic, threshold) } else { vec![(Vec::new(), heuristic.first_context())] };
    let work = |_| {
        let mut done = Vec::new();
        loop {
            let part = next_part.fetch_add(1, Relaxed);
            let is_needless = || control.check().is_err() || solved_part.load(Relaxed) < part;
            let Some((opening, context)) = parts.get(part).filter(|_| !is_needless()) else {
                return done;
            };
            let mut board = heuristic.start();
            opening.iter().for_each(|&permutation| puzzle.play(permutation, &mut board));
            let (children, way_back, expanded) = Default::default();
            let (lanes, is_needless, least_excess) = (&lanes, &is_needless, u32::MAX);
            let mut diver =
                Diver { puzzle, pruning, lanes, board, children, is_needless, expanded, least_excess, way_back };
            let gaps = puzzle.gaps.as_ref().map_or(0, |gaps| gaps.count(&board));
            let (index, left) = (lanes.index(&board), threshold - opening.len() as u32);
            let is_solved = puzzle.is_goal(&board) || diver.descend(*context, &index, gaps, left) == Flow::Solved;
            if is_solved {
                solved_part.fetch_min(part, Relaxed);
            }
            let Diver { expanded, least_excess, way_back, .. } = diver;
            let solution = is_solved.then(|| opening.iter().copied().chain(way_back.into_iter().rev()).collect());
            let least_excess = Some(least_excess).filter(|&excess| excess < u32::MAX);
            done.push((part, Iteration { solution, least_excess, expanded }));
        }
    };
    let threads = if is_shared { rayon::current_num_threads() } else { 1 };
    let mut done: Vec<(usize, Iteration)> = (0..threads).into_par_iter().flat_map_iter(work).collect();
    done.sort_unstable_by_key(|&(part, _)| part);
    // What other threads did beyond the solution is not counted, so that the count does not depend on them.
    done.truncate(done.iter().position(|(_, pass)| pass.solution.is_some()).map_or(usize::MAX, |solved| solved + 1));
    let expanded = done.iter().map(|(_, pass)| pass.expanded).sum();
    let least_excess = done.iter().filter_map(|(_, pass)| pass.least_excess).min();
    Iteration { expanded, least_excess, solution: done.into_iter().find_map(|(_, pass)| pass.solution) }
}

/// All sequences of some length that pruning allows, in order, each with the context that it ends in.
fn openings(heuristic: &PermutationHeuristic, threshold: u32) -> Vec<(Vec<u16>, u32)> {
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Exhausted,
    Solved,
    Abandoned,
}

/// A move, and what is known of the board that it leads to.
#[derive(Clone, Copy)]
struct Prefetched<const L: usize> {
    next: NextMove,
    index: [u32; L],
    gaps: u32,
    h: u32,
}

struct Diver<'a, const L: usize> {
    puzzle: &'a PermutationPuzzle,
    pruning: &'a MovePruning,
    lanes: &'a Lanes<'a, L>,
    board: TokenBoard,
    /// Those of each board on the path.
    children: Vec<Prefetched<L>>,
    is_needless: &'a (dyn Fn() -> bool + Sync),
    expanded: u64,
    least_excess: u32,
    /// Once it is solved, the moves from the goal back.
    way_back: Vec<u16>,
}

impl<const L: usize> Diver<'_, L> {
    /// Looks for a goal within `left` moves of the board, which has `gaps` and lies at `index` in the tables.
    fn descend(&mut self, context: u32, index: &[u32; L], gaps: u32, left: u32) -> Flow {
        self.expanded += 1;
        if self.expanded.is_multiple_of(STATES_PER_LOOK) && (self.is_needless)() {
            return Flow::Abandoned;
        }
        let first = self.children.len();
        self.list_children(context, index, gaps, left);
        for at in first..self.children.len() {
            let Prefetched { next, index, gaps, h } = self.children[at];
            let h = self.lanes.estimate(&index, h, left);
            if h >= left {
                self.least_excess = self.least_excess.min(h + 1 - left);
                continue;
            }
            self.puzzle.play(next.permutation, &mut self.board);
            let is_goal = h == 0 && self.puzzle.is_goal(&self.board);
            let flow = if is_goal { Flow::Solved } else { self.descend(next.context, &index, gaps, left - 1) };
            if flow != Flow::Exhausted {
                self.way_back.push(next.permutation);
                return flow;
            }
            self.puzzle.undo(next.permutation, &mut self.board);
        }
        self.children.truncate(first);
        Flow::Exhausted
    }

    /// All are looked up before any is judged, so that their cache misses overlap.
    #[inline(always)]
    fn list_children(&mut self, context: u32, index: &[u32; L], gaps_before: u32, left: u32) {
        for &next in self.pruning.next_moves(context) {
            let mut gaps = 0;
            if let Some(counter) = &self.puzzle.gaps {
                gaps = counter.after(gaps_before, next.permutation, &self.board);
                if let Some(excess @ 1..) = (counter.moves(gaps) + 1).checked_sub(left) {
                    self.least_excess = self.least_excess.min(excess);
                    continue;
                }
            }
            let index = self.lanes.after(index, self.puzzle.carries(next.permutation), &self.board);
            self.children.push(Prefetched { next, index, gaps, h: self.lanes.glance(&index) });
        }
    }
}
