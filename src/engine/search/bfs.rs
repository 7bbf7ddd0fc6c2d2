//! Breadth-first search, a layer at a time on every thread.
//!
//! States are dealt to shards by their hash. Threads expand stretches of a layer into outboxes, then each shard takes
//! its share from the outboxes in order, so no two threads write one place and the order never depends on them.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::table::StateTable;
use super::{CostMap, Found, Route, Search, StateSpace, Want, costs_overflow};
use crate::control::{Control, Halt, Stop};
use crate::encode::packed::Successors;
use crate::technique::{Technique, Threshold};
use crate::util::words::add;
use crate::util::{hash, parallel};

/// A small layer takes less time than a report of it.
const LAYERS_PER_REPORT: u64 = 256;
/// So many states take as long here as one does in a best-first search.
const STATES_FOR_A_UNIT: u64 = 4;
/// Fixed, since the order of the states depends on them, and enough to keep many threads busy.
const SHARDS: usize = 32;
const OUTBOXES: usize = 16;
/// About how many words an outbox is filled with at a time.
const OUTBOX_WORDS: usize = 1 << 16;
/// Smaller layers are not worth waking another thread for.
const PARALLEL_LAYER: Threshold<usize> = Threshold { usual: 1 << 11, lowered: 16 };

/// What is kept beside each state.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keep {
    Parent,
    Depth,
    /// How many shortest sequences lead to it, while it is in the newest layer.
    Ways,
    /// How many sequences of any kind do. Earlier layers are forgotten.
    Walks,
}

struct BfsShard {
    table: StateTable,
    /// The parent's address or the depth of each state.
    marks: Vec<u32>,
    /// The first state of the layer that is being filled, and the counts of those from there on.
    first_new: usize,
    ways: Vec<u64>,
}

#[derive(Default)]
struct BfsLayer {
    states: Vec<u64>,
    /// For each state, its number within its shard times `SHARDS`, plus the shard.
    addresses: Vec<u32>,
    /// `limbs` words for each state, the least significant first.
    ways: Vec<u64>,
    limbs: usize,
}

struct Outbox<S: StateSpace> {
    cursor: S::Cursor,
    successors: Successors,
    /// For each shard, records of a place in the layer followed by a successor of the state there.
    mail: [Vec<u64>; SHARDS],
}

struct BreadthFirst<'s, 'a, S: StateSpace> {
    search: &'s mut Search<'a, S>,
    keep: Keep,
    /// Counts are kept as their remainders by this, in one limb.
    modulus: Option<u64>,
    takes_turns: bool,
    words: usize,
    depth: u64,
    layer: BfsLayer,
    shards: Vec<BfsShard>,
    outboxes: Vec<Outbox<S>>,
    /// Words of mail for each state, in the last batch.
    mail_rate: usize,
}

/// A cheapest sequence or all of them, where every move costs `cost`, which is not 0.
pub fn run(search: &mut Search<impl StateSpace>, cost: u64, want: Want) -> Result<Found, Halt> {
    let mut bfs = BreadthFirst::new(search, if want == Want::One { Keep::Parent } else { Keep::Depth })?;
    bfs.takes_turns = true;
    let Some(goals) = bfs.reach_goals(cost)? else { return Ok(search.exhausted()) };
    if want == Want::One {
        let route = bfs.route_to(bfs.layer.addresses[goals[0]])?;
        return Ok(search.solved(route));
    }
    let firsts = bfs.shards.iter().scan(0, |total, shard| Some(std::mem::replace(total, *total + shard.table.len())));
    let depths = Depths { firsts: firsts.collect(), shards: bfs.shards, cost };
    Ok(Found::All(bfs.depth * cost, Box::new(depths)))
}

/// How many cheapest sequences there are, where every move costs `cost`, which is not 0.
pub fn count(search: &mut Search<impl StateSpace>, cost: u64, modulus: Option<u64>) -> Result<BigUint, Halt> {
    // Where no state can come back in a later layer, every walk is a shortest one.
    let is_graded = search.space.is_graded() && search.control.fires(Technique::GradedLayers);
    let keep = if is_graded { Keep::Walks } else { Keep::Ways };
    let mut bfs = BreadthFirst { modulus, ..BreadthFirst::new(search, keep)? };
    let goals = bfs.reach_goals(cost)?.unwrap_or_default();
    Ok(bfs.layer.total_ways(goals))
}

