//! Hexagons, triangles and cubes, as they are written, printed and read back.

use serde_json::json;

use crate::folder::{self, Folder};

fn with(text: &str) -> Folder {
    let folder = folder::with(&[]);
    folder.write("a.puz", text);
    folder
}

/// As JSON gives it.
fn value(grid: &str, expression: &str) -> serde_json::Value {
    let folder = with(&format!("grid {grid}\nvar x: [{expression}]"));
    folder.puz("run a.puz --json").object()["solutions"][0]["vars"]["x"].clone()
}

#[test]
fn hexagons_have_six_directions_that_add() {
    let of = |expression| value("hexagon 2 of hexagons", expression);
    assert_eq!(of("neighbors(cell(2, 2))"), json!(["r2c1", "r2c3", "r1c2", "r1c3", "r3c2", "r3c3"]));
    assert_eq!(of("(cell(3, 3) - cell(1, 2), up_left + right, -left)"), json!(["dir(2, 0)", "up_right", "right"]));
    assert_eq!(of("[size(line) for line in lines]"), json!([2, 3, 2, 3, 2, 2, 2, 3, 2]));
    assert_eq!(of("(size(corners), size(edges), distance(cell(1, 2), cell(3, 2)))"), json!([24, 30, 2]));
    assert_eq!(of("first(sides(cell(1, 2)))"), json!(["corner(1, 4)", "corner(2, 3)"]));
}

#[test]
fn a_step_through_the_tip_of_a_triangle_has_no_way_back() {
    let of = |expression| value("3 by 3 of triangles", expression);
    assert_eq!(of("neighbors(cell(2, 2))"), json!(["r3c2", "r2c1", "r2c3"]));
    assert_eq!(of("[cell(2, 2) + up + d in cells for d in dirs]"), json!([false, false, false, false]));
    assert_eq!(of("distance(cell(1, 2), cell(2, 2))"), json!(3));
}

#[test]
fn cubes_are_read_layer_by_layer() {
    let of = |expression| value("like \"ab/c#//d./..\", without \"#\"", expression);
    assert_eq!(
        of("(cells[4], cells[4].layer, cells[4] - cells[1], 2 * back)"),
        json!(["r1c1l2", 2, "back", "dir(0, 0, 2)"])
    );
    assert_eq!(of("[size(layer) for layer in layers]"), json!([3, 4]));
    assert_eq!(of("(find(\"ab//.b\", \"b\"), \"ab//cd\"[1, 1, 2])"), json!([["r1c2l1", "r1c2l2"], "c"]));
}

#[test]
fn a_cell_above_the_grid_is_one_of_its_cells() {
    for (start, grid) in [("cell(1, 1, 2)", "like map"), ("cell(2, 1)", "2 by 2 of hexagons")] {
        let text = format!(
            "param start = {start}\nparam map = \"..//..\"\ngrid {grid}\nvar at: cells\nrule at == start\ncount"
        );
        assert_eq!(with(&text).puz("run a.puz --json").object()["value"], "1");
    }
}

#[test]
fn hexagon_and_triangle_are_names_before_by() {
    let folder = with("param hexagon = 2\nfn triangle(n) = n + 1\ngrid hexagon by triangle(2)\nvar at: cells\ncount");
    assert_eq!(folder.puz("run a.puz --json").object()["value"], "6");
}

