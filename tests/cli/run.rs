//! `puz run`: its flags, its text and its exit statuses.

use std::io::{BufRead, BufReader};

use crate::folder::{self, Ran};

const CLASH: &str = "55......./........./........./........./........./........./........./........./.........";

#[test]
fn the_answer_goes_to_standard_output_and_the_statistics_to_standard_error() {
    let ran = folder::with(&["ants"]).puz("run ants.puz --set n=4").exits(0).prints("counted: 88 solutions\n");
    assert!(ran.err.starts_with("transfer: ") && ran.err.lines().count() == 1, "{}", ran.err);
}

#[test]
fn a_move_puzzle_shows_both_ends_and_the_moves() {
    folder::with(&["eight"]).puz("run eight.puz --set start=123/456/.78").exits(0).prints(
        "\
optimal: 2 moves

1 2 3       1 2 3
4 5 6   →   4 5 6
. 7 8       7 8 .

1. slide(7, left)  2. slide(8, left)
",
    );
}

#[test]
fn a_move_puzzle_shows_its_targets_and_what_its_variables_become() {
    let folder = folder::with(&["sokoban", "hanoi"]);
    folder.puz("run sokoban.puz --set level=#####/#@$.#/#####").says("# p b ○ #   →   # . p b #\n");
    folder.puz("run hanoi.puz --set discs=2").says("peg = [1, 1] → [4, 4]\n");
}

#[test]
fn lines_and_arrows_are_drawn() {
    let folder = folder::with(&["tours", "paths", "ants"]);
    folder.puz("run tours.puz --set n=2 --query solve").says("┌───┐\n │   │\n └───┘\n");
    folder.puz("run paths.puz --set n=1 --query 'solve all'").says("╶───┐\n    │\n·   ╵\n");
    folder.puz("run ants.puz --set n=2 --query 'solve all'").says("→ ↓\n↑ ←\n").says("↓ ←\n→ ↑\n");
}

#[test]
fn long_lines_are_drawn_if_they_are_straight() {
    let program = |far: &str| {
        format!("grid 2 by 3\nvar x[[(cell(1, 1), {far})]]: [2]\nshow c: if c.col == 2 then \".\" else c.row")
    };
    folder::with_program(&program("cell(1, 3)")).puz("run p.puz").says(" 1═══════1\n\n 2   .   2\n");
    folder::with_program(&program("cell(2, 3)")).puz("run p.puz").says("1 . 1\n2 . 2\n\nx[(r1c1, r2c3)] = 2\n");
}

#[test]
fn variables_are_laid_out_to_suit_their_indices() {
    let shown = |var: &str, text: &str| folder::with_program(var).puz("run p.puz").exits(0).says(text);
    shown("var x[i in 0..2]: [i * i]", "x[0..2] = [0, 1, 4]\n");
    shown("var x[i in 1..2, j in 3..4]: [i * j]", "x =\n      3  4\n  1:  3  4\n  2:  6  8\n");
    shown("var x[i in [2, 4, 6, 8, 10, 12]]: [i % 4]", "x is 0 at [4, 8, 12]\nx is 2 at [2, 6, 10]\n");
    shown("var x[i in [2, 4]]: [i]", "x[2] = 2  x[4] = 4\n");
}

#[test]
fn wide_symbols_stay_in_their_columns() {
    let folder = folder::with_program("grid 2 by 2\nshow c: [[\"猫\", \"a\"], [100, \"b\"]][c.row][c.col]");
    folder.puz("run p.puz").exits(0).says(" 猫   a\n100   b\n");
}

#[test]
fn each_status_has_its_exit_status() {
    let folder = folder::with(&["queens", "river"]);
    folder.puz("run queens.puz --set n=3").exits(0).prints("counted: 0 solutions\n");
    folder.puz("run queens.puz --set n=3 --query 'solve all'").exits(0).prints("counted: 0 solutions\n");
    folder.puz("run queens.puz --set n=1 --query 'solve unique'").exits(0).says("unique: ");
    folder.puz("run queens.puz --set n=3 --query solve").exits(1).says("unsolvable: ");
    folder.puz("run queens.puz --set n=4 --query 'solve unique'").exits(1).says("multiple: ");
    folder.puz("run river.puz --query explore").exits(0).says("explored: 16 states");
}

#[test]
fn mistakes_in_the_call_exit_with_2() {
    let folder = folder::with(&["queens"]);
    let refused = |flags: &str| folder.puz(&format!("run queens.puz {flags}")).exits(2).prints("");
    refused("--set m=4").tells("`m`");
    refused("--set n").tells("n=8");
    refused("--set n=4 --set n=5").tells("`n` is given twice");
    refused("--set n=4 --each n=1..2").tells("`n` is given twice");
    refused("--set n=4+").tells("--set n");
    refused("--set n=@missing.txt").tells("cannot read missing.txt");
    refused("--query 'solve most'").tells("--query");
    refused("--engine quantum").tells("idastar");
    refused("--engine astar").tells("`dfs`");
    refused("--threads 0").tells("--threads");
    refused("--timeout soon").tells("seconds");
    refused("--memory lots").tells("4G");
    folder.puz("run missing.puz").exits(2).tells("cannot read missing.puz: there is no such file");
}

