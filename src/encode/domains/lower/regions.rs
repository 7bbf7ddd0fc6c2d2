//! Regions: for a source point, a literal for each point that says whether the source reaches it.
//!
//! Clauses spread a region to all that it touches, and a connectivity constraint keeps it from starting anywhere else.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use ahash::AHashMap;
use itertools::Itertools;

use super::{Lit, Lowering};
use crate::encode::domains::global::{Rule, Wiring};
use crate::model::{Edge, Expr, Exprs, Graph, Linear, Node, Shape};
use crate::technique::Technique;

/// A graph and a point of it.
type Source = (Expr, u32);
type Neighbours = Vec<Vec<(u32, Expr)>>;

#[derive(Default)]
pub struct Regions {
    survey: Option<Survey>,
    /// For each graph and point, its neighbours and the truths that join them.
    around: AHashMap<Expr, Arc<Neighbours>>,
    members: AHashMap<Source, AHashMap<u32, Lit>>,
}

/// What the whole model says of its regions.
struct Survey {
    /// How many `Reach` nodes have this end. The busier end of each is taken as its source.
    mentions: AHashMap<Source, u32>,
    limits: AHashMap<Source, Limit>,
}

/// The weights of a region's points add up to at most `most`.
struct Limit {
    weights: AHashMap<u32, i128>,
    most: i128,
}

impl Survey {
    fn of(exprs: &Exprs, required: &[Expr], roots: impl Iterator<Item = Expr>) -> Self {
        let mut survey = Self { mentions: AHashMap::new(), limits: AHashMap::new() };
        for expr in exprs.reachable(roots) {
            if let Node::Shape(graph, Shape::Reach(a, b)) = exprs[expr] {
                [a, b].into_iter().for_each(|end| *survey.mentions.entry((graph, end)).or_default() += 1);
            }
        }
        for &truth in required {
            if let Node::Within(number, min, max) = exprs[truth]
                && let Node::Sum(sum) = &exprs[number]
            {
                survey.note_limits(exprs, sum, 1, max);
                survey.note_limits(exprs, sum, -1, min);
            }
        }
        survey
    }

    /// The source of a `Reach` node, and its other end.
    fn orient(&self, graph: Expr, a: u32, b: u32) -> (Source, u32) {
        let mentions = |end: u32| self.mentions.get(&(graph, end));
        if mentions(a) >= mentions(b) { ((graph, a), b) } else { ((graph, b), a) }
    }

    /// Reads `sign * sum <= sign * end` as a limit on each region whose points it adds up.
    fn note_limits(&mut self, exprs: &Exprs, sum: &Linear, sign: i128, end: i64) {
        let terms = || sum.terms.iter().map(|&(factor, term)| (sign * i128::from(factor), term));
        let least = |(factor, term): (i128, Expr)| {
            let bounds = exprs.bounds(term);
            (factor * i128::from(bounds.min)).min(factor * i128::from(bounds.max))
        };
        let most = sign * (i128::from(end) - i128::from(sum.constant)) - terms().map(least).sum::<i128>();
        let mut weighed = AHashMap::<Source, AHashMap<u32, i128>>::new();
        for (weight, term) in terms().filter(|&(weight, _)| weight > 0) {
            if let Node::Shape(graph, Shape::Reach(a, b)) = exprs[term] {
                let (source, point) = self.orient(graph, a, b);
                weighed.entry(source).or_default().insert(point, weight);
            }
        }
        for (source @ (graph, start), mut weights) in weighed {
            let present = exprs.as_graph(graph).points[start as usize];
            let is_reach = matches!(exprs[present], Node::Shape(..));
            let own = terms().find(|&(weight, term)| term == present && weight > 0 && !is_reach);
            weights.extend(own.map(|(weight, _)| (start, weight)));
            let merit = |limit: &Limit| (limit.weights.len(), Reverse(limit.most));
            let limit = Limit { weights, most };
            if self.limits.get(&source).is_none_or(|old| merit(old) < merit(&limit)) {
                self.limits.insert(source, limit);
            }
        }
    }
}

impl Lowering<'_> {
    pub(super) fn reach(&mut self, graph: Expr, a: u32, b: u32) -> Lit {
        let model = self.network.model;
        let survey = self.regions.survey.get_or_insert_with(|| {
            let rules = model.constraints.iter().map(|constraint| constraint.holds);
            Survey::of(
                &model.exprs,
                self.network.required,
                rules.chain(model.query.measure().map(|measure| measure.value)),
            )
        });
        let (source, point) = survey.orient(graph, a, b);
        if !self.regions.members.contains_key(&source) {
            let limit = self.control.attempt(Technique::RegionRadius, || survey.limits.remove(&source));
            let members = self.region(source, limit);
            self.regions.members.insert(source, members);
        }
        self.regions.members[&source].get(&point).copied().unwrap_or(Lit::FALSE)
    }

    fn region(&mut self, (node, start): Source, limit: Option<Limit>) -> AHashMap<u32, Lit> {
        let graph = self.exprs.as_graph(node);
        let around = self.regions.around.entry(node).or_insert_with(|| Arc::new(neighbours(graph))).clone();
        let near = within_limit(&around, start, limit.as_ref());
        let origin = self.literal(graph.points[start as usize]);
        let members =
            near.iter().map(|&point| if point == start { origin } else { self.network.fresh() }).collect_vec();
        let numbers: BTreeMap<u32, u32> = near.iter().copied().zip(0..).collect();
        let member = |point: u32| numbers.get(&point).map_or(Lit::FALSE, |&number| members[number as usize]);
        let mut edges = Vec::new();
        for (&from, &number) in &numbers {
            for &(to, joins) in &around[from as usize] {
                let (joined, present) = (self.literal(joins), self.literal(graph.points[to as usize]));
                self.network.clause([!member(from), !joined, !present, member(to)]);
                edges.extend(numbers.get(&to).filter(|_| from < to).map(|&other| ([number, other], joined)));
            }
        }
        let wiring = Wiring::new(members.clone(), edges);
        for (number, (&point, &member)) in near.iter().zip(&members).enumerate().skip(1) {
            let present = self.literal(graph.points[point as usize]);
            self.network.clause([!member, present]);
            self.network.clause([!member, origin]);
            let neighbours = wiring.around[number].iter().map(|&(next, _)| members[next as usize]);
            self.network.clause(neighbours.chain([!member]));
        }
        self.add_global(Lit::TRUE, Rule::Connected(wiring));
        near.into_iter().zip(members).collect()
    }
}

fn neighbours(graph: &Graph) -> Neighbours {
    let mut around = vec![Vec::new(); graph.points.len()];
    for &Edge { ends: [a, b], present } in &graph.edges {
        around[a as usize].push((b, present));
        around[b as usize].push((a, present));
    }
    around
}

/// The points that a region can hold without passing its limit, nearest first.
fn within_limit(around: &Neighbours, start: u32, limit: Option<&Limit>) -> Vec<u32> {
    let weight = |point: u32| limit.and_then(|limit| limit.weights.get(&point)).copied().unwrap_or(0);
    let most = limit.map_or(0, |limit| limit.most);
    let mut seen = vec![false; around.len()];
    seen[start as usize] = true;
    let mut queue = BinaryHeap::from([Reverse((weight(start), start))]);
    let mut near = Vec::new();
    while let Some(Reverse((cost, point))) = queue.pop() {
        near.push(point);
        for &(next, _) in &around[point as usize] {
            if !std::mem::replace(&mut seen[next as usize], true) && cost + weight(next) <= most {
                queue.push(Reverse((cost + weight(next), next)));
            }
        }
    }
    near
}
