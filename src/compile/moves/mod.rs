//! Grounds moves into operators, by symbolic execution (King, "Symbolic Execution and Program Testing", 1976).
//!
//! A run follows one path through the statements, and gathers what it assumes about the state before the move
//! and what it writes. `calls` lists a move's arguments, and this file starts a run for each path of each call.

mod branches;
mod calls;
mod facts;
mod play;
mod run;
mod shifts;
mod start;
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
use crate::diagnostic::{Diagnostic, error, warning};
use crate::model::{Body, Dynamics, Expr, Operator};
use crate::syntax::ast::Move;
use crate::technique::{Technique, Threshold};

/// The classes of pieces that some move takes off the board, or puts on it.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Turnover {
    pub removed: BTreeSet<usize>,
    pub placed: BTreeSet<usize>,
}

/// What one call may take before it is tried with less detail: so much in any case, and so much more for each
/// position that it starts from, so that a large board alone never loses detail.
struct Allowance(usize, usize);

const RUNS: Allowance = Allowance(8192, 40);
const FORKS: Allowance = Allowance(200, 32);
const STEPS: Allowance = Allowance(500_000, 20_000);

/// A position with more values than this is looked up when the move is played, if the move then stays small.
pub const MANY_POSITIONS: Threshold<usize> = Threshold { usual: 1024, lowered: 4 };
const UNSPLIT_STEPS_FOR_A_POSITION: usize = 256;
const LARGEST_UNSPLIT: usize = 1000;

/// What is known of a move with very many positions to start from, or whose paths end in loops.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unsplit {
    Untried,
    /// It works for a move with so many positions.
    Works(usize),
    Fails,
}

impl Allowance {
    fn with(&self, groups: u32) -> usize {
        self.0 + self.1 * groups as usize
    }
}

