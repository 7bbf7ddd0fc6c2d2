//! What there is to see in a state, whether a terminal or an SVG file shows it.

use std::sync::{Arc, OnceLock};

use ahash::AHashSet;
use itertools::Itertools;

use super::markings;
use crate::diagnostic::Diagnostic;
use crate::model::{
    Evaluator, Family, FamilyKind, Grid, Mark, Model, Picture, PieceClass, Placement, Pos, Symbol, Value,
};

/// A variable with at most this many values gets a colour for each.
const MOST_COLOURED_VALUES: usize = 6;

/// The steps between neighbours, in one direction only.
const STEPS: [Pos; 4] = [Pos::RIGHT, Pos::DOWN, Pos::new(1, 1), Pos::new(1, -1)];

#[derive(Clone, Debug)]
pub struct Scene {
    pub grid: Grid,
    /// For each position in reading order.
    pub tiles: Vec<Tile>,
    /// Lines between the centres of cells, if a variable stands for those.
    pub links: Option<Vec<Segment>>,
    /// Lines between corners, if a variable stands for those.
    pub edges: Option<Vec<Segment>>,
    /// Lines are drawn round the cells: the `edges`, or with none the outlines of the parts or the pieces.
    pub has_rim: bool,
    /// What `draw` adds, each with whether it is part of the puzzle and not of its answer.
    pub marks: Vec<(Mark, bool)>,
}

#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub symbol: String,
    /// The cells of the piece that lies here.
    pub piece: Option<Box<[Pos]>>,
    /// The number of its part, if a partition is drawn.
    pub part: Option<i64>,
    /// The symbol is only the initial of the piece's kind.
    pub is_initial: bool,
    pub colour: Option<usize>,
    /// The offset that the symbol stands for, if it is a direction or a cell.
    pub arrow: Option<Pos>,
    pub marked: bool,
    /// The goal wants a piece here.
    pub is_target: bool,
    /// The picture that sets the puzzle has this symbol here.
    pub is_clue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Segment {
    pub from: Pos,
    /// One of `STEPS` between neighbours, even across a rim that wraps; otherwise the plain difference.
    pub step: Pos,
    pub double: bool,
    /// For an arrow, whether it points the way of `step` or against it.
    pub is_forward: Option<bool>,
}

impl Segment {
    pub fn new(from: Pos, step: Pos) -> Self {
        Self { from, step, double: false, is_forward: None }
    }

    /// The cells on either side of a line between neighbouring corners.
    pub fn beside(&self) -> [Pos; 2] {
        [self.from, Pos::new(self.from.row - self.step.col, self.from.col - self.step.row)]
    }

    pub fn to(&self) -> Pos {
        Pos::new(self.from.row + self.step.row, self.from.col + self.step.col)
    }

    pub fn is_short(&self) -> bool {
        STEPS.contains(&self.step)
    }

    /// The short lines that make it up; none if it is long and runs along no row or column.
    pub fn parts(self) -> impl Iterator<Item = Segment> {
        let Pos { row, col } = self.step;
        let count = if self.is_short() || row == 0 || col == 0 { row.abs().max(col.abs()) } else { 0 };
        let step = Pos::new(row.signum(), col.signum());
        let start = move |part| Pos::new(self.from.row + part * step.row, self.from.col + part * step.col);
        (0..count).map(move |part| Segment { from: start(part), step, ..self })
    }
}

