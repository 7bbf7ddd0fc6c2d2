//! Best-first search: always expands the open state that is first by a `Priority`.
//!
//! A* (Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of Minimum Cost Paths", 1968) is one
//! setting of it. Weighted A* is Pohl's ("Heuristic Search Viewed as Path Finding in a Graph", 1970), and greedy search
//! Doran and Michie's ("Experiments with the Graph Traverser Program", 1966).

use std::collections::BTreeMap;

use super::heuristics::Heuristic;
use super::table::StateTable;
use super::{DEAD_END, Found, Search, Seen, StateSpace, Want, add_cost};
use crate::control::Halt;
use crate::encode::packed::Successors;
use crate::model::Fate;

/// The weights in f, of the cost so far and of the estimate. They are not both 0.
#[derive(Clone, Copy, Debug)]
pub struct Priority {
    pub g: u64,
    pub h: u64,
}

impl Priority {
    pub const A_STAR: Self = Self { g: 1, h: 1 };
    /// Dijkstra's search.
    pub const UNIFORM_COST: Self = Self { g: 1, h: 0 };
    pub const GREEDY: Self = Self { g: 0, h: 1 };

    pub fn weighted(weight: u64) -> Self {
        Self { g: 1, h: weight }
    }

    pub(super) fn of(self, g: u64, h: u64) -> u64 {
        g.saturating_mul(self.g).saturating_add(h.saturating_mul(self.h))
    }

    /// What a solution costs at least, if the heuristic is admissible and no open state has a lower f. Some state of
    /// a cheapest solution is always open, with a g + h of no more than that cost.
    fn lower_bound(self, f: u64) -> u64 {
        f.div_ceil(self.g.max(self.h))
    }
}

struct SearchNode {
    g: u64,
    /// `DEAD_END` if no goal can be reached.
    h: u64,
    parent: u32,
    /// How often the estimate had improved when `h` was taken.
    edition: u8,
    is_open: bool,
}

/// Buckets by f and then h, so that of equals the state nearest a goal comes first, and of those the newest.
/// Where f is h, the cheapest comes first.
struct OpenList {
    priority: Priority,
    buckets: BTreeMap<(u64, u64), Vec<u32>>,
    /// States, not entries: one that is reached more cheaply leaves a stale entry behind.
    len: usize,
}

impl OpenList {
    fn push(&mut self, number: usize, node: &mut SearchNode) {
        if node.h != DEAD_END {
            self.len += usize::from(!node.is_open);
            node.is_open = true;
            let tie = if self.priority.g == 0 { node.g } else { node.h };
            self.buckets.entry((self.priority.of(node.g, node.h), tie)).or_default().push(number as u32);
        }
    }

    /// The best state and its f.
    fn pop(&mut self, nodes: &mut [SearchNode]) -> Option<(usize, u64)> {
        loop {
            let mut bucket = self.buckets.first_entry()?;
            let f = bucket.key().0;
            let Some(number) = bucket.get_mut().pop() else {
                bucket.remove();
                continue;
            };
            let node = &mut nodes[number as usize];
            if node.is_open && self.priority.of(node.g, node.h) == f {
                node.is_open = false;
                self.len -= 1;
                return Some((number as usize, f));
            }
        }
    }
}

/// A search that can be paused.
pub struct BestFirst<S: StateSpace> {
    cursor: S::Cursor,
    table: StateTable,
    nodes: Vec<SearchNode>,
    open: OpenList,
    want: Want,
    edition: u8,
    cheapest: Option<u64>,
}

pub fn run(
    search: &mut Search<impl StateSpace>,
    heuristic: &mut dyn Heuristic,
    priority: Priority,
    want: Want,
) -> Result<Found, Halt> {
    let mut run = BestFirst::new(search, heuristic, priority, want)?;
    run.advance(search, heuristic, u64::MAX)?;
    Ok(run.cheapest.map_or(Found::Standing, |cost| {
        Found::All(cost, Box::new((run.table, run.nodes.into_iter().map(|node| node.g).collect())))
    }))
}

