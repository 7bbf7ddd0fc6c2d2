//! A scene as lines of characters.

pub mod mosaic;
pub mod squares;
pub mod stencil;

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::scene::{Scene, Tile};
use super::words::printable;
use crate::model::{Pos, Size, Tiling};

/// Light backgrounds from the 256-colour table, on which black is easy to read.
const BACKGROUNDS: [u8; 12] = [117, 216, 150, 183, 222, 210, 116, 218, 187, 147, 180, 157];

/// Indexed by the arms that meet: 1 up, 2 down, 4 left, 8 right.
const JUNCTIONS: [&str; 16] = [" ", "╵", "╷", "│", "╴", "┘", "┐", "┤", "╶", "└", "┌", "├", "─", "┴", "┬", "┼"];

/// Lines of one width.
pub struct TextBlock {
    pub lines: Vec<String>,
    pub width: usize,
    /// Whether some of the board did not fit.
    pub is_cropped: bool,
}

impl TextBlock {
    /// The two blocks side by side, with an arrow from the first to the second.
    pub fn leading_to(&self, next: &TextBlock) -> Vec<String> {
        let middle = (self.lines.len() - 1) / 2;
        let rows = self.lines.iter().zip(&next.lines).enumerate();
        rows.map(|(row, (left, right))| format!("{left}  {}   {right}", if row == middle { "→" } else { " " }))
            .collect()
    }
}

/// `text` in the style of the given ANSI parameters.
pub fn styled(text: &str, style: &str, colour: bool) -> String {
    if colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.into() }
}

/// The part of a terminal that a board may take, and the cell that must be in it.
#[derive(Clone, Copy)]
pub struct Viewport {
    pub columns: usize,
    pub lines: usize,
    pub focus: Pos,
}

impl Viewport {
    pub const UNBOUNDED: Self = Self { columns: usize::MAX, lines: usize::MAX, focus: Pos::new(1, 1) };
}

/// The `room` of `all` that lie round `focus`. They move in jumps, so that a walker is seen to walk.
fn window(all: Range<i64>, focus: i64, room: usize) -> Range<i64> {
    let room = (all.end - all.start).min(room.max(1).try_into().unwrap_or(i64::MAX));
    let jump = (room / 3).max(1);
    let start = (focus - focus % jump - (room - jump) / 2).clamp(all.start, all.end - room);
    start..start + room
}

pub fn draw(scene: &Scene, colour: bool, viewport: Viewport) -> TextBlock {
    let draw = if scene.grid.tiling == Tiling::Squares { squares::draw } else { mosaic::draw };
    draw(scene, colour, viewport)
}

/// Symbols in rows, as a picture has them: a blank line parts layers, and rows of hexagons are indented in turn.
pub fn plain(tiling: Tiling, [rows, cols, _]: Size, symbols: Vec<String>, colour: bool) -> Vec<String> {
    let table = squares::draw(&Scene::of_table(cols as usize, symbols), colour, Viewport::UNBOUNDED);
    let half_cell = " ".repeat(if tiling == Tiling::Hexagons { table.width / cols as usize / 2 } else { 0 });
    let row = |(line, row): (&String, usize)| format!("{}{line}", if row % 2 == 0 { &half_cell } else { "" });
    let layer = |lines: &[String]| lines.iter().zip(1..).map(row).collect_vec();
    table.lines.chunks(rows as usize).map(layer).collect_vec().join(&String::new())
}

/// What each column of a line holds. A wide character is followed by an empty column.
pub fn by_column(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true).flat_map(|glyph| [glyph, ""].into_iter().take(glyph.width().max(1)))
}

pub fn glyph(tile: &Tile) -> Cow<'_, str> {
    match tile.arrow.and_then(arrow_glyph) {
        Some(arrow) => arrow.into(),
        None if tile.is_target && tile.symbol == "." => "○".into(),
        None => printable(&tile.symbol),
    }
}

/// For a single step. Into the paper is an arrow's tail, and out of it its tip.
pub fn arrow_glyph(way: Pos) -> Option<&'static str> {
    const ARROWS: [[&str; 3]; 3] = [["↖", "↑", "↗"], ["←", "•", "→"], ["↙", "↓", "↘"]];
    match way {
        Pos { depth: depth @ (-1 | 1), row: 0, col: 0, .. } => Some(if depth < 0 { "⊙" } else { "⊗" }),
        Pos { tiling: Tiling::Hexagons, row: row @ (-1 | 1), .. } => {
            way.dir_name().map(|_| ARROWS[(row + 1) as usize][(2 * way.col + row + 1) as usize])
        }
        Pos { depth: 0, row: row @ -1..=1, col: col @ -1..=1, .. } => {
            Some(ARROWS[(row + 1) as usize][(col + 1) as usize])
        }
        _ => None,
    }
}

fn paint(text: &str, tile: &Tile, has_colour: bool) -> String {
    match tile.colour {
        _ if tile.marked => styled(text, "1;7", has_colour),
        Some(colour) => {
            let stress = if tile.is_target || tile.is_clue { "1;4;" } else { "" };
            styled(text, &format!("{stress}38;5;16;48;5;{}", BACKGROUNDS[colour % BACKGROUNDS.len()]), has_colour)
        }
        None if tile.is_target || tile.is_clue => styled(text, "1", has_colour),
        None if tile.symbol == "." => styled(text, "2", has_colour),
        None => text.into(),
    }
}
