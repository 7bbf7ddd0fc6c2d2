//! `Loop` and `Path` by the mate array of Simpath (Knuth, "The Art of Computer Programming", volume
//! 4A, 7.1.4): what is drawn so far is a set of strands, and each end of one knows the other.

use super::{FIRST_LABEL, Op, ShapeKind, ShapeProgress};

pub const BARE: u8 = 0;
/// The point can take no more edges.
pub const FULL: u8 = 1;
/// The end of a strand that comes from one of the path's two ends.
pub const TIED: u8 = 2;

/// The end of a strand whose other end is in `cell`.
pub fn mate(cell: u8) -> u8 {
    FIRST_LABEL + cell
}

#[inline]
pub fn apply(kind: ShapeKind, op: Op, progress: ShapeProgress, cells: &mut [u8]) -> ShapeProgress {
    match op {
        Op::Enter(cell, Some(_)) => cells[usize::from(cell)] = TIED,
        Op::Join(..) if progress == ShapeProgress::Closed => return ShapeProgress::Broken,
        Op::Join(a, b) => return join(kind, [a, b], cells),
        Op::Leave(cell) if std::mem::take(&mut cells[usize::from(cell)]) >= TIED => return ShapeProgress::Broken,
        Op::LeaveVisited(cell) if std::mem::take(&mut cells[usize::from(cell)]) != FULL => {
            return ShapeProgress::Broken;
        }
        _ => {}
    }
    progress
}

#[inline]
fn join(kind: ShapeKind, points: [u8; 2], cells: &mut [u8]) -> ShapeProgress {
    let values = points.map(|cell| cells[usize::from(cell)]);
    let closes_a_loop = values[0] == mate(points[1]);
    if values.contains(&FULL) || closes_a_loop && kind == ShapeKind::Path {
        return ShapeProgress::Broken;
    }
    // The far ends of the two strands that become one. A bare point is its own.
    let ends = [0, 1].map(|side| if values[side] == BARE { mate(points[side]) } else { values[side] });
    points.iter().for_each(|&cell| cells[usize::from(cell)] = FULL);
    if closes_a_loop || ends == [TIED; 2] {
        return if cells.iter().all(|&value| value < TIED) { ShapeProgress::Closed } else { ShapeProgress::Broken };
    }
    for (end, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
        if end != TIED {
            cells[usize::from(end - FIRST_LABEL)] = other;
        }
    }
    ShapeProgress::Open
}
