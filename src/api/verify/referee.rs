//! Whether a claimed solution is one, and if not, the first thing that it breaks.

use ahash::AHashMap;
use indexmap::IndexSet;
use itertools::Itertools;

use crate::api::Instance;
use crate::api::instance::solve_fully;
use crate::control::{Control, Halt};
use crate::diagnostic::{Diagnostic, error};
use crate::input::claim::{self, ClaimedRun, ClaimedSolution};
use crate::model::{Constraint, Dynamics, EngineName, Expr, Family, Model, OperatorId, Query, State, VarId};
use crate::report::{json, plural, verdict};
use crate::solve::{self, Job, PdbCache};

pub struct Referee<'a> {
    pub instance: &'a Instance<'a>,
    pub claimed: &'a ClaimedRun,
    pub control: &'a Control,
}

/// A legal solution, and its cost or objective.
struct Valid {
    state: State,
    value: Option<String>,
    truth: String,
}

impl Referee<'_> {
    /// What is true of a valid solution, or why it is not valid.
    pub fn judge(&self, claim: &ClaimedSolution) -> Result<Result<String, Diagnostic>, Halt> {
        let valid = match (&self.instance.model().dynamics, &claim.moves) {
            (Some(dynamics), Some(moves)) => self.sequence(dynamics, moves)?,
            (Some(_), None) => Err(Diagnostic::error("it has no `moves`")),
            (None, _) => self.arrangement(claim)?,
        };
        let valid = match valid {
            Ok(valid) => valid,
            Err(flaw) => return Ok(Err(flaw)),
        };
        Ok(self.false_statement(claim, &valid)?.map_or(Ok(valid.truth), |statement| Err(Diagnostic::error(statement))))
    }

    fn sequence(&self, dynamics: &Dynamics, moves: &[String]) -> Result<Result<Valid, Diagnostic>, Halt> {
        let model = self.instance.model();
        if let Some(rule) = model.broken(&model.constraints, &dynamics.start).next() {
            return Ok(Err(broken("the start breaks the rule", rule)));
        }
        let spelling = |call: &str| call.replace(|c: char| c.is_whitespace() || c == '"', "");
        let mut operators = AHashMap::<String, Vec<OperatorId>>::new();
        dynamics
            .operator_ids()
            .for_each(|id| operators.entry(spelling(&dynamics.call(id).to_string())).or_default().push(id));

        let (mut state, mut cost) = (dynamics.start.clone(), 0);
        for (call, number) in moves.iter().zip(1..) {
            self.control.check()?;
            let candidates = operators.get(&spelling(call)).map_or(&[][..], Vec::as_slice);
            let played = candidates.iter().find_map(|&id| model.play(dynamics, id, &state).transpose()).transpose()?;
            let Some((next, price)) = played else {
                let printed = candidates.first().map_or(call.clone(), |&id| dynamics.call(id).to_string());
                let Instance { puzzle, inputs, .. } = self.instance;
                let cause = puzzle.program.why_illegal(&inputs.request, &state, &printed, self.control)?;
                let cause = cause.unwrap_or_else(|| Diagnostic::error("no such move is legal here"));
                return Ok(Err(Diagnostic { title: format!("move {number}, {call}: {}", cause.title), ..cause }));
            };
            (state, cost) = (next, cost + u128::from(price));
        }
        let length = plural(moves.len(), "move");
        let needs_goal = self.claimed.status.as_deref() != Some("explored") && !dynamics.goals.is_empty();
        if let Some(goal) = model.missed_goals(&state).next().filter(|_| needs_goal) {
            let title = format!("after {length} the goal does not hold: line {}", goal.origin.span.line());
            return Ok(Err(Diagnostic::error(title).label(&goal.origin.span, "this is false")));
        }
        let truth = format!("{length}, cost {cost}{}", if needs_goal { ", and the goal holds" } else { "" });
        Ok(Ok(match model.query.measure().map(|objective| objective.of(model, &state)).transpose()? {
            Some(value) => {
                Valid { state, value: Some(value.to_string()), truth: format!("{truth}; the objective is {value}") }
            }
            None => Valid { state, value: Some(cost.to_string()), truth },
        }))
    }

    fn arrangement(&self, claim: &ClaimedSolution) -> Result<Result<Valid, Diagnostic>, Halt> {
        let model = self.instance.model();
        let state = match claim.arrangement(model) {
            Ok(state) => self.complete(state)?,
            Err(flaw) => Err(Diagnostic::error(flaw)),
        };
        let objective = match &model.query {
            Query::Minimize(objective) | Query::Maximize(objective) => Some(objective),
            Query::AllMinimizing(objective) | Query::AllMaximizing(objective) => Some(objective),
            _ => None,
        };
        let value =
            objective.zip(state.as_ref().ok()).map(|(objective, state)| objective.of(model, state)).transpose()?;
        let truth =
            value.map_or("every rule holds".into(), |value| format!("every rule holds, and the objective is {value}"));
        Ok(state.map(|state| Valid { state, value: value.map(|value| value.to_string()), truth }))
    }

    /// Checks the rules, after finding values for the hidden variables if there are any.
    fn complete(&self, state: State) -> Result<Result<State, Diagnostic>, Halt> {
        let model = self.instance.model();
        let is_hidden = |var: &crate::model::VarId| model.variables[var.index()].hidden;
        let is_decided = |rule: &&Constraint| !model.exprs.support([rule.holds]).iter().any(is_hidden);
        if let Some(rule) = model.broken(&model.constraints, &state).find(is_decided) {
            return Ok(Err(broken("it breaks the rule", rule)));
        }
        if !model.vars().any(|var| is_hidden(&var)) {
            return Ok(Ok(state));
        }
        let is_optimising = matches!(model.query, Query::Minimize(_) | Query::Maximize(_));
        let mut rest = Model { query: if is_optimising { model.query.clone() } else { Query::Solve }, ..model.clone() };
        let mut done = AHashMap::new();
        let mut settle = |exprs: &mut crate::model::Exprs, expr: Expr| {
            exprs.substitute(expr, &mut done, &mut |exprs, part| {
                exprs.sole_var(part).filter(|var| !is_hidden(var))?;
                let value = crate::model::Evaluator::new(exprs, &state).value(part);
                Some(exprs.constant(value))
            })
        };
        rest.constraints.iter_mut().for_each(|rule| rule.holds = settle(&mut rest.exprs, rule.holds));
        if let Query::Minimize(objective) | Query::Maximize(objective) = &mut rest.query {
            (objective.value, objective.defined) =
                (settle(&mut rest.exprs, objective.value), settle(&mut rest.exprs, objective.defined));
        }
        let tables = PdbCache::default();
        let job = Job::new(&rest, EngineName::Dfs, self.control, &tables);
        let outcome = solve_fully(job, drop)?.outcome;
        let Some(found) = outcome.solutions.first() else {
            let title = "no values of the hidden variables keep the rules".to_owned();
            let conflict = solve::conflict(job).map(|conflict| verdict::conflict(&conflict));
            let conflict = conflict.unwrap_or_else(|| Diagnostic::error(&title));
            return Ok(Err(Diagnostic { title, ..conflict }));
        };
        let value = |var: VarId| if is_hidden(&var) { found.state[var.index()] } else { state[var.index()] };
        Ok(Ok(model.vars().map(value).collect()))
    }

    /// Something that the claim says of a valid solution, and that is not so.
    fn false_statement(&self, claim: &ClaimedSolution, valid: &Valid) -> Result<Option<String>, Diagnostic> {
        let model = self.instance.model();
        let is_a_price =
            self.claimed.status.as_deref().is_some_and(|status| !["counted", "explored", "unknown"].contains(&status));
        if let (Some(said), Some(value)) =
            (self.claimed.value.as_ref().map(claim::symbol).filter(|_| is_a_price), &valid.value)
            && said != *value
        {
            return Ok(Some(format!("its value is {value}, not {said}")));
        }
        if let (Some(said), Some(value)) = (self.claimed.objective.as_ref().map(claim::symbol), &valid.value)
            && said != *value
        {
            return Ok(Some(format!("its objective is {value}, not {said}")));
        }
        let shows_parts = model.drawing.is_none() && model.drawn_family().is_some_and(Family::is_partition);
        // Parts may have any labels.
        let symbols = |board: Vec<Vec<String>>| {
            let mut labels = IndexSet::<String>::new();
            let mut symbol = |it| if shows_parts { labels.insert_full(it).0.to_string() } else { it };
            board.into_iter().map(|row| row.into_iter().map(&mut symbol).collect_vec()).collect_vec()
        };
        let shows_hidden = model.drawing.is_some() && model.variables.iter().any(|variable| variable.hidden);
        if let (Some(said), Some(board)) = (claim.board.as_ref().filter(|_| !shows_hidden), model.board(&valid.state)?)
            && self.claimed.candidates.is_none()
            && symbols(said.iter().map(|row| row.iter().map(claim::symbol).collect()).collect()) != symbols(board)
        {
            return Ok(Some("its `board` is not the one that the rest of it gives".into()));
        }
        let printed = model.families.iter().filter(|family| !family.hidden && !family.is_partition());
        let mut said = printed.filter_map(|family| Some((family, claim.vars.as_ref()?.get(&*family.name)?)));
        let wrong = said.find(|(family, said)| json::entries(model, family, &valid.state) != **said);
        Ok(wrong.map(|(family, _)| format!("its value for `{}` is not the one that its moves give", family.name)))
    }
}

fn broken(what: &str, rule: &Constraint) -> Diagnostic {
    error!("{what}: {}", rule.origin).label(&rule.origin.span, "this is false")
}
