//! Trees cut into many subtrees for the threads (Régin, Rezgui and Malapert, "Embarrassingly Parallel Search", 2013).
//! The cuts do not depend on the threads, so neither does the work, nor the order of solutions.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

use super::cover_count::CoverCount;
use super::walk::{TreeWalk, WalkStop};
use super::{Branch, Fork, Tree};
use crate::control::{Control, Progress, Stop};
use crate::encode::domains::Values;
use crate::engine::Pacer;
use crate::technique::Technique;
use crate::util::parallel;

/// Subtrees differ hugely in size, and only many of them keep every thread busy to the end.
const SUBTREES: usize = 512;
/// A tree that is still thin at this depth is not worth cutting further.
const DEEPEST_CUT: usize = 40;
/// Work between two reports of progress, or two deliveries of solutions: some milliseconds.
const ROUND: u64 = 1_000_000;
/// How many values a subtree may hold back while it waits for its turn.
const MOST_HELD_VALUES: usize = 1 << 16;
/// When listing, so many subtrees are under way for each thread, as most are waiting for their turn.
const PENDING_PER_THREAD: usize = 4;

/// How many solutions have each key. It holds no zeros.
pub type Histogram = BTreeMap<i64, BigUint>;

/// What a solution is counted under.
pub type HistogramKey<'a> = &'a (dyn Fn(&[u32]) -> i64 + Sync);

#[derive(Default)]
pub struct PartialCount {
    pub histogram: Histogram,
    /// If this is set, the counts are those so far.
    pub stopped: Option<Stop>,
}

pub struct Subtrees<'c, T> {
    /// Each solution of a tree stands for this many.
    roots: Vec<(T, u32)>,
    /// In depth-first order.
    subtrees: Vec<Subtree>,
    control: &'c Control,
    nodes: AtomicU64,
    finished: AtomicU64,
}

#[derive(Clone)]
pub struct Subtree {
    pub root: usize,
    pub path: Vec<Branch>,
}

/// A subtree whose solutions are wanted in order.
struct PendingSubtree<T> {
    walker: TreeWalk<T>,
    /// Each with the tree's work when it was found.
    held: Vec<(Values, u64)>,
    /// The work that the pacer knows of.
    paid: u64,
    last: Result<WalkStop, Stop>,
}

/// A subtree that is being counted, and how, once that has begun.
type Task<'s, T> = (&'s Subtree, Option<Counter<T>>);

enum Counter<T> {
    Walk(TreeWalk<T>),
    Bulk(CoverCount),
}

impl<'c, T: Tree> Subtrees<'c, T> {
    /// Only the subtrees in `own` are visited, if it is given.
    pub fn new(roots: Vec<(T, u32)>, own: Option<Vec<Subtree>>, control: &'c Control) -> Result<Self, Stop> {
        // A trace reads as one walk only if it is one. A shard may have one thread, and little time to spare.
        let is_cut_enough = control.is_tracing() || own.is_some() && rayon::current_num_threads() == 1;
        let subtrees = own.unwrap_or_else(|| (0..roots.len()).map(|root| Subtree { root, path: Vec::new() }).collect());
        let mut forest = Self { roots, subtrees, control, nodes: AtomicU64::new(0), finished: AtomicU64::new(0) };
        for _ in 0..if is_cut_enough { 0 } else { DEEPEST_CUT } {
            let mut uncut = std::mem::take(&mut forest.subtrees).into_iter();
            while forest.subtrees.len() + uncut.len() < SUBTREES
                && let Some(subtree) = uncut.next()
            {
                forest.cut(subtree)?;
            }
            forest.subtrees.extend(uncut);
        }
        control.check().map(|()| forest)
    }

