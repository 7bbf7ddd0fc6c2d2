//! The graph that the searches walk: moves between folded states.

use ahash::AHashMap;
use smallvec::SmallVec;

use super::rule::Rule;
use super::{Folding, Packed, Player, Step, Successors};
use crate::control::Halt;
use crate::model::OperatorId;
use crate::technique::Technique;

/// About how many words one walker may remember.
const MEMORY_WORDS: usize = 1 << 16;

/// The moves from one state, and the words of the states that they lead to.
type Expansion = (Vec<Step>, Vec<u64>);

/// A `Player` whose moves lead to folded states.
pub struct Walker<'a> {
    packed: &'a Packed<'a>,
    folding: &'a Folding,
    player: Player<'a>,
    images: Vec<u64>,
    /// The first states that were expanded, and the words left for more.
    memory: AHashMap<Box<[u64]>, Expansion>,
    room: usize,
}

impl<'a> Walker<'a> {
    pub fn new(packed: &'a Packed<'a>, folding: &'a Folding) -> Self {
        let images = vec![0; folding.turns() * packed.words()];
        Self { packed, folding, player: packed.player(), images, memory: AHashMap::new(), room: 0 }
    }

    /// For a search that expands states again and again: moves that are slow to work out are looked up instead.
    pub fn remembering(self) -> Self {
        let remembers =
            !self.packed.rules.iter().all(Rule::is_plain) && self.packed.control.fires(Technique::MoveCache);
        Self { room: if remembers { MEMORY_WORDS } else { 0 }, ..self }
    }

    pub fn start(&mut self) -> Vec<u64> {
        let mut start = self.packed.start.clone();
        self.folding.fold(&mut start, &mut self.images);
        start
    }

    /// Appends the legal moves, in order of operator.
    #[inline]
    pub fn expand(&mut self, state: &[u64], out: &mut Successors) -> Result<(), Halt> {
        if let Some((steps, states)) = self.memory.get(state) {
            out.steps.extend(steps);
            out.states.extend(states);
            return Ok(());
        }
        let first = out.steps.len();
        self.player.expand(state, out)?;
        let (steps, states) = (&out.steps[first..], &mut out.states[first * state.len()..]);
        if !self.folding.is_idle() {
            states.chunks_exact_mut(state.len()).for_each(|next| self.folding.fold(next, &mut self.images));
        }
        if self.room > 0 {
            const UPKEEP: usize = 16;
            self.room = self.room.saturating_sub(state.len() + 2 * steps.len() + states.len() + UPKEEP);
            self.memory.insert(state.into(), (steps.to_vec(), states.to_vec()));
        }
        Ok(())
    }

    #[inline]
    pub fn is_goal(&mut self, state: &[u64]) -> bool {
        self.player.is_goal(state)
    }

    /// Plays a legal operator in place, and does not fold.
    pub fn advance(&mut self, operator: OperatorId, state: &mut [u64]) -> Result<(), Halt> {
        let before = SmallVec::<[u64; 8]>::from_slice(state);
        self.player.play(operator, &before, state).map(drop)
    }

    /// How many states fold to this one, where the start is `Fixed`.
    pub fn images(&mut self, state: &[u64]) -> u64 {
        if self.images.is_empty() {
            return 1;
        }
        self.folding.make_images(state, &mut self.images);
        let all = || self.images.chunks_exact(state.len()).chain([state]);
        (all().count() / all().filter(|&image| image == state).count()) as u64
    }
}
