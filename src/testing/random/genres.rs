//! Genres: rules, and `clues` in a picture `given` that is blank.

use itertools::Itertools;

use super::Dice;

/// A declaration, the largest boards that brute force can take, and the rules and clues to choose from.
struct Kind {
    declaration: &'static str,
    sizes: &'static [(usize, usize)],
    rules: &'static [&'static str],
    clues: &'static [&'static str],
}

const KINDS: [Kind; 6] = [
    Kind {
        declaration: "var lit[cells]: bool",
        sizes: &[(2, 3), (2, 4), (3, 3)],
        rules: &[
            ": connected(lit)",
            "for (a, b) in links: not (lit[a] and lit[b])",
            "for line in rows: count(lit[c] for c in line) in 1..2",
            "for line in cols: any(lit[c] for c in line)",
            "for block in windows(2, 2): not all(lit[c] for c in block)",
            ": count(lit) % 2 == 0",
        ],
        clues: &[
            "count(lit[n] for n in neighbors(c))",
            "if lit[c] then none else count(lit[n] for n in neighbors(c))",
            "if lit[c] then \"x\" else \"o\"",
            "if lit[c] then count(lit[d] for d in cells if d.row == c.row or d.col == c.col) else none",
            "if lit[c + right] then 1 else 0",
        ],
    },
    Kind {
        declaration: "var digit[cells]: 1..3",
        sizes: &[(2, 2), (2, 3), (3, 2)],
        rules: &[
            "for line in rows: distinct(digit[line])",
            "for line in cols: distinct(digit[line])",
            "for line in rows: sum(digit[line]) % 3 != 1",
            "for (a, b) in links: digit[a] + digit[b] != 4",
        ],
        clues: &["digit[c]", "sum(digit[n] for n in neighbors(c))", "if digit[c] > 1 then digit[c] else none"],
    },
    Kind {
        declaration: "var fence[edges]: bool",
        sizes: &[(2, 2), (1, 3)],
        rules: &[": loop(fence)", ": count(fence) > 4"],
        clues: &["count(fence[e] for e in sides(c))"],
    },
    Kind {
        declaration: "var room: partition of cells",
        sizes: &[(2, 2), (2, 3)],
        rules: &["for c in cells: size(room[c]) <= 3", "for c in cells: size(room[c]) > 1"],
        clues: &["size(room[c])", "count(room[n] == room[c] for n in neighbors(c))"],
    },
    Kind {
        declaration: "piece bar: shape \"##\", turns, copies any",
        sizes: &[(2, 3), (2, 4)],
        rules: &["for line in cols: any(c has bar for c in line)", ": count(c has bar for c in cells) >= 4"],
        clues: &["count(n has bar for n in neighbors(c))", "if c has bar then none else 0"],
    },
    Kind {
        declaration: "var lit[cells]: bool\nhidden var share: 0..2\nrule for line in rows: count(lit[line]) >= share",
        sizes: &[(2, 3), (2, 4)],
        rules: &[": share > 0", "for line in cols: count(lit[line]) <= share"],
        clues: &["count(lit[n] for n in neighbors(c))", "if lit[c] then 1 else 0"],
    },
];

fn heading(rows: usize, cols: usize) -> String {
    format!("param given = \"{}/\"\ngrid like given\n", vec![".".repeat(cols); rows].join("/"))
}

/// Brute force can try all its assignments.
pub fn small(dice: &mut Dice) -> String {
    let kind = &KINDS[dice.pick(&[0, 0, 0, 1, 1, 2, 3, 4, 5])];
    let ((rows, cols), rules) = (dice.pick(kind.sizes), dice.shuffled(kind.rules));
    let rules = rules.iter().take(dice.between(1, 3)).zip(1..).map(|(rule, at)| format!("rule \"rule {at}\" {rule}\n"));
    format!(
        "{}{}\n{}clues given[c]: {}\n",
        heading(rows, cols),
        kind.declaration,
        rules.format(""),
        dice.pick(kind.clues)
    )
}

/// A Latin square, perhaps with further houses.
pub fn latin(dice: &mut Dice) -> String {
    let side = dice.between(3, 7);
    let more = dice.pick(&["", "", " + [[cell(i, i) for i in 1..size(rows)]]", " + [[cell(1, 1), cell(2, 3)]]"]);
    let rule = format!("rule for house in rows + cols{more}: distinct(digit[house])");
    format!("{}var digit[cells]: 1..{side}\n{rule}\nclues given[c]: digit[c]\n", heading(side, side))
}
