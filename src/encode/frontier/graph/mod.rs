//! What a state remembers of a graph: the verdict so far, and something of each point on the frontier.

mod components;
pub mod ledger;
pub mod mate_array;
pub mod parts;
pub mod reachability;
mod schedule;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ledger::{Class, Ledger};
pub use schedule::Schedule;

use super::stage::BITS_FOR_A_POINT;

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
    /// For `Leads`, the cells of its two points.
    pub ends: [Option<u8>; 2],
    pub regions: Option<RegionStage>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct RegionStage {
    pub ledger: SharedLedger,
    /// The rule has pairs that must be apart, and pairs that must be together.
    pub has_pairs: [bool; 2],
    /// No later step asks anything new.
    pub is_quiet: bool,
}

/// Equal ledgers are made one, so that this need only compare addresses.
#[derive(Clone)]
pub struct SharedLedger(pub Arc<Ledger>);

impl PartialEq for SharedLedger {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedLedger {}

impl Hash for SharedLedger {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.len().hash(hasher);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShapeKind {
    Connected,
    Acyclic,
    /// Both of those.
    Tree,
    Loop,
    Path,
    /// All that is said of the connected parts.
    Regions,
    /// This and the next are about arrows.
    NoCycle,
    Leads,
}

impl ShapeKind {
    /// The most points that a step can work on.
    pub fn most_points(self) -> usize {
        if matches!(self, ShapeKind::Regions | ShapeKind::NoCycle | ShapeKind::Leads) { 63 } else { 120 }
    }

    /// About what a state holds of each point on the frontier, if the ledger has so many classes.
    pub fn bits_for_a_point(self, classes: Option<usize>) -> f64 {
        match self {
            ShapeKind::Regions | ShapeKind::NoCycle | ShapeKind::Leads => {
                BITS_FOR_A_POINT + 1.0 + f64::from(classes.unwrap_or(1).ilog2()) / 2.0
            }
            _ => BITS_FOR_A_POINT,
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
    /// The same for a point that must have an edge.
    LeaveVisited(u8),
    /// Whether a point that had to enter before that was known is present.
    Confirm(u8, bool),
    /// Tells the point's part more, unless the point is absent. It `is_present` if that is known by now.
    Add {
        cell: u8,
        class: Class,
        is_present: bool,
    },
    Apart(u8, u8),
    Together(u8, u8),
    /// An account, and the balance that it must have.
    Check(u8, u32),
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

    /// Makes a choice, on cells of one byte. `None` if the claim can no longer be right.
    #[inline]
    pub fn run(&self, choice: usize, verdict: ShapeVerdict, cells: &mut [u8]) -> Option<ShapeVerdict> {
        self.run_with(choice, verdict, cells, |op, progress, cells| match self.kind.has_mates() {
            true => mate_array::apply(self.kind, op, progress, cells),
            false => components::apply(self.kind, op, progress, cells),
        })
    }

    #[inline]
    pub fn run_with<T: Copy + Default>(
        &self,
        choice: usize,
        ShapeVerdict { mut progress, mut claim }: ShapeVerdict,
        cells: &mut [T],
        apply: impl Fn(Op, ShapeProgress, &mut [T]) -> ShapeProgress,
    ) -> Option<ShapeVerdict> {
        for &op in &self.programs[choice] {
            match op {
                Op::Claim(truth) => claim = Some(truth),
                _ if matches!(progress, ShapeProgress::Kept | ShapeProgress::Broken) => {}
                _ => progress = apply(op, progress, cells),
            }
        }
        let holds = match progress {
            ShapeProgress::Kept => true,
            ShapeProgress::Broken => false,
            _ if !self.is_last => return Some(ShapeVerdict { progress, claim }),
            ShapeProgress::Closed => true,
            ShapeProgress::Open => !matches!(self.kind, ShapeKind::Loop | ShapeKind::Path | ShapeKind::Leads),
        };
        cells.fill(T::default());
        match claim {
            None => Some(ShapeVerdict { progress, claim }),
            // Once the claim is borne out, it no longer matters what it was.
            Some(claim) => {
                (claim == holds).then_some(ShapeVerdict { progress: ShapeProgress::Kept, claim: Some(true) })
            }
        }
    }
}
