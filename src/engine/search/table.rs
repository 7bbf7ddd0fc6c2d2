//! A set of whole states, numbered in the order in which they came.

use crate::control::{Control, Stop};
use crate::limits;
use crate::util::hash;

/// Memory is asked about each time the states have grown by this many words.
const WORDS_BETWEEN_QUESTIONS: usize = 1 << 15;
/// A state's number must fit half a slot.
const MOST_STATES: usize = 1 << 31;
/// Fewer states than this stay in the cache.
const WORTH_TOUCHING: usize = 1 << 12;

/// Slots carry half of the hash, so a miss costs one cache line and growth never reads the states.
pub struct StateTable {
    words: usize,
    states: Vec<u64>,
    /// The high half of a state's hash above one more than its number; 0 if empty.
    slots: Vec<u64>,
    len: usize,
    /// How many states `reserve` has made room for.
    room: usize,
}

impl StateTable {
    pub fn new(words: usize) -> Self {
        Self { words, states: Vec::new(), slots: Vec::new(), len: 0, room: 0 }
    }

    /// With one state, number 0.
    pub fn holding(state: &[u64]) -> Self {
        let mut table = Self { slots: vec![0; 2], room: 1, ..Self::new(state.len()) };
        table.insert(state);
        table
    }

    pub fn words(&self) -> usize {
        self.words
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        if self.len > 0 {
            self.states.clear();
            self.slots.fill(0);
            self.len = 0;
        }
    }

    #[inline]
    pub fn state(&self, number: usize) -> &[u64] {
        &self.states[number * self.words..][..self.words]
    }

    pub fn states_from(&self, first: usize) -> &[u64] {
        &self.states[first * self.words..]
    }

    /// Must come before `more` states are inserted. It leaves room for a few words of the caller's beside each.
    #[inline]
    pub fn reserve(&mut self, more: usize, control: &Control) -> Result<(), Stop> {
        if self.len + more <= self.room { Ok(()) } else { self.grow(self.len + more, control) }
    }

    #[cold]
    fn grow(&mut self, needed: usize, control: &Control) -> Result<(), Stop> {
        // What a search keeps beside each state, at most.
        const OWN_WORDS: usize = 4;
        let room = needed + needed.min(WORDS_BETWEEN_QUESTIONS / self.words);
        if room > MOST_STATES {
            return Err(Stop::Memory);
        }
        let size = (room + room / 3 + 1).next_power_of_two();
        let new_slots = if size > self.slots.len() { size } else { 0 };
        control.room_for(8 * (new_slots + (room - self.len) * (self.words + OWN_WORDS)) as u64)?;
        if new_slots > 0 {
            let mut slots = vec![0; size];
            for stretch in self.slots.chunks(limits::UNASKED_ENTRIES) {
                control.check()?;
                for &slot in stretch.iter().filter(|&&slot| slot != 0) {
                    let mut at = home(slot, size);
                    while slots[at] != 0 {
                        at = (at + 1) & (size - 1);
                    }
                    slots[at] = slot;
                }
            }
            self.slots = slots;
        }
        self.room = room;
        Ok(())
    }

    /// Starts to fetch what looking up these states will read, so that their cache misses overlap. `beside` is given
    /// the number that each probably has, or 0, to read what the caller keeps for it.
    #[inline]
    pub fn touch<'s>(&self, states: impl Iterator<Item = &'s [u64]> + Clone, beside: impl Fn(usize) -> u64) {
        self.touch_hashes(states.map(hash::of_state), beside)
    }

    #[inline]
    fn touch_hashes(&self, hashes: impl Iterator<Item = u64> + Clone, beside: impl Fn(usize) -> u64) {
        if self.len < WORTH_TOUCHING {
            return;
        }
        let slot = |hash: u64| self.slots[home(hash, self.slots.len())];
        std::hint::black_box(hashes.clone().fold(0, |all, hash| all ^ slot(hash)));
        let read = |hash: u64| {
            let number = (slot(hash) as u32).saturating_sub(1) as usize * usize::from((slot(hash) ^ hash) >> 32 == 0);
            self.states[number * self.words] ^ beside(number)
        };
        std::hint::black_box(hashes.fold(0, |all, hash| all ^ read(hash)));
    }

    /// Inserts states that lie one after another, and tells `on_new` which of them are new. `hashes` is for scratch.
    #[inline]
    pub fn insert_all(&mut self, states: &[u64], hashes: &mut Vec<u64>, mut on_new: impl FnMut(usize)) {
        hashes.clear();
        hashes.extend(states.chunks_exact(self.words).map(hash::of_state));
        self.touch_hashes(hashes.iter().copied(), |_| 0);
        for (at, (state, &hash)) in states.chunks_exact(self.words).zip(&*hashes).enumerate() {
            if self.insert_hashed(state, hash).1 {
                on_new(at);
            }
        }
    }

    /// The state's number, or else the empty slot where it belongs.
    #[inline]
    fn probe(&self, state: &[u64], hash: u64) -> Result<usize, usize> {
        let mut at = home(hash, self.slots.len());
        while let Some(&slot @ 1..) = self.slots.get(at) {
            let number = (slot as u32 - 1) as usize;
            if slot >> 32 == hash >> 32 && self.state(number).iter().zip(state).all(|(a, b)| a == b) {
                return Ok(number);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        Err(at)
    }

    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<usize> {
        self.probe(state, hash::of_state(state)).ok()
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, state: &[u64]) -> (usize, bool) {
        self.insert_hashed(state, hash::of_state(state))
    }

    #[inline(always)]
    fn insert_hashed(&mut self, state: &[u64], hash: u64) -> (usize, bool) {
        match self.probe(state, hash) {
            Ok(number) => (number, false),
            Err(at) => {
                self.len += 1;
                self.slots[at] = hash >> 32 << 32 | self.len as u64;
                state.iter().for_each(|&word| self.states.push(word));
                (self.len - 1, true)
            }
        }
    }
}

#[inline]
fn home(hash: u64, size: usize) -> usize {
    (((hash >> 32) * size as u64) >> 32) as usize
}
