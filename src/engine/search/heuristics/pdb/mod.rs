//! Pattern databases (Culberson and Schaeffer, "Pattern Databases", 1998), derived from the moves and the goal.
//!
//! `tokens` makes an `abstraction` of the puzzle, `selection` deals its tokens to patterns, each pattern gets a
//! `database`, and a `collection` of those gives the estimate.

pub mod abstraction;
pub mod collection;
mod database;
mod groups;
pub mod locator;
pub mod matching;
mod selection;
mod sliding;
pub mod tokens;
