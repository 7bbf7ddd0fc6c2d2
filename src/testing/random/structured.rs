//! Random arrangements with the structure that the analyses look for: counts that fill each other, sums of different
//! numbers, regions and loops. Each comes with a number to count by or optimise.

use itertools::Itertools;

use super::{Dice, boards};

pub type Writer = fn(&mut Dice) -> (String, String);

const FAMILIES: [Writer; 15] = [
    quotas,
    Dice::tiny,
    sums,
    lines,
    quotas,
    Dice::tiny,
    sums,
    areas,
    packings,
    strips,
    indices,
    results,
    Dice::prefixes,
    Dice::interchangeable_values,
    Dice::interchangeable_indices,
];

/// The families take turns.
pub fn puzzle(seed: u64) -> (String, String) {
    boards::both_retiled(FAMILIES[seed as usize % FAMILIES.len()](&mut Dice::new(seed)), seed)
}

impl Dice {
    /// Between `least` and `most` of the rules.
    pub(super) fn some_rules(&mut self, least: usize, most: usize, rules: &[String]) -> String {
        let count = self.between(least, most);
        self.shuffled(rules).into_iter().take(count).map(|rule| format!("rule {rule}\n")).join("")
    }
}

fn quotas(dice: &mut Dice) -> (String, String) {
    let (rows, cols) = dice.pick(&[(3, 3), (3, 3), (3, 4), (4, 3), (4, 4)]);
    let mut text = format!("grid {rows} by {cols}\nvar on[cells]: bool\n");
    let any = [(); 2].map(|()| dice.pick(&["== 1", "<= 1", "== 2", "<= 2", "by pairs"]));
    // On a square board, the rows of the others demand just what the columns can hold.
    let bounds = dice.pick(&[any, any, ["== 1", "<= 1"], ["== 1", "by pairs"], ["== 2", "<= 2"]]);
    for (lines, bound) in ["rows", "cols"].into_iter().zip(bounds) {
        text += &match bound {
            "by pairs" => format!("rule for l in {lines} for a in l for b in l if a != b: not on[a] or not on[b]\n"),
            bound => format!("rule for l in {lines}: count(on[c] for c in l) {bound}\n"),
        };
    }
    if dice.chance(0.4) {
        // One column has a quota of its own, which may contradict the rest.
        text += &format!("rule count(on[c] for c in last(cols)) {}\n", dice.pick(&["== 0", "== 2", ">= 2", "== 3"]));
    }
    let others = [
        "for l in diagonals: count(on[c] for c in l) <= 1".into(),
        "for l in rows: any(on[c] for c in l)".into(),
        format!("count(on) {} {}", dice.pick(&["==", ">="]), dice.between(2, 5)),
        "for c in cells: on[c] implies not any(on[k] for k in neighbors(c, leaps(1, 2)))".into(),
        format!(
            "sum(c.row * c.col for c in cells if on[c]) {} {}",
            dice.pick(&["==", "<=", ">="]),
            dice.between(8, 20)
        ),
    ];
    let measure = dice.pick(&["count(on)", "sum(c.row * c.col * c.col for c in cells if on[c])"]);
    text += &dice.some_rules(0, 2, &others);
    if dice.chance(0.6) {
        text += &format!("rule for c in cells: count(on[b] for (a, b) in links if {}) <= 1\n", dice.pick(FILTERS));
    }
    (text, measure.into())
}

/// Tests of a link `(a, b)` against a cell `c`.
const FILTERS: &[&str] = &[
    "a == c or c == b",
    "c in (a, b) and on[a]",
    "a in neighbors(c) and b.col > 2",
    "(a.row % 2, b.col) == (c.col, c.row) or b == c + right",
    "b - a == c - first(cells) and a.row == 1",
    "c.row in [k + a.col for k in 1..b.row - 2] and a.row == c.col",
    "a == c or b.row + c.row == 8",
    "(if on[a] then a else b) == c",
];

fn sums(dice: &mut Dice) -> (String, String) {
    let (count, most) = dice.pick(&[(3, 6), (4, 5), (4, 6), (5, 5)]);
    let differ =
        dice.pick(&["distinct(x)", "distinct(x)", "for i in 1..n for j in 1..i - 1: x[i] != x[j]", "x[1] < x[2]"]);
    let total = dice.between(count * (count + 1) / 2, count * most - count * (count - 1) / 2);
    let others = [
        format!("sum(x) == {total}"),
        format!("x[1] + x[2] + x[3] == {}", dice.between(6, 12)),
        format!("x[1] + 2 * x[2] - x[3] == {}", dice.between(2, 9)),
        format!("x[{}] == {}", dice.between(1, count), dice.between(1, most)),
        format!("x[1] * x[2] + x[3] {} {}", dice.pick(&["==", "<=", "!="]), dice.between(5, 20)),
        "for i in 1..2: any(x[k] == x[i] + 1 for k in 1..n if k != i)".into(),
        format!("x[{}] == {}", dice.between(1, count), dice.between(1, most)),
        "x[2] <= 3 * spare".into(),
        format!("abs(x[1] - x[2]) {}", dice.pick(&["> 1", "== 2"])),
        "distinct(x[i] + i for i in 1..n)".into(),
    ];
    let hidden = dice.rarely(3, "hidden ");
    let text = format!("let n = {count}\nvar x[1..n]: 1..{most}\n{hidden}var spare: 0..2\nrule {differ}\n");
    let measure = dice.pick(&["sum(i * i * x[i] for i in 1..n)", "x[1] * x[2] - x[3]", "max(x) - x[1]"]);
    (text + &dice.some_rules(1, 3, &others), measure.into())
}

