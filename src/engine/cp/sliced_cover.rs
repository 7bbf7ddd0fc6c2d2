//! Unit propagation on a small exact cover, bit-sliced (Biham, "A Fast New DES Implementation in Software", 1997).
//!
//! A state has a plane of bits for each place in an item: bit `i` of plane `j` says that item `i` still has its option
//! `j`. A last plane holds the items that are not yet covered. To choose an option is to mask the planes, and a few
//! operations on each word find all the items that have one option left, or none.

use itertools::Itertools;

use super::Propagation;
use super::exact_cover::CoverProblem;
use crate::encode::domains::{Lit, Values};
use crate::util::ones;

/// Beyond this the masks fall out of the processor's caches, and counters would be faster.
const MOST_WORDS: usize = 1 << 17;

/// What one instruction can take.
type Lanes = [u64; 2];
const ITEMS_IN_LANES: usize = 128;

pub struct SlicedCover<'n> {
    root: Propagation<'n>,
    /// The most options that an item has.
    places: usize,
    /// The length of a state: for each group of items, its planes.
    length: usize,
    start: Vec<Lanes>,
    /// For each option, the state that choosing it leaves of a full one.
    masks: Vec<Lanes>,
    /// For each item and place.
    options: Vec<u32>,
    /// For each literal, its option.
    numbers: Vec<Option<u32>>,
    /// For each option, an item of it and its place there.
    homes: Vec<(usize, usize)>,
    /// One state for each level of the search.
    states: Vec<Lanes>,
    chosen: Vec<u32>,
    /// For each item, how often it has lately been left with no option.
    failures: Vec<u32>,
    pub nodes: u64,
}

fn clear(state: &mut [Lanes], places: usize, item: usize, plane: usize) {
    state[item / ITEMS_IN_LANES * (places + 1) + plane][item / 64 % 2] &= !(1 << (item % 64));
}

fn is_set(state: &[Lanes], places: usize, item: usize, plane: usize) -> bool {
    state[item / ITEMS_IN_LANES * (places + 1) + plane][item / 64 % 2] >> (item % 64) & 1 == 1
}

impl<'n> SlicedCover<'n> {
    /// `None` unless what `root` leaves open is a small exact cover.
    pub fn of(root: Propagation<'n>) -> Option<Self> {
        let CoverProblem { items, at_most_one } = CoverProblem::of(&root)?;
        let (places, lits) = (items.iter().map(Vec::len).max()?, items.iter().flatten().unique().collect_vec());
        let length = items.len().div_ceil(ITEMS_IN_LANES) * (places + 1);
        (2 * length * lits.len() <= MOST_WORDS).then_some(())?;
        let mut numbers = vec![None; 2 * root.network().booleans()];
        lits.iter().zip(0..).for_each(|(lit, number)| numbers[lit.index()] = Some(number));
        let (mut seats, mut options) = (vec![Vec::new(); lits.len()], vec![0; items.len() * places]);
        let mut start = vec![[u64::MAX; 2]; length];
        for item in 0..items.len().next_multiple_of(ITEMS_IN_LANES) {
            let own = items.get(item).map_or(&[][..], Vec::as_slice);
            (own.len()..places + usize::from(own.is_empty())).for_each(|plane| clear(&mut start, places, item, plane));
            for (place, option) in own.iter().filter_map(|lit| numbers[lit.index()]).enumerate() {
                options[item * places + place] = option;
                seats[option as usize].push((item, place));
            }
        }
        let mut masks = vec![[u64::MAX; 2]; length * lits.len()];
        for group in items.iter().chain(&at_most_one) {
            let members = group.iter().filter_map(|lit| numbers[lit.index()]).map(|option| option as usize);
            for (chosen, excluded) in members.clone().cartesian_product(members) {
                let mask = &mut masks[chosen * length..][..length];
                for &(item, place) in &seats[excluded] {
                    clear(mask, places, item, place);
                    if chosen == excluded {
                        clear(mask, places, item, places);
                    }
                }
            }
        }
        let (homes, failures) = (seats.iter().map(|seats| seats[0]).collect(), vec![0; items.len()]);
        let (states, chosen, nodes) = Default::default();
        Some(Self { root, places, length, start, masks, options, numbers, homes, states, chosen, failures, nodes })
    }

    /// Up to `wanted` solutions in which these hold; `None` if they are no options, or it takes more than `nodes`.
    pub fn solutions(&mut self, assumed: &[Lit], wanted: usize, nodes: u64) -> Option<Vec<Values>> {
        self.states.clear();
        self.states.extend(&self.start);
        self.chosen.clear();
        self.failures.fill(0);
        for &lit in assumed.iter().filter(|&&lit| self.root.value(lit) != Some(true)) {
            let Some(option) = self.numbers[lit.index()] else { return self.root.value(lit).map(|_| Vec::new()) };
            let (item, place) = self.homes[option as usize];
            if is_set(&self.states, self.places, item, place) {
                Self::mask(&mut self.states, &self.masks, option);
                self.chosen.push(option);
            } else if !self.chosen.contains(&option) {
                return Some(Vec::new());
            }
        }
        let mut found = Vec::new();
        self.search(0, wanted, self.nodes.saturating_add(nodes), &mut found).then_some(found)
    }

