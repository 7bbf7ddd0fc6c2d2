//! Scenes that show less than a solution: what is known of it, or the bare puzzle.

use ahash::AHashSet;
use itertools::Itertools;

use super::{Scene, SceneLayout, Tile};
use crate::diagnostic::Diagnostic;
use crate::model::{Knowledge, OPEN, Pos, Value};

impl SceneLayout<'_> {
    /// Takes from a solution's scene the symbols and the borders that are open.
    pub(super) fn veil(&self, scene: &mut Scene, known: &Knowledge) {
        for (tile, _) in scene.tiles.iter_mut().zip(&known.open_symbols).filter(|(_, is_open)| **is_open) {
            if tile.piece.is_some() && self.model.drawing.is_none() {
                continue;
            }
            let colour = tile.colour.filter(|_| tile.piece.is_some());
            *tile = Tile { symbol: OPEN.into(), piece: tile.piece.take(), part: tile.part, colour, ..Tile::default() };
        }
        let Some(family) = self.partition.filter(|family| family.vars().any(|var| known.is_open(var))) else { return };
        let keys = family.keys().iter().filter_map(Value::as_cell).collect_vec();
        let pairs = family.joined_entries().into_iter().zip(family.vars());
        let cuts = pairs.filter(|(_, var)| known.values[var.index()] == [0]).flat_map(|([a, b], _)| [[a, b], [b, a]]);
        let cuts: AHashSet<[Pos; 2]> = cuts.map(|ends| ends.map(|end| keys[end])).collect();
        let is_wall = |pos: Pos, across: Pos| {
            cuts.contains(&[pos, scene.grid.wrap(across)])
                || scene.part_at(pos).is_some() != scene.part_at(across).is_some()
        };
        scene.walls = Some(scene.sides_where(is_wall));
        scene
            .tiles
            .iter_mut()
            .filter(|tile| tile.part.is_some())
            .for_each(|tile| (tile.part, tile.colour) = (None, None));
    }

    /// The puzzle without its answer; `None` with no grid. A solution tells which symbols of a picture are clues.
    pub fn unsolved(&self, solution: Option<&[u32]>) -> Result<Option<Scene>, Diagnostic> {
        let model = self.model;
        if let Some(dynamics) = &model.dynamics {
            return self.scene(&dynamics.start);
        }
        let Some(grid) = &model.grid else { return Ok(None) };
        let (any, solved) =
            (vec![0; model.variables.len()], solution.map(|state| self.scene(state)).transpose()?.flatten());
        let known = Knowledge::of_values(
            model,
            model.vars().map(|var| (0..model.exprs.domain_size(var).min(2)).collect()).collect(),
        );
        let fixed =
            model.symbols(&any).into_iter().zip(&known.open_symbols).map(|(it, is_open)| it.filter(|_| !is_open));
        let mut scene = Scene::of_symbols(grid.clone(), fixed.map(|symbol| symbol.unwrap_or_else(|| ".".into())));
        let given = self.pictures.iter().map(|(_, picture)| picture).find(|picture| picture.size() == grid.size());
        for (at, tile) in scene.tiles.iter_mut().enumerate().filter(|(_, tile)| tile.symbol == ".") {
            let shown = solved
                .as_ref()
                .map(|solved| Some(&solved.tiles[at]).filter(|it| it.is_clue).map(|it| it.symbol.clone()));
            let symbol = shown.unwrap_or_else(|| given.map(|picture| picture.symbols[at].symbol()));
            tile.symbol = symbol.unwrap_or_else(|| ".".into());
        }
        scene.edges = self.edges.map(|_| Vec::new());
        scene.marks =
            model.marks.iter().filter(|(when, _)| when.is_none()).map(|(_, mark)| (mark.clone(), true)).collect();
        if let Some(solved) = &solved {
            // Where the answer shows the clue itself, its marks there are how that clue is drawn.
            let is_on_clue = |pos: Pos| solved.tile(pos).is_some_and(|tile| tile.is_clue);
            let drawn =
                solved.marks.iter().filter(|(mark, is_given)| !is_given && mark.covers().is_some_and(is_on_clue));
            scene.marks.extend(drawn.map(|(mark, _)| (mark.clone(), true)));
        }
        self.add_declared_clues(&mut scene);
        Ok(Some(scene))
    }
}
