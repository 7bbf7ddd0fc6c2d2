//! Makes sure that a picture shows every clue that `clues` declare, whatever else its cell holds.

use itertools::Itertools;

use super::{Scene, SceneLayout};
use crate::model::{Colour, Figure, Mark, Picture, Pos, Value};

/// For clues that find the middle of their cell taken.
const CORNERS: [(i64, i64); 4] = [(-1, -1), (1, 1), (-1, 1), (1, -1)];

impl SceneLayout<'_> {
    pub fn add_declared_clues(&self, scene: &mut Scene) {
        let pictures = self.clues.iter().filter(|picture| picture.size() == scene.grid.size()).collect_vec();
        // The numbers of parts would pass for clues.
        if !pictures.is_empty() && self.shows_part_numbers() {
            let cells = scene.grid.positions().zip(&mut scene.tiles).filter(|(pos, _)| scene.grid.is_cell(*pos));
            cells.for_each(|(_, tile)| tile.symbol.clear());
        }
        let drawn = scene.marks.iter().filter_map(|mark| Some((place(&mark.0)?, mark.clone()))).into_group_map();
        let marks_at = |pos: Pos| drawn.get(&pos).map_or(&[][..], Vec::as_slice);
        let looks = |pos: Pos| marks_at(pos).iter().filter_map(|(mark, _)| figure(mark)).collect_vec();
        for (picture, corner) in pictures.into_iter().zip(CORNERS.into_iter().cycle()) {
            let clues = given(picture, scene).collect_vec();
            let by_looks = clues.iter().map(|&(_, pos, clue)| (looks(pos), clue)).unique().counts_by(|it| it.0);
            for (at, pos, clue) in clues {
                let (symbol, is_sign) = (clue.symbol(), matches!(clue, Value::Text(_)));
                let may_be_reworded = is_sign || self.clues.len() == 1;
                let is_written = marks_at(pos).iter().any(|(mark, is_given)| {
                    matches!(mark, Mark::Text(_, words, _) | Mark::Arrow(_, _, words)
                        if *words == symbol || *is_given && may_be_reworded)
                });
                // A figure that only one sign gets, such as a white pearl, is how that sign is drawn.
                let is_pictured = is_sign && !looks(pos).is_empty() && by_looks[&looks(pos)] == 1;
                if !is_written && !is_pictured {
                    write(scene, at, pos, symbol, corner);
                }
            }
        }
    }
}

/// In the middle of the cell, unless other words are there.
fn write(scene: &mut Scene, at: usize, pos: Pos, symbol: String, (row, col): (i64, i64)) {
    let covering = scene.marks.iter().map(|(mark, _)| mark).filter(|mark| mark.covers() == Some(pos)).collect_vec();
    let tile = &mut scene.tiles[at];
    let is_free = match &*tile.symbol {
        _ if !covering.is_empty() => covering.iter().all(|mark| figure(mark).is_some()),
        shown if shown == symbol => return,
        "." | "" => return (tile.symbol, tile.is_clue) = (symbol, true),
        "#" => {
            scene.marks.push((Mark::Figure(pos, Figure::Fill, Colour::Black), false));
            true
        }
        _ => false,
    };
    scene.marks.push((Mark::Text(pos, symbol, (!is_free).then(|| pos.with(row, col))), true));
}

/// With the number of each one's position.
fn given<'p>(picture: &'p Picture, scene: &Scene) -> impl Iterator<Item = (usize, Pos, &'p Value)> {
    let all = picture.entries(scene.grid.tiling).enumerate().map(|(at, (pos, clue))| (at, pos, clue));
    all.filter(|&(_, pos, clue)| !clue.is_blank() && scene.grid.is_cell(pos))
}

fn place(mark: &Mark) -> Option<Pos> {
    if let Mark::Text(pos, ..) = *mark { Some(pos) } else { mark.covers() }
}

fn figure(mark: &Mark) -> Option<(Figure, Colour)> {
    if let Mark::Figure(_, figure, colour) = *mark { Some((figure, colour)) } else { None }
}
