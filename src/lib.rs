//! A declarative puzzle language: count, solve and optimise from a few lines of rules.
//!
//! Load a [`Puzzle`], run it with some [`Options`], and read the [`Answer`].
//!
//! ```
//! use puz::{Options, Puzzle, Status};
//!
//! let queens = Puzzle::parse(
//!     "param n = 8
//!      grid n by n
//!      piece queen: copies n
//!      rule for line in rows + cols + diagonals: count(c has queen for c in line) <= 1
//!      count",
//! )?;
//! assert_eq!(queens.run(&Options::new())?.value(), Some("92"));
//!
//! let answer = queens.run(&Options::new().set("n", 4).query("solve all"))?;
//! assert_eq!(answer.status(), Status::Counted);
//! assert_eq!(answer.solutions().len(), 2);
//! for row in answer.solutions()[0].board().unwrap() {
//!     println!("{}", row.join(" "));
//! }
//! # Ok::<(), puz::Error>(())
//! ```

#![warn(missing_docs)]
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "only `cli` calls for some of the code"))]
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests may do I/O"))]

mod analysis;
mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compile;
mod control;
mod diagnostic;
mod encode;
mod engine;
#[cfg(fuzzing)]
pub mod fuzz;
mod input;
mod limits;
mod model;
#[cfg(feature = "playground")]
mod playground;
mod report;
mod runtime;
mod solve;
mod syntax;
mod technique;
#[cfg(any(test, fuzzing))]
#[cfg_attr(fuzzing, allow(dead_code))]
mod testing;
mod util;

pub use api::{Answer, Error, Options, Puzzle, Solution, Verification};
pub use control::Progress;
pub use model::Status;

/// Runs the manual's example with the doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
