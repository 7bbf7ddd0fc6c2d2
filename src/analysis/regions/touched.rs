//! A total over the parts that touch one of a few points, as in `sum(size(p) for p in parts if any(n in p for n in ns))`.
//! It is stated at those points, each part at the first that it holds. So the other points need no totals at all.

use itertools::Itertools;

use super::{Aggregate, Mentions, OverParts};
use crate::analysis::rewrite::bottom_up;
use crate::control::{Control, Stop};
use crate::model::{Combine, Expr, Exprs, Model, Node, Reads, Shape};
use crate::technique::Technique;

/// The neighbours of a cell, with the diagonal ones. Each two of the points need a `Reach` node.
const MOST_POINTS: usize = 8;

pub fn state_at_their_points(model: &mut Model, control: &Control) -> Result<(), Stop> {
    let mut mentions = Mentions::default();
    bottom_up(model, control, |exprs, expr| {
        control.attempt(Technique::TouchedParts, || restated(exprs, &mut mentions, expr))
    })
}

fn restated(exprs: &mut Exprs, mentions: &mut Mentions, expr: Expr) -> Option<Expr> {
    (Aggregate::kind(&exprs[expr]).is_some() && mentions.of(exprs, expr) == Reads::Many).then_some(())?;
    let (aggregate, mut operands) = Aggregate::of(exprs, expr)?;
    let mut is_changed = false;
    for family in OverParts::among(exprs, mentions, &operands) {
        let Some((mark, points)) = mark_of(exprs, mentions, &family) else { continue };
        for &(place, point, on) in &family.members {
            let off = exprs.constant(family.off);
            operands[place] = match points.iter().position(|&it| it == point) {
                None => off,
                Some(at) => {
                    let is_first = is_first_among(exprs, family.graph, point, &points[..at]);
                    let on = with_own_mark(exprs, mentions, on, mark, point);
                    exprs.if_else(is_first, on, off)
                }
            };
        }
        is_changed = true;
    }
    is_changed.then(|| aggregate.build(exprs, operands))
}

/// A weighing in which only a few points weigh, and without which a part adds nothing; and those points, in order.
fn mark_of(exprs: &mut Exprs, mentions: &mut Mentions, family: &OverParts) -> Option<(Expr, Vec<u32>)> {
    let [totals, _] = mentions.leaves(exprs, family.each);
    totals.into_iter().find_map(|total| {
        let Node::Region(mark, _) = exprs[total] else { return None };
        let weighing = exprs.as_weighing(mark).weights.iter().positions(|&weight| weight != Expr::FALSE);
        let points = weighing.map(|point| point as u32).take(MOST_POINTS + 1).collect_vec();
        (points.len() <= MOST_POINTS && points.len() < family.members.len()).then_some(())?;
        let unmarked = mentions.replace(exprs, family.each, |_, expr| (expr == total).then_some(Expr::FALSE));
        (exprs.as_const(unmarked) == Some(family.off)).then_some((mark, points))
    })
}

/// Whether the point is present, and its part holds none of the `earlier` points.
fn is_first_among(exprs: &mut Exprs, graph: Expr, point: u32, earlier: &[u32]) -> Expr {
    let shared = earlier.iter().map(|&other| exprs.shape(graph, Shape::Reach(other, point))).collect_vec();
    let (is_present, is_shared) = (exprs.as_graph(graph).points[point as usize], exprs.or(shared));
    let is_new = exprs.not(is_shared);
    exprs.and([is_present, is_new])
}

/// A present point that has the greatest weight of a maximum gives it to its part.
fn with_own_mark(exprs: &mut Exprs, mentions: &mut Mentions, on: Expr, mark: Expr, point: u32) -> Expr {
    let (total, weighing) = (exprs.region(mark, point), exprs.as_weighing(mark));
    let own = weighing.weights[point as usize];
    let is_greatest = weighing.combine == Combine::Max && exprs.as_const(own) == Some(exprs.bounds(total).max);
    mentions.replace(exprs, on, |_, expr| (is_greatest && expr == total).then_some(own))
}
