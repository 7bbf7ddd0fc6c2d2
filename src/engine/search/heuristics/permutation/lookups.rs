//! One run's view of a `PermutationPuzzle`: its start, its move pruning, and pattern databases whose indices are
//! updated move by move. Mirror images are looked up too, as by Culberson and Schaeffer.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};

use itertools::Itertools;

use super::move_pruning::MovePruning;
use super::puzzle::{PermutationPuzzle, TokenBoard};
use crate::control::{Halt, Stop};
use crate::encode::packed::{Packed, Step, Successors};
use crate::engine::search::heuristics::DOUBT;
use crate::engine::search::heuristics::pdb::abstraction::Place;
use crate::engine::search::heuristics::pdb::collection::{Lookup, PdbCollection, PdbSeries};
use crate::engine::search::heuristics::pdb::locator::Locator;
use crate::technique::{Technique, Threshold};

/// How many entries of a table take as long to fill as one state takes to expand.
const ENTRIES_FOR_A_STATE: Threshold<u64> = Threshold { usual: 2, lowered: 200 };
/// Sequences tried for pruning, in a short search and in a long one, and the work after which a search is long.
const SEQUENCES: [usize; 2] = [400, 60_000];
const LONG_SEARCH: Threshold<u64> = Threshold { usual: 300_000, lowered: 100 };
/// Each view costs a look-up in every table, and each lane an addition for every token that moves.
const MOST_MIRRORS: usize = 3;
const MOST_LANES: usize = 16;
/// The next pass will take about this many times as long as the last, so tables may count on that work.
const NEXT_PASS: u64 = 3;
/// How many sums are looked up whatever the first one says.
const EAGER_SUMS: usize = 2;

pub struct PermutationHeuristic<'a> {
    packed: &'a Packed<'a>,
    locator: &'a Locator,
    series: &'a PdbSeries,
    pub puzzle: &'a PermutationPuzzle,
    pub pruning: &'a MovePruning,
    collection: Arc<PdbCollection>,
    can_grow: bool,
    /// Maps of slots and of tokens, the identity first.
    views: Vec<(Vec<u8>, Vec<u8>)>,
    places: Vec<Place>,
    /// Of every move.
    pub cost: u64,
}

impl<'a> PermutationHeuristic<'a> {
    pub fn new(
        packed: &'a Packed<'a>,
        locator: &'a Locator,
        series: &'a PdbSeries,
        puzzle: &'a PermutationPuzzle,
        cost: u64,
    ) -> Result<Self, Stop> {
        let mut places = Vec::new();
        locator.locate(&packed.start, &mut places);
        let identity = (0..puzzle.slots as u8).collect_vec();
        let mirrors = || Some(puzzle.mirrors(MOST_MIRRORS)).filter(|mirrors| !mirrors.is_empty());
        let mirrors = packed.control.attempt(Technique::MirrorLookups, mirrors).unwrap_or_default();
        let views = [(identity.clone(), identity)].into_iter().chain(mirrors).collect();
        let (pruning, collection) = (pruning(packed, series, puzzle, 0)?, series.first(packed.control)?);
        Ok(Self { packed, locator, series, puzzle, pruning, collection, can_grow: true, views, places, cost })
    }

    /// Takes tables as large as the work of all runs on this abstraction has earned, or another run has built.
    pub fn improve(&mut self, work: u64) -> Result<(), Stop> {
        let Self { series, packed, .. } = *self;

        let effort = series.pool(work) + NEXT_PASS * work;
        let entries = effort * packed.control.threshold(ENTRIES_FOR_A_STATE);
        if effort >= packed.control.threshold(LONG_SEARCH) {
            self.pruning = pruning(packed, series, self.puzzle, 1)?;
        }
        // Where gaps say more than the tables do, larger tables must wait longer.
        let doubt = if Some(self.start_by_gaps()) > self.collection.estimate(&self.places) { DOUBT } else { 1 };
        while let Some((level, price)) = self.collection.next.filter(|_| self.can_grow) {
            let builds = !series.is_built(level);
            if builds && (entries / doubt < price || series.is_building.swap(true, Acquire)) {
                break;
            }
            let above = series.above(&self.collection, packed.control);
            if builds {
                series.is_building.store(false, Release);
            }
            match above {
                Ok(Some(collection)) => self.collection = collection,
                Ok(None) | Err(Stop::Memory) => self.can_grow = false,
                Err(stop) => return Err(stop),
            }
            packed.control.trace(|| format!("tables now of {} tokens", self.collection.describe()));
        }
        Ok(())
    }

    /// Whether each move changes one entry of each sum.
    pub fn has_sliding_tables(&self) -> bool {
        self.collection.is_sliding
    }

    pub fn start(&self) -> TokenBoard {
        self.puzzle.board(&self.places)
    }

    pub fn first_context(&self) -> u32 {
        self.puzzle.pivot_slot(&self.start()) as u32
    }

    /// In moves.
    pub fn start_estimate(&self) -> Option<u32> {
        Some(self.collection.estimate(&self.places)?.max(self.start_by_gaps()))
    }

    fn start_by_gaps(&self) -> u32 {
        self.puzzle.gaps.as_ref().map_or(0, |gaps| gaps.moves(gaps.count(&self.start())))
    }

