//! `--svg`.

use crate::folder::{self, Folder};

/// How many panels the picture has, and its texts.
fn picture(folder: &Folder, call: &str) -> (usize, Vec<String>) {
    folder.puz(&format!("run {call} --svg out.svg")).prints(&folder.puz(&format!("run {call}")).out);
    let svg = folder.read("out.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let named = |name| document.descendants().filter(move |node| node.has_tag_name(name));
    assert!(!svg.contains("NaN") && named("script").count() == 0);
    (named("g").count(), named("text").filter_map(|node| node.text()).map(String::from).collect())
}

#[test]
fn each_kind_of_answer_has_its_picture() {
    let folder = folder::with(&["sudoku", "ants", "paths", "eight", "kings-by-size", "queens", "zen"]);
    let has = |call: &str, panels: usize, text: &str| {
        let (count, texts) = picture(&folder, call);
        assert!(count == panels && texts.iter().any(|own| own == text), "{call}: {count} {texts:?}");
    };
    has("sudoku.puz", 1, "Sudoku");
    has("ants.puz --set n=4 --query 'solve all'", 88, "88");
    has("paths.puz --set n=2", 12, "12");
    has("ants.puz --set n=6", 12, "the first 12");
    has("eight.puz --set start=123/456/.78", 3, "2. slide(8, left)");
    has("kings-by-size.puz --set n=4", 1, "solutions");
    has("queens.puz --each n=1..6", 1, "6 runs");
    has("queens.puz --set n=4 --query 'solve unique'", 2, "2");
    assert!(picture(&folder, "zen.puz").1.contains(&"evaluations".into()));
}

#[test]
fn text_from_a_puzzle_stays_text() {
    let folder = folder::with_program("puzzle \"<script>&\\\"\"\ngrid 1 by 1\nshow c: \"</text>]]>\u{1b}\"");
    let (_, texts) = picture(&folder, "p.puz");
    assert_eq!([&texts[0], &texts[2]], ["<script>&\"", "</text>]]>\u{fffd}"]);
}

#[test]
fn a_failed_run_leaves_the_old_picture_and_nothing_else() {
    let folder = folder::with(&["queens"]);
    folder.write("out.svg", "old");
    folder.puz("run queens.puz --set n=0 --svg out.svg").exits(2);
    assert_eq!((folder.read("out.svg"), folder.names()), ("old".into(), vec!["out.svg".into(), "queens.puz".into()]));
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_run() {
    let folder = folder::with(&["queens"]);
    folder.puz("run queens.puz --svg missing/out.svg").exits(2).prints("").tells("cannot write missing/out.svg");
    folder.puz("run queens.puz --svg queens.puz").exits(2).prints("").tells("would overwrite");
    folder.puz("run queens.puz --svg -").exits(2).prints("").tells("the name of a file");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_picture() {
    let folder = folder::with(&["ants"]);
    folder.write("out.svg", "old");
    let mut shell = std::process::Command::new("sh");
    let script = "trap '' XFSZ; ulimit -f 2; exec \"$0\" run ants.puz --set n=4 --svg out.svg";
    shell.args(["-c", script, env!("CARGO_BIN_EXE_puz")]).current_dir(folder.path(""));
    folder::Ran::from(shell.output().unwrap()).exits(2).tells("cannot write");
    assert_eq!((folder.read("out.svg"), folder.names().len()), ("old".into(), 2));
}

#[test]
fn marks_stand_in_for_symbols_and_may_lie_outside_the_grid() {
    let program = "grid 1 by 2\nvar x[cells]: 1..9\nrule x[cell(1, 1)] == 7 and x[cell(1, 2)] == 8\n";
    let marks = "draw for c in cells if x[c] == 7: star(c, \"red\")\ndraw arrow(cell(1, -2), right, x[cell(1, 2)] * 2)";
    let drawn = |marks: &str| {
        let folder = folder::with_program(&format!("{program}{marks}"));
        let texts = picture(&folder, "p.puz").1;
        (texts[1..].join(" "), folder.read("out.svg"))
    };
    let ((plain, _), (marked, svg)) = (drawn(""), drawn(marks));
    assert_eq!([plain, marked], ["7 8", "16 8"]);
    assert_eq!(svg.matches("<polygon").count(), 1);
    assert!(svg.contains("translate(120 "), "three cells further right: {svg}");
}

#[test]
fn a_walk_is_one_route_unless_it_changes_the_board() {
    let maze = "let maze =\n| S.#\n| #..\n| E..\ngrid like maze, without \"#\"\npiece me: at find(maze, \"S\")\ngoal me.cell == cell(3, 1)";
    let panels = |moves: &str| picture(&folder::with_program(&format!("{maze}\n{moves}")), "p.puz").0;
    assert_eq!(panels("move step(d in dirs) { shift me by d }"), 1);
    assert_eq!(
        panels("var seen[cells]: bool = false\nmove step(d in dirs) {\nshift me by d\nseen[me.cell] = true\n}"),
        5
    );
}

#[test]
fn the_search_tree_has_each_state_with_its_figures_and_its_turn() {
    let folder = folder::with(&["eight", "queens"]);
    let tree = |flags: &str| {
        folder
            .puz(&format!("run eight.puz {flags} --svg-search t.svg"))
            .prints(&folder.puz(&format!("run eight.puz {flags}")).out);
        let svg = folder.read("t.svg");
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts = document.descendants().filter(|node| node.has_tag_name("text"));
        texts.filter_map(|node| node.text()).map(String::from).collect::<Vec<_>>()
    };
    for engine in ["astar", "idastar", "greedy", "beam", "dfs"] {
        let texts = tree(&format!("--set start=123/456/.78 --engine {engine}"));
        let figures = if matches!(engine, "greedy") { "g 0, h 2, f 2" } else { "g 1, h 1" };
        for wanted in ["1. start", "123/456/7.8", "slide(8, left)", figures] {
            assert!(texts.iter().any(|text| text.contains(wanted)), "{engine} {wanted}: {texts:?}");
        }
    }
    assert!(tree("--engine bfs")[1].starts_with("bfs: the first 30"));
    folder.puz("run eight.puz --engine ga --svg-search t.svg").exits(2).tells("no search tree");
    folder.puz("run queens.puz --svg-search t.svg").exits(2).tells("only a move puzzle");
    folder.puz("run eight.puz --svg t.svg --svg-search ./t.svg").exits(2).tells("the same file");
    folder.puz("run eight.puz --svg-search eight.puz").exits(2).tells("would overwrite");
}
