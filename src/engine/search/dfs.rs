//! Depth-first search for some sequence, not a cheapest one. It tries the moves that look best first.
//!
//! A wrong early move can hide a huge barren subtree, so the search starts over, with ties broken another way, each
//! time it has done twice the work. Every other attempt breaks them by the order of the moves, which keeps to one part
//! of the board at a time, and the rest at random. States that are known to lead nowhere stay known.
//! The restarts follow Gomes, Selman and Kautz, "Boosting Combinatorial Search Through Randomization", 1998.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::heuristics::Heuristic;
use super::table::StateTable;
use super::{DEAD_END, Found, Priority, Search, Seen, StateSpace};
use crate::control::Halt;
use crate::encode::packed::Successors;
use crate::model::Fate;
use crate::technique::Threshold;

/// Dead ends met before the search first starts over.
const FIRST_ALLOWANCE: Threshold<u64> = Threshold { usual: 1 << 10, lowered: 2 };
/// In place of an attempt's number: no goal can be reached from the state.
const HOPELESS: u32 = u32::MAX;

/// A state on the path. The states that it leads to are the choices from `first` on, the best last.
struct OpenState {
    number: usize,
    first: usize,
    /// Whether all that has been tried from it is hopeless, and not merely visited.
    is_hopeless: bool,
}

struct Dive<'s, 'a, S: StateSpace> {
    search: &'s mut Search<'a, S>,
    heuristic: &'s mut dyn Heuristic,
    cursor: S::Cursor,
    table: StateTable,
    /// For each state, the last attempt that entered it.
    entered: Vec<u32>,
    random: Xoshiro256PlusPlus,
}

pub fn run(search: &mut Search<impl StateSpace>, heuristic: &mut dyn Heuristic) -> Result<Found, Halt> {
    let (cursor, start) = (search.space.cursor(false), search.space.start());
    let Some(h) = heuristic.of(&start)? else { return Ok(search.exhausted()) };
    let table = StateTable::holding(&start);
    search.priority = Priority::GREEDY;
    let first_allowance = search.control.threshold(FIRST_ALLOWANCE);
    let random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut dive = Dive { search, heuristic, cursor, table, entered: vec![0], random };
    let mut attempt = 1;
    loop {
        if let Some(found) = dive.attempt(attempt, h, first_allowance << (attempt - 1))? {
            return Ok(found);
        }
        dive.search.control.trace(|| "start over".into());
        attempt += 1;
        dive.search.tell_restart(|| format!("attempt {attempt}"));
    }
}

impl<S: StateSpace> Dive<'_, '_, S> {
    /// `None` if it had to turn back more often than `allowance`.
    fn attempt(&mut self, attempt: u32, h_at_start: u64, mut allowance: u64) -> Result<Option<Found>, Halt> {
        let mut successors = Successors::default();
        let mut path = Vec::<OpenState>::new();
        // A rank, a state's number, and the cost of the way to it.
        let mut choices = vec![((h_at_start, 0), 0, 0_u64)];
        loop {
            while let Some(frame) = path.pop_if(|frame| frame.first == choices.len()) {
                if frame.is_hopeless {
                    self.entered[frame.number] = HOPELESS;
                } else if let Some(parent) = path.last_mut() {
                    parent.is_hopeless = false;
                }
                allowance = allowance.saturating_sub(1);
            }
            let Some(((h, _), number, g)) = choices.pop() else { return Ok(Some(self.search.exhausted())) };
            if allowance == 0 {
                return Ok(None);
            }
            if self.entered[number] >= attempt {
                path.last_mut().into_iter().for_each(|frame| frame.is_hopeless &= self.entered[number] == HOPELESS);
                continue;
            }
            self.entered[number] = attempt;
            let (state, depth) = (self.table.state(number), path.len());
            self.search.tell_expansion(Seen { state, g, h }, || format!("  depth {depth}"))?;
            path.push(OpenState { number, first: choices.len(), is_hopeless: true });
            if self.search.space.is_goal(&mut self.cursor, state) {
                let way = path[1..].iter().map(|frame| self.table.state(frame.number));
                self.search.tell_goal();
                return Ok(Some(self.search.solved(self.search.route_through(way)?)));
            }
            self.search.tick(|| format!("depth {depth}"))?;
            self.heuristic.improve(self.search.expanded)?;

            let words = state.len();
            successors.clear();
            self.search.space.expand(&mut self.cursor, state, &mut successors)?;
            self.table.reserve(successors.steps.len(), self.search.control)?;
            for (order, (step, state)) in (0..).zip(successors.iter(words)) {
                let (child, _) = self.table.insert(state);
                self.entered.resize(self.table.len(), 0);
                let mut seen = Seen { state, g: g.saturating_add(step.cost), h: DEAD_END };
                let fate = if self.entered[child] >= attempt {
                    path[depth].is_hopeless &= self.entered[child] == HOPELESS;
                    Fate::Known
                } else if let Some(h) = self.heuristic.of(state)? {
                    let tie = if attempt % 2 == 1 { u32::MAX - order } else { self.random.random() };
                    choices.push(((h, tie), child, seen.g));
                    seen.h = h;
                    Fate::New
                } else {
                    self.entered[child] = HOPELESS;
                    Fate::DeadEnd
                };
                self.search.tell_successor(step, seen, fate);
            }
            choices[path[depth].first..].sort_unstable_by(|a, b| b.cmp(a));
        }
    }
}
