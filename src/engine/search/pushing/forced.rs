//! Pushes that may as well come first: the PI-corral pruning of Sokoban solvers, found as a strong stubborn set (Valmari,
//! "Stubborn Sets for Reduced State Space Generation", 1989).
//!
//! Take some floor that the walker cannot reach, and a fence of crates round it that no solution leaves as it is. Suppose
//! that the fence can only be pushed inwards, by pushes that can be played now. The first of them in a solution then
//! gets in the way of nothing before it, so it can be played at once, at the same cost.

use smallvec::SmallVec;

use super::deadlocks::Deadlocks;
use super::yard::{Place, Push};

pub type Pushes = SmallVec<[Push; 8]>;

#[derive(Default)]
pub struct ForcedScratch {
    has_crate: Vec<bool>,
    /// Clear places that the walker cannot reach, and those of them that no corral has started from.
    is_shut: Vec<bool>,
    is_untried: Vec<bool>,
    /// The floor and the fence of a corral.
    members: Vec<Place>,
    is_member: Vec<bool>,
}

/// The fewest pushes of which some cheapest solution starts with one, if a corral shows any such.
pub fn pushes(deadlocks: &Deadlocks, crates: &[Place], walker: Place, scratch: &mut ForcedScratch) -> Option<Pushes> {
    let (yard, ForcedScratch { has_crate, is_shut, is_untried, members, is_member }) = (&deadlocks.yard, &mut *scratch);
    for (marks, value) in [(&mut *has_crate, false), (&mut *is_shut, true), (is_member, false)] {
        marks.clear();
        marks.resize(yard.places(), value);
    }
    crates.iter().for_each(|&place| (has_crate[place as usize], is_shut[place as usize]) = (true, false));
    yard.flood(walker, is_shut, members);
    is_untried.clone_from(is_shut);

    let seeds = crates.iter().flat_map(|&place| &yard.neighbours[place as usize]);
    let of_corral = |&seed: &Place| {
        scratch.is_untried[seed as usize].then_some(())?;
        yard.flood(seed, &mut scratch.is_untried, &mut scratch.members);
        let found = scratch.close(deadlocks);
        scratch.members.iter().for_each(|&place| scratch.is_member[place as usize] = false);
        found
    };
    seeds.filter_map(of_corral).min_by_key(Pushes::len)
}

impl ForcedScratch {
    /// Adds to the floor in `members` whatever stands in the way of its fence, and gives the pushes that are left.
    fn close(&mut self, deadlocks: &Deadlocks) -> Option<Pushes> {
        let (yard, mut inwards, mut done) = (&deadlocks.yard, Pushes::new(), 0);
        self.members.iter().for_each(|&place| self.is_member[place as usize] = true);
        while let Some(&place) = self.members.get(done) {
            done += 1;
            if !self.has_crate[place as usize] {
                yard.neighbours[place as usize].iter().for_each(|&next| self.add(next));
                continue;
            }
            for &push in yard.pushes[yard.pushes_from(place)].iter().filter(|push| deadlocks.is_live(push.to)) {
                let (stand, to) = (push.stand as usize, push.to as usize);
                if self.is_member[stand] || self.is_member[to] && self.has_crate[to] {
                    continue;
                } else if self.is_shut[stand] || self.has_crate[stand] {
                    self.add(push.stand);
                } else if self.is_shut[to] || self.has_crate[to] {
                    self.add(push.to);
                    inwards.extend(self.is_shut[to].then_some(push));
                } else {
                    return None;
                }
            }
        }
        self.members.iter().any(|&place| self.has_crate[place as usize] != deadlocks.is_home(place)).then_some(inwards)
    }

    fn add(&mut self, place: Place) {
        if !std::mem::replace(&mut self.is_member[place as usize], true) {
            self.members.push(place);
        }
    }
}
