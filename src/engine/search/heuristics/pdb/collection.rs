//! Additive collections of pattern databases (Korf and Felner, "Disjoint Pattern Database Heuristics", 2002).
//!
//! One abstraction has a series of ever larger collections, each built when some search has worked long enough to pay
//! for it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ahash::AHashMap;
use itertools::Itertools;

use super::abstraction::{AbstractMove, Abstraction, Payer, Place};
use super::database::{Charge, DEAD_END, PatternDatabase};
use super::selection::{self, Affinity};
use super::sliding::SlidingBoard;
use crate::control::{Control, Progress, Stop};
use crate::engine::search::heuristics::permutation::{MovePruning, PermutationPuzzle};
use crate::technique::{Switches, Technique};

/// The most entries in one table, level by level. On the first, each token has a table to itself.
const ENTRIES: [usize; 6] = [0, 1 << 13, 1 << 16, 1 << 20, 1 << 24, 1 << 28];
/// Tables of more bytes than this in all take much of a user's memory, so they must be earned twice over.
const MODEST_BYTES: usize = 1 << 28;
const IMMODEST_PRICE: f64 = 2.0;
/// An entry of a sliding table stands for all the pivot's places, and takes this much longer.
const SLIDING_PRICE: f64 = 6.0;
/// Only live entries are searched, but the dead ones are still cleared and scanned, at about this share of the price.
const LEAST_FILL: f64 = 0.1;
/// The steps back from an entry at the usual price. Where there are more, it is dearer.
const USUAL_STEPS: f64 = 48.0;
/// Setting a table up takes about as long as this many entries, for each move.
const ENTRIES_FOR_A_MOVE: usize = 8;
/// A way of charging whose mean is under this share of the other's would seldom win, so it is not built again.
const OUTCLASSED: f64 = 0.75;
/// The tables of lower levels are built before a line of progress could be read.
const FIRST_SLOW_LEVEL: usize = 3;
/// How many abstractions are remembered. The runs of one `--each` seldom have more, and each holds its tables.
const KEPT: usize = 4;

/// The pattern databases of the last few puzzles, for later runs that have the same moves and goal.
#[derive(Default)]
pub struct PdbCache(Mutex<Vec<Arc<PdbSeries>>>);

impl PdbCache {
    pub fn of(&self, abstraction: Abstraction, control: &Control) -> Arc<PdbSeries> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let series = match kept
            .iter()
            .position(|series| series.abstraction == abstraction && series.switches == control.switches())
        {
            Some(at) => kept.remove(at),
            None => Arc::new(PdbSeries::new(abstraction, control)),
        };
        kept.truncate(KEPT - 1);
        kept.insert(0, series.clone());
        series
    }
}

/// Everything here follows from the abstraction and the switches alone, so it does not matter which run worked it out.
pub struct PdbSeries {
    pub abstraction: Abstraction,
    switches: Switches,
    collections: [OnceLock<Arc<PdbCollection>>; ENTRIES.len()],
    affinity: OnceLock<Affinity>,
    pub puzzle: Option<PermutationPuzzle>,
    sliding: Option<SlidingBoard>,
    /// For short searches and for long ones.
    pub prunings: [OnceLock<MovePruning>; 2],
    /// The work of all the runs that pool theirs, and whether one of them is building a collection.
    pub effort: AtomicU64,
    pub is_building: AtomicBool,
}

/// A table, and the tokens to look up in it.
#[derive(Clone)]
pub struct Lookup {
    pub table: Arc<PatternDatabase>,
    pub tokens: Vec<usize>,
}

pub struct PdbCollection {
    /// The estimate is the greatest of these sums.
    pub sums: Vec<Vec<Lookup>>,
    charges: Vec<Charge>,
    /// Whether they are a `SlidingBoard`'s.
    pub is_sliding: bool,
    /// The next level that differs, and about how many entries it takes to build.
    pub next: Option<(usize, u64)>,
}

impl PdbCollection {
    /// In units; `None` at a dead end.
    #[inline]
    pub fn estimate(&self, places: &[Place]) -> Option<u32> {
        let mut best = 0;
        for lookups in &self.sums {
            let mut sum = 0;
            for Lookup { table, tokens } in lookups {
                let digits =
                    tokens.iter().zip(&table.strides).map(|(&token, stride)| u32::from(places[token]) * stride);
                sum += u32::from(Some(table.distances[digits.sum::<u32>() as usize]).filter(|&own| own != DEAD_END)?);
            }
            best = best.max(sum);
        }
        Some(best)
    }

    pub fn describe(&self) -> String {
        let sizes = |lookups: &Vec<Lookup>| lookups.iter().map(|lookup| lookup.tokens.len()).sorted().rev().join(" + ");
        self.sums.iter().map(sizes).dedup().join(" or ")
    }
}

