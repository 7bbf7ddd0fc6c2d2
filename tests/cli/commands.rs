//! `check`, `test`, `explain`, `new`, `completions` and the help.

use crate::folder;

#[test]
fn check_only_compiles() {
    let folder = folder::with(&["queens"]);
    folder.puz("check queens.puz --set n=30").exits(0).prints("ok: queens.puz\n");
    folder.write("bad.puz", "var x: 1..3\nrule y == 1\n");
    folder.puz("check bad.puz").exits(2).prints("").tells("bad.puz:2:6");
}

#[test]
fn test_checks_expect_lines() {
    let folder = folder::with_program("param n = 3\nvar x: 1..n\ncount\nexpect 3\nexpect counted with n = 4\n");
    folder.puz("test .").exits(0).says("2 expect lines").says("1 passed\n");
    folder.write("deep/wrong.puz", "use \"../p.puz\"\nexpect 5 with n = 4\n");
    folder.puz("test .").exits(1).says("expected 5").says("4 solutions").says("1 passed, 1 failed");
    folder.write("broken.puz", "var");
    folder.puz("test .").exits(2).says("ERROR").says("1 passed, 2 failed");
    folder.puz("test nowhere").exits(2).tells("cannot read nowhere");
}

#[test]
fn test_compares_and_blesses_golden_files() {
    let folder = folder::with_program("var x: 1..3\ncount\n");
    folder.puz("test p.puz --bless").exits(0).says("golden file written");
    assert_eq!(folder.read("p.golden"), folder.puz("run p.puz").out);
    folder.puz("test p.puz").exits(0);
    folder.write("p.puz", "var x: 1..4\ncount\n");
    folder.puz("test p.puz").exits(1).says("-counted: 3 solutions\n+counted: 4 solutions\n");
    folder.write("p.puz", "var x: 1..4\ncount\nexpect 3\n");
    folder.puz("test p.puz --bless").exits(1);
    assert_eq!(folder.read("p.golden"), "counted: 3 solutions\n");
}

#[test]
fn explain_tells_the_model_and_the_plan() {
    let folder = folder::with(&["ants", "eight", "queens"]);
    let ants = folder.puz("explain ants.puz").exits(0).says("to: 100 variables").says("transfer: `@engine` names it");
    ants.says("no two ants cross one edge").says("order").says("memory");
    folder.puz("explain eight.puz").exits(0).says("tile: 8 on the board").says("slide: ").says("bits");
    folder.puz("explain queens.puz --set n=12 --engine auto").exits(0).says("symmetr");
}

#[test]
fn new_never_overwrites() {
    let folder = folder::with(&[]);
    folder.puz("new mine --from ants").exits(0).prints("wrote mine.puz\n");
    folder.puz("new mine.puz --from queens").exits(2).tells("already exists");
    folder.puz("new other --from qeens").exits(2).tells("did you mean `queens`");
    assert!(folder.read("mine.puz").contains("Migrating ants") && folder.names() == ["mine.puz"]);
}

#[test]
fn every_bundled_puzzle_compiles_as_a_copy() {
    let folder = folder::with(&[]);
    for (line, number) in folder.puz("new --list").exits(0).out.lines().zip(1..) {
        let name = line.split_whitespace().next().unwrap();
        folder.puz(&format!("new copy{number} --from {name}")).exits(0);
        folder.puz(&format!("check copy{number}.puz")).exits(0);
    }
    assert!(folder.names().len() > 30);
}

#[test]
fn the_help_has_examples_and_the_shells_have_completions() {
    let folder = folder::with(&[]);
    folder.puz("--help").exits(0).says("Examples:").says("Exit status:");
    folder.puz("run --help").exits(0).says("puz run ants.puz");
    folder.puz("").exits(2).tells("Usage:");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        folder.puz(&format!("completions {shell}")).exits(0).says("cross-check");
    }
}
