//! `Connected`, `Acyclic` and `Reach`: each cell holds the label of its component, or 0 if its point is absent.
//!
//! The components of `Reach`'s two points have the labels 1 and 2.

use super::{FIRST_LABEL, Kind, MOST_POINTS, Op, Progress};

pub fn apply(kind: Kind, op: Op, progress: Progress, cells: &mut [u8]) -> Progress {
    match op {
        Op::Enter(..) if progress == Progress::Closed => return Progress::Broken,
        Op::Enter(cell, named) => {
            let unused = FIRST_LABEL + MOST_POINTS as u8 + cell;
            cells[usize::from(cell)] = named.map_or(unused, |which| 1 + which);
        }
        Op::Join(a, b) => {
            let (a, b) = (cells[usize::from(a)], cells[usize::from(b)]);
            match (a.min(b), a.max(b)) {
                (0, _) => {}
                (1, 2) => return Progress::Kept,
                _ if a == b && kind == Kind::Acyclic => return Progress::Broken,
                (kept, lost) => cells.iter_mut().for_each(|label| *label = if *label == lost { kept } else { *label }),
            }
        }
        Op::Leave(cell) => {
            let label = std::mem::take(&mut cells[usize::from(cell)]);
            if label != 0 && !cells.contains(&label) {
                return match kind {
                    Kind::Connected if cells.iter().all(|&other| other == 0) => Progress::Closed,
                    Kind::Connected => Progress::Broken,
                    _ if label < FIRST_LABEL => Progress::Broken,
                    _ => progress,
                };
            }
        }
        Op::Lack => return Progress::Broken,
        Op::Claim(_) => {}
    }
    progress
}
