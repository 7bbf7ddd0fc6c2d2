//! Cycles and reachability among arrows.

use itertools::Itertools;

use super::{Lit, Lowering};
use crate::encode::domains::{GlobalRule, LitGraph, Reaches};
use crate::model::Expr;

impl Lowering<'_> {
    /// When `when` is true, whether the edges, as arrows, close no cycle is as `holds` says.
    pub(super) fn order(&mut self, when: Lit, lits: LitGraph, holds: bool) {
        self.add_global(when, GlobalRule::Ordered(LitGraph::directed(lits.points.len(), lits.edges), holds));
    }

    pub(super) fn leads_to(&mut self, graph: Expr, ends: [u32; 2]) -> Lit {
        let lit = self.network.fresh();
        self.reaches.entry(graph).or_default().push((ends, lit));
        lit
    }

    /// Gives the questions about one graph a constraint for each source; or for each target, on the arrows reversed,
    /// if those are fewer. `false` if there are none.
    pub(super) fn post_reaches(&mut self) -> bool {
        let Some((graph, mut asked)) = self.reaches.pop_first() else { return false };
        let LitGraph { points, mut edges, .. } = self.lit_graph(graph);
        let [sources, targets] = [0, 1].map(|end| asked.iter().map(|(ends, _)| ends[end]).unique().count());
        if targets < sources {
            asked.iter_mut().chain(&mut edges).for_each(|(ends, _)| ends.reverse());
        }
        let backwards = LitGraph::directed(points.len(), edges.iter().map(|&([a, b], lit)| ([b, a], lit)).collect());
        let arrows = LitGraph::directed(points.len(), edges);
        asked.sort_unstable();
        for from_one in asked.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let (source, targets) = (from_one[0].0[0], from_one.iter().map(|&([_, to], lit)| (to, lit)).collect_vec());
            for &(target, lit) in &targets {
                self.network.clause(backwards.edges_at(target as usize).into_iter().chain([!lit]));
            }
            self.add_global(Lit::TRUE, GlobalRule::Reaches(Reaches { arrows: arrows.clone(), source, targets }));
        }
        true
    }
}
