//! Lemmas from the Jordan curve theorem, on the faces of a planar graph. Short clauses then say what connectivity alone
//! takes very long to show.

use ahash::AHashMap;
use itertools::Itertools;

use super::{Lit, Lowering};
use crate::analysis::planarity::Faces;
use crate::encode::domains::LitGraph;
use crate::model::{Expr, Graph, Node, Shape};
use crate::technique::Technique;

/// Only so many connected sets are compared, each with each.
const MOST_SETS: usize = 8;

impl Lowering<'_> {
    /// A closed line has an inside and an outside, and is drawn just between faces on different sides. Adds nothing and
    /// gives `false` unless the graph is planar.
    pub(super) fn colour_faces(&mut self, graph: &LitGraph) -> bool {
        let Some(faces) = Faces::of(graph.points.len(), &graph.edges.iter().map(|edge| edge.0).collect_vec()) else {
            return false;
        };
        let side = |&is_outside: &bool| if is_outside { Lit::FALSE } else { self.network.fresh() };
        let sides = faces.is_outside.iter().map(side).collect_vec();
        for (drawn, beside) in graph.edge_lits().zip(faces.beside) {
            let [a, b] = beside.map(|face| sides[face]);
            for (a_side, b_side) in [false, true].into_iter().cartesian_product([false, true]) {
                self.network.clause([a ^ a_side, b ^ b_side, drawn ^ (a_side == b_side)]);
            }
        }
        true
    }

    /// Two connected sets with no point in common do not cross. So they never alternate on the way round a face: on
    /// squares there is no checkerboard, and each has one stretch of the rim.
    pub(super) fn forbid_crossings(&mut self, required: &[Expr]) {
        let exprs = self.exprs;
        let connected = |&rule: &Expr| match exprs[rule] {
            Node::Shape(graph, Shape::Connected) => Some(exprs.as_graph(graph)),
            _ => None,
        };
        for [one, other] in required.iter().filter_map(connected).take(MOST_SETS).array_combinations() {
            let Some((points, faces)) = self.control.attempt(Technique::NoCrossing, || self.overlay(one, other)) else {
                continue;
            };
            for rim in faces.rims.iter().filter(|rim| rim.len() >= 4) {
                let rim = rim.iter().map(|&point| points[point as usize].map(|it| self.literal(it))).collect_vec();
                (0..2).for_each(|first| self.forbid_alternation(&rim, first));
            }
        }
    }

    /// Both graphs as one, in which two points are the same if they are never present together. Gives for each point
    /// when it is in the one set and in the other, and the faces; `None` if they share nothing, or it is not planar.
    fn overlay(&self, one: &Graph, other: &Graph) -> Option<(Vec<[Expr; 2]>, Faces)> {
        let exprs = self.exprs;
        let subject =
            |truth: Expr| exprs.sole_var(truth).ok_or(exprs.known_negation(truth).unwrap_or(truth).min(truth));
        let exclude = |a: Expr, b: Expr| match exprs.sole_var(a) {
            Some(var) => {
                (0..exprs.domain_size(var)).all(|it| [a, b].iter().any(|&x| exprs.value_when(&exprs[x], it) == 0))
            }
            None => a != b,
        };
        let variable = one.points.iter().zip(0..).filter(|&(&truth, _)| truth > Expr::TRUE);
        let mut unmatched: AHashMap<_, u32> = variable.map(|(&truth, point)| (subject(truth), point)).collect();
        let mut points = one.points.iter().map(|&truth| [truth, Expr::FALSE]).collect_vec();
        let place = |&truth: &Expr| {
            let twin = unmatched.remove(&subject(truth)).filter(|&twin| exclude(one.points[twin as usize], truth));
            points.extend(twin.is_none().then_some([Expr::FALSE; 2]));
            let place = twin.unwrap_or(points.len() as u32 - 1);
            points[place as usize][1] = truth;
            place
        };
        let places = other.points.iter().map(place).collect_vec();
        (points.len() < one.points.len() + other.points.len()).then_some(())?;
        let moved = other.edges.iter().map(|edge| edge.ends.map(|end| places[end as usize]));
        let edges = one.edges.iter().map(|edge| edge.ends).chain(moved).map(|[a, b]| [a.min(b), a.max(b)]);
        let faces = Faces::of(points.len(), &edges.sorted_unstable().dedup().collect_vec())?;
        Some((points, faces))
    }

    /// No four of the points, in order, belong to the set `first`, the other, the first and the other.
    fn forbid_alternation(&mut self, rim: &[[Lit; 2]], first: usize) {
        if rim.len() == 4 {
            return self.network.clause(rim.iter().zip(first..).map(|(point, turn)| !point[turn % 2]));
        }
        // Whether one, two and three of them have been met.
        let mut met = [Lit::FALSE; 3];
        for point in rim {
            self.network.clause([!met[2], !point[1 - first]]);
            for stage in (0..3usize).rev() {
                let is_next = stage.checked_sub(1).map_or(Lit::TRUE, |earlier| met[earlier]);
                let is_met_here = self.network.both(is_next, point[(first + stage) % 2]);
                met[stage] = self.network.any([met[stage], is_met_here]);
            }
        }
    }
}
