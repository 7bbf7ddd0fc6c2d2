//! Feature space search (Shoham and Schaeffer, "The FESS Algorithm", 2020), from the start and from the goal until the
//! two meet. It finds some solution, however long.
//!
//! A move takes one crate any distance. Positions are filed in cells by how many crates are packed and how many regions
//! the floor has, and the cells take turns. A cell plays the move whose way from the start has the fewest moves that no
//! advisor chose.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Bound::{Excluded, Unbounded};

use itertools::Itertools;

use super::Pushing;
use super::deadlocks::{DeadlockScratch, Deadlocks};
use super::plan::{Hotspots, PackingOrder};
use super::trips::Trips;
use super::yard::{Place, Push};
use crate::control::{Control, Stop};
use crate::encode::packed::Step;
use crate::engine::search::table::StateTable;
use crate::util::ones;

/// The search from the start expands so many positions for each of the other's.
const FORWARD_SHARE: u64 = 2;
/// Memory is asked about each time that so many more moves are waiting.
const MOVES_BETWEEN_QUESTIONS: usize = 1 << 16;

/// The less of each the better, and the first counts most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Features {
    unpacked: u16,
    regions: u16,
    conflicts: u16,
    distance: u32,
}

type Cell = (u16, u16);

/// A move from a position, and what it leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    weight: u32,
    features: Features,
    parent: u32,
    from: Place,
    to: Place,
    end: Place,
}

/// Each advisor chooses the best of the moves that it accepts, given the features before and after.
const ADVISORS: [fn(Features, Features) -> bool; 3] = [
    |before, after| after.unpacked < before.unpacked,
    |before, after| after.regions < before.regions && after.unpacked <= before.unpacked,
    |before, after| {
        after.conflicts < before.conflicts && after.regions <= before.regions && after.unpacked <= before.unpacked
    },
];

/// A search that can be paused.
pub struct FeatureSpace<'a> {
    pushing: &'a Pushing,
    /// From the start, and from the goal.
    sides: [Side; 2],
}

struct Side {
    deadlocks: Deadlocks,
    order: PackingOrder,
    hotspots: Hotspots,
    /// A position is a bit for each place that has a crate, and then the least place that the walker can reach.
    positions: StateTable,
    /// A position where the search begins is its own.
    parents: Vec<u32>,
    cells: BTreeMap<Cell, BinaryHeap<Reverse<Candidate>>>,
    last_cell: Cell,
    expanded: u64,
    unasked: usize,
    trips: Trips,
    scratch: DeadlockScratch,
}

impl<'a> FeatureSpace<'a> {
    pub fn new(pushing: &'a Pushing, start: &[u64], control: &Control) -> Result<Self, Stop> {
        let yard = &pushing.deadlocks.yard;
        let ends = (0..yard.places() as Place).filter(|place| !yard.homes.contains(place));
        let back = Side::new(Deadlocks::new(yard.reversed()), ends, control)?;
        let ahead =
            Side::new(Deadlocks::new(back.deadlocks.yard.reversed()), [pushing.walker.get(start) as Place], control)?;
        Ok(Self { pushing, sides: [ahead, back] })
    }

    pub fn expanded(&self) -> u64 {
        self.sides[0].expanded + self.sides[1].expanded
    }

    pub fn has_more(&self) -> bool {
        self.sides.iter().all(|side| !side.cells.is_empty())
    }

    /// Plays one move. If the sides meet, it gives the pushes from the start to the goal.
    pub fn step(&mut self, control: &Control) -> Result<Option<Vec<Step>>, Stop> {
        let active = usize::from(self.sides[0].expanded >= FORWARD_SHARE * self.sides[1].expanded);
        let Some(number) = self.sides[active].step(control)? else { return Ok(None) };
        let Some(other) = self.sides[1 - active].positions.find(self.sides[active].positions.state(number)) else {
            return Ok(None);
        };
        let mut meeting = [number, other];
        meeting.rotate_left(active);
        let [ahead, back] = [0, 1].map(|side| self.sides[side].way_from(meeting[side]));
        let way = ahead.into_iter().rev().chain(back.into_iter().skip(1)).tuple_windows();
        let pushes = way.flat_map(|(before, after)| self.sides[0].pushes_between(before, after));
        Ok(Some(pushes.map(|push| self.pushing.steps[&push]).collect()))
    }
}

