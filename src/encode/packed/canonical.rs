//! Canonical forms of states (Pochter, Zohar and Rosenschein, "Exploiting Problem Symmetries in State-Based Planners",
//! 2011): the least image under the board's symmetries or a renaming of values, with interchangeable rows and twin
//! pieces sorted.
//!
//! A map is used only if it carries the rules onto themselves, so paths from the start and paths through canonical
//! states match one to one. Costs and counts are unchanged, and a path is recovered by playing it from the real start.

use ahash::AHashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::condition::{Condition, Test};
use super::interchange::{self, Relied};
use super::layout::{Field, FieldId, Home, Meaning};
use super::rule::{MoveRule, Write};
use super::{Packed, copy};
use crate::analysis::symmetry::{self, MoveJudge, Symmetry};
use crate::control::Stop;
use crate::model::Fact;
use crate::technique::Technique;

/// The tables of images may hold this many words.
const LARGEST_TABLES: usize = 1 << 21;

/// What a map must leave as it is, beside the rules.
#[derive(Clone, Copy)]
pub enum Preserved {
    Goal(Relied),
    Start,
}

/// For each field, the field that it goes to and what becomes of each value.
#[derive(PartialEq, Eq)]
struct FieldMap(Vec<(FieldId, Vec<u32>)>);

/// The default leaves every state as it is.
#[derive(Default)]
pub struct Canonicalizer {
    turns: usize,
    /// Up to a byte of whole fields, and for each value its part of every image, one image after another.
    chunks: Vec<(Field, Vec<u64>)>,
    /// Rows of so many fields each, one after another, that nothing tells apart.
    sorted: Vec<(usize, Vec<Field>)>,
    pub facts: Vec<Fact>,
}

impl Canonicalizer {
    pub fn new(packed: &Packed, preserved: Preserved) -> Result<Self, Stop> {
        let (mut canonicalizer, control) = (Canonicalizer::default(), packed.control);
        if packed.layout.is_tiny(control) {
            return Ok(canonicalizer);
        }
        let mut judge = Judge { packed, preserved, rules: None };
        let is_plain = packed.rules.iter().all(MoveRule::is_plain);
        let values: usize = packed.layout.fields.iter().map(|field| (field.mask as usize).max(32)).sum();
        let has_room = 8 * values * packed.words() <= LARGEST_TABLES;
        let (mut names, mut maps) = (Vec::new(), Vec::new());
        if is_plain && has_room && control.allows(Technique::SymmetricStates) {
            (names, maps) = turns(&mut judge)?.into_iter().unzip();
        }
        if let Preserved::Goal(relied) = preserved {
            // Sorting and images do not give one canonical form together, and a set of three rows has nearly as many orders.
            if maps.len() < 2 && !relied.on_pointers && control.allows(Technique::InterchangeableParts) {
                let renamings = canonicalizer.interchange(packed, has_room && !relied.on_counts && maps.is_empty())?;
                if !canonicalizer.facts.is_empty() {
                    control.record(Technique::InterchangeableParts);
                    (names, maps) = (Vec::new(), renamings);
                }
            }
            let twins = if is_plain && control.allows(Technique::TwinPieces) { twins(&mut judge)? } else { Vec::new() };
            if !twins.is_empty() {
                control.record(Technique::TwinPieces);
                let sizes = twins.iter().map(Vec::len).join(", ");
                canonicalizer.note(format!("pieces that only their labels tell apart, in sets of {sizes}"));
                canonicalizer.sorted.extend(twins.into_iter().map(|twins| (1, twins)));
            }
        }
        if !names.is_empty() {
            control.record(Technique::SymmetricStates);
            canonicalizer
                .note(format!("one state stands for its images: {}", symmetry::in_words(names.iter().copied())));
        }
        if !maps.is_empty() {
            (canonicalizer.turns, canonicalizer.chunks) = (maps.len(), chunks(packed, &maps));
        }
        Ok(canonicalizer)
    }

    fn note(&mut self, text: String) {
        self.facts.push(Fact { topic: "symmetry", text });
    }

