//! `count up to symmetry`, by Burnside's lemma: the mean, over the board's symmetries, of the solutions that each fixes.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Sweep, answer};
use crate::control::Halt;
use crate::encode::symmetry::{self, Symmetry};
use crate::model::{Model, Origin, Outcome, Query, VarId};
use crate::solve::{Job, backtrack};

pub fn count(sweep: Sweep, job: Job) -> Result<Outcome, Halt> {
    let (model, control) = (job.model, job.control);
    let board = symmetry::of_board(model, control)?;
    let rules = model.conjuncts();
    let kept: Vec<bool> = board.iter().map(|symmetry| symmetry.keeps(&model.exprs, &rules, control)).try_collect()?;
    let (Some(span), false) = (&model.query_span, kept.contains(&false)) else {
        let mut outcome = backtrack::run(job, &mut |_| ControlFlow::Continue(()))?;
        outcome
            .notes
            .push("The rules were not seen to be as symmetric as the board, so solutions were compared.".into());
        return Ok(outcome);
    };
    let origin = Origin { name: None, span: span.clone(), bindings: Box::default() };
    let plain = Model { query: Query::Count, ..model.clone() };
    let mut outcome = swept(&sweep, Job { model: &plain, ..job })?;
    for symmetry in &board {
        let Some(total) = outcome.value.take() else { break };
        let fixed = symmetry.fixed_points(&plain, &origin);
        let job = Job { model: &fixed, ..job };
        let more = match Sweep::lay_out(&fixed, orbit_leaders(model, symmetry), false, control)? {
            Ok(folded) if folded.is_promising() => swept(&folded, job)?,
            _ => backtrack::run(job, &mut |_| ControlFlow::Continue(()))?,
        };
        let (value, states) = (more.value.as_ref().map(|fixed| total + fixed), outcome.states + more.states);
        outcome = Outcome { value, states, bound: None, ..more };
    }
    Ok(Outcome { value: outcome.value.map(|total| total / (board.len() + 1)), ..outcome })
}

fn swept(sweep: &Sweep, job: Job) -> Result<Outcome, Halt> {
    Ok(sweep.with_frontier(job.control, |frontier| answer(frontier, job, &mut |_| ControlFlow::Continue(())))?)
}

/// For each variable, the least that the symmetry ever carries it to. Deciding those together folds the board.
fn orbit_leaders(model: &Model, symmetry: &Symmetry) -> Vec<VarId> {
    let orbit = |var| std::iter::successors(Some(var), move |&last| symmetry.var(last).filter(|&next| next != var));
    model.vars().map(|var| orbit(var).min().unwrap_or(var)).collect()
}
