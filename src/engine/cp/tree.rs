//! What a depth-first search needs of its tree.

use super::cover_count::CoverCount;
use crate::encode::domains::Values;

/// One branch of a node; only its tree knows what it means.
pub type Branch = u32;

/// What a node of a search tree is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fork {
    Solution,
    /// Its branches differ in a visible variable.
    Visible,
    /// Only hidden variables are left, so one solution below it stands for all.
    Hidden,
}

/// A search tree, with a current node. The branches of a node share no solution.
pub trait Tree: Clone + Send + Sync {
    /// Pushes the current node's branches, the first to try last. It is called once for each visit to a node.
    fn expand(&mut self, choices: &mut Vec<Branch>) -> Fork;

    /// Goes down a branch, unless it is seen to have no solution. Once the run is stopped, a refusal proves nothing.
    fn enter(&mut self, choice: Branch) -> bool;

    /// Goes back up.
    fn leave(&mut self);

    /// At a solution, its values.
    fn values(&self) -> Values;

    /// At a solution, numbers whose product is how many solutions it stands for.
    fn multiplicity(&self) -> &[u32];

    /// The effort so far, in the units of a `Pacer`.
    fn work(&self) -> u64;

    /// A way to count all that lies below the current node faster than a walk, if the tree has one.
    fn bulk_count(&self) -> Option<CoverCount> {
        None
    }

    /// A choice in the user's words.
    fn describe(&self, choice: Branch) -> String;
}
