//! Hexagons, triangles and the layers of cubes, drawn through a stencil.

use ahash::AHashSet;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::stencil::{JOINTS, Ruling, Spot, Stencil, Stroke};
use super::{JUNCTIONS, TextBlock, Viewport, arrow_glyph, by_column, glyph, paint, styled, window};
use crate::model::{Pos, Tiling};
use crate::report::scene::{Scene, Segment, Tile};

/// A cell with no symbol that a link reaches.
pub const KNOT: &str = "●";

#[derive(Clone, Copy, PartialEq)]
enum Ink {
    Plain,
    Faint,
    /// That of the tile at this position.
    Symbol(usize),
    Ground(usize),
}

struct Canvas<'a> {
    scene: &'a Scene,
    stencil: Stencil<'a>,
    /// Each line `by_column`.
    lines: Vec<Vec<(&'a str, Ink)>>,
}

pub fn ruling(has_rim: bool, has_links: bool) -> Ruling {
    match (has_rim, has_links) {
        (true, _) => Ruling::Sides,
        (_, true) => Ruling::Links,
        _ => Ruling::Plain,
    }
}

pub fn draw(scene: &Scene, colour: bool, viewport: Viewport) -> TextBlock {
    let (grid, margin) = (&scene.grid, scene.margin());
    let ruling = ruling(scene.has_rim, scene.links.is_some());
    let links = scene.links.iter().flatten().filter(|link| ruling == Ruling::Links && link.joins_neighbours(grid));
    let (links, shown) = (links.collect_vec(), grid.positions().zip(&scene.tiles).enumerate());
    let knots: AHashSet<Pos> = links.iter().flat_map(|link| link.ends()).collect();
    let symbol = |(at, (pos, tile)): (usize, (Pos, &Tile))| {
        let glyph = if tile.symbol == "." && knots.contains(&pos) { KNOT.into() } else { glyph(tile) };
        (at, pos, if tile.marked && !colour { format!("[{glyph}]") } else { glyph.into_owned() })
    };
    let symbols = shown.filter(|(at, _)| !margin[*at]).map(symbol).collect_vec();
    let width = symbols.iter().map(|(.., symbol)| symbol.width()).max().unwrap_or(0).max(1) as i64;
    let stencil = Stencil { board: grid, ruling, width };
    let (headings, (lines, columns)) = (stencil.headings().collect_vec(), stencil.size());
    let mut canvas = Canvas { scene, stencil, lines: vec![vec![(" ", Ink::Plain); columns as usize]; lines as usize] };
    headings.iter().for_each(|(spot, heading)| canvas.write(*spot, heading, Ink::Faint));
    symbols.iter().for_each(|&(at, pos, _)| canvas.cell(at, pos));
    if ruling == Ruling::Sides {
        canvas.sides();
    }
    links.into_iter().for_each(|link| canvas.link(link));
    for (at, pos, symbol) in &symbols {
        let (line, column) = stencil.field(*pos);
        canvas.write((line, column + (width + 1 - symbol.width() as i64) / 2), symbol, Ink::Symbol(*at));
    }
    canvas.cropped(viewport, colour)
}

impl<'a> Canvas<'a> {
    fn slot(&mut self, (line, column): Spot) -> Option<&mut (&'a str, Ink)> {
        self.lines.get_mut(usize::try_from(line).ok()?)?.get_mut(usize::try_from(column).ok()?)
    }

    fn put(&mut self, spot: Spot, glyph: &'a str, ink: Ink) {
        if let Some(slot) = self.slot(spot) {
            *slot = (glyph, ink);
        }
    }

    fn write(&mut self, (line, column): Spot, text: &'a str, ink: Ink) {
        by_column(text).zip(column..).for_each(|(glyph, column)| self.put((line, column), glyph, ink));
    }

    fn stroke(&mut self, stroke: &Stroke, ink: Ink) {
        stroke.spots.iter().for_each(|&spot| self.put(spot, stroke.glyph, ink));
    }

