//! Small random move puzzles, as text, in families that between them meet every analysis.

use itertools::Itertools;

use super::{Dice, boards};

const FAMILIES: [fn(&mut Dice) -> String; 12] = [
    tiles,
    swapped_values,
    blocks,
    pushing,
    jumping,
    permutations,
    toggles,
    arithmetic,
    raking,
    stacks,
    anything,
    reversals,
];

/// The families take turns.
pub fn puzzle(seed: u64) -> String {
    boards::retiled(FAMILIES[seed as usize % FAMILIES.len()](&mut Dice::new(seed)), seed)
}

/// The families with structure that is rare among the others: twins, mirror images, parity and moves that use up.
pub fn regular_puzzle(seed: u64) -> String {
    [blocks, jumping, mirrored_tiles][seed as usize % 3](&mut Dice::new(seed))
}

impl Dice {
    /// The symbols scattered over a board, with `filler` on the rest.
    pub(super) fn picture(&mut self, (rows, cols): (usize, usize), symbols: &str, filler: char) -> String {
        let symbols = self.shuffled(symbols.chars().chain(std::iter::repeat(filler)).take(rows * cols));
        symbols.chunks(cols).map(String::from_iter).join("/")
    }

    pub(super) fn cost(&mut self) -> &'static str {
        self.pick(&["", "", "", "", "cost 0", "cost 2", "cost 3", "cost 70"])
    }

    fn cost_by_direction(&mut self) -> &'static str {
        self.pick(&["", "", "", "", "cost 5", "cost (1 + abs(d.row))", "cost (if d == left then 0 else 1)"])
    }
}

fn tiles(dice: &mut Dice) -> String {
    let size = dice.pick(&[(2, 2), (2, 3), (3, 2), (2, 3), (3, 3)]);
    let labels = &"12345"[..if size == (3, 3) { 3 } else { size.0 * size.1 - dice.pick(&[1, 1, 1, 2]) }];
    let wanted = dice.pick(&[labels, labels, &labels[1..], &labels[..1]]);
    let (start, target) = (dice.picture(size, labels, '.'), dice.picture(size, wanted, '.'));
    format!(
        "grid like \"{start}\"{}\npiece tile: from \"{start}\"
        move slide(t in tile, d in {}) {} {{ shift t by d }}\ngoal matches(tile, \"{target}\")",
        dice.rarely(5, ", wrap cols"),
        dice.pick(&["dirs", "dirs", "dirs", "[up, down, left, dir(1, 1), right]", "[up, down, left]"]),
        dice.cost_by_direction(),
    )
}

/// The goal's gap lies on an axis of the board.
fn mirrored_tiles(dice: &mut Dice) -> String {
    let (size, labels, target) =
        dice.pick(&[((2, 2), "123", "12/3."), ((2, 3), "12345", "123/4.5"), ((3, 2), "12345", "12/.3/45")]);
    let start = dice.picture(size, labels, '.');
    format!(
        "grid like \"{start}\"\npiece tile: from \"{start}\"\nmove slide(t in tile, d in dirs) {{ shift t by d }}\ngoal matches(tile, \"{target}\")"
    )
}

fn swapped_values(dice: &mut Dice) -> String {
    let (size, values) = dice.pick(&[((2, 3), "012345"), ((3, 2), "012344"), ((3, 3), "012222222"), ((2, 2), "0123")]);
    let (start, target) = (dice.picture(size, values, '0'), dice.picture(size, values, '0'));
    let (cost, last) = (dice.cost_by_direction(), &values[values.len() - 1..]);
    let pictures = format!("param start =\n|{}\nparam target =\n|{}", rows(&start), rows(&target));
    let moves = match dice.between(0, 2) {
        0 if values.chars().all_unique() => {
            return format!(
                "{pictures}\ngrid like start\nvar at[t in 0..{last}]: cells = first(find(start, t))
                move slide(t in 1..{last}) {{\nrequire distance(at[t], at[0]) == 1\nat[t], at[0] = at[0], at[t]\n}}
                goal all(at[t] == first(find(target, t)) for t in 0..{last})"
            );
        }
        1 if dice.between(0, 1) == 0 => format!(
            "var row: 1..size(rows) = first(find(start, 0)).row\nvar col: 1..size(cols) = first(find(start, 0)).col
            move go(d in dirs) {cost} {{\nlet to = cell(row, col) + d
            tile[cell(row, col)], tile[to], row, col = tile[to], 0, to.row, to.col\n}}"
        ),
        1 => format!(
            "var gap: cells = first(find(start, 0))
            move go(d in dirs) {cost} {{\ntile[gap] = tile[gap + d]\ngap = gap + d\ntile[gap] = 0\n}}"
        ),
        _ => format!(
            "move slide(c in cells, d in dirs) {cost} {{
            require tile[c + d] == 0\ntile[c], tile[c + d] = tile[c + d], tile[c]\n}}"
        ),
    };
    let only = dice.rarely(3, " if c.row == 1");
    format!(
        "{pictures}\ngrid like start\nvar tile[cells]: 0..{last} = start\n{moves}
        goal all(tile[c] == target[c] for c in cells{only})"
    )
}

