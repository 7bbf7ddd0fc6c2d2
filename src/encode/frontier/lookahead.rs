//! Forward checking in a sweep: which values an automaton's state still allows each later variable.

use std::rc::Rc;

use itertools::Itertools;

use super::diagrams::{Diagrams, FALSE, NodeId};
use super::stage::ForwardCheck;

/// How many variables ahead a state looks.
const HORIZON: usize = 24;
/// A larger automaton is left out, since a check holds a mask for each state.
const MOST_STATES: usize = 64;
const ANYTHING: u64 = u64::MAX;

/// The turns at which some value is ruled out, in order, each with a mask of the values that are not.
type Demands = Rc<[(u32, u64)]>;

#[derive(Default)]
pub struct Lookahead {
    /// For each node.
    known: Vec<Option<Demands>>,
}

impl Lookahead {
    /// The checks that can fail now that the `changed` lanes have moved. `lanes` holds each lane's new states.
    pub fn checks(&mut self, diagrams: &Diagrams, lanes: &[&[NodeId]], changed: &[usize]) -> Vec<ForwardCheck> {
        if lanes.len() < 2 {
            return Vec::new();
        }
        let mut turns = Vec::new();
        for &node in changed.iter().map(|&lane| lanes[lane]).filter(|it| it.len() <= MOST_STATES).flatten() {
            turns.extend(self.demands(diagrams, node).iter().map(|demand| demand.0));
        }
        turns.sort_unstable();
        turns.dedup();
        let mut checks = vec![ForwardCheck::new(); turns.len()];
        for (lane, states) in lanes.iter().enumerate().filter(|(_, it)| !turns.is_empty() && it.len() <= MOST_STATES) {
            for (state, &node) in states.iter().enumerate() {
                for &(turn, mask) in self.demands(diagrams, node).iter() {
                    let Ok(at) = turns.binary_search(&turn) else { continue };
                    if checks[at].last().is_none_or(|part| part.0 != lane) {
                        checks[at].push((lane, vec![ANYTHING; states.len()].into()));
                    }
                    checks[at].last_mut().into_iter().for_each(|part| part.1[state] = mask);
                }
            }
        }
        let can_fail =
            |check: &ForwardCheck| check.iter().flat_map(|part| &part.1).fold(ANYTHING, |all, it| all & it) == 0;
        checks.into_iter().filter(|check| check.len() > 1 && can_fail(check)).unique().collect()
    }

    fn demands(&mut self, diagrams: &Diagrams, node: NodeId) -> Demands {
        self.known.resize(self.known.len().max(node as usize + 1), None);
        if let Some(demands) = &self.known[node as usize] {
            return demands.clone();
        }
        let children = diagrams.children(node);
        let alive = || children.iter().enumerate().filter(|&(_, &child)| child != FALSE);
        let mut demands = Vec::new();
        if alive().count() < children.len() && children.len() <= 64 {
            demands.push((diagrams.turn(node), alive().fold(0, |mask, (option, _)| mask | 1 << option)));
        }
        let mut below = alive().map(|(_, &child)| child).dedup().map(|child| self.demands(diagrams, child));
        let mut shared = below.next().map_or(Vec::new(), |first| first.to_vec());
        for other in below {
            shared.retain_mut(|(turn, mask)| {
                other.binary_search_by_key(turn, |demand| demand.0).map(|at| *mask |= other[at].1).is_ok()
            });
        }
        demands.extend(shared.into_iter().take(HORIZON));
        self.known[node as usize].insert(demands.into()).clone()
    }
}
