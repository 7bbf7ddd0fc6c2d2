//! Disjoint action landmarks (Karpas and Domshlak, "Cost-Optimal Planning with Landmarks", 2009). A bound for puzzles
//! that use things up: parts of the goal that no one move can mend together each need their own.
//!
//! Only moves that are still possible count. A move is gone for good once a Boolean that it needs has changed and no
//! move changes it back, or once the moves that are left cannot bring the walker to it and from it to the goal. A part
//! of the goal with no move left is a dead end.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::control::Stop;
use crate::encode::packed::{Condition, Field, FieldId, MaskClause, MoveRule, Packed, SuccessorGenerator, Test, Write};
use crate::technique::Technique;
use crate::util::ones;

/// A set of parts of the goal, or of the walker's places.
type BitSet = u128;
const MOST: usize = BitSet::BITS as usize;

/// Rules that look alike from here.
struct Chance {
    from: u8,
    to: u8,
    mends: BitSet,
}

pub struct Landmarks {
    /// Each with the least cost of a move that mends it.
    parts: Vec<(MaskClause, u64)>,
    chances: Vec<Chance>,
    successor_generator: SuccessorGenerator,
    /// A field that every move tests for one value, and the values that a goal may have.
    walker: Option<(Field, BitSet)>,
}

impl Landmarks {
    /// `None` unless something is used up or the goal has clauses, which tables cannot see.
    pub fn new(packed: &Packed) -> Result<Option<Self>, Stop> {
        let Packed { layout, goal, rules, control, .. } = packed;
        // For each Boolean, whether some move may set it to 0, and to 1.
        let mut may_become = vec![[false; 2]; layout.fields.len()];
        for &(field, write) in rules.iter().flat_map(|rule| &rule.writes) {
            (0..2).for_each(|value| {
                may_become[field][value] |= !matches!(write, Write::Const(own) if own != value as u32)
            });
        }
        let perishable = |test: &Test| {
            let value = test.values.only().filter(|_| layout.fields[test.field].size == 2)?;
            (!may_become[test.field][value as usize]).then_some((test.field, value))
        };
        let uses_up = rules.iter().flat_map(|rule| &rule.guard.tests).any(|test| perishable(test).is_some());
        let parts = goal.clauses.iter().map(Vec::as_slice).chain(goal.tests.chunks(1)).take(MOST).collect_vec();
        if parts.is_empty() || !uses_up && goal.clauses.is_empty() || !control.fires(Technique::Landmarks) {
            return Ok(None);
        }

        let place_after = |rule: &MoveRule, field| match rule.write_to(field) {
            Some(Write::Const(value)) => Some(value),
            Some(_) => None,
            None => rule.guard.value_of(field),
        };
        let walks = |&field: &FieldId| {
            (3..=MOST as u32).contains(&layout.fields[field].size)
                && rules.iter().all(|rule| rule.guard.value_of(field).and(place_after(rule, field)).is_some())
        };
        let walker = (0..layout.fields.len()).filter(walks).max_by_key(|&field| layout.fields[field].size);
        let mut readers = vec![Vec::new(); layout.fields.len()];
        for (part, tests) in parts.iter().enumerate() {
            tests.iter().for_each(|test| readers[test.field].push((part, &test.values)));
        }
        let mut costs = vec![u64::MAX; parts.len()];
        let mut alike = BTreeSet::new();
        for rule in rules {
            control.check()?;
            let mut mends = 0;
            for &(field, write) in &rule.writes {
                for &(part, values) in &readers[field] {
                    if !matches!(write, Write::Const(value) if !values.contains(value)) {
                        mends |= 1 << part;
                        costs[part] = costs[part].min(rule.least_cost);
                    }
                }
            }
            let ends = walker.and_then(|field| rule.guard.value_of(field).zip(place_after(rule, field)));
            let needs = rule.guard.tests.iter().filter_map(perishable).collect_vec();
            alike.insert((ends.unwrap_or_default(), needs, mends));
        }
        let guard = |needs: &[(FieldId, u32)]| {
            let tests = needs.iter().map(|&(field, value)| Test::is(field, value)).collect();
            Condition { tests, ..Condition::default() }
        };
        let guards = alike.iter().map(|(_, needs, _)| guard(needs)).collect_vec();
        let homes =
            |field| goal.allowed(field).map_or(BitSet::MAX, |values| values.iter().map(|value| 1 << value).sum());
        let chances = alike.iter().map(|&((from, to), _, mends)| Chance { from: from as u8, to: to as u8, mends });
        Ok(Some(Self {
            parts: parts.iter().map(|tests| MaskClause::new(layout, tests)).zip(costs).collect(),
            chances: chances.collect(),
            successor_generator: SuccessorGenerator::new(layout, &guards.iter().collect_vec(), control),
            walker: walker.map(|field| (layout.fields[field], homes(field))),
        }))
    }

    /// `None` at a dead end. `left` is scratch.
    pub fn of(&self, state: &[u64], left: &mut Vec<u32>) -> Option<u64> {
        let misses =
            self.parts.iter().enumerate().map(|(part, (clause, _))| BitSet::from(!clause.holds(state)) << part);
        let unmet = misses.fold(0, |all, one| all | one);
        if unmet == 0 {
            return Some(0);
        }
        self.successor_generator.sift(state, left);
        let chances = || left.iter().map(|&at| &self.chances[at as usize]);
        let useful = match self.walker {
            Some((field, homes)) => {
                let mut onward = [0; MOST];
                chances().for_each(|chance| onward[chance.from as usize % MOST] |= 1 << chance.to);
                useful_places(&onward, field.get(state), homes)
            }
            None => 1,
        };

        // For each part, those that one move could mend with it.
        let mut together = [0; MOST];
        for chance in chances().filter(|chance| useful >> chance.from & useful >> chance.to & 1 == 1) {
            let mends = chance.mends & unmet;
            ones(mends).for_each(|part| together[part] |= mends);
        }
        if ones(unmet).any(|part| together[part] == 0) {
            return None;
        }
        let (mut open, mut bound) = (unmet, 0_u64);
        while let Some(part) = ones(open).min_by_key(|&part| (together[part] & open).count_ones()) {
            open &= !together[part];
            bound = bound.saturating_add(self.parts[part].1);
        }
        Some(bound)
    }
}

/// The places on some way from `place` to one of `homes`.
fn useful_places(onward: &[BitSet; MOST], place: u32, homes: BitSet) -> BitSet {
    let (mut reached, mut newest) = (0, 1 << place);
    while newest != 0 {
        reached |= newest;
        newest = ones(newest).fold(0, |all, place| all | onward[place]) & !reached;
    }
    let mut useful = reached & homes;
    loop {
        let before = useful;
        ones(reached & !useful).for_each(|place| useful |= BitSet::from(onward[place] & useful != 0) << place);
        if useful == before {
            return useful;
        }
    }
}
