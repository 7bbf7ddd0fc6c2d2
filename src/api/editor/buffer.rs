//! A text as an editor holds it, beside the same as puz reads it.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source};
use crate::input;

pub struct Buffer {
    pub text: String,
    /// With plain line ends, spaces and quotes, and nothing invisible.
    pub source: Arc<Source>,
    /// A byte of the source and the same of the text, wherever the distance between them changes.
    shifts: Vec<[usize; 2]>,
}

impl Buffer {
    pub fn new(name: &str, text: String) -> Result<Self, Diagnostic> {
        let source = input::typed(name, &text)?;
        let kept = text.char_indices().filter(|&(at, _)| !input::is_dropped(&text.as_bytes()[at..])).map(|(at, _)| at);
        let places = source.text.char_indices().map(|(at, _)| at).zip(kept).chain([(source.text.len(), text.len())]);
        let mut shifts = Vec::from([[0, 0]]);
        for (clean, own) in places {
            if shifts.last().is_some_and(|[last_clean, last_own]| own + last_clean != last_own + clean) {
                shifts.push([clean, own]);
            }
        }
        Ok(Self { text, source, shifts })
    }

    /// The byte of the text for one of the source.
    pub fn in_text(&self, at: usize) -> usize {
        let [clean, own] = self.shifts[self.shifts.partition_point(|shift| shift[0] <= at) - 1];
        self.text.floor_char_boundary(own + at - clean)
    }

    /// The bytes of the text for some of the source, without what was dropped behind them.
    pub fn range_in_text(&self, bytes: std::ops::Range<usize>) -> std::ops::Range<usize> {
        let start = self.in_text(bytes.start);
        let last = self.source.text[bytes.clone()].char_indices().next_back();
        start..last.map_or(start, |(last, _)| self.text.ceil_char_boundary(self.in_text(bytes.start + last) + 1))
    }

    pub fn in_source(&self, at: usize) -> usize {
        let next = self.shifts.partition_point(|shift| shift[1] <= at);
        let ([clean, own], most) = (self.shifts[next - 1], self.shifts.get(next).map_or(usize::MAX, |it| it[0]));
        self.source.text.floor_char_boundary((clean + at - own).min(most))
    }
}

/// A new text for a file, with the kind of line end that it had.
pub fn with_line_ends_of(old: &[u8], new: String) -> String {
    if old.contains(&b'\r') { new.replace('\n', "\r\n") } else { new }
}
