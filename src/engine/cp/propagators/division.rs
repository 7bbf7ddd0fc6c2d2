//! The parts of a graph, with bounds on their totals. The part of a point holds its *core*, which is all that true
//! literals join to it, and lies within its *room*, which is all that is not cut off from it.

use ahash::AHashMap;
use smallvec::SmallVec;

use super::spanning_forest::SpanningForest;
use super::{Context, PartialAssignment, Propagated};
use crate::encode::domains::{AtLeast, Division, Lit, LitGraph, LitWeighing};
use crate::model::Combine;

#[derive(Clone, Default)]
pub struct DivisionScratch {
    /// A point that is still open is a core by itself.
    cores: SpanningForest,
    rooms: SpanningForest,
    /// For each core, by its root.
    knowledge: Vec<Knowledge>,
    /// For each room, by its root: the most that it can weigh.
    capacities: Vec<i64>,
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

impl DivisionScratch {
    pub(super) fn propagate<A: PartialAssignment>(
        &mut self,
        division: &Division,
        context: &mut Context<A>,
    ) -> Propagated {
        let (graph, assignment) = (&division.graph, &*context.assignment);
        let is_present = |point: u32| assignment.is_true(graph.points[point as usize]);
        let is_possible = |point: u32| !assignment.is_false(graph.points[point as usize]);
        self.cores.span(graph, |[a, b], edge| assignment.is_true(edge) && is_present(a) && is_present(b));
        self.rooms.span(graph, |[a, b], edge| !assignment.is_false(edge) && is_possible(a) && is_possible(b));
        let junctions = self.junctions(graph, assignment);
        self.answer_pairs(division, &junctions, context)?;
        for tally in &division.tallies {
            self.weigh(graph, tally, context.assignment);
            self.answer_totals(graph, tally, context)?;
            junctions.iter().try_for_each(|junction| self.forbid_excess(graph, tally, junction, context))?;
            self.grow(graph, tally, context)?;
        }
        Ok(())
    }

    fn junctions(&self, graph: &LitGraph, assignment: &impl PartialAssignment) -> Vec<Junction> {
        let is_present = |point: u32| assignment.is_true(graph.points[point as usize]);
        let mut junctions = Vec::new();
        for &([a, b], lit) in &graph.edges {
            if assignment.value(lit).is_none()
                && self.cores.root(a) != self.cores.root(b)
                && is_present(a)
                && is_present(b)
            {
                junctions.push(Junction { lit, sides: [(a, Lit::TRUE), (b, Lit::TRUE)].into_iter().collect() });
            }
        }
        for (point, &lit) in (0..).zip(&graph.points).filter(|&(_, &lit)| assignment.value(lit).is_none()) {
            let mut sides = SmallVec::from_iter([(point, Lit::TRUE)]);
            for &(next, edge) in
                graph.around[point as usize].iter().filter(|it| is_present(it.0) && assignment.is_true(it.1))
            {
                if sides.iter().all(|side: &(u32, Lit)| self.cores.root(side.0) != self.cores.root(next)) {
                    sides.push((next, edge));
                }
            }
            junctions.push(Junction { lit, sides });
        }
        junctions
    }

