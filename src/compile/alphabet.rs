//! The check that a parameter shows only the symbols that its `of` lists.

use std::ops::Range;

use ahash::AHashSet;
use itertools::Itertools;

use super::{Parameter, Symbols, picture};
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::Value;

const MOST_LISTED: usize = 20;

/// `span` is where the value was written.
pub fn check(name: &str, value: &Value, parameter: &Parameter, span: &Span) -> Result<(), Diagnostic> {
    let Some(allowed) = &parameter.allowed else { return Ok(()) };
    let drawn = match value {
        Value::Text(text) => Value::Picture(picture::from_text(text, parameter.symbols, span)?),
        other => other.clone(),
    };
    let rows = match &drawn {
        Value::Picture(picture) => picture.symbols.chunks(picture.cols).collect(),
        Value::List(items) => vec![&items[..]],
        other => vec![std::slice::from_ref(other)],
    };
    // Short rows are filled with spaces that nobody wrote.
    let is_filling = |symbol: &&Value| parameter.symbols == Symbols::Chars && symbol.is_text(" ");
    let mut written = rows.iter().flat_map(|row| &row[..row.len() - row.iter().rev().take_while(is_filling).count()]);
    let known = AHashSet::from_iter(allowed);
    let Some(foreign) = written.find(|symbol| !known.contains(symbol)) else { return Ok(()) };

    let (symbol, start) = (foreign.to_string(), span.bytes().start);
    let place = place_of(&symbol, span.text()).map(|at| Span::new(&span.source, start + at.start..start + at.end));
    let error = error!("{} is not a symbol of `{name}`", quoted(foreign)).at(place.as_ref().unwrap_or(span));
    Err(error.hint(format!("it allows {}", listed(allowed))))
}

/// Where a symbol first stands in a text: as a whole word if it does, and otherwise anywhere.
pub fn place_of(symbol: &str, text: &str) -> Option<Range<usize>> {
    let is_gap = |c: char| c.is_whitespace() || "/|,;\"[]".contains(c);
    let mut places = text.match_indices(symbol).map(|(at, _)| at..at + symbol.len()).peekable();
    let first = places.peek().cloned();
    let is_word = |at: &Range<usize>| {
        text[..at.start].chars().next_back().is_none_or(is_gap) && text[at.end..].chars().next().is_none_or(is_gap)
    };
    places.find(is_word).or(first)
}

fn quoted(symbol: &Value) -> String {
    if symbol.is_text(" ") { "a space".into() } else { format!("`{}`", symbol) }
}

/// As in "`.`, `1` to `9`".
fn listed(symbols: &[Value]) -> String {
    let follows = |a: &Value, b: &Value| match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.checked_add(1) == Some(*b),
        (Value::Text(a), Value::Text(b)) => {
            matches!((a.as_bytes(), b.as_bytes()), ([a], [b]) if a.is_ascii_alphabetic() && a + 1 == *b)
        }
        _ => false,
    };
    let words = |run: &[Value]| match run {
        [first, _, .., last] => vec![format!("{} to {}", quoted(first), quoted(last))],
        _ => run.iter().map(quoted).collect(),
    };
    let symbols = symbols.iter().unique().cloned().collect_vec();
    let words = symbols.chunk_by(follows).flat_map(words).collect_vec();
    match words.len() {
        0 => "none".into(),
        1..=MOST_LISTED => words.join(", "),
        _ => format!("{}, and the others that its `of` lists", words[..MOST_LISTED].join(", ")),
    }
}
