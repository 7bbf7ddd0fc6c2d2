//! The search algorithms. They know only what the encodings offer.

pub mod cp;
pub mod ga;
mod pacer;
pub mod recurrence;
pub mod search;
pub mod transfer;

pub use pacer::{Alone, Pacer};
