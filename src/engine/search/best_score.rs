//! The goal where a score is best, by anytime column search (Vadlamudi, Gaurav, Aine and Chakrabarti, 2012).
//!
//! Each depth has its own open states. A round goes down the depths and expands the best few of each, as a beam does.
//! What it passes over waits for a later round, so no state is expanded twice and the last round leaves none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::heuristics::Heuristic;
use super::table::StateTable;
use super::{Route, Search, Seen, StateSpace};
use crate::control::Halt;
use crate::diagnostic::Diagnostic;
use crate::encode::packed::Successors;
use crate::model::Fate;

/// A score, as a loss: by how much it falls short of the best that its bounds allow.
pub struct Objective<'a> {
    pub loss: &'a mut dyn FnMut(&[u64]) -> Result<u64, Diagnostic>,
    /// Whether no move lessens the loss.
    pub is_monotone: bool,
}

/// How many states of each depth the rounds expand.
#[derive(Clone, Copy)]
pub enum Widths {
    Once(usize),
    Always(usize),
    Doubling,
}

/// The least loss at a goal, and what no goal goes below. They are kept outside, as a limit may end the search.
#[derive(Default)]
pub struct Record {
    pub best: Option<(u64, Route)>,
    pub least_loss: u64,
    pub is_complete: bool,
}

impl Record {
    fn is_beaten_by(&self, loss: u64) -> bool {
        self.best.as_ref().is_none_or(|best| loss < best.0)
    }
}

/// A loss, an estimate of the way to a goal, and a state's number.
type Column = BinaryHeap<Reverse<(u64, u64, u32)>>;

pub fn run(
    search: &mut Search<impl StateSpace>,
    heuristic: &mut dyn Heuristic,
    objective: Objective,
    widths: Widths,
    record: &mut Record,
) -> Result<(), Halt> {
    let (space, control) = (search.space, search.control);
    let (mut cursor, mut state, mut successors) = (space.cursor(false), space.start(), Successors::default());
    let (mut table, mut parents) = (StateTable::holding(&state), vec![0]);
    // A score need only be defined at a goal. Where it is not, the state comes last.
    let mut columns = vec![Column::from([Reverse(((objective.loss)(&state).unwrap_or(u64::MAX), 0, 0))])];
    let mut width = if let Widths::Once(width) | Widths::Always(width) = widths { width } else { 1 };
    loop {
        let mut depth = 0;
        while depth < columns.len() {
            for _ in 0..width {
                let Some(Reverse((loss, h, number))) = columns[depth].pop() else { break };
                if objective.is_monotone && !record.is_beaten_by(loss) {
                    columns[depth].clear();
                    break;
                }
                state.copy_from_slice(table.state(number as usize));
                search.tell_expansion(Seen { state: &state, g: depth as u64, h }, String::new)?;
                if (loss == u64::MAX || record.is_beaten_by(loss)) && space.is_goal(&mut cursor, &state) {
                    let loss = (objective.loss)(&state)?;
                    search.tell_goal();
                    record.best = Some((loss, search.route_to(&table, number as usize, |at| parents[at], [])?));
                    if loss <= record.least_loss {
                        record.is_complete = true;
                        return Ok(());
                    }
                }
                search.tick(|| format!("depth {depth}, {width} wide"))?;
                successors.clear();
                space.expand(&mut cursor, &state, &mut successors)?;
                table.reserve(successors.steps.len(), control)?;
                for (step, state) in successors.iter(state.len()) {
                    let (child, is_new) = table.insert(state);
                    let h = if is_new { heuristic.of(state)? } else { None };
                    let fate = if is_new { h.map_or(Fate::DeadEnd, |_| Fate::New) } else { Fate::Known };
                    search.tell_successor(step, Seen { state, g: depth as u64 + 1, h: h.unwrap_or(u64::MAX) }, fate);
                    parents.resize(table.len(), number);
                    if let Some(h) = h {
                        columns.resize_with(columns.len().max(depth + 2), Column::new);
                        columns[depth + 1].push(Reverse((
                            (objective.loss)(state).unwrap_or(u64::MAX),
                            h,
                            child as u32,
                        )));
                    }
                }
            }
            depth += 1;
        }
        let least_open = columns.iter().filter_map(|column| Some(column.peek()?.0.0)).min();
        record.least_loss = least_open.filter(|_| objective.is_monotone).unwrap_or(0);
        record.is_complete = least_open.is_none() || !record.is_beaten_by(record.least_loss);
        match widths {
            _ if record.is_complete => return Ok(()),
            Widths::Once(_) => return Ok(()),
            Widths::Always(_) => {}
            Widths::Doubling => width *= 2,
        }
    }
}
