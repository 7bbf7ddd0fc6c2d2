//! What an engine found (`Outcome`), and the same once the checker has passed it (`Answer`).

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::{EngineName, Knowledge, OperatorId, Origin, State, Sums};
use crate::control::Stop;
use crate::diagnostic::Diagnostic;
use crate::util::named_enum;

named_enum! {
    /// The kind of answer that a run gave.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Status {
        /// A solution was found; nothing is claimed about others.
        Solved "solved",
        /// The solution is proven to be a best one.
        Optimal "optimal",
        /// The solution is proven to be the only one.
        Unique "unique",
        /// There is more than one solution.
        Multiple "multiple",
        /// It is proven that there is no solution.
        Unsolvable "unsolvable",
        /// The count is exact.
        Counted "counted",
        /// Every state that can be reached was visited.
        Explored "explored",
        /// A limit was reached with no answer, or the genetic algorithm found nothing.
        #[default]
        Unknown "unknown",
    }
}

/// A solution as an engine gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Solution {
    /// Hidden variables included, with values that keep the rules.
    Arrangement(State),
    Moves(Vec<OperatorId>),
}

/// A solution that the checker has passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked {
    /// The arrangement, or the last state of the sequence.
    pub state: State,
    pub moves: Option<Vec<OperatorId>>,
    pub cost: u128,
}

/// What is proven of a value that was not found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bound {
    AtLeast(BigInt),
    AtMost(BigInt),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FitnessPoint {
    pub evaluations: u64,
    pub best: f64,
    pub mean: f64,
}

/// `S` is `Solution` as it leaves an engine, and `Checked` in an `Answer`.
#[derive(Clone, Debug)]
pub struct Outcome<S = Solution> {
    pub status: Status,
    /// The count, the cost, the objective or the number of states. `None` when `Unknown`.
    pub value: Option<BigInt>,
    /// For `mean`, what the value is to be divided by, in lowest terms; `None` for 1.
    pub denominator: Option<BigInt>,
    /// What the solutions of `solve all minimizing` or `maximizing` reach.
    pub objective: Option<BigInt>,
    /// For `explore` and `count by`, in order of key and without zeros.
    pub histogram: Option<Vec<(i64, BigUint)>>,
    /// Two if `Multiple`; for `explore`, the way to a farthest state. `solve all` and `sample` stream theirs instead.
    pub solutions: Vec<S>,
    /// For `solve forced`, what all solutions share.
    pub forced: Option<Box<Knowledge>>,
    /// The genetic algorithm's best attempt, if it found no solution.
    pub nearest_miss: Option<S>,
    /// The limit that cut the run short, whatever the status.
    pub stopped: Option<Stop>,
    pub bound: Option<Bound>,
    /// States expanded, or genomes evaluated.
    pub states: u64,
    /// Sentences for the user: how a proof went, how far a stopped run got, what would help.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    pub fitness_curve: Vec<FitnessPoint>,
}

impl<S> Outcome<S> {
    pub fn new(status: Status) -> Self {
        Self {
            status,
            value: None,
            denominator: None,
            objective: None,
            histogram: None,
            solutions: Vec::new(),
            forced: None,
            nearest_miss: None,
            stopped: None,
            bound: None,
            states: 0,
            notes: Vec::new(),
            warnings: Vec::new(),
            fitness_curve: Vec::new(),
        }
    }

    pub fn counted(count: impl Into<BigInt>) -> Self {
        Self { value: Some(count.into()), ..Self::new(Status::Counted) }
    }

    /// A count from its parts, in order of key. They are shown if the query is `count by`.
    pub fn tallied(parts: impl IntoIterator<Item = (i64, BigUint)>, is_by_measure: bool) -> Self {
        let parts = Vec::from_iter(parts);
        let total = Self::counted(parts.iter().map(|(_, count)| count).sum::<BigUint>());
        Self { histogram: is_by_measure.then_some(parts), ..total }
    }

    /// Those parts again, or else its value.
    pub fn into_sums(self) -> Sums {
        match self.histogram {
            Some(bars) => bars.into_iter().map(|(key, count)| (key, count.into())).collect(),
            None => self.value.into_iter().map(|value| (0, value)).collect(),
        }
    }

    /// `below` is positive.
    pub fn ratio(above: BigInt, below: BigInt) -> Self {
        let common = above.gcd(&below);
        Self { denominator: (below != common).then(|| below / &common), ..Self::counted(above / common) }
    }

    /// In decimal, or as `p/q`.
    pub fn value_text(&self) -> Option<String> {
        let value = self.value.as_ref()?;
        Some(self.denominator.as_ref().map_or_else(|| value.to_string(), |below| format!("{value}/{below}")))
    }

    pub fn stopped(stop: Stop) -> Self {
        Self { stopped: Some(stop), ..Self::new(Status::Unknown) }
    }

    /// A count that a limit cut short.
    pub fn at_least(count: impl Into<BigInt>, stop: Stop) -> Self {
        Self { bound: Some(Bound::AtLeast(count.into())), ..Self::stopped(stop) }
    }

    /// What a search for up to `wanted` solutions, one or two, has proven by finding these.
    pub fn found(solutions: Vec<S>, wanted: usize) -> Self {
        let one = if wanted == 1 { Status::Solved } else { Status::Unique };
        Self { status: [Status::Unsolvable, one, Status::Multiple][solutions.len()], solutions, ..Self::new(one) }
    }

    pub fn try_map<T, E>(
        self,
        mut solution: impl FnMut(S) -> Result<T, E>,
        miss: impl FnOnce(S) -> Result<T, E>,
    ) -> Result<Outcome<T>, E> {
        Ok(Outcome {
            solutions: self.solutions.into_iter().map(&mut solution).collect::<Result<_, _>>()?,
            nearest_miss: self.nearest_miss.map(miss).transpose()?,
            forced: self.forced,
            status: self.status,
            value: self.value,
            denominator: self.denominator,
            objective: self.objective,
            histogram: self.histogram,
            stopped: self.stopped,
            bound: self.bound,
            states: self.states,
            notes: self.notes,
            warnings: self.warnings,
            fitness_curve: self.fitness_curve,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Answer<S = Checked> {
    /// The engine that ran; never `Auto`.
    pub engine: EngineName,
    pub outcome: Outcome<S>,
}

/// Rules that cannot all hold.
#[derive(Clone, Debug)]
pub struct Conflict {
    pub rules: Vec<Origin>,
    /// Whether it is proven that none of them can be left out.
    pub minimal: bool,
}

/// One line of `puz explain`.
#[derive(Clone, Debug)]
pub struct Fact {
    pub topic: &'static str,
    pub text: String,
}
