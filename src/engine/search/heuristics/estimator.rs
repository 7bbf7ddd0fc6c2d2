//! The greatest of the admissible heuristics that follow from the moves and the goal, and proofs of no solution.

use std::sync::Arc;

use itertools::Itertools;

use super::flips::Flips;
use super::goal_counting::GoalCount;
use super::landmarks::Landmarks;
use super::pdb::abstraction::{Place, TokenKind};
use super::pdb::collection::{PdbCache, PdbCollection, PdbSeries};
use super::pdb::locator::Locator;
use super::pdb::matching::{Assignment, Matching};
use super::pdb::tokens;
use super::permutation::{PermutationHeuristic, PermutationPuzzle};
use crate::control::Stop;
use crate::encode::packed::{Condition, Floor, Packed, Relied};
use crate::engine::search::pushing::{DeadlockScratch, Pushing};
use crate::model::Fact;
use crate::technique::Technique;

/// Bounds on the cost from a state to a goal. Each is `None` at a dead end.
#[derive(Clone)]
pub struct Estimator<'a> {
    pub packed: &'a Packed<'a>,
    goal_counts: Arc<[GoalCount]>,
    flips: Option<Arc<Flips>>,
    landmarks: Option<Arc<Landmarks>>,
    patterns: Option<Patterns>,
    pub floor: Option<Arc<Floor>>,
    pub pushing: Option<Arc<Pushing>>,
}

#[derive(Clone)]
struct Patterns {
    locator: Arc<Locator>,
    series: Arc<PdbSeries>,
    collection: Arc<PdbCollection>,
    /// `None` until they have been earned.
    matchings: Option<Arc<[Matching]>>,
}

#[derive(Default)]
pub struct Buffers {
    places: Vec<Place>,
    chances: Vec<u32>,
    row: Vec<u64>,
    assignments: Vec<Assignment>,
    deadlocks: DeadlockScratch,
}

impl<'a> Estimator<'a> {
    /// With the smallest tables. `cache` only saves building them again, and never changes an estimate.
    pub fn new(packed: &'a Packed<'a>, cache: &PdbCache) -> Result<Self, Stop> {
        let (control, mut patterns) = (packed.control, None);
        if control.allows(Technique::PatternDatabases)
            && let Some((abstraction, locator)) = tokens::find(packed)?
            && abstraction.kinds.iter().any(|kind| kind.has_goal())
        {
            control.record(Technique::PatternDatabases);
            let series = cache.of(abstraction, control);
            if series.puzzle.as_ref().is_some_and(|puzzle| puzzle.gaps.is_some()) {
                control.record(Technique::GapHeuristic);
            }
            patterns =
                Some(Patterns { locator: locator.into(), collection: series.first(control)?, series, matchings: None });
        }
        let goal_counts = control
            .attempt(Technique::GoalCounting, || Some(GoalCount::find(packed)).filter(|found| !found.is_empty()));
        let (flips, landmarks) = (Flips::new(packed)?.map(Arc::new), Landmarks::new(packed)?.map(Arc::new));
        let floor = Floor::of(packed).map(Arc::new);
        let pushing = floor.as_ref().and_then(|floor| Pushing::of(packed, floor)).map(Arc::new);
        Ok(Self {
            packed,
            goal_counts: goal_counts.unwrap_or_default().into(),
            flips,
            landmarks,
            patterns,
            floor,
            pushing,
        })
    }

    /// Takes the next larger tables, if filling `entries` entries pays for them and memory allows.
    pub fn grow(&mut self, entries: u64) -> Result<bool, Stop> {
        let Some(Patterns { series, collection, matchings, .. }) = &mut self.patterns else { return Ok(false) };
        let (abstraction, control) = (&series.abstraction, self.packed.control);
        if matchings.is_none()
            && let price @ 1.. = Matching::candidates(abstraction).map(|(_, price)| price as u64).sum()
            && price <= entries
            && control.fires(Technique::MatchingBound)
        {
            let built = Matching::candidates(abstraction)
                .filter_map(|(kind, _)| Matching::new(abstraction, kind, control).transpose());
            *matchings = Some(built.collect::<Result<_, _>>()?);
            return Ok(true);
        }
        if collection.next.is_none_or(|(_, price)| price > entries) {
            return Ok(false);
        }
        match series.above(collection, self.packed.control) {
            Ok(Some(above)) => *collection = above,
            Ok(None) | Err(Stop::Memory) => return Ok(false),
            Err(stop) => return Err(stop),
        }
        Ok(true)
    }

    pub(super) fn trace_tables(&self) {
        if let Some(Patterns { collection, .. }) = &self.patterns {
            self.packed.control.trace(|| format!("tables now of {} tokens", collection.describe()));
        }
    }

