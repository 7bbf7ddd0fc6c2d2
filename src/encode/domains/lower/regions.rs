//! Regions: literals for what is asked about the parts of a graph, and one constraint that answers it all.

use std::collections::BTreeMap;
use std::sync::Arc;

use ahash::AHashMap;
use itertools::Itertools;

use super::numbers::Cases;
use super::{Lit, Lowering};
use crate::analysis::regions::is_hub;
use crate::encode::domains::{AtLeast, Comparison, Division, GlobalRule, LitGraph, LitWeighing, split_steps};
use crate::model::{Combine, Expr, Exprs, Node};
use crate::technique::{Technique, Threshold};
use crate::util::Lists;

/// A total with more values is not spelt out.
const MOST_VALUES: i64 = 1 << 12;
/// Nor are two that have this many and are compared.
const MANY_VALUES: Threshold<i64> = Threshold { usual: 16, lowered: 0 };
/// Every point gets a literal for every bound that one is asked about, if there are no more bounds than this...
const FEW_BOUNDS: usize = 64;
/// ...and no more literals than this.
const MOST_LABELS: usize = 1 << 19;

/// For each point and bound, whether the total of its part reaches that.
pub type Asked = BTreeMap<(u32, i64), Lit>;

/// For two points and a margin, whether the total at the first is at least that much more than at the second.
type Compared = BTreeMap<([u32; 2], i64), Lit>;

/// What is asked of one weighing.
pub struct Survey {
    pub combine: Combine,
    pub weights: Lists<AtLeast>,
    pub asked: Asked,
    pub compared: Compared,
}

#[derive(Default)]
pub struct RegionQuestions {
    /// For each weighing; `None` if a weight has too many values.
    weights: AHashMap<Expr, Option<Arc<Lists<AtLeast>>>>,
    /// For each graph, those that no constraint has yet.
    open: BTreeMap<Expr, Questions>,
}

#[derive(Default)]
struct Questions {
    totals: BTreeMap<Expr, (Asked, Compared)>,
    pairs: Vec<([u32; 2], Lit)>,
}

impl RegionQuestions {
    fn about(&mut self, exprs: &Exprs, weighing: Expr) -> &mut (Asked, Compared) {
        self.open.entry(exprs.as_weighing(weighing).graph).or_default().totals.entry(weighing).or_default()
    }
}

