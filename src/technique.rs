//! The one list of the rewrites, prunings, estimates and fast paths on which an answer can rest.
//!
//! The checker sees only solutions, so a count, `unsolvable`, `unique` and `optimal` are right only if each of these
//! is. `docs/techniques.md` says what each does.
//! Each has a switch, which its code asks `Control` about, and `solve::tests` holds each to changing no answer.

use crate::util::named_enum;

named_enum! {
    pub enum Technique {
        // The compiler.
        LoopInvariants "loop-invariants",
        ListCache "list-cache",
        HashJoins "hash-joins",
        LazyWindows "lazy-windows",
        WeighedParts "weighed-parts",
        EqualNeighbours "equal-neighbours",
        PathSplitting "path-splitting",
        LookupTables "lookup-tables",
        UnsplitMoves "unsplit-moves",
        LonePiece "lone-piece",
        UnorderedPieces "unordered-pieces",

        // Arrangements, on any engine.
        Definitions "definitions",
        ImpliedDirections "implied-directions",
        UnnamedParts "unnamed-parts",
        SuccessorTrees "successor-trees",
        RegionTotals "region-totals",
        TouchedParts "touched-parts",
        RulesOnParts "rules-on-parts",
        Seeds "seeds",
        Cliques "cliques",
        MergedBounds "merged-bounds",
        Pigeonhole "pigeonhole",
        LoopsFromDegrees "loops-from-degrees",
        Burnside "burnside",
        Portfolio "portfolio",

        // Arrangements on `dfs`.
        IndependentParts "independent-parts",
        FreeVariables "free-variables",
        SymmetryBreaking "symmetry-breaking",
        TautPaths "taut-paths",
        ClauseLearning "clause-learning",
        Probing "probing",
        Rephasing "rephasing",
        ExactCover "exact-cover",
        BatchedCover "batched-cover",
        SharedRules "shared-rules",
        SlicedCover "sliced-cover",
        DomainSplitting "domain-splitting",
        WideDomains "wide-domains",
        IntervalPropagation "interval-propagation",
        ForwardChecking "forward-checking",
        DeadChoices "dead-choices",
        BinaryTables "binary-tables",
        IndexClauses "index-clauses",
        SupportClauses "support-clauses",
        SumCombinations "sum-combinations",
        SumAutomata "sum-automata",
        ExclusiveTerms "exclusive-terms",
        OrderedCounts "ordered-counts",
        LazySums "lazy-sums",
        FaceColouring "face-colouring",
        NoCrossing "no-crossing",
        ArticulationPoints "articulation-points",
        NearbyConnectivity "nearby-connectivity",
        AnchoredParts "anchored-parts",
        RegionLabels "region-labels",
        ComparedTotals "compared-totals",
        ObjectiveRange "objective-range",
        Galloping "galloping",
        RejectionSampling "rejection-sampling",

        // Arrangements on `transfer`.
        DistinctAsCounts "distinct-as-counts",
        BoundAsMeasure "bound-as-measure",
        GeneratingFunctions "generating-functions",
        ClauseDistribution "clause-distribution",
        HelperVariables "helper-variables",
        Trees "trees",
        VisitedPoints "visited-points",
        ClosingTotals "closing-totals",
        SettledParts "settled-parts",
        RunningValues "running-values",
        VariableOrdering "variable-ordering",
        RuleBundling "rule-bundling",
        Lookahead "lookahead",
        CanonicalStates "canonical-states",
        RankedStates "ranked-states",
        MotzkinWords "motzkin-words",
        StepFusion "step-fusion",
        StepReplay "step-replay",
        SharedSweep "shared-sweep",
        ChineseRemainders "chinese-remainders",
        Checkpoints "checkpoints",

        // Move puzzles.
        Reachability "reachability",
        PositionFields "position-fields",
        CaseSplitting "case-splitting",
        SuccessorGenerator "successor-generator",
        GatheredSums "gathered-sums",
        MoveCache "move-cache",
        GoalNarrowing "goal-narrowing",
        SymmetricStates "symmetric-states",
        TwinPieces "twin-pieces",
        InterchangeableParts "interchangeable-parts",
        MergedWalks "merged-walks",
        GradedLayers "graded-layers",
        GoalCounting "goal-counting",
        Landmarks "landmarks",
        GaussianElimination "gaussian-elimination",
        PatternDatabases "pattern-databases",
        SlidingTables "sliding-tables",
        TurnedTokens "turned-tokens",
        StateInvariants "state-invariants",
        MatchingBound "matching-bound",
        FrozenCrates "frozen-crates",
        Corrals "corrals",
        ForcedPushes "forced-pushes",
        GapHeuristic "gap-heuristic",
        PermutationParity "permutation-parity",
        PermutationSearch "permutation-search",
        MirrorLookups "mirror-lookups",
        MovePruning "move-pruning",
        ThresholdDoubling "threshold-doubling",
        BothEnds "both-ends",
        FeatureSpace "feature-space",
        QuickSearches "quick-searches",
        MonotoneScores "monotone-scores",
    }
}

/// A set of techniques.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Techniques(u128);

const _: () = assert!(Technique::ALL.len() <= u128::BITS as usize);

impl Techniques {
    pub const ALL: Self = Self(u128::MAX >> (u128::BITS as usize - Technique::ALL.len()));

    #[inline]
    pub fn contains(self, technique: Technique) -> bool {
        self.0 >> technique as u32 & 1 == 1
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Technique> {
        Technique::ALL.into_iter().filter(move |&technique| self.contains(technique))
    }

    pub fn names(self) -> Vec<&'static str> {
        self.iter().map(Technique::name).collect()
    }
}

impl std::fmt::Display for Techniques {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.0 == 0 { f.write_str("none") } else { f.write_str(&self.names().join(", ")) }
    }
}

impl FromIterator<Technique> for Techniques {
    fn from_iter<I: IntoIterator<Item = Technique>>(techniques: I) -> Self {
        Self(techniques.into_iter().fold(0, |set, technique| set | 1 << technique as u32))
    }
}

/// How a run departs from the usual choice of methods. No answer depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Switches {
    pub off: Techniques,
    /// Tests set this, so that small puzzles take the paths of large ones.
    pub lowers_thresholds: bool,
}

impl Switches {
    pub fn without(off: Techniques) -> Self {
        Self { off, lowers_thresholds: false }
    }
}

/// A size or an amount of work at which one method gives way to another.
#[derive(Clone, Copy)]
pub struct Threshold<T> {
    pub usual: T,
    pub lowered: T,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_technique() {
        let rows = include_str!("../docs/techniques.md").lines().filter_map(|line| line.strip_prefix("| `"));
        let listed: Vec<&str> = rows.filter_map(|row| Some(row.split_once("` |")?.0)).collect();
        assert_eq!(listed, Techniques::ALL.names());
    }
}
