//! IDA* (Korf, "Depth-First Iterative-Deepening: An Optimal Admissible Tree Search", 1985): depth-first passes under a
//! rising threshold on cost plus estimate.
//!
//! While memory lasts, a transposition table (Reinefeld and Marsland, "Enhanced Iterative-Deepening Search", 1994) has
//! the least cost at which each state was met, so a pass expands each about once.

use super::heuristics::Heuristic;
use super::table::StateTable;
use super::{DEAD_END, Found, Frame, Search, Seen, StateSpace, Want, add_cost};
use crate::control::{Halt, Stop};
use crate::encode::packed::Successors;
use crate::model::Fate;
use crate::technique::Technique;

struct Transposition {
    g: u64,
    h: u64,
    /// The last pass that met the state at `g`.
    pass: u32,
    /// How often the estimate had improved when `h` was taken.
    edition: u8,
}

struct TranspositionTable {
    table: StateTable,
    visits: Vec<Transposition>,
    is_full: bool,
}

struct Deepening<'s, 'a, S: StateSpace> {
    search: &'s mut Search<'a, S>,
    heuristic: &'s mut dyn Heuristic,
    cursor: S::Cursor,
    /// No solution costs less, if the heuristic is admissible.
    floor: u64,
    want: Want,
    memory: TranspositionTable,
    pass: u32,
    edition: u8,
    cheapest: Option<u64>,
}

/// The first `patience` thresholds are the least that can be. After those, a pass that did not double the work
/// doubles the stride, and goes on past its first solution to look for a cheaper one.
pub fn run(
    search: &mut Search<impl StateSpace>,
    heuristic: &mut dyn Heuristic,
    want: Want,
    patience: u32,
) -> Result<Found, Halt> {
    let (cursor, start) = (search.space.cursor(true), search.space.start());
    let Some(h) = heuristic.of(&start)? else { return Ok(search.exhausted()) };

    let memory = TranspositionTable { table: StateTable::new(start.len()), visits: Vec::new(), is_full: false };
    let mut run = Deepening { search, heuristic, cursor, floor: 0, want, memory, pass: 0, edition: 0, cheapest: None };
    run.raise_floor(h);
    let (mut stride, mut last_work) = (0_u64, 0);
    loop {
        run.pass += 1;
        let (before, threshold) = (run.search.expanded, run.floor.saturating_add(stride));
        run.search.tell_restart(|| format!("the pass with the threshold {threshold}"));
        let least_cut = run.descend(&start, threshold)?;
        let work = run.search.expanded - before;
        run.search.control.trace(|| format!("threshold {threshold}  expanded {work}"));
        match (run.cheapest, least_cut) {
            (Some(cost), _) if want == Want::All => {
                let costs = run.memory.visits.into_iter().map(|it| it.g).collect();
                return Ok(Found::All(cost, Box::new((run.memory.table, costs))));
            }
            (None, Some(least)) => run.raise_floor(least),
            (None, None) => return Ok(run.search.exhausted()),
            (Some(cost), _) => {
                // The pass went on until nothing cheaper was left.
                run.raise_floor(cost);
                return Ok(Found::Standing);
            }
        }
        if run.pass > patience && work < 2 * last_work && run.search.control.fires(Technique::ThresholdDoubling) {
            stride = stride.saturating_mul(2).max(1);
        }
        last_work = work;
    }
}

impl<S: StateSpace> Deepening<'_, '_, S> {
    fn raise_floor(&mut self, floor: u64) {
        self.floor = floor;
        if self.heuristic.is_admissible() {
            self.search.prove_at_least(floor);
        }
    }

    /// One pass. It gives the least f that was over the threshold.
    fn descend(&mut self, start: &[u64], mut threshold: u64) -> Result<Option<u64>, Halt> {
        let words = start.len();
        let (mut moves, mut path, mut states) = (Successors::default(), Vec::<Frame>::new(), Vec::new());
        let (mut state, mut g, mut last_step) = (start.to_vec(), 0, None);
        let mut least_cut: Option<u64> = None;
        loop {
            let estimate = self.meet(&state, g, &states)?;
            let seen = Seen { state: &state, g, h: estimate.unwrap_or(DEAD_END) };
            let f = g.saturating_add(seen.h);
            let fate = match estimate {
                None => Fate::Known,
                Some(DEAD_END) => Fate::DeadEnd,
                Some(_) if f > threshold => Fate::OverThreshold,
                Some(_) => Fate::New,
            };
            if let Some(step) = last_step {
                self.search.tell_return(&states[states.len() - words..]);
                self.search.tell_successor(step, seen, fate);
            }
            match fate {
                Fate::OverThreshold => least_cut = Some(least_cut.map_or(f, |least| least.min(f))),
                Fate::New => {
                    self.search.tell_expansion(seen, String::new)?;
                    states.extend_from_slice(&state);
                    if self.search.space.is_goal(&mut self.cursor, &state) {
                        self.search.tell_goal();
                        self.cheapest = Some(g);
                        threshold = g;
                        if self.want == Want::One {
                            self.search.solved(self.search.route_through(states.chunks(words).skip(1))?);
                            if g <= self.floor {
                                return Ok(None);
                            }
                            threshold -= 1;
                        }
                    }
                    self.search.tick(|| format!("threshold {threshold}"))?;
                    self.edition += u8::from(self.heuristic.improve(self.search.expanded)?);
                    path.push(Frame::new(g, &moves));
                    self.search.space.expand(&mut self.cursor, &state, &mut moves)?;
                }
                _ => {}
            }
            loop {
                let Some(frame) = path.last_mut() else { return Ok(least_cut) };
                if let Some((step, next)) = moves.get(frame.next, words) {
                    frame.next += 1;
                    (g, last_step) = (add_cost(frame.g, step)?, Some(step));
                    state.copy_from_slice(next);
                    break;
                }
                moves.truncate(frame.first, words);
                states.truncate(states.len() - words);
                path.pop();
            }
        }
    }

    /// The state's estimate, unless a way to it that is no worse makes this one needless.
    fn meet(&mut self, state: &[u64], g: u64, path: &[u64]) -> Result<Option<u64>, Halt> {
        let Self { memory, pass, edition, .. } = self;
        if !memory.is_full {
            match memory.table.reserve(1, self.search.control) {
                Err(Stop::Memory) if self.want == Want::One => memory.is_full = true,
                other => other?,
            }
        }
        let number = if memory.is_full { memory.table.find(state) } else { Some(memory.table.insert(state).0) };
        let Some(number) = number else {
            let is_cycle = path.chunks(state.len()).any(|earlier| earlier == state);
            return Ok(if is_cycle { None } else { Some(self.heuristic.of(state)?.unwrap_or(DEAD_END)) });
        };
        if number == memory.visits.len() {
            memory.visits.push(Transposition { g, h: 0, pass: 0, edition: u8::MAX });
        }
        let visit = &mut memory.visits[number];
        if g > visit.g || g == visit.g && visit.pass == *pass {
            return Ok(None);
        }
        (visit.g, visit.pass) = (g, *pass);
        if visit.edition != *edition {
            (visit.h, visit.edition) = (visit.h.max(self.heuristic.of(state)?.unwrap_or(DEAD_END)), *edition);
        }
        Ok(Some(visit.h))
    }
}
