//! The forms of random expressions.

use itertools::Itertools;

use super::{Author, Type};

const SIMPLE_TRUTHS: &[&str] = &[
    "$N <= $N",
    "$N == $N",
    "lit => lit[$C]",
    "lit => lit[$C]",
    "twin => $C has twin",
    "one => $C has one",
    "twin => free($C)",
    "wire => first(wire)",
    "at => at == $C",
    "tag => tag == \"a\"",
    "tag => tag in 1..2",
    "way => way == $D",
    "to => to[$C] == $C",
];

const TRUTHS: &[&str] = &[
    "$N < $N",
    "$N >= $N",
    "$N != $N",
    "$B and $B",
    "$B or $B",
    "$B implies $B",
    "not $B",
    "$B == $B",
    "if $B then $B else $B",
    "$X in $L",
    "$X == $X",
    "$N in $I",
    "$N not in $N..$N",
    "$I == $I",
    "($N, $C) == ($N, $C)",
    "all([$B, $B])",
    "any($E)",
    "all($E)",
    "distinct($I)",
    "distinct($L)",
    "distinct([($N, $B), ($N, $B), ($N, $B)])",
    "connected($L)",
    "connected($L, $W)",
    "loop($W)",
    "acyclic($W)",
    "path($W, $C, $C)",
    "directed_acyclic($W)",
    "directed_loop($W)",
    "directed_path($W, $C, $C)",
    "reaches($W, $C, $C)",
    "disjoint_paths($W, [($C, $C)])",
    "$C in region($C, $L, $W)",
    "all(size(part) <= $N for part in parts($L))",
    "room => room[$C] == room[$C]",
    "room => any($C in part and $B for part in room)",
    "runs($E) == [1]",
    "lit => connected(lit)",
    "lit => runs(lit) == [2]",
    "lit => $X in cells and lit[$C]",
    "at => at != none and map[at] != \".\"",
    "at lit => lit[at + $D]",
    "to => distinct(to)",
    "to => $C in to",
    "v => distinct(v)",
    "tag => tag == $N",
    "tag => tag > 1",
    "twin => piece_at($C) == piece_at($C)",
    "twin => $X has $P",
    "one => piece_at($C) == one",
    "one twin => $P != $P",
];

const SIMPLE_NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "n => n",
    "n => n",
    "v => v[1]",
    "v => v[2]",
    "v => last(v)",
    "lit => count(lit)",
    "wire => count(wire)",
    "twin => size(twin)",
    "one => one.cell.col",
    "way => way.row",
    "to => first(to).col",
    "state => state",
];

const NUMBERS: &[&str] = &[
    "$N + $N",
    "$N - $N",
    "$N * $N",
    "-$N",
    "$N / 2",
    "$N % 3",
    "n => $N / n",
    "n => $N % n",
    "abs($N)",
    "min($N, $N)",
    "max($I)",
    "min($I)",
    "sum($I)",
    "size($L)",
    "size(parts($L, $W))",
    "room => size(room)",
    "($N % 3) ^ ($N % 4 - 1)",
    "product($I)",
    "leading($E)",
    "index_of($I + [$N], $N)",
    "count($E)",
    "first($I)",
    "last($I)",
    "if $B then $N else $N",
    "$C.row",
    "distance($C, $C)",
    "degree($W, $C)",
    "n => $I[n]",
    "v => v[1 + abs($N) % 3]",
    "v => v[v[2]]",
    "tag => tag + 1",
    "twin => $P.width",
];

