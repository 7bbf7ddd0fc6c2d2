//! Constraint programming, for arrangements: depth-first walks of a `Tree`, CDCL, and a portfolio of them.
//!
//! `Propagation` is the tree of any network. `ExactCover` is a faster one for those that are an exact cover, and
//! `Bisection` for arithmetic on large numbers.

mod bisection;
mod cdcl;
mod cover_count;
mod cut;
mod exact_cover;
mod intervals;
mod portfolio;
mod propagation;
mod propagators;
mod sliced_cover;
mod subtrees;
mod symmetry_breaking;
#[cfg(test)]
mod tests;
mod tree;
pub mod tree_size;
mod walk;

pub use bisection::Bisection;
pub use cdcl::{Cdcl, Satisfiability};
pub use cut::{Cut, MOST_SHARDS};
pub use exact_cover::ExactCover;
pub use portfolio::{AnyTree, Portfolio, PortfolioEvent};
pub use propagation::Propagation;
pub use sliced_cover::SlicedCover;
pub use subtrees::{Histogram, HistogramKey, PartialCount, Subtree, Subtrees};
pub use symmetry_breaking::orbits;
use tree::Fork;
pub use tree::{Branch, Tree};
pub use walk::{TreeWalk, WalkStop};
