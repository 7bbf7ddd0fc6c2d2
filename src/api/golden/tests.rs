//! Golden files of random puzzles, as another engine might have written them, and spoilt.

use itertools::Itertools;

use super::{GoldenVerdict, PlainRun};
use crate::api::{Inputs, Puzzle};
use crate::control::Control;
use crate::diagnostic::Source;
use crate::model::EngineName::{self, Bfs, Dfs, Idastar, Transfer};
use crate::model::{Checked, Outcome, Status};
use crate::testing::random::{boards, moves, structured};
use crate::testing::{self, Author, Dice, StateGraph, brute};

/// `None` if the program is at fault, or the engine refuses it.
fn run(text: &str, query: &str, engine: EngineName, seed: u64) -> Option<PlainRun> {
    let program = testing::program(text);
    let mut inputs = Inputs { engine: Some(engine), seed: Some(seed), ..Inputs::default() };
    inputs.request.query = Some(Source::new("--query", query));
    PlainRun::new(&Puzzle::new(program), &inputs, &Control::default()).ok()
}

fn verdict(run: &PlainRun, stored: &str) -> GoldenVerdict {
    run.compare(&Source::new("random.golden", stored), &Control::default()).unwrap()
}

/// Gives how many of the files differ from the output.
fn count_alternatives(text: &str, queries: &[&str], engines: [EngineName; 2]) -> usize {
    let differs = |query: &&&str| {
        let Some((old, new)) = run(text, query, engines[0], 1).zip(run(text, query, engines[1], 2)) else {
            return false;
        };
        assert_eq!(verdict(&new, &old.output), GoldenVerdict::Same, "{text}\n{query}\n{}\n{}", old.output, new.output);
        old.golden_text != new.golden_text
    };
    queries.iter().filter(differs).count()
}

/// With some ways to draw it and to list its variables.
fn arrangement(seed: u64) -> (String, String) {
    const EXTRAS: [&str; 9] = [
        "",
        "",
        "",
        "var table[1..2, [\"a\", \"b c\"]]: [10, \"x\"]\nrule table[1, \"a\"] != table[2, \"a\"]",
        "var named[[\"a\", \"b\", \"c d\"]]: [\"Old\", \"Old Gold\"]\nrule named[\"a\"] != named[\"b\"]",
        "var pair[0..1]: [(1, 2), (1, 23)]",
        "show c: if lit[first(cells)] then c.col else \"猫\"",
        "show c: if c in cells and lit[c] then right else \".\"",
        "show c: if c in cells and c has twin then \"o\" else \".\"",
    ];
    let (text, measure) = match seed % 3 {
        0 => Author::new(seed, &[]).arrangement(),
        1 => structured::puzzle(seed / 3),
        _ => boards::puzzle(seed / 3),
    };
    let is_declared =
        |extra: &&&str| ["lit", "twin"].iter().all(|name| !extra.contains(name) || text.contains(&format!(" {name}")));
    let extra = Dice::new(seed).pick(&EXTRAS.iter().filter(is_declared).collect_vec());
    (format!("{text}{extra}\n"), measure)
}

#[test]
fn another_engines_arrangements_pass() {
    testing::on_threads(1, || {
        let alternatives = testing::seeds(390).map(|seed| {
            let (text, measure) = arrangement(seed);
            let is_small =
                run(&text, "count", Transfer, 1).is_some_and(|it| it.answer.outcome.value < Some(100.into()));
            let queries = ["solve", "solve unique", "sample 3", &format!("maximize {measure}"), "solve all"];
            count_alternatives(&text, &queries[..if is_small { 5 } else { 4 }], [Transfer, Dfs])
        });
        let alternatives: usize = alternatives.sum();
        assert!(alternatives > 300, "{alternatives}");
    });
}

#[test]
fn another_engines_sequences_pass() {
    testing::on_threads(1, || {
        let small =
            testing::seeds(200).map(moves::puzzle).filter(|text| StateGraph::of(&testing::model(text), 750).is_some());
        let alternatives: usize = small.map(|text| count_alternatives(&text, &["solve"], [Bfs, Idastar])).sum();
        assert!(alternatives > 10, "{alternatives}");
    });
}

/// Any assignment is put in the place of the solution. The file passes exactly if some solution looks like it.
#[test]
fn an_arrangement_passes_only_if_it_is_a_solution() {
    let mut refused = 0;
    testing::on_threads(1, || {
        for seed in testing::seeds(200) {
            let text = arrangement(2 * seed).0;
            let Some(new) = run(&text, "solve", Dfs, 1).filter(|it| it.answer.outcome.status == Status::Solved) else {
                continue;
            };
            let model = &new.compiled.model;
            let assignments = brute::assignments(model).take(3001).collect_vec();
            if assignments.len() > 3000 {
                continue;
            }
            let printer = crate::report::TextReport::new(new.compiled.layout(), false);
            let printed = |state: &Vec<u32>| {
                let solutions = vec![Checked { state: state.clone(), moves: None, cost: 0 }];
                printer.answer(&Outcome { solutions, ..Outcome::new(Status::Solved) }).unwrap()
            };
            let right = assignments.iter().filter(|state| model.keeps_rules(state)).map(printed).collect_vec();
            for stored in Dice::new(seed).shuffled(&assignments).into_iter().take(4).map(printed) {
                assert_eq!(verdict(&new, &stored) == GoldenVerdict::Same, right.contains(&stored), "{text}\n{stored}");
                refused += usize::from(!right.contains(&stored));
            }
        }
    });
    assert!(refused > 100, "{refused}");
}
