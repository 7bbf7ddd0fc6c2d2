//! Searches for sequences of moves: breadth first, A*, iterative deepening and depth first.

pub mod astar;
pub mod bfs;
pub mod cheapest;
pub mod deepening;
pub mod dfs;
pub mod shuffling;
mod table;

use crate::control::{Control, Halt, Progress, Stop};
use crate::diagnostic::Diagnostic;
use crate::encode::packed::{Folding, Packed, Step, Successors, Walker};

/// One run: the graph that it walks, and what it can vouch for if a limit stops it.
pub struct Search<'a> {
    packed: &'a Packed<'a>,
    folding: &'a Folding,
    control: &'a Control,
    pub expanded: u64,
    /// No solution costs less, if the estimate never overshoots.
    pub floor: u64,
    /// A solution that is not known to be cheapest.
    pub best: Option<Route>,
}

/// Moves from the start.
pub type Route = Vec<Step>;

/// How many of the cheapest sequences a search must find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    One,
    All,
}

pub enum Found {
    Nothing,
    One(Route),
    /// The cheapest cost, and a map that holds every state on a sequence of that cost.
    All(u64, Box<dyn CostMap>),
}

/// States, each with the cost of some way to it. For a state on a cheapest sequence, that is the least cost.
pub trait CostMap {
    fn state_count(&self) -> usize;

    /// The state's number and its cost.
    fn find(&self, state: &[u64]) -> Option<(usize, u64)>;
}

impl<'a> Search<'a> {
    pub fn new(packed: &'a Packed<'a>, folding: &'a Folding, control: &'a Control) -> Self {
        Self { packed, folding, control, expanded: 0, floor: 0, best: None }
    }

    fn walker(&self) -> Walker<'a> {
        Walker::new(self.packed, self.folding)
    }

    /// Counts an expansion, and now and then says where the search is.
    #[inline]
    fn tick(&mut self, position: impl FnOnce() -> String) -> Result<(), Stop> {
        self.expanded += 1;
        if self.expanded.is_multiple_of(1 << 12) {
            self.report(position());
        }
        self.control.check()
    }

    fn report(&self, position: String) {
        self.control.report(Progress { position, states: self.expanded, fraction: None });
    }

    /// The moves from the real start through states that fold to these, each move the cheapest that does.
    fn route_through<'s>(&self, folded: impl IntoIterator<Item = &'s [u64]>) -> Result<Route, Halt> {
        let mut walker = self.walker();
        let (mut real, mut successors) = (self.packed.start().to_vec(), Successors::default());
        let mut route = Route::new();
        for target in folded {
            successors.clear();
            walker.expand(&real, &mut successors)?;
            let arrivals = successors.iter(real.len()).filter(|(_, state)| *state == target);
            let step = arrivals.map(|(step, _)| step).min_by_key(|step| step.cost).expect("the search made this move");
            walker.advance(step.operator, &mut real)?;
            route.push(step);
        }
        Ok(route)
    }
}

#[inline]
fn add_cost(total: u64, step: Step) -> Result<u64, Halt> {
    match total.checked_add(step.cost) {
        Some(total) if total <= i64::MAX as u64 => Ok(total),
        _ => Err(costs_overflow()),
    }
}

#[cold]
fn costs_overflow() -> Halt {
    Diagnostic::error("the costs of a sequence of moves add up to more than 64 bits hold")
        .hint("use smaller costs")
        .into()
}
