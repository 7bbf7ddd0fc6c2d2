//! The rules on arrows, by breadth-first walks over those that are true or those that are still possible.

use super::{Context, PartialAssignment, Propagated};
use crate::encode::domains::{Lit, LitGraph, Reaches};

#[derive(Clone, Default)]
pub struct ArrowWalk {
    /// For each point that the walk has reached, the point before it and the arrow between them.
    came_by: Vec<Option<(u32, Lit)>>,
    /// Those points, the start first.
    reached: Vec<u32>,
    entering: Vec<u32>,
}

impl ArrowWalk {
    /// An arrow is false if true ones lead from its head to its tail.
    pub(super) fn forbid_cycles<A: PartialAssignment>(
        &mut self,
        arrows: &LitGraph,
        context: &mut Context<A>,
    ) -> Propagated {
        self.entering.clear();
        self.entering.resize(arrows.points.len(), 0);
        for &([_, head], _) in arrows.edges.iter().filter(|&&(_, lit)| !context.assignment.is_false(lit)) {
            self.entering[head as usize] += 1;
        }
        for head in 0..arrows.points.len() as u32 {
            if self.entering[head as usize] == 0 {
                continue;
            }
            self.walk(arrows, head, |lit| context.assignment.is_true(lit));
            for &tail in &self.reached {
                for &(_, lit) in arrows.around[tail as usize].iter().filter(|&&(to, _)| to == head) {
                    if context.assignment.is_true(lit) {
                        return context.refute(|_, reason| {
                            reason.push(!lit);
                            self.way_to(tail, reason);
                        });
                    }
                    if context.is_binding() {
                        context.deduce(&[!lit], |_, reason| self.way_to(tail, reason))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// It fails once the possible arrows can be sorted topologically (Kahn, "Topological Sorting of Large Networks", 1962).
    pub(super) fn demand_cycle<A: PartialAssignment>(
        &mut self,
        arrows: &LitGraph,
        context: &mut Context<A>,
    ) -> Propagated {
        let is_possible = |lit: Lit| !context.assignment.is_false(lit);
        let mut entering = vec![0; arrows.points.len()];
        arrows.edges.iter().filter(|arrow| is_possible(arrow.1)).for_each(|arrow| entering[arrow.0[1] as usize] += 1);
        let mut sources: Vec<usize> = (0..entering.len()).filter(|&point| entering[point] == 0).collect();
        while let Some(source) = sources.pop() {
            for &(head, _) in arrows.around[source].iter().filter(|arrow| is_possible(arrow.1)) {
                entering[head as usize] -= 1;
                sources.extend((entering[head as usize] == 0).then_some(head as usize));
            }
        }
        if entering.iter().any(|&left| left > 0) {
            return Ok(());
        }
        context.refute(|assignment, reason| reason.extend(arrows.edge_lits().filter(|&lit| assignment.is_false(lit))))
    }

    pub(super) fn reach<A: PartialAssignment>(&mut self, reaches: &Reaches, context: &mut Context<A>) -> Propagated {
        let Reaches { arrows, source, targets } = reaches;
        self.walk(arrows, *source, |lit| context.assignment.is_true(lit));
        for &(target, lit) in targets.iter().filter(|target| self.has_reached(target.0)) {
            context.deduce(&[lit], |_, reason| self.way_to(target, reason))?;
        }
        self.walk(arrows, *source, |lit| !context.assignment.is_false(lit));
        let beyond: Vec<Lit> = targets.iter().filter(|it| !self.has_reached(it.0)).map(|target| !target.1).collect();
        context.deduce(&beyond, |_, reason| {
            let leaving = self.reached.iter().flat_map(|&point| &arrows.around[point as usize]);
            reason.extend(leaving.filter(|arrow| !self.has_reached(arrow.0)).map(|arrow| arrow.1));
        })
    }

    fn has_reached(&self, point: u32) -> bool {
        self.came_by[point as usize].is_some()
    }

    fn walk(&mut self, arrows: &LitGraph, start: u32, usable: impl Fn(Lit) -> bool) {
        self.reached.drain(..).for_each(|point| self.came_by[point as usize] = None);
        self.came_by.resize(self.came_by.len().max(arrows.points.len()), None);
        self.came_by[start as usize] = Some((start, Lit::TRUE));
        self.reached.push(start);
        let mut next = 0;
        while let Some(&tail) = self.reached.get(next) {
            for &(head, lit) in &arrows.around[tail as usize] {
                if !self.has_reached(head) && usable(lit) {
                    self.came_by[head as usize] = Some((tail, lit));
                    self.reached.push(head);
                }
            }
            next += 1;
        }
    }

    /// The negations of the arrows from the start of the walk.
    fn way_to(&self, mut point: u32, reason: &mut Vec<Lit>) {
        while let Some((before, lit)) = self.came_by[point as usize].filter(|&(before, _)| before != point) {
            reason.push(!lit);
            point = before;
        }
    }
}
