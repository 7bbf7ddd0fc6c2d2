//! Breadth-first searches that cost only what they visit.

use super::PartialAssignment;
use crate::encode::domains::{Lit, LitGraph};

/// A series of searches. Each knows which points the earlier ones of its series came to.
#[derive(Clone, Default)]
pub struct Flood {
    /// The points of the current search, in order of discovery.
    pub points: Vec<u32>,
    /// For each point, the last search that came to it.
    stamps: Vec<u64>,
    current: u64,
    /// The searches after this one are of the series.
    series: u64,
    /// In the units of `Tree::work`.
    pub work: u64,
}

impl Flood {
    pub fn begin_series(&mut self, graph: &LitGraph) {
        self.stamps.resize(self.stamps.len().max(graph.points.len()), 0);
        self.series = self.current;
    }

    pub fn begin(&mut self) {
        self.current += 1;
        self.work += 5 * self.points.len() as u64;
        self.points.clear();
    }

    /// Whether the point is new to the current search.
    #[inline]
    pub fn add(&mut self, point: u32) -> bool {
        let is_new = std::mem::replace(&mut self.stamps[point as usize], self.current) != self.current;
        self.points.extend(is_new.then_some(point));
        is_new
    }

    #[inline]
    pub fn has(&self, point: u32) -> bool {
        self.stamps[point as usize] == self.current
    }

    #[inline]
    pub fn series_has(&self, point: u32) -> bool {
        self.stamps[point as usize] > self.series
    }

    /// Starts a search that takes the steps which `may_step` allows, until `is_enough` for a point. Gives whether it
    /// ran dry before that, and before it met an earlier one.
    #[inline]
    pub fn fill(
        &mut self,
        graph: &LitGraph,
        start: u32,
        may_step: impl Fn(u32, Lit) -> bool,
        mut is_enough: impl FnMut(u32) -> bool,
    ) -> bool {
        if self.series_has(start) {
            return false;
        }
        self.begin();
        self.add(start);
        let mut at = 0;
        while let Some(&point) = self.points.get(at) {
            if is_enough(point) {
                return false;
            }
            for &(next, edge) in &graph.around[point as usize] {
                if !self.has(next) && may_step(next, edge) {
                    if self.series_has(next) {
                        return false;
                    }
                    self.add(next);
                }
            }
            at += 1;
        }
        true
    }
}

/// The steps that lead out of a set of points, to a point and by an edge.
pub fn ways_out<'a>(
    graph: &'a LitGraph,
    points: &'a [u32],
    is_inside: impl Fn(u32) -> bool + Clone + 'a,
) -> impl Iterator<Item = (u32, Lit)> + Clone + 'a {
    points.iter().flat_map(|&point| &graph.around[point as usize]).copied().filter(move |way| !is_inside(way.0))
}

/// A false literal that closes the step, if it is closed.
#[inline]
pub fn wall(graph: &LitGraph, (next, edge): (u32, Lit), assignment: &impl PartialAssignment) -> Option<Lit> {
    [edge, graph.points[next as usize]].into_iter().find(|&lit| assignment.is_false(lit))
}

/// If the open ones among these steps all lead to one point, what must be true for one to be taken.
pub fn only_exit(
    graph: &LitGraph,
    ways: impl Iterator<Item = (u32, Lit)>,
    assignment: &impl PartialAssignment,
) -> Option<[Lit; 2]> {
    let mut exits = ways.filter(|&way| wall(graph, way, assignment).is_none());
    let Some((next, edge)) = exits.next() else { return Some([Lit::FALSE; 2]) };
    let edge = exits.try_fold(edge, |_, exit| (exit.0 == next).then_some(Lit::TRUE))?;
    Some([graph.points[next as usize], edge])
}
