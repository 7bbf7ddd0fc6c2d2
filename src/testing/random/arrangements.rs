//! Seeded random arrangement puzzles, as text.

use super::Dice;

impl Dice {
    /// A board of one of these sizes, perhaps with holes, perhaps wrapping. Its first and last cells are there.
    pub(super) fn board(&mut self, sizes: &[(usize, usize)], wraps: &[&str]) -> String {
        let ((rows, cols), holes) = (self.pick(sizes), self.pick(&[0.0, 0.0, 0.15]));
        let mut symbol = |at: usize| if at > 0 && at + 1 < rows * cols && self.chance(holes) { '#' } else { '.' };
        let picture: Vec<String> =
            (0..rows).map(|row| (0..cols).map(|col| symbol(row * cols + col)).collect()).collect();
        format!("grid like \"{}\", without \"#\"{}\n", picture.join("/"), self.pick(wraps))
    }

    fn small_board(&mut self, sizes: &[(usize, usize)]) -> String {
        self.board(sizes, &["", "", "", ", wrap cols", ", wrap rows", ", wrap rows, wrap cols"])
    }

    pub(super) fn cell(&mut self) -> String {
        format!("cells[{} % size(cells) + 1]", self.upto(99))
    }

    fn rules(&mut self, mut truth: impl FnMut(&mut Self) -> String) -> String {
        let rule = |_| match self.upto(7) {
            0 => format!("rule not ({})\n", truth(self)),
            1 => format!("rule ({}) or ({})\n", truth(self), truth(self)),
            2 => format!("rule ({}) == ({})\n", truth(self), truth(self)),
            _ => format!("rule {}\n", truth(self)),
        };
        (0..2).map(rule).collect()
    }

    /// A puzzle small enough for brute force, and a number to count by or optimise.
    pub fn tiny(&mut self) -> (String, String) {
        match self.upto(5) {
            0 => self.numbers(),
            1 => self.shading(),
            2 => self.lines(),
            3 => self.pieces(),
            4 => self.hidden(),
            _ => self.arrows(),
        }
    }

    fn numbers(&mut self) -> (String, String) {
        let (count, low) = (2 + self.upto(3), self.pick(&[-1, 0, 1]));
        let text = format!("var x[1..{count}]: {low}..{}\nvar flag: bool\n", low + self.pick(&[1, 2, 3]));
        let truth = |it: &mut Self| {
            let [a, b, c] = [(); 3].map(|()| it.number(count, 2));
            match it.upto(6) {
                0 => format!("distinct([{a}, {b}, {c}])"),
                1 => "distinct(v for v in x if v != 1 or flag)".into(),
                2 => format!("flag == ({a} < {b})"),
                3 => format!("{a} in [0, 2, 3]"),
                _ => format!("{a} {} {b}", it.pick(&["==", "!=", "<=", ">"])),
            }
        };
        (text + &self.rules(truth), self.number(count, 2))
    }

    fn number(&mut self, count: u32, depth: u32) -> String {
        if depth == 0 {
            return format!("x[{}]", 1 + self.upto(count - 1));
        }
        let [a, b] = [(); 2].map(|()| {
            let depth = self.upto(depth - 1);
            self.number(count, depth)
        });
        match self.upto(10) {
            0 => format!("({a} * {b})"),
            1 => format!("({a} / (abs({b}) + 1))"),
            2 => format!("(({a} + {b}) % 3)"),
            3 => format!("abs({a} - {b})"),
            4 => format!("min({a}, {b})"),
            5 => format!("max({a}, {b}, 1)"),
            6 => format!("(if flag then {a} else {b})"),
            7 => format!("x[{a} % {count} + 1]"),
            8 => format!("[5, -2, 9][({a} + {b}) % 3 + 1]"),
            9 => format!("(sum(x) - {a})"),
            _ => format!("(2 * {a} - 3 * {b})"),
        }
    }

