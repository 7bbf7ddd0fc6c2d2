//! `puz recurrence`, and the sweep that the runs of a b-file share.

use serde_json::json;

use crate::folder;

const DOMINOES: &str = "param w = 2\nparam n = 2\ngrid w by n\npiece d: shape \"##\", turns, copies any
rule for c in cells: c has d\ncount";

#[test]
fn a_recurrence_comes_with_its_generating_function_and_its_growth() {
    folder::with_program(DOMINOES).puz("recurrence p.puz n").exits(0).prints(
        "\
extrapolated: a linear recurrence of order 2

terms        1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597, 2584, ... from n = 1
recurrence   a(n) = a(n-1) + a(n-2) for n >= 3
g.f.         x*(1 + x)/(1 - x - x^2)
growth rate  1.618033989
evidence     not proven, but true of 252 terms that the fit did not see, n = 5 to 256
",
    );
}

#[test]
fn terms_that_are_zero_at_every_other_size_can_be_kept_or_stepped_over() {
    let folder = folder::with_program(DOMINOES);
    let all = folder.puz("recurrence p.puz n --set w=3 --json").exits(0).object();
    assert_eq!(all["recurrence"]["coefficients"], json!(["0", "4", "0", "-1"]));
    assert_eq!(json!([all["status"], all["value"], all["params"]]), json!(["extrapolated", null, {"w": 3}]));
    let even = folder.puz("recurrence p.puz n --set w=3 --step 2 --at 30 --json").exits(0).object();
    assert_eq!(even["value"], "299303201");
    assert_eq!(even["recurrence"]["coefficients"], json!(["4", "-1"]));
    assert_eq!(even["recurrence"]["holds_from"], 6);
    assert_eq!(even["recurrence"]["generating_function"], all["recurrence"]["generating_function"]);
    assert_eq!(even["recurrence"]["growth_rate"], all["recurrence"]["growth_rate"]);
    folder.puz("recurrence p.puz n --from 2 --step 2 --at 31").exits(2).tells("n = 31 is not among the terms");
}

#[test]
fn far_terms_are_those_that_project_euler_asks_for() {
    let folder = folder::with(&["strip-tours", "tower"]);
    folder.puz("recurrence strip-tours.puz n --at 10^12").exits(0).says("a(10^12) = 15836928, modulo 100000000");
    folder.puz("recurrence tower.puz n --at 10^6 --mod 100000007").exits(0).says("= 30808124, ");
    folder.puz("recurrence tower.puz n --at 10^12").exits(2).tells("too large to print").tells("--mod");
}

#[test]
fn irregular_first_terms_move_where_it_holds_from() {
    let folder = folder::with_program("param n = 9\nvar x[1..n]: bool\nrule x[3] or n > 150\ncount");
    let found = folder.puz("recurrence p.puz n --at 160 --mod 1000 --json").exits(0).object();
    assert_eq!(json!([found["terms"]["from"], found["value"]]), json!([3, "976"]));
    assert_eq!(json!([found["recurrence"]["coefficients"], found["recurrence"]["holds_from"]]), json!([["2"], 152]));
    folder.puz("recurrence p.puz n --from 1").exits(2).tells("with n = 1: ");
}

#[test]
fn totals_and_sequences_of_moves_have_recurrences() {
    let folder = folder::with_program("param n = 1\nvar x[1..n]: bool\ntotal count(x)");
    folder
        .puz("recurrence p.puz n --at 100")
        .exits(0)
        .says("= 63382530011411470074835160268800\n")
        .says("4*a(n-1) - 4*a(n-2)");
    folder.write(
        "w.puz",
        "param k = 1\nvar at: 0..2 = 0\nmove go(d in [1, 2]) { at = (at + d) % 3 }\ngoal at == 0\ncount after k",
    );
    folder
        .puz("recurrence w.puz k --from 0")
        .exits(0)
        .says("a(k) = a(k-1) + 2*a(k-2) for k >= 2")
        .says("(1 - x)/(1 - x - 2*x^2)");
}

#[test]
fn a_sequence_with_no_recurrence_is_unknown_and_says_how_far_it_looked() {
    let folder = folder::with(&["queens"]);
    folder
        .puz("recurrence queens.puz n --timeout 0.5")
        .exits(3)
        .says("unknown: no linear recurrence")
        .says("n = 1 to ");
    let found = folder.puz("recurrence queens.puz n --at 99 --timeout 0.5 --json").exits(3).object();
    assert_eq!(json!([found["status"], found["value"], found["recurrence"]]), json!(["unknown", null, null]));
}

#[test]
fn a_mistaken_call_is_named() {
    let folder = folder::with_program(DOMINOES);
    folder.puz("recurrence p.puz m").exits(2).tells("no parameter `m`");
    folder.puz("recurrence p.puz n --set n=3").exits(2).tells("cannot rise");
    folder.puz("recurrence p.puz n --query solve").exits(2).tells("`solve` gives no sequence");
    folder.puz("recurrence p.puz n --at 5 --mod 0").exits(2).tells("1 or more");
    folder.puz("recurrence p.puz n --step 0").exits(2);
}

#[test]
fn a_b_file_is_right_where_one_length_is_special() {
    let board = "grid 3 by n\nvar x[cells]: bool\nrule for (a, b) in links: not (x[a] and x[b])";
    let programs = [
        format!("param n = 9\n{board}\ntotal count(c.row == 1 or x[c] for c in cells) mod 3"),
        format!("param n of (1..39) + (41..60) = 9\n{board}\ncount"),
        format!("param n = 9\n{board}\nshow c: 1 / (n - 40)\ncount"),
        format!("param n = 9\n{board}\nrule x[cell(1, 1)] or n != 40\ncount"),
    ];
    for program in programs {
        let (folder, run) = (folder::with_program(&program), "run p.puz --each n=1..60 --b-file");
        folder.puz(run).prints(&folder.puz(&format!("{run} --without shared-sweep")).out);
    }
    let folder = folder::with_program("param n = 9\nvar x: 1..n\ncount");
    folder.puz("run p.puz --each n=1..200 --b-file").exits(0).says("200 200").tells("each term is counted by itself");
}

#[test]
fn a_b_file_shares_its_sweep_and_has_the_same_terms() {
    let folder = folder::with_program(DOMINOES);
    for width in [3, 4] {
        let run = |flags: &str| folder.puz(&format!("run p.puz --set w={width} --each n=1..120 {flags}")).exits(0);
        run("--b-file").prints(&run("--b-file --without shared-sweep").out);
        let states = |flags| run(flags).objects().iter().map(|it| it["stats"]["states"].as_u64().unwrap()).sum::<u64>();
        assert!(5 * states("--json") < states("--json --without shared-sweep"), "{width}");
    }
}
