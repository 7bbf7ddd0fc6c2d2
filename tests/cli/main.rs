//! The binary and the library, run as their users run them; and the layers of the source.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests may do I/O")]

mod answers;
mod boards;
#[cfg(unix)]
mod cluster;
mod commands;
mod diagnostics;
mod each;
mod editors;
mod faults;
mod folder;
mod formats;
mod golden;
mod inputs;
mod json;
mod layers;
mod library;
mod limits;
mod manual;
mod puzzles;
mod recurrence;
mod regions;
mod run;
mod setter;
mod shards;
mod svg;
#[cfg(unix)]
mod terminal;
mod verify;
