//! The manual's programs give the answers that they expect, with no warning; and its output and counts of states are true.

use crate::folder;

#[test]
fn the_examples_keep_their_expect_lines() {
    let pages = [
        include_str!("../../README.md"),
        include_str!("../../docs/tutorial.md"),
        include_str!("../../docs/language.md"),
        include_str!("../../docs/setting.md"),
    ];
    for page in pages {
        let examples: Vec<&str> = page.split("```puz\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!examples.is_empty());
        for example in examples {
            assert!(example.contains("\nexpect "), "{example}");
            let folder = folder::with_program(example);
            folder.puz("test p.puz").exits(0);
            assert_eq!(folder.puz("check p.puz").exits(0).err, "", "{example}");
        }
    }
}

/// The cells of a table's rows, without their back quotes.
fn rows_under(heading: &str) -> Vec<Vec<String>> {
    let section = include_str!("../../docs/teaching.md").split("\n## ").find(|part| part.starts_with(heading)).unwrap();
    let cells = |row: &str| row.split('|').skip(1).map(|cell| cell.trim().replace('`', "")).collect();
    section.lines().filter(|line| line.starts_with("| `")).map(cells).collect()
}

#[test]
fn the_searches_do_the_work_that_the_page_on_teaching_says() {
    let folder = folder::with(&["eight", "eight-manhattan", "eight-misplaced"]);
    let (estimates, searches) = (rows_under("Three estimates"), rows_under("The searches"));
    assert_eq!((estimates.len(), searches.len()), (3, 11));
    for row in estimates {
        for (engine, states) in [("astar", &row[3]), ("idastar", &row[4])] {
            folder.puz(&format!("run {} --engine {engine}", row[0])).exits(0).tells(&format!(": {states} states"));
        }
    }
    for row in searches {
        folder.puz(&format!("run eight.puz --engine '{}'", row[0])).says(&row[2]).tells(&format!(": {} in", row[3]));
    }
}

/// A page may show only some of the lines, and leave out the others or put `...` for them.
#[cfg(unix)]
#[test]
fn the_commands_print_what_the_manual_shows() {
    let pages = [
        include_str!("../../docs/command-line.md"),
        include_str!("../../docs/scale.md"),
        include_str!("../../docs/setting.md"),
        include_str!("../../docs/teaching.md"),
    ];
    let folder = folder::with(&["ponds"]);
    std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles"), folder.path("puzzles")).unwrap();
    for page in pages {
        let blocks = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
        // What a run has found by its timeout depends on the machine.
        let blocks: Vec<&str> = blocks.filter(|block| !block.contains("--timeout")).collect();
        assert!(!blocks.is_empty());
        for block in blocks {
            let script: Vec<&str> = block.lines().filter_map(|line| line.strip_prefix("$ ")).collect();
            let script = format!("puz() {{ \"$0\" \"$@\"; }}; exec 2>&1; {}", script.join(" && "));
            let mut shell = std::process::Command::new("sh");
            let ran = shell.args(["-c", &script, env!("CARGO_BIN_EXE_puz")]).current_dir(folder.path("")).output();
            let folder::Ran { code, out, .. } = ran.unwrap().into();
            assert!(matches!(code, Some(0 | 1)), "{block}\n{out}");
            let mut printed = out.lines();
            for shown in block.lines().filter(|line| !line.starts_with("$ ") && *line != "...") {
                assert!(printed.any(|line| line == shown), "no line {shown:?} in\n{out}");
            }
        }
    }
}
