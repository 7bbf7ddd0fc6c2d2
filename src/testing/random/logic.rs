//! Random arrangements in the manner of published logic puzzles, on boards with holes and wrapping too.

use itertools::Itertools;

use super::structured::Writer;
use super::{Dice, boards};

const FAMILIES: [Writer; 7] = [two_colours, islands, plots, sights, rooms, linkings, rectangles];

/// The families take turns.
pub fn puzzle(seed: u64) -> (String, String) {
    boards::both_retiled(FAMILIES[seed as usize % FAMILIES.len()](&mut Dice::new(seed)), seed)
}

impl Dice {
    /// It has at most two holes, and `spot(n)` is a cell for any number.
    fn holed_board(&mut self, sizes: &[(usize, usize)]) -> String {
        let (rows, cols) = self.pick(sizes);
        let holes = [(); 2].map(|()| self.between(0, 3 * rows * cols));
        let row =
            |row: usize| (0..cols).map(|col| if holes.contains(&(row * cols + col)) { "#" } else { "." }).join("");
        let wrap = self.pick(&["", "", "", ", wrap cols", ", wrap rows, wrap cols"]);
        let grid = format!("grid like \"{}\", without \"#\"{wrap}\n", (0..rows).map(row).join("/"));
        grid + "fn spot(n) = cells[n % size(cells) + 1]\n"
    }

    fn spot(&mut self) -> String {
        format!("spot({})", self.between(0, 99))
    }
}

fn two_colours(dice: &mut Dice) -> (String, String) {
    let (values, sizes) = dice.pick(&[(2, &[(3, 3), (3, 4), (4, 3)][..]), (2, &[(3, 4)]), (3, &[(2, 4)])]);
    let board = dice.holed_board(sizes);
    let second = dice.pick(&[
        "connected(c for c in cells if x[c] == 2)",
        "connected(c for c in cells if x[c] != 1)",
        "connected([cell(0, 1)] + [c for c in cells if x[c] == 2], links + [(cell(0, 1), c) for c in cells if size(neighbors(c)) < 4])",
        "connected([c for c in cells if x[c] == 2], pairs(dirs8))",
        "connected(c for c in cells if x[c] == 2 or c == spot(5))",
    ]);
    let others =
        ["for w in windows(2, 2): count(x[c] == 1 for c in w) in 1..3".into(), format!("x[{}] == 1", dice.spot())];
    let rules =
        format!("rule connected(c for c in cells if x[c] == 1)\nrule {second}\n{}", dice.some_rules(0, 2, &others));
    (format!("{board}var x[cells]: 1..{values}\n{rules}"), "count(x[c] == 1 for c in cells)".into())
}

fn islands(dice: &mut Dice) -> (String, String) {
    let board = dice.holed_board(&[(3, 3), (3, 4), (2, 5)]);
    let (first, sizes) = (dice.between(0, 11), [(); 2].map(|()| dice.between(1, 4)));
    let clues = format!("let clues = [spot({first}), spot({})]\n", first + dice.between(2, 6));
    let sizes = format!("fn clue(c) = if c == clues[1] then {} else {}\n", sizes[0], sizes[1]);
    let relation = dice.pick(&["==", "==", "<="]);
    let rules = dice.pick(&[
        "for k in clues: size(region(k, land)) $ clue(k)\nrule for c in cells if land[c]: count(c in region(k, land) for k in clues) == 1",
        "for k in clues: size(region(k, land)) $ clue(k)\nrule for p in parts(land): any(k in p for k in clues)",
        "for k in clues: size(region(k, land)) $ clue(k)\nrule clues[1] not in region(clues[2], land)",
        "for k in clues: size(region(k, land)) $ 3 and sum(c.col for c in region(k, land) if c.row > 1) != clue(k)",
        "for p in parts(land): count(c in clues for c in p) == 1 and size(p) $ sum(clue(c) for c in p if c in clues)",
        "for p in parts(land): size([c for c in p if c in clues]) == 1\nrule for p in parts(land): size(p) $ 2",
    ]);
    let others = ["connected(c for c in cells if not land[c])".into(), "for w in windows(2, 2): any(land[w])".into()];
    let rules = format!("rule {}\n{}", rules.replace('$', relation), dice.some_rules(0, 2, &others));
    (format!("{board}var land[cells]: bool\n{clues}{sizes}{rules}"), "count(land)".into())
}

