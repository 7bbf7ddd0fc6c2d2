//! Counts and lists the cheapest sequences, once a search has found what each state on them costs.
//!
//! They are the paths of *tight* moves, which raise the cost by exactly their own, from the start to a goal.

use std::ops::ControlFlow;

use ahash::AHashMap;
use num_bigint::BigUint;

use super::{CostMap, Route, Search};
use crate::control::Halt;
use crate::diagnostic::Diagnostic;
use crate::encode::packed::{Step, Successors, Walker};

pub struct Cheapest<'s, 'a> {
    search: &'s mut Search<'a>,
    walker: Walker<'a>,
    cost: u64,
    map: Box<dyn CostMap>,
    /// For each state on a cheapest sequence, in how many ways that can go on.
    ways: AHashMap<usize, BigUint>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    New,
    OnPath,
    /// On the path, and this move of cost 0 leads back to it.
    Looped(crate::model::OperatorId),
    Done,
}

/// A state on the path. Its moves lie in a shared `Successors` from `first` on, and `next` is the one to try.
struct Frame {
    number: usize,
    g: u64,
    first: usize,
    next: usize,
}

impl<'s, 'a> Cheapest<'s, 'a> {
    pub fn new(search: &'s mut Search<'a>, cost: u64, map: Box<dyn CostMap>) -> Result<Self, Halt> {
        let mut cheapest = Self { walker: search.walker(), search, cost, map, ways: AHashMap::new() };
        cheapest.tally()?;
        Ok(cheapest)
    }

    pub fn count(&self) -> BigUint {
        self.ways[&self.start()].clone()
    }

    fn start(&self) -> usize {
        self.map.find(&self.search.walker().start()).expect("every search holds its start").0
    }

    /// The number and cost of the state that a move leads to, if the move is tight.
    fn tight(&self, g: u64, step: Step, next: &[u64]) -> Option<(usize, u64)> {
        self.map.find(next).filter(|&(_, cost)| g.checked_add(step.cost) == Some(cost) && cost <= self.cost)
    }

    fn tally(&mut self) -> Result<(), Halt> {
        let control = self.search.control;
        control.room_for((self.map.state_count() * size_of::<Mark>()) as u64)?;
        let mut marks = vec![Mark::New; self.map.state_count()];
        let mut state = self.walker.start();
        let (mut moves, mut path) = (Successors::default(), Vec::<(Frame, BigUint)>::new());
        let mut entering = Some((self.start(), 0));
        loop {
            if let Some((number, g)) = entering.take() {
                self.search.tick(|| "counting the cheapest sequences".into())?;
                marks[number] = Mark::OnPath;
                let first = moves.steps.len();
                self.walker.expand(&state, &mut moves)?;
                let ends_here = g == self.cost && self.walker.is_goal(&state);
                path.push((Frame { number, g, first, next: first }, u8::from(ends_here).into()));
            }
            let Some((frame, ways)) = path.last_mut() else { return Ok(()) };
            if let Some((step, next)) = moves.get(frame.next, state.len()) {
                match self.tight(frame.g, step, next).map(|(number, g)| (number, g, marks[number])) {
                    // The move is looked at again once that state is done.
                    Some((number, g, Mark::New)) => {
                        state.copy_from_slice(next);
                        entering = Some((number, g));
                        continue;
                    }
                    Some((number, _, Mark::Done)) => self.ways.get(&number).into_iter().for_each(|more| *ways += more),
                    Some((number, ..)) => marks[number] = Mark::Looped(step.operator),
                    None => {}
                }
                frame.next += 1;
            } else if let Some((frame, ways)) = path.pop() {
                moves.truncate(frame.first, state.len());
                let mark = std::mem::replace(&mut marks[frame.number], Mark::Done);
                if ways != BigUint::ZERO {
                    if let Mark::Looped(operator) = mark {
                        return Err(self.endless(operator).into());
                    }
                    if self.ways.len().is_multiple_of(1 << 14) {
                        control.room_for(self.ways.len() as u64 * 64 + (ways.bits() << 11))?;
                    }
                    self.ways.insert(frame.number, ways);
                }
            }
        }
    }

    fn endless(&self, operator: crate::model::OperatorId) -> Diagnostic {
        let call = self.search.packed.dynamics().call(operator);
        Diagnostic::error("moves of cost 0 make the cheapest sequences endless")
            .label(&call.span, "this move can be played round and round for nothing")
            .hint("give it a cost above 0, or ask for one sequence with `solve`")
    }

    /// Hands over each sequence, in order of their operators, until `take` breaks.
    pub fn list(&mut self, mut take: impl FnMut(&Route) -> ControlFlow<()>) -> Result<(), Halt> {
        // Unlike the tally, this walks the real states, for the sake of their operators.
        let mut state = self.search.packed.start().to_vec();
        let words = state.len();
        let (mut moves, mut states, mut route) = (Successors::default(), Vec::new(), Route::new());
        let mut path = Vec::<Frame>::new();
        let mut entering = Some((self.start(), 0));
        loop {
            if let Some((number, g)) = entering.take() {
                self.search.control.check()?;
                if g == self.cost && self.walker.is_goal(&state) && take(&route).is_break() {
                    return Ok(());
                }
                path.push(Frame { number, g, first: moves.steps.len(), next: moves.steps.len() });
                self.walker.expand(&state, &mut moves)?;
                states.extend_from_slice(&state);
            }
            let Some(frame) = path.last_mut() else { return Ok(()) };
            if let Some((step, next)) = moves.get(frame.next, words) {
                frame.next += 1;
                entering = self.tight(frame.g, step, next).filter(|(number, _)| self.ways.contains_key(number));
                if entering.is_some() {
                    state.copy_from_slice(&states[states.len() - words..]);
                    self.walker.advance(step.operator, &mut state)?;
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
