//! Finds the tokens of a puzzle, and makes its `Abstraction`.

use ahash::AHashMap;
use ahash::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;
use num_integer::Integer;

use super::abstraction::{
    ANYWHERE, AbstractMove, Abstraction, BLOCKED, Claims, Payer, Place, TokenKind, Transition, shifts,
};
use super::groups::Structure;
use super::locator::Locator;
use crate::control::Stop;
use crate::encode::packed::{Condition, FieldId, Home, Meaning, MoveRule, Packed, Write};

/// With more places, even a table of two tokens is large.
const MOST_PLACES: usize = 1024;
/// A value with more copies than this is background.
const MOST_COPIES: usize = 40;
/// The most that rules times places, over all kinds, may come to.
const LARGEST_ABSTRACTION: usize = 40_000_000;
/// The most units that one move costs, so that distances fit a byte.
const MOST_UNITS: u64 = 32;

#[derive(Clone, Copy)]
pub enum TokenSource {
    /// The field's value is the token's place.
    Field(FieldId),
    /// The tokens are wherever a field of the group has the value.
    Crowd { group: usize, value: u32 },
}

/// `None` if there is nothing to draw, or too much.
pub fn find(packed: &Packed) -> Result<Option<(Abstraction, Locator)>, Stop> {
    let places: usize =
        packed.layout.fields.iter().map(|field| field.size as usize).filter(|&size| size <= MOST_PLACES).sum();
    if places.saturating_mul(packed.rules.len()) > LARGEST_ABSTRACTION || packed.rules.is_empty() {
        return Ok(None);
    }
    let mut finder = Finder {
        packed,
        structure: Structure::new(packed),
        sources: Vec::new(),
        claimants: Vec::new(),
        kinds: Vec::new(),
    };
    let is_whole = finder.find_kinds();
    let places: usize = finder.kinds.iter().map(TokenKind::places).sum();
    if finder.kinds.is_empty() || places * packed.rules.len() > LARGEST_ABSTRACTION {
        return Ok(None);
    }
    let locator = Locator::new(packed, &finder.structure, &finder.sources, &finder.kinds);
    Ok(Some((finder.abstraction(is_whole)?, locator)))
}

struct Finder<'a> {
    packed: &'a Packed<'a>,
    structure: Structure,
    sources: Vec<TokenSource>,
    /// For each kind, the places that make each claim.
    claimants: Vec<AHashMap<u32, Vec<usize>>>,
    kinds: Vec<TokenKind>,
}

