//! What is asked of a puzzle, and how its annotations say to go about it.

use super::{Evaluator, Expr, Model};
use crate::diagnostic::{Diagnostic, Span};
use crate::util::named_enum;

#[derive(Clone, Debug)]
pub enum Query {
    Solve,
    SolveUnique,
    SolveAll,
    Count,
    /// This and the next four belong to arrangements.
    CountUpToSymmetry,
    /// The measure reads no hidden variable.
    CountBy(Measure),
    Sample(u64),
    Minimize(Measure),
    Maximize(Measure),
    /// This and the next belong to move puzzles.
    CountAfter(u64),
    Explore,
}

impl Query {
    pub fn name(&self) -> &'static str {
        match self {
            Query::Solve => "solve",
            Query::SolveUnique => "solve unique",
            Query::SolveAll => "solve all",
            Query::Count => "count",
            Query::CountUpToSymmetry => "count up to symmetry",
            Query::CountBy(_) => "count by",
            Query::Sample(_) => "sample",
            Query::Minimize(_) => "minimize",
            Query::Maximize(_) => "maximize",
            Query::CountAfter(_) => "count after",
            Query::Explore => "explore",
        }
    }

    /// Whether a solution of the first value is better than one of the second.
    pub fn prefers<T: Ord>(&self, value: &T, other: &T) -> bool {
        if matches!(self, Query::Maximize(_)) { value > other } else { value < other }
    }

    /// Whether its answer shows no solution.
    pub fn only_counts(&self) -> bool {
        matches!(self, Query::Count | Query::CountBy(_) | Query::CountUpToSymmetry)
    }

    pub fn measure(&self) -> Option<&Measure> {
        match self {
            Query::CountBy(measure) | Query::Minimize(measure) | Query::Maximize(measure) => Some(measure),
            _ => None,
        }
    }
}

/// A number that the user wrote in a query or an annotation.
#[derive(Clone, Debug)]
pub struct Measure {
    pub value: Expr,
    /// Where this is false, to need the value is a mistake in the puzzle.
    pub defined: Expr,
    pub span: Span,
}

impl Measure {
    pub fn undefined(&self) -> Diagnostic {
        Diagnostic::error("this has no value for some values of the variables")
            .label(&self.span, "undefined")
            .hint("it uses an index that is not there, divides by zero or computes with `none`; guard that with `if`")
    }

    pub fn of(&self, model: &Model, state: &[u32]) -> Result<i64, Diagnostic> {
        let mut evaluator = Evaluator::new(&model.exprs, state);
        if evaluator.holds(self.defined) { Ok(evaluator.value(self.value)) } else { Err(self.undefined()) }
    }
}

named_enum! {
    #[derive(Default)]
    pub enum EngineName {
        #[default]
        Auto "auto",
        Dfs "dfs",
        Bfs "bfs",
        Astar "astar",
        Idastar "idastar",
        Transfer "transfer",
        Ga "ga",
    }
}

/// The annotations.
#[derive(Clone, Debug, Default)]
pub struct Strategy {
    pub engine: EngineName,
    pub engine_span: Option<Span>,
    pub ga: GaOptions,
    pub heuristic: Option<Measure>,
    pub fitness: Option<Measure>,
}

#[derive(Clone, Debug, Default)]
pub struct GaOptions {
    pub seed: Option<u64>,
    /// At least 1.
    pub population: Option<u64>,
    /// At least 1.
    pub evaluations: Option<u64>,
}
