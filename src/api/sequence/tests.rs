use std::ops::ControlFlow;

use super::*;
use crate::technique::{Switches, Techniques};
use crate::testing::random::{moves, strips};
use crate::testing::{self, Dice};

/// Every shared term up to here is compared with a run of its own, and so are the last few.
const ALL_COMPARED: i64 = 36;

fn alone(puzzle: &Puzzle, n: i64) -> Option<BigInt> {
    let (inputs, control) = (Inputs::default().with_number("n", n), Control::default());
    let answer = puzzle.instance(&inputs, &control).ok()?.solve(&control, |_| Ok(ControlFlow::Continue(())));
    answer.ok()?.outcome.value
}

/// Gives what fired.
fn check(text: &str, last: i64, dice: &mut Dice) -> Techniques {
    let (puzzle, base) = (Puzzle::new(testing::program(text)), Inputs::default());
    let off =
        [Technique::RankedStates].into_iter().filter(|_| dice.chance(0.2)).chain([Technique::Pigeonhole]).collect();
    let control = Control::default().with_switches(Switches { off, lowers_thresholds: dice.chance(0.5) });
    let (growth, known_last) = (puzzle.growth(&base, "n").ok(), dice.pick(&[Some(last), None]));
    let Some(mut sequence) = growth.and_then(|growth| puzzle.sequence(&base, "n", growth, known_last, &control)) else {
        return Techniques::default();
    };
    for n in (1..=last).step_by(dice.pick(&[1, 1, 1, 2, 3])) {
        if let Some(shared) = sequence.term(n).filter(|_| n <= ALL_COMPARED || n > last - 3) {
            assert_eq!(shared.outcome.value, alone(&puzzle, n), "with n = {n}\n{text}");
        }
    }
    control.fired().intersection([Technique::SharedSweep].into_iter().collect())
}

pub fn check_strip(seed: u64) -> Techniques {
    let mut dice = Dice::new(seed);
    check(&strips::puzzle(&mut dice), dice.between(70, 90) as i64, &mut dice)
}

/// The test of all techniques has more of these, with other seeds.
#[test]
fn a_shared_sweep_gives_the_terms_that_runs_of_their_own_do() {
    let is_shared = |seed: &u64| check_strip(!seed).contains(Technique::SharedSweep);
    assert!(testing::on_threads(1, || testing::seeds(30).filter(is_shared).count()) >= 5);
}

#[test]
fn one_search_counts_the_sequences_of_every_length() {
    let fired = testing::seeds(40).filter(|&seed| {
        let text = moves::regular_puzzle(seed);
        let is_small = testing::StateGraph::of(&testing::model(&text), 300).is_some();
        let text = format!("param n = 1\n{text}\ncount after n{}", [" mod 10", ""][seed as usize % 2]);
        is_small && check(&text, 14, &mut Dice::new(seed)).contains(Technique::SharedSweep)
    });
    assert!(testing::on_threads(1, || fired.count()) >= 5);
}

/// Or the text that is blamed.
fn growth(text: &str) -> Result<Growth, Option<String>> {
    testing::program(text).growth("n", &Default::default()).map_err(|span| span.map(|it| it.text().to_owned()))
}

#[test]
fn a_modulus_may_be_any_arithmetic_on_constants() {
    let strip = "grid 3 by n\nvar x[cells]: bool\ncount";
    let walk = "var at: 0..9 = 0\nmove hop(by in [-1, 1]) { at = at + by }\ngoal at == 0\ncount after n";
    for puzzle in [strip, walk] {
        let growth = |modulus| growth(&format!("param n = 40\nlet _prime = 10 ^ 9 + 7\n{puzzle} mod {modulus}"));
        for constant in ["97", "10 ^ 8", "_prime", "2 ^ 61 - 1", "1000 / 3 % 100"] {
            assert!(growth(constant).is_ok(), "{constant}");
        }
        for changing in ["n", "n % 2 + 2", "_prime ^ (n % 2) + 1"] {
            assert_eq!(growth(changing), Err(Some(changing.into())));
        }
    }
}

#[test]
fn only_a_program_that_repeats_is_taken_to() {
    let growth = |rule: &str| growth(&format!("param n = 40\ngrid 3 by n\nvar x[cells]: bool\nrule {rule}\ncount"));
    let settles = |rule| match growth(rule) {
        Ok(Growth::Lengthens { settled, period }) => (settled, period),
        other => panic!("{rule}: {other:?}"),
    };
    assert_eq!(settles("for (a, b) in links: x[a] or x[b]"), (4, 1));
    assert_eq!(settles("for c in cells if c.col % 3 == 0: x[c] or n % 2 == 0").1, 6);
    assert_eq!(settles("count(c.col % 7 == 0 for c in cells) % 7 != 0").1, 49);
    for late in ["n != 537", "count(x) <= 537", "cell(1, 537) in cells", "for c in cells: n - c.col != 500 + 37"] {
        assert!(settles(late).0 > 537, "{late}");
    }
    let refused = [
        ("size(cells) != 999", "size(cells)"),
        ("for c in cells: x[c] == x[cell(c.row, n + 1 - c.col)]", "cell(c.row, n + 1 - c.col)"),
        ("for c in cells: 2 * c.col != n", "2 * c.col"),
        ("for c in cells: any(x[ray(c, right)])", "ray(c, right)"),
        ("n * n != 1600", "n * n"),
        ("acyclic(pairs([7 * right]))", "acyclic(pairs([7 * right]))"),
        ("not connected(x)", "not connected(x)"),
    ];
    for (rule, blamed) in refused {
        assert_eq!(growth(rule), Err(Some(blamed.into())));
    }
}
