//! A packed puzzle as a `StateSpace` of canonical states.

use ahash::AHashMap;
use smallvec::SmallVec;

use super::StateSpace;
use super::heuristics::Estimator;
use super::roaming::{Roaming, RoamingScratch};
use crate::control::Halt;
use crate::encode::packed::{Canonicalizer, Floor, MoveRule, Packed, Player, Step, Successors};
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
    pub canonicalizer: &'a Canonicalizer,
    /// With this, a step costs nothing for the walk before it.
    pub roaming: Option<Roaming<'a>>,
}

impl<'a> PackedSpace<'a> {
    pub fn new(packed: &'a Packed<'a>, canonicalizer: &'a Canonicalizer) -> Self {
        Self { packed, canonicalizer, roaming: None }
    }

    /// The same, with the states that walks join as one, if there are walks.
    pub fn roaming(&self, estimator: &'a Estimator) -> Self {
        let (packed, pushing) = (self.packed, estimator.pushing.as_deref());
        let suits = |_: &&Floor| self.canonicalizer.only_turns() && packed.control.fires(Technique::MergedWalks);
        Self {
            roaming: estimator.floor.as_deref().filter(suits).map(|floor| Roaming { packed, floor, pushing }),
            ..*self
        }
    }

    /// Whether a route costs here what it really does.
    pub fn keeps_costs(&self) -> bool {
        self.roaming.as_ref().is_none_or(|roaming| roaming.floor.is_free)
    }

    #[inline]
    fn canonicalize(&self, state: &mut [u64], images: &mut [u64], scratch: &mut RoamingScratch) {
        match &self.roaming {
            Some(roaming) => roaming.canonicalize(self.canonicalizer, scratch, state, images),
            None => self.canonicalizer.canonicalize(state, images),
        }
    }

    pub fn canonical(&self, mut state: Vec<u64>) -> Vec<u64> {
        let PackedCursor { mut images, mut scratch, .. } = self.cursor(false);
        self.canonicalize(&mut state, &mut images, &mut scratch);
        state
    }
}

pub struct PackedCursor<'a> {
    player: Player<'a>,
    images: Vec<u64>,
    scratch: RoamingScratch,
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
        let room = if remembers { MEMORY_WORDS } else { 0 };
        PackedCursor { player, images, scratch: RoamingScratch::default(), memory: AHashMap::new(), room }
    }

    fn start(&self) -> Vec<u64> {
        self.canonical(self.real_start())
    }

    #[inline]
    fn expand(&self, cursor: &mut PackedCursor, state: &[u64], out: &mut Successors) -> Result<(), Halt> {
        let PackedCursor { player, images, scratch, memory, room } = cursor;
        if let Some((steps, states)) = memory.get(state) {
            out.steps.extend(steps);
            out.states.extend(states);
            return Ok(());
        }
        let first = out.steps.len();
        match &self.roaming {
            Some(roaming) => roaming.expand(player, scratch, state, out)?,
            None => player.expand(state, out)?,
        }
        let (steps, states) = (&out.steps[first..], &mut out.states[first * state.len()..]);
        if !self.canonicalizer.is_idle() || self.roaming.is_some() {
            states.chunks_exact_mut(state.len()).for_each(|next| self.canonicalize(next, images, scratch));
        }
        if *room > 0 {
            *room = room.saturating_sub(state.len() + 2 * steps.len() + states.len() + UPKEEP);
            memory.insert(state.into(), (steps.to_vec(), states.to_vec()));
        }
        Ok(())
    }

    fn expand_fully(&self, cursor: &mut PackedCursor<'a>, state: &[u64], out: &mut Successors) -> Result<(), Halt> {
        let roaming = self.roaming.as_ref().map(|roaming| Roaming { pushing: None, ..*roaming });
        Self { roaming, ..*self }.expand(cursor, state, out)
    }

    #[inline]
    fn is_goal(&self, cursor: &mut PackedCursor, state: &[u64]) -> bool {
        match &self.roaming {
            Some(roaming) => roaming.goal_in(&mut cursor.player, &mut cursor.scratch, state).is_some(),
            None => cursor.player.is_goal(state),
        }
    }

    fn real_start(&self) -> Vec<u64> {
        self.packed.start.clone()
    }

    fn play(&self, cursor: &mut PackedCursor, step: Step, state: &mut [u64]) -> Result<(), Halt> {
        match &self.roaming {
            Some(roaming) => roaming.play(&mut cursor.player, step, state),
            None => cursor.player.play(step.operator, &SmallVec::<[u64; 8]>::from_slice(state), state).map(drop),
        }
    }

    fn spell_out(&self, cursor: &mut PackedCursor, route: Vec<Step>) -> Result<Vec<Step>, Halt> {
        match &self.roaming {
            Some(roaming) => roaming.spell_out(&mut cursor.player, route),
            None => Ok(route),
        }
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
