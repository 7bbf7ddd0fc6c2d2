use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

const SUDOKU: &str = "........./.....3..1/.6..47.../.....4.2./.8.36..../.5.8...4./.3...6.85/.....1.7./1..5....6";
const OTHER_SUDOKU: &str = "..43...../......78./.1...6.4./...1.4.../.6.2...../.8....2.1/..9...5../....2..3./.43.9.8..";
const LOT: &str = "GBB.L./GHI.LM/GHIAAM/CCCK.M/..JKDD/EEJFF.";
const EIGHT: &str = "867/254/3.1";
const GARDEN: &str = ".....3/1#..2./.#.S../....../......";
const LEVEL: &str = "#####/#@$.#/#####";

fn read(text: &str, default: &str, symbols: Symbols, wanted: Wanted) -> Vec<FileEntry> {
    entries(text, &Parameter { default: example(default), symbols }, wanted)
}

/// Each entry's line, and its symbols with nothing between them.
fn many(text: &str, default: &str) -> Vec<(usize, String)> {
    let entries = read(text, default, Symbols::Inferred, Wanted::Many);
    assert!(entries.iter().all(|entry| entry.doubt.is_none()), "{entries:?}");
    entries.into_iter().map(|entry| (entry.line, entry.text.replace(' ', "").replace('\n', "/"))).collect()
}

fn one(text: &str, default: &str) -> FileEntry {
    read(text, default, Symbols::Inferred, Wanted::One).into_iter().exactly_one().unwrap()
}

fn flat(picture: &str) -> String {
    picture.replace(['/', ' ', '\n'], "")
}

/// The rows of a picture, each written by `row`.
fn written(picture: &str, row: impl Fn(&str) -> String) -> Vec<String> {
    picture.split('/').map(row).collect()
}

fn cells(row: &str, delimiter: &str) -> String {
    row.chars().map(|c| c.to_string().replace('.', "")).join(delimiter)
}

fn boxes(row: &str, inside: &str, between: &str) -> String {
    row.as_bytes().chunks(3).map(|part| part.iter().map(|&c| c as char).join(inside)).join(between)
}

/// The ways in which people write one sudoku.
fn sudoku_forms(sudoku: &str) -> Vec<(&'static str, String)> {
    let lines = |row: &dyn Fn(&str) -> String| written(sudoku, row).join("\n");
    let bands = |row: &dyn Fn(&str) -> String, rule: &str| {
        written(sudoku, row).chunks(3).map(|band| band.join("\n")).join(rule)
    };
    let framed =
        |row: &dyn Fn(&str) -> String, rule: &str| format!("{rule}\n{}\n{rule}", bands(row, &format!("\n{rule}\n")));
    vec![
        ("one line", flat(sudoku)),
        ("slashes", sudoku.into()),
        ("a rating", format!("{} ED=11.9/1.2/1.2", flat(sudoku))),
        ("a comment", format!("{}\t# very hard", flat(sudoku))),
        ("a name", format!("Easter: {}", flat(sudoku))),
        ("with its solution", format!("quizzes,solutions\n\"{}\",{}", flat(sudoku), "1".repeat(81))),
        ("rows on one line", sudoku.replace('/', " ")),
        ("cells on one line", cells(&flat(sudoku), ",")),
        ("rows", lines(&str::to_owned)),
        ("fenced", format!("```\n{}\n```", lines(&str::to_owned))),
        ("full width", lines(&|row| row.replace('.', "．").replace('3', "３"))),
        ("a title", format!("Grid 01\n{}", lines(&str::to_owned))),
        ("headers", format!("#A Someone\n# 1\n[Puzzle]\n{}", lines(&str::to_owned))),
        ("spaces", lines(&|row| format!("  {} \t", boxes(row, " ", "  ")))),
        ("double spaced", written(sudoku, str::to_owned).join("\n\n")),
        ("groups", bands(&|row| boxes(row, "", " "), "\n\n")),
        ("as in a program", lines(&|row| format!("  | {}", boxes(row, " ", " ")))),
        ("ruled", bands(&|row| boxes(row, " ", " | "), "\n------+-------+------\n")),
        ("ruled tightly", bands(&|row| boxes(row, "", "|"), "\n-----------\n")),
        ("ruled unevenly", bands(&|row| boxes(row, " ", " |"), "\n------+------+------\n")),
        ("framed", framed(&|row| format!("| {} |", boxes(row, " ", " | ")), "+-------+-------+-------+")),
        (
            "framed with blanks",
            framed(&|row| format!("| {} |", boxes(&row.replace('.', " "), " ", " | ")), "+-------+-------+-------+"),
        ),
        ("framed with stars", framed(&|row| format!("|{}|", boxes(row, "", "|")), "*-----------*")),
        ("box drawing", framed(&|row| format!("│ {} │", boxes(row, " ", " │ ")), "├───────┼───────┼───────┤")),
        ("every cell ruled", lines(&|row| format!("| {} |", row.replace('.', " ").chars().join(" | ")))),
        ("commas", lines(&|row| cells(row, ","))),
        ("semicolons", format!("sep=;\n{}", lines(&|row| cells(row, ";")))),
        ("tabs", lines(&|row| cells(row, "\t"))),
        ("quoted cells", lines(&|row| format!("\"{}\"", cells(row, "\",\"")))),
        ("a title cell", format!("My sudoku,,,,,,,,\n{}", lines(&|row| cells(row, ",")))),
        ("a trailing comma", lines(&|row| row.chars().join(",") + ",")),
        (
            "decimals",
            lines(&|row| {
                cells(row, ",").split(',').map(|n| if n.is_empty() { n.into() } else { format!("{n}.0") }).join(",")
            }),
        ),
    ]
}

