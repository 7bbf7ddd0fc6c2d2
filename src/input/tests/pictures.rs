//! Pictures on lines, in blocks and in spreadsheets.

use super::*;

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
    let numbered = |row: &dyn Fn(&str) -> String, first: usize, gap: &str| {
        written(sudoku, row).iter().zip(first..).map(|(row, number)| format!("{number}{gap}{row}")).join("\n")
    };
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
        ("a title", format!("Board 01\n{}", lines(&str::to_owned))),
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
        ("a header", format!("A,B,C,D,E,F,G,H,I\n{}", lines(&|row| cells(row, ",")))),
        ("a header and an index", format!(",0,1,2,3,4,5,6,7,8\n{}", numbered(&|row| cells(row, ","), 0, ","))),
        ("numbered rows", numbered(&str::to_owned, 1, ": ")),
        ("rows with bare numbers", numbered(&|row| boxes(row, " ", " "), 1, "  ")),
        ("a size", format!("9 9\n{}", lines(&str::to_owned))),
        ("a size and a gap", format!("9x9\n\n{}", lines(&|row| boxes(row, " ", " ")))),
        ("a comment as long as a row", format!("#SGazette\n{}", lines(&str::to_owned))),
        ("a number above", format!("17\n{}", lines(&str::to_owned))),
        ("a number before", format!("17. {}", flat(sudoku).chars().join(" "))),
        ("a number and a colon", format!("17:{}", flat(sudoku))),
        ("a number with a sign", format!("#17 {}", flat(sudoku))),
        ("one struck out", format!("{}\n#{}", flat(sudoku), flat(sudoku))),
        ("a solution before", format!("{} {}", "1".repeat(81), flat(sudoku))),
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
            let found = one(&text, SUDOKU);
            assert_eq!((flat(&found.text), &found.doubt), (flat(sudoku), &None), "{form}:\n{text}");
            assert!([1, 9].contains(&found.text.lines().count()), "{form}");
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
    for between in ["Board 02", "========", "; 2", "Title: second"] {
        let text = format!("Board 01\n{}\n{between}\n{}", rows(SUDOKU), rows(OTHER_SUDOKU));
        assert_eq!(many(&text, SUDOKU), expected(12), "{between}");
    }
    let sheet = |sudoku| written(sudoku, |row| cells(row, ",")).join("\n");
    assert_eq!(many(&format!("\n{}\n,,,,,,,,\n{}", sheet(SUDOKU), sheet(OTHER_SUDOKU)), SUDOKU), expected(12));
}

#[test]
fn lines_of_letters_are_not_taken_for_titles() {
    let lot = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM";
    let found = many(&format!("Hardest first\n60 {lot} 2332\n{lot}\n{LOT}"), LOT);
    assert_eq!(found, [(2, lot.into()), (3, lot.into()), (4, LOT.into())]);
    refuses(&format!("{lot}\n{}", &lot[1..]), &pictures(&[LOT], Wanted::Many), 2, "too short");
    assert_eq!(one("Klotski\nxyyz\nxyyz\nwuvt\nwuv", "bAAc/deef").text, "xyyz\nxyyz\nwuvt\nwuv");
    assert_eq!(one("猫犬鳥\n鳥猫犬", EIGHT).text, "猫犬鳥\n鳥猫犬");
    assert_eq!(one("red blue .\n. . .\ntop red .", EIGHT).text, "red blue .\n. . .\ntop red .");
}

#[test]
fn symbols_are_not_taken_for_comments_or_separators() {
    assert_eq!(many("#..\n.#.\n\n# . .\n# # .", GARDEN), [(1, "#../.#.".into()), (4, "#../##.".into())]);
    assert_eq!(many("#..\n...\n\n....\n#...", "..../...."), [(1, "#../...".into()), (4, "..../#...".into())]);
    assert_eq!(one("a,b\n,,;", "a,/;b").text, "a,b\n,,;");
    assert_eq!(one("o,p\nP,q", "ab/cd").text, "o p\nP q");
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
    let squares = "ab.c\nab.c\nab.c\nab.c\n\nab.c\nab.c\nab.c\nab.c";
    refuses(squares, &pictures(&["12/3."], Wanted::Many), 1, "each line could be a puzzle, or each block");
}

