//! Edge lists and tables of edges.

use itertools::Itertools;

use super::{arity, graph};
use crate::input::entry::{Entries, Entry};
use crate::input::formats::table::records::{Record, records, separator};
use crate::input::reading::{Reading, Wanted};
use crate::input::text::{TextLine, begins_with_error, is_comment, lines, sample};
use crate::limits;
use crate::model::Value;

/// What headers call the two ends of an edge.
const ENDS: [[&str; 2]; 7] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["source", "destination"],
    ["node1", "node2"],
    ["start", "end"],
    ["tail", "head"],
];

const MOVE_OR_MARK: &str = "if it is an edge, move it down; if not, put `#` before it";

/// Whether edges are wanted, and the text is no expression for them.
pub fn is_edge_list(sample: &str, reading: &Reading) -> bool {
    let is_wanted = matches!(reading.asked(), [only] if arity(only).is_some());
    let mut content = lines(sample).filter(|line| !line.is_blank() && !is_comment(line.text));
    let is_plain = |line: TextLine| {
        let is_sum = line.text.contains(" + ") || line.text.starts_with("if ");
        !is_sum && !line.text.contains(['[', '(']) && !line.text.starts_with('{')
    };
    let is_pair = |line: TextLine| line.text.trim().contains([' ', '\t', ',', ';']);
    is_wanted && content.clone().next().is_some_and(is_plain) && content.any(is_pair)
}

pub fn read<'a>(text: &'a str, reading: &'a Reading) -> Entries<'a> {
    let separator = separator(sample(text), |line| !is_comment(line));
    let mut rows = records(text, separator).filter(|row| !row.is_empty() && !is_comment(row.text)).peekable();
    let layout = match EdgeColumns::of(sample(text), separator, reading) {
        Ok(layout) => layout,
        Err(bad) => return bad.alone(),
    };
    while rows.next_if(|row| row.place.line <= layout.header_line).is_some() {}
    Box::new(std::iter::from_fn(move || {
        let first = rows.next()?;
        let (mut place, top) = (first.place.clone(), first.place.clone());
        let is_of_this = |row: &Record| reading.wanted == Wanted::One || !row.follows_gap;
        let mut own = [first].into_iter().chain(std::iter::from_fn(|| rows.next_if(is_of_this)));
        let edges = own.by_ref().take(limits::LIST.most + 1).map(|row| {
            place = place.to(&row.place);
            layout.edge(&row).map_err(|why| Entry::bad(row.place, why))
        });
        let edges = edges.collect::<Result<Vec<_>, _>>();
        own.for_each(drop);
        Some(match edges {
            Ok(edges) if layout.header_line == 0 && begins_with_counts(&edges) => {
                Entry::bad(top, format!("this could be an edge, or count the points and edges; {MOVE_OR_MARK}"))
            }
            Ok(edges) => graph(place, edges, None, reading),
            Err(bad) => bad,
        })
    }))
}

/// Which columns of a list hold its edges.
struct EdgeColumns {
    columns: Vec<usize>,
    width: usize,
    /// 0 if there is no header.
    header_line: usize,
}

