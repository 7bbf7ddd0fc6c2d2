//! One panel as a picture of its own, for a page that shows one position at a time.

use super::page::document;
use super::{Panel, Point, board, centre, steps};
use crate::diagnostic::Diagnostic;
use crate::model::{Board, Pos, Step};
use crate::report::scene::SceneLayout;

/// Room for the outer half of the rim's line.
const PADDING: f64 = 6.0;

pub struct Frame {
    pub svg: String,
    pub size: Point,
    origin: Point,
}

impl Frame {
    fn new(layout: &SceneLayout, panel: Panel) -> Self {
        let origin = (panel.origin.0 - PADDING, panel.origin.1 - PADDING);
        let size = ((panel.width + 2.0 * PADDING).ceil(), (panel.height + 2.0 * PADDING).ceil());
        let body = format!("<g transform=\"translate({} {})\">\n{}</g>\n", -origin.0, -origin.1, panel.body);
        Self { svg: document(layout.model.title.as_deref().unwrap_or_default(), size, &body), size, origin }
    }

    /// A `show` need not be defined in every state. Where it is not, the variables are listed.
    pub fn of_state(layout: &SceneLayout, state: &[u32]) -> Self {
        Self::new(layout, board::state(layout, state, &[]).unwrap_or_else(|_| board::listing(layout, state)))
    }

    pub fn unsolved(layout: &SceneLayout) -> Result<Self, Diagnostic> {
        Ok(Self::new(layout, board::unsolved(layout, None)?))
    }

    /// Where the middle of a cell is in the picture.
    pub fn spot(&self, grid: &Board, cell: Pos) -> Point {
        let (x, y) = centre(grid, cell);
        (x - self.origin.0, y - self.origin.1)
    }
}

/// What is known after these steps. The last one stands out.
pub fn step(layout: &SceneLayout, solution: &[u32], taken: &[Step]) -> Result<Frame, Diagnostic> {
    let (earlier, latest) = taken.split_at(taken.len().saturating_sub(1));
    Ok(Frame::new(layout, steps::frame(layout, solution, earlier, latest)?))
}