    fn shading(&mut self) -> (String, String) {
        let text =
            self.small_board(&[(1, 1), (1, 7), (6, 1), (2, 4), (3, 3), (3, 3), (5, 2)]) + "var on[cells]: bool\n";
        let truth = |it: &mut Self| {
            match it.upto(10) {
            0 => "connected(on)".into(),
            1 => "connected(c for c in cells if not on[c])".into(),
            2 => format!("size(region({}, on)) == {}", it.cell(), it.upto(4)),
            3 => format!("{} in region({}, on)", it.cell(), it.cell()),
            4 => format!("runs(on[c] for c in {}) == {}", it.line(), it.pick(&["[1]", "[2, 1]", "[1, 2]", "[]"])),
            5 => "acyclic((a, b) for (a, b) in links if on[a] and on[b])".into(),
            6 => "loop((a, b) for (a, b) in links if on[a] and on[b])".into(),
            7 => "connected([c for c in cells if on[c]], [(a, b) for (a, b) in pairs(dirs8) if on[first(cells)] or a.row != b.row])".into(),
            _ => it.local_truth(),
        }
        };
        let measures =
            ["count(on)", "count(on[a] != on[b] for (a, b) in links)", "sum(c.row - c.col for c in cells if on[c])"];
        (text + &self.rules(truth), self.pick(&measures).into())
    }

