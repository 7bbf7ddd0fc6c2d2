//! Beam search (Lowerre, "The Harpy Speech Recognition System", 1976): of each depth, only the states with the least f
//! go on. With a width of 1 it is hill climbing.
//!
//! A cheapest solution is found or passes through a state that was cut, so the least f among those is a bound
//! (Zhou and Hansen, "Beam-Stack Search", 2005).

use super::heuristics::Heuristic;
use super::table::StateTable;
use super::{DEAD_END, Found, Search, Seen, StateSpace, add_cost};
use crate::control::Halt;
use crate::encode::packed::Successors;
use crate::model::Fate;

#[derive(Clone, Copy)]
struct BeamNode {
    g: u64,
    h: u64,
    parent: u32,
}

/// A search that can be paused.
pub struct Beam<S: StateSpace> {
    cursor: S::Cursor,
    width: usize,
    depth: usize,
    /// Every state that has been in the beam.
    kept: StateTable,
    nodes: Vec<BeamNode>,
    /// Those of this depth that are yet to be expanded, the best last.
    layer: Vec<usize>,
    /// The successors of the others.
    candidates: StateTable,
    offers: Vec<BeamNode>,
    least_cut: u64,
}

pub fn run(search: &mut Search<impl StateSpace>, heuristic: &mut dyn Heuristic, width: usize) -> Result<Found, Halt> {
    Beam::new(search, heuristic, width)?.advance(search, heuristic, u64::MAX)?;
    Ok(Found::Standing)
}

impl<S: StateSpace> Beam<S> {
    pub fn new(search: &mut Search<S>, heuristic: &mut dyn Heuristic, width: usize) -> Result<Self, Halt> {
        let (mut cursor, start) = (search.space.cursor(false), search.space.start());
        let h = heuristic.of(&start)?.unwrap_or(DEAD_END);
        if heuristic.is_admissible() {
            search.prove_at_least(h);
        }
        if search.space.is_goal(&mut cursor, &start) {
            search.solved(search.route_through([])?);
        }
        Ok(Self {
            cursor,
            width,
            depth: 0,
            kept: StateTable::holding(&start),
            nodes: vec![BeamNode { g: 0, h, parent: 0 }],
            layer: vec![0],
            candidates: StateTable::new(start.len()),
            offers: Vec::new(),
            least_cut: DEAD_END,
        })
    }

    /// Goes on until the search has expanded `limit` states in all, and tells whether it has come to its end.
    pub fn advance(&mut self, search: &mut Search<S>, heuristic: &mut dyn Heuristic, limit: u64) -> Result<bool, Halt> {
        let mut successors = Successors::default();
        while search.expanded < limit {
            if let Some(number) = self.layer.pop() {
                self.expand(search, heuristic, number, &mut successors)?;
            } else if self.offers.is_empty() {
                if heuristic.is_admissible() || self.least_cut == DEAD_END && search.standing.best.is_none() {
                    search.prove_at_least(self.least_cut);
                }
                return Ok(true);
            } else {
                self.narrow(search)?;
                heuristic.improve(search.expanded)?;
            }
        }
        Ok(false)
    }

    fn expand(
        &mut self,
        search: &mut Search<S>,
        heuristic: &mut dyn Heuristic,
        number: usize,
        successors: &mut Successors,
    ) -> Result<(), Halt> {
        let (state, BeamNode { g: before, h, .. }) = (self.kept.state(number), self.nodes[number]);
        let trust = u64::from(heuristic.is_admissible());
        if before.saturating_add(trust * h) >= search.standing.ceiling() {
            return Ok(());
        }
        search.tell_expansion(Seen { state, g: before, h }, String::new)?;
        search.tick(|| format!("depth {}", self.depth))?;
        successors.clear();
        search.space.expand(&mut self.cursor, state, successors)?;
        self.candidates.reserve(successors.steps.len(), search.control)?;
        self.kept.touch(successors.states.chunks_exact(state.len()), |number| self.nodes[number].g);
        for (step, state) in successors.iter(state.len()) {
            let (g, parent) = (add_cost(before, step)?, number as u32);
            if self.kept.find(state).is_some_and(|known| self.nodes[known].g <= g) {
                search.tell_successor(step, Seen { state, g, h: 0 }, Fate::Known);
                continue;
            }
            let (place, is_new) = self.candidates.insert(state);
            if is_new {
                self.offers.push(BeamNode { g: DEAD_END, h: heuristic.of(state)?.unwrap_or(DEAD_END), parent });
            }
            let BeamNode { g: known, h, .. } = self.offers[place];
            let fate = match () {
                () if g >= known => Fate::Known,
                () if h == DEAD_END => Fate::DeadEnd,
                () if g + trust * h >= search.standing.ceiling() => Fate::TooDear,
                () if search.space.is_goal(&mut self.cursor, state) => Fate::Goal,
                () if is_new => Fate::New,
                () => Fate::Cheaper,
            };
            search.tell_successor(step, Seen { state, g, h }, fate);
            match fate {
                Fate::New | Fate::Cheaper => self.offers[place] = BeamNode { g, h, parent },
                Fate::Goal => {
                    _ = search.solved(search.route_to(&self.kept, number, |at| self.nodes[at].parent, [state])?)
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Makes the best of the candidates the next layer.
    fn narrow(&mut self, search: &Search<S>) -> Result<(), Halt> {
        let alive = self.offers.iter().enumerate().filter(|(_, offer)| offer.g != DEAD_END);
        let mut ranked: Vec<_> = alive.map(|(place, offer)| (offer.g + offer.h, offer.h, place)).collect();
        let all = ranked.len();
        if all > self.width {
            self.least_cut = self.least_cut.min(ranked.select_nth_unstable(self.width).1.0);
            ranked.truncate(self.width);
        }
        ranked.sort_unstable();
        self.depth += 1;
        if search.is_watched && all > 0 {
            search.control.trace(|| format!("depth {}  keeps {} of {all}", self.depth, ranked.len()));
        }
        self.kept.reserve(ranked.len(), search.control)?;
        for &(_, _, place) in ranked.iter().rev() {
            let (number, _) = self.kept.insert(self.candidates.state(place));
            self.nodes.resize(self.kept.len(), self.offers[place]);
            self.nodes[number] = self.offers[place];
            self.layer.push(number);
        }
        self.candidates.clear();
        self.offers.clear();
        Ok(())
    }
}
