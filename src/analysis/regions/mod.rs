//! One form for all that is said of regions: totals over the parts of a graph, which `Region` nodes read.
//!
//! The compiler gives a size in that form. What walks a part arrives as a `Reach` node for each point, and is gathered
//! here; what is said of each part arrives with a test for its first point, and `parts` reads that.

mod gather;
mod mentions;
mod parts;
mod seeds;
mod touched;

use ahash::AHashMap;
use itertools::Itertools;

pub use mentions::{Mention, Mentions};
pub use parts::OverParts;

use super::Aggregate;
use super::rewrite::{bottom_up, expressions};
use crate::control::{Control, Stop};
use crate::model::{Combine, Expr, Exprs, Model, Node, Shape};
use crate::technique::Technique;

/// Each mark is a bit more for each open part of a sweep.
const MOST_MARKS: usize = 4;

/// Afterwards the two points of a `Reach` node differ, and the smaller is first.
pub fn normalise(model: &mut Model, control: &Control) -> Result<(), Stop> {
    if control.allows(Technique::RegionTotals) {
        gather::totals(model, control)?;
    }
    // A sweep judges each part as it closes, which is cheaper than to follow pairs of points.
    if control.allows(Technique::TouchedParts) && !model.query.suits_a_sweep() {
        touched::state_at_their_points(model, control)?;
    }
    mark_hubs(model, control)
}

/// Rewrites some rules in the light of others.
pub fn combine_rules(model: &mut Model, control: &Control) -> Result<(), Stop> {
    if control.allows(Technique::RulesOnParts) {
        parts::drop_first_points(model, control)?;
    }
    Ok(())
}

/// Whether a point that is asked about with so many others, in a graph of so many, is best seen as a mark on its part.
pub fn is_hub(partners: usize, points: usize) -> bool {
    partners >= 3 && 2 * partners >= points
}

/// The graph and the points of each `Reach` node.
pub fn pairs(model: &Model) -> Vec<(Expr, u32, u32)> {
    let pair = |expr: Expr| match model.exprs[expr] {
        Node::Shape(graph, Shape::Reach(a, b)) => Some((graph, a.min(b), a.max(b))),
        _ => None,
    };
    expressions(model).into_iter().filter_map(pair).unique().collect()
}

/// For each graph, the hubs of its `Reach` nodes.
fn hubs(model: &Model) -> AHashMap<Expr, Vec<u32>> {
    let (exprs, pairs) = (&model.exprs, pairs(model));
    let partners = pairs.iter().flat_map(|&(graph, a, b)| [(graph, a), (graph, b)].into_iter().dedup()).counts();
    let mut hubs = AHashMap::<_, Vec<_>>::new();
    for ((graph, point), partners) in partners.into_iter().sorted() {
        if is_hub(partners, exprs.as_graph(graph).points.len()) {
            hubs.entry(graph).or_default().push(point);
        }
    }
    hubs
}

/// To share a part with one of a few hubs is a total too: that of a weight which the hub alone has.
fn mark_hubs(model: &mut Model, control: &Control) -> Result<(), Stop> {
    let (hubs, mut marks) = (hubs(model), AHashMap::new());
    bottom_up(model, control, |exprs, expr| {
        let Node::Shape(graph, Shape::Reach(a, b)) = exprs[expr] else { return None };
        let few = hubs.get(&graph).filter(|hubs| hubs.len() <= MOST_MARKS);
        let is_from_hub = |(hub, _): &(u32, u32)| few.is_some_and(|few| few.contains(hub));
        let marked = control.attempt(Technique::RegionTotals, || [(b, a), (a, b)].into_iter().find(is_from_hub));
        Some(match marked {
            Some((hub, point)) => {
                let mark = *marks.entry((graph, hub)).or_insert_with(|| mark(exprs, graph, hub));
                let total = exprs.region(mark, point);
                exprs.within(total, 1, 1)
            }
            None if a == b => exprs.as_graph(graph).points[a as usize],
            None => exprs.shape(graph, Shape::Reach(a.min(b), a.max(b))),
        })
    })
}

fn mark(exprs: &mut Exprs, graph: Expr, hub: u32) -> Expr {
    let weights = (0..exprs.as_graph(graph).points.len() as u32).map(|point| Expr::from(point == hub)).collect();
    exprs.weighing(graph, Combine::Max, weights)
}
