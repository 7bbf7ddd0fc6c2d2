//! A solution that someone claims, read from JSON, a list of moves or a board.

mod board;
pub mod json;
mod moves;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use crate::diagnostic::{Diagnostic, Source};
use crate::model::Model;

/// One object of `run --json`, or just its solutions.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ClaimedRun {
    pub status: Option<String>,
    pub value: Option<Json>,
    /// With these, a board shows `?` where solutions differ.
    pub candidates: Option<Json>,
    pub objective: Option<Json>,
    pub params: serde_json::Map<String, Json>,
    pub solutions: Vec<ClaimedSolution>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ClaimedSolution {
    pub board: Option<Vec<Vec<Json>>>,
    pub vars: Option<serde_json::Map<String, Json>>,
    pub pieces: Option<Vec<ClaimedPiece>>,
    pub moves: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub struct ClaimedPiece {
    pub kind: String,
    #[serde(default)]
    pub label: Json,
    pub cells: Vec<String>,
}

/// A list of moves for a move puzzle, and a board for an arrangement.
pub fn from_text(file: &Arc<Source>, model: &Model) -> Result<ClaimedSolution, Diagnostic> {
    Ok(match model.dynamics {
        Some(_) => ClaimedSolution { moves: Some(moves::read(file)?), ..ClaimedSolution::default() },
        None => ClaimedSolution { board: Some(board::read(file, model)?), ..ClaimedSolution::default() },
    })
}

/// A symbol of a board, which may have been written as a number.
pub fn symbol(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), String::from)
}
