//! The same pass where a move slides one token into the pivot's slot, and so changes one entry of each sum.

use super::diver::{Descent, Dive, Flow};
use crate::engine::search::heuristics::permutation::{PermutationHeuristic, PermutationPuzzle, TokenBoard};

const SLOTS: usize = 32;
/// The sums that are looked up: as a rule, of the board and of its mirror image.
const SUMS: usize = 2;
/// So many moves are looked up before any is judged, so that their cache misses overlap.
const AT_ONCE: usize = 4;

/// A token's part in one sum.
#[derive(Clone, Copy)]
struct Share<'a> {
    /// Its table's place in the sum.
    lane: usize,
    table: &'a [u8],
    /// What it adds to the index in each slot.
    weights: [u32; SLOTS],
}

pub struct SlidingLanes<'a> {
    shares: [[Share<'a>; SUMS]; SLOTS],
    /// For each permutation, the slot that the pivot goes to.
    targets: Vec<u8>,
}

/// An index into a table, and what stands there.
#[derive(Clone, Copy, Default)]
struct Entry {
    index: u32,
    distance: u32,
}

impl<'a> SlidingLanes<'a> {
    pub fn new(heuristic: &'a PermutationHeuristic) -> Option<Self> {
        let PermutationPuzzle { slots, permutations, .. } = heuristic.puzzle;
        let lanes = heuristic.has_sliding_tables().then(|| heuristic.lanes::<{ PermutationPuzzle::MOST_SLOTS }>())?;
        let share = |token: usize, sum: usize| {
            let weights = |lane| {
                std::array::from_fn(|slot| if slot.max(token) < *slots { lanes.weight(token, slot)[lane] } else { 0 })
            };
            let sum = lanes.sums.get(sum).or(lanes.sums.first()).cloned().unwrap_or_default();
            match sum.enumerate().find(|&(_, lane)| weights(lane) != [0; SLOTS]) {
                Some((place, lane)) => Share { lane: place, table: lanes.tables[lane], weights: weights(lane) },
                // The pivot has no table, so no sum comes to the last lane.
                None => Share { lane: SLOTS - 1, table: &[0], weights: [0; SLOTS] },
            }
        };
        let shares = std::array::from_fn(|token| std::array::from_fn(|sum| share(token, sum)));
        Some(Self { shares, targets: permutations.iter().map(|permutation| permutation.pivot[1]).collect() })
    }

    fn entries(&self, board: &TokenBoard) -> [[Entry; SLOTS]; SUMS] {
        std::array::from_fn(|sum| {
            let mut entries = [Entry::default(); SLOTS];
            let shares = || board[..SLOTS].iter().map(|&token| &self.shares[token as usize][sum]);
            shares().enumerate().for_each(|(slot, share)| entries[share.lane].index += share.weights[slot]);
            shares().for_each(|share| {
                entries[share.lane].distance = share.table[entries[share.lane].index as usize].into()
            });
            entries
        })
    }
}

impl Dive for SlidingLanes<'_> {
    fn dive(&self, descent: &mut Descent, context: u32, left: u32) -> Flow {
        let (entries, pivot) = (self.entries(&descent.board), descent.puzzle.pivot_slot(&descent.board));
        let sums = entries.map(|entries| entries.iter().map(|entry| entry.distance).sum());
        Slider { descent, lanes: self, entries }.descend(context, pivot, sums, left)
    }
}

struct Slider<'d, 'a> {
    descent: &'d mut Descent<'a>,
    lanes: &'d SlidingLanes<'d>,
    entries: [[Entry; SLOTS]; SUMS],
}

impl Slider<'_, '_> {
    fn descend(&mut self, context: u32, pivot: usize, sums: [u32; SUMS], left: u32) -> Flow {
        if self.descent.tick() {
            return Flow::Abandoned;
        }
        let (lanes, pivot) = (self.lanes, pivot % SLOTS);
        for next_moves in self.descent.pruning.next_moves(context).chunks(AT_ONCE) {
            let (mut children, mut count) = ([Child::default(); AT_ONCE], 0);
            for (at, next) in next_moves.iter().enumerate() {
                let from = lanes.targets[next.permutation as usize] as usize % SLOTS;
                let mut child = Child { at, from, sums, ..Child::default() };
                for (sum, share) in lanes.shares[self.descent.board[from] as usize % SLOTS].iter().enumerate() {
                    let old = self.entries[sum][share.lane % SLOTS];
                    let index = old.index + share.weights[pivot] - share.weights[from];
                    child.entries[sum] = Entry { index, distance: share.table[index as usize].into() };
                    child.sums[sum] = sums[sum] + child.entries[sum].distance - old.distance;
                }
                // No branch waits for the tables here.
                let (h, least) = (child.h(), &mut self.descent.least_excess);
                *least = (*least).min(h.wrapping_sub(left).saturating_add(1) | u32::from(h < left).wrapping_neg());
                children[count % AT_ONCE] = child;
                count += usize::from(h < left);
            }
            for child in &mut children[..count] {
                let next = next_moves[child.at];
                let shares = &lanes.shares[self.descent.board[child.from % SLOTS] as usize % SLOTS];
                self.exchange(child, pivot, shares);
                let is_goal = child.h() == 0 && self.descent.puzzle.is_goal(&self.descent.board);
                let flow =
                    if is_goal { Flow::Solved } else { self.descend(next.context, child.from, child.sums, left - 1) };
                if flow != Flow::Exhausted {
                    self.descent.way_back.push(next.permutation);
                    return flow;
                }
                self.exchange(child, pivot, shares);
            }
        }
        Flow::Exhausted
    }

    /// Plays the child's move, or takes it back.
    #[inline(always)]
    fn exchange(&mut self, child: &mut Child, pivot: usize, shares: &[Share; SUMS]) {
        self.descent.board.swap(child.from % SLOTS, pivot);
        for ((entries, share), entry) in self.entries.iter_mut().zip(shares).zip(&mut child.entries) {
            std::mem::swap(&mut entries[share.lane % SLOTS], entry);
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Child {
    /// Its move's place among those at hand, and the slot of the token that slides.
    at: usize,
    from: usize,
    entries: [Entry; SUMS],
    sums: [u32; SUMS],
}

impl Child {
    #[inline]
    fn h(&self) -> u32 {
        self.sums.into_iter().fold(0, u32::max)
    }
}
