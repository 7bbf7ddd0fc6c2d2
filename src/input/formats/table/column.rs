//! Which columns of a table could hold the puzzle.

use itertools::Itertools;

use crate::input::formats::pictures::line::has_slashed_rows;
use crate::input::template::Template;
use crate::input::text::{length, width};

/// With fewer symbols, a picture cannot be told from a number or a date.
const FEWEST_SYMBOLS: usize = 9;
const FEWEST_OF_ANOTHER_SIZE: usize = 16;

const PUZZLE_WORDS: [&str; 6] = ["puzzle", "quiz", "question", "problem", "given", "clue"];
const SOLUTION_WORDS: [&str; 3] = ["solution", "solved", "answer"];

/// How much a cell looks like a picture of the default's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    None,
    /// It has another size, or is badly damaged.
    Faint,
    Near,
    Exact,
}

pub fn likeness(cell: &str, template: &Template) -> Likeness {
    let size = template.size();
    let is_known =
        || cell.chars().all(|c| template.could_show(c) || template.is_gap(c) || matches!(c, '/' | '\n' | '0'));
    let has_rows = cell.contains('\n') || (cell.contains('/') && has_slashed_rows(cell, template));
    let count = match () {
        () if has_rows => cell.split(['\n', '/']).map(width).sum(),
        () if cell.contains(|c| template.is_gap(c)) => {
            let words = cell.split(|c| template.is_gap(c)).filter(|word| !word.is_empty()).collect_vec();
            if words.len() == template.rows { words.iter().map(|row| length(row)).sum() } else { words.len() }
        }
        () if template.is_small() && !template.is_narrow => 0,
        () => length(cell),
    };
    let is_one_long_word = !template.is_small() && !cell.contains([' ', '/']);
    match () {
        () if is_rounded_number(cell) => Likeness::Faint,
        () if count == size && size > 3 && cell.chars().all(|c| template.draws(c)) && cell.parse::<u64>().is_err() => {
            Likeness::Exact
        }
        () if count < FEWEST_SYMBOLS.min(size * 3 / 4) || (size < FEWEST_SYMBOLS && !has_rows) => Likeness::None,
        () if count == size && (is_one_long_word || is_known()) => Likeness::Exact,
        () if !is_known() || template.has_prose(cell) && cell.contains(' ') => Likeness::None,
        () if template.is_near(count) => Likeness::Near,
        () if count >= if has_rows { FEWEST_SYMBOLS } else { FEWEST_OF_ANOTHER_SIZE } => Likeness::Faint,
        () => Likeness::None,
    }
}

/// What a spreadsheet makes of a long row of digits, as in `5.3007E+80`.
pub fn is_rounded_number(cell: &str) -> bool {
    let exponent = cell.split_once("E+").or_else(|| cell.split_once("e+"));
    exponent.is_some_and(|(_, exponent)| exponent.parse::<u32>().is_ok_and(|exponent| exponent >= 8))
        && cell.replace(',', ".").parse::<f64>().is_ok()
}

/// The columns that hold pictures, whole or damaged, with the most that any of their cells is like one.
pub fn of_pictures<S: AsRef<str>>(rows: &[&Vec<S>], template: &Template) -> Vec<(usize, Likeness)> {
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let best = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        Some((column, cells.map(|cell| likeness(cell.as_ref(), template)).max()?))
    };
    (0..width).filter_map(best).filter(|&(_, best)| best > Likeness::None).collect()
}

/// The columns that could hold the puzzle. One that is all filled in is a solution, if any other holds pictures.
pub fn candidates<S: AsRef<str>>(rows: &[&Vec<S>], template: &Template) -> Vec<usize> {
    let is_solution = |column: usize| {
        let mut pictures = rows.iter().filter_map(|row| row.get(column)).map(AsRef::as_ref);
        pictures.all(|cell| likeness(cell, template) == Likeness::None || template.is_filled(cell))
    };
    let rank = |&(column, likeness): &(usize, Likeness)| match likeness {
        Likeness::Exact if is_solution(column) => 0,
        Likeness::Faint => 1,
        _ => 2,
    };
    of_pictures(rows, template).into_iter().max_set_by_key(rank).into_iter().map(|(column, _)| column).collect()
}

/// As `candidates`, minding what the header calls the columns.
pub fn candidates_under(header: &[&str], rows: &[&Vec<String>], template: &Template) -> Vec<usize> {
    let is_called = |column: usize, words: &[&str]| {
        header.get(column).is_some_and(|name| words.iter().any(|word| name.to_lowercase().contains(word)))
    };
    let is_solution = |column: usize| is_called(column, &SOLUTION_WORDS);
    let is_puzzle = |&column: &usize| is_called(column, &PUZZLE_WORDS) && !is_solution(column);
    let less_solutions = |row: &&Vec<String>| {
        row.iter()
            .enumerate()
            .map(|(at, cell)| if is_solution(at) { String::new() } else { cell.clone() })
            .collect_vec()
    };
    let rows = rows.iter().map(less_solutions).collect_vec();
    let rows = rows.iter().collect_vec();
    let called = of_pictures(&rows, template).into_iter().map(|(column, _)| column).filter(is_puzzle).collect_vec();
    let choices = [called, candidates(&rows, template), (0..header.len()).filter(is_puzzle).collect()];
    choices.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
}
