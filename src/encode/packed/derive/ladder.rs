//! Ever larger sets of pattern databases for one sketch, each built when some search has earned it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ahash::AHashMap;
use itertools::Itertools;

use super::partition::{self, Affinity};
use super::pattern::{Charge, DEAD_END, Table};
use super::pruning::Pruning;
use super::shuffle::Shuffle;
use super::sketch::{Place, Sketch};
use crate::control::{Control, Progress, Stop};
use crate::technique::Switches;

/// The most entries in one table, rung by rung. On the first, each token has a table to itself.
const ENTRIES: [usize; 6] = [0, 1 << 13, 1 << 16, 1 << 20, 1 << 24, 1 << 28];
/// Tables of more bytes than this in all must be earned many times over.
const MODEST_BYTES: usize = 1 << 28;
/// How many sketches are remembered.
const KEPT: usize = 4;

/// The ladders of the last few puzzles.
#[derive(Default)]
pub struct Ladders(Mutex<Vec<Arc<Ladder>>>);

impl Ladders {
    pub(super) fn of(&self, sketch: Sketch, control: &Control) -> Arc<Ladder> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let ladder =
            match kept.iter().position(|ladder| ladder.sketch == sketch && ladder.switches == control.switches()) {
                Some(at) => kept.remove(at),
                None => Arc::new(Ladder::new(sketch, control)),
            };
        kept.truncate(KEPT - 1);
        kept.insert(0, ladder.clone());
        ladder
    }
}

/// Everything here follows from the sketch and the switches alone, so it does not matter which run worked it out.
pub struct Ladder {
    pub sketch: Sketch,
    switches: Switches,
    rungs: [OnceLock<Arc<Rung>>; ENTRIES.len()],
    affinity: OnceLock<Affinity>,
    pub shuffle: Option<Shuffle>,
    /// For short searches and for long ones.
    pub prunings: [OnceLock<Pruning>; 2],
    /// The work of all the runs that pool theirs, and whether one of them is building a rung.
    pub effort: AtomicU64,
    pub is_building: AtomicBool,
}

/// A table, and the tokens to look up in it.
#[derive(Clone)]
pub struct Lookup {
    pub table: Arc<Table>,
    pub tokens: Vec<usize>,
}

pub struct Rung {
    /// The estimate is the greatest of these sums.
    pub sums: Vec<Vec<Lookup>>,
    charges: Vec<Charge>,
    /// The next rung that differs, and about how many entries it takes to build.
    pub next: Option<(usize, u64)>,
}

impl Rung {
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

impl Ladder {
    fn new(sketch: Sketch, control: &Control) -> Self {
        let (rungs, affinity, prunings, effort, is_building) = Default::default();
        Self {
            shuffle: Shuffle::of(&sketch, control),
            switches: control.switches(),
            sketch,
            rungs,
            affinity,
            prunings,
            effort,
            is_building,
        }
    }

    pub fn first(&self, control: &Control) -> Result<Arc<Rung>, Stop> {
        self.rung(0, &[Charge::Own], control)
    }

    pub fn above(&self, rung: &Rung, control: &Control) -> Result<Option<Arc<Rung>>, Stop> {
        rung.next.map(|(height, _)| self.rung(height, &rung.charges, control)).transpose()
    }

    pub fn is_built(&self, height: usize) -> bool {
        self.rungs[height].get().is_some()
    }

    /// Two runs may build the same rung at once: to wait for the other could block the thread that it needs.
    fn rung(&self, height: usize, charges: &[Charge], control: &Control) -> Result<Arc<Rung>, Stop> {
        if let Some(rung) = self.rungs[height].get() {
            return Ok(rung.clone());
        }
        let rung = self.build(height, charges, control)?;
        Ok(self.rungs[height].get_or_init(|| Arc::new(rung)).clone())
    }

