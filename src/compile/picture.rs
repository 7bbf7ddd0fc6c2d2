//! Cuts the text of a picture into symbols.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::Parameter;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::limits;
use crate::model::{Board, Picture, Pos, Tiling, Value, size_in_words};
use crate::syntax::ast::Symbols;

type Read = Result<Arc<Picture>, Diagnostic>;

/// The symbol that draws nothing.
pub const BLANK: &str = ".";

pub fn from_rows(rows: &[Span], symbols: Symbols, span: &Span) -> Read {
    cut(&rows.iter().map(|row| (row.text(), row)).collect_vec(), symbols, span)
}

/// A line of this many symbols is too long to be a mere row of another picture.
pub const UNLIKELY_WIDTH: usize = 32;

/// A text with `/` between its rows, and perhaps after the last, and `//` between its layers. `span` is where it came from.
pub fn from_text(text: &str, symbols: Symbols, span: &Span) -> Read {
    // Where a space is a symbol, the last of several rows may be empty.
    let may_be_closed = symbols != Symbols::Chars || text.matches('/').count() == 1;
    let text = text.trim_end().strip_suffix('/').filter(|_| may_be_closed).unwrap_or(text);
    cut(&text.split('/').map(|row| (row, span)).collect_vec(), symbols, span)
}

/// What the command line gives: rows on lines, or one line as `from_line` reads it.
pub fn from_lines(text: &Span, parameter: &Parameter, default: &Picture) -> Read {
    let (symbols, mut start) = (parameter.symbols, text.bytes().start);
    let line = |line: &str| {
        let bytes = start..start + line.len();
        start = bytes.end + 1;
        Span::new(&text.source, bytes)
    };
    let is_blank = |line: &Span| line.text().trim().is_empty();
    let mut lines = text.text().split('\n').map(line).skip_while(is_blank).collect_vec();
    while lines.pop_if(|line| is_blank(line)).is_some() {}
    let is_copied_from_a_file = lines.iter().all(|line| line.text().trim_start().starts_with('|'));
    if is_copied_from_a_file
        && !parameter.punctuation().contains('|')
        && !default.symbols.iter().any(|symbol| symbol.is_text("|"))
    {
        for line in &mut lines {
            let bar = line.bytes().start + line.text().find('|').unwrap_or(0);
            *line = Span::new(&text.source, bar + 1..line.bytes().end);
        }
    }
    match &lines[..] {
        [only] => {
            let unquoted = only.text().strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
            from_line(unquoted.unwrap_or(only.text()), symbols, default, only)
        }
        _ => from_rows(&lines, symbols, text).map(|picture| layered_like(picture, default)),
    }
}

/// The rows of all layers, with nothing between the layers, are parted as those of `default` are.
fn layered_like(picture: Arc<Picture>, default: &Picture) -> Arc<Picture> {
    let fits =
        default.layers > 1 && picture.size() == [default.rows * default.layers, default.cols, 1].map(|it| it as i64);
    if fits { Arc::new(Picture { symbols: picture.symbols.clone(), ..*default }) } else { picture }
}

/// As `from_text`; but with no `/` and as many symbols as `default`, it takes that shape.
pub fn from_line(line: &str, symbols: Symbols, default: &Picture, span: &Span) -> Read {
    let picture = from_text(line, symbols, span)?;
    if !line.contains('/') && picture.symbols.len() == default.symbols.len() {
        return Ok(Arc::new(Picture { symbols: picture.symbols.clone(), ..*default }));
    }
    Ok(layered_like(picture, default))
}

/// A warning about a line that has no `/`, or an error if it can hardly be meant as one row.
pub fn one_row(given: &Picture, default: &Picture, span: &Span) -> Result<Diagnostic, Diagnostic> {
    let (has, usual) = (given.symbols.len(), default.symbols.len());
    let explained = |said: Diagnostic| {
        said.label(span, format!("the default has {usual} symbols, and this has {has}"))
            .hint("put `/` between its rows, or after it if it is one row")
    };
    if usual >= UNLIKELY_WIDTH && has > default.cols && (usual * 3 / 4..=usual * 5 / 4).contains(&has) {
        return Err(explained(error!("this picture is too {}", if has < usual { "short" } else { "long" })));
    }
    Ok(explained(Diagnostic::warning("this picture is read as one row")))
}

