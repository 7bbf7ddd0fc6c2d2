//! Directed shapes that come to undirected ones, of which every engine knows more.

use std::collections::BTreeMap;

use ahash::AHashMap;
use itertools::Itertools;

use super::rewrite::bottom_up;
use crate::control::{Control, Stop};
use crate::model::{Directed, Edge, Expr, Exprs, Graph, Model, Node, Shape};
use crate::technique::Technique;

/// Leaves no directed loop or path.
pub fn undirect(model: &mut Model, control: &Control) -> Result<(), Stop> {
    let mut towards = AHashMap::new();
    bottom_up(model, control, |exprs, expr| {
        let Node::Shape(node, Shape::Directed(shape)) = exprs[expr] else { return None };
        let arrows = |exprs: &Exprs| exprs.as_graph(node).clone();
        match shape {
            Directed::Acyclic => None,
            Directed::Loop => Some(line(&arrows(exprs), None, exprs)),
            Directed::Path(a, b) => Some(line(&arrows(exprs), Some([a, b]), exprs)),
            Directed::Reach(a, b) => control.attempt(Technique::SuccessorTrees, || {
                let tree = (*towards.entry((node, b)).or_insert_with(|| trees_towards(&arrows(exprs), b, exprs)))?;
                Some(exprs.shape(tree, Shape::Reach(a, b)))
            }),
        }
    })
}

/// For each two points, the arrows between them.
pub fn by_ends<'a>(arrows: impl Iterator<Item = &'a Edge>) -> BTreeMap<[u32; 2], Vec<Edge>> {
    let mut grouped = BTreeMap::<_, Vec<_>>::new();
    for arrow @ &Edge { ends: [a, b], .. } in arrows {
        grouped.entry([a.min(b), a.max(b)]).or_default().push(*arrow);
    }
    grouped
}

fn undirected<'a>(arrows: impl Iterator<Item = &'a Edge>, exprs: &mut Exprs) -> Vec<Edge> {
    let pairs = by_ends(arrows).into_iter().filter(|([a, b], _)| a != b);
    pairs.map(|(ends, arrows)| Edge { ends, present: exprs.or(arrows.iter().map(|arrow| arrow.present)) }).collect()
}

/// Arrows are one path or loop if their edges are, and as many leave each point as enter it.
fn line(arrows: &Graph, ends: Option<[u32; 2]>, exprs: &mut Exprs) -> Expr {
    let mut touching = vec![[Vec::new(), Vec::new()]; arrows.points.len()];
    for arrow in &arrows.edges {
        (0..2).for_each(|end| touching[arrow.ends[end] as usize][end].push(arrow.present));
    }
    let (mut truths, mut outs) = (Vec::new(), Vec::new());
    for (point, [leaving, entering]) in (0..).zip(touching) {
        let (out, into) = (exprs.count(leaving), exprs.count(entering));
        let excess = ends.map_or(0, |[a, b]| i64::from(point == a) - i64::from(point == b));
        let balance = exprs.sum([(1, out), (-1, into)], 0);
        truths.extend([exprs.within(balance, excess, excess), exprs.within(out, 0, 1), exprs.within(into, 0, 1)]);
        outs.push(exprs.within(out, 1, i64::MAX));
    }
    let edges = undirected(arrows.edges.iter(), exprs);
    if ends.is_none() && outs.iter().filter(|&&out| out == Expr::TRUE).count() < 3 {
        // A cycle of one point or two is no undirected loop.
        let used = exprs.graph(Graph { points: outs.clone().into(), edges: edges.into() });
        truths.extend([exprs.shape(used, Shape::Connected), exprs.or(outs)]);
        return exprs.and(truths);
    }
    for (_, between) in by_ends(arrows.edges.iter()).into_iter().filter(|([a, b], all)| a == b || all.len() > 1) {
        let is_cycle = exprs.and(between.iter().map(|arrow| arrow.present));
        truths.push(exprs.not(is_cycle));
    }
    let graph = exprs.graph(Graph::of_edges(arrows.points.len(), edges));
    truths.push(exprs.shape(graph, ends.map_or(Shape::Loop, |[a, b]| Shape::Path(a, b))));
    exprs.and(truths)
}

/// If no two arrows can leave one point, those that lead to `root` are the tree that holds it once its own is gone.
fn trees_towards(arrows: &Graph, root: u32, exprs: &mut Exprs) -> Option<Expr> {
    let others = || arrows.edges.iter().filter(|arrow| arrow.ends[0] != root);
    for leaving in others().into_group_map_by(|arrow| arrow.ends[0]).values().filter(|leaving| leaving.len() > 1) {
        let atoms: Vec<_> = leaving.iter().map(|arrow| exprs.as_atom(arrow.present)).collect::<Option<_>>()?;
        (atoms.iter().map(|atom| atom.0).all_equal() && atoms.iter().all_unique()).then_some(())?;
    }
    let edges = undirected(others(), exprs);
    Some(exprs.graph(Graph::of_edges(arrows.points.len(), edges)))
}
