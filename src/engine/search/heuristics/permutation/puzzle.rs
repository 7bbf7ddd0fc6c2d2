//! Puzzles whose moves only permute tokens over a full board: sliding tiles, pancakes, twisty puzzles.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::gaps::Gaps;
use crate::analysis::symmetry::automorphisms;
use crate::control::Control;
use crate::engine::search::heuristics::pdb::abstraction::{
    ANYWHERE, AbstractMove, Abstraction, BLOCKED, Place, TokenKind,
};
use crate::technique::Technique;
use crate::util::{UnionFind, ones};

/// The token in each slot. Those beyond the last hold their own numbers.
///
/// A place where tokens can be turned has a slot for each turn, and all but one of those hold a filler.
pub type TokenBoard = [u8; PermutationPuzzle::MOST_SLOTS];

/// A permutation of the slots, which can be played whenever the pivot is in one slot, whoever else is where.
pub struct Permutation {
    /// The pivot's slot before and after; 0 if there is no pivot.
    pub pivot: [u8; 2],
    /// From and to, for each slot whose token moves.
    pub carries: Vec<(u8, u8)>,
    /// The same as a set of slots, and where each slot goes.
    moved: u64,
    pub targets: Vec<u8>,
    swaps: Vec<(u8, u8)>,
}

pub struct PermutationPuzzle {
    pub slots: usize,
    pub permutations: Vec<Permutation>,
    pub pivot: Option<u8>,
    /// For each token, the slot of each of its places.
    pub slots_of: Vec<Vec<u8>>,
    pub gaps: Option<Gaps>,
    /// For each case of the goal and each token, the slots where it may be.
    goals: Vec<Vec<u64>>,
}

/// What a move needs beside the pivot's slot: a certain kind in a certain slot.
type Subject = Option<(u8, usize)>;

impl PermutationPuzzle {
    /// A set of slots is one word.
    pub const MOST_SLOTS: usize = 64;

    pub fn of(abstraction: &Abstraction, control: &Control) -> Option<Self> {
        let kinds = abstraction.token_kinds();
        let all_claims = || abstraction.kinds.iter().flat_map(|kind| &kind.claims);
        if !abstraction.is_exact
            || all_claims().any(|own| own.len() != 1)
            || all_claims().flatten().unique().count() != kinds.len()
        {
            return None;
        }
        let keys = |kind: &TokenKind| kind.claims.iter().map(|own| own[0]).zip((0..kind.turns).cycle()).collect_vec();
        let all_keys = abstraction.kinds.iter().flat_map(keys).sorted().dedup().collect_vec();
        let slots = Some(all_keys.len()).filter(|&slots| slots <= Self::MOST_SLOTS)?;
        let slot = |key| all_keys.partition_point(|&other| other < key) as u8;
        let slots_of_kind =
            abstraction.kinds.iter().map(|kind| keys(kind).into_iter().map(slot).collect_vec()).collect_vec();

        let mut subjects = BTreeMap::<(u8, Vec<u8>), Vec<Subject>>::new();
        for step in &abstraction.moves {
            let (pivot, targets, subject) = read_move(abstraction, step, &slots_of_kind, slots)?;
            subjects.entry((pivot, targets)).or_default().push(subject);
        }
        let mut permutations = Vec::new();
        for ((pivot, targets), subjects) in subjects {
            let takes_anyone = |slot: u8| {
                let mut comers = (0..abstraction.kinds.len())
                    .filter(|&kind| Some(kind) != abstraction.pivot && slots_of_kind[kind].contains(&slot));
                comers.all(|kind| subjects.contains(&Some((slot, kind))))
            };
            if !subjects.iter().any(|subject| subject.is_none_or(|(slot, _)| takes_anyone(slot))) {
                return None;
            }
            let after = if abstraction.pivot.is_some() { targets[pivot as usize] } else { 0 };
            permutations.push(Permutation::new([pivot, after], targets));
        }
        let homes = |case: usize, kind: usize| {
            let places = abstraction.kinds[kind].goals[case].iter().positions(|&is_goal| is_goal);
            places.fold(0, |goal, place| goal | 1 << slots_of_kind[kind][place])
        };
        let goals = abstraction
            .goal_cases()
            .map(|case| kinds.iter().map(|&kind| homes(case, kind)).pad_using(slots, |_| u64::MAX).collect_vec());
        let goals = goals.filter(|homes| !homes.contains(&0)).collect_vec();
        (permutations.len() <= u16::MAX.into()).then(|| Self {
            slots,
            gaps: (abstraction.pivot.is_none() && slots == kinds.len() && control.allows(Technique::GapHeuristic))
                .then(|| Gaps::find(slots, &permutations, &goals))
                .flatten(),
            permutations,
            pivot: kinds.iter().position(|&kind| Some(kind) == abstraction.pivot).map(|token| token as u8),
            slots_of: kinds.iter().map(|&kind| slots_of_kind[kind].clone()).collect(),
            goals,
        })
    }

