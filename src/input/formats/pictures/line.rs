//! A picture on one line, with a number, a name, a rating or its solution beside it.

use itertools::Itertools;

use super::drawing::{Drawing, Row};
use super::{Candidate, blocks};
use crate::input::entry::Entry;
use crate::input::formats::table::column::{self, Likeness, likeness};
use crate::input::template::Template;
use crate::input::text::{length, width};

/// What holds for all the lines of a file.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub is_numbered: bool,
    /// They begin as in `#1`, so that is no comment.
    pub has_signs: bool,
    /// Puzzles stand beside their solutions, so a solution by itself has lost its puzzle.
    pub has_solutions: bool,
}

pub struct Numbered<'a> {
    pub number: u32,
    /// The number has a mark, as in `1.`, `1:` or `1)`.
    pub is_marked: bool,
    pub rest: &'a str,
}

pub fn numbered(line: &str) -> Option<Numbered<'_>> {
    let line = line.trim();
    let (label, rest) = line.split_at(line.bytes().take(12).position(|byte| matches!(byte, b' ' | b'\t'))?);
    let digits = label.strip_suffix(['.', ':', ')']).unwrap_or(label);
    let number = digits.parse().ok().filter(|&number| number < u32::MAX)?;
    Some(Numbered { number, is_marked: digits != label, rest: rest.trim_start() })
}

/// The whole picture that a line holds, if it does; or why it cannot be told from its neighbours there.
pub fn whole(line: &str, template: &Template, style: Style) -> Option<Result<String, String>> {
    let line = template.less_comment(line);
    if template.is_rule(line) {
        return None;
    }
    let line = line.strip_prefix('#').filter(|line| style.has_signs && numbered(line).is_some()).unwrap_or(line);
    let rest = numbered(line).filter(|line| line.is_marked || style.is_numbered).map(|line| line.rest);
    let picture = match rest.and_then(|rest| picture(rest, template)) {
        None if style.is_numbered => return None,
        found => found.or_else(|| picture(line, template)).map(Ok).or_else(|| among_words(line, template))?,
    };
    Some(picture.and_then(|picture| match style.has_solutions && template.is_filled(&picture) {
        true => Err("this looks like a solution, and the puzzle that other lines have beside it is missing".into()),
        false => Ok(picture),
    }))
}

/// The picture that is all of a line or a cell.
pub fn picture(text: &str, template: &Template) -> Option<String> {
    let shaped = |symbols: Vec<&str>, gap: &str| match template.is_resized {
        true => symbols.chunks(template.cols).map(|row| row.join(gap)).join("/"),
        false => symbols.join(gap),
    };
    let is_one_word = !text.contains(|c| matches!(c, ' ' | '/') || template.is_delimiter(c));
    let is_comment = || template.begins_comment(text) && !blocks::could_be_row(text, template);
    if is_one_word && length(text) == template.size() && !is_comment() {
        let is_as_it_is = !template.is_resized;
        return Some(if is_as_it_is { text.into() } else { shaped(text.matches(|_| true).collect(), "") });
    }
    if template.begins_comment(text) && !text.starts_with(';') {
        return None;
    }
    if has_slashed_rows(text, template) {
        return Some(text.into());
    }
    let words = words(text, template);
    if words.len() == template.size() && !template.has_prose(text) {
        return Some(shaped(words, " "));
    }
    let may_be_rows = template.rows > 1 && template.cols > 1 && template.is_narrow && !template.is_small();
    let are_rows = may_be_rows && words.len() == template.rows && words.iter().all(|row| length(row) == template.cols);
    are_rows.then(|| words.join(if template.is_resized { "/" } else { "" }))
}

fn words<'a>(line: &'a str, template: &Template) -> Vec<&'a str> {
    line.split(|c| template.is_gap(c)).filter(|word| !word.is_empty()).collect()
}

