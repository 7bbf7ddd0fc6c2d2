//! What a caller of the library may change in a run.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{EngineChoice, Error, Given, Inputs, ParamArg, Puzzle};
use crate::control::{Halt, Progress};
use crate::runtime::{Resources, Watch, lock};

/// What to change in a run. A method with the name of a flag of `puz run` does what that flag does.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    settings: Vec<(String, String)>,
    query: Option<String>,
    engine: Option<String>,
    seed: Option<u64>,
    limits: Resources,
    observer: Option<Observer>,
}

type OnProgress = dyn FnMut(&Progress) -> ControlFlow<()> + Send;

#[derive(Clone)]
struct Observer(Arc<Mutex<OnProgress>>);

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}

impl Options {
    /// The file's own parameters, query and engine; every core; no time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces a parameter with an expression, a picture's text or a puzz.link URL. `@` does not name a file here.
    pub fn set(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.settings.retain(|(other, _)| other != name);
        self.settings.push((name.into(), value.to_string()));
        self
    }

    /// Asks this in place of the file's query, such as `"solve all"`.
    pub fn query(self, query: &str) -> Self {
        Self { query: Some(query.into()), ..self }
    }

    /// Names the engine: `auto`, `dfs`, `bfs`, `astar`, `idastar`, `greedy`, `beam`, `transfer` or `ga`.
    /// Its options may follow, as in `"astar, weight = 2"`.
    pub fn engine(self, name: &str) -> Self {
        Self { engine: Some(name.into()), ..self }
    }

    /// Seeds the random numbers of `ga` and `sample`.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Runs on this many threads; 0 is one for each core. The answer does not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { limits: Resources { threads: Some(threads), ..self.limits }, ..self }
    }

    /// Stops the run after this long.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { limits: Resources { timeout: Some(timeout), ..self.limits }, ..self }
    }

    /// Stops the run if the whole process would hold more than this many bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self { limits: Resources { memory: Some(bytes), ..self.limits }, ..self }
    }

    /// Calls `observe` every few milliseconds, on the thread that asked for the run. A `Break` cancels the run.
    ///
    /// The limits are not kept while it runs, so it should be quick. A short run may end without calling it.
    pub fn on_progress(self, observe: impl FnMut(&Progress) -> ControlFlow<()> + Send + 'static) -> Self {
        Self { observer: Some(Observer(Arc::new(Mutex::new(observe)))), ..self }
    }

    /// Starts no thread, whatever [`threads`](Self::threads) says. The run polls its limits and `on_progress` itself.
    ///
    /// A thread that is in no rayon pool becomes a pool of one for good: its own parallel iterators then stay on it.
    pub fn on_calling_thread(self) -> Self {
        Self { limits: Resources { on_calling_thread: true, ..self.limits }, ..self }
    }

    /// Does `work` with these inputs and within these limits.
    pub(crate) fn supervise<T: Send>(
        &self,
        puzzle: &Puzzle,
        work: impl FnOnce(&Inputs, &Watch) -> Result<T, Halt> + Send,
    ) -> Result<T, Error> {
        self.watch(|watch| work(&self.inputs(puzzle, watch)?, watch))
    }

    /// Does `work` within these limits.
    pub(crate) fn watch<T: Send>(&self, work: impl FnOnce(&Watch) -> Result<T, Halt> + Send) -> Result<T, Error> {
        let (watch, observer) = (Watch::new(self.limits).map_err(Error::new)?, self.observer.clone());
        let tick = move |watch: &Watch| {
            if let Some((Observer(observe), run)) = observer.as_ref().zip(watch.current(true))
                && !watch.is_cancelled()
                && lock(observe)(&run.control.progress()).is_break()
            {
                watch.cancel();
            }
        };
        watch.supervise(|| work(&watch), tick).map_err(Error::new)?.map_err(Error::new)
    }

    fn inputs(&self, puzzle: &Puzzle, watch: &Watch) -> Result<Inputs, Halt> {
        let engine = self.engine.as_deref().map(EngineChoice::read).transpose()?;
        let arg = |(name, value): &(String, String)| ParamArg::new(vec![name.clone()], Given::Typed(value.clone()));
        let set = Vec::from_iter(self.settings.iter().map(arg));
        let inputs = Inputs::read(puzzle, [&set, &[]], self.query.as_deref(), watch, &drop)?;
        Ok(Inputs { seed: self.seed, ..inputs.with_engine(engine.as_ref()) })
    }
}
