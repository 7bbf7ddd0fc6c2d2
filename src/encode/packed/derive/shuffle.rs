//! Puzzles whose moves only permute tokens over a full board: sliding tiles, pancakes, twisty puzzles.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::gaps::Gaps;
use super::sketch::{ANYWHERE, BLOCKED, Move, Place, Sketch};
use crate::control::Control;
use crate::technique::Technique;

/// The token in each slot. Those beyond the last hold their own numbers.
pub type Board = [u8; Shuffle::MOST_SLOTS];

/// A permutation of the slots, which can be played whenever the pivot is in one slot, whoever else is where.
pub struct Shape {
    /// The pivot's slot before and after; 0 if there is no pivot.
    pub pivot: [u8; 2],
    /// From and to, for each slot whose token moves.
    pub carries: Vec<(u8, u8)>,
    swaps: Vec<(u8, u8)>,
}

pub struct Shuffle {
    pub slots: usize,
    pub shapes: Vec<Shape>,
    pub pivot: Option<u8>,
    /// For each token, the slot of each of its places.
    pub slots_of: Vec<Vec<u8>>,
    pub gaps: Option<Gaps>,
    /// For each case of the goal and each token, the slots where it may be.
    goals: Vec<Vec<u64>>,
}

/// What a move needs beside the pivot's slot: a certain kind in a certain slot.
type Subject = Option<(u8, usize)>;

impl Shuffle {
    pub const MOST_SLOTS: usize = 64;

    pub fn of(sketch: &Sketch, control: &Control) -> Option<Self> {
        let kinds = sketch.token_kinds();
        let all_claims = || sketch.kinds.iter().flat_map(|kind| &kind.claims);
        let claims = all_claims().flatten().sorted().dedup().collect_vec();
        let slots = claims.len();
        if !sketch.is_exact
            || slots != kinds.len()
            || slots > Self::MOST_SLOTS
            || all_claims().any(|own| own.len() != 1)
        {
            return None;
        }
        let slot = |own: &super::sketch::Claims| claims.partition_point(|&&claim| claim < own[0]) as u8;
        let slots_of_kind = sketch.kinds.iter().map(|kind| kind.claims.iter().map(slot).collect_vec()).collect_vec();

        let mut subjects = BTreeMap::<(u8, Vec<u8>), Vec<Subject>>::new();
        for step in &sketch.moves {
            let (pivot, permutation, subject) = read_move(sketch, step, &slots_of_kind, slots)?;
            subjects.entry((pivot, permutation)).or_default().push(subject);
        }
        let mut shapes = Vec::new();
        for ((pivot, permutation), subjects) in subjects {
            let takes_anyone = |slot: u8| {
                let mut comers = (0..sketch.kinds.len())
                    .filter(|&kind| Some(kind) != sketch.pivot && slots_of_kind[kind].contains(&slot));
                comers.all(|kind| subjects.contains(&Some((slot, kind))))
            };
            if !subjects.iter().any(|subject| subject.is_none_or(|(slot, _)| takes_anyone(slot))) {
                return None;
            }
            let after = if sketch.pivot.is_some() { permutation[pivot as usize] } else { 0 };
            shapes.push(Shape::new([pivot, after], permutation));
        }
        let homes = |case: usize, kind: usize| {
            let places = sketch.kinds[kind].goals[case].iter().positions(|&is_goal| is_goal);
            places.fold(0, |goal, place| goal | 1 << slots_of_kind[kind][place])
        };
        let goals = sketch.goal_cases().map(|case| kinds.iter().map(|&kind| homes(case, kind)).collect_vec());
        let goals = goals.filter(|homes| !homes.contains(&0)).collect_vec();
        (shapes.len() <= u16::MAX.into()).then(|| Self {
            slots,
            gaps: Gaps::find(slots, &shapes, &goals)
                .filter(|_| sketch.pivot.is_none() && control.allows(Technique::GapHeuristic)),
            shapes,
            pivot: kinds.iter().position(|&kind| Some(kind) == sketch.pivot).map(|token| token as u8),
            slots_of: kinds.iter().map(|&kind| slots_of_kind[kind].clone()).collect(),
            goals,
        })
    }

