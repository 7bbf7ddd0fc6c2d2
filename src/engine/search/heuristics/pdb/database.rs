//! One pattern database: the distance to a goal from every arrangement of a few tokens, found by searching backwards.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use ahash::AHashMap;
use itertools::Itertools;

use super::abstraction::{ANYWHERE, Abstraction, BLOCKED, Payer, Place, shifts};
use crate::control::{Control, Stop};
use crate::util::parallel;

/// In a table: no goal can be reached. One less stands for that distance and all greater ones.
pub const DEAD_END: u8 = u8::MAX;
/// The most that steps back times places may come to.
const LARGEST_STEPS: usize = 1 << 23;
/// A move with more ways back than this is too vague for a table to learn from.
const MOST_WAYS: usize = 1 << 9;
/// States that a thread takes at a time.
const STRETCH: usize = 1 << 12;

/// Which moves a table counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Charge {
    /// Those charged to its own tokens, so tables of different tokens can be added.
    Own,
    All,
}

pub struct PatternDatabase {
    /// In units. Indexed by the sum of each token's place times its stride.
    pub distances: Vec<u8>,
    pub strides: Vec<u32>,
    /// How many entries are not dead ends, and their mean.
    pub live: usize,
    pub mean: f64,
    /// The steps back that were tried in filling it.
    pub work: usize,
}

/// A move run backwards, with one way back for each token.
struct StepBack {
    cost: u8,
    /// For each token that it shifts: which, and where in `Regression::offsets` its entry for each place begins.
    shifts: smallvec::SmallVec<[(u32, u32); 2]>,
}

/// The steps back of a pattern, indexed by where the tokens are after the move.
struct Regression {
    sizes: Vec<u32>,
    steps: Vec<StepBack>,
    /// What to add to an index, wrapping.
    offsets: Vec<u32>,
    /// For each 64 steps, each token and each place: those that can end with the token there, and those it pays for.
    masks: Vec<[u64; 2]>,
}

impl PatternDatabase {
    /// `kinds` has the kind of each token. `None` if the moves are too vague to run backwards.
    pub fn build(
        abstraction: &Abstraction,
        kinds: &[usize],
        charge: Charge,
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        Self::build_towards(abstraction, kinds, charge, |_| true, control)
    }

    /// The same, to those goals whose index is wanted.
    pub(super) fn build_towards(
        abstraction: &Abstraction,
        kinds: &[usize],
        charge: Charge,
        is_wanted: impl Fn(u32) -> bool,
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        let sizes = kinds.iter().map(|&kind| abstraction.kinds[kind].places() as u32).collect_vec();
        let strides =
            sizes.iter().scan(1, |stride, size| Some(std::mem::replace(stride, *stride * size))).collect_vec();
        let entries = sizes.iter().product::<u32>() as usize;
        let Some(regression) = Regression::new(abstraction, kinds, charge, sizes, &strides) else { return Ok(None) };
        control.room_for(2 * entries as u64)?;
        let distances: Vec<AtomicU8> = (0..entries).map(|_| AtomicU8::new(DEAD_END)).collect();
        let mut buckets = vec![Vec::new()];
        for case in abstraction
            .goal_cases()
            .unique_by(|&case| kinds.iter().map(|&kind| &abstraction.kinds[kind].goals[case]).collect_vec())
        {
            let goals = goal_indices(abstraction, case, kinds, &strides, control)?.into_iter();
            buckets[0]
                .extend(goals.filter(|&index| is_wanted(index) && distances[index as usize].swap(0, Relaxed) != 0));
        }

        let (mut distance, mut work) = (0, 0);
        while let Some(bucket) = buckets.get_mut(distance).map(std::mem::take) {
            for batch in bucket.chunks(STRETCH << 6) {
                control.room_for(16 * batch.len() as u64)?;
                let settle = |stretch| regression.settle(stretch, distance as u8, &distances, control);
                for (found, steps) in parallel::try_map(batch.chunks(STRETCH), true, settle)? {
                    work += steps;
                    buckets.resize(buckets.len().max(distance + found.len()), Vec::new());
                    buckets[distance..].iter_mut().zip(found).for_each(|(bucket, found)| bucket.extend(found));
                }
            }
            distance += 1;
        }
        Ok(Some(Self { work, ..Self::new(distances.into_iter().map(AtomicU8::into_inner).collect(), strides) }))
    }

    pub(super) fn new(distances: Vec<u8>, strides: Vec<u32>) -> Self {
        let dead =
            distances.chunks(255).map(|part| part.iter().map(|&own| u8::from(own == DEAD_END)).sum::<u8>() as usize);
        let total = distances.chunks(255).map(|part| part.iter().map(|&own| u16::from(own)).sum::<u16>() as usize);
        let (dead, total) = (dead.sum::<usize>(), total.sum::<usize>());
        let live = distances.len() - dead;
        let mean = (total - dead * usize::from(DEAD_END)) as f64 / live.max(1) as f64;
        Self { distances, strides, live, mean, work: 0 }
    }

