//! Recognises linear constraints, and the cardinality constraints among them.

use crate::model::{Expr, Exprs, Node};

/// `min <= factor * term + ... <= max`, with at least one term.
pub struct BoundedSum<'a> {
    /// The sum as an expression.
    pub total: Expr,
    pub terms: &'a [(i64, Expr)],
    pub min: i64,
    pub max: i64,
}

impl<'a> BoundedSum<'a> {
    pub fn of(exprs: &'a Exprs, truth: Expr) -> Option<Self> {
        let Node::Within(total, min, max) = exprs[truth] else { return None };
        let Node::Sum(sum) = &exprs[total] else { return None };

        (sum.constant == 0).then_some(Self { total, terms: &sum.terms, min, max })
    }

    /// The truths that it counts, if that is all it does.
    pub fn counted(&self, exprs: &Exprs) -> Option<Box<[Expr]>> {
        self.terms.iter().map(|&(factor, term)| (factor == 1 && exprs[term].is_truth()).then_some(term)).collect()
    }
}
