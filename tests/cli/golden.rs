//! Golden files hold an answer to what the puzzle determines. Those in `tests/golden/1` are of format version 1.

use std::fs;
use std::path::Path;

use crate::folder::{self, Folder, Ran};

fn with_fixtures() -> Folder {
    let folder = folder::with(&[]);
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/1")).unwrap().map(Result::unwrap)
    {
        folder.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    folder
}

/// Tests a fixture's puzzle, under some other annotation, against this text.
fn test(folder: &Folder, name: &str, annotation: &str, golden: &str, flags: &str) -> Ran {
    folder.write("p.puz", format!("use \"{name}.puz\"\n{annotation}\n"));
    folder.write("p.golden", golden);
    folder.puz(&format!("test p.puz {flags}"))
}

#[test]
fn the_files_of_version_1_pass_unchanged() {
    with_fixtures().puz("test .").exits(0).says("\n15 passed\n");
}

#[test]
fn another_engines_choices_pass_unless_bytes_are_compared() {
    let folder = with_fixtures();
    let others = [
        ("all-queens", "@engine(transfer)"),
        ("dominoes", "@engine(transfer)"),
        ("eight", "@engine(bfs)"),
        ("guards", "@engine(transfer)"),
        ("three-ants", "@engine(dfs)"),
        ("two-loops", "@engine(transfer)"),
        ("zen", "@engine(ga, seed = 2)"),
    ];
    let differs = |(name, annotation): &&(&str, &str)| {
        let golden = folder.read(&format!("{name}.golden"));
        test(&folder, name, annotation, &golden, "").exits(0).says("golden file");
        test(&folder, name, annotation, &golden, "--exact").code == Some(1)
    };
    assert!(others.iter().filter(differs).count() >= 3);
}

#[test]
fn a_spoilt_file_fails_with_a_diff() {
    let folder = with_fixtures();
    for (name, right, wrong) in [
        ("all-queens", "counted: 4", "counted: 5"),
        ("all-queens", ". # . . . .", "# . . . . ."),
        ("eight", "optimal: 31", "optimal: 29"),
        ("eight", "optimal: 31", "optimal: 33"),
        ("eight-manhattan", "solved: 31", "solved: 33"),
        ("golomb", "10, 12", "10, 13"),
        ("golomb", "minimum is 17", "minimum is 18"),
        ("guards", "# . . . .", ". . . . ."),
        ("guards", "# . . . .", "# # . . ."),
        ("kings-by-size", " 1\n", " 2\n"),
        ("no-room", "unsolvable", "solved"),
        ("river", "3. row(0, 2)", "3. row(2, 0)"),
        ("river", "cannibals = 3 → 0", "cannibals = 3 → 1"),
        ("river-explored", "10       2", "10       3"),
        ("river-explored", "12. row(0, 1)", ""),
        ("slitherlink", "│", " "),
        ("three-ants", "→ ↑ → ↑", "→ ↓ → ↑"),
        ("two-loops", " └───────────┘", " └───┘   └───┘"),
        ("zebra", "zebra", "fox"),
        ("zen", "12. go(up)", "12. go(left)"),
    ] {
        let spoilt = folder.read(&format!("{name}.golden")).replacen(right, wrong, 1);
        let ran = test(&folder, name, "", &spoilt, "");
        assert!(
            ran.code == Some(1) && ran.out.contains("\n+++ the output\n"),
            "{name}, {wrong}: {}{}",
            ran.out,
            ran.err
        );
    }
}

#[test]
fn a_value_that_is_not_proven_may_improve_but_not_worsen() {
    let folder = with_fixtures();
    let (short, long) = ("@engine(ga, evaluations = 30, population = 10)", "@engine(ga, evaluations = 20000)");
    let [poor, good] = [short, long].map(|annotation| {
        test(&folder, "guards", annotation, "", "--bless").exits(0);
        folder.read("p.golden")
    });
    test(&folder, "guards", long, &poor, "").exits(0).says("which this run betters");
    test(&folder, "guards", "@engine(dfs)", &good, "").exits(0).says("which this run betters");
    test(&folder, "guards", short, &good, "").exits(1).says("the golden file does not hold");
    test(&folder, "guards", long, &folder.read("guards.golden"), "").exits(1).says("the status differs");
}

#[test]
fn blessing_leaves_out_the_figures_of_effort() {
    let folder = with_fixtures();
    assert!(folder.read("zen.golden").contains("evaluation"));
    folder.puz("test zen.puz --bless").exits(0).says("golden file written");
    assert!(!folder.read("zen.golden").contains("evaluation"));
    folder.puz("test zen.puz --exact").exits(0);
    folder.write("zen.golden", folder.read("zen.golden") + "\n");
    folder.puz("test zen.puz --exact").exits(1).says("its bytes");
}
