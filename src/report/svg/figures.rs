//! Texts, lines and shapes as SVG, and where the cells of a board lie.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::model::{Board, Point, Pos};
use crate::report::words::printable;

/// Nothing for an empty text.
pub fn text((x, y): Point, size: f64, style: &str, words: &str) -> String {
    if words.trim().is_empty() {
        return String::new();
    }
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" {style}>{}</text>\n", escape(words))
}

/// An estimate on the generous side, since the reader's font is not known.
pub fn text_width(words: &str, size: f64) -> f64 {
    words.width() as f64 * size * 0.62
}

pub fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn path(points: impl IntoIterator<Item = Point>) -> String {
    format!("M{}", points.into_iter().map(|(x, y)| format!("{} {}", short(x), short(y))).join("L"))
}

/// A closed figure through each list of points.
pub fn polygons<P: IntoIterator<Item = Point>>(figures: impl IntoIterator<Item = P>, style: &str) -> String {
    format!("<path d=\"{}\" {style}/>\n", figures.into_iter().map(|points| path(points) + "Z").join(""))
}

/// Straight lines through each list of points.
pub fn lines<P: IntoIterator<Item = Point>>(paths: impl IntoIterator<Item = P>, colour: &str, width: f64) -> String {
    match paths.into_iter().map(path).join("") {
        data if data.is_empty() => data,
        data => format!(
            "<path d=\"{data}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" stroke-linecap=\"round\" stroke-linejoin=\"round\"/>\n"
        ),
    }
}

pub fn rectangle((x, y): Point, (width, height): Point, style: &str) -> String {
    let [x, y, width, height] = [x, y, width, height].map(short);
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" {style}/>\n")
}

pub fn short(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// The side of a square.
pub const CELL: f64 = 32.0;

pub fn scaled((x, y): Point) -> Point {
    (short(x * CELL), short(y * CELL))
}

pub fn corner(board: &Board, corner: Pos) -> Point {
    scaled(board.corner_point(corner))
}

pub fn centre(board: &Board, cell: Pos) -> Point {
    scaled(board.middle_point(cell))
}

/// The point that lies `share` of the offset `step` from `start`.
pub fn along(start: Point, step: Pos, share: f64) -> Point {
    let (x, y) = step.on_sheet();
    (start.0 + x * CELL * share, start.1 + y * CELL * share)
}

/// Of an offset, in cells; at least 1.
pub fn length(step: Pos) -> f64 {
    let (x, y) = step.on_sheet();
    x.hypot(y).max(1.0)
}

/// The point that lies `share` of the way from one to another.
pub fn part_way(from: Point, to: Point, share: f64) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}
