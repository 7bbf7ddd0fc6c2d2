mod encodings;
mod known;
mod wordings;

use crate::analysis::Analysis;
use crate::control::Control;
use crate::encode::frontier::{Outline, Ranking};
use crate::model::{Checked, EngineName, Model, Outcome};
use crate::testing;

fn swept(model: &Model, threads: usize) -> Outcome<Checked> {
    testing::run(model, EngineName::Transfer, threads).unwrap().outcome
}

/// The states in the widest layer of a ranked sweep.
fn widest(model: &Model) -> u64 {
    let control = &Control::default();
    let analysis = Analysis::of(model, control).unwrap();
    let outline = Outline::new(analysis.without_distinct().unwrap(), &[], control).unwrap();
    let mut allowance = usize::MAX;
    let layout = outline.lay_out(&mut allowance).unwrap();
    Ranking::of(&layout, &mut allowance, control).unwrap().unwrap().sizes().max().unwrap()
}

fn value(text: &str) -> String {
    swept(&testing::model(text), 1).value.unwrap().to_string()
}