#[test]
fn every_form_of_a_sudoku_gives_its_symbols() {
    for sudoku in [SUDOKU, OTHER_SUDOKU] {
        for (form, text) in sudoku_forms(sudoku) {
            let entries = read(&text, SUDOKU, Symbols::Inferred, Wanted::One);
            let found = entries.iter().map(|entry| (flat(&entry.text), &entry.doubt)).collect_vec();
            assert_eq!(found, [(flat(sudoku), &None)], "{form}:\n{text}");
            assert!([1, 9].contains(&entries[0].text.lines().count()), "{form}");
        }
    }
}

#[test]
fn every_form_of_a_sudoku_makes_a_collection() {
    for ((form, first), (_, second)) in sudoku_forms(SUDOKU).into_iter().zip(sudoku_forms(OTHER_SUDOKU)) {
        let found = many(&format!("// two puzzles\n{first}\n\n{second}\n"), SUDOKU);
        let found = found.iter().map(|(_, text)| flat(text)).collect_vec();
        assert_eq!(found, [flat(SUDOKU), flat(OTHER_SUDOKU)], "{form}");
    }
}

#[test]
fn titles_and_empty_rows_part_blocks() {
    let rows = |sudoku: &str| sudoku.replace('/', "\n");
    let expected = |second| vec![(2, SUDOKU.to_owned()), (second, OTHER_SUDOKU.to_owned())];
    for between in ["Grid 02", "========", "; 2", "Title: second"] {
        let text = format!("Grid 01\n{}\n{between}\n{}", rows(SUDOKU), rows(OTHER_SUDOKU));
        assert_eq!(many(&text, SUDOKU), expected(12), "{between}");
    }
    let sheet = |sudoku| written(sudoku, |row| cells(row, ",")).join("\n");
    assert_eq!(many(&format!("\n{}\n,,,,,,,,\n{}", sheet(SUDOKU), sheet(OTHER_SUDOKU)), SUDOKU), expected(12));
}

#[test]
fn a_bad_line_is_an_entry_of_its_own() {
    let (good, short) = (flat(SUDOKU), &flat(SUDOKU)[1..]);
    let found =
        many(&format!("# a list\n{good}\n{short}\n\n{short}\n{short}\n\n# {good}\n{good}\n{good}\n{good}"), SUDOKU);
    let lengths = found.iter().map(|(line, text)| (*line, text.len())).collect_vec();
    assert_eq!(lengths, [(2, 81), (3, 80), (5, 80), (6, 80), (9, 81), (10, 81), (11, 81)]);
    let found = many(&format!("{good}\nnot a puzzle\n{good}"), SUDOKU);
    assert_eq!(found.iter().map(|(line, _)| *line).collect_vec(), [1, 2, 3]);
}

