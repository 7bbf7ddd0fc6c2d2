//! Random arrangements about the parts of a graph and about arrows, each with a number to count by or optimise.

use itertools::Itertools;

use super::structured::Writer;
use super::{Dice, boards};

const FAMILIES: [Writer; 7] = [shaded, partitions, networks, colours, orientations, successors, numbered];

/// The families take turns.
pub fn puzzle(seed: u64) -> (String, String) {
    boards::both_retiled(FAMILIES[seed as usize % FAMILIES.len()](&mut Dice::new(seed)), seed)
}

/// About the parts that hold one of a few points.
pub fn touching(seed: u64) -> (String, String) {
    let (mut dice, rules) = (
        Dice::new(seed),
        [
            "sum(size(p) for p in $P if any(k in p for k in neighbors($c))) $= $n",
            "all(size(p) $= $n for p in $P if any(k in p for k in rows[1])) == first(mark)",
            "count(size(p) $= $n for p in $P if count(k in rows[1] and mark[k] for k in p) > 0) $= 1",
            "max([0] + [size(p) for p in $P if any(k in p for k in neighbors($c))]) $= $n",
        ],
    );
    let declarations = dice.pick(&[
        "var on[cells]: bool\nlet all_parts = parts(on)",
        "var wire[links]: bool\nlet all_parts = parts(cells, wire)",
        "var room: partition of cells\nlet all_parts = room",
    ]);
    dice.about(&[(2, 3), (3, 2)], declarations, &rules, &["size($P)"])
}

/// In these, `$P` is the list of all parts and `$R(c)` the part of `c`; `$c` is a cell, `$n` a small number and `$=` a
/// comparison. `mark` is a Boolean variable for each cell of the first row.
const RULES_ON_PARTS: &[&str] = &[
    "for p in $P: size(p) $= $n",
    "for p in $P: size(p) % 2 == $n % 2 or $c in p",
    "for p in $P: count(k in rows[1] and mark[k] for k in p) $= 1",
    "for p in $P: any(k.row == 1 for k in p) or size(p) $= $n",
    "for p in $P: sum(k.col - 2 for k in p) $= $n - 2",
    "for p in $P: max(k.row for k in p) - min(k.row for k in p) $= 1",
    "for p in $P: distinct(k.col for k in p)",
    "for p in $P: first(p).row == 1 or last(p).col $= $n",
    "size($P) $= $n",
    "size($P) <= 1",
    "any(size(p) $= $n for p in $P)",
    "count(size(p) == $n for p in $P) $= 1",
    "distinct(size(p) for p in $P)",
    "size($R($c)) $= $n",
    "size($R($c)) == $n",
    "size($R($c)) $= size($R($c))",
    "size($R($c)) $= count(mark)",
    "for c in cells: size($R(c)) $= 1 + count(mark)",
    "for c in rows[1]: mark[c] == (size($R(c)) $= $n)",
    "for c in rows[1] if mark[c]: c in $R($c)",
    "for c in cells: c.row == 1 or c in $R(first(cells)) or c in $R(last(cells)) or size($R(c)) == 0",
    ISLANDS,
    ISLANDS,
    ISLANDS,
    "$c in $R($c)",
    "$c not in $R($c)",
    "($c in $R($c)) != ($c in $R($c))",
    "($R($c) == $R($c)) == first(mark)",
    "for (a, b) in links: $R(a) == $R(b) or size($R(a)) != size($R(b))",
];

const ISLANDS: &str = "size($R(first(cells))) <= 2 and size($R(last(cells))) == 1 and \
    all(c in $R(first(cells)) or c in $R(last(cells)) or size($R(c)) <= $n for c in cells)";

const NUMBERS_OF_PARTS: &[&str] = &[
    "size($P)",
    "max([0] + [size(p) for p in $P])",
    "min([9] + [size(p) for p in $P])",
    "sum(size(p) ^ 2 - 3 for p in $P)",
    "count(size(p) > 1 for p in $P) - count(mark)",
    "size($R($c))",
];

const RULES_ON_ARROWS: &[&str] = &[
    "directed_acyclic($A)",
    "not directed_acyclic($A) or first(mark)",
    "reaches($A, $c, $c)",
    "reaches($A, $c, $c) == first(mark)",
    "not reaches($A, $c, $c)",
    "for c in cells: reaches($A, c, last(cells))",
    "directed_path($A, $c, $c)",
    "directed_path($A, first(cells), last(cells)) or not any(mark)",
    "directed_loop($A)",
    "directed_loop($A) == first(mark)",
];

impl Dice {
    fn filled(&mut self, form: &str) -> String {
        let mut pieces = form.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            let hole = match &piece[..1] {
                "c" => self.cell(),
                "n" => self.between(1, 4).to_string(),
                "=" => self.pick(&["==", "<=", ">=", "!="]).into(),
                "R" => "part_of".into(),
                "P" => "all_parts".into(),
                _ => "arrows".into(),
            };
            text + &hole + &piece[1..]
        })
    }

    /// `declarations` follow a board of one of the sizes.
    fn about(
        &mut self,
        sizes: &[(usize, usize)],
        declarations: &str,
        rules: &[&str],
        numbers: &[&str],
    ) -> (String, String) {
        let board = self.board(sizes, &["", "", "", ", wrap cols"]);
        let (rules, number) = ([(); 2].map(|()| self.pick(rules)).map(|rule| self.filled(rule)), self.pick(numbers));
        let (rules, number) = (self.some_rules(1, 2, &rules), self.filled(number));
        let cells = if rules.contains("mark") || number.contains("mark") { "rows[1]" } else { "[]" };
        let hidden = if number.contains("mark") { "" } else { self.rarely(4, "hidden ") };
        (format!("{board}{declarations}\n{hidden}var mark[{cells}]: bool\n{rules}"), number)
    }
}

