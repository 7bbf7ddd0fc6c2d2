//! Spares the tour of a large graph where a short search shows that it is still one piece: all that lay beside the
//! lost edges and points can still reach each other (after Even and Shiloach, "An On-Line Edge-Deletion Problem", 1981).
//!
//! No contradiction is missed so, but new articulation points wait for the next tour.

use std::sync::Arc;

use super::PartialAssignment;
use crate::encode::domains::{Lit, LitGraph};
use crate::util::Lists;

/// The search gives up after this many points for each that it must reach.
const REACH: usize = 32;

#[derive(Clone)]
pub struct NearbyCheck<'n> {
    graph: &'n LitGraph,
    /// For each literal, the edges that it takes away, by their ends, and the points, by themselves twice.
    losses: Arc<Lists<[u32; 2]>>,
    /// The lengths of the trail at which all that is possible was first and last known to be one piece.
    known: Option<[usize; 2]>,
    /// For each point: `stamp` if it is to be reached, and one more once it is.
    marks: Vec<u64>,
    stamp: u64,
    queue: Vec<u32>,
}

impl<'n> NearbyCheck<'n> {
    pub fn new(graph: &'n LitGraph, literals: usize) -> Self {
        let points = graph.points.iter().zip(0..).map(|(&lit, point)| ([point; 2], lit));
        let losses = graph.edges.iter().copied().chain(points).map(|(ends, lit)| ((!lit).index(), ends));
        let losses = Arc::new(Lists::grouped(literals, losses));
        Self { graph, losses, known: None, marks: vec![0; graph.points.len()], stamp: 0, queue: Vec::new() }
    }

    /// A tour has passed, and the rule is binding.
    pub fn after_tour(&mut self, assignment: &impl PartialAssignment, trail: usize) {
        // Until some point is present, any piece might be the one.
        if self.known.is_some() || self.graph.points.iter().any(|&point| assignment.is_true(point)) {
            self.known = Some([self.known.map_or(trail, |[first, _]| first), trail]);
        }
    }

    /// The trail is cut back to where it was at a fixed point.
    pub fn back_up(&mut self, trail: usize) {
        self.known = self.known.filter(|&[first, _]| first <= trail).map(|[first, last]| [first, last.min(trail)]);
    }

    /// Whether the graph is seen to be one piece still, and the work that this took.
    pub fn holds(&mut self, assignment: &impl PartialAssignment, trail: &[Lit]) -> (bool, u64) {
        let Self { graph, losses, known: Some([_, last]), marks, stamp, queue } = self else { return (false, 0) };
        let is_possible = |point: u32| !assignment.is_false(graph.points[point as usize]);
        let around = |point: u32| {
            let open = graph.around[point as usize].iter().filter(|(_, edge)| !assignment.is_false(*edge));
            open.map(|&(next, _)| next).filter(|&next| is_possible(next))
        };
        *stamp += 2;
        queue.clear();
        let mut wanted = 0;
        for &[a, b] in trail[*last..].iter().flat_map(|lit| &losses[lit.index()]) {
            let beside = (a == b).then(|| around(a)).into_iter().flatten();
            for point in [a, b].into_iter().filter(|&end| is_possible(end)).chain(beside) {
                wanted += usize::from(std::mem::replace(&mut marks[point as usize], *stamp) != *stamp);
                queue.extend(queue.is_empty().then_some(point));
            }
        }
        let (most, mut next) = (REACH * wanted, 0);
        if let Some(&start) = queue.first() {
            (marks[start as usize], wanted) = (*stamp + 1, wanted - 1);
        }
        while let Some(&point) = queue.get(next).filter(|_| wanted > 0 && next < most) {
            for other in around(point) {
                let mark = std::mem::replace(&mut marks[other as usize], *stamp + 1);
                wanted -= usize::from(mark == *stamp);
                queue.extend((mark <= *stamp).then_some(other));
            }
            next += 1;
        }
        if wanted == 0 {
            *last = trail.len();
        }
        (wanted == 0, 4 * queue.len() as u64)
    }
}
