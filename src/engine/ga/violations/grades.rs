//! How far the global truths are from holding. Each grade is 0 exactly when its truth holds.

use itertools::Itertools;

use crate::model::{Directed, Expr, Graph, Shape};
use crate::util::UnionFind;

/// How many of the numbers repeat an earlier one.
pub fn repeats(numbers: impl Iterator<Item = i64>) -> i64 {
    numbers.sorted_unstable().tuple_windows().filter(|(a, b)| a == b).count() as i64
}

/// The fewest truths that must change for the stretches of true to have these lengths, which fit the line.
pub fn flips_to_runs(line: impl Iterator<Item = i64>, lengths: &[u32]) -> i64 {
    let mut before = vec![0];
    line.for_each(|truth| before.push(before[before.len() - 1] + truth));
    let trues = before[before.len() - 1];
    let slack = before.len() - lengths.iter().map(|&length| length as usize + 1).sum::<usize>();
    // The most trues that the stretches so far can cover, if the last is pushed along by at most so much.
    let mut covered = vec![0; slack + 1];
    let mut earliest = 0;
    for &length in lengths {
        let mut most = 0;
        for (start, covered) in (earliest..).zip(&mut covered) {
            most = most.max(*covered + before[start + length as usize] - before[start]);
            *covered = most;
        }
        earliest += length as usize + 1;
    }
    trues + lengths.iter().map(|&length| i64::from(length)).sum::<i64>() - 2 * covered[slack]
}

/// A graph as it stands, with what is wrong with it counted.
#[derive(Clone, Default)]
pub struct GraphGrader {
    components: UnionFind,
    degrees: Vec<u32>,
    pieces: i64,
    cycles: i64,
}

impl GraphGrader {
    pub fn draw(&mut self, graph: &Graph, holds: impl Fn(Expr) -> bool) {
        self.components.reset(graph.points.len());
        self.degrees.splice(.., graph.points.iter().map(|_| 0));
        self.pieces = graph.points.iter().filter(|&&point| holds(point)).count() as i64;
        self.cycles = 0;
        for edge in graph.edges.iter().filter(|edge| holds(edge.present)) {
            if edge.ends.iter().all(|&end| holds(graph.points[end as usize])) {
                let were_apart = self.components.union(edge.ends[0] as usize, edge.ends[1] as usize);
                self.cycles += i64::from(!were_apart);
                self.pieces -= i64::from(were_apart);
                edge.ends.iter().for_each(|&end| self.degrees[end as usize] += 1);
            }
        }
    }

    /// It must have drawn `graph` with `holds`.
    pub fn flaws(&mut self, shape: Shape, graph: &Graph, holds: impl Fn(Expr) -> bool) -> i64 {
        let wrong_degrees = |ends: &[u32]| {
            let fits = |point, degree| if ends.contains(&point) { degree == 1 } else { matches!(degree, 0 | 2) };
            (0..).zip(&self.degrees).filter(|&(point, &degree)| !fits(point, degree)).count() as i64
        };
        match shape {
            Shape::Connected => (self.pieces - 1).max(0),
            Shape::Loop => {
                let bare_points = self.degrees.iter().filter(|&&degree| degree == 0).count() as i64;
                wrong_degrees(&[]) + (self.pieces - bare_points - 1).abs()
            }
            Shape::Path(a, b) => wrong_degrees(&[a, b]) + self.cycles,
            Shape::Acyclic => self.cycles,
            Shape::Reach(a, b) if a == b => (!holds(graph.points[a as usize])).into(),
            Shape::Directed(Directed::Acyclic) => graph.draw(holds).arrows_after_cycles() as i64,
            Shape::Directed(_) => (!graph.draw(holds).has(shape)).into(),
            Shape::Reach(a, b) => (self.components.find(a as usize) != self.components.find(b as usize)).into(),
        }
    }
}
