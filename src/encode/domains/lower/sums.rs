//! Linear constraints: as groups, clauses, an automaton or a pseudo-Boolean constraint, whichever fits (Eén and
//! Sörensson, "Translating Pseudo-Boolean Constraints into SAT", 2006).

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::numbers::{Cases, literal_of};
use super::{Lit, Lowering, Quota};
use crate::control::Stop;
use crate::encode::domains::{GlobalRule, PseudoBoolean, WeightedLit};
use crate::model::{Expr, Node};
use crate::technique::{Technique, Threshold};

/// A bound on a count becomes clauses if it takes at most this many.
const MOST_CLAUSES: Threshold<usize> = Threshold { usual: 40, lowered: 3 };
/// An equation becomes an automaton over its partial sums if that has at most this many transitions.
const MOST_TRANSITIONS: Threshold<usize> = Threshold { usual: 4_000, lowered: 30 };
/// In a longer sum, truths that exclude each other are taken as one number.
const SHORT_SUM: Threshold<usize> = Threshold { usual: 8, lowered: 2 };

/// A sum in the order encoding, as `base` plus the weights of its true steps.
#[derive(Clone, Default)]
pub struct OrderedSum {
    base: i128,
    steps: Vec<WeightedLit>,
}

impl OrderedSum {
    fn of_count(lits: &[Lit]) -> Self {
        Self { base: 0, steps: lits.iter().map(|&lit| WeightedLit { lit, weight: 1, is_top: true }).collect() }
    }

    /// `ladder[i]` says that the number is above its value `i`.
    fn add(&mut self, cases: &[(i64, Lit)], ladder: &[Lit]) {
        self.base += i128::from(cases[0].0);
        let steps = cases.windows(2).zip(ladder).rev().enumerate();
        let steps = steps.map(|(at, (pair, &lit))| (lit, pair[1].0.abs_diff(pair[0].0), at == 0));
        self.steps.extend(steps.map(|(lit, weight, is_top)| WeightedLit { lit, weight, is_top }));
    }

    fn top(&self) -> i128 {
        self.base + self.steps.iter().map(|step| i128::from(step.weight)).sum::<i128>()
    }

    fn negated(&self) -> Self {
        let flipped = self.steps.chunk_by(|_, next| !next.is_top).flat_map(|ladder| {
            ladder.iter().rev().enumerate().map(|(at, step)| WeightedLit { lit: !step.lit, is_top: at == 0, ..*step })
        });
        Self { base: -self.top(), steps: flipped.collect() }
    }
}

