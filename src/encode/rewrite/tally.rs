//! The constraints that bound how many of some truths hold.

use ahash::RandomState;
use indexmap::IndexMap;

use crate::model::{Expr, Exprs, Model, Node};

/// Between `min` and `max` of the truths hold. The bounds only ever tighten, so one that is impossible stays so.
pub struct Tally {
    pub truths: Box<[Expr]>,
    min: i64,
    max: i64,
    /// The conjuncts that say so. Never empty.
    pub sources: Vec<Expr>,
    /// The same for all tallies that one rule gave.
    pub rule: usize,
    stated: (i64, i64),
}

impl Tally {
    pub fn min(&self) -> i64 {
        self.min
    }

    pub fn max(&self) -> i64 {
        self.max
    }

    pub fn require_at_least(&mut self, min: i64) {
        self.min = self.min.max(min);
    }

    pub fn require_at_most(&mut self, max: i64) {
        self.max = self.max.min(max);
    }

    pub fn is_changed(&self) -> bool {
        self.sources.len() > 1 || (self.min, self.max) != self.stated
    }

    pub fn has_capacity(&self) -> bool {
        self.max < self.truths.len() as i64
    }
}

/// One tally for each set of truths, in order of appearance.
pub struct Tallies(pub Vec<Tally>);

impl Tallies {
    /// `None` if no constraint bounds a count, other than a plain "or".
    pub fn of(model: &Model) -> Option<Self> {
        let exprs = &model.exprs;
        let conjuncts = || {
            model.constraints.iter().flat_map(|constraint| {
                let parts = match &exprs[constraint.holds] {
                    Node::And(parts) => parts,
                    _ => std::slice::from_ref(&constraint.holds),
                };
                parts.iter().map(move |&part| (part, constraint))
            })
        };
        conjuncts().find(|&(part, _)| matches!(exprs[part], Node::Within(..)) && bounded(exprs, part).is_some())?;
        let mut tallies = IndexMap::<Box<[Expr]>, Tally, RandomState>::default();
        for (part, constraint) in conjuncts() {
            let Some((truths, min, max)) = bounded(exprs, part) else { continue };
            let rule = constraint.origin.span.bytes().start;
            let tally = tallies.entry(truths.clone()).or_insert_with(|| Tally {
                truths,
                min,
                max,
                sources: Vec::new(),
                rule,
                stated: (min, max),
            });
            tally.require_at_least(min);
            tally.require_at_most(max);
            if !tally.sources.contains(&part) {
                tally.sources.push(part);
            }
        }
        Some(Self(tallies.into_values().collect()))
    }

    pub fn all(&self) -> impl Iterator<Item = &Tally> {
        self.0.iter()
    }
}

/// The points of regions are left out: they are many, and their sums never fill each other.
fn is_countable(node: &Node) -> bool {
    node.is_truth() && !matches!(node, Node::Shape(..))
}

fn bounded(exprs: &Exprs, truth: Expr) -> Option<(Box<[Expr]>, i64, i64)> {
    match &exprs[truth] {
        Node::Or(parts) => Some((parts.clone(), 1, parts.len() as i64)),
        Node::Within(number, min, max) => match &exprs[*number] {
            Node::Sum(sum) if sum.terms.iter().all(|&(factor, term)| factor == 1 && is_countable(&exprs[term])) => {
                Some((sum.terms.iter().map(|&(_, term)| term).collect(), min - sum.constant, max - sum.constant))
            }
            _ => None,
        },
        _ => None,
    }
}
