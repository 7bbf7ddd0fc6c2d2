//! `count up to symmetry`, by Burnside's lemma: the mean, over the symmetries of the solutions, of how many each fixes.

use std::ops::ControlFlow;

use num_bigint::BigInt;

use super::{Sweep, answer};
use crate::control::Halt;
use crate::encode::symmetry::{self, Symmetry};
use crate::model::{Constraint, Exprs, Model, Node, Origin, Outcome, Query, VarId};
use crate::solve::{Job, backtrack};
use crate::technique::Technique;

pub fn count(sweep: Sweep, job: Job) -> Result<Outcome, Halt> {
    let plain = Model { query: Query::Count, ..job.model.clone() };
    let mut counter = Counter { job: Job { model: &plain, ..job }, states: 0 };
    let outcome = match counter.classes(&sweep) {
        Ok(Some(classes)) => Outcome::counted(classes),
        Ok(None) => {
            let mut outcome = searched(job)?;
            const WHY: &str = "the rules were not seen to be as symmetric as the board, so solutions were compared";
            outcome.notes.extend(job.control.allows(Technique::Burnside).then(|| WHY.into()));
            outcome
        }
        Err(Unfinished::Stopped(outcome)) => Outcome { bound: None, ..*outcome },
        Err(Unfinished::Halted(halt)) => return Err(halt),
    };
    Ok(Outcome { states: outcome.states + counter.states, ..outcome })
}

/// Why one of the counts has no value.
enum Unfinished {
    Stopped(Box<Outcome>),
    Halted(Halt),
}

impl<T: Into<Halt>> From<T> for Unfinished {
    fn from(halt: T) -> Self {
        Unfinished::Halted(halt.into())
    }
}

struct Counter<'a> {
    /// Its query is a plain `count`.
    job: Job<'a>,
    states: u64,
}

impl Counter<'_> {
    /// The lemma holds if each symmetry carries either every solution to a solution, or none, as a quarter turn does
    /// with paths between opposite corners. `None` if that cannot be shown.
    fn classes(&mut self, sweep: &Sweep) -> Result<Option<BigInt>, Unfinished> {
        let Job { model, control, .. } = self.job;
        let Some(span) = model.query_span.as_ref().filter(|_| control.allows(Technique::Burnside)) else {
            return Ok(None);
        };
        let origin = Origin::unnamed(span);
        let (board, rules) = (symmetry::of_board(model, control)?, model.conjuncts());
        let all = self.value(swept(sweep, self.job)?)?;
        let mut group = Vec::new();
        for symmetry in &board {
            if symmetry.keeps(&model.exprs, &rules, control)? {
                group.push(symmetry);
                continue;
            }
            let Some(overlap) = overlap(model, symmetry) else { return Ok(None) };
            match self.count(&overlap, Vec::new())? {
                carried if carried == BigInt::ZERO => {}
                carried if carried == all => group.push(symmetry),
                _ => return Ok(None),
            }
        }
        control.record(Technique::Burnside);
        let mut fixed = all;
        for symmetry in &group {
            fixed += self.count(&symmetry.fixed_points(model, &origin), orbit_leaders(model, symmetry))?;
        }
        Ok(Some(fixed / (group.len() + 1)))
    }

    /// A folded board looks several times as wide as it is, since its parts mirror each other, so it is always swept.
    fn count(&mut self, model: &Model, twins: Vec<VarId>) -> Result<BigInt, Unfinished> {
        let (job, is_folded) = (Job { model, ..self.job }, !twins.is_empty());
        let outcome = match Sweep::lay_out(model, twins, is_folded, job.control)? {
            Ok(sweep) if sweep.is_promising() => swept(&sweep, job)?,
            _ => searched(job)?,
        };
        self.value(outcome)
    }

    fn value(&mut self, mut outcome: Outcome) -> Result<BigInt, Unfinished> {
        self.states += std::mem::take(&mut outcome.states);
        outcome.value.take().ok_or_else(|| Unfinished::Stopped(outcome.into()))
    }
}

fn swept(sweep: &Sweep, job: Job) -> Result<Outcome, Halt> {
    Ok(sweep.with_frontier(job.control, |frontier| answer(frontier, job, &mut |_| ControlFlow::Continue(())))?)
}

fn searched(job: Job) -> Result<Outcome, Halt> {
    backtrack::run(job, &mut |_| ControlFlow::Continue(()))
}

/// The model whose solutions are those of `model` that the symmetry's inverse carries to solutions.
///
/// `None` with hidden variables, whose values need not be carried along, and where some state has no image.
fn overlap(model: &Model, symmetry: &Symmetry) -> Option<Model> {
    if !symmetry.is_total() || model.variables.iter().any(|variable| variable.hidden) {
        return None;
    }
    let mut carry = |exprs: &mut Exprs, expr| {
        let (Node::Var(var) | Node::In(var, _)) = exprs[expr] else { return None };
        let mut table = vec![0; exprs.domain_size(var) as usize];
        for value in 0..table.len() as u32 {
            table[symmetry.image(var, value)?.1 as usize] = exprs.value_when(&exprs[expr], value);
        }
        let image = exprs.var(symmetry.var(var)?);
        let number = exprs.lookup(image, &table);
        Some(if exprs[expr].is_truth() { exprs.within(number, 1, 1) } else { number })
    };
    let (mut both, mut done) = (model.clone(), Default::default());
    for rule in &model.constraints {
        let holds = both.exprs.substitute(rule.holds, &mut done, &mut carry);
        both.constraints.push(Constraint { holds, origin: rule.origin.clone() });
    }
    Some(both)
}

/// For each variable, the least that the symmetry ever carries it to. Deciding those together folds the board.
fn orbit_leaders(model: &Model, symmetry: &Symmetry) -> Vec<VarId> {
    let orbit = |var| std::iter::successors(Some(var), move |&last| symmetry.var(last).filter(|&next| next != var));
    model.vars().map(|var| orbit(var).min().unwrap_or(var)).collect()
}
