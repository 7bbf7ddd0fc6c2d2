//! `--cross-check`: the same question, compiled and answered again with as little in common as can finish.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use itertools::Itertools;

use super::Instance;
use super::instance::solve_fully;
use crate::control::{Control, Halt, Stop};
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Checked, EngineName, Model, Outcome, Status};
use crate::report::{CrossCheck, verdict};
use crate::runtime::{Watch, WatchedRun};
use crate::solve::{self, Job, PdbCache};
use crate::technique::Techniques;

/// In the first round each attempt has as long as the first run took, and at least this.
const SHORTEST_ATTEMPT: Duration = Duration::from_secs(1);
/// In each later round it has this many times as long.
const GROWTH: u32 = 4;

/// Some solutions, in a form that depends neither on their order nor on how the moves were ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn add(&mut self, model: &Model, solution: &Checked) {
        let mut hasher = DefaultHasher::new();
        model.visible(&solution.state).hash(&mut hasher);
        if let (Some(dynamics), Some(moves)) = (&model.dynamics, &solution.moves) {
            moves.iter().map(|&id| dynamics.call(id)).for_each(|call| (&call.name, &call.args).hash(&mut hasher));
        }
        self.0 = self.0.wrapping_add(hasher.finish());
    }
}

/// What one run says, and what that rests on.
pub struct Testimony {
    answer: Answer,
    /// Of the solutions that the puzzle determines: all of them, or the only one.
    solutions: Fingerprint,
    techniques: Techniques,
}

impl Testimony {
    pub fn new(model: &Model, control: &Control, answer: Answer, streamed: Fingerprint) -> Self {
        let mut solutions = if model.query.lists() { streamed } else { Fingerprint::default() };
        if answer.outcome.status == Status::Unique {
            answer.outcome.solutions.iter().for_each(|only| solutions.add(model, only));
        }
        Self { answer, solutions, techniques: control.fired() }
    }
}

pub enum Opinion {
    Agrees(Overlap),
    Differs(Overlap, Diagnostic),
    /// No second run gave an answer, for this reason.
    Missing(String),
}

/// The second run's engine, and what it had in common with the first. A fault there could fool both.
pub struct Overlap {
    pub engine: EngineName,
    pub shares_engine: bool,
    pub techniques: Techniques,
}

impl Opinion {
    pub fn summary(&self) -> CrossCheck {
        match self {
            Opinion::Agrees(overlap) | Opinion::Differs(overlap, _) => CrossCheck {
                engine: Some(overlap.engine),
                agrees: Some(matches!(self, Opinion::Agrees(_))),
                shared: Some(overlap.techniques.names()),
            },
            Opinion::Missing(_) => CrossCheck { engine: None, agrees: None, shared: None },
        }
    }
}

/// As in "the compiler, the engine, cliques".
pub fn describe_shared(engine: bool, techniques: Techniques) -> String {
    match engine.then_some("the engine").into_iter().chain(techniques.names()).join(", ") {
        rest if rest.is_empty() => "only the compiler".into(),
        rest => format!("the compiler, {rest}"),
    }
}

/// An engine, and the techniques that it goes without.
type Attempt = (EngineName, Techniques);

/// The question that the first run answered.
pub struct Question<'a> {
    pub instance: &'a Instance<'a>,
    pub watch: &'a Watch,
    pub run: &'a WatchedRun,
}

