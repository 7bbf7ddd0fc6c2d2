//! Golden files: the text of an answer, held to what the puzzle determines and not to an engine's tie-breaks.

mod recover;
#[cfg(test)]
mod tests;
mod transcript;

use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use itertools::Itertools;
use num_bigint::BigInt;

use super::instance::solve_fully;
use super::{Compiled, Inputs, Puzzle};
use crate::control::{Control, Halt};
use crate::diagnostic::{Source, Span};
use crate::model::{Answer, Checked, EngineName, Outcome, Query, Status};
use crate::report::{TextReport, verdict};
use recover::{Recoverer, StoredFacts};
use transcript::{Comparer, Transcript};

#[derive(Debug, PartialEq)]
pub enum GoldenVerdict {
    Same,
    /// The file's answer was not proven, and this one is better or is proven.
    Bettered,
    Differs(&'static str),
}

/// A run, and the text that `puz run` prints for it.
pub struct PlainRun {
    compiled: Compiled,
    pub answer: Answer,
    /// Those that were streamed, or else those of the answer.
    solutions: Vec<Checked>,
    /// The output without its notes, which hold figures of effort; and with them.
    golden_text: String,
    output: String,
}

impl PlainRun {
    pub fn new(puzzle: &Puzzle, inputs: &Inputs, control: &Control) -> Result<Self, Halt> {
        let (instance, mut streamed) = (puzzle.instance(inputs, control)?, Vec::new());
        let answer = solve_fully(instance.job(control), |solution| streamed.push(solution))?;
        let text = TextReport::new(instance.compiled.layout(), false);
        let listed: String = (1..).zip(&streamed).map(|(number, found)| text.numbered(number, found)).try_collect()?;
        let golden_text = listed.clone() + &text.answer(&Outcome { notes: Vec::new(), ..answer.outcome.clone() })?;
        let output = listed + &text.answer(&answer.outcome)?;
        let solutions = [streamed, answer.outcome.solutions.clone()].concat();
        Ok(Self { compiled: instance.compiled, answer, solutions, golden_text, output })
    }

    pub fn golden_text(&self) -> &str {
        &self.golden_text
    }

    /// Whether blessing would change nothing but what an editor did.
    pub fn is_written_as(&self, stored: &str) -> bool {
        Comparer::for_file(stored).same(stored, &self.golden_text)
    }

    /// A file may also be the whole output, notes and all.
    pub fn compare_bytes(&self, stored: &[u8]) -> GoldenVerdict {
        let is_same = [&self.golden_text, &self.output].iter().any(|text| text.as_bytes() == stored);
        if is_same { GoldenVerdict::Same } else { GoldenVerdict::Differs("its bytes are not those of the output") }
    }

    pub fn compare(&self, file: &Arc<Source>, control: &Control) -> Result<GoldenVerdict, Halt> {
        if self.is_written_as(&file.text) {
            return Ok(GoldenVerdict::Same);
        }
        let (model, new, comparer) = (&self.compiled.model, &self.answer.outcome, Comparer::for_file(&file.text));
        let spaced = file.text.lines().map(crate::input::expand_tabs).join("\n");
        let Some((stored, own)) =
            Transcript::parse(&spaced, &model.query).zip(Transcript::parse(&self.golden_text, &model.query))
        else {
            return Ok(GoldenVerdict::Differs("it has no line that gives a status"));
        };
        let found_nothing = verdict::headline(Some(model), &Outcome::new(Status::Unknown));
        if model.strategy.engine == EngineName::Ga && comparer.same(stored.headline, &found_nothing) {
            return Ok(if new.status == Status::Unknown { GoldenVerdict::Same } else { GoldenVerdict::Bettered });
        }
        if stored.status != new.status && (stored.status, new.status) != (Status::Solved, Status::Optimal) {
            return Ok(GoldenVerdict::Differs("the status differs"));
        }
        if !comparer.same(&stored.facts.join("\n"), &own.facts.join("\n"))
            || stored.solutions.len() != own.solutions.len()
        {
            return Ok(GoldenVerdict::Differs("the answer differs"));
        }
        let recoverer = Recoverer { compiled: &self.compiled, comparer, span: Span::whole(file), control };
        let Some(solutions) = self.stored_solutions(&stored, &recoverer)? else {
            return Ok(GoldenVerdict::Differs("it shows something that is not a solution, or not at the value given"));
        };
        let is_determined = model.query.lists() || new.status == Status::Unique;
        let set = |solutions: &[Checked]| solutions.iter().map(|it| model.identity(it)).sorted().collect_vec();
        if is_determined && set(&solutions) != set(&self.solutions) {
            return Ok(GoldenVerdict::Differs("it shows a solution that this run does not find"));
        }
        Ok(self.weigh(&stored, solutions, comparer))
    }