#[test]
fn a_guess_is_never_silent() {
    let shifted = written(OTHER_SUDOKU, |row| format!(",{}", cells(row, ","))).join("\n");
    let entry = one(&format!(",,,,,,,,,\n{shifted}"), SUDOKU);
    assert!(flat(&entry.text) == flat(OTHER_SUDOKU) && matches!(entry.doubt, Some(Doubt::Slight(_))), "{entry:?}");
    let stacked = found(&format!("{SUDOKU}/{SUDOKU}").replace('/', "\n"), &pictures(&[SUDOKU], Wanted::Many));
    assert!(matches!(stacked[..], [Found { doubt: Some(Doubt::Slight(_)), .. }]));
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
fn a_bad_line_is_an_entry_of_its_own() {
    let (good, short) = (flat(SUDOKU), &flat(SUDOKU)[1..]);
    let text = format!(
        "# a list\n{good}\n{short}\n\n{short}\n{short}\n\n# {good}\n{good}\n{good}\nno puzzle\n{good}\n3x3:a5b1\n{good}"
    );
    let found = found(&text, &pictures(&[SUDOKU], Wanted::Many));
    let (bad, good): (Vec<_>, Vec<_>) = found.iter().partition(|found| matches!(found.doubt, Some(Doubt::Grave(_))));
    let lines = |found: Vec<&Found>| found.iter().map(|found| found.line).collect_vec();
    assert_eq!((lines(good), lines(bad)), (vec![2, 9, 10, 12, 14], vec![3, 5, 6, 11, 13]));
}

#[test]
fn a_solution_never_stands_in_for_its_puzzle() {
    let (quiz, solution, reading) = (flat(SUDOKU), "1".repeat(81), pictures(&[SUDOKU], Wanted::Many));
    refuses(&format!("{} {solution}", &quiz[9..]), &reading, 1, "72 symbols");
    refuses(&format!("{quiz} {solution}\n{solution}"), &reading, 2, "looks like a solution");
    refuses(&format!("{quiz} {}", flat(OTHER_SUDOKU)), &reading, 1, "--column");
}

#[test]
fn lines_that_could_be_one_picture_are_read_only_when_told() {
    let (text, reading) = ("1...........2.3.\n12343412214343..\n.2.43.1.2.4..3.1", pictures(&[SUDOKU], Wanted::Many));
    refuses(text, &reading, 1, "3 by 16, or a 4 by 4 puzzle on each line");
    assert_eq!(found_as(text, Format::Lines, &reading)[1].text, "1234/3412/2143/43..");
    assert_eq!(found_as(text, Format::Blocks, &reading)[0].text, text);

    let (text, reading) = ("7 1 2 3 4 5 6 7 8 0\n3 1 2 3 4 5 6 7 0 8", pictures(&[EIGHT], Wanted::Many));
    refuses(text, &reading, 1, "10 symbols where 9 belong");
    assert_eq!(found_as(text, Format::Lines, &reading)[1].text, "1 2 3 4 5 6 7 0 8");
}

#[test]
fn a_size_line_has_to_fit() {
    let reading = pictures(&[GARDEN], Wanted::Many);
    refuses("3 3\n...\n.1.", &reading, 1, "the size is 3 by 3, but 2 rows of 3 follow");
    refuses("1 3\n...\n\n4 4", &reading, 4, "no picture follows");
    assert_eq!(many("1 3\n1.2\n3 2\n...\n.1.", GARDEN), [(2, "1.2/".into()), (4, ".../.1.".into())]);
    assert_eq!(many("1 2\n3 .\n4 5", GARDEN), [(1, "12/3./45".into())]);
}

#[test]
fn declared_symbols_tell_comments_from_rows() {
    let allowed = Some((1..10).map(Value::Int).chain([Value::text(".")]).collect());
    let reading = Reading::of(Parameter { allowed, ..Parameter::like(example(SUDOKU)) }, Wanted::One);
    let rows = SUDOKU.replace('/', "\n");
    for comment in ["#20261225", "#B25-12-26", "Wednesday", "; 1234567"] {
        assert_eq!(texts(&format!("{comment}\n{rows}"), &reading), [rows.as_str()], "{comment}");
    }
    assert_eq!(texts(&format!("{}\n{}", "#".repeat(81), flat(SUDOKU)), &reading), [flat(SUDOKU)]);
    assert_eq!(texts("#x....\n12....\n......", &reading), ["#x....\n12....\n......"]);
}

/// A picture of the size, in which the symbols of `GARDEN` are mostly blanks.
fn garden(random: &mut Random, rows: usize, cols: usize) -> Vec<Vec<&'static str>> {
    (0..rows).map(|_| (0..cols).map(|_| *[".", ".", "1", "2", "S"].choose(random).unwrap()).collect()).collect()
}