impl Lowering<'_> {
    pub(super) fn in_one_part(&mut self, graph: Expr, ends: [u32; 2]) -> Lit {
        let lit = self.network.fresh();
        self.regions.open.entry(graph).or_default().pairs.push((ends, lit));
        lit
    }

    /// The weighing and the point of a `Region` node whose weights can be spelt out.
    pub(super) fn as_total(&mut self, number: Expr) -> Option<(Expr, u32)> {
        let Node::Region(weighing, point) = self.exprs[number] else { return None };
        if !self.regions.weights.contains_key(&weighing) {
            let weights = self.weights(weighing).map(Arc::new);
            self.regions.weights.insert(weighing, weights);
        }
        self.regions.weights[&weighing].as_ref().map(|_| (weighing, point))
    }

    fn weights(&mut self, weighing: Expr) -> Option<Lists<AtLeast>> {
        let mut weights = Lists::default();
        for &weight in &self.exprs.as_weighing(weighing).weights {
            let cases = self.cases(weight)?;
            let ladder = self.ladder(&cases);
            let steps = cases.iter().zip([&Lit::TRUE].into_iter().chain(ladder.iter()));
            weights.push(steps.map(|(&(value, _), &lit)| (value, lit)).filter(|step| step.0 > 0));
        }
        Some(weights)
    }

    fn total_at_least(&mut self, (weighing, point): (Expr, u32), least: i128) -> Lit {
        if !(1..=self.exprs.bounds(weighing).max.into()).contains(&least) {
            return Lit::TRUE ^ (least > 0);
        }
        let (asked, _) = self.regions.about(self.exprs, weighing);
        *asked.entry((point, least as i64)).or_insert_with(|| self.network.fresh())
    }

    /// That one total less another lies in the range; `None` unless they are of one weighing, and have many values.
    pub(super) fn difference_within(&mut self, [a, b]: [Expr; 2], [min, max]: [i128; 2]) -> Option<[Lit; 2]> {
        let ((weighing, a), (other, b)) = (self.as_total(a)?, self.as_total(b)?);
        let most = self.exprs.bounds(weighing).max;
        let is_wanted = weighing == other && (self.control.threshold(MANY_VALUES)..i64::MAX / 4).contains(&most);
        let mut exceeds = |margin: i128| {
            let (_, compared) = self.regions.about(self.exprs, weighing);
            let margin = margin.clamp((-most).into(), (most + 1).into()) as i64;
            *compared.entry(([a, b], margin)).or_insert_with(|| self.network.fresh())
        };
        is_wanted.then(|| [exceeds(min), !exceeds(max + 1)])
    }

    /// That a total is at least `min`, and that it is at most `max`.
    pub(super) fn total_bounds(&mut self, total: (Expr, u32), min: i128, max: i128) -> [Lit; 2] {
        [self.total_at_least(total, min), !self.total_at_least(total, max + 1)]
    }

    pub(super) fn total_within(&mut self, number: Expr, min: i64, max: i64) -> Option<Lit> {
        let total = self.as_total(number)?;
        let [above, below] = self.total_bounds(total, min.into(), max.into());
        Some(self.network.both(above, below))
    }

    pub(super) fn total_cases(&mut self, number: Expr) -> Option<Cases> {
        let most = Some(self.exprs.bounds(number).max).filter(|&most| most <= MOST_VALUES)?;
        (0..=most).map(|value| Some((value, self.total_within(number, value, value)?))).collect()
    }

    /// Gives the open questions about one graph their constraint. `false` if there are none.
    pub(super) fn post_division(&mut self) -> bool {
        let Some(&node) = self.regions.open.keys().next() else { return false };
        let graph = self.lit_graph(node);
        let Questions { totals, mut pairs } = self.regions.open.remove(&node).unwrap_or_default();
        let survey = |(weighing, (asked, compared))| Survey {
            combine: self.exprs.as_weighing(weighing).combine,
            weights: self.regions.weights[&weighing].as_deref().cloned().unwrap_or_default(),
            asked,
            compared,
        };
        let surveys = totals.into_iter().map(survey).collect_vec();
        if self.lowers(Technique::AnchoredParts, |it| it.anchor_parts(&graph, &surveys, &pairs)) {
            return true;
        }
        let mut tallies = self.marks_of_hubs(&graph, &mut pairs);
        tallies.extend(surveys.into_iter().map(|survey| self.tally(&graph, survey)));
        for &([a, b], lit) in &pairs {
            let [here, there] = [a, b].map(|end| graph.points[end as usize]);
            [here, there].into_iter().for_each(|present| self.network.clause([!lit, present]));
            for &(_, edge) in graph.around[a as usize].iter().filter(|&&(next, _)| next == b) {
                self.network.clause([!here, !there, !edge, lit]);
            }
        }
        let ends = pairs.iter().enumerate().flat_map(|(at, pair)| pair.0.map(|end| (end as usize, at)));
        let pairs_at = Lists::grouped(graph.points.len(), ends);
        self.add_global(Lit::TRUE, GlobalRule::Regions(Division { graph, tallies, pairs, pairs_at }));
        true
    }

    /// Takes out the pairs of each hub, as the totals of a weight that it alone has.
    fn marks_of_hubs(&mut self, graph: &LitGraph, pairs: &mut Vec<([u32; 2], Lit)>) -> Vec<LitWeighing> {
        let (points, partners) = (graph.points.len(), pairs.iter().flat_map(|pair| pair.0).counts());
        let hub_of = |ends: &[u32; 2]| {
            let hub = ends.iter().copied().max_by_key(|end| partners[end]).filter(|end| is_hub(partners[end], points));
            self.control.attempt(Technique::RegionLabels, || hub)
        };
        let mut marks = BTreeMap::<u32, Asked>::new();
        pairs.retain(|&(ends @ [a, b], lit)| {
            hub_of(&ends).map(|hub| marks.entry(hub).or_default().insert((a ^ b ^ hub, 1), lit)).is_none()
        });
        let weights = |hub: u32| Lists::grouped(points, std::iter::once((hub as usize, (1, Lit::TRUE))));
        marks
            .into_iter()
            .map(|(hub, asked)| {
                self.tally(
                    graph,
                    Survey { combine: Combine::Max, weights: weights(hub), asked, compared: Compared::new() },
                )
            })
            .collect()
    }

    fn tally(&mut self, graph: &LitGraph, Survey { combine, weights, mut asked, compared }: Survey) -> LitWeighing {
        // Totals that are compared get every bound up to the highest that is asked about.
        let highest = asked.keys().map(|key| key.1).filter(|_| !compared.is_empty()).max().unwrap_or(0);
        let bounds = asked.keys().map(|key| key.1).chain(1..=highest.min(FEW_BOUNDS as i64 / 2));
        let (points, bounds) = (graph.points.len(), bounds.sorted().dedup().collect_vec());
        let labels = points * bounds.len();
        let is_cheap = labels <= MOST_LABELS && (bounds.len() <= FEW_BOUNDS || labels <= 2 * asked.len());
        if is_cheap && self.control.fires(Technique::RegionLabels) {
            self.label_every_point(graph, &bounds, &mut asked);
        }
        let totals = Lists::grouped(points, asked.iter().map(|(&(point, least), &lit)| (point as usize, (least, lit))));
        for (steps, &present) in totals.iter().zip(&graph.points) {
            let lits = [present].into_iter().chain(steps.iter().map(|step| step.1));
            lits.tuple_windows().for_each(|(lower, higher)| self.network.clause([!higher, lower]));
        }
        let both_ways = compared.iter().flat_map(|(&([a, b], margin), &lit)| {
            [
                (a as usize, Comparison { other: b, margin, lit }),
                (b as usize, Comparison { other: a, margin: 1 - margin, lit: !lit }),
            ]
        });
        for (point, comparison) in both_ways.clone() {
            self.compare_bounds(graph, &totals, point, comparison);
        }
        let (comparisons, highest) = (Lists::grouped(points, both_ways), bounds.last().copied().unwrap_or(0));
        LitWeighing { combine, weights, totals, comparisons, highest }
    }

    /// While the comparison holds, a bound on the other total is one on this.
    fn compare_bounds(&mut self, graph: &LitGraph, totals: &Lists<AtLeast>, point: usize, comparison: Comparison) {
        let Comparison { other, margin, lit } = comparison;
        for &(least, is_reached) in [&(0, Lit::TRUE)].into_iter().chain(&totals[other as usize]) {
            let own = split_steps(&totals[point], least + margin).0.last();
            own.into_iter().for_each(|step| self.network.clause([!lit, !is_reached, step.1]));
        }
        if margin <= 0 {
            self.network.clause([graph.points[other as usize], lit]);
        }
    }

    /// With clauses that make joined points agree, bounds spread at once and can be learnt about.
    fn label_every_point(&mut self, graph: &LitGraph, bounds: &[i64], asked: &mut Asked) {
        for &least in bounds {
            if self.is_stopped() {
                return;
            }
            let label = |point: u32| *asked.entry((point, least)).or_insert_with(|| self.network.fresh());
            let labels = (0..graph.points.len() as u32).map(label).collect_vec();
            for &([a, b], edge) in &graph.edges {
                for (from, to) in [(a as usize, b as usize), (b as usize, a as usize)] {
                    self.network.clause([!labels[from], !edge, !graph.points[to], labels[to]]);
                }
            }
        }
    }
}
