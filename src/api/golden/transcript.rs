//! The text of an answer, cut into its parts.

use itertools::Itertools;

use crate::input;
use crate::model::{Query, Status};
use crate::report::printable;

pub struct Transcript<'a> {
    pub status: Status,
    pub headline: &'a str,
    /// What the puzzle determines beside the headline: a histogram, or the pictures of an unsolvable puzzle.
    pub facts: Vec<&'a str>,
    /// The lines of each solution.
    pub solutions: Vec<Vec<&'a str>>,
}

impl<'a> Transcript<'a> {
    /// `None` if it has no headline. Notes tell how one engine fared, and are left out.
    pub fn parse(text: &'a str, query: &Query) -> Option<Self> {
        let lines = text.lines().map(str::trim_end).collect_vec();
        let headline = |(at, line): (usize, &&str)| Some((at, Status::from_name(line.split_once(": ")?.0)?));
        let is_streamed = query.lists() || matches!(query, Query::Sample(_));
        let mut headlines = lines.iter().enumerate().filter_map(headline);
        let (at, status) = if is_streamed { headlines.next_back() } else { headlines.next() }?;
        let after = &lines[at + 1..];
        let summary = after.iter().take_while(|line| line.is_empty() || line.starts_with("note: "));
        let notes = summary.positions(|line| !line.is_empty()).last().map_or(0, |last| last + 1);
        let rest = [&lines[..at], &after[notes..]].concat();

        let numbered = |number: usize| format!("solution {number}:");
        let (facts, solutions) = match status {
            _ if matches!(query, Query::SolveForced) => (rest, Vec::new()),
            _ if is_streamed => split_at_headings(rest, numbered),
            // Before the two stands only where they differ.
            Status::Multiple => (Vec::new(), split_at_headings(rest, numbered).1),
            Status::Explored => split_at_headings(rest, |_| "a farthest state:".into()),
            Status::Solved | Status::Optimal | Status::Unique => (Vec::new(), vec![rest]),
            Status::Unknown => Default::default(),
            Status::Counted | Status::Unsolvable => (rest, Vec::new()),
        };
        Some(Self { status, headline: lines[at], facts, solutions })
    }
}

/// The lines before the first heading, and those under each. Headings are numbered from 1.
fn split_at_headings(lines: Vec<&str>, heading: impl Fn(usize) -> String) -> (Vec<&str>, Vec<Vec<&str>>) {
    let (mut before, mut sections) = (Vec::new(), Vec::<Vec<&str>>::new());
    for line in lines {
        if line == heading(sections.len() + 1) {
            sections.push(Vec::new());
        } else {
            sections.last_mut().unwrap_or(&mut before).push(line);
        }
    }
    (before, sections)
}

/// Tells texts apart by all but what editors do to them: blank lines, and the kind of spaces and quotes.
#[derive(Clone, Copy)]
pub struct Comparer {
    /// How many spaces a tab stood for cannot be known.
    ignores_spacing: bool,
}

impl Comparer {
    pub fn for_file(text: &str) -> Self {
        Self { ignores_spacing: text.contains('\t') }
    }

    /// Equal for texts that count as the same.
    pub fn key(self, text: &str) -> Vec<String> {
        let plain = |line: String| match self.ignores_spacing {
            true => printable(&line).split_whitespace().join(" "),
            false => printable(&line).into_owned(),
        };
        input::comparable(text).into_iter().map(plain).collect()
    }

    pub fn same(self, one: &str, other: &str) -> bool {
        self.key(one) == self.key(other)
    }
}
