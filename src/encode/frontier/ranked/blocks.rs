//! Turns a relation between two layers into blocks and patches.
//!
//! Words are cut in two. Those with one left half are a block. What a step does to the right half depends only on the
//! machine's mode at the cut and on which right halves there are, and few such *junctions* serve all the blocks.

use std::ops::Range;
use std::rc::Rc;

use ahash::AHashMap;
use itertools::Itertools;

use super::relation::{Mode, Relation, SAME};
use super::words::{Set, Words};
use crate::control::{Control, Stop};
use crate::encode::frontier::step::{Batch, Blocked, Feed, Patch, TargetBlock};
use crate::technique::Threshold;
use crate::util::UnionFind;

/// Shorter runs are listed state by state.
const SHORTEST_RUN: u32 = 8;
const STATES_IN_A_BATCH: Threshold<u64> = Threshold { usual: 1 << 13, lowered: 2 };
/// What one block costs to plan and run, in entries of a patch.
const BLOCK_COST: Threshold<u64> = Threshold { usual: 10, lowered: 1 };
/// A layer of more states than this is not in the cache, so each of its blocks also costs a wait for memory.
const CACHED_STATES: u64 = 1 << 18;
const WAIT_COST: u64 = 140;

type Junction = (Mode, Set, Set);

#[derive(Clone, Copy)]
struct Stretch {
    from: u32,
    to: u32,
    length: u32,
    cost: u64,
}

/// All transitions below a junction, and the most that arrive at one state.
type Stretches = Rc<(Vec<Stretch>, u64)>;

/// How one block feeds another.
struct Link {
    source: u32,
    target: u32,
    junction: u32,
    cost: u64,
}

struct Kit {
    patches: Range<u32>,
    fan_in: u64,
    is_copy: bool,
}

pub struct Planner<'a> {
    pub words: &'a Words,
    pub relation: &'a Relation,
    pub costs: &'a [u64],
    pub from: Set,
    pub to: Set,
    pub control: &'a Control,
}

impl Planner<'_> {
    /// `depth` is how many symbols name a block of the old layer. It is kept if that is nearly the best, which spares
    /// the engine from cutting the layer anew, and it becomes the number for the new layer.
    pub fn plan(&self, depth: &mut usize) -> Result<Blocked, Stop> {
        let strata = [self.from, self.to].map(|set| self.words.strata(set));
        let (cut, depths, cost) = self.choose_cut(&strata, *depth);
        *depth = depths[1];
        self.control.room_for(cost.saturating_mul(32))?;
        let states = self.words.size(self.to);
        if cost > u64::from(u32::MAX) {
            return Err(Stop::Memory);
        }
        let [sources, targets] = [0, 1].map(|side| Blocks::new(self.words, &strata[side][..=depths[side]]));
        let mut walk = LinkWalk { planner: self, cut, sources, targets, ..LinkWalk::new(self, cut) };
        if let Some(start) = self.relation.start {
            walk.descend(0, (start, self.from, self.to), Link { source: 0, target: 0, junction: 0, cost: 0 })?;
        }
        let source_lengths = walk.sources.lengths(self.words, self.from, depths[0]);
        let target_lengths = walk.targets.lengths(self.words, self.to, depths[1]);
        let (batches, fan_in) = batches(walk.links, &walk.kits, source_lengths.len(), &target_lengths, self.control);
        let target_count = target_lengths.len();
        Ok(Blocked { states, fan_in, source_lengths, target_count, batches, patches: walk.patches })
    }

    /// The column to cut at, the symbols before it in the old and the new word, and about what the plan will cost.
    fn choose_cut(&self, strata: &[Vec<Vec<(Set, u64)>>; 2], depth: usize) -> (usize, [usize; 2], u64) {
        let block_cost = self.control.threshold(BLOCK_COST);
        let wait = if self.words.size(self.from) > CACHED_STATES { WAIT_COST } else { 0 };
        let cost_of = |depths: [usize; 2], block_cost: u64| {
            let sets = strata[0][depths[0]].iter().chain(&strata[1][depths[1]]);
            let costs = sets.map(|&(set, blocks)| [self.words.size(set), blocks.saturating_mul(block_cost)]);
            costs.flatten().fold(0, u64::saturating_add)
        };
        let mut cuts = vec![[0, 0]];
        for column in &self.relation.columns {
            let [read, written] = cuts[cuts.len() - 1];
            cuts.push([read + usize::from(column.reads), written + usize::from(column.writes)]);
        }
        let cutting_anew = |depths: [usize; 2]| if depths[0] == depth { 0 } else { self.words.size(self.from) / 8 };
        let total = |&(_, depths): &(usize, [usize; 2])| {
            let cost = cost_of(depths, block_cost + wait);
            cost.saturating_add(cutting_anew(depths).min(cost))
        };
        let (cut, depths) = cuts.into_iter().enumerate().min_by_key(total).unwrap_or_default();
        (cut, depths, cost_of(depths, block_cost))
    }

    /// Gives each move that leads from a word of the old layer to one of the new, with how many it passes over in each.
    #[inline]
    fn moves(
        &self,
        column: usize,
        (mode, from, to): Junction,
        mut visit: impl FnMut(Junction, [u32; 2], [u64; 2], u64),
    ) {
        let writes = self.relation.columns[column].writes;
        self.relation.moves(self.words, column, mode, from, |step, rest, passed| {
            if let Some((onward, before)) = if writes { self.words.follow(to, step.written) } else { Some((to, 0)) } {
                let cost = if column == self.relation.choice_column { self.costs[step.read as usize] } else { 0 };
                visit((step.next, rest, onward), [step.read, step.written], [passed, before], cost);
            }
        });
    }
}