impl Lowering<'_> {
    /// Limits that a number is seen never to leave.
    pub fn range(&mut self, number: Expr) -> Result<RangeInclusive<i64>, Stop> {
        let bounds = self.exprs.bounds(number);
        let clamped = |end: i128| end.clamp(bounds.min.into(), bounds.max.into()) as i64;
        let control = self.control;
        let sum = control.attempt(Technique::ObjectiveRange, || self.ordered_sum(number));
        let range = sum.map_or(bounds.min..=bounds.max, |sum| clamped(sum.base)..=clamped(sum.top()));
        self.finished().map(|()| range)
    }

    /// When `when` is true, whether `number` lies in `range` is as `inside` says.
    pub(super) fn bound(&mut self, when: Lit, number: Expr, range: RangeInclusive<i64>, inside: bool) {
        let (terms, constant) = self.exprs.terms(number);
        let shifted = |end: i64| i128::from(end) - i128::from(constant);
        let control = self.control;
        if let Some(steps) = control.attempt(Technique::OrderedCounts, || self.chains(&terms, shifted(*range.end()))) {
            return self.sum_within(when, &OrderedSum { base: constant.into(), steps }, range, inside);
        }
        if let (0, true) = (constant, terms.iter().all(|&(factor, term)| factor == 1 && self.exprs[term].is_truth()))
            && (terms.len() <= self.control.threshold(SHORT_SUM) || *range.end() <= 1)
        {
            let lits = terms.iter().map(|&(_, term)| self.literal(term)).collect_vec();
            return self.count_within(when, &lits, range, inside);
        }
        let (min, max) = (shifted(*range.start()), shifted(*range.end()));
        if self.bound_total(when, &terms, [min, max], inside).is_some() {
            return;
        }
        let Some(cases) = terms.iter().map(|&(factor, term)| self.scaled(factor, term)).collect::<Option<Vec<_>>>()
        else {
            return self.evaluate(when, number, range, inside);
        };
        // Bounds say all there is to say of a count, even one that is compared with a number.
        let is_counted = |&&(factor, term): &&(i64, Expr)| matches!(factor, -1 | 1) && self.exprs[term].is_truth();
        let is_count = terms.iter().filter(is_counted).count() + 1 >= terms.len();
        match &cases[..] {
            [only] => {
                let barred = only.iter().filter(|&&(value, _)| (min..=max).contains(&value.into()) != inside);
                return barred.for_each(|&(_, lit)| self.network.clause([!when, !lit]));
            }
            [a, b] if min == max => return self.add_up_to(when, a, b, min, inside),
            _ if min == max && inside && !is_count => {
                let is_chosen = when == Lit::TRUE
                    && self.lowers(Technique::SumCombinations, |it| it.choose_combination(&cases, min));
                if is_chosen || self.lowers(Technique::SumAutomata, |it| it.sum_automaton(when, &cases, min)) {
                    return;
                }
            }
            _ => {}
        }
        match self.ordered_sum(number) {
            Some(sum) => self.sum_within(when, &sum, range, inside),
            None => self.evaluate(when, number, range, inside),
        }
    }

    /// Bounds a region's total, alone, beside one other term or less another total, with no literal for the values that are not at issue.
    /// Adds nothing and gives `None` for any other sum.
    fn bound_total(&mut self, when: Lit, terms: &[(i64, Expr)], [min, max]: [i128; 2], inside: bool) -> Option<()> {
        let is_total = |term: Expr| matches!(self.exprs[term], Node::Region(..));
        let control = self.control;
        if let [(1, a), (-1, b)] | [(-1, b), (1, a)] = *terms
            && let Some([above, below]) =
                control.attempt(Technique::ComparedTotals, || self.difference_within([a, b], [min, max]))
        {
            let is_inside = self.network.both(above, below);
            self.network.clause([!when, is_inside ^ !inside]);
            return Some(());
        }
        let ((sign, total), others) = match *terms {
            [own @ (-1 | 1, total)] if is_total(total) => (own, Cases::from([(0, Lit::TRUE)])),
            [own @ (-1 | 1, total), other] | [other, own @ (-1 | 1, total)]
                if is_total(total) && !is_total(other.1) =>
            {
                (own, self.scaled(other.0, other.1)?)
            }
            _ => return None,
        };
        let total = self.as_total(total)?;
        // An absent point has a total of 0, so an upper bound that holds where it is present always does.
        let is_present =
            self.literal(self.exprs.as_graph(self.exprs.as_weighing(total.0).graph).points[total.1 as usize]);
        for &(other, lit) in others.iter() {
            let [min, max] = [min, max].map(|end| end - i128::from(other));
            let [above, below] =
                if sign == 1 { self.total_bounds(total, min, max) } else { self.total_bounds(total, -max, -min) };
            if inside {
                let always = when == is_present && sign == 1 && max >= 0;
                self.network.clause([!when, !lit, above]);
                self.network.clause([if always { Lit::FALSE } else { !when }, !lit, below]);
            } else {
                self.network.clause([!when, !lit, !above, !below]);
            }
        }
        Some(())
    }

    /// When `when` is true, whether `a + b == total` is as `holds` says.
    fn add_up_to(&mut self, when: Lit, a: &Cases, b: &Cases, total: i128, holds: bool) {
        for (own, other) in [(a, b), (b, a)].into_iter().take(if holds { 2 } else { 1 }) {
            for &(value, lit) in own.iter() {
                let rest = i64::try_from(total - i128::from(value));
                let partner = rest.map_or(Lit::FALSE, |rest| literal_of(other, rest));
                self.network.clause([!when, !lit, partner ^ !holds]);
            }
        }
    }

    fn sum_automaton(&mut self, when: Lit, terms: &[Cases], total: i128) -> bool {
        let mut needed = vec![(total, total); terms.len()];
        for (at, term) in terms.iter().enumerate().skip(1).rev() {
            needed[at - 1] = (needed[at].0 - i128::from(term[term.len() - 1].0), needed[at].1 - i128::from(term[0].0));
        }
        let step = |at: usize, sum: i64, value: i64| {
            sum.checked_add(value).filter(|&sum| (needed[at].0..=needed[at].1).contains(&sum.into()))
        };
        self.follow(when, terms, step, |_| true, self.control.threshold(MOST_TRANSITIONS))
    }

    fn ordered_sum(&mut self, number: Expr) -> Option<Arc<OrderedSum>> {
        if let Some(known) = self.ordered_sums.get(&number) {
            return Some(known.clone());
        }
        let (terms, constant) = self.exprs.terms(number);
        let mut sum = OrderedSum { base: constant.into(), steps: Vec::new() };
        let mut truths = Vec::new();
        let seeks_exclusions =
            terms.len() > self.control.threshold(SHORT_SUM) && self.control.allows(Technique::ExclusiveTerms);
        for &(factor, term) in &terms {
            if seeks_exclusions && self.exprs[term].is_truth() {
                truths.push((factor, self.literal(term)));
                continue;
            }
            let cases = self.cases(term)?;
            let ladder = self.ladders.get(&term).cloned().unwrap_or_else(|| self.ladder(&cases));
            self.ladders.insert(term, ladder.clone());
            let ladder = if factor < 0 { ladder.iter().rev().map(|&above| !above).collect() } else { ladder };
            sum.add(&self.scaled(factor, term)?, &ladder);
        }
        for cases in self.exclusive_terms(truths) {
            sum.add(&cases, &self.ladder(&cases));
        }
        let sum = Arc::new(sum);
        self.ordered_sums.insert(number, sum.clone());
        Some(sum)
    }

    /// For each value but the last, a literal that says that the number is above it.
    pub(super) fn ladder(&mut self, cases: &[(i64, Lit)]) -> Arc<[Lit]> {
        let mut above: Vec<Lit> = Vec::with_capacity(cases.len());
        for at in 1..cases.len() {
            let at_least = match at {
                _ if at + 1 == cases.len() => cases[at].1,
                1 => !cases[0].1,
                _ => self.network.fresh(),
            };
            if let Some(&previous) = above.last() {
                self.network.group(Quota::ExactlyOne, [!previous, cases[at - 1].1, at_least]);
            }
            above.push(at_least);
        }
        above.into()
    }

    pub(super) fn count_is(&mut self, lits: &[Lit], range: RangeInclusive<i64>) -> Lit {
        self.defined_by(|lowering, when, holds| lowering.count_within(when, lits, range.clone(), holds))
    }

    pub(super) fn count_within(&mut self, when: Lit, lits: &[Lit], range: RangeInclusive<i64>, inside: bool) {
        match (when, inside, *range.start(), *range.end()) {
            (Lit::TRUE, true, 1, 1) => self.network.group(Quota::ExactlyOne, lits.iter().copied()),
            (Lit::TRUE, true, ..=0, 1) => self.network.group(Quota::AtMostOne, lits.iter().copied()),
            _ => self.sum_within(when, &OrderedSum::of_count(lits), range, inside),
        }
    }

    /// The literal is true exactly when the true steps weigh at least `least`.
    pub(super) fn define_by_steps(&mut self, lit: Lit, steps: Vec<WeightedLit>, least: i64) {
        let (sum, lit) = (OrderedSum { base: 0, steps }, self.network.simplified(lit));
        for holds in [true, false].into_iter().filter(|&holds| lit ^ !holds != Lit::FALSE) {
            self.sum_within(lit ^ !holds, &sum, 0..=least - 1, !holds);
        }
    }

    fn sum_within(&mut self, when: Lit, sum: &OrderedSum, range: RangeInclusive<i64>, inside: bool) {
        let (min, max, negated) = (i128::from(*range.start()), i128::from(*range.end()), sum.negated());
        if inside {
            self.at_least(when, sum, min);
            self.at_least(when, &negated, -max);
        } else if min <= sum.base {
            self.at_least(when, sum, max + 1);
        } else if max >= sum.top() {
            self.at_least(when, &negated, 1 - min);
        } else {
            let reaches_min = self.defined_by(|lowering, when, holds| match holds {
                true => lowering.at_least(when, sum, min),
                false => lowering.at_least(when, &negated, 1 - min),
            });
            let must_pass = self.network.both(when, reaches_min);
            self.at_least(must_pass, sum, max + 1);
        }
    }

    fn at_least(&mut self, when: Lit, sum: &OrderedSum, least: i128) {
        let mut needed = least - sum.base;
        let mut steps = Vec::with_capacity(sum.steps.len());
        for ladder in sum.steps.chunk_by(|_, next| !next.is_top) {
            let first = steps.len();
            for step in ladder {
                match self.network.simplified(step.lit) {
                    Lit::TRUE => needed -= i128::from(step.weight),
                    Lit::FALSE => {}
                    _ => steps.push(WeightedLit { is_top: steps.len() == first, ..*step }),
                }
            }
        }
        let spare = steps.iter().map(|step| i128::from(step.weight)).sum::<i128>() - needed;
        let lits = || steps.iter().map(|step| step.lit);
        let is_count = steps.iter().all(|step| step.weight == 1);
        match spare {
            _ if needed <= 0 => {}
            ..0 => self.network.assert(!when),
            0 => lits().for_each(|lit| self.network.clause([!when, lit])),
            1 if is_count && when == Lit::TRUE => self.network.group(Quota::AtMostOne, lits().map(|lit| !lit)),
            _ if is_count && are_few_subsets(steps.len(), spare as usize + 1, self.control.threshold(MOST_CLAUSES)) => {
                for subset in lits().combinations(spare as usize + 1) {
                    self.network.clause(subset.into_iter().chain([!when]));
                }
            }
            _ => self.add_global(when, GlobalRule::AtLeast(PseudoBoolean::new(steps, needed))),
        }
    }
}

fn are_few_subsets(of: usize, size: usize, most: usize) -> bool {
    let grow = |subsets: usize, taken: usize| Some(subsets * (of - taken) / (taken + 1)).filter(|&n| n <= most);
    (0..size.min(of - size)).try_fold(1, grow).is_some()
}
