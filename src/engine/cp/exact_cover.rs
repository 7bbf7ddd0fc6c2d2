//! Algorithm X for exact cover (Knuth, "Dancing Links", 2000), on bitsets and with a fixed order of items.
//!
//! An *item* is an exactly-one group, and its *options* are its literals. One row of bits holds, item after item, a
//! marker for the item and then the options that no earlier item has. Choosing an option clears its items' markers and
//! every option that it excludes, so the first bit left is the marker of the next item to fill, and the bits after it
//! are its branches.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::cover_count::{AlignedCover, CoverCount};
use super::{Branch, Fork, Propagation, Tree};
use crate::analysis::places;
use crate::control::Control;
use crate::encode::domains::{Lit, Network, Quota, Values};
use crate::technique::Technique;
use crate::util::Lists;

/// The table of exclusions grows with the square of this.
const MOST_BITS: usize = 1 << 14;

/// The groups of a network that is an exact cover, before its items have an order.
pub(super) struct CoverProblem {
    pub items: Vec<Vec<Lit>>,
    pub at_most_one: Vec<Vec<Lit>>,
}

struct CoverMatrix<'n> {
    root: Propagation<'n>,
    words: usize,
    /// For each bit that is an option, the row of bits that choosing it leaves.
    keeps: Vec<u64>,
    /// For each bit that is a marker, the bit of the next marker.
    ends: Vec<u32>,
    /// For each bit, its option; `Lit::TRUE` for a marker.
    options: Vec<Lit>,
    bits: Vec<Option<u32>>,
    aligned: OnceLock<Arc<AlignedCover>>,
}

#[derive(Clone)]
pub struct ExactCover<'n> {
    table: Arc<CoverMatrix<'n>>,
    /// A row of bits for each level. The words before a level's marker are stale.
    rows: Vec<u64>,
    /// For each level, the option that led to it and its first bit, which is past the end at a solution.
    levels: Vec<(Branch, u32)>,
    work: u64,
}

impl CoverProblem {
    pub fn of(root: &Propagation) -> Option<Self> {
        let network = root.network();
        let is_open = |&boolean: &usize| root.value(Lit::positive(boolean)).is_none();
        let open = (0..network.booleans()).filter(is_open).collect_vec();
        if !network.globals.is_empty() || open.last().is_none_or(|&last| last >= network.visible) {
            return None;
        }
        let (mut items, mut at_most_one) = (Vec::new(), Vec::new());
        for (quota, lits) in root.open_groups() {
            match (quota, &lits[..]) {
                (Quota::ExactlyOne, _) => items.push(lits),
                (Quota::AtMostOne, _) => at_most_one.push(lits),
                (Quota::AtLeastOne, &[a, b]) => at_most_one.push(vec![!a, !b]),
                (Quota::AtLeastOne, _) => return None,
            }
        }
        let marks = |groups: &[Vec<Lit>]| {
            let mut marks = vec![false; 2 * network.booleans()];
            groups.iter().flatten().for_each(|lit| marks[lit.index()] = true);
            marks
        };
        let (in_item, in_other) = (marks(&items), marks(&at_most_one));
        // A Boolean is an item of its own unless it occurs one way only, and so in an item.
        for lit in open.into_iter().map(Lit::positive) {
            let stands_for_both =
                |lit: Lit| in_item[lit.index()] && !in_item[(!lit).index()] && !in_other[(!lit).index()];
            if !stands_for_both(lit) && !stands_for_both(!lit) {
                items.push(vec![lit, !lit]);
            }
        }
        (items.len() + items.iter().flatten().unique().count() <= MOST_BITS).then_some(Self { items, at_most_one })
    }

    /// Orders worth trying: as the items stand, and across the board along each of its lines.
    fn orders(&self, network: &Network) -> Vec<Vec<usize>> {
        let places = places::located(network.model, places::on_the_board);
        let sweeps = network.model.tiling().headings().iter().filter(|heading| heading.is_straight).map(|heading| {
            let first_cells = places.iter().map(|own| own.iter().copied().map(heading.key).min()).collect_vec();
            let mut keys = vec![None; network.booleans()];
            network.all_atoms().for_each(|(atom, var, _)| keys[atom.boolean()] = first_cells[var.index()]);
            let last_start = |&item: &usize| self.items[item].iter().map(|lit| keys[lit.boolean()]).max();
            (0..self.items.len()).sorted_by_cached_key(last_start).collect()
        });
        sweeps.chain([(0..self.items.len()).collect()]).unique().collect()
    }

    fn table<'n>(&self, root: &Propagation<'n>, order: &[usize]) -> CoverMatrix<'n> {
        let mut bits = vec![None; 2 * root.network().booleans()];
        let (mut options, mut ends) = (Vec::new(), Vec::new());
        let mut groups = Lists::default();
        for item in order.iter().map(|&item| &self.items[item]) {
            let marker = options.len() as u32;
            options.push(Lit::TRUE);
            for &lit in item {
                bits[lit.index()].get_or_insert_with(|| {
                    options.push(lit);
                    options.len() as u32 - 1
                });
            }
            ends.resize(options.len(), options.len() as u32);
            groups.push(item.iter().filter_map(|lit| bits[lit.index()]).chain([marker]));
        }
        self.at_most_one.iter().for_each(|lits| groups.push(lits.iter().filter_map(|lit| bits[lit.index()])));
        let words = options.len().div_ceil(64);
        let mut keeps = vec![u64::MAX; options.len() * words];
        for group in groups.iter() {
            let masks = group.iter().map(|&bit| (bit as usize / 64, 1u64 << (bit % 64))).into_grouping_map().sum();
            for &bit in group {
                masks.iter().for_each(|(word, mask)| keeps[bit as usize * words + word] &= !mask);
            }
        }
        CoverMatrix { root: root.clone(), words, keeps, ends, options, bits, aligned: OnceLock::new() }
    }
}

