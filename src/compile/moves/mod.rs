//! Grounds moves into operators, by running their statements on an unknown state.
//!
//! A run follows one path through the statements, and gathers what it assumes about the state before the move
//! and what it writes. `calls` lists a move's arguments, and this file starts a run for each path of each call.

mod branches;
mod calls;
mod facts;
mod play;
mod run;
mod shifts;
mod statements;

use std::collections::BTreeSet;

pub use branches::Scratch;
use itertools::Itertools;
#[cfg(any(test, fuzzing))]
pub use play::Played;
pub use run::{Detail, Run, Writes};

use self::calls::Invocation;
use self::run::Path;
use super::eval::{Compiler, Escape, Eval};
use crate::diagnostic::Diagnostic;
use crate::model::{Body, Dynamics, Expr, Operator};
use crate::syntax::ast::Move;

/// The classes of pieces that some move takes off the board, or puts on it.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Turnover {
    pub removed: BTreeSet<usize>,
    pub placed: BTreeSet<usize>,
}

/// The most runs that one call may take before it is tried with less detail.
const MOST_RUNS: usize = 8192;
/// Branches are told apart while there are at most this many, and so many more for each position.
const SPARE_FORKS: usize = 200;
const FORKS_PER_GROUP: usize = 32;

impl Compiler<'_> {
    pub fn ground(&mut self, declared: &Move, dynamics: &mut Dynamics) -> Eval<()> {
        let result = self.ground_calls(declared, dynamics);
        self.run = None;
        result
    }

    fn ground_calls(&mut self, declared: &Move, dynamics: &mut Dynamics) -> Eval<()> {
        let (first, mut detail, mut refusal) = (dynamics.calls.len(), self.program.detail, None);
        for invocation in self.invocations(declared, &[])? {
            let operators = loop {
                match self.paths(declared, &invocation, detail, &mut refusal) {
                    Err(Escape::Retry) => detail = detail.coarser(),
                    other => break other?,
                }
            };
            if operators.is_empty() {
                continue;
            }
            let next_group = dynamics.operators.last().map_or(0, |last| last.group + 1);
            let call = dynamics.calls.len() as u32;
            for (group, (_, same)) in (next_group..).zip(&operators.into_iter().chunk_by(|operator| operator.group)) {
                dynamics.operators.extend(same.map(|operator| Operator { call, group, ..operator }));
            }
            crate::limits::OPERATORS.check(dynamics.operators.len(), &declared.name.span)?;
            dynamics.calls.push(invocation.call);
        }
        if dynamics.calls.len() == first {
            self.warn(never_played(declared, refusal));
        }
        Ok(())
    }

    /// An operator for each path that does not fail, in order of group. `refusal` keeps the first failure.
    fn paths(
        &mut self,
        declared: &Move,
        invocation: &Invocation,
        detail: Detail,
        refusal: &mut Option<Diagnostic>,
    ) -> Eval<Vec<Operator>> {
        let mut waiting = vec![Path { assumed: invocation.conditions.clone(), group: 0 }];
        let (mut operators, mut runs, mut forks, mut groups) = (Vec::new(), 0, 0, 0);
        while let Some(path) = waiting.pop() {
            let group = path.group;
            let outcome = self.follow_path(declared, invocation, path, detail);
            let run = self.run.take().ok_or(Escape::Reported)?;
            (runs, forks) = (runs + 1, forks + run.forks.len());
            waiting.extend(run.forks.into_iter().map(|assumed| Path { assumed, group }));
            match outcome {
                Ok(operator) => operators.extend(operator.map(|operator| Operator { group, ..operator })),
                Err(Escape::Split(alternatives)) => {
                    let count = if group == 0 { alternatives.len() as u32 } else { 0 };
                    for (at, truth) in (1..alternatives.len() as u32 + 1).zip(alternatives).rev() {
                        let assumed = run.facts.assumed.iter().copied().chain([truth]).collect();
                        waiting.push(Path { assumed, group: if group == 0 { groups + at } else { group } });
                    }
                    groups += count;
                }
                Err(Escape::Fault(fault)) if fault.is_undefined() => {
                    _ = refusal.get_or_insert_with(|| fault.into_diagnostic())
                }
                Err(escape) => return Err(escape),
            }
            // Each position may take a few runs of its own, so that a large board alone never loses detail.
            let per_group = FORKS_PER_GROUP * groups as usize;
            if forks > SPARE_FORKS + per_group
                || runs + waiting.len() > MOST_RUNS.max(per_group.min(4 * MOST_RUNS)) + 4 * groups as usize
            {
                return Err(Escape::Retry);
            }
        }
        operators.sort_by_key(|operator| operator.group);
        Ok(operators)
    }

    fn follow_path(
        &mut self,
        declared: &Move,
        invocation: &Invocation,
        path: Path,
        detail: Detail,
    ) -> Eval<Option<Operator>> {
        if !self.begin_run(detail, &path.assumed) {
            return Ok(None);
        }
        let cost = self.perform(declared, invocation)?;
        let (require, cost) = (self.take_needs(0), self.settle(cost));
        let before = Writes::default();
        let (stores, guard) = (self.stores_since(&before), self.guard());
        let loops = std::mem::take(&mut self.running().loops);
        let body = Body { loops, require, stores };
        Ok((guard != Expr::FALSE && require != Expr::FALSE).then_some(Operator {
            call: 0,
            group: 0,
            guard,
            cost,
            body,
        }))
    }

    /// Runs the move's statements, and gives its cost.
    fn perform(&mut self, declared: &Move, invocation: &Invocation) -> Eval<Expr> {
        let args = invocation.locals.iter().map(|arg| self.follow(arg)).collect();
        self.in_frame(args, |this| {
            let cost = declared.cost.as_ref().map_or(Ok(Expr::TRUE), |cost| {
                let val = this.eval(cost)?;
                this.number(&val, &cost.span)
            });
            let result = cost.and_then(|cost| {
                this.assume_needs(&declared.name.span)?;
                let is_certain = this.running().facts.assumed == invocation.conditions;
                this.block(&declared.body)?;
                match (this.exprs.as_const(cost), &declared.cost) {
                    (Some(negative @ ..0), Some(cost)) if is_certain && invocation.conditions.is_empty() => {
                        let error = Diagnostic::error(format!("the move {} costs {negative}", invocation.call));
                        Err(error.label(&cost.span, "a cost must be 0 or more").into())
                    }
                    _ => Ok(cost),
                }
            });
            result.map_err(|escape| {
                let names = declared.args.iter().flat_map(|arg| arg.pattern.names());
                escape.with(this.bindings(names, this.frame).into_iter())
            })
        })
    }
}

fn never_played(declared: &Move, refusal: Option<Diagnostic>) -> Diagnostic {
    let warning =
        Diagnostic::warning(format!("the move `{}` can never be played", declared.name.text)).at(&declared.name.span);
    let Some(refusal) = refusal else { return warning.hint("no choice of arguments makes it legal") };
    let warning =
        refusal.labels.first().into_iter().fold(warning, |warning, cause| warning.label(&cause.span, &refusal.title));
    Diagnostic { notes: refusal.notes, hint: refusal.hint, ..warning }
}
