//! A walk over a board that it does not change, as one line.

use itertools::Itertools;

use super::{BLUE, Panel, along, board, centre, ground, lines};
use crate::diagnostic::Diagnostic;
use crate::model::{Dynamics, OperatorId, Pos};
use crate::report::scene::{SceneLayout, offset};

/// `None` unless the moves take one walker about, and leave the rest of the board as it was.
pub fn panel(layout: &SceneLayout, dynamics: &Dynamics, moves: &[OperatorId]) -> Result<Option<Panel>, Diagnostic> {
    let (mut state, mut cells) = (dynamics.start.clone(), Vec::new());
    for &id in moves {
        let Some((next, _)) = layout.model.play(dynamics, id, &state)? else { return Ok(None) };
        match layout.travels(&state, &next)[..] {
            _ if !layout.changed_cells(&state, &next).is_empty() => return Ok(None),
            [] => {}
            [[Some(from), Some(to)]] if cells.is_empty() => cells.extend([from, to]),
            [[from, Some(to)]] if from == cells.last().copied() && from.is_some() => cells.push(to),
            _ => return Ok(None),
        }
        state = next;
    }
    let (Ok(Some(first)), Ok(Some(last))) = (layout.scene(&dynamics.start), layout.scene(&state)) else {
        return Ok(None);
    };
    let is_end = |pos: &Pos| [cells.first(), cells.last()].contains(&Some(pos));
    if cells.is_empty() || !first.differences(&last).iter().all(is_end) {
        return Ok(None);
    }
    let (grid, centre) = (&first.grid, |cell| centre(&first.grid, cell));
    let steps = cells.iter().tuple_windows().map(|(&from, &to)| (from, offset(grid, from, to), to));
    let (through_layers, steps): (Vec<_>, Vec<_>) =
        steps.partition(|(_, step, _)| step.depth != 0 && step.dir_name().is_some());
    let joints = through_layers.into_iter().map(|(from, _, to)| [from.min(to), from.max(to)]);
    // A straight run is one arrow. One that crosses a rim which wraps is two halves.
    let is_across = |(from, step, to): (Pos, Pos, Pos)| from.plus(step) != Some(to);
    let halves = steps.into_iter().flat_map(|walk @ (from, step, to)| match is_across(walk) {
        true => vec![
            (centre(from), step, along(centre(from), step, 0.5)),
            (along(centre(to), step, -0.5), step, centre(to)),
        ],
        false => vec![(centre(from), step, centre(to))],
    });
    let is_straight = |step: Pos| grid.tiling.slides() && step.depth == 0;
    let runs = halves
        .coalesce(|a, b| if (a.1, a.2) == (b.1, b.0) && is_straight(a.1) { Ok((a.0, a.1, b.2)) } else { Err((a, b)) });
    let mut panel = board::draw(&first, &lines(runs.flat_map(|(from, _, to)| board::arrow(from, to, 6.0)), BLUE, 2.5));
    panel.body += &(ground::joints(grid, joints, BLUE) + &board::tokens(layout, &dynamics.start));
    Ok(Some(panel))
}
