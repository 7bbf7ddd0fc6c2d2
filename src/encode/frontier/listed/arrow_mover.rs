//! A directed graph's part of a step, on packed states.

use super::fields::{BitField, Gaps, Packer};
use crate::encode::frontier::graph::{GraphStage, ShapeVerdict, reachability};

pub struct ArrowMover<'a> {
    stage: &'a GraphStage,
    old: ArrowFields,
    new: ArrowFields,
}

struct ArrowFields {
    verdict: BitField,
    rows: Vec<(usize, BitField)>,
    gaps: Gaps,
}

/// The rows of the old state, and room for those of a new one.
pub type ArrowScratch = [Vec<u64>; 2];

impl ArrowFields {
    fn new(packer: &mut Packer, is_absent: bool, cells: &[u8]) -> Self {
        let verdict = packer.field(if is_absent { 1 } else { 1 << ShapeVerdict::BITS });
        let rows = cells.iter().map(|&cell| (cell.into(), packer.field(1 << cells.len()))).collect();
        Self { verdict, rows, gaps: Gaps::new(cells) }
    }
}

impl<'a> ArrowMover<'a> {
    pub fn new(stage: &'a GraphStage, old: &mut Packer, new: &mut Packer) -> Self {
        let old = ArrowFields::new(old, stage.is_first, &stage.before);
        Self { stage, old, new: ArrowFields::new(new, stage.is_last, &stage.after) }
    }

    /// Those of the new state.
    pub fn fields(&self) -> impl Iterator<Item = BitField> {
        [self.new.verdict].into_iter().chain(self.new.rows.iter().map(|row| row.1))
    }

    pub fn scratch(&self) -> ArrowScratch {
        [(); 2].map(|()| vec![0; self.stage.cells()])
    }

    #[inline]
    pub fn load(&self, state: &[u64], [loaded, _]: &mut ArrowScratch) {
        self.old.rows.iter().for_each(|&(cell, field)| loaded[cell] = self.old.gaps.open(field.get(state)));
    }

    /// Makes a choice, and writes the graph's part of the new state. Returns whether the claim can still be right.
    pub fn advance(&self, choice: usize, state: &[u64], [loaded, rows]: &mut ArrowScratch, next: &mut [u64]) -> bool {
        rows.copy_from_slice(loaded);
        let verdict = ShapeVerdict::unpack(self.old.verdict.get(state) as u8);
        let apply = |op, progress, rows: &mut [u64]| reachability::apply(self.stage, op, progress, rows);
        let Some(verdict) = self.stage.run_with(choice, verdict, rows, apply) else { return false };
        self.new.verdict.put(next, u64::from(verdict.pack()) & self.new.verdict.mask);
        BitField::put_all(next, self.new.rows.iter().map(|&(cell, field)| (field, self.new.gaps.close(rows[cell]))));
        true
    }
}
