//! The DIMACS format: `c` for a comment, `p` for the size, and `e` or `a` for each edge.

use itertools::Itertools;

use super::{arity, graph};
use crate::input::entry::{Entries, Entry};
use crate::input::reading::Reading;
use crate::input::text::{TextLine, is_comment, lines};
use crate::limits;
use crate::model::Value;

pub fn is_dimacs(sample: &str) -> bool {
    let first = lines(sample).find(|line| !is_dimacs_comment(line));
    first.is_some_and(|line| problem(&line).is_some())
}

fn is_dimacs_comment(line: &TextLine) -> bool {
    matches!(line.text.split_whitespace().next(), None | Some("c")) || is_comment(line.text)
}

/// The kind, the points and the edges of a line such as `p edge 3 3`.
fn problem<'a>(line: &TextLine<'a>) -> Option<(&'a str, i64, usize)> {
    let ("p", kind, points, edges) = line.text.split_whitespace().collect_tuple()? else { return None };
    (kind.len() > 1 && kind.starts_with(char::is_alphabetic)).then_some((
        kind,
        points.parse().ok()?,
        edges.parse().ok()?,
    ))
}

pub fn read<'a>(text: &'a str, reading: &'a Reading) -> Entries<'a> {
    let arity = reading.asked().iter().find_map(arity).unwrap_or(2);
    let mut lines = lines(text).filter(|line| !is_dimacs_comment(line)).peekable();
    Box::new(std::iter::from_fn(move || {
        let top = lines.next()?;
        let mut own = std::iter::from_fn(|| lines.next_if(|line| problem(line).is_none()));
        let entry = self::entry(top, &mut own, arity, reading).unwrap_or_else(|bad| bad);
        own.for_each(drop);
        Some(entry)
    }))
}

fn entry<'a>(
    top: TextLine,
    lines: impl Iterator<Item = TextLine<'a>>,
    arity: usize,
    reading: &Reading,
) -> Result<Entry, Entry> {
    let bad = |why: String| Entry::bad(top.place(), why);
    let (kind, points, count) = problem(&top).ok_or_else(|| bad("a graph begins as in `p edge 3 3`".into()))?;
    if kind.ends_with("cnf") {
        return Err(bad("this is a DIMACS formula; puz reads only the graphs".into()));
    }
    let mut place = top.place();
    let edge = |line: TextLine| {
        place = place.to(&line.place());
        // The variant of the PACE challenges has no letter before an edge.
        let words = line.text.trim_start().trim_start_matches(['e', 'a']).split_whitespace();
        let numbers = words.map(str::parse).collect::<Result<Vec<i64>, _>>().unwrap_or_default();
        let why = match numbers.get(..arity) {
            None => format!("an edge is `e` and {arity} numbers"),
            Some(edge) if edge.iter().take(2).any(|end| !(1..=points).contains(end)) => {
                format!("the points are 1 to {points}")
            }
            Some(edge) => return Ok(Value::Tuple(edge.iter().copied().map(Value::Int).collect())),
        };
        Err(Entry::bad(line.place(), why))
    };
    let edges = lines.take(limits::LIST.most + 1).map(edge).collect::<Result<Vec<_>, _>>()?;
    // Published files count each edge once or twice, whichever way they list it.
    let is_listed_twice = || {
        let known = ahash::AHashSet::from_iter(&edges);
        let back = |edge: &Value| match edge {
            Value::Tuple(ends) => {
                Value::Tuple([1, 0].into_iter().chain(2..ends.len()).map(|at| ends[at].clone()).collect())
            }
            other => other.clone(),
        };
        edges.iter().all(|edge| known.contains(&back(edge)))
    };
    let doubt = match edges.len() {
        listed if listed == count || (listed == count.saturating_mul(2) && is_listed_twice()) => None,
        listed if listed * 2 == count => {
            Some(format!("it lists half of its {count} edges, which may be counted twice"))
        }
        listed if listed > limits::LIST.most => None,
        listed => return Err(bad(format!("it says {count} edges, but {listed} follow"))),
    };
    Ok(graph(place, edges, Some(points), reading).doubting(doubt))
}
