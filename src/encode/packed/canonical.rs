//! Canonical forms of states (Pochter, Zohar and Rosenschein, "Exploiting Problem Symmetries in State-Based Planners",
//! 2011): the least image under the board's symmetries or a renaming of values, with interchangeable rows and twin
//! pieces sorted.
//!
//! A map is used only if it carries the rules onto themselves, so paths from the start and paths through canonical
//! states match one to one. Costs and counts are unchanged, and a path is recovered by playing it from the real start.

use itertools::Itertools;
use smallvec::SmallVec;

use super::interchange::{self, Relied};
use super::layout::Field;
use super::rule::MoveRule;
use super::symmetry::{FieldMap, Judge, turns, twins};
use super::{Packed, copy};
use crate::analysis::symmetry::{self, MoveJudge};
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
        let mut judge = Judge::new(packed, preserved);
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
