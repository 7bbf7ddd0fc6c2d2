//! The bare board and the pieces on it, in the shapes of its cells.

use itertools::Itertools;

use super::board::{FILLS, HOLE, PAPER};
use super::{
    CAPTION_SIZE, CELL, FAINT_INK, GRID, INK, Point, along, centre, corner, lines, part_way, polygons, rectangle,
    short, text,
};
use crate::model::{Board, Pos, Tiling};
use crate::report::scene::{Scene, Segment, Tile};

/// One cell, drawn `inset` from its sides.
pub fn cell(board: &Board, pos: Pos, inset: f64, style: &str) -> String {
    if board.tiling.is_rectangular() {
        let (x, y) = corner(board, pos);
        return rectangle((x + inset, y + inset), (CELL - 2.0 * inset, CELL - 2.0 * inset), style);
    }
    polygons([pos.corners().map(|it| part_way(corner(board, it), centre(board, pos), 2.0 * inset / CELL))], style)
}

pub fn sides(board: &Board, sides: &[Segment], colour: &str, width: f64) -> String {
    lines(sides.iter().map(|side| side.ends().map(|end| corner(board, end))), colour, width)
}

/// The positions that are drawn.
pub fn drawn(scene: &Scene) -> impl Iterator<Item = Pos> {
    scene.grid.positions().zip(scene.margin()).filter(|(_, is_out)| !is_out).map(|(pos, _)| pos)
}

/// The top left and the bottom right corner of each layer.
fn layers(board: &Board) -> impl Iterator<Item = [Pos; 2]> {
    let firsts = (0..board.layers as i32).map(|depth| Pos { depth, ..board.tiling.at(1, 1) });
    firsts.map(|first| [first, first.with(board.rows + 1, board.cols + 1)])
}

fn layer_rectangles(board: &Board, style: &str) -> String {
    let size = (board.cols as f64 * CELL, board.rows as f64 * CELL);
    layers(board).map(|[first, _]| rectangle(corner(board, first), size, style)).collect()
}

/// Points that the drawing reaches as far as.
pub fn bounds(scene: &Scene) -> Vec<Point> {
    let board = &scene.grid;
    match board.tiling {
        Tiling::Squares | Tiling::Cubes => {
            let heading = (board.tiling == Tiling::Cubes).then_some((3.5 * CAPTION_SIZE, -1.5 * CAPTION_SIZE));
            layers(board).flatten().map(|it| corner(board, it)).chain(heading).collect()
        }
        _ => drawn(scene).flat_map(Pos::corners).map(|it| corner(board, it)).collect(),
    }
}

