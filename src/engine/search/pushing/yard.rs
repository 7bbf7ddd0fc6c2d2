//! A puzzle in which a walker moves identical crates, one at a time, to their homes.

use smallvec::SmallVec;

pub use crate::encode::packed::Place;

/// The walker goes from `stand` to `end`, and a crate from `from` to `to`. Neither may land on another crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Push {
    pub stand: Place,
    pub end: Place,
    pub from: Place,
    pub to: Place,
}

pub struct Yard {
    /// For each place, those to which the walker can step unless a crate is there. Steps can be taken back.
    pub neighbours: Vec<SmallVec<[Place; 4]>>,
    /// In order of `from`.
    pub pushes: Vec<Push>,
    /// For each place, where its pushes begin; and last where they all end.
    firsts: Vec<usize>,
    pub crates: Vec<Place>,
    /// A goal has every crate on one of these.
    pub homes: Vec<Place>,
}

impl Push {
    pub fn reversed(self) -> Self {
        Self { stand: self.end, end: self.stand, from: self.to, to: self.from }
    }
}

impl Yard {
    pub fn new(
        neighbours: Vec<SmallVec<[Place; 4]>>,
        mut pushes: Vec<Push>,
        crates: Vec<Place>,
        homes: Vec<Place>,
    ) -> Self {
        pushes.sort_unstable_by_key(|&push| (push.from, push));
        let firsts = (0..=neighbours.len()).map(|place| pushes.partition_point(|push| usize::from(push.from) < place));
        Self { firsts: firsts.collect(), neighbours, pushes, crates, homes }
    }

    /// The same, played from the goal back to the start.
    pub fn reversed(&self) -> Self {
        let pushes = self.pushes.iter().map(|push| push.reversed()).collect();
        Self::new(self.neighbours.clone(), pushes, self.homes.clone(), self.crates.clone())
    }

    /// Whether the walker always steps to where the crate was, and the crate to a place that is a step from there.
    pub fn only_shoves(&self) -> bool {
        let is_step = |from: Place, to: Place| self.neighbours[from as usize].contains(&to);
        self.pushes
            .iter()
            .all(|push| push.end == push.from && is_step(push.stand, push.from) && is_step(push.from, push.to))
    }

    pub fn places(&self) -> usize {
        self.neighbours.len()
    }

    /// Their numbers in `pushes`.
    #[inline]
    pub fn pushes_from(&self, place: Place) -> std::ops::Range<usize> {
        self.firsts[place as usize]..self.firsts[place as usize + 1]
    }

    /// For each place, whether it has none of these crates.
    pub fn clear_of(&self, crates: &[Place]) -> Vec<bool> {
        let mut is_clear = vec![true; self.places()];
        crates.iter().for_each(|&place| is_clear[place as usize] = false);
        is_clear
    }

    /// Replaces `region` with the places that the walker can reach, and takes them out of `is_left`.
    #[inline]
    pub fn flood(&self, walker: Place, is_left: &mut [bool], region: &mut Vec<Place>) {
        region.resize(self.places() + 1, 0);
        (region[0], is_left[walker as usize]) = (walker, false);
        let (mut done, mut len) = (0, 1);
        while done < len {
            // Without a branch, which could not be foreseen.
            for &next in &self.neighbours[region[done] as usize] {
                region[len] = next;
                len += usize::from(std::mem::take(&mut is_left[next as usize]));
            }
            done += 1;
        }
        region.truncate(len);
    }
}