impl Side {
    fn new(deadlocks: Deadlocks, walkers: impl IntoIterator<Item = Place>, control: &Control) -> Result<Self, Stop> {
        let (yard, (parents, cells, last_cell, trips, scratch)) = (&deadlocks.yard, Default::default());
        let (order, crates) = (PackingOrder::new(yard), yard.crates.clone());
        let hotspots = Hotspots::new(yard, &order, |place| deadlocks.is_live(place));
        let positions = StateTable::new(yard.places().div_ceil(64) + 1);
        let mut side = Self {
            deadlocks,
            order,
            hotspots,
            positions,
            parents,
            cells,
            last_cell,
            expanded: 0,
            unasked: 0,
            trips,
            scratch,
        };
        for walker in walkers {
            if let Some(number) = side.add(&crates, walker, side.parents.len() as u32, control)? {
                side.expand(number, &crates, walker, 0, control)?;
            }
        }
        Ok(side)
    }

    fn position(&self, crates: &[Place], walker: Place) -> Vec<u64> {
        let (yard, mut position, mut region) = (&self.deadlocks.yard, vec![0; self.positions.words() - 1], Vec::new());
        crates.iter().for_each(|&place| position[place as usize / 64] |= 1 << (place % 64));
        yard.flood(walker, &mut yard.clear_of(crates), &mut region);
        position.push(region.into_iter().fold(walker, Place::min).into());
        position
    }

    /// The position's number, if it is new.
    fn add(&mut self, crates: &[Place], walker: Place, parent: u32, control: &Control) -> Result<Option<usize>, Stop> {
        self.positions.reserve(1, control)?;
        let (number, is_new) = self.positions.insert(&self.position(crates, walker));
        self.parents.resize(self.positions.len(), parent);
        Ok(is_new.then_some(number))
    }

    /// Plays the best move of the next cell, and gives the position if it is new.
    fn step(&mut self, control: &Control) -> Result<Option<usize>, Stop> {
        let mut cells = self.cells.range((Excluded(self.last_cell), Unbounded)).chain(&self.cells);
        let Some((&cell, _)) = cells.next() else { return Ok(None) };
        let Some(Reverse(chosen)) = self.cells.get_mut(&cell).and_then(BinaryHeap::pop) else {
            self.cells.remove(&cell);
            return Ok(None);
        };
        let crates = moved(&crates_of(self.positions.state(chosen.parent as usize)), chosen.from, chosen.to);
        let Some(number) = self.add(&crates, chosen.end, chosen.parent, control)? else { return Ok(None) };
        let Self { deadlocks, scratch, .. } = self;
        if !deadlocks.has_frozen_stray(&crates, scratch) && !deadlocks.has_dead_corral(&crates, chosen.end, scratch) {
            self.last_cell = cell;
            self.expand(number, &crates, chosen.end, chosen.weight, control)?;
        }
        Ok(Some(number))
    }

    fn expand(
        &mut self,
        number: usize,
        crates: &[Place],
        walker: Place,
        weight: u32,
        control: &Control,
    ) -> Result<(), Stop> {
        self.expanded += 1;
        let (own, mut candidates) = self.moves(number as u32, crates, walker, weight + 1);
        for accepts in ADVISORS {
            let accepted = candidates.iter_mut().filter(|it| accepts(own, it.features)).sorted_by_key(|it| it.features);
            let mut viable = accepted
                .filter(|it| !self.deadlocks.has_frozen_stray(&moved(crates, it.from, it.to), &mut self.scratch));
            viable.next().into_iter().for_each(|chosen| chosen.weight = weight);
        }
        self.unasked += candidates.len();
        if self.unasked > MOVES_BETWEEN_QUESTIONS {
            control.room_for((2 * std::mem::take(&mut self.unasked) * size_of::<Candidate>()) as u64)?;
        }
        self.cells.entry((own.unpacked, own.regions)).or_default().extend(candidates.into_iter().map(Reverse));
        control.check()
    }

