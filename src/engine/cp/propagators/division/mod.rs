//! The parts of a graph, with bounds on their totals. The part of a point holds its *core*, which is all that true
//! literals join to it, and lies within its *room*, which is all that is not cut off from it.

mod totals;

use ahash::AHashMap;
use smallvec::SmallVec;

use super::flood::{Flood, wall, ways_out};
use super::spanning_forest::SpanningForest;
use super::{Context, PartialAssignment, Propagated};
use crate::encode::domains::{Division, Lit, LitGraph};
use totals::Knowledge;

/// A search that need not be complete gives up after this many points.
const FARTHEST: usize = 100;

#[derive(Clone, Default)]
pub struct DivisionScratch {
    /// Those in focus, and then their neighbours. A point that is still open is a core by itself.
    cores: SpanningForest,
    /// How many points the cores in focus have.
    in_focus: usize,
    rooms: SpanningForest,
    pub flood: Flood,
    junctions: Vec<Junction>,
    /// For each core, by its root.
    knowledge: Vec<Knowledge>,
    /// The roots of two cores that must stay apart, and the pair that says so.
    apart: AHashMap<[u32; 2], usize>,
}

/// An open literal that would join some cores: a point of each, and the true edge that leads there.
#[derive(Clone)]
struct Junction {
    lit: Lit,
    sides: SmallVec<[(u32, Lit); 5]>,
}

impl DivisionScratch {
    pub(super) fn propagate<A: PartialAssignment>(
        &mut self,
        division: &Division,
        context: &mut Context<A>,
    ) -> Propagated {
        let (graph, assignment) = (&division.graph, &*context.assignment);
        if !division.pairs.is_empty() {
            self.rooms.span(graph, |[a, b], edge| {
                wall(graph, (b, edge), assignment).is_none() && !assignment.is_false(graph.points[a as usize])
            });
        }
        for &([a, b], lit) in division.pairs.iter().filter(|([a, b], _)| self.rooms.root(*a) != self.rooms.root(*b)) {
            let smaller = if self.rooms.members(a).len() <= self.rooms.members(b).len() { a } else { b };
            context.deduce(&[!lit], |assignment, reason| walls(graph, &self.rooms, smaller, assignment, reason))?;
        }
        self.look_at(division, 0..graph.points.len() as u32, usize::MAX, context, &mut |_, _| {})
    }

    /// Looks only at the parts of some points. `rely` is told of points that the part of another cannot do without, as
    /// far as was seen.
    pub(super) fn propagate_near<A: PartialAssignment>(
        &mut self,
        division: &Division,
        focus: &[u32],
        context: &mut Context<A>,
        rely: &mut impl FnMut(u32, u32),
    ) -> Propagated {
        self.look_at(division, focus.iter().copied(), FARTHEST, context, rely)
    }

    fn look_at<A: PartialAssignment>(
        &mut self,
        division: &Division,
        focus: impl Iterator<Item = u32>,
        farthest: usize,
        context: &mut Context<A>,
        rely: &mut impl FnMut(u32, u32),
    ) -> Propagated {
        let graph = &division.graph;
        self.cores.clear(graph);
        for point in focus.filter(|&point| !context.assignment.is_false(graph.points[point as usize])) {
            self.find_core(graph, point, context.assignment);
        }
        self.in_focus = self.cores.points().len();
        self.find_junctions(graph, context.assignment);
        self.answer_pairs(division, context)?;
        for tally in &division.tallies {
            for at in 0..self.in_focus {
                for comparison in &tally.comparisons[self.cores.points()[at] as usize] {
                    self.find_core(graph, comparison.other, context.assignment);
                }
            }
            self.flood.work += 12 * self.cores.points().len() as u64 + 6 * self.junctions.len() as u64;
            self.weigh(graph, tally, context.assignment);
            self.raise_totals(graph, tally, context)?;
            self.lower_totals(graph, tally, farthest, context)?;
            self.junctions.iter().try_for_each(|junction| self.forbid_excess(graph, tally, junction, context))?;
            self.compare(graph, tally, context)?;
            self.grow(graph, tally, context)?;
            self.find_room(graph, tally, context, rely)?;
        }
        Ok(())
    }

    fn find_core(&mut self, graph: &LitGraph, point: u32, assignment: &impl PartialAssignment) {
        let is_present = |point: u32| assignment.is_true(graph.points[point as usize]);
        self.cores.grow(graph, point, |[a, b], edge| assignment.is_true(edge) && is_present(a) && is_present(b));
    }

