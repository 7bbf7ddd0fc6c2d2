//! Solutions and parameters as `puz run --json` prints them.

use itertools::Itertools;
use serde_json::Value as Json;

use super::{ClaimedRun, ClaimedSolution};
use crate::diagnostic::{Diagnostic, Source, error};
use crate::model::{Pos, Value};

/// `None` if the file is not JSON.
pub fn read(file: &Source) -> Option<Result<Vec<ClaimedRun>, Diagnostic>> {
    let text = file.text.trim_start();
    let is_array = text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['"', '{', '[', ']']));
    let run =
        |json: Json| {
            let only = |claim| ClaimedRun { solutions: vec![claim], ..ClaimedRun::default() };
            match &json {
                Json::Object(fields) if fields.contains_key("solutions") => serde_json::from_value(json),
                Json::Array(items) if items.iter().all(Json::is_string) => serde_json::from_value(json)
                    .map(|moves| only(ClaimedSolution { moves, ..ClaimedSolution::default() })),
                Json::Array(items) if items.iter().all(Json::is_array) => serde_json::from_value(json)
                    .map(|board| only(ClaimedSolution { board, ..ClaimedSolution::default() })),
                Json::Array(_) => {
                    serde_json::from_value(json).map(|solutions| ClaimedRun { solutions, ..ClaimedRun::default() })
                }
                _ => serde_json::from_value(json).map(only),
            }
        };
    (text.starts_with('{') || is_array).then(|| {
        let runs = serde_json::Deserializer::from_str(&file.text).into_iter::<Json>().map(|json| json.and_then(run));
        runs.try_collect().map_err(|error| error!("{} is not a solution in JSON: {error}", file.name))
    })
}

/// JSON has no cells, directions or tuples, so a value of the kind that is wanted tells them from text and lists.
pub fn value_like(like: &Value, json: &Json) -> Option<Value> {
    Some(match (like, json) {
        (_, Json::Null) => Value::None,
        (_, Json::Bool(truth)) => Value::Bool(*truth),
        (_, Json::Number(number)) => {
            let whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
            Value::Int(number.as_i64().or(number.as_f64().filter(whole).map(|number| number as i64))?)
        }
        (Value::Tuple(likes), Json::Array(parts)) if likes.len() == parts.len() => {
            Value::Tuple(likes.iter().zip(parts).map(|(like, part)| value_like(like, part)).collect::<Option<_>>()?)
        }
        (_, Json::Array(items)) => {
            let like = if let Value::List(likes) = like { likes.first().unwrap_or(like) } else { like };
            Value::List(items.iter().map(|item| value_like(like, item)).collect::<Option<_>>()?)
        }
        (Value::Cell(like) | Value::Corner(like) | Value::Dir(like), Json::String(text)) => {
            let mut numbers =
                text.split(|c: char| !c.is_ascii_digit() && c != '-').filter_map(|number| number.parse::<i64>().ok());
            let numbered = numbers.next_tuple().map(|(row, col)| like.tiling.at(row, col));
            // A cube counts its layer from 1, and a direction from 0.
            let third = numbers.next().unwrap_or(0) as i32;
            let numbered = numbered.map(|pos| [third, third.wrapping_sub(1)].map(|depth| Pos { depth, ..pos }));
            let places = like.tiling.dirs().chain(numbered.into_iter().flatten());
            let mut values = places.flat_map(|pos| [Value::Cell(pos), Value::Corner(pos), Value::Dir(pos)]);
            values.find(|value| value.to_string() == *text)?
        }
        (_, Json::String(text)) => Value::text(text),
        (_, Json::Object(_)) => return None,
    })
}