impl Finder<'_> {
    /// Tells whether the tokens account for every field.
    fn find_kinds(&mut self) -> bool {
        let Packed { model, layout, start, .. } = self.packed;
        let cell = |cell| model.grid.as_ref().and_then(|grid| grid.position_index(cell)).unwrap_or_default() as u32;
        let on_cells = |cells: &[_]| cells.iter().copied().map(cell).collect::<Claims>();
        let mut unclaimed = model.grid.as_ref().map_or(0, |grid| grid.holes.len() as u32);
        let mut fresh = |count: usize| {
            unclaimed += count as u32;
            (unclaimed - count as u32..unclaimed).map(|claim| Claims::from_slice(&[claim])).collect_vec()
        };
        let mut is_told = vec![false; layout.fields.len()];
        let mut found = Vec::new();
        for (index, group) in self
            .structure
            .groups
            .iter()
            .enumerate()
            .filter(|(_, it)| it.fields.len() * it.turns(self.packed) <= MOST_PLACES)
        {
            let claims = |(&field, fresh): (&FieldId, Claims)| match (&layout.meanings[field], group.class) {
                (Meaning::Covered(at), _) => on_cells(&[*at]),
                (Meaning::Variable(var), Some(class)) => {
                    let placements = &model.pieces[class].placements;
                    on_cells(&placements[var.index() - placements[0].var.index()].cells)
                }
                _ => fresh,
            };
            let claims = group.fields.iter().zip(fresh(group.fields.len())).map(claims);
            let claims = claims.flat_map(|claims| std::iter::repeat_n(claims, group.turns(self.packed))).collect_vec();
            let counts = group.fields.iter().map(|&field| layout.fields[field].get(start)).sorted().dedup_with_count();
            let mut counts = counts.collect_vec();
            let all = counts.len();
            let placements = model.pieces.iter().flat_map(|class| &class.placements);
            match layout.meanings[group.fields[0]] {
                // Pieces without a position field leave the cells that they cover looking free.
                Meaning::Covered(_)
                    if placements.clone().any(|own| matches!(layout.homes[own.var.index()], Home::Own(_))) =>
                {
                    continue;
                }
                Meaning::Covered(_) => counts.retain(|&count| count == (1, 0)),
                _ if group.class.is_some() => counts.retain(|&(_, value)| value == 1),
                _ if layout.fields[group.fields[0]].size == 2 => {
                    counts = counts.into_iter().min().into_iter().collect()
                }
                _ if layout.fields[group.fields[0]].size as usize > MOST_PLACES => continue,
                _ => {}
            }
            counts.retain(|&(copies, _)| copies <= MOST_COPIES);
            if counts.is_empty() {
                continue;
            }
            let is_told_in_full =
                counts.len() == all || matches!(layout.meanings[group.fields[0]], Meaning::Covered(_));
            let turning = group.orientation.iter().flat_map(|orientation| &orientation.fields);
            group.fields.iter().chain(turning).for_each(|&field| is_told[field] = true);
            for (copies, value) in counts {
                found.push((TokenSource::Crowd { group: index, value }, copies, claims.clone(), is_told_in_full));
            }
        }
        let apart = self.structure.apart.iter().map(|fields| (fields, fresh(MOST_PLACES))).collect_vec();
        for (field, meaning) in layout.meanings.iter().enumerate() {
            let size = layout.fields[field].size;
            let is_pointer = self.structure.pointers.iter().any(|pointer| pointer.contains(&field));
            if !is_told[field] && !is_pointer && size as usize <= MOST_PLACES && !matches!(meaning, Meaning::Covered(_))
            {
                let claims = match apart.iter().find(|(fields, _)| fields.contains(&field)) {
                    Some((_, claims)) => claims[..size as usize].to_vec(),
                    None => (0..size).map(|value| on_cells(layout.cells(model, field, value))).collect(),
                };
                found.push((TokenSource::Field(field), 1, claims, true));
                is_told[field] = true;
            }
        }
        for pointer in &self.structure.pointers {
            let is_pinned_or_free = |condition: &Condition| {
                pointer.iter().all(|&part| condition.value_of(part).is_some())
                    || pointer.iter().all(|&part| condition.allowed(part).is_none())
            };
            let is_implied = self.structure.guards.iter().chain(&self.structure.goals).all(is_pinned_or_free);
            pointer.iter().for_each(|&part| is_told[part] = is_implied);
        }
        let is_whole = is_told.iter().all(|&told| told) && found.iter().all(|entry| entry.3);
        for (source, copies, claims, _) in found {
            let group = if let TokenSource::Crowd { group, .. } = source { Some(group) } else { None };
            self.sources.push(source);
            let claimants =
                claims.iter().enumerate().flat_map(|(place, own)| own.iter().map(move |&claim| (claim, place)));
            self.claimants.push(claimants.into_group_map().into_iter().collect());
            let turns = group.map_or(1, |group| self.structure.groups[group].turns(self.packed));
            self.kinds.push(TokenKind { copies, group, turns, goals: Vec::new(), claims });
        }
        is_whole
    }

    /// The places where a condition demands a token, kind by kind. Of the turns in one place, the first stands for all.
    fn pinned(&self, condition: &Condition) -> Vec<(usize, usize)> {
        let mut pinned = Vec::new();
        for (kind, source) in self.sources.iter().enumerate() {
            match *source {
                TokenSource::Field(field) => {
                    pinned.extend(condition.value_of(field).map(|value| (kind, value as usize)))
                }
                TokenSource::Crowd { group, value } => {
                    let fields = &self.structure.groups[group].fields;
                    let tests = condition.tests.iter().filter(|test| test.values.only() == Some(value));
                    let places = tests.filter_map(|test| fields.binary_search(&test.field).ok());
                    pinned.extend(places.map(|place| (kind, place * self.kinds[kind].turns)));
                }
            }
        }
        pinned
    }

    /// For each place, whether a token of the kind can be there while the condition holds.
    fn allowed(&self, kind: usize, condition: &Condition, pinned: &[(usize, usize)], allowed: &mut Vec<bool>) {
        let Packed { layout, model, invariant, .. } = self.packed;
        let &TokenKind { ref copies, ref claims, turns, .. } = &self.kinds[kind];
        let own = || pinned.iter().filter(|pin| pin.0 == kind).map(|pin| pin.1);
        allowed.clear();
        allowed.resize(claims.len(), own().count() < *copies);
        if own().count() < *copies {
            let taken = pinned.iter().flat_map(|&(other, place)| &self.kinds[other].claims[place]).copied();
            let mut taken: smallvec::SmallVec<[u32; 16]> = taken.collect();
            if matches!(self.sources[kind], TokenSource::Field(field) if layout.positions().contains(&field)) {
                let free = condition.tests.iter().filter_map(|test| match layout.meanings[test.field] {
                    Meaning::Covered(cell) if test.values.contains(0) => model.grid.as_ref()?.position_index(cell),
                    _ => None,
                });
                taken.extend(free.map(|cell| cell as u32));
            }
            taken
                .iter()
                .filter_map(|claim| self.claimants[kind].get(claim))
                .flatten()
                .for_each(|&place| allowed[place] = false);
        }
        own().for_each(|place| allowed[place..][..turns].fill(true));
        for condition in [condition, invariant] {
            match self.sources[kind] {
                TokenSource::Field(field) => {
                    let Some(values) = condition.allowed(field) else { continue };
                    for refused in values.complement(allowed.len() as u32).ranges() {
                        allowed[refused.start as usize..refused.end as usize].fill(false);
                    }
                }
                TokenSource::Crowd { group, value } => {
                    let refusals = condition.tests.iter().filter(|test| !test.values.contains(value));
                    let places =
                        refusals.filter_map(|test| self.structure.groups[group].fields.binary_search(&test.field).ok());
                    places.for_each(|place| allowed[place * turns..][..turns].fill(false));
                    let turning = self.structure.groups[group].orientation.iter().flat_map(|it| &it.fields);
                    for (allowed, &field) in allowed.chunks_mut(turns).zip(turning) {
                        let Some(values) = condition.allowed(field) else { continue };
                        (0..).zip(allowed).for_each(|(turn, allowed)| *allowed &= values.contains(turn));
                    }
                }
            }
        }
    }

    fn transition(&self, kind: usize, index: usize, allowed: &[bool], transition: &mut Vec<Place>) {
        let (rule, exprs) = (&self.packed.rules[index], &self.packed.model.exprs);
        transition.clear();
        transition.extend(0..allowed.len() as Place);
        match self.sources[kind] {
            TokenSource::Crowd { group, .. } => {
                let (group, turns) = (&self.structure.groups[group], self.kinds[kind].turns);
                for &(from, to) in &group.carries[index] {
                    (0..turns).for_each(|turn| transition[from * turns + turn] = (to * turns + turn) as Place);
                }
                for &(from, renaming) in group.orientation.iter().flat_map(|orientation| &orientation.turns[index]) {
                    for (turn, to) in (0..).zip(&mut transition[from * turns..][..turns]) {
                        *to = *to - turn + renaming.of(turn.into()) as Place;
                    }
                }
            }
            TokenSource::Field(field) => match (rule.write_to(field), &self.packed.layout.meanings[field]) {
                (None, _) => {}
                (Some(Write::Const(value)), _) => transition.fill(value as Place),
                (Some(Write::Flip), _) => transition.reverse(),
                (Some(Write::Computed(value)), Meaning::Variable(var)) if exprs.sole_var(value) == Some(*var) => {
                    for place in transition.iter_mut() {
                        let to = exprs.value_when(&exprs[value], (*place).into());
                        *place = if (0..allowed.len() as i64).contains(&to) { to as Place } else { BLOCKED };
                    }
                }
                (Some(Write::Copy(source)), _) => {
                    transition.fill(rule.guard.value_of(source).map_or(ANYWHERE, |value| value as Place));
                }
                (Some(Write::Turn(source, renaming)), _) if source == field => {
                    transition.iter_mut().for_each(|place| *place = renaming.of((*place).into()) as Place);
                }
                (Some(Write::Turn(..) | Write::Computed(_)), _) => transition.fill(ANYWHERE),
            },
        }
        transition.iter_mut().zip(allowed).filter(|(_, allowed)| !**allowed).for_each(|(to, _)| *to = BLOCKED);
    }

    fn abstraction(mut self, is_whole: bool) -> Result<Abstraction, Stop> {
        let Packed { rules, goal_cases, dynamics, control, has_rules, .. } = self.packed;
        let (mut allowed, mut transition) = (Vec::new(), Vec::new());
        for goal in &self.structure.goals {
            let pinned = self.pinned(goal);
            let is_short = |(kind, pins): (usize, usize)| pins > self.kinds[kind].copies;
            // A case that cannot be met stays, with no place for any token, so that the kinds still have a goal.
            let is_possible =
                !goal.is_impossible() && !pinned.iter().map(|pin| pin.0).counts().into_iter().any(is_short);
            for kind in 0..self.kinds.len() {
                self.allowed(kind, goal, &pinned, &mut allowed);
                self.kinds[kind].goals.push(allowed.iter().map(|&allowed| allowed && is_possible).collect());
            }
        }

        let costs = || rules.iter().map(|rule| rule.least_cost);
        let common = costs().fold(0, |common: u64, cost| common.gcd(&cost)).max(1);
        let unit = common * (costs().max().unwrap_or(0) / common).div_ceil(MOST_UNITS).max(1);
        let mut transitions = IndexSet::<Transition, RandomState>::default();
        let mut is_pivot = self.kinds.iter().map(|kind| kind.copies == 1 && kind.places() > 2).collect_vec();
        let mut moves = Vec::new();
        for (index, guard) in self.structure.guards.iter().enumerate().filter(|(_, guard)| !guard.is_impossible()) {
            control.check()?;
            let pinned = self.pinned(guard);
            let mut number = |kind: usize| {
                is_pivot[kind] &= pinned.iter().any(|pin| pin.0 == kind);
                self.allowed(kind, guard, &pinned, &mut allowed);
                self.transition(kind, index, &allowed, &mut transition);
                let known = transitions.get_index_of(&transition[..]);
                known.unwrap_or_else(|| transitions.insert_full(transition[..].into()).0) as u32
            };
            let transitions = (0..self.kinds.len()).map(&mut number).collect();
            let cost = (rules[index].least_cost / unit) as u8;
            moves.push(AbstractMove { transitions, payer: Payer::Nobody, cost });
        }

        // Sorted, so that the order of the operators leaves no trace.
        let sorted = transitions.iter().cloned().sorted().collect_vec();
        let ranks = transitions.iter().map(|own| sorted.partition_point(|other| other < own) as u32).collect_vec();
        moves.iter_mut().flat_map(|step| &mut step.transitions).for_each(|number| *number = ranks[*number as usize]);
        moves.sort_unstable();
        moves.dedup();
        let pivot = is_pivot.iter().positions(|&is_pivot| is_pivot).max_by_key(|&kind| self.kinds[kind].places());
        let is_goal_told = goal_cases.iter().all(Condition::is_only_tests) && !dynamics.goals.asks_if_stuck();
        let is_exact = is_whole && !has_rules && is_goal_told && rules.iter().all(MoveRule::is_plain_without_clauses);
        let mut abstraction =
            Abstraction { kinds: self.kinds, pivot, unit, transitions: sorted, moves, moves_singly: true, is_exact };
        charge(&mut abstraction);
        Ok(abstraction)
    }
}

