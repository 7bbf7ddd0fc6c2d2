//! What a state remembers of a graph: one byte for the verdict so far, and one for each point on the frontier.

mod components;
pub mod mate_array;
mod schedule;

pub use schedule::Schedule;

use crate::model::Shape;

/// The most points that a step can work on.
pub const MOST_POINTS: usize = 120;
/// Cells are compared this many at a time, as one vector.
pub const VECTOR: usize = 16;

/// A graph during one step. The step works on a row of *cells*: the points that are on the frontier before it or
/// come onto it, by seat. A cell is 0 until its point enters, and again once it has left.
#[derive(PartialEq, Eq, Hash)]
pub struct GraphStage {
    pub kind: ShapeKind,
    /// The shape must hold, whatever the variables are.
    pub is_required: bool,
    pub is_first: bool,
    pub is_last: bool,
    /// For each cell, how many of the stage's lanes are seated before it.
    pub lanes_before: Vec<u32>,
    /// The cells that the old state holds, and those that the new one will.
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// The cells that some choice enters, joins or leaves.
    pub touched: Vec<u8>,
    /// For each choice.
    pub programs: Vec<Box<[Op]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShapeKind {
    Connected,
    Acyclic,
    /// Both of those.
    Tree,
    Reach,
    Loop,
    Path,
}

impl ShapeKind {
    fn of(shape: Shape) -> Self {
        match shape {
            Shape::Connected => ShapeKind::Connected,
            Shape::Acyclic => ShapeKind::Acyclic,
            Shape::Reach(..) => ShapeKind::Reach,
            Shape::Loop => ShapeKind::Loop,
            Shape::Path(..) => ShapeKind::Path,
        }
    }

    pub fn has_mates(self) -> bool {
        matches!(self, ShapeKind::Loop | ShapeKind::Path)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    /// A present point, and which of the shape's two named points it is, if either.
    Enter(u8, Option<u8>),
    Join(u8, u8),
    Leave(u8),
    /// One of the shape's named points is absent.
    Lack,
    /// Whether the shape is to hold.
    Claim(bool),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShapeProgress {
    Open,
    /// The piece, loop or path is complete, and nothing more may be drawn.
    Closed,
    /// The shape holds whatever follows.
    Kept,
    Broken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ShapeVerdict {
    pub progress: ShapeProgress,
    pub claim: Option<bool>,
}

impl ShapeVerdict {
    pub const BITS: u32 = 4;
    pub const START: ShapeVerdict = ShapeVerdict { progress: ShapeProgress::Open, claim: None };

    pub fn pack(self) -> u8 {
        self.progress as u8 | self.claim.map_or(0, |claim| 1 + u8::from(claim)) << 2
    }

    pub fn unpack(bits: u8) -> Self {
        let progress = [ShapeProgress::Open, ShapeProgress::Closed, ShapeProgress::Kept, ShapeProgress::Broken]
            [usize::from(bits & 3)];
        Self { progress, claim: (bits >> 2 != 0).then_some(bits >> 2 == 2) }
    }
}

/// In a cell, the values below this have fixed meanings; the others are labels or name a cell.
pub const FIRST_LABEL: u8 = 3;

impl GraphStage {
    pub fn cells(&self) -> usize {
        self.lanes_before.len()
    }

    /// Makes a choice. `None` if the claim can no longer be right.
    #[inline]
    pub fn run(
        &self,
        choice: usize,
        ShapeVerdict { mut progress, mut claim }: ShapeVerdict,
        cells: &mut [u8],
    ) -> Option<ShapeVerdict> {
        for &op in &self.programs[choice] {
            match op {
                Op::Claim(truth) => claim = Some(truth),
                _ if matches!(progress, ShapeProgress::Kept | ShapeProgress::Broken) => {}
                _ if self.kind.has_mates() => progress = mate_array::apply(self.kind, op, progress, cells),
                _ => progress = components::apply(self.kind, op, progress, cells),
            }
        }
        let holds = match progress {
            ShapeProgress::Kept => true,
            ShapeProgress::Broken => false,
            _ if !self.is_last => return Some(ShapeVerdict { progress, claim }),
            ShapeProgress::Closed => true,
            ShapeProgress::Open => matches!(self.kind, ShapeKind::Connected | ShapeKind::Acyclic | ShapeKind::Tree),
        };
        cells.fill(0);
        match claim {
            None => Some(ShapeVerdict { progress, claim }),
            // Once the claim is borne out, it no longer matters what it was.
            Some(claim) => {
                (claim == holds).then_some(ShapeVerdict { progress: ShapeProgress::Kept, claim: Some(true) })
            }
        }
    }
}
