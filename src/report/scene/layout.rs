//! Which of a model's variables a scene shows, and the scene of a state.

use std::sync::{Arc, OnceLock};

use ahash::AHashSet;
use itertools::Itertools;

use super::Scene;
use super::segment::{Segment, arrow, line_between, line_for, strokes};
use crate::diagnostic::Diagnostic;
use crate::model::{
    Board, Evaluator, Family, FamilyKind, Knowledge, Model, Picture, PieceClass, Pos, Symbol, Tiling, Value, VarId,
};
use crate::report::markings;

/// A variable with at most this many values gets a colour for each.
const MOST_COLOURED_VALUES: usize = 6;

pub struct SceneLayout<'a> {
    pub model: &'a Model,
    /// The parameters that are pictures.
    pub pictures: &'a [(Arc<str>, Arc<Picture>)],
    /// Those that `clues` declare.
    pub(super) clues: Vec<&'a Picture>,
    pub(in crate::report) links: Option<&'a Family>,
    pub(in crate::report) edges: Option<&'a Family>,
    /// The one that is drawn as borders.
    pub(in crate::report) partition: Option<&'a Family>,
    /// Symbols alone would not tell where one piece ends and the next begins.
    pub(in crate::report) needs_outlines: bool,
    /// The printed variables that a drawing on a terminal does not show in full.
    pub unshown: Vec<&'a Family>,
    targets: Vec<Pos>,
    borders: OnceLock<Vec<Segment>>,
}

impl<'a> SceneLayout<'a> {
    pub fn new(model: &'a Model, pictures: &'a [(Arc<str>, Arc<Picture>)]) -> Self {
        let printed = || model.families.iter().filter(|family| !family.hidden && !family.keys().is_empty());
        let lines_between = |is_end: fn(&Value) -> bool| {
            let is_pair =
                |index: &Value| matches!(index, Value::Tuple(ends) if ends.len() == 2 && ends.iter().all(is_end));
            let counts_lines =
                |var: VarId| model.variables[var.index()].domain.iter().all(|value| strokes(value).is_some());
            printed().find(|family| {
                !family.is_partition() && family.indices.iter().all(is_pair) && family.vars().all(counts_lines)
            })
        };
        let links = lines_between(|end| matches!(end, Value::Cell(_)));
        let spans = |family: &Family| -> Option<Vec<Segment>> {
            family.indices.iter().map(|index| line_between(model.grid.as_ref()?, index)).collect()
        };
        // Long lines pass over cells, so a `show` may have drawn them already.
        let is_short = |line: &Segment| line.is_short() || line.from.neighbours().contains(&line.to());
        let is_long = |family: &Family| spans(family).is_some_and(|lines| !lines.iter().all(is_short));
        let shown_links = links.filter(|family| is_long(family) && show_reads(model, family));
        let links = links.filter(|_| shown_links.is_none());
        let edges = lines_between(|end| matches!(end, Value::Corner(_)));
        let (needs_outlines, targets) = (needs_outlines(model), markings::targets(model));
        let divides_cells = |family: &&Family| {
            let is_cell = |key: &Value| key.as_cell().zip(model.grid.as_ref()).is_some_and(|(pos, it)| it.is_cell(pos));
            family.is_partition() && family.keys().iter().all(is_cell)
        };
        let partition = printed().find(divides_cells).filter(|_| edges.is_none() && !needs_outlines);
        let is_shown = |family: &Family| {
            let Some(grid) = &model.grid else { return false };
            let is = |other: Option<&Family>| other.is_some_and(|other| std::ptr::eq(family, other));
            let is_slanting = |line: &Segment| line.step.row != 0 && line.step.col != 0;
            let is_squares = grid.tiling == Tiling::Squares;
            if (is(links) || is(edges)) && !is_squares {
                let has_rim = edges.is_some() || partition.is_some() || needs_outlines;
                let is_legible = |line: &Segment| {
                    if is(edges) { line.is_side(grid) } else { !has_rim && line.joins_neighbours(grid) }
                };
                let is_single = |var: VarId| model.variables[var.index()].domain.iter().all(|it| strokes(it) < Some(2));
                let is_plain = family.kind != FamilyKind::Arrows && family.vars().all(is_single);
                return is_plain && spans(family).is_some_and(|lines| lines.iter().all(is_legible));
            }
            if is(links) || is(edges) {
                let may_slant = is(links) && family.kind != FamilyKind::Arrows;
                return spans(family)
                    .is_some_and(|lines| are_legible(&lines) && (may_slant || !lines.iter().any(is_slanting)));
            }
            if family.is_partition() {
                let has_borders =
                    |lines: Vec<Segment>| lines.iter().all(|line| line.from.neighbours().contains(&line.to()));
                let has_numbers =
                    is(model.drawn_family()) && model.drawing.is_none() && symbols_show(model, grid, family);
                return has_numbers || is(partition) && spans(family).is_some_and(has_borders);
            }
            is(shown_links) || is(model.drawn_family()) && symbols_show(model, grid, family)
        };
        let unshown = printed().filter(|family| !is_shown(family)).collect();
        Self {
            model,
            pictures,
            clues: Vec::new(),
            links,
            edges,
            partition,
            needs_outlines,
            unshown,
            targets,
            borders: OnceLock::new(),
        }
    }

