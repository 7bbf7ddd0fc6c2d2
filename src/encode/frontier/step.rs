//! The transitions between two layers, in the forms that the engine runs.

use std::ops::Range;

pub enum LayerStep {
    Indexed(Indexed),
    Blocked(Blocked),
}

impl LayerStep {
    /// How many states it leads to.
    pub fn states(&self) -> u64 {
        match self {
            LayerStep::Indexed(step) => step.parts.last().map_or(0, |part| part.first + part.ends.len() as u64),
            LayerStep::Blocked(step) => step.states,
        }
    }

    /// No state has more ways in than this.
    pub fn fan_in(&self) -> u64 {
        match self {
            LayerStep::Indexed(step) => step.fan_in,
            LayerStep::Blocked(step) => step.fan_in,
        }
    }

    /// Gives the old state, the new state and the cost of each transition. It is far slower than the engine's loops.
    pub fn for_each_way(&self, mut visit: impl FnMut(usize, usize, u64)) {
        match self {
            LayerStep::Indexed(step) => {
                for (part, offset) in step.parts.iter().flat_map(|part| (0..part.ends.len()).map(move |it| (part, it)))
                {
                    for &(from, choice) in part.ways_in(offset) {
                        let cost = step.costs.get(choice as usize).copied().unwrap_or(0);
                        visit(from as usize, part.first as usize + offset, cost);
                    }
                }
            }
            LayerStep::Blocked(step) => step.for_each_way(visit),
        }
    }
}

/// Each new state lists the old states that lead to it.
pub struct Indexed {
    pub parts: Vec<Part>,
    /// For each choice.
    pub costs: Box<[u64]>,
    pub fan_in: u64,
}

/// The ways into a stretch of new states.
#[derive(Default)]
pub struct Part {
    pub first: u64,
    /// For each state, where its ways end.
    pub ends: Vec<u32>,
    /// The old state and the choice.
    pub ways: Vec<(u32, u32)>,
}

impl Part {
    pub fn ways_in(&self, offset: usize) -> &[(u32, u32)] {
        let start = offset.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.ways[start as usize..self.ends[offset] as usize]
    }
}

/// Both layers are cut into blocks of consecutive states, and a few patches say how one block feeds another.
/// Its size is about the square root of the number of states.
pub struct Blocked {
    pub states: u64,
    pub fan_in: u64,
    /// The length of each old block.
    pub source_lengths: Vec<u32>,
    pub target_count: usize,
    /// No two batches share a block, so they can run at once, and an old block can go as soon as it has been read.
    pub batches: Vec<Batch>,
    pub patches: Vec<Patch>,
}

impl Blocked {
    fn for_each_way(&self, mut visit: impl FnMut(usize, usize, u64)) {
        let targets = || self.batches.iter().flat_map(|batch| batch.targets.iter().map(move |target| (batch, target)));
        let mut target_lengths = vec![0; self.target_count];
        targets().for_each(|(_, target)| target_lengths[target.block as usize] = target.length);
        let starts = |lengths: &[u32]| {
            Vec::from_iter(lengths.iter().scan(0, |end, &length| Some(std::mem::replace(end, *end + length as usize))))
        };
        let (source_starts, target_starts) = (starts(&self.source_lengths), starts(&target_lengths));
        for (batch, target) in targets() {
            for feed in &batch.feeds[target.feeds.clone()] {
                let source = source_starts[batch.sources[feed.source as usize] as usize];
                let (target, patch) = (target_starts[target.block as usize], &self.patches[feed.patch as usize]);
                let runs =
                    patch.runs.iter().flat_map(|&[from, to, length]| (0..length).map(move |it| [from + it, to + it]));
                for [from, to] in patch.singles.iter().copied().chain(runs) {
                    visit(source + from as usize, target + to as usize, feed.cost + patch.cost);
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Batch {
    pub sources: Vec<u32>,
    pub targets: Vec<TargetBlock>,
    pub feeds: Vec<Feed>,
    /// How many states its targets have.
    pub states: u64,
}

pub struct TargetBlock {
    pub block: u32,
    pub length: u32,
    pub feeds: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Feed {
    /// A position in the batch's `sources`.
    pub source: u32,
    pub patch: u32,
    pub cost: u64,
    /// Each state goes to the state of the same number, at no cost, and the blocks are of one length.
    pub is_copy: bool,
    /// Nothing reads the source after this.
    pub is_last: bool,
}

/// Transitions of one cost, from one block to another.
#[derive(Default)]
pub struct Patch {
    pub cost: u64,
    /// From and to.
    pub singles: Vec<[u32; 2]>,
    /// From, to and length.
    pub runs: Vec<[u32; 3]>,
}

impl Patch {
    /// Whether it jumps about in a block of so many states, and reads a good part of it.
    pub fn is_scattered(&self, states: usize) -> bool {
        8 * self.singles.len() + 100 * self.runs.len() > states
    }
}
