//! The successor generator (Helmert, "The Fast Downward Planning System", 2006): finds the rules whose tests hold in a
//! state, 64 rules at a time.
//!
//! A rule is filed under the value of a large field that it tests, if many rules test that field. Within a list, each
//! four bits of the state look up which rules they allow, and the answers are intersected. So does each field of which
//! rules ask more than one value.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::condition::{Condition, Test};
use super::layout::{Field, FieldId, PackedLayout};
use super::masks::{Check, Cube};
use crate::control::Control;
use crate::technique::{Technique, Threshold};

/// A field with more values than this for each rule would have mostly empty lists.
const MOST_LISTS_PER_RULE: usize = 16;
const BLOCK: usize = u64::BITS as usize;
/// Rules are filed under a field if more than this many test it.
const MANY_RULES: Threshold<usize> = Threshold { usual: BLOCK, lowered: 2 };
/// A sieve has an entry for each value of its field. These limit one, and all together.
const LARGEST_SIEVE: u32 = 1 << 9;
const SIEVE_ENTRIES: usize = 1 << 21;
const MOST_GATES: usize = 4;

#[derive(Default)]
pub struct SuccessorGenerator {
    /// For each rule, whether all its tests and clauses are sifted, and not only its equalities.
    pub is_exact: Vec<bool>,
    nibbles: Vec<Nibble>,
    /// A field, and where its entries begin.
    sieves: Vec<(Field, usize)>,
    entries: Vec<SieveEntry>,
    blocks: Vec<RuleBlock>,
    members: Vec<u32>,
    /// The blocks of the rules that are filed under no field.
    common: Range<usize>,
    /// A field, and the blocks filed under each of its values.
    switches: Vec<(Field, Vec<Range<usize>>)>,
    /// With the technique off, all there is: the equality tests of each rule.
    cubes: Vec<Cube>,
}

struct Nibble {
    word: u32,
    shift: u32,
    allows: [u64; 16],
}

/// The rules that a value allows, and those whose clause it makes true.
#[derive(Clone, Copy)]
struct SieveEntry {
    allows: u64,
    satisfies: u64,
}

struct RuleBlock {
    everyone: u64,
    /// Those with no clause for the sieves to decide.
    unconditional: u64,
    nibbles: Range<usize>,
    /// So many of them, if they are all 0, allow no rule. Most blocks for the places of a few twins end there.
    gates: usize,
    sieves: Range<usize>,
    first_member: usize,
}

impl SuccessorGenerator {
    pub fn new(layout: &PackedLayout, guards: &[&Condition], control: &Control) -> Self {
        let mut generator = Self { is_exact: vec![false; guards.len()], ..Self::default() };
        if !control.fires(Technique::SuccessorGenerator) {
            return Self { cubes: guards.iter().map(|guard| Check::new(layout, guard).cube).collect(), ..generator };
        }
        let many = control.threshold(MANY_RULES);
        let size = |field: FieldId| layout.fields[field].size as usize;
        let selector = |guard: &Condition| {
            let equalities = guard.tests.iter().filter_map(|test| Some((test.field, test.values.only()?)));
            equalities.max_by_key(|&(field, _)| size(field))
        };
        let mut filed = BTreeMap::<Option<FieldId>, Vec<u32>>::new();
        for (index, guard) in (0..).zip(guards) {
            filed.entry(selector(guard).map(|(field, _)| field)).or_default().push(index);
        }
        let mut common = Vec::new();
        for (field, members) in filed {
            let pays = |&field: &FieldId| {
                members.len() > many && (3..=MOST_LISTS_PER_RULE * members.len()).contains(&size(field))
            };
            let Some(field) = field.filter(pays) else {
                common.extend(members);
                continue;
            };
            let mut lists = vec![Vec::new(); size(field)];
            for index in members {
                let value = guards[index as usize].value_of(field).unwrap_or_default();
                lists[value as usize].push(index);
            }
            let cases = lists.iter().map(|list| generator.add_list(layout, guards, list, Some(field))).collect();
            generator.switches.push((layout.fields[field], cases));
        }
        common.sort_unstable();
        generator.common = generator.add_list(layout, guards, &common, None);
        generator
    }

    fn add_list(
        &mut self,
        layout: &PackedLayout,
        guards: &[&Condition],
        list: &[u32],
        known: Option<FieldId>,
    ) -> Range<usize> {
        let first_block = self.blocks.len();
        for members in list.chunks(BLOCK) {
            let mut draft = BlockDraft::default();
            for (member, &index) in members.iter().enumerate() {
                let (guard, bit) = (guards[index as usize], 1 << member);
                for test in guard.tests.iter().filter(|test| Some(test.field) != known) {
                    test.values.only().inspect(|&value| draft.need_value(layout.fields[test.field], value, bit));
                }
                self.is_exact[index as usize] =
                    self.entries.len() < SIEVE_ENTRIES && draft.need_sets(layout, guard, bit);
            }
            let (first_nibble, first_sieve) = (self.nibbles.len(), self.sieves.len());
            let nibbles = draft.nibbles.into_iter().map(|((word, shift), allows)| Nibble { word, shift, allows });
            self.nibbles.extend(nibbles.sorted_by_key(|nibble| nibble.allows[0].count_ones()));
            let everyone = u64::MAX >> (BLOCK - members.len());
            let mut left = self.nibbles[first_nibble..].iter().take(MOST_GATES).scan(everyone, |left, nibble| {
                *left &= nibble.allows[0];
                Some(*left)
            });
            let is_long = self.nibbles.len() - first_nibble > 2 * MOST_GATES;
            let gates = left.position(|left| left == 0 && is_long).map_or(0, |last| last + 1);
            for (field, entries) in draft.sieves {
                self.sieves.push((layout.fields[field], self.entries.len()));
                self.entries.extend(entries);
            }
            self.blocks.push(RuleBlock {
                everyone,
                gates,
                unconditional: !draft.conditional,
                nibbles: first_nibble..self.nibbles.len(),
                sieves: first_sieve..self.sieves.len(),
                first_member: self.members.len(),
            });
            self.members.extend(members);
        }
        first_block..self.blocks.len()
    }

