//! Every query, against brute force and known answers.

use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigInt;

use crate::analysis::Analysis;
use crate::control::{Control, Stop};
use crate::diagnostic::{Source, Span};
use crate::engine::Alone;
use crate::model::{Bound, EngineName, Expr, Measure, Model, Status};
use crate::solve::{Job, PdbCache};
use crate::testing::{self, Oracle, RandomModels};

fn value(model: &Model, threads: usize) -> String {
    testing::run(model, EngineName::Dfs, threads).unwrap().outcome.value.unwrap().to_string()
}

#[test]
fn every_query_agrees_with_brute_force() {
    for seed in 1000..1200 {
        let mut generator = RandomModels::new(seed);
        let span = Span::whole(&Source::new("measure", ""));
        let measure = Measure { key: Vec::new(), value: generator.number(2), defined: Expr::TRUE, span };
        let oracle = Oracle { text: &format!("seed {seed}"), engines: &[EngineName::Dfs], threads: &[1] };
        oracle.check_arrangement(&generator.model, Some(&measure));
    }
}

#[test]
fn known_counts_are_the_same_on_one_thread_and_two() {
    for (file, settings, query, expected) in [
        ("ants.puz", &[("n", "4")][..], "count", "88"),
        ("ants.puz", &[("n", "6")], "count", "207408"),
        ("paths.puz", &[("n", "4")], "count", "8512"),
        ("tours.puz", &[("n", "6")], "count up to symmetry", "149"),
        ("queens.puz", &[("n", "10")], "count", "724"),
        ("queens.puz", &[("n", "9")], "count up to symmetry", "46"),
        ("kings-by-size.puz", &[("n", "5")], "count by count(king)", "6427"),
        ("pentominoes.puz", &[("height", "3"), ("width", "20")], "count up to symmetry", "2"),
        ("domination.puz", &[("n", "5")], "minimize count(guard)", "7"),
    ] {
        let model = testing::puzzle(file, settings, Some(query));
        assert_eq!([value(&model, 1), value(&model, 2)], [expected; 2], "{file}: {query}");
    }
}

#[test]
fn solutions_come_in_one_order_on_any_number_of_threads() {
    for (file, n, count) in [("queens.puz", "9", 352), ("tours.puz", "6", 1072)] {
        let model = testing::puzzle(file, &[("n", n)], Some("solve all"));
        let [one, two] =
            [1, 2].map(|threads| testing::run(&model, EngineName::Dfs, threads).unwrap().outcome.solutions);
        assert_eq!(one.iter().map(|solution| &solution.state).unique().count(), count);
        assert!(one == two, "{file}");
    }
}

#[test]
fn free_variables_are_multiplied_out() {
    let power = |base: u32, exponent| BigInt::from(base).pow(exponent);
    assert_eq!(value(&testing::model("var x[1..200]: 1..3\ncount"), 1), power(3, 200).to_string());
    let any = testing::model("var b[1..200]: bool\nrule any(b)\ncount");
    assert_eq!(value(&any, 1), (power(2, 200) - 1u8).to_string());
}

#[test]
fn large_numbers_are_searched_by_halves() {
    let prices = "var p[1..4]: 1..711\nrule sum(p) == 711 and p[1] * p[2] * p[3] * p[4] == 711000000";
    for (text, expected) in [
        (&format!("{prices}\ncount")[..], "24"),
        (&format!("{prices}\nmaximize p[1]"), "316"),
        ("var x[1..2]: 2..50000\nrule x[1] * x[2] == 49999 * 49993\nminimize x[1]", "49993"),
        ("var x[1..2]: 1..20000\nrule x[1] < x[2]\ncount", "199990000"),
    ] {
        assert_eq!(value(&testing::model(text), 2), expected, "{text}");
    }
}

/// The board is large enough to be watched through windows. All but a patch that several of them cut through is settled.
#[test]
fn windows_lose_no_solution() {
    let count = |size: u32| {
        let patch = format!("c.row in {0} - 3..{0} - 1 and c.col in {0} - 4..{0} - 1", size);
        let rules = format!(
            "rule connected(on)\nrule for c in cells if not ({patch}): on[c] == (c.col != {size} and c.row != {size})"
        );
        value(&testing::model(&format!("grid {size} by {size}\nvar on[cells]: bool\n{rules}\ncount")), 1)
    };
    assert_eq!(count(36), count(6));
}

#[test]
fn a_stop_in_the_midst_of_propagation_proves_nothing() {
    let model = testing::model("var x[1..3]: 1..9\nrule sum(x) <= 12");
    let (whole, control) = (super::Component::whole(&model), Control::default());
    let analysis = Analysis::of_normal(&model, &control);
    let search = super::Backtracker::new(&analysis, &control, &Alone);
    let lowering = search.lower(&whole).unwrap();
    control.stop(Stop::Timeout);
    assert_eq!(search.first_solution(&lowering.network, &[], &mut None), Err(Stop::Timeout));
}

#[test]
fn a_stopped_count_is_a_lower_bound() {
    let model = testing::puzzle("queens.puz", &[("n", "10")], Some("solve all"));
    let control = Control::default();
    let mut stop_at_once = |_| {
        control.stop(Stop::Timeout);
        ControlFlow::Continue(())
    };
    let analysis = Analysis::of(&model, &control).unwrap();
    let tables = PdbCache::default();
    let job = Job::new(&model, EngineName::Dfs, &control, &tables);
    let outcome = testing::on_threads(1, || super::run(job, &analysis, &Alone, &mut stop_at_once));
    assert_eq!((outcome.status, outcome.value), (Status::Unknown, None));
    assert_eq!((outcome.stopped, outcome.bound), (Some(Stop::Timeout), Some(Bound::AtLeast(1.into()))));
}

#[test]
fn taut_paths_tell_none_from_one_and_one_from_many() {
    let mut seen = [0; 3];
    for mut dice in testing::seeds(800).map(testing::Dice::new) {
        let (rows, cols) = dice.pick(&[(3, 3), (3, 4), (3, 4), (4, 4), (4, 5)]);
        let places = (1..=rows * cols).collect_vec();
        let places = dice.shuffled(&places);
        let ends =
            places.chunks(2).take(dice.between(2, 4)).map(|two| format!("(cells[{}], cells[{}])", two[0], two[1]));
        let rule = format!("rule disjoint_paths(wire, [{}])", ends.format(", "));
        let text = format!("grid {rows} by {cols}{}\nvar wire[links]: bool\n{rule}", dice.rarely(5, ", wrap cols"));
        let ask =
            |query, engine| testing::run(&testing::model_with(&text, &[], Some(query)), engine, 1).unwrap().outcome;
        let count = ask("count", EngineName::Transfer).value.unwrap().min(2.into());
        let found = ask("solve unique", EngineName::Dfs).solutions.len();
        assert_eq!(count, found.into(), "{text}");
        seen[found] += 1;
    }
    assert!(seen.iter().all(|&times| times >= 20), "{seen:?}");
}