/// The paper, the holes, and the cells that a value colours.
pub fn colours(scene: &Scene) -> String {
    let (board, paper) = (&scene.grid, format!(r#"fill="{PAPER}""#));
    let mut body = match board.tiling.is_rectangular() {
        true => layer_rectangles(board, &paper),
        false => polygons(drawn(scene).map(|pos| pos.corners().map(|it| corner(board, it))), &paper),
    };
    for (pos, tile) in drawn(scene).filter_map(|pos| Some((pos, scene.tile(pos)?))) {
        let fill = match tile.colour {
            _ if !board.is_cell(pos) => Some(HOLE),
            _ if tile.piece.is_some() => None,
            Some(colour) => Some(FILLS[colour % FILLS.len()]),
            None => (tile.symbol == "#").then_some(INK),
        };
        body.extend(fill.map(|fill| cell(board, pos, 0.0, &format!(r#"fill="{fill}""#))));
    }
    body
}

/// The lines between the cells and round the board, and the number over each layer.
pub fn ruling(scene: &Scene) -> String {
    let board = &scene.grid;
    if !board.tiling.is_rectangular() {
        let all = drawn(scene).flat_map(Pos::sides).map(|side| side.ends).unique().map(Segment::between).collect_vec();
        let margin = scene.margin();
        let rim = scene.sides_between(|pos| board.position_index(pos).is_some_and(|at| !margin[at]));
        return sides(board, &all, GRID, 1.0)
            + &sides(board, if scene.edges.is_none() { &rim } else { &[] }, HOLE, 1.5);
    }
    let of_layer = |[first, last]: [Pos; 2]| {
        let across = (1..=last.row).map(move |row| [first.with(row, 1), first.with(row, last.col)]);
        across.chain((1..=last.col).map(move |col| [first.with(1, col), first.with(last.row, col)]))
    };
    let mut body = lines(layers(board).flat_map(of_layer).map(|ends| ends.map(|end| corner(board, end))), GRID, 1.0);
    if scene.edges.is_none() {
        body += &layer_rectangles(board, &format!(r#"fill="none" stroke="{HOLE}" stroke-width="1.5""#));
    }
    for [first, _] in layers(board).filter(|_| board.tiling == Tiling::Cubes) {
        let ((x, y), style) = (corner(board, first), format!(r#"fill="{FAINT_INK}""#));
        body += &text((x, y - 0.5 * CAPTION_SIZE), CAPTION_SIZE, &style, &format!("layer {}", first.layer()));
    }
    body
}

pub fn pieces(scene: &Scene) -> String {
    let (board, tiles) = (&scene.grid, scene.grid.positions().zip(&scene.tiles));
    if board.tiling.is_rectangular() {
        return tiles.map(|(pos, tile)| slabs(scene, pos, tile)).collect();
    }
    let covered = tiles.filter_map(|(pos, tile)| Some((pos, tile, tile.piece.as_deref()?, tile.colour?)));
    let piece = |(pos, tile, cells, colour): (Pos, &Tile, &[Pos], usize)| {
        let (style, (x, y)) = (format!(r#"fill="{}""#, FILLS[colour % FILLS.len()]), centre(board, pos));
        if cells.len() == 1 && tile.is_initial {
            return format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"13\" {style}/>\n");
        }
        let rims = cells.iter().flat_map(|cell| cell.sides()).filter(|side| !cells.contains(&side.across));
        let rims = rims.map(|side| Segment::between(side.ends)).collect_vec();
        let figures = cells.iter().map(|cell| cell.corners().map(|it| corner(board, it)));
        polygons(figures, &style) + &sides(board, &rims, HOLE, 1.5)
    };
    covered.filter(|(pos, _, cells, _)| cells[0] == *pos).map(piece).collect()
}

/// The part of a piece that lies on one square, and its joints to the right and below.
fn slabs(scene: &Scene, pos: Pos, tile: &Tile) -> String {
    let (Some(cells), Some(colour)) = (&tile.piece, tile.colour) else { return String::new() };
    let radius = if cells.len() == 1 && tile.is_initial { 14 } else { 4 };
    let style = format!(r#"rx="{radius}" fill="{}""#, FILLS[colour % FILLS.len()]);
    let covers = |down: i64, right: i64| {
        let block = (0..=down).cartesian_product(0..=right).map(|(row, col)| pos.with(pos.row + row, pos.col + col));
        block.into_iter().all(|cell| scene.tile(cell).is_some() && scene.piece_at(cell) == Some(cells[0]))
    };
    let sides = [(0, 1), (1, 0)].into_iter().filter(|&(down, right)| covers(down, right));
    let extents = if covers(1, 1) { vec![(1, 1)] } else { sides.collect() };
    let slab = |&(down, right): &(i64, i64)| {
        let size = along((CELL - 4.0, CELL - 4.0), Pos::new(down, right), 1.0);
        rectangle(along(corner(&scene.grid, pos), Pos::new(1, 1), 1.0 / 16.0), size, &style)
    };
    if extents.is_empty() { slab(&(0, 0)) } else { extents.iter().map(slab).collect() }
}

/// Where something goes on in the next layer: a dot in the cube in front, and a ring in the one behind.
pub fn joints(board: &Board, pairs: impl Iterator<Item = [Pos; 2]>, colour: &str) -> String {
    let mark = |(cube, (side, fill)): (Pos, (f64, &str))| {
        let (x, y) = along(centre(board, cube), Pos::new(-1, 1), 0.26 * side);
        format!(
            "<circle cx=\"{}\" cy=\"{}\" r=\"3\" fill=\"{fill}\" stroke=\"{colour}\" stroke-width=\"1.5\"/>\n",
            short(x),
            short(y)
        )
    };
    pairs.flat_map(|ends| ends.into_iter().zip([(1.0, colour), (-1.0, PAPER)])).map(mark).collect()
}
