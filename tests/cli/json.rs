//! The fields of `--json`.

use serde_json::{Value as Json, json};

use crate::folder;

fn only_solution(program: &str) -> Json {
    folder::with_program(program).puz("run p.puz --json").exits(0).object()["solutions"][0].take()
}

#[test]
fn a_move_puzzle_has_every_field() {
    let mut object = folder::with(&["eight"]).puz("run eight.puz --set start=123/456/7.8 --json").exits(0).object();
    let stats = object["stats"].take();
    assert!(stats["seconds"].is_f64() && stats["states"].is_u64(), "{stats}");
    let pieces = object["solutions"][0]["pieces"].take();
    assert_eq!(pieces[0], json!({"kind": "tile", "label": 1, "cells": ["r1c1"]}));
    let board = json!([["1", "2", "3"], ["4", "5", "6"], ["7", "8", "."]]);
    let expected = json!({
        "status": "optimal", "value": "1", "engine": "astar", "params": {"start": "123/456/7.8"},
        "solutions": [{"board": board, "vars": {}, "pieces": null, "moves": ["slide(8, left)"]}], "stats": null,
    });
    assert_eq!(object, expected);
}

#[test]
fn a_value_is_decimal_text_or_null() {
    let folder = folder::with(&["paths", "queens", "domination"]);
    let value = |call: &str| folder.puz(&format!("run {call} --json")).object()["value"].take();
    assert_eq!(value("paths.puz --set n=9"), "41044208702632496804");
    assert_eq!(value("domination.puz --set n=4"), "4");
    assert_eq!(value("queens.puz --query solve"), Json::Null);
}

#[test]
fn histograms_are_pairs_in_order_of_key() {
    let folder = folder::with(&["kings-by-size", "pancakes"]);
    let kings = folder.puz("run kings-by-size.puz --set n=4 --json").object();
    assert_eq!(kings["histogram"], json!([[0, "1"], [1, "16"], [2, "78"], [3, "140"], [4, "79"]]));
    assert_eq!((&kings["value"], &kings["params"]), (&json!("314"), &json!({"n": 4})));
    let pancakes = folder.puz("run pancakes.puz --set n=3 --json").object();
    assert_eq!(pancakes["histogram"], json!([[0, "1"], [1, "2"], [2, "2"], [3, "1"]]));
}

#[test]
fn streamed_solutions_make_one_object() {
    let object = folder::with(&["ants"]).puz("run ants.puz --set n=4 --query 'solve all' --json").object();
    assert_eq!((&object["status"], &object["value"]), (&json!("counted"), &json!("88")));
    assert_eq!(object["solutions"].as_array().unwrap().len(), 88);
}

#[test]
fn the_board_shows_holes_then_pieces_then_the_first_variable() {
    let solution = only_solution(
        "grid like \"x...\", without \"x\"
         var lit[cells]: bool
         var other[cells]: [7]
         piece rook: among [[cell(1, 2)]]
         rule for c in cells: lit[c] == (c.col < 4)",
    );
    assert_eq!(solution["board"], json!([["#", "r", "#", "."]]));
    assert_eq!(solution["pieces"], json!([{"kind": "rook", "label": null, "cells": ["r1c2"]}]));
}

#[test]
fn variables_give_their_entries_in_index_order() {
    let solution = only_solution("var x: [3]\nvar t[i in [2, 1]]: [i * 10]\nvar at: [none]\nhidden var h: bool");
    assert_eq!((&solution["board"], &solution["vars"]), (&Json::Null, &json!({"x": 3, "t": [20, 10], "at": null})));
    assert_eq!(only_solution("grid 2 by 3\nvar at: [last(cells)]")["vars"], json!({"at": "r2c3"}));
}

#[test]
fn moves_name_their_arguments() {
    let solution = only_solution(
        "grid 2 by 3
         piece knight: at [cell(1, 1)]
         var rested: bool = false
         move leap(k in knight, d in leaps(1, 2), how in [\"boldly\"]) { shift k by d }
         move rest {
           require cell(2, 3) has knight
           rested = true
         }
         goal rested",
    );
    assert_eq!(solution["moves"], json!(["leap(r1c1, dir(1, 2), boldly)", "rest()"]));
}