    /// The position's features, and every move from it.
    fn moves(&mut self, parent: u32, crates: &[Place], walker: Place, weight: u32) -> (Features, Vec<Candidate>) {
        let Self { deadlocks, order, hotspots, trips, .. } = self;
        let (yard, mut tally) = (&deadlocks.yard, order.tally(crates));
        let (mut is_clear, mut region) = (yard.clear_of(crates), Vec::new());
        let mut is_shut = is_clear.clone();
        yard.flood(walker, &mut is_shut, &mut region);
        let can_push =
            |push: &Push| is_clear[push.stand as usize] && !is_shut[push.stand as usize] && deadlocks.is_live(push.to);
        let movable =
            crates.iter().filter(|&&from| yard.pushes[yard.pushes_from(from)].iter().any(can_push)).collect_vec();
        let mut regions = 1;
        while let Some(place) = is_shut.iter().position(|&is_shut| is_shut) {
            yard.flood(place as Place, &mut is_shut, &mut region);
            regions += 1;
        }
        let unpacked = |tally: &[usize], place| (crates.len() - order.packed_with(tally, place)) as u16;
        let conflicts = crates.iter().map(|&place| hotspots.conflicts(place, crates)).sum::<usize>() / 2;
        let distance = crates.iter().map(|&place| deadlocks.distance(place)).sum();
        let own = Features { unpacked: unpacked(&tally, None), regions, conflicts: conflicts as u16, distance };

        let mut candidates = Vec::new();
        for &from in movable {
            is_clear[from as usize] = true;
            trips.find(yard, &is_clear, from, Some(walker), |place| deadlocks.is_live(place));
            is_clear[from as usize] = false;
            let others = crates.iter().copied().filter(|&place| place != from).collect_vec();
            let conflicts = conflicts - hotspots.conflicts(from, &others);
            order.stage(from).into_iter().for_each(|stage| tally[stage] -= 1);
            candidates.extend(trips.found.iter().map(|trip| {
                let Push { to, end, .. } = yard.pushes[trip.push];
                let features = Features {
                    unpacked: unpacked(&tally, Some(to)),
                    regions: trips.regions_with(yard, to) as u16,
                    conflicts: (conflicts + hotspots.conflicts(to, &others)) as u16,
                    distance: distance - deadlocks.distance(from) + deadlocks.distance(to),
                };
                Candidate { weight, features, parent, from, to, end }
            }));
            order.stage(from).into_iter().for_each(|stage| tally[stage] += 1);
        }
        (own, candidates)
    }

    /// The position and those that led to it.
    fn way_from(&self, number: usize) -> Vec<&[u64]> {
        let back = |&at: &usize| Some(self.parents[at] as usize).filter(|&parent| parent != at);
        std::iter::successors(Some(number), back).map(|at| self.positions.state(at)).collect()
    }

    fn pushes_between(&self, before: &[u64], after: &[u64]) -> Vec<Push> {
        let (yard, crates, later) = (&self.deadlocks.yard, crates_of(before), crates_of(after));
        let (walker, mut trips) = (before[before.len() - 1] as Place, Trips::default());
        // A crate that comes back to its place, with the walker on another side, can be any of them.
        let way_of = |&from: &Place| {
            let others = crates.iter().copied().filter(|&place| place != from).collect_vec();
            others.iter().all(|place| later.contains(place)).then_some(())?;
            trips.find(yard, &yard.clear_of(&others), from, Some(walker), |_| true);
            let arrives = |push: Push| {
                later.contains(&push.to) && self.position(&moved(&crates, from, push.to), push.end) == after
            };
            let last = trips.found.iter().find(|trip| arrives(yard.pushes[trip.push]))?;
            let back = std::iter::successors(Some(last), |trip| Some(&trips.found[trip.before?]));
            Some(back.map(|trip| yard.pushes[trip.push]).collect_vec())
        };
        crates.iter().find_map(way_of).expect("the search made this move").into_iter().rev().collect()
    }
}

fn crates_of(position: &[u64]) -> Vec<Place> {
    let words = position[..position.len() - 1].iter().enumerate();
    words.flat_map(|(word, &bits)| ones(bits).map(move |bit| (64 * word + bit) as Place)).collect()
}

fn moved(crates: &[Place], from: Place, to: Place) -> Vec<Place> {
    crates.iter().map(|&place| if place == from { to } else { place }).collect()
}
