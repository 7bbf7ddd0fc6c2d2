//! Each way to search, by itself, against brute force.

use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;

use super::*;
use crate::analysis::{self, Analysis, Component};
use crate::control::Control;
use crate::encode::domains::{Lowering, Network};
use crate::engine::Alone;
use crate::model::{Model, State};
use crate::testing::{self, RandomModels, brute};

fn listed<T: Tree>(root: T) -> Vec<State> {
    let mut found = Vec::new();
    let control = Control::default();
    let mut keep = |values| {
        found.push(values);
        ControlFlow::Continue(())
    };
    Subtrees::new(vec![(root, 1)], None, &control).unwrap().list(&mut keep, &Alone).unwrap();
    found
}

fn counted<T: Tree>(root: T) -> BigUint {
    Subtrees::new(vec![(root, 1)], None, &Control::default()).unwrap().count(None, &Alone).histogram.values().sum()
}

fn learnt(network: &Network) -> Vec<State> {
    let control = Control::default();
    let mut cdcl = Cdcl::new(&control);
    let mut found = Vec::new();
    while let Satisfiability::Solution(values) = cdcl.solve(network, &[], u64::MAX).unwrap() {
        cdcl.forbid(&network.visible_atoms(&values));
        found.push(values);
    }
    found
}

/// Gives how many exact covers it tried.
fn check(model: &Model, label: &str) -> usize {
    let expected = brute::solutions(model).into_iter().collect_vec();
    let agrees = |found: Vec<State>, way: &str| {
        assert!(found.iter().all(|state| model.keeps_rules(state)), "{way} breaks a rule: {label}");
        let found = found.iter().map(|state| model.visible(state)).sorted().collect_vec();
        assert!(found == expected, "{way} finds {} of {}: {label}", found.len(), expected.len());
    };
    let control = Control::default();
    let restated = &analysis::restated(model, &control).unwrap();
    let tightened = Analysis::of(restated, &control).unwrap().normal;
    let whole = Component::whole(&tightened);
    let network = &Lowering::new(&tightened, &whole.vars, &whole.conjuncts, &control).unwrap().network;
    agrees(learnt(network), "learning");
    let Some(mut root) = Propagation::new(network, &[]) else {
        agrees(Vec::new(), "the root");
        return 0;
    };
    agrees(listed(root.clone()), "propagation");
    let covers = ExactCover::candidates(&root, &control);
    covers.iter().for_each(|cover| agrees(listed(cover.clone()), "the cover"));
    let boxes = Bisection::below(&root);
    agrees(boxes.clone().map_or(Vec::new(), listed), "halving ranges");
    root.multiply_out(&[]);
    assert_eq!(counted(root), expected.len().into(), "multiplying out: {label}");
    if let Some(mut boxes) = boxes {
        boxes.multiply_out(&[]);
        assert_eq!(counted(boxes), expected.len().into(), "multiplying out boxes: {label}");
    }
    covers.len()
}

fn check_text(text: &str) -> usize {
    testing::on_threads(1, || check(&testing::model(text), text))
}

#[test]
fn random_models_agree_with_brute_force() {
    testing::on_threads(1, || {
        (0..600).for_each(|seed| _ = check(&RandomModels::new(seed).model, &format!("seed {seed}")))
    });
}

#[test]
fn logic_puzzles_agree_with_brute_force() {
    let texts = testing::seeds(300).map(|seed| testing::random::logic::puzzle(!seed).0);
    let small = texts.filter(|text| brute::is_small(&testing::model(text))).collect_vec();
    assert!(small.len() > 200);
    small.iter().for_each(|text| _ = check_text(text));
}

#[test]
fn exact_covers_agree_with_brute_force() {
    let queens = "rule for line in rows + cols + diagonals: count(c has queen for c in line) <= 1";
    for text in [
        &format!("grid 3 by 4\npiece queen: copies 3\n{queens}"),
        &format!("grid 3 by 4\npiece queen: copies any\n{queens}"),
        "grid 2 by 4\npiece bar: shape \"##\", turns, copies 4",
        "grid 1 by 6, wrap cols\npiece bar: shape \"##\", copies any\npiece dot",
        "grid like \".../.#./...\", without \"#\"\npiece bar: shape \"##\", turns, copies any\nrule all(c has bar for c in cells)",
        "grid 2 by 4\nvar to[c in cells]: neighbors(c)\nrule distinct(to)\nrule for (a, b) in links: to[a] != b or to[b] != a",
        "grid 2 by 3\nvar colour[cells]: 1..3\nrule for (a, b) in links: colour[a] != colour[b]",
        "var x[1..5]: 1..5\nrule distinct(x)\nrule distinct(x[i] + i for i in 1..5)\nrule x[1] != 2",
        "var b[1..8]: bool\nrule for i in 1..6: b[i] implies b[i + 2]\nrule b[1] != b[4]",
    ] {
        assert!(check_text(text) > 0, "no exact cover: {text}");
    }
}

