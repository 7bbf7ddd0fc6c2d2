//! Clauses with two watched literals (Moskewicz and others, "Chaff: Engineering an Efficient SAT Solver", 2001), and
//! at-most-one groups beside them.

use itertools::Itertools;

use super::trail::{Reason, Trail};
use crate::encode::domains::Lit;
use crate::engine::cp::propagators::{Contradiction, PartialAssignment};

/// The words before a record's literals: how many they are, its glue, and where the last search for a watch ended.
const HEADER: usize = 3;
const GLUE: usize = 1;
const CURSOR: usize = 2;

/// The glue of a clause that was given, and that of a group.
pub const GIVEN: u32 = 0;
const GROUP: u32 = 1 << 30;
/// Added to the glue of a clause that has had a part in a conflict since the last weeding.
const USED: u32 = 1 << 31;
/// A learnt clause with no more glue is always kept, and one with no more than `USEFUL` while it is used.
const PRECIOUS: u32 = 2;
const USEFUL: u32 = 6;

/// The record of a clause of two, which needs none.
const PAIR: u32 = u32::MAX;
pub const MOST_WORDS: usize = u32::MAX as usize / 2;

#[derive(Clone, Copy)]
struct Watch {
    /// While it is true, the record need not be looked at.
    blocker: Lit,
    record: u32,
}

#[derive(Default)]
pub struct Clauses {
    arena: Vec<Lit>,
    /// For each literal, what to look at when it becomes true.
    watches: Vec<Vec<Watch>>,
    /// How much of the trail has been propagated.
    head: usize,
    /// In the units of `Tree::work`.
    pub work: u64,
}

impl Clauses {
    pub fn grow_to(&mut self, booleans: usize) {
        self.watches.resize_with(2 * booleans, Vec::new);
    }

    pub fn words(&self) -> usize {
        self.arena.len()
    }

    pub fn back_up(&mut self, trail: usize) {
        self.head = self.head.min(trail);
    }

    #[inline]
    fn lits(&self, record: usize) -> &[Lit] {
        &self.arena[record + HEADER..][..self.arena[record].index()]
    }

    /// The false literals that made `lit` true. It may be among them itself.
    #[inline]
    pub fn antecedents<'a>(&'a self, trail: &'a Trail, lit: Lit) -> &'a [Lit] {
        match trail.reason_of(lit) {
            Reason::Decision => &[],
            Reason::Pair(other) => std::slice::from_ref(other),
            &Reason::Clause(record) => self.lits(record as usize),
            &Reason::Explained(start) => trail.explanation(start),
        }
    }

    pub fn note_use(&mut self, reason: Reason) {
        if let Reason::Clause(record) = reason {
            self.arena[record as usize + GLUE].0 |= USED;
        }
    }

    /// Adds a clause of two or more, and watches its first two. Gives what would be the reason for the first.
    pub fn add(&mut self, lits: &[Lit], glue: u32) -> Reason {
        let record = if lits.len() == 2 { PAIR } else { self.store(lits, glue) };
        for (own, blocker) in [(lits[0], lits[1]), (lits[1], lits[0])] {
            self.watches[(!own).index()].push(Watch { blocker, record });
        }
        if record == PAIR { Reason::Pair(lits[1]) } else { Reason::Clause(record) }
    }

    pub fn add_at_most_one(&mut self, lits: &[Lit]) {
        if lits.len() <= 3 {
            return lits.iter().array_combinations().for_each(|[&a, &b]| _ = self.add(&[!a, !b], GIVEN));
        }
        let record = self.store(lits, GROUP);
        lits.iter().for_each(|lit| self.watches[lit.index()].push(Watch { blocker: Lit::FALSE, record }));
    }

    fn store(&mut self, lits: &[Lit], glue: u32) -> u32 {
        let record = self.arena.len() as u32;
        self.arena.extend([lits.len() as u32, glue, 2].map(Lit));
        self.arena.extend(lits);
        record
    }