/// Which of a model's variables a scene shows, and how.
pub struct SceneLayout<'a> {
    pub model: &'a Model,
    /// The parameters that are pictures.
    pub pictures: &'a [(Arc<str>, Arc<Picture>)],
    pub(super) links: Option<&'a Family>,
    pub(super) edges: Option<&'a Family>,
    /// The one that is drawn as borders.
    pub(super) partition: Option<&'a Family>,
    /// Symbols alone would not tell where one piece ends and the next begins.
    pub(super) needs_outlines: bool,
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
            let counts_lines = |var: crate::model::VarId| {
                model.variables[var.index()].domain.iter().all(|value| strokes(value).is_some())
            };
            printed().find(|family| {
                !family.is_partition() && family.indices.iter().all(is_pair) && family.vars().all(counts_lines)
            })
        };
        let links = lines_between(|end| matches!(end, Value::Cell(_)));
        let spans = |family: &Family| -> Option<Vec<Segment>> {
            family.indices.iter().map(|index| line_between(model.grid.as_ref()?, index)).collect()
        };
        // Long lines pass over cells, so a `show` may have drawn them already.
        let is_long = |family: &Family| spans(family).is_some_and(|lines| !lines.iter().all(Segment::is_short));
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
            if is(links) || is(edges) {
                let may_slant = is(links) && family.kind != FamilyKind::Arrows;
                return spans(family)
                    .is_some_and(|lines| are_legible(&lines) && (may_slant || !lines.iter().any(is_slanting)));
            }
            if family.is_partition() {
                let has_borders = |lines: Vec<Segment>| lines.iter().all(|line| line.is_short() && !is_slanting(line));
                let has_numbers =
                    is(model.drawn_family()) && model.drawing.is_none() && symbols_show(model, grid, family);
                return has_numbers || is(partition) && spans(family).is_some_and(has_borders);
            }
            is(shown_links) || is(model.drawn_family()) && symbols_show(model, grid, family)
        };
        let unshown = printed().filter(|family| !is_shown(family)).collect();
        Self { model, pictures, links, edges, partition, needs_outlines, unshown, targets, borders: OnceLock::new() }
    }

    /// Whether lines are drawn round the cells.
    pub(super) fn has_rim(&self) -> bool {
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

    /// `None` with no grid.
    pub fn scene(&self, state: &[u32]) -> Result<Option<Scene>, Diagnostic> {
        let model = self.model;
        let (Some(grid), Some(board)) = (&model.grid, model.board(state)?) else { return Ok(None) };
        let mut scene = Scene::of_symbols(grid.clone(), board.into_iter().flatten());
        self.add_clues(&mut scene);
        self.add_values(&mut scene, state);
        self.add_parts(&mut scene, state);
        self.targets.iter().filter_map(|&pos| grid.position_index(pos)).for_each(|at| scene.tiles[at].is_target = true);
        for (number, class) in model.pieces.iter().enumerate() {
            for placement in class.placements.iter().filter(|placement| placement.is_taken(state)) {
                scene.add_piece(class, number, placement);
            }
        }
        scene.has_rim = self.has_rim();
        let mut evaluator = Evaluator::new(&model.exprs, state);
        let marks = model.marks.iter().filter(|(when, _)| when.is_none_or(|when| evaluator.holds(when)));
        scene.marks = marks.map(|(when, mark)| (mark.clone(), when.is_none())).collect();
        let lines = |family: &Family| {
            let entries = family.indices.iter().zip(family.vars());
            entries.filter_map(|(index, var)| line_for(grid, family, index, model.value(var, state))).collect()
        };
        (scene.links, scene.edges) = (self.links.map(lines), self.edges.map(lines));
        Ok(Some(scene))
    }

    /// Finds the symbols of the picture that sets the puzzle. Lines alone leave the cells empty, and free to show them.
    fn add_clues(&self, scene: &mut Scene) {
        let model = self.model;
        let has_symbols = model.drawing.is_some() || model.drawn_family().is_some() || !model.pieces.is_empty();
        let size = (scene.grid.rows as usize, scene.grid.cols as usize);
        let fitting = self.pictures.iter().find(|(_, picture)| (picture.rows, picture.cols) == size);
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

    /// A part that shows its number has a colour too.
    fn add_parts(&self, scene: &mut Scene, state: &[u32]) {
        let Some(family) = self.partition else { return };
        for (key, number) in family.keys().iter().zip(family.part_numbers(state)) {
            let Some(at) = key.as_cell().and_then(|pos| scene.grid.position_index(pos)) else { continue };
            let tile = &mut scene.tiles[at];
            tile.part = Some(number);
            if self.model.drawing.is_none() && self.model.drawn_family().is_some_and(Family::is_partition) {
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

impl Scene {
    pub fn of_symbols(grid: Grid, symbols: impl IntoIterator<Item = String>) -> Self {
        let tiles = symbols.into_iter().map(|symbol| Tile { symbol, ..Tile::default() }).collect();
        Self { grid, tiles, links: None, edges: None, has_rim: false, marks: Vec::new() }
    }

    pub fn of_picture(picture: &Picture) -> Self {
        Self::of_table(picture.cols, picture.symbols.iter().map(Value::symbol).collect())
    }

    pub fn of_table(cols: usize, symbols: Vec<String>) -> Self {
        let (rows, cols) = ((symbols.len() / cols) as i64, cols as i64);
        let grid = Grid { rows, cols, wrap_rows: false, wrap_cols: false, holes: vec![false; symbols.len()] };
        Self::of_symbols(grid, symbols)
    }

    pub fn tile(&self, pos: Pos) -> Option<&Tile> {
        self.grid.position_index(pos).map(|at| &self.tiles[at])
    }

    /// The first cell of the piece at `pos`, which tells it from all others.
    pub fn piece_at(&self, pos: Pos) -> Option<Pos> {
        self.tile(self.grid.wrap(pos))?.piece.as_ref().map(|cells| cells[0])
    }

    pub fn part_at(&self, pos: Pos) -> Option<i64> {
        self.tile(self.grid.wrap(pos))?.part
    }

    /// The sides of cells at which a part ends, or with no partition a piece.
    pub fn outlines(&self) -> Vec<Segment> {
        let has_parts = self.tiles.iter().any(|tile| tile.part.is_some());
        let corners = (1..=self.grid.rows + 1).cartesian_product(1..=self.grid.cols + 1);
        let sides = corners.cartesian_product([Pos::RIGHT, Pos::DOWN]);
        let lines = sides.map(|((row, col), step)| Segment::new(Pos::new(row, col), step));
        let divides = |line: &Segment| {
            let [one, other] = line.beside();
            let is_inside = line.to().row <= self.grid.rows + 1 && line.to().col <= self.grid.cols + 1;
            is_inside
                && if has_parts {
                    self.part_at(one) != self.part_at(other)
                } else {
                    self.piece_at(one) != self.piece_at(other)
                }
        };
        lines.filter(divides).collect()
    }

    /// Those of a partition.
    pub fn borders(&self) -> Option<Vec<Segment>> {
        self.tiles.iter().any(|tile| tile.part.is_some()).then(|| self.outlines())
    }

    pub fn mark(&mut self, cells: impl IntoIterator<Item = Pos>) {
        for at in cells.into_iter().filter_map(|pos| self.grid.position_index(self.grid.wrap(pos))) {
            self.tiles[at].marked = true;
        }
    }

    /// The cells that look different in `other`, or that touch a line which only one of the two has.
    pub fn differences(&self, other: &Scene) -> Vec<Pos> {
        let tiles = self.grid.positions().zip(self.tiles.iter().zip(&other.tiles));
        // One border more changes the numbers of all later parts.
        let symbol = |tile: &Tile| {
            Some(tile.symbol.clone()).filter(|it| tile.colour.and(tile.part).is_none_or(|part| part.to_string() != *it))
        };
        let mut cells: Vec<Pos> =
            tiles.filter(|(_, (a, b))| symbol(a) != symbol(b) || a.piece != b.piece).map(|(pos, _)| pos).collect();
        let lone = |a: &Option<Vec<Segment>>, b: &Option<Vec<Segment>>| {
            a.iter().chain(b).flatten().copied().counts().into_iter().filter(|&(_, n)| n == 1).map(|(line, _)| line)
        };
        cells.extend(lone(&self.links, &other.links).flat_map(|link| [link.from, link.to()]));
        cells.extend(lone(&self.edges, &other.edges).flat_map(|edge| edge.beside()));
        cells.extend(lone(&self.borders(), &other.borders()).flat_map(|border| border.beside()));
        let on_board = cells.into_iter().map(|pos| self.grid.wrap(pos)).filter(|&pos| self.tile(pos).is_some());
        on_board.sorted().dedup().collect()
    }

    fn add_piece(&mut self, class: &PieceClass, number: usize, placement: &Placement) {
        // Twins that lie differently get different colours, which brings out the pattern of a tiling.
        let extent = |along: fn(&Pos) -> i64| placement.cells.iter().map(along).unique().count() - 1;
        let turned = if *class.copies.end() > 1 { extent(|pos| pos.row) + 2 * extent(|pos| pos.col) } else { 0 };
        for at in placement.cells.iter().filter_map(|&cell| self.grid.position_index(cell)) {
            let tile = &mut self.tiles[at];
            (tile.piece, tile.colour) = (Some(placement.cells.clone()), Some(number + 5 * turned));
            tile.is_initial = class.label.is_none() && tile.symbol == class.symbol();
            tile.arrow = tile.arrow.filter(|_| tile.symbol != class.symbol());
        }
    }
}

fn needs_outlines(model: &Model) -> bool {
    let is_large = |class: &&PieceClass| class.placements.iter().any(|placement| placement.cells.len() > 1);
    let has_twins = |class: &PieceClass| *class.copies.end() > 1;
    let symbols_differ = model.drawing.is_none() && model.pieces.iter().map(PieceClass::symbol).all_unique();
    model.pieces.iter().filter(is_large).any(|class| has_twins(class) || !symbols_differ)
}

/// Whether the board's symbols give away the variable that is drawn by default.
fn symbols_show(model: &Model, grid: &Grid, family: &Family) -> bool {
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

/// How many lines a value stands for, if it can stand for lines.
fn strokes(value: &Value) -> Option<u8> {
    match value {
        Value::Bool(false) | Value::None | Value::Int(0) => Some(0),
        Value::Bool(true) | Value::Int(1) => Some(1),
        Value::Int(2) => Some(2),
        _ => None,
    }
}

/// The line that a pair's variable draws while it has this value.
pub fn line_for(grid: &Grid, family: &Family, pair: &Value, value: &Value) -> Option<Segment> {
    let (strokes, line) = (strokes(value).filter(|&strokes| strokes > 0)?, line_between(grid, pair)?);
    let is_forward = match pair {
        Value::Tuple(ends) if family.kind == FamilyKind::Arrows && strokes == 1 => {
            Some(matches!(ends[0], Value::Cell(tail) | Value::Corner(tail) if tail == line.from))
        }
        _ => None,
    };
    Some(Segment { double: strokes == 2, is_forward, ..line })
}

pub fn line_between(grid: &Grid, pair: &Value) -> Option<Segment> {
    let Value::Tuple(ends) = pair else { return None };
    let [Value::Cell(a) | Value::Corner(a), Value::Cell(b) | Value::Corner(b)] = ends[..] else { return None };
    let is_near = |pos: Pos| (1..=grid.rows + 1).contains(&pos.row) && (1..=grid.cols + 1).contains(&pos.col);
    let (a, b) = (a.min(b), a.max(b));
    if !is_near(a) || !is_near(b) {
        return None;
    }
    let step = offset(grid, a, b);
    let back = Pos::new(-step.row, -step.col);
    let (from, step) = if STEPS.contains(&back) { (b, back) } else { (a, step) };
    Some(Segment::new(from, step))
}

/// The way from one position to another: one step across a rim that wraps, or else the plain difference.
pub fn offset(grid: &Grid, from: Pos, to: Pos) -> Pos {
    let along = |wraps: bool, size: i64, difference: i64| {
        let goes_round = wraps && size > 2 && difference.unsigned_abs() == size as u64 - 1;
        if goes_round { -difference.signum() } else { difference }
    };
    let rows = along(grid.wrap_rows, grid.rows, to.row.saturating_sub(from.row));
    Pos::new(rows, along(grid.wrap_cols, grid.cols, to.col.saturating_sub(from.col)))
}

pub fn arrow(grid: &Grid, at: Pos, value: &Value) -> Option<Pos> {
    match *value {
        Value::Dir(step) => Some(step),
        Value::Cell(to) => Some(offset(grid, at, to)),
        _ => None,
    }
}
