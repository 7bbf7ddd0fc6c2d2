//! What one weighing says of the cores, and they of it.

use smallvec::SmallVec;

use super::{DivisionScratch, FARTHEST, Junction, walls};
use crate::encode::domains::{AtLeast, Comparison, Lit, LitGraph, LitWeighing, split_steps};
use crate::engine::cp::propagators::flood::{only_exit, wall, ways_out};
use crate::engine::cp::propagators::{Context, PartialAssignment, Propagated};
use crate::model::Combine;

/// What one weighing knows of a core.
#[derive(Clone, Copy)]
pub struct Knowledge {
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
    pub(super) fn weigh(&mut self, graph: &LitGraph, tally: &LitWeighing, assignment: &impl PartialAssignment) {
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
    pub(super) fn raise_totals<A: PartialAssignment>(
        &self,
        graph: &LitGraph,
        tally: &LitWeighing,
        context: &mut Context<A>,
    ) -> Propagated {
        for &point in &self.cores.points()[..self.in_focus] {
            let reached = split_steps(&tally.totals[point as usize], self.known(point).weight[0]).0.last();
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
    pub(super) fn lower_totals<A: PartialAssignment>(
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
            let beyond = |&point: &u32| split_steps(&tally.totals[point as usize], capacity).1.first();
            let too_much = flood.points.iter().filter_map(beyond).map(|step| !step.1);
            context.deduce(&too_much.collect::<SmallVec<[Lit; 16]>>(), |assignment, reason| {
                let ways = ways_out(graph, &flood.points, |point| flood.has(point));
                reason.extend(ways.filter_map(|way| wall(graph, way, assignment)));
                light_points(tally, &flood.points, assignment, reason);
            })?;
        }
        Ok(())
    }

    /// A core that is too light needs enough points within reach whose own bounds agree with its.
    pub(super) fn find_room<A: PartialAssignment>(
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
                let needed = split_steps(totals, floor.total).0.last().map(|step| step.1);
                let barred = || split_steps(totals, excess.total - 1).1.first().map(|step| !step.1);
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

    /// A core that outweighs a whole other part decides their comparison.
    pub(super) fn compare<A: PartialAssignment>(
        &self,
        graph: &LitGraph,
        tally: &LitWeighing,
        context: &mut Context<A>,
    ) -> Propagated {
        for &point in &self.cores.points()[..self.in_focus] {
            for &Comparison { other, margin, lit } in &tally.comparisons[point as usize] {
                for (heavy, light, margin, lit) in [(point, other, margin, lit), (other, point, 1 - margin, !lit)] {
                    let (assignment, members) = (&*context.assignment, self.cores.members(light));
                    let mut needed = self.known(light).weight[1] + margin;
                    let is_present = assignment.is_true(graph.points[heavy as usize]);
                    let mut ways = ways_out(graph, members, |it| self.cores.root(it) == members[0]);
                    if assignment.is_true(lit)
                        || needed > if is_present { self.known(heavy).weight[0] } else { 0 }
                        || !assignment.is_false(graph.points[light as usize])
                            && ways.any(|way| wall(graph, way, assignment).is_none())
                    {
                        continue;
                    }
                    context.deduce(&[lit], |assignment, reason| {
                        if needed > 0 {
                            let points = self.heavy_points(tally, heavy, &mut needed, assignment, reason);
                            self.joining(graph, heavy, points, reason);
                        }
                        walls(graph, &self.cores, light, assignment, reason);
                        light_points(tally, members, assignment, reason);
                    })?;
                }
            }
        }
        Ok(())
    }

    /// A junction is false if its cores together weigh, or need, more than one of them allows.
    pub(super) fn forbid_excess<A: PartialAssignment>(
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
    pub(super) fn grow<A: PartialAssignment>(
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
}

/// The false literals that keep the points from weighing more.
fn light_points(tally: &LitWeighing, points: &[u32], assignment: &impl PartialAssignment, reason: &mut Vec<Lit>) {
    for weights in points.iter().map(|&point| &tally.weights[point as usize]) {
        reason.extend(weights.get(lowest_false(weights, assignment)).map(|step| step.1));
    }
}
