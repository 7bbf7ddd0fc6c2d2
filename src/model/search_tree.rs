//! The first states of a search, as a tree that can be drawn.

use super::OperatorId;

/// What became of a successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    New,
    Cheaper,
    Known,
    DeadEnd,
    /// It cannot lead to a solution that beats the best so far.
    TooDear,
    OverThreshold,
    Goal,
}

impl Fate {
    pub fn text(self) -> &'static str {
        match self {
            Fate::New => "new",
            Fate::Cheaper => "a cheaper way",
            Fate::Known => "seen before",
            Fate::DeadEnd => "a dead end",
            Fate::TooDear => "too dear",
            Fate::OverThreshold => "over the threshold",
            Fate::Goal => "a goal",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct SearchTree {
    /// The start comes first, and each state after its parent.
    pub nodes: Vec<TreeNode>,
    pub expanded: usize,
    /// Whether the search went on beyond these.
    pub is_cut: bool,
    /// Which part of the search this is, if not its beginning.
    pub stage: Option<String>,
}

#[derive(Clone, Debug)]
pub struct TreeNode {
    /// Its parent, and the move from there.
    pub origin: Option<(usize, OperatorId)>,
    /// On one line, as a trace shows it.
    pub state: String,
    pub g: u64,
    /// With f, what the search ranks it by; `None` at a dead end.
    pub h_and_f: Option<(u64, u64)>,
    pub fate: Fate,
    /// From 1, if it was expanded.
    pub turn: Option<usize>,
}