/// Charges each move to a token that it shifts: one with a goal if it can, and of those the one least often shifted.
fn charge(abstraction: &mut Abstraction) {
    let shifted = |step: &AbstractMove| {
        let mut shifted = Vec::new();
        for (index, kind) in abstraction.kinds.iter().enumerate().filter(|&(index, _)| Some(index) != abstraction.pivot)
        {
            let transition = abstraction.transition(step, index);
            match kind.group {
                None if shifts(transition) => shifted.push((Payer::Kind(index), kind.has_goal())),
                None => {}
                Some(group) => {
                    let places = (0..).zip(transition).filter(|&(from, &to)| to != BLOCKED && to != from);
                    shifted.extend(places.map(|(place, _)| (Payer::At { group, place }, kind.has_goal())));
                }
            }
        }
        shifted.sort_unstable_by(|a, b| b.cmp(a));
        shifted.dedup_by_key(|entry| entry.0);
        shifted
    };
    let shifted = abstraction.moves.iter().map(shifted).collect_vec();
    let mut counts = std::collections::BTreeMap::<Payer, usize>::new();
    shifted.iter().flatten().for_each(|entry| *counts.entry(entry.0).or_default() += 1);
    abstraction.moves_singly = shifted.iter().all(|payers| payers.len() <= 1);
    for (step, payers) in abstraction.moves.iter_mut().zip(shifted) {
        let best = payers.into_iter().min_by_key(|&(payer, has_goal)| (!has_goal, counts[&payer]));
        step.payer = best.map_or(Payer::Nobody, |(payer, _)| payer);
    }
}