impl PdbSeries {
    fn new(abstraction: Abstraction, control: &Control) -> Self {
        let (collections, affinity, prunings, effort, is_building) = Default::default();
        let (puzzle, switches) = (PermutationPuzzle::of(&abstraction, control), control.switches());
        let sliding = puzzle.as_ref().filter(|_| control.allows(Technique::SlidingTables));
        let sliding = sliding.and_then(|puzzle| SlidingBoard::of(&abstraction, puzzle));
        Self { puzzle, sliding, switches, abstraction, collections, affinity, prunings, effort, is_building }
    }

    pub fn first(&self, control: &Control) -> Result<Arc<PdbCollection>, Stop> {
        self.collection(0, &[Charge::Own], control)
    }

    pub fn above(&self, collection: &PdbCollection, control: &Control) -> Result<Option<Arc<PdbCollection>>, Stop> {
        if self.sliding.is_some() {
            control.record(Technique::SlidingTables);
        }
        collection.next.map(|(level, _)| self.collection(level, &collection.charges, control)).transpose()
    }

    pub fn is_built(&self, level: usize) -> bool {
        self.collections[level].get().is_some()
    }

    /// Two runs may build the same collection at once: to wait for the other could block the thread that it needs.
    fn collection(&self, level: usize, charges: &[Charge], control: &Control) -> Result<Arc<PdbCollection>, Stop> {
        if let Some(collection) = self.collections[level].get() {
            return Ok(collection.clone());
        }
        let collection = self.build(level, charges, control)?;
        Ok(self.collections[level].get_or_init(|| Arc::new(collection)).clone())
    }

    fn build(&self, level: usize, charges: &[Charge], control: &Control) -> Result<PdbCollection, Stop> {
        let abstraction = &self.abstraction;
        let kinds = abstraction.token_kinds();
        let sliding = self.sliding.as_ref().filter(|_| level > 0);
        let pivot = abstraction.pivot.filter(|_| sliding.is_none());
        let pivot = pivot.and_then(|pivot| kinds.iter().position(|&kind| kind == pivot));
        let groups = selection::groups(abstraction, self.room(level), self.affinity(level, control)?);
        control.room_for((self.entries(&groups) * charges.len()) as u64)?;
        let mut tables = AHashMap::new();
        let mut lookup = |group: &[usize], charge: Charge| {
            let tokens = pivot.iter().chain(group).copied().collect_vec();
            let key = (tokens.iter().map(|&token| kinds[token]).collect_vec(), charge);
            if !tables.contains_key(&key) {
                if level >= FIRST_SLOW_LEVEL {
                    control.report(Progress { position: "building tables".into(), ..control.progress() });
                }
                let table = match sliding {
                    Some(board) => Some(board.table(abstraction, &key.0, control)?),
                    None => PatternDatabase::build(abstraction, &key.0, charge, control)?,
                };
                tables.insert(key.clone(), table.map(Arc::new));
            }
            Ok(tables[&key].clone().map(|table| Lookup { table, tokens }))
        };
        let mut lookups = |groups: &[Vec<usize>], charge| -> Result<Vec<Lookup>, Stop> {
            groups.iter().filter_map(|group| lookup(group, charge).transpose()).collect()
        };

        let mut of = |charge| if charges.contains(&charge) { lookups(&groups, charge) } else { Ok(Vec::new()) };
        let (mut added, mut whole) = (of(Charge::Own)?, of(Charge::All)?);
        let added_mean: f64 = added.iter().map(|lookup| lookup.table.mean).sum();
        let whole_mean = whole.iter().map(|lookup| lookup.table.mean).fold(0.0, f64::max);
        let is_unpaid = |step: &AbstractMove| step.cost > 0 && step.payer == Payer::Nobody;
        let needs_whole = !abstraction.moves_singly || abstraction.moves.iter().any(is_unpaid);
        let charges = match level {
            _ if self.sliding.is_some() => vec![Charge::Own],
            0 if needs_whole => vec![Charge::Own, Charge::All],
            0 => vec![Charge::Own],
            _ if added_mean < OUTCLASSED * whole_mean => vec![Charge::All],
            _ if whole_mean < OUTCLASSED * added_mean => vec![Charge::Own],
            _ => charges.to_vec(),
        };
        if level == 0 && needs_whole && abstraction.pivot.is_some_and(|pivot| abstraction.kinds[pivot].has_goal()) {
            whole = lookups(&[Vec::new()], Charge::All)?;
        }
        added.retain(|lookup| lookup.table.mean > 0.0 || lookup.table.live < lookup.table.distances.len());

        let work = |table: &PatternDatabase| table.work as f64 / table.live.max(1) as f64;
        let steps = tables.values().flatten().map(|table| work(table)).fold(USUAL_STEPS, f64::max);

        let mut sums = vec![added];
        sums.extend(whole.into_iter().map(|lookup| vec![lookup]));
        sums.retain(|lookups| !lookups.is_empty());
        let tables = || sums.iter().flatten().map(|lookup| &lookup.table);
        let fill = tables().map(|table| table.live as f64).sum::<f64>()
            / tables().map(|table| table.distances.len() as f64).sum::<f64>().max(1.0);
        let next = self.next(level, &groups).map(|(level, entries)| {
            let entries = entries * charges.len();
            let dearness = fill.max(LEAST_FILL)
                * (steps / USUAL_STEPS)
                * if entries > MODEST_BYTES { IMMODEST_PRICE } else { 1.0 }
                * if self.sliding.is_some() { SLIDING_PRICE } else { 1.0 };
            let for_moves = ENTRIES_FOR_A_MOVE * groups.len() * abstraction.moves.len();
            (level, (entries as f64 * dearness) as u64 + for_moves as u64)
        });
        let regrouped = regroupings(&kinds, &sums);
        sums.extend(regrouped);
        Ok(PdbCollection { sums, charges, is_sliding: sliding.is_some(), next })
    }

