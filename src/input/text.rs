//! Decoded text as lines that know their place.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

pub const TAB_STOP: usize = 8;

/// What decides how a whole file is read: enough lines for the tallest grid, double-spaced.
const SAMPLE_LINES: usize = 2_100;
const SAMPLE_BYTES: usize = 4 << 20;

/// Where something stands in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Where it begins, counted from 1.
    pub line: usize,
    pub bytes: Range<usize>,
}

impl Place {
    pub fn to(&self, last: &Place) -> Place {
        Place { line: self.line, bytes: self.bytes.start..last.bytes.end }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TextLine<'a> {
    pub number: usize,
    pub start: usize,
    pub text: &'a str,
}

impl TextLine<'_> {
    pub fn place(&self) -> Place {
        Place { line: self.number, bytes: self.start..self.start + self.text.len() }
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// From the first of some lines to the last. There is at least one.
pub fn place_of(lines: &[TextLine]) -> Place {
    lines[0].place().to(&lines[lines.len() - 1].place())
}

#[derive(Clone)]
pub struct Lines<'a> {
    text: &'a str,
    start: usize,
    number: usize,
}

pub fn lines(text: &str) -> Lines<'_> {
    Lines { text, start: 0, number: 1 }
}

impl<'a> Iterator for Lines<'a> {
    type Item = TextLine<'a>;

    fn next(&mut self) -> Option<TextLine<'a>> {
        let rest = self.text.get(self.start..).filter(|rest| !rest.is_empty())?;
        let text = &rest[..rest.find('\n').unwrap_or(rest.len())];
        let line = TextLine { number: self.number, start: self.start, text };
        (self.start, self.number) = (self.start + text.len() + 1, self.number + 1);
        Some(line)
    }
}

/// Gives the places of ranges that come in rising order, counting each line feed once.
pub struct LineCounter<'a> {
    text: &'a str,
    counted: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, counted: 0, line: 1 }
    }

    pub fn place(&mut self, bytes: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(bytes.start.max(self.counted));
        self.line += self.text.as_bytes()[self.counted..start].iter().filter(|&&byte| byte == b'\n').count();
        self.counted = start;
        Place { line: self.line, bytes: start..self.text.ceil_char_boundary(bytes.end.max(start)) }
    }
}

/// The first lines, from which the format and its details are decided.
pub fn sample(text: &str) -> &str {
    let is_within = |line: &TextLine| line.start < SAMPLE_BYTES;
    let last = lines(text).filter(|line| !line.text.is_empty()).take(SAMPLE_LINES).take_while(is_within).last();
    &text[..text.floor_char_boundary(last.map_or(0, |line| line.place().bytes.end).min(2 * SAMPLE_BYTES))]
}

/// A comment in a file that holds no pictures.
pub fn is_comment(line: &str) -> bool {
    ["//", "#", ";", "%", "```"].iter().any(|mark| line.trim_start().starts_with(mark)) && !begins_with_error(line)
}

/// What a spreadsheet writes for a formula that failed, such as `#REF!`.
pub fn begins_with_error(text: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"].iter().any(|error| text.starts_with(error))
}

/// In characters as a reader sees them.
pub fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.graphemes(true).count() }
}

/// How many symbols a row has, as the compiler cuts it: words if it has a space, and otherwise characters.
pub fn width(row: &str) -> usize {
    let row = row.trim();
    if row.contains(' ') || row.contains('\t') { row.split_whitespace().count() } else { length(row) }
}

/// The value that occurs most often; of several, the greatest.
pub fn usual(values: impl Iterator<Item = usize>) -> Option<usize> {
    itertools::Itertools::counts(values)
        .into_iter()
        .max_by_key(|&(value, count)| (count, value))
        .map(|(value, _)| value)
}

/// Whether more than half are true.
pub fn mostly(truths: impl Iterator<Item = bool>) -> bool {
    truths.map(|truth| if truth { 1 } else { -1 }).sum::<isize>() > 0
}

pub fn expand_tabs(row: &str) -> String {
    let (mut expanded, mut column) = (String::new(), 0);
    for c in row.chars() {
        let (c, count) = if c == '\t' { (' ', TAB_STOP - column % TAB_STOP) } else { (c, 1) };
        expanded.extend(std::iter::repeat_n(c, count));
        column += count;
    }
    expanded
}
