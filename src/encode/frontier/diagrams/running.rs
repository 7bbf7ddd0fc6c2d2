//! The one diagram of all the rules on some running values.

use itertools::Itertools;

use super::fold::{Digit, Fold, Folded};
use super::{Diagrams, NodeId};
use crate::encode::frontier::Setback;
use crate::encode::frontier::rules::{PrefixRules, PrefixStep};

/// A term that is decided before those ahead of it is remembered until they are. More than this is too much.
const MOST_WAITING: usize = 4;

impl Diagrams<'_> {
    /// `None` if the sweep meets the terms too far out of their order.
    pub fn of_prefixes(&mut self, rules: &PrefixRules) -> Result<Option<NodeId>, Setback> {
        let nodes = self.all_of(rules.steps.iter().map(|step| step.expr()))?;
        let mut steps = rules.steps.iter().copied().zip(nodes).collect_vec();
        let is_term = |step: &(PrefixStep, NodeId)| matches!(step.0, PrefixStep::Take(..));
        for terms in steps.chunk_by_mut(|a, b| is_term(a) && is_term(b)) {
            terms.sort_by_cached_key(|step| self.turns(step.1).last().copied());
        }
        let (mut due, mut changes) = (0, Vec::new());
        for step in &steps {
            let decided = self.turns(step.1).into_iter().filter(|&turn| (turn as usize) < self.order.decided());
            if let Some(last) = decided.max() {
                due = due.max(last);
                changes.extend(is_term(step).then_some([(last, 1), (due, -1)]).into_iter().flatten());
            }
        }
        let waiting = changes.into_iter().sorted().scan(0, |waiting, (_, change)| {
            *waiting += change;
            Some(*waiting)
        });
        if waiting.max() > Some(MOST_WAITING as i64) {
            return Ok(None);
        }

        let (mut digits, mut start, mut unit) = (Vec::new(), 0, 1);
        for register in &rules.registers {
            digits.push(Digit { turn: self.order.turns[register.var.index()], unit, base: register.size() });
            start += unit * (register.start() - register.bounds.min);
            unit *= register.size();
        }
        let absorb = |at: usize, kept: i64, value: i64| match steps[at].0 {
            PrefixStep::Check(_) if value == 0 || at + 1 == steps.len() => Folded::Known(value),
            PrefixStep::Check(_) => Folded::Open(kept),
            PrefixStep::Take(number, (factor, _)) => {
                let (register, digit) = (rules.registers[number], digits[number]);
                let old = digit.of(kept) + register.bounds.min;
                Folded::Open(kept + digit.unit * (register.aggregate.join(old, factor * value) - old))
            }
        };
        let operands = steps.iter().map(|step| step.1).collect_vec();
        self.fold(&operands, Fold { digits: &digits, ..Fold::new(start, &absorb) }).map(Some)
    }
}
