//! The forms of random moves.

use super::Author;

const HEADS: &[&str] = &[
    " ",
    "($d in dirs) ",
    "($c in cells) ",
    "($i in 1..2) ",
    "($c in cells, $d in dirs) ",
    "($c in $L) ",
    "twin => ($p in twin, $d in dirs) ",
    "one => ($p in one, $d in dirs) ",
];
const COSTS: &[&str] = &["", "", "", "cost 0 ", "cost 2 ", "cost abs($N) "];
const BODIES: &[&str] = &["{ $S }", "{ $S }", "{\n$S\n$S\n}", "{\n$S\n$S\n$S\n}"];

const SIMPLE: &[&str] = &[
    "require $B or $B",
    "lit => lit[$C] = $B",
    "lit => lit[$X] = not lit[$C]",
    "lit => lit = reverse(lit)",
    "n => n = $N",
    "n => n = n + 1",
    "v => v[$N] = $N",
    "v => v[1], v[2] = v[2], v[1]",
    "v => v = [v[3]] + [v[i] for i in 1..2]",
    "v => v = [x for x in v if x > 1] + [x for x in v if x == 1]",
    "v n => v[1 + abs(n) % 3], v[1], n = 2, 3, v[1] - 1",
    "at => at = $X",
    "at => at = if $B then none else $C",
    "way => way = $D",
    "tag => tag = if $B then \"a\" else $N",
    "twin => shift $P by $D",
    "twin => shift $C by $D",
    "twin => shift [p for p in twin] by $D",
    "twin => place twin at $X",
    "twin => remove $P",
    "one => shift one by $D",
    "one => shift $P by $D",
    "one => remove $C",
];

const COMPOUND: &[&str] = &[
    "if $B { $S }",
    "if $B { $S } else { $S }",
    "for $c in $L { $S }",
    "for $i in 1..2 { $S }",
    "if true {\nlet kept = $N\n$S\nrequire kept <= $N\n}",
    "n => while n > 0 and $B {\n$S\nn = n - 1\n}",
    "lit => while any(lit) and $B { lit[first(c for c in cells if lit[c])] = false }",
    "at => while at + right in cells and at.col < size(cols) and $B { at = at + right }",
    "one => while free(one.cell + down) and one.cell.row < size(rows) { shift one by down }",
    "twin => for $p in twin { $S }",
    "twin => for p in twin {\nwhile free(p.cell + left) and p.cell.col > 1 { shift p by left }\n}",
    "twin => if true {\nlet held = $P\n$S\nshift held by $D\n}",
];

impl Author<'_> {
    /// All of a move but its name.
    pub(super) fn whole_move(&mut self) -> String {
        let (head, cost, body) = (self.pick(HEADS), self.pick(COSTS), self.pick(BODIES));
        let head = head
            .split_once(" => ")
            .map_or(head, |(needs, head)| if self.declared.contains(&needs) { head } else { " " });
        self.fill(&format!("{head}{cost}{body}"), 3)
    }

    pub(super) fn statement(&mut self, depth: u32) -> String {
        let is_simple = depth == 0 || self.roll(3) > 0;
        self.form(if is_simple { SIMPLE } else { COMPOUND }, depth)
    }
}
