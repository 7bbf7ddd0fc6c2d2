//! Takes a packed state to a canonical one, by making each exchange that puts it earlier in the dictionary.
//!
//! With exchanges of neighbours this is a gnome sort. Where several kinds act at once it may stop short of the very
//! least state, which costs states and changes no count.

use super::fields::BitField;
use crate::encode::frontier::stage::DEAD;

/// The field `to` gets what `from` holds, by way of `states` unless that is empty.
pub struct FieldMove<'a> {
    pub from: BitField,
    pub to: BitField,
    pub states: &'a [u32],
}

impl FieldMove<'_> {
    #[inline]
    fn image(&self, state: &[u64]) -> u64 {
        let value = self.from.get(state);
        self.states.get(value as usize).map_or(value, |&image| image.into())
    }
}

/// Each exchange lists its moves in the order of their targets. `room` is as long as `state`.
pub fn reduce(exchanges: &[Vec<FieldMove>], state: &mut [u64], room: &mut [u64]) {
    let (mut at, mut has_changed) = (0, false);
    loop {
        match exchanges.get(at) {
            Some(moves) if improve(moves, state, room) => (at, has_changed) = (at.saturating_sub(1), true),
            Some(_) => at += 1,
            None if has_changed => (at, has_changed) = (0, false),
            None => return,
        }
    }
}

#[inline]
fn improve(moves: &[FieldMove], state: &mut [u64], room: &mut [u64]) -> bool {
    let Some(first) = moves.iter().position(|it| it.image(state) != it.to.get(state)) else { return false };
    if moves[first].image(state) > moves[first].to.get(state) {
        return false;
    }
    room.copy_from_slice(state);
    for field in &moves[first..] {
        let image = field.image(state);
        if image == u64::from(DEAD) {
            return false;
        }
        field.to.replace(room, image);
    }
    state.copy_from_slice(room);
    true
}
