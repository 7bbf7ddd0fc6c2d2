//! State encodings of a model, and the analyses that find structure in it. Knows nothing of syntax.

pub mod domains;
pub mod frontier;
pub mod genome;
pub mod packed;
pub mod rewrite;
pub mod symmetry;