    pub fn board(&self, places: &[Place]) -> TokenBoard {
        let (mut board, mut empty) = (std::array::from_fn(|slot| slot as u8), u64::MAX >> (64 - self.slots));
        for (token, (slots, &place)) in (0..).zip(self.slots_of.iter().zip(places)) {
            board[slots[place as usize] as usize] = token;
            empty &= !(1 << slots[place as usize]);
        }
        ones(empty).zip(places.len() as u8..).for_each(|(slot, filler)| board[slot] = filler);
        board
    }

    /// 0 if there is no pivot.
    pub fn pivot_slot(&self, board: &TokenBoard) -> usize {
        board[..self.slots].iter().position(|&token| Some(token) == self.pivot).unwrap_or(0)
    }

    pub fn is_goal(&self, board: &TokenBoard) -> bool {
        self.goals.iter().any(|homes| (0..self.slots).all(|slot| homes[board[slot] as usize] >> slot & 1 == 1))
    }

    /// The slots that hold no filler, and perhaps those beyond the last.
    #[inline]
    pub fn occupied(&self, board: &TokenBoard) -> u64 {
        match self.slots_of.len() {
            tokens if tokens == self.slots => u64::MAX,
            tokens => {
                board[..self.slots].iter().rfold(0, |all, &token| all << 1 | u64::from(usize::from(token) < tokens))
            }
        }
    }

    /// From and to, for those of the slots that the permutation moves.
    #[inline]
    pub fn carries(&self, permutation: u16, slots: u64) -> impl Iterator<Item = (usize, usize)> {
        let Permutation { moved, targets, .. } = &self.permutations[permutation as usize];
        ones(moved & slots).map(|from| (from, targets[from].into()))
    }

    #[inline]
    pub fn play(&self, permutation: u16, board: &mut TokenBoard) {
        self.permutations[permutation as usize].swaps.iter().for_each(|&swap| exchange(board, swap));
    }

    #[inline]
    pub fn undo(&self, permutation: u16, board: &mut TokenBoard) {
        self.permutations[permutation as usize].swaps.iter().rev().for_each(|&swap| exchange(board, swap));
    }

    /// Whether the board is an odd permutation of the goal where the moves can only make even ones, or the reverse.
    ///
    /// The moves' signs must follow from where they take the pivot, as on a chessboard. It is tried on all the slots,
    /// and on each set of them that the moves keep to itself.
    pub fn has_wrong_parity(&self, board: &TokenBoard) -> bool {
        self.goals.iter().all(|homes| self.parity_parts(board, homes))
    }

    fn parity_parts(&self, board: &TokenBoard, homes: &[u64]) -> bool {
        let Some(goal) = sole_board(homes) else { return false };
        let mut joined = UnionFind::new(self.slots);
        self.all_carries().for_each(|(from, to)| _ = joined.union(from.into(), to.into()));
        let mut orbits = vec![0; self.slots];
        (0..self.slots).for_each(|slot| orbits[joined.find(slot)] |= 1_u64 << slot);
        let homeward = (0..self.slots).map(|slot| homes[board[slot] as usize].trailing_zeros() as u8).collect_vec();
        let homeward = Permutation::new([0; 2], homeward);
        orbits.into_iter().filter(|&orbit| orbit != 0).chain([u64::MAX]).unique().any(|slots| {
            let is_odd = |permutation: &Permutation| {
                permutation.swaps.iter().filter(|swap| slots >> swap.0 & 1 == 1).count() % 2 == 1
            };
            let mut colours = vec![None; self.slots];
            let mut open = vec![(self.pivot_slot(board), false)];
            while let Some((slot, colour)) = open.pop() {
                match colours[slot].replace(colour) {
                    Some(known) if known != colour => return false,
                    Some(_) => {}
                    None => {
                        let onward =
                            self.permutations.iter().filter(|permutation| permutation.pivot[0] as usize == slot);
                        open.extend(
                            onward.map(|permutation| (permutation.pivot[1] as usize, colour ^ is_odd(permutation))),
                        );
                    }
                }
            }
            colours[self.pivot_slot(&goal)] == Some(!is_odd(&homeward))
        })
    }

