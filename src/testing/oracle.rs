//! Holds engines to the answers of brute force. A mismatch is a panic.

use std::collections::BTreeSet;

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::brute::{self, StateGraph};
use crate::diagnostic::Diagnostic;
use crate::model::EngineName::{self, Auto, Beam, Dfs, Ga, Greedy, Transfer};
use crate::model::{Bound, Checked, Evaluator, Expr, Measure, Model, Outcome, Query, State, Status, Weight};

/// Lists of sequences are compared up to this length.
const MOST_LISTED: u128 = 50;

const MODULI: [Option<u64>; 7] = [None, None, None, Some(6), None, Some(1), Some(i64::MAX as u64)];

pub struct Oracle<'a> {
    /// The puzzle, for the message of a mismatch.
    pub text: &'a str,
    /// Each is asked what it can answer. Among others, `transfer` may refuse.
    pub engines: &'a [EngineName],
    /// The answer must be the same on each of these numbers of threads.
    pub threads: &'a [usize],
}

/// Whether it looks for one solution, and may miss the best or all of them.
fn is_quick(engine: EngineName) -> bool {
    matches!(engine, Ga | Greedy | Beam)
}

fn status_of(solutions: u128) -> Status {
    [Status::Unsolvable, Status::Unique, Status::Multiple][solutions.min(2) as usize]
}

fn histogram(keys: impl Iterator<Item = i64>) -> Vec<(i64, BigUint)> {
    keys.sorted().dedup_with_count().map(|(count, key)| (key, count.into())).collect()
}

