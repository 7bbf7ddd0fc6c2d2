//! The part of a step that follows the regions of a graph, on packed states.

use super::fields::{BitField, Gaps, Packer};
use crate::encode::frontier::graph::ledger::Ledger;
use crate::encode::frontier::graph::parts::{ABSENT, PartCell, Parts};
use crate::encode::frontier::graph::{GraphStage, RegionStage};
use crate::util::ones;

pub struct RegionMover<'a> {
    stage: &'a GraphStage,
    regions: &'a RegionStage,
    old: RegionFields,
    new: RegionFields,
    /// For each cell that the new state holds, its place on the frontier.
    places: Vec<u64>,
}

struct RegionFields {
    points: Vec<PointFields>,
    balances: Vec<BitField>,
    gaps: Gaps,
}

struct PointFields {
    cell: u8,
    /// 0 if the point is absent; then a value for each earlier place, which leads it; then one for each class.
    label: BitField,
    /// Sets of earlier places.
    apart: BitField,
    together: BitField,
}

/// The cells and the balances of the old state, and room for those of a new one.
pub type RegionScratch = [(Vec<PartCell>, Vec<u32>); 2];

impl RegionFields {
    fn new(packer: &mut Packer, is_absent: bool, cells: &[u8], regions: &RegionStage) -> Self {
        let ledger = &regions.ledger.0;
        let point = |(place, &cell): (usize, &u8)| {
            let label = packer.field(1 + place + ledger.len());
            let [apart, together] = regions.has_pairs.map(|has| packer.field(if has { 1 << place } else { 1 }));
            PointFields { cell, label, apart, together }
        };
        let points = cells.iter().enumerate().map(point).collect();
        let balances = ledger.accounts.iter().map(|it| packer.field(if is_absent { 1 } else { it.most as usize + 1 }));
        Self { points, balances: balances.collect(), gaps: Gaps::new(cells) }
    }
}

impl<'a> RegionMover<'a> {
    pub fn new(stage: &'a GraphStage, regions: &'a RegionStage, old: &mut Packer, new: &mut Packer) -> Self {
        let mut places = vec![0; stage.cells()];
        stage.after.iter().zip(0..).for_each(|(&cell, place)| places[usize::from(cell)] = place);
        let old = RegionFields::new(old, stage.is_first, &stage.before, regions);
        Self { stage, regions, old, new: RegionFields::new(new, stage.is_last, &stage.after, regions), places }
    }

    /// Those of the new state.
    pub fn fields(&self) -> impl Iterator<Item = BitField> {
        let points = self.new.points.iter().flat_map(|point| [point.label, point.apart, point.together]);
        points.chain(self.new.balances.iter().copied())
    }

    pub fn scratch(&self) -> RegionScratch {
        [(); 2].map(|()| (vec![PartCell::VACANT; self.stage.cells()], vec![0; self.old.balances.len()]))
    }

    pub fn load(&self, state: &[u64], [(cells, balances), _]: &mut RegionScratch) {
        for (place, point) in self.old.points.iter().enumerate() {
            let cell = usize::from(point.cell);
            cells[cell] = match point.label.get(state) as usize {
                0 => PartCell::VACANT,
                label if label <= place => PartCell { leader: self.old.points[label - 1].cell, ..PartCell::VACANT },
                label => {
                    let [apart, together] = [point.apart, point.together].map(|it| self.old.gaps.open(it.get(state)));
                    ones(apart).for_each(|other| cells[other].apart |= 1 << cell);
                    ones(together).for_each(|other| cells[other].together |= 1 << cell);
                    PartCell { leader: point.cell, class: (label - place - 1) as u32, apart, together }
                }
            };
        }
        balances.iter_mut().zip(&self.old.balances).for_each(|(balance, field)| *balance = field.get(state) as u32);
    }

    /// Makes a choice, and writes the graph's part of the new state. Returns whether the rules can still be kept.
    pub fn advance(&self, choice: usize, [loaded, (cells, balances)]: &mut RegionScratch, next: &mut [u64]) -> bool {
        cells.copy_from_slice(&loaded.0);
        balances.iter_mut().zip(&loaded.1).for_each(|(balance, old)| *balance = *old);
        let ledger = &*self.regions.ledger.0;
        let mut parts = Parts { ledger, cells, balances };
        if !self.stage.programs[choice].iter().all(|&op| parts.apply(op)) {
            return false;
        }
        let is_content = |cell: &PartCell| cell.apart | cell.together == 0 && ledger.asks_nothing(cell.class);
        if self.stage.is_last || self.regions.is_quiet && cells.iter().all(is_content) {
            return true;
        }
        self.new.balances.iter().zip(&*balances).for_each(|(field, &balance)| field.put(next, balance.into()));
        self.store(ledger, cells, next)
    }

    #[inline]
    fn store(&self, ledger: &Ledger, cells: &[PartCell], next: &mut [u64]) -> bool {
        for (point, place) in self.new.points.iter().zip(0..) {
            let PartCell { leader, apart, together, .. } = cells[usize::from(point.cell)];
            if leader == ABSENT {
                continue;
            }
            let class = cells[usize::from(leader)].class;
            if leader != point.cell && ledger.settled != Some(class) {
                point.label.put(next, 1 + self.places[usize::from(leader)]);
                continue;
            }
            point.label.put(next, 1 + place + u64::from(class));
            // Two parts that could not be accepted as one need not be told to keep apart.
            let earlier = (1 << point.cell) - 1;
            let clashing = |set: u64| {
                let clashes = |&other: &usize| ledger.doomed == Some(ledger.product(class, cells[other].class));
                ones(set & earlier).filter(clashes).fold(0, |set, other| set | 1 << other)
            };
            if apart & earlier != 0 {
                point.apart.put(next, self.new.gaps.close(apart & earlier & !clashing(apart)));
            }
            if together & earlier != 0 {
                point.together.put(next, self.new.gaps.close(together & earlier));
                if clashing(together) != 0 {
                    return false;
                }
            }
        }
        true
    }
}
