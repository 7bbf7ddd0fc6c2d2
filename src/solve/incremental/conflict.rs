//! A minimal set of rules that cannot all hold.

use itertools::Itertools;

use super::{Premises, Reasoner, rules_as_named};
use crate::analysis::{self, Analysis};
use crate::control::{Control, Stop};
use crate::model::{Conflict, Expr, Model};

/// Rules of an unsolvable arrangement that conflict. When `control` stops, the smallest set so far.
pub fn conflict(model: &Model, control: &Control) -> Option<Conflict> {
    let model = rules_as_named(&*analysis::restated_rule_by_rule(model, control).ok()?);
    let constraints = &model.constraints;
    let mut suspects = (0..constraints.len()).collect_vec();
    let minimal = narrow(&model, &mut suspects, control).is_ok_and(|conflicts| conflicts);
    let rules = suspects.iter().map(|&rule| constraints[rule].origin.clone()).collect_vec();
    (minimal || rules.len() < constraints.len()).then_some(Conflict { rules, minimal })
}

/// Leaves a minimal set in `suspects`, or gives `false` if they do not conflict.
fn narrow(model: &Model, suspects: &mut Vec<usize>, control: &Control) -> Result<bool, Stop> {
    if let Some(never) = model.constraints.iter().position(|constraint| constraint.holds == Expr::FALSE) {
        *suspects = vec![never];
        return Ok(true);
    }
    let overflows = narrow_by_counting(model, suspects, control)?;
    let some = suspects.iter().map(|&rule| model.constraints[rule].clone()).collect();
    let premises = Premises::of_rules(&Model { constraints: some, ..model.clone() }, control)?;
    let mut reasoner = Reasoner::new(&premises, control)?;
    let (groups, mut needed) = ((0..suspects.len()).map(|rule| vec![rule]).collect_vec(), Vec::new());
    let mut open = (0..suspects.len()).collect_vec();
    if !overflows {
        let Err(core) = reasoner.solve(&reasoner.switches.clone())? else { return Ok(false) };
        let core = core.into_iter().sorted().collect_vec();
        open.retain(|&rule| core.binary_search(&reasoner.switches[rule]).is_ok());
    }
    // Earlier rules are tried first.
    open.reverse();
    let shrunk = reasoner.shrink(&groups, &mut open, &mut needed, &[]);
    *suspects = needed.into_iter().chain(open).sorted().map(|rule| suspects[rule]).collect();
    shrunk.map(|()| true)
}

/// Clause learning cannot count. So if the rules ask for more than there is room for, this drops those that the
/// pigeonhole pass does not need to see it, and gives `true`.
fn narrow_by_counting(model: &Model, suspects: &mut Vec<usize>, control: &Control) -> Result<bool, Stop> {
    // With no pieces the pass has only the constraints to go by.
    let mut some = Model { pieces: Vec::new(), ..model.clone() };
    let mut overflows = |rules: &[usize]| {
        some.constraints = rules.iter().map(|&rule| model.constraints[rule].clone()).collect();
        Ok(Analysis::of(&some, control)?.normal.constraints.iter().any(|constraint| constraint.holds == Expr::FALSE))
    };
    if !overflows(suspects)? {
        return Ok(false);
    }
    let mut stride = suspects.len();
    while stride > 1 {
        stride = stride.div_ceil(2);
        let mut end = suspects.len();
        while end > 0 {
            let start = end.saturating_sub(stride);
            let rest = without(suspects, start..end);
            if overflows(&rest)? {
                *suspects = rest;
            }
            end = start;
        }
    }
    Ok(true)
}

fn without(rules: &[usize], left_out: std::ops::Range<usize>) -> Vec<usize> {
    [&rules[..left_out.start], &rules[left_out.end..]].concat()
}
