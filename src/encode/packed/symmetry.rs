//! Finds the maps of fields that keep a puzzle's rules: turns of the board, and exchanges of twin pieces.

use ahash::AHashMap;
use itertools::Itertools;

use super::condition::{Condition, Test};
use super::layout::{Field, FieldId, Home, Meaning};
use super::rule::{MoveRule, Write};
use super::{Packed, Preserved};
use crate::analysis::symmetry::{self, Symmetry};
use crate::control::Stop;

/// For each field, the field that it goes to and what becomes of each value.
#[derive(PartialEq, Eq)]
pub struct FieldMap(pub Vec<(FieldId, Vec<u32>)>);

/// The board's symmetries that keep the puzzle, each with its name.
pub fn turns(judge: &mut Judge) -> Result<Vec<(&'static str, FieldMap)>, Stop> {
    let (packed, mut turns) = (judge.packed, Vec::new());
    for symmetry in symmetry::of_board(packed.model, packed.control)? {
        // On a board of one row, two turns can be one map.
        let is_new = |map: &FieldMap| !map.is_identity() && turns.iter().all(|(_, known)| known != map);
        let Some(map) = FieldMap::of(packed, &symmetry).filter(is_new) else { continue };
        let keeps = |truths: &[_]| symmetry.keeps(&packed.model.exprs, truths, packed.control);
        if judge.accepts(&map)?
            && keeps(&packed.invariant.rest)?
            && (matches!(judge.preserved, Preserved::Start) || keeps(&packed.goal.rest)?)
        {
            turns.push((symmetry.isometry.name(), map));
        }
    }
    Ok(turns)
}

impl FieldMap {
    pub fn identity(packed: &Packed) -> Self {
        Self(packed.layout.fields.iter().map(|field| (0..field.size).collect()).enumerate().collect())
    }

    fn is_identity(&self) -> bool {
        self.0.iter().enumerate().all(|(field, (to, values))| field == *to && values.is_sorted())
    }

    /// Pieces must keep their class, and indexed variables their values, for the estimates count on both.
    fn of(packed: &Packed, symmetry: &Symmetry) -> Option<Self> {
        let Packed { model, layout, .. } = packed;
        let home = |var: crate::model::VarId| layout.homes[var.index()];
        let keeps_constant = |var| match (home(var), symmetry.var(var).map(home)) {
            (Home::Fixed(value), Some(Home::Fixed(there))) => {
                symmetry.image(var, value).is_some_and(|to| to.1 == there)
            }
            (Home::Fixed(_), _) => false,
            _ => true,
        };
        let keeps_class = |class: &crate::model::PieceClass| {
            let vars = class.placements.first().map(|own| own.var)..=class.placements.last().map(|own| own.var);
            let mut own = class.placements.iter().map(|own| own.var);
            own.all(|var| matches!(home(var), Home::Fixed(_)) || vars.contains(&symmetry.var(var)))
        };
        let has_rest = !packed.goal.rest.is_empty() || !packed.invariant.rest.is_empty();
        if !model.pieces.iter().all(keeps_class) || has_rest && !model.vars().all(keeps_constant) {
            return None;
        }
        let image = |(field, meaning): (FieldId, &Meaning)| match meaning {
            Meaning::Variable(var) => {
                let Home::Own(to) = home(symmetry.var(*var)?) else { return None };
                let values = (0..layout.fields[field].size).map(|value| Some(symmetry.image(*var, value)?.1));
                let values: Vec<u32> = values.collect::<Option<_>>()?;
                let is_lone = model.families.iter().any(|family| family.arity == 0 && family.first == *var);
                (values.len() == layout.fields[to].size as usize && (is_lone || values.is_sorted()))
                    .then_some((to, values))
            }
            Meaning::Position { class, placements } => {
                let value = |value: u32| {
                    let Some(&at) = placements.get(value as usize) else { return Some(value) };
                    match home(symmetry.var(model.pieces[*class].placements[at].var)?) {
                        Home::Position(_, value) => Some(value),
                        Home::Own(_) | Home::Fixed(_) => None,
                    }
                };
                Some((field, (0..layout.fields[field].size).map(value).collect::<Option<_>>()?))
            }
            Meaning::Covered(cell) => Some((*layout.covered.get(&symmetry.isometry.cell(*cell))?, vec![0, 1])),
        };
        layout.meanings.iter().enumerate().map(image).collect::<Option<_>>().map(Self)
    }

    pub fn apply(&self, fields: &[Field], field: FieldId, value: u32, image: &mut [u64]) {
        let (to, values) = &self.0[field];
        values.get(value as usize).into_iter().for_each(|&value| fields[*to].set(image, value));
    }

