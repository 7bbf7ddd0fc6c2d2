//! The general encoding: the states of a layer are found one by one, and stored.

mod arrow_mover;
mod canonical;
mod fields;
mod graph_mover;
mod layer;
mod mover;
mod region_mover;

use std::sync::Arc;

use ahash::{AHashMap, AHashSet, RandomState};
use indexmap::IndexMap;
use itertools::Itertools;

use super::stage::Stage;
use super::step::Indexed;
use super::{Frontier, LayerStep, SweepLayout, Way};
use crate::control::{Control, Stop};
use crate::model::State;
use crate::technique::Technique;
pub use layer::StateLayer;
use mover::Mover;

/// The most that steps kept for replay may hold, and their share of the free memory.
const REPLAY_BYTES: u64 = 2 << 30;
const REPLAY_SHARE: u64 = 4;

pub struct Listed<'a> {
    layout: SweepLayout,
    control: &'a Control,
    /// The layer that the last step led to, and its hash.
    layer: (Arc<StateLayer>, u64),
    /// Every step, once `chart` has run.
    charted: Vec<Arc<LayerStep>>,
    hasher: RandomState,
    /// By stage and hash of the old layer. A step is kept only once it has come up twice, so that a sweep in which
    /// nothing repeats holds two layers and no more.
    seen: AHashSet<(usize, u64)>,
    replays: AHashMap<(usize, u64), Replay>,
    replay_room: u64,
    work: u64,
}

struct Replay {
    from: Arc<StateLayer>,
    step: Arc<LayerStep>,
    to: (Arc<StateLayer>, u64),
}

impl<'a> Listed<'a> {
    pub fn new(layout: SweepLayout, control: &'a Control) -> Self {
        let (charted, hasher, seen, replays) = Default::default();
        let layer = (Arc::new(StateLayer::start()), 0);
        Self { layout, control, layer, charted, hasher, seen, replays, replay_room: REPLAY_BYTES, work: 0 }
    }

    /// Words in the longest state.
    pub fn words(layout: &SweepLayout) -> usize {
        layout.stages.iter().map(|stage| Mover::new(stage).widths[1]).max().unwrap_or(1)
    }

    /// About what it takes to store a state and its ways in.
    pub fn state_bytes(layout: &SweepLayout) -> u64 {
        80 + 32 * Self::words(layout) as u64
    }

    fn advance(&mut self, level: usize) -> Result<Arc<LayerStep>, Stop> {
        let stage = self.layout.stage(level);
        let key = (self.layout.levels[level].stage, self.layer.1);
        if let Some(replay) = self.replays.get(&key).filter(|replay| replay.from == self.layer.0) {
            self.control.record(Technique::StepReplay);
            self.layer = replay.to.clone();
            return Ok(replay.step.clone());
        }
        let (next, parts) = self.layer.0.next(&Mover::new(stage), self.control)?;
        let lengths = parts.iter().flat_map(|part| [0].iter().chain(&part.ends).tuple_windows().map(|(a, b)| b - a));
        let fan_in = lengths.max().unwrap_or(0).into();
        let ways = parts.iter().map(|part| part.ways.len()).sum::<usize>();
        let bytes = next.bytes() + 4 * next.len() + 8 * ways as u64;
        let step = Arc::new(LayerStep::Indexed(Indexed { parts, costs: stage.costs.clone(), fan_in }));
        self.work += step_work(stage, self.layer.0.len(), ways as u64);
        if !stage.exchanges.is_empty() {
            self.control.record(Technique::CanonicalStates);
        }
        let hash = self.hasher.hash_one(&next);
        let (from, _) = std::mem::replace(&mut self.layer, (Arc::new(next), hash));
        if self.control.allows(Technique::StepReplay) && !self.seen.insert(key) && self.has_room_to_replay(bytes) {
            self.replays.insert(key, Replay { from, step: step.clone(), to: self.layer.clone() });
        }
        Ok(step)
    }

