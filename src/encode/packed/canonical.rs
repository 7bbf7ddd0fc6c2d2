//! Canonical forms of states (Pochter, Zohar and Rosenschein, "Exploiting Problem Symmetries in State-Based Planners",
//! 2011): the least image under the board's symmetries and swaps of twin pieces.
//!
//! A map is used only if it carries the rules onto themselves, so paths from the start and paths through canonical
//! states match one to one. Costs and counts are unchanged, and a path is recovered by playing it from the real start.

use ahash::AHashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::condition::{Condition, Test};
use super::layout::{Field, FieldId, Home, Meaning};
use super::rule::{MoveRule, Write};
use super::{Packed, copy};
use crate::analysis::symmetry::{self, Symmetry};
use crate::control::Stop;
use crate::model::Fact;
use crate::technique::Technique;

/// The tables of images may hold this many words.
const LARGEST_TABLES: usize = 1 << 21;

/// What a map must leave as it is, beside the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Preserved {
    Goal,
    Start,
}

/// For each field, the field that it goes to and what becomes of each value.
#[derive(PartialEq, Eq)]
struct FieldMap(Vec<(FieldId, Vec<u32>)>);

/// The default leaves every state as it is.
#[derive(Default)]
pub struct Canonicalizer {
    turns: Vec<&'static str>,
    /// Up to a byte of whole fields, and for each value its part of every image, one image after another.
    chunks: Vec<(Field, Vec<u64>)>,
    /// Positions of labelled pieces that nothing tells apart.
    twins: Vec<Vec<Field>>,
}

impl Canonicalizer {
    pub fn new(packed: &Packed, preserved: Preserved) -> Result<Self, Stop> {
        let mut canonicalizer = Canonicalizer::default();
        let control = packed.control;
        if packed.layout.is_tiny(control) || !packed.rules.iter().all(MoveRule::is_plain) {
            return Ok(canonicalizer);
        }
        let mut judge = Judge { packed, preserved, rules: None };
        let mut maps = Vec::new();
        let values: usize = packed.layout.fields.iter().map(|field| (field.mask as usize).max(32)).sum();
        if 8 * values * packed.words() <= LARGEST_TABLES && control.allows(Technique::SymmetricStates) {
            for symmetry in symmetry::of_board(packed.model, packed.control)? {
                // On a board of one row, two turns can be one map.
                let is_new = |map: &FieldMap| !map.is_identity() && !maps.contains(map);
                let Some(map) = FieldMap::of(packed, &symmetry).filter(is_new) else { continue };
                let rest = [&packed.invariant.rest, &packed.goal.rest];
                let keeps = |truths: &[_]| symmetry.keeps(&packed.model.exprs, truths, packed.control);
                if judge.accepts(&map)? && keeps(rest[0])? && (preserved == Preserved::Start || keeps(rest[1])?) {
                    canonicalizer.turns.push(symmetry.turn.name());
                    maps.push(map);
                }
            }
        }
        if !maps.is_empty() {
            control.record(Technique::SymmetricStates);
            canonicalizer.chunks = chunks(packed, &maps);
        }
        if preserved == Preserved::Goal && control.allows(Technique::TwinPieces) {
            canonicalizer.twins = twins(&mut judge)?;
        }
        if !canonicalizer.twins.is_empty() {
            control.record(Technique::TwinPieces);
        }
        Ok(canonicalizer)
    }

    pub fn facts(&self) -> Vec<Fact> {
        let sizes = self.twins.iter().map(Vec::len).join(", ");
        let turns =
            (!self.turns.is_empty()).then(|| format!("one state stands for its images: {}", self.turns.join(", ")));
        let twins =
            (!sizes.is_empty()).then(|| format!("pieces that only their labels tell apart, in sets of {sizes}"));
        turns.into_iter().chain(twins).map(|text| Fact { topic: "symmetry", text }).collect()
    }

    /// How many images a state has beside itself.
    pub fn turns(&self) -> usize {
        self.turns.len()
    }