    /// The objective that a headline ends with, if the query has one.
    fn objective(&self, stored: &Transcript) -> Option<i64> {
        self.compiled.model.query.measure().and_then(|_| stored.headline.split_whitespace().next_back()?.parse().ok())
    }

    /// The solutions that the file shows, unless one is none. Only a sample may repeat one.
    fn stored_solutions(&self, stored: &Transcript, recoverer: &Recoverer) -> Result<Option<Vec<Checked>>, Halt> {
        let (model, comparer) = (&self.compiled.model, recoverer.comparer);
        let (text, objective) = (TextReport::new(self.compiled.layout(), false), self.objective(stored));
        let mut known = AHashMap::<_, Vec<&Checked>>::new();
        let best = self.answer.outcome.objective.as_ref().or(self.answer.outcome.value.as_ref());
        if objective.is_none_or(|objective| Some(&objective.into()) == best) {
            for solution in &self.solutions {
                known.entry(comparer.key(&text.lone(solution, &[])?)).or_default().push(solution);
            }
        }
        let (mut found, mut unknown) = (Vec::new(), Vec::new());
        for lines in &stored.solutions {
            match known.get_mut(&comparer.key(&lines.join("\n"))).and_then(Vec::pop) {
                Some(solution) => found.push(solution.clone()),
                None => unknown.push(lines),
            }
        }
        let mut taken: AHashSet<_> = found.iter().map(|solution| model.identity(solution)).collect();
        for lines in unknown {
            let is_eligible =
                &|it: &Checked| matches!(model.query, Query::Sample(_)) || !taken.contains(&model.identity(it));
            let demands = StoredFacts { objective, has_marks: stored.status == Status::Multiple, is_eligible };
            let Some(solution) = recoverer.solution(lines, &demands)? else { return Ok(None) };
            taken.insert(model.identity(&solution));
            found.push(solution);
        }
        Ok(Some(found))
    }

    /// Holds the file's headline to its own solutions, which are valid, and then to this run.
    fn weigh(&self, stored: &Transcript, solutions: Vec<Checked>, comparer: Comparer) -> GoldenVerdict {
        let (model, new) = (&self.compiled.model, &self.answer.outcome);
        // The farthest states are all as many moves away, and the cheapest sequences all as cheap.
        let size = |solution: &Checked| match (&model.query, &solution.moves) {
            (Query::Explore, Some(moves)) => moves.len() as u128,
            (Query::Minimize(_) | Query::Maximize(_), _) => 0,
            _ => solution.cost,
        };
        if stored.status != Status::Solved && !solutions.iter().chain(&self.solutions).map(size).all_equal() {
            return GoldenVerdict::Differs("its moves are not as many, or as cheap");
        }
        let value = match (&model.query, solutions.first()) {
            (Query::Minimize(_) | Query::Maximize(_), _) => self.objective(stored).map(BigInt::from),
            (Query::Solve | Query::SolveAny, Some(Checked { moves: Some(_), cost, .. })) => Some((*cost).into()),
            _ => new.value.clone(),
        };
        let Outcome { histogram, denominator, objective, .. } = new.clone();
        let old = Outcome { value, solutions, histogram, denominator, objective, ..Outcome::new(stored.status) };
        let is_proven = old.status != Status::Solved;
        if !comparer.same(stored.headline, &verdict::headline(Some(model), &old)) || is_proven && old.value != new.value
        {
            GoldenVerdict::Differs("the value differs")
        } else if model.query.prefers(&old.value, &new.value) {
            GoldenVerdict::Differs("its solution is better than this run's")
        } else if (old.status, &old.value) == (new.status, &new.value) {
            GoldenVerdict::Same
        } else {
            GoldenVerdict::Bettered
        }
    }
}
