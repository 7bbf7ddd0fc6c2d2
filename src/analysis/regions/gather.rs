//! What walks the points of one part, as in `any(lit[k] for k in region(c, on))`, becomes one total.

use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};
use itertools::Itertools;

use super::{Aggregate, Mention, Mentions, hubs};
use crate::analysis::rewrite::bottom_up;
use crate::control::{Control, Stop};
use crate::model::{Expr, Exprs, Model, Node, Reads, Shape};
use crate::technique::Technique;

/// An operand that is `off`, unless two points lie in one part.
struct Guarded {
    place: usize,
    graph: Expr,
    ends: [u32; 2],
    off: i64,
    weight: Expr,
}

struct Gatherer {
    hubs: AHashSet<(Expr, u32)>,
    mentions: Mentions,
    /// For each graph, the ends of its edges.
    edges: AHashMap<Expr, AHashSet<[u32; 2]>>,
}

pub fn totals(model: &mut Model, control: &Control) -> Result<(), Stop> {
    let hubs = hubs(model).into_iter().flat_map(|(graph, hubs)| hubs.into_iter().map(move |hub| (graph, hub)));
    let mut gatherer = Gatherer { hubs: hubs.collect(), mentions: Mentions::default(), edges: AHashMap::new() };
    if gatherer.hubs.is_empty() {
        return Ok(());
    }
    bottom_up(model, control, |exprs, expr| control.attempt(Technique::RegionTotals, || gatherer.gather(exprs, expr)))
}

impl Gatherer {
    fn gather(&mut self, exprs: &mut Exprs, expr: Expr) -> Option<Expr> {
        (Aggregate::kind(&exprs[expr]).is_some() && self.mentions.of(exprs, expr) == Reads::Many).then_some(())?;
        let (aggregate, operands) = Aggregate::of(exprs, expr)?;
        let guarded = operands.iter().enumerate().filter_map(|(at, &it)| self.guarded(exprs, aggregate, at, it));
        let guarded = guarded.collect_vec();
        // Each goes to the end that it shares with more of the others.
        let uses = guarded.iter().flat_map(|it| it.ends.into_iter().dedup().map(|end| (it.graph, end))).counts();
        let mut groups = BTreeMap::<_, Vec<(u32, Guarded)>>::new();
        for it in guarded {
            let [a, b] = it.ends;
            let (seed, member) = if uses[&(it.graph, b)] > uses[&(it.graph, a)] { (b, a) } else { (a, b) };
            groups.entry((it.graph, seed, it.off)).or_default().push((member, it));
        }
        let (mut left, mut totals) = (operands.into_iter().map(Some).collect_vec(), Vec::new());
        for ((graph, seed, off), group) in groups {
            if group.len() < 2
                || aggregate == Aggregate::And && group.iter().all(|(_, it)| self.are_neighbours(exprs, graph, it.ends))
            {
                continue;
            }
            let mut shares = vec![Vec::new(); exprs.as_graph(graph).points.len()];
            for (member, it) in &group {
                shares[*member as usize].push(it.weight);
                left[it.place] = None;
            }
            let weights = shares.into_iter().map(|shares| joined(exprs, aggregate, shares)).collect();
            totals.push(aggregate.operand(exprs, (group.len(), off), weights, |exprs, combine, weights| {
                let weighing = exprs.weighing(graph, combine, weights);
                exprs.region(weighing, seed)
            }));
        }
        (!totals.is_empty()).then(|| aggregate.build(exprs, left.into_iter().flatten().chain(totals).collect()))
    }

    fn guarded(&mut self, exprs: &mut Exprs, aggregate: Aggregate, place: usize, operand: Expr) -> Option<Guarded> {
        let Reads::One(Mention::Pair(pair)) = self.mentions.of(exprs, operand) else { return None };
        let Node::Shape(graph, Shape::Reach(a, b)) = exprs[pair] else { return None };
        [a, b].iter().any(|&end| self.hubs.contains(&(graph, end))).then_some(())?;
        let [off, on] = self.mentions.cofactors(exprs, operand, pair);
        let off = exprs.as_const(off)?;
        Some(Guarded { place, graph, ends: [a, b], off, weight: aggregate.weight(exprs, off, on)? })
    }

    /// What is asked of neighbours alone, as a partition asks, is cheaper pair by pair.
    fn are_neighbours(&mut self, exprs: &Exprs, graph: Expr, [a, b]: [u32; 2]) -> bool {
        let ends = || exprs.as_graph(graph).edges.iter().map(|edge| edge.ends).collect();
        self.edges.entry(graph).or_insert_with(ends).contains(&[a.min(b), a.max(b)])
    }
}

/// The one weight of a point that has several.
fn joined(exprs: &mut Exprs, aggregate: Aggregate, weights: Vec<Expr>) -> Expr {
    match aggregate {
        Aggregate::Sum => exprs.count(weights),
        _ if weights.iter().all(|&weight| exprs[weight].is_truth()) => exprs.or(weights),
        _ => exprs.max(weights),
    }
}