#[test]
fn lines_of_letters_are_not_taken_for_titles() {
    let lot = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM";
    let found = many(&format!("Hardest first\n60 {lot} 2332\n{lot}\n{}\n{LOT}", &lot[1..]), LOT);
    assert_eq!(found, [(2, lot.into()), (3, lot.into()), (4, lot[1..].into()), (5, LOT.into())]);
    assert_eq!(one("Klotski\nxyyz\nxyyz\nwuvt\nwuv", "bAAc/deef").text, "xyyz\nxyyz\nwuvt\nwuv");
    assert_eq!(one("猫犬鳥\n鳥猫犬", EIGHT).text, "猫犬鳥\n鳥猫犬");
    assert_eq!(one("red blue .\n. . .\ntop red .", EIGHT).text, "red blue .\n. . .\ntop red .");
}

#[test]
fn symbols_are_not_taken_for_comments_or_separators() {
    assert_eq!(many("#..\n.#.\n\n# . .\n# # .", GARDEN), [(1, "#../.#.".into()), (4, "#../##.".into())]);
    assert_eq!(many("#..\n...\n\n....\n#...", "..../...."), [(1, "#../...".into()), (4, "..../#...".into())]);
    assert_eq!(one("a,b\n,,;", "a,/;b").text, "a,b\n,,;");
    assert_eq!(one(",.,\n.,.", GARDEN).text, ",.,\n.,.");
    assert_eq!(one("1-2\n---\n3-4", EIGHT).text, "1-2\n---\n3-4");
    assert_eq!(one("+-+\n| |\n+-+", "+-/|.").text, "+-+\n| |\n+-+");
}

#[test]
fn small_pictures_may_be_lines_or_blocks() {
    let expected =
        [(1, "123456780".to_owned()), (2, "12345678.".into()), (3, "123456708".into()), (4, "123/456/78.".into())];
    assert_eq!(many("1 2 3 4 5 6 7 8 0\n12345678.\n[1, 2, 3, 4, 5, 6, 7, 0, 8]\n123/456/78.", EIGHT), expected);
    assert_eq!(many("123456789\n123456789\n\n12\n3.", EIGHT), [(1, "123456789/123456789".into()), (4, "12/3.".into())]);
    assert_eq!(one("1234\n567.", "12/3.").text, "1234\n567.");
    let squares = read("ab.c\nab.c\nab.c\nab.c\n\nab.c\nab.c\nab.c\nab.c", "12/3.", Symbols::Inferred, Wanted::Many);
    assert!(matches!(squares[..], [FileEntry { doubt: Some(Doubt::Grave(_)), .. }]));
}

#[test]
fn a_guess_is_never_silent() {
    let shifted = written(OTHER_SUDOKU, |row| format!(",{}", cells(row, ","))).join("\n");
    let entry = one(&format!(",,,,,,,,,\n{shifted}"), SUDOKU);
    assert!(flat(&entry.text) == flat(OTHER_SUDOKU) && matches!(entry.doubt, Some(Doubt::Slight(_))), "{entry:?}");
    let stacked = read(&format!("{SUDOKU}/{SUDOKU}").replace('/', "\n"), SUDOKU, Symbols::Inferred, Wanted::Many);
    assert!(matches!(stacked[..], [FileEntry { doubt: Some(Doubt::Slight(_)), .. }]));
}

#[test]
fn sokoban_collections_give_their_levels() {
    let text = "; A collection\n:: by ::\nTitle: Both\nComment:\n#####\nComment-End:\n\nLevel #1\n  ####\n###  #  \n#@$ .#\n######\n\
                Title: One\nAuthor: Me\n#2\n\n'Two'\n*###\n#+$#\n****\nSolution/Moves\nrRRd\n\n####/#@*#/####\n####/#*@#/####\n";
    let levels = read(text, LEVEL, Symbols::Chars, Wanted::Many);
    let expected = [
        (9, "  ####\n###  #\n#@$ .#\n######"),
        (18, "*###\n#+$#\n****"),
        (24, "####/#@*#/####"),
        (25, "####/#*@#/####"),
    ];
    assert_eq!(levels.iter().map(|level| (level.line, level.text.as_str())).collect_vec(), expected);
    assert_eq!(read("A  b\n  c", LEVEL, Symbols::Chars, Wanted::One)[0].text, "A  b\n  c");
}

