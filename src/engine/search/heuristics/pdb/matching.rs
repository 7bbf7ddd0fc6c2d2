//! A bound for identical tokens that must fill as many homes: the cheapest way to give each its own (Junghanns and
//! Schaeffer, 2001), by the Hungarian method (Kuhn, 1955).
//!
//! One state differs little from the last, so the last matching is mended and not made anew.

use itertools::Itertools;

use super::abstraction::{Abstraction, Place};
use super::database::{Charge, DEAD_END, PatternDatabase};
use crate::control::{Control, Stop};

/// The cost of a home that cannot be reached. It is more than all the others can come to.
const NEVER: i32 = 1 << 20;

pub struct Matching {
    /// Of the kind's tokens, and of the pivot.
    tokens: std::ops::Range<usize>,
    pivot: Option<usize>,
    places: usize,
    /// For each place of the pivot and each of a token, a place in `costs`.
    rows: Vec<u32>,
    /// Each has a distance for every home.
    costs: Vec<Box<[i32]>>,
}

/// A cheapest matching, and the potentials that prove it so. Each list has an entry for each home.
#[derive(Default)]
pub struct Assignment {
    /// The row of the token that has the home.
    holders: Vec<Option<u32>>,
    home_potentials: Vec<i32>,
    holder_potentials: Vec<i32>,
    wanted: Vec<u32>,
    slack: Vec<(i32, usize, bool)>,
}

impl Matching {
    /// The kinds that have a matching, each with how many entries that takes to build.
    pub fn candidates(abstraction: &Abstraction) -> impl Iterator<Item = (usize, usize)> {
        let pivot_places = abstraction.pivot.map_or(1, |pivot| abstraction.kinds[pivot].places());
        abstraction.kinds.iter().enumerate().filter_map(move |(number, kind)| {
            let [homes] = &kind.goals[..] else { return None };
            let fills = kind.copies > 1 && homes.iter().filter(|&&is_home| is_home).count() == kind.copies;
            fills.then_some((number, kind.copies * kind.places() * pivot_places))
        })
    }

    pub fn new(abstraction: &Abstraction, kind: usize, control: &Control) -> Result<Option<Self>, Stop> {
        let (of_token, own) = (abstraction.token_kinds(), &abstraction.kinds[kind]);
        let pattern = [kind].into_iter().chain(abstraction.pivot).collect_vec();
        let mut tables = Vec::new();
        for home in own.goals[0].iter().positions(|&is_home| is_home) {
            let is_home = |index: u32| index as usize % own.places() == home;
            let Some(table) = PatternDatabase::build_towards(abstraction, &pattern, Charge::Own, is_home, control)?
            else {
                return Ok(None);
            };
            tables.push(table.distances);
        }
        let mut costs = indexmap::IndexSet::<Box<[i32]>, ahash::RandomState>::default();
        let mut row = Vec::new();
        let rows = (0..tables[0].len()).map(|index| {
            row.clear();
            row.extend(tables.iter().map(|table| if table[index] == DEAD_END { NEVER } else { table[index].into() }));
            costs.get_index_of(&row[..]).unwrap_or_else(|| costs.insert_full(row[..].into()).0) as u32
        });
        let (rows, first) = (rows.collect(), of_token.partition_point(|&other| other < kind));
        let pivot = of_token.iter().position(|&other| Some(other) == abstraction.pivot);
        Ok(Some(Self {
            tokens: first..first + own.copies,
            pivot,
            places: own.places(),
            rows,
            costs: costs.into_iter().collect(),
        }))
    }

    /// In units; `None` at a dead end.
    pub fn of(&self, places: &[Place], assignment: &mut Assignment) -> Option<u32> {
        let homes = self.tokens.len();
        // Potentials drift from one state to the next.
        if assignment.holders.len() != homes || assignment.home_potentials.iter().any(|it| it.abs() > 1 << 28) {
            let zeros = vec![0; homes];
            *assignment = Assignment {
                holders: vec![None; homes],
                home_potentials: zeros.clone(),
                holder_potentials: zeros,
                ..Assignment::default()
            };
        }
        let Assignment { holders, wanted, .. } = assignment;
        let first = self.pivot.map_or(0, |pivot| usize::from(places[pivot]) * self.places);
        wanted.clear();
        wanted.extend(places[self.tokens.clone()].iter().map(|&place| self.rows[first + usize::from(place)]));
        for holder in holders {
            *holder = wanted.iter().position(|&row| Some(row) == *holder).map(|at| wanted.swap_remove(at));
        }
        while let Some(row) = assignment.wanted.pop() {
            self.augment(row, assignment);
        }
        let costs = assignment.holders.iter().flatten().enumerate().map(|(home, &row)| self.costs[row as usize][home]);
        Some(costs.sum::<i32>()).filter(|&total| total < NEVER).map(|total| total as u32)
    }

    /// Gives a token a home, along the shortest path of tokens that change theirs.
    fn augment(
        &self,
        row: u32,
        Assignment { holders, home_potentials, holder_potentials, slack, .. }: &mut Assignment,
    ) {
        const NEWCOMER: usize = usize::MAX;
        // For each home: the length of the best path, the home before it there, and whether that is final.
        slack.clear();
        slack.resize(holders.len(), (i32::MAX, NEWCOMER, false));
        let (mut last, mut last_row, mut offset) = (NEWCOMER, row, 0);
        let (end, length) = loop {
            let mut nearest = (i32::MAX, 0);
            for (home, ((entry, cost), potential)) in
                slack.iter_mut().zip(&self.costs[last_row as usize]).zip(&*home_potentials).enumerate()
            {
                if !entry.2 {
                    if offset + cost - potential < entry.0 {
                        (entry.0, entry.1) = (offset + cost - potential, last);
                    }
                    nearest = nearest.min((entry.0, home));
                }
            }
            let (length, home) = nearest;
            let Some(holder) = holders[home] else { break (home, length) };
            (slack[home].2, last, last_row, offset) = (true, home, holder, length - holder_potentials[home]);
        };
        for (potential, &(own, _, is_final)) in home_potentials.iter_mut().zip(&*slack) {
            *potential += if is_final { own - length } else { 0 };
        }
        let mut home = end;
        while home != NEWCOMER {
            holders[home] = holders.get(slack[home].1).copied().unwrap_or(Some(row));
            home = slack[home].1;
        }
        for (home, holder) in holders.iter().enumerate() {
            holder_potentials[home] = holder.map_or(0, |row| self.costs[row as usize][home] - home_potentials[home]);
        }
    }
}
