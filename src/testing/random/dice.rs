//! The seeded choices from which families of random puzzles are written.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    pub fn upto(&mut self, most: u32) -> u32 {
        self.0.random_range(0..=most)
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        self.0.random_range(least..=most)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options.choose(&mut self.0).expect("there are options").clone()
    }

    /// `text`, one time in `times`.
    pub fn rarely<'t>(&mut self, times: usize, text: &'t str) -> &'t str {
        if self.between(1, times) == 1 { text } else { "" }
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = items.into_iter().collect_vec();
        items.shuffle(&mut self.0);
        items
    }

    /// Some different numbers from 1 to `most`.
    pub fn several(&mut self, count: usize, most: usize) -> Vec<usize> {
        self.shuffled(1..=most).into_iter().take(count).collect()
    }
}