/// How many sequences of exactly `length` moves end at a goal.
pub fn count_after(
    search: &mut Search<impl StateSpace>,
    lengths: RangeInclusive<u64>,
    modulus: Option<u64>,
) -> Result<Vec<BigUint>, Halt> {
    let mut bfs = BreadthFirst { modulus, ..BreadthFirst::new(search, Keep::Walks)? };
    let count = |length| {
        while bfs.depth < length && !bfs.layer.addresses.is_empty() {
            bfs.advance()?;
        }
        let goals = bfs.goals()?;
        Ok(bfs.layer.total_ways(goals))
    };
    lengths.map(count).collect()
}

/// Adds the number of states at each number of moves to `sizes` as it goes, and gives the way to a farthest one.
pub fn explore(search: &mut Search<impl StateSpace>, sizes: &mut Vec<u64>) -> Result<Route, Halt> {
    let (space, mut cursor) = (search.space, search.space.cursor(false));
    let mut bfs = BreadthFirst::new(search, Keep::Parent)?;
    let mut farthest = 0;
    while let Some(&first) = bfs.layer.addresses.first() {
        sizes.push(bfs.layer.states.chunks(bfs.words).map(|state| space.orbit_size(&mut cursor, state)).sum());
        farthest = first;
        bfs.advance()?;
    }
    bfs.route_to(farthest)
}

pub enum Probe {
    GoalAt(u64),
    NoGoal,
    Unsure,
}

/// How many moves away the nearest goal is, if about `limit` states are enough to tell.
pub fn probe(search: &mut Search<impl StateSpace>, limit: u64) -> Result<Probe, Halt> {
    let last = search.expanded + limit;
    let mut bfs = BreadthFirst::new(search, Keep::Parent)?;
    while bfs.goals()?.is_empty() {
        match bfs.layer.addresses.len() as u64 {
            0 => return Ok(Probe::NoGoal),
            size if bfs.search.expanded + size > last => return Ok(Probe::Unsure),
            _ => bfs.expand_layer()?,
        }
    }
    Ok(Probe::GoalAt(bfs.depth))
}

impl<'s, 'a, S: StateSpace> BreadthFirst<'s, 'a, S> {
    fn new(search: &'s mut Search<'a, S>, keep: Keep) -> Result<Self, Stop> {
        let start = search.space.start();
        let words = start.len();
        let shard = |_| BfsShard { table: StateTable::new(words), marks: Vec::new(), first_new: 0, ways: Vec::new() };
        let mut shards: Vec<BfsShard> = (0..SHARDS).map(shard).collect();
        let home = shard_of(&start);
        shards[home].table.reserve(1, search.control)?;
        shards[home].table.insert(&start);
        shards[home].marks.push(0);
        let limbs = usize::from(matches!(keep, Keep::Ways | Keep::Walks));
        let layer = BfsLayer { states: start, addresses: vec![home as u32], ways: vec![1; limbs], limbs };
        Ok(Self {
            search,
            keep,
            modulus: None,
            takes_turns: false,
            words,
            depth: 0,
            layer,
            shards,
            outboxes: Vec::new(),
            mail_rate: OUTBOX_WORDS,
        })
    }

    /// Advances to the first layer that has goals, and gives their places in it.
    fn reach_goals(&mut self, cost: u64) -> Result<Option<Vec<usize>>, Halt> {
        self.search.prove_at_least(0);
        while !self.layer.addresses.is_empty() {
            let goals = self.goals()?;
            if !goals.is_empty() {
                return Ok(Some(goals));
            }
            let floor = (self.depth + 1).checked_mul(cost).filter(|&floor| floor <= i64::MAX as u64);
            self.search.prove_at_least(floor.ok_or_else(costs_overflow)?);
            self.advance()?;
        }
        Ok(None)
    }

    fn goals(&self) -> Result<Vec<usize>, Stop> {
        let (Search { space, control, .. }, words) = (&*self.search, self.words);
        let length = control.threshold(PARALLEL_LAYER);
        let goals_of = |(stretch, states): (usize, &[u64])| {
            let (mut cursor, mut goals) = (space.cursor(false), Vec::new());
            for (place, state) in (stretch * length..).zip(states.chunks(words)) {
                control.check()?;
                goals.extend(space.is_goal(&mut cursor, state).then_some(place));
            }
            Ok(goals)
        };
        Ok(parallel::try_map(self.layer.states.chunks(length * words).enumerate(), self.is_shared(), goals_of)?
            .concat())
    }

