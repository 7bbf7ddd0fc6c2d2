//! Random arrangements whose rules repeat: over every prefix of a list, or alike for every value or index. Most have one
//! rule that spoils the pattern. Each comes with a number to count by or optimise.

use super::Dice;

impl Dice {
    pub fn prefixes(&mut self) -> (String, String) {
        let (length, values) = self.pick(&[(9, "[-1, 1]"), (7, "-1..1"), (7, "0..2"), (6, "0..3")]);
        let part = self.pick(&["j in 1..i", "j in 1..i", "j in 1..i", "j in i..n", "j in 1..i if j != 2"]);
        let rules = [
            format!("for i in 1..n: sum(x[j] for {part}) >= {}", self.pick(&["0", "-1", "i / 2"])),
            format!("for i in 1..n: sum(j * x[j] for {part}) % 3 != 2"),
            format!("for i in 1..n: x[i] == 1 implies abs(sum(x[j] for {part})) <= 3"),
            "for i in 2..n: x[i] <= 1 + max(x[j] for j in 1..i - 1)".into(),
            format!("for i in 1..n: max(x[j] for {part}) - min(x[j] for {part}) <= 1 + i / 4"),
            format!("for i in 1..n: x[n + 1 - i] != 0 or any(x[j] == 1 for {part})"),
            format!("for i in 1..n: count(x[j] == 1 for {part}) + 1 >= count(x[j] < 1 for {part})"),
            "for i in 1..n - 1: sum(x[j] for j in 1..i) != 2 * x[i + 1]".into(),
            "count(sum(x[j] for j in 1..i) == 1 for i in 1..n) <= 2".into(),
        ];
        let others = [format!("sum(x) == {}", self.between(0, 3)), "x[1] != x[n]".into()];
        let text = format!("let n = {length}\nvar x[1..n]: {values}\n");
        let measure = self.pick(&["sum(x)", "count(x[i] > max(x[j] for j in 1..i - 1) for i in 2..n)"]);
        (text + &self.some_rules(1, 2, &rules) + &self.some_rules(0, 1, &others), measure.into())
    }

    pub fn interchangeable_values(&mut self) -> (String, String) {
        let (board, colours) = self.pick(&[("2 by 3", 4), ("2 by 4", 3), ("3 by 2, wrap rows", 4), ("1 by 6", 4)]);
        let rules = [
            "for (a, b) in links: x[a] != x[b]".into(),
            "for l in cols: distinct(x[c] for c in l)".into(),
            format!("for v in 1..q: count(x[c] == v for c in cells) <= {}", self.between(2, 3)),
            "for v in 1..q: connected([c for c in cells if x[c] == v])".into(),
            format!("count(x[a] == x[b] for (a, b) in links) == {}", self.between(1, 3)),
            "for v in 1..q for (a, b) in pairs([dir(1, 1)]): x[a] != v or x[b] != v".into(),
            "for i in 2..size(cells): x[cells[i]] <= 1 + max(x[cells[j]] for j in 1..i - 1)".into(),
        ];
        let spoilers = [
            format!("x[{}] == {}", self.cell(), self.between(1, colours)),
            format!("x[{}] != 2", self.cell()),
            format!("x[first(cells)] < x[{}]", self.cell()),
            "any(x[c] == 1 for c in cells)".into(),
            "connected([c for c in cells if x[c] < 3])".into(),
        ];
        let text = format!("grid {board}\nlet q = {colours}\nvar x[cells]: 1..q\n");
        let measures = ["count(x[a] == x[b] for (a, b) in links)", "count(x[c] == 1 for c in cells)", "x[last(cells)]"];
        (text + &self.some_rules(1, 2, &rules) + &self.some_rules(0, 1, &spoilers), self.pick(&measures).into())
    }

    pub fn interchangeable_indices(&mut self) -> (String, String) {
        if self.chance(0.3) {
            let rules = [
                format!("for v in 1..5: degree(e, v) {} 2", self.pick(&["==", "<=", ">="])),
                "for (a, b) in ends for c in b + 1..5: not (e[(a, b)] and e[(a, c)] and e[(b, c)])".into(),
            ];
            let spoilers = ["e[(1, 2)]".into(), "degree(e, 4) == 1".into(), "acyclic(e)".into()];
            let text = "let ends = [(a, b) for a in 1..5 for b in a + 1..5]\nvar e[ends]: bool\n".to_owned();
            return (text + &self.some_rules(1, 2, &rules) + &self.some_rules(0, 1, &spoilers), "count(e)".into());
        }
        let (board, most) = self.pick(&[("4 by 3", 1), ("3 by 4", 1), ("4 by 4", 1), ("3 by 3", 2)]);
        let mut text = format!("grid {board}\nvar x[cells]: 0..{most}\n");
        for lines in ["rows", "cols"] {
            let bound = self.pick(&["== 2", "== 2", "<= 1", "% 2 == 1", "== 1 + first(l).col % 2"]);
            text += &format!("rule for l in {lines}: sum(x[c] for c in l) {bound}\n");
        }
        let others = [
            format!("x[{}] == 1", self.cell()),
            "x[cell(1, 1)] <= x[cell(1, 2)]".into(),
            "any(x[c] == 1 for c in cells if c.row == c.col)".into(),
            "count(all(x[c] == 0 for c in l) for l in cols) <= 1".into(),
            "distinct([x[c] for c in l] for l in cols)".into(),
        ];
        let measure =
            self.pick(&["sum(x)", "sum(c.col * x[c] for c in first(rows))", "sum(c.row * x[c] for c in cells)"]);
        (text + &self.some_rules(0, 1, &others), measure.into())
    }
}
