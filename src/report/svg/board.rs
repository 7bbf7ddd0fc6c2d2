//! One state as a panel.

use itertools::Itertools;

use super::{
    BLUE, CELL, GRID, INK, Panel, Point, RED, along, centre, corner, ground, length, lines, marks, part_way, rectangle,
    solid, text, text_width,
};
use crate::diagnostic::Diagnostic;
use crate::model::{Board, Knowledge, Mark, Picture, Pos, Tiling};
use crate::report::scene::{Scene, SceneLayout, Segment, Tile};
use crate::report::terminal::arrow_glyph;
use crate::report::{deductions, variables};

/// The hues of the terminal's backgrounds, in the same order.
pub const FILLS: [&str; 12] = [
    "#8ecae6", "#f6b17a", "#a7d489", "#cdb0ec", "#f7d774", "#f29494", "#7fd1c7", "#f5b5d3", "#d4d2a5", "#aab4f2",
    "#d2ae8a", "#b9ecc5",
];
pub const PAPER: &str = "#fbfaf6";
pub const HOLE: &str = "#5c6672";

const MOST_VARIABLE_LINES: usize = 24;

/// The board; with no grid, the variables.
pub fn state(layout: &SceneLayout, state: &[u32], marked: &[Pos]) -> Result<Panel, Diagnostic> {
    let Some(mut scene) = layout.scene(state)? else { return Ok(listing(layout, state)) };
    scene.mark(marked.iter().copied());
    layout.add_declared_clues(&mut scene);
    let mut panel = decorated(layout, &scene, "");
    panel.body += &tokens(layout, state);
    Ok(panel)
}

/// What all solutions share with this one.
pub fn shared(layout: &SceneLayout, state: &[u32], known: &Knowledge) -> Result<Panel, Diagnostic> {
    let Some(mut scene) = layout.scene_knowing(state, Some(known))? else {
        return Ok(listing_of(deductions::open_values(layout, known).concat()));
    };
    layout.add_declared_clues(&mut scene);
    Ok(decorated(layout, &scene, ""))
}

/// The puzzle without its answer.
pub fn unsolved(layout: &SceneLayout, solution: Option<&[u32]>) -> Result<Panel, Diagnostic> {
    let no_board = || Diagnostic::error("`--unsolved` draws a board, and the puzzle has no grid");
    let mut panel = decorated(layout, &layout.unsolved(solution)?.ok_or_else(no_board)?, "");
    panel.body.extend(layout.model.dynamics.as_ref().map(|dynamics| tokens(layout, &dynamics.start)));
    Ok(panel)
}

/// With the borders that its rules imply, and if it is of cubes as a solid too.
pub fn decorated(layout: &SceneLayout, scene: &Scene, underlay: &str) -> Panel {
    let mut panel = draw(scene, underlay);
    if !scene.marks.iter().any(|(mark, _)| matches!(mark, Mark::Border(_))) {
        panel.body += &ground::sides(&scene.grid, layout.borders(), HOLE, 2.0);
    }
    let solid = (scene.grid.tiling == Tiling::Cubes).then(|| solid::panel(scene)).flatten();
    solid.into_iter().fold(panel, Panel::beside)
}

pub fn picture(layout: &SceneLayout, picture: &Picture) -> Panel {
    draw(&Scene::of_picture(picture, layout.tiling_of(picture)), "")
}

/// A ring round each cell that a variable holds.
pub fn tokens(layout: &SceneLayout, state: &[u32]) -> String {
    let Some(grid) = &layout.model.grid else { return String::new() };
    let on_board = |pos: &Pos| grid.position_index(*pos).is_some();
    let style = format!(r#"fill="none" stroke="{RED}" stroke-width="2.5""#);
    layout.tokens(state).into_iter().flatten().filter(on_board).map(|pos| ring(centre(grid, pos), &style)).collect()
}

fn ring((x, y): Point, style: &str) -> String {
    format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"11\" {style}/>\n")
}

