//! A move puzzle being played: the positions so far, the moves on offer, and how it all looks.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::Diagnostic;
use crate::model::{Dynamics, Model, OperatorId, Pos, State, Tiling, Value};
use crate::report::{SceneLayout, TextReport, Viewport, padding, plural, printable, styled};

/// The title, a row of moves, the message, the keys, and the gaps between them.
const LINES_ROUND_BOARD: usize = 8;
/// In cells.
const SCROLL: i64 = 8;

pub struct Game<'a> {
    model: &'a Model,
    dynamics: &'a Dynamics,
    /// Each move played, with the position that it led to.
    history: Vec<PlayedMove>,
    legal: Vec<PlayedMove>,
    selected: usize,
    /// The rest of a solution from the present position, last move first.
    plan: Vec<OperatorId>,
    pub message: String,
    /// How far the player has scrolled from the selected move.
    scrolled: Pos,
}

#[derive(Clone)]
struct PlayedMove {
    id: OperatorId,
    state: State,
    cost: u64,
}

impl<'a> Game<'a> {
    pub fn new(model: &'a Model, dynamics: &'a Dynamics) -> Result<Self, Diagnostic> {
        let mut game = Self {
            model,
            dynamics,
            history: vec![],
            legal: vec![],
            selected: 0,
            plan: vec![],
            message: String::new(),
            scrolled: Pos::new(0, 0),
        };
        game.list_moves()?;
        Ok(game)
    }

    pub fn state(&self) -> &State {
        self.history.last().map_or(&self.dynamics.start, |step| &step.state)
    }

    pub fn is_solved(&self) -> bool {
        !self.dynamics.goals.is_empty() && self.model.missed_goals(self.state()).next().is_none()
    }

    pub fn has_plan(&self) -> bool {
        !self.plan.is_empty()
    }

    fn list_moves(&mut self) -> Result<(), Diagnostic> {
        let step = |id| {
            let played = self.model.play(self.dynamics, id, self.state());
            played.map(|played| played.map(|(state, cost)| PlayedMove { id, state, cost })).transpose()
        };
        self.legal = self.dynamics.operator_ids().filter_map(step).try_collect()?;
        (self.selected, self.scrolled) = (0, Pos::new(0, 0));
        self.select_planned();
        Ok(())
    }

    /// Moves the selection by `steps` places, round the ends of the list.
    pub fn select(&mut self, steps: isize) {
        self.selected = (self.selected as isize + steps).rem_euclid(self.legal.len().max(1) as isize) as usize;
    }

    /// Shows another part of a board that is larger than the terminal, until the next move.
    pub fn scroll(&mut self, layout: &SceneLayout, direction: Pos) {
        let (Some(grid), from, to) = (&self.model.grid, self.action(layout), self.focus(layout)) else { return };
        let row = (to.row + SCROLL * direction.row).clamp(1, grid.rows);
        let col = (to.col + SCROLL * direction.col).clamp(1, grid.cols);
        let depth = (to.depth + direction.depth).clamp(0, grid.layers as i32 - 1) - from.depth;
        self.scrolled = Pos { depth, ..Pos::new(row - from.row, col - from.col) };
    }

    fn focus(&self, layout: &SceneLayout) -> Pos {
        let action = self.action(layout);
        action.zip(self.scrolled, i64::checked_add).unwrap_or(action)
    }

    /// A cell that the selected move changes, or with none the last one.
    fn action(&self, layout: &SceneLayout) -> Pos {
        let earlier = self.history.iter().rev().nth(1).map_or(&self.dynamics.start, |step| &step.state);
        let (now, other) = (self.state(), self.legal.get(self.selected).map_or(earlier, |step| &step.state));
        let moved = layout.travels(now, other).into_iter().flatten().flatten();
        let standing = layout.tokens(now).into_iter().flatten();
        let mut cells = moved.chain(layout.changed_cells(now, other)).chain(standing);
        cells.find(|&pos| self.model.grid.as_ref().is_some_and(|grid| grid.is_cell(pos))).unwrap_or(Pos::new(1, 1))
    }

    pub fn play_selected(&mut self) -> Result<(), Diagnostic> {
        self.play(self.selected)
    }

    /// Plays the move at this place in the list, if there is one.
    pub fn play(&mut self, place: usize) -> Result<(), Diagnostic> {
        let Some(step) = self.legal.get(place).cloned() else { return Ok(()) };
        if self.plan.pop() != Some(step.id) {
            self.plan.clear();
        }
        self.history.push(step);
        self.list_moves()
    }

    /// Plays the one move that way on the screen, or selects the next of several. Without directions, it steps the
    /// list.
    pub fn steer(&mut self, key: Pos) -> Result<(), Diagnostic> {
        if !self.has_directions() {
            self.select((key.row + key.col).signum() as isize);
            return Ok(());
        }
        let ways = self.model.tiling().dirs().filter(|&dir| points_to(key, dir)).map(Value::Dir).collect_vec();
        let way = ways.iter().join(" or ");
        let goes_there = |step: &PlayedMove| self.dynamics.call(step.id).args.iter().any(|arg| ways.contains(arg));
        match self.legal.iter().positions(goes_there).collect_vec()[..] {
            [] if ways.is_empty() => {}
            [] => self.message = format!("no move goes {way}"),
            [only] => self.play(only)?,
            ref several => {
                self.selected = several.iter().copied().find(|&place| place > self.selected).unwrap_or(several[0]);
                let moves = several.len();
                self.message = format!("{moves} moves go {way}: the arrow picks the next, enter plays it");
            }
        }
        Ok(())
    }

