//! A graph whose points and edges are literals.

use super::Lit;
use crate::util::Lists;

#[derive(Clone)]
pub struct LitGraph {
    pub points: Vec<Lit>,
    /// An edge counts only while both its ends do. No two join the same ends.
    pub edges: Vec<([u32; 2], Lit)>,
    /// For each point, its neighbours and the edges to them.
    pub around: Lists<(u32, Lit)>,
}

impl LitGraph {
    pub fn new(points: Vec<Lit>, mut edges: Vec<([u32; 2], Lit)>) -> Self {
        edges.retain(|&(ends, lit)| lit != Lit::FALSE && ends.iter().all(|&end| points[end as usize] != Lit::FALSE));
        let both_ways = edges.iter().flat_map(|&([a, b], lit)| [(a as usize, (b, lit)), (b as usize, (a, lit))]);
        Self { around: Lists::grouped(points.len(), both_ways), points, edges }
    }

    /// Each edge is an arrow, which only its first end has around it. Every point is present.
    pub fn directed(points: usize, mut edges: Vec<([u32; 2], Lit)>) -> Self {
        edges.retain(|&(_, lit)| lit != Lit::FALSE);
        let around = Lists::grouped(points, edges.iter().map(|&([tail, head], lit)| (tail as usize, (head, lit))));
        Self { around, points: vec![Lit::TRUE; points], edges }
    }

    pub fn size(&self) -> usize {
        self.points.len() + 2 * self.edges.len()
    }

    pub fn edge_lits(&self) -> impl Iterator<Item = Lit> {
        self.edges.iter().map(|&(_, lit)| lit)
    }

    pub fn edges_at(&self, point: usize) -> Vec<Lit> {
        self.around[point].iter().map(|&(_, lit)| lit).collect()
    }

    /// The points' literals and their negations.
    pub fn either_way(&self) -> impl Iterator<Item = Lit> {
        self.points.iter().flat_map(|&lit| [lit, !lit])
    }
}