    /// Each sum of each view, as far as there are lanes for them. Tables of one token look the same in every view.
    fn sums(&self) -> impl Iterator<Item = (&(Vec<u8>, Vec<u8>), &[Lookup])> {
        let is_single = |lookup: &Lookup| {
            lookup.tokens.iter().filter(|&&token| Some(token as u8) != self.puzzle.pivot).count() <= 1
        };
        let views = if self.collection.sums.iter().flatten().all(is_single) { &self.views[..1] } else { &self.views };
        let sums = views.iter().flat_map(|view| self.collection.sums.iter().map(move |sum| (view, &sum[..])));
        sums.scan(0, |lanes, (view, sum)| {
            let is_first = *lanes == 0;
            *lanes += sum.len();
            (is_first || *lanes <= MOST_LANES).then_some((view, sum))
        })
    }

    pub fn lane_count(&self) -> usize {
        self.sums().map(|(_, sum)| sum.len()).sum()
    }

    /// `L` is at least `lane_count`.
    pub fn lanes<const L: usize>(&self) -> Lanes<'_, L> {
        let slots = self.puzzle.slots;
        let mut lanes = Lanes { slots, weights: vec![[0; L]; slots * slots], tables: [&[][..]; L], sums: Vec::new() };
        let mut lane = 0;
        for ((slot_images, token_images), sum) in self.sums() {
            for Lookup { table, tokens } in sum {
                for (token, slot) in (0..slots).cartesian_product(0..slots) {
                    let (seen_as, seen_at) = (token_images[token] as usize, slot_images[slot]);
                    let Some(digit) = tokens.iter().position(|&own| own == seen_as) else { continue };
                    let place = self.puzzle.slots_of[seen_as].iter().position(|&own| own == seen_at);
                    lanes.weights[token * slots + slot][lane] = place.unwrap_or(0) as u32 * table.strides[digit];
                }
                lanes.tables[lane] = &table.distances;
                lane += 1;
            }
            lanes.sums.push(lane - sum.len()..lane);
        }
        lanes
    }

    /// The moves that make these permutations from the start.
    pub fn route(&self, permutations: &[u16]) -> Result<Vec<Step>, Halt> {
        let kinds = self.series.abstraction.token_kinds();
        let (mut player, mut successors, mut places) = (self.packed.player(), Successors::default(), Vec::new());
        let (mut state, mut board, mut route) = (self.packed.start.clone(), self.start(), Vec::new());
        for &permutation in permutations {
            self.puzzle.play(permutation, &mut board);
            successors.clear();
            player.expand(&state, &mut successors)?;
            let arrives = |(_, next): &(Step, &[u64])| {
                self.locator.locate(next, &mut places);
                let there = self.puzzle.board(&places);
                (0..self.puzzle.slots).all(|slot| kinds.get(there[slot] as usize) == kinds.get(board[slot] as usize))
            };
            let (step, next) = successors.iter(state.len()).find(arrives).expect("every permutation is some move's");
            state.copy_from_slice(next);
            route.push(step);
        }
        Ok(route)
    }
}

fn pruning<'a>(
    packed: &Packed,
    series: &'a PdbSeries,
    puzzle: &PermutationPuzzle,
    size: usize,
) -> Result<&'a MovePruning, Stop> {
    let sequences = if packed.control.fires(Technique::MovePruning) { SEQUENCES[size] } else { 0 };
    if let Some(pruning) = series.prunings[size].get() {
        return Ok(pruning);
    }
    let pruning = MovePruning::new(puzzle, sequences, packed.control)?;
    Ok(series.prunings[size].get_or_init(|| pruning))
}

/// Look-ups side by side: a move updates the indices into all the tables with a few vector additions.
pub struct Lanes<'a, const L: usize> {
    slots: usize,
    /// What each token in each slot adds to each index.
    weights: Vec<[u32; L]>,
    pub tables: [&'a [u8]; L],
    /// The lanes of each sum.
    pub sums: Vec<Range<usize>>,
}

impl<const L: usize> Lanes<'_, L> {
    #[inline]
    pub fn weight(&self, token: usize, slot: usize) -> &[u32; L] {
        &self.weights[token * self.slots + slot]
    }

    pub fn index(&self, board: &TokenBoard) -> [u32; L] {
        std::array::from_fn(|lane| (0..self.slots).map(|slot| self.weight(board[slot].into(), slot)[lane]).sum())
    }

    /// The indices once these tokens of the board have been carried.
    #[inline]
    pub fn after(
        &self,
        index: &[u32; L],
        carries: impl Iterator<Item = (usize, usize)>,
        board: &TokenBoard,
    ) -> [u32; L] {
        let mut index = *index;
        for (from, to) in carries {
            let token = board[from % PermutationPuzzle::MOST_SLOTS].into();
            let (old, new) = (self.weight(token, from), self.weight(token, to));
            index = std::array::from_fn(|lane| index[lane].wrapping_add(new[lane]).wrapping_sub(old[lane]));
        }
        index
    }

    /// In moves, by the first sums. Nothing here branches on an entry, so many can be on their way from memory at once.
    #[inline]
    pub fn glance(&self, index: &[u32; L]) -> u32 {
        self.sums.iter().take(EAGER_SUMS).fold(0, |best, sum| best.max(self.sum(sum, index)))
    }

    /// Raises what `glance` gave by the other sums, and looks no further once it has `enough`.
    #[inline]
    pub fn estimate(&self, index: &[u32; L], glance: u32, enough: u32) -> u32 {
        let mut best = glance;
        for sum in self.sums.iter().skip(EAGER_SUMS) {
            if best >= enough {
                break;
            }
            best = best.max(self.sum(sum, index));
        }
        best
    }

    #[inline]
    fn sum(&self, lanes: &Range<usize>, index: &[u32; L]) -> u32 {
        lanes.clone().map(|lane| u32::from(self.tables[lane % L][index[lane % L] as usize])).sum()
    }
}
