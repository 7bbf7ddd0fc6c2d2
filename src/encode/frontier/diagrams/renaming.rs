//! Diagrams with some of their variables, or of their values, exchanged.

use ahash::AHashMap;
use itertools::Itertools;

use super::{Diagrams, NodeId};
use crate::encode::frontier::Setback;

/// It is its own inverse.
#[derive(Default)]
pub struct Renaming {
    /// Each turn that is exchanged with another, whose variable may take the same values.
    pub turns: AHashMap<u32, u32>,
    /// For some turns, two positions among the values that their variable may take.
    pub options: AHashMap<u32, [usize; 2]>,
    images: AHashMap<NodeId, NodeId>,
    /// What `Diagrams::decide` has made of each row.
    decided: AHashMap<Vec<u32>, NodeId>,
}

impl Renaming {
    pub fn exchange(&mut self, a: u32, b: u32) {
        self.turns.extend([(a, b), (b, a)]);
    }

    pub fn changes(&self, turn: u32) -> bool {
        self.turns.contains_key(&turn) || self.options.contains_key(&turn)
    }

    pub fn changed(&self) -> impl Iterator<Item = u32> {
        self.turns.keys().chain(self.options.keys()).copied()
    }

    pub fn turn(&self, turn: u32) -> u32 {
        self.turns.get(&turn).copied().unwrap_or(turn)
    }

    /// Reorders what a turn has for each of its values.
    pub fn permute<T>(&self, turn: u32, items: &mut [T]) {
        if let Some(&[a, b]) = self.options.get(&turn) {
            items.swap(a, b);
        }
    }

    /// Needed after a change to a turn that some renamed diagram has read.
    pub fn forget_images(&mut self) {
        self.images.clear();
    }
}

impl Diagrams<'_> {
    pub fn renamed(&mut self, node: NodeId, renaming: &mut Renaming) -> Result<NodeId, Setback> {
        if self.children(node).is_empty() {
            return Ok(node);
        }
        if let Some(&image) = renaming.images.get(&node) {
            return Ok(image);
        }
        let mut row = self.nodes.get(node).to_vec();
        self.spend(1 + row.len() / 4)?;
        for child in &mut row[1..] {
            *child = self.renamed(*child, renaming)?;
        }
        renaming.permute(row[0], &mut row[1..]);
        row[0] = renaming.turn(row[0]);
        let image = self.decide(row, renaming)?;
        renaming.images.insert(node, image);
        Ok(image)
    }

    /// Like `branch`, where the children may read earlier turns.
    fn decide(&mut self, row: Vec<u32>, renaming: &mut Renaming) -> Result<NodeId, Setback> {
        let first = row[1..].iter().map(|&child| self.turn(child)).min().filter(|&first| first < row[0]);
        let Some(first) = first else { return Ok(self.branch(&row)) };
        if let Some(&node) = renaming.decided.get(&row) {
            return Ok(node);
        }
        self.spend(self.options(first) * row.len())?;
        let mut outer = vec![first];
        for option in 0..self.options(first) {
            let children = row[1..].iter().map(|&child| self.after(child, first, option));
            outer.push(self.decide([row[0]].into_iter().chain(children).collect_vec(), renaming)?);
        }
        let node = self.branch(&outer);
        renaming.decided.insert(row, node);
        Ok(node)
    }
}
