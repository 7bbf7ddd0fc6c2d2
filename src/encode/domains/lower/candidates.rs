//! Node consistency and forward checking at the root. Only the values that are left get a Boolean, so a puzzle's givens
//! shrink its network.

use std::ops::Range;

use smallvec::SmallVec;

use super::{BYTES_PER_UNIT, Network, dead_choices};
use crate::control::{Control, Stop};
use crate::model::{Expr, Exprs, Node, VarId};
use crate::technique::Technique;

pub struct Candidates {
    /// For each value of each variable.
    pub allowed: Vec<bool>,
    /// For each variable, its part of `allowed`.
    pub spans: Vec<Range<usize>>,
}

impl Candidates {
    pub fn of(exprs: &Exprs, vars: &[VarId], required: &[Expr], control: &Control) -> Result<Self, Stop> {
        let mut total = 0;
        let span = |&var: &VarId| {
            let start = total;
            total += exprs.domain_size(var) as usize;
            start..total
        };
        let spans = vars.iter().map(span).collect();
        control.room_for(total as u64 * BYTES_PER_UNIT)?;
        let mut candidates = Self { allowed: vec![true; total], spans };
        for (var, truth) in required.iter().filter_map(|&truth| Some((exprs.sole_var(truth)?, &exprs[truth]))) {
            for (allowed, value) in candidates.values_of(Network::slot(vars, var)).iter_mut().zip(0..) {
                control.check()?;
                *allowed = *allowed && exprs.value_when(truth, value) == 1;
            }
        }
        for &truth in required.iter().filter(|_| control.allows(Technique::ForwardChecking)) {
            if let Node::Distinct(items) = &exprs[truth] {
                control.check()?;
                let certain = items.iter().filter(|&&(guard, _)| guard == Expr::TRUE);
                let shifted = certain.filter_map(|&(_, number)| as_shifted(exprs, number));
                candidates.keep_apart(shifted.map(|(var, shift)| (Network::slot(vars, var), shift)), control);
            }
        }
        if control.allows(Technique::DeadChoices)
            && let Some(is_dead) = dead_choices::find(exprs, vars, required, control)?
        {
            control.record(Technique::DeadChoices);
            (0..vars.len()).filter(|&slot| is_dead[slot]).for_each(|slot| candidates.values_of(slot)[1] = false);
        }
        Ok(candidates)
    }

    fn values_of(&mut self, slot: usize) -> &mut [bool] {
        &mut self.allowed[self.spans[slot].clone()]
    }

    /// The variables, each with its shift added, all differ. So those with one value left take it from the others.
    fn keep_apart(&mut self, shifted: impl Iterator<Item = (usize, i64)>, control: &Control) {
        let (mut taken, mut open) = (SmallVec::<[i64; 32]>::new(), SmallVec::<[_; 32]>::new());
        for (slot, shift) in shifted {
            let values = self.values_of(slot);
            match values.iter().position(|&allowed| allowed) {
                Some(only) if !values[only + 1..].contains(&true) => taken.push(only as i64 + shift),
                _ => open.push((slot, shift)),
            }
        }
        if !taken.is_empty() && !open.is_empty() {
            control.record(Technique::ForwardChecking);
        }
        taken.sort_unstable();
        taken.dedup();
        for (slot, shift) in open {
            let values = self.values_of(slot);
            let highest = shift + (values.len() as i64 - 1);
            let within = taken[taken.partition_point(|&value| value < shift)..].iter().take_while(|&&it| it <= highest);
            within.for_each(|value| values[(value - shift) as usize] = false);
        }
    }
}

/// The number as a variable's position plus a constant.
fn as_shifted(exprs: &Exprs, number: Expr) -> Option<(VarId, i64)> {
    let (term, shift) = match &exprs[number] {
        Node::Sum(sum) if let [(1, term)] = sum.terms[..] => (term, sum.constant),
        _ => (number, 0),
    };
    if let Node::Var(var) = exprs[term] { Some((var, shift)) } else { None }
}
