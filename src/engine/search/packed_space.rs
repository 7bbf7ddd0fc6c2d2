//! A packed puzzle as a `StateSpace` of canonical states.

use ahash::AHashMap;
use smallvec::SmallVec;

use super::StateSpace;
use crate::control::Halt;
use crate::encode::packed::{Canonicalizer, MoveRule, Packed, Player, Step, Successors};
use crate::model::{Call, OperatorId};
use crate::technique::Technique;

/// About how many words one cursor may remember, so that they stay in the processor's cache.
const MEMORY_WORDS: usize = 1 << 16;
/// What the table and the allocator add to each remembered state, in words.
const UPKEEP: usize = 16;

/// The moves from one state, and the words of the states that they lead to.
type Expansion = (Vec<Step>, Vec<u64>);

pub struct PackedSpace<'a> {
    pub packed: &'a Packed<'a>,
    pub canonicalizer: Canonicalizer,
}

pub struct PackedCursor<'a> {
    player: Player<'a>,
    images: Vec<u64>,
    /// The first states that were expanded, if moves are slow to work out, and the words left for more.
    memory: AHashMap<Box<[u64]>, Expansion>,
    room: usize,
}

impl<'a> StateSpace for PackedSpace<'a> {
    type Cursor = PackedCursor<'a>;

    fn cursor(&self, revisits: bool) -> PackedCursor<'a> {
        let Packed { rules, control, .. } = self.packed;
        let remembers = revisits && !rules.iter().all(MoveRule::is_plain) && control.fires(Technique::MoveCache);
        let (player, images) = (self.packed.player(), vec![0; self.canonicalizer.turns() * self.packed.words()]);
        PackedCursor { player, images, memory: AHashMap::new(), room: if remembers { MEMORY_WORDS } else { 0 } }
    }

    fn start(&self) -> Vec<u64> {
        let mut start = self.real_start();
        self.canonicalizer.canonicalize(&mut start, &mut self.cursor(false).images);
        start
    }

    #[inline]
    fn expand(&self, cursor: &mut PackedCursor, state: &[u64], out: &mut Successors) -> Result<(), Halt> {
        let PackedCursor { player, images, memory, room } = cursor;
        if let Some((steps, states)) = memory.get(state) {
            out.steps.extend(steps);
            out.states.extend(states);
            return Ok(());
        }
        let first = out.steps.len();
        player.expand(state, out)?;
        let (steps, states) = (&out.steps[first..], &mut out.states[first * state.len()..]);
        if !self.canonicalizer.is_idle() {
            states.chunks_exact_mut(state.len()).for_each(|next| self.canonicalizer.canonicalize(next, images));
        }
        if *room > 0 {
            *room = room.saturating_sub(state.len() + 2 * steps.len() + states.len() + UPKEEP);
            memory.insert(state.into(), (steps.to_vec(), states.to_vec()));
        }
        Ok(())
    }

    #[inline]
    fn is_goal(&self, cursor: &mut PackedCursor, state: &[u64]) -> bool {
        cursor.player.is_goal(state)
    }

    fn real_start(&self) -> Vec<u64> {
        self.packed.start.clone()
    }

    fn play(&self, cursor: &mut PackedCursor, step: Step, state: &mut [u64]) -> Result<(), Halt> {
        cursor.player.play(step.operator, &SmallVec::<[u64; 8]>::from_slice(state), state).map(drop)
    }

    fn spell_out(&self, _: &mut PackedCursor, route: Vec<Step>) -> Result<Vec<Step>, Halt> {
        Ok(route)
    }

    fn orbit_size(&self, cursor: &mut PackedCursor, state: &[u64]) -> u64 {
        if cursor.images.is_empty() {
            return 1;
        }
        self.canonicalizer.make_images(state, &mut cursor.images);
        let all = || cursor.images.chunks_exact(state.len()).chain([state]);
        (all().count() / all().filter(|&image| image == state).count()) as u64
    }

    fn most_moves(&self) -> usize {
        self.packed.rules.len()
    }

    fn is_graded(&self) -> bool {
        self.packed.is_graded()
    }

    fn describe(&self, state: &[u64]) -> String {
        self.packed.describe(state)
    }

    fn call(&self, operator: OperatorId) -> &Call {
        self.packed.dynamics.call(operator)
    }
}
