//! Random programs: the text against the model, and brute force against every engine.

use itertools::Itertools;

use crate::testing::oracle::{self, Checks};
use crate::testing::random::Author;

/// `PUZ_SEEDS=FIRST..END` tries other programs than the usual ones.
fn check_each(usual: u64, check: impl Fn(Author) -> Checks) {
    let asked = std::env::var("PUZ_SEEDS").ok();
    let range =
        |text: &str| text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    let seeds = asked.as_deref().and_then(range).unwrap_or(0..usual);
    let tally = seeds.clone().map(|seed| check(Author::new(seed, &[]))).counts();
    assert!(tally.get(&Checks::Telling).is_some_and(|&telling| telling * 4 >= seeds.count()), "{tally:?}");
}

#[test]
fn arrangements_mean_what_they_say_on_every_engine() {
    check_each(600, |author| {
        let (text, measure) = author.arrangement();
        oracle::check_arrangement(&text, &measure)
    });
}

#[test]
fn move_puzzles_mean_what_they_say_on_every_engine() {
    check_each(400, |author| oracle::check_move_puzzle(&author.move_puzzle()));
}
