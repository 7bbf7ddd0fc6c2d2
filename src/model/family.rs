//! The variables of one `var` declaration, and the entries that the user sees of them.

use std::sync::Arc;

use ahash::AHashMap;
use itertools::Itertools;

use super::{Model, Value, VarId};
use crate::util::UnionFind;

/// Its variables are numbered consecutively from `first`.
#[derive(Clone, Debug)]
pub struct Family {
    pub name: Arc<str>,
    /// How many indices it takes.
    pub arity: usize,
    /// One for each variable: the index itself if `arity` is 1, and otherwise a tuple.
    pub indices: Arc<[Value]>,
    pub first: VarId,
    pub hidden: bool,
    pub kind: FamilyKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FamilyKind {
    Plain,
    /// Its indices are pairs that are read from one end to the other.
    Arrows,
    /// Of these points. Each index is a pair of them, whose variable says whether they lie in one part.
    Partition(Arc<[Value]>),
}

impl Family {
    pub fn vars(&self) -> impl ExactSizeIterator<Item = VarId> + use<> {
        (self.first.0..self.first.0 + self.indices.len() as u32).map(VarId)
    }

    pub fn is_partition(&self) -> bool {
        matches!(self.kind, FamilyKind::Partition(_))
    }

    /// The index of each entry. A partition has an entry for each point, and any other for each variable.
    pub fn keys(&self) -> &[Value] {
        if let FamilyKind::Partition(points) = &self.kind { points } else { &self.indices }
    }

    /// The entry at `offset` as the user would write it: `x`, `x[r1c2]`, `x[1, 2]`.
    pub fn entry_name(&self, offset: usize) -> String {
        match (self.arity, &self.keys()[offset]) {
            (0, _) => self.name.to_string(),
            (2.., Value::Tuple(parts)) => format!("{}[{}]", self.name, parts.iter().join(", ")),
            (_, index) => format!("{}[{index}]", self.name),
        }
    }

    pub fn var_name(&self, offset: usize) -> String {
        match &self.indices[offset] {
            Value::Tuple(ends) if self.is_partition() => format!("({0}[{1}] == {0}[{2}])", self.name, ends[0], ends[1]),
            _ => self.entry_name(offset),
        }
    }

    /// For each variable of a partition, the offsets of the two entries that it joins.
    pub fn joined_entries(&self) -> Vec<[usize; 2]> {
        let offsets: AHashMap<&Value, usize> = self.keys().iter().zip(0..).collect();
        let ends = |index: &Value| match index {
            Value::Tuple(ends) if self.is_partition() => Some([0, 1].map(|end| offsets[&ends[end]])),
            _ => None,
        };
        self.indices.iter().filter_map(ends).collect()
    }

    /// The values of a partition's variables, if points with equal `labels` lie in one part.
    pub fn spelled<T: PartialEq>(&self, labels: &[T]) -> impl Iterator<Item = (VarId, u32)> {
        self.vars().zip(self.joined_entries()).map(|(var, [a, b])| (var, u32::from(labels[a] == labels[b])))
    }

    /// For each point of a partition the number of its part, from 1 in the order of their first points.
    pub fn part_numbers(&self, state: &[u32]) -> Vec<i64> {
        let mut parts = UnionFind::new(self.keys().len());
        for ([a, b], _) in self.joined_entries().into_iter().zip(self.vars()).filter(|it| state[it.1.index()] == 1) {
            parts.union(a, b);
        }
        let (mut numbers, mut highest) = (Vec::new(), 0);
        for point in 0..self.keys().len() {
            let first = parts.find(point);
            highest += i64::from(first == point);
            numbers.push(if first == point { highest } else { numbers[first] });
        }
        numbers
    }
}

impl Model {
    /// The printed ones.
    pub fn partitions(&self) -> impl Iterator<Item = &Family> {
        self.families.iter().filter(|family| family.is_partition() && !family.hidden)
    }

    /// The value of each entry.
    pub fn entries(&self, family: &Family, state: &[u32]) -> Vec<Value> {
        match family.is_partition() {
            true => family.part_numbers(state).into_iter().map(Value::Int).collect(),
            false => family.vars().map(|var| self.value(var, state).clone()).collect(),
        }
    }
}