#[test]
fn what_has_no_meaning_on_a_board_says_what_to_use() {
    let cases = [
        ("2 by 2 of hexagons", "let x = cols", "use `lines`"),
        ("2 by 2 of hexagons", "let x = up", "`up_left`"),
        ("2 by 2 of hexagons", "piece p\nrule p.width == 1", "use `.cells`"),
        ("2 by 2 of hexagons", "let x = corner(1, 1)", "`sides(c)`"),
        ("2 by 2 of hexagons, wrap cols", "", "add them to `links`"),
        ("2 by 2 of triangles", "let x = ray(cell(1, 1), left)", "use `lines`"),
        ("2 by 2 of triangles", "let x = left + left", "one step at a time"),
        ("2 by 2 of triangles", "piece p: at cell(1, 1)\nmove m { shift p by left }", "use `remove` and `place`"),
        ("2 by 2 of triangles", "var d: dirs\ncount up to symmetry", "a neighbouring cell"),
        ("2 by 2 by 2", "let x = edges", "use `links`"),
        ("2 by 2 by 2", "let x = dirs8", "use `dirs`"),
        ("2 by 2 by 2", "let x = cell(1, 1)", "`cell(row, col, layer)`"),
        ("2 by 2 by 2 of hexagons", "", "has no layers"),
        ("2 by 2", "let x = front", "`up`, `down`"),
        ("2 by 2", "piece p: shape \"#//#\"", "needs a grid of cubes"),
        ("like \"ab/cd//ef\"", "", "layer 2 has a height of 1, not 2"),
    ];
    for (grid, rest, advice) in cases {
        let ran = with(&format!("grid {grid}\n{rest}")).puz("check a.puz").exits(2);
        assert!(ran.err.contains(advice), "{grid}: {rest}\n{}", ran.err);
    }
    let early = with("let ways = dirs\ngrid 2 by 2 of hexagons").puz("check a.puz").exits(2);
    assert!(early.err.contains("move the `grid` line up"), "{}", early.err);
}

#[test]
fn layers_come_from_files_in_every_spelling() {
    let folder = with("param map =\n  | ..\n  | ..\n  |\n  | ..\n  | ..\ngrid like map\nvar x: cells\nshow c: map[c]");
    let spellings =
        ["ab/cd//ef/gh", "a b / c d // e f / g h // a remark", "abcdefgh", "ab\ncd\n//\nef\ngh", "ab\ncd\n\nef\ngh"];
    for text in spellings {
        folder.write("map.txt", format!("{text}\n"));
        let run = folder.puz("run a.puz --json --set map=@map.txt").object();
        assert_eq!(run["solutions"][0]["board"], json!([["a", "b"], ["c", "d"], ["e", "f"], ["g", "h"]]), "{text}");
    }
}

#[test]
fn the_terminal_draws_the_real_shapes() {
    let shown = |text: &str| with(text).puz("run a.puz");
    shown("grid triangle 2 of hexagons\nvar x[c in cells]: [c.row]\nshow c: x[c]").says("│ 2 │ 2 │\n");
    shown("grid triangle 2 of triangles\nvar x[c in cells]: [c.col]").says("╱2╲3╱4╲\n  ·───·───·");
    let upright = "grid 1 by 1 by 4\npiece d: shape \"##\", turns, copies 2";
    shown(upright).says("layer 1   layer 2").says("│ d›│     │‹d │     │ d›│     │‹d │");
}

#[test]
fn a_solid_is_drawn_piece_by_piece() {
    let folder = folder::with(&["soma"]);
    folder.puz("run soma.puz --query solve --svg a.svg").exits(0);
    let svg = folder.read("a.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> = document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect();
    for wanted in ["layer 3", "piece by piece", "7. "] {
        assert!(texts.iter().any(|text| text.starts_with(wanted)), "{wanted}");
    }
}

#[test]
fn every_board_verifies_its_own_solutions_and_no_spoilt_one() {
    let runs = [
        ("soma", "", "l1", "l2"),
        ("lozenges", "--set n=2", "r1c", "r2c"),
        ("triangle-pegs", "", "up_right", "up_left"),
    ];
    for (name, flags, good, bad) in runs {
        let folder = folder::with(&[name]);
        let json = folder.puz(&format!("run {name}.puz --query solve --json {flags}")).out;
        folder.puz_reading(&format!("verify {name}.puz - {flags}"), &json).exits(0);
        folder.puz_reading(&format!("verify {name}.puz - {flags}"), &json.replacen(good, bad, 1)).exits(1);
    }
    let folder = with("grid 1 by 2 by 2\nvar x[cells]: 1..2\nrule for (a, b) in links: x[a] != x[b]");
    folder.puz_reading("verify a.puz -", "12//21\n").exits(0);
    folder.puz_reading("verify a.puz -", "12//12\n").exits(1);
}
