//! Playing a move puzzle. The page keeps the moves, and asks for the position after some of them.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Host, Setup, to_page};
use crate::api::{Compiled, Game, PlayedMove};
use crate::diagnostic::Diagnostic;
use crate::model::{Model, OperatorId, Point, Pos};
use crate::report::svg::Frame;
use crate::report::{self, TextReport, Viewport};
use crate::runtime::with_ample_stack;

/// By the names that a browser gives them.
const ARROW_KEYS: [(&str, Pos); 4] =
    [("ArrowUp", Pos::UP), ("ArrowDown", Pos::DOWN), ("ArrowLeft", Pos::LEFT), ("ArrowRight", Pos::RIGHT)];

/// A compiled move puzzle.
#[wasm_bindgen]
pub struct Table(Compiled);

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    svg: String,
    size: (f64, f64),
    /// The variables that the picture does not show.
    variables: String,
    /// Both, in characters.
    text: String,
    /// As in "solved in 12 moves".
    standing: String,
    is_solved: bool,
    /// The move that led here.
    last: Option<String>,
    offers: Vec<Offer>,
}

/// A legal move.
#[derive(Serialize, Tsify)]
pub struct Offer {
    id: u32,
    call: String,
    /// The middles, in the picture, of the cells that it is about.
    spots: Vec<(f64, f64)>,
    /// The arrow keys that point its way.
    keys: Vec<String>,
}

#[wasm_bindgen]
impl Table {
    #[wasm_bindgen(constructor)]
    pub fn new(setup: Ts<Setup>, host: &Host) -> Result<Self, String> {
        host.perform(setup, |puzzle, inputs, watch| {
            Ok(Self(puzzle.instance(inputs, &watch.start(None).control)?.compiled))
        })
    }

    pub fn position(&self, moves: &[u32]) -> Result<Ts<Position>, String> {
        let position = with_ample_stack(|| position(&self.0, &replay(&self.0.model, moves)?)).flatten();
        position.map(to_page).map_err(|error| report::diagnostic(&error, false))
    }
}

/// The moves that lead to the goal from the position after these. It throws the reason if it finds none.
#[wasm_bindgen]
pub fn hint(setup: Ts<Setup>, moves: &[u32], host: &Host) -> Result<Vec<u32>, String> {
    let found = host.perform(setup, |puzzle, inputs, watch| {
        let run = watch.start(None);
        let instance = puzzle.instance(inputs, &run.control)?;
        Ok(instance.hint(&replay(instance.model(), moves)?, &run.control)?)
    });
    Ok(found??.into_iter().map(|id| id.0).collect())
}

fn replay<'a>(model: &'a Model, moves: &[u32]) -> Result<Game<'a>, Diagnostic> {
    let mut game = Game::new(model)?.ok_or_else(|| Diagnostic::error("the puzzle has no moves to play"))?;
    for &id in moves {
        let played = game.attempt(OperatorId(id))?.expect("the page plays only what was offered, or found by a run");
        game.history.push(played);
    }
    Ok(game)
}

fn position(compiled: &Compiled, game: &Game) -> Result<Position, Diagnostic> {
    let text = TextReport::new(compiled.layout(), false);
    let frame = Frame::of_state(&text.layout, game.state());
    let spots = |step: &PlayedMove| -> Vec<Point> {
        let mut cells = game.subject(step);
        if cells.is_empty() {
            // A move that names no cell is about the place that it takes a walker to.
            cells.extend(text.layout.travels(game.state(), &step.state).into_iter().filter_map(|[_, to]| to));
        }
        let Some(grid) = &game.model.grid else { return Vec::new() };
        cells.into_iter().filter(|&cell| grid.is_cell(cell)).map(|cell| frame.spot(grid, cell)).collect()
    };
    let offer = |step: &PlayedMove| {
        let keys = ARROW_KEYS.iter().filter(|(_, key)| game.goes(step, &game.ways(*key))).map(|it| it.0.into());
        Offer { id: step.id.0, call: game.call(step).to_string(), spots: spots(step), keys: keys.collect() }
    };
    Ok(Position {
        offers: game.legal_moves()?.iter().map(offer).collect(),
        text: text.state(game.state(), &[], Viewport::UNBOUNDED).unwrap_or_default().0,
        variables: text.beside_board(game.state()),
        standing: game.standing(),
        is_solved: game.is_solved(),
        last: game.history.last().map(|step| game.call(step).to_string()),
        size: frame.size,
        svg: frame.svg,
    })
}
