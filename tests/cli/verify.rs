//! `puz verify`.

use crate::folder;

#[test]
fn whatever_run_prints_as_json_is_valid() {
    let names =
        ["sudoku", "tents", "slitherlink", "shikaku", "river", "eight", "ants", "queens", "pancakes", "sokoban"];
    let folder = folder::with(&names);
    for name in names {
        let flags = match name {
            "ants" => "--set n=4 --query 'solve all'",
            "queens" => "--each n=4..6 --query solve",
            "pancakes" => "--set n=4",
            _ => "",
        };
        let found = folder.puz(&format!("run {name}.puz {flags} --json")).exits(0).out;
        folder.puz_reading(&format!("verify {name}.puz -"), &found).exits(0).says("valid: ");
    }
}

#[test]
fn moves_may_be_typed_or_pasted() {
    let folder = folder::with(&["eight"]);
    let pasted = folder.puz("run eight.puz --set start=123/456/.78").out;
    for moves in ["slide(7,left) slide(8, left)", "[\"slide(7, left)\", \"slide(8, left)\"]", &pasted] {
        let ran = folder.puz_reading("verify eight.puz - --set start=123/456/.78", moves);
        ran.exits(0).prints("valid: 2 moves, cost 2, and the goal holds\n");
    }
}

#[test]
fn the_first_statement_rule_or_goal_that_fails_is_named() {
    let folder = folder::with(&["river"]);
    let invalid = |moves| folder.puz_reading("verify river.puz -", moves).exits(1);
    invalid("row(0, 2) row(0, 0)").says("invalid: move 2, row(0, 0)").tells("require m + c > 0");
    invalid("row(1, 0)").says("invalid: move 1").tells("nobody is eaten");
    invalid("row(0, 2)").says("after 1 move the goal does not hold").tells("goal missionaries == 0");
    invalid("swim(1)").says("invalid: move 1, swim(1)");
    folder.puz_reading("verify river.puz -", "row(0, 2").exits(2).tells("this is not a move");
}

#[test]
fn an_arrangement_may_be_a_board() {
    let folder = folder::with(&["colourings"]);
    let verify = |board| folder.puz_reading("verify colourings.puz - --set n=2", board);
    verify("1 2\n2 3").exits(0).prints("valid: every rule holds\n");
    verify("1 2\n3 3").exits(1).says("a = r2c1, b = r2c2").tells("colour[a] != colour[b]");
    verify("1 2\n2 4").exits(1).says("colour[r2c2]");
    verify("1 2\n2 3\n1 2").exits(1).says("invalid");
    verify("{\"vars\": {\"colour\": [1, 2, 2]}}").exits(1).says("has 4 entries");
    verify("{\"vars\": ").exits(2).tells("JSON");
}

#[test]
fn a_board_that_hides_its_variables_is_not_judged() {
    let folder = folder::with(&["akari"]);
    let board = folder.puz("run akari.puz").out;
    folder.puz_reading("verify akari.puz -", &board).exits(2).prints("").tells("--json");
}

#[test]
fn a_false_value_is_caught() {
    let folder = folder::with(&["river"]);
    let found = folder.puz("run river.puz --json").out.replace("\"11\"", "\"9\"");
    folder.puz_reading("verify river.puz -", &found).exits(1).says("its value is 11, not 9");
}
