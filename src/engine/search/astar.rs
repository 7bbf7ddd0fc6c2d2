//! A*: always expands the state with the least cost so far plus estimate. With no estimate it is Dijkstra's search.

use std::collections::BTreeMap;

use super::table::StateTable;
use super::{CostMap, Found, Search, Want, add_cost};
use crate::control::Halt;
use crate::encode::packed::{Estimate, Successors};

struct Node {
    g: u64,
    /// `DEAD_END` if no goal can be reached.
    h: u64,
    parent: u32,
    /// How often the estimate had improved when `h` was taken.
    edition: u8,
    is_open: bool,
}

const DEAD_END: u64 = u64::MAX;

/// Buckets by f and then h, so that of equals the state nearest a goal comes first, and of those the newest.
#[derive(Default)]
struct OpenList {
    buckets: BTreeMap<(u64, u64), Vec<u32>>,
    /// States, not entries: one that is reached more cheaply leaves a stale entry behind.
    len: usize,
}

impl OpenList {
    fn push(&mut self, number: usize, node: &mut Node) {
        if node.h != DEAD_END {
            self.len += usize::from(!node.is_open);
            node.is_open = true;
            self.buckets.entry((node.g.saturating_add(node.h), node.h)).or_default().push(number as u32);
        }
    }

    /// The best state and its f.
    fn pop(&mut self, nodes: &mut [Node]) -> Option<(usize, u64)> {
        loop {
            let mut bucket = self.buckets.first_entry()?;
            let f = bucket.key().0;
            let Some(number) = bucket.get_mut().pop() else {
                bucket.remove();
                continue;
            };
            let node = &mut nodes[number as usize];
            if node.is_open && node.g.saturating_add(node.h) == f {
                node.is_open = false;
                self.len -= 1;
                return Some((number as usize, f));
            }
        }
    }
}

struct Tree {
    table: StateTable,
    nodes: Vec<Node>,
}

impl CostMap for Tree {
    fn state_count(&self) -> usize {
        self.nodes.len()
    }

    fn find(&self, state: &[u64]) -> Option<(usize, u64)> {
        self.table.find(state).map(|number| (number, self.nodes[number].g))
    }
}

pub fn run(search: &mut Search, estimate: &mut dyn Estimate, want: Want) -> Result<Found, Halt> {
    let (control, mut walker) = (search.control, search.walker());
    let mut state = walker.start();
    let (mut table, mut open) = (StateTable::new(state.len()), OpenList::default());
    table.reserve(1, control)?;
    table.insert(&state);
    let h = estimate.of(&state)?.unwrap_or(DEAD_END);
    let mut nodes = vec![Node { g: 0, h, parent: 0, edition: 0, is_open: false }];
    open.push(0, &mut nodes[0]);

    let mut successors = Successors::default();
    let (mut edition, mut cheapest) = (0, None);
    while let Some((number, f)) = open.pop(&mut nodes).filter(|&(_, f)| cheapest.is_none_or(|cost| f <= cost)) {
        state.copy_from_slice(table.state(number));
        let node = &mut nodes[number];
        if node.edition != edition {
            node.edition = edition;
            let h = estimate.of(&state)?.unwrap_or(DEAD_END);
            if h > node.h {
                node.h = h;
                open.push(number, node);
                continue;
            }
        }
        let (g, h) = (node.g, node.h);
        search.floor = search.floor.max(f);
        control.trace(|| {
            let (shown, closed) = (search.packed.describe(&state), search.expanded);
            format!("expand {shown}  g = {g}  h = {h}  f = {f}  open {}  closed {closed}", open.len)
        });
        if walker.is_goal(&state) {
            if want == Want::One {
                let back = std::iter::successors(Some(number), |&at| Some(nodes[at].parent as usize));
                let way: Vec<usize> = back.take_while(|&at| at != 0).collect();
                return Ok(Found::One(search.route_through(way.iter().rev().map(|&at| table.state(at)))?));
            }
            cheapest = Some(g);
        }
        search.tick(|| format!("f = {f}"))?;
        edition += u8::from(estimate.improve(search.expanded)?);

        successors.clear();
        walker.expand(&state, &mut successors)?;
        table.reserve(successors.steps.len(), control)?;
        table.touch(successors.states.chunks_exact(state.len()), |number| nodes[number].g);
        for (step, next) in successors.iter(state.len()) {
            let (g, parent) = (add_cost(g, step)?, number as u32);
            let (child, is_new) = table.insert(next);
            if is_new {
                nodes.push(Node { g, h: estimate.of(next)?.unwrap_or(DEAD_END), parent, edition, is_open: false });
            } else if g < nodes[child].g {
                (nodes[child].g, nodes[child].parent) = (g, parent);
            } else {
                continue;
            }
            open.push(child, &mut nodes[child]);
        }
    }
    Ok(cheapest.map_or(Found::Nothing, |cost| Found::All(cost, Box::new(Tree { table, nodes }))))
}
