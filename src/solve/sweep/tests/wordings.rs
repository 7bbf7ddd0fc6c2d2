//! A sweep is small whichever way its puzzle is written.

use itertools::Itertools;

use super::{swept, value, widest};
use crate::control::Control;
use crate::model::EngineName;
use crate::technique::{Switches, Technique, Techniques};
use crate::testing::{self, Dice, model};

#[test]
fn a_long_box_is_swept_along_its_length_whichever_axis_that_is() {
    for [a, b, c] in [[3, 3, 40], [3, 40, 3], [40, 3, 3]] {
        let text = format!(
            "let cubes = [(x, y, z) for x in 1..{a} for y in 1..{b} for z in 1..{c}]\n\
             let joints = [(p, q) for p in cubes for q in [(p[1] + 1, p[2], p[3]), (p[1], p[2] + 1, p[3]), \
             (p[1], p[2], p[3] + 1)] if q in cubes]\n\
             var block[joints]: bool\nrule for p in cubes: degree(block, p) == 1\ncount"
        );
        assert!(widest(&model(&text)) <= 512, "{a} x {b} x {c}");
    }
}

#[test]
fn a_graph_with_shuffled_names_is_as_narrow_as_its_grid() {
    let (height, length) = (6, 300);
    let names = Dice::new(1).several(height * length, height * length);
    let pairs = (0..names.len()).flat_map(|at| [(at, at + 1), (at, at + height)]);
    let pairs = pairs.filter(|&(a, b)| b < names.len() && (b == a + height || b % height != 0));
    let pairs = pairs.map(|(a, b)| (names[a], names[b])).sorted().map(|pair| format!("{pair:?}")).join(", ");
    let rule = "not (on[a] and on[b])\ncount";
    let graph = format!("var on[1..{}]: bool\nrule for (a, b) in [{pairs}]: {rule}", names.len());
    assert!(widest(&model(&graph)) <= 128);
    let grid = format!("grid {height} by {length}\nvar on[cells]: bool\nrule for (a, b) in links: {rule}");
    assert_eq!(value(&graph), value(&grid));
}

#[test]
fn rules_over_prefixes_or_suffixes_share_one_running_value() {
    for part in ["1..i", "i..200"] {
        let text = format!("var x[1..200]: [-1, 1]\nrule for i in 1..200: sum(x[j] for j in {part}) >= 0\n");
        let text = text + "rule sum(x) == 0\ncount";
        assert_eq!(widest(&model(&text)), 51);
        // The 100th Catalan number.
        assert_eq!(value(&text), "896519947090131496687170070074100632420837521538745909320");
    }
}

#[test]
fn interchangeable_values_and_indices_leave_few_states() {
    for (text, count) in [
        ("grid 4 by 4\nvar x[cells]: 1..7\nrule for (a, b) in links: x[a] != x[b]", None),
        ("grid 8 by 8\nvar x[cells]: bool\nrule for l in rows + cols: count(x[c] for c in l) == 2", Some(187530840u64)),
        ("grid 4 by 4\nvar x[cells]: 1..6\nrule for v in 1..6: connected([c for c in cells if x[c] == v])", None),
        (
            "var e[[(a, b) for a in 1..10 for b in a + 1..10]]: bool\nrule for v in 1..10: degree(e, v) == 3",
            Some(11180820),
        ),
    ] {
        let model = model(&format!("{text}\ncount"));
        let off = Switches::without(Techniques::from_iter([Technique::CanonicalStates]));
        let plain = testing::run_under(&model, EngineName::Transfer, &Control::default().with_switches(off)).outcome;
        let canonical = swept(&model, 1);
        assert_eq!(canonical.value, plain.value, "{text}");
        assert!(count.is_none_or(|count| plain.value == Some(count.into())), "{text}");
        assert!(10 * canonical.states < plain.states, "{} of {}: {text}", canonical.states, plain.states);
    }
}

#[test]
fn the_dearest_rule_is_named_at_its_line() {
    let text = "grid 9 by 9\nvar on[cells]: bool\nrule count(on) % 4 == 3\nrule \"one piece\": connected(on)\ncount";
    for engine in [EngineName::Auto, EngineName::Transfer] {
        let cost = testing::explain(&model(text), engine).into_iter().find(|fact| fact.topic == "cost").unwrap().text;
        assert!(cost.contains(": 18 for the rule at test.puz:4 (one piece), 2 for the rule at test.puz:3"), "{cost}");
        let stopped = testing::run_under(&model(text), engine, &testing::stopping_at("layer 20 ")).outcome;
        assert!(stopped.notes.contains(&cost), "{:?}", stopped.notes);
    }
}
