//! What the tests of every stage share: compiling a text, running it, and answers by brute force.

pub mod brute;
pub mod meaning;
pub mod oracle;
pub mod random;

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};

use crate::compile::{Loader, Program, Request, Setting, SettingValue};
use crate::control::{Control, Stop};
use crate::diagnostic::{Diagnostic, Source};
use crate::model::{Answer, EngineName, Fact, Model};
use crate::solve::{self, Job, PdbCache};
pub use brute::StateGraph;
pub use oracle::Oracle;
pub use random::models::RandomModels;
pub use random::{Author, Dice};

/// Lets a test's text `use` the bundled puzzles by their file names.
pub struct BundledPuzzles;

impl Loader for BundledPuzzles {
    fn load(&self, _: &Source, path: &str) -> Result<Arc<Source>, String> {
        let text = std::fs::read_to_string(format!("{}/puzzles/{path}", env!("CARGO_MANIFEST_DIR")));
        text.map(|text| Source::new(path, text)).map_err(|error| error.to_string())
    }
}

/// The first `usual` seeds, unless `PUZ_SEEDS=FIRST..END` asks for others.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(asked) = std::env::var("PUZ_SEEDS") else { return 0..usual };
    let range = asked.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.expect("PUZ_SEEDS is a range, such as 1000..9000")
}

pub fn model(text: &str) -> Model {
    model_with(text, &[], None)
}

/// A bundled puzzle, as `--set` and `--query` would change it.
pub fn puzzle(file: &str, settings: &[(&str, &str)], query: Option<&str>) -> Model {
    model_with(&format!("use \"{file}\""), settings, query)
}

pub fn request(settings: &[(&str, &str)], query: Option<&str>) -> Request {
    let setting = |&(name, text): &(&str, &str)| Setting {
        name: name.into(),
        value: SettingValue::Text(Source::new("--set", text)),
    };
    Request {
        leaves_clues_open: false,
        settings: settings.iter().map(setting).collect(),
        query: query.map(|query| Source::new("--query", query)),
        engine: None,
    }
}

pub fn program(text: &str) -> Program {
    Program::load(Source::new("test.puz", text), &BundledPuzzles).unwrap_or_else(|errors| panic!("{errors:#?}\n{text}"))
}

pub fn model_with(text: &str, settings: &[(&str, &str)], query: Option<&str>) -> Model {
    let compiled = program(text).compile(&request(settings, query), &Control::default());
    compiled.unwrap_or_else(|halt| panic!("{halt:#?}\n{text}")).model
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    crate::runtime::threads::pool(Some(threads)).unwrap().install(work)
}

/// The answer, with what was streamed among its solutions; or the refusal or mistake.
pub fn run_job(job: Job) -> Result<Answer, Diagnostic> {
    let mut streamed = Vec::new();
    let mut answer = solve::solve(job, &mut |solution| {
        streamed.push(solution);
        ControlFlow::Continue(())
    })?;
    answer.outcome.solutions.extend(streamed);
    Ok(answer)
}

pub fn run(model: &Model, engine: EngineName, threads: usize) -> Result<Answer, Diagnostic> {
    on_threads(threads, || run_job(Job::new(model, engine, &Control::default(), &PdbCache::default())))
}

/// On one thread.
pub fn run_under(model: &Model, engine: EngineName, control: &Control) -> Answer {
    on_threads(1, || run_job(Job::new(model, engine, control, &PdbCache::default()))).unwrap()
}

pub fn explain(model: &Model, engine: EngineName) -> Vec<Fact> {
    solve::explain(Job::new(model, engine, &Control::default(), &PdbCache::default())).unwrap()
}

/// Time runs out when the trace first has this text.
pub fn stopping_at(text: &'static str) -> Arc<Control> {
    Arc::new_cyclic(|control: &Weak<Control>| {
        let control = control.clone();
        let watch = move |line: &str| {
            control.upgrade().filter(|_| line.contains(text)).inspect(|control| control.stop(Stop::Timeout));
        };
        Control::new(None, Some(Box::new(watch)))
    })
}
