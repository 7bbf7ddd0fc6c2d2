//! A count of truths that each imply the one before, as of the cells in sight along a line, is a number in the order
//! encoding already (Tamura and others, "Compiling Finite Linear CSP into SAT", 2009). Each step is built on the last.

use ahash::AHashMap;
use itertools::Itertools;

use super::{Lit, Lowering};
use crate::encode::domains::WeightedLit;
use crate::model::Expr;

impl Lowering<'_> {
    /// Ladders that add up to the terms wherever that is at most `most`, and otherwise to more. `None` unless all are
    /// truths with positive factors, and most of them lie in chains.
    pub(super) fn chains(&mut self, terms: &[(i64, Expr)], most: i128) -> Option<Vec<WeightedLit>> {
        let exprs = self.exprs;
        let longer = terms.iter().filter(|term| exprs.parts(&term.1).len() > 1).count();
        let is_count = terms.iter().all(|&(factor, term)| factor > 0 && exprs[term].is_truth());
        (is_count && 2 * longer >= terms.len()).then_some(())?;
        let (mut chains, mut by_first_part) = (Vec::<Vec<&(i64, Expr)>>::new(), AHashMap::<Expr, usize>::new());
        for term in terms.iter().sorted_by_key(|term| exprs.parts(&term.1).len()) {
            let parts = exprs.parts(&term.1);
            let is_extended = |&&chain: &&usize| {
                let last = chains[chain][chains[chain].len() - 1];
                exprs.parts(&last.1).iter().all(|part| parts.binary_search(part).is_ok())
            };
            match parts.iter().filter_map(|part| by_first_part.get(part)).find(is_extended) {
                Some(&chain) => chains[chain].push(term),
                None => {
                    by_first_part.insert(parts[0], chains.len());
                    chains.push(vec![term]);
                }
            }
        }
        (2 * chains.len() <= terms.len()).then(|| chains.iter().flat_map(|it| self.chain_ladder(it, most)).collect())
    }

    fn chain_ladder(&mut self, chain: &[&(i64, Expr)], most: i128) -> Vec<WeightedLit> {
        let (mut ladder, mut height, mut below) = (Vec::<WeightedLit>::new(), 0, &[] as &[Expr]);
        for (factor, term) in chain {
            let parts = self.exprs.parts(term);
            let mut failures = vec![ladder.last().map_or(Lit::FALSE, |step| !step.lit)];
            failures
                .extend(parts.iter().filter(|&part| below.binary_search(part).is_err()).map(|&it| !self.literal(it)));
            ladder.push(WeightedLit { lit: !self.network.any(failures), weight: *factor as u64, is_top: false });
            (height, below) = (height + i128::from(*factor), parts);
            if height > most {
                break;
            }
        }
        ladder.reverse();
        ladder[0].is_top = true;
        ladder
    }
}