impl Question<'_> {
    /// Some attempts would take for ever, so they take turns, with more time in each round, until one answers.
    pub fn second_opinion(&self, first: &Testimony) -> Opinion {
        if first.answer.outcome.status == Status::Unknown {
            return Opinion::Missing("there is no answer to check".into());
        }
        let (mut attempts, mut why) = (self.attempts(first), String::new());
        let mut budget = self.run.began.elapsed().max(SHORTEST_ATTEMPT);
        while !attempts.is_empty() {
            let round = std::mem::take(&mut attempts);
            for (&attempt, to_come) in round.iter().zip((0..round.len() as u32).rev()) {
                if let Err(stop @ (Stop::Timeout | Stop::Interrupted)) = self.run.control.check() {
                    return Opinion::Missing(verdict::why_stopped(stop).into());
                }
                // Under `--timeout`, the attempts that are least likely to finish leave time for the rest.
                let share = self.run.time_left().map_or(budget, |left| budget.min(left / (1 + 2 * to_come)));
                let is_only_one = to_come == 0 && attempts.is_empty();
                match self.ask(attempt, if is_only_one { self.run.time_left() } else { Some(share) }) {
                    Ok(second) => return compare(self.instance.model(), first, &second),
                    Err(Halt::Stopped(Stop::Memory)) => why = verdict::why_stopped(Stop::Memory).into(),
                    Err(Halt::Stopped(_)) => attempts.push(attempt),
                    Err(Halt::Errors(mut refusals)) => why = refusals.swap_remove(0).title,
                }
            }
            budget = budget.saturating_mul(GROWTH);
        }
        Opinion::Missing(why)
    }

    /// Those that share least with the first run come first.
    fn attempts(&self, first: &Testimony) -> Vec<Attempt> {
        let model = self.instance.model();
        let (own, others): (Vec<_>, Vec<_>) =
            solve::proving_engines(model).into_iter().partition(|&engine| engine == first.answer.engine);
        let each = |engines: &[EngineName], off: Techniques| engines.iter().map(|&engine| (engine, off)).collect_vec();
        // With every technique off, the searches for moves are all blind, and one says as much as three.
        let blind = if model.dynamics.is_some() { &others[..others.len().min(1)] } else { &others };
        let own = if model.dynamics.is_some() && !blind.is_empty() { &[] } else { &own[..] };
        let attempts = [
            each(blind, Techniques::ALL),
            each(&others, first.techniques),
            each(own, Techniques::ALL),
            each(&others, Techniques::default()),
        ];
        attempts.concat().into_iter().unique_by(|&(engine, off)| (engine, self.watch.switched_off(off))).collect()
    }

    fn ask(&self, (engine, off): Attempt, budget: Option<Duration>) -> Result<Testimony, Halt> {
        let run = self.watch.start_without(off, budget, None);
        let inputs = self.instance.inputs.clone().with_engine(Some(&engine.into()));
        let again = self.instance.puzzle.instance(&inputs, &run.control)?;
        let (job, mut streamed) =
            (Job { tables: &PdbCache::default(), ..again.job(&run.control) }, Fingerprint::default());
        let answer = solve_fully(job, |solution| streamed.add(job.model, &solution))?;
        Ok(Testimony::new(job.model, job.control, answer, streamed))
    }
}

fn compare(model: &Model, first: &Testimony, second: &Testimony) -> Opinion {
    let (a, b) = (&first.answer.outcome, &second.answer.outcome);
    // A solution that is not proven best may be worse than a proven one, never better.
    let is_no_better =
        |found: &Outcome<Checked>, best: &Outcome<Checked>| !model.query.prefers(&found.value, &best.value);
    let agree = match (a.status, b.status) {
        (Status::Unsolvable, other) | (other, Status::Unsolvable) => other == Status::Unsolvable,
        (Status::Solved, Status::Solved) => {
            let shared = |outcome: &Outcome<Checked>| {
                outcome.forced.clone().map(|it| (it.values, it.part_numbers, it.open_symbols))
            };
            shared(a) == shared(b)
        }
        (Status::Solved, _) => is_no_better(a, b),
        (_, Status::Solved) => is_no_better(b, a),
        (one, other) => {
            (one, a.value_text(), &a.objective, &a.histogram, first.solutions)
                == (other, b.value_text(), &b.objective, &b.histogram, second.solutions)
        }
    };
    let (engine, techniques) = (second.answer.engine, first.techniques.intersection(second.techniques));
    let overlap = Overlap { engine, shares_engine: first.answer.engine == engine, techniques };
    if agree {
        return Opinion::Agrees(overlap);
    }
    let said = |Testimony { answer, techniques, .. }: &Testimony| {
        let headline = verdict::headline(Some(model), &answer.outcome);
        format!("`{}` says {headline} (techniques: {techniques})", answer.engine.name())
    };
    let error = Diagnostic::error("the two runs disagree").note(said(first)).note(said(second));
    let hint = "this is a bug in puz, not in your file; please report it. `--without` switches techniques off";
    Opinion::Differs(overlap, error.hint(hint))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn only_compatible_answers_agree() {
        let model = testing::model("var x: 1..3\nminimize x");
        let agree = |a: (Status, i32), b: (Status, i32)| {
            let [a, b] = [a, b].map(|(status, value)| Testimony {
                answer: Answer {
                    engine: EngineName::Dfs,
                    outcome: Outcome { value: Some(value.into()), ..Outcome::new(status) },
                },
                solutions: Fingerprint::default(),
                techniques: Techniques::default(),
            });
            matches!(compare(&model, &a, &b), Opinion::Agrees(_))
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
