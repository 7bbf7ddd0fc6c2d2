//! The direct encoding of numbers: a literal for each of their values.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::{Lit, Lowering, Quota};
use crate::model::{Expr, Linear, Node, VarId, divide};
use crate::technique::Threshold;

/// The most pairs of values that one operation is spelled out for.
const MOST_PAIRS: Threshold<usize> = Threshold { usual: 1 << 16, lowered: 20 };
/// The same for all the additions of one sum.
const MOST_ADDITIONS: Threshold<u128> = Threshold { usual: 1 << 18, lowered: 60 };

/// A number's values in rising order, each with its literal. Exactly one of these is true.
pub type Cases = Arc<[(i64, Lit)]>;

pub fn truth_cases(lit: Lit) -> Cases {
    [(0, !lit), (1, lit)].into_iter().filter(|&(_, lit)| lit != Lit::FALSE).collect()
}

impl Lowering<'_> {
    /// `None` if there are too many to spell out. Never empty.
    pub(super) fn cases(&mut self, number: Expr) -> Option<Cases> {
        if let Some(known) = self.cases.get(&number) {
            return known.clone();
        }
        let cases = if self.is_stopped() { None } else { self.new_cases(number) };
        // Only a network with no solution leaves a number no value, and then any will do.
        let cases = cases.map(|cases| if cases.is_empty() { self.only(self.exprs.bounds(number).min) } else { cases });
        self.cases.insert(number, cases.clone());
        cases
    }

    fn only(&self, value: i64) -> Cases {
        Arc::new([(value, Lit::TRUE)])
    }

    fn new_cases(&mut self, number: Expr) -> Option<Cases> {
        let node = &self.exprs[number];
        if node.is_truth() {
            return Some(truth_cases(self.literal(number)));
        }
        if let Some(var) = self.exprs.sole_var(number) {
            return Some(self.function_of(var, node));
        }
        match node {
            Node::Const(value) => Some(self.only(*value)),
            Node::Sum(sum) => self.sum_cases(sum),
            Node::Mul(a, b) => self.fold(&[*a, *b], i64::wrapping_mul),
            Node::Div(a, b) => self.fold(&[*a, *b], |a, b| divide(a, b).0),
            Node::Mod(a, b) => self.fold(&[*a, *b], |a, b| divide(a, b).1),
            Node::Min(all) => self.fold(all, i64::min),
            Node::Max(all) => self.fold(all, i64::max),
            Node::Abs(a) => self.map(*a, i64::wrapping_abs),
            Node::Lookup(index, table) => self.map(*index, |at| table[at as usize]),
            Node::Select(index, options) => self.select(*index, options),
            Node::Region(..) => self.total_cases(number),
            _ => None,
        }
    }

    fn function_of(&mut self, var: VarId, node: &Node) -> Cases {
        let exprs = self.exprs;
        let value = |position: u32| match node {
            Node::Sum(Linear { terms, constant }) if terms.len() == 1 && matches!(exprs[terms[0].1], Node::Var(_)) => {
                terms[0].0 * i64::from(position) + constant
            }
            _ => exprs.value_when(node, position),
        };
        let atoms = self.network.atoms_of(var).iter().zip(0..).filter(|(atom, _)| **atom != Lit::FALSE);
        let cases = atoms.map(|(&atom, position)| (value(position), atom)).collect();
        self.merged(cases)
    }

    fn map(&mut self, number: Expr, function: impl Fn(i64) -> i64) -> Option<Cases> {
        let cases = self.cases(number)?.iter().map(|&(value, lit)| (function(value), lit)).collect();
        Some(self.merged(cases))
    }

    /// Cases from literals of which exactly one is true, in any order and with repeated values.
    pub(super) fn merged(&mut self, mut cases: Vec<(i64, Lit)>) -> Cases {
        if cases.is_sorted_by(|a, b| a.0 < b.0) {
            return cases.into();
        }
        cases.sort_unstable();
        let same = cases.chunk_by(|a, b| a.0 == b.0);
        if let Ok(only) = same.clone().exactly_one() {
            return self.only(only[0].0);
        }
        let lits = |same: &[(i64, Lit)]| same.iter().map(|&(_, lit)| lit).collect_vec();
        let merged: Cases = same.map(|same| (same[0].0, self.network.one_of(&lits(same)))).collect();
        if merged.len() < cases.len() {
            self.network.group(Quota::ExactlyOne, lits(&merged));
        }
        merged
    }

    fn sum_cases(&mut self, sum: &Linear) -> Option<Cases> {
        let terms: Vec<Cases> =
            sum.terms.iter().map(|&(factor, term)| self.scaled(factor, term)).collect::<Option<_>>()?;
        let (mut additions, mut values, mut spread) = (0, 1, 1);
        for term in &terms {
            additions += values * term.len() as u128;
            spread += u128::from(term[term.len() - 1].0.abs_diff(term[0].0));
            values = spread.min(values * term.len() as u128);
            if additions > self.control.threshold(MOST_ADDITIONS) {
                return None;
            }
        }
        terms.iter().try_fold(self.only(sum.constant), |total, term| self.combine(&total, term, i64::wrapping_add))
    }

    pub(super) fn scaled(&mut self, factor: i64, number: Expr) -> Option<Cases> {
        let cases = self.cases(number)?;
        let scaled = cases.iter().map(|&(value, lit)| (factor * value, lit));
        Some(match factor {
            1 => cases.clone(),
            ..=-1 => scaled.rev().collect(),
            _ => scaled.collect(),
        })
    }

    fn fold(&mut self, numbers: &[Expr], function: fn(i64, i64) -> i64) -> Option<Cases> {
        let first = self.cases(numbers[0])?;
        numbers[1..].iter().try_fold(first, |total, &number| {
            let next = self.cases(number)?;
            self.combine(&total, &next, function)
        })
    }

    fn combine(&mut self, a: &Cases, b: &Cases, function: fn(i64, i64) -> i64) -> Option<Cases> {
        match (&a[..], &b[..]) {
            (&[(a, _)], b) => return Some(self.merged(b.iter().map(|&(b, lit)| (function(a, b), lit)).collect())),
            (a, &[(b, _)]) => return Some(self.merged(a.iter().map(|&(a, lit)| (function(a, b), lit)).collect())),
            _ if a.len() * b.len() > self.control.threshold(MOST_PAIRS) || self.is_stopped() => return None,
            _ => {}
        }
        let row = |own: i64, others: &Cases, swapped: bool| {
            let result = |other: i64| if swapped { function(other, own) } else { function(own, other) };
            others.iter().map(|&(other, lit)| (result(other), lit)).collect_vec()
        };
        let rows = a.iter().map(|&(value, lit)| (lit, row(value, b, false))).collect_vec();
        let result = self.outcome_of(&rows);
        for &(value, lit) in b.iter() {
            self.support(lit, row(value, a, true), &result);
        }
        Some(result)
    }

    fn select(&mut self, index: Expr, options: &[Expr]) -> Option<Cases> {
        let index = self.cases(index)?;
        let row = |&(at, lit): &(i64, Lit)| Some((lit, self.cases(options[at as usize])?.to_vec()));
        let rows: Vec<_> = index.iter().map(row).collect::<Option<_>>()?;
        (rows.iter().map(|(_, row)| row.len()).sum::<usize>() <= self.control.threshold(MOST_PAIRS))
            .then(|| self.outcome_of(&rows))
    }

    /// The number that has, in the row whose literal is true, the value whose literal is true.
    fn outcome_of(&mut self, rows: &[(Lit, Vec<(i64, Lit)>)]) -> Cases {
        let mut sources = BTreeMap::<i64, Vec<Lit>>::new();
        for (chosen, row) in rows {
            row.iter().for_each(|&(value, _)| sources.entry(value).or_default().push(*chosen));
        }
        let result: Cases = sources.keys().map(|&value| (value, self.network.fresh())).collect();
        self.network.group(Quota::ExactlyOne, result.iter().map(|&(_, lit)| lit));
        for (&(_, lit), sources) in result.iter().zip(sources.into_values()) {
            self.network.clause(sources.into_iter().chain([!lit]));
        }
        for (chosen, row) in rows {
            for &(value, lit) in row {
                self.network.clause([!*chosen, !lit, literal_of(&result, value)]);
            }
            self.support(*chosen, row.clone(), &result);
        }
        result
    }

    /// Lets a result speak back: with `chosen`, it needs one of the row's literals that give it.
    fn support(&mut self, chosen: Lit, mut row: Vec<(i64, Lit)>, result: &Cases) {
        row.sort_unstable();
        for same in row.chunk_by(|a, b| a.0 == b.0) {
            self.network.clause(same.iter().map(|&(_, lit)| lit).chain([!chosen, !literal_of(result, same[0].0)]));
        }
    }
}

pub fn literal_of(cases: &[(i64, Lit)], value: i64) -> Lit {
    cases.binary_search_by_key(&value, |&(value, _)| value).map_or(Lit::FALSE, |at| cases[at].1)
}
