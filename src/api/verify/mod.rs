//! Checks solutions that come from outside.

mod arrangement;
mod referee;

use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use self::referee::Referee;
use super::{Error, Inputs, Options, Puzzle};
use crate::compile::{Program, SettingValue};
use crate::control::{Control, Halt};
use crate::diagnostic::{Diagnostic, Source, error};
use crate::input::claim::json::value_like;
use crate::input::claim::{self, ClaimedRun};
use crate::model::Value;
use crate::report::printable;
use crate::runtime::{Warn, Watch};

/// Whether one claimed solution holds. It is displayed as the line that `puz verify` prints, which says why.
#[derive(Clone, Debug)]
pub struct Verification(pub(crate) Result<String, Diagnostic>);

impl Verification {
    /// Whether it is a solution, and all that it says of itself is true.
    pub fn is_valid(&self) -> bool {
        self.0.is_ok()
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Ok(truth) => write!(f, "valid: {truth}"),
            Err(flaw) => write!(f, "invalid: {}", printable(&flaw.title)),
        }
    }
}

impl Puzzle {
    /// Checks each solution in `text`: a list of moves, a board, or [`Answer::json`](super::Answer::json).
    ///
    /// A text that holds no solution is an error, and so is a limit that is reached.
    pub fn verify(&self, options: &Options, text: &str) -> Result<Vec<Verification>, Error> {
        options.supervise(self, |inputs, watch| {
            let (file, mut found) = (Source::new("the text", crate::input::clean("the text", text)?), Vec::new());
            self.verify_each(inputs, &file, watch, &drop, |verification| found.push(verification))?;
            Ok(found)
        })
    }

    pub(crate) fn verify_each(
        &self,
        given: &Inputs,
        file: &Arc<Source>,
        watch: &Watch,
        warn: Warn,
        mut take: impl FnMut(Verification),
    ) -> Result<(), Halt> {
        let runs = claim::json::read(file).transpose()?;
        if runs.as_ref().is_some_and(|runs| runs.iter().all(|run| run.solutions.is_empty())) {
            return Err(error!("{} holds no solution", file.name).into());
        }
        let is_json = runs.is_some();
        for mut claimed in runs.unwrap_or_else(|| vec![ClaimedRun::default()]) {
            let control = &watch.start(None).control;
            let inputs = with_params(&self.program, given, &claimed, control)?;
            let instance = &self.instance(&inputs, control)?;
            instance.compiled.warnings.iter().cloned().for_each(warn);
            if !is_json {
                claimed.solutions.push(claim::from_text(file, instance.model())?);
            }
            for claim in &claimed.solutions {
                take(Verification(Referee { instance, claimed: &claimed, control }.judge(claim)?));
            }
        }
        Ok(())
    }
}

/// Adds the parameters that the run was given, unless `--set` gives them again.
fn with_params(program: &Program, given: &Inputs, run: &ClaimedRun, control: &Control) -> Result<Inputs, Halt> {
    let mut inputs = given.clone();
    for (name, json) in run.params.iter().filter(|(name, _)| !given.is_set(name)) {
        let value = match (program.parameter(name, &inputs.request, control)?.default, json) {
            (Value::Picture(_), Json::String(text)) => SettingValue::Text(Source::new(format!("params.{name}"), text)),
            (default, _) => SettingValue::Value(value_like(&default, json).ok_or_else(|| {
                error!("cannot read the solution's value for `{name}`: {json}")
                    .hint(format!("give it with `--set {name}=VALUE`"))
            })?),
        };
        inputs.set(name, value);
    }
    Ok(inputs)
}
