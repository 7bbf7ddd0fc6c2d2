//! `puz generate`, `puz reduce`, `puz steps`, and the queries of a setter.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::folder;

const SMALL: &str = "sudoku.puz --set box=2 --set given";

fn without_effort(mut answers: Vec<Json>) -> Vec<Json> {
    answers.iter_mut().for_each(|answer| answer.as_object_mut().unwrap().retain(|key, _| key != "stats"));
    answers
}

#[test]
fn made_puzzles_are_read_back_as_unique() {
    for (name, param, size) in
        [("sudoku", "given", "9x9"), ("slitherlink", "clue", "5x6"), ("cave", "clue", "6x6"), ("masyu", "pearl", "6x6")]
    {
        let (folder, line) = (folder::with(&[name]), format!("generate {name}.puz --size {size} --count 12"));
        let made = folder.puz(&format!("{line} --threads 1")).exits(0).tells("12 puzzles in").out;
        folder.puz(&format!("{line} --threads 2")).prints(&made);
        assert!(made.lines().chain(folder.puz(&format!("{line} --seed 2")).out.lines()).all_unique(), "{made}");
        folder.write("made.txt", &made);
        let run = format!("run {name}.puz --each {param}=@made.txt --json");
        let read = folder.puz(&format!("{run} --without shared-rules")).exits(0).tells("12 runs (12 unique)");
        assert_eq!(without_effort(folder.puz(&run).objects()), without_effort(read.objects()));
        let as_json = folder.puz(&format!("{line} --json"));
        assert_eq!(
            ["params", "status", "solutions"].map(|it| as_json.column(it)),
            ["params", "status", "solutions"].map(|it| read.column(it))
        );
    }
}

#[test]
fn a_collection_may_mix_sizes_verdicts_and_mistakes() {
    let folder = folder::with(&["slitherlink"]);
    let some = |size| folder.puz(&format!("generate slitherlink.puz --size {size} --count 9")).out;
    let odd = "..../..../..../....\n3.../.0../..../...4\n3.../.x../..../....\n0000/0000/0000/0000\n";
    folder.write("all.txt", [some("4x4"), odd.into(), some("4x4"), some("3x5"), odd.repeat(3)].concat());
    let run = |flags| folder.puz(&format!("run slitherlink.puz --each clue=@all.txt --json {flags}")).exits(2);
    let (shared, alone) = (run("--threads 1"), run("--threads 1 --without shared-rules"));
    assert_eq!(without_effort(shared.objects()), without_effort(alone.objects()));
    shared.tells("43 runs (27 unique, 4 multiple, 8 unsolvable, 4 with mistakes)");
}

#[test]
fn made_solutions_spread_over_the_board() {
    for (name, variable, flags, least) in
        [("slitherlink", "fence", "--size 8x8", 40), ("ponds", "water", "--size 5x5 --symmetric", 3)]
    {
        for puzzle in folder::with(&[name]).puz(&format!("generate {name}.puz {flags} --count 20 --json")).objects() {
            let entries = puzzle["solutions"][0]["vars"][variable].as_array().unwrap();
            assert!(entries.iter().filter(|&entry| entry == true).count() > least, "{}", puzzle["params"]);
        }
    }
}

#[test]
fn generate_says_what_stands_in_its_way() {
    folder::with(&["queens"]).puz("generate queens.puz").exits(2).tells("the puzzle has no `clues`");
    let with_rules = |rules: &str| {
        folder::with_program(&format!("param given: chars = \"../..\"\ngrid like given\nvar lit[cells]: bool\n{rules}"))
    };
    let never = with_rules("rule \"five\": count(lit) == 5\nclues given[c]: if lit[c] then 1 else 0");
    never.puz("generate p.puz").exits(1).tells("no solution on 2 by 2").tells("five");
    never.puz("generate p.puz --size 2x3").exits(0);
    with_rules("rule count(lit) == 1\nclues given[c]: count(lit)").puz("generate p.puz").exits(1).tells("clues");
    let two = with_rules("rule count(lit) in [0, 4]\nclues given[c]: if lit[c] then 1 else 0");
    assert_eq!(two.puz("generate p.puz --count 9").exits(3).tells("repeats").out.lines().count(), 8);
}

const SHADING: &str = "param given: words = \". . . ./. . . ./. . . ./. . . .\"\ngrid like given\nvar lit[cells]: bool\nrule connected(lit)\n";

#[test]
fn clues_may_be_signs_that_would_part_or_comment_a_file() {
    for sign in ["#", ";", ",", "|", "%"] {
        let says = format!("if lit[c] then \"{sign}\" else join([\"{sign}\", count(lit[neighbors(c)])])");
        let folder = folder::with_program(&format!("{SHADING}clues given[c]: {says}\nsolve unique"));
        folder.write("made.txt", folder.puz("generate p.puz --count 12").exits(0).out);
        folder.puz("run p.puz --each given=@made.txt").exits(0).tells("12 runs (12 unique)");
    }
}

#[test]
fn clues_that_cannot_be_given_are_named() {
    for (rest, flags, message) in [
        ("clues given[c]: lit[c]", "", "a number, a text or `none`"),
        ("clues given[c]: if lit[c] then \"1/2\" else 1", "", "cannot hold the clue \"1/2\""),
        ("clues given[c]: 1\nclues given[c]: 2", "", "`given` has `clues` twice"),
        ("param map: chars = \"aabb/aabb/ccdd/ccdd\"\nclues given[c]: 1", "--size 6x6", "is still 4 by 4"),
    ] {
        folder::with_program(&format!("{SHADING}{rest}"))
            .puz(&format!("generate p.puz {flags}"))
            .exits(2)
            .tells(message);
    }
    let at_the_rim = folder::with_program(&format!("{SHADING}clues given[c]: count([lit[c], lit[c + right]])"));
    at_the_rim.puz("generate p.puz").exits(0).tells("no clue can stand at r1c4");
}

