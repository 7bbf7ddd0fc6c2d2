//! What `puz explain` says of shards.

use super::{Sharer, can_be_split};
use crate::control::Stop;
use crate::engine::cp::MOST_SHARDS;
use crate::limits::{bytes_in_words, thousands};
use crate::model::{Fact, Shard, Split};
use crate::solve::Job;

/// The search that planning may take for the sake of an explanation.
const PATIENCE: u64 = 1 << 27;
/// A shard with less work than this, some tenths of a second, spends much of its time on planning.
const LEAST_WORK: f64 = 1e8;

pub fn explain(job: Job) -> Result<Fact, Stop> {
    let planned = Sharer::new(Shard::ONLOOKER, PATIENCE).of(job);
    job.control.check()?;
    let text = match planned {
        _ if can_be_split(job.model).is_err() => "this query cannot be split, but the runs of an `--each` can".into(),
        Ok(share) => share.portions.iter().map(|it| of(&it.split)).max().unwrap_or_default().1,
        Err(_) => "how this count splits could not be told in a short time".into(),
    };
    Ok(Fact { topic: "shards", text })
}

/// How many are of use, and the same in words.
fn of(split: &Split) -> (u64, String) {
    match *split {
        Split::Subtrees { work, bytes, .. } if work >= 2.0 * LEAST_WORK => {
            let count = ((work / LEAST_WORK) as u64).min(MOST_SHARDS.into());
            let memory = bytes.div_ceil(1 << 20);
            (count, format!("by subtrees; about {} are of use, each with about {memory} MB", thousands(count)))
        }
        Split::Moduli { ref moduli, bytes, .. } => {
            let count = moduli.len() as u64;
            let memory = bytes.map_or("all the states".into(), |bytes| {
                format!("{}, and a quarter more on several threads", bytes_in_words(bytes as f64))
            });
            (count, format!("by moduli; {} are of use, each with {memory}", thousands(count)))
        }
        _ => (1, "one is of use: more would save neither time nor memory".into()),
    }
}
