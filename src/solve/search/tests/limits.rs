//! What is said when a limit ends a search, and searches that are very deep.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};

use super::{ENGINES, answer, verdict};
use crate::control::{Control, MemoryLimit, Stop};
use crate::model::EngineName::{self, Astar, Bfs, Idastar};
use crate::model::{Answer, Bound, Model, Status};
use crate::solve::{self, Job, Options, Tables};
use crate::testing::{model, puzzle};

fn under(control: &Control, model: &Model, engine: EngineName) -> Answer {
    let options = Options { engine: Some(engine), ..Options::default() };
    let job = Job { model, options, control, tables: &Tables::default() };
    solve::solve(job, &mut |_| ControlFlow::Continue(())).unwrap()
}

/// Time runs out when the trace first has this text.
fn stopping_at(text: &'static str) -> Arc<Control> {
    Arc::new_cyclic(|control: &Weak<Control>| {
        let control = control.clone();
        let watch = move |line: &str| {
            control.upgrade().filter(|_| line.contains(text)).inspect(|control| control.stop(Stop::Timeout));
        };
        Control::new(None, Some(Box::new(watch)))
    })
}

/// Only small allocations are granted.
fn short_of_memory() -> Control {
    Control::new(Some(MemoryLimit { bytes: 0, in_use: || 0 }), None)
}

#[test]
fn a_stopped_search_gives_a_true_bound() {
    let model = puzzle("eight.puz", &[], None);
    for (engine, line, least) in [(Bfs, "depth 12", 12), (Astar, "f = 27", 27), (Idastar, "threshold 27", 27)] {
        let outcome = under(&stopping_at(line), &model, engine).outcome;
        assert_eq!((outcome.status, outcome.stopped), (Status::Unknown, Some(Stop::Timeout)), "{engine:?}");
        let Some(Bound::AtLeast(bound)) = outcome.bound else { panic!("{engine:?} gave no bound") };
        assert!((least.into()..=31.into()).contains(&bound), "{engine:?} {bound}");
    }
}

#[test]
fn a_stopped_exploration_counts_whole_layers() {
    let outcome = under(&stopping_at("depth 2 "), &puzzle("pancakes.puz", &[], None), Bfs).outcome;
    assert_eq!((outcome.status, outcome.bound), (Status::Unknown, Some(Bound::AtLeast((1 + 8 + 56).into()))));
}

#[test]
fn short_of_memory_a_search_turns_lean_or_says_what_would_help() {
    let model = puzzle("fifteen.puz", &[], None);
    let lean = under(&short_of_memory(), &model, Astar);
    assert_eq!(verdict(&lean), "optimal 53");
    assert!(lean.outcome.notes[0].contains("iterative deepening"));
    let stopped = under(&short_of_memory(), &model, Bfs).outcome;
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
