//! A board of squares: its symbols side by side, or on a lattice that has room for lines between them.

use std::ops::Range;

use ahash::AHashMap;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{JUNCTIONS, TextBlock, Viewport, glyph, paint, styled, window};
use crate::model::{Board, Pos};
use crate::report::scene::{Scene, Segment, Tile};

pub fn draw(scene: &Scene, colour: bool, viewport: Viewport) -> TextBlock {
    let width = scene.tiles.iter().map(|tile| glyph(tile).width()).max().unwrap_or(0).max(1);
    let painter = Painter { scene, colour, width, viewport };
    let has_links = scene.links.as_ref().is_some_and(|links| links.iter().all(|link| link.parts().next().is_some()));
    if has_links || scene.has_rim { painter.lattice(&Strokes::of(scene)) } else { painter.compact() }
}

/// A place on the lattice, where cell (r, c) is (2r - 1, 2c - 1) and its top left corner is (2r - 2, 2c - 2).
pub type LatticeSlot = (i64, i64);

/// The rows and the columns of slots that are drawn.
pub fn slots(grid: &Board, has_rim: bool) -> [Range<i64>; 2] {
    let along = |(size, wraps): (i64, bool)| if has_rim || wraps { 0..2 * size + 1 } else { 1..2 * size };
    [(grid.rows, grid.wrap_rows), (grid.cols, grid.wrap_cols)].map(along)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    Across {
        double: bool,
    },
    Upright {
        double: bool,
    },
    /// With a head at its earlier end, at its later end or at both.
    Arrow {
        is_upright: bool,
        heads: [bool; 2],
    },
    Falling,
    Rising,
    Crossing,
}

/// The lines of a scene, each at the slot of its middle.
#[derive(Default)]
struct Strokes {
    links: AHashMap<LatticeSlot, Stroke>,
    edges: AHashMap<LatticeSlot, Stroke>,
}

impl Strokes {
    fn of(scene: &Scene) -> Self {
        let mut strokes = Self::default();
        let outlines = || if scene.has_rim { scene.outlines() } else { Vec::new() };
        for line in scene.links.iter().flatten().flat_map(|line| line.parts()) {
            add_strokes(&mut strokes.links, strokes_of(&scene.grid, &line, true));
        }
        for line in scene.edges.clone().unwrap_or_else(outlines).into_iter().flat_map(Segment::parts) {
            add_strokes(&mut strokes.edges, strokes_of(&scene.grid, &line, false));
        }
        strokes
    }
}

/// Where and how a short line is drawn, between cells if it is a link, and otherwise between corners.
pub fn strokes_of(grid: &Board, line: &Segment, is_link: bool) -> Vec<(LatticeSlot, Stroke)> {
    let inset = if is_link { 1 } else { 2 };
    let stroke = match (line.step.row, line.step.col) {
        (row @ 0, 1) | (row @ 1, 0) if let Some(is_forward) = line.is_forward => {
            Stroke::Arrow { is_upright: row == 1, heads: [!is_forward, is_forward] }
        }
        (0, 1) => Stroke::Across { double: line.double },
        (1, 0) => Stroke::Upright { double: line.double },
        (1, 1) => Stroke::Falling,
        (1, -1) => Stroke::Rising,
        _ => return Vec::new(),
    };
    // Where the board wraps, its two rims are one place.
    let places =
        |at: i64, size: i64, wraps: bool| if wraps && at % (2 * size) == 0 { vec![0, 2 * size] } else { vec![at] };
    let rows = places(2 * line.from.row - inset + line.step.row, grid.rows, grid.wrap_rows);
    let cols = places(2 * line.from.col - inset + line.step.col, grid.cols, grid.wrap_cols);
    rows.into_iter().cartesian_product(cols).map(|slot| (slot, stroke)).collect()
}

fn add_strokes(strokes: &mut AHashMap<LatticeSlot, Stroke>, added: Vec<(LatticeSlot, Stroke)>) {
    for (slot, stroke) in added {
        let crossed = |old: &mut Stroke| {
            *old = match stroke {
                _ if *old == stroke => stroke,
                Stroke::Arrow { is_upright, .. } if old.shaft() == stroke.shaft() => {
                    Stroke::Arrow { is_upright, heads: [true; 2] }
                }
                _ => Stroke::Crossing,
            }
        };
        strokes.entry(slot).and_modify(crossed).or_insert(stroke);
    }
}

impl Stroke {
    /// Without its heads.
    fn shaft(self) -> Self {
        match self {
            Stroke::Arrow { is_upright: true, .. } => Stroke::Upright { double: false },
            Stroke::Arrow { .. } => Stroke::Across { double: false },
            line => line,
        }
    }

    pub fn glyph(self) -> &'static str {
        match self {
            Stroke::Across { double } => ["─", "═"][usize::from(double)],
            Stroke::Upright { double } => ["│", "║"][usize::from(double)],
            Stroke::Arrow { is_upright, heads: [true, false] } => ["←", "↑"][usize::from(is_upright)],
            Stroke::Arrow { is_upright, heads: [false, true] } => ["→", "↓"][usize::from(is_upright)],
            Stroke::Arrow { is_upright, .. } => ["↔", "↕"][usize::from(is_upright)],
            Stroke::Falling => "╲",
            Stroke::Rising => "╱",
            Stroke::Crossing => "╳",
        }
    }
}

