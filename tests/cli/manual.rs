//! Every program in the manual runs without a warning, and gives the answer that it expects; and its counts of states are true.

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