/// For each set above the cut, how many blocks it holds.
#[derive(Default)]
struct Blocks(AHashMap<Set, u32>);

impl Blocks {
    fn new(words: &Words, strata: &[Vec<(Set, u64)>]) -> Self {
        let mut counts = AHashMap::new();
        for (height, stratum) in strata.iter().rev().enumerate() {
            for &(set, _) in stratum {
                let count = if height == 0 { 1 } else { words.branches(set).iter().map(|it| counts[&it[1]]).sum() };
                counts.insert(set, count);
            }
        }
        Self(counts)
    }

    /// How many of the set's blocks begin with a smaller symbol.
    fn before(&self, words: &Words, set: Set, symbol: u32) -> u32 {
        words.branches(set).iter().take_while(|branch| branch[0] < symbol).map(|branch| self.0[&branch[1]]).sum()
    }

    fn lengths(&self, words: &Words, root: Set, depth: usize) -> Vec<u32> {
        let below = |sets: Vec<Set>, _| sets.iter().flat_map(|&set| words.branches(set)).map(|it| it[1]).collect();
        (0..depth).fold(vec![root], below).into_iter().map(|set| words.size(set) as u32).collect()
    }
}

struct LinkWalk<'a> {
    planner: &'a Planner<'a>,
    cut: usize,
    sources: Blocks,
    targets: Blocks,
    links: Vec<Link>,
    /// Where in `links` those below a junction were first listed, and the link that they were listed under.
    listed: AHashMap<Junction, (Range<usize>, Link)>,
    runs: AHashMap<Junction, Stretches>,
    kits: Vec<Kit>,
    patches: Vec<Patch>,
}

impl<'a> LinkWalk<'a> {
    fn new(planner: &'a Planner<'a>, cut: usize) -> Self {
        let (sources, targets, links, listed, runs, kits, patches) = Default::default();
        Self { planner, cut, sources, targets, links, listed, runs, kits, patches }
    }

    /// Lists the links below a junction, whose first blocks and cost so far are those of `base`.
    fn descend(&mut self, column: usize, junction: Junction, base: Link) -> Result<(), Stop> {
        if let Some((earlier, old)) = self.listed.get(&junction) {
            for at in earlier.clone() {
                let link = &self.links[at];
                let (source, target) = (link.source - old.source + base.source, link.target - old.target + base.target);
                self.links.push(Link {
                    source,
                    target,
                    junction: link.junction,
                    cost: link.cost - old.cost + base.cost,
                });
            }
            return Ok(());
        }
        self.planner.control.check()?;
        let start = self.links.len();
        if column == self.cut {
            let kit = self.kit(column, junction);
            self.links.extend(kit.map(|junction| Link { junction, ..base }));
        } else {
            let (words, own) = (self.planner.words, self.planner.relation.columns[column]);
            let mut moves = Vec::new();
            self.planner.moves(column, junction, |next, symbols, _, cost| moves.push((next, symbols, cost)));
            for (next, [read, written], cost) in moves {
                let source = base.source + if own.reads { self.sources.before(words, junction.1, read) } else { 0 };
                let target = base.target + if own.writes { self.targets.before(words, junction.2, written) } else { 0 };
                self.descend(column + 1, next, Link { source, target, junction: 0, cost: base.cost + cost })?;
            }
        }
        self.listed.insert(junction, (start..self.links.len(), base));
        Ok(())
    }