    fn build(&self, height: usize, charges: &[Charge], control: &Control) -> Result<Rung, Stop> {
        let sketch = &self.sketch;
        let kinds = sketch.token_kinds();
        let pivot = sketch.pivot.and_then(|pivot| kinds.iter().position(|&kind| kind == pivot));
        let groups = partition::groups(sketch, ENTRIES[height], self.affinity(height, control)?);
        control.room_for((self.entries(&groups) * charges.len()) as u64)?;
        let mut tables = AHashMap::new();
        let mut lookup = |group: &[usize], charge: Charge| {
            let tokens = pivot.iter().chain(group).copied().collect_vec();
            let key = (tokens.iter().map(|&token| kinds[token]).collect_vec(), charge);
            if !tables.contains_key(&key) {
                if height > 2 {
                    control.report(Progress { position: "building tables".into(), ..control.progress() });
                }
                tables.insert(key.clone(), Table::build(sketch, &key.0, charge, control)?.map(Arc::new));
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
        let is_unpaid = |step: &super::sketch::Move| step.cost > 0 && step.payer == super::sketch::Payer::Nobody;
        let needs_whole = !sketch.moves_singly || sketch.moves.iter().any(is_unpaid);
        let charges = match height {
            0 if needs_whole => vec![Charge::Own, Charge::All],
            0 => vec![Charge::Own],
            _ if added_mean < 0.75 * whole_mean => vec![Charge::All],
            _ if whole_mean < 0.75 * added_mean => vec![Charge::Own],
            _ => charges.to_vec(),
        };
        if height == 0 && needs_whole && sketch.pivot.is_some_and(|pivot| sketch.kinds[pivot].has_goal()) {
            whole = lookups(&[Vec::new()], Charge::All)?;
        }
        added.retain(|lookup| lookup.table.mean > 0.0 || lookup.table.live < lookup.table.distances.len());

        let mut sums = vec![added];
        sums.extend(whole.into_iter().map(|lookup| vec![lookup]));
        sums.retain(|lookups| !lookups.is_empty());
        let tables = || sums.iter().flatten().map(|lookup| &lookup.table);
        let fill = tables().map(|table| table.live as f64).sum::<f64>()
            / tables().map(|table| table.distances.len() as f64).sum::<f64>().max(1.0);
        let next = self.next(height, &groups).map(|(height, entries)| {
            let entries = entries * charges.len();
            let dearness = if entries > MODEST_BYTES { 32.0 } else { fill.max(0.1) };
            (height, (entries as f64 * dearness) as u64 + (8 * groups.len() * sketch.moves.len()) as u64)
        });
        let regrouped = regroupings(&kinds, &sums);
        sums.extend(regrouped);
        Ok(Rung { sums, charges, next })
    }

    /// Measured only where that costs no more than the rung's tables.
    fn affinity(&self, height: usize, control: &Control) -> Result<Option<&Affinity>, Stop> {
        const MOST_KINDS: usize = 64;
        if self.sketch.kinds.len() > MOST_KINDS || height == 0 || Affinity::price(&self.sketch) > 2 * ENTRIES[height] {
            return Ok(None);
        }
        if self.affinity.get().is_none() {
            let affinity = Affinity::measure(&self.sketch, control)?;
            self.affinity.get_or_init(|| affinity);
        }
        Ok(self.affinity.get())
    }

    /// The next height at which the groups are larger, and their entries.
    fn next(&self, height: usize, groups: &[Vec<usize>]) -> Option<(usize, usize)> {
        let largest = |groups: &[Vec<usize>]| groups.iter().map(Vec::len).max();
        (height + 1..ENTRIES.len()).find_map(|height| {
            let larger = partition::groups(&self.sketch, ENTRIES[height], None);
            (largest(&larger) > largest(groups)).then(|| (height, self.entries(&larger)))
        })
    }

    fn entries(&self, groups: &[Vec<usize>]) -> usize {
        let Sketch { kinds, pivot, .. } = &self.sketch;
        let of_token = self.sketch.token_kinds();
        let patterns =
            groups.iter().map(|group| group.iter().map(|&token| of_token[token]).chain(*pivot).collect_vec());
        patterns.unique().map(|pattern| pattern.iter().map(|&kind| kinds[kind].places()).product::<usize>()).sum()
    }

    /// Adds to the pooled effort, and gives the total.
    pub fn pool(&self, effort: u64) -> u64 {
        self.effort.fetch_add(effort, Relaxed) + effort
    }
}

/// The same sums with identical tokens dealt to the tables in other ways, which costs no new table.
fn regroupings(kinds: &[usize], sums: &[Vec<Lookup>]) -> Vec<Vec<Lookup>> {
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