fn cut(rows: &[(&str, &Span)], symbols: Symbols, span: &Span) -> Read {
    let has_gaps = |row: &str| row.trim().contains(char::is_whitespace);
    let are_words =
        symbols == Symbols::Words || symbols == Symbols::Inferred && rows.iter().any(|(row, _)| has_gaps(row));
    let blank = Value::text(BLANK);
    let symbol = |word: &str| if word == BLANK { blank.clone() } else { symbol(word) };
    let characters = |row: &str| match row.is_ascii() {
        true => (0..row.len()).map(|at| symbol(&row[at..=at])).collect_vec(),
        false => row.graphemes(true).map(symbol).collect(),
    };
    let split = |row: &str| match symbols {
        Symbols::Chars => characters(row),
        _ if are_words => row.split_whitespace().map(symbol).collect(),
        _ => characters(row.trim()),
    };
    let mut cut = rows.iter().map(|(row, _)| split(row)).collect_vec();
    let cols = cut.iter().map(Vec::len).max().unwrap_or(0);
    if cols == 0 {
        return Err(Diagnostic::error("this picture is empty").label(span, "a picture needs a symbol"));
    }
    limits::GRID.check(cols.saturating_mul(rows.len()), span)?;
    if symbols == Symbols::Chars {
        cut.iter_mut().for_each(|row| row.resize(cols, Value::text(" ")));
    }
    let lengths = cut.iter().map(Vec::len).collect_vec();
    if lengths.iter().any(|&length| length != 0 && length != cols) {
        return Err(ragged(rows, &lengths, are_words));
    }
    let heights = lengths.split(|&length| length == 0).map(<[usize]>::len).collect_vec();
    if let Some(odd) = heights.iter().position(|&height| height != heights[0]) {
        let (gap, [first, other]) = (heights[..odd].iter().sum::<usize>() + odd - 1, [heights[0], heights[odd]]);
        return Err(Diagnostic::error("the layers of this picture differ in height")
            .label(rows[gap].1, format!("layer {} has a height of {other}, not {first}", odd + 1))
            .hint("an empty row, or `//` in a text, starts a new layer"));
    }
    let symbols = cut.into_iter().flatten().collect();
    Ok(Arc::new(Picture { rows: heights[0], cols, layers: heights.len(), symbols }))
}

fn ragged(rows: &[(&str, &Span)], lengths: &[usize], are_words: bool) -> Diagnostic {
    let drawn = || lengths.iter().filter(|&&length| length > 0);
    let counts = drawn().counts();
    let usual = drawn().rev().max_by_key(|length| counts[length]).copied().unwrap_or(0);
    let odd = lengths.iter().position(|&length| length != usual && length > 0).unwrap_or(0);
    let unit = if lengths[odd] == 1 { "symbol" } else { "symbols" };
    let error = Diagnostic::error("the rows of this picture differ in length")
        .label(rows[odd].1, format!("row {} has {} {unit}, not {usual}", odd + 1, lengths[odd]));
    match () {
        _ if rows.iter().any(|(row, _)| row.contains(" //")) => {
            error.hint("a picture holds no comments; put them above it")
        }
        _ if are_words => error
            .hint("a row has white space in it, so symbols are words; after `param name: chars =` a space is a symbol"),
        _ => error,
    }
}

/// A whole number as usually written is a number.
pub fn symbol(word: &str) -> Value {
    let is_usual =
        word == "0" || word.strip_prefix('-').unwrap_or(word).starts_with(|digit| matches!(digit, '1'..='9'));
    word.parse().ok().filter(|_| is_usual).map_or_else(|| Value::text(word), Value::Int)
}

/// Where each symbol but the blank is drawn, in order of first appearance.
pub fn areas(picture: &Picture, tiling: Tiling) -> IndexMap<Value, Vec<Pos>> {
    let mut areas = IndexMap::<Value, Vec<Pos>>::new();
    for (pos, symbol) in picture.entries(tiling).filter(|(_, symbol)| !symbol.is_blank()) {
        areas.entry(symbol.clone()).or_default().push(pos);
    }
    areas
}

pub fn unlike_grid(picture: &Picture, grid: &Board, span: &Span) -> Diagnostic {
    error!("this picture is {}", size_in_words(picture.size()))
        .label(span, format!("the grid is {}", size_in_words(grid.size())))
}

/// Only among cubes do the positions of all layers exist.
pub fn check_layers(picture: &Picture, tiling: Tiling, span: &Span) -> Result<(), Diagnostic> {
    if picture.layers == 1 || tiling == Tiling::Cubes {
        return Ok(());
    }
    Err(Diagnostic::error("a picture with layers needs a grid of cubes")
        .label(span, format!("this has {} layers", picture.layers))
        .hint("an empty row, or `//` in a text, starts a new layer; cubes are declared as in `grid 3 by 3 by 3`"))
}