    fn line(&mut self) -> &'static str {
        self.pick(&["cells", "reverse(cells)", "first(rows)", "[c for line in cols for c in line]"])
    }

    fn local_truth(&mut self) -> String {
        let (near, bound) = (self.pick(&["dirs", "dirs8", "leaps(1, 2)"]), self.upto(3));
        match self.upto(6) {
            0 => format!("all(not (on[a] and on[b]) for (a, b) in pairs({near}))"),
            1 => format!("all(on[c] or any(on[k] for k in neighbors(c, {near})) for c in cells)"),
            2 => format!("all(count(on[c] for c in line) <= {bound} for line in {})", self.pick(&["rows", "cols"])),
            3 => format!("all(count(on[k] for k in neighbors(c)) != {bound} for c in cells)"),
            4 => format!("count(on) {} {}", self.pick(&["==", "<=", ">="]), 2 + bound),
            5 => format!("count(on[a] == on[b] for (a, b) in links) % 3 != {bound}"),
            _ => format!("on[{}] implies not on[{}]", self.cell(), self.cell()),
        }
    }

    fn lines(&mut self) -> (String, String) {
        let (board, pairs) = match self.upto(3) {
            0 => (self.small_board(&[(1, 5), (2, 3), (3, 2)]), "links"),
            1 => (self.board(&[(2, 3), (3, 2)], &[""]), "pairs(dirs8)"),
            _ => (self.board(&[(2, 4), (3, 3), (4, 2)], &[""]), "links"),
        };
        let truth = |it: &mut Self| match it.upto(7) {
            0 => "loop(drawn)".into(),
            1 | 2 => format!("path(drawn, {}, {})", it.cell(), it.cell()),
            3 => "acyclic(drawn)".into(),
            4 => "connected(cells, drawn)".into(),
            5 => "connected([c for c in cells if degree(drawn, c) > 0], drawn)".into(),
            6 => format!("count(drawn) == size(cells) - {}", it.upto(2)),
            _ => format!("all(degree(drawn, c) {} for c in cells)", it.pick(&["<= 2", "!= 1", "% 2 == 0"])),
        };
        (format!("{board}var drawn[{pairs}]: bool\n{}", self.rules(truth)), "count(drawn)".into())
    }

    fn pieces(&mut self) -> (String, String) {
        let board = self.board(&[(2, 3), (3, 2), (1, 6)], &[""]);
        let copies = self.pick(&["any", "2", "1..2"]);
        let other = self.pick(&["piece dot: copies 0..2", "piece dot: shape \"###\", turns, copies 0..1"]);
        let truth = |it: &mut Self| match it.upto(3) {
            0 => "all(not free(c) for c in cells)".into(),
            1 => format!("piece_at({}) == piece_at({})", it.cell(), it.cell()),
            2 => "connected(c for c in cells if c has bar)".into(),
            _ => format!("not {} has dot", it.cell()),
        };
        let rules = self.rules(truth);
        let text = format!("{board}piece bar: shape \"##\", turns, copies {copies}\n{other}\n{rules}");
        (text, "count(free(c) for c in cells)".into())
    }

    fn hidden(&mut self) -> (String, String) {
        let text = self.small_board(&[(1, 5), (2, 3), (2, 2)]) + "var on[cells]: bool\nhidden var why[cells]: bool\n";
        let truth = |it: &mut Self| match it.upto(4) {
            0 => "all(on[c] == any(why[k] for k in neighbors(c)) for c in cells)".into(),
            1 => "connected(why) and all(on[c] implies why[c] for c in cells)".into(),
            2 => "count(why) == count(on) + 1".into(),
            3 => "all(why[a] != why[b] or on[a] for (a, b) in links)".into(),
            _ => it.local_truth(),
        };
        (text + &self.rules(truth), "count(on)".into())
    }

    fn arrows(&mut self) -> (String, String) {
        let text =
            self.board(&[(2, 2), (2, 3), (1, 5)], &["", ", wrap cols"]) + "var to[c in cells]: neighbors(c) + [c]\n";
        let truth = |it: &mut Self| match it.upto(3) {
            0 => "distinct(to)".into(),
            1 => "all(to[to[c]] != c or to[c] == c for c in cells)".into(),
            2 => "acyclic((a, b) for (a, b) in links if to[a] == b or to[b] == a)".into(),
            _ => format!("path([(a, b) for (a, b) in links if to[a] == b], first(cells), to[{}])", it.cell()),
        };
        (text + &self.rules(truth), "sum(to[c].col * c.row for c in cells)".into())
    }

    /// Local rules on a board too large for brute force, and a measure.
    pub fn local(&mut self) -> (String, String) {
        let board = self.board(&[(5, 5), (4, 9), (7, 4), (1, 30)], &["", "", ", wrap cols"]);
        let rules = format!("rule {}\nrule {}\n", self.local_truth(), self.local_truth());
        let measures = ["count(on)", "count(on[a] != on[b] for (a, b) in links)"];
        (format!("{board}var on[cells]: bool\n{rules}"), self.pick(&measures).into())
    }

    /// Rules on the degrees of a graph, and a shape that often makes it a loop or a path.
    pub fn degrees(&mut self) -> (String, &'static str) {
        let board = self.board(&[(4, 4), (3, 5), (5, 4)], &[""]);
        let ends = (0..self.pick(&[0, 2, 2, 2, 2, 4])).map(|_| self.cell()).collect::<Vec<_>>().join(", ");
        let between = self.pick(&["[2]", "[2]", "[0, 2]", "[0, 2]", "[2, 3]"]);
        let rule = format!("for c in cells: degree(drawn, c) in (if c in [{ends}] then [1] else {between})");
        let shape = self.pick(&[
            "connected(cells, drawn)",
            "acyclic(drawn)",
            "connected([c for c in cells if degree(drawn, c) > 0], drawn)",
            "connected([c for c in cells if degree(drawn, c) > 1 or c.row == 1], drawn)",
        ]);
        let also = self.pick(&["true", "any(drawn)"]);
        (format!("{board}var drawn[links]: bool\nrule {rule}\nrule {also}\n"), shape)
    }

    /// A loop or a path on a flat board or a cylinder, with its ends anywhere, and a measure.
    pub fn planar(&mut self) -> (String, String) {
        let board = self.board(&[(5, 5), (6, 6), (7, 6), (5, 8), (9, 4)], &["", "", ", wrap cols"]);
        let shape = match self.upto(2) {
            0 => "loop(drawn)".into(),
            _ => format!("path(drawn, {}, {})", self.cell(), self.cell()),
        };
        let also = match self.upto(4) {
            0 => "all(degree(drawn, c) > 0 for c in cells)".into(),
            1 => format!("degree(drawn, {}) == 2", self.cell()),
            2 => {
                "all(count(drawn[(a, b)] for (a, b) in links if a in w and b in w) != 3 for w in windows(2, 2))".into()
            }
            _ => "true".to_string(),
        };
        (format!("{board}var drawn[links]: bool\nrule {shape}\nrule {also}\n"), "count(drawn)".into())
    }
}
