//! The search algorithms. They know only what the encodings offer.

pub mod dfs;
pub mod ga;
pub mod search;
pub mod transfer;