fn rows(picture: &str) -> String {
    picture.replace('/', "\n|")
}

fn blocks(dice: &mut Dice) -> String {
    let start = dice.pick(&["bAc/bAc/.d./...", "AAb/cd./e..", "bAAc/d..e", "AAb./A.b./c...", "b.c/.A./d.e"]);
    let goal = match dice.between(0, 3) {
        0 => "all(free(c) for c in first(rows))".into(),
        _ => format!("cell({}, {}) has block[\"A\"]", dice.between(1, 2), dice.between(1, 3)),
    };
    let twins = dice.rarely(2, ", alike");
    let label = if twins.is_empty() || start.contains("AA") { goal } else { "free(cell(1, 1))".into() };
    let (most, cost) = (dice.between(1, 2), dice.cost_by_direction());
    format!(
        "grid like \"{start}\"\npiece block: from \"{start}\"{twins}\ngoal {label}
        move slide(b in block, d in dirs, far in 1..{most}) {cost} {{ for _ in 1..far {{ shift b by d }} }}"
    )
}

fn pushing(dice: &mut Dice) -> String {
    let inner = dice.pick(&["@$.", "@$$..", "@$*.", "@$.#", "@$$..#"]);
    let level = format!("    /{}", dice.picture((3, 3), inner, '-').split('/').map(|row| format!("-{row}")).join("/"));
    let walk = dice.between(0, 2);
    format!("use \"sokoban.puz\" with level = \"{}\", walk_cost = {walk}", level.replace(' ', "-"))
}

fn jumping(dice: &mut Dice) -> String {
    let size = dice.pick(&[(3, 3), (3, 4), (3, 4)]);
    let pegs = &"oooooooo"[..dice.between(4, 8)];
    let random = dice.picture(size, pegs, '.');
    let start =
        dice.pick(&[&random[..], &random[..], "ooo/o.o/ooo", ".oo./o..o/.oo.", "oooo/o..o/oooo", "oo.oo.oo.oo"]);
    let goal = dice.pick(&[
        "count(c has peg for c in cells) == 1",
        "count(c has peg for c in cells) <= 3",
        "all((c has peg) == (c == cell(1, 2)) for c in cells)",
        "all(free(c) for c in first(rows))",
        "all(any(c has peg for c in line) for line in rows) and free(cell(1, 1))",
    ]);
    let (wrap, ways, cost) = (dice.rarely(4, ", wrap cols"), dice.pick(&["dirs", "dirs8"]), dice.cost_by_direction());
    let add = dice.rarely(6, "move add cost 2 {\nrequire free(cell(1, 1))\nplace peg at cell(1, 3)\n}");
    format!(
        "grid like \"{start}\"{wrap}\npiece peg: at find(\"{start}\", \"o\")
        move jump(p in peg, d in {ways}) {cost} {{\nremove p.cell + d\nshift p by 2 * d\n}}\n{add}\ngoal {goal}"
    )
}

