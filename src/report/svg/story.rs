//! A sequence of moves as a row of frames.

use itertools::Itertools;

use super::{BLUE, CELL, Panel, Point, RED, along, board, centre, ground, lines, part_way};
use crate::diagnostic::Diagnostic;
use crate::model::{Call, Dynamics, Model, OperatorId, Placement, Pos, State, Value};
use crate::report::scene::SceneLayout;

/// A longer sequence shows every second state, or every third, and so on.
const MOST_FRAMES: usize = 120;
const TRODDEN: &str = "#f3e3bd";

/// The start, then the state after each move.
pub fn frames(layout: &SceneLayout, dynamics: &Dynamics, moves: &[OperatorId]) -> Result<Vec<Panel>, Diagnostic> {
    let stride = moves.len().div_ceil(MOST_FRAMES).max(1);
    let mut story = Story { layout, start: &dynamics.start, state: dynamics.start.clone(), track: Vec::new() };
    let mut frames = vec![story.frame(&[]).captioned("start")];
    for (&id, number) in moves.iter().zip(1usize..) {
        let Some((next, _)) = layout.model.play(dynamics, id, &story.state)? else { break };
        let walk = story.walk(dynamics.call(id), &next);
        let latest = walk.into_iter().chain(shifts(layout.model, &story.state, &next)).collect_vec();
        story.state = next;
        if number.is_multiple_of(stride) || number == moves.len() {
            frames.push(story.frame(&latest).captioned(format!("{number}. {}", dynamics.call(id))));
        }
        story.track.extend(walk.filter(|walk| !story.track.contains(walk)));
    }
    Ok(frames)
}

type Arrow = (Point, Point);

struct Story<'a> {
    layout: &'a SceneLayout<'a>,
    start: &'a State,
    state: State,
    /// The walks of the moves so far.
    track: Vec<Arrow>,
}

impl Story<'_> {
    fn frame(&self, latest: &[Arrow]) -> Panel {
        let Ok(Some(mut scene)) = self.layout.scene(&self.state) else {
            return board::listing(self.layout, &self.state);
        };
        let mut underlay = String::new();
        for pos in self.layout.changed_cells(self.start, &self.state).into_iter().filter(|_| self.has_track(latest)) {
            let Some(at) = scene.grid.position_index(pos) else { continue };
            underlay += &ground::cell(&scene.grid, pos, 0.5, &format!(r#"fill="{TRODDEN}""#));
            // The track says all that a mark such as `~` would.
            if !scene.tiles[at].symbol.contains(char::is_alphanumeric) {
                scene.tiles[at].symbol.clear();
            }
        }
        let draw = |arrows: &[Arrow], colour| {
            lines(arrows.iter().flat_map(|&(from, to)| board::arrow(from, to, 6.0)), colour, 2.5)
        };
        let mut panel = board::draw(&scene, &(underlay + &draw(&self.track, BLUE)));
        panel.body += &(draw(latest, RED) + &board::tokens(self.layout, &self.state));
        panel
    }

    fn has_track(&self, latest: &[Arrow]) -> bool {
        let is_boolean =
            |family: &crate::model::Family| self.layout.model.variables[family.first.index()].domain.len() == 2;
        !(self.track.is_empty() && latest.is_empty()) && self.layout.model.drawn_family().is_some_and(is_boolean)
    }

    /// The way that a walker went: along the cells that the move changed in its direction, or from one cell that a
    /// variable holds to the next or off the board.
    fn walk(&self, call: &Call, next: &State) -> Option<Arrow> {
        let grid = self.layout.model.grid.as_ref()?;
        let centre = |cell| centre(grid, cell);
        let tokens = self.layout.tokens(&self.state).into_iter().zip(self.layout.tokens(next));
        let (left, reached) = tokens.into_iter().find(|(before, after)| before != after).unwrap_or_default();
        let direction = call.args.iter().find_map(|arg| if let Value::Dir(step) = arg { Some(*step) } else { None });
        let is_flat_step = |step: &Pos| step.dir_name().is_some() && step.depth == 0 && grid.tiling.slides();
        let swept = direction.filter(is_flat_step).and_then(|step| {
            let changed = self.layout.changed_cells(&self.state, next);
            let (first, last) = (*changed.first()?, *changed.last()?);
            let (first, last) = if first.plus(step)? > first { (first, last) } else { (last, first) };
            let is_in_line = |way: Pos| way.depth == 0 && way.row * step.col == way.col * step.row;
            let is_straight = changed.iter().all(|cell| cell.minus(first).is_some_and(is_in_line));
            let is_walker = self.layout.has_walker();
            (is_straight && is_walker).then(|| {
                let from = left.map_or(along(centre(first), step, -0.5), centre);
                (from, reached.map_or(along(centre(last), step, 0.45), centre))
            })
        });
        match (left.map(centre), reached.map(centre), direction) {
            _ if swept.is_some() => swept,
            (Some(from), None, Some(step)) => Some((from, along(from, step, 0.45))),
            (from, to, _) => from.zip(to),
        }
    }
}

/// An arrow for each piece that left one place for another, up to its new edge.
fn shifts(model: &Model, before: &State, after: &State) -> Vec<Arrow> {
    let Some(grid) = &model.grid else { return Vec::new() };
    let middle = |placement: &Placement| {
        let (x, y) = placement
            .cells
            .iter()
            .map(|&cell| centre(grid, cell))
            .fold((0.0, 0.0), |sum, at| (sum.0 + at.0, sum.1 + at.1));
        (x / placement.cells.len() as f64, y / placement.cells.len() as f64)
    };
    let distance = |a: Point, b: Point| (a.0 - b.0).hypot(a.1 - b.1);
    let mut arrows = Vec::new();
    for class in &model.pieces {
        let only_in = |one: &State, other: &State| {
            let placed =
                class.placements.iter().filter(|placement| placement.is_taken(one) && !placement.is_taken(other));
            placed.map(middle).collect_vec()
        };
        // Where several twins left, as in a jump, the farthest is the one that moved.
        let left = only_in(before, after);
        for to in only_in(after, before) {
            let Some(&from) = left.iter().max_by(|a, b| distance(**a, to).total_cmp(&distance(**b, to))) else {
                continue;
            };
            // Both ends keep clear of labels.
            let cell = CELL / distance(from, to).max(CELL);
            arrows.push((part_way(from, to, 0.22 * cell), part_way(from, to, 1.0 - 0.3 * cell)));
        }
    }
    arrows
}
