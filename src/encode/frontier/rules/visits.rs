//! "Some edge ends here", beside a required loop or path. The mate array knows that already, so it needs no automaton.

use crate::model::{Expr, Graph, Model, Node, Shape};

/// The graph of such a shape, and the rules that say so, each with its point.
pub fn find(model: &Model) -> Option<(Expr, Vec<(Expr, u32)>)> {
    let rules = || model.constraints.iter().flat_map(|rule| model.exprs.parts(&rule.holds)).copied();
    let of_line = |rule: Expr| {
        let Node::Shape(graph, Shape::Loop | Shape::Path(..)) = model.exprs[rule] else { return None };
        let visits = visits(model, model.exprs.as_graph(graph), rules());
        (!visits.is_empty()).then_some((graph, visits))
    };
    rules().find_map(of_line)
}

fn visits(model: &Model, graph: &Graph, rules: impl Iterator<Item = Expr>) -> Vec<(Expr, u32)> {
    let (mut ends_of, mut degrees) = (vec![None; model.exprs.node_count()], vec![0; graph.points.len()]);
    for edge in &graph.edges {
        ends_of[edge.present.index()] = Some(edge.ends);
        edge.ends.iter().for_each(|&end| degrees[end as usize] += 1);
    }
    let visit = |rule: Expr| {
        let Node::Or(edges) = &model.exprs[rule] else { return None };
        let has_all = |&point: &u32| {
            degrees[point as usize] == edges.len()
                && edges.iter().all(|edge| ends_of[edge.index()].is_some_and(|ends| ends.contains(&point)))
        };
        ends_of[edges[0].index()]?.into_iter().find(has_all).map(|point| (rule, point))
    };
    rules.filter_map(visit).collect()
}