/// A variable with many values that an equation fixes.
fn results(dice: &mut Dice) -> (String, String) {
    let value = dice.pick(&["3 * x[1] + x[2] - x[3]", "x[1] * x[2] + x[3]", "20 - 2 * max(x)", "sum(x)"]);
    let (first, second) = (dice.rarely(5, "hidden "), dice.rarely(4, "hidden "));
    let text = format!("{first}var x[1..3]: 0..4\n{second}var total: 2..17\nvar other: 0..3\nrule total == {value}\n");
    let others = [
        "total % 3 != 1",
        "total >= 6",
        "x[1] < x[2]",
        "total != 2 * other",
        "other == x[3] - 1",
        "total + other == 9",
    ];
    let measure = if second.is_empty() { dice.pick(&["total", "total * other", "abs(total - 8)"]) } else { "other" };
    (text + &dice.some_rules(0, 2, &others.map(String::from)), measure.into())
}

fn indices(dice: &mut Dice) -> (String, String) {
    let rules = ["on[to[1]]", "not on[to[2]]", "for i in 1..4: on[i] or on[to[i]]", "to[to[1]] == 2", "distinct(to)"];
    let text = format!("var to[1..4]: 1..4\n{}var on[1..4]: bool\n", dice.rarely(4, "hidden "));
    (text + &dice.some_rules(2, 3, &rules.map(String::from)), "to[to[2]] - to[3]".into())
}

fn lines(dice: &mut Dice) -> (String, String) {
    let board = dice.board(&[(3, 3), (3, 4), (4, 3), (2, 5)], &["", "", "", ", wrap cols"]);
    let shape = dice.pick(&[
        "loop(drawn)",
        "loop(drawn)",
        "connected(cells, drawn) and acyclic(drawn)\nrule for c in cells: degree(drawn, c) <= 2",
        "path(drawn, first(cells), last(cells))",
        "connected(cells, drawn)\nrule for c in cells: degree(drawn, c) == 2",
        "connected([c for c in cells if degree(drawn, c) > 0], drawn)\nrule for c in cells: degree(drawn, c) in [0, 2]\nrule any(drawn)",
        "acyclic(drawn)\nrule for c in cells: degree(drawn, c) in (if c in [first(cells), last(cells)] then [1] else [0, 2])",
    ]);
    let others = [
        format!("count(drawn) {} {}", dice.pick(&["<=", ">="]), dice.between(5, 8)),
        format!("degree(drawn, {}) == {}", dice.cell(), dice.pick(&[0, 2])),
        format!("for c in cells if c.col != {}: degree(drawn, c) > 0", dice.between(0, 3)),
    ];
    (format!("{board}var drawn[links]: bool\nrule {shape}\n{}", dice.some_rules(0, 2, &others)), "count(drawn)".into())
}

fn areas(dice: &mut Dice) -> (String, String) {
    let board = dice.board(&[(3, 3), (3, 4), (2, 5)], &["", "", ", wrap cols"]);
    let rules = [
        "connected(on)".into(),
        "connected(c for c in cells if not on[c])".into(),
        format!("size(region({}, on)) {} {}", dice.cell(), dice.pick(&["==", "<="]), dice.between(2, 4)),
        format!("count(on) <= {}", dice.between(4, 7)),
        "on[first(cells)] and on[last(cells)]".into(),
        "count(on[a] != on[b] for (a, b) in links) <= 7".into(),
    ];
    (format!("{board}var on[cells]: bool\n{}", dice.some_rules(2, 4, &rules)), "count(on)".into())
}

fn packings(dice: &mut Dice) -> (String, String) {
    let board = dice.board(&[(2, 4), (3, 3), (3, 4)], &[""]);
    let mut piece = |name: &str, shapes: &[&str]| {
        format!("piece {name}: shape \"{}\", turns, copies {}\n", dice.pick(shapes), dice.pick(&["any", "1", "2", "3"]))
    };
    let pieces = piece("bar", &["##", "###"]) + &piece("other", &["#./##", "#", "##/##"]);
    let rules =
        ["for c in cells: not free(c)".into(), format!("count(free(c) for c in cells) <= {}", dice.between(0, 2))];
    (format!("{board}{pieces}{}", dice.some_rules(0, 1, &rules)), "count(c has bar for c in cells)".into())
}

/// Long enough for the steps of a sweep to repeat.
fn strips(dice: &mut Dice) -> (String, String) {
    let rules = [
        "for w in windows(2, 2): not all(on[c] for c in w)".into(),
        "for l in cols: any(on[c] for c in l)".into(),
        "for (a, b) in pairs([dir(1, 1)]): on[a] or on[b]".into(),
    ];
    let text = format!("grid 2 by {}\nvar on[cells]: bool\nrule connected(on)\n", dice.between(6, 8));
    (text + &dice.some_rules(1, 2, &rules), "count(on)".into())
}