    pub fn with_clues(self, clues: Vec<&'a Picture>) -> Self {
        Self { clues, ..self }
    }

    /// Whether lines are drawn round the cells.
    pub(in crate::report) fn has_rim(&self) -> bool {
        self.edges.is_some() || self.partition.is_some() || self.needs_outlines
    }

    pub fn borders(&self) -> &[Segment] {
        self.borders.get_or_init(|| markings::borders(self.model))
    }

    /// The variables that the board's bare symbols leave out.
    pub fn beyond_symbols(&self) -> impl Iterator<Item = &'a Family> {
        let has_numbers = |family: &&Family| {
            self.model.drawing.is_none() && self.model.drawn_family().is_some_and(|it| std::ptr::eq(it, *family))
        };
        let partition = self.partition.filter(|family| !has_numbers(family));
        self.links
            .into_iter()
            .chain(self.edges)
            .chain(partition)
            .chain(self.unshown.iter().copied())
            .unique_by(|family| &family.name)
    }

    /// The tiling in which a picture is read.
    pub fn tiling_of(&self, picture: &Picture) -> Tiling {
        match self.model.tiling() {
            _ if picture.layers > 1 => Tiling::Cubes,
            Tiling::Cubes => Tiling::Squares,
            flat => flat,
        }
    }

    /// `None` with no grid.
    pub fn scene(&self, state: &[u32]) -> Result<Option<Scene>, Diagnostic> {
        self.scene_knowing(state, None)
    }

    /// With only as much of the state as is known.
    pub fn scene_knowing(&self, state: &[u32], known: Option<&Knowledge>) -> Result<Option<Scene>, Diagnostic> {
        let (model, is_known) = (self.model, |var: VarId| known.is_none_or(|known| !known.is_open(var)));
        let (Some(grid), Some(board)) = (&model.grid, model.board(state)?) else { return Ok(None) };
        let mut scene = Scene::of_symbols(grid.clone(), board.into_iter().flatten());
        self.add_clues(&mut scene);
        self.add_values(&mut scene, state);
        self.add_parts(&mut scene, state);
        self.targets.iter().filter_map(|&pos| grid.position_index(pos)).for_each(|at| scene.tiles[at].is_target = true);
        for (number, class) in model.pieces.iter().enumerate() {
            for placement in class.placements.iter().filter(|it| it.is_taken(state) && is_known(it.var)) {
                scene.add_piece(class, number, placement);
            }
        }
        scene.has_rim = self.has_rim();
        let mut evaluator = Evaluator::new(&model.exprs, state);
        let marks = model.marks.iter().enumerate().filter(|(at, _)| known.is_none_or(|known| !known.open_marks[*at]));
        let marks = marks.map(|(_, mark)| mark).filter(|(when, _)| when.is_none_or(|when| evaluator.holds(when)));
        scene.marks = marks.map(|(when, mark)| (mark.clone(), when.is_none())).collect();
        let lines = |family: &Family| {
            let entries = family.indices.iter().zip(family.vars()).filter(|&(_, var)| is_known(var));
            entries.filter_map(|(index, var)| line_for(grid, family, index, model.value(var, state))).collect()
        };
        (scene.links, scene.edges) = (self.links.map(lines), self.edges.map(lines));
        known.inspect(|known| self.veil(&mut scene, known));
        Ok(Some(scene))
    }

    /// Finds the symbols of the picture that sets the puzzle. Lines alone leave the cells empty, and free to show them.
    fn add_clues(&self, scene: &mut Scene) {
        let model = self.model;
        let has_symbols = model.drawing.is_some() || model.drawn_family().is_some() || !model.pieces.is_empty();
        let fitting = self.pictures.iter().find(|(_, picture)| picture.size() == scene.grid.size());
        let Some((_, picture)) = fitting.filter(|_| model.dynamics.is_none()) else { return };
        for (tile, clue) in scene.tiles.iter_mut().zip(picture.symbols.iter().map(Value::symbol)) {
            tile.is_clue = clue != "." && (!has_symbols || tile.symbol == clue);
            if !has_symbols {
                tile.symbol = clue;
            }
        }
    }

    /// Gives arrows and colours to the symbols that stand for values.
    fn add_values(&self, scene: &mut Scene, state: &[u32]) {
        let Scene { grid, tiles, .. } = scene;
        if let Some(drawing) = &self.model.drawing {
            for ((pos, cases), tile) in grid.positions().zip(&drawing.positions).zip(tiles) {
                tile.arrow = cases.iter().find_map(|(_, symbol)| match symbol {
                    Symbol::Fixed(value) => arrow(grid, pos, value).filter(|_| value.symbol() == tile.symbol),
                    Symbol::Number(_) => None,
                });
            }
        } else if let Some(family) = self.model.drawn_family() {
            for (index, var) in family.indices.iter().zip(family.vars()) {
                let Value::Cell(pos) = *index else { continue };
                let Some(at) = grid.position_index(pos).filter(|_| grid.is_cell(pos)) else { continue };
                let value = self.model.value(var, state);
                tiles[at].arrow = arrow(grid, pos, value);
                let domain = &self.model.variables[var.index()].domain;
                let is_shared = *domain == self.model.variables[family.first.index()].domain;
                if is_shared && domain.len() <= MOST_COLOURED_VALUES && matches!(value, Value::Int(_) | Value::Text(_))
                {
                    tiles[at].colour = Some(state[var.index()] as usize);
                }
            }
        }
    }

    pub(super) fn shows_part_numbers(&self) -> bool {
        self.model.drawing.is_none() && self.model.drawn_family().is_some_and(Family::is_partition)
    }

    /// A part that shows its number has a colour too.
    fn add_parts(&self, scene: &mut Scene, state: &[u32]) {
        let Some(family) = self.partition else { return };
        for (key, number) in family.keys().iter().zip(family.part_numbers(state)) {
            let Some(at) = key.as_cell().and_then(|pos| scene.grid.position_index(pos)) else { continue };
            let tile = &mut scene.tiles[at];
            tile.part = Some(number);
            if self.shows_part_numbers() {
                (tile.colour, tile.is_clue) = (Some(number as usize - 1), false);
            }
        }
    }

    /// The cells that plain variables hold, such as where a walker stands.
    pub fn tokens(&self, state: &[u32]) -> Vec<Option<Pos>> {
        let single = self.model.families.iter().filter(|family| family.arity == 0 && !family.hidden);
        single.map(|family| self.model.value(family.first, state).as_cell()).collect()
    }

    /// From where to where each walker has gone: a plain variable that holds a cell, or a piece of one cell. A larger
    /// piece, or twins that move together, leave from their cells and arrive nowhere.
    pub fn travels(&self, before: &[u32], after: &[u32]) -> Vec<[Option<Pos>; 2]> {
        let tokens = self.tokens(before).into_iter().zip(self.tokens(after)).filter(|(from, to)| from != to);
        let mut travels = tokens.map(Into::into).collect_vec();
        for class in &self.model.pieces {
            let only_in = |one: &[u32], other: &[u32]| {
                let placed = class.placements.iter().filter(|it| it.is_taken(one) && !it.is_taken(other));
                placed.flat_map(|placement| &placement.cells).copied().collect_vec()
            };
            match (&only_in(before, after)[..], &only_in(after, before)[..]) {
                (&[from], &[to]) => travels.push([Some(from), Some(to)]),
                (left, reached) => travels.extend(left.iter().chain(reached).map(|&cell| [Some(cell), None])),
            }
        }
        travels
    }

    /// Whether a plain variable can hold a cell.
    pub fn has_walker(&self) -> bool {
        let single = self.model.families.iter().filter(|family| family.arity == 0);
        single
            .flat_map(|family| &*self.model.variables[family.first.index()].domain)
            .any(|value| value.as_cell().is_some())
    }

    /// The cells at which a variable indexed by cells differs between two states, in reading order.
    pub fn changed_cells(&self, one: &[u32], other: &[u32]) -> Vec<Pos> {
        let printed = self.model.families.iter().filter(|family| !family.hidden);
        let entries = printed.flat_map(|family| family.indices.iter().zip(family.vars()));
        let changed = entries.filter(|(_, var)| one[var.index()] != other[var.index()]);
        changed.filter_map(|(index, _)| index.as_cell()).sorted().dedup().collect()
    }
}

