//! The moves of a move puzzle, ground into operators.
//!
//! The compiler runs each move's statements on an unknown state. It splits the run on values that
//! serve as positions or indices and on `if` and `while`, so an operator is usually one path: a
//! conjunction of `In` tests and a few constant or copied stores. Where paths are too many they
//! are joined into conditional stores, and a `while` that does not unroll stays as a `Loop`.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::{Constraint, Expr, State, Value, VarId};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Dynamics {
    pub start: State,
    pub calls: Vec<Call>,
    /// Those of one call are consecutive, and at most one of them is legal in any state.
    /// They take for granted that pieces do not overlap and that a class keeps its `copies`.
    pub operators: Vec<Operator>,
    pub goals: Goals,
    /// The scratch variable that stands in for one of the model's, in the loop of each operator that has this number.
    pub stand_ins: BTreeMap<(usize, VarId), VarId>,
}

/// Each list has an entry for each `goal` line. All must hold; with none, every state is a goal.
#[derive(Clone, Debug, Default)]
pub struct Goals {
    /// In a state that has a legal move, and in one that has none.
    pub in_play: Vec<Constraint>,
    pub when_stuck: Vec<Constraint>,
    /// What holds at a goal in either case.
    pub either: Vec<Constraint>,
}

impl Goals {
    pub fn is_empty(&self) -> bool {
        self.either.is_empty()
    }

    pub fn asks_if_stuck(&self) -> bool {
        self.in_play.iter().zip(&self.when_stuck).any(|(a, b)| a.holds != b.holds)
    }
}

/// A move with its arguments: what the user sees.
#[derive(Clone, Debug)]
pub struct Call {
    pub name: Arc<str>,
    /// A piece with no label is given by the cell where it stands.
    pub args: Box<[Value]>,
    pub span: Span,
}

impl std::fmt::Display for Call {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}({})", self.name, self.args.iter().join(", "))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OperatorId(pub u32);

/// Legal if `guard` holds, `body` succeeds, and the new state keeps the model's constraints.
#[derive(Clone, Debug)]
pub struct Operator {
    /// Its place in `Dynamics::calls`.
    pub call: u32,
    /// Shared by the operators of one call from one position: "go left, from r2c3", however far it
    /// then slides. Groups are consecutive and numbered from 0.
    pub group: u32,
    pub guard: Expr,
    /// Taken before the move. A negative cost of a legal move is a mistake in the puzzle.
    pub cost: Expr,
    pub body: Body,
}

/// Runs `loops` in order, fails unless `require` holds, then makes all `stores` at once.
///
/// Only an operator's own stores write the model's variables, so every read sees the state before
/// the move. With no loops, an operator's `require` is `Expr::TRUE`.
#[derive(Clone, Debug)]
pub struct Body {
    pub loops: Vec<Loop>,
    pub require: Expr,
    /// At most one for each variable, in order of variable.
    pub stores: Vec<Store>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Store {
    pub var: VarId,
    /// A position in the variable's domain, whenever the move is legal.
    pub value: Expr,
}

/// A `while` over scratch variables, which are numbered after the model's own.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The loop is skipped, and its scratch variables set to 0, unless this holds.
    pub reached: Expr,
    /// Gives each of the loop's scratch variables its first value.
    pub start: Vec<Store>,
    pub condition: Expr,
    /// Its stores write those scratch variables. If it fails, the move is not legal.
    pub body: Body,
    pub span: Span,
}

impl Operator {
    /// All that playing it may read.
    pub fn exprs(&self) -> Vec<Expr> {
        let mut exprs = vec![self.guard, self.cost];
        self.body.gather_exprs(&mut exprs);
        exprs
    }
}

impl Body {
    pub fn gather_exprs(&self, exprs: &mut Vec<Expr>) {
        exprs.extend(self.stores.iter().map(|store| store.value).chain([self.require]));
        for repeat in &self.loops {
            exprs.extend(repeat.start.iter().map(|store| store.value).chain([repeat.reached, repeat.condition]));
            repeat.body.gather_exprs(exprs);
        }
    }
}

impl Dynamics {
    pub fn operator(&self, id: OperatorId) -> &Operator {
        &self.operators[id.0 as usize]
    }

    pub fn operator_ids(&self) -> impl Iterator<Item = OperatorId> + use<> {
        (0..self.operators.len() as u32).map(OperatorId)
    }

    pub fn call(&self, id: OperatorId) -> &Call {
        &self.calls[self.operator(id).call as usize]
    }
}
