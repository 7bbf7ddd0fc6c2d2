//! The rows of one picture: plain, numbered, ruled with bars, or in groups.

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::drawing::{Drawing, Row};
use super::line::numbered;
use crate::input::template::Template;
use crate::input::text::{TextLine, length, width};

type SymbolRows = Vec<Vec<String>>;

/// There is at least one line.
pub fn cut<'a>(lines: &[TextLine<'a>], template: &Template) -> Drawing {
    let row =
        |line: &TextLine<'a>| if template.parts_layers(line.text) { "" } else { template.less_comment(line.text) };
    let rows = lines.iter().map(row).collect_vec();
    let rows = less_numbers(&rows, template).unwrap_or(rows);
    let is_plain = lines.iter().zip(&rows).all(|(line, row)| line.text.trim() == *row);
    let texts = match barred(&rows, template).or_else(|| grouped(&rows, template)) {
        None if is_plain => rows.into_iter().map(String::from).collect_vec(),
        cells => cells.unwrap_or_else(|| symbols(&rows)).iter().map(|row| row.join(" ")).collect(),
    };
    Drawing::new(lines.iter().zip(texts).map(|(line, text)| Row { place: line.place(), text }).collect())
}

/// Rows that are numbered from 0 or 1. A bare number may be a symbol, unless a large picture then has one too many.
fn less_numbers<'a>(rows: &[&'a str], template: &Template) -> Option<Vec<&'a str>> {
    let numbered = rows.iter().map(|row| numbered(row)).collect::<Option<Vec<_>>>()?;
    let counts = numbered[0].number <= 1 && numbered.windows(2).all(|pair| pair[1].number == pair[0].number + 1);
    let fits = !template.is_small() && rows.len() == template.rows && width(numbered[0].rest) == template.cols;
    let is_marked = rows.len() > 1 && numbered.iter().all(|row| row.is_marked);
    (counts && (fits || is_marked)).then(|| numbered.iter().map(|row| row.rest).collect())
}

/// As the compiler cuts them: words if any row has a space, and otherwise characters.
pub fn symbols(rows: &[&str]) -> SymbolRows {
    let has_spaces = rows.iter().any(|row| row.contains(char::is_whitespace));
    let cut = |row: &&str| match has_spaces {
        true => row.split_whitespace().map(String::from).collect(),
        false => row.graphemes(true).map(String::from).collect(),
    };
    rows.iter().map(cut).collect()
}

/// Rows such as `5 3 . | . 7 .`, `|53.|.7.|` or `| 5 |   | 3 |`.
fn barred(rows: &[&str], template: &Template) -> Option<SymbolRows> {
    let is_bar = |c: char| template.is_bar(c);
    if !rows.iter().map(|row| row.matches(is_bar).count()).all_equal_value().is_ok_and(|bars| bars > 0) {
        return None;
    }
    let parts = |row: &&'_ str| {
        let row = row.strip_prefix(is_bar).unwrap_or(row);
        row.strip_suffix(is_bar).unwrap_or(row).split(is_bar).map(String::from).collect_vec()
    };
    let parts = rows.iter().map(parts).collect_vec();
    let mut cells = vec![Vec::new(); rows.len()];
    for place in 0..parts.iter().map(Vec::len).all_equal_value().ok()? {
        let column = parts.iter().map(|row| row[place].as_str()).collect_vec();
        let trimmed = column.iter().map(|part| part.trim()).collect_vec();
        let is_one_cell = parts[0].len() >= template.cols && trimmed.iter().all(|part| !part.contains(' '));
        let read = match is_one_cell {
            true => trimmed.iter().map(|&part| vec![part.to_owned()]).collect(),
            false => spaced(&column).unwrap_or_else(|| symbols(&trimmed)),
        };
        cells.iter_mut().zip(read).for_each(|(row, part)| row.extend(part));
    }
    cells.iter_mut().flatten().filter(|cell| cell.is_empty()).for_each(|cell| *cell = template.blank.into());
    Some(cells)
}

/// Parts such as ` 5 3   `, with a symbol or a blank at every other place.
fn spaced(parts: &[&str]) -> Option<SymbolRows> {
    let is_spaced = |part: &&str| length(part) % 2 == 1 && part.graphemes(true).step_by(2).all(|gap| gap == " ");
    let cut = |part: &&str| part.graphemes(true).skip(1).step_by(2).map(|cell| cell.trim().to_owned()).collect();
    let is_ragged = !parts.iter().map(|part| part.split_whitespace().count()).all_equal();
    (is_ragged && parts.iter().all(is_spaced)).then(|| parts.iter().map(cut).collect())
}

/// Rows such as `53. .7. ...`, whose spaces only set off boxes.
fn grouped(rows: &[&str], template: &Template) -> Option<SymbolRows> {
    let group = rows.iter().flat_map(|row| row.split_whitespace()).map(length).all_equal_value().ok()?;
    let fits = |row: &&str| row.split_whitespace().count() * group == template.cols;
    let is_grouped =
        template.is_narrow && (2..template.cols).contains(&group) && rows.len() == template.rows.min(rows.len());
    let cut = |row: &&str| row.split_whitespace().flat_map(|group| group.graphemes(true)).map(String::from).collect();
    (is_grouped && rows.iter().all(fits) && rows.iter().any(|row| row.contains(['.', '0'])))
        .then(|| rows.iter().map(cut).collect())
}
