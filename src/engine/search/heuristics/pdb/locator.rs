//! Finds the place of every token in a packed state.

use std::ops::Range;

use itertools::Itertools;

use super::abstraction::{Place, TokenKind};
use super::groups::Structure;
use super::tokens::TokenSource;
use crate::encode::packed::{Field, FieldId, Meaning, Packed, Relied};

#[derive(Default)]
pub struct Locator {
    pub relied: Relied,
    tokens: usize,
    fields: Vec<(usize, Field)>,
    /// The first token of a value, the value, and the fields that may have it: for a value of Booleans, a word at a time.
    bits: Vec<(usize, Vec<WordOfTokens>)>,
    /// A group's fields, and the first token of each value that has any.
    values: Vec<(Vec<Field>, Vec<Option<usize>>)>,
    /// The tokens that can be turned, and for each place the field that says how.
    turned: Vec<(Range<usize>, Vec<Field>)>,
    /// Of each kind, in the user's words.
    sources: Vec<(FieldId, Option<u32>)>,
}

struct WordOfTokens {
    word: usize,
    mask: u64,
    flip: u64,
    places: [Place; 64],
}

impl Locator {
    pub(super) fn new(packed: &Packed, structure: &Structure, sources: &[TokenSource], kinds: &[TokenKind]) -> Self {
        let all = &packed.layout.fields;
        let relied = Relied { on_counts: !structure.groups.is_empty(), on_pointers: !structure.pointers.is_empty() };
        let mut locator = Locator { relied, ..Locator::default() };
        let mut last_group = None;
        for (source, kind) in sources.iter().zip(kinds) {
            let first = locator.tokens;
            locator.tokens += kind.copies;
            let (group, value) = match *source {
                TokenSource::Field(field) => {
                    locator.fields.push((first, all[field]));
                    locator.sources.push((field, None));
                    continue;
                }
                TokenSource::Crowd { group, value } => (group, value),
            };
            locator.sources.push((structure.groups[group].fields[0], Some(value)));
            let fields = structure.groups[group].fields.iter().map(|&field| all[field]).collect_vec();
            if let Some(orientation) = &structure.groups[group].orientation {
                locator
                    .turned
                    .push((first..locator.tokens, orientation.fields.iter().map(|&field| all[field]).collect()));
            }
            if fields[0].size == 2 {
                let mut words = Vec::new();
                for (word, members) in &(0..).zip(fields).chunk_by(|(_, field)| field.word as usize) {
                    let mut word =
                        WordOfTokens { word, mask: 0, flip: if value == 0 { u64::MAX } else { 0 }, places: [0; 64] };
                    for (place, field) in members {
                        word.mask |= field.bits();
                        word.places[field.shift as usize] = place;
                    }
                    words.push(word);
                }
                locator.bits.push((first, words));
                continue;
            }
            if last_group.replace(group) != Some(group) {
                let firsts = vec![None; fields[0].size as usize];
                locator.values.push((fields, firsts));
            }
            locator.values.last_mut().into_iter().for_each(|(_, firsts)| firsts[value as usize] = Some(first));
        }
        locator
    }

    #[inline]
    pub fn locate(&self, state: &[u64], places: &mut Vec<Place>) {
        places.resize(self.tokens, 0);
        self.fields.iter().for_each(|&(token, field)| places[token] = field.get(state) as Place);
        for (first, words) in &self.bits {
            let mut token = *first;
            for word in words {
                let mut bits = (state[word.word] ^ word.flip) & word.mask;
                while bits != 0 {
                    places[token] = word.places[bits.trailing_zeros() as usize % 64];
                    (token, bits) = (token + 1, bits & (bits - 1));
                }
            }
        }
        for (fields, firsts) in &self.values {
            let mut next = smallvec::SmallVec::<[Option<usize>; 32]>::from_slice(firsts);
            for (place, field) in (0..).zip(fields) {
                if let Some(token) = &mut next[field.get(state) as usize] {
                    places[*token] = place;
                    *token += 1;
                }
            }
        }
        for (tokens, fields) in &self.turned {
            for place in &mut places[tokens.clone()] {
                *place = *place * fields[0].size as Place + fields[*place as usize].get(state) as Place;
            }
        }
    }

    pub fn kind_name(&self, packed: &Packed, kind: usize) -> String {
        let (field, value) = self.sources[kind];
        let Some((Meaning::Variable(var), value)) = value.map(|value| (&packed.layout.meanings[field], value)) else {
            return packed.field_name(field);
        };
        let class = packed.model.pieces.iter().find(|class| class.placements.iter().any(|own| own.var == *var));
        let value = &packed.model.variables[var.index()].domain[value as usize];
        class.map_or_else(|| format!("the value {}", value.brief()), |class| class.name())
    }
}
