//! Random puzzles on hexagons, triangles and cubes: the other families moved there, and some about their geometry.

use itertools::Itertools;

use super::Dice;
use super::structured::Writer;

/// The words that only squares have.
const SQUARE_WORDS: [&str; 6] = ["wrap", "corner(", "blocks(", "diagonals", ".width", "dir("];
const STAND_INS: &str =
    "let dirs8 = dirs\nfn leaps(a, b) = dirs\nfn windows(a, b) = [[c] + neighbors(c) for c in cells]\n";

/// For each other tiling: what follows the grid's size, stand-ins for what it lacks, and the words that have none.
const TILINGS: [(&str, &str, &[&str]); 3] = [
    (" of hexagons", "let cols = lines\nlet up = up_left\nlet down = down_right\n", &[]),
    (" of triangles", "let cols = lines\n", &["shift ", "ray(", "* d", "2 * ", " - "]),
    (" by 1", "", &["cell(", "corners", "edges", "sides("]),
];

/// One time in four, the same puzzle on other cells, if it has no word that they lack.
pub fn retiled(text: String, seed: u64) -> String {
    let mut dice = Dice::new(seed.rotate_left(17) ^ 0x7117);
    let (cells, stand_ins, lacking) = dice.pick(&TILINGS);
    let Some(line) = text.lines().find(|line| line.starts_with("grid ")).filter(|_| dice.chance(0.25)) else {
        return text;
    };
    let (size, clauses) = line.split_at(line.find(',').unwrap_or(line.len()));
    let size = match (cells, size.split('"').nth(1)) {
        _ if SQUARE_WORDS.iter().chain(lacking).any(|word| text.contains(word)) => return text,
        // Each row becomes a layer, which no other picture would fit.
        (" by 1", Some(picture)) if text.matches('/').count() == picture.matches('/').count() => {
            size.replace('/', "//")
        }
        (" by 1", _) if size.contains("like") => return text,
        _ => format!("{size}{cells}"),
    };
    text.replacen(&format!("{line}\n"), &format!("{size}{clauses}\n{STAND_INS}{stand_ins}"), 1)
}

/// The same for an arrangement and its measure.
pub fn both_retiled((text, measure): (String, String), seed: u64) -> (String, String) {
    let note = format!("\n// {measure}");
    let moved = retiled(text + &note, seed);
    (moved[..moved.len() - note.len()].into(), measure)
}

const FAMILIES: [Writer; 6] = [packings, shadings, tracks, fences, rooms, pointers];

/// An arrangement that is often symmetric, and a number to count by or optimise. The families take turns.
pub fn puzzle(seed: u64) -> (String, String) {
    FAMILIES[seed as usize % FAMILIES.len()](&mut Dice::new(seed))
}

const FLAT: [&str; 8] = [
    "hexagon 2 of hexagons",
    "triangle 3 of hexagons",
    "2 by 3 of hexagons",
    "like \"#../.#./#..\" of hexagons, without \"#\"",
    "hexagon 1 of triangles",
    "triangle 3 of triangles",
    "2 by 4 of triangles",
    "like \"...#/....\" of triangles, without \"#\"",
];
const SOLID: [&str; 4] = ["2 by 2 by 2", "1 by 2 by 3", "2 by 1 by 3", "like \"../..//.#/#.\", without \"#\""];

impl Dice {
    fn any_board(&mut self) -> &'static str {
        self.pick(&[&FLAT[..], &SOLID].concat())
    }
}

fn packings(dice: &mut Dice) -> (String, String) {
    let board = dice.any_board();
    let turns = dice.pick(&["", ", turns", ", turns", ", turns, flips"]);
    let shape = dice.pick(&["##", "##/#.", "###", ".#/##", "#./#."]);
    let pieces = match dice.between(0, 3) {
        // These two are mirror images.
        0 if SOLID.contains(&board) => "from \"AA.BB/A..B.//.A.../...B.\", turns".into(),
        0 | 1 => format!("from \"aab/c.b\"{turns}{}", dice.rarely(3, ", alike")),
        _ => format!("shape \"{shape}\"{turns}, copies {}", dice.pick(&["any", "any", "2"])),
    };
    let rule = dice.pick(&["count(free(c) for c in cells) <= 1", "true", "connected(c for c in cells if c has p)"]);
    (format!("grid {board}\npiece p: {pieces}\nrule {rule}\n"), "count(free(c) for c in first(lines))".into())
}

fn shadings(dice: &mut Dice) -> (String, String) {
    let rules = [
        "connected(on)",
        "for line in lines: count(on[line]) <= 1",
        "for line in lines: size(runs(on[line])) <= 1",
        "for a in cells for b in cells if distance(a, b) == 2: not (on[a] and on[b])",
        "for c in cells: on[c] or any(on[neighbors(c)])",
        "for p in parts(on): size(p) == 2",
        "on[first(cells)] or on[last(cells)]",
    ];
    let text = format!("grid {}\nvar on[cells]: bool\n", dice.any_board());
    (text + &dice.some_rules(1, 2, &rules.map(String::from)), "count(on)".into())
}

fn tracks(dice: &mut Dice) -> (String, String) {
    let ends = [dice.cell(), dice.cell()].iter().join(", ");
    let shape = dice.pick(&["loop(step)", "acyclic(step) and connected(cells, step)", "path(step, ENDS)"]);
    let text = format!("grid {}\nvar step[links]: bool\nrule {}\n", dice.any_board(), shape.replace("ENDS", &ends));
    (text, "count(step)".into())
}

fn fences(dice: &mut Dice) -> (String, String) {
    let (board, cell, sides) = (dice.pick(&FLAT), dice.cell(), dice.between(0, 3));
    let clue = dice.pick(&[format!("count(fence[sides({cell})]) == {sides}"), "true".into()]);
    (format!("grid {board}\nvar fence[edges]: bool\nrule loop(fence)\nrule {clue}\n"), "count(fence)".into())
}

fn rooms(dice: &mut Dice) -> (String, String) {
    let (board, sizes) = (dice.any_board(), dice.pick(&["2..3", "1..2", "[1, 4]"]));
    let text = format!("grid {board}\nvar room: partition of cells\nrule for p in room: size(p) in {sizes}\n");
    (text, "size(room)".into())
}

fn pointers(dice: &mut Dice) -> (String, String) {
    let board = dice.any_board();
    let (domain, to) = match board.contains("triangles") {
        true => ("neighbors(c)", "go[c]"),
        false => ("[d for d in dirs if c + d in cells]", "c + go[c]"),
    };
    let rule = dice.pick(&["distinct(to(c) for c in cells)", "directed_loop((c, to(c)) for c in cells)"]);
    let text = format!("grid {board}\nvar go[c in cells]: {domain}\nfn to(c) = {to}\nrule {rule}\n");
    (text, "distance(to(first(cells)), to(last(cells)))".into())
}
