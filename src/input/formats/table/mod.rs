//! Tables with a puzzle in each row. `sheet` reads those that have a symbol in each cell.

pub mod column;
mod plan;
pub mod records;
pub mod sheet;

use itertools::Itertools;

use self::plan::{Cells, Plan};
use self::records::{Record, records};
use super::pictures::line;
use super::{foreign, sok};
use crate::compile::Symbols;
use crate::input::entry::{Content, Entries, Entry, Part};
use crate::input::reading::{Reading, Target};
use crate::input::template::Template;
use crate::input::text::{Place, is_comment, lines, sample};
use crate::input::tidy::straighten;
use crate::model::Value;

pub fn is_table(sample: &str, reading: &Reading) -> bool {
    Plan::of(sample, reading, false).is_some()
}

pub fn read<'a>(text: &'a str, reading: &'a Reading) -> Entries<'a> {
    let mut plan = match Plan::of(sample(text), reading, true) {
        Some(Ok(plan)) => plan,
        Some(Err(bad)) => return bad.alone(),
        None => match lines(text).find(|line| !line.is_blank() && !is_comment(line.text)) {
            Some(line) => return Entry::bad(line.place(), "no row of a table holds a puzzle").alone(),
            None => return Box::new(std::iter::empty()),
        },
    };
    Box::new(records(text, plan.separator).filter_map(move |row| {
        if !plan.is_puzzle(&row) {
            return None;
        }
        let part = |(target, cells, template): &(usize, Cells, Option<Template>)| {
            part(*target, &reading.targets[*target], &row, cells, template.as_ref())
        };
        Some(Entry::new(row.place.clone(), plan.columns.iter().map(part).collect()).doubting(plan.doubt.take()))
    }))
}

fn part(at: usize, target: &Target, row: &Record, cells: &Cells, template: Option<&Template>) -> Result<Part, String> {
    let (column, template) = match (cells, template) {
        (Cells::Across(columns), Some(template)) => {
            let written = row.fields.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            let cells = row.fields.get(columns.clone()).filter(|_| written <= columns.end).ok_or_else(|| {
                format!("this row has {} cells, not {}", row.fields.len().min(written.max(columns.end)), columns.end)
            })?;
            let mut text = cells.iter().map(|cell| if cell.is_empty() { template.blank } else { cell }).join(" ");
            template.narrow(&mut text);
            return Ok(Part::text(at, text, &row.place));
        }
        (Cells::Across(columns), None) => (columns.start, template),
        (Cells::One(column), _) => (*column, template),
    };
    let cell = row.fields.get(column).filter(|cell| !cell.is_empty());
    let cell = cell.ok_or_else(|| format!("this row has no value for `{}` in column {}", target.name, column + 1))?;
    let start = row.text.find(cell.as_str()).map(|start| row.place.bytes.start + start);
    let place = Place { bytes: start.map_or(row.place.bytes.clone(), |start| start..start + cell.len()), ..row.place };
    let content = match (template, &target.parameter.default) {
        (Some(template), _) if target.parameter.symbols == Symbols::Chars => {
            let level =
                sok::level(place.clone(), &cell.split(|c| c == '\n' || template.is_bar(c)).collect_vec(), template);
            level.parts.into_iter().next().ok_or("this level is too large")?.content
        }
        (Some(template), _) => Content::Text(picture(cell, template)?),
        (None, Value::Text(_)) => Content::Value(Value::text(cell)),
        // Spreadsheets write `TRUE`.
        (None, Value::Bool(_)) if let Ok(truth) = cell.to_lowercase().parse() => Content::Value(Value::Bool(truth)),
        (None, _) => Content::Text(straighten(cell)),
    };
    Ok(Part { target: at, content, spelt_at: Some(place.bytes) })
}

fn picture(cell: &str, template: &Template) -> Result<String, String> {
    let mut text = match line::picture(cell, template) {
        Some(picture) if !cell.contains('\n') => picture,
        _ if let Some(why) = foreign::game_id(cell) => return Err(why),
        _ if cell.contains(['\n', '/']) || template.rows == 1 => cell.into(),
        _ => return Err(line::wrong_size(cell, template)),
    };
    template.narrow(&mut text);
    Ok(text)
}
