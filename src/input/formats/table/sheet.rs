//! Pictures saved from a spreadsheet, with a symbol in each cell.

use std::ops::Range;

use itertools::Itertools;

use super::records::{Record, ranked, records, stated};
use crate::input::entry::{Entries, Entry};
use crate::input::formats::foreign;
use crate::input::formats::pictures::drawing::{self, Drawing, Row};
use crate::input::formats::pictures::{line, rows};
use crate::input::reading::{Reading, Wanted};
use crate::input::template::{DELIMITERS, Template};
use crate::input::text::{TextLine, length, lines, mostly, sample, usual};
use crate::limits;

pub fn is_sheet(sample: &str, template: &Template) -> bool {
    separator(sample, template).is_some()
}

fn separator(sample: &str, template: &Template) -> Option<char> {
    let is_content = |text: &str| !text.is_empty() && !template.is_remark(text) && !template.is_rule(text);
    let is_row = |text: &str| is_content(text) && !(template.has_prose(text) && template.fields(text) < 3);
    let content = lines(sample).map(|line| line.text).filter(|text| is_row(text)).collect_vec();
    let is_used = |&separator: &char| {
        let is_cut = |row: &&str| template.less_comment(row).contains(separator) && !row.trim_start().starts_with('[');
        let rows = content.iter().copied().filter(|row| !row.trim().is_empty()).collect_vec();
        let is_line = |row: &str| !template.is_small() && line::whole(row, template, line::Style::default()).is_some();
        let has_block = rows
            .windows(2)
            .any(|pair| pair.iter().all(|row| is_cut(row) && !is_line(row) && !template.may_be_remark(row)));
        let is_lined_up = || {
            let has_text = |row: &&str| row.split('\t').any(|cell| cell.trim() == "." || cell.trim().contains(' '));
            rows.len() == content.len()
                && rows.iter().map(|row| row.split_whitespace().count()).all_equal()
                && rows.iter().any(has_text)
        };
        // With rows of unequal length, the separator is a symbol if that makes them equal.
        let is_a_symbol = || {
            !rows.iter().map(|row| row.matches(separator).count()).all_equal()
                && rows.iter().map(|row| length(row.trim())).all_equal()
        };
        match separator {
            '\t' => rows.iter().any(|row| is_cut(row) && !is_line(row)) && !is_lined_up(),
            _ => (has_block || mostly(rows.iter().map(|row| is_cut(row) && !is_line(row)))) && !is_a_symbol(),
        }
    };
    let free = DELIMITERS.into_iter().filter(|&separator| template.is_delimiter(separator));
    // A tab beside commas is only white space.
    let used = ranked(sample, free, is_content).into_iter().filter(is_used).min_by_key(|&separator| separator == '\t');
    stated(sample).or(used).or_else(|| (template.is_delimiter('\t') && is_sparse(&content)).then_some('\t'))
}

/// Whether rows that have at most one symbol each come from a spreadsheet, and are not just indented with tabs.
fn is_sparse(rows: &[&str]) -> bool {
    rows.iter().map(|row| row.matches('\t').count()).all_equal_value().is_ok_and(|tabs| tabs > 1)
        && rows.iter().all(|row| length(row.trim()) <= 2)
        && !rows.iter().map(|row| row.find(|c| c != '\t')).all_equal()
}

pub fn read<'a>(text: &'a str, template: Template, reading: &'a Reading) -> Entries<'a> {
    let sample = sample(text);
    let separator = separator(sample, &template).unwrap_or(',');
    let width = usual(records(sample, separator).map(|row| row.fields.len()).filter(|&width| width > 1)).unwrap_or(1);
    let mut sheet = Sheet { template: template.clone(), separator, width, parting: Parting::None };
    let first = sheet.blocks(sample).next().and_then(Result::ok).unwrap_or_default();
    sheet.parting = sheet.parting(&first, reading.wanted, sample.trim_end().len() < text.trim_end().len());
    let shape = |mut block: Vec<Record>| {
        sheet.less_labels(&mut block);
        (block.len(), width_of(&block))
    };
    let shapes = sheet.blocks(sample).flatten().map(shape).collect_vec();
    let bands = drawing::bands(&shapes, &template, reading);

    let mut blocks = sheet.blocks(text);
    let drawings = std::iter::from_fn(move || {
        let bands = blocks.by_ref().take(bands.min(limits::ENTRY_LINES.most)).collect::<Result<Vec<_>, _>>();
        let rows = bands.map(|bands| Some(bands.concat()).filter(|rows| !rows.is_empty())).transpose()?;
        Some(rows.map(|rows| sheet.drawing(rows)))
    });
    drawing::entries(drawings, template, reading, false)
}

/// Which empty rows stand between pictures, and not in them.
#[derive(Clone, Copy, PartialEq)]
enum Parting {
    None,
    All,
    /// The one after as many rows as the default has.
    AfterEach,
}

