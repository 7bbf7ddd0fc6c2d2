//! What each construct means, with answers worked out by hand.

use crate::model::{EngineName, Expr};
use crate::testing::{self, brute};

/// Each line of `truths` is a constant that must be true under the declarations.
fn assert_true(declarations: &str, truths: &str) {
    for truth in truths.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let holds = |text: String| testing::model(&text).constraints.iter().all(|rule| rule.holds == Expr::TRUE);
        assert!(holds(format!("{declarations}\nrule {truth}")), "{truth}");
        assert!(!holds(format!("{declarations}\nrule not ({truth})")), "{truth}");
    }
}

fn solutions(text: &str) -> usize {
    brute::solutions(&testing::model(text)).len()
}

fn value(text: &str) -> Option<String> {
    let answer = testing::run(&testing::model(text), EngineName::Auto, 1).unwrap();
    answer.outcome.value.map(|value| value.to_string())
}

#[test]
fn numbers_lists_and_text() {
    let truths = r#"
        -7 / 2 == -4 and -7 % 2 == 1 and 7 % -2 == -1
        1 + 2 * 3 == 7 and 2..1 == [] and 3 in 1..3
        2 in (1, 2) and "a" != 1 and none != up and [1] + [2] == [1, 2]
        [a + b for (a, b) in [(1, 2), (3, 4)] if a > 1] == [7]
        min(3, 1, 2) == 1 and max([3, 1]) == 3 and sum([]) == 0 and abs(-2) == 2
        runs([true, true, false, true]) == [2, 1] and count([true, false]) == 1
        symbols("12> a") == [12, ">", "a"] and symbols(7) == [7]
        reverse([1, 2]) == [2, 1] and distinct([1, "1", none]) and not distinct([(1, 2), (1, 2)])
        not (false and [1][2] == 1) and any(1 / x == 1 for x in [1, 0])
        find("08 8/-1 +1", [8, -1]) == [cell(1, 2), cell(2, 1)]
        "12/3x"[cell(2, 1)] == 3 and size("12/3x") == 4 and "x" in "12/3x" and last((1, 2)) == 2
        areas("ab/.a") == [[cell(1, 1), cell(2, 2)], [cell(1, 2)]]"#;
    assert_true("var _x: bool", truths);
    assert_true("let wide =\n  | 1 . .\n  | . . 2\nvar _x: bool", "wide.height == 2 and wide.width == 3");
}

#[test]
fn a_slice_is_assigned_entry_by_entry() {
    let pancakes = |flip: &str| {
        let text = format!("var t[1..5]: 1..5 = [3, 5, 1, 4, 2]\nvar top: 2..5 = 3\n{flip}\ngoal t == 1..5\nexplore");
        testing::run(&testing::model(&text), EngineName::Auto, 1).unwrap().outcome.histogram
    };
    let whole = |k: &str| format!("t = [if i <= {k} then t[{k} + 1 - i] else t[i] for i in 1..5]");
    for (k, rest) in [("k", ""), ("top", "top = k")] {
        let [sliced, whole] = [format!("t[1..{k}] = reverse(t[1..{k}])"), whole(k)]
            .map(|store| pancakes(&format!("move flip(k in 2..5) {{\n{store}\n{rest}\n}}")));
        assert!(whole.as_ref().is_some_and(|depths| depths.len() > 5));
        assert_eq!(sliced, whole, "{k}");
    }
    let filled = "grid 2 by 3\nvar on[cells]: bool = false\nmove fill(r in 1..2) { on[rows[r]] = true }\ngoal all(on)";
    assert_eq!(value(filled).as_deref(), Some("2"));
}

#[test]
fn what_a_loop_does_not_change_is_undefined_only_where_it_is_looked_at() {
    let text = "var d: 0..1\nvar on[1..2]: bool\nrule for i in 1..2: on[i] implies 1 / d <= 1";
    assert_eq!(solutions(text), 4 + 1);
}

#[test]
fn what_a_loop_does_not_change_is_worked_out_once() {
    // Anew in each round, this would pass the limit on steps.
    assert_true("var _x: bool", "count(i <= size([j for j in 1..20000]) for i in 1..20000) == 20000");
}

#[test]
fn a_board_with_a_hole() {
    let truths = "
        size(cells) == 5 and size(positions) == 6 and rows[1] == [cell(1, 1), cell(1, 3)]
        size(diagonals) == 8 and size(links) == 4 and size(pairs(dirs8)) == 6
        windows(1, 2) == [[cell(2, 1), cell(2, 2)], [cell(2, 2), cell(2, 3)]] and size(blocks(2, 1)[2]) == 1
        ray(cell(1, 1), right) == [] and ray(cell(1, 2), down) == [cell(2, 2)]
        size(corners) == 12 and size(edges) == 16 and sides(cell(1, 1))[1] == (corner(1, 1), corner(1, 2))
        link(cell(2, 1), cell(1, 1)) == links[1] and cell(2, 3) - cell(1, 1) == dir(1, 2)
        size(leaps(1, 2)) == 8 and size(leaps(0, 1)) == 4 and -up * 2 + left == dir(2, -1)
        connected(cells) and connected([]) and not connected(rows[1]) and region(cell(1, 2), cells) == []
        path(links, cell(1, 1), cell(1, 3)) and path([], cell(1, 1), cell(1, 1)) and acyclic(links)
        loop(sides(cell(1, 1))) and not loop([]) and degree(links, cell(2, 2)) == 2";
    assert_true("grid like \".#./...\", without \"#\"", truths);
}

