//! Connectivity near what has changed: small pieces that are cut off, and present ones that have one way out.

use super::flood::{Flood, only_exit, wall, ways_out};
use super::{Change, Context, PartialAssignment, Propagated};
use crate::encode::domains::{Lit, LitGraph};
use crate::util::UnionFind;

/// The search through present points gives up after so many.
const LARGEST_CORE: usize = 200;
/// That through all gives up after so many, and so many more for each source.
const RACE: [usize; 2] = [64, 8];

#[derive(Clone, Default)]
pub struct CutSearch {
    pub flood: Flood,
    /// For each point that has been found, the source that it was found from.
    owners: Vec<u32>,
    /// The sources that have met.
    met: UnionFind,
    /// For each set of them, how many points have yet to be searched from.
    waiting: Vec<u32>,
    points: Vec<u32>,
    lits: Vec<Lit>,
}

/// A graph whose present points are one piece.
pub struct Piece<'a> {
    pub graph: &'a LitGraph,
    /// No point has more than two edges.
    pub is_line: bool,
    /// The points that are always present, which are the cheapest to cite.
    pub fixed: &'a [u32],
}

impl Piece<'_> {
    /// The negation of a present point that is not inside.
    fn witness(&self, assignment: &impl PartialAssignment, is_inside: impl Fn(u32) -> bool) -> Option<Lit> {
        let outside = self.fixed.iter().copied().chain(0..self.graph.points.len() as u32).filter(|&it| !is_inside(it));
        outside.map(|point| !self.graph.points[point as usize]).find(|&lit| assignment.is_false(lit))
    }

    /// An absent point with no neighbour outside leads nowhere, and need not be cited.
    fn walls(&self, flood: &Flood, assignment: &impl PartialAssignment, reason: &mut Vec<Lit>) {
        let leads_on = |&(next, _): &(u32, Lit)| {
            !assignment.is_false(self.graph.points[next as usize])
                || self.graph.around[next as usize].iter().any(|way| !flood.has(way.0))
        };
        let ways = ways_out(self.graph, &flood.points, |point| flood.has(point)).filter(leads_on);
        reason.extend(ways.filter_map(|way| wall(self.graph, way, assignment)));
    }
}

impl CutSearch {
    pub(super) fn propagate<A: PartialAssignment>(
        &mut self,
        piece: &Piece,
        news: &[Change],
        context: &mut Context<A>,
    ) -> Propagated {
        let graph = piece.graph;
        self.flood.begin_series(graph);
        for point in news.iter().flat_map(|change| change.beside(graph)) {
            if context.assignment.is_true(graph.points[point as usize]) {
                self.let_out(piece, point, context)?;
            }
        }
        let beside = news.iter().filter(|change| change.is_loss).flat_map(|change| change.beside(graph));
        let closed = self.race(graph, beside, context.assignment);
        std::mem::swap(&mut self.points, &mut self.flood.points);
        for source in closed {
            self.flood.begin();
            for &point in &self.points {
                if self.met.find(self.owners[point as usize] as usize) == source {
                    self.flood.add(point);
                }
            }
            let Some(witness) = piece.witness(context.assignment, |point| self.flood.has(point)) else { continue };
            self.lits.splice(.., self.flood.points.iter().map(|&point| !graph.points[point as usize]));
            context.deduce(&self.lits, |assignment, reason| {
                reason.push(witness);
                piece.walls(&self.flood, assignment, reason);
            })?;
        }
        Ok(())
    }

    /// All that is joined to a present point needs a way out, and must not close a loop, while more is present.
    fn let_out<A: PartialAssignment>(&mut self, piece: &Piece, start: u32, context: &mut Context<A>) -> Propagated {
        let (graph, flood, assignment) = (piece.graph, &mut self.flood, &*context.assignment);
        let is_joined = |next: u32, edge| assignment.is_true(edge) && assignment.is_true(graph.points[next as usize]);
        let (mut exit, mut left) = (None, LARGEST_CORE);
        let has_two_exits = |point: u32| {
            let mut open = graph.around[point as usize].iter().filter(|&&(next, edge)| {
                !assignment.is_false(edge) && assignment.value(graph.points[next as usize]).is_none()
            });
            left = left.saturating_sub(1);
            !piece.is_line && (left == 0 || open.any(|way| *exit.get_or_insert(way.0) != way.0))
        };
        if !flood.fill(graph, start, is_joined, has_two_exits) {
            return Ok(());
        }
        let inner = || ways_out(graph, &flood.points, |point| !flood.has(point)).map(|way| way.1);
        let closing = if piece.is_line { inner().find(|&edge| assignment.value(edge).is_none()) } else { None };
        let needed = only_exit(graph, ways_out(graph, &flood.points, |point| flood.has(point)), assignment);
        if needed.is_none() && closing.is_none() {
            return Ok(());
        }
        let Some(witness) = piece.witness(assignment, |point| flood.has(point)) else { return Ok(()) };
        context.deduce(closing.map(|edge| !edge).as_slice(), |assignment, reason| {
            reason.extend(inner().filter(|&edge| assignment.is_true(edge)).map(|edge| !edge).chain([witness]));
        })?;
        context.deduce(needed.as_ref().map_or(&[], |lits| lits), |assignment, reason| {
            reason.extend([witness, !graph.points[start as usize]]);
            piece.walls(flood, assignment, reason);
        })
    }

    /// Searches from all the sources at once, until they have met (Even and Shiloach, "An On-Line Edge-Deletion
    /// Problem", 1981) or it takes too long. Gives those that ran dry.
    fn race(
        &mut self,
        graph: &LitGraph,
        sources: impl Iterator<Item = u32>,
        assignment: &impl PartialAssignment,
    ) -> Vec<usize> {
        self.owners.resize(self.owners.len().max(graph.points.len()), 0);
        self.flood.begin();
        for point in sources.filter(|&point| !assignment.is_false(graph.points[point as usize])) {
            if self.flood.add(point) {
                self.owners[point as usize] = self.flood.points.len() as u32 - 1;
            }
        }
        let (mut running, mut closed) = (self.flood.points.len(), Vec::new());
        self.met.reset(running);
        self.waiting.splice(.., std::iter::repeat_n(1, running));
        for at in 0..RACE[0] + RACE[1] * running {
            let Some(&point) = self.flood.points.get(at).filter(|_| running > 1) else { break };
            let mut own = self.met.find(self.owners[point as usize] as usize);
            for &(next, _) in graph.around[point as usize].iter().filter(|&&it| wall(graph, it, assignment).is_none()) {
                if self.flood.add(next) {
                    self.owners[next as usize] = own as u32;
                    self.waiting[own] += 1;
                    continue;
                }
                let other = self.met.find(self.owners[next as usize] as usize);
                if self.met.union(own, other) {
                    let both = self.waiting[own] + self.waiting[other];
                    own = self.met.find(own);
                    self.waiting[own] = both;
                    running -= 1;
                }
            }
            self.waiting[own] -= 1;
            if self.waiting[own] == 0 {
                closed.push(own);
                running -= 1;
            }
        }
        closed
    }
}
