//! What a run has assumed about the state before the move.

use std::collections::BTreeMap;

use ahash::AHashMap;
use indexmap::IndexMap;

use crate::compile::eval::Pieces;
use crate::model::{Expr, Exprs, Node, Pos, ValueSet, VarId};

const MUCH_SETTLED: usize = 500;

#[derive(Default)]
pub struct PathFacts {
    /// In order, and each simplified by those before it.
    pub assumed: Vec<Expr>,
    /// How many expressions have been rebuilt since this was last taken.
    pub work: usize,
    known: Known,
    settled: AHashMap<Expr, Expr>,
}

#[derive(Default)]
struct Known {
    allowed: IndexMap<VarId, ValueSet, ahash::RandomState>,
    /// The assumptions that are not about one variable, and their opposites.
    truths: IndexMap<Expr, bool, ahash::RandomState>,
    /// The placement known to cover each cell.
    occupied: BTreeMap<Pos, VarId>,
    /// The placement of each single piece that has a known one.
    spots: BTreeMap<usize, usize>,
    /// How many of `allowed` came before the last known placement. Only those can have been excluded since.
    earlier: usize,
}

impl Known {
    /// Whether this is a placement that another one rules out.
    fn is_excluded(&self, var: VarId, pieces: &Pieces) -> bool {
        let Some((class, at)) = pieces.placement_of(var) else { return false };
        let is_taken = |cell| self.occupied.get(cell).is_some_and(|&other| other != var);
        self.spots.get(&class.id).is_some_and(|&spot| spot != at)
            || class.layout.placements[at].cells.iter().any(is_taken)
    }

    fn value_of(&self, exprs: &mut Exprs, pieces: &Pieces, expr: Expr) -> Option<Expr> {
        match &exprs[expr] {
            Node::Const(_) => Some(expr),
            Node::In(var, values) if self.is_excluded(*var, pieces) => Some(values.contains(0).into()),
            Node::In(var, values) => Some(match self.allowed.get(var) {
                Some(allowed) if let Some(only) = allowed.only() => values.contains(only).into(),
                Some(allowed) => match allowed.intersection(values).len() {
                    0 => Expr::FALSE,
                    shared if shared == allowed.len() => Expr::TRUE,
                    _ => expr,
                },
                None => expr,
            }),
            Node::Var(var) => {
                Some(self.allowed.get(var).and_then(ValueSet::only).map_or(expr, |only| exprs.constant(only.into())))
            }
            _ => self.truths.get(&expr).map(|&holds| holds.into()),
        }
    }
}

impl PathFacts {
    /// `expr`, simplified by what is known.
    pub fn settle(&mut self, exprs: &mut Exprs, pieces: &Pieces, expr: Expr) -> Expr {
        if self.assumed.is_empty() {
            return expr;
        }
        let known = &self.known;
        if let Some(plain) = known.value_of(exprs, pieces, expr) {
            return plain;
        }
        let remembered = self.settled.len();
        let rebuilt = exprs.substitute(expr, &mut self.settled, &mut |exprs, part| known.value_of(exprs, pieces, part));
        self.work += self.settled.len() - remembered;
        known.value_of(exprs, pieces, rebuilt).unwrap_or(rebuilt)
    }

    /// False if the truth contradicts what is known.
    pub fn assume(&mut self, exprs: &mut Exprs, pieces: &Pieces, truth: Expr) -> bool {
        // The parts of a conjunction are settled one by one, below.
        let is_new_and = matches!(exprs[truth], Node::And(_)) && !self.known.truths.contains_key(&truth);
        let truth = if is_new_and { truth } else { self.settle(exprs, pieces, truth) };
        match &exprs[truth] {
            Node::Const(holds) => return *holds == 1,
            Node::And(parts) => {
                self.known.allowed.reserve(parts.len());
                return parts.clone().iter().all(|&part| self.assume(exprs, pieces, part));
            }
            &Node::In(var, ref values) => {
                if let Some((class, at)) = pieces.placement_of(var).filter(|_| !values.contains(0)) {
                    self.known.occupied.extend(class.layout.placements[at].cells.iter().map(|&cell| (cell, var)));
                    self.known.spots.extend(class.is_single.then_some((class.id, at)));
                    self.known.earlier = self.known.allowed.len();
                }
                let entry = self.known.allowed.entry(var);
                entry.and_modify(|allowed| *allowed = allowed.intersection(values)).or_insert_with(|| values.clone());
            }
            _ => self.known.truths.extend([(truth, true), (exprs.not(truth), false)]),
        }
        self.assumed.push(truth);
        // What was settled stays true. To settle very much anew is worth it only for news of a variable.
        if self.settled.len() <= MUCH_SETTLED || matches!(exprs[truth], Node::In(..)) {
            self.settled.clear();
        }
        true
    }

    pub fn spot(&self, class: usize) -> Option<usize> {
        self.known.spots.get(&class).copied()
    }

    /// Everything assumed, as one truth, less what goes without saying once a piece is known to lie somewhere.
    pub fn guard(&mut self, exprs: &mut Exprs, pieces: &Pieces) -> Expr {
        // An assumption must not simplify itself away.
        let truths = std::mem::take(&mut self.known.truths);
        self.settled.clear();
        let compound = truths.iter().filter(|(_, holds)| **holds);
        let mut parts: Vec<Expr> = compound.map(|(&truth, _)| self.settle(exprs, pieces, truth)).collect();
        for (at, (&var, values)) in self.known.allowed.iter().enumerate() {
            if at >= self.known.earlier || !self.known.is_excluded(var, pieces) {
                parts.push(exprs.is_in(var, values.clone()));
            }
        }
        self.known.truths = truths;
        exprs.and(parts)
    }
}
