//! `--cross-check`: the same question, put to a second engine.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::time::Duration;

use super::watch::{Run, Watch};
use crate::control::Stop;
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Checked, EngineName, Model, Outcome, Query, Status};
use crate::report::json::CrossCheck;
use crate::report::verdict;
use crate::solve::{self, Job, Options, Tables};

/// The solutions that a run streamed, in a form that does not depend on their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn add(&mut self, model: &Model, solution: &Checked) {
        let mut hasher = DefaultHasher::new();
        let printed = solution.state.iter().zip(&model.variables).filter(|(_, variable)| !variable.hidden);
        printed.for_each(|(value, _)| value.hash(&mut hasher));
        solution.moves.hash(&mut hasher);
        self.0 = self.0.wrapping_add(hasher.finish());
    }
}

pub enum Opinion {
    Agrees(EngineName),
    Differs(EngineName, Diagnostic),
    /// No other engine gave an answer, for this reason.
    Missing(String),
}

impl Opinion {
    pub fn summary(&self) -> CrossCheck {
        match *self {
            Opinion::Agrees(engine) => CrossCheck { engine: Some(engine), agrees: Some(true) },
            Opinion::Differs(engine, _) => CrossCheck { engine: Some(engine), agrees: Some(false) },
            Opinion::Missing(_) => CrossCheck { engine: None, agrees: None },
        }
    }
}

/// Some engines would take for ever, so they take turns, with more time in each round, until one answers.
pub fn second_opinion(job: Job, first: &Answer, streamed: Fingerprint, watch: &Watch, run: &Run) -> Opinion {
    if first.outcome.status == Status::Unknown {
        return Opinion::Missing("there is no answer to check".into());
    }
    let mut engines = solve::second_opinions(job.model, first.engine);
    if job.model.dynamics.is_some() && matches!(job.model.query, Query::Solve) {
        // It finds some sequence, which says little about the cheapest.
        engines.retain(|&engine| engine != EngineName::Dfs);
    }
    let mut why = format!("only `{}` answers `{}`", first.engine.name(), job.model.query.name());
    let mut budget = run.began.elapsed().max(Duration::from_secs(1));
    while !engines.is_empty() {
        let is_last = engines.len() == 1;
        for engine in std::mem::take(&mut engines) {
            if let Err(stop @ (Stop::Timeout | Stop::Interrupted)) = run.control.check() {
                return Opinion::Missing(verdict::why_stopped(stop).into());
            }
            let attempt = watch.start_within(if is_last { run.time_left() } else { run.share(budget) }, None);
            let options = Options { engine: Some(engine), ..job.options };
            let mut fingerprint = Fingerprint::default();
            let job = Job { options, control: &attempt.control, tables: &Tables::default(), ..job };
            let second = solve::solve(job, &mut |solution| {
                fingerprint.add(job.model, &solution);
                ControlFlow::Continue(())
            });
            match second.map(|second| (second.outcome.stopped, second)) {
                Ok((None, second)) => return compare(job.model, (first, streamed), (&second, fingerprint)),
                Ok((Some(Stop::Memory), _)) => why = verdict::why_stopped(Stop::Memory).into(),
                Ok((Some(_), _)) => engines.push(engine),
                Err(refusal) => why = refusal.title,
            }
        }
        budget = budget.saturating_mul(4);
    }
    Opinion::Missing(why)
}

fn compare(model: &Model, first: (&Answer, Fingerprint), second: (&Answer, Fingerprint)) -> Opinion {
    let (a, b) = (&first.0.outcome, &second.0.outcome);
    let only_solution = |outcome: &Outcome<Checked>| {
        let mut fingerprint = Fingerprint::default();
        outcome.solutions.iter().for_each(|solution| fingerprint.add(model, solution));
        fingerprint
    };
    // A solution that is not proven best may be worse than a proven one, never better.
    let is_no_better = |found: &Outcome<Checked>, best: &Outcome<Checked>| match model.query {
        Query::Maximize(_) => found.value <= best.value,
        _ => found.value >= best.value,
    };
    let agree = match (a.status, b.status) {
        (Status::Unsolvable, other) | (other, Status::Unsolvable) => other == Status::Unsolvable,
        (Status::Solved, Status::Solved) => true,
        (Status::Solved, _) => is_no_better(a, b),
        (_, Status::Solved) => is_no_better(b, a),
        (one, other) => {
            (one, &a.value, &a.histogram) == (other, &b.value, &b.histogram)
                && (one != Status::Unique || only_solution(a) == only_solution(b))
                && (!matches!(model.query, Query::SolveAll) || first.1 == second.1)
        }
    };
    if agree {
        return Opinion::Agrees(second.0.engine);
    }
    let said = |answer: &Answer| {
        format!("`{}` says {}", answer.engine.name(), verdict::headline(Some(model), &answer.outcome))
    };
    let error = Diagnostic::error("the two engines disagree").note(said(first.0)).note(said(second.0));
    Opinion::Differs(second.0.engine, error.hint("this is a bug in puz, not in your file; please report it"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn only_compatible_answers_agree() {
        let model = testing::model("var x: 1..3\nminimize x");
        let agree = |a: (Status, i32), b: (Status, i32)| {
            let [a, b] = [a, b].map(|(status, value)| Answer {
                engine: EngineName::Dfs,
                outcome: Outcome { value: Some(value.into()), ..Outcome::new(status) },
            });
            let none = Fingerprint::default();
            matches!(compare(&model, (&a, none), (&b, none)), Opinion::Agrees(_))
        };
        assert!(agree((Status::Optimal, 1), (Status::Optimal, 1)));
        assert!(!agree((Status::Optimal, 1), (Status::Optimal, 2)));
        assert!(agree((Status::Solved, 2), (Status::Optimal, 1)));
        assert!(!agree((Status::Solved, 1), (Status::Optimal, 2)));
        assert!(!agree((Status::Optimal, 2), (Status::Solved, 1)));
        assert!(!agree((Status::Solved, 1), (Status::Unsolvable, 1)));
        assert!(!agree((Status::Unique, 1), (Status::Multiple, 1)));
    }
}
