//! The line of statistics that ends a command.

use std::time::Duration;

use ahash::AHashSet;
use itertools::Itertools;

use super::exit::Exit;
use crate::model::Status;
use crate::report::plural;
use crate::report::verdict::effort;
use crate::technique::Techniques;

/// What the runs so far add up to.
#[derive(Default)]
pub struct RunTotals {
    pub exit: Exit,
    /// In the order of `Status::ALL`.
    pub statuses: [usize; Status::ALL.len()],
    pub mistakes: usize,
    pub confirmed: usize,
    /// Whether some confirmed run shared its engine with its check, and the techniques that any did.
    pub shared: (bool, Techniques),
    pub states: u64,
    pub warnings: AHashSet<String>,
}

impl RunTotals {
    pub fn summary(&self, made: usize, planned: usize, time: Duration) -> String {
        let statuses = Status::ALL.iter().map(|status| status.name()).zip(self.statuses);
        let counts = statuses.chain([("with mistakes", self.mistakes), ("cross-checked", self.confirmed)]);
        let counts = counts.filter(|&(_, count)| count > 0).map(|(name, count)| format!("{count} {name}")).join(", ");
        let runs = if made < planned { format!("{made} of {planned} runs") } else { plural(made, "run") };
        format!("{runs} ({counts}): {}", effort(self.states, "state", time.as_secs_f64()))
    }
}
