//! The abstraction that pattern databases are cut from: the puzzle as tokens that move between places, each by itself.
//!
//! A token is a piece, a variable, or a value that the moves carry between variables. An abstraction allows every move
//! of the puzzle and perhaps more, so its distances are admissible. It does not mention the start, so puzzles that
//! differ only there share one.

use smallvec::SmallVec;

pub type Place = u16;

/// In a `Transition`: the move cannot be played with the token here.
pub const BLOCKED: Place = Place::MAX;
/// In a `Transition`: where the token goes depends on others.
pub const ANYWHERE: Place = Place::MAX - 1;

/// For each place of a token, where a move takes it.
pub type Transition = Box<[Place]>;

/// Cells, or the like, that no two tokens hold at once.
pub type Claims = SmallVec<[u32; 2]>;

/// One token, or several that nothing tells apart.
#[derive(Debug, PartialEq, Eq)]
pub struct TokenKind {
    pub copies: usize,
    /// Kinds of one group have the same places.
    pub group: Option<usize>,
    /// So many places in a row differ only in how the token is turned.
    pub turns: usize,
    /// For each place.
    pub claims: Vec<Claims>,
    /// For each case of the goal and each place, whether the token may be there.
    pub goals: Vec<Vec<bool>>,
}

impl TokenKind {
    pub fn places(&self) -> usize {
        self.claims.len()
    }

    pub fn has_goal(&self) -> bool {
        self.goals.iter().any(|goal| goal.contains(&false))
    }
}

/// The one token that a move is charged to, so that the tables of different tokens add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Payer {
    Nobody,
    /// Of a kind with one copy.
    Kind(usize),
    /// Whichever token of the group is at the place before the move.
    At {
        group: usize,
        place: Place,
    },
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AbstractMove {
    /// For each kind, a place in `Abstraction::transitions`.
    pub transitions: Box<[u32]>,
    pub payer: Payer,
    /// In units, rounded down.
    pub cost: u8,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Abstraction {
    pub kinds: Vec<TokenKind>,
    /// A kind of one copy whose place every move names: the blank, the player.
    pub pivot: Option<usize>,
    pub unit: u64,
    pub transitions: Vec<Transition>,
    pub moves: Vec<AbstractMove>,
    /// Whether no move shifts more than one token beside the pivot.
    pub moves_singly: bool,
    /// Whether the tokens' places are all there is to a state, a move's legality and the goal.
    pub is_exact: bool,
}

impl Abstraction {
    pub fn goal_cases(&self) -> std::ops::Range<usize> {
        0..self.kinds.first().map_or(0, |kind| kind.goals.len())
    }

    /// The kind of each token. Tokens are numbered kind by kind.
    pub fn token_kinds(&self) -> Vec<usize> {
        self.kinds.iter().enumerate().flat_map(|(index, kind)| std::iter::repeat_n(index, kind.copies)).collect()
    }

    pub fn transition(&self, step: &AbstractMove, kind: usize) -> &[Place] {
        &self.transitions[step.transitions[kind] as usize]
    }
}

/// Whether the transition takes the token from some place to another.
pub fn shifts(transition: &[Place]) -> bool {
    (0..).zip(transition).any(|(from, &to)| to != BLOCKED && to != from)
}
