//! What a puzzle is once its text is gone: variables, expressions, constraints, operators, a query.
//!
//! The model depends on no other stage. Its plain checker defines what every engine must agree with.

mod answer;
mod arithmetic;
mod board;
mod check;
mod clues;
mod drawing;
mod eval;
mod expr;
mod family;
mod graph;
mod knowledge;
mod logic;
mod mark;
mod moves;
mod pieces;
mod query;
mod recurrence;
mod search_tree;
mod shard;
mod value;
mod value_set;

use std::sync::Arc;

use itertools::Itertools;

pub use answer::{Answer, Bound, Checked, Conflict, Fact, FitnessPoint, Outcome, Solution, Status};
pub use board::{Board, Heading, Isometry, Point, Pos, Regular, Side, Size, Tiling, size_in_words};
pub use check::Violation;
pub use clues::ClueSlot;
pub use drawing::{Drawing, Symbol};
pub use eval::{Evaluator, divide};
pub use expr::{Bounds, Expr, Exprs, Linear, Node, Reads, VarId};
pub use family::{Family, FamilyKind};
pub use graph::{Combine, Directed, DrawnGraph, Edge, Graph, Shape, Weighing};
pub use knowledge::{Deduction, Derivation, Knowledge, OPEN, Step};
pub use mark::{Colour, End, Figure, Mark};
pub use moves::{Body, Call, Dynamics, Goals, Loop, Operator, OperatorId, Store};
pub use pieces::{PieceClass, Placement};
pub use query::{EngineName, KeyPart, Measure, Query, Strategy, Weight};
pub use recurrence::{Extrapolation, Recurrence};
pub use search_tree::{Fate, SearchTree, TreeNode};
pub use shard::{Portion, Shard, Share, Split, Sums};
pub use value::{Picture, PieceName, Value};
pub use value_set::ValueSet;

use crate::diagnostic::{Diagnostic, Span};

/// For each variable, the position of its value in its domain.
pub type State = Vec<u32>;

#[derive(Clone, Debug)]
pub struct Model {
    pub title: Option<String>,
    pub grid: Option<Board>,
    /// Indexed by `VarId`. Each belongs to one family or is one placement of a piece.
    pub variables: Vec<Variable>,
    pub families: Vec<Family>,
    pub pieces: Vec<PieceClass>,
    pub exprs: Exprs,
    /// What every solution, or every state of a move puzzle, must keep.
    ///
    /// In an arrangement these include that pieces do not overlap and how many copies are placed.
    /// In a move puzzle the operators see to both.
    pub constraints: Vec<Constraint>,
    /// Present in a move puzzle, absent in an arrangement.
    pub dynamics: Option<Dynamics>,
    pub query: Query,
    /// Only the remainder of the count or the total is asked for. From 1 to `i64::MAX`.
    pub modulus: Option<u64>,
    pub query_span: Option<Span>,
    pub strategy: Strategy,
    pub drawing: Option<Drawing>,
    /// What `draw` adds to a picture, each with the truth under which it does; `None` if no variable has a part in it.
    pub marks: Arc<[(Option<Expr>, Mark)]>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Never empty, and without repeats. A `bool` or a placement has `[false, true]`.
    pub domain: Arc<[Value]>,
    /// Solutions that differ only in hidden variables are one solution.
    pub hidden: bool,
}

/// One instance of a rule or a goal: a truth that must hold, and where it came from.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub holds: Expr,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub name: Option<Arc<str>>,
    pub span: Span,
    pub bindings: Box<[(Arc<str>, Value)]>,
}

impl Origin {
    /// For a constraint that no rule wrote.
    pub fn unnamed(span: &Span) -> Self {
        Self { name: None, span: span.clone(), bindings: Box::default() }
    }

    /// Its name, or else its line.
    pub fn title(&self) -> String {
        self.name.as_ref().map_or_else(|| format!("line {}", self.span.line()), ToString::to_string)
    }
}

impl std::fmt::Display for Origin {
    /// As in "clue, c = r8c8".
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.title())?;
        self.bindings.iter().try_for_each(|(name, value)| write!(f, ", {name} = {}", value.brief()))
    }
}

impl Model {
    /// One with no variables, which is enough to put a count into words.
    pub fn bare(query: Query, modulus: Option<u64>) -> Self {
        let (title, grid, variables, families, pieces, exprs) = Default::default();
        let (constraints, dynamics, query_span, strategy, drawing, marks) = Default::default();
        Self {
            title,
            grid,
            variables,
            families,
            pieces,
            exprs,
            constraints,
            dynamics,
            query,
            modulus,
            query_span,
            strategy,
            drawing,
            marks,
        }
    }

    pub fn vars(&self) -> impl ExactSizeIterator<Item = VarId> + use<> {
        (0..self.variables.len() as u32).map(VarId)
    }

    /// Points a refusal at the query, if one was written.
    pub fn at_query(&self, refusal: Diagnostic) -> Diagnostic {
        self.query_span.iter().fold(refusal, |refusal, span| refusal.label(span, "this query"))
    }

    /// Those that are not hidden.
    pub fn visible_vars(&self) -> impl Iterator<Item = VarId> {
        self.vars().filter(|var| !self.variables[var.index()].hidden)
    }

    /// With the variable's offset in it. It searches, so keep it for messages.
    pub fn family_of(&self, var: VarId) -> Option<(&Family, usize)> {
        self.families.iter().find_map(|family| {
            let offset = var.index().checked_sub(family.first.index())?;
            (offset < family.indices.len()).then_some((family, offset))
        })
    }

    /// That of its cells and directions.
    pub fn tiling(&self) -> Tiling {
        self.grid.as_ref().map_or(Tiling::Squares, |grid| grid.tiling)
    }

    pub fn value(&self, var: VarId, state: &[u32]) -> &Value {
        &self.variables[var.index()].domain[state[var.index()] as usize]
    }

    /// A state with its hidden variables at 0, so that equal solutions compare equal.
    pub fn visible(&self, state: &[u32]) -> State {
        state.iter().zip(&self.variables).map(|(&value, variable)| if variable.hidden { 0 } else { value }).collect()
    }

    /// Equal exactly for the same solution.
    pub fn identity(&self, solution: &Checked) -> (State, Option<Vec<OperatorId>>) {
        (self.visible(&solution.state), solution.moves.clone())
    }

    /// The constraints as distinct truths, none of which is an `And` or constantly true.
    pub fn conjuncts(&self) -> Vec<Expr> {
        self.exprs.conjuncts(self.constraints.iter().map(|constraint| constraint.holds))
    }

    /// A variable in the user's words. It searches, so keep it for traces and messages.
    pub fn var_name(&self, var: VarId) -> String {
        let in_family = self.family_of(var).map(|(family, offset)| family.var_name(offset));
        let as_placement = || {
            self.pieces.iter().find_map(|class| {
                let placement = class.placements.iter().find(|placement| placement.var == var)?;
                if class.is_one_variable() {
                    return Some(class.name());
                }
                Some(format!("{} on {}", class.name(), placement.cells.iter().map(|&cell| Value::Cell(cell)).join(" ")))
            })
        };
        in_family.or_else(as_placement).unwrap_or_else(|| format!("helper {}", var.0))
    }
}
