//! What follows from the moves and the goal: estimates that never overshoot, and proofs that there is no solution.

mod estimate;
mod flips;
mod gaps;
mod gauges;
mod groups;
mod ladder;
mod landmarks;
mod partition;
mod pattern;
mod pruning;
mod shuffle;
mod shuffler;
mod sketch;
mod tokens;

use std::sync::Arc;

pub use estimate::{Blind, Estimate, Growing, Written};
use flips::Flips;
use gauges::Gauge;
use itertools::Itertools;
pub use ladder::Ladders;
use ladder::{Ladder, Rung};
use landmarks::Landmarks;
pub use pruning::{Pruning, Turn};
pub use shuffle::{Board, Shuffle};
pub use shuffler::{Lanes, Shuffler};
use sketch::Place;
use tokens::Locator;

use super::Packed;
use super::condition::Condition;
use crate::control::Stop;
use crate::model::Fact;
use crate::technique::Technique;

/// Bounds on the cost from a state to a goal. Each is `None` at a dead end.
pub struct Estimator<'a> {
    packed: &'a Packed<'a>,
    gauges: Vec<Gauge>,
    flips: Option<Flips>,
    landmarks: Option<Landmarks>,
    patterns: Option<Patterns>,
}

struct Patterns {
    locator: Locator,
    ladder: Arc<Ladder>,
    rung: Arc<Rung>,
}

#[derive(Default)]
struct Scratch {
    places: Vec<Place>,
    chances: Vec<u32>,
    row: Vec<u64>,
}

impl<'a> Estimator<'a> {
    /// With the smallest tables. `ladders` only saves building them again, and never changes an estimate.
    pub fn new(packed: &'a Packed<'a>, ladders: &Ladders) -> Result<Self, Stop> {
        let (control, mut patterns) = (packed.control, None);
        if control.allows(Technique::PatternDatabases)
            && let Some((sketch, locator)) = tokens::find(packed)?
            && sketch.kinds.iter().any(|kind| kind.has_goal())
        {
            control.record(Technique::PatternDatabases);
            let ladder = ladders.of(sketch, control);
            if ladder.shuffle.as_ref().is_some_and(|shuffle| shuffle.gaps.is_some()) {
                control.record(Technique::GapHeuristic);
            }
            patterns = Some(Patterns { locator, rung: ladder.first(control)?, ladder });
        }
        let gauges =
            control.attempt(Technique::GoalCounting, || Some(Gauge::find(packed)).filter(|found| !found.is_empty()));
        let (flips, landmarks) = (Flips::new(packed)?, Landmarks::new(packed)?);
        Ok(Self { packed, gauges: gauges.unwrap_or_default(), flips, landmarks, patterns })
    }

    /// Takes the next larger tables, if filling `entries` entries pays for them and memory allows.
    pub fn grow(&mut self, entries: u64) -> Result<bool, Stop> {
        let Some(Patterns { ladder, rung, .. }) = &mut self.patterns else { return Ok(false) };
        if rung.next.is_none_or(|(_, price)| price > entries) {
            return Ok(false);
        }
        match ladder.above(rung, self.packed.control) {
            Ok(Some(above)) => *rung = above,
            Ok(None) | Err(Stop::Memory) => return Ok(false),
            Err(stop) => return Err(stop),
        }
        self.packed.control.trace(|| format!("tables now of {} tokens", rung.describe()));
        Ok(true)
    }

    /// The greatest of the bounds.
    pub fn of(&self, state: &[u64]) -> Option<u64> {
        let mut scratch = Scratch::default();
        let quick = self.by_gauges(state)?.max(self.by_patterns(state, &mut scratch)?);
        Some(quick.max(self.by_flips(state, &mut scratch)?).max(self.by_landmarks(state, &mut scratch)?))
    }

    #[inline]
    fn by_gauges(&self, state: &[u64]) -> Option<u64> {
        self.gauges.iter().try_fold(0, |best: u64, gauge| Some(best.max(gauge.of(state)?)))
    }

    #[inline]
    fn by_patterns(&self, state: &[u64], scratch: &mut Scratch) -> Option<u64> {
        let Some(Patterns { locator, ladder, rung }) = &self.patterns else { return Some(0) };
        locator.locate(state, &mut scratch.places);
        let by_tables = ladder.sketch.unit.saturating_mul(rung.estimate(&scratch.places)?.into());
        let Some(shuffle @ Shuffle { gaps: Some(gaps), .. }) = &ladder.shuffle else { return Some(by_tables) };
        let moves = gaps.moves(gaps.count(&shuffle.board(&scratch.places)));
        Some(by_tables.max(self.packed.least_cost.saturating_mul(moves.into())))
    }

    #[inline]
    fn by_flips(&self, state: &[u64], scratch: &mut Scratch) -> Option<u64> {
        self.bounding_flips().map_or(Some(0), |flips| flips.of(state, &mut scratch.row))
    }

    fn bounding_flips(&self) -> Option<&Flips> {
        self.flips.as_ref().filter(|flips| flips.has_bound())
    }