    fn answer_pairs<A: PartialAssignment>(
        &mut self,
        Division { graph, pairs, .. }: &Division,
        junctions: &[Junction],
        context: &mut Context<A>,
    ) -> Propagated {
        let key = |cores: &SpanningForest, a: u32, b: u32| {
            [cores.root(a).min(cores.root(b)), cores.root(a).max(cores.root(b))]
        };
        self.apart.clear();
        for (number, &([a, b], lit)) in pairs.iter().enumerate() {
            if self.cores.root(a) == self.cores.root(b) {
                context.deduce(&[lit], |_, reason| self.joining(graph, a, [b], reason))?;
            } else if self.rooms.root(a) != self.rooms.root(b) {
                let smaller = if self.rooms.members(a).len() <= self.rooms.members(b).len() { a } else { b };
                context.deduce(&[!lit], |assignment, reason| walls(graph, &self.rooms, smaller, assignment, reason))?;
            } else if context.assignment.is_false(lit) {
                self.apart.insert(key(&self.cores, a, b), number);
            }
        }
        for Junction { lit, sides } in junctions.iter().filter(|_| !self.apart.is_empty()) {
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
        self.knowledge.splice(.., graph.points.iter().map(|_| NOTHING_KNOWN));
        self.capacities.splice(.., graph.points.iter().map(|_| 0));
        for point in (0..graph.points.len() as u32).filter(|&point| !assignment.is_false(graph.points[point as usize]))
        {
            let (weights, totals) = (&tally.weights[point as usize], &tally.totals[point as usize]);
            let most = weights[..lowest_false(weights, assignment)].last().map_or(0, |step| step.0);
            let (capacity, known) = (
                &mut self.capacities[self.rooms.root(point) as usize],
                &mut self.knowledge[self.cores.root(point) as usize],
            );
            *capacity = tally.combine.of(*capacity, most);
            let least = highest_true(weights, assignment).0;
            known.weight = [tally.combine.of(known.weight[0], least), tally.combine.of(known.weight[1], most)];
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
    }

    fn known(&self, point: u32) -> &Knowledge {
        &self.knowledge[self.cores.root(point) as usize]
    }

    fn answer_totals<A: PartialAssignment>(
        &self,
        graph: &LitGraph,
        tally: &LitWeighing,
        context: &mut Context<A>,
    ) -> Propagated {
        let mut too_much = SmallVec::<[Lit; 16]>::new();
        for room in self.rooms.trees() {
            let capacity = self.capacities[room[0] as usize];
            for &point in room {
                let (totals, weight) = (&tally.totals[point as usize], self.known(point).weight[0]);
                let reached = totals[..totals.partition_point(|step| step.0 <= weight)].last();
                // A point that has become present in this call is no part of its core's neighbours yet, which is safe.
                if let Some(&(total, lit)) =
                    reached.filter(|_| context.assignment.is_true(graph.points[point as usize]))
                {
                    context.deduce(&[lit], |assignment, reason| {
                        let heavy = self.heavy_points(tally, point, &mut { total }, assignment, reason);
                        self.joining(graph, point, heavy, reason);
                    })?;
                }
                too_much.extend(totals.get(totals.partition_point(|step| step.0 <= capacity)).map(|step| !step.1));
            }
            context.deduce(&too_much, |assignment, reason| {
                walls(graph, &self.rooms, room[0], assignment, reason);
                light_points(tally, room, assignment, reason);
            })?;
            too_much.clear();
        }
        Ok(())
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
        for core in self.cores.trees().filter(|core| self.known(core[0]).floor.total > self.known(core[0]).weight[1]) {
            let assignment = &*context.assignment;
            let is_exit = |&&(next, edge): &&(u32, Lit)| {
                self.cores.root(next) != core[0]
                    && !assignment.is_false(edge)
                    && !assignment.is_false(graph.points[next as usize])
            };
            let mut exits = core.iter().flat_map(|&point| &graph.around[point as usize]).filter(is_exit);
            let Some(&(next, edge)) = exits.next() else { continue };
            let needed = match exits.try_fold(edge, |_, exit| (exit.0 == next).then_some(Lit::TRUE)) {
                Some(edge) => [graph.points[next as usize], edge],
                None => continue,
            };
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
    let ways = forest.members(point).iter().flat_map(|&member| &graph.around[member as usize]);
    for &(next, edge) in ways.filter(|way| forest.root(way.0) != forest.root(point)) {
        reason.extend([graph.points[next as usize], edge].into_iter().find(|&lit| assignment.is_false(lit)));
    }
}

/// The false literals that keep the points from weighing more.
fn light_points(tally: &LitWeighing, points: &[u32], assignment: &impl PartialAssignment, reason: &mut Vec<Lit>) {
    for weights in points.iter().map(|&point| &tally.weights[point as usize]) {
        reason.extend(weights.get(lowest_false(weights, assignment)).map(|step| step.1));
    }
}
