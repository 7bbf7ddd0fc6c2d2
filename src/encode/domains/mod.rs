//! Arrangements as a network of Booleans: the direct encoding, with a literal for each value of each variable (Walsh,
//! "SAT v CSP", 2000), and global constraints for what clauses would say badly. `Lowering` builds it.

mod circuit;
mod global;
mod lit_graph;
mod lower;
mod network;

pub use circuit::{IntervalCircuit, RangeClaim};
pub use global::{
    AtLeast, BoundedPart, Comparison, Cost, Division, Global, GlobalRule, LitWeighing, Opaque, PseudoBoolean, Reaches,
    WeightedLit, split_steps,
};
pub use lit_graph::LitGraph;
pub use lower::Lowering;
pub use network::{Lit, Network, Quota};

/// For each variable of a network, the position of its value in its domain.
pub type Values = Vec<u32>;