    /// The estimate that would save a search as much if it were the same everywhere. The low entries decide that
    /// (Korf, Reid and Edelkamp, "Time Complexity of Iterative-Deepening-A*", 2001).
    pub fn worth(&self) -> f64 {
        // Larger than most searches have, since the states that a search meets lie nearer the goal than most.
        const BRANCHING: f64 = 6.0;
        let mut counts = [0_u32; 256];
        self.distances.iter().for_each(|&distance| counts[distance as usize] += 1);
        let shares = std::iter::successors(Some(1.0), |share| Some(share / BRANCHING));
        let passed: f64 =
            counts[..DEAD_END.into()].iter().zip(shares).map(|(&count, share)| f64::from(count) * share).sum();
        // Rounded, as platforms differ in the last digits of a logarithm.
        if self.live == 0 { 0.0 } else { (-(passed / self.live as f64).log(BRANCHING) * 1e6).round() / 1e6 }
    }
}

/// The arrangements that a case of the goal may have.
pub(super) fn goal_indices(
    abstraction: &Abstraction,
    case: usize,
    kinds: &[usize],
    strides: &[u32],
    control: &Control,
) -> Result<Vec<u32>, Stop> {
    let mut goals = Vec::new();
    Goals { abstraction, case, kinds, strides, claimed: Vec::new(), control }.list(0, 0, &mut goals)?;
    Ok(goals)
}

struct Goals<'a> {
    abstraction: &'a Abstraction,
    case: usize,
    kinds: &'a [usize],
    strides: &'a [u32],
    claimed: Vec<u32>,
    control: &'a Control,
}

impl Goals<'_> {
    fn list(&mut self, token: usize, index: u32, goals: &mut Vec<u32>) -> Result<(), Stop> {
        let Some(kind) = self.kinds.get(token).map(|&kind| &self.abstraction.kinds[kind]) else {
            if goals.len() == goals.capacity() {
                self.control.room_for(4 * goals.len() as u64)?;
            }
            goals.push(index);
            return self.control.check();
        };
        for place in kind.goals[self.case].iter().positions(|&is_goal| is_goal) {
            if !kind.claims[place].iter().any(|claim| self.claimed.contains(claim)) {
                self.claimed.extend(&kind.claims[place]);
                self.list(token + 1, index + place as u32 * self.strides[token], goals)?;
                self.claimed.truncate(self.claimed.len() - kind.claims[place].len());
            }
        }
        Ok(())
    }
}

/// When a token pays for a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pays {
    Never,
    Always,
    From(Place),
}

impl Regression {
    fn new(
        abstraction: &Abstraction,
        kinds: &[usize],
        charge: Charge,
        sizes: Vec<u32>,
        strides: &[u32],
    ) -> Option<Self> {
        let pays = |payer: Payer, kind: usize| match payer {
            _ if charge == Charge::All => Pays::Always,
            _ if Some(kind) == abstraction.pivot => Pays::Never,
            Payer::Kind(payer) if payer == kind => Pays::Always,
            Payer::At { group, place } if Some(group) == abstraction.kinds[kind].group => Pays::From(place),
            _ => Pays::Never,
        };
        let felt = abstraction.moves.iter();
        let felt = felt.filter(|step| kinds.iter().any(|&kind| shifts(abstraction.transition(step, kind))));
        let seen = felt.map(|step| {
            let parts = kinds.iter().map(|&kind| (step.transitions[kind], pays(step.payer, kind)));
            (parts.collect::<smallvec::SmallVec<[_; 8]>>(), step.cost)
        });
        let places = sizes.iter().sum::<u32>() as usize;
        let mut regression = Self { sizes, steps: Vec::new(), offsets: Vec::new(), masks: Vec::new() };
        let mut inverses = AHashMap::new();
        for (parts, cost) in seen.sorted_unstable().dedup_by(|cheaper, dearer| cheaper.0 == dearer.0) {
            for &(transition, _) in &parts {
                inverses.entry(transition).or_insert_with(|| ways_back(&abstraction.transitions[transition as usize]));
            }
            if parts.iter().fold(1_usize, |all, part| all.saturating_mul(inverses[&part.0].len())) > MOST_WAYS {
                return None;
            }
            for ways in parts.iter().map(|part| &inverses[&part.0]).multi_cartesian_product() {
                if regression.steps.len() * places > LARGEST_STEPS {
                    return None;
                }
                regression.add(ways.into_iter().zip(parts.iter().map(|part| part.1)), cost, strides, places);
            }
        }
        Some(regression)
    }