impl EdgeColumns {
    fn of(sample: &str, separator: char, reading: &Reading) -> Result<Self, Entry> {
        let rows = records(sample, separator).filter(|row| !row.is_empty() && !is_comment(row.text)).collect_vec();
        let target = reading.asked().first();
        let arity = target.and_then(arity).unwrap_or(2);
        let names =
            |row: &Record, ends: &[&str; 2]| ends.iter().map(|end| row.position(end)).collect::<Option<Vec<_>>>();
        let known_ends = |row: &Record| ENDS.iter().find_map(|ends| names(row, ends));
        let chosen = target.and_then(|target| target.column.as_deref()).map(|list| list.split(',').collect_vec());
        let is_chosen = |row: &Record| {
            chosen.iter().flatten().any(|name| name.parse::<usize>().is_err() && row.position(name).is_some())
        };
        let is_header = |row: &Record| is_chosen(row) || known_ends(row).is_some();
        let header = rows.iter().take(10).position(is_header).map_or_else(|| over_numbers(&rows), |at| Ok(Some(at)))?;
        let Some(first) = rows.get(header.map_or(0, |at| at + 1)) else {
            return Ok(Self { columns: Vec::new(), width: 0, header_line: usize::MAX });
        };
        let (header, width) = (header.map(|at| &rows[at]), filled(first));
        let columns = match (chosen, header.and_then(known_ends)) {
            (Some(chosen), _) => {
                let columns = chosen.iter().map(|name| Record::column(header, name, first.fields.len()));
                columns
                    .collect::<Result<_, _>>()
                    .map_err(|why| Entry::bad(header.unwrap_or(first).place.clone(), why))?
            }
            (None, Some(ends)) if arity == 2 => ends,
            _ if width == arity + 1 && header.is_some_and(|header| header.fields[0].is_empty()) => (1..width).collect(),
            _ => (0..width).collect_vec(),
        };
        if columns.len() != arity {
            let advice = if columns.len() > arity { "; choose them, as with `--column 1,2`" } else { "" };
            let why = format!("an edge has {arity} values, and this gives {}{advice}", columns.len());
            return Err(Entry::bad(first.place.clone(), why));
        }
        // Under a header, a label or a weight may be left out.
        let width = if header.is_some() { first.fields.len().max(header.map_or(0, filled)) } else { width };
        Ok(Self { columns, width, header_line: header.map_or(0, |header| header.place.line) })
    }

    fn edge(&self, row: &Record) -> Result<Value, String> {
        if filled(row) > self.width {
            return Err(format!("this line has {} values, and the first has {}", filled(row), self.width));
        }
        let value = |&column: &usize| match row.fields.get(column).filter(|field| !field.is_empty()) {
            None => Err(format!("this edge has no value in column {}", column + 1)),
            Some(field) if !is_integer(field) && field.parse::<f64>().is_ok() && field.contains('.') => {
                Err(format!("`{field}` is not a whole number"))
            }
            Some(field) if begins_with_error(field) || ["NaN", "nan", "NA", "N/A", "inf"].contains(&field.as_str()) => {
                Err(format!("`{field}` stands where a value is missing"))
            }
            Some(field) => Ok(field.parse().map_or_else(|_| Value::text(field), Value::Int)),
        };
        Ok(Value::Tuple(self.columns.iter().map(value).collect::<Result<_, _>>()?))
    }
}

/// The header of a list whose points are numbers: the last row of words above them.
fn over_numbers(rows: &[Record]) -> Result<Option<usize>, Entry> {
    let numbers = |row: &Record| row.filled().filter(|field| is_integer(field)).count();
    let (above, below) = rows.split_at(rows.iter().position(|row| numbers(row) >= 2).unwrap_or(0));
    let Some((header, titles)) = above.split_last().filter(|_| below.iter().all(|row| numbers(row) >= 2)) else {
        return Ok(None);
    };
    let is_recurring = !above.iter().flat_map(Record::filled).filter(|field| !is_integer(field)).all_unique();
    match numbers(header) == 0 && titles.iter().all(|title| filled(title) != filled(header)) {
        _ if is_recurring => Ok(None),
        true => Ok(Some(titles.len())),
        false => Err(Entry::bad(above[0].place.clone(), format!("this could be an edge or a title; {MOVE_OR_MARK}"))),
    }
}

fn is_integer(field: &str) -> bool {
    field.parse::<i64>().is_ok()
}

/// How many values a row has. NetworkX writes `{}` after an edge that has no data.
fn filled(row: &Record) -> usize {
    row.fields.iter().rposition(|field| !field.is_empty() && field != "{}").map_or(0, |last| last + 1)
}

/// Whether the first pair may say how many points and edges follow, as it does in programming contests.
fn begins_with_counts(edges: &[Value]) -> bool {
    let numbers = |edge: &Value| match edge {
        Value::Tuple(ends) if let [Value::Int(a), Value::Int(b)] = ends[..] => Some((a, b)),
        _ => None,
    };
    edges.first().and_then(numbers).is_some_and(|(points, count)| {
        let is_within = |edge| numbers(edge).is_some_and(|(a, b)| a.max(b) <= points);
        count > 0 && count == edges.len() as i64 - 1 && edges[1..].iter().all(is_within)
    })
}
