//! puzz.link URLs. `tests/cli/formats.rs` solves one of each genre.

use super::*;

fn url(puzzle: &str) -> String {
    format!("https://puzz.link/p?{puzzle}")
}

/// For a picture of words that may show these symbols.
fn reading(symbols: &str) -> Reading {
    Reading::of(Parameter { symbols: Symbols::Words, ..Parameter::like(example(symbols)) }, Wanted::Many)
}

fn digit(value: usize) -> char {
    char::from_digit(value as u32, 36).unwrap()
}

/// Numbers as `one` writes them, with a letter from `g` for each run of up to 20 blanks.
fn with_runs(cells: &[Option<usize>], one: impl Fn(usize) -> String) -> String {
    let written = |run: &[Option<usize>]| match run[0] {
        Some(number) => one(number),
        None => run.chunks(20).map(|blanks| digit(15 + blanks.len())).collect(),
    };
    cells.chunk_by(|a, b| a.is_none() && b.is_none()).map(written).collect()
}

fn packed(values: &[usize], base: usize, places: usize) -> String {
    let pack = |values: &[usize]| digit((0..places).fold(0, |sum, at| sum * base + values.get(at).unwrap_or(&0)));
    values.chunks(places).map(pack).collect()
}

#[test]
fn random_cells_come_back() {
    let mut random = Random::seed_from_u64(1);
    for _ in 0..300 {
        let (rows, cols, density) = (random.random_range(2..12), random.random_range(1..12), random.random());
        let mut cells = |most: usize| {
            (0..rows * cols).map(|_| random.random_bool(density).then(|| random.random_range(1..=most))).collect_vec()
        };
        let (large, small, pearls) = (cells(300), cells(4), cells(2));
        let hex = |number: usize| format!("{}{number:x}", ["", "-", "+"][number.ilog(16) as usize]);
        let trits = pearls.iter().map(|pearl| pearl.unwrap_or(0)).collect_vec();
        let cases = [
            ("nurikabe", with_runs(&large, hex), large),
            ("slither", with_runs(&small, hex), small),
            ("mashu", packed(&trits, 3, 3), pearls),
        ];
        for (genre, body, cells) in cases {
            let symbol = |cell: &Option<usize>| match cell {
                Some(pearl) if genre == "mashu" => ["o", "*"][pearl - 1].into(),
                cell => cell.map_or(".".into(), |number| number.to_string()),
            };
            let expected = cells.chunks(cols).map(|row| row.iter().map(symbol).join(" ")).join("\n");
            assert_eq!(texts(&url(&format!("{genre}/{cols}/{rows}/{body}")), &reading("o*")), [expected]);
            refuses(&url(&format!("{genre}/{cols}/{rows}/{}", &body[..body.len() - 1])), &reading("o*"), 1, "cut off");
            refuses(&url(&format!("{genre}/{cols}/{rows}/{body}1")), &reading("o*"), 1, "more than its grid");
        }
    }
}

#[test]
fn random_rooms_come_back() {
    let mut random = Random::seed_from_u64(1);
    let reading = program(&[("stars", Value::Int(1)), ("map", example("ab"))], 0, Wanted::Many);
    for _ in 0..100 {
        // The rooms lie between whole lines, so they are known without a search.
        let mut bands = |count| {
            (0..count)
                .scan(0, |band, at| {
                    *band += usize::from(at > 0 && random.random());
                    Some(*band)
                })
                .collect_vec()
        };
        let (down, across) = (bands(3), bands(3));
        let rooms = down.iter().map(|a| across.iter().map(|b| a * (across[2] + 1) + b + 1).collect_vec()).collect_vec();
        let beside = rooms.iter().flat_map(|row| row.windows(2)).map(|pair| usize::from(pair[0] != pair[1]));
        let below = (3..9).map(|at| usize::from(rooms[at / 3][at % 3] != rooms[at / 3 - 1][at % 3]));
        let body = packed(&beside.collect_vec(), 2, 5) + &packed(&below.collect_vec(), 2, 5);
        let expected = format!("2 & {}", rooms.iter().map(|row| row.iter().join("")).join("\n"));
        assert_eq!(texts(&url(&format!("starbattle/3/3/2/{body}")), &reading), [expected]);
    }
}

#[test]
fn long_numbers_and_blank_arrows_are_read() {
    let reading = Reading::of(Parameter::like(example("1 2")), Wanted::Many);
    assert_eq!(texts(&url("hitori/3/1/z-11."), &reading), ["35 37 ./"]);
    let reading = Reading::of(Parameter::like(example("17w 256s # 0n")), Wanted::Many);
    assert_eq!(texts(&url("yajilin/5/1/811-21000.a10"), &reading), ["17w 256s # . 0n/"]);
    refuses(&url("yajilin/2/1/c"), &reading, 1, "more than its grid");
    refuses(&url("yajilin/2/1/a4"), &reading, 1, "cut off");
}

#[test]
fn urls_are_found_among_titles_but_not_taken_for_the_pictures_that_cite_them() {
    let one = url("slither/3/1/d");
    let list = format!("Mine\n# {one}\n1. [Easy]({one}), {one}.\nhttp://pzv.jp/p.html?slither_edit/3/1/d");
    assert_eq!(texts(&list, &reading("1.")), ["3 . ./"; 3]);
    assert_eq!(texts(&format!("{one}\n3..\n..1"), &pictures(&[GARDEN], Wanted::Many)), ["3..\n..1"]);
}

#[test]
fn a_url_that_would_be_another_puzzle_is_refused() {
    let cases = [
        ("slither/f/3/1/d", "variant"),
        ("slither/v:/3/1/d", "variant"),
        ("slither/99999999999999999999/9/", "too large"),
        ("slither/1001/1000/", "too large"),
        ("slither/3/1/D", "`D` has no meaning"),
        ("tapa/1/1/g", "does not read URLs of `tapa`"),
        ("mashu/3/1/9", "the symbol `o`"),
        ("fillomino/2/1/hg", "walls"),
        ("starbattle/1/1/2/", "`stars`"),
        ("sudoku/6/6/zv", "not square"),
    ];
    for (puzzle, cause) in cases {
        refuses(&url(puzzle), &reading("1."), 1, cause);
    }
    let shikaku = Reading { title: Some("Shikaku".into()), ..reading("1.") };
    refuses(&url("nurikabe/2/1/1g"), &shikaku, 1, "the rules are those of shikaku");
}
