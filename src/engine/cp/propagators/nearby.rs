//! Follows the changes to one large graph, so that its constraint can be propagated near them alone. That may miss
//! something, which the next look at the whole graph finds.

use smallvec::SmallVec;

use super::cuts::Piece;
use super::{Context, PartialAssignment, Propagated, PropagatorScratch};
use crate::encode::domains::{GlobalRule, Lit, LitGraph, Network};
use crate::technique::Technique;

#[derive(Clone, Copy, Default)]
pub struct Change {
    /// Those of an edge, or a point twice.
    ends: [u32; 2],
    pub is_loss: bool,
}

impl Change {
    /// Its ends, and the neighbours of a point that is lost.
    pub fn beside(self, graph: &LitGraph) -> impl Iterator<Item = u32> {
        let [a, b] = self.ends;
        let around = if self.is_loss && a == b { &graph.around[a as usize] } else { &[] };
        around.iter().map(|way| way.0).chain([a]).chain((a != b).then_some(b))
    }
}

pub struct Nearby {
    /// That of the global constraint.
    number: usize,
    pub news: Vec<Change>,
    /// The points that are always present.
    fixed: Vec<u32>,
    /// For each point, others whose parts counted on it when they were last looked at.
    dependants: Vec<SmallVec<[u32; 4]>>,
    focus: Vec<u32>,
}

impl Nearby {
    pub fn of(network: &Network, number: usize) -> Option<Self> {
        let dependants = match &network.globals[number].rule {
            GlobalRule::Connected(_) | GlobalRule::Line(_) => Vec::new(),
            GlobalRule::Regions(division) => vec![SmallVec::new(); division.graph.points.len()],
            _ => return None,
        };
        let is_wanted = network.control.fires(Technique::NearbyConnectivity);
        is_wanted.then(|| Self { number, news: Vec::new(), fixed: Vec::new(), dependants, focus: Vec::new() })
    }

    pub fn for_each_change(&self, network: &Network, mut visit: impl FnMut(Lit, Change)) {
        let mut gain = |lit: Lit, ends: [u32; 2], is_loss_otherwise: bool| {
            if lit.boolean() != 0 || is_loss_otherwise && ends[0] == ends[1] {
                visit(lit, Change { ends, is_loss: false });
                visit(!lit, Change { ends, is_loss: is_loss_otherwise });
            }
        };
        let graph = match &network.globals[self.number].rule {
            GlobalRule::Connected(graph) | GlobalRule::Line(graph) => graph,
            GlobalRule::Regions(division) => {
                for lists in division.tallies.iter().flat_map(|tally| [&tally.weights, &tally.totals]) {
                    for (steps, point) in lists.iter().zip(0..) {
                        steps.iter().for_each(|step| gain(step.1, [point; 2], false));
                    }
                }
                division.pairs.iter().for_each(|&(ends, lit)| gain(lit, ends, false));
                &division.graph
            }
            _ => return,
        };
        graph.points.iter().zip(0..).for_each(|(&lit, point)| gain(lit, [point; 2], true));
        graph.edges.iter().for_each(|&(ends, lit)| gain(lit, ends, true));
    }

    /// Takes in the news.
    pub fn propagate(
        &mut self,
        network: &Network,
        assignment: &mut impl PartialAssignment,
        is_root: bool,
        scratch: &mut PropagatorScratch,
        work: &mut u64,
    ) -> Propagated {
        let global = &network.globals[self.number];
        let context = &mut Context { assignment, when: global.when };
        let result = match &global.rule {
            GlobalRule::Connected(graph) | GlobalRule::Line(graph) => {
                let gains = self.news.iter().filter(|it| is_root && !it.is_loss && it.ends[0] == it.ends[1]);
                self.fixed.extend(gains.map(|change| change.ends[0]));
                let piece = Piece { graph, is_line: matches!(global.rule, GlobalRule::Line(_)), fixed: &self.fixed };
                if context.is_binding() { scratch.cuts.propagate(&piece, &self.news, context) } else { Ok(()) }
            }
            GlobalRule::Regions(division) => {
                self.focus.clear();
                for point in self.news.iter().flat_map(|change| change.beside(&division.graph)) {
                    self.focus.extend(self.dependants[point as usize].drain(..).chain([point]));
                }
                scratch.division.propagate_near(division, &self.focus, context, &mut |point, dependant| {
                    let known = &mut self.dependants[point as usize];
                    known.extend((!known.contains(&dependant)).then_some(dependant));
                })
            }
            _ => Ok(()),
        };
        *work += 4 * self.news.len() as u64;
        *work += std::mem::take(&mut scratch.cuts.flood.work) + std::mem::take(&mut scratch.division.flood.work);
        self.news.clear();
        result
    }
}