    pub fn board(&self, places: &[Place]) -> Board {
        let mut board = std::array::from_fn(|slot| slot as u8);
        for (token, (slots, &place)) in (0..).zip(self.slots_of.iter().zip(places)) {
            board[slots[place as usize] as usize] = token;
        }
        board
    }

    /// 0 if there is no pivot.
    pub fn pivot_slot(&self, board: &Board) -> usize {
        board[..self.slots].iter().position(|&token| Some(token) == self.pivot).unwrap_or(0)
    }

    pub fn is_goal(&self, board: &Board) -> bool {
        self.goals.iter().any(|homes| (0..self.slots).all(|slot| homes[board[slot] as usize] >> slot & 1 == 1))
    }

    #[inline]
    pub fn carries(&self, shape: u16) -> &[(u8, u8)] {
        &self.shapes[shape as usize].carries
    }

    #[inline]
    pub fn play(&self, shape: u16, board: &mut Board) {
        self.shapes[shape as usize].swaps.iter().for_each(|&swap| exchange(board, swap));
    }

    #[inline]
    pub fn undo(&self, shape: u16, board: &mut Board) {
        self.shapes[shape as usize].swaps.iter().rev().for_each(|&swap| exchange(board, swap));
    }

    /// Whether the board is an odd permutation of the goal where the moves can only make even ones, or the reverse.
    ///
    /// The moves' signs must follow from where they take the pivot, as on a chessboard. It is tried on all the slots,
    /// and on each set of them that the moves keep to itself.
    pub fn has_wrong_parity(&self, board: &Board) -> bool {
        self.goals.iter().all(|homes| self.parity_parts(board, homes))
    }

