//! One operator applied to any number of diagrams at once.

use itertools::Itertools;

use super::{Diagrams, NEVER, NodeId, join, split};
use crate::encode::frontier::Setback;
use crate::encode::frontier::rows::Rows;

/// What an operator knows after one more operand.
#[derive(Clone, Copy)]
pub enum Folded {
    Open(i64),
    Known(i64),
}

/// An operator that takes its operands one at a time, keeping one number in between.
pub struct Fold<'a> {
    pub start: i64,
    /// An operand with this value decides the result, which is the same.
    pub decisive: Option<NodeId>,
    /// From the operand's position, the kept number and the operand's value. After the last, either variant is final.
    pub absorb: &'a dyn Fn(usize, i64, i64) -> Folded,
    /// The last turns, in order, if the operands read their values from the kept number.
    pub digits: &'a [Digit],
}

/// A part of the kept number, which is the value of the register of a turn.
#[derive(Clone, Copy)]
pub struct Digit {
    pub turn: u32,
    pub unit: i64,
    pub base: i64,
}

impl Digit {
    pub fn of(self, kept: i64) -> i64 {
        kept / self.unit % self.base
    }
}

impl<'a> Fold<'a> {
    pub fn new(start: i64, absorb: &'a dyn Fn(usize, i64, i64) -> Folded) -> Self {
        Self { start, decisive: None, absorb, digits: &[] }
    }
}

impl Diagrams<'_> {
    /// The value of an operand that has nothing left to read but digits.
    #[inline]
    fn value(&self, operand: NodeId, kept: i64, digits: &[Digit]) -> Option<i64> {
        self.number(digits.iter().fold(operand, |node, digit| self.after(node, digit.turn, digit.of(kept) as usize)))
    }

    /// Runs the operands side by side, turn by turn, and then reduces the result from the bottom up.
    pub(super) fn fold(&mut self, operands: &[NodeId], fold: Fold) -> Result<NodeId, Setback> {
        let mut events: Vec<(u32, usize)> = Vec::new();
        let mut ends = Vec::with_capacity(operands.len());
        for (at, &operand) in operands.iter().enumerate() {
            let mut turns = self.turns(operand);
            turns.retain(|&mut turn| turn < fold.digits.first().map_or(NEVER, |digit| digit.turn));
            self.spend(turns.len())?;
            ends.push(turns.last().copied());
            events.extend(turns.into_iter().map(|turn| (turn, at)));
        }
        events.sort_unstable();
        let mut absorbed = ends.iter().take_while(|end| end.is_none()).count();
        let mut kept = fold.start;
        for (at, &operand) in operands.iter().enumerate() {
            let Some(value) = self.value(operand, kept, fold.digits) else { continue };
            match (at < absorbed).then(|| (fold.absorb)(at, kept, value)) {
                _ if Some(operand) == fold.decisive => return Ok(operand),
                Some(Folded::Known(result)) => return Ok(self.leaf(result)),
                Some(Folded::Open(number)) => kept = number,
                None => {}
            }
        }

        // A state is the kept number, then a node for each operand that has begun and is not yet absorbed.
        let (mut states, mut next) = (Rows::default(), Rows::default());
        states.intern(&split(kept));
        let (mut begun, mut layers) = (Vec::new(), Vec::new());
        let (mut current, mut row) = (operands.to_vec(), Vec::new());
        for now in events.chunk_by(|a, b| a.0 == b.0) {
            let turn = now[0].0;
            let due = absorbed + ends[absorbed..].iter().take_while(|&&end| end <= Some(turn)).count();
            let new = now.iter().map(|event| event.1).filter(|&at| self.turn(operands[at]) == turn);
            let still_open = begun.iter().copied().chain(new).filter(|&at| at >= due).collect_vec();
            let options = self.options(turn);
            let mut children = Vec::new();
            for state in 0..states.len() as u32 {
                self.spend(options * (1 + begun.len() / 4))?;
                let state = states.get(state);
                for option in 0..options {
                    now.iter().for_each(|&(_, at)| current[at] = operands[at]);
                    begun.iter().zip(&state[2..]).for_each(|(&at, &node)| current[at] = node);
                    now.iter().for_each(|&(_, at)| current[at] = self.after(current[at], turn, option));
                    let mut partial = Folded::Open(join(state[0], state[1]));
                    if let Some(leaf) = fold.decisive.filter(|&leaf| now.iter().any(|it| current[it.1] == leaf)) {
                        partial = Folded::Known(leaf.into());
                    }
                    for (at, &operand) in current.iter().enumerate().take(due).skip(absorbed) {
                        if let Folded::Open(kept) = partial
                            && let Some(value) = self.value(operand, kept, fold.digits)
                        {
                            partial = (fold.absorb)(at, kept, value);
                        }
                    }
                    children.push(match partial {
                        Folded::Known(result) => Child::Node(self.leaf(result)),
                        Folded::Open(kept) => {
                            row.clear();
                            row.extend(split(kept).into_iter().chain(still_open.iter().map(|&at| current[at])));
                            Child::State(next.intern(&row))
                        }
                    });
                }
            }
            layers.push((turn, options, children));
            (absorbed, begun) = (due, still_open);
            std::mem::swap(&mut states, &mut next);
            next.clear();
        }
        let results = (0..states.len() as u32).map(|state| join(states.get(state)[0], states.get(state)[1]));
        let leaves = results.map(|result| self.leaf(result)).collect();
        self.reduce(layers, leaves)
    }

    fn reduce(&mut self, layers: Vec<(u32, usize, Vec<Child>)>, mut below: Vec<NodeId>) -> Result<NodeId, Setback> {
        let mut row = Vec::new();
        for (turn, options, children) in layers.into_iter().rev() {
            self.control.check()?;
            let node = |children: &[Child]| {
                row.clear();
                row.push(turn);
                row.extend(children.iter().map(|child| match *child {
                    Child::Node(node) => node,
                    Child::State(state) => below[state as usize],
                }));
                self.branch(&row)
            };
            below = children.chunks(options).map(node).collect();
        }
        Ok(below[0])
    }
}

enum Child {
    Node(NodeId),
    /// Of the next layer.
    State(u32),
}
