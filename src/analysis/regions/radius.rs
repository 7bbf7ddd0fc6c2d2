//! A part of bounded size cannot hold a point that is far from its own. So where only such points have weight, as
//! the clues of a puzzle do, the total is 0 far from them all.

use std::collections::{BTreeMap, BinaryHeap};

use ahash::AHashMap;

use crate::analysis::rewrite::bottom_up;
use crate::control::{Control, Stop};
use crate::model::{Combine, Expr, Exprs, Model, Node, Weighing};
use crate::technique::Technique;

/// For some points, the most that their parts may weigh.
type Limits = BTreeMap<u32, i64>;

pub fn clear_far_totals(model: &mut Model, control: &Control) -> Result<(), Stop> {
    let mut limited = BTreeMap::<Expr, Limits>::new();
    for rule in model.conjuncts() {
        if let Node::Within(total, _, most) = model.exprs[rule]
            && let Node::Region(sizes, point) = model.exprs[total]
            && model.exprs.as_weighing(sizes).combine == Combine::Sum
        {
            limited.entry(sizes).or_default().insert(point, most);
        }
    }
    let mut known = AHashMap::new();
    bottom_up(model, control, |exprs, expr| {
        let Node::Region(weighing, point) = exprs[expr] else { return None };
        let others = || limited.iter().filter(|(sizes, _)| **sizes != weighing);
        let near =
            |(&sizes, limits)| within_reach(exprs, exprs.as_weighing(weighing), exprs.as_weighing(sizes), limits);
        let near = known.entry(weighing).or_insert_with(|| others().find_map(near)).as_ref()?;
        control.attempt(Technique::RegionRadius, || (!near[point as usize]).then_some(Expr::FALSE))
    })
}

/// For each point, whether it can share a part with one that has weight; `None` if one of those has no limit.
fn within_reach(exprs: &Exprs, weighing: &Weighing, sizes: &Weighing, limits: &Limits) -> Option<Vec<bool>> {
    (weighing.graph == sizes.graph).then_some(())?;
    let size = |point: u32| exprs.bounds(sizes.weights[point as usize]).min;
    let weighted = (0..).zip(&weighing.weights).filter(|&(_, &weight)| weight != Expr::FALSE);
    // Dijkstra's algorithm, by what is left of the limit.
    let mut queue: BinaryHeap<_> =
        weighted.map(|(point, _)| Some((limits.get(&point)? - size(point), point))).collect::<Option<_>>()?;
    let (mut around, mut near) = (vec![Vec::new(); sizes.weights.len()], vec![false; sizes.weights.len()]);
    for edge in &exprs.as_graph(sizes.graph).edges {
        (0..2).for_each(|end| around[edge.ends[end] as usize].push(edge.ends[1 - end]));
    }
    while let Some((left @ 0.., point)) = queue.pop() {
        if !std::mem::replace(&mut near[point as usize], true) {
            queue.extend(around[point as usize].iter().map(|&next| (left - size(next), next)));
        }
    }
    Some(near)
}
