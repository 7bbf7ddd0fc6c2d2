//! Searches for sequences of moves in a `StateSpace`: breadth first, best first, by a beam, IDA* and depth first.

pub mod beam;
pub mod best_first;
pub mod best_score;
pub mod bfs;
pub mod both_ends;
pub mod cheapest;
pub mod dfs;
pub mod heuristics;
pub mod ida_star;
mod packed_space;
pub mod permutation_ida_star;
pub mod pushing;
mod roaming;
mod space;
mod standing;
mod table;
mod witness;

pub use best_first::Priority;
pub use packed_space::PackedSpace;
pub use space::StateSpace;
pub use standing::Standing;
pub use witness::TreeRecorder;

use crate::control::{Control, Halt, Progress, Stop};
use crate::diagnostic::Diagnostic;
use crate::encode::packed::{Step, Successors};
use table::StateTable;
use witness::Seen;

/// A report takes a lock and makes a string, so it comes once in this many states.
const STATES_PER_REPORT: u64 = 1 << 12;

/// One run: the graph that it walks, and what it has found and proven so far.
///
/// Once its standing is settled it ends as if interrupted, so its caller looks there first.
pub struct Search<'a, S> {
    pub space: &'a S,
    control: &'a Control,
    pub expanded: u64,
    pub standing: Standing,
    pub rivals: Option<&'a mut dyn Rivals>,
    /// The work at which the rivals are next due.
    next_turn: u64,
    pub recorder: Option<TreeRecorder>,
    /// Whether there is a trace or a recorder, and how those should work out f.
    is_watched: bool,
    priority: Priority,
}

/// Other searches, which take turns with one.
pub trait Rivals {
    /// `work` is the search's own so far, in states of a best-first search. It gives the work at which to ask again.
    fn take_turn(&mut self, work: u64, standing: &mut Standing) -> Result<u64, Halt>;
}

/// In place of an estimate: no goal can be reached.
pub const DEAD_END: u64 = u64::MAX;

/// Moves from the start.
pub type Route = Vec<Step>;

/// How many of the cheapest sequences a search must find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    One,
    All,
}

pub enum Found {
    /// Whatever there is to say is in the standing.
    Standing,
    /// The cheapest cost, and a map that holds every state on a sequence of that cost.
    All(u64, Box<dyn CostMap>),
}

/// States, each with the cost of some way to it. For a state on a cheapest sequence, that is the least cost.
pub trait CostMap {
    fn state_count(&self) -> usize;

    /// The state's number and its cost.
    fn find(&self, state: &[u64]) -> Option<(usize, u64)>;
}

impl CostMap for (StateTable, Vec<u64>) {
    fn state_count(&self) -> usize {
        self.1.len()
    }

    fn find(&self, state: &[u64]) -> Option<(usize, u64)> {
        self.0.find(state).map(|number| (number, self.1[number]))
    }
}

impl<'a, S: StateSpace> Search<'a, S> {
    pub fn new(space: &'a S, control: &'a Control) -> Self {
        Self { is_watched: control.is_tracing(), ..Self::unwatched(space, control) }
    }

    pub fn unwatched(space: &'a S, control: &'a Control) -> Self {
        let (standing, rivals, recorder, priority) = (Standing::default(), None, None, Priority::A_STAR);
        Self { space, control, expanded: 0, standing, rivals, next_turn: 0, recorder, is_watched: false, priority }
    }

    pub fn recording(self) -> Self {
        Self { recorder: Some(TreeRecorder::default()), is_watched: true, ..self }
    }

    fn prove_at_least(&mut self, cost: u64) {
        self.standing.prove_at_least(cost);
    }

    /// The search has been everywhere that a better solution could be.
    fn exhausted(&mut self) -> Found {
        self.prove_at_least(DEAD_END);
        Found::Standing
    }

    fn solved(&mut self, route: Route) -> Found {
        self.standing.offer(route);
        Found::Standing
    }

    /// Counts an expansion, and now and then says where the search is.
    #[inline]
    fn tick(&mut self, position: impl FnOnce() -> String) -> Result<(), Halt> {
        self.expanded += 1;
        if self.expanded.is_multiple_of(STATES_PER_REPORT) {
            self.report(position());
        }
        self.give_way(self.expanded)
    }

    /// Lets the rivals work if they are due.
    #[inline]
    fn give_way(&mut self, work: u64) -> Result<(), Halt> {
        if let Some(rivals) = self.rivals.as_mut().filter(|_| work >= self.next_turn && !self.standing.is_settled()) {
            self.next_turn = rivals.take_turn(work, &mut self.standing)?;
        }
        if self.standing.is_settled() { Err(Stop::Interrupted.into()) } else { Ok(self.control.check()?) }
    }

    fn report(&self, mut position: String) {
        if let Some((cost, _)) = self.standing.best {
            position += &format!(", best so far {cost}");
        }
        self.control.report(Progress { position, states: self.expanded, fraction: None });
    }

    /// The moves from the real start through states with these canonical forms, each move the cheapest that does.
    fn route_through<'s>(&self, canonical: impl IntoIterator<Item = &'s [u64]>) -> Result<Route, Halt> {
        let mut cursor = self.space.cursor(false);
        let (mut real, mut successors) = (self.space.real_start(), Successors::default());
        let mut route = Route::new();
        for target in canonical {
            successors.clear();
            self.space.expand_fully(&mut cursor, &real, &mut successors)?;
            let arrivals = successors.iter(real.len()).filter(|(_, state)| *state == target);
            let step = arrivals.map(|(step, _)| step).min_by_key(|step| step.cost).expect("the search made this move");
            self.space.play(&mut cursor, step, &mut real)?;
            route.push(step);
        }
        self.space.spell_out(&mut cursor, route)
    }

    /// The same to a numbered state and then through `beyond`, where the start is number 0.
    fn route_to<'s>(
        &self,
        table: &'s StateTable,
        number: usize,
        parent: impl Fn(usize) -> u32,
        beyond: impl IntoIterator<Item = &'s [u64]>,
    ) -> Result<Route, Halt> {
        let back = std::iter::successors(Some(number), |&at| Some(parent(at) as usize));
        let way: Vec<usize> = back.take_while(|&at| at != 0).collect();
        self.route_through(way.into_iter().rev().map(|at| table.state(at)).chain(beyond))
    }
}

/// A state on a depth-first path. Its moves lie in a shared `Successors` from `first` on, and `next` is the one to try.
struct Frame {
    g: u64,
    first: usize,
    next: usize,
}

impl Frame {
    /// Before the state's moves are added to `moves`.
    fn new(g: u64, moves: &Successors) -> Self {
        Self { g, first: moves.steps.len(), next: moves.steps.len() }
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