impl<'n> ExactCover<'n> {
    /// The tree in each promising order of items; none if what `root` leaves open is no exact cover, or too large.
    pub fn candidates(root: &Propagation<'n>, control: &Control) -> Vec<Self> {
        let Some(problem) = control.attempt(Technique::ExactCover, || CoverProblem::of(root)) else {
            return Vec::new();
        };
        let bits = MOST_BITS.min(problem.items.iter().map(|item| item.len() + 1).sum()) as u64;
        let affordable = |_: &Vec<usize>| control.check().and(control.room_for(bits * bits / 4)).is_ok();
        let orders = problem.orders(root.network()).into_iter().take_while(affordable);
        orders.map(|order| Self::new(problem.table(root, &order))).collect()
    }

    /// The branch that makes a literal of an exactly-one group true; `None` if it is false at the root.
    pub fn choice_of(&self, lit: Lit) -> Option<Branch> {
        self.table.bits[lit.index()]
    }

    fn new(table: CoverMatrix<'n>) -> Self {
        let mut rows = vec![0; table.words];
        (0..table.options.len()).for_each(|bit| rows[bit / 64] |= 1 << (bit % 64));
        Self { table: Arc::new(table), rows, levels: vec![(0, 0)], work: 0 }
    }
}

/// The bits of `word` that lie before `end`, given that it is word number `at`.
#[inline]
fn before(word: u64, at: usize, end: usize) -> u64 {
    if end >= 64 * (at + 1) { word } else { word & ((1 << (end % 64)) - 1) }
}

impl Tree for ExactCover<'_> {
    #[inline]
    fn expand(&mut self, choices: &mut Vec<Branch>) -> Fork {
        let (table, depth) = (&*self.table, self.levels.len() - 1);
        let marker = self.levels[depth].1 as usize;
        let Some(&end) = table.ends.get(marker) else { return Fork::Solution };
        let row = &self.rows[depth * table.words..];
        for at in (marker / 64..(end as usize).div_ceil(64)).rev() {
            let mut word = before(row[at], at, end as usize);
            if at == marker / 64 {
                word &= word - 1;
            }
            while word != 0 {
                let bit = word.ilog2();
                choices.push(64 * at as u32 + bit);
                word ^= 1 << bit;
            }
        }
        Fork::Visible
    }

    #[inline]
    fn enter(&mut self, choice: Branch) -> bool {
        let (table, depth) = (&*self.table, self.levels.len() - 1);
        let words = table.words;
        if self.rows.len() < (depth + 2) * words {
            self.rows.resize((depth + 2) * words, 0);
        }
        let (row, next) = self.rows[depth * words..(depth + 2) * words].split_at_mut(words);
        let keeps = &table.keeps[choice as usize * words..][..words];
        self.work += 2;
        let Some(first) = (self.levels[depth].1 as usize / 64..words).find(|&at| row[at] & keeps[at] != 0) else {
            self.levels.push((choice, u32::MAX));
            return true;
        };
        let word = row[first] & keeps[first];
        let marker = 64 * first + word.trailing_zeros() as usize;
        let end = table.ends[marker] as usize;
        // Most branches die here, before the rest of the row is worked out.
        if before(word & (word - 1), first, end) == 0
            && (first + 1..end.div_ceil(64)).all(|at| before(row[at] & keeps[at], at, end) == 0)
        {
            return false;
        }
        for ((next, word), keep) in next[first..].iter_mut().zip(&row[first..]).zip(&keeps[first..]) {
            *next = word & keep;
        }
        self.work += 1 + (words - first) as u64 / 8;
        self.levels.push((choice, marker as u32));
        true
    }

    #[inline]
    fn leave(&mut self) {
        self.levels.pop();
    }

    fn values(&self) -> Values {
        let CoverMatrix { root, options, bits, .. } = &*self.table;
        let mut is_chosen = vec![false; bits.len()];
        self.levels[1..].iter().for_each(|&(choice, _)| is_chosen[options[choice as usize].index()] = true);
        root.network().values(|atom| match (root.value(atom), bits[atom.index()]) {
            (Some(value), _) => value,
            (None, Some(_)) => is_chosen[atom.index()],
            (None, None) => !is_chosen[(!atom).index()],
        })
    }

    fn multiplicity(&self) -> &[u32] {
        &[]
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn bulk_count(&self) -> Option<CoverCount> {
        let (table, depth) = (&*self.table, self.levels.len() - 1);
        let aligned = table.aligned.get_or_init(|| {
            let items = [0].iter().chain(&table.ends).dedup().map(|&end| end as usize).tuple_windows();
            let keeps = |option: usize| &table.keeps[option * table.words..][..table.words];
            Arc::new(AlignedCover::new(items.map(|(marker, end)| marker..end), keeps))
        });
        let (row, stale) = (&self.rows[depth * table.words..][..table.words], self.levels[depth].1 as usize / 64);
        Some(CoverCount::new(
            aligned.clone(),
            row.iter().enumerate().map(|(at, &word)| if at < stale { 0 } else { word }),
        ))
    }

    fn describe(&self, choice: Branch) -> String {
        self.table.root.network().describe(self.table.options[choice as usize])
    }
}
