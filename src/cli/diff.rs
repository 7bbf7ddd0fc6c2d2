//! The difference between a file and what it should hold.

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput};

use crate::diagnostic::Source;
use crate::report::printable;

/// In the unified format, safe for a terminal.
pub fn unified(old: &Source, new: &str, new_name: &str) -> String {
    let lines = InternedInput::new(old.text.as_str(), new);
    let (diff, printer) = (Diff::compute(Algorithm::Histogram, &lines), BasicLineDiffPrinter(&lines.interner));
    let diff = format!("--- {}\n+++ {new_name}\n{}", old.name, diff.unified_diff(&printer, <_>::default(), &lines));
    diff.lines().map(|line| printable(line).into_owned() + "\n").collect()
}
