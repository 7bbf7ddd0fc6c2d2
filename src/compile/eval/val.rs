//! What an expression evaluates to: a constant, or something that the variables decide.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use ahash::AHashMap;

use super::{Lazy, Part, Wiring};
use crate::compile::moves::Writes;
use crate::model::{Expr, Value};
use crate::util::named_enum;

/// Outside moves, only what depends on no variable is `Known`, even if it can have but one value:
/// the language calls an undefined constant an error, and anything else that is undefined a broken rule.
#[derive(Clone)]
pub enum Val {
    Known(Value),
    Truth(Expr),
    Number(Expr),
    Choice(Rc<Choice>),
    Tuple(Rc<[Val]>),
    List(Rc<List>),
    /// The lengths of the stretches of true, kept whole so that a comparison becomes one automaton.
    Runs(Rc<[Expr]>),
    /// A connected part, kept whole so that its size and its members need no list.
    Part(Part),
    /// Only `eval_lazily` gives this, and only a name holds it.
    Lazy(Rc<Lazy>),
    /// The variable of this family.
    Partition(usize),
    /// An indexed variable, with what the running move had written when it was named.
    Family(usize, Option<Rc<Writes>>),
    /// Consecutive classes of pieces.
    Kind(Range<usize>),
    Piece(Piece),
}

/// A value, and the truth under which it applies.
pub type Case<T = Val> = (Expr, T);

/// One of several values, none of which is a choice. At most one applies.
pub struct Choice {
    pub cases: Vec<Case>,
    /// A number that is `k` when case `k` applies.
    pub index: Option<Expr>,
    /// Whether some case applies in every state.
    pub complete: bool,
    /// When it is each value, or `None` if some cases are not constants.
    pub members: OnceCell<Option<AHashMap<Value, Expr>>>,
}

impl Choice {
    pub fn new(cases: Vec<Case>, index: Option<Expr>, complete: bool) -> Rc<Self> {
        Rc::new(Self { cases, index, complete, members: OnceCell::new() })
    }

    pub fn is_spelled_out(&self) -> bool {
        self.cases.iter().all(|(_, case)| case.is_known())
    }
}

/// The entries whose truth holds, in order.
#[derive(Default)]
pub struct List {
    pub entries: Vec<Case>,
    /// Whether every entry is always present.
    pub is_certain: bool,
    /// When each value is a member, or `None` if some entries are not constants.
    pub members: OnceCell<Option<AHashMap<Value, Expr>>>,
    /// The list as pairs that join points.
    pub as_pairs: OnceCell<Rc<Wiring>>,
    /// The list as cells that neighbours join.
    pub as_cells: OnceCell<Rc<Wiring>>,
    pub as_arrows: OnceCell<Rc<Wiring>>,
    /// The list as pairs among the points that it was last used with.
    pub among: RefCell<Option<(Rc<List>, Rc<Wiring>)>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece {
    pub class: usize,
    pub place: Identity,
}

/// How a piece is told from the others of its class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    /// There are no others.
    Anywhere,
    /// It lies on this placement.
    At(usize),
    /// The running move follows it with this track.
    Tracked(usize),
}

impl From<Value> for Val {
    fn from(value: Value) -> Self {
        Val::Known(value)
    }
}

impl Val {
    pub const NONE: Val = Val::Known(Value::None);

    pub fn bool(truth: bool) -> Self {
        Val::Known(Value::Bool(truth))
    }

    pub fn int(number: i64) -> Self {
        Val::Known(Value::Int(number))
    }

    pub fn tuple(mut parts: Vec<Val>) -> Self {
        Self::tuple_of(&mut parts)
    }

    /// It may leave `none` in their place.
    pub fn tuple_of(parts: &mut [Val]) -> Self {
        Self::take_known(parts).map_or_else(|| Val::Tuple(parts[..].into()), |parts| Value::Tuple(parts).into())
    }

    pub fn list(mut items: Vec<Val>) -> Self {
        Self::list_of(&mut items)
    }

    /// Likewise.
    pub fn list_of(items: &mut [Val]) -> Self {
        match Self::take_known(items) {
            Some(items) => Value::List(items).into(),
            None => Val::uncertain_list(items.iter().map(|item| (Expr::TRUE, item.clone())).collect()),
        }
    }

