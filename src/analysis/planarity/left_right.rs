//! A drawing without crossings, in linear time (Brandes, "The Left-Right Planarity Test", 2009).
//!
//! A depth-first search directs the edges. Each edge that leads back up its tree must pass left or right of it, and
//! two that overlap must take different sides. A *dart* is an edge at one of its ends: twice its number, plus the end.

use itertools::Itertools;

use crate::util::Lists;

const NONE: usize = usize::MAX;

/// Back edges that take one side, by the lowest and the highest. `same_side` leads from the highest to the others.
#[derive(Clone, Copy, PartialEq)]
struct Interval {
    low: usize,
    high: usize,
}

const EMPTY: Interval = Interval { low: NONE, high: NONE };

#[derive(Clone, Copy)]
struct Directed {
    /// The dart at its tail.
    dart: usize,
    /// The least height to which it leads back, and the next least.
    lows: [usize; 2],
    /// A back edge that leads to the least.
    lowest: usize,
    /// Its side is that of this edge, or else the right; unless it `is_flipped`.
    same_side: usize,
    is_flipped: bool,
}

struct Test<'a> {
    ends: &'a [[u32; 2]],
    edges: Vec<Directed>,
    /// For each point: its depth in the tree, the edge to it, and the edges from it.
    heights: Vec<usize>,
    parents: Vec<usize>,
    outgoing: Vec<Vec<usize>>,
    /// Pairs of intervals on different sides.
    conflicts: Vec<[Interval; 2]>,
}

/// For each dart, the next one round its point; `None` if the graph is not planar.
pub fn rotations(points: usize, ends: &[[u32; 2]]) -> Option<Vec<usize>> {
    (ends.len() <= 3 * points).then_some(())?;
    let darts = Lists::grouped(points, ends.as_flattened().iter().enumerate().map(|(dart, &end)| (end as usize, dart)));
    let blank = Directed { dart: NONE, lows: [0; 2], lowest: NONE, same_side: NONE, is_flipped: false };
    let (heights, parents, outgoing) = (vec![NONE; points], vec![NONE; points], vec![Vec::new(); points]);
    let mut test = Test { ends, edges: vec![blank; ends.len()], heights, parents, outgoing, conflicts: Vec::new() };
    let mut roots = Vec::new();
    for root in 0..points {
        if test.heights[root] == NONE {
            test.heights[root] = 0;
            test.direct(root, &darts);
            roots.push(root);
        }
    }
    test.sort_outgoing();
    roots.iter().try_for_each(|&root| test.constrain(root))?;
    (0..ends.len()).for_each(|edge| _ = test.settle_side(edge));
    test.sort_outgoing();
    let mut rings =
        Rings { links: (0..2 * ends.len()).map(|dart| [dart; 2]).collect(), sides: vec![[NONE; 2]; points] };
    for (&before, &after) in test.outgoing.iter().flat_map(|edges| edges.iter().tuple_windows()) {
        rings.insert(test.edges[after].dart, test.edges[before].dart);
    }
    roots.iter().for_each(|&root| test.embed(root, &mut rings));
    Some(rings.links.iter().map(|links| links[1]).collect())
}

/// The tree is as deep as the board is large.
fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 4 << 20, work)
}