#[test]
fn run_lengths_are_expanded() {
    let text = "5#|#@$.#|5#\n2-3#|\n2(#-)@#\n\n4#\n#@*#\n4#\n\n99999(9#)|#\n\n3(#|#";
    let levels = read(text, LEVEL, Symbols::Chars, Wanted::Many);
    let texts = levels.iter().map(|level| level.text.replace('\n', "/")).collect_vec();
    assert_eq!(texts, [LEVEL, "--###/#-#-@#", "####/#@*#/####", "", ""]);
    assert!(levels[3..].iter().all(|level| matches!(level.doubt, Some(Doubt::Grave(_)))));
    assert_eq!(read("####\n#12#\n####", LEVEL, Symbols::Chars, Wanted::One)[0].text, "####\n#12#\n####");
}

#[test]
fn a_sheet_that_is_nearly_empty_keeps_its_size() {
    for picture in ["..../.S../..../....", "#../.../...", "..../.12./.3#./....", "123456/....../......"] {
        for delimiter in [",", ";", "\t"] {
            let entry = one(&written(picture, |row| cells(row, delimiter)).join("\n"), GARDEN);
            assert_eq!(entry.text.replace(' ', "").replace('\n', "/"), picture, "{delimiter:?}");
        }
    }
}

#[test]
fn other_values_are_expressions() {
    let texts = |text, default, wanted| {
        let entries = entries(text, &Parameter { default, symbols: Symbols::Inferred }, wanted);
        entries.into_iter().map(|entry| entry.text).collect_vec()
    };
    let values = texts("# sizes\n4\n\n[1, // (\n\"]\"]\n5 ", Value::Int(1), Wanted::Many);
    assert_eq!(values, ["4", "[1, // (\n\"]\"]", "5"]);
    assert_eq!(texts("1 +\n2\n", Value::Int(1), Wanted::One), ["1 +\n2"]);
    assert_eq!(texts("#a\"b\n“c”", Value::text("x"), Wanted::Many), [r##""#a\"b""##, r#""c""#]);
}

#[test]
fn every_encoding_gives_the_same_text() {
    let text = "a é\u{a0}日\r\n\rb\u{200b}";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2], mark: &str| format!("{mark}{text}").encode_utf16().flat_map(bytes).collect_vec();
    let marked =
        [utf16(u16::to_le_bytes, "\u{feff}"), utf16(u16::to_be_bytes, "\u{feff}"), format!("\u{feff}{text}").into()];
    for bytes in marked.into_iter().chain([utf16(u16::to_le_bytes, ""), utf16(u16::to_be_bytes, ""), text.into()]) {
        assert_eq!(decode(&bytes).map(|decoded| (decoded.text, decoded.guessed_at)), Ok(("a é 日\n\nb".into(), None)));
    }
    let guessed = decode(b"a\ncaf\xe9").map(|decoded| (decoded.text, decoded.guessed_at));
    assert_eq!(guessed, Ok(("a\ncafé".into(), Some(2))));
    for bytes in [&b"\x7fELF\x02\x01\x01\0\0\0"[..], b"\xff\xfea\0b", b"\xff\xfe\0\0a\0\0\0", b"PK\x03\x04"] {
        assert!(decode(bytes).is_err(), "{bytes:?}");
    }
}

#[test]
fn quotes_are_straightened_only_where_they_quote() {
    assert_eq!(straighten("rule “a – b”: x == “c\" – 1 // “d”"), "rule \"a – b\": x == \"c\" - 1 // “d”");
    assert_eq!(straighten("puzzle \"The “best” one\"\nlet a = \"b”"), "puzzle \"The “best” one\"\nlet a = \"b\"");
    assert_eq!(straighten("  | “ ” –"), "  | “ ” –");
}

#[test]
fn no_text_upsets_the_readers() {
    let pieces = [
        "\n", "\n", "\n\n", " ", "\t", ",", ";", "|", "---", "+", "#", "###", "/", "//", ".", "1", "12.", "\"", "é",
        "日", "Title", ":", "Comment:", "(", ")", "9", "[", "\\", "“",
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..2000 {
        let few = pieces.choose_multiple(&mut random, 6).copied().chain(["\n"]).collect_vec();
        let text: String = (0..random.random_range(0..30)).map(|_| *few.choose(&mut random).unwrap()).collect();
        exercise(text.as_bytes());
    }
}