pub fn listing(layout: &SceneLayout, state: &[u32]) -> Panel {
    listing_of(variables::unshown(layout, state))
}

pub fn listing_of(rows: Vec<String>) -> Panel {
    const SIZE: f64 = 13.0;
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
    let tiles = ground::drawn(scene).filter_map(|pos| Some((pos, scene.tile(pos)?))).collect_vec();
    let mut body = ground::colours(scene) + &marks::fills(scene) + &ground::ruling(scene) + underlay;
    body += &ground::pieces(scene);
    body += &ground::sides(grid, &scene.borders().unwrap_or_default(), INK, 3.0);
    body += &ground::joints(grid, scene.joints(), INK);
    body += &strokes(grid, scene.links.as_deref().unwrap_or_default(), centre);
    body += &strokes(grid, scene.edges.as_deref().unwrap_or_default(), corner);
    body += &arrows(scene);
    body += &marks::figures(scene);
    let has_clues = scene.tiles.iter().any(|tile| tile.is_clue);
    for &(pos, tile) in &tiles {
        let is_pencilled = has_clues && !tile.is_clue && tile.colour.is_none();
        body += &symbol(scene, pos, tile, !grid.is_cell(pos), if is_pencilled { BLUE } else { INK });
    }
    for &(pos, _) in tiles.iter().filter(|(_, tile)| tile.is_target) {
        body += &ring(
            centre(grid, pos),
            &format!(r#"fill="none" stroke="{INK}" stroke-width="1.2" stroke-dasharray="3 2.75""#),
        );
    }
    for &(pos, _) in tiles.iter().filter(|(_, tile)| tile.marked) {
        let style = format!(r#"rx="3" fill="{RED}" fill-opacity="0.12" stroke="{RED}" stroke-width="2""#);
        body += &ground::cell(grid, pos, 2.0, &style);
    }
    let [origin, (right, bottom)] = marks::extent(scene);
    Panel { origin, ..Panel::new(right - origin.0, bottom - origin.1, body) }
}

fn strokes(grid: &Board, all: &[Segment], place: fn(&Board, Pos) -> Point) -> String {
    let is_inside = |(x, y): Point| (0.0..=grid.cols as f64 * CELL).contains(&x) && y <= grid.rows as f64 * CELL;
    let parts = |line: &Segment| {
        let [from, to] = line.ends().map(|end| place(grid, end));
        if is_inside(to) || grid.tiling != Tiling::Squares {
            return vec![[from, to]];
        }
        // It leaves over one rim and comes back over the other.
        let arrival = place(grid, grid.wrap(line.to()));
        vec![[from, along(from, line.step, 0.5)], [along(arrival, line.step, -0.5), arrival]]
    };
    let (joints, flat): (Vec<&Segment>, Vec<_>) =
        all.iter().partition(|line| line.step.depth != 0 && line.joins_neighbours(grid));
    let (arrows, plain): (Vec<&Segment>, Vec<_>) = flat.into_iter().partition(|it| it.is_forward.is_some());
    let pointed = |line: &Segment| {
        let inset =
            |from: Point, to: Point| part_way(from, to, 0.16 * CELL / (to.0 - from.0).hypot(to.1 - from.1).max(1.0));
        let ends = |[a, b]: [Point; 2]| if line.is_forward == Some(true) { (a, b) } else { (b, a) };
        parts(line)
            .into_iter()
            .map(ends)
            .flat_map(|(from, to)| arrow(inset(from, to), inset(to, from), 6.0))
            .collect_vec()
    };
    let of = |double: bool| plain.iter().copied().filter(move |line| line.double == double).flat_map(parts);
    let arrows = lines(arrows.into_iter().flat_map(pointed), BLUE, 2.5)
        + &ground::joints(grid, joints.into_iter().map(Segment::ends), BLUE);
    lines(of(false), BLUE, 4.0) + &lines(of(true), BLUE, 9.0) + &lines(of(true), PAPER, 3.0) + &arrows
}

fn arrows(scene: &Scene) -> String {
    let grid = &scene.grid;
    let all = || grid.positions().zip(&scene.tiles).filter_map(|(pos, tile)| Some((pos, flat_arrow(tile)?)));
    let target = |pos: Pos, step: Pos| if step.dir_name().is_some() { pos.step(step) } else { pos.plus(step) };
    // Arrows from cell to cell show where they lead, unless two would lie on one another or leave the board.
    let can_reach = all().all(|(pos, step)| {
        let is_free = |to: Pos| scene.tile(to).is_some_and(|other| to == pos || other.arrow != step.times(-1));
        target(pos, step).is_some_and(is_free)
    });
    let shaft = |(pos, step): (Pos, Pos)| {
        let (from, length) = (centre(grid, pos), length(step));
        match target(pos, step).filter(|_| can_reach).map(|to| centre(grid, to)) {
            Some(to) => arrow(part_way(from, to, 0.14 / length), part_way(from, to, 1.0 - 0.14 / length), 6.0),
            None => arrow(along(from, step, -0.3 / length), along(from, step, 0.3 / length), 6.0),
        }
    };
    lines(all().flat_map(shaft), BLUE, 2.5)
}

/// One that goes through the layers is written, not drawn.
fn flat_arrow(tile: &Tile) -> Option<Pos> {
    tile.arrow.filter(|step| step.depth == 0)
}

/// The shaft and the head of an arrow. One of no length is a dot.
pub fn arrow(from: Point, to: Point, head: f64) -> [Vec<Point>; 2] {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(f64::EPSILON);
    let (x, y) = ((to.0 - from.0) / length * head, (to.1 - from.1) / length * head);
    let barb = |side: f64| (to.0 - x + 0.7 * side * y, to.1 - y - 0.7 * side * x);
    [vec![from, to], vec![barb(1.0), to, barb(-1.0)]]
}

fn symbol(scene: &Scene, pos: Pos, tile: &Tile, is_hole: bool, ink: &str) -> String {
    if flat_arrow(tile).is_some() || matches!(tile.symbol.trim(), "" | "." | "#") {
        return String::new();
    }
    let grid = &scene.grid;
    let (mut x, mut y) = centre(grid, pos);
    // A piece that shows one symbol all over is labelled once, near its middle.
    if let Some(cells) = tile.piece.as_ref().filter(|cells| cells.len() > 1)
        && cells.iter().all(|&cell| scene.tile(cell).is_some_and(|other| other.symbol == tile.symbol))
    {
        let points = cells.iter().map(|&cell| centre(grid, cell)).collect_vec();
        let spread =
            |from: Point| points.iter().map(|to| (to.0 - from.0).powi(2) + (to.1 - from.1).powi(2)).sum::<f64>();
        let middle = points.iter().position_min_by_key(|point| spread(*point) as u64).map(|at| cells[at]);
        // Among cubes a piece may show in several places.
        if tile.is_initial || middle != Some(pos) && grid.tiling != Tiling::Cubes {
            return String::new();
        }
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let block = (first.row..=last.row).cartesian_product(first.col..=last.col);
        if block.map(|(row, col)| Pos::new(row, col)).eq(cells.iter().copied()) {
            (x, y) = part_way(centre(grid, first), centre(grid, last), 0.5);
        }
    }
    let words = tile.arrow.and_then(arrow_glyph).unwrap_or(&tile.symbol);
    let is_linked = scene.links.as_ref().filter(|_| !is_hole);
    let disc = is_linked.map(|_| ring((x, y), &format!(r##"fill="#fff" stroke="{BLUE}" stroke-width="2""##)));
    disc.unwrap_or_default() + &marks::label((x, y), words, 17.0, 0.85, if is_hole { "#fff" } else { ink })
}
