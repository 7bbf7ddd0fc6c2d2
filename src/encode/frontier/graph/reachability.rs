//! `NoCycle` and `Leads`: each cell holds the set of the cells that arrows lead to from it, as in Maehara, Suzuki
//! and Ishihata, "Exact Computation of Influence Spread by Binary Decision Diagrams", 2017.

use super::{GraphStage, Op, ShapeKind, ShapeProgress};

#[inline]
pub fn apply(stage: &GraphStage, op: Op, progress: ShapeProgress, rows: &mut [u64]) -> ShapeProgress {
    match op {
        Op::Join(tail, head) => {
            let (tail, onward) = (usize::from(tail), rows[usize::from(head)] | 1 << head);
            if stage.kind == ShapeKind::NoCycle && onward & 1 << tail != 0 {
                return ShapeProgress::Broken;
            }
            for (cell, row) in rows.iter_mut().enumerate() {
                *row |= if cell == tail || *row & 1 << tail != 0 { onward & !(1 << cell) } else { 0 };
            }
            if stage.kind == ShapeKind::Leads && has_arrived(stage.ends, rows) {
                return ShapeProgress::Kept;
            }
        }
        Op::Leave(cell) => {
            rows[usize::from(cell)] = 0;
            rows.iter_mut().for_each(|row| *row &= !(1 << cell));
        }
        _ => {}
    }
    progress
}

/// It also forgets all else of the cells that the start leads to, and of those that lead to the end.
fn has_arrived([start, end]: [Option<u8>; 2], rows: &mut [u64]) -> bool {
    let [own, target] = [start, end].map(|cell| cell.map_or(0, |cell| 1u64 << cell));
    let reached = start.map_or(0, |start| rows[usize::from(start)]);
    for (cell, row) in rows.iter_mut().enumerate().filter(|&(cell, _)| 1 << cell != own) {
        let is_moot = (reached | target) & 1 << cell != 0;
        *row &= if is_moot {
            0
        } else if *row & target != 0 {
            target
        } else {
            !(reached | own)
        };
    }
    reached & target != 0
}
