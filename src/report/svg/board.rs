//! One state as a panel.

use itertools::Itertools;

use super::{
    BLUE, CELL, GRID, INK, Panel, Point, RED, along, centre, corner, lines, marks, rectangle, text, text_width,
};
use crate::diagnostic::Diagnostic;
use crate::model::{Mark, Picture, Pos};
use crate::report::scene::{Scene, SceneLayout, Segment, Tile};
use crate::report::variables;

/// The hues of the terminal's backgrounds, in the same order.
const FILLS: [&str; 12] = [
    "#8ecae6", "#f6b17a", "#a7d489", "#cdb0ec", "#f7d774", "#f29494", "#7fd1c7", "#f5b5d3", "#d4d2a5", "#aab4f2",
    "#d2ae8a", "#b9ecc5",
];
pub const PAPER: &str = "#fbfaf6";
const HOLE: &str = "#5c6672";

const MOST_VARIABLE_LINES: usize = 24;

/// The board; with no grid, the variables.
pub fn state(layout: &SceneLayout, state: &[u32], marked: &[Pos]) -> Result<Panel, Diagnostic> {
    let Some(mut scene) = layout.scene(state)? else { return Ok(listing(layout, state)) };
    scene.mark(marked.iter().copied());
    let mut panel = draw(&scene, "");
    if !scene.marks.iter().any(|(mark, _)| matches!(mark, Mark::Border(_))) {
        panel.body += &lines(layout.borders().iter().map(|side| [side.from, side.to()].map(corner)), HOLE, 2.0);
    }
    panel.body += &tokens(layout, state);
    Ok(panel)
}

pub fn picture(picture: &Picture) -> Panel {
    draw(&Scene::of_picture(picture), "")
}

/// A ring round each cell that a variable holds.
pub fn tokens(layout: &SceneLayout, state: &[u32]) -> String {
    let on_board = |pos: &Pos| layout.model.grid.as_ref().is_some_and(|grid| grid.position_index(*pos).is_some());
    let style = format!(r#"fill="none" stroke="{RED}" stroke-width="2.5""#);
    layout.tokens(state).into_iter().flatten().filter(on_board).map(|pos| ring(centre(pos), &style)).collect()
}

fn ring((x, y): Point, style: &str) -> String {
    format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"11\" {style}/>\n")
}

