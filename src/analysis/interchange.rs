//! The exchanges of two values, or of two indices, that might keep the rules (Freuder, "Eliminating Interchangeable
//! Values in Constraint Satisfaction Problems", 1991; Flener and others, "Breaking Row and Column Symmetries in Matrix
//! Models", 2002). They are only proposed here.

use std::collections::BTreeMap;

use ahash::{AHashMap, RandomState};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use smallvec::SmallVec;

use crate::model::{Model, Value, VarId};

/// To exchange two values gains a factor of two at most, and each of very many takes a pass over the rules.
const DOMAINS: std::ops::RangeInclusive<usize> = 3..=256;

/// Where a part stands in an index: as a row, a column or a layer, or at some place in a tuple.
/// Sets of them are bit masks.
const ROW: u32 = 1;
const COLUMN: u32 = 2;
const LAYER: u32 = 4;
const FIRST_PLACE: u32 = 8;

/// Things of which any two might be exchanged.
pub enum Axis {
    /// The values of these variables, which have one domain of this size.
    Values(Vec<VarId>, usize),
    /// The indices in these roles, each with the variables that have it there.
    Indices(u32, Vec<(i64, Vec<VarId>)>),
}

impl Axis {
    pub fn len(&self) -> usize {
        match self {
            Axis::Values(_, size) => *size,
            Axis::Indices(_, slices) => slices.len(),
        }
    }
}

type Parts = SmallVec<[i64; 4]>;

/// The index of each variable, taken apart.
pub struct Indices {
    /// For each variable: its family or class of pieces, its parts, and their roles.
    all: Vec<(usize, Parts, SmallVec<[u32; 4]>)>,
    vars: AHashMap<(usize, Parts), VarId>,
}

impl Indices {
    pub fn of(model: &Model) -> Self {
        let (mut all, mut words) = (vec![Default::default(); model.variables.len()], IndexSet::default());
        let mut add = |var: VarId, owner: usize, index: &Value| {
            let mut parts = Vec::new();
            take_apart(index, FIRST_PLACE, &mut words, &mut parts);
            let (parts, roles) = parts.into_iter().unzip();
            all[var.index()] = (owner, parts, roles);
        };
        for (owner, family) in model.families.iter().enumerate() {
            family.vars().zip(family.indices.iter()).for_each(|(var, index)| add(var, owner, index));
        }
        for (class, owner) in model.pieces.iter().zip(model.families.len()..) {
            for placement in &class.placements {
                add(placement.var, owner, &Value::list(placement.cells.iter().map(|&cell| Value::Cell(cell))));
            }
        }
        let vars = all.iter().zip(model.vars()).map(|((owner, parts, _), var)| ((*owner, Parts::clone(parts)), var));
        Self { vars: vars.collect(), all }
    }

    /// Values in each family and in all that have one domain; indices in each role, and in all of a kind at once.
    pub fn axes(&self, model: &Model) -> Vec<Axis> {
        let mut domains = IndexMap::<&[Value], Vec<VarId>, RandomState>::default();
        for var in model.vars().filter(|var| DOMAINS.contains(&model.variables[var.index()].domain.len())) {
            domains.entry(&model.variables[var.index()].domain).or_default().push(var);
        }
        let mut axes = Vec::new();
        for (domain, vars) in domains {
            let families = vars.chunk_by(|a, b| self.all[a.index()].0 == self.all[b.index()].0);
            let groups = [&vars[..]].into_iter().chain(families).unique().filter(|vars| vars.len() > 1);
            axes.extend(groups.map(|vars| Axis::Values(vars.to_vec(), domain.len())));
        }
        let used = self.all.iter().flat_map(|index| &index.2).fold(0, |all, role| all | role);
        let alone = (0..u32::BITS).map(|bit| 1 << bit);
        for roles in alone.chain([ROW | COLUMN, !(ROW | COLUMN)]).map(|roles| roles & used).unique() {
            let mut slices = BTreeMap::<i64, Vec<VarId>>::new();
            for ((_, parts, own), var) in self.all.iter().zip(model.vars()) {
                let parts = parts.iter().zip(own).filter(|(_, role)| *role & roles != 0);
                parts.for_each(|(&part, _)| slices.entry(part).or_default().push(var));
            }
            axes.push(Axis::Indices(roles, slices.into_iter().collect()));
        }
        axes
    }

    /// The variable that has the other of two indices in these roles. The ends of a pair may come in either order.
    pub fn image(&self, var: VarId, roles: u32, [a, b]: [i64; 2]) -> Option<VarId> {
        let (owner, parts, own) = &self.all[var.index()];
        let exchanged = parts.iter().zip(own).map(|(&part, role)| match part {
            _ if role & roles == 0 => part,
            _ if part == a => b,
            _ if part == b => a,
            _ => part,
        });
        let parts: Parts = exchanged.collect();
        let find = |parts: Parts| self.vars.get(&(*owner, parts)).copied();
        let (front, back) = parts.split_at(parts.len() / 2);
        find(parts.clone())
            .or_else(|| find(back.iter().chain(front).copied().collect()))
            .or_else(|| find(parts.iter().copied().sorted().collect()))
    }
}

/// Adds each part with its role. What is no number gets one below all that are in use.
fn take_apart(index: &Value, role: u32, words: &mut IndexSet<Value, RandomState>, parts: &mut Vec<(i64, u32)>) {
    match index {
        Value::Int(number) => parts.push((*number, role)),
        Value::Cell(pos) | Value::Corner(pos) => parts.extend(pos.coordinates().zip([ROW, COLUMN, LAYER])),
        Value::Tuple(items) | Value::List(items) => {
            items.iter().zip(0..).for_each(|(item, at)| take_apart(item, FIRST_PLACE << at.min(8), words, parts));
        }
        other => parts.push((i64::MIN + words.insert_full(other.clone()).0 as i64, role)),
    }
}
