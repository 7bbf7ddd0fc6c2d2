//! Counts: of all solutions, by a measure and up to symmetry; and totals.

use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::{Backtracker, counted};
use crate::analysis::{Component, symmetry};
use crate::control::Stop;
use crate::engine::cp::{Histogram, PartialCount};
use crate::limits;
use crate::model::{Evaluator, Expr, Outcome, Weight};
use crate::technique::Technique;

impl Backtracker<'_> {
    pub(super) fn count(&self, measure: Option<Expr>) -> Outcome {
        let PartialCount { histogram, stopped } = self.tally_parts(measure);
        match stopped {
            None => Outcome::tallied(histogram, measure.is_some()),
            Some(stop) => Outcome::at_least(histogram.values().sum::<BigUint>(), stop),
        }
    }

    /// Each part is counted and summed by itself.
    pub(super) fn total(&self, Weight { measure, factors }: &Weight) -> Result<Outcome, Stop> {
        let parts = match factors.is_empty() {
            true => Component::all(self.model, Some(measure.value), self.control),
            false => Component::sharing(self.model, factors.iter().map(|&factor| (1, factor)).collect(), self.control),
        };
        if !self.all_are_solvable(&parts[..parts.len().saturating_sub(1)])? {
            return Ok(Outcome::counted(0));
        }
        let (mut count, mut total) = (BigInt::from(1), BigInt::ZERO);
        for part in parts.iter().rev() {
            if !factors.is_empty() && !part.terms.is_empty() {
                count *= self.sum_of_products(part)?;
                continue;
            }
            let PartialCount { histogram, stopped } = self.tally_part(part);
            stopped.map_or(Ok(()), Err)?;
            let own = BigInt::from(histogram.values().sum::<BigUint>());
            let sum = histogram.into_iter().map(|(key, times)| key * BigInt::from(times)).sum::<BigInt>();
            (total, count) = (total * &own + &count * sum, count * own);
        }
        Ok(Outcome::counted(if factors.is_empty() { total } else { count }))
    }

    fn sum_of_products(&self, part: &Component) -> Result<BigInt, Stop> {
        let (mut sum, mut state) = (BigInt::ZERO, vec![0; part.vars.last().map_or(0, |last| last.index() + 1)]);
        self.list(part, &mut |values| {
            part.write(&values, &mut state);
            let mut evaluator = Evaluator::new(&self.model.exprs, &state);
            sum += part.terms.iter().map(|term| evaluator.value(term.1)).product::<BigInt>();
            ControlFlow::Continue(())
        })?;
        Ok(sum)
    }

    fn tally_part(&self, part: &Component) -> PartialCount {
        self.control.attempt(Technique::FreeVariables, || self.unconstrained(part)).unwrap_or_else(|| self.tally(part))
    }

    /// If it is stopped, only the total means anything.
    fn tally_parts(&self, measure: Option<Expr>) -> PartialCount {
        let parts = Component::all(self.model, measure, self.control);
        // What one part has counted is a lower bound only once each of the others is known to have a solution.
        match self.all_are_solvable(&parts[..parts.len().saturating_sub(1)]) {
            Ok(true) => {}
            verdict => return PartialCount { histogram: Histogram::new(), stopped: verdict.err() },
        }
        let mut histograms = Vec::new();
        let mut stopped = None;
        // The largest goes first, as the one part that may yet have no solution.
        for part in parts.iter().rev() {
            let tally = self.tally_part(part);
            let is_empty = tally.histogram.is_empty();
            stopped = tally.stopped;
            if !is_empty || histograms.is_empty() || stopped.is_none() {
                histograms.push(tally.histogram);
            }
            if is_empty || stopped.is_some() {
                break;
            }
        }
        let totals = histograms.iter().map(|histogram| histogram.values().sum::<BigUint>());
        let total = totals.tree_reduce(|a, b| a * b).unwrap_or(1u8.into());
        let by_key = match (measure, stopped) {
            (Some(_), None) => histograms.iter().try_fold(single(1u8.into()), |all, next| self.convolve(&all, next)),
            _ => Ok(single(total.clone())),
        };
        let (histogram, stopped) = by_key.map_or_else(|stop| (single(total), Some(stop)), |all| (all, stopped));
        PartialCount { histogram, stopped }
    }

    pub(super) fn all_are_solvable(&self, parts: &[Component]) -> Result<bool, Stop> {
        for part in parts.iter().filter(|part| !part.conjuncts.is_empty()) {
            if self.first_solution(&self.lower(part)?.network, &[], &mut None)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The tally of a variable that nothing reads.
    fn unconstrained(&self, part: &Component) -> Option<PartialCount> {
        let ([var], [], []) = (&part.vars[..], &part.conjuncts[..], &part.terms[..]) else { return None };
        let variable = &self.model.variables[var.index()];
        let values = if variable.hidden { 1 } else { variable.domain.len() };
        Some(PartialCount { histogram: single(values.into()), stopped: None })
    }

    fn convolve(&self, a: &Histogram, b: &Histogram) -> Result<Histogram, Stop> {
        let mut sums = Histogram::new();
        let mut keys_with_room = limits::UNASKED_ENTRIES;
        for ((a_key, a_count), (b_key, b_count)) in a.iter().cartesian_product(b) {
            self.control.check()?;
            *sums.entry(a_key + b_key).or_default() += a_count * b_count;
            if sums.len() > keys_with_room {
                keys_with_room += keys_with_room / 4;
                self.control.room_for(keys_with_room as u64 * (64 + a_count.bits() / 8))?;
            }
        }
        Ok(sums)
    }

    /// Counts the solutions that are the least of their images, which is right whichever symmetries keep the rules.
    pub(super) fn count_representatives(&self) -> Result<Outcome, Stop> {
        let board = &symmetry::of_board(self.model, self.control)?;
        let (model, whole) = (self.model, Component::whole(self.model));
        let with_hidden = model.variables.iter().any(|var| var.hidden).then(|| self.lower(&whole)).transpose()?;
        let mut cdcl = None;
        let mut is_solution = |state: &Vec<u32>| match &with_hidden {
            None => Ok(model.keeps_rules(state)),
            Some(lowering) => {
                let visible = model.visible_vars();
                let atoms =
                    visible.map(|var| lowering.network.atoms_of(var)[state[var.index()] as usize]).collect_vec();
                self.first_solution(&lowering.network, &atoms, &mut cdcl).map(|found| found.is_some())
            }
        };
        let (mut count, mut stopped) = (0u64, None);
        let listed = self.list(&whole, &mut |state| {
            match symmetry::is_representative(model, board, &state, &mut is_solution) {
                Ok(stands) => count += u64::from(stands),
                Err(stop) => stopped = Some(stop),
            }
            if stopped.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(counted(count, stopped.or(listed.err())))
    }
}

fn single(count: BigUint) -> Histogram {
    (count != BigUint::ZERO).then_some((0, count)).into_iter().collect()
}