impl<S: StateSpace> BestFirst<S> {
    pub fn new(
        search: &mut Search<S>,
        heuristic: &mut dyn Heuristic,
        priority: Priority,
        want: Want,
    ) -> Result<Self, Halt> {
        let (cursor, start) = (search.space.cursor(false), search.space.start());
        let mut open = OpenList { priority, buckets: BTreeMap::new(), len: 0 };
        let h = heuristic.of(&start)?.unwrap_or(DEAD_END);
        if heuristic.is_admissible() {
            search.prove_at_least(h);
        }
        let mut nodes = vec![SearchNode { g: 0, h, parent: 0, edition: 0, is_open: false }];
        open.push(0, &mut nodes[0]);
        search.priority = priority;
        Ok(Self { cursor, table: StateTable::holding(&start), nodes, open, want, edition: 0, cheapest: None })
    }

    /// Goes on until the search has expanded `limit` states in all, and tells whether it has come to its end.
    pub fn advance(&mut self, search: &mut Search<S>, heuristic: &mut dyn Heuristic, limit: u64) -> Result<bool, Halt> {
        let (space, priority, is_admissible) = (search.space, self.open.priority, heuristic.is_admissible());
        let (mut state, mut successors) = (space.start(), Successors::default());
        while search.expanded < limit {
            let Some((number, f)) = self.open.pop(&mut self.nodes) else {
                // A greedy search does not pass a cheaper way on, so it may have judged a state too dear.
                if self.cheapest.is_none() && (priority.g > 0 || search.standing.best.is_none()) {
                    search.exhausted();
                }
                return Ok(true);
            };
            let bound = priority.lower_bound(f);
            if self.cheapest.is_some_and(|cost| bound > cost) {
                return Ok(true);
            }
            state.copy_from_slice(self.table.state(number));
            let node = &mut self.nodes[number];
            if node.edition != self.edition {
                node.edition = self.edition;
                let h = heuristic.of(&state)?.unwrap_or(DEAD_END);
                if h > node.h {
                    node.h = h;
                    self.open.push(number, node);
                    continue;
                }
            }
            let (g, h, open, closed) = (node.g, node.h, self.open.len, search.expanded);
            if is_admissible && (priority.g > 0 || search.standing.best.is_none()) {
                search.prove_at_least(bound);
            }
            search.tell_expansion(Seen { state: &state, g, h }, || format!("  open {open}  closed {closed}"))?;
            if space.is_goal(&mut self.cursor, &state) {
                search.tell_goal();
                if self.want == Want::One {
                    search.solved(search.route_to(&self.table, number, |at| self.nodes[at].parent, [])?);
                    return Ok(true);
                }
                self.cheapest = Some(g.min(self.cheapest.unwrap_or(g)));
            }
            search.tick(|| format!("f = {f}"))?;
            self.edition += u8::from(heuristic.improve(search.expanded)?);
            successors.clear();
            space.expand(&mut self.cursor, &state, &mut successors)?;
            self.admit(search, heuristic, number, &successors)?;
        }
        Ok(false)
    }

    fn admit(
        &mut self,
        search: &mut Search<S>,
        heuristic: &mut dyn Heuristic,
        parent: usize,
        successors: &Successors,
    ) -> Result<(), Halt> {
        let Self { table, nodes, open, .. } = self;
        let (words, before, parent) = (table.words(), nodes[parent].g, parent as u32);
        let (ceiling, trust) = (search.standing.ceiling(), u64::from(heuristic.is_admissible()));
        table.reserve(successors.steps.len(), search.control)?;
        table.touch(successors.states.chunks_exact(words), |number| nodes[number].g);
        for (step, state) in successors.iter(words) {
            let (g, (child, is_new)) = (add_cost(before, step)?, table.insert(state));
            if is_new {
                let h = heuristic.of(state)?.unwrap_or(DEAD_END);
                nodes.push(SearchNode { g: DEAD_END, h, parent, edition: self.edition, is_open: false });
            }
            let node = &mut nodes[child];
            let fate = match () {
                () if g >= node.g => Fate::Known,
                () if node.h == DEAD_END => Fate::DeadEnd,
                () if g + trust * node.h >= ceiling => Fate::TooDear,
                () if is_new => Fate::New,
                () => Fate::Cheaper,
            };
            search.tell_successor(step, Seen { state, g, h: node.h }, fate);
            if g < node.g {
                (node.g, node.parent) = (g, parent);
            }
            if fate == Fate::New || fate == Fate::Cheaper && open.priority.g > 0 {
                open.push(child, node);
            }
        }
        Ok(())
    }
}