    fn advance(&mut self) -> Result<(), Halt> {
        self.search.control.trace(|| {
            let seen: usize = self.shards.iter().map(|shard| shard.table.len()).sum();
            format!("depth {}  states {}  held {seen}", self.depth, self.layer.addresses.len())
        });
        self.expand_layer()
    }

    fn expand_layer(&mut self) -> Result<(), Halt> {
        let size = self.layer.addresses.len();
        let limbs = if self.modulus.is_some() { 1 } else { self.layer.limbs_of_next(self.search.space.most_moves()) };
        for shard in &mut self.shards {
            if self.keep == Keep::Walks {
                shard.table.clear();
            }
            shard.first_new = shard.table.len();
        }
        self.depth += 1;
        let mut done = 0;
        while done < size {
            let stretch = (OUTBOX_WORDS / self.mail_rate).max(1);
            let batch = done..size.min(done + stretch * OUTBOXES);
            let used = self.post(batch.clone(), stretch)?;
            self.deliver(used, limbs)?;
            self.search.expanded += batch.len() as u64;
            if self.is_shared() || self.depth.is_multiple_of(LAYERS_PER_REPORT) {
                self.search.report(format!("depth {}", self.depth));
            }
            if self.takes_turns {
                self.search.give_way(self.search.expanded / STATES_FOR_A_UNIT)?;
            }
            done = batch.end;
        }
        Ok(self.gather(limbs)?)
    }

    fn is_shared(&self) -> bool {
        self.layer.addresses.len() >= self.search.control.threshold(PARALLEL_LAYER)
    }

    /// Expands some of the layer into outboxes, `stretch` states to each, and tells how many it used.
    fn post(&mut self, batch: std::ops::Range<usize>, stretch: usize) -> Result<usize, Halt> {
        let (used, is_shared) = (batch.len().div_ceil(stretch), self.is_shared());
        while self.outboxes.len() < used {
            let cursor = self.search.space.cursor(self.keep == Keep::Walks);
            self.outboxes.push(Outbox { cursor, successors: Successors::default(), mail: Default::default() });
        }
        let (words, Search { space, control, .. }) = (self.words, &*self.search);
        let stretches = self.layer.states[batch.start * words..batch.end * words].chunks(stretch * words);
        parallel::try_map(self.outboxes.iter_mut().zip(stretches).enumerate(), is_shared, |(at, (outbox, states))| {
            outbox.fill(space, batch.start + at * stretch, states, words, control)
        })?;
        let mail: usize = self.outboxes[..used].iter().flat_map(|outbox| &outbox.mail).map(Vec::len).sum();
        self.mail_rate = (mail / batch.len()).max(self.mail_rate / 2).max(4 * words);
        Ok(used)
    }

    fn deliver(&mut self, used: usize, limbs: usize) -> Result<(), Stop> {
        let Self { keep, modulus, words, depth, ref layer, .. } = *self;
        let (control, is_shared) = (self.search.control, self.is_shared());
        let mail: Vec<&[Vec<u64>; SHARDS]> = self.outboxes[..used].iter().map(|outbox| &outbox.mail).collect();
        let records = mail.iter().flat_map(|mail| mail.iter()).map(Vec::len).sum::<usize>() / (words + 1);
        control.room_for((8 * records * (words + limbs + 2)) as u64)?;
        parallel::try_map(self.shards.iter_mut().enumerate(), is_shared, |(home, shard)| {
            for letters in mail.iter().flat_map(|mail| mail[home].chunks(64 * (words + 1))) {
                shard.table.reserve(letters.len() / (words + 1), control)?;
                let ways = |number: usize| shard.ways.get(number.saturating_sub(shard.first_new) * limbs).copied();
                let states = letters.chunks_exact(words + 1).map(|record| &record[1..]);
                shard.table.touch(states, |number| ways(number).unwrap_or(0));
                for record in letters.chunks_exact(words + 1) {
                    let (parent, (number, is_new)) = (record[0] as usize, shard.table.insert(&record[1..]));
                    match keep {
                        Keep::Parent if is_new => shard.marks.push(layer.addresses[parent]),
                        Keep::Depth if is_new => shard.marks.push(depth as u32),
                        Keep::Ways | Keep::Walks if number >= shard.first_new => {
                            if is_new {
                                (0..limbs).for_each(|_| shard.ways.push(0));
                            }
                            let ways = &mut shard.ways[(number - shard.first_new) * limbs..][..limbs];
                            add(ways, layer.ways_of(parent));
                            if let Some(modulus) = modulus {
                                ways[0] = ways[0].min(ways[0].wrapping_sub(modulus));
                            }
                        }
                        _ => {}
                    }
                }
            }
            if shard.table.len() > u32::MAX as usize / SHARDS { Err(Stop::Memory) } else { Ok(()) }
        })?;
        Ok(())
    }

