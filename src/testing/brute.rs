//! Answers from the plain checker alone. For tiny puzzles.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::analysis::symmetry;
use crate::control::Control;
use crate::model::{Model, OperatorId, State};

/// Whether every assignment can be tried at once.
pub fn is_small(model: &Model) -> bool {
    model.variables.iter().map(|variable| variable.domain.len() as f64).product::<f64>() <= 5_000.0
}

/// Every assignment, whether or not it keeps the rules.
pub fn assignments(model: &Model) -> impl Iterator<Item = State> + use<> {
    let domains: Vec<_> = model.variables.iter().map(|variable| 0..variable.domain.len() as u32).collect();
    domains.into_iter().multi_cartesian_product()
}

/// The solutions of an arrangement, as `Model::visible` gives them.
pub fn solutions(model: &Model) -> BTreeSet<State> {
    assignments(model).filter(|state| model.keeps_rules(state)).map(|state| model.visible(&state)).collect()
}

/// How many solutions differ even when turned or mirrored.
pub fn orbits(model: &Model, solutions: &BTreeSet<State>) -> usize {
    let board = symmetry::of_board(model, &Control::default()).unwrap();
    let least_image = |solution: &State| {
        let images = board.iter().filter_map(|symmetry| symmetry.apply(model, solution));
        images.filter(|image| solutions.contains(image)).fold(solution.clone(), Ord::min)
    };
    solutions.iter().map(least_image).unique().count()
}

/// The states that a move puzzle can reach. The start is number 0; if it breaks a rule there are none.
pub struct StateGraph {
    pub states: Vec<State>,
    /// For each state: the operator, the state it leads to, and its cost.
    pub moves: Vec<Vec<(OperatorId, usize, u64)>>,
    pub is_goal: Vec<bool>,
}

impl StateGraph {
    /// `None` if there are more than `limit` states, or a move is a mistake.
    pub fn of(model: &Model, limit: usize) -> Option<Self> {
        let dynamics = model.dynamics.as_ref()?;
        let mut states: Vec<State> =
            Some(dynamics.start.clone()).filter(|start| model.keeps_rules(start)).into_iter().collect();
        let mut numbers: BTreeMap<State, usize> = states.iter().cloned().zip(0..).collect();
        let mut moves = Vec::new();
        while let Some(state) = states.get(moves.len()).cloned() {
            let mut from_here = Vec::new();
            for id in dynamics.operator_ids() {
                if let Some((next, cost)) = model.play(dynamics, id, &state).ok()? {
                    let number = *numbers.entry(next.clone()).or_insert_with(|| {
                        states.push(next);
                        states.len() - 1
                    });
                    from_here.push((id, number, cost));
                }
            }
            moves.push(from_here);
            if states.len() > limit {
                return None;
            }
        }
        let is_goal = states.iter().map(|state| model.missed_goals(state).next().is_none()).collect();
        Some(Self { states, moves, is_goal })
    }

    /// For each state, the cost of the cheapest way to a goal.
    pub fn distances_to_goal(&self) -> Vec<Option<u64>> {
        let mut distances: Vec<Option<u64>> = self.is_goal.iter().map(|&is_goal| is_goal.then_some(0)).collect();
        loop {
            let through_moves =
                |state: usize| self.moves[state].iter().filter_map(|&(_, next, cost)| Some(distances[next]? + cost));
            let better: Vec<_> =
                (0..self.states.len()).map(|state| through_moves(state).chain(distances[state]).min()).collect();
            if better == distances {
                return distances;
            }
            distances = better;
        }
    }

    pub fn cheapest(&self) -> Option<u64> {
        *self.distances_to_goal().first()?
    }

    /// For each state, the fewest moves that reach it. States are numbered breadth first, so the list ascends.
    pub fn depths(&self) -> Vec<i64> {
        let mut depths = Vec::from_iter(self.states.first().map(|_| 0));
        for (from, moves) in self.moves.iter().enumerate() {
            let known = moves.iter().map(|&(_, to, _)| to + 1).fold(depths.len(), usize::max);
            depths.resize(known, depths[from] + 1);
        }
        depths
    }

    /// How many cheapest sequences there are; `None` if moves of cost 0 make them endless.
    pub fn cheapest_sequences(&self) -> Option<u128> {
        let distances = self.distances_to_goal();
        let is_cheapest =
            |from: usize, to: usize, cost| distances[to].is_some_and(|rest| Some(rest + cost) == distances[from]);
        let mut ways = self.ways_at_start();
        let mut total = 0;
        for _ in 0..=self.states.len() {
            total += self.ways_at_goals(&ways);
            ways = self.advance(&ways, is_cheapest);
        }
        ways.iter().all(|&ways| ways == 0).then_some(total)
    }

    /// How many sequences of exactly `length` moves end at a goal.
    pub fn sequences_after(&self, length: u64) -> u128 {
        self.ways_at_goals(&(0..length).fold(self.ways_at_start(), |ways, _| self.advance(&ways, |_, _, _| true)))
    }

    fn ways_at_start(&self) -> Vec<u128> {
        (0..self.states.len()).map(|state| u128::from(state == 0)).collect()
    }

    fn ways_at_goals(&self, ways: &[u128]) -> u128 {
        ways.iter().zip(&self.is_goal).filter(|(_, is_goal)| **is_goal).map(|(ways, _)| ways).sum()
    }

    fn advance(&self, ways: &[u128], allowed: impl Fn(usize, usize, u64) -> bool) -> Vec<u128> {
        // Endless counts grow without bound; capped, they stay above zero and cannot overflow a sum.
        const CAP: u128 = 1 << 96;
        let mut next = vec![0; ways.len()];
        for (from, moves) in self.moves.iter().enumerate() {
            for &(_, to, _) in moves.iter().filter(|&&(_, to, cost)| allowed(from, to, cost)) {
                next[to] = CAP.min(next[to] + ways[from]);
            }
        }
        next
    }
}
