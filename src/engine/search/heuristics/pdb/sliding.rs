//! Pattern databases where each move exchanges a token with the pivot, as in the 15-puzzle.
//!
//! The pivot's moves among tokens outside the pattern are free, so all the slots that it can reach are one state of the
//! search. A table keeps only the least distance over the pivot's slots (Korf and Felner, 2002), and has room for one
//! token more.

use itertools::Itertools;

use super::abstraction::Abstraction;
use super::database::{DEAD_END, PatternDatabase, goal_indices};
use crate::control::{Control, Stop};
use crate::engine::search::heuristics::permutation::{Permutation, PermutationPuzzle};
use crate::util::ones;

/// A set of slots.
type Region = u32;

/// The states of a layer are filed by the high bits of their index, so that those done together lie near in memory.
const BUCKET_BITS: u32 = 15;

#[derive(Clone)]
pub struct SlidingBoard {
    slots: u32,
    /// In units.
    cost: u8,
    /// For each slot, those that the pivot can go to.
    onward: Vec<Region>,
    /// For each byte of a region and its value, the slots from which the pivot can come there.
    origins: Box<[[Region; 256]; 4]>,
}

impl SlidingBoard {
    pub fn of(abstraction: &Abstraction, puzzle: &PermutationPuzzle) -> Option<Self> {
        let is_swap = |it: &Permutation| it.carries.len() == 2 && it.pivot[0] != it.pivot[1];
        let is_anywhere = |slots: &Vec<u8>| slots.iter().copied().eq(0..puzzle.slots as u8);
        let cost = abstraction.moves.iter().map(|step| step.cost).all_equal_value().ok().filter(|&cost| cost > 0)?;
        if puzzle.slots > Region::BITS as usize
            || !puzzle.permutations.iter().all(is_swap)
            || !puzzle.slots_of.iter().all(is_anywhere)
        {
            return None;
        }
        let (mut onward, mut origins) = (vec![0; puzzle.slots], Box::new([[0; 256]; 4]));
        for [from, to] in puzzle.permutations.iter().map(|permutation| permutation.pivot.map(usize::from)) {
            onward[from] |= 1 << to;
            (0..256).filter(|byte| byte >> (to % 8) & 1 == 1).for_each(|byte| origins[to / 8][byte] |= 1 << from);
        }
        Some(Self { slots: puzzle.slots as u32, cost, onward, origins })
    }

    /// The slots from which the pivot can come to `region` through those that are `free`.
    #[inline]
    fn flood(&self, mut region: Region, free: Region) -> Region {
        loop {
            let bytes = self.origins.iter().zip(region.to_le_bytes());
            let wider = free & bytes.fold(region, |all, (origins, byte)| all | origins[byte as usize]);
            if wider == region {
                return region;
            }
            region = wider;
        }
    }

    /// `kinds` has the kind of each token, and not the pivot's.
    pub fn table(
        &self,
        abstraction: &Abstraction,
        kinds: &[usize],
        control: &Control,
    ) -> Result<PatternDatabase, Stop> {
        let strides = (0..kinds.len() as u32).map(|digit| self.slots.pow(digit)).collect_vec();
        let entries = self.slots.pow(kinds.len() as u32) as usize;
        control.room_for(6 * entries as u64)?;
        let (mut distances, mut seen) = (vec![DEAD_END; entries], vec![0 as Region; entries]);
        let mut next = vec![Vec::<(u32, Region)>::new(); (entries >> BUCKET_BITS) + 1];
        let mut tokens = vec![0; kinds.len()];
        let reciprocal = u64::MAX / u64::from(self.slots) + 1;
        // Gives the slots that no token of the pattern has.
        let decode = |mut index: u32, tokens: &mut [u32]| {
            tokens.iter_mut().fold(Region::MAX, |free, slot| {
                let rest = ((u128::from(index) * u128::from(reciprocal)) >> 64) as u32;
                (*slot, index) = (index - rest * self.slots, rest);
                free & !(1 << *slot)
            })
        };
        for case in abstraction.goal_cases() {
            let homes = abstraction
                .pivot
                .iter()
                .flat_map(|&pivot| abstraction.kinds[pivot].goals[case].iter().positions(|&is| is));
            let homes = homes.fold(0, |all, slot| all | 1 << slot);
            for index in goal_indices(abstraction, case, kinds, &strides, control)? {
                let free = decode(index, &mut tokens);
                let region = self.flood(homes & free, free) & !seen[index as usize];
                if region != 0 {
                    (distances[index as usize], seen[index as usize]) = (0, seen[index as usize] | region);
                    next[index as usize >> BUCKET_BITS].push((index, region));
                }
            }
        }
        let mut distance = 0_u8;
        while next.iter().any(|bucket| !bucket.is_empty()) {
            distance = distance.saturating_add(self.cost).min(DEAD_END - 1);
            for bucket in next.iter_mut().map(std::mem::take).collect_vec() {
                control.check()?;
                for (index, region) in bucket {
                    let free = decode(index, &mut tokens);
                    for (&slot, &stride) in tokens.iter().zip(&strides) {
                        for origin in ones(self.onward[slot as usize] & region) {
                            let before = index.wrapping_add((origin as u32).wrapping_sub(slot).wrapping_mul(stride));
                            let known = &mut seen[before as usize];
                            if *known >> slot & 1 == 1 {
                                continue;
                            }
                            if *known == 0 {
                                distances[before as usize] = distance;
                            }
                            let region = self.flood(1 << slot, free ^ 1 << slot ^ 1 << origin) & !*known;
                            *known |= region;
                            next[before as usize >> BUCKET_BITS].push((before, region));
                        }
                    }
                }
            }
        }
        Ok(PatternDatabase::new(distances, strides))
    }
}
