//! Cubes as a solid, in cabinet projection and by the painter's algorithm. Its front is the first layer.

use itertools::Itertools;

use super::board::{FILLS, HOLE};
use super::{BLUE, CELL, FAINT_INK, GRID, INK, Panel, Point, lines, marks, polygons};
use crate::model::{Board, Pos};
use crate::report::scene::{Scene, Tile};

/// How far to the right and up one layer lies behind another. No cube of a small piece then hides another whole.
const RECEDING: Point = (0.5, -0.375);
/// More steps than this are no help in building it.
const MOST_STEPS: usize = 48;

/// Down, across and back from the top left corner of the front.
type Vertex = [f64; 3];

fn project([down, across, back]: Vertex) -> Point {
    ((across + back * RECEDING.0) * CELL, (down + back * RECEDING.1) * CELL)
}

/// The point of a cube at these shares of its sides.
fn within(cube: Pos, [down, across, back]: Vertex) -> Point {
    project([(cube.row - 1) as f64 + down, (cube.col - 1) as f64 + across, f64::from(cube.depth) + back])
}

/// Those that can be seen: the axis that each faces along, its place on that axis, and how much lighter it is.
const FACES: [(usize, f64, f64); 3] = [(2, 0.0, 0.0), (0, 0.0, 0.3), (1, 1.0, -0.22)];

/// The cube beyond the face at this end of an axis.
fn beyond(cube: Pos, axis: usize, end: f64) -> Pos {
    let step = |own| if own == axis { 2 * end as i64 - 1 } else { 0 };
    Pos { depth: cube.depth + step(2) as i32, ..cube.with(cube.row + step(0), cube.col + step(1)) }
}

/// All that fills a cube, and the links.
pub fn panel(scene: &Scene) -> Option<Panel> {
    let filled = scene.grid.cells().filter_map(|cube| Some((cube, colour(scene.tile(cube)?)?))).collect_vec();
    let middles = scene.links.iter().flatten().map(|link| link.ends().map(|cube| within(cube, [0.5; 3])));
    let body = cubes(scene, filled.into_iter().map(|(cube, fill)| (cube, Some(fill)))) + &lines(middles, BLUE, 3.0);
    (!body.is_empty()).then(|| framed(&scene.grid, body))
}

/// One panel for each piece, in its place among those before it. Pieces that lie low and far back come first.
pub fn steps(scene: &Scene) -> Vec<Panel> {
    let pieces = scene.tiles.iter().filter_map(|tile| Some((tile.piece.as_deref()?, tile))).unique_by(|it| it.0[0]);
    let nearness = |cells: &[Pos]| {
        let total: i64 = cells.iter().map(|cube| cube.col - 4 * cube.row - 2 * cube.layer()).sum();
        total * 720 / cells.len() as i64
    };
    let pieces = pieces.filter(|(cells, _)| cells.len() > 1).sorted_by_key(|(cells, _)| nearness(cells)).collect_vec();
    let step = |(number, &(cells, tile)): (usize, &(&[Pos], &Tile))| {
        let earlier = pieces[..number].iter().flat_map(|(cells, _)| *cells).map(|&cube| (cube, None));
        let body = cubes(scene, earlier.chain(cells.iter().map(|&cube| (cube, colour(tile)))));
        let name = if tile.is_initial { String::new() } else { format!(" {}", tile.symbol) };
        framed(&scene.grid, body).captioned(format!("{}.{name}", number + 1))
    };
    if (2..=MOST_STEPS).contains(&pieces.len()) { pieces.iter().enumerate().map(step).collect() } else { Vec::new() }
}

fn colour(tile: &Tile) -> Option<&'static str> {
    tile.colour.map(|colour| FILLS[colour % FILLS.len()]).or((tile.symbol == "#").then_some(HOLE))
}

/// A cube with no colour is glass, so that it hides none that has one.
fn cubes(scene: &Scene, all: impl Iterator<Item = (Pos, Option<&'static str>)>) -> String {
    let all = all.sorted_by_key(|(cube, _)| (-cube.depth, -cube.row, cube.col)).collect_vec();
    let is_opaque: ahash::AHashMap<Pos, bool> = all.iter().map(|&(cube, fill)| (cube, fill.is_some())).collect();
    let mut body = String::new();
    for (&(cube, fill), (axis, end, light)) in all.iter().cartesian_product(FACES) {
        if is_opaque.get(&beyond(cube, axis, end)).is_some_and(|&hides| hides || fill.is_none()) {
            continue;
        }
        let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
        let point = |along: f64, across: f64| {
            let mut shares = [end; 3];
            (shares[first], shares[second]) = (along, across);
            within(cube, shares)
        };
        let face = [point(0.0, 0.0), point(0.0, 1.0), point(1.0, 1.0), point(1.0, 0.0)];
        let style = match fill {
            Some(fill) => format!(r#"fill="{}" stroke="{INK}" stroke-opacity="0.25""#, shaded(fill, light)),
            None => format!(
                r#"fill="{}" fill-opacity="0.45" stroke="{FAINT_INK}" stroke-opacity="0.3""#,
                shaded(GRID, light)
            ),
        };
        body += &polygons([face], &style);
        let sides = [(first, 0.0), (second, 1.0), (first, 1.0), (second, 0.0)].into_iter().enumerate();
        let goes_on = |next: Pos| scene.are_joined(cube, next) && !scene.are_joined(cube, beyond(next, axis, end));
        let rims = sides.filter(|&(_, (axis, end))| fill.is_some() && !goes_on(beyond(cube, axis, end)));
        body += &lines(rims.map(|(at, _)| [face[at], face[(at + 1) % 4]]), INK, 1.5);
        let symbol = scene.tile(cube).filter(|tile| !tile.is_initial && tile.colour.is_some() && fill.is_some());
        let label = |tile: &Tile| marks::label(point(0.5, 0.5), &tile.symbol, 14.0, 0.8, INK);
        body.extend(symbol.filter(|_| axis == 2).map(label));
    }
    body
}

/// Towards white, or below 0 towards black.
fn shaded(fill: &str, light: f64) -> String {
    let channel = |at: usize| {
        let own = f64::from(u8::from_str_radix(&fill[at..at + 2], 16).unwrap_or(0));
        format!("{:02x}", (own + light * if light > 0.0 { 255.0 - own } else { own }) as u8)
    };
    format!("#{}", [1, 3, 5].map(channel).concat())
}

/// In front of the box's floor, left wall and back wall, which are ruled so that places can be counted off.
fn framed(board: &Board, body: String) -> Panel {
    let size = board.size().map(|size| size as f64);
    let wall = |(axis, end): (usize, f64)| {
        [[1, 2], [2, 1]].into_iter().flat_map(move |turns| {
            let [ruled, along] = turns.map(|turn| (axis + turn) % 3);
            (0..=size[ruled] as usize).map(move |at| {
                [0.0, size[along]].map(|reach| {
                    let mut vertex = [end; 3];
                    (vertex[ruled], vertex[along]) = (at as f64, reach);
                    project(vertex)
                })
            })
        })
    };
    let walls = lines([(0, size[0]), (1, 0.0), (2, size[2])].into_iter().flat_map(wall), "#b4bcc6", 1.0);
    let (right, top) = project([0.0, size[1], size[2]]);
    Panel { origin: (0.0, top), ..Panel::new(right, size[0] * CELL - top, walls + &body) }
}