impl Compiler<'_> {
    pub fn ground(&mut self, declared: &Move, dynamics: &mut Dynamics) -> Eval<()> {
        let result = self.ground_calls(declared, dynamics);
        (self.run, self.types_are_checked) = (None, false);
        result
    }

    fn ground_calls(&mut self, declared: &Move, dynamics: &mut Dynamics) -> Eval<()> {
        let (first, mut refusal) = (dynamics.calls.len(), None);
        let mut detail =
            if self.control.allows(Technique::PathSplitting) { self.program.detail } else { Detail::Joined };
        let mut unsplit = if self.control.allows(Technique::UnsplitMoves) { Unsplit::Untried } else { Unsplit::Fails };
        for invocation in self.invocations(declared, &[])? {
            let before = unsplit;
            let operators = loop {
                if let Unsplit::Works(positions) = unsplit {
                    match self.unsplit(declared, &invocation, positions)? {
                        Some(operators) => break operators,
                        None => unsplit = Unsplit::Fails,
                    }
                }
                match self.paths(declared, &invocation, detail, unsplit == Unsplit::Untried, &mut refusal) {
                    Err(Escape::Split(positions)) => unsplit = Unsplit::Works(positions.len()),
                    Err(Escape::Retry) => detail = detail.coarser(),
                    Err(escape) if escape.is_wrong_type() => {
                        self.paths(declared, &invocation, Detail::Joined, false, &mut None)?;
                        self.types_are_checked = true;
                    }
                    // Paths that end in loops compute all the same, and are many.
                    Ok(paths)
                        if unsplit == Unsplit::Untried && dynamics.calls.len() == first && mostly_loop(&paths) =>
                    {
                        unsplit = Unsplit::Works(0);
                    }
                    other => break other?,
                }
            };
            self.types_are_checked = false;
            if operators.is_empty() {
                // A call that is never legal says nothing of the others.
                unsplit = if matches!(before, Unsplit::Works(_)) { before } else { unsplit };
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

    /// The call as one operator, if that is small. Whatever goes wrong is left for the runs of its paths to report.
    fn unsplit(&mut self, declared: &Move, invocation: &Invocation, positions: usize) -> Eval<Option<Vec<Operator>>> {
        if !self.begin_run(Detail::Joined, &invocation.conditions) {
            return Ok(None);
        }
        self.running().last_step = self.steps + STEPS.0 + UNSPLIT_STEPS_FOR_A_POSITION * positions;
        let operator = match self.operator(declared, invocation) {
            Err(stopped @ Escape::Stopped(_)) => return Err(stopped),
            other => other.ok().flatten(),
        };
        let is_small = |operator: &Operator| self.exprs.reachable(operator.exprs()).len() <= LARGEST_UNSPLIT;
        let operator = operator.filter(is_small).inspect(|_| self.control.record(Technique::UnsplitMoves));
        Ok(operator.map(|operator| vec![operator]))
    }

    /// An operator for each path that does not fail, in order of group. `refusal` keeps the first failure.
    /// If `is_wary`, a split on very many positions is handed back.
    fn paths(
        &mut self,
        declared: &Move,
        invocation: &Invocation,
        detail: Detail,
        is_wary: bool,
        refusal: &mut Option<Diagnostic>,
    ) -> Eval<Vec<Operator>> {
        let mut waiting = vec![Path { assumed: invocation.conditions.clone(), group: 0 }];
        let (mut operators, mut runs, mut forks, mut groups) = (Vec::new(), 0, 0, 0);
        let first_step = self.steps;
        while let Some(path) = waiting.pop() {
            let group = path.group;
            if !self.begin_run(detail, &path.assumed) {
                continue;
            }
            if detail != Detail::Joined {
                self.running().last_step = first_step + STEPS.with(groups);
            }
            let outcome = self.operator(declared, invocation);
            let is_illegal = outcome.as_ref().is_err_and(|escape| self.is_recoverable(escape));
            let run = self.run.take().ok_or(Escape::Reported)?;
            (runs, forks) = (runs + 1, forks + run.forks.len());
            waiting.extend(run.forks.into_iter().map(|assumed| Path { assumed, group }));
            match outcome {
                Ok(operator) => operators.extend(operator.map(|operator| Operator { group, ..operator })),
                Err(Escape::Split(alternatives))
                    if is_wary && alternatives.len() > self.control.threshold(MANY_POSITIONS) =>
                {
                    return Err(Escape::Split(alternatives));
                }
                Err(Escape::Split(alternatives)) => {
                    let count = if group == 0 { alternatives.len() as u32 } else { 0 };
                    for (at, truth) in (1..alternatives.len() as u32 + 1).zip(alternatives).rev() {
                        let assumed = run.facts.assumed.iter().copied().chain([truth]).collect();
                        waiting.push(Path { assumed, group: if group == 0 { groups + at } else { group } });
                    }
                    groups += count;
                }
                Err(Escape::Fault(fault)) if is_illegal => _ = refusal.get_or_insert_with(|| fault.into_diagnostic()),
                Err(escape) => return Err(escape),
            }
            if forks > FORKS.with(groups) || runs + waiting.len() > RUNS.with(groups) {
                return Err(Escape::Retry);
            }
        }
        if runs > 1 {
            self.control.record(Technique::PathSplitting);
        }
        operators.sort_by_key(|operator| operator.group);
        Ok(operators)
    }

    fn operator(&mut self, declared: &Move, invocation: &Invocation) -> Eval<Option<Operator>> {
        let cost = self.perform(declared, invocation)?;
        let (require, cost) = (self.take_needs(0), self.settle(cost));
        let before = Writes::default();
        let (stores, guard) = (self.stores_since(&before), self.guard());
        let loops = std::mem::take(&mut self.running().loops);
        let body = Body { loops, require, stores };
        let is_playable = guard != Expr::FALSE && require != Expr::FALSE;
        Ok(is_playable.then_some(Operator { call: 0, group: 0, guard, cost, body }))
    }

    /// Runs the move's statements, and gives its cost.
    fn perform(&mut self, declared: &Move, invocation: &Invocation) -> Eval<Expr> {
        let args: Vec<_> = invocation.locals.iter().map(|arg| self.follow(arg)).collect();
        self.in_frame(args, |this| {
            let cost = declared.cost.as_ref().map_or(Ok(Expr::TRUE), |cost| {
                let val = this.eval(cost)?;
                this.number(&val, &cost.span)
            });
            let result = cost.and_then(|cost| {
                this.assume_needs(&declared.name.span)?;
                let is_certain = this.running().facts.assumed.is_empty();
                this.block(&declared.body)?;
                match (this.exprs.as_const(cost), &declared.cost) {
                    (Some(negative @ ..0), Some(cost)) if is_certain => {
                        let error = error!("the move {} costs {negative}", invocation.call);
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

fn mostly_loop(paths: &[Operator]) -> bool {
    let looping = paths.iter().filter(|path| !path.body.loops.is_empty()).count();
    looping > 1 && 2 * looping > paths.len()
}

fn never_played(declared: &Move, refusal: Option<Diagnostic>) -> Diagnostic {
    let warning = warning!("the move `{}` can never be played", declared.name.text).at(&declared.name.span);
    let Some(refusal) = refusal else { return warning.hint("no choice of arguments makes it legal") };
    let warning =
        refusal.labels.first().into_iter().fold(warning, |warning, cause| warning.label(&cause.span, &refusal.title));
    Diagnostic { notes: refusal.notes, hint: refusal.hint, ..warning }
}