    fn has_room_to_replay(&mut self, bytes: u64) -> bool {
        let held = REPLAY_BYTES - self.replay_room;
        let has_room = bytes <= self.replay_room && self.control.room_for(REPLAY_SHARE * (held + bytes)).is_ok();
        self.replay_room -= if has_room { bytes } else { 0 };
        has_room
    }

    /// Choices that show the same as these and keep the rules, found by following one set of states to the end.
    fn witness(&self, shown: &[u32]) -> Vec<u32> {
        let mut layers = vec![IndexMap::<_, _, RandomState>::from_iter([(vec![0], (0, 0))])];
        for (level, &shown) in shown.iter().enumerate() {
            let stage = self.layout.stage(level);
            let mover = Mover::new(stage);
            let (mut scratch, mut next) = (mover.scratch(), IndexMap::default());
            for (from, state) in layers[level].keys().enumerate() {
                mover.successors(state, &mut scratch, |choice, state| {
                    if stage.looks_like[choice as usize] == shown {
                        next.entry(state.to_vec()).or_insert((from, choice));
                    }
                });
            }
            layers.push(next);
        }
        let mut state = 0;
        let way_back = layers[1..].iter().rev().map(|layer| {
            let choice;
            (state, choice) = layer[state];
            choice
        });
        way_back.collect_vec().into_iter().rev().collect()
    }
}

/// The work of finding the ways on from so many states.
fn step_work(stage: &Stage, states: u64, ways: u64) -> u64 {
    let points = stage.graphs.iter().map(|graph| 4 + graph.cells() / 3).sum::<usize>();
    let moves = stage.exchanges.iter().map(|exchange| 1 + exchange.lanes.len().min(8)).sum::<usize>();
    let lanes = stage.lanes.len() as u64;
    500 + 20 * lanes + states * (4 + lanes / 4) + ways * (8 + lanes / 4 + points as u64 + moves as u64)
}

impl Frontier for Listed<'_> {
    fn layout(&self) -> &SweepLayout {
        &self.layout
    }

    fn step(&mut self, level: usize) -> Result<Arc<LayerStep>, Stop> {
        if let Some(step) = self.charted.get(level) {
            return Ok(step.clone());
        }
        if level == 0 {
            self.layer = (Arc::new(StateLayer::start()), 0);
        }
        match self.advance(level) {
            Err(Stop::Memory) if !self.replays.is_empty() => {
                (self.replays, self.replay_room) = Default::default();
                self.advance(level)
            }
            step => step,
        }
    }

    fn widest(&self) -> Option<u64> {
        self.charted.iter().map(|step| step.states()).max()
    }

    fn listed(&self) -> Option<Arc<StateLayer>> {
        Some(self.layer.0.clone())
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn chart_level(&mut self, level: usize) -> Result<u64, Stop> {
        if level == self.charted.len() {
            let step = self.step(level)?;
            self.charted.push(step);
        }
        Ok(self.charted[level].states())
    }

    fn chart(&mut self) -> Result<Vec<u64>, Stop> {
        (self.charted.len()..self.layout.depth()).try_for_each(|level| self.chart_level(level).map(drop))?;
        Ok([1].into_iter().chain(self.charted.iter().map(|step| step.states())).collect())
    }

    fn ways_in(&self, level: usize, state: u64) -> Vec<Way> {
        let LayerStep::Indexed(step) = &*self.charted[level] else { unreachable!("every step here is indexed") };
        let part = &step.parts[step.parts.partition_point(|part| part.first <= state) - 1];
        let ways = part.ways_in((state - part.first) as usize);
        ways.iter().map(|&(from, choice)| Way { from: from.into(), choice }).collect()
    }

    fn measures(&self) -> Vec<i128> {
        self.layer.0.states().map(|state| self.layout.measures[state[0] as usize]).collect()
    }

    fn solution(&self, choices: &[u32]) -> State {
        let witness = self.layout.is_projected().then(|| self.witness(choices));
        self.layout.assignment(witness.as_deref().unwrap_or(choices))
    }
}