#[test]
fn a_sheet_shows_each_clue_once_whatever_else_is_drawn() {
    let head = "param given =\n  | 7.\n  | ..\nparam other =\n  | 8.\n  | .8\ngrid like given\nvar lit[cells]: bool\n\
        clues given[c]: 6 + count([lit[c]])\nclues other[c]: 7 + count([lit[c]])\n";
    for mark in ["", "draw circle(cell(1, 1), \"white\")", "draw text(cell(1, 1), given[cell(1, 1)], up + left)"] {
        let folder = folder::with_program(&format!("{head}{mark}"));
        for flag in ["", "--unsolved"] {
            folder.puz(&format!("run p.puz --svg a.svg {flag}")).exits(0);
            assert_eq!([">7<", ">8<"].map(|clue| folder.read("a.svg").matches(clue).count()), [1, 2], "{mark} {flag}");
        }
    }
}

#[test]
fn a_timeout_keeps_the_puzzles_that_were_made() {
    let folder = folder::with(&["slitherlink"]);
    let ran = folder.puz("generate slitherlink.puz --size 4x4 --count 1000000 --timeout 2 --svg a.svg").exits(3);
    let made = ran.out.lines().count();
    ran.tells(&format!("with {made} of 1000000 made"));
    assert!(made > 0 && folder.read("a.svg").contains("solutions"));
}

#[test]
fn reduce_prints_a_puzzle_that_can_be_read_in() {
    let folder = folder::with(&["sudoku"]);
    let reduced = folder.puz(&format!("reduce {SMALL}=12../34../2.4./...1")).exits(0).says("could go, each by itself");
    folder.write("less.txt", reduced.out);
    folder.puz(&format!("run {SMALL}=@less.txt")).exits(0).says("unique");
    assert_eq!(folder.puz(&format!("reduce {SMALL}=@less.txt --json")).object()["redundant"], json!([]));
    folder.puz(&format!("reduce {SMALL}=12../..../..../....")).exits(1).tells("solve forced");
}

#[test]
fn forced_values_are_shown_and_the_others_listed() {
    let (folder, line) = (folder::with(&["sudoku"]), format!("run {SMALL}=.3../2.../..../...1 --query 'solve forced'"));
    folder.puz(&line).exits(0).says("? 3 ? ?\n2 ? ? ?").says("digit[r1c1] in [1, 4]");
    let answer = folder.puz(&format!("{line} --json")).object();
    assert_eq!(answer["candidates"]["digit"][0], json!([1, 4]));
    assert_eq!(answer["solutions"][0]["board"][0], json!(["?", "3", "?", "?"]));
}

#[test]
fn steps_speak_of_rules_and_cells() {
    let (folder, line) = (folder::with(&["sudoku", "eight"]), format!("steps {SMALL}=12../3.../2.4./...1"));
    let said = folder.puz(&format!("{line} --svg steps.svg")).exits(0).says("1. digit[r1c1] = 1\n");
    said.says("digit not in [1, 2] at r1c3, r1c4\n").says("by  no repeats, house = [r1c1, r1c2, r1c3, r1c4]");
    assert!(folder.read("steps.svg").contains("no repeats"));
    let first = &folder.puz(&format!("{line} --json")).object()["steps"][0];
    assert_eq!(*first, json!({ "deduced": ["digit[r1c1] = 1"], "rules": ["clue, c = r1c1"], "direct": true }));
    folder.puz(&format!("steps {SMALL}=11../..../..../....")).exits(1).tells("no repeats");
    folder.puz("steps eight.puz").exits(2).tells("no moves");
}

#[test]
fn a_sudoku_with_more_clues_is_no_harder() {
    let (folder, hard) = (folder::with(&["sudoku"]), include_str!("../../benches/instances/hard-sudokus.txt"));
    let steps = |given: &str| folder.puz(&format!("steps sudoku.puz --set given={given} --json")).object();
    let hard = hard.lines().find(|line| line.len() == 81 && line.starts_with('7')).unwrap();
    let answer = steps(hard);
    let rows = answer["solutions"][0]["board"].as_array().unwrap();
    let solution: String = rows.iter().flat_map(|row| row.as_array().unwrap()).flat_map(Json::as_str).collect();
    let easy = steps(&format!("{}{}", &solution[..36], &hard[36..]));
    assert!(easy["difficulty"].as_f64().unwrap() < 2.0 && answer["difficulty"].as_f64().unwrap() > 3.0);
}

#[test]
fn an_unsolved_picture_has_the_clues_and_no_answer() {
    let folder = folder::with(&["sudoku"]);
    let digits = |line: String| {
        folder.puz(&format!("{line} --svg a.svg")).exits(0);
        (1..=4).map(|digit| folder.read("a.svg").matches(&format!(">{digit}</text>")).count()).collect_vec()
    };
    assert_eq!(digits(format!("run {SMALL}=12../3.../2.4./...1")), [4; 4]);
    assert_eq!(digits(format!("run {SMALL}=12../3.../2.4./...1 --unsolved")), [2, 2, 1, 1]);
}
