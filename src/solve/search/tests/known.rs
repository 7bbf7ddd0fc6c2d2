//! Puzzles with known answers, and what each engine says beside the answer.

use super::{ENGINES, answer, verdict};
use crate::model::EngineName::{Astar, Auto, Bfs, Dfs, Idastar};
use crate::model::{Model, Status};
use crate::testing::{self, model, model_with, puzzle};

const TILES: [&str; 4] = [
    include_str!("../../../../benches/puzzles/search/tiles-as-values.puz"),
    include_str!("../../../../benches/puzzles/search/tiles-with-a-gap.puz"),
    include_str!("../../../../benches/puzzles/search/tiles-as-places.puz"),
    include_str!("../../../../benches/puzzles/search/tiles-by-row-and-column.puz"),
];

fn spellings_of_fifteen(scrambled: &str) -> impl Iterator<Item = Model> {
    let settings = [("scrambled", scrambled)];
    let others = TILES.iter().map(move |text| model_with(text, &settings, None));
    others.chain([puzzle("fifteen.puz", &settings, None)])
}

#[test]
fn every_engine_agrees_on_the_classics() {
    let classics = [("eight.puz", 31, 40), ("klotski.puz", 116, 4_112_640_000_u64), ("river.puz", 11, 4)];
    for (file, cost, count) in classics {
        let (solve, counting) = (puzzle(file, &[], None), puzzle(file, &[], Some("count")));
        for engine in ENGINES {
            let found = verdict(&answer(&solve, engine));
            let is_excused = engine == Dfs && found.starts_with("solved");
            assert!(found == format!("optimal {cost}") || is_excused, "{file} {found}");
            assert_eq!(verdict(&answer(&counting, engine)), format!("counted {count}"), "{file} {engine:?}");
        }
    }
}

#[test]
fn tiles_gain_alike_however_they_are_written() {
    for model in spellings_of_fifteen("14 1 9 6/4 8 12 5/7 2 3 0/10 11 13 15") {
        let found = answer(&model, Auto);
        assert_eq!((found.engine, verdict(&found)), (Idastar, "optimal 45".into()));
        assert!(found.outcome.states < 200_000, "{}", found.outcome.states);
    }
}

#[test]
fn parity_is_seen_however_the_tiles_are_written() {
    for model in spellings_of_fifteen("0 2 1 3/4 5 6 7/8 9 10 11/12 13 14 15") {
        for engine in ENGINES {
            let found = answer(&model, engine);
            assert_eq!((verdict(&found), found.outcome.states), ("unsolvable".into(), 0));
        }
    }
}

#[test]
fn a_goal_guides_as_well_however_it_is_written() {
    let moves = "var x[1..9]: 1..9 = [2, 6, 9, 4, 7, 1, 5, 8, 3]
        move flip(k in 2..9) { for i in 1..k / 2 { x[i], x[k + 1 - i] = x[k + 1 - i], x[i] } }";
    let goals =
        ["all(x[i] == i for i in 1..9)", "all(x[i - 1] < x[i] for i in 2..9)", "sum(abs(x[i] - i) for i in 1..9) == 0"];
    let [plain, ordered, summed] = goals.map(|goal| {
        let found = answer(&model(&format!("{moves}\ngoal {goal}")), Auto);
        (found.engine, verdict(&found), found.outcome.states)
    });
    assert_eq!((plain.0, &ordered, &summed), (Idastar, &plain, &plain));
}

#[test]
fn runs_that_are_turned_round_need_little_search() {
    let text = include_str!("../../../../benches/puzzles/search/sort-pancakes.puz");
    let stack = [("start", "[9, 14, 3, 18, 11, 6, 20, 1, 13, 16, 8, 4, 19, 12, 2, 17, 7, 10, 15, 5]")];
    let [deepened, stored] = [Idastar, Astar].map(|engine| answer(&model_with(text, &stack, None), engine));
    assert_eq!(verdict(&deepened), verdict(&stored));
    assert!(deepened.outcome.status.name() == "optimal" && deepened.outcome.states < 20_000);
}

