//! The parts of a graph, with bounds on their totals. The part of a point holds its *core*, which is all that true
//! literals join to it, and lies within its *room*, which is all that is not cut off from it.

use ahash::AHashMap;
use smallvec::SmallVec;

use super::flood::{Flood, only_exit, wall, ways_out};
use super::spanning_forest::SpanningForest;
use super::{Context, PartialAssignment, Propagated};
use crate::encode::domains::{AtLeast, Division, Lit, LitGraph, LitWeighing};
use crate::model::Combine;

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

/// What one weighing knows of a core.
#[derive(Clone, Copy)]
struct Knowledge {
    /// The least and the most that its own points weigh.
    weight: [i64; 2],
    /// The least that its part must weigh, and the least that is too much.
    floor: Demand,
    excess: Demand,
}

/// A bound, the true literal that sets it, and its point.
#[derive(Clone, Copy)]
struct Demand {
    total: i64,
    lit: Lit,
    point: u32,
}

const NOTHING_KNOWN: Knowledge = Knowledge {
    weight: [0, 0],
    floor: Demand { total: 0, lit: Lit::TRUE, point: 0 },
    excess: Demand { total: i64::MAX, lit: Lit::TRUE, point: 0 },
};

/// An open literal that would join some cores: a point of each, and the true edge that leads there.
#[derive(Clone)]
struct Junction {
    lit: Lit,
    sides: SmallVec<[(u32, Lit); 5]>,
}

/// A step that is true, and as a rule the highest.
fn highest_true(steps: &[AtLeast], assignment: &impl PartialAssignment) -> AtLeast {
    let found = steps[..steps.partition_point(|step| assignment.is_true(step.1))].last();
    found.copied().filter(|step| assignment.is_true(step.1)).unwrap_or((0, Lit::TRUE))
}

/// The place of a step that is false, and as a rule the lowest; or else the length.
fn lowest_false(steps: &[AtLeast], assignment: &impl PartialAssignment) -> usize {
    let at = steps.partition_point(|step| !assignment.is_false(step.1));
    if steps.get(at).is_some_and(|step| assignment.is_false(step.1)) { at } else { steps.len() }
}