    /// Up to `most` maps of the slots that keep the moves, each with the renaming of tokens that then keeps the goal.
    /// A board is as far from the goal as its image, but the tables see the two differently.
    pub fn mirrors(&self, most: usize) -> Vec<(Vec<u8>, Vec<u8>)> {
        let [homes] = &self.goals[..] else { return Vec::new() };
        let Some(goal) = sole_board(homes) else { return Vec::new() };
        let mut arcs = vec![vec![0; self.slots]; self.slots];
        self.all_carries().for_each(|(from, to)| arcs[from as usize][to as usize] += 1);
        let images = |map: &[u8]| {
            let image = |permutation: &Permutation| {
                let carries = permutation.carries.iter().map(|&(from, to)| (map[from as usize], map[to as usize]));
                (self.pivot.map(|_| map[permutation.pivot[0] as usize]), carries.sorted().collect_vec())
            };
            self.permutations.iter().map(image).sorted().collect_vec()
        };
        let (own, fixed) = (images(&(0..self.slots as u8).collect_vec()), self.pivot.map(|_| self.pivot_slot(&goal)));
        let with_tokens = |slots: Vec<u8>| {
            let tokens = homes.iter().map(|home| goal[slots[home.trailing_zeros() as usize] as usize]).collect();
            (slots, tokens)
        };
        let found = automorphisms(&arcs, fixed, self.permutations.len() as u32);
        found.filter(|map| images(map) == own).take(most).map(with_tokens).collect()
    }

    fn all_carries(&self) -> impl Iterator<Item = (u8, u8)> {
        self.permutations.iter().flat_map(|permutation| &permutation.carries).copied()
    }
}

/// The board that has each token in one of its homes, if each has only one.
fn sole_board(homes: &[u64]) -> Option<TokenBoard> {
    let mut board = [0; PermutationPuzzle::MOST_SLOTS];
    (0..).zip(homes).for_each(|(token, home)| board[home.trailing_zeros() as usize % 64] = token);
    (homes.iter().all(|home| home.is_power_of_two()) && homes.iter().all_unique()).then_some(board)
}

#[inline]
fn exchange(board: &mut TokenBoard, (a, b): (u8, u8)) {
    board.swap(a as usize % PermutationPuzzle::MOST_SLOTS, b as usize % PermutationPuzzle::MOST_SLOTS);
}

impl Permutation {
    fn new(pivot: [u8; 2], targets: Vec<u8>) -> Self {
        let carries = (0..).zip(targets.iter().copied()).filter(|(from, to)| from != to).collect_vec();
        let (mut swaps, mut unsorted) = (Vec::new(), targets.clone());
        for slot in 0..unsorted.len() {
            while unsorted[slot] as usize != slot {
                let to = unsorted[slot];
                swaps.push((slot as u8, to));
                unsorted.swap(slot, to as usize);
            }
        }
        Self { pivot, moved: carries.iter().map(|&(from, _)| 1 << from).sum(), carries, targets, swaps }
    }
}

/// A move as the pivot's slot, a permutation and a subject, if it asks for nothing more.
fn read_move(
    abstraction: &Abstraction,
    step: &AbstractMove,
    slots_of: &[Vec<u8>],
    slots: usize,
) -> Option<(u8, Vec<u8>, Subject)> {
    let pinned = |kind: usize| {
        let place = abstraction.transition(step, kind).iter().positions(|&to| to != BLOCKED).exactly_one().ok()?;
        Some((slots_of[kind][place], kind))
            .filter(|_| abstraction.kinds[kind].copies == 1 && abstraction.kinds[kind].turns == 1)
    };
    let pivot = if let Some(pivot) = abstraction.pivot { Some(pinned(pivot)?) } else { None };
    let subject = (0..abstraction.kinds.len()).filter(|&kind| Some(kind) != abstraction.pivot).find_map(pinned);
    let mut targets = vec![None; slots];
    for (kind, slots_of) in slots_of.iter().enumerate() {
        let pins = || pivot.iter().chain(&subject);
        for (&slot, &to) in slots_of.iter().zip(abstraction.transition(step, kind)) {
            if pins().any(|&pin| (pin.0 == slot) != (pin.1 == kind)) {
                continue;
            }
            let to = slots_of[Some(to).filter(|&to| to != BLOCKED && to != ANYWHERE)? as usize];
            if *targets[slot as usize].get_or_insert(to) != to {
                return None;
            }
        }
    }
    let targets: Vec<u8> = targets.into_iter().collect::<Option<_>>()?;
    targets.iter().all_unique().then(|| (pivot.map_or(0, |pin| pin.0), targets, subject))
}
