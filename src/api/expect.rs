//! Holds a puzzle to its `expect` lines.

use super::instance::solve_fully;
use super::{Inputs, Puzzle};
use crate::compile::{Expectation, Expected};
use crate::control::Halt;
use crate::diagnostic::{Diagnostic, error};
use crate::model::{Answer, EngineName};
use crate::report::verdict;
use crate::runtime::Watch;

impl Puzzle {
    /// For each line, what is wrong if it does not hold. `plain` is the answer with no flags, if that is known.
    pub(crate) fn check_expectations(
        &self,
        plain: Option<&Answer>,
        watch: &Watch,
    ) -> Result<Vec<Option<Diagnostic>>, Halt> {
        let check = |Expectation { span, expected, request }: &Expectation| {
            let (run, inputs) = (watch.start(None), Inputs { request: request.clone(), ..Inputs::default() });
            let instance = self.instance(&inputs, &run.control)?;
            let mut job = instance.job(&run.control);
            let needs_proof = job.model.strategy.engine == EngineName::Ga && matches!(expected, Expected::Value(_));
            job.options.engine = needs_proof.then_some(EngineName::Auto);
            let known = plain.filter(|_| request.settings.is_empty() && !needs_proof).cloned();
            let Answer { engine, outcome } = known.map_or_else(|| solve_fully(job, drop), Ok)?;
            let (holds, expected) = match expected {
                Expected::Status(status) => (outcome.status == *status, status.name().to_owned()),
                Expected::Value(value) => (outcome.value_text().as_ref() == Some(value), value.clone()),
            };
            let found = verdict::headline(Some(job.model), &outcome);
            let miss = error!("expected {expected}, but `{}` says {found}", engine.name());
            Ok((!holds).then(|| miss.at(span)))
        };
        self.program.expectations.iter().map(check).collect()
    }
}
