//! Loops, paths and connectivity: degrees as clauses, and the rest as global constraints.

use itertools::Itertools;

use super::{Lit, Lowering};
use crate::encode::domains::global::{Rule, Wiring};
use crate::model::{Expr, Shape};
use crate::technique::Technique;

impl Lowering<'_> {
    pub(super) fn shape(&mut self, when: Lit, graph: Expr, shape: Shape, holds: bool) {
        let wiring = self.wiring(graph);
        match (shape, holds) {
            (Shape::Connected, true) => self.connect(when, wiring),
            (Shape::Connected, false) => self.add_global(when, Rule::Disconnected(wiring)),
            (Shape::Acyclic, true) => self.add_global(when, Rule::Acyclic(wiring)),
            (Shape::Acyclic, false) => self.add_global(when, Rule::Cyclic(wiring)),
            (Shape::Loop, true) => {
                self.line(when, wiring, &[]);
                if when == Lit::TRUE && self.control.allows(Technique::FaceColouring) {
                    self.colour_faces(self.exprs.as_graph(graph));
                }
            }
            (Shape::Loop, false) => self.no_line(when, wiring, &[]),
            (Shape::Path(a, b), true) => self.line(when, wiring, &[a as usize, b as usize]),
            (Shape::Path(a, b), false) => self.no_line(when, wiring, &[a as usize, b as usize]),
            (Shape::Reach(a, b), _) => {
                let reached = self.reach(graph, a, b);
                self.network.clause([!when, reached ^ !holds]);
            }
        }
    }

    fn wiring(&mut self, graph: Expr) -> Wiring {
        let graph = self.exprs.as_graph(graph);
        let points = graph.points.iter().map(|&point| self.literal(point)).collect();
        Wiring::new(points, graph.edges.iter().map(|edge| (edge.ends, self.literal(edge.present))).collect())
    }

    /// The same edges, with just the points that they touch.
    fn touched(&mut self, wiring: Wiring) -> Wiring {
        let points = (0..wiring.points.len()).map(|point| self.network.any(wiring.edges_at(point))).collect();
        Wiring { points, ..wiring }
    }

    /// One piece, in which `ends` have one edge and all other points two.
    fn line(&mut self, when: Lit, wiring: Wiring, ends: &[usize]) {
        for point in 0..wiring.points.len() {
            if self.is_stopped() {
                return;
            }
            let edges = wiring.edges_at(point);
            if ends.contains(&point) {
                self.count_within(when, &edges, 1..=1, true);
                continue;
            }
            self.count_within(when, &edges, 0..=2, true);
            for lone in 0..edges.len() {
                self.network.clause(edges.iter().enumerate().map(|(at, &edge)| edge ^ (at == lone)).chain([!when]));
            }
        }
        let wiring = self.touched(wiring);
        ends.iter().for_each(|&end| self.network.clause([!when, wiring.points[end]]));
        self.network.clause(wiring.points.iter().copied().chain([!when]));
        self.connect(when, wiring);
    }

    fn no_line(&mut self, when: Lit, wiring: Wiring, ends: &[usize]) {
        let wiring = self.touched(wiring);
        let mut flaws = (0..wiring.points.len())
            .map(|point| match (ends.contains(&point), wiring.edges_at(point)) {
                (true, edges) => !self.count_is(&edges, 1..=1),
                (false, edges) => {
                    let passes_through = self.count_is(&edges, 2..=2);
                    self.network.both(wiring.points[point], !passes_through)
                }
            })
            .collect_vec();
        flaws.extend([!self.network.any(wiring.edge_lits()), !when]);
        let excused = self.network.any(flaws);
        self.add_global(!excused, Rule::Disconnected(wiring));
    }
}
