//! What the playground's page asks of the library. `wasm-bindgen` makes these calls JavaScript's, and `tsify` writes
//! their types for TypeScript.
//!
//! A call that fails throws a string, worded as `puz` prints it. After anything else is thrown, the memory of the
//! module cannot be trusted.

mod editor;
mod game;
mod run;
mod setter;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::api::editor::Loader;
use crate::api::{Inputs, Options, Puzzle};
use crate::control::{Halt, Progress};
use crate::diagnostic::Source;
use crate::runtime::{Watch, memory};

/// What errors call the text in the editor.
const FILE_NAME: &str = "program";

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "
export interface Host {
    /** The text of the bundled puzzle that a `use` names. */
    bundled(file: string): string | undefined;
    /** Called every few milliseconds. `false` stops the work, which still says what it knows. */
    mayGoOn(reading: Reading): boolean;
}";

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Host")]
    pub type Host;

    #[wasm_bindgen(method)]
    fn bundled(this: &Host, file: &str) -> Option<String>;

    #[wasm_bindgen(method, js_name = mayGoOn)]
    fn may_go_on(this: &Host, reading: Ts<Reading>) -> bool;
}

/// A program, and what the page's fields change in it.
#[derive(Deserialize, Tsify)]
pub struct Setup {
    text: String,
    /// Names and values, as `--set` takes them.
    settings: Vec<(String, String)>,
    /// Empty for the program's own.
    query: String,
    /// Empty for the program's own.
    engine: String,
    /// Empty for the program's own.
    seed: String,
    mebibytes: u32,
}

/// How far the work has come.
#[derive(Serialize, Tsify)]
pub struct Reading {
    position: String,
    states: f64,
    fraction: Option<f64>,
    bytes: f64,
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

impl Loader for Host {
    fn load(&self, _: &Source, path: &str) -> Result<Arc<Source>, String> {
        let file = Path::new(path).file_name().and_then(|file| file.to_str()).unwrap_or_default();
        let text = self.bundled(file).ok_or("the playground has no files but the bundled puzzles")?;
        Ok(Source::new(file, text))
    }
}

impl Host {
    /// Options under which the host hears of the progress, and can stop the work.
    fn options(&self, mebibytes: u32) -> Options {
        let host = self.clone();
        let observe = move |&Progress { ref position, states, fraction }: &Progress| {
            let (states, bytes) = (states as f64, memory::in_use() as f64);
            match host.may_go_on(to_page(Reading { position: position.clone(), states, fraction, bytes })) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        };
        Options::new().on_calling_thread().memory(u64::from(mebibytes) << 20).on_progress(observe)
    }

    /// Loads the program, and does `work` with it.
    fn perform<T: Send>(
        &self,
        setup: Ts<Setup>,
        work: impl FnOnce(&Puzzle, &Inputs, &Watch) -> Result<T, Halt> + Send,
    ) -> Result<T, String> {
        let Setup { text, settings, query, engine, seed, mebibytes } = setup.to_rust().map_err(|it| it.to_string())?;
        let mut options = settings.iter().fold(self.options(mebibytes), |options, (name, it)| options.set(name, it));
        if !query.is_empty() {
            options = options.query(&query);
        }
        if !engine.is_empty() {
            options = options.engine(&engine);
        }
        if !seed.trim().is_empty() {
            options = options.seed(seed.trim().parse().map_err(|_| "the seed must be a whole number, 0 or more")?);
        }
        let puzzle = Puzzle::parse_with(FILE_NAME, &text, self).map_err(|error| error.to_string())?;
        options.supervise(&puzzle, |inputs, watch| work(&puzzle, inputs, watch)).map_err(|error| error.to_string())
    }
}

fn to_page<T: Tsify + Serialize>(value: T) -> Ts<T> {
    value.into_ts().expect("it holds only texts, lists and numbers that JavaScript has")
}
