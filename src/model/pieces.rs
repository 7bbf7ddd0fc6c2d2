//! Pieces: one Boolean for each class and placement, so identical pieces are a set by construction.
//!
//! The only piece of a move puzzle on a large board is one variable instead, with a value for each placement.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Model, Pos, Value, VarId};

/// Pieces that nothing tells apart: one labelled piece, or all the twins of one shape.
#[derive(Clone, Debug)]
pub struct PieceClass {
    pub kind: Arc<str>,
    pub label: Option<Value>,
    /// Every way to lie on the board, whether or not a move can bring a piece there.
    /// Their variables are numbered consecutively, unless they share one.
    pub placements: Vec<Placement>,
    /// How many lie on the board. In a move puzzle this is a range only if some move removes or places pieces.
    pub copies: RangeInclusive<usize>,
}

#[derive(Clone, Debug)]
pub struct Placement {
    /// It has `value` while a piece of the class lies here. In an arrangement it is a Boolean, and `value` is 1.
    pub var: VarId,
    pub value: u32,
    /// In reading order.
    pub cells: Box<[Pos]>,
}

impl Placement {
    pub fn is_taken(&self, state: &[u32]) -> bool {
        state[self.var.index()] == self.value
    }
}

impl PieceClass {
    /// Whether its placements share a variable.
    pub fn is_one_variable(&self) -> bool {
        self.placements.first().is_some_and(|first| first.value == 0)
    }

    /// As the user would write it: `box`, `tile[5]`.
    pub fn name(&self) -> String {
        if let Some(label) = &self.label { format!("{}[{}]", self.kind, label.brief()) } else { self.kind.to_string() }
    }

    /// What a board shows by default.
    pub fn symbol(&self) -> String {
        self.label.as_ref().map_or_else(|| self.kind.chars().take(1).collect(), Value::to_string)
    }
}

impl Model {
    /// The pieces on the board, class by class.
    pub fn placed<'a>(&'a self, state: &'a [u32]) -> impl Iterator<Item = (&'a PieceClass, &'a Placement)> {
        let all = self.pieces.iter().flat_map(|class| class.placements.iter().map(move |placement| (class, placement)));
        all.filter(|(_, placement)| placement.is_taken(state))
    }
}
