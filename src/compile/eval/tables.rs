//! Look-ups that take constant time when a move is played.
//!
//! A choice that has an index keeps one through each operation, as a table of the old one. A test of the result is then a
//! look-up, and not a list of the cases in which it holds. The engines for arrangements prefer the lists.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Case, Compiler, Val};
use crate::model::{Expr, Value};
use crate::technique::{Technique, Threshold};

/// Fewer cases are as quick to try in turn, and say more to the analyses.
const MANY_CASES: Threshold<usize> = Threshold { usual: 32, lowered: 3 };

impl Compiler<'_> {
    fn tabulates(&self, cases: usize) -> bool {
        cases >= self.control.threshold(MANY_CASES)
            && self.program.has_moves()
            && self.control.fires(Technique::LookupTables)
    }

    /// The index among those of `all` the cases that are `kept`.
    pub(super) fn index_among(&mut self, index: Expr, all: usize, kept: &[usize]) -> Option<Expr> {
        if kept.len() == all {
            return Some(index);
        }
        let mut table = vec![0; all];
        kept.iter().zip(0..).for_each(|(&old, new)| table[old] = new);
        self.tabulates(all).then(|| self.exprs.lookup(index, &table))
    }

    /// The index among `constants`, of cases that are constants or choices among them.
    pub(super) fn index_of_constants(
        &mut self,
        index: Expr,
        cases: &[Case],
        constants: &IndexSet<&Value, ahash::RandomState>,
    ) -> Option<Expr> {
        let size = |(_, case): &Case| if let Val::Choice(inner) = case { inner.cases.len() } else { 1 };
        self.tabulates(cases.iter().map(size).sum()).then_some(())?;
        // A constant that is missing is never taken.
        let place = |(_, case): &Case| Some(constants.get_index_of(case.as_known()?).unwrap_or(0) as i64);
        if let Some(table) = cases.iter().map(place).collect::<Option<Vec<_>>>() {
            return Some(self.exprs.lookup(index, &table));
        }
        let option = |case: &Case| match &case.1 {
            Val::Choice(inner) => {
                Some(self.exprs.lookup(inner.index?, &inner.cases.iter().map(place).collect::<Option<Vec<_>>>()?))
            }
            _ => Some(self.exprs.constant(place(case)?)),
        };
        let options = cases.iter().map(option).collect::<Option<_>>()?;
        Some(self.exprs.select(index, options))
    }

    /// `truths[index]`. Constants that one variable picks among are a set of its values already.
    pub(super) fn looked_up_truth(&mut self, index: Expr, truths: &[Expr]) -> Option<Expr> {
        let is_set = self.exprs.sole_var(index).is_some() && truths.iter().all(|&truth| truth <= Expr::TRUE);
        (!is_set && !truths.iter().all_equal() && self.tabulates(truths.len()))
            .then(|| self.exprs.select_truth(index, truths))
    }
}
