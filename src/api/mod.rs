//! The library: load a puzzle, run it, read the answer. The command line is built on the parts that are not public.
//!
//! Every run takes one path. A `Puzzle` and some `Inputs` are compiled to an `Instance`, which is solved while a
//! `runtime::watch::Watch` keeps the limits.

mod answer;
mod batch;
mod collection;
pub mod cross_check;
pub mod editor;
mod error;
mod expect;
mod game;
pub mod golden;
mod inputs;
mod instance;
mod options;
mod origin;
mod param_arg;
mod puzzle;
mod recurrence;
pub mod sequence;
mod series;
mod setter;
pub mod shard;
mod verify;

pub use answer::{Answer, Solution};
pub use batch::Served;
pub use error::Error;
pub use game::{Game, PlayedMove};
pub use inputs::{EngineChoice, Inputs};
pub use instance::Instance;
pub use options::Options;
pub use param_arg::{Given, ParamArg};
pub use puzzle::Puzzle;
pub use recurrence::Quest;
pub use series::{Series, SeriesItem};
pub use setter::{Made, Order, Reduction, Shortfall};
pub use verify::Verification;

pub use crate::compile::Compiled;
pub use crate::input::Format as InputFormat;