    /// Those at the cores in focus.
    fn find_junctions(&mut self, graph: &LitGraph, assignment: &impl PartialAssignment) {
        let value = |point: u32| assignment.value(graph.points[point as usize]);
        self.junctions.clear();
        self.flood.begin_series(graph);
        self.flood.begin();
        for at in 0..self.in_focus {
            let point = self.cores.points()[at];
            self.flood.add(point);
            if value(point).is_none() {
                continue;
            }
            for &(next, lit) in &graph.around[point as usize] {
                if value(next) == Some(true) && assignment.value(lit).is_none() && !self.flood.has(next) {
                    self.find_core(graph, next, assignment);
                    let sides = SmallVec::from_slice(&[(point, Lit::TRUE), (next, Lit::TRUE)]);
                    let is_between = self.cores.root(point) != self.cores.root(next);
                    self.junctions.extend(is_between.then_some(Junction { lit, sides }));
                } else if value(next).is_none() && assignment.is_true(lit) {
                    self.flood.add(next);
                }
            }
        }
        for at in 0..self.flood.points.len() {
            let point = self.flood.points[at];
            if value(point).is_some() {
                continue;
            }
            let mut sides = SmallVec::<[(u32, Lit); 5]>::new();
            let joined =
                graph.around[point as usize].iter().filter(|it| value(it.0) == Some(true) && assignment.is_true(it.1));
            for &(next, edge) in [&(point, Lit::TRUE)].into_iter().chain(joined) {
                self.find_core(graph, next, assignment);
                if sides.iter().all(|side| self.cores.root(side.0) != self.cores.root(next)) {
                    sides.push((next, edge));
                }
            }
            self.junctions.push(Junction { lit: graph.points[point as usize], sides });
        }
    }

    fn answer_pairs<A: PartialAssignment>(
        &mut self,
        Division { graph, pairs, pairs_at, .. }: &Division,
        context: &mut Context<A>,
    ) -> Propagated {
        let key = |cores: &SpanningForest, a: u32, b: u32| {
            [cores.root(a).min(cores.root(b)), cores.root(a).max(cores.root(b))]
        };
        self.apart.clear();
        for &number in self.cores.points()[..self.in_focus].iter().flat_map(|&point| &pairs_at[point as usize]) {
            let ([a, b], lit) = pairs[number];
            if self.cores.root(a) == self.cores.root(b) {
                context.deduce(&[lit], |_, reason| self.joining(graph, a, [b], reason))?;
            } else if context.assignment.is_false(lit) {
                self.apart.insert(key(&self.cores, a, b), number);
            }
        }
        for Junction { lit, sides } in self.junctions.iter().filter(|_| !self.apart.is_empty()) {
            for (at, &one) in sides.iter().enumerate() {
                for &other in &sides[..at] {
                    let Some(&number) = self.apart.get(&key(&self.cores, one.0, other.0)) else { continue };
                    let (ends, are_joined) = pairs[number];
                    context.deduce(&[!*lit], |_, reason| {
                        reason.push(are_joined);
                        [one, other].into_iter().for_each(|side| self.reaching(graph, *lit, side, ends, reason));
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Why a junction, if it were true, would reach those of `points` that lie on one of its sides.
    fn reaching(
        &self,
        graph: &LitGraph,
        junction: Lit,
        (start, edge): (u32, Lit),
        points: impl IntoIterator<Item = u32>,
        reason: &mut Vec<Lit>,
    ) {
        let mut points =
            points.into_iter().filter(|&point| self.cores.root(point) == self.cores.root(start)).peekable();
        if points.peek().is_some() || edge == Lit::TRUE {
            reason.push(!edge);
            self.joining(graph, start, points, reason);
            reason.retain(|&lit| lit != !junction);
        }
    }

    /// The negations of the points and edges that join `start` to other points of its core.
    fn joining(&self, graph: &LitGraph, start: u32, others: impl IntoIterator<Item = u32>, reason: &mut Vec<Lit>) {
        reason.push(!graph.points[start as usize]);
        for other in others {
            self.cores.along_path([start, other], |[a, b], edge| {
                reason.extend([!edge, !graph.points[a as usize], !graph.points[b as usize]]);
            });
        }
        reason.sort_unstable();
        reason.dedup();
    }
}

/// The false literals that close the ways out of the tree of `point`; or its own, if it is absent.
fn walls(
    graph: &LitGraph,
    forest: &SpanningForest,
    point: u32,
    assignment: &impl PartialAssignment,
    reason: &mut Vec<Lit>,
) {
    if assignment.is_false(graph.points[point as usize]) && forest.members(point).len() == 1 {
        return reason.push(graph.points[point as usize]);
    }
    let ways = ways_out(graph, forest.members(point), |other| forest.root(other) == forest.root(point));
    reason.extend(ways.filter_map(|way| wall(graph, way, assignment)));
}