    pub fn is_idle(&self) -> bool {
        self.turns.is_empty() && self.twins.is_empty()
    }

    #[inline]
    pub fn make_images(&self, state: &[u64], images: &mut [u64]) {
        images.fill(0);
        for (chunk, table) in &self.chunks {
            let row = &table[chunk.get(state) as usize * images.len()..][..images.len()];
            images.iter_mut().zip(row).for_each(|(image, part)| *image |= part);
        }
    }

    #[inline]
    pub fn canonicalize(&self, state: &mut [u64], images: &mut [u64]) {
        match (&mut *state, images.len(), &self.twins[..]) {
            ([word], 1, []) => *word = self.least_image::<1>(*word),
            ([word], 3, []) => *word = self.least_image::<3>(*word),
            ([word], 7, []) => *word = self.least_image::<7>(*word),
            (_, 0, _) => self.sort_twins(state),
            _ => self.canonicalize_wide(state, images),
        }
    }

    /// For a state of one word that has `N` images, all in registers.
    #[inline]
    fn least_image<const N: usize>(&self, word: u64) -> u64 {
        let mut images = [0; N];
        for (chunk, table) in &self.chunks {
            let row = &table.as_chunks::<N>().0[chunk.get(&[word]) as usize];
            images = std::array::from_fn(|turn| images[turn] | row[turn]);
        }
        images.into_iter().fold(word, u64::min)
    }

    fn canonicalize_wide(&self, state: &mut [u64], images: &mut [u64]) {
        self.make_images(state, images);
        self.sort_twins(state);
        for image in images.chunks_exact_mut(state.len()) {
            self.sort_twins(image);
            if *image < *state {
                copy(image, state);
            }
        }
    }

    fn sort_twins(&self, state: &mut [u64]) {
        for twins in &self.twins {
            let mut values: SmallVec<[u32; 16]> = twins.iter().map(|field| field.get(state)).collect();
            values.sort_unstable();
            twins.iter().zip(values).for_each(|(field, value)| field.set(state, value));
        }
    }
}

impl FieldMap {
    fn identity(packed: &Packed) -> Self {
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
            Meaning::Covered(cell) => {
                Some((*layout.covered.get(&symmetry.turn.cell(model.grid.as_ref()?, *cell))?, vec![0, 1]))
            }
        };
        layout.meanings.iter().enumerate().map(image).collect::<Option<_>>().map(Self)
    }

    fn apply(&self, fields: &[Field], field: FieldId, value: u32, image: &mut [u64]) {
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
struct Judge<'a> {
    packed: &'a Packed<'a>,
    preserved: Preserved,
    /// How often each rule occurs; made when first needed.
    rules: Option<AHashMap<Option<Spelling>, usize>>,
}

impl Judge<'_> {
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
        if !keeps(invariant) || !if self.preserved == Preserved::Goal { keeps(goal) } else { keeps_start() } {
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

fn chunks(packed: &Packed, maps: &[FieldMap]) -> Vec<(Field, Vec<u64>)> {
    let (fields, words) = (&packed.layout.fields, packed.words());
    let end = |field: &Field| field.shift + field.mask.count_ones();
    let mut chunks = Vec::new();
    let mut first = 0;
    while let Some(&head) = fields.get(first) {
        let joins = |field: &&Field| field.word == head.word && end(field) <= head.shift + 8;
        let members = first..first + 1 + fields[first + 1..].iter().take_while(joins).count();
        let size = 1 << (end(&fields[members.end - 1]) - head.shift);
        let mut table = vec![0; size as usize * maps.len() * words];
        for ((value, map), image) in (0..size).cartesian_product(maps).zip(table.chunks_mut(words)) {
            for member in members.clone() {
                map.apply(fields, member, value >> (fields[member].shift - head.shift) & fields[member].mask, image);
            }
        }
        chunks.push((Field { mask: size - 1, size, ..head }, table));
        first = members.end;
    }
    chunks
}

fn twins(judge: &mut Judge) -> Result<Vec<Vec<Field>>, Stop> {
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