#[derive(Clone)]
struct Sheet {
    template: Template,
    separator: char,
    /// Of most rows.
    width: usize,
    parting: Parting,
}

impl Sheet {
    /// The runs of rows between blank lines, titles and the empty rows that part them.
    fn blocks<'a>(&self, text: &'a str) -> impl Iterator<Item = Result<Vec<Record<'a>>, Entry>> + Send + use<'a> {
        let (sheet, mut rows) = (self.clone(), records(text, self.separator).peekable());
        std::iter::from_fn(move || {
            let is_gap = |row: &Record, at: usize| match sheet.parting {
                _ if sheet.is_title(row) => true,
                Parting::All => row.is_empty(),
                Parting::AfterEach => row.is_empty() && at == sheet.template.rows,
                Parting::None => false,
            };
            let mut block = vec![rows.find(|row| !is_gap(row, 0))?];
            if let Some(why) = foreign::game_id(block[0].text) {
                return Some(Err(Entry::bad(block[0].place.clone(), why)));
            }
            let mut cells = block[0].fields.len();
            while let Some(row) = rows.next_if(|row| !row.follows_gap) {
                if is_gap(&row, block.len()) {
                    break;
                }
                cells += row.fields.len();
                if block.len() < limits::ENTRY_LINES.most && cells <= 2 * limits::GRID.most {
                    block.push(row);
                } else {
                    while rows.next_if(|row| !row.follows_gap).is_some() {}
                    return Some(Err(Entry::bad(block[0].place.clone(), limits::GRID.refusal())));
                }
            }
            Some(Ok(block))
        })
    }

    /// A title, a comment, a ruled line or a line of spaces.
    fn is_title(&self, row: &Record) -> bool {
        let template = &self.template;
        let is_lone = row.fields.len() == 1;
        let is_blank = row.text.trim().is_empty() && row.text.matches(self.separator).count() < 2;
        let is_short = row.fields.len() + 1 < self.width || (row.filled().count() == 1 && !template.has_letters);
        is_blank
            || template.is_remark(row.text)
            || (is_lone && (template.is_rule(row.text) || template.begins_comment(row.text)))
            || (row.text.starts_with("; ") && row.fields.len() == 2 && self.width > 2)
            || (is_short && template.has_prose(row.text))
    }

    fn parting(&self, first: &[Record], wanted: Wanted, goes_on: bool) -> Parting {
        let stride = self.template.rows + 1;
        let is_even = (goes_on || (first.len() + 1).is_multiple_of(stride))
            && first.iter().skip(self.template.rows).step_by(stride).all(Record::is_empty);
        match () {
            () if self.writes_blanks(first) => Parting::All,
            () if wanted == Wanted::Many && is_even => Parting::AfterEach,
            () => Parting::None,
        }
    }

    /// Whether blanks are written out, so that empty cells can only be a margin.
    fn writes_blanks(&self, rows: &[Record]) -> bool {
        let filled = |row: &Record| {
            let start = row.fields.iter().position(|cell| !cell.is_empty())?;
            let end = row.fields.iter().rposition(|cell| !cell.is_empty())? + 1;
            Some((start, end, row.fields[start..end].iter().all(|cell| !cell.is_empty())))
        };
        let rows = rows.iter().filter(|row| !row.is_empty()).collect_vec();
        // A header may have an empty corner.
        let rows = &rows[usize::from(rows.first().is_some_and(|row| self.is_header(row, rows.get(1).copied())))..];
        let Ok((start, end, true)) = rows.iter().filter_map(|row| filled(row)).all_equal_value() else { return false };
        // A few symbols that stand together on an empty board are not a small board.
        let is_full_size = end - start >= self.template.cols && rows.len() >= self.template.rows;
        is_full_size || rows.iter().flat_map(|row| row.filled()).any(|cell| cell == "." || cell == "0")
    }

    /// Whether a row looks like the names of the columns: words over symbols, or numbers in order.
    fn is_header(&self, row: &Record, below: Option<&Record>) -> bool {
        let template = &self.template;
        let is_name = |cell: &str| cell.contains(|c: char| c.is_alphabetic() && !template.could_show(c));
        let is_full = row.fields.iter().skip(1).take(row.filled().count().max(2) - 1).all(|cell| !cell.is_empty());
        let are_words =
            row.filled().all(is_name) && below.is_some_and(|below| !below.filled().all(is_name) || below.is_empty());
        let is_shuffled = row.filled().all(|cell| cell.len() == 1) && !row.filled().is_sorted();
        let are_words = are_words && !is_shuffled;
        let are_numbers = counts(row.filled()) && (row.fields[0].is_empty() || !template.is_small());
        is_full
            && row.filled().count() >= template.cols.min(self.width).max(2)
            && row.filled().all_unique()
            && (are_words || are_numbers)
    }

    /// Takes off a header and a column of row numbers, and says what was less than sure.
    fn less_labels(&self, rows: &mut Vec<Record>) -> Option<String> {
        let template = &self.template;
        let has_corner = rows[0].fields[0].is_empty();
        let is_numeric = counts(rows[0].filled());
        let has_index = |rows: &[Record]| rows.len() > 1 && counts(rows.iter().map(|row| row.fields[0].as_str()));
        let is_header = rows.len() > 1
            && self.is_header(&rows[0], rows.get(1))
            && match () {
                () if has_corner && has_index(&rows[1..]) => true,
                () if is_numeric => {
                    rows.len() == template.rows + 1 && !template.is_small() && width_of(rows) == template.cols
                }
                () => rows.len() != template.rows || template.is_declared(),
            };
        let header = is_header.then(|| rows.remove(0));
        let is_one_over = width_of(rows) == template.cols + 1 && rows.len() == template.rows && !template.is_small();
        let is_under_corner = header.as_ref().is_some_and(|_| has_corner);
        if has_index(rows) && (is_under_corner || is_one_over) {
            rows.iter_mut().for_each(|row| drop(row.fields.remove(0)));
        }
        let is_sure = !is_numeric || has_corner;
        header.filter(|_| !is_sure).map(|_| "its first row was left out, as the numbers of the columns".into())
    }

    fn drawing(&self, mut rows: Vec<Record>) -> Drawing {
        if rows.iter().all(|row| row.fields.len() == 1) {
            let line = |row: &Record<'_>| (row.place.line, row.place.bytes.start);
            let lines = rows.iter().map(|row| TextLine { number: line(row).0, start: line(row).1, text: row.text });
            return rows::cut(&lines.collect_vec(), &self.template);
        }
        let doubt = self.less_labels(&mut rows);
        // Editors trim the tabs at the end of a line.
        if self.separator == '\t' && rows.iter().any(|row| row.text.trim().contains("\t\t")) {
            let width = width_of(&rows);
            rows.iter_mut().for_each(|row| row.fields.resize(width, String::new()));
        }
        let (kept_rows, kept_cols, margin_doubt) = self.less_margins(&rows);
        let row = |row: &Record| {
            let kept = row.fields.iter().take(kept_cols.end).skip(kept_cols.start);
            let text = kept.map(|cell| if cell.is_empty() { self.template.blank } else { cell }).join(" ");
            Row { place: row.place.clone(), text }
        };
        Drawing { doubt: margin_doubt.or(doubt), ..Drawing::new(rows[kept_rows].iter().map(row).collect()) }
    }

    /// The rows and columns that are the picture.
    fn less_margins(&self, rows: &[Record]) -> (Range<usize>, Range<usize>, Option<String>) {
        let (height, width, template) = (rows.len(), width_of(rows), &self.template);
        let inner_rows = inner(height, |row| rows[row].is_empty());
        let inner_cols = inner(width, |col| rows.iter().all(|row| row.fields.get(col).is_none_or(String::is_empty)));
        let cut = less_margin(&inner_rows, height, template.rows).zip(less_margin(&inner_cols, width, template.cols));
        let has_margin = inner_rows.len() < height || inner_cols.len() < width;
        let is_oversize = height > template.rows || width > template.cols;
        match cut {
            _ if self.writes_blanks(rows) && width != template.cols => (inner_rows, inner_cols, None),
            Some((rows, cols)) if is_oversize => {
                let doubt = format!("its empty margin was left out, which makes it {} by {}", rows.len(), cols.len());
                (rows, cols, Some(doubt + "; write `.` in the cells that count"))
            }
            None if is_oversize && has_margin => {
                let doubt = format!("it was read as {height} by {width}, its empty rows and columns included");
                (0..height, 0..width, Some(doubt + "; remove those that do not count"))
            }
            _ => (0..height, 0..width, None),
        }
    }
}

fn width_of(rows: &[Record]) -> usize {
    rows.iter().map(|row| row.fields.len()).max().unwrap_or(0)
}

/// Whether the cells count up from 0 or 1.
fn counts<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    (0..=1).any(|first: usize| cells.clone().zip(first..).all(|(cell, number)| cell.parse() == Ok(number)))
}

/// From the first of `count` rows or columns that is not empty to the last.
fn inner(count: usize, is_empty: impl Fn(usize) -> bool) -> Range<usize> {
    let start = (0..count).find(|&at| !is_empty(at)).unwrap_or(0);
    start..(0..count).rfind(|&at| !is_empty(at)).map_or(count, |last| last + 1)
}

/// The `wanted` rows or columns round `inner`, if they can lie in only one place.
fn less_margin(inner: &Range<usize>, count: usize, wanted: usize) -> Option<Range<usize>> {
    let starts = inner.end.saturating_sub(wanted)..=inner.start.min(count.checked_sub(wanted)?);
    starts.exactly_one().ok().map(|start| start..start + wanted)
}
