//! Random programs: the text against the model, and brute force against every engine.

use itertools::Itertools;

use crate::testing::meaning::Checks;
use crate::testing::random::{graphs, logic, ugly};
use crate::testing::{Author, Dice, meaning};

fn check_each(usual: u64, check: impl Fn(Author, &mut Dice) -> Checks) {
    let seeds = crate::testing::seeds(usual);
    let tally = seeds.clone().map(|seed| check(Author::new(seed, &[]), &mut Dice::new(!seed))).counts();
    assert!(tally.get(&Checks::Telling).is_some_and(|&telling| telling * 4 >= seeds.count()), "{tally:?}");
}

#[test]
fn arrangements_mean_what_they_say_on_every_engine() {
    check_each(600, |author, dice| {
        let (text, measure) = author.arrangement();
        let text = if dice.chance(0.2) { ugly::arrangement(&text, dice) } else { text };
        meaning::check_arrangement(&text, &measure)
    });
}

#[test]
fn move_puzzles_mean_what_they_say_on_every_engine() {
    check_each(400, |author, dice| {
        let text = author.move_puzzle();
        meaning::check_move_puzzle(&if dice.chance(0.2) { ugly::move_puzzle(&text, dice) } else { text })
    });
}

#[test]
fn regions_and_arrows_mean_what_they_say_on_every_engine() {
    check_each(150, |_, dice| {
        let (text, measure) = graphs::puzzle(dice.upto(u32::MAX).into());
        meaning::check_arrangement(&text, &measure)
    });
}

#[test]
fn logic_puzzles_mean_what_they_say_on_every_engine() {
    check_each(42, |_, dice| {
        let (text, measure) = logic::puzzle(dice.upto(u32::MAX).into());
        meaning::check_arrangement(&text, &measure)
    });
}
