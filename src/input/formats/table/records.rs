//! The rows of a table, as the `csv` crate reads them from the whole text, each with its place.

use csv::{Reader, ReaderBuilder, StringRecord};
use itertools::Itertools;

use crate::input::template::DELIMITERS;
use crate::input::text::{LineCounter, Place, lines, usual};

#[derive(Clone)]
pub struct Record<'a> {
    pub place: Place,
    pub text: &'a str,
    /// Trimmed. There is at least one.
    pub fields: Vec<String>,
    pub follows_gap: bool,
}

impl Record<'_> {
    pub fn is_empty(&self) -> bool {
        self.fields.iter().all(String::is_empty)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(String::as_str).filter(|field| !field.is_empty())
    }

    pub fn names(&self) -> Vec<&str> {
        self.fields.iter().map(String::as_str).collect()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.eq_ignore_ascii_case(name.trim()))
    }

    /// The column that `--column` means, from 0, in a table of this width.
    pub fn column(header: Option<&Self>, name: &str, width: usize) -> Result<usize, String> {
        match (name.trim().parse::<usize>(), header) {
            (Ok(number), _) if (1..=width).contains(&number) => Ok(number - 1),
            (Ok(number), _) => Err(format!("there is no column {number}; they are 1 to {width}")),
            (Err(_), Some(header)) => header.position(name).ok_or_else(|| {
                format!("there is no column `{name}`; the header has `{}`", header.filled().join("`, `"))
            }),
            (Err(_), None) => Err(format!("no header names a column `{name}`; give its number, from 1")),
        }
    }
}

/// With a space as the separator, a run of them is one.
pub fn records(text: &str, separator: char) -> impl Iterator<Item = Record<'_>> + Send {
    let open = move |from: usize, quoting: bool| -> (usize, Reader<&[u8]>) {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator as u8).quoting(quoting);
        (from, builder.from_reader(&text.as_bytes()[from..]))
    };
    let top = text.trim_start();
    let from = if stated(text).is_some() { text.len() - top.len() + "sep=,".len() } else { 0 };
    let ((mut from, mut reader), mut record) = (open(from, true), StringRecord::new());
    let (mut counter, mut last_end) = (LineCounter::new(text), None);
    let mut may_restart = true;
    std::iter::from_fn(move || {
        loop {
            let start = from + reader.position().byte() as usize;
            reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
            let end = from + reader.position().byte() as usize;
            let start = end - text[start..end].trim_start_matches('\n').len();
            let own = text[start..end].trim_end_matches('\n');
            // A quote that is never closed must not swallow the rows below it.
            if may_restart && end == text.len() && own.contains('\n') && own.matches('"').count() % 2 == 1 {
                ((from, reader), may_restart) = (open(start, false), false);
                continue;
            }
            let mut fields =
                record.iter().filter(|field| separator != ' ' || !field.is_empty()).map(cell).collect_vec();
            fields.resize(fields.len().max(1), String::new());
            let follows_gap = last_end.replace(start + own.len()).is_some_and(|last_end| start > last_end + 1);
            return Some(Record { place: counter.place(start..start + own.len()), text: own, fields, follows_gap });
        }
    })
}

fn cell(field: &str) -> String {
    let field = field.trim();
    // The `csv` crate leaves a quote alone if a space comes before it.
    let field = field
        .strip_prefix('"')
        .and_then(|inner| inner.strip_suffix('"'))
        .filter(|inner| !inner.contains('"'))
        .unwrap_or(field);
    // A column with gaps is saved as decimals by some programs.
    field.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(field).to_owned()
}

/// What a first line such as `sep=;` tells a spreadsheet.
pub fn stated(text: &str) -> Option<char> {
    let first = text.trim_start().lines().next()?.strip_prefix("sep=")?;
    first.trim_end_matches(' ').chars().exactly_one().ok().filter(char::is_ascii)
}

/// Of these separators, those that the text uses; first the one that gives the most rows of one width.
pub fn ranked(sample: &str, separators: impl Iterator<Item = char>, counts: impl Fn(&str) -> bool) -> Vec<char> {
    let score = |separator: char| {
        let rows = records(sample, separator).filter(|row| !row.is_empty() && counts(row.text));
        let widths = rows.filter(|row| row.text.trim().contains(separator)).map(|row| row.fields.len()).collect_vec();
        let width = usual(widths.iter().copied().filter(|&width| width > 1))?;
        Some((separator, widths.iter().filter(|&&other| other == width).count()))
    };
    let used =
        separators.filter(|&separator| lines(sample).any(|line| line.text.contains(separator))).filter_map(score);
    let ranked = used.sorted_by_key(|&(separator, rows)| (separator == ' ', std::cmp::Reverse(rows)));
    stated(sample).map_or_else(|| ranked.map(|(separator, _)| separator).collect(), |stated| vec![stated])
}

/// The usual separator that most of the lines that count have, or else a space.
pub fn separator(sample: &str, counts: impl Fn(&str) -> bool) -> char {
    let counted = lines(sample).filter(|line| !line.is_blank() && counts(line.text)).collect_vec();
    let is_common =
        |&separator: &char| 2 * counted.iter().filter(|line| line.text.contains(separator)).count() >= counted.len();
    ranked(sample, DELIMITERS.into_iter().chain(['|']), &counts).into_iter().find(is_common).unwrap_or(' ')
}