#[test]
fn a_board_that_wraps() {
    let truths = "
        cell(1, 4) + right == cell(1, 1) and cell(1, 4) - cell(1, 1) == dir(0, 3)
        distance(cell(1, 1), cell(2, 4)) == 2 and size(ray(cell(1, 2), left)) == 3
        neighbors(cell(1, 1)) == [cell(2, 1), cell(1, 4), cell(1, 2)]
        size(links) == 12 and size(corners) == 8 and size(edges) == 12 and size(windows(1, 2)) == 8
        connected([cell(1, 1), cell(1, 4)])";
    assert_true("grid 2 by 4, wrap rows, wrap cols", truths);
}

#[test]
fn what_is_undefined_for_some_values_breaks_the_rule_there() {
    assert_eq!(solutions("var x: -1..1\nrule 1 / x != 5"), 2);
    assert_eq!(solutions("var x: -1..1\nrule not (1 / x == 5)"), 2);
    assert_eq!(solutions("var x: -1..1\nrule x == 0 or 1 / x != 5"), 3);
    assert_eq!(solutions("var i: 0..3\nrule [5, 6][i] > 0"), 2);
    assert_eq!(solutions("var x: [none, 1]\nrule x + 1 > 0"), 1);
    assert_eq!(solutions("var b[1..2]: bool\nrule min(i for i in 1..2 if b[i]) > 0"), 3);
    assert_eq!(solutions("var x: 0..2\nrule any([x == 0, 2 / x == 1])"), 2);
}

#[test]
fn identical_pieces_and_hidden_variables_count_once() {
    assert_eq!(solutions("grid 1 by 3\npiece p: copies 2"), 3);
    assert_eq!(solutions("grid 1 by 3\npiece p: from \"ab\""), 6);
    assert_eq!(solutions("grid 1 by 3\npiece p: from \"ab\", alike"), 3);
    assert_eq!(solutions("grid 2 by 3\npiece p: shape \"#./#./##\", turns"), 2);
    assert_eq!(solutions("grid 2 by 3\npiece p: shape \"#./#./##\", turns, flips"), 4);
    assert_eq!(solutions("grid 1 by 2, wrap cols\npiece p: shape \"##\""), 1);
    assert_eq!(solutions("grid 1 by 2\npiece p: among [[c, c + right] for c in cells], copies any"), 2);
    assert_eq!(solutions("grid 1 by 2\nrule free(cell(1, 1))\npiece p"), 1);
    assert_eq!(solutions("var x: [1, 1, 2]\nhidden var y: 0..5\nrule y > x"), 2);
    assert_eq!(solutions("var x: 1..0"), 0);
}

#[test]
fn statements_see_each_other_and_stores_do_not() {
    let cost = |moves: &str, goal: &str| value(&format!("var a: 0..9 = 1\nvar b: 0..9 = 2\n{moves}\ngoal {goal}"));
    assert_eq!(cost("move m { a, b = b, a }", "a == 2 and b == 1").unwrap(), "1");
    assert_eq!(cost("move m {\na = b\nb = a + 1\n}", "a == 2 and b == 3").unwrap(), "1");
    assert_eq!(cost("move m { a, a = 5, 6 }", "a == 5"), None);
    assert_eq!(cost("let s = a + b\nmove m {\nlet old = s\na = 3\nb = s + old\n}", "b == 8").unwrap(), "1");
    assert_eq!(cost("fn put(x) {\na = 0\nb = x\n}\nmove m { put(a) }", "b == 1").unwrap(), "1");
    assert_eq!(cost("move m cost a { a = a + 1 }", "a == 4").unwrap(), "6");
    assert_eq!(cost("move m { a = a + 1 }\nrule a != 3", "a == 4"), None);
    assert_eq!(cost("move m { while a < 9 { a = a + b } }", "a == 9").unwrap(), "1");
}

#[test]
fn pieces_move_come_and_go() {
    let states = |text: &str| value(&format!("grid 1 by 4\n{text}\nexplore")).unwrap();
    let two = "piece p: at [cell(1, 1), cell(1, 2)]";
    assert_eq!(states(&format!("{two}\nmove m {{ shift [q for q in p] by right }}")), "3");
    assert_eq!(states(&format!("{two}\nmove m {{ for q in p {{ shift q by right }} }}")), "1");
    assert_eq!(states(&format!("{two}\nmove m(q in p) {{ shift q by 2 * right }}")), "4");
    assert_eq!(states(&format!("{two}\nmove m(q in p) {{\nremove q\nrequire q.cell == none\n}}")), "4");
    assert_eq!(states("piece p\nmove m(c in cells) { place p at c }"), "16");
}

#[test]
fn a_setting_is_read_as_its_default_suggests() {
    let size = |default: &str, given: &str| {
        let grid =
            testing::model_with(&format!("param p = {default}\ngrid like p"), &[("p", given)], None).grid.unwrap();
        (grid.rows, grid.cols)
    };
    assert_eq!(size("\n| 12\n| 34", "4321"), (2, 2));
    assert_eq!(size("\n| 12\n| 34", "1/2/3"), (3, 1));
    assert_eq!(size("\n| 12\n| 34", "\n| 10 2 3\n| 4 5 6\n"), (2, 3));
    assert_eq!(size("\"12/34\"", "123/456"), (2, 3));
}

#[test]
fn a_used_file_gives_way() {
    let model =
        testing::model("puzzle \"Mine\"\nparam n = 2\nuse \"queens.puz\" with n = n + 2\n@engine(transfer)\nsolve");
    assert_eq!((model.title.as_deref(), model.query.name()), (Some("Mine"), "solve"));
    assert_eq!((model.grid.unwrap().rows, model.strategy.engine), (4, EngineName::Transfer));
}
