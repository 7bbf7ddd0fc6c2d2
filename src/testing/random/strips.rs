//! Puzzles on a narrow board of length `n`. Many are the same all along; others only look so at most lengths.

use itertools::Itertools;

use super::Dice;

pub fn puzzle(dice: &mut Dice) -> String {
    let (width, length) = (dice.between(1, 3), dice.pick(&["n", "n", "n", "n + 1", "2 * n"]));
    let is_upright = dice.chance(0.5);
    let (along, cell) = if is_upright { ("row", "cell(LENGTH, 1)") } else { ("col", "cell(1, LENGTH)") };
    let sides = if is_upright { format!("{length} by {width}") } else { format!("{width} by {length}") };
    let text = match dice.upto(9) {
        0..=2 => format!("grid {sides}{}\n{}", dice.rarely(10, ", wrap rows"), shading(dice)),
        3 | 4 => format!("grid {sides}\n{}", tiling(dice)),
        5 | 6 => format!("grid {sides}\n{}", lines(dice)),
        7 => format!(
            "grid {}\n{}",
            dice.pick(&["2 by n of hexagons", "n by 3 of triangles", "2 by 2 by n", "2 by n by 1"]),
            plain(dice)
        ),
        _ => word(dice),
    };
    let text = text.replace("FAR", cell).replace("ALONG", along).replace("LENGTH", length);
    format!("param n = 4\n{}", text.replace('K', &dice.pick(&[1, 2, 3, 5, 7, 23]).to_string()))
}

fn some(dice: &mut Dice, most: usize, rules: &[&str]) -> String {
    (0..dice.between(1, most)).map(|_| format!("rule {}\n", dice.pick(rules))).join("")
}

fn shading(dice: &mut Dice) -> String {
    let rules = [
        "for (a, b) in links: not (x[a] and x[b])",
        "for (a, b) in pairs(leaps(1, 2)): not (x[a] and x[b])",
        "for c in cells: x[c] or any(x[neighbors(c)])",
        "for w in windows(1, 2): count(x[w]) < 2 or first(w).ALONG % K == 0",
        "for c in cells if c + 2 * right in cells: x[c] implies x[c + 2 * right]",
        "for c in cells if c.ALONG == K or c.ALONG == LENGTH - K: x[c]",
        "for c in cells if c.ALONG == K and c.ALONG == LENGTH - 9: x[c]",
        "for c in cells if (c.row + c.col) % 2 == 0: not x[c]",
        "for c in cells if 2 * c.ALONG == LENGTH: x[c]",
        "for a in cells for b in cells if distance(a, b) == 2: x[a] or x[b]",
        "for a in cells for b in cells if a != b and distance(a, b) <= 1: x[a] or x[b]",
        "not any(x[a] and x[b] for (a, b) in links)",
        "for line in cols: any(x[line])",
        "for line in rows: not all(x[line])",
        "x[first(cells)] == x[last(cells)]",
        "x[FAR] or n % K == 0",
        "x[FAR] or n != K + 20",
        "size(cells) != 60",
        "count(x) <= K",
        "count(not x[c] for c in cells) % K == 0",
        "count(c.ALONG > 2 for c in cells) != K * 3",
        "connected(c for c in cells if x[c])",
        "all(not (x[a] and x[b]) for (a, b) in links) or x[FAR]",
    ];
    let queries = [
        "count",
        "count",
        "count mod 10 ^ 3",
        "total count(x)",
        "total count(c.row == 1 or x[c] for c in cells) mod 3",
        "total count(not x[c] for c in cells)",
        "total sum(if x[c] then -2 else 1 for c in cells)",
        "total product(if x[c] then 3 else 2 for c in cells)",
        "total product(if x[c] then 3 else 1 for c in cells) mod 97",
        "total count(x[a] and x[b] for (a, b) in links)",
    ];
    let hidden =
        "hidden var h[cells]: bool\nrule for c in cells: x[c] implies any(h[d] != h[c] for d in neighbors(c))\n";
    format!("var x[cells]: bool\n{}{}{}", some(dice, 2, &rules), dice.rarely(8, hidden), dice.pick(&queries))
}

fn tiling(dice: &mut Dice) -> String {
    let shapes = ["#", "##", "##", "###", "#####", "#./##", "##/##", "#.#"];
    let mut piece = |name| {
        let copies = dice.pick(&["any", "any", "any", "any", "2", "0..2"]);
        format!(
            "piece {name}: shape \"{}\", {}copies {copies}\n",
            dice.pick(&shapes),
            dice.pick(&["", "turns, ", "turns, "])
        )
    };
    let pieces = [piece("p"), piece("q")];
    let rules = [
        "for c in cells: not free(c)",
        "for c in cells: not free(c)",
        "for c in cells: c has p",
        "for c in cells: free(c) == (c == FAR)",
        "for (a, b) in links: not (free(a) and free(b))",
    ];
    format!("{}{}count", pieces[..dice.between(1, 2)].concat(), some(dice, 1, &rules))
}

fn lines(dice: &mut Dice) -> String {
    let rules = [
        "loop(e)",
        "path(e, first(cells), last(cells))",
        "path(e, first(cells), FAR)",
        "acyclic(e) and connected(cells, e)",
        "acyclic(e)",
        "for c in cells: degree(e, c) == 1",
        "for c in cells: degree(e, c) in [0, 2]",
        "for c in cells: degree(e, c) > 0",
        "for c in cells: degree(e, c) <= 2",
    ];
    format!("var e[links]: bool\n{}{}", some(dice, 3, &rules), dice.pick(&["count", "count", "total count(e)"]))
}

fn plain(dice: &mut Dice) -> String {
    let texts = [
        "var x[cells]: 1..3\nrule for (a, b) in links: x[a] != x[b]\ncount",
        "piece p: shape \"##\", turns, copies any\nrule for c in cells: c has p\ncount",
        "var e[links]: bool\nrule loop(e)\ncount",
    ];
    dice.pick(&texts).into()
}

fn word(dice: &mut Dice) -> String {
    let rules = [
        "for i in 2..n: x[i] != x[i - 1]",
        "for i in 1..n - 1: x[i + 1] == (x[i] + 1) % 5 or x[i] == 0 and x[i + 1] == 0",
        "for i in 1..n - 1: x[i + 1] == (x[i] + 1) % 5",
        "all(x[i + 1] == (x[i] + 1) % 5 for i in 1..n - 1) and x[1] == x[n] or x[1] == 0",
        "count(x[i + 1] != (x[i] + 1) % 5 for i in 1..n - 1) == 0",
        "for i in 1..n - 2: sum(x[i..i + 2]) <= 6",
        "for i in 1..n if i % K == 0: x[i] > 1",
        "for i in 1..n if n - i == K: x[i] > 1",
        "for i in 1..n if i > n - i: x[i] > 1",
        "for i in 1..n: x[i] <= x[1]",
        "for i in 1..n for j in 1..n if abs(i - j) == 2: x[i] != x[j]",
        "for i in 1..n: sum(x[max(1, i - 1)..min(n, i + 1)]) > 2",
        "sum(x[i] * 2 + i % 2 for i in 1..n) % 4 == 0",
        "x[1] == 0",
        "x[n] == 0",
        "x[1] == 1 and x[n] == 1",
        "count(x[i] == 0 for i in 1..n) <= 1",
        "sum(x) % 3 == 0",
    ];
    format!("var x[1..n]: 0..4\n{}{}", some(dice, 3, &rules), dice.pick(&["count", "count", "total sum(x)"]))
}
