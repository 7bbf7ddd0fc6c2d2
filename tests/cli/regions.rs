//! Partitions, arrows and the queries that add up, as they are printed and read back.

use serde_json::json;

use crate::folder::{self, Folder};

const ROOMS: &str = "grid 2 by 3\nvar room: partition of cells\nrule for p in room: size(p) == 3\n";
const ARROWS: &str =
    "grid 2 by 2\nvar go[arcs]: bool\nrule directed_path(go, cell(2, 2), cell(1, 1)) and count(go) == 2\n";

fn with(text: &str) -> Folder {
    let folder = folder::with(&[]);
    folder.write("a.puz", text);
    folder
}

#[test]
fn a_partition_is_numbered_in_json_and_drawn_as_borders() {
    let folder = with(&format!("{ROOMS}rule room[cell(1, 1)] == room[cell(1, 3)]"));
    let solution = &folder.puz("run a.puz --json").object()["solutions"][0];
    assert_eq!(solution["vars"], json!({ "room": [1, 1, 1, 2, 2, 2] }));
    assert_eq!(solution["board"], json!([["1", "1", "1"], ["2", "2", "2"]]));
    folder.puz("run a.puz --svg a.svg").says("│ 1   1   1 │\n├───────────┤\n│ 2   2   2 │");
    assert!(folder.read("a.svg").contains("M0 32L32 32"));
    folder.puz("explain a.puz").says("room: a partition of 6 points");
}

#[test]
fn the_parts_of_a_claimed_partition_may_have_any_labels_but_must_be_connected() {
    let folder = with(ROOMS);
    let verify = |board| folder.puz_reading("verify a.puz -", board);
    verify("5 5 2\n5 2 2\n").exits(0);
    verify(r#"{"vars": {"room": [2, 2, 2, 1, 1, 1]}}"#).exits(0);
    verify("1 2 1\n1 2 2\n").exits(1).says("room[r1c1] and room[r1c3] are both 1, but that part is not connected");
    verify("1 1 2\n1 1 2\n").exits(1).says("it breaks the rule");
}

#[test]
fn arrows_are_drawn_as_arrows() {
    let shown = with(ARROWS).puz("run a.puz --query 'solve all'");
    assert_eq!(["←", "↑", "→", "↓"].map(|head| shown.out.matches(head).count()), [2, 2, 0, 0]);
}

#[test]
fn a_golden_file_may_show_another_partition_or_other_arrows() {
    let shown = format!("{ROOMS}show c: size(room[c])\n");
    let listed = "var room: partition of 1..4 by [(1, 2), (2, 3), (3, 4), (4, 1)]\nrule size(room) == 2\n";
    let both_ways = "grid 1 by 3\nvar go[arcs]: bool\nrule directed_loop(go)\n";
    for text in [ROOMS, &shown, listed, ARROWS, both_ways] {
        let folder = with(text);
        let all = folder.puz("run a.puz --query 'solve all'").out;
        let solutions: Vec<_> = all.split("\n\n").filter_map(|block| block.split_once(":\n")).collect();
        assert!(solutions.len() > 1, "{all}");
        for (_, lines) in solutions {
            folder.write("a.golden", format!("solved: here is a solution\n\n{lines}\n"));
            folder.puz("test a.puz").exits(0);
        }
    }
}

#[test]
fn totals_means_and_remainders_are_exact_on_both_engines() {
    let folder = with("var x[1..3]: -1..1\nrule x[1] != 0 or x[2] == 1");
    for engine in ["dfs", "transfer"] {
        let ask = |query: &str| folder.puz(&format!("run a.puz --engine {engine} --query '{query}'"));
        ask("count mod 8").says("5 solutions, modulo 8");
        ask("total x[2] - 1").says("the total is -18");
        ask("total x[2] - 1 mod 7").says("the total is 3, modulo 7");
        ask("mean -x[2]").says("the mean is -1/7 ≈ -0.142857142857");
        ask("total product(v * 10 ^ 18 - 1 for v in x)").says("the total is 2999999999999999979");
        ask("total product([10 ^ 18, 10 ^ 18, x[2]])").says(&format!("the total is 3{}", "0".repeat(36)));
        ask("solve all maximizing x[2] + x[3]").says("3 solutions with the maximum, 2");
    }
}

#[test]
fn keys_and_objectives_have_their_own_forms_in_json() {
    let folder = with("var x: 1..3");
    let ask = |query: &str| folder.puz(&format!("run a.puz --json --query '{query}'")).object();
    assert_eq!(ask("count by x > 1")["histogram"], json!([[false, "1"], [true, "2"]]));
    assert_eq!(
        ask("count by (x == 1, -x)")["histogram"],
        json!([[[false, -3], "1"], [[false, -2], "1"], [[true, -1], "1"]])
    );
    assert_eq!(ask("mean x * x")["value"], "14/3");
    let best = ask("solve all minimizing x % 2 - 1");
    assert_eq!((&best["value"], &best["objective"]), (&json!("1"), &json!("-1")));
    folder.write("a.puz", "var x: 1..3\nrule x > 3");
    assert_eq!(ask("mean x")["status"], "unsolvable");
    assert_eq!(ask("solve all minimizing x").get("objective"), Some(&json!(null)));
}

#[test]
fn sequences_are_counted_by_their_remainder() {
    let folder = with("var x: bool = true\nmove stay(i in 1..3) { x = x }\ngoal x");
    folder.puz("run a.puz --query 'count after 100 mod 10 ^ 9'").says("107522001 sequences of 100 moves, modulo");
}