    #[inline]
    fn by_landmarks(&self, state: &[u64], scratch: &mut Scratch) -> Option<u64> {
        self.landmarks.as_ref().map_or(Some(0), |landmarks| landmarks.of(state, &mut scratch.chances))
    }

    /// Why no goal can be reached, if that shows without a search.
    pub fn refutation(&self) -> Option<&'static str> {
        let (packed, mut scratch) = (self.packed, Scratch::default());
        let has_wrong_parity = |(patterns, shuffle): (&Patterns, &Shuffle)| {
            let mut places = Vec::new();
            patterns.locator.locate(&packed.start, &mut places);
            shuffle.has_wrong_parity(&shuffle.board(&places))
        };
        Some(if packed.goal_cases.iter().all(Condition::is_impossible) {
            "the goal asks for something that no move can bring about"
        } else if self.by_gauges(&packed.start).is_none() {
            "the goal needs a count to change in a way that no move changes it"
        } else if self.by_patterns(&packed.start, &mut scratch).is_none() {
            "a piece or a value cannot get to where the goal wants it, even with the others out of the way"
        } else if self.by_landmarks(&packed.start, &mut scratch).is_none() {
            "no move that can still be played makes some part of the goal true"
        } else if self.shuffle().is_some_and(has_wrong_parity) && packed.control.fires(Technique::PermutationParity) {
            "by parity: the moves cannot make the permutation that takes the start to the goal"
        } else if self.flips.as_ref().is_some_and(|flips| flips.of(&packed.start, &mut scratch.row).is_none()) {
            "by parity: no combination of moves changes just what must change"
        } else {
            return None;
        })
    }

    fn shuffle(&self) -> Option<(&Patterns, &Shuffle)> {
        let patterns = self.patterns.as_ref()?;
        Some((patterns, patterns.ladder.shuffle.as_ref()?))
    }

    /// Whether the moves only permute tokens, all at one cost above 0.
    pub fn can_shuffle(&self) -> bool {
        self.packed.uniform_cost().is_some_and(|cost| cost > 0)
            && self.shuffle().is_some()
            && self.packed.control.allows(Technique::PermutationSearch)
    }

    pub fn shuffler(&self) -> Result<Option<Shuffler<'_>>, Stop> {
        let (Some((patterns, shuffle)), Some(cost @ 1..)) = (self.shuffle(), self.packed.uniform_cost()) else {
            return Ok(None);
        };
        if !self.packed.control.fires(Technique::PermutationSearch) {
            return Ok(None);
        }
        Shuffler::new(self.packed, &patterns.locator, &patterns.ladder, shuffle, cost).map(Some)
    }

    /// Whether it knows anything of the way to a goal.
    pub fn is_informed(&self) -> bool {
        !self.gauges.is_empty() || self.landmarks.is_some() || self.patterns.is_some()
    }

    /// Whether it knows more than how many Booleans are wrong.
    pub fn is_sharp(&self) -> bool {
        let is_sharp = |kind: &sketch::Kind| kind.has_goal() && kind.places() > 2;
        self.landmarks.is_some()
            || self.bounding_flips().is_some()
            || self.patterns.iter().any(|patterns| patterns.ladder.sketch.kinds.iter().any(is_sharp))
    }

    pub fn facts(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        let mut add = |topic, text| facts.push(Fact { topic, text });
        if let Some(Patterns { locator, ladder, .. }) = &self.patterns {
            let sketch = &ladder.sketch;
            let tokens: usize = sketch.kinds.iter().map(|kind| kind.copies).sum();
            let pivot =
                sketch.pivot.map(|pivot| format!("; every move depends on {}", locator.kind_name(self.packed, pivot)));
            add("structure", format!("{tokens} tokens of {} kinds{}", sketch.kinds.len(), pivot.unwrap_or_default()));
        }
        if let Some((_, shuffle)) = self.shuffle() {
            add("structure", format!("the moves are {} permutations of {} slots", shuffle.shapes.len(), shuffle.slots));
            if self.packed.control.allows(Technique::MirrorLookups) && !shuffle.mirrors(1).is_empty() {
                add(
                    "symmetry",
                    "the goal has a mirror image with the tokens renamed, which `idastar` looks up too".into(),
                );
            }
        }
        let sources = [
            (self.patterns.is_some(), "pattern databases, grown as the search proves hard"),
            (self.shuffle().is_some_and(|(_, shuffle)| shuffle.gaps.is_some()), "neighbours that must be parted"),
            (self.bounding_flips().is_some(), "the fewest moves that flip just what is wrong"),
            (self.landmarks.is_some(), "parts of the goal that no one move mends together"),
            (!self.gauges.is_empty(), "counts that the goal needs changed"),
        ];
        if self.is_informed() {
            let sources = sources.iter().filter(|source| source.0).map(|source| source.1).join("; ");
            let start = self.of(&self.packed.start).map_or("a dead end".into(), |bound| bound.to_string());
            add("estimate", format!("{sources} (at the start: {start})"));
        }
        facts.extend(self.refutation().map(|why| Fact { topic: "unsolvable", text: why.into() }));
        facts
    }
}
