//! The plain checker. It is slow and obvious on purpose: every printed solution passes through it.

use super::{Body, Checked, Constraint, Dynamics, Evaluator, Exprs, Loop, Model, OperatorId, Solution, State, Store};
use crate::diagnostic::{Diagnostic, error};

/// Why a solution is none.
#[derive(Debug)]
pub enum Violation<'a> {
    /// It has the wrong family, length or values, or pieces that overlap.
    Malformed,
    Rule(&'a Constraint),
    IllegalMove(OperatorId),
    Goal(&'a Constraint),
    /// The puzzle itself is at fault.
    Mistake(Diagnostic),
}

impl Model {
    pub fn check(&self, solution: &Solution) -> Result<Checked, Violation<'_>> {
        let checked = self.replay(solution)?;
        if let Some(rule) = self.broken(&self.constraints, &checked.state).next() {
            return Err(Violation::Rule(rule));
        }
        let missed = self.missed_goals(&checked.state).next();
        missed.map_or(Ok(checked), |goal| Err(Violation::Goal(goal)))
    }

    pub fn missed_goals<'a, 's>(&'a self, state: &'s [u32]) -> impl Iterator<Item = &'a Constraint> + use<'a, 's>
    where
        'a: 's,
    {
        let goals = self.dynamics.as_ref().map_or(&[][..], |dynamics| {
            let is_illegal = |id| matches!(self.play(dynamics, id, state), Ok(None));
            let is_stuck = dynamics.goals.asks_if_stuck() && dynamics.operator_ids().all(is_illegal);
            if is_stuck { &dynamics.goals.when_stuck } else { &dynamics.goals.in_play }
        });
        self.broken(goals, state)
    }

    /// Checks the form of an arrangement, or that each move of a sequence is legal; not where it ends.
    pub fn replay(&self, solution: &Solution) -> Result<Checked, Violation<'_>> {
        let checked = match (solution, &self.dynamics) {
            (Solution::Arrangement(state), None) => Checked { state: state.clone(), moves: None, cost: 0 },
            (Solution::Moves(moves), Some(dynamics)) => {
                let (mut state, mut cost) = (dynamics.start.clone(), 0);
                if let (Some(rule), [_, ..]) = (self.broken(&self.constraints, &state).next(), &moves[..]) {
                    return Err(Violation::Rule(rule));
                }
                for &id in moves {
                    let price = self.advance(dynamics, id, &mut state).map_err(Violation::Mistake)?;
                    cost += u128::from(price.ok_or(Violation::IllegalMove(id))?);
                }
                if !self.pieces_lie_apart(&state) {
                    return Err(Violation::Malformed);
                }
                Checked { state, moves: Some(moves.clone()), cost }
            }
            _ => return Err(Violation::Malformed),
        };
        let in_domain = |(&value, variable): (&u32, &super::Variable)| (value as usize) < variable.domain.len();
        let well_formed =
            checked.state.len() == self.variables.len() && checked.state.iter().zip(&self.variables).all(in_domain);
        if well_formed { Ok(checked) } else { Err(Violation::Malformed) }
    }

    /// Those of `constraints` that do not hold in `state`.
    pub fn broken<'a, 's>(
        &'s self,
        constraints: &'a [Constraint],
        state: &'s [u32],
    ) -> impl Iterator<Item = &'a Constraint> {
        let mut evaluator = Evaluator::new(&self.exprs, state);
        constraints.iter().filter(move |constraint| !evaluator.holds(constraint.holds))
    }

    pub fn keeps_rules(&self, state: &[u32]) -> bool {
        self.broken(&self.constraints, state).next().is_none()
    }

    /// The state after an operator and its cost, or `None` if it is not legal here.
    pub fn play(&self, dynamics: &Dynamics, id: OperatorId, state: &[u32]) -> Result<Option<(State, u64)>, Diagnostic> {
        if !Evaluator::new(&self.exprs, state).holds(dynamics.operator(id).guard) {
            return Ok(None);
        }
        let mut next = state.to_vec();
        Ok(self.advance(dynamics, id, &mut next)?.map(|cost| (next, cost)))
    }

    /// Plays an operator in place and gives its cost. If it is not legal, the state is spoilt.
    fn advance(&self, dynamics: &Dynamics, id: OperatorId, state: &mut State) -> Result<Option<u64>, Diagnostic> {
        let operator = dynamics.operator(id);
        let mut before = Evaluator::new(&self.exprs, state);
        if !before.holds(operator.guard) {
            return Ok(None);
        }
        let (cost, variables) = (before.value(operator.cost), state.len());
        state.resize(self.exprs.var_count(), 0);
        let has_run = run(&self.exprs, &operator.body, state)?;
        state.truncate(variables);
        if !has_run || !self.keeps_rules(state) {
            return Ok(None);
        }
        u64::try_from(cost).map(Some).map_err(|_| dynamics.negative_cost(id, cost))
    }

    fn pieces_lie_apart(&self, state: &[u32]) -> bool {
        itertools::Itertools::all_unique(&mut self.placed(state).flat_map(|(_, placement)| placement.cells.iter()))
    }
}

impl Dynamics {
    pub fn negative_cost(&self, id: OperatorId, cost: i64) -> Diagnostic {
        let call = self.call(id);
        error!("the move {call} costs {cost}").label(&call.span, "a cost must be 0 or more")
    }
}

impl Loop {
    /// A `while` that has neither ended nor repeated itself by now is taken never to end.
    pub const MOST_ROUNDS: u64 = 10_000_000;

    pub fn endless(&self) -> Diagnostic {
        Diagnostic::error("this `while` never ends")
            .label(&self.span, "the condition stays true")
            .hint("each round must change something that the condition reads")
    }
}

fn run(exprs: &Exprs, body: &Body, state: &mut State) -> Result<bool, Diagnostic> {
    for repeat in &body.loops {
        if !run_loop(exprs, repeat, state)? {
            return Ok(false);
        }
    }
    let legal = Evaluator::new(exprs, state).holds(body.require);
    if legal {
        store(exprs, &body.stores, state);
    }
    Ok(legal)
}

fn run_loop(exprs: &Exprs, repeat: &Loop, state: &mut State) -> Result<bool, Diagnostic> {
    if !Evaluator::new(exprs, state).holds(repeat.reached) {
        repeat.start.iter().for_each(|store| state[store.var.index()] = 0);
        return Ok(true);
    }
    store(exprs, &repeat.start, state);
    // Brent's method: a loop that comes back to a remembered state goes round for ever.
    let mut remembered = state.clone();
    for round in 1..=Loop::MOST_ROUNDS {
        if !Evaluator::new(exprs, state).holds(repeat.condition) {
            return Ok(true);
        }
        if !run(exprs, &repeat.body, state)? {
            return Ok(false);
        }
        if *state == remembered {
            break;
        }
        if round.is_power_of_two() {
            remembered.clone_from(state);
        }
    }
    Err(repeat.endless())
}

fn store(exprs: &Exprs, stores: &[Store], state: &mut State) {
    let mut before = Evaluator::new(exprs, state);
    let values: Vec<u32> = stores.iter().map(|store| before.value(store.value) as u32).collect();
    stores.iter().zip(values).for_each(|(store, value)| state[store.var.index()] = value);
}
