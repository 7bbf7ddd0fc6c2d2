//! For each genre, the sections of its URLs in order, and the parameters of the bundled puzzle that take them.

use super::body::Code::{Base36, Gaps, Hex, Small, Ternary};
use super::sections::Section::{self, *};

pub struct Genre {
    /// Ours, and then those that URLs also use.
    names: &'static [&'static str],
    pub sections: &'static [Section],
}

const NUMBERS: &[&str] = &[];

const fn genre(names: &'static [&'static str], sections: &'static [Section]) -> Genre {
    Genre { names, sections }
}

pub const ALL: &[Genre] = &[
    genre(&["akari", "lightup"], &[Cells { name: "board", code: Small, legend: NUMBERS, unknown: "#" }]),
    genre(
        &["battleships", "battleship"],
        &[Counts, Hints { name: "given", legend: &["~", "^", "v", "<", ">", "+", "o"], unknown: "#" }, Shapes("fleet")],
    ),
    genre(&["cave", "bag"], &[Cells { name: "clue", code: Hex, legend: NUMBERS, unknown: "?" }]),
    genre(&["fillomino"], &[Cells { name: "given", code: Hex, legend: NUMBERS, unknown: "." }, NoWalls]),
    genre(&["hashi", "hashikake", "bridges"], &[Cells { name: "map", code: Hex, legend: NUMBERS, unknown: "?" }]),
    genre(&["heyawake", "heyawacky"], &[NumberedRooms { rooms: "room", numbers: "clue" }]),
    genre(&["hitori"], &[Cells { name: "number", code: Base36, legend: NUMBERS, unknown: "?" }]),
    genre(&["kakuro"], &[Sums("clue")]),
    genre(&["kurodoko"], &[Cells { name: "given", code: Hex, legend: NUMBERS, unknown: "?" }]),
    genre(&["lits"], &[Rooms("room")]),
    genre(
        &["masyu", "mashu", "pearl"],
        &[Cells { name: "pearl", code: Ternary, legend: &[".", "o", "*"], unknown: "?" }],
    ),
    genre(&["nonogram"], &[Runs]),
    genre(&["norinori"], &[Rooms("room")]),
    genre(&["numberlink", "numlin"], &[Cells { name: "given", code: Hex, legend: NUMBERS, unknown: "?" }]),
    genre(&["nurikabe"], &[Cells { name: "clue", code: Hex, legend: NUMBERS, unknown: "?" }]),
    genre(&["shikaku"], &[Cells { name: "clue", code: Hex, legend: NUMBERS, unknown: "?" }]),
    genre(
        &["skyscrapers", "skyscraper", "building"],
        &[Frame("clue"), Hints { name: "given", legend: NUMBERS, unknown: "." }],
    ),
    genre(&["slitherlink", "slither"], &[Cells { name: "clue", code: Small, legend: NUMBERS, unknown: "." }]),
    genre(&["starbattle"], &[Number("stars"), Rooms("map")]),
    genre(&["sudoku"], &[Cells { name: "given", code: Hex, legend: NUMBERS, unknown: "." }, RootOfSide("box")]),
    genre(&["tents"], &[Counts, Cells { name: "field", code: Gaps, legend: &[".", "T"], unknown: "?" }]),
    genre(&["yajilin", "yajirin"], &[Arrows("clue")]),
    genre(&["yinyang"], &[Cells { name: "given", code: Ternary, legend: &[".", "o", "*"], unknown: "?" }]),
];

impl Genre {
    /// By a name in a URL, or by a program's title.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.replace([' ', '-'], "").to_lowercase();
        ALL.iter().find(|genre| genre.names.contains(&name.as_str()))
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }
}
