//! Regions around a few points, such as the islands of some clues, with a literal for each point that each may hold.
//!
//! A part of bounded size holds only what is near. So its constraints are small, and what is learnt says whose a point is.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use indexmap::IndexSet;
use itertools::Itertools;

use super::regions::Survey;
use super::{Lit, Lowering};
use crate::encode::domains::{BoundedPart, GlobalRule, LitGraph, WeightedLit};
use crate::model::Combine;
use crate::util::Lists;

/// The most such literals.
const MOST_MEMBERS: usize = 1 << 19;

type Reach = IndexSet<u32, ahash::RandomState>;

impl Lowering<'_> {
    /// Answers all that is asked of a graph. Adds nothing and gives `false` unless that is about the parts of a few
    /// points, most of which have a bounded size.
    pub(super) fn anchor_parts(&mut self, graph: &LitGraph, surveys: &[Survey], pairs: &[([u32; 2], Lit)]) -> bool {
        if surveys.iter().any(|survey| !survey.compared.is_empty()) {
            return false;
        }
        let points = graph.points.len();
        let bounded = self.bounded_sizes(graph, surveys);
        // A total is read from the parts of the points that ask, or from those of the points that have weight.
        let sides = surveys.iter().map(|survey| {
            let asking = survey.asked.keys().map(|key| key.0).dedup().collect_vec();
            let weighty = (0..points as u32).filter(|&point| !survey.weights[point as usize].is_empty()).collect_vec();
            let strangers = |points: &[u32]| points.iter().filter(|point| !bounded.contains_key(point)).count();
            if strangers(&asking) <= strangers(&weighty) { (true, asking) } else { (false, weighty) }
        });
        let sides = sides.collect_vec();
        // Where every point is in the part of some anchor, two that are joined have one in common.
        let is_owned = |survey: &Survey, point| {
            survey.asked.get(&(point, 1)).is_some_and(|&it| self.network.simplified(it) == Lit::TRUE)
        };
        let is_covered =
            surveys.iter().zip(&sides).any(|(it, side)| !side.0 && (0..points as u32).all(|at| is_owned(it, at)));
        let pairs = pairs.iter().map(|&([a, b], lit)| (if bounded.contains_key(&a) { [a, b] } else { [b, a] }, lit));
        let needed = sides
            .iter()
            .flat_map(|side| side.1.iter().copied())
            .chain(pairs.clone().filter(|_| !is_covered).map(|pair| pair.0[0]));
        let anchors = needed.sorted_unstable().dedup().collect_vec();
        let tight = anchors.iter().filter(|anchor| bounded.contains_key(anchor)).count();
        if 2 * anchors.len() > points + 1 || 2 * tight <= anchors.len() {
            return false;
        }
        let mut room = MOST_MEMBERS;
        let reach = |anchor: &u32| {
            let sizes = bounded.get(anchor).cloned().unwrap_or(0..=u32::MAX - 1);
            let reach = within(graph, *anchor, sizes.end().saturating_sub(1));
            room = room.checked_sub(reach.len())?;
            Some((reach, sizes))
        };
        let Some(reaches) = anchors.iter().map(reach).collect::<Option<Vec<_>>>() else { return false };

        let mut memberships = Vec::new();
        for (&anchor, (reach, sizes)) in anchors.iter().zip(reaches) {
            let members = self.spell_out_part(graph, &reach, sizes);
            memberships.extend(reach.into_iter().zip(members).map(|(point, lit)| (anchor, point, lit)));
        }
        let members = Lists::grouped(points, memberships.iter().map(|it| (it.0 as usize, (it.1, it.2))));
        let owners = Lists::grouped(points, memberships.iter().map(|it| (it.1 as usize, (it.0, it.2))));
        for (survey, (is_asked_by_anchors, anchors)) in surveys.iter().zip(sides) {
            if !is_asked_by_anchors && self.keeps_apart(survey, &anchors) {
                let least = anchors.iter().filter_map(|anchor| Some(i64::from(*bounded.get(anchor)?.start()))).sum();
                // It is long, and says little unless the parts nearly fill the graph.
                if 3 * least >= 2 * points as i64 {
                    self.count_within(Lit::TRUE, &graph.points, least..=i64::MAX, true);
                }
            }
            for (&(point, least), &lit) in &survey.asked {
                let others = if is_asked_by_anchors { &members } else { &owners };
                self.define_total(lit, survey, &others[point as usize], least);
            }
        }
        for (ends, lit) in pairs {
            self.define_pair(lit, ends.map(|end| &owners[end as usize]));
            self.network.clause([!lit, graph.points[ends[0] as usize]]);
        }
        true
    }

    /// Whether it is known that no two of the anchors, which are all that has weight, lie in one part.
    fn keeps_apart(&self, survey: &Survey, anchors: &[u32]) -> bool {
        let is_alone = |&anchor: &u32| {
            let is_barred = |&lit: &Lit| self.network.simplified(lit) == Lit::FALSE;
            survey.weights[anchor as usize] == [(1, Lit::TRUE)] && survey.asked.get(&(anchor, 2)).is_some_and(is_barred)
        };
        survey.combine == Combine::Sum && anchors.iter().all(is_alone)
    }

    /// The points whose parts are known to have at most so many points, and at least so many if they have any.
    fn bounded_sizes(&self, graph: &LitGraph, surveys: &[Survey]) -> BTreeMap<u32, RangeInclusive<u32>> {
        let is_size = |survey: &&Survey| {
            let mut weights = survey.weights.iter().zip(&graph.points);
            survey.combine == Combine::Sum && weights.all(|(own, &lit)| lit == Lit::FALSE || own == [(1, Lit::TRUE)])
        };
        let mut bounded = BTreeMap::new();
        for survey in surveys.iter().filter(is_size) {
            for (point, steps) in &survey.asked.iter().chunk_by(|step| step.0.0) {
                let steps = steps.map(|(key, &lit)| (key.1 as u32, self.network.simplified(lit))).collect_vec();
                let least = steps.iter().rfind(|step| step.1 == Lit::TRUE).map_or(0, |step| step.0);
                bounded.extend(steps.iter().find(|step| step.1 == Lit::FALSE).map(|step| (point, least..=step.0 - 1)));
            }
        }
        bounded
    }

    /// For each point within reach of the first, whether it lies in the same part.
    fn spell_out_part(&mut self, graph: &LitGraph, reach: &Reach, sizes: RangeInclusive<u32>) -> Vec<Lit> {
        let present = |point: u32| graph.points[point as usize];
        let members =
            [present(reach[0])].into_iter().chain((1..reach.len()).map(|_| self.network.fresh())).collect_vec();
        let mut edges = Vec::new();
        for (at, &point) in reach.iter().enumerate() {
            [point, reach[0]].into_iter().for_each(|needed| self.network.clause([!members[at], present(needed)]));
            for &(next, edge) in &graph.around[point as usize] {
                let other = reach.get_index_of(&next);
                self.network.clause([!members[at], !edge, !present(next), other.map_or(Lit::FALSE, |it| members[it])]);
                edges.extend(other.filter(|&other| other > at).map(|other| ([at as u32, other as u32], edge)));
            }
        }
        let graph = LitGraph::new(members.clone(), edges);
        // For its articulation points.
        if *sizes.end() > 2 {
            self.add_global(Lit::TRUE, GlobalRule::Connected(graph.clone()));
        }
        self.add_global(Lit::TRUE, GlobalRule::Part(BoundedPart { graph, sizes }));
        members
    }

    /// The literal is true exactly when two points lie in the part of one anchor. The first does whenever it is present.
    fn define_pair(&mut self, lit: Lit, owners: [&[(u32, Lit)]; 2]) {
        for either in owners[0].iter().merge_join_by(owners[1], |one, other| one.0.cmp(&other.0)) {
            let (one, other) = either.or(&(0, Lit::FALSE), &(0, Lit::FALSE));
            for clause in [[!one.1, !other.1, lit], [!lit, !one.1, other.1], [!lit, one.1, !other.1]] {
                self.network.clause(clause);
            }
        }
    }

    /// The literal is true exactly when those of the points that are `joined` weigh at least `least`.
    fn define_total(&mut self, lit: Lit, survey: &Survey, joined: &[(u32, Lit)], least: i64) {
        let mut steps = Vec::new();
        for &(point, is_joined) in joined {
            let weights = &survey.weights[point as usize];
            for (at, &(value, reached)) in weights.iter().enumerate().rev() {
                let weight = match (survey.combine, at.checked_sub(1).map_or(0, |below| weights[below].0)) {
                    (Combine::Sum, below) => value - below,
                    (Combine::Max, below) if below < least && least <= value => 1,
                    _ => continue,
                };
                let is_top = survey.combine == Combine::Max || at + 1 == weights.len();
                steps.push(WeightedLit { lit: self.network.both(is_joined, reached), weight: weight as u64, is_top });
            }
        }
        self.define_by_steps(lit, steps, if survey.combine == Combine::Sum { least } else { 1 });
    }
}

/// The points that are at most so many steps from `start`, nearest first.
fn within(graph: &LitGraph, start: u32, steps: u32) -> Reach {
    let (mut reach, mut done) = (Reach::from_iter([start]), 0);
    for _ in 0..steps.min(graph.points.len() as u32) {
        for at in std::mem::replace(&mut done, reach.len())..done {
            let point = reach[at];
            reach.extend(graph.around[point as usize].iter().map(|way| way.0));
        }
    }
    reach
}
