//! Orders from the constraint graph alone, in about linear time (Sloan, "An Algorithm for Profile and Wavefront
//! Reduction of Sparse Matrices", 1986, which refines that of Cuthill and McKee).
//!
//! The sweep goes from one end of the graph to the other, and takes next what brings the least onto its front.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::VarScope;
use crate::control::{Control, Stop};
use crate::model::VarId;
use crate::util::Lists;

/// How much a smaller front counts for, against a step towards the far end.
const FRONT_WEIGHTS: [i64; 2] = [2, 16];
/// The graph may have this many edges for each member of a group. The largest groups are left out to keep it so.
const DENSITY: usize = 16;
/// The variables that one rule adds share a step, if they are no more than this.
const MOST_IN_A_STEP: usize = 4;

/// Steps, each of one or more variables. Variables that no rule ties to others may be missing.
pub type Steps = Vec<Vec<VarId>>;

/// Some go from rule to rule, which suits variables on the edges of a graph; some from variable to variable.
pub fn orders(count: usize, scopes: &[VarScope], control: &Control) -> Result<Vec<Steps>, Stop> {
    let mut members = Lists::default();
    scopes.iter().for_each(|scope| members.push(scope.vars.iter().map(|var| var.0)));
    let pairs = || members.iter().zip(0..).flat_map(|(vars, scope)| vars.iter().map(move |&it| (it as usize, scope)));
    let largest = largest_kept(&members);
    let readers = Lists::grouped(count, pairs().filter(|&(_, scope)| members[scope as usize].len() <= largest));
    let (of_vars, of_scopes) = (neighbours(count, &members), neighbours(scopes.len(), &readers));
    let mut orders = Vec::new();
    for weight in FRONT_WEIGHTS {
        let mut is_taken = vec![false; count];
        let mut steps = Steps::new();
        for scope in number(&of_scopes, weight, control)?.into_iter().map(|scope| &scopes[scope as usize]) {
            let vars = scope.vars.iter().copied().filter(|_| scope.vars.len() <= largest);
            let new = vars.filter(|var| !std::mem::replace(&mut is_taken[var.index()], true)).collect_vec();
            steps.extend(new.chunks(if new.len() <= MOST_IN_A_STEP { MOST_IN_A_STEP } else { 1 }).map(<[_]>::to_vec));
        }
        orders.push(steps);
        orders.push(number(&of_vars, weight, control)?.into_iter().rev().map(|var| vec![VarId(var)]).collect());
    }
    Ok(orders)
}

fn largest_kept(groups: &Lists<u32>) -> usize {
    let mut room = DENSITY * groups.total();
    let sizes = groups.iter().map(<[_]>::len).sorted().dedup_with_count();
    let kept = sizes.take_while(|&(times, size)| room.checked_sub(times * size * size).map(|it| room = it).is_some());
    kept.last().map_or(0, |(_, size)| size)
}

/// For each vertex, itself and those that share a group with it.
fn neighbours(count: usize, groups: &Lists<u32>) -> Lists<u32> {
    let largest = largest_kept(groups);
    let kept = groups.iter().zip(0..).filter(|(group, _)| group.len() <= largest);
    let groups_of = Lists::grouped(count, kept.flat_map(|(all, at)| all.iter().map(move |&it| (it as usize, at))));
    let (mut graph, mut seen_from) = (Lists::default(), vec![u32::MAX; count]);
    for (own, vertex) in groups_of.iter().zip(0..) {
        let near = [vertex].into_iter().chain(own.iter().flat_map(|&group: &usize| &groups[group]).copied());
        graph.push(near.filter(|&other| std::mem::replace(&mut seen_from[other as usize], vertex) != vertex));
    }
    graph
}

/// Fills in the distances from `root` within its component. Gives the farthest vertex that has the fewest neighbours.
fn measure(graph: &Lists<u32>, root: u32, distances: &mut [u32]) -> (u32, Vec<u32>) {
    let mut met = vec![root];
    distances[root as usize] = 0;
    for next in 0.. {
        let Some(&vertex) = met.get(next) else { break };
        for &other in &graph[vertex as usize] {
            if distances[other as usize] == u32::MAX {
                distances[other as usize] = distances[vertex as usize] + 1;
                met.push(other);
            }
        }
    }
    let farthest = met.iter().min_by_key(|&&it| (Reverse(distances[it as usize]), graph[it as usize].len()));
    (farthest.copied().unwrap_or(root), met)
}

fn number(graph: &Lists<u32>, weight: i64, control: &Control) -> Result<Vec<u32>, Stop> {
    /// More searches for two ends that lie far apart seldom find better ones.
    const SEARCHES: usize = 3;
    let mut distances = vec![u32::MAX; graph.len()];
    // For each vertex, how many it would bring onto the front.
    let mut gains = graph.iter().map(|near| near.len() as i64).collect_vec();
    let (mut is_met, mut is_done) = (vec![false; graph.len()], vec![false; graph.len()]);
    let (mut order, mut arrivals) = (Vec::new(), 0..u64::MAX);
    let (mut changed, mut changed_by) = (Vec::new(), vec![usize::MAX; graph.len()]);
    for root in 0..graph.len() as u32 {
        if is_done[root as usize] {
            continue;
        }
        let (mut start, component) = measure(graph, root, &mut distances);
        for _ in 1..SEARCHES {
            component.iter().for_each(|&vertex| distances[vertex as usize] = u32::MAX);
            start = measure(graph, start, &mut distances).0;
        }
        let mut waiting = BinaryHeap::from([(0, Reverse(None), start as usize)]);
        while let Some((_, _, vertex)) = waiting.pop() {
            if std::mem::replace(&mut is_done[vertex], true) {
                continue;
            }
            control.check()?;
            order.push(vertex as u32);
            for &new in graph[vertex].iter().filter(|&&it| !std::mem::replace(&mut is_met[it as usize], true)) {
                for other in graph[new as usize].iter().map(|&it| it as usize).filter(|&it| !is_done[it]) {
                    gains[other] -= 1;
                    changed.extend((std::mem::replace(&mut changed_by[other], vertex) != vertex).then_some(other));
                }
            }
            let priority = |other: usize| i64::from(distances[other]) - weight * gains[other];
            waiting.extend(changed.drain(..).map(|other| (priority(other), Reverse(arrivals.next()), other)));
        }
    }
    Ok(order)
}
