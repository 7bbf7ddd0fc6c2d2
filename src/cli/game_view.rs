//! A game as the terminal shows it: the selected move, the solution that is followed, and the screen.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::api::{Game, PlayedMove};
use crate::diagnostic::Diagnostic;
use crate::model::{OperatorId, Pos, Tiling, Value};
use crate::report::{SceneLayout, TextReport, Viewport, padding, printable, styled};

/// The title, a row of moves, the message, the keys, and the gaps between them.
const LINES_ROUND_BOARD: usize = 8;
/// In cells.
const SCROLL: i64 = 8;

pub struct GameView<'a> {
    pub game: Game<'a>,
    legal: Vec<PlayedMove>,
    selected: usize,
    /// The rest of a solution from the present position, last move first.
    plan: Vec<OperatorId>,
    pub message: String,
    /// How far the player has scrolled from the selected move.
    scrolled: Pos,
}

impl<'a> GameView<'a> {
    pub fn new(game: Game<'a>) -> Result<Self, Diagnostic> {
        let (legal, selected, plan, message) = Default::default();
        let mut view = Self { game, legal, selected, plan, message, scrolled: Pos::new(0, 0) };
        view.list_moves()?;
        Ok(view)
    }

    pub fn has_plan(&self) -> bool {
        !self.plan.is_empty()
    }

    fn list_moves(&mut self) -> Result<(), Diagnostic> {
        self.legal = self.game.legal_moves()?;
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
        let (Some(grid), from, to) = (&self.game.model.grid, self.action(layout), self.focus(layout)) else { return };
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
        let earlier = self.game.history.iter().rev().nth(1).map_or(&self.game.dynamics.start, |step| &step.state);
        let (now, other) = (self.game.state(), self.legal.get(self.selected).map_or(earlier, |step| &step.state));
        let moved = layout.travels(now, other).into_iter().flatten().flatten();
        let standing = layout.tokens(now).into_iter().flatten();
        let mut cells = moved.chain(layout.changed_cells(now, other)).chain(standing);
        cells.find(|&pos| self.game.model.grid.as_ref().is_some_and(|grid| grid.is_cell(pos))).unwrap_or(Pos::new(1, 1))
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
        self.game.history.push(step);
        self.list_moves()
    }

    /// Plays the one move that way on the screen, or selects the next of several. Without directions, it steps the
    /// list.
    pub fn steer(&mut self, key: Pos) -> Result<(), Diagnostic> {
        if !self.has_directions() {
            self.select((key.row + key.col).signum() as isize);
            return Ok(());
        }
        let ways = self.game.ways(key);
        let way = ways.iter().join(" or ");
        match self.legal.iter().positions(|step| self.game.goes(step, &ways)).collect_vec()[..] {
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
        self.game.dynamics.calls.iter().any(|call| call.args.iter().any(is_arrow))
    }

    /// Takes back up to `count` moves. A solution that was being followed is kept, with those moves before it.
    pub fn undo(&mut self, count: usize) -> Result<(), Diagnostic> {
        let follows_plan = self.has_plan() || self.game.is_solved();
        let undone = self.game.history.split_off(self.game.history.len().saturating_sub(count));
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
        Some((self.game.dynamics.call(next).to_string(), self.plan.len()))
    }

    /// The lines for a terminal of this size.
    pub fn screen(
        &self,
        text: &TextReport,
        (width, height): (usize, usize),
        colour: bool,
    ) -> Result<Vec<String>, Diagnostic> {
        let title = printable(self.game.model.title.as_deref().unwrap_or("puz"));
        let mut lines = vec![styled(&format!("{title}: {}", self.game.standing()), "1", colour), String::new()];
        let subject = self.legal.get(self.selected).map(|step| self.game.subject(step)).unwrap_or_default();
        let viewport = Viewport {
            columns: width,
            lines: height.saturating_sub(LINES_ROUND_BOARD),
            focus: self.focus(&text.layout),
        };
        let (board, is_cropped) = text.state(self.game.state(), &subject, viewport)?;
        lines.extend(board.lines().map(String::from));
        lines.push(String::new());

        let arrows = match self.game.model.tiling() {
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

    /// The legal moves in columns: as many rows as there is room for, with the selected move among them.
    fn menu(&self, width: usize, rows: usize, colour: bool) -> Vec<String> {
        if self.legal.is_empty() {
            return vec!["no move is legal here".into()];
        }
        let digits = self.legal.len().to_string().len();
        let item = |(place, step): (usize, &PlayedMove)| {
            let pointer = if place == self.selected { ">" } else { " " };
            format!("{pointer}{:>digits$} {}", place + 1, printable(&self.game.call(step).to_string()))
        };
        let items = self.legal.iter().enumerate().map(item).collect_vec();
        let pitch = items.iter().map(|item| item.width()).max().unwrap_or(0) + 2;
        let across = (width / pitch).max(1);
        let cell = |item: &String| styled(item, "7", colour && item.starts_with('>')) + &padding(item, pitch);
        let page = items.chunks(across).skip(self.selected / across / rows * rows).take(rows);
        page.map(|row| row.iter().map(cell).join("")).collect()
    }
}
