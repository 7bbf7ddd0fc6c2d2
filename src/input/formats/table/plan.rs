//! What the first rows of a table say about all of it: its separator, its header, and the columns to read.

use std::ops::Range;

use itertools::Itertools;

use super::column::{self, Likeness, likeness};
use super::records::{Record, ranked, records};
use crate::input::entry::Entry;
use crate::input::formats::pictures::line;
use crate::input::reading::{Reading, Wanted};
use crate::input::template::{DELIMITERS, Template};
use crate::input::text::{is_comment, mostly, usual, width};
use crate::model::Value;

/// Titles and notes above a header take no more rows than this.
const MOST_ROWS_ABOVE: usize = 20;

pub struct Plan {
    pub separator: char,
    /// For each parameter: its place in `Reading::targets`, its cells, and what its pictures are like.
    pub columns: Vec<(usize, Cells, Option<Template>)>,
    pub doubt: Option<String>,
    header: Vec<String>,
    first_line: usize,
    template: Option<Template>,
    /// The rows begin as in `#1`, so that is no comment.
    has_marked_rows: bool,
    /// Every other row is a title.
    has_titles: bool,
}

pub enum Cells {
    One(usize),
    /// A symbol in each.
    Across(Range<usize>),
}

/// The first rows, as one separator cuts them.
struct Trial<'a> {
    header: Option<&'a Record<'a>>,
    body: Vec<&'a Record<'a>>,
    reading: &'a Reading,
}

impl Plan {
    /// `None` if it is no such table. With `is_sure`, it is known to be one.
    pub fn of(sample: &str, reading: &Reading, is_sure: bool) -> Option<Result<Self, Entry>> {
        let template = reading.template();
        let is_free = |&separator: &char| template.as_ref().is_none_or(|template| !template.draws(separator));
        let separators = DELIMITERS.into_iter().chain(['|']).filter(is_free).chain([' ']);
        // A table of one column has no separator to find.
        let lone = if is_free(&',') { ',' } else { '\t' };
        let separators = ranked(sample, separators, |_| true).into_iter().chain([lone]).unique().collect_vec();
        let attempt = |separator: char, is_sure: bool| Self::with(sample, separator, reading, is_sure);
        let has_header = |plan: &Result<Self, Entry>| plan.as_ref().is_ok_and(|plan| !plan.header.is_empty());
        let mut plans = separators.iter().filter_map(|&separator| attempt(separator, false)).collect_vec();
        let best = plans.iter().position(has_header).filter(|_| plans[0].is_err()).unwrap_or(0);
        (!plans.is_empty())
            .then(|| plans.swap_remove(best))
            .or_else(|| attempt(separators[0], true).filter(|_| is_sure))
    }

    fn with(sample: &str, separator: char, reading: &Reading, is_sure: bool) -> Option<Result<Self, Entry>> {
        let (rows, template) =
            (records(sample, separator).filter(|row| !row.is_empty()).collect_vec(), reading.template());
        let is_marked =
            |row: &Record| row.text.starts_with('#') && row.text[1..].starts_with(|c: char| c.is_ascii_digit());
        let has_marked_rows = mostly(rows.iter().map(|row| is_marked(row) && row.fields.len() > 1));
        let is_title = |row: &Record| template.as_ref().is_some_and(|template| is_lone_prose(row, template));
        let has_titles = rows.len() > 3 && rows.iter().rev().skip(1).step_by(2).take(rows.len() / 2 - 1).all(is_title);
        let mut plan = Self {
            separator,
            columns: Vec::new(),
            doubt: None,
            header: Vec::new(),
            first_line: 0,
            template,
            has_marked_rows,
            has_titles,
        };
        let rows = rows.iter().filter(|row| plan.is_puzzle(row)).collect_vec();
        let named = rows.iter().take(MOST_ROWS_ABOVE).position(|row| names_columns(row, separator, reading));
        // In a sheet, a symbol or the name of a column may happen to be the parameter's.
        let is_sheet = |template: &Template| {
            let has_picture = |row: &&Record| row.filled().any(|cell| cell.len() > 3 || template.size() <= 3);
            !is_sure && !rows.iter().skip(1).any(has_picture)
        };
        let named = named.filter(|_| !plan.template.as_ref().is_some_and(is_sheet));
        let (header, first) = named.map_or_else(|| heading(&rows, reading), |at| (Some(at), at + 1));
        let trial = Trial { header: header.map(|at| rows[at]), body: rows[first..].to_vec(), reading };
        plan.header = trial.header.map(|header| header.fields.clone()).unwrap_or_default();
        plan.first_line = trial.body.first().map_or(usize::MAX, |row| row.place.line);

        if trial.body.is_empty() {
            let is_all_header =
                plan.header.len() > 1 && plan.header.iter().all(|name| name.len() > 1) && separator != ' ';
            return (is_all_header || named.is_some()).then_some(Ok(plan));
        }
        let is_chosen = reading.asked().iter().any(|target| target.column.is_some());
        let is_cut = mostly(trial.body.iter().map(|row| row.fields.len() > 1 || row.text.starts_with('"')));
        let is_usual = DELIMITERS.contains(&separator) || reading.named > 1 || (separator == '|' && header.is_some());
        let columns = match () {
            () if named.is_some() || is_sure || (is_chosen && is_cut) => trial.columns(separator),
            () if is_cut && is_usual && trial.holds_puzzles(separator) => trial.columns(separator),
            () => return None,
        };
        let place = trial.header.unwrap_or(trial.body[0]).place.clone();
        Some(columns.map(|(columns, doubt)| Self { columns, doubt, ..plan }).map_err(|why| Entry::bad(place, why)))
    }

