//! What is known of a value, whatever the length.

use crate::model::Value;

#[derive(Clone, Debug)]
pub struct Abstract {
    pub sort: Sort,
    /// How far along the board it can look, from its place or from an end.
    pub reach: f64,
    /// It depends on a variable that is not near the place of a long loop.
    pub reads_an_end: bool,
}

/// A place *moves* if it keeps near that of the loop over a long list. Any other is near an end.
#[derive(Clone, Debug)]
pub enum Sort {
    /// `none`, or an item of an empty list.
    Nothing,
    /// A number, truth, text, direction or picture that is no larger than `size`, at any length.
    Plain {
        size: f64,
        exact: Option<i64>,
    },
    /// The parameter times this, give or take.
    Length(i64),
    /// A number that is a place along the board.
    Along {
        moves: bool,
    },
    /// The difference of two of those.
    Gap,
    /// A cell or a corner.
    Spot {
        moves: bool,
    },
    Piece,
    /// Pieces whose cells are at most so far apart.
    Kind(f64),
    Tuple(Vec<Sort>),
    List(Box<Sort>, Extent),
    /// An indexed variable.
    Family {
        index: Box<Sort>,
        value: Box<Sort>,
        extent: Extent,
    },
    /// How many of a long list of truths hold, of which no two at different places read the same variable.
    Count,
    /// A sum of such a list of numbers.
    Sum,
    /// Any other sum or product of a long list.
    Total,
    /// A shape, or a test of a count.
    Global,
    /// That all of a long list hold.
    Everywhere,
    /// That one of a long list holds, where only its denial is a rule that can pass.
    Somewhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// It never has more items than this.
    Short(f64),
    /// It has one item for each unit of length, in order.
    Aligned,
    /// It has items all along the board, the first and the last near its ends.
    Whole,
    Sifted,
}

impl Sort {
    pub const TRUTH: Sort = Sort::plain(1.0);
    pub const MOVING: Sort = Sort::Spot { moves: true };

    pub const fn plain(size: f64) -> Self {
        Sort::Plain { size, exact: None }
    }

    pub fn number(number: i64) -> Self {
        Sort::Plain { size: (number as f64).abs(), exact: Some(number) }
    }

    pub fn short(item: Sort, length: f64) -> Self {
        Sort::List(item.into(), Extent::Short(length))
    }