#[test]
fn moves_that_only_flip_need_no_search() {
    let text = include_str!("../../../../benches/puzzles/search/lights-out.puz");
    for (side, presses) in [("5", 15), ("6", 28), ("9", 25)] {
        let found = answer(&model_with(text, &[("n", side)], None), Auto);
        assert_eq!((verdict(&found), found.outcome.states), (format!("optimal {presses}"), presses));
    }
}

#[test]
fn a_box_in_a_corner_needs_no_search() {
    let found = answer(&puzzle("sokoban.puz", &[("level", "######/#$ @ #/#  $.#/#   .#/######")], None), Astar);
    assert_eq!((verdict(&found), found.outcome.states), ("unsolvable".into(), 0));
}

/// The moves take any three tokens anywhere, and some are odd, yet they make only 120 of the 720 orders.
#[test]
fn idastar_ends_where_only_a_full_search_is_a_proof() {
    let text = "var x[1..6]: 1..6 = [2, 1, 3, 4, 5, 6]
        move turn { x = [x[2], x[3], x[4], x[5], x[1], x[6]] }
        move fold { x = [x[6], x[3], x[2], x[5], x[4], x[1]] }
        goal all(x[i] == i for i in 1..6)";
    assert_eq!(verdict(&answer(&model(text), Bfs)), "unsolvable");
    assert_eq!(verdict(&answer(&model(text), Idastar)), "unsolvable");
}

#[test]
fn a_written_estimate_proves_nothing_and_is_watched() {
    for engine in [Astar, Idastar] {
        let fair = answer(&puzzle("eight-manhattan.puz", &[], None), engine);
        assert_eq!(verdict(&fair), "solved 31");
        assert!(fair.outcome.warnings.is_empty() && fair.outcome.notes[0].contains("never overshoots"));
    }
    for engine in [Auto, Astar, Idastar] {
        let text = "use \"eight-manhattan.puz\"\n@heuristic(5 * sum(distance(t.cell, home(t)) for t in tile))\nsolve";
        let bold = answer(&model(text), engine).outcome;
        assert!(bold.status == Status::Solved && bold.warnings[0].title.contains("overshoots"));
    }
    assert_eq!(verdict(&answer(&puzzle("eight-manhattan.puz", &[], Some("count")), Astar)), "counted 40");
}

/// Of two corrals that are as good, a position and its mirror image need not take the same.
#[test]
fn a_solution_is_retraced_where_images_force_other_pushes() {
    let model = model("use \"sokoban.puz\" with walk_cost = 0, level = \"##---##/+$---$./#--#--#/.$---$./##---##\"");
    for engine in [Astar, Idastar, Bfs] {
        assert_eq!(verdict(&answer(&model, engine)), "optimal 6", "{engine:?}");
    }
}

#[test]
fn counts_outgrow_any_word() {
    let text = "var x: bool = false\nmove step(k in 1..3) { x = not x }\ngoal not x\ncount after 200";
    let count = num_bigint::BigUint::from(3_u8).pow(200);
    assert_eq!(verdict(&answer(&model(text), Auto)), format!("counted {count}"));
}

#[test]
fn mistakes_that_only_playing_shows_are_reported() {
    let mistakes = [
        ("move up cost (1 - x) { x = x + 1 }", "costs -1"),
        ("move up cost 4000000000000000000 { x = x + 1 }", "more than 64 bits"),
    ];
    for (moves, title) in mistakes {
        for engine in [Bfs, Astar, Idastar] {
            let mistake = testing::run(&model(&format!("var x: 0..5 = 0\n{moves}\ngoal x == 5")), engine, 1);
            assert!(mistake.is_err_and(|mistake| mistake.title.contains(title)), "{moves} {engine:?}");
        }
    }
}

#[test]
fn threads_change_nothing() {
    let hard = puzzle("fifteen.puz", &[], None);
    for (model, engine) in [(hard, Idastar), (puzzle("pancakes.puz", &[("n", "8")], None), Bfs)] {
        let [one, three] = [1, 3].map(|threads| testing::run(&model, engine, threads).unwrap().outcome);
        assert_eq!(one.solutions, three.solutions);
        assert_eq!((one.value, one.histogram, one.states), (three.value, three.histogram, three.states));
    }
}
