//! Answers that other solvers found, or that are published.

use std::process::Command;

use itertools::Itertools;
use serde_json::Value as Json;

use crate::folder::Ran;

#[test]
fn the_known_answers_come_out() {
    for line in include_str!("../answers.jsonl").lines() {
        let known: Json = serde_json::from_str(line).unwrap();
        let text = |field: &str| known[field].as_str();
        let mut puz = Command::new(env!("CARGO_BIN_EXE_puz"));
        puz.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).args([
            "run",
            text("puzzle").unwrap(),
            "--json",
        ]);
        for (name, value) in known["set"].as_object().into_iter().flatten() {
            puz.arg("--set").arg(format!("{name}={}", value.as_str().unwrap()));
        }
        for flag in ["query", "engine"] {
            puz.args(text(flag).map(|value| format!("--{flag}={value}")));
        }
        let answer = Ran::from(puz.output().unwrap()).object();
        let rows = answer["solutions"][0]["board"].as_array().into_iter().flatten();
        let board = rows.map(|row| row.as_array().unwrap().iter().filter_map(Json::as_str).join("")).join("/").into();
        let found = [("value", &answer["value"]), ("status", &answer["status"]), ("board", &board)];
        let stated: Vec<_> = found.into_iter().filter(|(field, _)| !known[field].is_null()).collect();
        assert!(!stated.is_empty(), "{line}");
        stated.into_iter().for_each(|(field, found)| assert_eq!(*found, known[field], "{line}"));
    }
}
