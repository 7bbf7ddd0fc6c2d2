//! The gap heuristic (Helmert, "Landmark Heuristics for the Pancake Problem", 2010), for moves that carry whole runs of
//! slots.
//!
//! The slots are put in a row that the moves disturb little, and neighbours there are *linked*.
//! A *gap* is a link between two tokens that no goal has side by side. A move that cuts
//! only one or two links can close only as many gaps.

use itertools::Itertools;

use super::puzzle::{Permutation, PermutationPuzzle, TokenBoard};

/// With more, the tables do better.
const MOST_CUTS: usize = 3;

/// Two slots, the lesser first. The slot after the last is an anchor, which holds a token of its own for ever.
type SlotLink = (u8, u8);

pub struct Gaps {
    links: Vec<SlotLink>,
    /// For each token, those that some goal links it with.
    mates: [u64; PermutationPuzzle::MOST_SLOTS],
    /// For each permutation, the links that it cuts, each with two slots whose tokens it brings together.
    changes: Vec<Vec<[SlotLink; 2]>>,
    most_cuts: u32,
}

impl Gaps {
    /// `goals` has, for each case of the goal and each token, the slots where it may be.
    pub fn find(slots: usize, permutations: &[Permutation], goals: &[Vec<u64>]) -> Option<Self> {
        if !(3..PermutationPuzzle::MOST_SLOTS).contains(&slots) {
            return None;
        }
        let anchor = slots as u8;
        let rows = [Some((0..anchor).collect_vec()), row_of(slots, permutations)];
        let mut gaps =
            rows.iter().flatten().filter_map(|row| Self::along(row, permutations)).min_by_key(|it| it.most_cuts)?;
        for homes in goals {
            let homes = homes.iter().copied().chain([1 << anchor]).collect_vec();
            let tokens = |slot: u8| homes.iter().positions(move |homes| homes >> slot & 1 == 1);
            for (a, b) in gaps.links.iter().flat_map(|&(here, there)| tokens(here).cartesian_product(tokens(there))) {
                gaps.mates[a] |= 1 << b;
                gaps.mates[b] |= 1 << a;
            }
        }
        Some(gaps)
    }

    /// With the ends of the row linked as suits the moves best.
    fn along(row: &[u8], permutations: &[Permutation]) -> Option<Self> {
        let (first, last, anchor) = (row[0], row[row.len() - 1], row.len() as u8);
        let ends: [&[SlotLink]; 5] =
            [&[], &[(first, anchor)], &[(last, anchor)], &[(first, last)], &[(first, anchor), (last, anchor)]];
        let linkings = ends.into_iter().filter_map(|ends| {
            let links = row.iter().copied().tuple_windows().chain(ends.iter().copied());
            let links = links.map(|(a, b)| (a.min(b), a.max(b))).collect_vec();
            let few = |permutation| Some(changes(&links, permutation)).filter(|changes| changes.len() <= MOST_CUTS);
            let changes: Vec<_> = permutations.iter().map(few).collect::<Option<_>>()?;
            let most_cuts = changes.iter().map(Vec::len).max().filter(|&most| most > 0)? as u32;
            Some(Self { links, mates: [0; PermutationPuzzle::MOST_SLOTS], changes, most_cuts })
        });
        linkings.min_by_key(|gaps| (gaps.most_cuts, std::cmp::Reverse(gaps.links.len())))
    }

    pub fn count(&self, board: &TokenBoard) -> u32 {
        self.links.iter().map(|&link| self.gap(link, board)).sum()
    }

    /// How many gaps there are once the permutation is played on a board that has `count`.
    #[inline]
    pub fn after(&self, count: u32, permutation: u16, board: &TokenBoard) -> u32 {
        let change = |count, &[cut, joined]: &[SlotLink; 2]| count + self.gap(joined, board) - self.gap(cut, board);
        self.changes[permutation as usize].iter().fold(count, change)
    }

    /// The fewest moves that close so many gaps.
    #[inline]
    pub fn moves(&self, count: u32) -> u32 {
        count.div_ceil(self.most_cuts)
    }

    #[inline]
    fn gap(&self, (here, there): SlotLink, board: &TokenBoard) -> u32 {
        let [a, b] = [here, there].map(|slot| board[slot as usize % PermutationPuzzle::MOST_SLOTS]);
        (!self.mates[a as usize % PermutationPuzzle::MOST_SLOTS] >> b & 1) as u32
    }
}

/// The order in which some move sends all the slots round. Or else, from the stillest slot on, always the one that the
/// moves take along most often; which is then improved by 2-opt (Croes, 1958).
fn row_of(slots: usize, permutations: &[Permutation]) -> Option<Vec<u8>> {
    const MOST_WORK: usize = 1 << 24;
    let moves = permutations.iter().map(|permutation| &permutation.targets[..]).collect_vec();
    let cuts = |row: &[u8]| {
        let mut ranks = [0_u8; PermutationPuzzle::MOST_SLOTS];
        (0..).zip(row).for_each(|(rank, &slot)| ranks[slot as usize] = rank);
        let cuts = |targets: &&[u8]| {
            let ranks = row.iter().map(|&slot| ranks[targets[slot as usize] as usize]);
            ranks.tuple_windows().filter(|&(a, b): &(u8, u8)| a.abs_diff(b) != 1).count()
        };
        moves.iter().map(cuts).sum::<usize>()
    };
    let round = |targets: &&[u8]| {
        std::iter::successors(Some(0), |&slot| Some(targets[slot as usize])).take(slots).collect_vec()
    };
    if let Some(ring) = moves.iter().map(round).filter(|ring| ring.iter().all_unique()).min_by_key(|ring| cuts(ring)) {
        return Some(ring);
    }
    if slots.pow(3) * moves.len() > MOST_WORK {
        return None;
    }
    let is_moved = |targets: &&[u8], slot: Option<u8>| slot.is_some_and(|slot| targets[slot as usize] != slot);
    let (mut row, mut left) = (Vec::new(), (0..slots as u8).collect_vec());
    while !left.is_empty() {
        let partings = |&slot: &u8| {
            moves.iter().filter(|it| is_moved(it, Some(slot)) != is_moved(it, row.last().copied())).count()
        };
        row.push(left.remove(left.iter().map(partings).position_min()?));
    }
    let mut least = cuts(&row);
    loop {
        let before = least;
        for (first, last) in (0..slots).flat_map(|last| (0..last).map(move |first| (first, last))) {
            row[first..=last].reverse();
            match cuts(&row) {
                fewer if fewer < least => least = fewer,
                _ => row[first..=last].reverse(),
            }
        }
        if least == before {
            return Some(row);
        }
    }
}

fn changes(links: &[SlotLink], permutation: &Permutation) -> Vec<[SlotLink; 2]> {
    let mut sources: TokenBoard = std::array::from_fn(|slot| slot as u8);
    permutation.carries.iter().for_each(|&(from, to)| sources[to as usize] = from);
    let source = |&(here, there): &SlotLink| {
        let (a, b) = (sources[here as usize], sources[there as usize]);
        (a.min(b), a.max(b))
    };
    let linked = links.iter().map(source).collect_vec();
    let cut = links.iter().filter(|link| !linked.contains(link));
    cut.zip(linked.iter().filter(|pair| !links.contains(pair))).map(|(&cut, &joined)| [cut, joined]).collect()
}
