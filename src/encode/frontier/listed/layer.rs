//! A layer as lists of states, and how the next one is found: scatter the successors by hash, and sort each shard.
//!
//! The numbering of a layer depends only on which states it has and how many the last one had, so it is the same on
//! any number of threads, and layers that repeat can be seen to.

use std::hash::Hash;

use smallvec::SmallVec;

use super::mover::Mover;
use crate::control::{Control, Stop};
use crate::encode::frontier::step::Part;
use crate::technique::Threshold;
use crate::util::{hash, parallel};

/// The number of shards grows with the square root of how many times this a layer has.
const STATES_IN_A_LONE_SHARD: Threshold<u64> = Threshold { usual: 64, lowered: 1 };
/// Each shard has an outbox for each other, so their cost grows with the square of this.
const MOST_SHARDS: usize = 1024;
/// So that few states share one.
const BUCKETS_FOR_A_STATE: usize = 4;

#[derive(PartialEq, Eq, Hash)]
pub struct StateLayer {
    shards: Vec<Shard>,
}

#[derive(Default, PartialEq, Eq, Hash)]
struct Shard {
    first: u64,
    /// Words in a state; 0 if they differ in length, and then `ends` tells where each stops.
    width: usize,
    words: Vec<u64>,
    ends: Vec<usize>,
}

impl Shard {
    fn len(&self) -> usize {
        self.words.len().checked_div(self.width).unwrap_or(self.ends.len())
    }

    fn states(&self) -> impl Iterator<Item = &[u64]> {
        (0..self.len()).map(|at| match self.width {
            0 => &self.words[at.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[at]],
            width => &self.words[at * width..][..width],
        })
    }
}

/// A state while it is being sorted.
trait SortKey: Ord + Send + Clone + Default {
    fn new(words: &[u64]) -> Self;
    fn words(&self) -> &[u64];
}

impl<const WIDTH: usize> SortKey for [u64; WIDTH]
where
    Self: Default,
{
    fn new(words: &[u64]) -> Self {
        std::array::from_fn(|at| words[at])
    }

    fn words(&self) -> &[u64] {
        self
    }
}

impl SortKey for SmallVec<[u64; 4]> {
    fn new(words: &[u64]) -> Self {
        words.into()
    }

    fn words(&self) -> &[u64] {
        self
    }
}

/// A new state, the old state and the choice.
type Arrival<K> = (K, u32, u32);

impl StateLayer {
    pub fn start() -> Self {
        Self { shards: vec![Shard { width: 1, words: vec![0], ..Shard::default() }] }
    }

    pub fn len(&self) -> u64 {
        self.shards.last().map_or(0, |shard| shard.first + shard.len() as u64)
    }

    pub fn bytes(&self) -> u64 {
        self.shards.iter().map(|shard| 8 * (shard.words.len() + shard.ends.len()) as u64).sum()
    }

    pub fn states(&self) -> impl Iterator<Item = &[u64]> {
        self.shards.iter().flat_map(Shard::states)
    }

    pub fn next(&self, mover: &Mover, control: &Control) -> Result<(StateLayer, Vec<Part>), Stop> {
        if self.len() > u64::from(u32::MAX) {
            return Err(Stop::Memory);
        }
        match mover.widths[1] {
            1 if !mover.makes_sets() => self.next_by::<[u64; 1]>(mover, control),
            2 if !mover.makes_sets() => self.next_by::<[u64; 2]>(mover, control),
            _ => self.next_by::<SmallVec<[u64; 4]>>(mover, control),
        }
    }

    fn next_by<K: SortKey>(&self, mover: &Mover, control: &Control) -> Result<(StateLayer, Vec<Part>), Stop> {
        let count = ((self.len() / control.threshold(STATES_IN_A_LONE_SHARD)).isqrt() as usize)
            .next_power_of_two()
            .min(MOST_SHARDS);
        let scattered =
            parallel::try_map(self.shards.iter(), true, |shard| scatter::<K>(shard, count, mover, control))?;
        let mut inboxes: Vec<Vec<_>> = (0..count).map(|_| Vec::new()).collect();
        for outboxes in scattered {
            inboxes.iter_mut().zip(outboxes).for_each(|(inbox, arrivals)| inbox.push(arrivals));
        }
        let buckets = BUCKETS_FOR_A_STATE * self.len() as usize / count + 1;
        let width = if mover.makes_sets() { 0 } else { mover.widths[1] };
        let gathered = parallel::try_map(inboxes.into_iter(), true, |inbox| gather(inbox, buckets, width, control))?;
        let (mut shards, mut parts): (Vec<Shard>, Vec<Part>) = gathered.into_iter().unzip();
        let mut first = 0;
        for (shard, part) in shards.iter_mut().zip(&mut parts) {
            (shard.first, part.first) = (first, first);
            first += shard.len() as u64;
        }
        Ok((StateLayer { shards }, parts))
    }
}

