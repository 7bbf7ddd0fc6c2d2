//! What `draw` adds to a board.

use std::f64::consts::PI;

use ahash::AHashSet;
use itertools::Itertools;

use super::board::{PAPER, arrow};
use super::{BLUE, CELL, INK, Point, RED, along, centre, corner, ground, length, lines, short, text, text_width};
use crate::model::{Board, Colour, End, Figure, Mark, Pos};
use crate::report::scene::Scene;

/// The scene without the symbols that its marks stand in for.
pub fn cleared(scene: &Scene) -> Scene {
    let mut cleared = scene.clone();
    for at in scene.marks.iter().filter_map(|(mark, _)| scene.grid.position_index(mark.covers()?)) {
        let tile = &mut cleared.tiles[at];
        (tile.symbol, tile.arrow) = Default::default();
        if tile.piece.as_ref().is_none_or(|cells| cells.len() == 1) {
            (tile.piece, tile.colour) = (None, None);
        }
    }
    cleared
}

/// The top left and the bottom right corner of the board and all its marks.
pub fn extent(scene: &Scene) -> [Point; 2] {
    let grid = &scene.grid;
    let corners = |mark: &Mark| match *mark {
        Mark::Figure(pos, ..) | Mark::Text(pos, ..) | Mark::Arrow(pos, ..) => {
            [-0.5, 0.5].map(|share| along(centre(grid, pos), Pos::new(1, 1), share))
        }
        Mark::Line { ends, .. } => ends.map(|end| point(grid, end)),
        Mark::Border(ends) => ends.map(|end| corner(grid, end)),
    };
    let mut all = ground::bounds(scene).into_iter().chain(scene.marks.iter().flat_map(|(mark, _)| corners(mark)));
    let board = all.next().map_or([(0.0, 0.0), (CELL, CELL)], |first| [first; 2]);
    all.fold(board, |[least, most], (x, y)| [(least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y))])
}

/// They lie beneath the lines of the grid.
pub fn fills(scene: &Scene) -> String {
    let fill = |(mark, _): &(Mark, bool)| {
        let Mark::Figure(pos, Figure::Fill, colour) = *mark else { return None };
        Some(ground::cell(&scene.grid, pos, 0.0, &format!(r#"fill="{}""#, paint(colour))))
    };
    scene.marks.iter().filter_map(fill).collect()
}

/// All the others, later ones on top.
pub fn figures(scene: &Scene) -> String {
    let grid = &scene.grid;
    let holes = ground::drawn(scene).filter(|&pos| !grid.is_cell(pos));
    let (mut dark, mut body) = (AHashSet::from_iter(holes), String::new());
    for (mark, is_given) in &scene.marks {
        let pen = if *is_given { INK } else { BLUE };
        let ink = |pos: Pos| if dark.contains(&pos) { "#fff" } else { pen };
        body += &match *mark {
            Mark::Figure(pos, figure, colour) => {
                if colour == Colour::Black {
                    dark.insert(pos)
                } else {
                    dark.remove(&pos)
                };
                shape(centre(grid, pos), figure, colour)
            }
            Mark::Text(pos, ref words, None) => label(centre(grid, pos), words, 17.0, 0.85, ink(pos)),
            Mark::Text(pos, ref words, Some(side)) => {
                let side = side.with(side.row.signum(), side.col.signum());
                label(along(centre(grid, pos), side, 0.23), words, 12.0, 0.45, ink(pos))
            }
            Mark::Arrow(pos, step, ref words) => labelled_arrow(centre(grid, pos), step, words, ink(pos)),
            Mark::Line { strokes: 0, .. } => String::new(),
            Mark::Line { ends, strokes } => {
                let (ends, width) = ([ends.map(|end| point(grid, end))], if *is_given { 1.0 } else { 2.5 });
                if strokes == 1 {
                    lines(ends, pen, width)
                } else {
                    lines(ends, pen, 3.6 * width) + &lines(ends, PAPER, 1.6 * width)
                }
            }
            Mark::Border(ends) => lines([ends.map(|end| corner(grid, end))], pen, 2.5),
        };
    }
    body
}

fn point(grid: &Board, end: End) -> Point {
    match end {
        End::Middle(cell) => centre(grid, cell),
        End::Corner(at) => corner(grid, at),
    }
}

fn paint(colour: Colour) -> &'static str {
    match colour {
        Colour::Black => INK,
        Colour::White => PAPER,
        Colour::Grey => "#c3c9d0",
        Colour::Red => RED,
        Colour::Green => "#6db36a",
        Colour::Blue => "#8ecae6",
        Colour::Yellow => "#f9de74",
    }
}

fn shape((x, y): Point, figure: Figure, colour: Colour) -> String {
    let style = format!(r#"fill="{}" stroke="{INK}" stroke-width="1.5" stroke-linejoin="round""#, paint(colour));
    let (radii, drop) = match figure {
        Figure::Fill => return String::new(),
        Figure::Circle => return format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"12\" {style}/>\n"),
        Figure::Star => ([12.0, 4.8].repeat(5), 1.0),
        Figure::Triangle => (vec![13.0; 3], 3.0),
    };
    let point = |(at, radius): (usize, &f64)| {
        let (sine, cosine) = (2.0 * PI * at as f64 / radii.len() as f64).sin_cos();
        format!("{},{}", short(x + radius * sine), short(y + drop - radius * cosine))
    };
    format!("<polygon points=\"{}\" {style}/>\n", radii.iter().enumerate().map(point).join(" "))
}

/// As large as `most`, if it then fits that `share` of a cell's width.
pub fn label((x, y): Point, words: &str, most: f64, share: f64, ink: &str) -> String {
    let size = (share * CELL / text_width(words, 1.0)).min(most);
    text((x, y + 0.35 * size), size, &format!(r#"text-anchor="middle" fill="{ink}""#), words)
}

/// The arrow lies above its label, or to the right of it.
fn labelled_arrow(middle: Point, step: Pos, words: &str, ink: &str) -> String {
    let aside = if words.is_empty() {
        Pos::new(0, 0)
    } else if step.on_sheet().0.abs() < step.on_sheet().1.abs() && (step.col == 0 || !step.tiling.is_rectangular()) {
        Pos::RIGHT
    } else {
        Pos::UP
    };
    let (through, half) = (along(middle, aside, 0.28), 0.3 / length(step));
    let shaft = arrow(along(through, step, -half), along(through, step, half), 4.5);
    lines(shaft, ink, 1.5) + &label(along(middle, aside, -0.12), words, 16.0, 0.6, ink)
}
