//! What a search tells of each state, for `--trace` and `--svg-search`.

use ahash::AHashMap;

use super::{DEAD_END, Priority, Search, StateSpace};
use crate::control::Stop;
use crate::encode::packed::Step;
use crate::model::{Fate, SearchTree, TreeNode};

/// A larger tree could not be read.
const MOST_NODES: usize = 300;

#[derive(Default)]
pub struct TreeRecorder {
    pub tree: SearchTree,
    /// The node of the cheapest way to each state.
    nodes: AHashMap<Box<[u64]>, usize>,
    current: usize,
}

/// A state, what it has cost, and its estimate.
#[derive(Clone, Copy)]
pub struct Seen<'s> {
    pub state: &'s [u64],
    pub g: u64,
    pub h: u64,
}

impl Seen<'_> {
    fn h_and_f(self, priority: Priority) -> Option<(u64, u64)> {
        (self.h != DEAD_END).then(|| (self.h, priority.of(self.g, self.h)))
    }

    fn figures(self, priority: Priority) -> String {
        let rest = self.h_and_f(priority).map(|(h, f)| format!("  h = {h}  f = {f}"));
        format!("g = {}{}", self.g, rest.unwrap_or_default())
    }
}

impl<S: StateSpace> Search<'_, S> {
    /// The successors that are told of next are this state's. It ends a search whose tree is full.
    #[inline]
    pub(super) fn tell_expansion(&mut self, seen: Seen, more: impl FnOnce() -> String) -> Result<(), Stop> {
        if !self.is_watched {
            return Ok(());
        }
        let (state, priority) = (self.space.describe(seen.state), self.priority);
        self.control.trace(|| format!("expand {state}  {}{}", seen.figures(priority), more()));
        let Some(TreeRecorder { tree, nodes, current }) = &mut self.recorder else { return Ok(()) };
        if tree.nodes.len() >= MOST_NODES {
            tree.is_cut = true;
            return Err(Stop::Interrupted);
        }
        if tree.nodes.is_empty() {
            tree.nodes.push(TreeNode { origin: None, state, g: 0, h_and_f: None, fate: Fate::New, turn: None });
        }
        (*current, tree.expanded) = (nodes.get(seen.state).copied().unwrap_or(0), tree.expanded + 1);
        let node = &mut tree.nodes[*current];
        (node.h_and_f, node.turn) = (seen.h_and_f(priority), node.turn.or(Some(tree.expanded)));
        Ok(())
    }

    #[inline]
    pub(super) fn tell_successor(&mut self, step: Step, seen: Seen, fate: Fate) {
        if !self.is_watched {
            return;
        }
        let (state, call) = (self.space.describe(seen.state), self.space.call(step.operator));
        let figures = if fate == Fate::Known { format!("g = {}", seen.g) } else { seen.figures(self.priority) };
        self.control.trace(|| format!("  {call} -> {state}  {figures}: {}", fate.text()));
        if let Some(TreeRecorder { tree, nodes, current }) = self.recorder.as_mut().filter(|_| fate != Fate::Known) {
            if tree.nodes.len() >= 2 * MOST_NODES {
                return tree.is_cut = true;
            }
            nodes.insert(seen.state.into(), tree.nodes.len());
            let (origin, h_and_f) = (Some((*current, step.operator)), seen.h_and_f(self.priority));
            tree.nodes.push(TreeNode { origin, state, g: seen.g, h_and_f, fate, turn: None });
        }
    }

    /// A depth-first search has come back to this state.
    #[inline]
    pub(super) fn tell_return(&mut self, state: &[u64]) {
        if let Some(TreeRecorder { nodes, current, .. }) = &mut self.recorder {
            *current = nodes.get(state).copied().unwrap_or(0);
        }
    }

    /// The state that was expanded last is a goal.
    pub(super) fn tell_goal(&mut self) {
        if self.is_watched {
            self.control.trace(|| "  this is a goal".into());
        }
        if let Some(TreeRecorder { tree, current, .. }) = &mut self.recorder {
            tree.nodes[*current].fate = Fate::Goal;
        }
    }

    /// The search begins again from the start.
    pub(super) fn tell_restart(&mut self, stage: impl FnOnce() -> String) {
        if let Some(recorder) = &mut self.recorder {
            let tree = SearchTree { stage: Some(stage()), ..SearchTree::default() };
            *recorder = TreeRecorder { tree, ..TreeRecorder::default() };
        }
    }
}
