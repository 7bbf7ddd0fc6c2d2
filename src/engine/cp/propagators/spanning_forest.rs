//! The graph rules that a spanning forest decides: no cycle, some cycle, and more than one piece.

use std::ops::Range;

use super::{Context, PartialAssignment, Propagated};
use crate::encode::domains::{Lit, LitGraph};

const NONE: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct SpanningForest {
    nodes: Vec<TreeNode>,
    /// The points, tree by tree, each with its root first.
    order: Vec<u32>,
    /// For each root, where its tree lies in `order`.
    spans: Vec<Range<usize>>,
}

#[derive(Clone, Copy)]
struct TreeNode {
    root: u32,
    parent: u32,
    /// The edge to the parent.
    edge: Lit,
    depth: u32,
}

impl SpanningForest {
    pub(super) fn forbid_cycles<A: PartialAssignment>(
        &mut self,
        graph: &LitGraph,
        context: &mut Context<A>,
    ) -> Propagated {
        self.span(graph, |_, edge| context.assignment.is_true(edge));
        for &(ends, edge) in graph.edges.iter().filter(|&&(ends, _)| self.closes_cycle(ends)) {
            match context.assignment.value(edge) {
                Some(true) => {
                    return context.refute(|_, reason| {
                        reason.push(!edge);
                        self.path(ends, reason);
                    });
                }
                None if context.is_binding() => context.deduce(&[!edge], |_, reason| self.path(ends, reason))?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn demand_cycle<A: PartialAssignment>(
        &mut self,
        graph: &LitGraph,
        context: &mut Context<A>,
    ) -> Propagated {
        self.span(graph, |_, edge| !context.assignment.is_false(edge));
        if graph.edges.iter().any(|&(ends, edge)| !context.assignment.is_false(edge) && self.closes_cycle(ends)) {
            return Ok(());
        }
        context.refute(|assignment, reason| reason.extend(graph.edge_lits().filter(|&edge| assignment.is_false(edge))))
    }

    /// It fails once every point that can be present would hang on one tree of present points.
    pub(super) fn disconnect<A: PartialAssignment>(
        &mut self,
        graph: &LitGraph,
        context: &mut Context<A>,
    ) -> Propagated {
        let assignment = &*context.assignment;
        let points = || 0..graph.points.len();
        let is_present = |point: usize| assignment.is_true(graph.points[point]);
        let is_possible = |&point: &usize| !assignment.is_false(graph.points[point]);
        self.clear(graph);
        if let Some(root) = points().find(|&point| is_present(point)).or_else(|| points().find(is_possible)) {
            self.grow(graph, root as u32, |[from, _], edge| is_present(from as usize) && assignment.is_true(edge));
        }
        if points().filter(is_possible).any(|point| self.nodes[point].root == NONE) {
            return Ok(());
        }
        context.refute(|assignment, reason| {
            for (node, &lit) in self.nodes.iter().zip(&graph.points) {
                if assignment.is_false(lit) {
                    reason.push(lit);
                } else if node.parent != NONE {
                    reason.extend([!node.edge, !graph.points[node.parent as usize]]);
                }
            }
        })
    }

    /// Costs only as much as there was.
    pub(super) fn clear(&mut self, graph: &LitGraph) {
        const BARE: TreeNode = TreeNode { root: NONE, parent: NONE, edge: Lit::TRUE, depth: 0 };
        self.order.drain(..).for_each(|point| self.nodes[point as usize] = BARE);
        let points = self.nodes.len().max(graph.points.len());
        self.spans.resize(points, 0..0);
        self.nodes.resize(points, BARE);
    }

    pub(super) fn span(&mut self, graph: &LitGraph, usable: impl Fn([u32; 2], Lit) -> bool) {
        self.clear(graph);
        (0..graph.points.len() as u32).for_each(|root| self.grow(graph, root, &usable));
    }

    /// Adds a tree, unless one has the point already.
    pub(super) fn grow(&mut self, graph: &LitGraph, root: u32, usable: impl Fn([u32; 2], Lit) -> bool) {
        if self.root(root) != NONE {
            return;
        }
        let first = self.order.len();
        self.nodes[root as usize].root = root;
        self.order.push(root);
        let mut visited = first;
        while let Some(&parent) = self.order.get(visited) {
            let depth = self.nodes[parent as usize].depth + 1;
            for &(next, edge) in &graph.around[parent as usize] {
                if self.nodes[next as usize].root == NONE && usable([parent, next], edge) {
                    self.nodes[next as usize] = TreeNode { root, parent, edge, depth };
                    self.order.push(next);
                }
            }
            visited += 1;
        }
        self.spans[root as usize] = first..visited;
    }

    #[inline]
    pub(super) fn root(&self, point: u32) -> u32 {
        self.nodes[point as usize].root
    }

    /// The points of the tree that holds `point`, the root first.
    pub(super) fn members(&self, point: u32) -> &[u32] {
        &self.order[self.spans[self.root(point) as usize].clone()]
    }

    /// The points of all trees, in the order in which they were grown.
    pub(super) fn points(&self) -> &[u32] {
        &self.order
    }

    /// The trees of the first so many points.
    pub(super) fn trees(&self, points: usize) -> impl Iterator<Item = &[u32]> {
        self.order[..points].iter().filter(|&&point| self.root(point) == point).map(|&root| self.members(root))
    }

    fn closes_cycle(&self, [a, b]: [u32; 2]) -> bool {
        let (first, second) = (self.nodes[a as usize], self.nodes[b as usize]);
        first.root == second.root && first.parent != b && second.parent != a
    }

    /// The negations of the edges between two points of one tree.
    fn path(&self, ends: [u32; 2], reason: &mut Vec<Lit>) {
        self.along_path(ends, |_, edge| reason.push(!edge));
    }

    pub(super) fn along_path(&self, [mut a, mut b]: [u32; 2], mut visit: impl FnMut([u32; 2], Lit)) {
        while a != b {
            if self.nodes[a as usize].depth < self.nodes[b as usize].depth {
                (a, b) = (b, a);
            }
            let TreeNode { parent, edge, .. } = self.nodes[a as usize];
            visit([a, parent], edge);
            a = parent;
        }
    }
}
