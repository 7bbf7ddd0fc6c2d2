//! Files of each format, from the flag to the verdict; and the files that must get none.

use serde_json::json;

use crate::folder::{self, Ran};

const QUIZ: &str = "530070000600195000098000060800060003400803001700020006060000280000419005000080079";
const SOLUTION: &str = "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

const GRAPH: &str = "param wires = [(1, 2)]
var colour[1..max(max(a, b) for (a, b) in wires)]: 1..3
rule for (a, b) in wires: colour[a] != colour[b]
count";

/// Runs a bundled puzzle with a file called `in`.
fn run(puzzle: &str, flags: &str, text: &str) -> Ran {
    let folder = folder::with(&[puzzle]);
    folder.write("in", text);
    folder.puz(&format!("run {puzzle}.puz {flags} --json"))
}

#[track_caller]
fn refused(ran: Ran, line: usize, cause: &str) -> Ran {
    ran.exits(2).prints("").tells(&format!("in, line {line}: {cause}"))
}

fn rows(text: &str, gap: &str) -> String {
    let row = |at: usize| text[9 * at..][..9].chars().map(String::from).collect::<Vec<_>>().join(gap) + "\n";
    (0..9).map(row).collect()
}

#[test]
fn a_table_gives_its_puzzles_and_never_their_solutions() {
    let each = |text: String| run("sudoku", "--each given=@in", &text);
    refused(each(format!("quizzes,solutions\n{},{SOLUTION}", &QUIZ[4..])), 2, "the puzzle is too short");
    let open = format!("{}{}", &QUIZ[..27], "0".repeat(54));
    assert_eq!(each(format!("solution,puzzle\n{SOLUTION},{open}")).exits(1).column("status"), json!(["multiple"]));
    assert_eq!(each(format!("puzzle,level,day\n{QUIZ},easy,1\n,,\n,,\n")).exits(0).column("line"), json!([2]));

    let two = format!("before,after\n{open},{QUIZ}");
    refused(each(two.clone()), 1, "the columns `before`, `after`").tells("--column");
    for column in ["after", "2", "given=after"] {
        run("sudoku", &format!("--each given=@in --column {column}"), &two).exits(0);
    }
}

#[test]
fn a_header_or_a_comment_is_no_row() {
    for text in
        [format!("A,B,C,D,E,F,G,H,I\n{}", rows(QUIZ, ",")), format!("#B25-12-2026\n#SGazette\n{}", rows(QUIZ, ""))]
    {
        assert_eq!(run("sudoku", "--set given=@in", &text).exits(0).column("status"), json!(["unique"]));
    }
}

#[test]
fn lines_of_another_size_are_not_one_picture() {
    let minis = "1...........2.3.\n12343412214343..\n";
    refused(run("sudoku", "--set box=2 --each given=@in", minis), 1, "this is one puzzle of 2 by 16, or a 4 by 4");
    let told = run("sudoku", "--set box=2 --each given=@in --format lines", minis);
    assert_eq!(told.column("status"), json!(["multiple", "unique"]));
    run("sudoku", &format!("--set given={}", &QUIZ[1..]), "").exits(2).tells("too short");
}

#[test]
fn a_first_column_may_number_the_lines() {
    let ran = run("eight", "--each start=@in", " 1  1 2 3 4 5 6 7 0 8\n 2  1 2 3 4 5 6 0 7 8\n");
    assert_eq!(ran.exits(0).column("value"), json!(["1", "2"]));
}

#[test]
fn a_foreign_symbol_is_an_error_at_its_place() {
    let masyu = run("masyu", "--set pearl=@in", "......\n.o...w\n..w...\n");
    refused(masyu, 2, "`w` is not a symbol of `pearl`").tells("[in:2:6]").tells("`.`, `o`, `*`");
    refused(run("eight", "--set start=@in", "1 2 3\n4 5 6\n7 _ 8"), 3, "`_` is not a symbol").tells("[in:3:3]");
    refused(run("eight", "--set start=@in", "Mine,,\n1,2,3\n4,,6\n7,x,8"), 4, "`x` is not a symbol").tells("[in:4:3]");
    run("sudoku", "--set box=2", "").exits(2).tells("`6` is not a symbol of `given`").tells("`0` to `4`");
}

