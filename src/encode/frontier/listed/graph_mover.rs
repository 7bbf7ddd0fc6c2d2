//! A graph's part of a step, on packed states.

use super::fields::{BitField, Packer};
use crate::encode::frontier::graph::{FIRST_LABEL, GraphStage, LANE, ShapeVerdict};

/// Room for the cells of any step, and for any value of one.
const ROOM: usize = 128;

pub type Cells = [u8; ROOM];

pub struct GraphMover<'a> {
    stage: &'a GraphStage,
    old: GraphFields,
    new: GraphFields,
    /// In a state a label names a position on the frontier, and during the step a cell. These go there and back.
    loading: [u8; ROOM],
    storing: [u8; ROOM],
}

struct GraphFields {
    verdict: BitField,
    /// Each with its cell.
    points: Vec<(BitField, u8)>,
}

impl GraphFields {
    fn new(packer: &mut Packer, is_absent: bool, cells: &[u8]) -> Self {
        let verdict = packer.field(if is_absent { 1 } else { 1 << ShapeVerdict::BITS });
        let points = cells.iter().map(|&cell| (packer.field(usize::from(FIRST_LABEL) + cells.len()), cell)).collect();
        Self { verdict, points }
    }
}

impl<'a> GraphMover<'a> {
    pub fn new(stage: &'a GraphStage, old: &mut Packer, new: &mut Packer) -> Self {
        let (old, new) =
            (GraphFields::new(old, stage.is_first, &stage.before), GraphFields::new(new, stage.is_last, &stage.after));
        let [mut loading, mut storing] = [std::array::from_fn(|value| value as u8); 2];
        for (&cell, label) in stage.before.iter().zip(FIRST_LABEL..) {
            loading[usize::from(label)] = FIRST_LABEL + cell;
        }
        for (&cell, label) in stage.after.iter().zip(FIRST_LABEL..) {
            storing[usize::from(FIRST_LABEL + cell)] = label;
        }
        Self { stage, old, new, loading, storing }
    }

    /// Those of the new state.
    pub fn fields(&self) -> impl Iterator<Item = BitField> {
        [self.new.verdict].into_iter().chain(self.new.points.iter().map(|point| point.0))
    }

    /// `cells` must be 0 but for those of the old state.
    #[inline]
    pub fn load(&self, state: &[u64], cells: &mut Cells) {
        for &(field, cell) in &self.old.points {
            cells[usize::from(cell) % ROOM] = self.loading[field.get(state) as usize % ROOM];
        }
    }

    /// Makes a choice, and writes the graph's part of the new state. Returns whether the claim can still be right.
    #[inline]
    pub fn advance(&self, choice: usize, state: &[u64], mut cells: Cells, next: &mut [u64]) -> bool {
        let verdict = match self.stage.is_first {
            true => ShapeVerdict::START,
            false => ShapeVerdict::unpack(self.old.verdict.get(state) as u8),
        };
        let Some(verdict) = self.stage.run(choice, verdict, &mut cells[..self.stage.cells().next_multiple_of(LANE)])
        else {
            return false;
        };
        let value = |cell: u8| self.storing[usize::from(cells[usize::from(cell) % ROOM]) % ROOM].into();
        let points = self.new.points.iter().map(|&(field, cell)| (field, value(cell)));
        if !self.stage.is_last {
            self.new.verdict.put(next, verdict.pack().into());
        }
        BitField::put_all(next, points);
        true
    }
}
