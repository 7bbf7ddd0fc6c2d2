//! Where each variable lives in the words of a packed state. Booleans of which one holds share a field, as in Helmert,
//! "Concise Finite-Domain Representations for PDDL Planning Tasks", 2009.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::control::Control;
use crate::model::{Dynamics, Expr, Exprs, Model, Operator, PieceClass, Pos, State, VarId};
use crate::technique::{Technique, Threshold};

/// A place in `PackedLayout::fields`.
pub type FieldId = usize;

/// A stretch of bits, inside one word, that holds a number below `size`.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub word: u32,
    pub shift: u32,
    /// Not shifted.
    pub mask: u32,
    pub size: u32,
}

impl Field {
    #[inline]
    pub fn get(self, state: &[u64]) -> u32 {
        (state[self.word as usize] >> self.shift) as u32 & self.mask
    }

    #[inline]
    pub fn set(self, state: &mut [u64], value: u32) {
        let word = &mut state[self.word as usize];
        *word = *word & !self.bits() | self.spread(value);
    }

    /// The field's bits in its word.
    #[inline]
    pub fn bits(self) -> u64 {
        self.spread(self.mask)
    }

    #[inline]
    pub fn spread(self, value: u32) -> u64 {
        u64::from(value) << self.shift
    }
}

/// What a field holds.
#[derive(Clone, Debug)]
pub enum Meaning {
    Variable(VarId),
    /// Which of these placements a piece without twins lies on; one past the last if it was removed.
    Position {
        class: usize,
        placements: Vec<usize>,
    },
    /// Whether a piece with a `Position` covers the cell. It repeats them, so that "free" is one bit.
    Covered(Pos),
}

/// Where the value of a variable is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// No move changes it.
    Fixed(u32),
    Own(FieldId),
    /// A placement, true while the field has this value.
    Position(FieldId, u32),
}

#[derive(Default)]
pub struct PackedLayout {
    pub words: usize,
    pub fields: Vec<Field>,
    pub meanings: Vec<Meaning>,
    /// Indexed by `VarId`.
    pub homes: Vec<Home>,
    /// The `Covered` field of each cell that has one.
    pub covered: BTreeMap<Pos, FieldId>,
    /// For each operator, whether the pieces that it needs can ever get there.
    pub live: Vec<bool>,
    used_bits: u32,
}

impl PackedLayout {
    pub fn new(model: &Model, dynamics: &Dynamics, control: &Control) -> Self {
        let mut class_of = vec![None; model.variables.len()];
        for (index, class) in model.pieces.iter().enumerate().filter(|(_, class)| !class.is_one_variable()) {
            class.placements.iter().for_each(|placement| class_of[placement.var.index()] = Some(index));
        }
        let prunes = control.allows(Technique::Reachability);
        let (live, reached) = match prunes {
            true => reach(&model.exprs, dynamics, &class_of),
            false => (vec![true; dynamics.operators.len()], vec![true; class_of.len()]),
        };
        let mut written = vec![!prunes; class_of.len()];
        let may_track = control.allows(Technique::PositionFields);
        let mut is_tracked: Vec<bool> = model
            .pieces
            .iter()
            .map(|class| may_track && *class.copies.end() == 1 && !class.is_one_variable())
            .collect();
        let is_absent = |class: &PieceClass| !class.placements.iter().any(|own| own.is_taken(&dynamics.start));
        let mut is_removed = model.pieces.iter().map(is_absent).collect_vec();
        for (operator, _) in dynamics.operators.iter().zip(&live).filter(|(_, live)| **live) {
            let stores = &operator.body.stores;
            stores.iter().for_each(|store| written[store.var.index()] = true);
            for (class, stores) in &stores.iter().chunk_by(|store| class_of[store.var.index()]) {
                let Some(class) = class.filter(|&class| is_tracked[class]) else { continue };
                let values: Vec<Expr> = stores.map(|store| store.value).collect();
                let knows_origin = required(&model.exprs, operator).any(|var| class_of[var.index()] == Some(class));
                is_tracked[class] = knows_origin && values.iter().all(|&value| value <= Expr::TRUE);
                is_removed[class] |= !values.contains(&Expr::TRUE);
            }
        }

        if live.contains(&false) || written.contains(&false) {
            control.record(Technique::Reachability);
        }
        let homes = dynamics.start.iter().map(|&value| Home::Fixed(value)).collect();
        let mut layout = PackedLayout { homes, live, ..PackedLayout::default() };
        // By name, so that puzzles which differ only in their start get the same layout.
        let by_name = (0..is_tracked.len()).sorted_by_key(|&at| (&model.pieces[at].kind, &model.pieces[at].label));
        for class in by_name.filter(|&class| is_tracked[class]) {
            let all = &model.pieces[class].placements;
            if all.iter().any(|placement| written[placement.var.index()]) {
                let placements: Vec<usize> = (0..all.len()).filter(|&at| reached[all[at].var.index()]).collect();
                for (value, &at) in (0..).zip(&placements) {
                    layout.homes[all[at].var.index()] = Home::Position(layout.fields.len(), value);
                }
                let size = placements.len() as u32 + u32::from(is_removed[class]);
                layout.add(size, Meaning::Position { class, placements });
                control.record(Technique::PositionFields);
            }
        }
        let positions = layout.fields.len();
        for var in model.vars() {
            let is_own = class_of[var.index()].is_none_or(|class| !is_tracked[class] && reached[var.index()]);
            if is_own && written[var.index()] && model.exprs.domain_size(var) > 1 {
                layout.homes[var.index()] = Home::Own(layout.add(model.exprs.domain_size(var), Meaning::Variable(var)));
            }
        }
        if positions > 1 {
            let spots = (0..positions).flat_map(|field| (0..layout.fields[field].size).map(move |at| (field, at)));
            let cells = spots.flat_map(|(field, value)| layout.cells(model, field, value)).copied().sorted().dedup();
            for cell in cells {
                let field = layout.add(2, Meaning::Covered(cell));
                layout.covered.insert(cell, field);
            }
        }
        layout.words = layout.words.max(1);
        layout
    }