    /// The greatest of the bounds.
    pub fn of(&self, state: &[u64], scratch: &mut Buffers) -> Option<u64> {
        let bounds = [
            Self::by_frozen,
            Self::by_matchings,
            Self::by_patterns,
            Self::by_flips,
            Self::by_landmarks,
            Self::by_corrals,
        ];
        bounds.iter().try_fold(self.by_goal_counts(state)?, |best, bound| Some(best.max(bound(self, state, scratch)?)))
    }

    /// What the estimates take from the start, and a canonical state must therefore keep.
    pub fn relied(&self) -> Relied {
        self.patterns.as_ref().map(|patterns| patterns.locator.relied).unwrap_or_default()
    }

    #[inline]
    pub(super) fn by_frozen(&self, state: &[u64], scratch: &mut Buffers) -> Option<u64> {
        let is_frozen = |pushing: &Pushing| pushing.is_frozen(state, &mut scratch.deadlocks, self.packed.control);
        (!self.pushing.as_deref().is_some_and(is_frozen)).then_some(0)
    }

    #[inline]
    pub(super) fn by_corrals(&self, state: &[u64], scratch: &mut Buffers) -> Option<u64> {
        let is_shut_in = |pushing: &Pushing| pushing.is_shut_in(state, &mut scratch.deadlocks, self.packed.control);
        (!self.pushing.as_deref().is_some_and(is_shut_in)).then_some(0)
    }

    #[inline]
    pub(super) fn by_matchings(&self, state: &[u64], scratch: &mut Buffers) -> Option<u64> {
        let Some(Patterns { locator, series, matchings: Some(matchings), .. }) = &self.patterns else { return Some(0) };
        locator.locate(state, &mut scratch.places);
        scratch.assignments.resize_with(matchings.len(), Assignment::default);
        let units =
            matchings.iter().zip(&mut scratch.assignments).map(|(matching, last)| matching.of(&scratch.places, last));
        Some(series.abstraction.unit.saturating_mul(units.sum::<Option<u32>>()?.into()))
    }

    #[inline]
    pub(super) fn by_goal_counts(&self, state: &[u64]) -> Option<u64> {
        self.goal_counts.iter().try_fold(0, |best: u64, goal_count| Some(best.max(goal_count.of(state)?)))
    }

    #[inline]
    pub(super) fn by_patterns(&self, state: &[u64], scratch: &mut Buffers) -> Option<u64> {
        let Some(Patterns { locator, series, collection, .. }) = &self.patterns else { return Some(0) };
        locator.locate(state, &mut scratch.places);
        let by_tables = series.abstraction.unit.saturating_mul(collection.estimate(&scratch.places)?.into());
        let Some(puzzle @ PermutationPuzzle { gaps: Some(gaps), .. }) = &series.puzzle else { return Some(by_tables) };
        let moves = gaps.moves(gaps.count(&puzzle.board(&scratch.places)));
        Some(by_tables.max(self.packed.least_cost.saturating_mul(moves.into())))
    }

    #[inline]
    pub(super) fn by_flips(&self, state: &[u64], scratch: &mut Buffers) -> Option<u64> {
        self.bounding_flips().map_or(Some(0), |flips| flips.of(state, &mut scratch.row))
    }

    fn bounding_flips(&self) -> Option<&Flips> {
        self.flips.as_deref().filter(|flips| flips.has_bound())
    }

    #[inline]
    pub(super) fn by_landmarks(&self, state: &[u64], scratch: &mut Buffers) -> Option<u64> {
        self.landmarks.as_ref().map_or(Some(0), |landmarks| landmarks.of(state, &mut scratch.chances))
    }

