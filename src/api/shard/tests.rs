use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;

use super::*;
use crate::diagnostic::{Diagnostic, Source};
use crate::model::{EngineName, Model, Split};
use crate::solve::{Job, PdbCache};
use crate::technique::{Switches, Technique};
use crate::testing::random::{boards, graphs, logic, structured};
use crate::testing::{self, Dice};

fn shares(model: &Model, engine: EngineName, of: u32, control: &Control) -> Result<Vec<Share>, Halt> {
    let tables = PdbCache::default();
    let share = |index| {
        testing::on_threads(1 + index as usize % 2, || {
            solve::share(Job::new(model, engine, control, &tables), Shard { index, of })
        })
    };
    (1..=of).map(share).collect()
}

fn merged(model: &Model, shares: &[Share]) -> Result<Merged, Diagnostic> {
    let fingerprint = RunFingerprint { program: "p".into(), params: "p".into(), query: "q".into(), split: None };
    let record = |(share, index)| {
        Record::new(Shard { index, of: shares.len() as u32 }, fingerprint.clone()).with_count(model, share)
    };
    let lines = shares.iter().zip(1..).map(|share| record(share).to_line(&[], 0.0, 0)).collect_vec();
    merge(&[Source::new("shards", lines.concat())], &|warning| panic!("{warning:?}"))
}

/// Gives the ways in which it was split.
fn check(seed: u64) -> Vec<&'static str> {
    let mut dice = Dice::new(!seed);
    let (text, measure) = [structured::puzzle, graphs::puzzle, logic::puzzle, boards::puzzle][seed as usize % 4](seed);
    let measured = format!("{} {measure}", dice.pick(&["count by", "total", "mean"]));
    let query = dice.pick(&["count", "count mod 7", "count up to symmetry", &measured, &measured]);
    let model = &testing::model_with(&text, &[], Some(query));
    let whole = testing::run(model, EngineName::Dfs, 1).map(|answer| answer.outcome);
    let (mut ways, had_cubes) = (Vec::new(), Arc::new(AtomicBool::new(false)));
    for engine in [EngineName::Dfs, EngineName::Transfer, EngineName::Auto] {
        let seen = had_cubes.clone();
        let trace = Box::new(move |line: &str| _ = seen.fetch_or(line.contains("cubes"), Relaxed));
        let off = [Technique::ExactCover, Technique::RankedStates].into_iter().filter(|_| dice.chance(0.3)).collect();
        let control = Control::new(None, dice.chance(0.3).then_some(trace));
        let control = control.with_switches(Switches { off, lowers_thresholds: dice.chance(0.85) });
        let case = format!("{engine:?}, seed {seed}\n{text}\n{query}");
        let shares = match shares(model, engine, dice.pick(&[1, 2, 3, 5]), &control) {
            Err(Halt::Errors(errors)) if whole.is_err() || errors[0].title.contains("sweep") => continue,
            shares => shares.unwrap_or_else(|halt| panic!("{halt:?} from {case}")),
        };
        let Ok(Merged::Count { answer, .. }) = merged(model, &shares) else { panic!("no merge of {case}") };
        let [found, whole] =
            [&answer.outcome, whole.as_ref().unwrap()].map(|it| (it.status, it.value_text(), &it.histogram));
        assert_eq!(found, whole, "{case}");
        ways.extend(shares[0].portions.iter().map(|portion| match portion.split {
            Split::Whole => "whole",
            Split::Subtrees { .. } => "subtrees",
            Split::Moduli { .. } => "moduli",
        }));
        ways.extend((shares[0].divisor > 1).then_some("symmetries"));
    }
    ways.extend(had_cubes.load(Relaxed).then_some("cubes"));
    ways
}

#[test]
fn the_shards_of_random_puzzles_add_up_to_the_whole() {
    let ways = testing::seeds(320).flat_map(check).counts();
    for way in ["whole", "subtrees", "cubes", "moduli", "symmetries"] {
        assert!(ways.get(way).is_some_and(|&times| times >= 10), "{ways:?}");
    }
}

#[test]
fn the_spare_modulus_catches_a_wrong_residue_and_its_shard_is_named() {
    let model = &testing::puzzle("paths.puz", &[("n", "11")], None);
    let shares = shares(model, EngineName::Auto, 3, &Control::default()).unwrap();
    assert!(merged(model, &shares).is_ok());
    for wrong in 0..3 {
        let mut spoilt = shares.clone();
        *spoilt[wrong].portions[0].sums[0].get_mut(&0).unwrap() += 1 << 20;
        let error = merged(model, &spoilt).err().unwrap();
        assert!(error.title.contains("a residue is wrong"), "{error:?}");
        assert!(error.hint.as_ref().unwrap().contains(&format!("I in {},", wrong + 1)), "{error:?}");
    }
}
