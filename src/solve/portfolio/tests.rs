use itertools::Itertools;

use crate::control::{Control, MemoryLimit, Stop};
use crate::model::EngineName::{self, Auto, Dfs, Transfer};
use crate::model::{Model, Status};
use crate::testing::{self, model, puzzle};

/// The same for one thread and two.
fn winner(model: &Model) -> EngineName {
    let [one, two] = [1, 2].map(|threads| testing::run(model, Auto, threads).unwrap());
    assert_eq!(format!("{one:?}"), format!("{two:?}"));
    one.engine
}

#[test]
fn the_sweep_wins_where_partial_solutions_merge() {
    for file in ["tatami.puz", "dominoes.puz", "kings-by-size.puz", "ants.puz", "tours.puz", "maze-paths.puz"] {
        assert_eq!(winner(&puzzle(file, &[], Some("count"))), Transfer, "{file}");
    }
    let torus_tours = "grid 6 by 6, wrap rows, wrap cols\nvar l[links]: bool\nrule connected(cells, l)\n\
                       rule for c in cells: degree(l, c) == 2\ncount";
    let alternating_signs = "grid 9 by 9\nvar a[cells]: -1..1\nrule for line in rows + cols for k in 1..9:\n\
                             sum(a[line[i]] for i in 1..k) in (if k == 9 then [1] else [0, 1])\ncount";
    for text in [torus_tours, alternating_signs] {
        assert_eq!(winner(&model(text)), Transfer, "{text}");
    }
}

#[test]
fn search_wins_where_they_do_not() {
    for (file, settings) in [("queens.puz", &[("n", "12")][..]), ("pentominoes.puz", &[]), ("sudoku.puz", &[])] {
        assert_eq!(winner(&puzzle(file, settings, Some("count"))), Dfs, "{file}");
    }
}

#[test]
fn the_sweep_takes_over_from_a_search_that_goes_first() {
    // Loops on a board have even lengths, which search cannot see.
    let rules = "grid 12 by 12\nvar on[links]: bool\nrule for c in cells: degree(on, c) in [0, 2]";
    let odd = format!("{rules}\nrule count(on) % 2 == 1");
    let answer = testing::run(&model(&odd), Auto, 1).unwrap();
    assert_eq!((answer.engine, answer.outcome.status), (Transfer, Status::Unsolvable));
}

#[test]
fn a_solution_is_given_once_when_the_engines_change_in_midstream() {
    // Search soon finds the solutions with `skip`, and then cannot refute the others.
    let text = "grid 12 by 12\nvar on[links]: bool\nvar skip: 0..3\nrule for c in cells: degree(on, c) in [0, 2]\n\
                rule skip > 0 implies not any(on)\nrule skip == 0 implies count(on) % 2 == 1\nsolve all";
    let model = model(text);
    assert_eq!(winner(&model), Transfer);
    let outcome = testing::run(&model, Auto, 1).unwrap().outcome;
    let skips = outcome.solutions.iter().map(|solution| solution.state[solution.state.len() - 1]).sorted();
    assert_eq!((skips.collect_vec(), outcome.value), (vec![1, 2, 3], Some(3.into())));
}

#[test]
fn a_hopeless_count_that_lacks_memory_stops() {
    let control = Control::new(Some(MemoryLimit { bytes: 64 << 20, in_use: || 0 }), None);
    let answer = testing::run_under(&puzzle("paths.puz", &[("n", "19")], None), Auto, &control);
    assert_eq!((answer.engine, answer.outcome.stopped), (Transfer, Some(Stop::Memory)));
}