    /// Why no goal can be reached, if that shows without a search.
    pub fn refutation(&self) -> Option<&'static str> {
        let (packed, mut scratch) = (self.packed, Buffers::default());
        let has_wrong_parity = |(patterns, puzzle): (&Patterns, &PermutationPuzzle)| {
            let mut places = Vec::new();
            patterns.locator.locate(&packed.start, &mut places);
            puzzle.has_wrong_parity(&puzzle.board(&places))
        };
        Some(if !packed.player().keeps_rules(&packed.start) {
            "the start breaks a rule"
        } else if packed.goal_cases.iter().all(Condition::is_impossible) {
            "the goal asks for something that no move can bring about"
        } else if self.by_goal_counts(&packed.start).is_none() {
            "the goal needs a count to change in a way that no move changes it"
        } else if self.by_patterns(&packed.start, &mut scratch).is_none() {
            "a piece or a value cannot get to where the goal wants it, even with the others out of the way"
        } else if self.by_landmarks(&packed.start, &mut scratch).is_none() {
            "no move that can still be played makes some part of the goal true"
        } else if self.puzzle().is_some_and(has_wrong_parity) && packed.control.fires(Technique::PermutationParity) {
            "by parity: the moves cannot make the permutation that takes the start to the goal"
        } else if self.flips.as_ref().is_some_and(|flips| flips.of(&packed.start, &mut scratch.row).is_none()) {
            "by parity: no combination of moves changes just what must change"
        } else {
            return None;
        })
    }

    fn puzzle(&self) -> Option<(&Patterns, &PermutationPuzzle)> {
        let patterns = self.patterns.as_ref()?;
        Some((patterns, patterns.series.puzzle.as_ref()?))
    }

    /// The tables, the puzzle and the cost of a move, if the moves only permute tokens, all at one cost above 0.
    fn permutations(&self) -> Option<(&Patterns, &PermutationPuzzle, u64)> {
        let ((patterns, puzzle), cost) = self.puzzle().zip(self.packed.uniform_cost())?;
        (cost > 0 && self.packed.control.allows(Technique::PermutationSearch)).then_some((patterns, puzzle, cost))
    }

    pub fn only_permutes(&self) -> bool {
        self.permutations().is_some()
    }

    pub fn for_permutations(&self) -> Result<Option<PermutationHeuristic<'_>>, Stop> {
        let Some((patterns, puzzle, cost)) = self.permutations() else { return Ok(None) };
        self.packed.control.record(Technique::PermutationSearch);
        PermutationHeuristic::new(self.packed, &patterns.locator, &patterns.series, puzzle, cost).map(Some)
    }

    /// Whether it knows anything of the way to a goal.
    pub fn is_informed(&self) -> bool {
        !self.goal_counts.is_empty() || self.landmarks.is_some() || self.patterns.is_some()
    }

    /// Whether it knows more than how many Booleans are wrong.
    pub fn is_sharp(&self) -> bool {
        let is_sharp = |kind: &TokenKind| kind.has_goal() && kind.places() > 2;
        self.landmarks.is_some()
            || self.bounding_flips().is_some()
            || self.patterns.iter().any(|patterns| patterns.series.abstraction.kinds.iter().any(is_sharp))
    }

    pub fn facts(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        let mut add = |topic, text| facts.push(Fact { topic, text });
        if let Some(Patterns { locator, series, .. }) = &self.patterns {
            let abstraction = &series.abstraction;
            let tokens: usize = abstraction.kinds.iter().map(|kind| kind.copies).sum();
            let pivot = abstraction
                .pivot
                .map(|pivot| format!("; every move depends on {}", locator.kind_name(self.packed, pivot)));
            let (kinds, pivot) = (abstraction.kinds.len(), pivot.unwrap_or_default());
            add("structure", format!("{tokens} tokens of {kinds} kinds{pivot}"));
        }
        if let Some(floor) = &self.floor {
            add(
                "structure",
                format!("moves that only carry {} about can be taken back", self.packed.field_name(floor.walker)),
            );
        }
        if let Some((_, puzzle)) = self.puzzle() {
            let moves = puzzle.permutations.len();
            add("structure", format!("the moves are {moves} permutations of {} slots", puzzle.slots));
            if self.packed.control.allows(Technique::MirrorLookups) && !puzzle.mirrors(1).is_empty() {
                let text = "the goal has a mirror image with the tokens renamed, which `idastar` looks up too";
                add("symmetry", text.into());
            }
        }
        let sources = [
            (self.patterns.is_some(), "pattern databases, grown as the search proves hard"),
            (self.puzzle().is_some_and(|(_, puzzle)| puzzle.gaps.is_some()), "neighbours that must be parted"),
            (
                self.patterns.iter().any(|it| Matching::candidates(&it.series.abstraction).next().is_some()),
                "a home of its own for each identical piece",
            ),
            (self.pushing.is_some(), "crates that are frozen or shut in"),
            (self.bounding_flips().is_some(), "the fewest moves that flip just what is wrong"),
            (self.landmarks.is_some(), "parts of the goal that no one move mends together"),
            (!self.goal_counts.is_empty(), "counts that the goal needs changed"),
        ];
        if self.is_informed() {
            let sources = sources.iter().filter(|source| source.0).map(|source| source.1).join("; ");
            let start = self
                .of(&self.packed.start, &mut Buffers::default())
                .map_or("a dead end".into(), |bound| bound.to_string());
            add("estimate", format!("{sources} (at the start: {start})"));
        }
        facts.extend(self.refutation().map(|why| Fact { topic: "unsolvable", text: why.into() }));
        facts
    }
}
