//! A declarative puzzle language.

#[doc(hidden)]
pub mod cli;
mod compile;
mod control;
mod diagnostic;
mod encode;
mod engine;
mod model;
mod report;
mod solve;
mod syntax;
#[cfg(test)]
mod testing;
