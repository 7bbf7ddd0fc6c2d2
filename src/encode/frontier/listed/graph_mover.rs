//! A graph's part of a step, on packed states.

use super::fields::{BitField, Packer};
use crate::encode::frontier::graph::{FIRST_LABEL, GraphStage, ShapeVerdict, VECTOR};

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
    rows: Vec<FieldRow>,
}

/// The points that lie side by side in one word.
struct FieldRow {
    first: BitField,
    bits: u32,
    cells: Vec<u8>,
}

impl GraphFields {
    fn new(packer: &mut Packer, is_absent: bool, cells: &[u8]) -> Self {
        let verdict = packer.field(if is_absent { 1 } else { 1 << ShapeVerdict::BITS });
        let mut rows = Vec::<FieldRow>::new();
        for &cell in cells {
            let first = packer.field(usize::from(FIRST_LABEL) + cells.len());
            match rows.last_mut().filter(|row| row.first.word == first.word) {
                Some(row) => row.cells.push(cell),
                None => rows.push(FieldRow { first, bits: first.mask.count_ones(), cells: vec![cell] }),
            }
        }
        Self { verdict, rows }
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
        let points = self.new.rows.iter().flat_map(|row| {
            (0..row.cells.len() as u32).map(|at| BitField { shift: row.first.shift + at * row.bits, ..row.first })
        });
        [self.new.verdict].into_iter().chain(points)
    }

    /// `cells` must be 0 but for those of the old state.
    #[inline]
    pub fn load(&self, state: &[u64], cells: &mut Cells) {
        for row in &self.old.rows {
            let mut rest = state[row.first.word as usize] >> row.first.shift;
            for &cell in &row.cells {
                cells[usize::from(cell) % ROOM] = self.loading[(rest & row.first.mask) as usize % ROOM];
                rest >>= row.bits;
            }
        }
    }

    /// Makes a choice, and writes the graph's part of the new state. Returns whether the claim can still be right.
    #[inline]
    pub fn advance(&self, choice: usize, state: &[u64], mut cells: Cells, next: &mut [u64]) -> bool {
        let verdict = match self.stage.is_first {
            true => ShapeVerdict::START,
            false => ShapeVerdict::unpack(self.old.verdict.get(state) as u8),
        };
        let Some(verdict) = self.stage.run(choice, verdict, &mut cells[..self.stage.cells().next_multiple_of(VECTOR)])
        else {
            return false;
        };
        if !self.stage.is_last {
            self.new.verdict.put(next, verdict.pack().into());
        }
        let value = |&cell: &u8| u64::from(self.storing[usize::from(cells[usize::from(cell) % ROOM]) % ROOM]);
        for row in &self.new.rows {
            row.first.put(next, row.cells.iter().rev().map(value).fold(0, |rest, value| rest << row.bits | value));
        }
        true
    }
}
