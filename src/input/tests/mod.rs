//! Each reader on files that are written here, and on random ones that must come back as they were written.

mod graphs;
mod levels;
mod pictures;
mod tables;
mod texts;
mod urls;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::exercise::{example, exercise};
use super::*;
use crate::compile::{Parameter, Symbols};
use crate::model::Value;

const SUDOKU: &str = "........./.....3..1/.6..47.../.....4.2./.8.36..../.5.8...4./.3...6.85/.....1.7./1..5....6";
const OTHER_SUDOKU: &str = "..43...../......78./.1...6.4./...1.4.../.6.2...../.8....2.1/..9...5../....2..3./.43.9.8..";
const LOT: &str = "GBB.L./GHI.LM/GHIAAM/CCCK.M/..JKDD/EEJFF.";
const EIGHT: &str = "867/254/3.1";
const GARDEN: &str = ".....3/1#..2./.#.S../....../......";
const LEVEL: &str = "#####/#@$.#/#####";

/// An entry, with ` & ` between the values of its parameters.
#[derive(Debug)]
struct Found {
    line: usize,
    text: String,
    doubt: Option<Doubt>,
}

/// For a program with these parameters, of which the flag names the first few.
fn program(defaults: &[(&str, Value)], named: usize, wanted: Wanted) -> Reading {
    let target = |(name, default): &(&str, Value)| Target::new(name, Parameter::like(default.clone()));
    Reading { targets: defaults.iter().map(target).collect(), named, wanted, title: None }
}

fn pictures(defaults: &[&str], wanted: Wanted) -> Reading {
    let defaults = ["p", "q", "r"].into_iter().zip(defaults.iter().map(|default| example(default))).collect_vec();
    program(&defaults, defaults.len(), wanted)
}

fn found_as(text: &str, format: Format, reading: &Reading) -> Vec<Found> {
    let shown = |part: entry::Part| match part.content {
        Content::Text(text) => text,
        Content::Value(value) => value.to_string(),
    };
    let found = |Entry { place, parts, doubt }| {
        let text = parts.into_iter().sorted_by_key(|part| part.target).map(shown).join(" & ");
        Found { line: place.line, text, doubt }
    };
    read(text, format, reading).map(found).collect()
}

fn found(text: &str, reading: &Reading) -> Vec<Found> {
    found_as(text, detect(text, "", reading), reading)
}

/// The entries of a file that leaves no doubt.
#[track_caller]
fn texts(text: &str, reading: &Reading) -> Vec<String> {
    let found = found(text, reading);
    assert!(found.iter().all(|found| found.doubt.is_none()), "{text}\n{found:?}");
    found.into_iter().map(|found| found.text).collect()
}

#[track_caller]
fn refuses(text: &str, reading: &Reading, line: usize, cause: &str) {
    let found = found(text, reading);
    let is_it =
        |found: &Found| found.line == line && matches!(&found.doubt, Some(Doubt::Grave(why)) if why.contains(cause));
    assert!(found.iter().any(is_it), "{found:?}");
}

/// Each entry's line, and its symbols with nothing between them.
#[track_caller]
fn many(text: &str, default: &str) -> Vec<(usize, String)> {
    let found = found(text, &pictures(&[default], Wanted::Many));
    assert!(found.iter().all(|found| found.doubt.is_none()), "{:?}", found.iter().find(|found| found.doubt.is_some()));
    found.into_iter().map(|found| (found.line, found.text.replace(' ', "").replace('\n', "/"))).collect()
}

#[track_caller]
fn one(text: &str, default: &str) -> Found {
    found(text, &pictures(&[default], Wanted::One)).into_iter().exactly_one().unwrap()
}

#[test]
fn no_text_upsets_the_readers() {
    let pieces = [
        "\n",
        "\n",
        "\n\n",
        " ",
        "\t",
        ",",
        ";",
        "|",
        "---",
        "+",
        "#",
        "###",
        "/",
        "//",
        ".",
        "1",
        "12.",
        "\"",
        "é",
        "日",
        "Title",
        ":",
        "Comment:",
        "(",
        ")",
        "9",
        "[",
        "\\",
        "“",
        "2 2",
        "a",
        "b",
        "{\"a\":",
        "}",
        "]",
        "123456789",
        "<?xml?>",
        "<Level>",
        "</Level>",
        "<L>",
        "</L>",
        "&",
        "p edge 2 1\n",
        "e 1 ",
        "width 1\nheight 1\n",
        "rows\n",
        "columns\n",
        "/p?kakuro/1/2/",
        "/p?battleship/1/1/",
        "/p?starbattle/2/",
        "k",
        "sep=",
        "0",
    ];
    let mut random = Random::seed_from_u64(1);
    for _ in 0..20_000 {
        let few = pieces.choose_multiple(&mut random, 7).copied().chain(["\n"]).collect_vec();
        let text: String = (0..random.random_range(0..30)).map(|_| *few.choose(&mut random).unwrap()).collect();
        exercise(&[&random.random::<[u8; 2]>(), text.as_bytes()].concat());
    }
}