pub fn has_slashed_rows(text: &str, template: &Template) -> bool {
    let width = |row: &str| if text.contains(' ') { row.split_whitespace().count() } else { length(row) };
    let rows = text.strip_suffix('/').unwrap_or(text).split('/');
    !template.draws('/')
        && text.contains('/')
        && rows.map(|row| width(row.trim())).filter(|&width| width > 0).all_equal()
}

/// The word of a line that is the puzzle, chosen as the column of a table is.
fn among_words(line: &str, template: &Template) -> Option<Result<String, String>> {
    let words = words(line, template);
    let has = |least: Likeness| words.iter().any(|word| likeness(word, template) >= least);
    let is_sure = has(Likeness::Exact) || (has(Likeness::Near) && !template.is_small() && words.len() > 1);
    if template.begins_comment(line) || !is_sure {
        return None;
    }
    Some(match column::candidates(&[&words], template)[..] {
        [only] => picture(words[only], template).ok_or_else(|| wrong_size(words[only], template)),
        _ => Err("several words of this line could be the puzzle; choose one with `--column`".into()),
    })
}

pub fn has_solution(line: &str, template: &Template) -> bool {
    let pictures = words(line, template).into_iter().filter(|word| likeness(word, template) == Likeness::Exact);
    !template.begins_comment(line) && !pictures.map(|word| template.is_filled(word)).all_equal()
}

/// What is wrong with a text that should be a whole picture.
pub fn wrong_size(text: &str, template: &Template) -> String {
    let (count, size) = (width(text), template.size());
    if column::is_rounded_number(text) {
        return format!("the puzzle is the number `{text}`, as a spreadsheet rounds one; save its column as text");
    }
    let advice = match () {
        () if count < size && text.bytes().all(|byte| byte.is_ascii_digit()) => {
            "a spreadsheet drops leading zeros, unless their column is text"
        }
        () if count == size + 1 && numbered(text).is_some() => "if the first numbers the line, put `:` after it",
        () => "a picture of another size needs `/` between its rows, or after its only one",
    };
    let fault = if count < size { "short" } else { "long" };
    format!("the puzzle is too {fault}: it has {count} symbols, not {size}; {advice}")
}

/// A line that is no picture is a comment, a title at the top or over every picture, or else a bad entry.
pub fn drawings(
    paragraph: Vec<Candidate>,
    follows_lines: bool,
    template: &Template,
) -> impl Iterator<Item = Result<Drawing, Entry>> {
    let first = paragraph.iter().position(|(_, whole)| whole.is_some()).unwrap_or(0);
    let has_titles = first > 0 && paragraph.windows(2).all(|pair| pair[0].1.is_none() || pair[1].1.is_none());
    let typical = "x".repeat(template.size());
    let is_remark = move |text: &str, at: usize| {
        let is_near_miss = template.resembles(text, &typical) || text.matches('/').count() + 1 == template.rows.max(3);
        let is_title = ((at < first && !follows_lines) || has_titles) && template.has_prose(text);
        let is_comment = template.begins_comment(text)
            && (!is_near_miss || length(text) == template.size() + 1 || !blocks::could_be_row(text, template));
        let is_size = blocks::size(text).is_some_and(|(a, b)| a * b == template.size()) && template.size() > 2;
        template.is_rule(text) || is_comment || is_size || (is_title && !is_near_miss)
    };
    paragraph.into_iter().enumerate().filter_map(move |(at, (line, whole))| {
        let text = line.text.trim();
        // The compiler says what is wrong with rows, and a row may have any length.
        let is_for_compiler = text.contains('/') || template.rows == 1 || template.cols == 1;
        let picture = match whole {
            Some(picture) => picture,
            None if is_remark(text, at) => return None,
            None if is_for_compiler => Ok(text.into()),
            None => Err(wrong_size(text, template)),
        };
        let drawing = picture.map(|text| Drawing::on_line(Row { place: line.place(), text }));
        Some(drawing.map_err(|why| Entry::bad(line.place(), why)))
    })
}