    fn has_directions(&self) -> bool {
        let is_arrow = |arg: &Value| matches!(arg, Value::Dir(dir) if dir.dir_name().is_some());
        self.dynamics.calls.iter().any(|call| call.args.iter().any(is_arrow))
    }

    /// Takes back up to `count` moves. A solution that was being followed is kept, with those moves before it.
    pub fn undo(&mut self, count: usize) -> Result<(), Diagnostic> {
        let follows_plan = self.has_plan() || self.is_solved();
        let undone = self.history.split_off(self.history.len().saturating_sub(count));
        match undone[..] {
            [PlayedMove { id, .. }] if follows_plan => self.plan.push(id),
            [] => self.message = "this is the start".into(),
            _ => self.plan.clear(),
        }
        self.list_moves()
    }

    /// Takes a solution from the present position, and selects its first move.
    pub fn follow(&mut self, moves: &[OperatorId]) {
        self.plan = moves.iter().rev().copied().collect();
        self.select_planned();
    }

    /// The next move of the solution, and how many it has left.
    pub fn select_planned(&mut self) -> Option<(String, usize)> {
        let next = *self.plan.last()?;
        self.selected = self.legal.iter().position(|step| step.id == next)?;
        Some((self.dynamics.call(next).to_string(), self.plan.len()))
    }

    /// The moves so far, as `puz verify` takes them.
    pub fn transcript(&self) -> String {
        self.history.iter().map(|step| self.dynamics.call(step.id)).join(" ")
    }

    pub fn standing(&self) -> String {
        let cost: u128 = self.history.iter().map(|step| u128::from(step.cost)).sum();
        let price = if cost == self.history.len() as u128 { String::new() } else { format!(", cost {cost}") };
        format!("{}{}{price}", if self.is_solved() { "solved in " } else { "" }, plural(self.history.len(), "move"))
    }

    /// The lines for a terminal of this size.
    pub fn screen(
        &self,
        text: &TextReport,
        (width, height): (usize, usize),
        colour: bool,
    ) -> Result<Vec<String>, Diagnostic> {
        let title = printable(self.model.title.as_deref().unwrap_or("puz"));
        let mut lines = vec![styled(&format!("{title}: {}", self.standing()), "1", colour), String::new()];
        let subject = self.legal.get(self.selected).map(|step| self.subject(step)).unwrap_or_default();
        let viewport = Viewport {
            columns: width,
            lines: height.saturating_sub(LINES_ROUND_BOARD),
            focus: self.focus(&text.layout),
        };
        let (board, is_cropped) = text.state(self.state(), &subject, viewport)?;
        lines.extend(board.lines().map(String::from));
        lines.push(String::new());

        let arrows = match self.model.tiling() {
            _ if !self.has_directions() => "arrows or tab select",
            Tiling::Hexagons => "arrows home end pgup pgdn move   tab",
            Tiling::Cubes => "arrows pgup pgdn move   tab selects",
            Tiling::Squares | Tiling::Triangles => "arrows move   tab selects",
        };
        let keys = [
            format!("{arrows}   enter or 1-9 plays   u undo   r restart"),
            format!(
                "h hint   s step through a solution   q quit{}",
                if is_cropped { "   shift+arrows scroll" } else { "" }
            ),
        ];
        let room = height.saturating_sub(lines.len() + keys.len() + 2).max(1);
        lines.extend(self.menu(width, room, colour));
        lines.extend([String::new(), printable(&self.message).into()]);
        lines.extend(keys.map(|line| styled(&line, "2", colour)));
        Ok(lines)
    }

    /// The cells that the move names, and those of the pieces that it names and moves.
    fn subject(&self, step: &PlayedMove) -> Vec<Pos> {
        let args = &self.dynamics.call(step.id).args;
        let pieces = self.model.placed(self.state()).filter(|(class, placement)| {
            let label = class.label.as_ref().map(Value::to_string);
            let is_named =
                args.iter().any(|arg| label == Some(arg.to_string()) || *arg == Value::Cell(placement.cells[0]));
            is_named && !placement.is_taken(&step.state)
        });
        let named = args.iter().filter_map(Value::as_cell);
        named.chain(pieces.flat_map(|(_, placement)| placement.cells.iter().copied())).collect()
    }

    /// The legal moves in columns: as many rows as there is room for, with the selected move among them.
    fn menu(&self, width: usize, rows: usize, colour: bool) -> Vec<String> {
        if self.legal.is_empty() {
            return vec!["no move is legal here".into()];
        }
        let digits = self.legal.len().to_string().len();
        let item = |(place, step): (usize, &PlayedMove)| {
            let pointer = if place == self.selected { ">" } else { " " };
            format!("{pointer}{:>digits$} {}", place + 1, printable(&self.dynamics.call(step.id).to_string()))
        };
        let items = self.legal.iter().enumerate().map(item).collect_vec();
        let pitch = items.iter().map(|item| item.width()).max().unwrap_or(0) + 2;
        let across = (width / pitch).max(1);
        let cell = |item: &String| styled(item, "7", colour && item.starts_with('>')) + &padding(item, pitch);
        let page = items.chunks(across).skip(self.selected / across / rows * rows).take(rows);
        page.map(|row| row.iter().map(cell).join("")).collect()
    }
}

/// Whether a key stands for a direction. Among hexagons, up and down each stand for two.
fn points_to(key: Pos, dir: Pos) -> bool {
    let across = dir.on_sheet().0.partial_cmp(&0.0).map_or(0, |side| side as i64);
    (key.depth, key.row) == (dir.depth, dir.row)
        && (key.col == across || key.col == 0 && dir.tiling == Tiling::Hexagons)
}
