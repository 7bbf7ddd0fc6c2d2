//! The stated limits on a puzzle's size. `docs/limits.md` lists them.

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Span};

pub struct SizeLimit {
    pub most: usize,
    /// What is counted, in the plural.
    unit: &'static str,
    title: &'static str,
}

pub const NESTING: SizeLimit = SizeLimit { most: 5_000, unit: "levels", title: "this is nested too deeply" };
pub const USED_FILES: SizeLimit = SizeLimit { most: 200, unit: "files", title: "the puzzle uses too many files" };
pub const LIST: SizeLimit = SizeLimit { most: 4_000_000, unit: "items", title: "this list is too long" };
pub const GRID: SizeLimit = SizeLimit { most: 1_000_000, unit: "positions", title: "this grid is too large" };
pub const VARIABLES: SizeLimit =
    SizeLimit { most: 2_000_000, unit: "variables and placements", title: "the puzzle has too many variables" };
pub const OPERATORS: SizeLimit =
    SizeLimit { most: 2_000_000, unit: "ground moves", title: "the puzzle has too many moves" };
pub const CASES: SizeLimit = SizeLimit { most: 1_000_000, unit: "cases", title: "this has too many cases" };
pub const MODEL: SizeLimit =
    SizeLimit { most: 30_000_000, unit: "terms", title: "the puzzle is too large once written out" };
pub const MODEL_DEPTH: SizeLimit =
    SizeLimit { most: 20_000, unit: "levels", title: "this is nested too deeply once written out" };
pub const STEPS: SizeLimit =
    SizeLimit { most: 200_000_000, unit: "steps", title: "the puzzle takes too long to compile" };
pub const ENTRY: SizeLimit = SizeLimit { most: 8_000_000, unit: "bytes", title: "this is too long for one puzzle" };
pub const ENTRY_LINES: SizeLimit =
    SizeLimit { most: 100_000, unit: "lines", title: "this is too long for one puzzle, and nothing parts it" };

/// As in "7.9 GB".
pub fn bytes_in_words(count: f64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    let unit = units.into_iter().find(|&(size, _)| count >= size);
    unit.map_or(format!("{count} bytes"), |(size, name)| format!("{:.1} {name}", count / size))
}

#[cfg(test)]
pub const ALL: [SizeLimit; 12] =
    [NESTING, USED_FILES, LIST, GRID, VARIABLES, OPERATORS, CASES, MODEL, MODEL_DEPTH, STEPS, ENTRY, ENTRY_LINES];

impl SizeLimit {
    pub fn check(&self, amount: impl TryInto<usize>, span: &Span) -> Result<(), Diagnostic> {
        if amount.try_into().is_ok_and(|amount| amount <= self.most) { Ok(()) } else { Err(self.exceeded(span)) }
    }

    pub fn exceeded(&self, span: &Span) -> Diagnostic {
        Diagnostic::error(self.title).label(span, format!("the limit is {}", self.stated()))
    }

    /// The error in one line, for a reader of files.
    pub fn refusal(&self) -> String {
        format!("{}; the limit is {}", self.title, self.stated())
    }

    /// As in "4,000,000 items".
    pub fn stated(&self) -> String {
        format!("{} {}", thousands(self.most as u64), self.unit)
    }
}

/// "1,234,567". Answers are never written so, since people paste them.
pub fn thousands(number: u64) -> String {
    number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// How many entries a table may take in between looks at the limits: about a megabyte, and under a millisecond.
pub const UNASKED_ENTRIES: usize = 1 << 14;
