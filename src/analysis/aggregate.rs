//! A sum, an extreme, an "or" or an "and": taken apart, built, and seen as a sum or a maximum of weights that are never negative.

use itertools::Itertools;

use crate::model::{Combine, Expr, Exprs, Node};

/// A factor and a number.
pub type Term = (i64, Expr);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Aggregate {
    Sum,
    Min,
    Max,
    And,
    Or,
}

impl Aggregate {
    pub fn kind(node: &Node) -> Option<Self> {
        Some(match node {
            Node::Sum(_) => Self::Sum,
            Node::Min(_) => Self::Min,
            Node::Max(_) => Self::Max,
            Node::And(_) => Self::And,
            Node::Or(_) => Self::Or,
            _ => return None,
        })
    }

    /// With its terms and its constant. Only a sum has factors other than 1, or a constant other than 0.
    pub fn with_terms(exprs: &Exprs, expr: Expr) -> Option<(Self, Vec<Term>, i64)> {
        let (terms, constant) = match &exprs[expr] {
            Node::Min(all) | Node::Max(all) | Node::And(all) | Node::Or(all) => {
                (all.iter().map(|&operand| (1, operand)).collect(), 0)
            }
            _ => exprs.terms(expr),
        };
        Some((Self::kind(&exprs[expr])?, terms, constant))
    }

    /// With its operands. Those of a sum hold their factors.
    pub fn of(exprs: &mut Exprs, expr: Expr) -> Option<(Self, Vec<Expr>)> {
        Some(match Self::with_terms(exprs, expr)? {
            (Self::Sum, terms, constant) => {
                (Self::Sum, terms.into_iter().chain([(constant, Expr::TRUE)]).map(|it| exprs.sum([it], 0)).collect())
            }
            (kind, terms, _) => (kind, terms.into_iter().map(|term| term.1).collect()),
        })
    }

    pub fn build(self, exprs: &mut Exprs, operands: Vec<Expr>) -> Expr {
        match self {
            Self::Sum => exprs.count(operands),
            Self::Min => exprs.min(operands),
            Self::Max => exprs.max(operands),
            Self::And => exprs.and(operands),
            Self::Or => exprs.or(operands),
        }
    }

    pub fn join(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Sum => a + b,
            Self::Min | Self::And => a.min(b),
            Self::Max | Self::Or => a.max(b),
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
