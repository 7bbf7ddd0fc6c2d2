//! Encodings, expressions, JSON lines and nonograms.

use serde_json::json;

use super::*;

#[test]
fn every_encoding_gives_the_same_text() {
    let decoded = |bytes: &[u8]| decode(bytes.into()).map(|decoded| (decoded.text, decoded.guess.is_some()));
    let utf16 = |text: &str| {
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect_vec())
    };
    let (text, marked) = ("a é\u{a0}日\r\n\rb\u{200b}", "\u{feff}a é\u{a0}日\r\n\rb\u{200b}");
    for bytes in utf16(marked).into_iter().chain([marked.into(), text.into()]) {
        assert_eq!(decoded(&bytes), Ok(("a é 日\n\nb".into(), false)));
    }
    for bytes in utf16("a\r\ncafé").into_iter().chain([b"a\ncaf\xe9".into()]) {
        assert_eq!(decoded(&bytes), Ok(("a\ncafé".into(), true)), "{bytes:?}");
    }
    assert_eq!(decoded(b"puzzle\xa0\x93Go\x94"), Ok(("puzzle “Go”".into(), true)));
    let late = [&b"a".repeat(300_000)[..], b" caf\xe9\n"].concat();
    assert!(decoded(&late).is_ok_and(|(text, _)| text.ends_with("café\n")));
    for bytes in [&b"\x7fELF\x02\x01\x01\0\0\0"[..], b"\xff\xfea\0b", b"PK\x03\x04"] {
        assert!(decoded(bytes).is_err(), "{bytes:?}");
    }
}

#[test]
fn quotes_are_straightened_only_where_they_quote() {
    assert_eq!(straighten("rule “a – b”: x == “c\" – 1 // “d”"), "rule \"a – b\": x == \"c\" - 1 // “d”");
    assert_eq!(straighten("puzzle \"The “best” one\"\nlet a = \"b”"), "puzzle \"The “best” one\"\nlet a = \"b\"");
    assert_eq!(straighten("  | “ ” –"), "  | “ ” –");
}

#[test]
fn other_values_are_expressions() {
    let of = |default: Value, wanted| program(&[("p", default)], 1, wanted);
    let values = texts("# sizes\n4\n\n[1, // (\n\"]\"]\n5 ", &of(Value::Int(1), Wanted::Many));
    assert_eq!(values, ["4", "[1, // (\n\"]\"]", "5"]);
    assert_eq!(texts("[1\n2\n3", &of(Value::Int(1), Wanted::Many)), ["[1", "2", "3"]);
    assert_eq!(texts("1 +\n2\n", &of(Value::Int(1), Wanted::One)), ["1 +\n2"]);
    assert_eq!(texts("#a\"b\n“c”\np,q", &of(Value::text("x"), Wanted::Many)), [r##""#a\"b""##, r#""c""#, r#""p,q""#]);
    assert_eq!(texts("[1, 2]\n[3,\n4]", &lists(Wanted::One)), ["[1, 2] & [3,\n4]"]);
}

#[test]
fn formats_that_are_not_read_are_named() {
    let reading = pictures(&[GARDEN], Wanted::Many);
    for id in
        ["5x5t0:a2b3a1c22b0a3c12a", "3x3#881270", "7:1,0,2,2", "9jdb:a4_5c1", "https://a.example/loopy.html#5x5t0:a2b3"]
    {
        refuses(&format!("// from a friend\n{id}"), &reading, 2, "Tatham");
    }
    assert_eq!(texts("2...#./3...../.#...#", &reading), ["2...#./3...../.#...#"]);
    refuses("pzprv3\nslither\n2\n2\n. .\n. 3", &reading, 1, "pzpr");
    refuses("<html>\n<p>1.2</p>\n</html>", &reading, 3, "no `Level`");
}

#[test]
fn random_json_lines_come_back() {
    let pairs = Value::list([Value::pair(Value::Int(1), Value::Int(2))]);
    let reading = program(&[("size", Value::Int(1)), ("board", example(EIGHT)), ("wires", pairs)], 0, Wanted::Many);
    let mut random = Random::seed_from_u64(1);
    for _ in 0..100 {
        let (size, [a, b, c, d]) = (random.random::<i32>(), random.random::<[u8; 4]>().map(|digit| digit % 10));
        let boards =
            [json!(format!("{a}{b}\n{c}{d}")), json!([[a, b], [c, d]]), json!([format!("{a}{b}"), format!("{c}{d}")])];
        let object = json!({"wires": [[a, b]], "size": size, "board": boards.choose(&mut random)});
        let forms =
            [format!("{object}\n{object}"), format!("{:#}", json!([object, {"status": "solved", "params": object}]))];
        let expected = format!("{size} & {a}{b}\n{c}{d} & [({a}, {b})]");
        assert_eq!(texts(forms.choose(&mut random).unwrap(), &reading), [expected.as_str(); 2]);
    }
    let text = "{\"size\": 1\n{\"size\": 2}\n{\"sise\": 3, \"wires\": []}\n{\"size\": 1.5}\n{\"id\": 1}";
    assert_eq!(found(text, &reading)[1].text, "2");
    for (line, cause) in [(1, "not a JSON object"), (3, "did you mean `size`"), (4, "fractions"), (5, "none of `size`")]
    {
        refuses(text, &reading, line, cause);
    }
}

fn lists(wanted: Wanted) -> Reading {
    program(&[("left", Value::list([])), ("top", Value::list([]))], 2, wanted)
}

#[test]
fn random_nonograms_come_back() {
    let mut random = Random::seed_from_u64(1);
    for _ in 0..200 {
        let (height, width) = (random.random_range(1..6), random.random_range(1..6));
        let cells = (0..height * width).map(|_| random.random_bool(0.4)).collect_vec();
        let runs =
            |line: Vec<bool>| line.split(|filled| !filled).map(<[bool]>::len).filter(|&run| run > 0).collect_vec();
        let rows = cells.chunks(width).map(|row| runs(row.to_vec())).collect_vec();
        let columns =
            (0..width).map(|col| runs(cells.iter().copied().skip(col).step_by(width).collect())).collect_vec();
        let (empty, gap) = (*["0", ""].choose(&mut random).unwrap(), *[",", " ", ", "].choose(&mut random).unwrap());
        let clue =
            |runs: &Vec<usize>| if runs.is_empty() { format!("{empty}\n") } else { runs.iter().join(gap) + "\n" };
        let mut keys = [("rows", &rows), ("columns", &columns)]
            .map(|(key, clues)| format!("{key}\n{}", clues.iter().map(clue).join("")));
        keys.rotate_left(random.random_range(0..2));
        let puzzle = format!("title \"rows\"\nwidth {width}\nheight {height}\n\n{}\ngoal \"1\"\n", keys.join("\n"));
        let expected = format!("{rows:?} & {columns:?}");
        assert_eq!(texts(&format!("{puzzle}====\n{puzzle}"), &lists(Wanted::Many)), [expected.as_str(); 2]);
    }
}

#[test]
fn a_damaged_nonogram_is_refused() {
    let damages = [("1\n1\n1\n", 3, "3 rows follow"), ("1\n\n", 3, "is a clue missing"), ("1\n1a\n", 5, "colour")];
    for (rows, line, cause) in damages {
        refuses(&format!("width 1\nheight 2\nrows\n{rows}columns\n2"), &lists(Wanted::One), line, cause);
    }
    let only_rows = Reading { named: 1, ..lists(Wanted::One) };
    refuses("width 1\nheight 1\nrows\n1\ncolumns\n1", &only_rows, 1, "no parameter takes its part `downward`");
}
