//! Short lists of numbers, each stored once. Every diagram here keeps its nodes in one.

use ahash::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// Rows are numbered from 0 in the order in which they are first seen.
#[derive(Default)]
pub struct Rows {
    items: Vec<u32>,
    ends: Vec<usize>,
    /// Each row's number and half its hash, so that the table grows without reading the rows.
    index: HashTable<(u32, u32)>,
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
        let (half, whole) = (hasher.hash_one(row) as u32, |half: u32| u64::from(half) << 32 | u64::from(half));
        let is_same = |&(id, own): &(u32, u32)| own == half && items[start(ends, id)..ends[id as usize]] == *row;
        match index.entry(whole(half), is_same, |&(_, half)| whole(half)) {
            Entry::Occupied(known) => known.get().0,
            Entry::Vacant(room) => {
                room.insert((ends.len() as u32, half));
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