#[test]
fn a_value_is_an_expression() {
    folder::with(&["queens"]).puz("run queens.puz --set 'n=2 * 3'").prints("counted: 4 solutions\n");
}

#[test]
fn flags_override_annotations() {
    let folder = folder::with(&["ants", "zen"]);
    assert_eq!(folder.puz("run ants.puz --set n=4 --engine dfs --json").object()["engine"], "dfs");
    let counted = folder.puz("run zen.puz --set garden=../.. --query count --json").exits(0).object();
    assert!(counted["engine"] != "ga" && counted["status"] == "counted", "{counted}");
    folder.puz("run zen.puz --query count --engine ga").exits(2).tells("`ga` cannot answer `count`");
}

#[test]
fn one_seed_gives_one_output_on_any_number_of_threads() {
    let folder = folder::with(&["ants", "queens", "zen", "eight"]);
    let sample = "ants.puz --set n=6 --query 'sample 3'";
    for call in [sample, "queens.puz --query 'solve all'", "zen.puz", "eight.puz --engine idastar"] {
        let [one, three] = [1, 3].map(|threads| folder.puz(&format!("run {call} --seed 7 --threads {threads}")));
        three.exits(0).prints(&one.out);
    }
    assert_ne!(folder.puz(&format!("run {sample} --seed 1")).out, folder.puz(&format!("run {sample} --seed 2")).out);
}

#[test]
fn unsolvable_comes_with_the_rules_that_conflict_and_the_board_as_it_was_read() {
    let ran = folder::with(&["sudoku"]).puz(&format!("run sudoku.puz --set given={CLASH}")).exits(1);
    let ran = ran.says("given, as it was read:\n5 5 . . . . . . .\n").tells("these 3 rules cannot all hold");
    ran.tells("clue, c = r1c1").tells("clue, c = r1c2").tells("no repeats").tells("sudoku.puz:");
}

#[test]
fn multiple_marks_the_cells_that_differ() {
    let folder =
        folder::with_program("grid 1 by 3\nvar x[cells]: 1..3\nrule distinct(x) and x[cell(1, 2)] == 2\nsolve unique");
    folder.puz("run p.puz").exits(1).says("the 2 cells marked").says("[1] 2 [3]\n").says("[3] 2 [1]\n");
}

#[test]
fn every_engine_traces_its_steps_on_standard_error() {
    let folder = folder::with(&["eight", "queens", "ants", "zen"]);
    let calls = [
        ("eight.puz", "f = "),
        ("eight.puz --engine idastar", "threshold 31"),
        ("eight.puz --engine bfs --set start=123/456/.78", "depth"),
        ("queens.puz --set n=5", "queen on r"),
        ("ants.puz --set n=4", "layer"),
        ("zen.puz", "mean"),
    ];
    for (call, step) in calls {
        let ran =
            folder.puz(&format!("run {call} --trace")).tells(step).prints(&folder.puz(&format!("run {call}")).out);
        assert!(ran.err.lines().count() <= 202, "{call}");
    }
    let ran = folder.puz("run eight.puz --trace=10").tells("left out");
    assert_eq!(ran.err.lines().count(), 12);
}

#[test]
fn a_second_engine_confirms_the_answer() {
    let folder = folder::with(&["ants", "river", "pancakes"]);
    folder.puz("run ants.puz --set n=4 --cross-check").exits(0).tells("cross-check: dfs agrees");
    folder.puz("run ants.puz --set n=4 --query 'solve all' --cross-check").exits(0).tells("dfs agrees");
    assert_eq!(folder.puz("run river.puz --cross-check --json").object()["cross_check"]["agrees"], true);
    let ran = folder.puz("run pancakes.puz --set n=4 --cross-check").exits(0);
    ran.tells("bfs agrees; the two runs shared the compiler, the engine\n");
    folder.puz("run ants.puz --each n=1..4 --cross-check").exits(0).tells("4 cross-checked").tells("only the compiler");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = folder::with(&["ants"]);
    let mut child = folder.spawn("run ants.puz --set n=8 --query 'solve all'");
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "solution 1:");
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).err, "");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let folder = folder::with(&["queens"]);
    let full = std::fs::File::create("/dev/full").unwrap();
    Ran::from(folder.command("run queens.puz").stdout(full).output().unwrap()).exits(2).tells("no space left");
}
