//! Bidirectional breadth-first search (Pohl, "Bi-directional Search", 1971), where every move costs the same and has an
//! inverse, and the goal is one state. The side with the smaller layer goes on.

use super::table::StateTable;
use super::{Search, StateSpace};
use crate::control::Halt;
use crate::encode::packed::Successors;

/// States that are expanded together, so that the cache misses of their successors overlap.
const BATCH: usize = 32;

struct Side {
    table: StateTable,
    parents: Vec<u32>,
    /// The states of the deepest whole layer that are yet to be expanded.
    layer: std::ops::Range<usize>,
    depth: u64,
}

/// A search that can be paused.
pub struct BothEnds<S: StateSpace> {
    cursor: S::Cursor,
    /// From the start, and from the goal.
    sides: [Side; 2],
    active: usize,
    cost: u64,
}

impl<S: StateSpace> BothEnds<S> {
    /// `goal` is canonical, and is not the start.
    pub fn new(space: &S, goal: &[u64], cost: u64) -> Self {
        let side = |end: &[u64]| Side { table: StateTable::holding(end), parents: vec![0], layer: 0..1, depth: 0 };
        Self { cursor: space.cursor(false), sides: [side(&space.start()), side(goal)], active: 0, cost }
    }

    /// What a solution costs at least: the whole layers of the two sides have no state in common.
    pub fn lower_bound(&self) -> u64 {
        (self.sides[0].depth + self.sides[1].depth + 1).saturating_mul(self.cost)
    }

    /// Goes on until the search has expanded `limit` states in all, and tells whether it has come to its end.
    pub fn advance(&mut self, search: &mut Search<S>, limit: u64) -> Result<bool, Halt> {
        let (mut successors, mut parents, mut hashes) = (Successors::default(), Vec::new(), Vec::new());
        while search.expanded < limit {
            search.prove_at_least(self.lower_bound());
            let [own, other] = self.sides.get_disjoint_mut([self.active, 1 - self.active]).expect("they differ");
            successors.clear();
            parents.clear();
            for number in own.layer.by_ref().take(BATCH) {
                search.tick(|| format!("depth {} from both ends", own.depth + other.depth))?;
                search.space.expand(&mut self.cursor, own.table.state(number), &mut successors)?;
                parents.resize(successors.steps.len(), number as u32);
            }
            let first = own.table.len();
            own.table.reserve(parents.len(), search.control)?;
            own.table.insert_all(&successors.states, &mut hashes, |at| own.parents.push(parents[at]));

            let new = own.table.states_from(first).chunks_exact(own.table.words());
            other.table.touch(new.clone(), |_| 0);
            if let Some(mut meeting) =
                (first..).zip(new).find_map(|(number, state)| Some([number, other.table.find(state)?]))
            {
                meeting.rotate_left(self.active);
                let [ahead, behind] = &self.sides;
                let onward =
                    std::iter::successors(Some(meeting[1]), |&at| (at != 0).then(|| behind.parents[at] as usize));
                let onward = onward.skip(1).map(|at| behind.table.state(at));
                search.solved(search.route_to(&ahead.table, meeting[0], |at| ahead.parents[at], onward)?);
                return Ok(true);
            }
            if own.layer.is_empty() {
                (own.layer, own.depth) = (own.layer.end..own.table.len(), own.depth + 1);
                if own.layer.is_empty() {
                    search.exhausted();
                    return Ok(true);
                }
                self.active = usize::from(self.sides[1].layer.len() < self.sides[0].layer.len());
            }
        }
        Ok(false)
    }
}
