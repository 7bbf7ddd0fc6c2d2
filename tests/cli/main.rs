//! The `puz` binary, run as its users run it.

mod commands;
mod each;
mod folder;
mod inputs;
mod json;
mod limits;
mod puzzles;
mod run;
mod svg;
#[cfg(unix)]
mod terminal;
mod verify;
