//! Small random programs of both families, as text.
//!
//! `Author` writes anything that the language allows. The families in `moves`, `structured`, `repetitive`, `graphs` and
//! `arrangements` aim at the analyses, `boards` moves their programs to other cells than squares, and `ugly` spoils
//! them.

mod arrangements;
pub mod boards;
mod dice;
mod expressions;
pub mod games;
pub mod genres;
pub mod graphs;
pub mod logic;
pub mod models;
pub mod moves;
mod repetitive;
mod statements;
pub mod strips;
pub mod structured;
pub mod ugly;

pub use dice::Dice;

/// Writes one program. A fuzzer's bytes decide its first choices, and a seed the rest.
pub struct Author<'a> {
    bytes: &'a [u8],
    dice: Dice,
    /// The variables and kinds that have been declared.
    declared: Vec<&'static str>,
    locals: Vec<(String, Type)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Number,
    Cell,
    Dir,
    Piece,
}

/// A picture, and how many cells it has.
const BOARDS: [(&str, u32); 8] =
    [("12/.3", 4), ("1.2", 3), (".1/2.", 4), ("1..2", 4), ("12#/.3.", 5), ("1./.2/3.", 6), ("1/2/.", 3), ("1.#2", 3)];

impl<'a> Author<'a> {
    pub fn new(seed: u64, bytes: &'a [u8]) -> Self {
        Self { bytes, dice: Dice::new(seed), declared: Vec::new(), locals: Vec::new() }
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.bytes.split_off_first().map_or_else(|| self.dice.between(0, sides - 1), |&byte| usize::from(byte) % sides)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.roll(options.len())]
    }

    /// Fills in one of the forms that use only what is declared. A form is written `needs => text`, or `text`.
    fn form(&mut self, forms: &[&str], depth: u32) -> String {
        let is_usable = |needs: &str| needs.split(' ').all(|name| self.declared.contains(&name));
        let usable = forms.iter().filter_map(|form| match form.split_once(" => ") {
            Some((needs, text)) => is_usable(needs).then_some(text),
            None => Some(*form),
        });
        let text = self.pick(&usable.collect::<Vec<_>>());
        self.fill(text, depth)
    }

    /// Each `$` and the letter after it is a hole; see `hole`. Names bound inside are out of sight afterwards.
    fn fill(&mut self, text: &str, depth: u32) -> String {
        let outer = self.locals.len();
        let mut parts = text.split('$');
        let mut filled = parts.next().unwrap_or_default().to_string();
        for part in parts {
            // In `for $c in $L`, the list cannot use the name.
            let unbound = self.locals.pop_if(|(name, _)| filled.ends_with(&format!("{name} in ")));
            filled += &self.hole(part.as_bytes()[0], depth.saturating_sub(1));
            self.locals.extend(unbound);
            filled += &part[1..];
        }
        self.locals.truncate(outer);
        filled
    }

    fn board(&mut self) -> (String, u32) {
        let (picture, cells) = self.pick(&BOARDS);
        let wraps = self.pick(&["", "", "", ", wrap cols", ", wrap rows", ", wrap rows, wrap cols"]);
        (format!("param map: chars = \"{picture}\"\ngrid like map, without \"#\"{wraps}\n"), cells)
    }

    /// Declares some of the options, each given with the bits of state that it takes, until `bits` are spent.
    fn declare(&mut self, options: &[(&'static str, &str, u32)], mut bits: u32) -> String {
        let mut text = String::new();
        for _ in 0..5 {
            let (name, declaration, cost) = self.pick(options);
            if cost <= bits && !self.declared.contains(&name) {
                bits -= cost;
                self.declared.push(name);
                text += &format!("{declaration}\n");
            }
        }
        text
    }

    /// An arrangement puzzle with no query, and a number that a query can ask about.
    pub fn arrangement(mut self) -> (String, String) {
        let (mut text, cells) = self.board();
        let options = [
            ("lit", "var lit[cells]: bool", cells),
            ("lit", "var lit[cells]: bool", cells),
            ("wire", "var wire[links]: bool", cells + 2),
            ("n", "var n: -1..2", 2),
            ("n", "hidden var n: 0..2", 2),
            ("v", "var v[1..3]: 1..3", 5),
            ("v", "var v[i in 1..3]: [0, 5, i, 5]", 5),
            ("v", "hidden var v[1..3]: 0..1", 3),
            ("at", "var at: cells + [none]", 3),
            ("to", "var to[c in cells]: neighbors(c)", cells + 1),
            ("room", "var room: partition of cells", cells + 2),
            ("way", "var way: dirs", 2),
            ("tag", "var tag: [1, \"a\", none, 2]", 2),
            ("twin", "piece twin: shape \"##\", turns, copies any", cells + 2),
            ("twin", "piece twin: copies 1..2", cells),
            ("twin", "piece twin: from \"ab\", alike", cells),
            ("one", "piece one", cells),
        ];
        text += &self.declare(&options, 11);
        for _ in 0..=self.roll(3) {
            text += &self.form(&["rule $B", "rule $B", "rule for $c in $L: $B", "rule for $c in cells if $B: $B"], 4);
            text.push('\n');
        }
        if self.roll(12) == 0 {
            text += &self.fill("clues map[$c]: if $B then $N else none\n", 3);
        }
        let measure = self.fill("$N", 3);
        boards::both_retiled((text, measure), self.dice.upto(u32::MAX).into())
    }

    /// A move puzzle with no query.
    pub fn move_puzzle(mut self) -> String {
        let (mut text, cells) = self.board();
        let options = [
            ("lit", "var lit[c in cells]: bool = map[c] == 1", cells),
            ("n", "var n: -1..2 = 0", 2),
            ("n", "var n: [3, 0, 1] = 1", 2),
            ("v", "var v[i in 1..3]: 1..3 = i", 5),
            ("at", "var at: cells + [none] = first(cells)", 3),
            ("way", "var way: dirs = right", 2),
            ("tag", "var tag: [1, \"a\", none, 2] = none", 2),
            ("twin", "piece twin: at find(map, [2, 3])", cells),
            ("twin", "piece twin: at find(map, [2, 3])", cells),
            ("one", "piece one: at find(map, 1)", 2),
            ("one", "piece one: from map, without [\"#\", 2, 3]", 2),
        ];
        text += &self.declare(&options, 10);
        text += &self.fill("let state = $N\n", 2);
        self.declared.push("state");
        for number in 0..=self.roll(2) {
            text += &format!("move m{number}{}\n", self.whole_move());
        }
        if self.roll(5) == 0 {
            text += &self.fill("rule $B or $B\n", 3);
        }
        text += &self.fill("goal $B\n", 3);
        boards::retiled(text, self.dice.upto(u32::MAX).into())
    }
}