    /// The image of some tests, spelled so that equal sets of tests are equal.
    fn tests(&self, tests: &[Test]) -> Vec<u32> {
        let mut spelling = Vec::new();
        for test in tests.iter().sorted_by_key(|test| self.0[test.field].0) {
            let (field, values) = &self.0[test.field];
            spelling.extend([*field as u32, test.values.len()]);
            let first = spelling.len();
            spelling.extend(test.values.iter().map(|value| values[value as usize]));
            spelling[first..].sort_unstable();
        }
        spelling
    }

    fn condition(&self, condition: &Condition) -> Vec<Vec<u32>> {
        let clauses = condition.clauses.iter().map(|clause| self.tests(clause)).sorted();
        clauses.chain([self.tests(&condition.tests)]).collect()
    }

    fn rule(&self, rule: &MoveRule) -> Option<Spelling> {
        let write = |&(field, write): &(FieldId, Write)| {
            let (to, values) = &self.0[field];
            let write = match write {
                Write::Const(value) => Write::Const(values[value as usize]),
                Write::Copy(source) if self.0[source].1 == *values => Write::Copy(self.0[source].0),
                Write::Flip => Write::Flip,
                Write::Copy(_) | Write::Turn(..) | Write::Computed(_) => return None,
            };
            Some((*to, write))
        };
        let mut writes: Vec<_> = rule.writes.iter().map(write).collect::<Option<_>>()?;
        writes.sort_unstable();
        Some((self.condition(&rule.guard), writes, rule.least_cost))
    }
}

/// A guard, writes and a cost.
type Spelling = (Vec<Vec<u32>>, Vec<(FieldId, Write)>, u64);

/// Tells whether a map keeps everything that is said over fields.
pub struct Judge<'a> {
    packed: &'a Packed<'a>,
    preserved: Preserved,
    /// How often each rule occurs; made when first needed.
    rules: Option<AHashMap<Option<Spelling>, usize>>,
}

impl<'a> Judge<'a> {
    pub fn new(packed: &'a Packed<'a>, preserved: Preserved) -> Self {
        Self { packed, preserved, rules: None }
    }

    fn accepts(&mut self, map: &FieldMap) -> Result<bool, Stop> {
        let Packed { layout, start, goal, invariant, rules, control, .. } = self.packed;
        control.check()?;
        let identity = FieldMap::identity(self.packed);
        let keeps = |condition| map.condition(condition) == identity.condition(condition);
        let keeps_start = || {
            let mut image = vec![0; start.len()];
            (layout.fields.iter().enumerate())
                .for_each(|(id, field)| map.apply(&layout.fields, id, field.get(start), &mut image));
            image == *start
        };
        if !keeps(invariant) || !if matches!(self.preserved, Preserved::Goal(_)) { keeps(goal) } else { keeps_start() }
        {
            return Ok(false);
        }
        let counts = self.rules.get_or_insert_with(|| {
            let mut counts = AHashMap::new();
            rules.iter().for_each(|rule| *counts.entry(identity.rule(rule)).or_default() += 1);
            counts
        });
        for rule in rules {
            control.check()?;
            let Some(image) = map.rule(rule) else { return Ok(false) };
            if counts.get(&Some(image)) != counts.get(&identity.rule(rule)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub fn twins(judge: &mut Judge) -> Result<Vec<Vec<Field>>, Stop> {
    let Packed { model, layout, goal, invariant, .. } = judge.packed;
    let read = model.exprs.support(goal.rest.iter().chain(&invariant.rest).copied());
    let is_read =
        |field| read.iter().any(|var| matches!(layout.homes[var.index()], Home::Position(own, _) if own == field));
    let places = |field: FieldId| (0..layout.fields[field].size).map(move |value| layout.cells(model, field, value));
    let mut sets = Vec::<Vec<FieldId>>::new();
    'fields: for field in layout.positions().filter(|&field| !is_read(field)) {
        let is_candidate = |other| goal.allowed(other) == goal.allowed(field) && places(other).eq(places(field));
        for set in sets.iter_mut().filter(|set| is_candidate(set[0])) {
            let mut swap = FieldMap::identity(judge.packed);
            (swap.0[field].0, swap.0[set[0]].0) = (set[0], field);
            if judge.accepts(&swap)? {
                set.push(field);
                continue 'fields;
            }
        }
        sets.push(vec![field]);
    }
    let sets = sets.iter().filter(|set| set.len() > 1);
    Ok(sets.map(|set| set.iter().map(|&field| layout.fields[field]).collect()).collect())
}