impl Oracle<'_> {
    fn outcome(&self, model: &Model, engine: EngineName) -> Result<Outcome<Checked>, Diagnostic> {
        let run = |&threads: &usize| super::run(model, engine, threads).map(|answer| answer.outcome);
        let mut outcomes = self.threads.iter().map(run).collect_vec();
        let gists =
            outcomes.iter().map(|outcome| outcome.as_ref().ok().map(|it| (it.status, &it.value, &it.solutions)));
        assert!({ gists }.all_equal(), "threads change the answer of {}", self.case(model, engine));
        outcomes.remove(0)
    }

    /// The outcome of each engine that takes the query, and the case in words.
    fn outcomes(&self, model: &Model) -> impl Iterator<Item = (EngineName, Outcome<Checked>, String)> {
        let is_asked = |engine: &&EngineName| match model.query {
            Query::Solve | Query::SolveAny | Query::Minimize(_) | Query::Maximize(_) => true,
            Query::Explore | Query::CountAfter(_) => **engine == Auto,
            _ => !is_quick(**engine),
        };
        self.engines.iter().filter(is_asked).filter_map(|&engine| match self.outcome(model, engine) {
            Ok(outcome) => Some((engine, outcome, self.case(model, engine))),
            Err(Diagnostic { hint: Some(hint), .. })
                if engine == Transfer && self.engines.len() > 1 && hint.contains("dfs") =>
            {
                None
            }
            Err(error) => panic!("{error:#?}\n{}", self.case(model, engine)),
        })
    }

    fn case(&self, model: &Model, engine: EngineName) -> String {
        format!("{} on\n{}\n{:?}", engine.name(), self.text, model.query)
    }

    /// Asks every query of an arrangement, and gives the number of its solutions.
    pub fn check_arrangement(&self, model: &Model, measure: Option<&Measure>) -> usize {
        use Query::*;
        let assignments = brute::assignments(model).filter(|state| model.keeps_rules(state)).collect_vec();
        let is_visible = |measure: &&Measure| {
            model.exprs.support([measure.value, measure.defined]).iter().all(|var| !model.variables[var.index()].hidden)
        };
        let visible = measure.filter(is_visible).cloned();
        let weight = |measure| Weight { measure, factors: Vec::new() };
        // One of the rarer queries for each puzzle.
        let rarer = visible.clone().map(|measure| match model.exprs.size() % 5 {
            0 => Total(weight(measure)),
            1 => Mean(weight(measure)),
            2 => AllMinimizing(measure),
            3 => AllMaximizing(measure),
            _ => Total(Weight { factors: vec![measure.value; 2], measure: Measure { value: Expr::TRUE, ..measure } }),
        });
        let measured = [measure.cloned().map(Minimize), measure.cloned().map(Maximize), visible.map(CountBy), rarer];
        for query in [Solve, SolveUnique, SolveAll, Count, Sample(3), CountUpToSymmetry]
            .into_iter()
            .chain(measured.into_iter().flatten())
        {
            let modulus = matches!(query, Count | Total(_)).then(|| MODULI[assignments.len() % MODULI.len()]).flatten();
            self.check_query(&Model { query, modulus, ..model.clone() }, &assignments);
        }
        assignments.len()
    }

    fn check_query(&self, model: &Model, assignments: &[State]) {
        let solutions: BTreeSet<State> = assignments.iter().map(|state| model.visible(state)).collect();
        let measure = |state: &State| model.query.measure().map_or(Ok(0), |measure| measure.of(model, state));
        let measured = assignments.iter().map(|state| Ok((model.visible(state), measure(state)?)));
        let Ok::<BTreeSet<_>, Diagnostic>(values) = measured.collect() else {
            return assert!(self.outcome(model, Dfs).is_err(), "an undefined measure passes {}", self.case(model, Dfs));
        };
        let (numbers, count) = (|| values.iter().map(|&(_, value)| value), solutions.len());
        let some = if count == 0 { Status::Unsolvable } else { Status::Solved };
        let remainder = |number: BigInt| Some(model.modulus.map_or(number.clone(), |it| number.mod_floor(&it.into())));
        let total = |Weight { factors, .. }: &Weight| {
            let product = |state: &State| {
                let mut evaluator = Evaluator::new(&model.exprs, state);
                factors.iter().map(|&factor| evaluator.value(factor)).product::<BigInt>()
            };
            values.iter().map(|(state, value)| product(state) * value).sum::<BigInt>()
        };
        for (engine, outcome, case) in self.outcomes(model) {
            let Outcome { status, value, solutions: found, histogram: counts, denominator, objective, .. } = outcome;
            let found = found.iter().map(|solution| model.visible(&solution.state)).collect_vec();
            match &model.query {
                _ if engine == Ga && matches!(status, Status::Unknown | Status::Solved) => {}
                Query::Solve => assert_eq!((status, found.len()), (some, count.min(1)), "{case}"),
                Query::SolveUnique => assert_eq!(
                    (status, found.iter().unique().count()),
                    (status_of(count as u128), count.min(2)),
                    "{case}"
                ),
                Query::SolveAll => {
                    assert!(found.iter().sorted().eq(&solutions) && value == Some(count.into()), "{case}")
                }
                Query::Sample(wanted) => {
                    assert_eq!((status, found.len()), (some, *wanted as usize * count.min(1)), "{case}")
                }
                Query::Minimize(_) => assert_eq!(value, numbers().min().map(BigInt::from), "{case}"),
                Query::Maximize(_) => assert_eq!(value, numbers().max().map(BigInt::from), "{case}"),
                Query::CountBy(_) => {
                    assert_eq!((counts, value), (Some(histogram(numbers())), Some(count.into())), "{case}")
                }
                Query::CountUpToSymmetry => assert_eq!(value, Some(brute::orbits(model, &solutions).into()), "{case}"),
                Query::Total(weight) => assert_eq!(value, remainder(total(weight)), "{case}"),
                Query::Mean(_) if count == 0 => assert_eq!((status, value), (Status::Unsolvable, None), "{case}"),
                Query::Mean(weight) => {
                    assert_eq!(
                        value.map(|it| it * count),
                        Some(total(weight) * denominator.unwrap_or(1.into())),
                        "{case}"
                    )
                }
                query @ (Query::AllMinimizing(_) | Query::AllMaximizing(_)) => {
                    let best = if matches!(query, Query::AllMinimizing(_)) { numbers().min() } else { numbers().max() };
                    let all = values.iter().filter(|it| Some(it.1) == best).map(|it| &it.0);
                    assert!(found.iter().sorted().eq(all), "{case}");
                    assert_eq!((value, objective), (Some(found.len().into()), best.map(BigInt::from)), "{case}")
                }
                _ => assert_eq!(value, remainder(count.into()), "{case}"),
            }
        }
    }

    /// Asks one query of a move puzzle.
    pub fn check_search(&self, model: &Model, query: Query, graph: &StateGraph) {
        let (model, cost) = (&Model { query, ..model.clone() }, graph.cheapest().map(BigInt::from));
        let sequences = match (graph.cheapest_sequences(), &model.query) {
            (None | Some(MOST_LISTED..), Query::SolveAll) => return,
            (None, Query::SolveUnique | Query::Count) => {
                let is_refused = |&engine| self.outcome(model, engine).is_err_and(|it| it.title.contains("endless"));
                return assert!(
                    self.engines.iter().filter(|&&engine| !is_quick(engine)).all(is_refused),
                    "{}",
                    self.text
                );
            }
            (sequences, _) => sequences.unwrap_or_default(),
        };
        let mut first_list = None;
        let ends = graph.states.iter().zip(&graph.is_goal).filter(|(_, is_goal)| **is_goal);
        let scores = ends.filter_map(|(state, _)| Some(BigInt::from(model.query.measure()?.of(model, state).unwrap())));
        let best = match model.query {
            Query::Minimize(_) => scores.min(),
            Query::Maximize(_) => scores.max(),
            _ => cost.clone(),
        };
        for (engine, Outcome { status, value, solutions, histogram: counts, bound, .. }, case) in self.outcomes(model) {
            match (bound, &best) {
                (Some(Bound::AtLeast(least)), Some(best)) => assert!(least <= *best, "{case}"),
                (Some(Bound::AtMost(most)), Some(best)) => assert!(most >= *best, "{case}"),
                _ => {}
            }
            match model.query {
                _ if matches!(engine, Ga | Beam) && status == Status::Unknown => {}
                Query::Solve | Query::SolveAny | Query::Minimize(_) | Query::Maximize(_) if best.is_none() => {
                    assert_eq!((status, value), (Status::Unsolvable, None), "{case}")
                }
                Query::SolveAny => assert!(status == Status::Solved && value >= cost, "{case}"),
                Query::Solve | Query::Minimize(_) | Query::Maximize(_) if status == Status::Solved => {
                    let may_miss = is_quick(engine) || engine == Dfs && matches!(model.query, Query::Solve);
                    assert!(may_miss && !model.query.prefers(&value, &best), "{case}")
                }
                Query::Solve | Query::Minimize(_) | Query::Maximize(_) => {
                    assert_eq!((status, &value), (Status::Optimal, &best), "{case}")
                }
                Query::SolveUnique => assert_eq!((status, &value), (status_of(sequences), &cost), "{case}"),
                Query::SolveAll => {
                    assert!(solutions.iter().all(|solution| Some(solution.cost.into()) == cost), "{case}");
                    assert!(solutions.iter().map(|it| &it.moves).all_unique(), "{case}");
                    assert_eq!(solutions.len() as u128, sequences, "{case}");
                    assert_eq!(*first_list.get_or_insert(solutions.clone()), solutions, "{case}");
                }
                Query::CountAfter(length) => assert_eq!(value, Some(graph.sequences_after(length).into()), "{case}"),
                Query::Explore => {
                    let depths = graph.depths();
                    let depth_of =
                        |last: &Checked| &depths[graph.states.iter().position(|it| *it == last.state).unwrap()];
                    assert_eq!(solutions.first().map(depth_of), depths.last(), "{case}");
                    assert_eq!(counts, Some(histogram(depths.into_iter())), "{case}");
                }
                _ => assert_eq!((status, value), (Status::Counted, Some(sequences.into())), "{case}"),
            }
        }
    }
}