    fn parity_parts(&self, board: &Board, homes: &[u64]) -> bool {
        let Some(goal) = sole_board(homes) else { return false };
        let mut orbits = (0..self.slots).map(|slot| 1_u64 << slot).collect_vec();
        for &(from, to) in self.shapes.iter().flat_map(|shape| &shape.carries) {
            let both = orbits[from as usize] | orbits[to as usize];
            (0..self.slots).filter(|slot| both >> slot & 1 == 1).for_each(|slot| orbits[slot] = both);
        }
        let homeward = (0..self.slots).map(|slot| homes[board[slot] as usize].trailing_zeros() as u8).collect_vec();
        let homeward = Shape::new([0; 2], homeward);
        orbits.into_iter().chain([u64::MAX]).unique().any(|slots| {
            let is_odd = |shape: &Shape| shape.swaps.iter().filter(|swap| slots >> swap.0 & 1 == 1).count() % 2 == 1;
            let mut colours = vec![None; self.slots];
            let mut open = vec![(self.pivot_slot(board), false)];
            while let Some((slot, colour)) = open.pop() {
                match colours[slot].replace(colour) {
                    Some(known) if known != colour => return false,
                    Some(_) => {}
                    None => {
                        let onward = self.shapes.iter().filter(|shape| shape.pivot[0] as usize == slot);
                        open.extend(onward.map(|shape| (shape.pivot[1] as usize, colour ^ is_odd(shape))));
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
        self.shapes
            .iter()
            .flat_map(|shape| &shape.carries)
            .for_each(|&(from, to)| arcs[from as usize][to as usize] += 1);
        let mut finder = MirrorFinder { shuffle: self, arcs, image: Vec::new(), found: Vec::new(), tries: 20_000 };
        finder.extend(most, self.pivot.map(|_| self.pivot_slot(&goal)));
        let renaming =
            |slots: &[u8]| homes.iter().map(|home| goal[slots[home.trailing_zeros() as usize] as usize]).collect();
        finder.found.into_iter().map(|slots| (renaming(&slots), slots)).map(|(tokens, slots)| (slots, tokens)).collect()
    }
}

/// The board that has each token in one of its homes, if each has only one.
fn sole_board(homes: &[u64]) -> Option<Board> {
    let mut board = [0; Shuffle::MOST_SLOTS];
    (0..).zip(homes).for_each(|(token, home)| board[home.trailing_zeros() as usize % 64] = token);
    (homes.iter().all(|home| home.is_power_of_two()) && homes.iter().all_unique()).then_some(board)
}

#[inline]
fn exchange(board: &mut Board, (a, b): (u8, u8)) {
    board.swap(a as usize % Shuffle::MOST_SLOTS, b as usize % Shuffle::MOST_SLOTS);
}

impl Shape {
    /// `permutation` has the slot that each slot's token goes to.
    fn new(pivot: [u8; 2], mut permutation: Vec<u8>) -> Self {
        let carries = (0..).zip(permutation.iter().copied()).filter(|(from, to)| from != to).collect();
        let mut swaps = Vec::new();
        for slot in 0..permutation.len() {
            while permutation[slot] as usize != slot {
                let to = permutation[slot];
                swaps.push((slot as u8, to));
                permutation.swap(slot, to as usize);
            }
        }
        Self { pivot, carries, swaps }
    }
}

/// A move as the pivot's slot, a permutation and a subject, if it asks for nothing more.
fn read_move(sketch: &Sketch, step: &Move, slots_of: &[Vec<u8>], slots: usize) -> Option<(u8, Vec<u8>, Subject)> {
    let pinned = |kind: usize| {
        let place = sketch.transition(step, kind).iter().positions(|&to| to != BLOCKED).exactly_one().ok()?;
        Some((slots_of[kind][place], kind)).filter(|_| sketch.kinds[kind].copies == 1)
    };
    let pivot = match sketch.pivot {
        Some(pivot) => Some(pinned(pivot)?),
        None => None,
    };
    let subject = (0..sketch.kinds.len()).filter(|&kind| Some(kind) != sketch.pivot).find_map(pinned);
    let mut permutation = vec![None; slots];
    for (kind, slots_of) in slots_of.iter().enumerate() {
        let pins = || pivot.iter().chain(&subject);
        for (&slot, &to) in slots_of.iter().zip(sketch.transition(step, kind)) {
            if pins().any(|&pin| (pin.0 == slot) != (pin.1 == kind)) {
                continue;
            }
            let to = slots_of[Some(to).filter(|&to| to != BLOCKED && to != ANYWHERE)? as usize];
            if *permutation[slot as usize].get_or_insert(to) != to {
                return None;
            }
        }
    }
    let permutation: Vec<u8> = permutation.into_iter().collect::<Option<_>>()?;
    permutation.iter().all_unique().then(|| (pivot.map_or(0, |pin| pin.0), permutation, subject))
}

/// Backtracks over the images of the slots, in order.
struct MirrorFinder<'a> {
    shuffle: &'a Shuffle,
    /// How many shapes carry a token from one slot to another.
    arcs: Vec<Vec<u32>>,
    image: Vec<u8>,
    found: Vec<Vec<u8>>,
    tries: u32,
}

impl MirrorFinder<'_> {
    fn extend(&mut self, most: usize, fixed: Option<usize>) {
        let slot = self.image.len();
        if slot == self.shuffle.slots {
            if !self.image.is_sorted() && self.keeps_shapes() {
                self.found.push(self.image.clone());
            }
            self.tries = self.tries.saturating_sub(self.shuffle.shapes.len() as u32);
            return;
        }
        for to in 0..self.shuffle.slots {
            let agrees = |(other, &there): (usize, &u8)| {
                let (arcs, there) = (&self.arcs, there as usize);
                there != to && arcs[slot][other] == arcs[to][there] && arcs[other][slot] == arcs[there][to]
            };
            let is_wanted = self.tries > 0 && self.found.len() < most;
            if is_wanted && (fixed == Some(slot)) == (fixed == Some(to)) && self.image.iter().enumerate().all(agrees) {
                self.tries -= 1;
                self.image.push(to as u8);
                self.extend(most, fixed);
                self.image.pop();
            }
        }
    }

    fn keeps_shapes(&self) -> bool {
        let shapes = |map: &dyn Fn(u8) -> u8| {
            let image = |shape: &Shape| {
                let carries = shape.carries.iter().map(|&(from, to)| (map(from), map(to)));
                (self.shuffle.pivot.map(|_| map(shape.pivot[0])), carries.sorted().collect_vec())
            };
            self.shuffle.shapes.iter().map(image).sorted().collect_vec()
        };
        shapes(&|slot| slot) == shapes(&|slot| self.image[slot as usize])
    }
}
