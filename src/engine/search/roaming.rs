//! A packed puzzle in which the states that walks join are one. See `Floor`.

use smallvec::SmallVec;

use super::pushing::{ForcedScratch, Pushing};
use crate::control::Halt;
use crate::encode::packed::{Canonicalizer, Floor, Packed, Player, Region, Step, Successors, copy};

type Words = SmallVec<[u64; 8]>;

pub struct Roaming<'a> {
    pub packed: &'a Packed<'a>,
    pub floor: &'a Floor,
    pub pushing: Option<&'a Pushing>,
}

#[derive(Default)]
pub struct RoamingScratch {
    /// Of the state that is being expanded, and of one of its successors.
    region: Region,
    next_region: Region,
    forced: ForcedScratch,
}

impl Roaming<'_> {
    /// Calls `visit` with the walker on each place that it can reach, until that says to stop, and tells whether it did.
    fn any_place<E>(
        &self,
        state: &[u64],
        region: &mut Region,
        mut visit: impl FnMut(&[u64]) -> Result<bool, E>,
    ) -> Result<bool, E> {
        let mut state = Words::from_slice(state);
        let place = self.floor.take_off(&mut state);
        self.floor.flood(&state, place, region);
        self.floor.put_on(&mut state, place);
        for &place in if region.places.is_empty() { std::slice::from_ref(&place) } else { &region.places } {
            self.floor.put(&mut state, place);
            if visit(&state)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Appends the moves that are no walks, with the states that they lead to as they are.
    pub fn expand(
        &self,
        player: &mut Player,
        scratch: &mut RoamingScratch,
        state: &[u64],
        out: &mut Successors,
    ) -> Result<(), Halt> {
        let (first, mut next) = (out.steps.len(), Words::from_slice(state));
        if let Some(steps) = self.pushing.and_then(|it| it.forced(state, &mut scratch.forced, self.packed.control)) {
            for step in steps {
                copy(state, &mut next);
                self.play(player, step, &mut next)?;
                out.steps.push(step);
                out.states.extend_from_slice(&next);
            }
            return Ok(());
        }
        self.any_place(state, &mut scratch.region, |state| {
            for (rule, _) in
                self.floor.others[self.floor.place(state) as usize].iter().filter(|(_, cube)| cube.holds(state))
            {
                if let Some(step) = player.play(self.packed.rules[*rule].id, state, &mut next)? {
                    out.steps.push(step);
                    out.states.extend_from_slice(&next);
                }
            }
            Ok::<_, Halt>(false)
        })?;
        if scratch.region.places.is_empty() {
            // From here a walk cannot be taken back, so it is a move like the others.
            out.truncate(first, state.len());
            player.expand(state, out)?;
        }
        Ok(())
    }

    /// The state itself with the walker where the goal holds, if there is such a place.
    pub fn goal_in(&self, player: &mut Player, scratch: &mut RoamingScratch, state: &[u64]) -> Option<Words> {
        if !self.floor.is_in_goal {
            return player.is_goal(state).then(|| state.into());
        }
        let find = |state: &[u64]| if player.is_goal(state) { Err(Words::from_slice(state)) } else { Ok(false) };
        self.any_place(state, &mut scratch.region, find).err()
    }

    /// The least image without the walker, and in that the least place of the least region.
    pub fn canonicalize(
        &self,
        canonicalizer: &Canonicalizer,
        scratch: &mut RoamingScratch,
        state: &mut [u64],
        images: &mut [u64],
    ) {
        if !images.is_empty() {
            canonicalizer.make_images(state, images);
        }
        let mut places = SmallVec::<[_; 8]>::new();
        let mut own = Words::from_slice(state);
        for image in images.chunks_exact_mut(own.len()).chain([&mut own[..]]) {
            let place = self.floor.take_off(image);
            if places.is_empty() || *image < *state {
                copy(image, state);
                places.clear();
            }
            places.extend((*image == *state).then_some(place));
        }
        let least = places.into_iter().map(|place| {
            self.floor.flood(state, place, &mut scratch.next_region);
            scratch.next_region.places.iter().copied().fold(place, Ord::min)
        });
        let least = least.min().unwrap_or_default();
        self.floor.put_on(state, least);
    }

    pub fn play(&self, player: &mut Player, step: Step, state: &mut [u64]) -> Result<(), Halt> {
        self.floor.put(state, self.floor.place_of(step.operator));
        player.play(step.operator, &Words::from_slice(state), state).map(drop)
    }

    /// With the walks between its moves, and those from the last to the goal.
    pub fn spell_out(&self, player: &mut Player, route: Vec<Step>) -> Result<Vec<Step>, Halt> {
        let (mut state, mut whole) = (self.packed.start.clone(), Vec::new());
        for step in route {
            self.floor.walk_to(&mut state, self.floor.place_of(step.operator), &mut whole);
            self.play(player, step, &mut state)?;
            whole.push(step);
        }
        if let Some(goal) = self.goal_in(player, &mut RoamingScratch::default(), &state) {
            self.floor.walk_to(&mut state, self.floor.place(&goal), &mut whole);
        }
        Ok(whole)
    }
}