fn permutations(dice: &mut Dice) -> String {
    let values = dice.pick(&[&[1, 2, 3, 4, 5][..], &[1, 2, 3, 4, 5], &[1, 1, 2, 2, 3, 3], &[1, 2, 3, 3, 3, 3, 3]]);
    let (n, common_cost) = (values.len(), dice.pick(&[Some(""), Some(""), Some("cost 4"), None]));
    let moves = (0..dice.between(2, 4)).map(|name| {
        let count = dice.between(2, n);
        let slots = dice.several(count, n).iter().map(|slot| format!("x[{slot}]")).collect_vec();
        let mut sources = slots.clone();
        if dice.pick(&[true, false]) {
            sources.reverse()
        } else {
            sources.rotate_left(1)
        }
        let (cost, guard) = (common_cost.unwrap_or(dice.cost()), dice.rarely(12, "require x[1] != 2"));
        format!("move m{name} {cost} {{\n{guard}\n{} = {}\n}}", slots.join(", "), sources.join(", "))
    });
    let (moves, fixed) = (moves.collect_vec().join("\n"), dice.pick(&[n, n, n, 2]));
    let goal = dice.pick(&[
        format!("all(x[i] == {values:?}[i] for i in 1..{fixed})"),
        format!("all(x[i] == {values:?}[i] for i in 1..{fixed})"),
        format!("sum(abs(x[i] - {values:?}[i]) for i in 1..{n}) <= {}", n - fixed),
        format!("all(x[i - 1] <= x[i] for i in 2..{fixed})"),
        format!("all(x[i] == x[i - 1] % 5 + 1 for i in 2..{fixed})"),
        format!("any(all(x[(i + k) % {n} + 1] == {values:?}[i] for i in 1..{fixed}) for k in 1..3)"),
    ]);
    format!("var x[1..{n}]: 1..{} = {:?}\n{moves}\ngoal {goal}", values[n - 1], dice.shuffled(values))
}

/// Runs of a row that are turned round, so that most neighbours stay together.
fn reversals(dice: &mut Dice) -> String {
    let values = dice.pick(&[&[1, 2, 3, 4, 5][..], &[1, 2, 3, 4, 5, 6], &[1, 1, 2, 2, 3, 3, 3]]);
    let n = values.len();
    let ends = dice.pick(&["a in 1..1, b in 2..n", "a in 1..n - 1, b in n..n", "a in 1..n - 1, b in a + 1..n"]);
    let goal = dice.pick(&["x == values", "x == values or x == reverse(values)", "x[1] == 1 and x[2] == 2"]);
    let (start, cost) = (dice.shuffled(values), dice.pick(&["", "", "cost 3", "cost (b - a)"]));
    let roll = dice.rarely(4, "move roll { x = [x[i % n + 1] for i in 1..n] }");
    format!(
        "let values = {values:?}\nlet n = {n}\nvar x[1..n]: values = {start:?}\ngoal {goal}
        move turn({ends}) {cost} {{\nx = [x[if i in a..b then a + b - i else i] for i in 1..n]\n}}\n{roll}"
    )
}

fn toggles(dice: &mut Dice) -> String {
    let random = dice.picture((3, 3), "oooo", '.');
    let start = dice.pick(&[&random[..], &random[..], "ooo/ooo/ooo", "o.o/.../o.o"]);
    format!(
        "grid 3 by 3\nvar lit[c in cells]: bool = c in find(\"{start}\", \"o\")
        move press(c in cells) {} {{\n{}\nfor k in {} {{ lit[k] = {} }}\n}}\n{}\ngoal {}",
        dice.cost(),
        dice.rarely(3, "require lit[c]"),
        dice.pick(&["[c] + neighbors(c)", "neighbors(c)", "[c] + neighbors(c, [right, down])", "ray(c, left) + [c]"]),
        dice.pick(&["not lit[k]", "not lit[k]", "false"]),
        dice.rarely(5, "rule connected(lit) or count(lit) >= 3"),
        dice.pick(&["not any(lit)", "count(lit) == 1", "all(lit[a] != lit[b] for (a, b) in links)", "all(lit)"]),
    )
}