    /// Replaces `found` with the rules that pass, in order.
    #[inline]
    pub fn sift(&self, state: &[u64], found: &mut Vec<u32>) {
        found.clear();
        if !self.cubes.is_empty() {
            return found.extend((0..).zip(&self.cubes).filter(|(_, cube)| cube.holds(state)).map(|(rule, _)| rule));
        }
        self.sift_blocks(self.common.clone(), state, found);
        for (field, cases) in &self.switches {
            self.sift_blocks(cases[field.get(state) as usize].clone(), state, found);
        }
        if self.switches.len() + usize::from(!self.common.is_empty()) > 1 {
            found.sort_unstable();
        }
    }

    #[inline]
    fn sift_blocks(&self, blocks: Range<usize>, state: &[u64], found: &mut Vec<u32>) {
        for block in &self.blocks[blocks] {
            let allowed = |rules: u64, nibble: &Nibble| {
                rules & nibble.allows[(state[nibble.word as usize] >> nibble.shift) as usize & 15]
            };
            let (gates, rest) = self.nibbles[block.nibbles.clone()].split_at(block.gates);
            let mut passed = gates.iter().fold(block.everyone, allowed);
            if passed == 0 {
                continue;
            }
            passed = rest.iter().fold(passed, allowed);
            if !block.sieves.is_empty() && passed != 0 {
                let mut satisfied = block.unconditional;
                for (field, first) in &self.sieves[block.sieves.clone()] {
                    let entry = self.entries[first + field.get(state) as usize];
                    (passed, satisfied) = (passed & entry.allows, satisfied | entry.satisfies);
                }
                passed &= satisfied;
            }
            while passed != 0 {
                found.push(self.members[block.first_member + passed.trailing_zeros() as usize]);
                passed &= passed - 1;
            }
        }
    }
}

/// The tables of one block, in which each rule is a bit.
#[derive(Default)]
struct BlockDraft {
    nibbles: BTreeMap<(u32, u32), [u64; 16]>,
    sieves: BTreeMap<FieldId, Vec<SieveEntry>>,
    conditional: u64,
}

impl BlockDraft {
    fn need_value(&mut self, field: Field, value: u32, rule: u64) {
        for shift in (field.shift & !3..field.shift + field.mask.count_ones()).step_by(4) {
            let (asked, wanted) = (field.bits() >> shift & 15, field.spread(value) >> shift & 15);
            self.narrow(field.word, shift, rule, |nibble| nibble & asked == wanted);
        }
    }

    fn narrow(&mut self, word: u32, shift: u32, rule: u64, allows: impl Fn(u64) -> bool) {
        let table = self.nibbles.entry((word, shift)).or_insert([u64::MAX; 16]);
        (0..).zip(table).filter(|(nibble, _)| !allows(*nibble)).for_each(|(_, rules)| *rules &= !rule);
    }

    /// Takes all that a guard asks beside equalities, or nothing. Clauses of Booleans are quicker as masks.
    fn need_sets(&mut self, layout: &PackedLayout, guard: &Condition, rule: u64) -> bool {
        let sets = || guard.tests.iter().filter(|test| test.values.only().is_none());
        let fits = |test: &Test| (3..=LARGEST_SIEVE).contains(&layout.fields[test.field].size);
        if guard.clauses.len() > 1 || guard.is_impossible() || !sets().chain(guard.clauses.iter().flatten()).all(fits) {
            return false;
        }
        for Test { field: id, values } in sets() {
            let field = layout.fields[*id];
            if field.bits() >> (field.shift & !3) < 16 {
                let allows = |nibble: u64| values.contains((nibble >> (field.shift & 3)) as u32 & field.mask);
                self.narrow(field.word, field.shift & !3, rule, allows);
            } else {
                let sieve = self.sieve(*id, field);
                values.complement(field.size).iter().for_each(|value| sieve[value as usize].allows &= !rule);
            }
        }
        for Test { field, values } in guard.clauses.iter().flatten() {
            self.conditional |= rule;
            let sieve = self.sieve(*field, layout.fields[*field]);
            values.iter().for_each(|value| sieve[value as usize].satisfies |= rule);
        }
        true
    }

    fn sieve(&mut self, id: FieldId, field: Field) -> &mut [SieveEntry] {
        self.sieves
            .entry(id)
            .or_insert_with(|| vec![SieveEntry { allows: u64::MAX, satisfies: 0 }; field.size as usize])
    }
}