#[test]
fn every_bundled_picture_declares_its_symbols() {
    let mut checked = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for line in text.lines().filter(|line| line.starts_with("param") && line.ends_with('=')) {
            assert!(line.contains(" of "), "{line}");
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn sokoban_levels_come_as_xml_under_titles_and_in_letters() {
    let values = |text: &str| run("sokoban", "--each level=@in", text).exits(0).column("value");
    let xml = "<?xml version=\"1.0\"?>\n<SokobanLevels>\n<Level>\n<L>#####</L>\n<L>#@$.#</L>\n<L>#####</L>\n</Level>\n";
    assert_eq!(values(&format!("{xml}</SokobanLevels>")), json!(["1"]));
    assert_eq!(values("#####\n#@$.#\n#####\n\nNo. 2 (#7)\n\n######\n#p-b.#\n######\n"), json!(["1", "2"]));
}

#[test]
fn a_value_may_begin_with_an_at_sign_and_a_picture_may_be_one_row() {
    let ran = run("sokoban", "--set level=@@$./", "").exits(0);
    assert_eq!((ran.column("value"), ran.err.as_str()), (json!(["1"]), ""));
    run("sokoban", "--set level=@$.", "").exits(2).tells("`@@`");
    let folder = folder::with_program("param p =\n | 1 2\n | 3 4\ngrid like p\nvar x: [size(rows)]\nmaximize x");
    let heights =
        ["1 2 3 4", "1 2 3 4/"].map(|row| folder.puz(&format!("run p.puz --set 'p={row}' --json")).column("value"));
    assert_eq!(heights, [json!(["2"]), json!(["1"])]);
}

#[test]
fn a_game_id_is_named_and_not_solved() {
    let id = "5x5t0:a2b3a1c22b0a3c12a";
    refused(run("slitherlink", "--set clue=@in", id), 1, "this is a game ID of Tatham's collection");
    run("slitherlink", &format!("--set clue={id}"), "").exits(2).tells("Tatham");
}

#[test]
fn a_graph_is_a_list_of_pairs() {
    let folder = folder::with_program(GRAPH);
    for text in ["1 2\n2 3\n3 1\n", "c a triangle\np edge 3 3\ne 1 2\ne 2 3\ne 3 1\n", "source,target\n1,2\n2,3\n3,1"] {
        folder.write("in", text);
        folder.puz("run p.puz --set wires=@in").prints("counted: 6 solutions\n");
    }
}

#[test]
fn a_clue_of_0_is_an_empty_line() {
    let tiny = "width 2\nheight 2\n\nrows\n1\n0\n\ncolumns\n0\n1\n";
    for flags in ["across,downward=@in", "downward,across=@in", "@in", "across=[[1],[0]] --set downward=[[0],[1]]"] {
        let answer = run("nonogram", &format!("--set {flags}"), tiny).exits(0).object();
        assert_eq!(answer["solutions"][0]["board"], json!([[".", "#"], [".", "."]]));
    }
}

#[test]
fn a_file_may_name_its_parameters() {
    for text in ["discs,pegs\n5,3\n5,4\n", "{\"discs\": 5, \"pegs\": 3}\n{\"pegs\": 4, \"discs\": 5}\n"] {
        assert_eq!(run("hanoi", "--each @in", text).exits(0).column("value"), json!(["31", "13"]));
        run("hanoi", "--each @in --set pegs=3", text).exits(2).tells("`pegs` is given twice");
    }
    assert_eq!(run("hanoi", "--each pegs,discs=@in", "3,2\n3,3").exits(0).column("value"), json!(["3", "7"]));
    let printed = run("hanoi", "--each discs=2..3 --set pegs=3", "").out;
    assert_eq!(run("hanoi", "--each @in", &printed).exits(0).column("value"), json!(["3", "7"]));
}

#[test]
fn flags_about_files_need_one() {
    run("hanoi", "--format table", "").exits(2).tells("there is none");
    run("hanoi", "--each discs=@in --format excel", "1").exits(2).tells("no format is called `excel`");
    run("hanoi", "--each discs=@in --format sok", "1").exits(2).tells("for parameters that are pictures");
    run("hanoi", "--each discs=@in --each pegs=@in --column 1", "3").exits(2).tells("say which");
}

/// pzprjs wrote these URLs, for the bundled puzzles as they stand.
#[test]
fn the_url_of_a_bundled_puzzle_gives_its_solution() {
    let urls = [
        ("akari", "board", "akari/7/7/l0.8bi.h.obci61..l"),
        ("battleships", "across,downward", "battleship/6/6/123130202303zv//c"),
        ("fillomino", "given", "fillomino/5/5/h4j5j43i24h34h"),
        ("hashi", "map", "hashi/7/7/3g4h2q2h3h3g3h3k3j2h2g4i4"),
        ("kakuro", "clue", "kakuro/4/4/l7-E-r.-9lD68jE"),
        ("masyu", "pearl", "mashu/6/5/093110j300"),
        (
            "nonogram",
            "across,downward",
            "nonogram/10/10/412h11i111h215h311h24i13i1111111i13i13i1112g1111125i1311g11i41i42i111h111h",
        ),
        ("nurikabe", "clue", "nurikabe/7/7/h2m5r3n5i1j1m"),
        ("shikaku", "clue", "shikaku/6/6/k2g4g84g4j4g4r6i"),
        ("skyscrapers", "clue", "skyscrapers/5/5/l33g3g2g3g3g3h"),
        ("slitherlink", "clue", "slither/10/10/bg17cbdiai832621112cgcdhdgb6bh27722bkb111cg2637888d"),
        ("star-battle", "map", "starbattle/7/7/1/ipl1ko2100jem0fo00"),
        ("sudoku", "given", "sudoku/9/9/t3h1g6h47n4g2h8g36k5g8i4h3i6g85k1g7g1h5j6"),
        ("tents", "field", "tents/6/6/112021202030o3341425"),
        ("cave", "clue", "cave/6/6/i4j5h3h3r7g77i5g"),
        ("heyawake", "clue", "heyawake/6/6/9999aa0fg3u0g12031g0"),
        ("hitori", "number", "hitori/5/5/3321422355451433542152233"),
        ("kurodoko", "given", "kurodoko/4/4/g4g3j4m"),
        ("lits", "room", "lits/6/6/2kullhi3q806"),
        ("norinori", "room", "norinori/6/6/11aech03nc6u"),
        ("numberlink", "given", "numlin/5/5/12g34i4h2i1g56g5g6g3"),
        ("yajilin", "clue", "yajilin/6/6/g4122f21d21h11c3111a"),
        ("yin-yang", "given", "yinyang/6/6/c9062pfcb1o7"),
    ];
    for (puzzle, names, url) in urls {
        let own = run(puzzle, "", "").object();
        let read = run(puzzle, &format!("--set {names}=https://puzz.link/p?{url}"), "").exits(0).object();
        let part = if own["solutions"][0]["vars"] == json!({}) { "board" } else { "vars" };
        let [read, own] = [&read, &own].map(|answer| (&answer["status"], &answer["solutions"][0][part]));
        assert_eq!(read, own, "{puzzle}");
    }
}

#[test]
fn a_url_sets_the_parameters_that_go_with_it() {
    let minis = "https://puzz.link/p?sudoku/4/4/12343412214343h\nhttps://puzz.link/p?sudoku/4/4/1234";
    let ran = run("sudoku", "--each given=@in", minis).exits(2).tells("line 2: this URL ends too soon");
    assert_eq!((ran.column("status"), &ran.object()["params"]["box"]), (json!(["unique"]), &json!(2)));
    // Only their hints make these two unique.
    for (puzzle, url, hints, board) in [
        (
            "skyscrapers",
            "skyscrapers/2/2/n",
            "g1h",
            json!([["-", "-", "-", "-"], ["-", "2", "1", "-"], ["-", "1", "2", "-"], ["-", "-", "-", "-"]]),
        ),
        ("battleships", "battleship/2/2/j", "g1h/1/21o", json!([[".", "#"], [".", "#"]])),
    ] {
        let answer = run(puzzle, "--set @in", &format!("https://puzz.link/p?{url}{hints}")).exits(0).object();
        assert_eq!(answer["solutions"][0]["board"], board);
    }
}