const SIMPLE_CELLS: &[&str] = &["first(cells)", "last(cells)", "cells[2]", "at => at", "one => one.cell"];
const CELLS: &[&str] = &[
    "if $B then $C else $C",
    "first($L + cells)",
    "to => to[$C]",
    "n => cells[n]",
    "twin => $P.cell",
    "lit => last($L)",
];
const POSITIONS: &[&str] = &["$C", "$C + $D", "$C - $D", "cell($N, $N)"];
const SIMPLE_DIRS: &[&str] = &["right", "down", "left", "up", "way => way"];
const DIRS: &[&str] = &["-$D", "2 * $D", "if $B then $D else $D", "$C - $C"];
const PIECES: &[&str] = &["piece_at($C)", "twin => first(twin)", "twin => last(twin)", "one => one"];
const SIMPLE_CELL_LISTS: &[&str] = &["cells", "rows[1]", "neighbors($C)", "lit => [c for c in cells if lit[c]]"];
const CELL_LISTS: &[&str] = &[
    "$<for $c in $L if $B$>$C",
    "$<for $c in cells if $B$>$C",
    "ray($C, $D)",
    "region($C, $L)",
    "last(parts($L) + [cells])",
    "room => room[$C]",
    "[$C, $C]",
    "$L + $L",
    "reverse($L)",
    "if $B then $L else $L",
    "twin => $P.cells",
    "twin => [p.cell for p in twin]",
];
const NUMBER_LISTS: &[&str] = &[
    "[$N, $N]",
    "$<for $c in $L$>$N",
    "$<for $i in 1..3 if $B$>$N",
    "1..$N % 4",
    "runs($E)",
    "cyclic_runs($E)",
    "sort($I)",
    "($I + [1, 2])[[2, 1]]",
    "v => v",
    "[$N] + $I",
];
const TRUTH_LISTS: &[&str] =
    &["$<for $c in $L$>$B", "$<for $d in dirs if $B$>$B", "lit => lit", "twin => $<for $p in twin$>$B"];
const PAIRS: &[&str] = &[
    "$<for ($c, $c) in links if $B$>$=",
    "wire => wire",
    "wire => wire",
    "to => [(c, to[c]) for c in cells]",
    "lit => [(a, b) for (a, b) in links if lit[a] and lit[b]]",
];

impl Author<'_> {
    /// A capital letter asks for an expression or a statement, and a small one for a new name.
    pub(super) fn hole(&mut self, letter: u8, depth: u32) -> String {
        let text = match letter {
            b'B' => self.value(SIMPLE_TRUTHS, TRUTHS, None, depth),
            b'N' => self.value(SIMPLE_NUMBERS, NUMBERS, Some(Type::Number), depth),
            b'C' => self.value(SIMPLE_CELLS, CELLS, Some(Type::Cell), depth),
            b'D' => self.value(SIMPLE_DIRS, DIRS, Some(Type::Dir), depth),
            b'P' => self.value(PIECES, PIECES, Some(Type::Piece), depth),
            b'X' => self.form(POSITIONS, depth),
            b'L' => self.list(SIMPLE_CELL_LISTS, CELL_LISTS, depth),
            b'I' => self.list(&["[$N, 1]"], NUMBER_LISTS, depth),
            b'E' => self.list(TRUTH_LISTS, TRUTH_LISTS, depth),
            b'W' => self.list(PAIRS, PAIRS, depth),
            b'S' => return self.statement(depth),
            b'c' => return self.bind(Type::Cell),
            b'i' => return self.bind(Type::Number),
            b'd' => return self.bind(Type::Dir),
            b'p' => return self.bind(Type::Piece),
            // The two names bound last, as a pair.
            b'=' => self.locals[self.locals.len() - 2..].iter().map(|(name, _)| name).join(", "),
            marker => return char::from(marker).into(),
        };
        format!("({text})")
    }

    fn bind(&mut self, of: Type) -> String {
        let name = format!("x{}_{}", self.locals.len(), self.roll(100));
        self.locals.push((name.clone(), of));
        name
    }

    fn value(&mut self, simple: &[&str], compound: &[&str], of: Option<Type>, depth: u32) -> String {
        let names: Vec<String> =
            self.locals.iter().filter(|(_, own)| Some(*own) == of).map(|(name, _)| name.clone()).collect();
        if !names.is_empty() && self.roll(3) > 0 {
            return names[self.roll(names.len())].clone();
        }
        let is_simple = depth == 0 || self.roll(4) == 0;
        self.form(if is_simple { simple } else { compound }, depth)
    }

    /// A comprehension is written with its clauses first, between `$<` and `$>`, so that its item sees their names.
    fn list(&mut self, simple: &[&str], compound: &[&str], depth: u32) -> String {
        let text = self.value(simple, compound, None, depth);
        let mut depth = 0;
        let ends_clauses = |letter: char| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0 && letter == '>'
        };
        match text.strip_prefix('<').and_then(|rest| rest.split_once(ends_clauses)) {
            Some((clauses, item)) => format!("[{item} {clauses}]"),
            None => text,
        }
    }
}
