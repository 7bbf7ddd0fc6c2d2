//! Graphs, as lists of pairs.

pub mod dimacs;
pub mod edges;

use itertools::Itertools;

use crate::input::entry::Entry;
use crate::input::reading::{Offer, Offered, Reading, Target};
use crate::input::text::Place;
use crate::limits;
use crate::model::Value;

/// How many values make an edge: 2, or 3 if the default's edges have weights. `None` if it is no list of edges.
fn arity(target: &Target) -> Option<usize> {
    let Value::List(edges) = &target.parameter.default else { return None };
    let is_name = |end: &Value| matches!(end, Value::Int(_) | Value::Text(_));
    match edges.first() {
        None => Some(2),
        Some(Value::Tuple(ends)) if ends.iter().all(is_name) => Some(ends.len()),
        Some(_) => None,
    }
}

/// `points` is how many the file says there are.
fn graph(place: Place, edges: Vec<Value>, points: Option<i64>, reading: &Reading) -> Entry {
    if edges.len() > limits::LIST.most {
        return Entry::bad(place, limits::LIST.refusal());
    }
    let ends = edges.iter().flat_map(|edge| if let Value::Tuple(ends) = edge { &ends[..2] } else { &[] });
    let alone = points.map(|points| points - ends.unique().count() as i64).filter(|&alone| alone > 0);
    let edges = Offer { name: "edges", value: Offered::Value(Value::list(edges)), is_needed: true };
    let points =
        points.map(|count| Offer { name: "points", value: Offered::Value(Value::Int(count)), is_needed: false });
    let entry = Entry::new(place, reading.bind([edges].into_iter().chain(points).collect()));
    let doubt = alone.filter(|_| entry.parts.len() == 1).map(|alone| {
        format!(
            "the pairs do not show the points that have no edge ({alone}); name a second parameter to take their number"
        )
    });
    entry.doubting(doubt)
}