    /// Measured only where that costs no more than the level's tables.
    fn affinity(&self, level: usize, control: &Control) -> Result<Option<&Affinity>, Stop> {
        // Every two kinds get a table.
        const MOST_KINDS: usize = 64;
        if self.abstraction.kinds.len() > MOST_KINDS
            || level == 0
            || Affinity::price(&self.abstraction)
                > ENTRIES[level] * if self.sliding.is_some() { 2 * SLIDING_PRICE as usize } else { 2 }
        {
            return Ok(None);
        }
        if self.affinity.get().is_none() {
            let affinity = Affinity::measure(&self.abstraction, control)?;
            self.affinity.get_or_init(|| affinity);
        }
        Ok(self.affinity.get())
    }

    /// The next level at which the groups are larger, and their entries.
    fn next(&self, level: usize, groups: &[Vec<usize>]) -> Option<(usize, usize)> {
        let largest = |groups: &[Vec<usize>]| groups.iter().map(Vec::len).max();
        (level + 1..ENTRIES.len()).find_map(|level| {
            let larger = selection::groups(&self.abstraction, self.room(level), None);
            (largest(&larger) > largest(groups)).then(|| (level, self.entries(&larger)))
        })
    }

    /// The places of the pivot that a table tells apart.
    fn pivot_places(&self) -> usize {
        self.abstraction
            .pivot
            .filter(|_| self.sliding.is_none())
            .map_or(1, |pivot| self.abstraction.kinds[pivot].places())
    }

    /// How many arrangements the other tokens of a table may have.
    fn room(&self, level: usize) -> usize {
        ENTRIES[level] / self.pivot_places()
    }

    fn entries(&self, groups: &[Vec<usize>]) -> usize {
        let kinds = &self.abstraction.kinds;
        let of_token = self.abstraction.token_kinds();
        let patterns = groups.iter().map(|group| group.iter().map(|&token| of_token[token]).collect_vec());
        let sizes =
            patterns.unique().map(|pattern| pattern.iter().map(|&kind| kinds[kind].places()).product::<usize>());
        self.pivot_places() * sizes.sum::<usize>()
    }

    /// Adds to the pooled effort, and gives the total.
    pub fn pool(&self, effort: u64) -> u64 {
        self.effort.fetch_add(effort, Relaxed) + effort
    }
}

/// The same sums with identical tokens dealt to the tables in other ways, which costs no new table.
fn regroupings(kinds: &[usize], sums: &[Vec<Lookup>]) -> Vec<Vec<Lookup>> {
    // Each costs a look-up in every table, for every state.
    const MOST_TURNS: usize = 4;
    let turned = |token: usize, turn: usize| {
        let (first, end) =
            (kinds.partition_point(|&kind| kind < kinds[token]), kinds.partition_point(|&kind| kind <= kinds[token]));
        first + (token - first + turn) % (end - first)
    };
    let key = |sum: &[Lookup]| {
        sum.iter().map(|lookup| lookup.tokens.iter().copied().sorted().collect_vec()).sorted().collect_vec()
    };
    let mut regrouped = Vec::new();
    for sum in sums {
        let turn = |turn| {
            let tokens = |lookup: &Lookup| lookup.tokens.iter().map(|&token| turned(token, turn)).collect();
            sum.iter().map(|lookup| Lookup { table: lookup.table.clone(), tokens: tokens(lookup) }).collect_vec()
        };
        regrouped.extend((0..=MOST_TURNS).map(turn).unique_by(|sum| key(sum)).skip(1));
    }
    regrouped
}