    /// Whether a row is more than a gap, a remark or the header, which stands again where files were joined.
    pub fn is_puzzle(&self, row: &Record) -> bool {
        let first = row.fields[0].as_str();
        let is_remark = match &self.template {
            Some(template) => {
                let is_note = row.text.starts_with("; ") && row.fields.len() == 2 && template.is_delimiter(';');
                let is_struck_out =
                    is_note || template.begins_comment(first) || (first.starts_with("//") && !template.draws('/'));
                let has_picture = || row.filled().any(|cell| likeness(cell, template) > Likeness::None);
                let is_title = (template.is_remark(row.text) || template.is_rule(row.text)) && !has_picture();
                (is_struck_out && !self.has_marked_rows)
                    || is_title
                    || (self.has_titles && is_lone_prose(row, template))
            }
            None => is_comment(first) && !self.has_marked_rows,
        };
        row.place.line >= self.first_line && !row.is_empty() && !is_remark && row.fields != self.header
    }
}

fn is_lone_prose(row: &Record, template: &Template) -> bool {
    row.fields.len() == 1 && template.has_prose(row.text) && likeness(row.text, template) == Likeness::None
}

/// Whether a row is a header that names the parameters, or the columns that `--column` does.
fn names_columns(row: &Record, separator: char, reading: &Reading) -> bool {
    let chosen = reading.asked().iter().filter_map(|target| target.column.as_deref());
    let is_chosen = chosen.filter(|name| name.parse::<usize>().is_err()).any(|name| row.position(name).is_some());
    let found = reading.find_in(&row.names());
    // A title may hold the name as a word, and by itself it may be a title or a value.
    let is_convincing = match (reading.asked(), separator) {
        ([only], _) if row.filled().count() == 1 => {
            only.template.is_none() && !matches!(only.parameter.default, Value::Text(_))
        }
        (_, ' ') => found.len() == row.fields.len(),
        _ => true,
    };
    is_chosen || (!found.is_empty() && is_convincing)
}

/// The header, if there is one, and the first row below it and its titles.
fn heading(rows: &[&Record], reading: &Reading) -> (Option<usize>, usize) {
    let templates = reading.asked().iter().filter_map(|target| target.template.as_ref()).collect_vec();
    let has_picture = |row: &Record| {
        row.filled().cartesian_product(&templates).any(|(cell, template)| likeness(cell, template) > Likeness::None)
    };
    let is_wordy = |row: &Record| {
        let is_word = |cell: &str| cell.contains(char::is_alphabetic) && !column::is_rounded_number(cell);
        let could_be_symbols =
            templates.iter().any(|template| template.has_letters && row.fields.len() >= template.size());
        !templates.is_empty() && !could_be_symbols && row.filled().all(is_word)
    };
    let width = usual(rows.iter().map(|row| row.fields.len())).unwrap_or(0);
    let top = &rows[..rows.iter().position(|row| has_picture(row)).unwrap_or(rows.len()).min(MOST_ROWS_ABOVE)];
    let is_header = |&at: &usize| is_wordy(top[at]) && 2 * top[at].filled().count() >= width;
    // Of rows with one word the last is the header, and of fuller ones the first.
    let fullness = |&at: &usize| (top[at].filled().count(), if top[at].filled().count() == 1 { at } else { 0 });
    let header = (0..top.len()).filter(is_header).rev().max_by_key(fullness);
    let is_title = |row: &&&Record| row.filled().count() == 1 && width > 1 && row.text.contains(char::is_alphabetic);
    (header, header.map_or_else(|| top.iter().take_while(is_title).count(), |at| at + 1))
}

type Columns = Vec<(usize, Cells, Option<Template>)>;