pub fn listing(layout: &SceneLayout, state: &[u32]) -> Panel {
    const SIZE: f64 = 13.0;
    let rows = variables::unshown(layout, state);
    let rows =
        rows.iter().map(String::as_str).take(MOST_VARIABLE_LINES).chain(rows.get(MOST_VARIABLE_LINES).map(|_| "…"));
    let rows = rows.collect_vec();
    let width = rows.iter().map(|row| text_width(row, SIZE)).fold(0.0, f64::max) + 2.0 * SIZE;
    let height = (rows.len() as f64 * 1.4 + 1.0) * SIZE;
    let mut body = rectangle((0.0, 0.0), (width, height), &format!(r#"rx="4" fill="{PAPER}" stroke="{GRID}""#));
    let style = format!(r#"font-family="monospace" xml:space="preserve" fill="{INK}""#);
    for (row, number) in rows.iter().zip(1..) {
        body += &text((SIZE, (f64::from(number) * 1.4 + 0.15) * SIZE), SIZE, &style, row);
    }
    Panel::new(width, height, body)
}

/// `underlay` lies on the bare board, beneath its pieces and symbols.
pub fn draw(scene: &Scene, underlay: &str) -> Panel {
    let (grid, scene) = (&scene.grid, &marks::cleared(scene));
    let size = corner(Pos::new(grid.rows + 1, grid.cols + 1));
    let tiles = || grid.positions().zip(&scene.tiles);
    let mut body = rectangle((0.0, 0.0), size, &format!(r#"fill="{PAPER}""#));
    for ((pos, tile), &is_hole) in tiles().zip(&grid.holes) {
        let fill = ground(tile, is_hole).map(|fill| rectangle(corner(pos), (CELL, CELL), &format!(r#"fill="{fill}""#)));
        body.extend(fill);
    }
    body += &marks::fills(scene);
    let across = (1..=grid.rows + 1).map(|row| [Pos::new(row, 1), Pos::new(row, grid.cols + 1)]);
    let upright = (1..=grid.cols + 1).map(|col| [Pos::new(1, col), Pos::new(grid.rows + 1, col)]);
    body += &lines(across.chain(upright).map(|ends| ends.map(corner)), GRID, 1.0);
    if scene.edges.is_none() {
        body += &rectangle((0.0, 0.0), size, &format!(r#"fill="none" stroke="{HOLE}" stroke-width="1.5""#));
    }
    body += underlay;
    body.extend(tiles().map(|(pos, tile)| piece(scene, pos, tile)));
    body += &lines(scene.borders().into_iter().flatten().map(|side| [side.from, side.to()].map(corner)), INK, 3.0);
    body += &strokes(scene, scene.links.as_deref(), centre);
    body += &strokes(scene, scene.edges.as_deref(), corner);
    body += &arrows(scene);
    body += &marks::figures(scene);
    let has_clues = scene.tiles.iter().any(|tile| tile.is_clue);
    for ((pos, tile), &is_hole) in tiles().zip(&grid.holes) {
        let is_pencilled = has_clues && !tile.is_clue && tile.colour.is_none();
        body += &symbol(scene, pos, tile, is_hole, if is_pencilled { BLUE } else { INK });
    }
    for (pos, _) in tiles().filter(|(_, tile)| tile.is_target) {
        body +=
            &ring(centre(pos), &format!(r#"fill="none" stroke="{INK}" stroke-width="1.2" stroke-dasharray="3 2.75""#));
    }
    for (pos, _) in tiles().filter(|(_, tile)| tile.marked) {
        let style = format!(r#"rx="3" fill="{RED}" fill-opacity="0.12" stroke="{RED}" stroke-width="2""#);
        body += &rectangle(along(corner(pos), Pos::new(1, 1), 1.0 / 16.0), (CELL * 0.875, CELL * 0.875), &style);
    }
    let [origin, (right, bottom)] = marks::extent(scene);
    Panel { origin, ..Panel::new(right - origin.0, bottom - origin.1, body) }
}

/// The colour that fills the whole cell, if any does.
fn ground(tile: &Tile, is_hole: bool) -> Option<&'static str> {
    match tile.colour {
        _ if is_hole => Some(HOLE),
        _ if tile.piece.is_some() => None,
        Some(colour) => Some(FILLS[colour % FILLS.len()]),
        None => (tile.symbol == "#").then_some(INK),
    }
}

/// The part of a piece that lies on one cell, and its joints to the right and below.
fn piece(scene: &Scene, pos: Pos, tile: &Tile) -> String {
    let (Some(cells), Some(colour)) = (&tile.piece, tile.colour) else { return String::new() };
    let radius = if cells.len() == 1 && tile.is_initial { 14 } else { 4 };
    let style = format!(r#"rx="{radius}" fill="{}""#, FILLS[colour % FILLS.len()]);
    let covers = |down: i64, right: i64| {
        let block = (0..=down).cartesian_product(0..=right).map(|(row, col)| Pos::new(pos.row + row, pos.col + col));
        block.into_iter().all(|cell| scene.tile(cell).is_some() && scene.piece_at(cell) == Some(cells[0]))
    };
    let sides = [(0, 1), (1, 0)].into_iter().filter(|&(down, right)| covers(down, right));
    let extents = if covers(1, 1) { vec![(1, 1)] } else { sides.collect() };
    let slab = |&(down, right): &(i64, i64)| {
        let size = along((CELL - 4.0, CELL - 4.0), Pos::new(down, right), 1.0);
        rectangle(along(corner(pos), Pos::new(1, 1), 1.0 / 16.0), size, &style)
    };
    if extents.is_empty() { slab(&(0, 0)) } else { extents.iter().map(slab).collect() }
}

fn strokes(scene: &Scene, all: Option<&[Segment]>, place: fn(Pos) -> Point) -> String {
    let is_inside =
        |(x, y): Point| (0.0..=scene.grid.cols as f64 * CELL).contains(&x) && y <= scene.grid.rows as f64 * CELL;
    let parts = |line: &Segment| {
        let (from, to) = (place(line.from), place(line.to()));
        if is_inside(to) {
            return vec![[from, to]];
        }
        // It leaves over one rim and comes back over the other.
        let arrival = place(scene.grid.wrap(line.to()));
        vec![[from, along(from, line.step, 0.5)], [along(arrival, line.step, -0.5), arrival]]
    };
    let (arrows, plain): (Vec<&Segment>, Vec<_>) = all.into_iter().flatten().partition(|it| it.is_forward.is_some());
    let pointed = |line: &Segment| {
        let inset = |from: Point, to: Point| {
            let share = 0.16 * CELL / (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
            (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
        };
        let ends = |[a, b]: [Point; 2]| if line.is_forward == Some(true) { (a, b) } else { (b, a) };
        parts(line)
            .into_iter()
            .map(ends)
            .flat_map(|(from, to)| arrow(inset(from, to), inset(to, from), 6.0))
            .collect_vec()
    };
    let of = |double: bool| plain.iter().copied().filter(move |line| line.double == double).flat_map(parts);
    let arrows = lines(arrows.into_iter().flat_map(pointed), BLUE, 2.5);
    lines(of(false), BLUE, 4.0) + &lines(of(true), BLUE, 9.0) + &lines(of(true), PAPER, 3.0) + &arrows
}

fn arrows(scene: &Scene) -> String {
    let all = || scene.grid.positions().zip(&scene.tiles).filter_map(|(pos, tile)| Some((pos, tile.arrow?)));
    let target =
        |pos: Pos, step: Pos| scene.tile(Pos::new(pos.row.checked_add(step.row)?, pos.col.checked_add(step.col)?));
    // Arrows from cell to cell show where they lead, unless two would lie on one another or leave the board.
    let can_reach = all().all(|(pos, step)| {
        target(pos, step)
            .is_some_and(|other| step == Pos::new(0, 0) || other.arrow != Some(Pos::new(-step.row, -step.col)))
    });
    let shaft = |(pos, step): (Pos, Pos)| {
        let length = (step.row as f64).hypot(step.col as f64).max(1.0);
        let (from, to) = if can_reach { (0.14 / length, 1.0 - 0.14 / length) } else { (-0.3 / length, 0.3 / length) };
        arrow(along(centre(pos), step, from), along(centre(pos), step, to), 6.0)
    };
    lines(all().flat_map(shaft), BLUE, 2.5)
}

/// The shaft and the head of an arrow. One of no length is a dot.
pub fn arrow(from: Point, to: Point, head: f64) -> [Vec<Point>; 2] {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(f64::EPSILON);
    let (x, y) = ((to.0 - from.0) / length * head, (to.1 - from.1) / length * head);
    let barb = |side: f64| (to.0 - x + 0.7 * side * y, to.1 - y - 0.7 * side * x);
    [vec![from, to], vec![barb(1.0), to, barb(-1.0)]]
}

fn symbol(scene: &Scene, pos: Pos, tile: &Tile, is_hole: bool, ink: &str) -> String {
    if tile.arrow.is_some() || matches!(tile.symbol.trim(), "" | "." | "#") {
        return String::new();
    }
    let (mut x, mut y) = centre(pos);
    // A piece that shows one symbol all over is labelled once, near its middle.
    if let Some(cells) = tile.piece.as_ref().filter(|cells| cells.len() > 1)
        && cells.iter().all(|&cell| scene.tile(cell).is_some_and(|other| other.symbol == tile.symbol))
    {
        let spread =
            |from: &&Pos| cells.iter().map(|to| (to.row - from.row).pow(2) + (to.col - from.col).pow(2)).sum::<i64>();
        if tile.is_initial || cells.iter().min_by_key(spread) != Some(&pos) {
            return String::new();
        }
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let block = (first.row..=last.row).cartesian_product(first.col..=last.col);
        if block.map(|(row, col)| Pos::new(row, col)).eq(cells.iter().copied()) {
            (x, y) = along(centre(first), Pos::new(last.row - first.row, last.col - first.col), 0.5);
        }
    }
    let is_linked = scene.links.as_ref().filter(|_| !is_hole);
    let disc = is_linked.map(|_| ring((x, y), &format!(r##"fill="#fff" stroke="{BLUE}" stroke-width="2""##)));
    disc.unwrap_or_default() + &marks::label((x, y), &tile.symbol, 17.0, 0.85, if is_hole { "#fff" } else { ink })
}