    #[inline]
    fn mask(state: &mut [Lanes], masks: &[Lanes], option: u32) {
        let mask = &masks[option as usize * state.len()..][..state.len()];
        state.as_flattened_mut().iter_mut().zip(mask.as_flattened()).for_each(|(word, mask)| *word &= mask);
    }

    /// Gives `false` if it has come to the last node that it may visit.
    fn search(&mut self, level: usize, wanted: usize, last: u64, found: &mut Vec<Values>) -> bool {
        self.nodes += 1;
        if self.nodes > last || !self.propagate(level) {
            return self.nodes <= last;
        }
        let Some(item) = self.tightest(level) else {
            found.push(self.values());
            return true;
        };
        let (own, chosen) = (level * self.length, self.chosen.len());
        self.states.resize(self.states.len().max(own + 2 * self.length), [0; 2]);
        for place in 0..self.places {
            if !is_set(&self.states[own..], self.places, item, place) || found.len() >= wanted {
                continue;
            }
            let option = self.options[item * self.places + place];
            self.states.copy_within(own..own + self.length, own + self.length);
            Self::mask(&mut self.states[own + self.length..][..self.length], &self.masks, option);
            self.chosen.truncate(chosen);
            self.chosen.push(option);
            if !self.search(level + 1, wanted, last, found) {
                return false;
            }
        }
        true
    }

    /// Chooses each option that is the last of an item. Gives `false` if an item has none.
    fn propagate(&mut self, level: usize) -> bool {
        let (state, places) = (&mut self.states[level * self.length..][..self.length], self.places);
        let (groups, mut group, mut quiet) = (self.length / (places + 1), 0, 0);
        while quiet < groups {
            let first = group * (places + 1);
            let (mut some, mut several) = ([0u64; 2], [0u64; 2]);
            for plane in &state[first..first + places] {
                several = [0, 1].map(|lane| several[lane] | some[lane] & plane[lane]);
                some = [0, 1].map(|lane| some[lane] | plane[lane]);
            }
            let forced = [0, 1].map(|lane| state[first + places][lane] & !several[lane]);
            quiet = if forced == [0; 2] { quiet + 1 } else { 0 };
            for lane in 0..2 {
                let mut left = forced[lane] & state[first + places][lane];
                while left != 0 {
                    let bit = left.trailing_zeros() as usize;
                    let item = group * ITEMS_IN_LANES + lane * 64 + bit;
                    let planes = state[first..first + places].iter().zip(1..);
                    let place: usize = planes.map(|(plane, place)| (plane[lane] >> bit & 1) as usize * place).sum();
                    if place == 0 {
                        self.failures[item] += 1;
                        return false;
                    }
                    let option = self.options[item * places + place - 1];
                    Self::mask(state, &self.masks, option);
                    self.chosen.push(option);
                    left &= state[first + places][lane];
                }
            }
            group = if group + 1 == groups { 0 } else { group + 1 };
        }
        true
    }

    /// An item with the fewest options; of those with two, the one that has failed most. `None` if all are covered.
    fn tightest(&self, level: usize) -> Option<usize> {
        let state = &self.states[level * self.length..][..self.length];
        let words = || state.chunks(self.places + 1).flat_map(|planes| [(planes, 0), (planes, 1)]).enumerate();
        let pairs = words().flat_map(|(word, (planes, lane))| {
            let count = |[one, two, three]: [u64; 3], plane: &Lanes| {
                [one | plane[lane], two | one & plane[lane], three | two & plane[lane]]
            };
            let [.., many] = planes[..self.places].iter().fold([0; 3], count);
            ones(planes[self.places][lane] & !many).map(move |bit| 64 * word + bit)
        });
        let open = words().flat_map(|(word, (planes, lane))| {
            let options = move |bit| planes.iter().filter(|plane| plane[lane] >> bit & 1 == 1).count();
            ones(planes[self.places][lane]).map(move |bit| (options(bit), 64 * word + bit))
        });
        pairs.max_by_key(|&item| self.failures[item]).or_else(|| open.min().map(|(_, item)| item))
    }

    fn values(&self) -> Values {
        let mut is_chosen = vec![false; self.homes.len()];
        self.chosen.iter().for_each(|&option| is_chosen[option as usize] = true);
        let chosen = |lit: Lit| self.numbers[lit.index()].map(|option| is_chosen[option as usize]);
        let is_true = |atom: Lit| chosen(atom).or(self.root.value(atom)).unwrap_or_else(|| chosen(!atom) != Some(true));
        self.root.network().values(is_true)
    }
}
