//! From an arrangement as `TextReport` prints it, back to what that says of the variables.
//!
//! A `show` may leave things out, so the result is not a state but *clues*: truths that hold in any state that is
//! printed so. Whoever finds a solution with them should print it, and compare.

mod mosaic;
mod squares;
mod symbols;
mod variables;

use super::SceneLayout;
use crate::model::{Expr, Exprs, Pos, Tiling};

/// One way to read the lines.
pub struct Interpretation {
    pub clues: Expr,
    /// The cells that stand in brackets.
    pub marked: Vec<Pos>,
}

/// The likeliest first: the lines do not say how wide a cell is. `exprs` must begin as the model's own.
pub fn readings(layout: &SceneLayout, lines: &[&str], has_marks: bool, exprs: &mut Exprs) -> Vec<Interpretation> {
    let Some(grid) = &layout.model.grid else {
        return Vec::from_iter(
            variables::clues(layout, lines, exprs).map(|clues| Interpretation { clues, marked: Vec::new() }),
        );
    };
    let read = |(shown, marked): (Expr, Vec<Pos>), end: usize, exprs: &mut Exprs| {
        let listed = variables::clues(layout, &lines[end.min(lines.len())..], exprs)?;
        let clues = exprs.and([shown, listed]);
        (clues != Expr::FALSE).then_some(Interpretation { clues, marked })
    };
    if grid.tiling == Tiling::Squares {
        let boards = squares::ShownSquares::candidates(layout, grid, lines).into_iter();
        return boards.filter_map(|board| read(board.clues(layout, has_marks, exprs), board.end(), exprs)).collect();
    }
    let boards = mosaic::ShownMosaic::candidates(layout, grid, lines).into_iter();
    boards.filter_map(|board| read(board.clues(layout, has_marks, exprs), board.end(), exprs)).collect()
}
