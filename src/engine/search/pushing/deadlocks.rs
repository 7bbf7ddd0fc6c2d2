//! Positions from which the crates cannot all get home, seen in a few of the crates (Junghanns and Schaeffer, "Sokoban:
//! Enhancing General Single-Agent Search Methods Using Domain Knowledge", 2001). To leave crates out only makes it easier.

use std::collections::VecDeque;

use ahash::{AHashMap, AHashSet};
use smallvec::SmallVec;

use super::trips::Trips;
use super::yard::{Place, Yard};

/// The search of a corral gives up after so many positions.
const MOST_POSITIONS: usize = 200;
/// What is remembered is forgotten when it comes to so many entries.
const MOST_REMEMBERED: usize = 1 << 18;

const UNREACHABLE: u32 = u32::MAX;

/// Some crates in order, and then the least place that the walker can reach.
type Pattern = SmallVec<[Place; 12]>;

pub struct Deadlocks {
    pub yard: Yard,
    /// For each place, the pushes that take a lone crate from there to the nearest home.
    distances: Vec<u32>,
}

#[derive(Default)]
pub struct DeadlockScratch {
    is_frozen: Vec<bool>,
    frozen: Vec<Place>,
    is_left: Vec<bool>,
    region: Vec<Place>,
    corrals: AHashMap<Pattern, bool>,
}

impl Deadlocks {
    pub fn new(yard: Yard) -> Self {
        let (back, mut trips, is_clear) = (yard.reversed(), Trips::default(), yard.clear_of(&[]));
        let mut distances = vec![UNREACHABLE; yard.places()];
        for &home in &yard.homes {
            distances[home as usize] = 0;
            trips.find(&back, &is_clear, home, None, |_| true);
            for trip in &trips.found {
                let distance = &mut distances[back.pushes[trip.push].to as usize];
                *distance = trip.length.min(*distance);
            }
        }
        Self { yard, distances }
    }

    #[inline]
    pub fn is_live(&self, place: Place) -> bool {
        self.distances[place as usize] != UNREACHABLE
    }

    #[inline]
    pub fn is_home(&self, place: Place) -> bool {
        self.distances[place as usize] == 0
    }

    /// 0 where it has no way home.
    pub fn distance(&self, place: Place) -> u32 {
        if self.is_live(place) { self.distances[place as usize] } else { 0 }
    }

    /// Whether some crates block each other for ever, and one of those is not home.
    pub fn has_frozen_stray(&self, crates: &[Place], scratch: &mut DeadlockScratch) -> bool {
        let DeadlockScratch { is_frozen, frozen, .. } = scratch;
        is_frozen.resize(self.yard.places(), false);
        frozen.drain(..).for_each(|place| is_frozen[place as usize] = false);
        frozen.extend(crates);
        crates.iter().for_each(|&place| is_frozen[place as usize] = true);
        loop {
            let before = frozen.len();
            frozen.retain(|&place| {
                is_frozen[place as usize] = false;
                let stays = self.yard.pushes[self.yard.pushes_from(place)].iter().all(|push| {
                    is_frozen[push.to as usize]
                        | is_frozen[push.stand as usize]
                        | is_frozen[push.end as usize]
                        | !self.is_live(push.to)
                });
                is_frozen[place as usize] = stays;
                stays
            });
            if frozen.len() == before {
                return frozen.iter().any(|&place| !self.is_home(place));
            }
        }
    }

    /// Whether the crates round some floor that the walker cannot reach can neither open it nor get home.
    pub fn has_dead_corral(&self, crates: &[Place], walker: Place, scratch: &mut DeadlockScratch) -> bool {
        let yard = &self.yard;
        let (mut is_shut, mut corral) = (yard.clear_of(crates), Vec::new());
        let is_clear = is_shut.clone();
        yard.flood(walker, &mut is_shut, &mut corral);
        let mut is_fenced = vec![false; yard.places()];
        for &first in crates.iter().flat_map(|&place| &yard.neighbours[place as usize]) {
            if !is_shut[first as usize] {
                continue;
            }
            yard.flood(first, &mut is_shut, &mut corral);
            let mut fence = Pattern::new();
            let mut add_beside = |place: Place, fence: &mut Pattern| {
                let beside = yard.neighbours[place as usize].iter().copied().filter(|&next| !is_clear[next as usize]);
                fence.extend(beside.filter(|&next| !std::mem::replace(&mut is_fenced[next as usize], true)));
            };
            corral.iter().for_each(|&place| add_beside(place, &mut fence));
            (0..fence.len()).for_each(|at| add_beside(fence[at], &mut fence));
            fence.iter().for_each(|&place| is_fenced[place as usize] = false);
            if fence.iter().all(|&place| self.is_home(place)) {
                continue;
            }
            let pattern = self.pattern(fence, walker, scratch);
            let is_dead =
                scratch.corrals.get(&pattern).copied().unwrap_or_else(|| self.stays_shut(&pattern, &corral, scratch));
            if scratch.corrals.len() == MOST_REMEMBERED {
                scratch.corrals.clear();
            }
            scratch.corrals.insert(pattern, is_dead);
            if is_dead {
                return true;
            }
        }
        false
    }

    /// It leaves the walker's region in `scratch`, and in `is_left` the clear places outside that.
    fn pattern(&self, mut crates: Pattern, walker: Place, scratch: &mut DeadlockScratch) -> Pattern {
        let DeadlockScratch { is_left, region, .. } = scratch;
        is_left.clear();
        is_left.resize(self.yard.places(), true);
        crates.iter().for_each(|&place| is_left[place as usize] = false);
        self.yard.flood(walker, is_left, region);
        crates.sort_unstable();
        crates.push(region.iter().copied().fold(walker, Place::min));
        crates
    }

    fn stays_shut(&self, start: &Pattern, corral: &[Place], scratch: &mut DeadlockScratch) -> bool {
        let (mut open, mut seen) = (VecDeque::from([start.clone()]), AHashSet::new());
        while let Some(mut position) = open.pop_front() {
            let walker = position.pop().unwrap_or_default();
            let position = self.pattern(position, walker, scratch);
            let crates = &position[..position.len() - 1];
            if !seen.insert(position.clone()) {
                continue;
            }
            let is_reached =
                |place: Place, scratch: &DeadlockScratch| !scratch.is_left[place as usize] && !crates.contains(&place);
            let is_open = corral.iter().all(|&place| !scratch.is_left[place as usize])
                && corral.iter().any(|&place| is_reached(place, scratch));
            if is_open || seen.len() > MOST_POSITIONS || crates.iter().all(|&place| self.is_home(place)) {
                return false;
            }
            for (at, &from) in crates.iter().enumerate() {
                for push in &self.yard.pushes[self.yard.pushes_from(from)] {
                    let is_taken = |place: Place| place != from && crates.contains(&place);
                    if is_reached(push.stand, scratch)
                        && self.is_live(push.to)
                        && !is_taken(push.to)
                        && !is_taken(push.end)
                    {
                        let mut next = Pattern::from_slice(crates);
                        next[at] = push.to;
                        if !self.has_frozen_stray(&next, scratch) {
                            next.push(push.end);
                            open.push_back(next);
                        }
                    }
                }
            }
        }
        true
    }
}