/// Asks for room a megabyte at a time: no one allocation here is large, but together they are.
fn scatter<K: SortKey>(
    shard: &Shard,
    count: usize,
    mover: &Mover,
    control: &Control,
) -> Result<Vec<Vec<Arrival<K>>>, Stop> {
    const INSTALMENT: usize = 1 << 20;
    // Writes to the outboxes miss the cache. In a loop of their own, they wait together.
    const POSTED_AT_ONCE: usize = 256;
    let expected = shard.len() * 3 / count;
    control.check().and(control.room_for((expected * count * size_of::<Arrival<K>>()) as u64))?;
    let mut outboxes: Vec<Vec<Arrival<K>>> = (0..count).map(|_| Vec::with_capacity(expected)).collect();
    let (mut scratch, mut unpaid) = (mover.scratch(), if count > 32 { INSTALMENT } else { 0 });
    let mut pending = Vec::<Arrival<K>>::new();
    let mut post = |pending: &mut Vec<Arrival<K>>| {
        pending.drain(..).for_each(|it| outboxes[hash::of_state(it.0.words()) as usize & (count - 1)].push(it));
    };
    for (state, from) in shard.states().zip(shard.first as u32..) {
        if pending.len() >= POSTED_AT_ONCE {
            control.check()?;
            post(&mut pending);
        }
        if unpaid >= INSTALMENT {
            control.room_for(2 * std::mem::take(&mut unpaid) as u64)?;
        }
        mover.expand(state, &mut scratch, |choice, next| {
            unpaid += size_of_val(next) + 8;
            pending.push((K::new(next), from, choice));
        });
    }
    post(&mut pending);
    Ok(outboxes)
}

/// A bucket sort by the hash, which leaves little to compare.
fn sorted<K: SortKey>(inbox: Vec<Vec<Arrival<K>>>, buckets: usize) -> Vec<Arrival<K>> {
    let bucket_of = |it: &Arrival<K>| (((hash::of_state(it.0.words()) >> 32) * buckets as u64) >> 32) as u32;
    let unsorted = Vec::from_iter(inbox.iter().flatten().map(bucket_of));
    let mut places = vec![0u32; buckets];
    unsorted.iter().for_each(|&bucket| places[bucket as usize] += 1);
    places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
    let (mut arrivals, mut bucket_at) = (vec![Arrival::<K>::default(); unsorted.len()], vec![0; unsorted.len()]);
    for (arrival, bucket) in inbox.into_iter().flatten().zip(unsorted) {
        let place = &mut places[bucket as usize];
        (arrivals[*place as usize], bucket_at[*place as usize]) = (arrival, bucket);
        *place += 1;
    }
    // Most buckets hold one state, so the test is easy to predict.
    let mut sorted_until = 0;
    for at in 1..arrivals.len() {
        let bucket = bucket_at[at] as usize;
        if (bucket == bucket_at[at - 1] as usize) & (arrivals[at].0 != arrivals[at - 1].0) {
            let (start, end) = (bucket.checked_sub(1).map_or(0, |last| places[last]) as usize, places[bucket] as usize);
            if sorted_until < end {
                arrivals[start..end].sort_by(|a, b| a.0.cmp(&b.0));
                sorted_until = end;
            }
        }
    }
    arrivals
}

fn gather<K: SortKey>(
    inbox: Vec<Vec<Arrival<K>>>,
    buckets: usize,
    width: usize,
    control: &Control,
) -> Result<(Shard, Part), Stop> {
    let total = inbox.iter().map(Vec::len).sum::<usize>();
    control.check().and(control.room_for(2 * (total * size_of::<Arrival<K>>()) as u64))?;
    u32::try_from(total).map_err(|_| Stop::Memory)?;
    let arrivals = sorted(inbox, buckets);
    // Without a branch, which could not be predicted.
    let (mut ends, mut states) = (vec![0; total], 0);
    for (end, pair) in (1..).zip(arrivals.windows(2)) {
        ends[states] = end;
        states += usize::from(pair[0].0 != pair[1].0);
    }
    ends.truncate(states);
    ends.extend((total > 0).then_some(total as u32));
    ends.shrink_to_fit();
    let mut shard = Shard { width, words: Vec::with_capacity(ends.len() * width), ..Shard::default() };
    for &end in &ends {
        shard.words.extend(arrivals[end as usize - 1].0.words());
        shard.ends.extend((width == 0).then_some(shard.words.len()));
    }
    Ok((shard, Part { ends, ways: arrivals.iter().map(|&(_, from, choice)| (from, choice)).collect(), first: 0 }))
}
