//! What a run found, in a form that outlives the model.

use super::Inputs;
use crate::compile::Compiled;
use crate::diagnostic::Diagnostic;
use crate::model::{self, Checked, Knowledge, Model, Status};
use crate::report::{self, Circumstances, JsonWriter};
use crate::runtime::WatchedRun;

/// What a run found.
#[derive(Clone, Debug)]
pub struct Answer {
    status: Status,
    value: Option<String>,
    solutions: Vec<Solution>,
    json: String,
}

/// A solution that the checker has passed.
#[derive(Clone, Debug)]
pub struct Solution {
    board: Option<Vec<Vec<String>>>,
    variables: Vec<(String, Vec<String>)>,
    moves: Vec<String>,
}

impl Answer {
    /// There is nothing compiled if a limit stopped the compiler.
    pub(super) fn new(
        compiled: Option<&Compiled>,
        answer: &model::Answer,
        inputs: &Inputs,
        run: &WatchedRun,
    ) -> Result<Self, Diagnostic> {
        let (model, outcome) = (compiled.map(|compiled| &compiled.model), &answer.outcome);
        let solutions = model.iter().flat_map(|model| {
            outcome.solutions.iter().map(|found| Solution::new(model, found, outcome.forced.as_deref()))
        });
        let (params, seconds) = (&inputs.params(compiled), run.began.elapsed().as_secs_f64());
        let (solutions, value) = (solutions.collect::<Result<_, _>>()?, outcome.value_text());
        let json = JsonWriter::default().answer(model, answer, &Circumstances { params, seconds, ..<_>::default() })?;
        Ok(Self { status: outcome.status, value, solutions, json })
    }

    /// The kind of answer.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The count, the cost, the objective or the number of states, in decimal: a count may have any size.
    /// A mean that is not whole is `p/q`.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }

    /// The solutions that the query asks to see. A count has none.
    pub fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    /// Everything that is known, as the object that `puz run --json` prints.
    pub fn json(&self) -> &str {
        self.json.trim_end()
    }
}

impl Solution {
    pub(super) fn new(model: &Model, solution: &Checked, known: Option<&Knowledge>) -> Result<Self, Diagnostic> {
        let printed = model.families.iter().filter(|family| !family.hidden);
        let entries =
            |family: &model::Family| model.entries(family, &solution.state).iter().map(ToString::to_string).collect();
        Ok(Self {
            board: model.board_knowing(&solution.state, known)?,
            variables: printed.map(|family| (family.name.to_string(), entries(family))).collect(),
            moves: report::calls(model, solution),
        })
    }

    /// The symbols drawn, row by row, of the last state if there are moves. `None` with no grid.
    pub fn board(&self) -> Option<&[Vec<String>]> {
        self.board.as_deref()
    }

    /// A variable's entries in index order, written as in a move: `5`, `true`, `r2c3`. One with no index has one entry.
    pub fn variable(&self, name: &str) -> Option<&[String]> {
        self.variables.iter().find(|(own, _)| own == name).map(|(_, entries)| entries.as_slice())
    }

    /// The moves, such as `slide(5, down)`. An arrangement has none.
    pub fn moves(&self) -> &[String] {
        &self.moves
    }
}