#[test]
fn shapes_on_a_board_agree_with_brute_force() {
    for (declarations, shapes) in [
        (
            "grid 3 by 3\nvar on[links]: bool",
            &["loop(on)", "acyclic(on)", "connected(cells, on)", "path(on, cell(1, 2), cell(3, 3))"][..],
        ),
        ("grid 2 by 3, wrap cols\nvar on[links]: bool", &["loop(on)", "path(on, cell(1, 1), cell(2, 2))"]),
        ("grid 2 by 2\nvar on[edges]: bool", &["loop(on)"]),
        ("grid 3 by 4\nvar on[cells]: bool", &["connected(on)", "size(region(cell(2, 2), on)) == 3"]),
    ] {
        for (shape, polarity) in shapes.iter().cartesian_product(["", "not "]) {
            check_text(&format!("{declarations}\nrule count(on) <= 8\nrule {polarity}({shape})"));
        }
    }
}

#[test]
fn choices_that_turn_on_one_number_agree_with_brute_force() {
    let path = "grid 2 by 3\nvar at[1..4]: cells\nvar on: bool";
    let numbered = "grid 2 by 2\nvar x[cells]: 1..5\nvar on: bool";
    for (declarations, rule) in [
        (path, "all(at[i] - at[i - 1] in dirs8 for i in 2..4)"),
        (path, "at[1] in neighbors(at[2]) and at[3] not in neighbors(at[2])"),
        (numbered, "all(x[c] == 4 or any(x[k] == x[c] + 1 for k in neighbors(c)) for c in cells)"),
        (numbered, "all(any(abs(x[k] - 2 * x[c]) == 1 for k in neighbors(c)) for c in cells)"),
        (numbered, "x[cell(1, 1)] == 1 + count(x[c] > 2 for c in cells)"),
        ("var i: 1..5\nvar b[1..5]: bool\nvar on: bool", "b[i] and not b[6 - i]"),
    ] {
        for condition in ["", "on implies ", "on == "] {
            check_text(&format!("{declarations}\nrule {condition}({rule})"));
        }
    }
}

#[test]
fn sums_of_different_numbers_agree_with_brute_force() {
    for differ in ["distinct(x)", "distinct(x[i] for i in 1..3)", "all(x[i] != x[i % 4 + 1] for i in 1..4)"] {
        for (total, given) in (5..=19).cartesian_product(["true", "x[2] == 3", "x[1] in [2, 5] and x[3] > 4"]) {
            let sum = format!("x[1] + x[2] + x[3] == {total}");
            check_text(&format!("var x[1..4]: 1..6\nrule {differ}\nrule {given}\nrule {sum}"));
        }
    }
}

#[test]
fn a_very_long_clause_is_kept() {
    let model = testing::model("var b[1..5000]: bool\nrule any(b)\nrule for i in 2..5000: b[i] == b[i - 1]");
    let (whole, control) = (Component::whole(&model), Control::default());
    let lowering = Lowering::new(&model, &whole.vars, &whole.conjuncts, &control).unwrap();
    assert_eq!(learnt(&lowering.network), [vec![1; 5000]]);
}

#[test]
fn what_is_too_large_to_spell_out_is_evaluated() {
    for rule in [
        "x * y == 360",
        "(x * y) % 1000 == 7 or x + y == 5",
        "abs((x - 100) * (y - 130)) / 7 == 300",
        "(x * y > 500) == (x * y > 510 or x > 250) and x * y < 600",
    ] {
        check_text(&format!("var x: 1..260\nvar y: 1..260\nrule {rule}"));
    }
}

/// The last rule fails with no literal to blame. The one before it puts off its check until after some assumptions.
#[test]
fn the_learner_takes_a_conflict_with_no_reason() {
    let model = testing::model(
        "grid 1 by 40\nvar lit[cells]: bool\nvar on[links]: bool\nrule connected(lit)\nrule not acyclic(on)",
    );
    let (whole, control) = (Component::whole(&model), Control::default());
    let network = &Lowering::new(&model, &whole.vars, &whole.conjuncts, &control).unwrap().network;
    assert!(network.facts.is_empty() && network.globals.len() == 2, "only the theory can refute it");
    let all_on = whole.vars.iter().map(|&var| network.atoms_of(var)[1]).collect_vec();
    let verdict = Cdcl::new(&control).solve(network, &all_on, 100).unwrap();
    assert!(matches!(verdict, Satisfiability::Refuted(assumed) if assumed.is_empty()));
}