    /// Makes the new states the layer.
    fn gather(&mut self, limbs: usize) -> Result<(), Stop> {
        let size: usize = self.shards.iter().map(|shard| shard.table.len() - shard.first_new).sum();
        let growth = size.saturating_sub(self.layer.addresses.len());
        self.search.control.room_for((growth * (8 * (self.words + limbs) + 4)) as u64)?;
        let layer = &mut self.layer;
        layer.states.clear();
        layer.addresses.clear();
        layer.ways.clear();
        layer.limbs = limbs;
        for (home, shard) in self.shards.iter_mut().enumerate() {
            self.search.control.check()?;
            layer.states.extend(shard.table.states_from(shard.first_new));
            layer.addresses.extend((shard.first_new..shard.table.len()).map(|number| (number * SHARDS + home) as u32));
            layer.ways.append(&mut shard.ways);
        }
        Ok(())
    }

    fn route_to(&self, mut address: u32) -> Result<Route, Halt> {
        let start = shard_of(&self.search.space.start()) as u32;
        let mut way = Vec::new();
        while address != start {
            let (shard, number) = (&self.shards[address as usize % SHARDS], address as usize / SHARDS);
            way.push(shard.table.state(number));
            address = shard.marks[number];
        }
        self.search.route_through(way.into_iter().rev())
    }
}

impl<S: StateSpace> Outbox<S> {
    fn fill(&mut self, space: &S, first: usize, states: &[u64], words: usize, control: &Control) -> Result<(), Halt> {
        self.mail.iter_mut().for_each(Vec::clear);
        for (place, state) in (first as u64..).zip(states.chunks_exact(words)) {
            control.check()?;
            self.successors.clear();
            space.expand(&mut self.cursor, state, &mut self.successors)?;
            for next in self.successors.states.chunks_exact(words) {
                let mail = &mut self.mail[shard_of(next)];
                mail.push(place);
                next.iter().for_each(|&word| mail.push(word));
            }
        }
        Ok(())
    }
}

impl BfsLayer {
    fn ways_of(&self, place: usize) -> &[u64] {
        &self.ways[place * self.limbs..][..self.limbs]
    }

    /// No count in the next layer exceeds this layer's total times the number of rules.
    fn limbs_of_next(&self, rules: usize) -> usize {
        let tops = self.ways.chunks(self.limbs.max(1)).map(|ways| u128::from(ways[self.limbs - 1]) + 1);
        self.limbs + usize::from(tops.sum::<u128>() * rules as u128 >= 1 << 64)
    }

    fn total_ways(&self, places: Vec<usize>) -> BigUint {
        let halves = |place| self.ways_of(place).iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect();
        places.into_iter().map(|place| BigUint::new(halves(place))).sum()
    }
}

#[inline]
fn shard_of(state: &[u64]) -> usize {
    hash::of_state(state) as usize % SHARDS
}

struct Depths {
    shards: Vec<BfsShard>,
    /// How many states the shards before each hold.
    firsts: Vec<usize>,
    cost: u64,
}

impl CostMap for Depths {
    fn state_count(&self) -> usize {
        self.shards.iter().map(|shard| shard.table.len()).sum()
    }

    fn find(&self, state: &[u64]) -> Option<(usize, u64)> {
        let home = shard_of(state);
        let number = self.shards[home].table.find(state)?;
        Some((self.firsts[home] + number, u64::from(self.shards[home].marks[number]) * self.cost))
    }
}