    /// Takes the interchangeable rows. If there are none, it gives the renamings of values.
    fn interchange(&mut self, packed: &Packed, may_rename: bool) -> Result<Vec<FieldMap>, Stop> {
        if packed.model.families.iter().all(|family| family.indices.len() <= 1) {
            return Ok(Vec::new());
        }
        let mut judge = MoveJudge::new(packed.model, packed.dynamics, packed.control);
        for rows in interchange::rows(packed, &mut judge)? {
            let first = rows[0].iter().map(|&field| packed.field_name(field)).join(", ");
            self.note(format!("{} rows of variables can be exchanged; the first is {first}", rows.len()));
            self.sorted
                .push((rows[0].len(), rows.iter().flatten().map(|&field| packed.layout.fields[field]).collect()));
        }
        let renamed =
            if may_rename && self.sorted.is_empty() { interchange::values(packed, &mut judge)? } else { None };
        let Some((fields, values)) = renamed else { return Ok(Vec::new()) };
        self.note(format!("{} values of {} and its like can be exchanged", values.len(), packed.field_name(fields[0])));
        let renaming = |images: Vec<&u32>| {
            let mut map = FieldMap::identity(packed);
            for (&field, (&value, &&image)) in fields.iter().cartesian_product(values.iter().zip(&images)) {
                map.0[field].1[value as usize] = image;
            }
            map
        };
        Ok(values.iter().permutations(values.len()).skip(1).map(renaming).collect())
    }

    /// Whether a canonical state is just the least image.
    pub fn only_turns(&self) -> bool {
        self.sorted.is_empty()
    }

    /// How many images a state has beside itself.
    pub fn turns(&self) -> usize {
        self.turns
    }

    pub fn is_idle(&self) -> bool {
        self.turns == 0 && self.sorted.is_empty()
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
        match (&mut *state, images.len(), &self.sorted[..]) {
            ([word], 1, []) => *word = self.least_image::<1>(*word),
            ([word], 3, []) => *word = self.least_image::<3>(*word),
            ([word], 5, []) => *word = self.least_image::<5>(*word),
            ([word], 7, []) => *word = self.least_image::<7>(*word),
            (_, 0, _) => self.sort_rows(state),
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
        self.sort_rows(state);
        for image in images.chunks_exact_mut(state.len()) {
            self.sort_rows(image);
            if *image < *state {
                copy(image, state);
            }
        }
    }

    fn sort_rows(&self, state: &mut [u64]) {
        for (width, fields) in &self.sorted {
            match (width, &fields[..]) {
                (1, &[a, b]) => sort_few([a, b], state),
                (1, &[a, b, c]) => sort_few([a, b, c], state),
                (1, &[a, b, c, d]) => sort_few([a, b, c, d], state),
                _ => sort_many(*width, fields, state),
            }
        }
    }
}

/// By a network of comparisons, with no branch.
#[inline]
fn sort_few<const N: usize>(fields: [Field; N], state: &mut [u64]) {
    let mut values = fields.map(|field| field.get(state));
    for (early, late) in (1..N).flat_map(|late| (0..late).map(move |early| (early, late))) {
        (values[early], values[late]) = (values[early].min(values[late]), values[early].max(values[late]));
    }
    fields.iter().zip(values).for_each(|(field, value)| field.set(state, value));
}

fn sort_many(width: usize, fields: &[Field], state: &mut [u64]) {
    let key =
        |row: &[Field]| row.iter().fold(0, |key, field| key << field.mask.count_ones() | u64::from(field.get(state)));
    let mut keys: SmallVec<[u64; 16]> = fields.chunks_exact(width).map(key).collect();
    keys.sort_unstable();
    for (row, mut key) in fields.chunks_exact(width).zip(keys) {
        for field in row.iter().rev() {
            field.set(state, key as u32 & field.mask);
            key >>= field.mask.count_ones();
        }
    }
}

/// The board's symmetries that keep the puzzle, each with its name.
fn turns(judge: &mut Judge) -> Result<Vec<(&'static str, FieldMap)>, Stop> {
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
            Meaning::Covered(cell) => Some((*layout.covered.get(&symmetry.isometry.cell(*cell))?, vec![0, 1])),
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
