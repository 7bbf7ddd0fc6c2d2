//! Sweeps.

use itertools::Itertools;
use serde_json::json;

use crate::folder;

#[test]
fn a_sweep_prints_a_table() {
    folder::with(&["queens"]).puz("run queens.puz --each n=3..5").exits(0).tells("3 runs (3 counted)").prints(
        "\
n  status      answer
3  counted     0
4  counted     2
5  counted     10
",
    );
}

#[test]
fn a_b_file_has_only_proven_values() {
    let folder = folder::with(&["paths", "river"]);
    folder.puz("run paths.puz --each n=1..3 --b-file").exits(0).prints("1 2\n2 12\n3 184\n");
    folder.puz("run river.puz --each n=3..4 --b-file").exits(1).prints("3 11\n# 4 has no proven value: unsolvable\n");
    folder.puz("run river.puz --each n=3..4 --each seats=2..3 --b-file").exits(2).tells("one `--each`");
}

#[test]
fn several_sweeps_run_every_combination_in_order() {
    let ran = folder::with(&["hanoi"]).puz("run hanoi.puz --each 'discs=[5, 2]' --each pegs=3..4 --json --threads 3");
    assert_eq!(ran.column("value"), json!(["31", "13", "3", "3"]));
    assert_eq!(ran.column("params")[1], json!({"discs": 5, "pegs": 4}));
}

#[test]
fn a_run_with_a_mistake_does_not_stop_the_others() {
    let ran = folder::with(&["queens"]).puz("run queens.puz --each 'n=[4, 0, 6]' --json").exits(2);
    assert_eq!(ran.tells("with n = 0").column("value"), json!(["2", "4"]));
}

#[test]
fn an_empty_sweep_is_a_mistake() {
    folder::with(&["queens"]).puz("run queens.puz --each n=5..4").exits(2).tells("nothing to run");
}

#[test]
fn a_list_without_brackets_gets_an_example() {
    folder::with(&["queens"]).puz("run queens.puz --each n=4,5").exits(2).tells("`[4, 5, 6]`");
}

#[test]
fn the_timeout_holds_for_each_run() {
    let ran = folder::with(&["queens"]).puz("run queens.puz --each 'n=[30, 4]' --threads 1 --timeout 1 --json");
    assert_eq!(ran.exits(3).column("status"), json!(["unknown", "counted"]));
}

#[test]
fn a_long_collection_comes_out_in_order() {
    let folder = folder::with_program("param n = 0\nvar x: [n, n + 1]\nmaximize x");
    folder.write("many.txt", (0..5000).join("\n"));
    let ran = folder.puz("run p.puz --each n=@many.txt --json --threads 4").exits(0);
    assert_eq!(ran.column("value"), json!((1..=5000).map(|n| n.to_string()).collect_vec()));
}
