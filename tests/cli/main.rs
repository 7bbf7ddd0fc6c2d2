//! The `puz` binary, run as its users run it.

mod answers;
mod commands;
mod diagnostics;
mod each;
mod faults;
mod folder;
mod golden;
mod inputs;
mod json;
mod limits;
mod manual;
mod puzzles;
mod run;
mod svg;
#[cfg(unix)]
mod terminal;
mod verify;