impl Trial<'_> {
    fn cells(&self) -> Vec<&Vec<String>> {
        self.body.iter().map(|row| &row.fields).collect()
    }

    fn width(&self) -> usize {
        usual(self.body.iter().map(|row| row.fields.len())).unwrap_or(0)
    }

    fn holds_puzzles(&self, separator: char) -> bool {
        let asked = self.reading.asked();
        let Some(template) = self.reading.template() else {
            let is_list = self.body.iter().any(|row| row.fields[0].starts_with(['[', '(']) && separator != '\t');
            return asked.len() > 1 && self.width() >= asked.len() && !is_list;
        };
        let has_pictures = |row: &&Record| {
            row.filled().filter(|cell| likeness(cell, &template) > Likeness::None).count() >= asked.len()
        };
        let is_under_header = self.header.is_some_and(|header| {
            column::candidates_under(&header.names(), &[], &template).len() == 1 && self.width() < template.cols
        });
        let count = self.body.iter().filter(|row| has_pictures(row)).count();
        4 * count >= self.body.len() || is_under_header || (separator != ' ' && self.across(&template).is_some())
    }

    /// The cells of a picture that lies along each row, if one does.
    fn across(&self, template: &Template) -> Option<Range<usize>> {
        let (width, size) = (self.width(), template.size());
        let numbers = self.body.iter().map(|row| row.fields[0].parse::<i64>().ok()).collect_vec();
        let counts = numbers.iter().tuple_windows().all(|(last, next)| last.is_some() && last < next);
        let is_index =
            counts && (self.header.is_some() || numbers.len() > 3 || numbers.len() > 1 && numbers[0] <= Some(1));
        let ends_empty = self.body.iter().all(|row| row.fields.get(size).is_none_or(String::is_empty));
        let is_list = self.body.iter().any(|row| row.text.trim_start().starts_with('['));
        // Rows of a small picture's size may be the rows of a larger one.
        let is_parted = !self.body.windows(2).map(|pair| pair[1].place.line == pair[0].place.line + 1).all_equal();
        let could_be_rows =
            template.is_small() && self.body.len() > 1 && (self.reading.wanted == Wanted::One || is_parted);
        match width.checked_sub(size) {
            _ if is_list || could_be_rows || self.reading.named > 1 => None,
            Some(0) => Some(0..size),
            Some(1) if ends_empty => Some(0..size),
            Some(1) if is_index => Some(1..size + 1),
            _ => None,
        }
    }

    /// The cells of each parameter, and a word on what was left out.
    fn columns(&self, separator: char) -> Result<(Columns, Option<String>), String> {
        let (reading, names) = (self.reading, self.header.map(Record::names).unwrap_or_default());
        let (mut found, mut guess) = (reading.find_in(&names), None);
        for (at, target) in reading.asked().iter().enumerate() {
            if let Some(name) = &target.column {
                found.retain(|&(other, _)| other != at);
                found.push((at, Record::column(self.header, name, self.width().max(names.len()))?));
            }
        }
        if found.is_empty() && reading.named == 0 {
            return Err(reading
                .check_names(&self.body.first().map_or(names, |row| row.names()), &[])
                .err()
                .unwrap_or_default());
        }
        if found.is_empty() {
            if let Some(template) = reading.template()
                && let Some(columns) = self.across(&template).filter(|_| separator != ' ')
            {
                return Ok((vec![(0, Cells::Across(columns), Some(template))], None));
            }
            found = self.by_content(&names)?.into_iter().enumerate().collect();
            guess = self.solved(found[0].1);
        }
        let doubt = if names.is_empty() && found.len() == reading.named {
            None
        } else {
            reading.check_names(&names, &found)?
        };
        let column = |(target, column): (usize, usize)| {
            (
                target,
                Cells::One(column),
                reading.targets[target].template.clone().map(|template| self.resized(template, column)),
            )
        };
        Ok((found.into_iter().sorted().map(column).collect(), doubt.or(guess)))
    }

    /// A column for each named parameter, where nothing names one.
    fn by_content(&self, names: &[&str]) -> Result<Vec<usize>, String> {
        let (reading, cells) = (self.reading, self.cells());
        let columns = match reading.template() {
            Some(template) if reading.named == 1 => column::candidates_under(names, &cells, &template),
            Some(template) => column::of_pictures(&cells, &template).into_iter().map(|(column, _)| column).collect(),
            None => (0..self.width()).collect_vec(),
        };
        let name = |&column: &usize| match names.get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("`{name}`"),
            None => (column + 1).to_string(),
        };
        match columns.len() {
            count if count == reading.named => Ok(columns),
            count if count < reading.named => Err("no column is plainly the puzzle; choose one with `--column`".into()),
            _ => Err(format!(
                "the columns {} could each be the puzzle; choose with `--column`",
                columns.iter().map(name).join(", ")
            )),
        }
    }

    /// A word on a column that was taken for the puzzle, though it looks like a solution.
    fn solved(&self, column: usize) -> Option<String> {
        let template = self.reading.template().filter(|_| self.reading.named == 1 && self.width() > 1)?;
        let is_filled = self.body.iter().filter_map(|row| row.fields.get(column)).all(|cell| template.is_filled(cell));
        is_filled
            .then(|| format!("column {} has no blanks, but no other holds puzzles; `--column` says which", column + 1))
    }

    /// A whole table of squares of another size, such as 4 by 4 sudokus, has that size.
    fn resized(&self, template: Template, column: usize) -> Template {
        let has_usual =
            self.body.iter().flat_map(|row| row.filled()).any(|cell| line::picture(cell, &template).is_some());
        let counts = self.body.iter().filter_map(|row| row.fields.get(column)).map(|cell| width(cell));
        usual(counts).filter(|_| !has_usual).and_then(|count| template.squared(count)).unwrap_or(template)
    }
}
