//! Short lists of numbers, each stored once. Every diagram here keeps its nodes in one.

use ahash::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// Rows are numbered from 0 in the order in which they are first seen.
#[derive(Default)]
pub struct Rows {
    items: Vec<u32>,
    ends: Vec<usize>,
    index: HashTable<u32>,
    hasher: RandomState,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The length of all rows together.
    pub fn size(&self) -> usize {
        self.items.len()
    }

    /// The length of all earlier rows together.
    pub fn start(&self, row: u32) -> usize {
        start(&self.ends, row)
    }

    pub fn get(&self, row: u32) -> &[u32] {
        &self.items[self.start(row)..self.ends[row as usize]]
    }

    pub fn intern(&mut self, row: &[u32]) -> u32 {
        let Self { items, ends, index, hasher } = self;
        let stored = |&id: &u32| &items[start(ends, id)..ends[id as usize]];
        match index.entry(hasher.hash_one(row), |id| stored(id) == row, |id| hasher.hash_one(stored(id))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(room) => {
                room.insert(ends.len() as u32);
                items.extend_from_slice(row);
                ends.push(items.len());
                ends.len() as u32 - 1
            }
        }
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
        self.index.clear();
    }
}

fn start(ends: &[usize], row: u32) -> usize {
    row.checked_sub(1).map_or(0, |previous| ends[previous as usize])
}
