//! A sum, an extreme, an "or" or an "and", seen as a sum or a maximum of weights that are never negative.

use itertools::Itertools;

use crate::model::{Combine, Expr, Exprs, Node};

#[derive(Clone, Copy, PartialEq)]
pub enum Aggregate {
    Sum,
    Max,
    Min,
    Or,
    And,
}

impl Aggregate {
    /// With its operands. Those of a sum hold their factors.
    pub fn of(exprs: &mut Exprs, expr: Expr) -> Option<(Self, Vec<Expr>)> {
        Some(match exprs[expr].clone() {
            Node::Sum(sum) => {
                let terms = sum.terms.iter().copied().chain([(sum.constant, Expr::TRUE)]);
                (Self::Sum, terms.map(|term| exprs.sum([term], 0)).collect())
            }
            Node::Max(all) => (Self::Max, all.into()),
            Node::Min(all) => (Self::Min, all.into()),
            Node::Or(all) => (Self::Or, all.into()),
            Node::And(all) => (Self::And, all.into()),
            _ => return None,
        })
    }

    pub fn build(self, exprs: &mut Exprs, operands: Vec<Expr>) -> Expr {
        match self {
            Self::Sum => exprs.count(operands),
            Self::Max => exprs.max(operands),
            Self::Min => exprs.min(operands),
            Self::Or => exprs.or(operands),
            Self::And => exprs.and(operands),
        }
    }

    /// What an operand adds by being `on` and not `off`. `None` unless `off` is the least that it can add.
    pub fn weight(self, exprs: &mut Exprs, off: i64, on: Expr) -> Option<Expr> {
        let weight = match self {
            Self::Sum => return Some(exprs.sum([(1, on)], off.checked_neg()?)),
            Self::Or => return (off == 0).then_some(on),
            Self::And => return (off == 1).then(|| exprs.not(on)),
            Self::Max => exprs.sum([(1, on)], off.checked_neg()?),
            Self::Min => exprs.sum([(-1, on)], off),
        };
        (exprs.bounds(weight).min >= 0).then_some(weight)
    }

    /// One operand for `count` that are `off` unless they add their weights. `total` combines weights that are never
    /// negative, each of which is an image of the one in its place among `weights`.
    pub fn operand(
        self,
        exprs: &mut Exprs,
        (count, off): (usize, i64),
        weights: Vec<Expr>,
        mut total: impl FnMut(&mut Exprs, Combine, Vec<Expr>) -> Expr,
    ) -> Expr {
        if self == Self::Sum {
            let mut terms = vec![(count as i64, exprs.constant(off))];
            for sign in [1, -1] {
                let shares = weights.iter().map(|&weight| positive_part(exprs, sign, weight)).collect_vec();
                if shares.iter().any(|&share| share != Expr::FALSE) {
                    terms.push((sign, total(exprs, Combine::Sum, shares)));
                }
            }
            return exprs.sum(terms, 0);
        }
        let most = total(exprs, Combine::Max, weights);
        match self {
            Self::Or => exprs.within(most, 1, 1),
            Self::And => exprs.within(most, 0, 0),
            _ => exprs.sum([(if self == Self::Min { -1 } else { 1 }, most)], off),
        }
    }
}

fn positive_part(exprs: &mut Exprs, sign: i64, number: Expr) -> Expr {
    let signed = exprs.sum([(sign, number)], 0);
    if exprs.bounds(signed).min >= 0 { signed } else { exprs.max(vec![signed, Expr::FALSE]) }
}
