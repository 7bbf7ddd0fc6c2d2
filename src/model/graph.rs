//! Graphs whose points and edges are present or not as the variables decide.

use super::Expr;
use crate::util::UnionFind;

/// Points are numbered from 0. An edge counts only while it and both its ends are present.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    /// The truth under which each point is present. Only under `Connected`, `Reach` and a `Weighing` can one be absent.
    pub points: Box<[Expr]>,
    /// No two have the same ends.
    pub edges: Box<[Edge]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    /// The smaller end first. Under a `Directed` shape it is an arrow from the first to the second, which may be one.
    pub ends: [u32; 2],
    pub present: Expr,
}

/// A question about a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// The present points are one piece. True of none.
    Connected,
    /// The edges are one closed loop and nothing else. False of none.
    Loop,
    /// The edges are one simple path between these two different points, and nothing else.
    Path(u32, u32),
    /// The edges close no loop.
    Acyclic,
    /// These points are present and in one piece.
    Reach(u32, u32),
    Directed(Directed),
}

/// A question about arrows. Two points that it names differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Directed {
    Acyclic,
    Reach(u32, u32),
    /// One cycle and nothing else. False of none.
    Loop,
    Path(u32, u32),
}

/// A weight for each point of a graph, from which each connected part has its total.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Weighing {
    pub graph: Expr,
    pub combine: Combine,
    /// Never negative, so a total only grows with its part.
    pub weights: Box<[Expr]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Combine {
    Sum,
    Max,
}

impl Combine {
    #[inline]
    pub fn of(self, a: i64, b: i64) -> i64 {
        if self == Combine::Sum { a.wrapping_add(b) } else { a.max(b) }
    }
}

/// A graph once every truth in it is known.
pub struct DrawnGraph {
    present: Vec<bool>,
    component: Vec<u32>,
    degree: Vec<u32>,
    has_cycle: bool,
    edges: Vec<[u32; 2]>,
}

impl Graph {
    /// Every point is present.
    pub fn of_edges(points: usize, edges: impl IntoIterator<Item = Edge>) -> Self {
        Self { points: vec![Expr::TRUE; points].into(), edges: edges.into_iter().collect() }
    }

    /// For each point, the truths of the edges that end there.
    pub fn incident(&self) -> Vec<Vec<Expr>> {
        let mut incident = vec![Vec::new(); self.points.len()];
        for edge in &self.edges {
            edge.ends.iter().for_each(|&end| incident[end as usize].push(edge.present));
        }
        incident
    }

    pub fn draw(&self, mut holds: impl FnMut(Expr) -> bool) -> DrawnGraph {
        let present: Vec<bool> = self.points.iter().map(|&point| holds(point)).collect();
        let mut parts = UnionFind::new(present.len());
        let mut degree = vec![0; present.len()];
        let (mut has_cycle, mut edges) = (false, Vec::new());
        for edge in &self.edges {
            if edge.ends.iter().all(|&end| present[end as usize]) && holds(edge.present) {
                has_cycle |= !parts.union(edge.ends[0] as usize, edge.ends[1] as usize);
                edges.push(edge.ends);
                edge.ends.iter().for_each(|&end| degree[end as usize] += 1);
            }
        }
        let component = (0..present.len()).map(|point| parts.find(point) as u32).collect();
        DrawnGraph { present, component, degree, has_cycle, edges }
    }
}

impl DrawnGraph {
    pub fn has(&self, shape: Shape) -> bool {
        let points = || 0..self.present.len();
        let passes_through = |point: usize| matches!(self.degree[point], 0 | 2);
        match shape {
            Shape::Connected => self.is_one_piece(points().filter(|&point| self.present[point])),
            Shape::Loop => {
                self.has_cycle
                    && points().all(passes_through)
                    && self.is_one_piece(points().filter(|&point| self.degree[point] > 0))
            }
            Shape::Path(a, b) => {
                let is_end = |point: usize| [a, b].contains(&(point as u32));
                !self.has_cycle
                    && points().all(|point| if is_end(point) { self.degree[point] == 1 } else { passes_through(point) })
            }
            Shape::Acyclic => !self.has_cycle,
            Shape::Reach(a, b) => self.present[a as usize] && self.component[a as usize] == self.component[b as usize],
            Shape::Directed(Directed::Acyclic) => self.arrows_after_cycles() == 0,
            Shape::Directed(Directed::Reach(a, b)) => self.leads(a, b),
            Shape::Directed(Directed::Loop) => {
                self.edges.first().is_some_and(|&[start, _]| self.is_one_walk(start, start))
            }
            Shape::Directed(Directed::Path(a, b)) => self.is_one_walk(a, b),
        }
    }

    /// The same for all points of one part.
    pub fn part_of(&self, point: u32) -> u32 {
        self.component[point as usize]
    }

    /// For each point, the total of its part; 0 if it is absent.
    pub fn totals(&self, weighing: &Weighing, mut value: impl FnMut(Expr) -> i64) -> Vec<i64> {
        let mut totals = vec![0; self.present.len()];
        for (point, &weight) in weighing.weights.iter().enumerate().filter(|&(point, _)| self.present[point]) {
            let total = &mut totals[self.component[point] as usize];
            *total = weighing.combine.of(*total, value(weight));
        }
        self.component.iter().map(|&part| totals[part as usize]).collect()
    }

    fn successors(&self) -> Vec<Vec<u32>> {
        let mut successors = vec![Vec::new(); self.present.len()];
        self.edges.iter().for_each(|&[tail, head]| successors[tail as usize].push(head));
        successors
    }

    /// How many arrows lie on a cycle or behind one: those that a topological sort leaves over.
    pub fn arrows_after_cycles(&self) -> usize {
        let (successors, mut entering) = (self.successors(), vec![0; self.present.len()]);
        self.edges.iter().for_each(|&[_, head]| entering[head as usize] += 1);
        let mut sources: Vec<usize> = (0..entering.len()).filter(|&point| entering[point] == 0).collect();
        while let Some(source) = sources.pop() {
            for &head in &successors[source] {
                entering[head as usize] -= 1;
                sources.extend((entering[head as usize] == 0).then_some(head as usize));
            }
        }
        entering.into_iter().sum()
    }

    fn leads(&self, from: u32, to: u32) -> bool {
        let (mut successors, mut pending) = (self.successors(), vec![from]);
        while let Some(point) = pending.pop() {
            if point == to {
                return true;
            }
            pending.append(&mut successors[point as usize]);
        }
        false
    }

    /// Whether the one arrow out of each point leads on to `end`, and that uses them all.
    fn is_one_walk(&self, mut point: u32, end: u32) -> bool {
        let successors = self.successors();
        for used in 1..=self.edges.len() {
            let [next] = successors[point as usize][..] else { return false };
            if next == end {
                return used == self.edges.len();
            }
            point = next;
        }
        false
    }

    fn is_one_piece(&self, points: impl Iterator<Item = usize>) -> bool {
        itertools::Itertools::all_equal(&mut points.map(|point| self.component[point]))
    }
}
