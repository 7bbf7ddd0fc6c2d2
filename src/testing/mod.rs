//! What the tests of every stage share: compiling a text, running it, and answers by brute force.

pub mod brute;
pub mod oracle;
pub mod random;

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::compile::{Loader, Program, Request, Setting, SettingValue};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Source};
use crate::model::{Answer, Checked, EngineName, Model};
use crate::solve::{self, Job, Options, Tables};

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
        settings: settings.iter().map(setting).collect(),
        query: query.map(|query| Source::new("--query", query)),
    }
}

pub fn model_with(text: &str, settings: &[(&str, &str)], query: Option<&str>) -> Model {
    let program = Program::load(Source::new("test.puz", text), &BundledPuzzles)
        .unwrap_or_else(|errors| panic!("{errors:#?}\n{text}"));
    program
        .compile(&request(settings, query), &Control::default())
        .unwrap_or_else(|failure| panic!("{failure:#?}\n{text}"))
        .model
}

/// The answer and the streamed solutions, or the refusal or mistake.
pub fn run(model: &Model, engine: EngineName, threads: usize) -> Result<(Answer, Vec<Checked>), Diagnostic> {
    let options = Options { engine: Some(engine), ..Options::default() };
    let job = Job { model, options, control: &Control::default(), tables: &Tables::default() };
    let mut streamed = Vec::new();
    let answer = crate::runtime::threads::pool(Some(threads))?.install(|| {
        solve::solve(job, &mut |solution| {
            streamed.push(solution);
            ControlFlow::Continue(())
        })
    })?;
    Ok((answer, streamed))
}