    fn add<'w>(
        &mut self,
        ways: impl Iterator<Item = (&'w Vec<Place>, Pays)>,
        cost: u8,
        strides: &[u32],
        places: usize,
    ) {
        let (block, bit) = (self.steps.len() / 64, 1 << (self.steps.len() % 64));
        self.masks.resize((block + 1) * places, [0; 2]);
        let mut masks = self.masks[block * places..].iter_mut();
        let mut step = StepBack { cost, shifts: Default::default() };
        for (token, (way, pays)) in ways.enumerate() {
            for (&from, [arrives, paid]) in way.iter().zip(&mut masks) {
                *arrives |= if from == BLOCKED { 0 } else { bit };
                *paid |= if pays == Pays::Always || pays == Pays::From(from) { bit } else { 0 };
            }
            if shifts(way) {
                step.shifts.push((token as u32, self.offsets.len() as u32));
                let offset = |(to, &from): (u32, &Place)| u32::from(from).wrapping_sub(to).wrapping_mul(strides[token]);
                self.offsets.extend((0..).zip(way).map(offset));
            }
        }
        self.steps.push(step);
    }

    /// Steps back from states at `distance`, and from all that it finds at the same. It gives those that it finds
    /// farther off, by how much, and its work. An entry only ever falls, so the table does not depend on the order of the work.
    fn settle(
        &self,
        states: &[u32],
        distance: u8,
        distances: &[AtomicU8],
        control: &Control,
    ) -> Result<(Vec<Vec<u32>>, usize), Stop> {
        let mut found =
            vec![states.iter().copied().filter(|&at| distances[at as usize].load(Relaxed) == distance).collect_vec()];
        let firsts = self.sizes.iter().scan(0, |first, &size| Some(std::mem::replace(first, *first + size as usize)));
        let reciprocal = |size: u32| (u64::MAX / u64::from(size)).wrapping_add(1);
        let digits = self.sizes.iter().zip(firsts).map(|(&size, first)| (size, reciprocal(size), first));
        let (digits, all_places) = (digits.collect_vec(), self.sizes.iter().sum::<u32>() as usize);
        let (mut places, mut rows) = (vec![0; digits.len()], vec![0; digits.len()]);
        let (mut candidates, mut work) = (Vec::new(), 0);
        while !found[0].is_empty() {
            control.check()?;
            let first = found[0].len().saturating_sub(64);
            work += (found[0].len() - first) * self.steps.len() / 64;
            for index in found[0].drain(first..) {
                let mut rest = index;
                for ((place, row), &(size, reciprocal, first)) in places.iter_mut().zip(&mut rows).zip(&digits) {
                    let quotient =
                        if size == 1 { rest } else { ((u128::from(rest) * u128::from(reciprocal)) >> 64) as u32 };
                    (*place, rest) = (rest - quotient * size, quotient);
                    *row = first + *place as usize;
                }
                for (masks, steps) in self.masks.chunks(all_places).zip(self.steps.chunks(64)) {
                    let both = |[all, any]: [u64; 2], &row: &usize| [all & masks[row][0], any | masks[row][1]];
                    let [mut arrives, paid] = rows.iter().fold([u64::MAX, 0], both);
                    while arrives != 0 {
                        let bit = arrives.trailing_zeros();
                        arrives &= arrives - 1;
                        let step = &steps[bit as usize];
                        let offset =
                            |&(token, first): &(u32, u32)| self.offsets[(first + places[token as usize]) as usize];
                        let before = step.shifts.iter().map(offset).fold(index, u32::wrapping_add);
                        let farther = distance.saturating_add(step.cost * (paid >> bit & 1) as u8).min(DEAD_END - 1);
                        candidates.push((before, farther));
                    }
                }
            }
            // Looked up apart from the work above, and without a branch, so that many loads are under way at once.
            let mut kept = 0;
            for at in 0..candidates.len() {
                let (before, farther) = candidates[at];
                candidates[kept] = (before, farther);
                kept += usize::from(farther < distances[before as usize].load(Relaxed));
            }
            for &(before, farther) in &candidates[..kept] {
                if farther < distances[before as usize].fetch_min(farther, Relaxed) {
                    let ahead = usize::from(farther - distance);
                    if found.len() <= ahead {
                        found.resize(ahead + 1, Vec::new());
                    }
                    found[ahead].push(before);
                }
            }
            work += candidates.len();
            candidates.clear();
        }
        Ok((found, work))
    }
}

/// Maps from where a token is to where it was, as few as between them give every way.
fn ways_back(transition: &[Place]) -> Vec<Vec<Place>> {
    let mut ways = Vec::<Vec<Place>>::new();
    let mut arrivals = vec![0; transition.len()];
    for (from, &to) in (0..).zip(transition).filter(|&(_, &to)| to != BLOCKED) {
        for to in if to == ANYWHERE { 0..transition.len() } else { to.into()..usize::from(to) + 1 } {
            if arrivals[to] == ways.len() {
                ways.push(vec![BLOCKED; transition.len()]);
            }
            ways[arrivals[to]][to] = from;
            arrivals[to] += 1;
        }
    }
    ways
}