    /// `None` unless all are constants.
    fn take_known(vals: &mut [Val]) -> Option<Arc<[Value]>> {
        let take = |val: &mut Val| {
            if let Val::Known(value) = val { std::mem::replace(value, Value::None) } else { Value::None }
        };
        vals.iter().all(Val::is_known).then(|| vals.iter_mut().map(take).collect())
    }

    pub fn uncertain_list(entries: Vec<Case>) -> Self {
        Val::List(List::of(entries))
    }

    pub fn as_known(&self) -> Option<&Value> {
        if let Val::Known(value) = self { Some(value) } else { None }
    }

    /// The parts of a tuple; none of anything else.
    pub fn parts(&self) -> Vec<Val> {
        match self {
            Val::Known(Value::Tuple(parts)) => parts.iter().cloned().map(Val::Known).collect(),
            Val::Tuple(parts) => parts.to_vec(),
            _ => Vec::new(),
        }
    }

    pub fn can_be(&self, sort: Sort) -> bool {
        match self {
            Val::Choice(choice) => choice.cases.iter().any(|(_, case)| case.sort() == sort),
            other => other.sort() == sort,
        }
    }

    /// Whether `==` may stand between the two. A choice needs one case that fits, `none` apart.
    pub fn compares_with(&self, other: &Val) -> bool {
        match (self, other) {
            (Val::Choice(choice), other) | (other, Val::Choice(choice)) => {
                let mut cases = choice.cases.iter().map(|(_, case)| case).filter(|case| !case.is_none()).peekable();
                cases.peek().is_none() || cases.any(|case| case.compares_with(other))
            }
            _ => self.sort().compares_with(other.sort()),
        }
    }

    pub fn is_known(&self) -> bool {
        matches!(self, Val::Known(_))
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Val::Known(Value::None))
    }

    pub fn sort(&self) -> Sort {
        match self {
            Val::Known(value) => Sort::of(value),
            Val::Truth(_) => Sort::Truth,
            Val::Number(_) => Sort::Number,
            Val::Choice(choice) => {
                choice.cases.iter().map(|(_, case)| case.sort()).find(|&sort| sort != Sort::None).unwrap_or(Sort::None)
            }
            Val::Tuple(_) => Sort::Tuple,
            Val::List(_) | Val::Lazy(_) | Val::Runs(_) | Val::Part(_) | Val::Partition(_) | Val::Family(..) => {
                Sort::List
            }
            Val::Kind(_) => Sort::Kind,
            Val::Piece(_) => Sort::Piece,
        }
    }

    /// For messages: "the number 3", "a cell".
    pub fn describe(&self) -> String {
        match self {
            Val::Known(value) => describe(value),
            Val::Family(..) => "an indexed variable".into(),
            Val::Partition(_) => "a partition".into(),
            other => other.sort().name().into(),
        }
    }
}

pub fn describe(value: &Value) -> String {
    let brief = value.brief();
    match Sort::of(value) {
        Sort::None | Sort::Truth => format!("`{brief}`"),
        Sort::Picture | Sort::Corner => brief,
        sort => format!("the {} {brief}", sort.name().trim_start_matches("a ")),
    }
}

named_enum! {
    /// The types of the language.
    pub enum Sort {
        None "`none`",
        Truth "`true` or `false`",
        Number "a number",
        Text "text",
        Cell "a cell",
        Corner "a corner",
        Dir "a direction",
        Tuple "a tuple",
        List "a list",
        Picture "a picture",
        Kind "a kind of piece",
        Piece "a piece",
    }
}

impl Sort {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::None => Sort::None,
            Value::Bool(_) => Sort::Truth,
            Value::Int(_) => Sort::Number,
            Value::Text(_) => Sort::Text,
            Value::Cell(_) => Sort::Cell,
            Value::Corner(_) => Sort::Corner,
            Value::Dir(_) => Sort::Dir,
            Value::Tuple(_) => Sort::Tuple,
            Value::List(_) => Sort::List,
            Value::Picture(_) => Sort::Picture,
            Value::Piece(_) => Sort::Piece,
        }
    }

    /// Whether `==` may stand between the two.
    pub fn compares_with(self, other: Sort) -> bool {
        use Sort::*;
        self == other
            || matches!(
                (self, other),
                (None, _)
                    | (_, None)
                    | (Number | Text, Number | Text)
                    | (List | Picture, List | Picture)
                    | (Kind | Piece, Kind | Piece)
            )
    }
}