fn plots(dice: &mut Dice) -> (String, String) {
    // Without its techniques, the sweep cannot compare the parts of a larger board.
    let (board, first) = (dice.holed_board(&[(2, 3), (3, 2)]), dice.between(0, 11));
    let clues = format!("let clues = [spot({first}), spot({})]\n", first + dice.between(1, 3));
    let rules = [
        "for p in plot: count(c in clues for c in p) == 1".into(),
        format!("for k in clues: size(plot[k]) <= {}", dice.between(3, 6)),
        format!(
            "for (a, b) in links: plot[a] == plot[b] or size(plot[a]) {} size(plot[b])",
            dice.pick(&["!=", "<=", "!= 1 +"])
        ),
    ];
    let rules =
        if dice.chance(0.4) { format!("rule {}\n", rules[..2].join("\nrule ")) } else { dice.some_rules(2, 3, &rules) };
    (format!("{board}var plot: partition of cells\n{clues}{rules}"), "size(plot[spot(0)])".into())
}

fn sights(dice: &mut Dice) -> (String, String) {
    let board = dice.holed_board(&[(2, 6), (1, 9), (3, 4)]);
    let sees = dice.pick(&[
        "leading(on[ray(c, d)])",
        "first(runs([true] + on[ray(c, d)])) - 1",
        "last(runs(reverse(on[ray(c, d)]) + [true])) - 1",
        "count(all(on[ray(c, d)[1..i]]) for i in 1..size(ray(c, d))) * 2",
    ]);
    let mut clue = || {
        let (cell, relation) = (dice.spot(), dice.pick(&["==", "==", "<=", ">=", "!="]));
        format!("sum(sees({cell}, d) for d in dirs) {relation} {}", dice.between(1, 5))
    };
    let rules = [clue(), clue(), format!("on[spot(0)] or {}", clue()), "connected(on)".into()];
    (
        format!("{board}var on[cells]: bool\nfn sees(c, d) = {sees}\n{}", dice.some_rules(2, 3, &rules)),
        "count(on)".into(),
    )
}

fn rooms(dice: &mut Dice) -> (String, String) {
    let board = dice.holed_board(&[(2, 3), (1, 6), (3, 2)]);
    let pieces = "piece bar: shape \"##\", turns, copies any\npiece dot: copies any\n\
        fn kind(c) = if c has bar then 1 else if c has dot then 2 else 0\n";
    let walls = format!("for (a, b) in links if (a.col < {0}) != (b.col < {0})", dice.between(2, 3));
    let rules = [
        format!("{walls}: free(a) or kind(a) != kind(b)"),
        format!("{walls}: (a has bar) != (b has bar) or free(a) and free(b)"),
        "connected(c for c in cells if not free(c))".into(),
    ];
    (format!("{board}{pieces}{}", dice.some_rules(2, 3, &rules)), "count(free(c) for c in cells)".into())
}

fn linkings(dice: &mut Dice) -> (String, String) {
    let (board, places) = (dice.holed_board(&[(2, 4), (3, 3), (2, 5)]), dice.shuffled(&[1, 2, 3, 4, 5, 6]));
    let ends = places.chunks(2).take(dice.between(2, 3)).map(|two| format!("(cells[{}], cells[{}])", two[0], two[1]));
    let rule = format!("rule disjoint_paths(wire, [{}])\n", ends.format(", "));
    (format!("{board}var wire[links]: bool\n{rule}{}", dice.rarely(6, "rule count(wire) > 4\n")), "count(wire)".into())
}

fn rectangles(dice: &mut Dice) -> (String, String) {
    let board = dice.holed_board(&[(2, 3), (3, 3), (2, 4)]);
    let clues = format!("fn clue(c) = if c == {} then 2 else if c == {} then 3 else 0\n", dice.spot(), dice.spot());
    let test = dice.pick(&[
        "[clue(c) for c in r if clue(c) > 0] == [size(r)]",
        "[clue(c) for c in r if clue(c) > 0] in [[size(r)], [2, 3]]",
        "count(clue(c) > 0 for c in r) == 1 and size(r) < 4",
        "[c.row for c in r if clue(c) == 0] != [1] and size([c for c in r if c.col > 1]) == 2",
        "size(r) == 2 and first(r).col < 3",
    ]);
    let all = "let shapes = [r for h in 1..3 for w in 1..4 for r in windows(h, w)]\n";
    let piece =
        format!("fn fits(r) = {test}\npiece box: among [[spot(1)]] + [r for r in shapes if fits(r)], copies any\n");
    (format!("{board}{clues}{all}{piece}"), "count(free(c) for c in cells)".into())
}
