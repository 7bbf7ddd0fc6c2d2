//! A move puzzle being played: the positions so far, and the moves on offer.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::Instance;
use crate::control::Control;
use crate::diagnostic::{Diagnostic, error};
use crate::model::{Call, Dynamics, Model, OperatorId, Pos, Query, State, Status, Tiling, Value};
use crate::report::{plural, verdict};
use crate::solve::{self, Job, Overrides};

pub struct Game<'a> {
    pub model: &'a Model,
    pub dynamics: &'a Dynamics,
    pub history: Vec<PlayedMove>,
}

/// A move, with the position that it leads to.
#[derive(Clone)]
pub struct PlayedMove {
    pub id: OperatorId,
    pub state: State,
    cost: u64,
}

impl<'a> Game<'a> {
    /// `None` if the puzzle has no moves.
    pub fn new(model: &'a Model) -> Result<Option<Self>, Diagnostic> {
        let Some(dynamics) = &model.dynamics else { return Ok(None) };
        match model.broken(&model.constraints, &dynamics.start).next() {
            Some(rule) => Err(error!("the start breaks a rule: {}", rule.origin).at(&rule.origin.span)),
            None => Ok(Some(Self { model, dynamics, history: Vec::new() })),
        }
    }

    pub fn state(&self) -> &State {
        self.history.last().map_or(&self.dynamics.start, |step| &step.state)
    }

    pub fn is_solved(&self) -> bool {
        !self.dynamics.goals.is_empty() && self.model.missed_goals(self.state()).next().is_none()
    }

    /// `None` if the move is not legal here.
    pub fn attempt(&self, id: OperatorId) -> Result<Option<PlayedMove>, Diagnostic> {
        Ok(self.model.play(self.dynamics, id, self.state())?.map(|(state, cost)| PlayedMove { id, state, cost }))
    }

    pub fn legal_moves(&self) -> Result<Vec<PlayedMove>, Diagnostic> {
        self.dynamics.operator_ids().filter_map(|id| self.attempt(id).transpose()).collect()
    }

    pub fn call(&self, step: &PlayedMove) -> &'a Call {
        self.dynamics.call(step.id)
    }

    /// The moves so far, as `puz verify` takes them.
    pub fn transcript(&self) -> String {
        self.history.iter().map(|step| self.call(step)).join(" ")
    }

    pub fn standing(&self) -> String {
        let cost: u128 = self.history.iter().map(|step| u128::from(step.cost)).sum();
        let price = if cost == self.history.len() as u128 { String::new() } else { format!(", cost {cost}") };
        format!("{}{}{price}", if self.is_solved() { "solved in " } else { "" }, plural(self.history.len(), "move"))
    }

    /// The cells that a move names, and those of the pieces that it names and moves.
    pub fn subject(&self, step: &PlayedMove) -> Vec<Pos> {
        let args = &self.call(step).args;
        let pieces = self.model.placed(self.state()).filter(|(class, placement)| {
            let label = class.label.as_ref().map(Value::to_string);
            let is_named =
                args.iter().any(|arg| label == Some(arg.to_string()) || *arg == Value::Cell(placement.cells[0]));
            is_named && !placement.is_taken(&step.state)
        });
        let named = args.iter().filter_map(Value::as_cell);
        named.chain(pieces.flat_map(|(_, placement)| placement.cells.iter().copied())).collect()
    }

    /// The directions that an arrow key stands for. Among hexagons, up and down each stand for two.
    pub fn ways(&self, key: Pos) -> Vec<Value> {
        let is_meant = |dir: &Pos| {
            let across = dir.on_sheet().0.partial_cmp(&0.0).map_or(0, |side| side as i64);
            (key.depth, key.row) == (dir.depth, dir.row)
                && (key.col == across || key.col == 0 && dir.tiling == Tiling::Hexagons)
        };
        self.model.tiling().dirs().filter(is_meant).map(Value::Dir).collect()
    }

    pub fn goes(&self, step: &PlayedMove, ways: &[Value]) -> bool {
        self.call(step).args.iter().any(|arg| ways.contains(arg))
    }
}

impl Instance<'_> {
    /// A way to the goal from the present position, with the best score if the query has one; or why there is none.
    pub fn hint(&self, game: &Game, control: &Control) -> Result<Result<Vec<OperatorId>, String>, Diagnostic> {
        if game.dynamics.goals.is_empty() || game.is_solved() {
            return Ok(Err(if game.is_solved() { "this is the goal" } else { "this puzzle has no goal" }.into()));
        }
        let (job, mut model) = (self.job(control), self.model().clone());
        if !model.query.has_other_aim() {
            model.query = Query::Solve;
        }
        model.dynamics = model.dynamics.map(|dynamics| Dynamics { start: game.state().clone(), ..dynamics });
        let job = Job { model: &model, options: Overrides { query_replaced: true, ..job.options }, ..job };
        let outcome = solve::solve(job, &mut |_| ControlFlow::Continue(()))?.outcome;
        Ok(outcome.solutions.first().and_then(|solution| solution.moves.clone()).ok_or_else(|| match outcome.status {
            Status::Unsolvable => "the goal cannot be reached from here".into(),
            _ => verdict::headline(Some(self.model()), &outcome),
        }))
    }
}
