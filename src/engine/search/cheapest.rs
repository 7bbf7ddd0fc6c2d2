//! Counts and lists the cheapest sequences, once a search has found what each state on them costs.
//!
//! They are the paths of *tight* moves, which raise the cost by exactly their own, from the start to a goal.

use std::ops::ControlFlow;

use ahash::AHashMap;
use num_bigint::BigUint;

use super::{CostMap, Frame, Route, Search, StateSpace};
use crate::control::Halt;
use crate::diagnostic::Diagnostic;
use crate::encode::packed::{Step, Successors};
use crate::limits;
use crate::model::OperatorId;

pub struct CheapestRoutes<'s, 'a, S: StateSpace> {
    search: &'s mut Search<'a, S>,
    cursor: S::Cursor,
    cost: u64,
    map: Box<dyn CostMap>,
    /// For each state on a cheapest sequence, in how many ways that can go on.
    ways: AHashMap<usize, BigUint>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Colour {
    New,
    OnPath,
    /// On the path, and this move of cost 0 leads back to it.
    Looped(OperatorId),
    Done,
}

impl<'s, 'a, S: StateSpace> CheapestRoutes<'s, 'a, S> {
    pub fn new(search: &'s mut Search<'a, S>, cost: u64, map: Box<dyn CostMap>) -> Result<Self, Halt> {
        let mut cheapest = Self { cursor: search.space.cursor(false), search, cost, map, ways: AHashMap::new() };
        cheapest.count_ways()?;
        Ok(cheapest)
    }

    pub fn count(&self) -> BigUint {
        self.ways[&self.start()].clone()
    }

    fn start(&self) -> usize {
        self.map.find(&self.search.space.start()).expect("every search holds its start").0
    }

    /// The number and cost of the state that a move leads to, if the move is tight.
    fn tight(&self, g: u64, step: Step, next: &[u64]) -> Option<(usize, u64)> {
        self.map.find(next).filter(|&(_, cost)| g.checked_add(step.cost) == Some(cost) && cost <= self.cost)
    }

    fn count_ways(&mut self) -> Result<(), Halt> {
        let control = self.search.control;
        control.room_for((self.map.state_count() * size_of::<Colour>()) as u64)?;
        let mut marks = vec![Colour::New; self.map.state_count()];
        let mut state = self.search.space.start();
        let (mut moves, mut path) = (Successors::default(), Vec::<(Frame, usize, BigUint)>::new());
        let mut entering = Some((self.start(), 0));
        loop {
            if let Some((number, g)) = entering.take() {
                self.search.tick(|| "counting the cheapest sequences".into())?;
                marks[number] = Colour::OnPath;
                let frame = Frame::new(g, &moves);
                self.search.space.expand(&mut self.cursor, &state, &mut moves)?;
                let ends_here = g == self.cost && self.search.space.is_goal(&mut self.cursor, &state);
                path.push((frame, number, u8::from(ends_here).into()));
            }
            let Some((frame, _, ways)) = path.last_mut() else { return Ok(()) };
            if let Some((step, next)) = moves.get(frame.next, state.len()) {
                match self.tight(frame.g, step, next).map(|(number, g)| (number, g, marks[number])) {
                    // The move is looked at again once that state is done.
                    Some((number, g, Colour::New)) => {
                        state.copy_from_slice(next);
                        entering = Some((number, g));
                        continue;
                    }
                    Some((number, _, Colour::Done)) => {
                        self.ways.get(&number).into_iter().for_each(|more| *ways += more)
                    }
                    Some((number, ..)) => marks[number] = Colour::Looped(step.operator),
                    None => {}
                }
                frame.next += 1;
            } else if let Some((frame, number, ways)) = path.pop() {
                moves.truncate(frame.first, state.len());
                let mark = std::mem::replace(&mut marks[number], Colour::Done);
                if ways != BigUint::ZERO {
                    if let Colour::Looped(operator) = mark {
                        return Err(self.endless(operator).into());
                    }
                    if self.ways.len().is_multiple_of(limits::UNASKED_ENTRIES) {
                        control.room_for(self.ways.len() as u64 * 64 + (ways.bits() << 11))?;
                    }
                    self.ways.insert(number, ways);
                }
            }
        }
    }

    fn endless(&self, operator: OperatorId) -> Diagnostic {
        Diagnostic::error("moves of cost 0 make the cheapest sequences endless")
            .label(&self.search.space.call(operator).span, "this move can be played round and round for nothing")
            .hint("give it a cost above 0, or ask for one sequence with `solve`")
    }

    /// Hands over each sequence, in order of their operators, until `take` breaks.
    pub fn list(&mut self, mut take: impl FnMut(&Route) -> ControlFlow<()>) -> Result<(), Halt> {
        // Unlike the count, this walks the real states, for the sake of their operators.
        let mut state = self.search.space.real_start();
        let words = state.len();
        let (mut moves, mut states, mut route) = (Successors::default(), Vec::new(), Route::new());
        let mut path = Vec::<Frame>::new();
        let mut entering = Some((self.start(), 0));
        loop {
            if let Some((_, g)) = entering.take() {
                self.search.control.check()?;
                if g == self.cost && self.search.space.is_goal(&mut self.cursor, &state) && take(&route).is_break() {
                    return Ok(());
                }
                path.push(Frame::new(g, &moves));
                self.search.space.expand(&mut self.cursor, &state, &mut moves)?;
                states.extend_from_slice(&state);
            }
            let Some(frame) = path.last_mut() else { return Ok(()) };
            if let Some((step, next)) = moves.get(frame.next, words) {
                frame.next += 1;
                entering = self.tight(frame.g, step, next).filter(|(number, _)| self.ways.contains_key(number));
                if entering.is_some() {
                    state.copy_from_slice(&states[states.len() - words..]);
                    self.search.space.play(&mut self.cursor, step, &mut state)?;
                    route.push(step);
                }
            } else {
                moves.truncate(frame.first, words);
                states.truncate(states.len() - words);
                path.pop();
                route.pop();
            }
        }
    }
}
