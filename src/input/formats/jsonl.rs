//! JSON lines: an object for each puzzle, whose keys name parameters. What `--json` prints will do too.

use itertools::Itertools;
use serde_json::{Deserializer, Map, Value as Json};

use crate::input::claim::json::value_like;
use crate::input::entry::{Content, Entries, Entry, Part};
use crate::input::reading::{Reading, Target};
use crate::input::text::{LineCounter, Place, is_comment};
use crate::model::Value;

/// Whether the text begins with an object, or with an array of them.
pub fn is_json(sample: &str) -> bool {
    skip_between(sample).strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub fn read<'a>(text: &'a str, reading: &'a Reading) -> Entries<'a> {
    let (mut rest, mut counter) = (text, LineCounter::new(text));
    // Every object is likely to leave out the same keys.
    let mut told = None;
    Box::new(std::iter::from_fn(move || {
        rest = skip_between(rest);
        let mut objects = Deserializer::from_str(rest).into_iter::<Map<String, Json>>();
        let object = objects.next()?;
        let length = if object.is_ok() { objects.byte_offset() } else { rest.find('\n').unwrap_or(rest.len()) };
        let start = text.len() - rest.len();
        let place = counter.place(start..start + length);
        rest = &rest[length..];
        let read = object.map_err(|error| not_json(&error)).and_then(|object| parts(&object, &place, reading));
        Some(match read {
            Ok((parts, left_out)) => {
                let is_news = std::mem::replace(&mut told, left_out.clone()) != left_out;
                Entry::new(place, Ok(parts)).doubting(left_out.filter(|_| is_news))
            }
            Err(why) => Entry::bad(place, why),
        })
    }))
}

/// Passes over comments, and the brackets and commas of an array round the objects.
fn skip_between(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || "[,]".contains(c));
        if !is_comment(text) {
            return text;
        }
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
}

fn not_json(error: &serde_json::Error) -> String {
    format!("this is not a JSON object: {}", error.to_string().split(" at line ").next().unwrap_or_default())
}

/// The values, and a word on the keys that were left out.
fn parts(object: &Map<String, Json>, place: &Place, reading: &Reading) -> Result<(Vec<Part>, Option<String>), String> {
    let object = object.get("params").and_then(Json::as_object).unwrap_or(object);
    let (names, values): (Vec<&str>, Vec<&Json>) = object.iter().map(|(name, value)| (name.as_str(), value)).unzip();
    let used = reading.find_in(&names);
    let left_out = reading.check_names(&names, &used)?;
    let part = |&(target, at): &(usize, usize)| {
        let content = content(&reading.targets[target], values[at]).map_err(|why| format!("`{}`: {why}", names[at]))?;
        Ok(Part { target, content, spelt_at: Some(place.bytes.clone()) })
    };
    Ok((used.iter().map(part).collect::<Result<_, String>>()?, left_out))
}

fn content(target: &Target, json: &Json) -> Result<Content, String> {
    let default = &target.parameter.default;
    let Some(template) = &target.template else {
        return match (default, json) {
            (Value::Int(_) | Value::Bool(_) | Value::List(_), Json::String(text)) => Ok(Content::Text(text.clone())),
            _ => value_like(default, json).map(Content::Value).ok_or("puz has no fractions and no objects".into()),
        };
    };
    let symbol = |json: &Json| match json {
        Json::Null => Ok(template.blank.to_owned()),
        Json::String(text) if text.is_empty() => Ok(template.blank.to_owned()),
        Json::String(text) => Ok(text.clone()),
        Json::Number(number) if number.is_i64() => Ok(number.to_string()),
        _ => Err(format!("{json} is not a symbol")),
    };
    let symbols = |row: &Vec<Json>| row.iter().map(symbol).collect::<Result<Vec<_>, _>>();
    match json {
        Json::String(text) => Ok(Content::Text(text.clone())),
        Json::Array(rows) if rows.iter().all(Json::is_array) => {
            target.picture(&rows.iter().filter_map(Json::as_array).map(symbols).collect::<Result<Vec<_>, _>>()?)
        }
        Json::Array(rows) if rows.iter().all(|row| row.as_str().is_some_and(|row| row.chars().count() > 1)) => {
            Ok(Content::Text(rows.iter().filter_map(Json::as_str).join("\n")))
        }
        Json::Array(flat) if flat.len() == template.size() => {
            target.picture(&symbols(flat)?.chunks(template.cols).map(<[String]>::to_vec).collect_vec())
        }
        _ => Err(format!("a picture is a text, an array of rows, or an array of {} symbols", template.size())),
    }
}
