//! Heuristics and pruning for puzzles whose moves only permute tokens over a full board.

mod gaps;
mod lookups;
mod move_pruning;
mod puzzle;

pub use lookups::{Lanes, PermutationHeuristic};
pub use move_pruning::{MovePruning, NextMove};
pub use puzzle::{Permutation, PermutationPuzzle, TokenBoard};
