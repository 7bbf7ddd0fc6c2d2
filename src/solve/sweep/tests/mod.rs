mod against_brute_force;
mod encodings;
mod known;

use crate::model::{Checked, EngineName, Model, Outcome, State};
use crate::testing;

/// The outcome on `transfer`, and the solutions that were streamed.
fn swept(model: &Model, threads: usize) -> (Outcome<Checked>, Vec<State>) {
    let (answer, streamed) = testing::run(model, EngineName::Transfer, threads).unwrap();
    (answer.outcome, streamed.into_iter().map(|solution| solution.state).collect())
}

fn value(text: &str) -> String {
    swept(&testing::model(text), 1).0.value.unwrap().to_string()
}
