//! Loops, paths and connectivity: degrees as clauses, and the rest as global constraints.

use itertools::Itertools;

use super::{Lit, Lowering};
use crate::encode::domains::{GlobalRule, LitGraph};
use crate::model::{Directed, Expr, Shape};
use crate::technique::Technique;

impl Lowering<'_> {
    pub(super) fn shape(&mut self, when: Lit, truth: Expr, graph: Expr, shape: Shape, holds: bool) {
        let lits = self.lit_graph(graph);
        match (shape, holds) {
            (Shape::Connected, true) => self.add_global(when, GlobalRule::Connected(lits)),
            (Shape::Connected, false) => self.add_global(when, GlobalRule::Disconnected(lits)),
            (Shape::Acyclic, true) => self.add_global(when, GlobalRule::Acyclic(lits)),
            (Shape::Acyclic, false) => self.add_global(when, GlobalRule::Cyclic(lits)),
            (Shape::Loop, true) => {
                if when == Lit::TRUE {
                    self.lowers(Technique::FaceColouring, |it| it.colour_faces(&lits));
                }
                self.line(when, lits, &[]);
            }
            (Shape::Loop, false) => self.no_line(when, lits, &[]),
            (Shape::Path(a, b), true) => self.line(when, lits, &[a as usize, b as usize]),
            (Shape::Path(a, b), false) => self.no_line(when, lits, &[a as usize, b as usize]),
            (Shape::Directed(Directed::Acyclic), _) => self.order(when, lits, holds),
            // A `Reach` node has a literal of its own, and `analysis` leaves no other.
            (Shape::Reach(..) | Shape::Directed(_), _) => self.evaluate(when, truth, 1..=1, holds),
        }
    }

    pub(super) fn lit_graph(&mut self, graph: Expr) -> LitGraph {
        let graph = self.exprs.as_graph(graph);
        let points = graph.points.iter().map(|&point| self.literal(point)).collect();
        LitGraph::new(points, graph.edges.iter().map(|edge| (edge.ends, self.literal(edge.present))).collect())
    }

    /// The same edges, with just the points that they touch.
    fn touched(&mut self, lits: LitGraph) -> LitGraph {
        let points = (0..lits.points.len()).map(|point| self.network.any(lits.edges_at(point))).collect();
        LitGraph { points, ..lits }
    }

    /// One piece, in which `ends` have one edge and all other points two.
    fn line(&mut self, when: Lit, lits: LitGraph, ends: &[usize]) {
        for point in 0..lits.points.len() {
            if self.is_stopped() {
                return;
            }
            let edges = lits.edges_at(point);
            if ends.contains(&point) {
                self.count_within(when, &edges, 1..=1, true);
                continue;
            }
            self.count_within(when, &edges, 0..=2, true);
            for lone in 0..edges.len() {
                self.network.clause(edges.iter().enumerate().map(|(at, &edge)| edge ^ (at == lone)).chain([!when]));
            }
        }
        let lits = self.touched(lits);
        ends.iter().for_each(|&end| self.network.clause([!when, lits.points[end]]));
        self.network.clause(lits.points.iter().copied().chain([!when]));
        self.add_global(when, GlobalRule::Line(lits));
    }

    fn no_line(&mut self, when: Lit, lits: LitGraph, ends: &[usize]) {
        let lits = self.touched(lits);
        let mut flaws = (0..lits.points.len())
            .map(|point| match (ends.contains(&point), lits.edges_at(point)) {
                (true, edges) => !self.count_is(&edges, 1..=1),
                (false, edges) => {
                    let passes_through = self.count_is(&edges, 2..=2);
                    self.network.both(lits.points[point], !passes_through)
                }
            })
            .collect_vec();
        flaws.extend([!self.network.any(lits.edge_lits()), !when]);
        let excused = self.network.any(flaws);
        self.add_global(!excused, GlobalRule::Disconnected(lits));
    }
}