    /// A text may stand for a picture.
    pub fn text(text: &str) -> Self {
        let rows = || text.split(['/', '\n']);
        Sort::plain(rows().map(|row| row.chars().count()).fold(rows().count(), usize::max) as f64)
    }

    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::None => Sort::Nothing,
            Value::Bool(_) => Sort::TRUTH,
            Value::Int(number) => Sort::number(*number),
            Value::Text(text) => Sort::text(text),
            Value::Picture(picture) => Sort::plain(picture.size().into_iter().max()? as f64),
            Value::Tuple(parts) => Sort::Tuple(parts.iter().map(Sort::of).collect::<Option<_>>()?),
            Value::List(items) => {
                Sort::short(items.iter().try_fold(Sort::Nothing, |all, it| all.or(Sort::of(it)?))?, items.len() as f64)
            }
            Value::Cell(_) | Value::Corner(_) | Value::Dir(_) | Value::Piece(_) => return None,
        })
    }

    /// One that covers both.
    pub fn or(self, other: Sort) -> Option<Sort> {
        use Sort::*;
        Some(match (self, other) {
            (a, b) if a.is_of_the_whole() || b.is_of_the_whole() => return None,
            (Nothing, sort) | (sort, Nothing) => sort,
            (Plain { size: a, .. }, Plain { size: b, .. }) => Sort::plain(a.max(b)),
            (Along { moves: a }, Along { moves: b }) if a == b => Along { moves: a },
            (Spot { moves: a }, Spot { moves: b }) if a == b => Spot { moves: a },
            (Piece, Piece) => Piece,
            (Tuple(a), Tuple(b)) if a.len() == b.len() => {
                Tuple(a.into_iter().zip(b).map(|(a, b)| a.or(b)).collect::<Option<_>>()?)
            }
            (List(a, Extent::Short(one)), List(b, Extent::Short(other))) => Sort::short(a.or(*b)?, one.max(other)),
            (List(a, _), List(b, _)) => List(a.or(*b)?.into(), Extent::Sifted),
            _ => return None,
        })
    }

    pub fn is_of_the_whole(&self) -> bool {
        matches!(self, Sort::Count | Sort::Sum | Sort::Total | Sort::Global | Sort::Everywhere | Sort::Somewhere)
    }

    /// For each place in it, whether it moves.
    pub fn places(&self) -> Vec<bool> {
        match self {
            Sort::Along { moves } | Sort::Spot { moves } => vec![*moves],
            Sort::Length(_) => vec![false],
            Sort::Tuple(parts) => parts.iter().flat_map(Sort::places).collect(),
            Sort::List(item, Extent::Short(_)) => item.places(),
            _ => Vec::new(),
        }
    }

    /// An item of a long list, once it is known to be near a place that `moves` or does not.
    pub fn near(self, moves: bool) -> Self {
        match self {
            Sort::Along { moves: own } => Sort::Along { moves: own && moves },
            Sort::Spot { moves: own } => Sort::Spot { moves: own && moves },
            Sort::Tuple(parts) => Sort::Tuple(parts.into_iter().map(|part| part.near(moves)).collect()),
            Sort::List(item, Extent::Short(length)) => Sort::short(item.near(moves), length),
            other => other,
        }
    }
}

impl Abstract {
    pub fn of(sort: Sort) -> Self {
        Self { sort, reach: 0.0, reads_an_end: false }
    }

    /// Something that is worked out from it.
    pub fn giving(&self, sort: Sort) -> Self {
        Self { sort, ..*self }
    }

    /// It depends on the other too.
    pub fn and(self, other: &Self) -> Self {
        Self { reach: self.reach.max(other.reach), reads_an_end: self.reads_an_end || other.reads_an_end, ..self }
    }

    /// It depends on the other, which is looked at from as far as this reaches.
    pub fn then(self, other: &Self) -> Self {
        let reach = self.reach + other.reach;
        Self { reach, ..self.and(other) }
    }

    pub fn further(self, distance: f64) -> Self {
        Self { reach: self.reach + distance, ..self }
    }

    /// `None` unless it is plain.
    pub fn size(&self) -> Option<f64> {
        match self.sort {
            Sort::Plain { size, .. } => Some(size),
            Sort::Nothing => Some(0.0),
            _ => None,
        }
    }

    pub fn exact(&self) -> Option<i64> {
        if let Sort::Plain { exact, .. } = self.sort { exact } else { None }
    }

    /// As a list.
    pub fn items(&self) -> Option<(Self, Extent)> {
        Some(match &self.sort {
            Sort::List(item, extent) => (self.giving((**item).clone()), *extent),
            Sort::Family { value, extent: extent @ Extent::Short(_), .. } => {
                (Self { reads_an_end: true, ..self.giving((**value).clone()) }, *extent)
            }
            // Where its indices are does not make one of its variables depend on another.
            Sort::Family { value, extent, .. } if value.places().is_empty() => {
                (Self::of((**value).clone()), if *extent == Extent::Sifted { *extent } else { Extent::Whole })
            }
            Sort::Tuple(parts) => (
                self.giving(parts.iter().cloned().try_fold(Sort::Nothing, Sort::or)?),
                Extent::Short(parts.len() as f64),
            ),
            _ => return None,
        })
    }

    /// As a short list.
    pub fn short(&self) -> Option<(Self, f64)> {
        if let (item, Extent::Short(length)) = self.items()? { Some((item, length)) } else { None }
    }
}