/// The most that the point can weigh.
fn heaviest(tally: &LitWeighing, point: u32, assignment: &impl PartialAssignment) -> i64 {
    let weights = &tally.weights[point as usize];
    weights[..lowest_false(weights, assignment)].last().map_or(0, |step| step.0)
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
            self.flood.work += 12 * self.cores.points().len() as u64 + 6 * self.junctions.len() as u64;
            self.weigh(graph, tally, context.assignment);
            self.raise_totals(graph, tally, context)?;
            self.lower_totals(graph, tally, farthest, context)?;
            self.junctions.iter().try_for_each(|junction| self.forbid_excess(graph, tally, junction, context))?;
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

    fn weigh(&mut self, graph: &LitGraph, tally: &LitWeighing, assignment: &impl PartialAssignment) {
        self.knowledge.resize(self.knowledge.len().max(graph.points.len()), NOTHING_KNOWN);
        for core in self.cores.trees(self.cores.points().len()) {
            let mut known = NOTHING_KNOWN;
            for &point in core.iter().filter(|&&point| !assignment.is_false(graph.points[point as usize])) {
                let own =
                    [highest_true(&tally.weights[point as usize], assignment).0, heaviest(tally, point, assignment)];
                known.weight = [0, 1].map(|end| tally.combine.of(known.weight[end], own[end]));
                let totals = &tally.totals[point as usize];
                let (total, lit) = highest_true(totals, assignment);
                if total > known.floor.total {
                    known.floor = Demand { total, lit, point };
                }
                if let Some(&(total, lit)) =
                    totals.get(lowest_false(totals, assignment)).filter(|it| it.0 < known.excess.total)
                {
                    known.excess = Demand { total, lit: !lit, point };
                }
            }
            self.knowledge[core[0] as usize] = known;
        }
    }

    fn known(&self, point: u32) -> &Knowledge {
        &self.knowledge[self.cores.root(point) as usize]
    }

    /// A part weighs at least what its core does.
    fn raise_totals<A: PartialAssignment>(
        &self,
        graph: &LitGraph,
        tally: &LitWeighing,
        context: &mut Context<A>,
    ) -> Propagated {
        for &point in &self.cores.points()[..self.in_focus] {
            let (totals, weight) = (&tally.totals[point as usize], self.known(point).weight[0]);
            let reached = totals[..totals.partition_point(|step| step.0 <= weight)].last();
            // A point that has become present in this call is no part of its core's neighbours yet, which is safe.
            if let Some(&(total, lit)) = reached.filter(|_| context.assignment.is_true(graph.points[point as usize])) {
                context.deduce(&[lit], |assignment, reason| {
                    let heavy = self.heavy_points(tally, point, &mut { total }, assignment, reason);
                    self.joining(graph, point, heavy, reason);
                })?;
            }
        }
        Ok(())
    }

    /// And at most what its room can.
    fn lower_totals<A: PartialAssignment>(
        &mut self,
        graph: &LitGraph,
        tally: &LitWeighing,
        farthest: usize,
        context: &mut Context<A>,
    ) -> Propagated {
        let flood = &mut self.flood;
        flood.begin_series(graph);
        for core in self.cores.trees(self.in_focus) {
            let (assignment, mut capacity, mut seen) = (&*context.assignment, 0, 0);
            let is_ample = |point| {
                (capacity, seen) = (tally.combine.of(capacity, heaviest(tally, point, assignment)), seen + 1);
                capacity >= tally.highest || seen > farthest
            };
            if !flood.fill(graph, core[0], |next, edge| wall(graph, (next, edge), assignment).is_none(), is_ample) {
                continue;
            }
            let too_much = flood.points.iter().filter_map(|&point| {
                let totals = &tally.totals[point as usize];
                totals.get(totals.partition_point(|step| step.0 <= capacity)).map(|step| !step.1)
            });
            context.deduce(&too_much.collect::<SmallVec<[Lit; 16]>>(), |assignment, reason| {
                let ways = ways_out(graph, &flood.points, |point| flood.has(point));
                reason.extend(ways.filter_map(|way| wall(graph, way, assignment)));
                light_points(tally, &flood.points, assignment, reason);
            })?;
        }
        Ok(())
    }

    /// A core that is too light needs enough points within reach whose own bounds agree with its.
    fn find_room<A: PartialAssignment>(
        &mut self,
        graph: &LitGraph,
        tally: &LitWeighing,
        context: &mut Context<A>,
        rely: &mut impl FnMut(u32, u32),
    ) -> Propagated {
        let mut flood = std::mem::take(&mut self.flood);
        let result = self.light_cores().try_for_each(|core| {
            let Knowledge { floor, excess, .. } = *self.known(core[0]);
            let misfit = |assignment: &A, point: u32| {
                let totals = &tally.totals[point as usize];
                let needed = totals[..totals.partition_point(|step| step.0 <= floor.total)].last().map(|step| step.1);
                let barred = || totals.get(totals.partition_point(|step| step.0 < excess.total)).map(|step| !step.1);
                needed
                    .filter(|&lit| assignment.is_false(lit))
                    .or_else(|| barred().filter(|&lit| assignment.is_false(lit)))
            };
            let obstacle =
                |assignment: &A, way: (u32, Lit)| wall(graph, way, assignment).or_else(|| misfit(assignment, way.0));
            let (assignment, mut capacity, mut seen) = (&*context.assignment, 0, 0);
            let is_enough = |point| {
                (capacity, seen) = (tally.combine.of(capacity, heaviest(tally, point, assignment)), seen + 1);
                rely(point, floor.point);
                capacity >= floor.total || seen > FARTHEST
            };
            flood.begin_series(graph);
            if !flood.fill(graph, floor.point, |next, edge| obstacle(assignment, (next, edge)).is_none(), is_enough) {
                return Ok(());
            }
            context.deduce(&[!floor.lit], |assignment, reason| {
                if excess.total < i64::MAX {
                    reason.push(!excess.lit);
                    if excess.point != floor.point {
                        self.joining(graph, floor.point, [excess.point], reason);
                    }
                }
                let ways = ways_out(graph, &flood.points, |point| flood.has(point));
                reason.extend(ways.filter_map(|way| obstacle(assignment, way)));
                light_points(tally, &flood.points, assignment, reason);
            })
        });
        self.flood = flood;
        result
    }

    fn light_cores(&self) -> impl Iterator<Item = &[u32]> {
        self.cores.trees(self.in_focus).filter(|core| self.known(core[0]).floor.total > self.known(core[0]).weight[1])
    }

    /// A junction is false if its cores together weigh, or need, more than one of them allows.
    fn forbid_excess<A: PartialAssignment>(
        &self,
        graph: &LitGraph,
        tally: &LitWeighing,
        Junction { lit, sides }: &Junction,
        context: &mut Context<A>,
    ) -> Propagated {
        let all = || sides.iter().map(|side| self.known(side.0));
        let excess = all().map(|known| known.excess).min_by_key(|excess| excess.total).unwrap_or(NOTHING_KNOWN.excess);
        let floor = all().map(|known| known.floor).find(|floor| floor.total >= excess.total);
        if floor.is_none() && all().fold(0, |total, known| tally.combine.of(total, known.weight[0])) < excess.total {
            return Ok(());
        }
        context.deduce(&[!*lit], |assignment, reason| {
            let demands = || [excess].into_iter().chain(floor);
            reason.extend(demands().map(|demand| !demand.lit));
            let mut needed = if floor.is_some() { 0 } else { excess.total };
            for &side in sides {
                let heavy = self.heavy_points(tally, side.0, &mut needed, assignment, reason);
                self.reaching(graph, *lit, side, heavy.into_iter().chain(demands().map(|demand| demand.point)), reason);
            }
        })
    }

    /// A core that is too light, and can grow onto one point only, does.
    fn grow<A: PartialAssignment>(
        &self,
        graph: &LitGraph,
        tally: &LitWeighing,
        context: &mut Context<A>,
    ) -> Propagated {
        for core in self.light_cores() {
            let ways = ways_out(graph, core, |point| self.cores.root(point) == core[0]);
            let Some(needed) = only_exit(graph, ways, context.assignment) else { continue };
            context.deduce(&needed, |assignment, reason| {
                reason.push(!self.known(core[0]).floor.lit);
                walls(graph, &self.cores, core[0], assignment, reason);
                light_points(tally, core, assignment, reason);
            })?;
        }
        Ok(())
    }

    /// Points of the core of `point` that make up as much of the weight `needed` as they can, which it takes off that.
    fn heavy_points(
        &self,
        tally: &LitWeighing,
        point: u32,
        needed: &mut i64,
        assignment: &impl PartialAssignment,
        reason: &mut Vec<Lit>,
    ) -> Vec<u32> {
        let mut heavy = Vec::new();
        for &member in self.cores.members(point) {
            let (weight, lit) = highest_true(&tally.weights[member as usize], assignment);
            if *needed > 0 && weight >= if tally.combine == Combine::Sum { 1 } else { *needed } {
                *needed -= weight;
                reason.push(!lit);
                heavy.push(member);
            }
        }
        heavy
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

/// The false literals that keep the points from weighing more.
fn light_points(tally: &LitWeighing, points: &[u32], assignment: &impl PartialAssignment, reason: &mut Vec<Lit>) {
    for weights in points.iter().map(|&point| &tally.weights[point as usize]) {
        reason.extend(weights.get(lowest_false(weights, assignment)).map(|step| step.1));
    }
}
