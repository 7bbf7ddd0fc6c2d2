//! What is said when a limit ends a search, and searches that are very deep.

use super::{ENGINES, answer, verdict};
use crate::control::{Control, MemoryLimit, Stop};
use crate::model::EngineName::{self, Astar, Bfs, Idastar};
use crate::model::{Bound, Status};
use crate::testing::{model, puzzle, run_under, stopping_at};

/// Only small allocations are granted.
fn short_of_memory() -> Control {
    Control::new(Some(MemoryLimit { bytes: 0, in_use: || 0 }), None)
}

#[test]
fn a_stopped_search_gives_a_true_bound() {
    let model = puzzle("eight.puz", &[], None);
    for (engine, line, least) in [(Bfs, "depth 12", 12), (Astar, "f = 27  open", 27), (Idastar, "threshold 27", 27)] {
        let outcome = run_under(&model, engine, &stopping_at(line)).outcome;
        assert_eq!((outcome.status, outcome.stopped), (Status::Unknown, Some(Stop::Timeout)), "{engine:?}");
        let Some(Bound::AtLeast(bound)) = outcome.bound else { panic!("{engine:?} gave no bound") };
        assert!((least.into()..=31.into()).contains(&bound), "{engine:?} {bound}");
    }
}

#[test]
fn a_stopped_anytime_search_gives_a_solution_and_a_bound() {
    let model = puzzle("fifteen.puz", &[], None);
    let outcome = run_under(&model, EngineName::Auto, &stopping_at("finds a solution")).outcome;
    assert_eq!((outcome.status, outcome.stopped, outcome.solutions.len()), (Status::Solved, Some(Stop::Timeout), 1));
    let (Some(Bound::AtLeast(bound)), Some(cost)) = (outcome.bound, outcome.value) else { panic!("no bound") };
    assert!(bound <= 53.into() && cost >= 53.into() && bound < cost, "{bound} to {cost}");
}

#[test]
fn a_stopped_exploration_counts_whole_layers() {
    let outcome = run_under(&puzzle("pancakes.puz", &[], None), Bfs, &stopping_at("depth 2 ")).outcome;
    assert_eq!((outcome.status, outcome.bound), (Status::Unknown, Some(Bound::AtLeast((1 + 8 + 56).into()))));
}

#[test]
fn short_of_memory_a_search_turns_lean_or_says_what_would_help() {
    let model = puzzle("fifteen.puz", &[], None);
    let lean = run_under(&model, Astar, &short_of_memory());
    assert_eq!(verdict(&lean), "optimal 53");
    assert!(lean.outcome.notes[0].contains("iterative deepening"));
    let stopped = run_under(&model, Bfs, &short_of_memory()).outcome;
    assert_eq!((stopped.status, stopped.stopped), (Status::Unknown, Some(Stop::Memory)));
    assert!(stopped.notes[0].contains("--memory"));
}

#[test]
fn a_solution_may_be_very_long() {
    let model = model("var x: 0..100000 = 0\nmove up { x = x + 1 }\ngoal x == 100000");
    for engine in ENGINES {
        assert_eq!(answer(&model, engine).outcome.value, Some(100_000.into()), "{engine:?}");
    }
}

/// One move turns six rings at once, and all come home together only after the product of their lengths.
#[test]
fn a_permutation_may_have_to_be_played_very_often() {
    let text = "let rings = [1..2, 3..5, 6..10, 11..17, 18..28, 29..41]
        let next = [if i == last(ring) then first(ring) else i + 1 for ring in rings for i in ring]
        var x[1..41]: 1..41 = next
        move turn { x = [x[i] for i in next] }
        goal all(x[i] == i for i in 1..41)";
    let found = answer(&model(text), EngineName::Auto);
    assert_eq!((found.engine, verdict(&found)), (Idastar, format!("optimal {}", 2 * 3 * 5 * 7 * 11 * 13 - 1)));
}
