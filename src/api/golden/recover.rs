//! Finds the solution that some lines of a golden file show, if it is one.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::transcript::Comparer;
use crate::api::instance::solve_fully;
use crate::compile::Compiled;
use crate::control::{Control, Halt};
use crate::diagnostic::Span;
use crate::model::{Checked, Constraint, Dynamics, EngineName, Expr, Goals, Model, Origin, Query, Solution};
use crate::report::{TextReport, printable, read_back};
use crate::solve::{self, Job, PdbCache};

/// The clues nearly always leave one solution, or only solutions that look alike. Spoilt lines may leave any number.
const MOST_CANDIDATES: usize = 1000;

pub struct Recoverer<'a> {
    pub compiled: &'a Compiled,
    pub comparer: Comparer,
    /// Of the golden file.
    pub span: Span,
    pub control: &'a Control,
}

/// What else is known of a stored solution.
pub struct StoredFacts<'a> {
    pub objective: Option<i64>,
    pub has_marks: bool,
    pub is_eligible: &'a (dyn Fn(&Checked) -> bool + Sync),
}

impl Recoverer<'_> {
    /// A solution that the checker has passed, and that is printed as these lines.
    pub fn solution(&self, lines: &[&str], demands: &StoredFacts) -> Result<Option<Checked>, Halt> {
        let (model, text) = (&self.compiled.model, TextReport::new(self.compiled.layout(), false));
        let stored = self.comparer.key(&lines.join("\n"));
        let fits = |found: &Checked, marked: &[_]| {
            (demands.is_eligible)(found) && text.lone(found, marked).is_ok_and(|own| self.comparer.key(&own) == stored)
        };
        if let Some(dynamics) = &model.dynamics {
            let Some(found) = sequence(model, dynamics, lines).filter(|found| fits(found, &[])) else {
                return Ok(None);
            };
            let is_right = !matches!(model.query, Query::Explore) || self.is_shortest_way(dynamics, &found)?;
            return Ok(is_right.then_some(found));
        }
        let mut clued = Model { query: Query::SolveAll, ..model.clone() };
        if let Some((objective, value)) = model.query.measure().zip(demands.objective) {
            let holds = clued.exprs.within(objective.value, value, value);
            clued.constraints.push(self.constraint(holds));
        }
        for reading in read_back::readings(&self.compiled.layout(), lines, demands.has_marks, &mut clued.exprs) {
            clued.constraints.push(self.constraint(reading.clues));
            if let Some(found) = self.first_candidate(&clued, |found| fits(found, &reading.marked))? {
                return Ok(Some(found));
            }
            clued.constraints.pop();
        }
        Ok(None)
    }

    fn constraint(&self, holds: Expr) -> Constraint {
        Constraint { holds, origin: Origin::unnamed(&self.span) }
    }

    fn first_candidate(&self, model: &Model, fits: impl Fn(&Checked) -> bool + Sync) -> Result<Option<Checked>, Halt> {
        let (mut found, mut tried) = (None, 0);
        solve::solve(Job::new(model, EngineName::Dfs, self.control, &PdbCache::default()), &mut |candidate| {
            (found, tried) = (Some(candidate).filter(&fits), tried + 1);
            if found.is_some() || tried == MOST_CANDIDATES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        self.control.check()?;
        Ok(found)
    }

    /// Whether no fewer moves lead to the state where the sequence ends.
    fn is_shortest_way(&self, dynamics: &Dynamics, way: &Checked) -> Result<bool, Halt> {
        let mut model = Model { query: Query::Solve, ..self.compiled.model.clone() };
        let mut dynamics = dynamics.clone();
        let values = model.vars().zip(&way.state).map(|(var, &value)| model.exprs.is(var, value)).collect_vec();
        let either = vec![self.constraint(model.exprs.and(values))];
        dynamics.goals = Goals { in_play: either.clone(), when_stuck: either.clone(), either };
        dynamics.operators.iter_mut().for_each(|operator| operator.cost = Expr::TRUE);
        model.dynamics = Some(dynamics);
        let outcome = solve_fully(Job::new(&model, EngineName::Bfs, self.control, &PdbCache::default()), drop)?.outcome;
        Ok(outcome.value == way.moves.as_ref().map(|moves| moves.len().into()))
    }
}

/// Plays the numbered moves with which the lines end. They must reach a goal, unless the query has none.
fn sequence(model: &Model, dynamics: &Dynamics, lines: &[&str]) -> Option<Checked> {
    let compact = |text: &str| printable(text).replace(char::is_whitespace, "");
    let first = lines.iter().rposition(|line| line.split_whitespace().next() == Some("1.")).unwrap_or(lines.len());
    let (list, calls) =
        (compact(&lines[first..].concat()), dynamics.calls.iter().map(|call| compact(&call.to_string())));
    let (mut rest, calls) = (list.as_str(), calls.collect_vec());
    let (mut state, mut moves) = (dynamics.start.clone(), Vec::new());
    while !rest.is_empty() {
        rest = rest.strip_prefix(&format!("{}.", moves.len() + 1))?;
        let play = |id| {
            let after = rest.strip_prefix(&calls[dynamics.operator(id).call as usize])?;
            Some((id, model.play(dynamics, id, &state).ok()??.0, after))
        };
        let id;
        (id, state, rest) = dynamics.operator_ids().find_map(play)?;
        moves.push(id);
    }
    let moves = Solution::Moves(moves);
    if matches!(model.query, Query::Explore) { model.replay(&moves) } else { model.check(&moves) }.ok()
}