/// Where strokes meet at `slot`, the character that joins them.
fn junction(strokes: &AHashMap<LatticeSlot, Stroke>, (row, col): LatticeSlot) -> Option<&'static str> {
    let arms = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)];
    let present = arms.iter().enumerate().filter(|(_, arm)| strokes.contains_key(arm));
    match present.map(|(bit, _)| 1 << bit).sum::<usize>() {
        0 => None,
        // A line that goes straight on may be a double one.
        3 => Some(strokes[&arms[0]].shaft().glyph()),
        12 => Some(strokes[&arms[2]].shaft().glyph()),
        arms => Some(JUNCTIONS[arms]),
    }
}

struct Painter<'a> {
    scene: &'a Scene,
    colour: bool,
    /// Of the widest symbol.
    width: usize,
    viewport: Viewport,
}

impl Painter<'_> {
    fn compact(&self) -> TextBlock {
        let has_marks = self.scene.tiles.iter().any(|tile| tile.marked) && !self.colour;
        let cell = |tile: &Tile| {
            let (open, close) = match (has_marks, tile.marked) {
                (true, true) => ("[", "]"),
                (true, false) => (" ", " "),
                (false, _) => ("", " "),
            };
            let glyph = glyph(tile);
            paint(&format!("{}{open}{glyph}{close}", " ".repeat(self.width - glyph.width())), tile, self.colour)
        };
        let (grid, pitch) = (&self.scene.grid, self.width + 1 + usize::from(has_marks));
        let Viewport { columns, lines, focus } = self.viewport;
        let (rows, cols) =
            (window(0..grid.rows, focus.row - 1, lines), window(0..grid.cols, focus.col - 1, columns / pitch));
        let line =
            |row: i64| cols.clone().map(|col| cell(&self.scene.tiles[(row * grid.cols + col) as usize])).join("");
        let is_cropped = (&rows, &cols) != (&(0..grid.rows), &(0..grid.cols));
        TextBlock { lines: rows.map(line).collect(), width: cols.count() * pitch, is_cropped }
    }

    fn lattice(&self, strokes: &Strokes) -> TextBlock {
        let all = slots(&self.scene.grid, self.scene.has_rim);
        let Viewport { columns, lines, focus } = self.viewport;
        let rows = window(all[0].clone(), 2 * focus.row - 1, lines);
        let cols = window(all[1].clone(), 2 * focus.col - 1, columns / (self.width + 3) * 2);
        let is_cropped = (&rows, &cols) != (&all[0], &all[1]);
        let lines = rows.map(|row| cols.clone().map(|col| self.slot(strokes, (row, col))).join("")).collect();
        TextBlock { lines, width: cols.map(|col| if col % 2 == 0 { 1 } else { self.width + 2 }).sum(), is_cropped }
    }

    fn slot(&self, strokes: &Strokes, slot: LatticeSlot) -> String {
        let (is_cell_row, is_cell_col) = (slot.0 % 2 == 1, slot.1 % 2 == 1);
        if is_cell_row && is_cell_col {
            return self.cell(strokes, slot);
        }
        let stroke = strokes.edges.get(&slot).or(strokes.links.get(&slot)).map(|stroke| stroke.glyph());
        if is_cell_col {
            return match stroke {
                Some(across @ ("─" | "═")) => across.repeat(self.width + 2),
                Some(across @ ("←" | "→" | "↔")) => self.centred(across, "─", "─"),
                Some(upright) => self.centred(upright, " ", " "),
                None => self.gap(slot, self.width + 2),
            };
        }
        let is_corner = !is_cell_row;
        let bare_corner = self.scene.edges.as_ref().map(|_| "·");
        match stroke.or_else(|| junction(&strokes.edges, slot).or(bare_corner).filter(|_| is_corner)) {
            Some("·") => styled("·", "2", self.colour),
            Some(glyph) => glyph.into(),
            None => self.gap(slot, 1),
        }
    }

    /// Empty space, which has the colour of a piece or a part if it lies inside that.
    fn gap(&self, (row, col): LatticeSlot, width: usize) -> String {
        let around = [(row + 1) / 2, row / 2 + 1].into_iter().cartesian_product([(col + 1) / 2, col / 2 + 1]);
        let around = around.map(|(row, col)| self.scene.grid.wrap(Pos::new(row, col))).collect_vec();
        let mut owners = around.iter().map(|&pos| (self.scene.piece_at(pos), self.scene.part_at(pos)));
        let is_inside = owners.all_equal_value().is_ok_and(|owner| owner != (None, None));
        match self.scene.tile(around[0]).filter(|_| is_inside) {
            Some(tile) => paint(&" ".repeat(width), &Tile { colour: tile.colour, ..Tile::default() }, self.colour),
            None => " ".repeat(width),
        }
    }

    fn cell(&self, strokes: &Strokes, (row, col): LatticeSlot) -> String {
        let tile = &self.scene.tiles[(row / 2 * self.scene.grid.cols + col / 2) as usize];
        let joint = junction(&strokes.links, (row, col)).filter(|_| tile.symbol == ".");
        let glyph = match joint {
            Some(joint) => joint.into(),
            None if tile.symbol == "." && self.scene.edges.is_some() => " ".into(),
            None => glyph(tile),
        };
        let arm = |col: i64| strokes.links.get(&(row, col)).map_or(" ", |stroke| stroke.shaft().glyph());
        let text = match tile.marked && !self.colour {
            true => format!("{}[{glyph}]", " ".repeat(self.width - glyph.width())),
            false => self.centred(&glyph, arm(col - 1), arm(col + 1)),
        };
        if joint.is_some() && !tile.marked { text } else { paint(&text, tile, self.colour) }
    }

    fn centred(&self, glyph: &str, left: &str, right: &str) -> String {
        let spare = self.width + 2 - glyph.width();
        format!("{}{glyph}{}", left.repeat(spare.div_ceil(2)), right.repeat(spare / 2))
    }
}
