//! Conditions and writes as operations on whole words.

use itertools::Itertools;
use smallvec::SmallVec;

use super::condition::{Condition, Test};
use super::layout::{Field, FieldId, PackedLayout};
use super::rule::{Renaming, Write};
use crate::model::{Expr, ValueSet};

/// Some bits of one word, and a value for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub word: usize,
    pub mask: u64,
    pub value: u64,
}

impl Bits {
    /// The bits in which the state differs.
    #[inline]
    pub fn misses(&self, state: &[u64]) -> u64 {
        state[self.word] & self.mask ^ self.value
    }
}

/// Values for some of the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cube(pub SmallVec<[Bits; 2]>);

impl Cube {
    pub fn add(&mut self, field: Field, value: u32) {
        let word = field.word as usize;
        let at = self.0.iter().rposition(|bits| bits.word == word).unwrap_or_else(|| {
            self.0.push(Bits { word, mask: 0, value: 0 });
            self.0.len() - 1
        });
        self.0[at].mask |= field.bits();
        self.0[at].value |= field.spread(value);
    }

    #[inline]
    pub fn holds(&self, state: &[u64]) -> bool {
        self.0.iter().all(|bits| bits.misses(state) == 0)
    }

    /// How many bits differ.
    #[inline]
    pub fn distance(&self, state: &[u64]) -> u32 {
        self.0.iter().map(|bits| bits.misses(state).count_ones()).sum()
    }

    /// What this and `other` both ask for, bit by bit.
    pub fn common(&self, other: &Cube) -> Cube {
        let shared = self.0.iter().filter_map(|own| {
            let theirs = other.0.iter().find(|theirs| theirs.word == own.word)?;
            let mask = own.mask & theirs.mask & !(own.value ^ theirs.value);
            (mask != 0).then_some(Bits { word: own.word, mask, value: own.value & mask })
        });
        Cube(shared.collect())
    }
}

/// True if the cube does not hold, or a field has one of its values.
#[derive(Clone, Debug)]
pub struct MaskClause {
    unless: Cube,
    /// Each set as a mask, which serves for a field of up to 64 values, and in full.
    sets: Vec<(Field, u64, ValueSet)>,
}

impl MaskClause {
    pub fn new(layout: &PackedLayout, tests: &[Test]) -> Self {
        let mut clause = MaskClause { unless: Cube::default(), sets: Vec::new() };
        for test in tests {
            let field = layout.fields[test.field];
            match test.values.complement(field.size).only() {
                Some(value) => clause.unless.add(field, value),
                None => {
                    let mask = test.values.iter().take_while(|&value| value < 64).map(|value| 1 << value).sum();
                    clause.sets.push((field, mask, test.values.clone()));
                }
            }
        }
        clause
    }

    #[inline]
    pub fn holds(&self, state: &[u64]) -> bool {
        !self.unless.holds(state)
            || self.sets.iter().any(|(field, mask, values)| match field.get(state) {
                value @ ..64 => mask >> value & 1 == 1,
                value => values.contains(value),
            })
    }
}

/// A `Condition`, ready to be tested.
#[derive(Clone, Debug, Default)]
pub struct Check {
    pub cube: Cube,
    pub clauses: Vec<MaskClause>,
    pub rest: Vec<Expr>,
}

impl Check {
    pub fn new(layout: &PackedLayout, condition: &Condition) -> Self {
        let mut check = Check { rest: condition.rest.clone(), ..Check::default() };
        for test in &condition.tests {
            match test.values.only() {
                Some(value) => check.cube.add(layout.fields[test.field], value),
                None => check.clauses.push(MaskClause::new(layout, std::slice::from_ref(test))),
            }
        }
        check.clauses.extend(condition.clauses.iter().map(|tests| MaskClause::new(layout, tests)));
        check
    }

    #[inline]
    pub fn clauses_hold(&self, state: &[u64]) -> bool {
        self.clauses.iter().all(|clause| clause.holds(state))
    }
}

/// Fields that are copied from one word to another, all the same distance.
#[derive(Clone, Copy, Debug)]
struct Carry {
    from: u32,
    to: u32,
    rotation: u32,
    mask: u64,
}

/// A rule's writes, ready to be made.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// Each clears its mask, then flips its value.
    patches: Cube,
    carries: Vec<Carry>,
    /// From and to.
    turns: Vec<(Field, Field, Renaming)>,
    /// `apply` leaves these 0.
    pub computed: Vec<(Field, Expr)>,
}

impl Effect {
    pub fn new(layout: &PackedLayout, writes: &[(FieldId, Write)]) -> Self {
        let mut effect = Effect::default();
        let mut flips = Vec::new();
        for &(field, write) in writes {
            let field = layout.fields[field];
            let value = match write {
                Write::Const(value) => value,
                Write::Flip => {
                    flips.push(field);
                    1
                }
                Write::Copy(source) => {
                    effect.carry(layout.fields[source], field);
                    0
                }
                Write::Turn(source, renaming) => {
                    effect.turns.push((layout.fields[source], field, renaming));
                    0
                }
                Write::Computed(value) => {
                    effect.computed.push((field, value));
                    0
                }
            };
            effect.patches.add(field, value);
        }
        for field in flips {
            let patches = effect.patches.0.iter_mut().filter(|bits| bits.word == field.word as usize);
            patches.for_each(|bits| bits.mask &= !field.bits());
        }
        effect
    }

    fn carry(&mut self, source: Field, target: Field) {
        let rotation = target.shift.wrapping_sub(source.shift) % u64::BITS;
        let carry = Carry { from: source.word, to: target.word, rotation, mask: source.bits() };
        let is_alike = |other: &&mut Carry| (other.from, other.to, other.rotation) == (carry.from, carry.to, rotation);
        match self.carries.iter_mut().rev().find(is_alike) {
            Some(other) => other.mask |= carry.mask,
            None => self.carries.push(carry),
        }
    }

    /// The one patch, if that is all.
    pub fn sole_patch(&self) -> Option<Bits> {
        let is_only_patches = self.carries.is_empty() && self.turns.is_empty() && self.computed.is_empty();
        self.patches.0.iter().copied().exactly_one().ok().filter(|_| is_only_patches)
    }

    /// `next` starts as a copy of `state`.
    #[inline]
    pub fn apply(&self, state: &[u64], next: &mut [u64]) {
        for bits in &self.patches.0 {
            next[bits.word] = state[bits.word] & !bits.mask ^ bits.value;
        }
        for carry in &self.carries {
            next[carry.to as usize] |= (state[carry.from as usize] & carry.mask).rotate_left(carry.rotation);
        }
        for &(from, to, renaming) in &self.turns {
            next[to.word as usize] |= to.spread(renaming.of(from.get(state)));
        }
    }
}
