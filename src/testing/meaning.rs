//! Holds the compiler and every engine to the plain meaning of a small program. A mismatch is a panic.

use itertools::Itertools;

use super::brute::{self, StateGraph};
use super::oracle::Oracle;
use super::request;
use crate::compile::Program;
use crate::control::{Control, Halt};
use crate::model::EngineName::{Astar, Auto, Bfs, Dfs, Ga, Idastar, Transfer};
use crate::model::{Model, Query};

const MOST_STATES: usize = 200;
const MOST_JUDGED: usize = 40;
/// What random text may well get wrong.
const FAIR_ERRORS: [&str; 10] = [
    "must all differ",
    "is not in the list",
    "has no",
    "`none`",
    "is not one piece",
    "hidden variable",
    "division by zero",
    "can be placed",
    "too many",
    "never ends",
];

/// How much of a program was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Checks {
    /// It is too large, or uses a constant that is undefined.
    Skipped,
    /// It has fewer than two solutions, or states.
    Trivial,
    Telling,
}

fn load(text: &str) -> Program {
    super::program(&format!("{text}\n@engine(ga, evaluations = 200)\n"))
}

fn compile(program: &Program, text: &str, query: &str) -> Option<Model> {
    match program.compile(&request(&[], Some(query)), &Control::default()) {
        Ok(compiled) => Some(compiled.model),
        Err(Halt::Errors(errors)) if FAIR_ERRORS.iter().any(|fair| errors[0].title.contains(fair)) => None,
        Err(halt) => panic!("{halt:#?}\n{text}\n{query}"),
    }
}

pub fn check_arrangement(text: &str, measure: &str) -> Checks {
    let program = load(text);
    let Some(model) = compile(&program, text, "count").filter(brute::is_small) else { return Checks::Skipped };
    check_rules(&program, text, &model);
    let model = compile(&program, text, &format!("minimize {measure}")).unwrap_or(model);
    let oracle = Oracle { text, engines: &[Dfs, Transfer, Auto, Ga], threads: &[1, 2] };
    if oracle.check_arrangement(&model, model.query.measure()) < 2 { Checks::Trivial } else { Checks::Telling }
}

/// Each rule's constraints hold exactly where its text does.
fn check_rules(program: &Program, text: &str, model: &Model) {
    let (written, implied): (Vec<_>, Vec<_>) =
        model.constraints.iter().cloned().partition(|rule| rule.origin.name.as_deref().is_none_or(|it| it == "clue"));
    let states = brute::assignments(model).filter(|state| model.broken(&implied, state).next().is_none()).collect_vec();
    let states = states.iter().step_by(states.len() / MOST_JUDGED + 1).cloned().collect_vec();
    let verdicts = program.judge(&states).unwrap_or_else(|failure| panic!("{failure:#?}\n{text}"));
    for (state, verdict) in states.iter().zip(verdicts) {
        let broken = model.broken(&written, state).map(|rule| rule.origin.span.line()).dedup().collect_vec();
        assert_eq!(broken, verdict.broken, "the model and the text differ in {state:?} of\n{text}");
    }
}

/// Checks the operators at each level of detail, since they take very different forms.
pub fn check_move_puzzle(text: &str) -> Checks {
    let (mut program, mut checks) = (load(text), Checks::Skipped);
    let oracle = Oracle { text, engines: &[Bfs, Astar, Idastar, Dfs, Ga, Auto], threads: &[1, 2] };
    for _ in 0..3 {
        let Some(model) = compile(&program, text, "solve") else { break };
        let Some(graph) = StateGraph::of(&model, MOST_STATES) else { break };
        check_operators(&program, text, &model, &graph);
        for query in [Query::Solve, Query::SolveUnique, Query::Count, Query::CountAfter(3), Query::Explore] {
            oracle.check_search(&model, query, &graph);
        }
        checks = if graph.states.len() < 2 { Checks::Trivial } else { Checks::Telling };
        program.tell_fewer_paths_apart();
    }
    checks
}

/// The operators allow the moves that the text does, with the same effects and costs.
fn check_operators(program: &Program, text: &str, model: &Model, graph: &StateGraph) {
    let dynamics = model.dynamics.as_ref().expect("the puzzle has moves");
    let states = &graph.states[..graph.states.len().min(MOST_JUDGED)];
    let verdicts = program.judge(states).unwrap_or_else(|failure| panic!("{failure:#?}\n{text}"));
    for ((state, moves), verdict) in states.iter().zip(&graph.moves).zip(verdicts) {
        let ground = moves
            .iter()
            .map(|&(id, next, cost)| (dynamics.call(id).to_string(), (graph.states[next].clone(), cost as i64)));
        let written =
            verdict.moves.into_iter().filter_map(|played| Some((played.call.to_string(), played.outcome.ok()?)));
        let (ground, written) = (ground.sorted().collect_vec(), written.sorted().collect_vec());
        assert_eq!(ground, written, "the operators and the text differ in {state:?} of\n{text}");
    }
}