    /// Makes the patches of a junction at the cut, unless it has no transitions.
    fn kit(&mut self, column: usize, junction: Junction) -> Option<u32> {
        let (runs, fan_in) = &*self.runs(column, junction);
        let whole = |set: Set| self.planner.words.size(set) as u32;
        let is_copy = matches!(runs[..], [Stretch { length, cost: 0, .. }] if length == whole(junction.1) && length == whole(junction.2));
        let first = self.patches.len();
        for run in runs {
            let at = self.patches[first..].iter().position(|patch| patch.cost == run.cost).unwrap_or_else(|| {
                self.patches.push(Patch { cost: run.cost, ..Patch::default() });
                self.patches.len() - 1 - first
            });
            let patch = &mut self.patches[first + at];
            match run.length {
                ..SHORTEST_RUN => patch.singles.extend((0..run.length).map(|at| [run.from + at, run.to + at])),
                _ => patch.runs.push([run.from, run.to, run.length]),
            }
        }
        self.kits.push(Kit { patches: first as u32..self.patches.len() as u32, fan_in: *fan_in, is_copy });
        (!runs.is_empty()).then_some(self.kits.len() as u32 - 1)
    }

    fn runs(&mut self, column: usize, junction: Junction) -> Stretches {
        if let Some(runs) = self.runs.get(&junction) {
            return runs.clone();
        }
        let (mut runs, mut fan_in) = (Vec::<Stretch>::new(), 0);
        if junction.0 == SAME && junction.1 == junction.2 {
            (runs, fan_in) =
                (vec![Stretch { from: 0, to: 0, length: self.planner.words.size(junction.1) as u32, cost: 0 }], 1);
        } else {
            let (planner, mut arriving) = (self.planner, (0, 0));
            planner.moves(column, junction, |next, _, [passed, before], cost| {
                let (below, fan_in_below) = &*self.runs(column + 1, next);
                arriving = (before, fan_in_below + if before == arriving.0 { arriving.1 } else { 0 });
                fan_in = fan_in.max(arriving.1);
                let (from, to) = (passed as u32, before as u32);
                let shift =
                    |run: &Stretch| Stretch { from: run.from + from, to: run.to + to, cost: run.cost + cost, ..*run };
                let mut moved = below.iter().map(shift);
                match (runs.last_mut(), moved.next()) {
                    (Some(last), Some(run))
                        if (last.from + last.length, last.to + last.length, last.cost)
                            == (run.from, run.to, run.cost) =>
                    {
                        last.length += run.length
                    }
                    (_, run) => runs.extend(run),
                }
                runs.extend(moved);
            });
        }
        self.runs.entry(junction).or_insert(Rc::new((runs, fan_in))).clone()
    }
}

/// Puts blocks that are linked, however indirectly, in one batch. Also returns the most ways into one state.
fn batches(
    mut links: Vec<Link>,
    kits: &[Kit],
    source_count: usize,
    target_lengths: &[u32],
    control: &Control,
) -> (Vec<Batch>, u64) {
    let mut sharing = UnionFind::new(target_lengths.len());
    let mut first_target = vec![None; source_count];
    for link in &links {
        let other = *first_target[link.source as usize].get_or_insert(link.target);
        sharing.union(link.target as usize, other as usize);
    }
    let groups = (0..target_lengths.len()).map(|target| sharing.find(target) as u32).collect_vec();
    links.sort_by_key(|link| u64::from(groups[link.target as usize]) << 32 | u64::from(link.target));
    let mut readers = vec![0u32; source_count];
    links.iter().for_each(|link| readers[link.source as usize] += 1);

    let (mut batches, mut fan_in) = (vec![], 0);
    let (mut batch, mut places) = (Batch::default(), vec![None; source_count]);
    for group in links.chunk_by_mut(|a, b| groups[a.target as usize] == groups[b.target as usize]) {
        for links in group.chunk_by_mut(|a, b| a.target == b.target) {
            // A copy goes first, so that the target can start as that block; best of all one that is not needed again.
            let is_copy = |link: &Link| kits[link.junction as usize].is_copy && link.cost == 0;
            links.sort_by_key(|link| (!is_copy(link), readers[link.source as usize]));
            let first = batch.feeds.len();
            for link in links.iter() {
                let source = *places[link.source as usize].get_or_insert_with(|| {
                    batch.sources.push(link.source);
                    batch.sources.len() as u32 - 1
                });
                readers[link.source as usize] -= 1;
                let patches = kits[link.junction as usize].patches.clone();
                let last = (readers[link.source as usize] == 0).then_some(patches.end - 1);
                let (cost, is_copy) = (link.cost, is_copy(link));
                let feed = |patch| Feed { source, patch, cost, is_copy, is_last: Some(patch) == last };
                batch.feeds.extend(patches.map(feed));
            }
            let (block, length) = (links[0].target, target_lengths[links[0].target as usize]);
            batch.targets.push(TargetBlock { block, length, feeds: first..batch.feeds.len() });
            batch.states += u64::from(length);
            fan_in = fan_in.max(links.iter().map(|link| kits[link.junction as usize].fan_in).sum());
        }
        if batch.states >= control.threshold(STATES_IN_A_BATCH) {
            batches.push(std::mem::take(&mut batch));
        }
    }
    batches.push(batch);
    (batches, fan_in)
}
