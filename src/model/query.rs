//! What is asked of a puzzle, and how its annotations say to go about it.

use super::{Evaluator, Expr, Model, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::util::named_enum;

#[derive(Clone, Debug)]
pub enum Query {
    Solve,
    SolveUnique,
    SolveAll,
    Count,
    /// This and the next nine belong to arrangements.
    SolveForced,
    SolveRandom,
    /// Whether these truths can hold, in combinations that are yet to come. No program asks it.
    Assuming(Vec<Expr>),
    CountUpToSymmetry,
    /// This and the next four read no hidden variable.
    CountBy(Measure),
    Total(Weight),
    Mean(Weight),
    AllMinimizing(Measure),
    AllMaximizing(Measure),
    Sample(u64),
    /// This and the next belong to both families.
    Minimize(Measure),
    Maximize(Measure),
    /// This and the next two belong to move puzzles.
    SolveAny,
    CountAfter(u64),
    Explore,
}

impl Query {
    pub fn name(&self) -> &'static str {
        match self {
            Query::Solve | Query::Assuming(_) => "solve",
            Query::SolveForced => "solve forced",
            Query::SolveRandom => "solve random",
            Query::SolveAny => "solve any",
            Query::SolveUnique => "solve unique",
            Query::SolveAll => "solve all",
            Query::Count => "count",
            Query::CountUpToSymmetry => "count up to symmetry",
            Query::CountBy(_) => "count by",
            Query::Total(_) => "total",
            Query::Mean(_) => "mean",
            Query::AllMinimizing(_) => "solve all minimizing",
            Query::AllMaximizing(_) => "solve all maximizing",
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

    /// Of a move puzzle: whether it asks for one sequence, which need not be cheap.
    pub fn has_other_aim(&self) -> bool {
        matches!(self, Query::SolveAny | Query::Minimize(_) | Query::Maximize(_))
    }

    /// Whether its answer shows no solution.
    pub fn only_counts(&self) -> bool {
        matches!(self, Query::Count | Query::CountBy(_) | Query::CountUpToSymmetry | Query::Total(_) | Query::Mean(_))
    }

    /// Whether its answer is a list of solutions that the puzzle determines.
    pub fn lists(&self) -> bool {
        matches!(self, Query::SolveAll | Query::AllMinimizing(_) | Query::AllMaximizing(_))
    }

    /// Whether the query needs every solution, which a sweep need not visit.
    pub fn suits_a_sweep(&self) -> bool {
        !matches!(self, Query::Solve | Query::SolveUnique | Query::SolveAll | Query::Assuming(_))
    }

    pub fn measure(&self) -> Option<&Measure> {
        match self {
            Query::CountBy(measure) | Query::Minimize(measure) | Query::Maximize(measure) => Some(measure),
            Query::AllMinimizing(measure) | Query::AllMaximizing(measure) => Some(measure),
            Query::Total(weight) | Query::Mean(weight) => Some(&weight.measure),
            _ => None,
        }
    }

    /// The expressions that it asks about.
    pub fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Query::CountBy(measure)
            | Query::Minimize(measure)
            | Query::Maximize(measure)
            | Query::AllMinimizing(measure)
            | Query::AllMaximizing(measure) => vec![&mut measure.value, &mut measure.defined],
            Query::Total(Weight { measure, factors }) | Query::Mean(Weight { measure, factors }) => {
                [&mut measure.value, &mut measure.defined].into_iter().chain(factors).collect()
            }
            Query::Assuming(truths) => truths.iter_mut().collect(),
            _ => Vec::new(),
        }
    }

    pub fn exprs(&self) -> Vec<Expr> {
        self.clone().exprs_mut().into_iter().map(|expr| *expr).collect()
    }

    /// What a key of its histogram stands for.
    pub fn key(&self, code: i64) -> Value {
        let part = |part: &KeyPart| match part.least + code / part.unit % part.size {
            number if part.is_truth => Value::Bool(number == 1),
            number => Value::Int(number),
        };
        match self.measure().map_or(&[][..], |measure| &measure.key) {
            [] => Value::Int(code),
            [only] => part(only),
            parts => Value::Tuple(parts.iter().map(part).collect()),
        }
    }
}

/// A number that the user wrote in a query or an annotation.
#[derive(Clone, Debug)]
pub struct Measure {
    pub value: Expr,
    /// Where this is false, to need the value is a mistake in the puzzle.
    pub defined: Expr,
    /// Empty unless the number is the code of a truth or a tuple, with a digit for each part.
    pub key: Vec<KeyPart>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct KeyPart {
    pub unit: i64,
    pub size: i64,
    /// What the digit 0 stands for.
    pub least: i64,
    pub is_truth: bool,
}

/// What a solution adds to a total: the measure times the factors, at any size.
#[derive(Clone, Debug)]
pub struct Weight {
    /// Its value is 1 if there are factors.
    pub measure: Measure,
    pub factors: Vec<Expr>,
}

impl Measure {
    pub fn new(value: Expr, defined: Expr, span: &Span) -> Self {
        Self { value, defined, key: Vec::new(), span: span.clone() }
    }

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
        Greedy "greedy",
        Beam "beam",
        Transfer "transfer",
        Ga "ga",
    }
}

impl EngineName {
    pub fn takes_an_estimate(self) -> bool {
        matches!(self, Self::Astar | Self::Idastar | Self::Greedy | Self::Beam)
    }
}

/// The annotations.
#[derive(Clone, Debug, Default)]
pub struct Strategy {
    pub engine: EngineName,
    pub engine_span: Option<Span>,
    /// Of the estimate, for `astar`.
    pub weight: Option<u64>,
    /// For `beam`; at least 1.
    pub width: Option<u64>,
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
