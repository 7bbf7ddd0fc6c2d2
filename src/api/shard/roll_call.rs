//! Whether some results are all the shards of one run, and if not, which are to be run again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::read::Found;
use super::record::Record;
use crate::diagnostic::{Diagnostic, error};
use crate::report::plural;

/// Complaints beyond this many are counted, not made.
const MOST_NOTES: usize = 30;

/// One result for each shard, in order. `flaws` says what else the files held.
pub fn complete<'f>(found: &'f [Found], flaws: &[String]) -> Result<Vec<&'f Found>, Diagnostic> {
    let Some(leader) = leader(found) else {
        return Err(with_notes(Diagnostic::error("there is no result of a shard to merge"), flaws.to_vec())
            .hint("give the files that `puz run --shard` wrote"));
    };
    let (mut notes, mut by_index, mut is_mixed) = (flaws.to_vec(), BTreeMap::<u32, Vec<&Found>>::new(), false);
    for one in found {
        match difference(&one.record, &leader.record) {
            Some(what) => {
                notes.push(format!("{} is of another run than {}: {what}", one.place, leader.place));
                is_mixed = true;
            }
            None => by_index.entry(one.record.index).or_default().push(one),
        }
    }
    let mut chosen = Vec::new();
    for (index, copies) in by_index {
        let (mut whole, short): (Vec<&Found>, Vec<_>) =
            copies.into_iter().partition(|one| one.record.count.is_some() || one.record.each.is_some());
        whole.sort_by_key(|one| one.record.is_stopped());
        let places = || whole.iter().map(|one| &one.place).join(" and ");
        match whole.first() {
            None => notes.extend(short.iter().map(|one| {
                format!("shard {index} in {} was stopped ({})", one.place, one.record.stopped.iter().join(""))
            })),
            Some(_) if !whole.iter().map(|one| &one.record.count).all_equal() => {
                notes.push(format!("{} are shard {index}, and they disagree", places()))
            }
            Some(&first) => {
                notes.extend((whole.len() > 1).then(|| format!("shard {index} is there more than once: {}", places())));
                chosen.push(first);
            }
        }
    }
    let of = leader.record.of;

    match of as usize - chosen.len() {
        0 if !is_mixed => Ok(chosen),
        0 => Err(with_notes(Diagnostic::error("these are shards of more than one run"), notes)
            .hint("give the files of one run alone")),
        count => {
            let list = list(gaps(chosen.iter().map(|one| one.record.index), of));
            let title = error!(
                "{} of {of} {} no result: {list}",
                plural(count, "shard"),
                if count == 1 { "has" } else { "have" }
            );
            Err(with_notes(title, notes).hint(format!("run `--shard I/{of}` again for I in {list}, and merge again")))
        }
    }
}

/// A result of the run that most of them belong to; of one that was finished, if there is one.
fn leader(found: &[Found]) -> Option<&Found> {
    let run = |one: &Found| {
        let Record { of, fingerprint: it, .. } = &one.record;
        (*of, [it.program.clone(), it.params.clone(), it.query.clone()])
    };
    let with_split = |one: &Found| (run(one), one.record.fingerprint.split.clone());
    let (runs, splits) = (found.iter().counts_by(run), found.iter().counts_by(with_split));
    found
        .iter()
        .rev()
        .max_by_key(|one| (runs[&run(one)], one.record.fingerprint.split.is_some(), splits[&with_split(one)]))
}

fn difference(one: &Record, leader: &Record) -> Option<String> {
    let (a, b) = (&one.fingerprint, &leader.fingerprint);
    Some(match () {
        () if a.program != b.program => "its program differs".into(),
        () if a.params != b.params => "its parameters differ".into(),
        () if a.query != b.query => "its query, engine or seed differs".into(),
        () if one.of != leader.of => format!("it is one of {}, not of {}", one.of, leader.of),
        () if a.split.is_some() && a.split != b.split => {
            "it was split another way, as by another release of puz or with `--without` or `--trace`".into()
        }
        () => return None,
    })
}

fn with_notes(diagnostic: Diagnostic, mut notes: Vec<String>) -> Diagnostic {
    if let Some(more @ 2..) = notes.len().checked_sub(MOST_NOTES) {
        notes.truncate(MOST_NOTES);
        notes.push(format!("and {more} more"));
    }
    Diagnostic { notes, ..diagnostic }
}

/// What rising numbers leave out of 1 to `last`.
fn gaps(present: impl Iterator<Item = u32>, last: u32) -> impl Iterator<Item = RangeInclusive<u64>> {
    let fenced = [0].into_iter().chain(present.map(u64::from)).chain([u64::from(last) + 1]);
    fenced.tuple_windows().map(|(before, after)| before + 1..=after - 1).filter(|gap| !gap.is_empty())
}

/// As in "3,7-9", which is how Slurm takes them. The numbers must rise.
pub fn in_ranges(numbers: impl Iterator<Item = u32>) -> String {
    let join = |a: RangeInclusive<u64>, b: RangeInclusive<u64>| {
        if a.end() + 1 >= *b.start() { Ok(*a.start()..=*b.end()) } else { Err((a, b)) }
    };
    list(numbers.map(|number| number.into()..=number.into()).coalesce(join))
}

fn list(ranges: impl Iterator<Item = RangeInclusive<u64>>) -> String {
    ranges.map(|range| [range.start(), range.end()].into_iter().dedup().join("-")).join(",")
}
