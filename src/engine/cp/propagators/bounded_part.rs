//! A connected part of bounded size around one point. What it could reach only by growing too large is not in it.

use std::collections::VecDeque;

use super::flood::{only_exit, wall, ways_out};
use super::{Context, PartialAssignment, Propagated};
use crate::encode::domains::{BoundedPart, Lit};

const FAR: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Distances {
    /// For each point, the fewest open points on a way to it.
    distances: Vec<u32>,
    queue: VecDeque<u32>,
    /// Nearest first.
    reached: Vec<u32>,
}

impl Distances {
    pub(super) fn propagate<A: PartialAssignment>(
        &mut self,
        part @ BoundedPart { graph, sizes }: &BoundedPart,
        context: &mut Context<A>,
        lits: &mut Vec<Lit>,
    ) -> Propagated {
        if !context.assignment.is_true(graph.points[0]) {
            return Ok(());
        }
        let members = |assignment: &A, reason: &mut Vec<Lit>| {
            reason.extend(graph.points.iter().filter(|&&lit| assignment.is_true(lit)).map(|&lit| !lit));
        };
        let size = graph.points.iter().filter(|&&lit| context.assignment.is_true(lit)).count() as u32;
        let Some(slack) = sizes.end().checked_sub(size) else { return context.refute(members) };
        self.measure(part, slack, context.assignment);

        let far = graph.points.iter().zip(&self.distances).filter(|(_, distance)| **distance == FAR);
        lits.splice(.., far.map(|(&lit, _)| !lit).filter(|&lit| !context.assignment.is_true(lit)));
        if !lits.is_empty() {
            return context.deduce(lits, |assignment, reason| {
                reason.push(!graph.points[0]);
                if self.walls(part, slack, assignment, reason) {
                    members(assignment, reason);
                }
            });
        }

        let core = &self.reached[..self.reached.partition_point(|&point| self.distances[point as usize] == 0)];
        let strays = self.reached[core.len()..].iter().map(|&point| !graph.points[point as usize]);
        let is_small = (core.len() as u32) < *sizes.start();
        let Some(cause) =
            is_small.then_some(Lit::FALSE).into_iter().chain(strays).find(|&it| context.assignment.is_false(it))
        else {
            return Ok(());
        };
        let ways = ways_out(graph, core, |point| self.distances[point as usize] == 0);
        let Some(needed) = only_exit(graph, ways.clone(), context.assignment) else { return Ok(()) };
        context.deduce(&needed, |assignment, reason| {
            reason.extend(ways.filter_map(|way| wall(graph, way, assignment)).chain([cause, !graph.points[0]]));
        })
    }

    /// A 0-1 breadth-first search, as far as `slack`. A step costs what its end does, so the first way found is the best.
    fn measure(&mut self, BoundedPart { graph, .. }: &BoundedPart, slack: u32, assignment: &impl PartialAssignment) {
        self.distances.clear();
        self.distances.resize(graph.points.len(), FAR);
        self.distances[0] = 0;
        self.reached.clear();
        self.queue.push_back(0);
        while let Some(point) = self.queue.pop_front() {
            self.reached.push(point);
            let distance = self.distances[point as usize];
            for &way @ (next, _) in &graph.around[point as usize] {
                if self.distances[next as usize] != FAR || wall(graph, way, assignment).is_some() {
                    continue;
                } else if assignment.is_true(graph.points[next as usize]) {
                    self.distances[next as usize] = distance;
                    self.queue.push_front(next);
                } else if distance < slack {
                    self.distances[next as usize] = distance + 1;
                    self.queue.push_back(next);
                }
            }
        }
    }

    /// The false literals that would open a shorter way. Gives whether the distances matter too.
    fn walls(
        &self,
        part: &BoundedPart,
        slack: u32,
        assignment: &impl PartialAssignment,
        reason: &mut Vec<Lit>,
    ) -> bool {
        let mut is_short_of_room = false;
        for &point in &self.reached {
            for &way @ (next, _) in &part.graph.around[point as usize] {
                let step = u32::from(!assignment.is_true(part.graph.points[next as usize]));
                let distance = self.distances[point as usize] + step;
                if distance < self.distances[next as usize] {
                    is_short_of_room |= distance > slack;
                    reason.extend(wall(&part.graph, way, assignment).filter(|_| distance <= slack));
                }
            }
        }
        is_short_of_room
    }
}