fn needs_outlines(model: &Model) -> bool {
    let is_large = |class: &&PieceClass| class.placements.iter().any(|placement| placement.cells.len() > 1);
    let has_twins = |class: &PieceClass| *class.copies.end() > 1;
    let symbols_differ = model.drawing.is_none() && model.pieces.iter().map(PieceClass::symbol).all_unique();
    model.pieces.iter().filter(is_large).any(|class| has_twins(class) || !symbols_differ)
}

/// Whether the board's symbols give away the variable that is drawn by default.
fn symbols_show(model: &Model, grid: &Board, family: &Family) -> bool {
    let is_on_board = |index: &Value| index.as_cell().is_some_and(|pos| grid.is_cell(pos));
    match model.drawing {
        Some(_) => show_reads(model, family),
        None => model.pieces.is_empty() && family.keys().iter().all(is_on_board),
    }
}

/// Whether there is a `show`, and it looks at most of the variable's entries.
fn show_reads(model: &Model, family: &Family) -> bool {
    let Some(drawing) = &model.drawing else { return false };
    let parts = drawing.positions.iter().flatten().flat_map(|(when, symbol)| match symbol {
        Symbol::Fixed(_) => [*when, *when],
        Symbol::Number(number) => [*when, *number],
    });
    let read = model.exprs.support(parts);
    2 * family.vars().filter(|var| read.binary_search(var).is_ok()).count() >= family.indices.len()
}

/// Whether a terminal can draw each line, and none passes over the end of another.
fn are_legible(lines: &[Segment]) -> bool {
    let ends: AHashSet<Pos> = lines.iter().flat_map(|line| [line.from, line.to()]).collect();
    lines
        .iter()
        .all(|line| line.parts().next().is_some() && line.parts().skip(1).all(|part| !ends.contains(&part.from)))
}
