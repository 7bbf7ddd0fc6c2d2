//! The result of `puz run --shard`, and `puz merge`.

use super::args::MergeArgs;
use super::backstop::GuardedStage;
use super::console::Console;
use super::exit::Exit;
use super::folders::find_files;
use super::run::not_a_sequence;
use super::session::CliSession;
use super::totals::RunTotals;
use crate::api::shard::{self, Merged, Record, RunFingerprint, StoredRun, StoredRuns};
use crate::api::{Puzzle, Series};
use crate::control::{Halt, Stop};
use crate::diagnostic::{Diagnostic, error, warning};
use crate::model::{Shard, Status};
use crate::report::{BFile, BFileTerm, Circumstances, JsonWriter, RunTable, SceneLayout, TextReport, plural, verdict};
use crate::runtime::{RunGuard, files};

pub fn count(
    puzzle: &Puzzle,
    series: &Series,
    shard: Shard,
    run: &RunGuard,
    session: &CliSession,
) -> Result<Exit, Halt> {
    let (inputs, record) = (series.base(), Record::new(shard, RunFingerprint::of(puzzle, series)));
    let shared = session.backstop.guard(run, GuardedStage::Working, || {
        let instance = session.compile(puzzle, inputs, &run.control)?;
        instance.share(shard, &run.control).map(|share| (instance, share))
    });
    let (record, params, states) = match shared {
        Ok((instance, share)) => (record.with_count(instance.model(), &share), instance.params(), share.states),
        Err(Halt::Stopped(stop)) => (record.stopped(stop), inputs.params(None), run.control.progress().states),
        Err(mistakes) => return Err(mistakes),
    };
    session.console.out(&record.to_line(&params, run.began.elapsed().as_secs_f64(), states));
    Ok(exit(&record))
}

/// Prints a shard's runs of an `--each`, which are `None` if some were not made.
pub fn runs(
    puzzle: &Puzzle,
    series: &Series,
    shard: Shard,
    runs: Option<(&RunTable, Vec<StoredRun>)>,
    totals: &RunTotals,
    session: &CliSession,
) -> Exit {
    let record = Record::new(shard, RunFingerprint::of(puzzle, series));
    let record = match runs {
        Some((table, runs)) => {
            let (heading, is_sequence) = (table.heading().into(), series.is_sequence());
            record.with_runs(StoredRuns { count: series.count, heading, is_sequence, runs })
        }
        None => record.stopped(Stop::Interrupted),
    };
    let seconds = session.began.elapsed().as_secs_f64();
    session.console.out(&record.to_line(&series.base().params(None), seconds, totals.states));
    if totals.mistakes > 0 { Exit::Mistake } else { exit(&record) }
}

/// A verdict is for `merge` to give: a scheduler would take it for a failure.
fn exit(record: &Record) -> Exit {
    if record.is_stopped() { Exit::Unknown } else { Exit::Answer }
}

pub fn merge(args: &MergeArgs, console: &Console) -> Result<Exit, Diagnostic> {
    let warn = &|warning| console.tell(&warning);
    let sources = find_files(&args.paths, "json")?
        .iter()
        .map(|path| files::read_data(path, warn))
        .collect::<Result<Vec<_>, _>>()?;
    let (model, answer, params, seconds) = match shard::merge(&sources, warn)? {
        Merged::Runs { all, stopped } => return print_runs(args, &all, &stopped, console),
        Merged::Count { .. } if args.b_file => return Err(not_a_sequence()),
        Merged::Count { model, answer, params, seconds } => (model, answer, params, seconds),
    };
    if args.json {
        let about = Circumstances { seconds, more: vec![("params", params)], ..Circumstances::default() };
        console.out(&JsonWriter::default().answer(Some(&model), &answer, &about)?);
    } else {
        console.out(&TextReport::new(SceneLayout::new(&model, &[]), console.colour).answer(&answer.outcome)?);
        console.err(&console.aside(&format!("{}, in all shards together", verdict::effort_of(&answer, seconds))));
    }
    Ok(answer.outcome.status.into())
}

fn print_runs(args: &MergeArgs, all: &StoredRuns, stopped: &[u32], console: &Console) -> Result<Exit, Diagnostic> {
    match (args.json, args.b_file) {
        (_, true) if !all.is_sequence => return Err(not_a_sequence()),
        (false, false) => console.out(&all.heading),
        _ => {}
    }
    let (mut b_file, mut exit) = (BFile::default(), Exit::Answer);
    for StoredRun { key, status, value, json, text, mistakes, .. } in &all.runs {
        let status = status.as_deref().and_then(Status::from_name);
        let term = status.map_or(BFileTerm::MISTAKE, |status| BFileTerm::of(status, value.clone()));
        console.out(&match (args.json, args.b_file) {
            (true, _) => json.clone(),
            (_, true) => b_file.lines(key, term),
            _ => text.clone(),
        });
        mistakes.iter().for_each(|title| console.tell(&error!("{title}")));
        exit = exit.max(status.map_or(Exit::Mistake, Exit::from));
    }
    if !stopped.is_empty() {
        let (shards, list) = (plural(stopped.len(), "shard"), shard::in_ranges(stopped.iter().copied()));
        console
            .tell(&warning!("a limit stopped some runs of {shards}: {list}").hint("run those again, and merge again"));
    }
    Ok(exit)
}
