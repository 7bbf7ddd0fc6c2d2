//! A minimal unsatisfiable set of rules, by deletion (Marques-Silva, "Minimal Unsatisfiability: Models, Algorithms and
//! Applications", 2010).
//!
//! Each rule gets a switch. The CDCL solver's proof names the switches that it used; each of those is then turned off
//! in turn, and stays off if the rest still conflict.

use ahash::AHashSet;
use itertools::Itertools;

use super::Job;
use crate::analysis::{self, Analysis};
use crate::control::{Control, Stop};
use crate::encode::domains::{Lit, Lowering};
use crate::engine::cp::{Cdcl, Satisfiability};
use crate::model::{Conflict, Expr, Model};

/// Rules of an unsolvable arrangement that conflict. When `job.control` stops, the smallest set so far.
pub fn conflict(job: Job) -> Option<Conflict> {
    let model = analysis::restated_rule_by_rule(job.model, job.control).ok()?;
    let constraints = &model.constraints;
    let mut suspects = (0..constraints.len()).collect_vec();
    let minimal = narrow(&model, &mut suspects, job.control).is_ok_and(|conflicts| conflicts);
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
    let vars = model.vars().collect_vec();
    let mut lowering = Lowering::new(model, &vars, &[], control)?;
    let mut switches = vec![Lit::TRUE; model.constraints.len()];
    for &rule in suspects.iter() {
        switches[rule] = lowering.switch_for(model.constraints[rule].holds)?;
    }
    let mut cdcl = Cdcl::new(control);
    let mut core_of = |rules: &[usize]| {
        let assumed = rules.iter().map(|&rule| switches[rule]).collect_vec();
        let Satisfiability::Refuted(used) = cdcl.solve(&lowering.network, &assumed, u64::MAX)? else { return Ok(None) };
        let used = AHashSet::from_iter(used);
        Ok(Some(rules.iter().copied().filter(|&rule| used.contains(&switches[rule])).collect_vec()))
    };
    if !overflows {
        let Some(core) = core_of(suspects)? else { return Ok(false) };
        *suspects = core;
    }
    // A rule that is needed is in every core from then on, so the first `needed` never change.
    let mut needed = 0;
    while needed < suspects.len() {
        if let Some(core) = core_of(&without(suspects, needed..needed + 1))? { *suspects = core } else { needed += 1 }
    }
    Ok(true)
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
