//! One depth-first pass from a board, for any moves.

use crate::engine::search::heuristics::permutation::{Lanes, MovePruning, NextMove, PermutationPuzzle, TokenBoard};

/// A state takes nanoseconds, so a thread looks only this often whether its part is still needed.
const STATES_PER_LOOK: u64 = 1 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Exhausted,
    Solved,
    Abandoned,
}

/// A board that is changed in place, and what the search from it has come to.
pub struct Descent<'a> {
    pub puzzle: &'a PermutationPuzzle,
    pub pruning: &'a MovePruning,
    pub board: TokenBoard,
    pub is_needless: &'a (dyn Fn() -> bool + Sync),
    pub expanded: u64,
    pub least_excess: u32,
    /// Once it is solved, the moves from the goal back.
    pub way_back: Vec<u16>,
}

impl Descent<'_> {
    /// Counts an expansion, and tells whether to give up.
    #[inline]
    pub fn tick(&mut self) -> bool {
        self.expanded += 1;
        self.expanded.is_multiple_of(STATES_PER_LOOK) && (self.is_needless)()
    }
}

/// The tables, in the form that suits some kind of moves.
pub trait Dive: Sync {
    /// Looks for a goal within `left` moves of a board that is none.
    fn dive(&self, descent: &mut Descent, context: u32, left: u32) -> Flow;
}

impl<const L: usize> Dive for Lanes<'_, L> {
    fn dive(&self, descent: &mut Descent, context: u32, left: u32) -> Flow {
        let gaps = descent.puzzle.gaps.as_ref().map_or(0, |gaps| gaps.count(&descent.board));
        let index = self.index(&descent.board);
        Diver { descent, lanes: self, children: Vec::new() }.descend(context, &index, gaps, left)
    }
}

/// A move, and what is known of the board that it leads to.
#[derive(Clone, Copy)]
struct Prefetched<const L: usize> {
    next: NextMove,
    index: [u32; L],
    gaps: u32,
    h: u32,
}

struct Diver<'d, 'a, const L: usize> {
    descent: &'d mut Descent<'a>,
    lanes: &'d Lanes<'d, L>,
    /// Those of each board on the path.
    children: Vec<Prefetched<L>>,
}

impl<const L: usize> Diver<'_, '_, L> {
    /// The board has `gaps`, and lies at `index` in the tables.
    fn descend(&mut self, context: u32, index: &[u32; L], gaps: u32, left: u32) -> Flow {
        if self.descent.tick() {
            return Flow::Abandoned;
        }
        let (first, puzzle) = (self.children.len(), self.descent.puzzle);
        self.list_children(context, index, gaps, left);
        for at in first..self.children.len() {
            let Prefetched { next, index, gaps, h } = self.children[at];
            let h = self.lanes.estimate(&index, h, left);
            if h >= left {
                self.descent.least_excess = self.descent.least_excess.min(h + 1 - left);
                continue;
            }
            puzzle.play(next.permutation, &mut self.descent.board);
            let is_goal = h == 0 && puzzle.is_goal(&self.descent.board);
            let flow = if is_goal { Flow::Solved } else { self.descend(next.context, &index, gaps, left - 1) };
            if flow != Flow::Exhausted {
                self.descent.way_back.push(next.permutation);
                return flow;
            }
            puzzle.undo(next.permutation, &mut self.descent.board);
        }
        self.children.truncate(first);
        Flow::Exhausted
    }

    /// All are looked up before any is judged, so that their cache misses overlap.
    #[inline(always)]
    fn list_children(&mut self, context: u32, index: &[u32; L], gaps_before: u32, left: u32) {
        let Descent { puzzle, pruning, board, least_excess, .. } = self.descent;
        let occupied = puzzle.occupied(board);
        for &next in pruning.next_moves(context) {
            let mut gaps = 0;
            if let Some(counter) = &puzzle.gaps {
                gaps = counter.after(gaps_before, next.permutation, board);
                if let Some(excess @ 1..) = (counter.moves(gaps) + 1).checked_sub(left) {
                    *least_excess = excess.min(*least_excess);
                    continue;
                }
            }
            let index = self.lanes.after(index, puzzle.carries(next.permutation, occupied), board);
            self.children.push(Prefetched { next, index, gaps, h: self.lanes.glance(&index) });
        }
    }
}