    fn add(&mut self, size: u32, meaning: Meaning) -> FieldId {
        let width = u32::BITS - (size.max(2) - 1).leading_zeros();
        if self.words == 0 || self.used_bits + width > u64::BITS {
            self.words += 1;
            self.used_bits = 0;
        }
        let mask = u32::MAX >> (u32::BITS - width);
        self.fields.push(Field { word: self.words as u32 - 1, shift: self.used_bits, mask, size });
        self.meanings.push(meaning);
        self.used_bits += width;
        self.fields.len() - 1
    }

    pub fn bits(&self) -> u32 {
        self.fields.iter().map(|field| field.mask.count_ones()).sum()
    }

    /// Whether there are so few states that they are searched sooner than the puzzle is studied.
    pub fn is_tiny(&self, control: &Control) -> bool {
        const MOST_BITS: Threshold<u32> = Threshold { usual: 8, lowered: 0 };
        self.bits() <= control.threshold(MOST_BITS)
    }

    /// Of those of the variables that have one.
    pub fn own_fields(&self, vars: impl Iterator<Item = VarId>) -> Vec<FieldId> {
        vars.filter_map(|var| if let Home::Own(field) = self.homes[var.index()] { Some(field) } else { None }).collect()
    }

    /// The `Position` fields, which come first.
    pub fn positions(&self) -> std::ops::Range<FieldId> {
        0..self.meanings.partition_point(|meaning| matches!(meaning, Meaning::Position { .. }))
    }

    /// The cells that a piece covers while its `Position` field has this value.
    pub fn cells<'m>(&self, model: &'m Model, field: FieldId, value: u32) -> &'m [Pos] {
        match &self.meanings[field] {
            Meaning::Position { class, placements } => {
                placements.get(value as usize).map_or(&[], |&at| &model.pieces[*class].placements[at].cells)
            }
            Meaning::Variable(_) | Meaning::Covered(_) => &[],
        }
    }

    #[inline]
    pub fn read(&self, state: &[u64], var: VarId) -> u32 {
        match self.homes[var.index()] {
            Home::Fixed(value) => value,
            Home::Own(field) => self.fields[field].get(state),
            Home::Position(field, value) => u32::from(self.fields[field].get(state) == value),
        }
    }

    pub fn pack(&self, model: &Model, values: &[u32]) -> Vec<u64> {
        let mut state = vec![0; self.words];
        self.fields[self.positions()].iter().for_each(|field| field.set(&mut state, field.size - 1));
        for (home, &value) in self.homes.iter().zip(values) {
            match *home {
                Home::Own(field) => self.fields[field].set(&mut state, value),
                Home::Position(field, at) if value == 1 => {
                    self.fields[field].set(&mut state, at);
                    let covered = self.cells(model, field, at).iter().filter_map(|cell| self.covered.get(cell));
                    covered.for_each(|&bit| self.fields[bit].set(&mut state, 1));
                }
                Home::Position(..) | Home::Fixed(_) => {}
            }
        }
        state
    }

    pub fn unpack(&self, state: &[u64]) -> State {
        (0..self.homes.len() as u32).map(|var| self.read(state, VarId(var))).collect()
    }
}

/// The variables that the guard needs to be 1; for a placement, true.
fn required<'a>(exprs: &'a Exprs, operator: &'a Operator) -> impl Iterator<Item = VarId> {
    let atoms = exprs.parts(&operator.guard).iter().filter_map(|&part| exprs.as_atom(part));
    atoms.filter(|atom| atom.1 == 1).map(|atom| atom.0)
}

/// The operators that could be played, and the placements that could be taken, if no piece were ever in the way.
fn reach(exprs: &Exprs, dynamics: &Dynamics, class_of: &[Option<usize>]) -> (Vec<bool>, Vec<bool>) {
    let mut reached: Vec<bool> =
        class_of.iter().zip(&dynamics.start).map(|(class, &value)| class.is_none() || value == 1).collect();
    let mut waiting = vec![Vec::new(); reached.len()];
    let mut missing = vec![0; dynamics.operators.len()];
    for (index, operator) in dynamics.operators.iter().enumerate() {
        for var in required(exprs, operator).filter(|var| !reached[var.index()]) {
            waiting[var.index()].push(index);
            missing[index] += 1;
        }
    }
    let mut ready: Vec<usize> = missing.iter().positions(|&count| count == 0).collect();
    while let Some(index) = ready.pop() {
        for store in dynamics.operators[index].body.stores.iter().filter(|store| store.value != Expr::FALSE) {
            reached[store.var.index()] = true;
            for waiter in std::mem::take(&mut waiting[store.var.index()]) {
                missing[waiter] -= 1;
                ready.extend((missing[waiter] == 0).then_some(waiter));
            }
        }
    }
    (missing.iter().map(|&count| count == 0).collect(), reached)
}
