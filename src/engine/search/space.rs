//! The graph that the searches walk.

use crate::control::Halt;
use crate::encode::packed::{Step, Successors};
use crate::model::{Call, OperatorId};

/// States are slices of words, all of one length. One *canonical* state may stand for several that are alike.
pub trait StateSpace: Sync {
    /// One thread's scratch space.
    type Cursor: Send;

    /// `revisits` is for a search that expands the same states again and again.
    fn cursor(&self, revisits: bool) -> Self::Cursor;

    /// Canonical.
    fn start(&self) -> Vec<u64>;

    /// Appends the legal moves, in order of operator, with the canonical states that they lead to. Where one cheapest
    /// solution is enough, some may be left out.
    fn expand(&self, cursor: &mut Self::Cursor, state: &[u64], out: &mut Successors) -> Result<(), Halt>;

    /// With none left out, as a state and its image need not lose the same ones.
    fn expand_fully(&self, cursor: &mut Self::Cursor, state: &[u64], out: &mut Successors) -> Result<(), Halt>;

    fn is_goal(&self, cursor: &mut Self::Cursor, state: &[u64]) -> bool;

    /// The start as the user gave it. A route is played from here, since canonical states have other operators.
    fn real_start(&self) -> Vec<u64>;

    /// Plays a legal move in place. The result need not be canonical.
    fn play(&self, cursor: &mut Self::Cursor, step: Step, state: &mut [u64]) -> Result<(), Halt>;

    /// A route as the user would play it, where one step of this space can stand for several moves.
    fn spell_out(&self, cursor: &mut Self::Cursor, route: Vec<Step>) -> Result<Vec<Step>, Halt>;

    /// How many states a canonical one stands for, where the start stands for itself alone.
    fn orbit_size(&self, cursor: &mut Self::Cursor, state: &[u64]) -> u64;

    /// No state has more moves.
    fn most_moves(&self) -> usize;

    /// Whether all ways to a state are known to be equally long.
    fn is_graded(&self) -> bool;

    /// On one line, for a trace.
    fn describe(&self, state: &[u64]) -> String;

    fn call(&self, operator: OperatorId) -> &Call;
}