fn shaded(dice: &mut Dice) -> (String, String) {
    let declarations = "var on[cells]: bool\nlet all_parts = parts(on)\nfn part_of(c) = region(c, on)";
    let liberty = "for p in $P: any(not on[k] and k.col $= $n for c in p for k in neighbors(c))";
    dice.about(
        &[(2, 2), (2, 3), (3, 2), (1, 5)],
        declarations,
        &[RULES_ON_PARTS, &[liberty; 4]].concat(),
        NUMBERS_OF_PARTS,
    )
}

fn partitions(dice: &mut Dice) -> (String, String) {
    let pairs = dice.pick(&["", "", " by [(a, b) for (a, b) in pairs(dirs8) if a.col <= b.col]"]);
    let declarations = format!("var room: partition of cells{pairs}\nlet all_parts = room\nfn part_of(c) = room[c]");
    dice.about(&[(2, 2), (2, 3), (3, 2)], &declarations, RULES_ON_PARTS, NUMBERS_OF_PARTS)
}

fn networks(dice: &mut Dice) -> (String, String) {
    let points = dice.pick(&["cells", "reverse(cells)", "[c for c in cells if c.row > 1 or degree(wire, c) > 0]"]);
    let declarations = format!(
        "var wire[links]: bool\nlet all_parts = parts({points}, wire)\nfn part_of(c) = region(c, {points}, wire)"
    );
    let more = ["acyclic(wire)", "disjoint_paths(wire, [(cells[1], last(cells)), (cells[2], cells[3])])"];
    dice.about(&[(2, 2), (2, 3), (3, 2)], &declarations, &[RULES_ON_PARTS, &more, &more].concat(), NUMBERS_OF_PARTS)
}

fn colours(dice: &mut Dice) -> (String, String) {
    let declarations = "var x[cells]: 1..3\nfn part_of(c) = region(c, [k for k in cells if x[k] == x[c]])";
    let rules = [
        "for c in cells: size($R(c)) $= x[c]",
        "for c in cells: x[c] == 1 or any(x[e] == 1 for k in $R(c) for e in neighbors(k))",
        "for colour in 2..3 for p in parts(c for c in cells if x[c] == colour): size(p) $= $n",
        "for c in rows[1]: mark[c] == (last(cells) in $R(c))",
        "size($R($c)) $= $n",
    ];
    dice.about(&[(2, 2), (1, 4), (2, 3)], declarations, &rules, &["size($R($c))", "sum(x)"])
}

fn orientations(dice: &mut Dice) -> (String, String) {
    let declarations = dice.pick(&[
        "var go[arcs]: bool\nlet arrows = [e for e in arcs if go[e]]",
        "var go[links]: bool\nlet arrows = [if go[(a, b)] then (a, b) else (b, a) for (a, b) in links]",
    ]);
    let sizes: &[_] = if declarations.contains("arcs") { &[(2, 2), (1, 4)] } else { &[(2, 3), (4, 2)] };
    dice.about(sizes, declarations, RULES_ON_ARROWS, &["count(go)", "count(mark)", "3"])
}

fn successors(dice: &mut Dice) -> (String, String) {
    let (values, rest) = dice.pick(&[("", ""), (" + [c]", ""), (" + [none]", " if next[c] != none")]);
    let declarations =
        format!("var next[c in cells]: neighbors(c){values}\nlet arrows = [(c, next[c]) for c in cells{rest}]");
    let rules = [RULES_ON_ARROWS, &["directed_loop($A)"; 9], &["reaches($A, first(cells), last(cells))"; 3]].concat();
    dice.about(
        &[(2, 2), (2, 3), (3, 2)],
        &declarations,
        &rules,
        &["count(next[c] == c + right for c in cells)", "count(mark)"],
    )
}

/// Parts that have numbers, with the same rules for each.
fn numbered(dice: &mut Dice) -> (String, String) {
    let each = dice.pick(&["size(own(i)) $= 2", "any(k.row == 1 for k in own(i))", "size(own(i)) in 1..$n + 1"]);
    let in_order =
        "d[cells[1]] == 1\nrule for i in 2..size(cells): d[cells[i]] <= 1 + max(d[cells[j]] for j in 1..i - 1)";
    let rules = ["for i in 1..3: connected(own(i))", &format!("for i in 1..3: {}", dice.filled(each)), in_order];
    let rules = rules[..dice.between(2, 3)].iter().map(|rule| format!("rule {rule}\n")).join("");
    let board = dice.board(&[(2, 3), (3, 2)], &["", ", wrap cols"]);
    (format!("{board}var d[cells]: 1..3\nfn own(i) = [c for c in cells if d[c] == i]\n{rules}"), "size(own(1))".into())
}
