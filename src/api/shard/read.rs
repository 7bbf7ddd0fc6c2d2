//! Finds the results of shards in a file. It may hold several, and other lines between them, as a job's log does.

use serde_json::{Deserializer, Value as Json};

use super::record::{FORMAT, Record, checksum};
use crate::diagnostic::Source;

/// A result whose checksum is right.
pub struct Found {
    /// Its file, and its line if that is not the first.
    pub place: String,
    pub record: Record,
    pub params: Json,
    pub seconds: f64,
    pub states: u64,
}

/// Also gives a sentence for each thing in the file that is no such result.
pub fn results_in(file: &Source) -> (Vec<Found>, Vec<String>) {
    let (mut found, mut flaws, mut rest, mut line) = (Vec::new(), Vec::new(), file.text.as_str(), 1);
    while let Some(start) = rest.find('{') {
        line += rest[..start].matches('\n').count();
        rest = &rest[start..];
        let place = if line == 1 { file.name.clone() } else { format!("{}:{line}", file.name) };
        let mut objects = Deserializer::from_str(rest).into_iter::<Json>();
        let length = match objects.next() {
            Some(Ok(object)) => {
                match read(object, &place) {
                    Ok(result) => found.push(result),
                    Err(flaw) => flaws.push(format!("{place} {flaw}")),
                }
                objects.byte_offset()
            }
            _ => {
                flaws.push(format!("{place} is cut short, or is not JSON"));
                // Another result may follow at once, where files were joined.
                rest[1..].find("{\"status\"").map_or(rest.len(), |next| next + 1)
            }
        };
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    if found.is_empty() && flaws.is_empty() {
        flaws.push(format!("{} {}", file.name, if file.text.trim().is_empty() { "is empty" } else { "holds no JSON" }));
    }
    (found, flaws)
}

fn read(mut object: Json, place: &str) -> Result<Found, String> {
    let mut shard = object["shard"].take();
    let Some(format) = shard["format"].as_u64() else {
        return Err(match object["stopped"].as_str() {
            Some(stop) => format!("is of a run that was stopped ({stop})"),
            None => "is not the result of a shard".into(),
        });
    };
    if format > FORMAT {
        return Err(format!("has format {format}, which needs a later release of puz"));
    }
    let stated = shard.as_object_mut().and_then(|fields| fields.remove("checksum"));
    if stated != Some(checksum(&shard, &object["params"]).into()) {
        return Err("has been changed since it was written: its checksum is wrong".into());
    }
    let record: Record = serde_json::from_value(shard).map_err(|error| format!("is malformed: {error}"))?;
    if !(1..=record.of).contains(&record.index) {
        return Err(format!("is malformed: there is no shard {} of {}", record.index, record.of));
    }
    let (seconds, states) = (object["stats"]["seconds"].as_f64(), object["stats"]["states"].as_u64());
    let (place, params) = (place.into(), object["params"].take());
    Ok(Found { place, record, params, seconds: seconds.unwrap_or(0.0), states: states.unwrap_or(0) })
}