impl Test<'_> {
    fn tail(&self, edge: usize) -> usize {
        self.ends.as_flattened()[self.edges[edge].dart] as usize
    }

    fn head(&self, edge: usize) -> usize {
        self.ends.as_flattened()[self.edges[edge].dart ^ 1] as usize
    }

    /// `NONE` for no edge.
    fn low(&self, edge: usize) -> usize {
        self.edges.get(edge).map_or(NONE, |edge| edge.lows[0])
    }

    fn direct(&mut self, point: usize, darts: &Lists<usize>) {
        let height = self.heights[point];
        for &dart in &darts[point] {
            let edge = dart / 2;
            if self.edges[edge].dart != NONE {
                continue;
            }
            (self.edges[edge].dart, self.edges[edge].lows) = (dart, [height; 2]);
            self.outgoing[point].push(edge);
            let next = self.head(edge);
            if self.heights[next] == NONE {
                (self.heights[next], self.parents[next]) = (height + 1, edge);
                deeper(|| self.direct(next, darts));
            } else {
                self.edges[edge].lows[0] = self.heights[next];
            }
            let own = self.edges[edge].lows;
            if let Some(Directed { lows, .. }) = self.edges.get_mut(self.parents[point]) {
                let least = own[0].min(lows[0]);
                let others = [own[0], lows[0]].into_iter().filter(|&low| low != least);
                *lows = [least, others.fold(own[1].min(lows[1]), usize::min)];
            }
        }
    }

    /// From the outermost to the innermost; once sides are settled, from left to right.
    fn sort_outgoing(&mut self) {
        for (outgoing, &height) in self.outgoing.iter_mut().zip(&self.heights) {
            outgoing.sort_by_key(|&edge| {
                let Directed { lows, is_flipped, .. } = self.edges[edge];
                let nesting = 2 * lows[0] as isize + isize::from(lows[1] < height);
                if is_flipped { -nesting } else { nesting }
            });
        }
    }

    fn constrain(&mut self, point: usize) -> Option<()> {
        let parent = self.parents[point];
        for at in 0..self.outgoing[point].len() {
            let (edge, bottom) = (self.outgoing[point][at], self.conflicts.len());
            if self.parents[self.head(edge)] == edge {
                deeper(|| self.constrain(self.head(edge)))?;
            } else {
                self.edges[edge].lowest = edge;
                self.conflicts.push([EMPTY, Interval { low: edge, high: edge }]);
            }
            match (self.low(edge) < self.heights[point], at) {
                (false, _) => {}
                (true, 0) => self.edges[parent].lowest = self.edges[edge].lowest,
                (true, _) => self.merge_conflicts(edge, parent, bottom)?,
            }
        }
        if parent != NONE {
            self.trim(self.tail(parent));
            if self.low(parent) < self.heights[self.tail(parent)] {
                let [left, right] = self.conflicts.last()?.map(|interval| interval.high);
                let is_left = left != NONE && (right == NONE || self.low(left) > self.low(right));
                self.edges[parent].same_side = if is_left { left } else { right };
            }
        }
        Some(())
    }

    /// The back edges of `edge` take one side, and those of its elder siblings that end higher take the other.
    fn merge_conflicts(&mut self, edge: usize, parent: usize, bottom: usize) -> Option<()> {
        let [mut left, mut right] = [EMPTY; 2];
        while self.conflicts.len() > bottom {
            let ([EMPTY, own] | [own, EMPTY]) = self.conflicts.pop()? else { return None };
            if self.low(own.low) > self.low(parent) {
                self.append(&mut right, own);
            } else {
                self.edges[own.low].same_side = self.edges[parent].lowest;
            }
        }
        let overlaps = |test: &Self, interval: Interval| interval != EMPTY && test.low(interval.high) > test.low(edge);
        while let Some(&[a, b]) = self.conflicts.last() {
            let (other, own) = match [a, b].map(|interval| overlaps(self, interval)) {
                [false, false] => break,
                [true, false] => (a, b),
                [false, true] => (b, a),
                [true, true] => return None,
            };
            self.conflicts.pop();
            self.append(&mut right, own);
            self.append(&mut left, other);
        }
        self.conflicts.extend(([left, right] != [EMPTY; 2]).then_some([left, right]));
        Some(())
    }

    fn append(&mut self, interval: &mut Interval, below: Interval) {
        if *interval == EMPTY {
            *interval = below;
        } else if below != EMPTY {
            self.edges[std::mem::replace(&mut interval.low, below.low)].same_side = below.high;
        }
    }

    /// Drops the back edges that end at this point.
    fn trim(&mut self, point: usize) {
        while let Some(mut pair) = self.conflicts.pop() {
            if self.low(pair[0].low).min(self.low(pair[1].low)) == self.heights[point] {
                self.edges.get_mut(pair[0].low).into_iter().for_each(|edge| edge.is_flipped = true);
                continue;
            }
            for side in 0..2 {
                while pair[side].high != NONE && self.head(pair[side].high) == point {
                    pair[side].high = self.edges[pair[side].high].same_side;
                }
                if pair[side].high == NONE && pair[side].low != NONE {
                    let last = &mut self.edges[std::mem::replace(&mut pair[side].low, NONE)];
                    (last.same_side, last.is_flipped) = (pair[1 - side].low, true);
                }
            }
            return self.conflicts.push(pair);
        }
    }

    /// Whether the edge is on the left.
    fn settle_side(&mut self, edge: usize) -> bool {
        let other = std::mem::replace(&mut self.edges[edge].same_side, NONE);
        if other != NONE {
            self.edges[edge].is_flipped ^= deeper(|| self.settle_side(other));
        }
        self.edges[edge].is_flipped
    }

    /// Puts the darts at the heads of edges among those at their tails.
    fn embed(&self, point: usize, rings: &mut Rings) {
        for &edge in &self.outgoing[point] {
            let (next, Directed { dart, is_flipped, .. }) = (self.head(edge), self.edges[edge]);
            if self.parents[next] == edge {
                self.outgoing[next].last().into_iter().for_each(|&last| rings.insert(dart ^ 1, self.edges[last].dart));
                rings.sides[point] = [dart; 2];
                deeper(|| self.embed(next, rings));
            } else if is_flipped {
                let leftmost = std::mem::replace(&mut rings.sides[next][0], dart ^ 1);
                rings.insert(dart ^ 1, rings.links[leftmost][0]);
            } else {
                rings.insert(dart ^ 1, rings.sides[next][1]);
            }
        }
    }
}

struct Rings {
    /// For each dart, the one before it and the one after it.
    links: Vec<[usize; 2]>,
    /// For each point, the darts beside which back edges come in from the left and from the right.
    sides: Vec<[usize; 2]>,
}

impl Rings {
    fn insert(&mut self, dart: usize, after: usize) {
        let next = std::mem::replace(&mut self.links[after][1], dart);
        (self.links[dart], self.links[next][0]) = ([after, next], dart);
    }
}
