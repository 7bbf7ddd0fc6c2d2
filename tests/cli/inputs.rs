//! Files as people have them.

use itertools::Itertools;
use serde_json::json;

use crate::folder;

const SUDOKU: &str = "........./.....3..1/.6..47.../.....4.2./.8.36..../.5.8...4./.3...6.85/.....1.7./1..5....6";

/// The same text as other editors and shells would save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let spaced = text.replace(' ', "\u{a0}").replace('\n', " \t\n");
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![windows.into(), utf16, text.trim_end().into(), spaced.into(), format!("\n\n{text}\n\n").into()]
}

#[test]
fn a_program_and_its_golden_file_may_be_saved_in_any_way() {
    let folder = folder::with(&["slitherlink"]);
    let (program, output) = (folder.read("slitherlink.puz"), folder.puz("run slitherlink.puz").exits(0).out);
    let curly = program.replace("\"clues\"", "“clues”").into_bytes();
    for (program, golden) in savings(&program).into_iter().chain([curly]).zip(savings(&output).into_iter().cycle()) {
        folder.write("my puzzles/é 1.puz", program);
        folder.write("my puzzles/é 1.golden", golden);
        folder.puz("test 'my puzzles'").exits(0).says("golden file");
    }
}

#[test]
fn a_picture_may_be_typed_or_saved_in_any_way() {
    let folder = folder::with(&["sudoku"]);
    let expected = folder.puz("run sudoku.puz").exits(0).out;
    let (rows, line) = (SUDOKU.replace('/', "\n") + "\n", SUDOKU.replace('/', ""));
    for typed in [SUDOKU, &rows, &line, &line.replace('.', "0")] {
        folder.puz(&format!("run sudoku.puz --set 'given={typed}'")).prints(&expected);
    }
    let sheet = |delimiter| rows.lines().map(|row| row.chars().join(delimiter).replace('.', "") + "\n").join("");
    for saved in
        [&rows, &sheet(","), &sheet(";")].into_iter().flat_map(|text| savings(text)).chain([sheet("\t").into()])
    {
        folder.write("my board.txt", saved);
        folder.puz("run sudoku.puz --set 'given=@my board.txt'").prints(&expected);
    }
    folder.puz_reading("run sudoku.puz --set given=@-", &rows).prints(&expected);
}

#[test]
fn a_bad_entry_is_reported_with_its_line_and_the_rest_still_run() {
    let folder = folder::with(&["sudoku"]);
    let line = SUDOKU.replace('/', "");
    folder.write("many.txt", format!("# hard ones\n{line}\n{}\n{}\n\n{line}\n", &line[1..], line.replace('7', "x")));
    let ran = folder.puz("run sudoku.puz --each given=@many.txt --json").exits(2);
    let ran = ran.tells("many.txt, line 3").tells("many.txt, line 4").tells("2 unique, 2 with mistakes");
    assert_eq!(ran.column("line"), json!([2, 6]));
}

#[test]
fn a_collection_is_not_taken_for_one_puzzle() {
    let folder = folder::with(&["sudoku"]);
    folder.write("many.txt", format!("{SUDOKU}\n{SUDOKU}\n"));
    folder.puz("run sudoku.puz --set given=@many.txt").exits(2).tells("holds 2 puzzles").tells("--each");
}

#[test]
fn sokoban_and_rush_hour_collections_run() {
    let folder = folder::with(&["sokoban", "rush-hour"]);
    folder
        .write("two.sok", "; mine\n\n#####\n#@$.#\n#####\nTitle: One\n\n  ####\n###  #\n#@$ .#\n######\nTitle: Two\n");
    assert_eq!(folder.puz("run sokoban.puz --each level=@two.sok --json").exits(0).column("value"), json!(["1", "2"]));
    folder.write("lots.txt", "ooooooooooooAAoooooooooooooooooooooo\n02 ooooooooooBoAAooBooooooooooooooooooo 14\n");
    assert_eq!(folder.puz("run rush-hour.puz --each lot=@lots.txt --json").exits(0).column("value"), json!(["1", "2"]));
}

#[cfg(unix)]
#[test]
fn a_tilde_is_the_home_folder() {
    let folder = folder::with(&["queens"]);
    folder.write("home/size.txt", "6");
    let output = folder.command("run queens.puz --set n=@~/size.txt").env("HOME", folder.path("home")).output();
    folder::Ran::from(output.unwrap()).prints("counted: 4 solutions\n");
}

#[test]
fn what_is_no_text_is_refused() {
    let folder = folder::with(&["sudoku"]);
    folder.write("book.xlsx", b"PK\x03\x04");
    folder.write("empty.txt", "\n");
    folder.puz("run sudoku.puz --set given=@book.xlsx").exits(2).tells("save the sheet as CSV");
    folder.puz("run sudoku.puz --each given=@empty.txt").exits(2).tells("holds no value");
    folder.puz("run .").exits(2).tells("it is a folder");
}

#[test]
fn used_files_are_found_from_the_file_that_uses_them() {
    let folder = folder::with(&[]);
    folder.write("a/top.puz", "use \"b/middle.puz\"\ncount");
    folder.write("a/b/middle.puz", "use \"../bottom.puz\"");
    folder.write("a/bottom.puz", "var x: 1..7");
    folder.puz("run a/top.puz").prints("counted: 7 solutions\n");
    folder.write("a/bottom.puz", "use \"./top.puz\"");
    folder.puz("run a/top.puz").exits(2).tells("itself");
}