#[test]
fn random_stacks_come_back() {
    let mut random = Random::seed_from_u64(1);
    for _ in 0..300 {
        let (count, has_sizes, gap) =
            (random.random_range(1..=3), random.random(), *["", " "].choose(&mut random).unwrap());
        let within = *["\n", "\n\n"].choose(&mut random).unwrap();
        let (mut text, mut expected) = (String::new(), Vec::new());
        for number in 0..random.random_range(1..5) {
            let (rows, cols) = if has_sizes { (random.random_range(2..9), random.random_range(3..9)) } else { (5, 6) };
            let stack = (0..count).map(|_| garden(&mut random, rows, cols).iter().map(|row| row.join(gap)).join("\n"));
            let stack = stack.collect_vec();
            let size = if has_sizes { format!("{rows} {cols}\n") } else { String::new() };
            text += &format!("// Garden {number}\n{size}{}\n", stack.join(within));
            expected.push(stack.join(" & "));
        }
        assert_eq!(texts(&text, &pictures(&vec![GARDEN; count], Wanted::Many)), expected, "{text}");
    }
}

#[test]
fn stacks_may_be_side_by_side_or_written_in_two_ways() {
    let reading = pictures(&["9../.../...", "aab/ccb/ddd"], Wanted::One);
    assert_eq!(texts("1 . a b\n. 2 a b", &reading), ["1 .\n. 2 & a b\na b"]);
    assert_eq!(texts("12 . .\n. . 3\nwxx\nwyz", &reading), ["12 . .\n. . 3 & wxx\nwyz"]);
    refuses("1.\n..\nab", &reading, 1, "3 rows are not 2 pictures");
}

#[test]
fn a_file_far_longer_than_its_sample_is_read_alike() {
    let rows = SUDOKU.replace('/', "\n");
    let sheet = written(SUDOKU, |row| cells(row, ",")).join("\n");
    let forms = [flat(SUDOKU), format!("Board 01\n{rows}"), format!("{rows}\n========"), format!("9 9\n{rows}")];
    for form in forms.into_iter().chain([format!("{sheet}\n,,,,,,,,"), format!("Easter\n{}", flat(SUDOKU))]) {
        let copies = 10_000 / form.lines().count();
        let found = many(&format!("{form}\n").repeat(copies), SUDOKU);
        assert!(found.len() == copies && found.iter().all(|(_, text)| flat(text) == flat(SUDOKU)), "{form}");
    }
    refuses(&"1.\n".repeat(300_000), &pictures(&[SUDOKU], Wanted::Many), 1, "100,000 lines");
}
