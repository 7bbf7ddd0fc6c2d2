//! `Connected`, `Acyclic` and `Tree`: each cell holds the label of its component, or 0 if its point is absent.
//!
//! A label names the first cell of the component, so a partition has one spelling.

use super::{FIRST_LABEL, Op, ShapeKind, ShapeProgress, VECTOR};

/// `cells` come in whole vectors.
#[inline]
pub fn apply(kind: ShapeKind, op: Op, progress: ShapeProgress, cells: &mut [u8]) -> ShapeProgress {
    match op {
        Op::Enter(..) if progress == ShapeProgress::Closed => return ShapeProgress::Broken,
        Op::Enter(cell, _) => cells[usize::from(cell)] = FIRST_LABEL + cell,
        Op::Join(a, b) => {
            let (a, b) = (cells[usize::from(a)], cells[usize::from(b)]);
            match (a.min(b), a.max(b)) {
                (0, _) => {}
                _ if a == b && matches!(kind, ShapeKind::Acyclic | ShapeKind::Tree) => return ShapeProgress::Broken,
                (kept, lost) => relabel(cells, lost, kept),
            }
        }
        Op::Leave(cell) => {
            let label = std::mem::take(&mut cells[usize::from(cell)]);
            if label != FIRST_LABEL + cell {
                return progress;
            }
            match (first_with(cells, label), kind) {
                (Some(heir), _) => relabel(cells, label, FIRST_LABEL + heir),
                (None, ShapeKind::Connected | ShapeKind::Tree) if cells.iter().all(|&other| other == 0) => {
                    return ShapeProgress::Closed;
                }
                (None, ShapeKind::Connected | ShapeKind::Tree) => return ShapeProgress::Broken,
                (None, _) => {}
            }
        }
        _ => {}
    }
    progress
}

#[inline]
fn relabel(cells: &mut [u8], old: u8, new: u8) {
    for vector in cells.as_chunks_mut::<VECTOR>().0 {
        *vector = vector.map(|label| if label == old { new } else { label });
    }
}

#[inline]
fn first_with(cells: &[u8], label: u8) -> Option<u8> {
    cells.as_chunks::<VECTOR>().0.iter().zip((0..).step_by(VECTOR)).find_map(|(vector, first)| {
        let hits = u128::from_le_bytes(vector.map(|other| u8::from(other == label)));
        (hits != 0).then(|| first + (hits.trailing_zeros() / 8) as u8)
    })
}