    /// Adds the subtree's children, or else the subtree itself.
    fn cut(&mut self, subtree: Subtree) -> Result<(), Stop> {
        let mut tree = self.descend(&subtree)?;
        let mut choices = Vec::new();
        if tree.expand(&mut choices) != Fork::Visible {
            self.subtrees.push(subtree);
            return Ok(());
        }
        for choice in choices.into_iter().rev() {
            self.control.check()?;
            if tree.enter(choice) {
                tree.leave();
                self.subtrees.push(Subtree { root: subtree.root, path: [&subtree.path[..], &[choice]].concat() });
            }
        }
        Ok(())
    }

    fn descend(&self, subtree: &Subtree) -> Result<T, Stop> {
        self.control.check()?;
        let mut tree = self.roots[subtree.root].0.clone();
        for &choice in &subtree.path {
            tree.expand(&mut Vec::new());
            let entered = tree.enter(choice);
            self.control.check()?;
            debug_assert!(entered, "the branch was open when the subtree was cut");
        }
        Ok(tree)
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Walks for one round, or until `found` says `Break`. Gives `Paused` or `Done`.
    fn round(&self, walker: &mut TreeWalk<T>, mut found: impl FnMut(&T) -> ControlFlow<()>) -> Result<WalkStop, Stop> {
        let until = walker.tree.work() + ROUND;
        let step = loop {
            match walker.advance(until, self.control) {
                Ok(WalkStop::Solution) if found(&walker.tree).is_continue() => {}
                Ok(WalkStop::Solution) => break Ok(WalkStop::Paused),
                other => break other,
            }
        };
        self.report(std::mem::take(&mut walker.nodes), step == Ok(WalkStop::Done));
        step
    }

    fn report(&self, more_nodes: u64, has_finished_one: bool) {
        self.nodes.fetch_add(more_nodes, Relaxed);
        self.finished.fetch_add(has_finished_one.into(), Relaxed);
        let (finished, all) = (self.finished.load(Relaxed), self.subtrees.len());
        let (position, fraction) = (format!("{finished} of {all} branches"), Some(finished as f64 / all as f64));
        self.control.report(Progress { position, states: self.nodes(), fraction });
    }

    /// Counts the solutions by `key`; without one, all have key 0.
    pub fn count(&self, key: Option<HistogramKey>, pacer: &dyn Pacer) -> PartialCount {
        let tasks: Mutex<VecDeque<Task<T>>> = Mutex::new(self.subtrees.iter().map(|it| (it, None)).collect());
        let queue = || tasks.lock().expect("no thread panics");
        let mut histograms = vec![Histogram::new(); rayon::current_num_threads()];
        let mut stopped = None;
        while stopped.is_none() && !queue().is_empty() {
            let (turn, spent) = (pacer.turn_left().unwrap_or(u64::MAX), AtomicU64::new(0));
            let next = || queue().pop_front_if(|_| spent.load(Relaxed) <= turn);
            let counted = parallel::try_map(histograms.iter_mut(), true, |histogram| {
                while let Some((subtree, counter)) = next() {
                    let mut counter = counter.map_or_else(|| self.counter(subtree, key.is_some()), Ok)?;
                    let weight = self.roots[subtree.root].1;
                    let (work, is_done) = match &mut counter {
                        Counter::Walk(walker) => self.count_by_walking(walker, weight, key, histogram)?,
                        Counter::Bulk(bulk) => self.count_in_bulk(bulk, weight, histogram)?,
                    };
                    spent.fetch_add(work, Relaxed);
                    if !is_done {
                        queue().push_front((subtree, Some(counter)));
                    }
                }
                Ok(())
            });
            stopped = counted.and_then(|_| pacer.spend(spent.into_inner())).err();
        }
        let mut histogram = Histogram::new();
        histograms.into_iter().flatten().for_each(|(key, count)| *histogram.entry(key).or_default() += count);
        PartialCount { histogram, stopped }
    }

    fn counter(&self, subtree: &Subtree, needs_values: bool) -> Result<Counter<T>, Stop> {
        let tree = self.descend(subtree)?;
        let bulk = || (!needs_values && !self.control.is_tracing()).then(|| tree.bulk_count())?;
        let bulk = self.control.attempt(Technique::BatchedCover, bulk);
        Ok(bulk.map_or_else(|| Counter::Walk(TreeWalk::new(tree)), Counter::Bulk))
    }

    fn count_in_bulk(
        &self,
        bulk: &mut CoverCount,
        weight: u32,
        histogram: &mut Histogram,
    ) -> Result<(u64, bool), Stop> {
        let is_done = bulk.advance(ROUND);
        if bulk.solutions > 0 {
            *histogram.entry(0).or_default() += BigUint::from(std::mem::take(&mut bulk.solutions)) * weight;
        }
        self.report(std::mem::take(&mut bulk.nodes), is_done);
        self.control.check().map(|()| (std::mem::take(&mut bulk.work), is_done))
    }

    /// One round, in which each solution counts `weight` times. Returns its work, and whether it was the last.
    fn count_by_walking(
        &self,
        walker: &mut TreeWalk<T>,
        weight: u32,
        key: Option<HistogramKey>,
        histogram: &mut Histogram,
    ) -> Result<(u64, bool), Stop> {
        let (keys, before) = (histogram.len(), walker.tree.work());
        let step = self.round(walker, |tree| {
            let count = histogram.entry(key.map_or(0, |key| key(&tree.values()))).or_default();
            let factors = tree.multiplicity();
            if !factors.is_empty() {
                self.control.record(Technique::FreeVariables);
            }
            match factors.iter().try_fold(u64::from(weight), |product, &factor| product.checked_mul(factor.into())) {
                Some(product) => *count += product,
                None => *count += factors.iter().product::<BigUint>() * weight,
            }
            ControlFlow::Continue(())
        })?;
        if histogram.len() > keys {
            self.control.room_for(64 * histogram.len() as u64)?;
        }
        Ok((walker.tree.work() - before, step == WalkStop::Done))
    }

    /// Hands over every solution, in depth-first order, until `found` says `Break`.
    pub fn list(&self, found: &mut dyn FnMut(Values) -> ControlFlow<()>, pacer: &dyn Pacer) -> Result<(), Stop> {
        let threads = rayon::current_num_threads();
        let mut waiting = self.subtrees.iter();
        let mut pending = VecDeque::new();
        loop {
            for subtree in
                waiting.by_ref().take(if threads == 1 { 1 } else { PENDING_PER_THREAD * threads } - pending.len())
            {
                let walker = TreeWalk::new(self.descend(subtree)?);
                let paid = walker.tree.work();
                pending.push_back(PendingSubtree { walker, held: Vec::new(), paid, last: Ok(WalkStop::Paused) });
            }
            if pending.is_empty() {
                return Ok(());
            }
            parallel::try_map(pending.iter_mut(), true, |subtree| {
                self.drive(subtree);
                Ok::<_, Stop>(())
            })?;
            while let Some(PendingSubtree { walker, held, paid, last }) = pending.front_mut() {
                let mut pay = |work: u64| pacer.spend(work - std::mem::replace(paid, work));
                for (values, work) in held.drain(..) {
                    pay(work)?;
                    if found(values).is_break() {
                        return Ok(());
                    }
                }
                pay(walker.tree.work())?;
                if (*last)? != WalkStop::Done {
                    break;
                }
                pending.pop_front();
            }
        }
    }

    fn drive(&self, PendingSubtree { walker, held, last, .. }: &mut PendingSubtree<T>) {
        let is_full = |held: &[(Values, u64)]| {
            held.first().is_some_and(|(first, _)| held.len() * (first.len() + 8) > MOST_HELD_VALUES)
        };
        if *last == Ok(WalkStop::Paused) && !is_full(held) {
            *last = self.round(walker, |tree| {
                held.push((tree.values(), tree.work()));
                if is_full(held) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
    }
}
