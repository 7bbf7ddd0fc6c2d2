//! `Loop` and `Path`: what is drawn so far is a set of strands, and each end of one knows the other.

use super::{FIRST_LABEL, Kind, Op, Progress};

pub const BARE: u8 = 0;
/// The point can take no more edges.
pub const FULL: u8 = 1;
/// The end of a strand that comes from one of the path's two ends.
pub const TIED: u8 = 2;

/// The end of a strand whose other end is in `cell`.
pub fn mate(cell: u8) -> u8 {
    FIRST_LABEL + cell
}

pub fn apply(kind: Kind, op: Op, progress: Progress, cells: &mut [u8]) -> Progress {
    match op {
        Op::Enter(cell, Some(_)) => cells[usize::from(cell)] = TIED,
        Op::Join(..) if progress == Progress::Closed => return Progress::Broken,
        Op::Join(a, b) => return join(kind, [a, b], cells),
        Op::Leave(cell) => {
            if std::mem::take(&mut cells[usize::from(cell)]) >= TIED {
                return Progress::Broken;
            }
        }
        Op::Enter(_, None) | Op::Lack | Op::Claim(_) => {}
    }
    progress
}

fn join(kind: Kind, points: [u8; 2], cells: &mut [u8]) -> Progress {
    let values = points.map(|cell| cells[usize::from(cell)]);
    let closes_a_loop = values[0] == mate(points[1]);
    if values.contains(&FULL) || closes_a_loop && kind == Kind::Path {
        return Progress::Broken;
    }
    // The far ends of the two strands that become one. A bare point is its own.
    let ends = [0, 1].map(|side| if values[side] == BARE { mate(points[side]) } else { values[side] });
    points.iter().for_each(|&cell| cells[usize::from(cell)] = FULL);
    if closes_a_loop || ends == [TIED; 2] {
        return if cells.iter().all(|&value| value < TIED) { Progress::Closed } else { Progress::Broken };
    }
    for (end, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
        if end != TIED {
            cells[usize::from(end - FIRST_LABEL)] = other;
        }
    }
    Progress::Open
}
