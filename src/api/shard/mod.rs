//! A run as independent shards, and their results joined again. `docs/scale.md` has the format.

mod merge;
mod read;
mod record;
mod roll_call;
#[cfg(test)]
mod tests;

use itertools::Itertools;

pub use merge::{Merged, merge};
pub use record::{Record, RunFingerprint, StoredRun, StoredRuns};
pub use roll_call::in_ranges;

use super::{Inputs, Instance, Puzzle, Series};
use crate::compile::{Setting, SettingValue};
use crate::control::{Control, Halt};
use crate::model::{Shard, Share};
use crate::report::json;
use crate::solve;
use crate::util::Digest;

impl Instance<'_> {
    pub fn share(&self, shard: Shard, control: &Control) -> Result<Share, Halt> {
        solve::share(self.job(control), shard)
    }
}

impl RunFingerprint {
    /// Of all the runs, whichever shard has them. The split is left for the shard to say.
    pub fn of(puzzle: &Puzzle, series: &Series) -> Self {
        let mut params = Digest::default();
        for item in series.items() {
            let settings = item.inputs.request.settings.iter().sorted_by_key(|setting| &setting.name);
            params.add(&settings.map(spelled).join("\n"));
        }
        let Inputs { request, seed, .. } = series.base();
        let asked = [&request.query, &request.engine].map(|text| text.as_ref().map_or("", |text| text.text.trim()));
        let query = Digest::of(asked.map(String::from).into_iter().chain(seed.map(|seed| seed.to_string())));
        Self { program: Digest::of(puzzle.program.texts()), params: params.finish(), query, split: None }
    }
}

fn spelled(Setting { name, value }: &Setting) -> String {
    match value {
        SettingValue::Text(source) => format!("{name} is {:?}", source.text.trim()),
        SettingValue::Written(expr) => format!("{name} is {:?}", expr.span.text()),
        SettingValue::Value(value) => format!("{name} = {}", json::value(value)),
    }
}
