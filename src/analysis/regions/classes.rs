//! `region(c, [k for k in cells if x[k] == x[c]])` has a graph for each `c`. They are all the one graph whose edges
//! join equal neighbours.

use ahash::AHashMap;

use crate::analysis::rewrite::bottom_up;
use crate::control::{Control, Stop};
use crate::model::{Edge, Expr, Exprs, Graph, Model, Node, Shape};
use crate::technique::Technique;

pub fn share_graphs(model: &mut Model, control: &Control) -> Result<(), Stop> {
    let mut known = AHashMap::new();
    let mut shared = |exprs: &mut Exprs, graph: Expr, seed: u32| {
        let find = || *known.entry((graph, seed)).or_insert_with(|| of_equal_neighbours(exprs, graph, seed as usize));
        control.attempt(Technique::EqualNeighbours, find)
    };
    bottom_up(model, control, |exprs, expr| match exprs[expr] {
        Node::Shape(graph, shape @ Shape::Reach(seed, _)) => {
            shared(exprs, graph, seed).map(|it| exprs.shape(it, shape))
        }
        Node::Region(weighing, seed) => {
            let graph = shared(exprs, exprs.as_weighing(weighing).graph, seed)?;
            let old = exprs.as_weighing(weighing).clone();
            let weighing = exprs.weighing(graph, old.combine, old.weights.into());
            Some(exprs.region(weighing, seed))
        }
        _ => None,
    })
}

fn equated(exprs: &Exprs, truth: Expr) -> Option<[Expr; 2]> {
    match exprs[truth] {
        Node::Iff(a, b) => Some([a, b]),
        Node::Within(number, 0, 0) => match &exprs[number] {
            Node::Sum(sum) if let ([(1, a), (-1, b)], 0) = (&sum.terms[..], sum.constant) => Some([*a, *b]),
            _ => None,
        },
        _ => None,
    }
}

/// The graph in which `seed` has the same part, if every other point needs some number of its own to equal one number.
fn of_equal_neighbours(exprs: &mut Exprs, node: Expr, seed: usize) -> Option<Expr> {
    let graph = exprs.as_graph(node);
    let other = (0..graph.points.len()).find(|&point| point != seed)?;
    let mut candidates = exprs.parts(&graph.points[other]).iter().filter_map(|&truth| equated(exprs, truth)).flatten();
    // For each point, its number and the test of it.
    let keys: Vec<(Expr, Expr)> = candidates.find_map(|own: Expr| {
        let key = |(point, present)| {
            let against_own = |&truth: &Expr| match equated(exprs, truth)? {
                [a, b] | [b, a] if a == own => Some((b, truth)),
                _ => None,
            };
            if point == seed { Some((own, Expr::TRUE)) } else { exprs.parts(present).iter().find_map(against_own) }
        };
        graph.points.iter().enumerate().map(key).collect()
    })?;
    let Graph { mut points, mut edges } = graph.clone();
    for (present, &(_, test)) in points.iter_mut().zip(&keys) {
        let rest: Vec<Expr> = exprs.parts(present).iter().copied().filter(|&part| part != test).collect();
        *present = exprs.and(rest);
    }
    for Edge { ends: [a, b], present } in &mut edges {
        let are_equal = exprs.equal(keys[*a as usize].0, keys[*b as usize].0);
        *present = exprs.and([*present, are_equal]);
    }
    Some(exprs.graph(Graph { points, edges }))
}