    /// Its colour, and as much of its shape as the board's lines leave room for.
    fn cell(&mut self, at: usize, pos: Pos) {
        let (stencil, scene) = (self.stencil, self.scene);
        let ground = scene.tiles[at].colour.map_or(Ink::Plain, Ink::Ground);
        let inside = if scene.tiles[at].marked { Ink::Symbol(at) } else { ground };
        stencil.inside(pos).into_iter().for_each(|spot| self.put(spot, " ", inside));
        for side in pos.sides() {
            match stencil.ruling {
                Ruling::Plain if pos.tiling != Tiling::Cubes => self.stroke(&stencil.side(side.ends), Ink::Faint),
                Ruling::Sides if scene.are_joined(pos, side.across) => {
                    self.stroke(&Stroke { glyph: " ", ..stencil.side(side.ends) }, ground)
                }
                _ => {}
            }
        }
        let corners = pos.corners().filter_map(|corner| stencil.corner(corner));
        corners.filter(|_| pos.tiling == Tiling::Triangles).for_each(|spot| self.put(spot, "·", Ink::Faint));
    }

    fn sides(&mut self) {
        let (stencil, scene) = (self.stencil, self.scene);
        let sides = scene.edges.clone().unwrap_or_else(|| scene.outlines());
        let sides = sides.iter().filter(|side| side.is_side(&scene.grid)).collect_vec();
        sides.iter().for_each(|side| self.stroke(&stencil.side(side.ends()), Ink::Plain));
        let corners = sides.iter().flat_map(|side| side.ends()).filter(|corner| corner.tiling == Tiling::Cubes);
        for (line, column) in corners.filter_map(|corner| stencil.corner(corner)) {
            let arms = [(line - 1, column), (line + 1, column), (line, column - 1), (line, column + 1)];
            let mut is_drawn = |arm: Spot| self.slot(arm).is_some_and(|(glyph, _)| matches!(*glyph, "│" | "─"));
            let junction = JUNCTIONS[(0..4).filter(|&bit| is_drawn(arms[bit])).map(|bit| 1 << bit).sum::<usize>()];
            self.put((line, column), junction, Ink::Plain);
        }
        scene.joints().for_each(|ends| self.joint(ends));
    }

    fn joint(&mut self, [front, back]: [Pos; 2]) {
        for (cube, way) in [(back, 0), (front, 1)] {
            let ink = self.scene.tile(cube).and_then(|tile| tile.colour).map_or(Ink::Plain, Ink::Ground);
            self.put(self.stencil.joints(cube)[way], JOINTS[way], ink);
        }
    }

    fn link(&mut self, link: &Segment) {
        let ends @ [a, b] = link.ends();
        if a.depth != b.depth {
            return self.joint(ends);
        }
        let stroke = self.stencil.link(ends);
        let is_free = |canvas: &mut Self, spot| canvas.slot(spot).is_some_and(|(glyph, _)| !JOINTS.contains(glyph));
        for &spot in &stroke.spots {
            if is_free(self, spot) {
                self.put(spot, stroke.glyph, Ink::Plain);
            }
        }
        let way = link.is_forward.and_then(|is_forward| if is_forward { b.minus(a) } else { a.minus(b) });
        if let Some(head) = way.and_then(arrow_glyph) {
            self.put(stroke.witness(), head, Ink::Plain);
        }
    }

    fn cropped(&self, Viewport { columns, lines, focus }: Viewport, colour: bool) -> TextBlock {
        let (all, focus) = (self.stencil.size(), self.stencil.middle(Pos { tiling: self.scene.grid.tiling, ..focus }));
        let (lines, columns) = (window(0..all.0, focus.0, lines), window(0..all.1, focus.1, columns));
        let painted = |run: &[(&str, Ink)]| {
            let text = run.iter().map(|(glyph, _)| *glyph).collect::<String>();
            match run[0].1 {
                Ink::Plain => text,
                Ink::Faint => styled(&text, "2", colour),
                Ink::Symbol(at) => paint(&text, &self.scene.tiles[at], colour),
                Ink::Ground(ground) => paint(&text, &Tile { colour: Some(ground), ..Tile::default() }, colour),
            }
        };
        let line = |line: i64| {
            let spots = &self.lines[line as usize][columns.start as usize..columns.end as usize];
            spots.chunk_by(|a, b| a.1 == b.1).map(painted).collect()
        };
        let is_cropped = (&lines, &columns) != (&(0..all.0), &(0..all.1));
        TextBlock { lines: lines.map(line).collect(), width: columns.count(), is_cropped }
    }
}