    /// Unit propagation, to its fixed point.
    pub fn propagate(&mut self, trail: &mut Trail) -> Result<(), Contradiction> {
        while let Some(&lit) = trail.lits.get(self.head) {
            self.head += 1;
            let mut watches = std::mem::take(&mut self.watches[lit.index()]);
            self.work += 4 + watches.len() as u64;
            let (mut at, mut result) = (0, Ok(()));
            while at < watches.len() && result.is_ok() {
                let watch = &mut watches[at];
                at += 1;
                if trail.is_true(watch.blocker) {
                    continue;
                }
                if watch.record == PAIR {
                    result = imply(trail, lit, watch.blocker);
                } else if watch.blocker == Lit::FALSE {
                    let group = self.lits(watch.record as usize);
                    result = group.iter().filter(|&&it| it != lit).try_for_each(|&it| imply(trail, lit, !it));
                    self.work += group.len() as u64 / 2;
                } else if self.move_watch(trail, !lit, watch) {
                    at -= 1;
                    watches.swap_remove(at);
                } else if trail.is_false(watch.blocker) {
                    result = Err(trail.fail(self.lits(watch.record as usize)));
                } else if !trail.is_true(watch.blocker) {
                    trail.push(watch.blocker, Reason::Clause(watch.record));
                }
            }
            self.watches[lit.index()] = watches;
            result?;
        }
        Ok(())
    }

    /// Finds another literal to watch than the one that is `lost`. Either way, the other watched one becomes the
    /// blocker. The search goes round from where the last ended (Gent, "Optimal Implementation of Watched Literals and
    /// More General Techniques", 2013).
    #[inline]
    fn move_watch(&mut self, trail: &Trail, lost: Lit, watch: &mut Watch) -> bool {
        let (header, rest) = self.arena[watch.record as usize..].split_at_mut(HEADER);
        let lits = &mut rest[..header[0].index()];
        watch.blocker = Lit(lits[0].0 ^ lits[1].0 ^ lost.0);
        self.work += 2;
        if trail.is_true(watch.blocker) {
            return false;
        }
        let (cursor, is_possible) = (header[CURSOR].index(), |&lit: &Lit| !trail.is_false(lit));
        let later = lits[cursor..].iter().position(is_possible).map(|at| cursor + at);
        let Some(found) = later.or_else(|| lits[2..cursor].iter().position(is_possible).map(|at| 2 + at)) else {
            return false;
        };
        (lits[0], lits[1], lits[found], header[CURSOR]) = (watch.blocker, lits[found], lost, Lit(found as u32));
        self.watches[(!lits[1]).index()].push(*watch);
        true
    }

    fn records(arena: &[Lit]) -> impl Iterator<Item = (u32, &[Lit])> {
        let mut rest = arena;
        std::iter::from_fn(move || {
            let header = rest.split_off(..HEADER)?;
            Some((header[GLUE].0, rest.split_off(..header[0].index())?))
        })
    }

    /// At the root and a fixed point: drops all that has a value. If it `forgets`, also the worse half of the learnt
    /// clauses, by their glue (Audemard and Simon, "Predicting Learnt Clauses Quality in Modern SAT Solvers", 2009).
    pub fn weed(&mut self, trail: &Trail, forgets: bool) {
        let is_open = |lit: &Lit| trail.value(*lit).is_none();
        for (watches, lit) in self.watches.iter_mut().zip((0..).map(Lit)) {
            watches.retain(|watch| watch.record == PAIR && is_open(&lit) && is_open(&watch.blocker));
        }
        let arena = std::mem::take(&mut self.arena);
        let badness = |(word, lits): (u32, &[Lit])| {
            let (glue, is_idle) = (word & !USED, word & USED == 0);
            let may_go = forgets && glue != GROUP && glue > if is_idle { PRECIOUS } else { USEFUL };
            may_go.then_some((is_idle, glue, lits.len()))
        };
        let mut ranking = Self::records(&arena).filter_map(badness).collect_vec();
        let middle = ranking.len() / 2;
        let bar = (middle > 0).then(|| *ranking.select_nth_unstable(middle).1);
        let mut open = Vec::new();
        for (word, lits) in Self::records(&arena).filter(|&it| bar.is_none() || badness(it) < bar) {
            open.splice(.., lits.iter().copied().filter(is_open));
            if word == GROUP {
                self.add_at_most_one(&open);
            } else if !lits.iter().any(|&lit| trail.is_true(lit)) {
                self.add(&open, if forgets { word & !USED } else { word });
            }
        }
        self.work += (self.watches.len() + 2 * arena.len()) as u64;
    }
}

#[inline]
fn imply(trail: &mut Trail, cause: Lit, effect: Lit) -> Result<(), Contradiction> {
    if trail.is_false(effect) {
        return Err(trail.fail(&[!cause, effect]));
    }
    if !trail.is_true(effect) {
        trail.push(effect, Reason::Pair(!cause));
    }
    Ok(())
}