fn arithmetic(dice: &mut Dice) -> String {
    let sizes = [dice.between(2, 7), dice.between(4, 9), dice.between(7, 12)];
    format!(
        "let holds = {sizes:?}\nvar jug[i in 1..3]: 0..holds[i] = if i == 3 then holds[3] else 0
        fn flow(a, b) = min(jug[a], holds[b] - jug[b])
        move pour(a in 1..3, b in 1..3) {} {{\nrequire a != b\n{}\n}}\n{}\n{}\ngoal {}",
        dice.pick(&["", "", "cost flow(a, b)", "cost (1 + flow(a, b))", "cost a"]),
        dice.pick(&[
            "jug[a], jug[b] = jug[a] - flow(a, b), jug[b] + flow(a, b)",
            "while jug[a] > 0 and jug[b] < holds[b] { jug[a], jug[b] = jug[a] - 1, jug[b] + 1 }",
        ]),
        dice.pick(&["", "move fill(a in 1..3) { jug[a] = holds[a] }", "move sip(a in 1..3) { jug[a] = jug[a] - 2 }"]),
        dice.rarely(4, "rule jug[1] + jug[2] != 5"),
        dice.pick(&["jug[2] == 3", "any(j == 1 for j in jug)", "jug[2] == jug[3]", "jug[1] == 1 and jug[3] == 4"]),
    )
}

fn raking(dice: &mut Dice) -> String {
    let (size, things) = (dice.pick(&[(2, 3), (3, 3), (2, 4)]), dice.pick(&["", "#", "S", "12", "#1", "##"]));
    format!("use \"zen.puz\" with garden = \"{}\"", dice.picture(size, things, '.'))
}

fn stacks(dice: &mut Dice) -> String {
    let (discs, pegs) = dice.pick(&[(5, 3), (4, 4), (3, 5)]);
    let mut pegs_of_discs = || (0..discs).map(|_| dice.between(1, pegs)).collect_vec();
    let (start, target) = (pegs_of_discs(), pegs_of_discs());
    format!(
        "var peg[1..{discs}]: 1..{pegs} = {start:?}
        move carry(disc in 1..{discs}, to in 1..{pegs}) {} {{\nrequire {}
        require all(peg[smaller] not in [peg[disc], to] for smaller in 1..disc - 1)\npeg[disc] = to\n}}
        goal all(peg[disc] == {target:?}[disc] for disc in {}..{discs})",
        dice.pick(&["", "", "cost disc", "cost (disc - 1)", "cost abs(to - peg[disc])"]),
        dice.pick(&["to != peg[disc]", "abs(to - peg[disc]) == 1", "to > peg[disc] or to == 1"]),
        dice.between(1, 2),
    )
}

/// Guards and stores with no pattern to them.
fn anything(dice: &mut Dice) -> String {
    let truth = |dice: &mut Dice| {
        let (i, j, value) = (dice.between(1, 4), dice.between(1, 3), dice.between(0, 2));
        let forms = ["b[J]", "not b[J]", "x[I] == V", "x[I] != V", "x[I] <= x[J]", "(b[J] or x[I] == V)"];
        dice.pick(&forms).replace('I', &i.to_string()).replace('J', &j.to_string()).replace('V', &value.to_string())
    };
    let statement = |dice: &mut Dice| {
        let (i, j, value, truth) = (dice.between(1, 4), dice.between(1, 3), dice.between(0, 2), truth(dice));
        match dice.between(0, 9) {
            0 | 1 => format!("require {truth}"),
            2 => format!("x[{i}] = {value}"),
            3 => format!("x[{i}], x[{j}] = x[{j}], x[{i}]"),
            4 => format!("x[{i}] = (x[{j}] + 1) % 3"),
            5 => format!("b[{j}] = {}", value == 0),
            6 => format!("b[{j}] = {truth}"),
            7 => format!("if {truth} {{ x[x[{i}] + 1] = {value} }}"),
            8 => format!("x[{i}] = x[{j}]"),
            _ => format!("x[{i}] = x[{i}] + 1"),
        }
    };
    let moves = (0..dice.between(3, 7)).map(|name| {
        let statements = (0..dice.between(1, 3)).map(|_| statement(dice)).join("\n");
        format!("move m{name} {} {{\n{statements}\n}}", dice.cost())
    });
    let moves = moves.collect_vec().join("\n");
    let goal = (0..dice.between(1, 4)).map(|_| truth(dice)).join(" and ");
    let rule = format!("rule {} or {}", truth(dice), truth(dice));
    let start = (0..4).map(|_| dice.between(0, 2)).collect_vec();
    let rule = dice.rarely(4, &rule);
    format!("var x[1..4]: 0..2 = {start:?}\nvar b[i in 1..3]: bool = i == 1\n{moves}\n{rule}\ngoal {goal}")
}
