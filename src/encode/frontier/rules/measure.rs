//! The query's number, cut into what choices cost and what the state must carry.

use std::ops::RangeInclusive;

use itertools::Itertools;
use num_bigint::BigInt;

use super::Cutter;
use crate::analysis::BoundedSum;
use crate::control::Stop;
use crate::model::{Expr, Model, Node, Query, Weight};
use crate::technique::Technique;

/// A state has a count for each total of the costs. Beyond this many, most would be 0, and totals are better as states.
const MOST_TOTALS: u64 = 4096;

/// The query's number, negated for `maximize`: `sign * (terms + rest)`, or the product of `factors` and `rest`.
pub struct SplitMeasure {
    pub sign: i128,
    /// Multiples of functions of one variable. They become the costs of choices.
    pub terms: Vec<(i64, Expr)>,
    /// Functions of at most one variable, never negative. They become the weights of choices.
    pub factors: Option<Vec<Expr>>,
    /// What the state must carry to the end.
    pub rest: Expr,
    /// Only solutions with these values count.
    pub wanted: RangeInclusive<i128>,
}

impl SplitMeasure {
    pub const NONE: Self =
        Self { sign: 1, terms: Vec::new(), factors: None, rest: Expr::FALSE, wanted: i128::MIN..=i128::MAX };

    /// The terms and the factors, with 1 for the multiple of a factor.
    pub fn parts(&self) -> impl Iterator<Item = (i64, Expr)> {
        self.terms.iter().copied().chain(self.factors.iter().flatten().map(|&factor| (1, factor)))
    }

    /// What values of those come to.
    pub fn fold(&self, values: impl IntoIterator<Item = BigInt>) -> BigInt {
        if self.factors.is_some() { values.into_iter().product() } else { values.into_iter().sum() }
    }
}

/// The costs of a set of states that differ in hidden variables might not agree, so there the measure is in the state.
fn suits_costs(model: &Model, measure: Expr) -> bool {
    let bounds = model.exprs.bounds(measure);
    bounds.max.abs_diff(bounds.min) <= MOST_TOTALS && model.variables.iter().all(|variable| !variable.hidden)
}

/// A rule that bounds a sum over the whole board, with the sum and its bounds, if it is best kept by counting by the sum
/// and picking the totals afterwards. That is so where a graph makes states dear, and the bound would prune few.
fn bounded_total(model: &Model) -> Option<(Expr, Expr, i64, i64)> {
    let (exprs, rules) = (&model.exprs, model.conjuncts());
    let has_shape = rules.iter().any(|&rule| matches!(exprs[rule], Node::Shape(..)));
    if !has_shape || !matches!(model.query, Query::Count | Query::CountUpToSymmetry) {
        return None;
    }
    rules.into_iter().find_map(|rule| {
        let BoundedSum { total, terms, min, max } = BoundedSum::of(exprs, rule)?;
        let slack = max.abs_diff(exprs.bounds(total).min).min(exprs.bounds(total).max.abs_diff(min));
        let is_loose = 2 * terms.len() >= model.variables.len() && slack > (terms.len() as u64).isqrt();
        (is_loose && suits_costs(model, total)).then_some((rule, total, min, max))
    })
}

impl Cutter<'_> {
    pub(super) fn bound_as_measure(&mut self, model: &Model) -> Result<(), Stop> {
        if let Some((rule, total, min, max)) = self.control.attempt(Technique::BoundAsMeasure, || bounded_total(model))
        {
            self.required.insert(rule);
            self.split_measure(1, total)?;
            self.rules.measure.wanted = min.into()..=max.into();
        }
        Ok(())
    }

    pub(super) fn cut_query(&mut self, model: &Model) -> Result<(), Stop> {
        match &model.query {
            Query::CountBy(measure)
                if suits_costs(model, measure.value) && self.control.fires(Technique::GeneratingFunctions) =>
            {
                self.split_measure(1, measure.value)?
            }
            Query::CountBy(measure) => self.rules.measure.rest = self.lower(measure.value)?,
            Query::Total(Weight { factors, .. }) if !factors.is_empty() => self.split_product(factors)?,
            Query::Minimize(measure) | Query::Total(Weight { measure, .. }) => self.split_measure(1, measure.value)?,
            Query::Maximize(measure) => self.split_measure(-1, measure.value)?,
            _ => {}
        }
        Ok(())
    }

    fn split_measure(&mut self, sign: i128, value: Expr) -> Result<(), Stop> {
        let value = self.with_balances(value)?.unwrap_or(value);
        let (terms, constant) = self.rules.exprs.terms(value);
        let is_sum = terms.len() > 1;
        let (mut costs, mut rest) = (Vec::new(), Vec::new());
        for (factor, term) in terms {
            let lowered = self.lower(term)?;
            let term = if is_sum { self.name(lowered) } else { lowered };
            if self.rules.exprs.sole_var(term).is_some() { &mut costs } else { &mut rest }.push((factor, term));
        }
        let rest = self.rules.exprs.sum(rest, constant);
        self.rules.measure = SplitMeasure { sign, terms: costs, rest, ..SplitMeasure::NONE };
        Ok(())
    }

    /// The state carries the sign, and the factors that have too many values to be named.
    fn split_product(&mut self, factors: &[Expr]) -> Result<(), Stop> {
        let (mut sizes, mut negatives, mut rest) = (Vec::new(), Vec::new(), Expr::TRUE);
        for &factor in factors {
            let factor = self.simple_or_choice(factor)?;
            if self.is_simple(factor) {
                negatives.push(self.rules.exprs.within(factor, i64::MIN, -1));
                sizes.push(self.rules.exprs.abs(factor));
            } else {
                rest = self.rules.exprs.mul(rest, factor);
            }
        }
        let exprs = &mut self.rules.exprs;
        let is_negative = negatives.into_iter().tree_reduce(|a, b| {
            let cancel = exprs.iff(a, b);
            exprs.not(cancel)
        });
        let sign = exprs.sum(is_negative.map(|truth| (-2, truth)), 1);
        let rest = exprs.mul(rest, sign);
        if exprs.take_overflow() {
            self.refuse();
        }
        self.rules.measure = SplitMeasure { factors: Some(sizes), rest, ..SplitMeasure::NONE };
        Ok(())
    }

    /// As `simple`. Where the number has few values that lie far apart, it is their condition that is named.
    fn simple_or_choice(&mut self, number: Expr) -> Result<Expr, Stop> {
        let lowered = self.lower(number)?;
        let mut compound = Vec::new();
        self.rules.exprs[lowered].for_each_operand(|it| compound.extend((!self.is_simple(it)).then_some(it)));
        match compound[..] {
            [only] if self.rules.exprs.support([lowered]) == self.rules.exprs.support([only]) => {
                let named = self.map_operands(lowered, Self::simple_or_choice)?;
                Ok(self.name(named))
            }
            _ => Ok(self.name(lowered)),
        }
    }
}
