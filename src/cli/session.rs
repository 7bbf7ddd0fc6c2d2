//! What every command that compiles a puzzle works within: the console, the limits and Ctrl-C.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

use super::args::{EngineAndPuzzleArgs, PuzzleArgs};
use super::backstop::{Backstop, GuardedStage};
use super::console::Console;
use super::exit::Exit;
use super::input_args::InputArgs;
use super::progress::MeterReading;
use super::signals;
use crate::api::{Inputs, Instance, ParamArg, Puzzle, Series};
use crate::control::{Control, Halt};
use crate::diagnostic::Diagnostic;
use crate::runtime::{Resources, Watch, lock, memory};

/// A shorter run would only make the meter flash, and a quicker meter could not be read.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);

pub struct CliSession {
    pub console: Arc<Console>,
    pub watch: Arc<Watch>,
    pub began: Instant,
    pub backstop: Backstop,
    /// A game has the terminal, which nothing else may write to or leave in disorder.
    is_playing: AtomicBool,
    runs_done: AtomicUsize,
    runs_planned: AtomicUsize,
}

impl CliSession {
    pub fn run(
        console: &Arc<Console>,
        limits: Resources,
        command: impl FnOnce(&CliSession) -> Result<Exit, Halt> + Send,
    ) -> Result<Exit, Halt> {
        let session = Arc::new(CliSession {
            console: console.clone(),
            began: Instant::now(),
            watch: Watch::new(limits)?,
            backstop: Backstop::default(),
            is_playing: false.into(),
            runs_done: 0.into(),
            runs_planned: 0.into(),
        });
        let working = session.clone();
        // The handler costs a thread, which the many runs that are over at once can do without.
        let handler = Once::new();
        let mut next_reading = if io::stderr().is_terminal() { PROGRESS_DELAY } else { Duration::MAX };
        let tick = move |watch: &Watch| {
            handler.call_once(|| signals::listen(session.watch.clone()));
            if !session.console.flush() {
                watch.cancel();
            }
            if session.is_playing.load(Ordering::Relaxed) {
                return;
            }
            let elapsed = session.began.elapsed();
            session.backstop.enforce(watch, &session.console, elapsed);
            if elapsed >= next_reading {
                next_reading = elapsed + PROGRESS_PERIOD;
                session.show_progress(elapsed);
            }
        };
        working.watch.supervise(|| command(&working), tick)?
    }

    pub fn give_up_terminal(&self) {
        self.is_playing.store(true, Ordering::Relaxed);
        self.console.err("");
    }

    fn show_progress(&self, elapsed: Duration) {
        let all = self.runs_planned.load(Ordering::Relaxed);
        let runs = (all > 1).then(|| (self.runs_done.load(Ordering::Relaxed), all));
        let run = self.watch.current(runs.is_none()).map(|run| (run.control.progress(), run.began.elapsed()));
        if run.is_some() || runs.is_some() {
            self.console.show_progress(&MeterReading { run, runs, elapsed, memory: memory::in_use() });
        }
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.console.tell(&warning);
    }

    /// The puzzle and what the flags change in it. Its warnings have been shown.
    pub fn open(&self, args: &PuzzleArgs) -> Result<(Puzzle, Inputs), Halt> {
        let [set, _] = args.inputs.apply(&[])?;
        self.open_with(&args.file, args.query.as_deref(), [&set, &[]])
    }

    /// The same, for a command that has its own question.
    pub fn open_file(&self, file: &Path, inputs: &InputArgs) -> Result<(Puzzle, Inputs), Halt> {
        self.open_with(file, None, [&inputs.apply(&[])?[0], &[]])
    }

    fn open_with(&self, file: &Path, query: Option<&str>, flags: [&[ParamArg]; 2]) -> Result<(Puzzle, Inputs), Halt> {
        let warn = &|warning| self.warn(warning);
        self.backstop.guard(&self.watch.start(None), GuardedStage::Reading, || {
            let puzzle = Puzzle::load(file, warn)?;
            puzzle.warnings().iter().cloned().for_each(warn);
            let inputs = Inputs::read(&puzzle, flags, query, &self.watch, warn)?;
            Ok((puzzle, inputs))
        })
    }

    pub fn open_job(&self, args: &EngineAndPuzzleArgs) -> Result<(Puzzle, Inputs), Halt> {
        self.open(&args.puzzle).map(|(puzzle, inputs)| (puzzle, args.steer(inputs)))
    }

    /// The puzzle, and the runs that `--each` asks for.
    pub fn open_series(&self, args: &EngineAndPuzzleArgs, each: &[ParamArg]) -> Result<(Puzzle, Series), Halt> {
        let [set, each] = args.puzzle.inputs.apply(each)?;
        let (puzzle, inputs) = self.open_with(&args.puzzle.file, args.puzzle.query.as_deref(), [&set, &each])?;
        let series = self.backstop.guard(&self.watch.start_within(None, None), GuardedStage::Reading, || {
            Series::read(&puzzle, args.steer(inputs), [&set, &each], &self.watch, &|warning| self.warn(warning))
        })?;
        Ok((puzzle, series))
    }

    /// Compiles, and shows the warnings.
    pub fn compile<'a>(&self, puzzle: &'a Puzzle, inputs: &'a Inputs, control: &Control) -> Result<Instance<'a>, Halt> {
        let instance = puzzle.instance(inputs, control)?;
        instance.compiled.warnings.iter().for_each(|warning| self.console.tell(warning));
        Ok(instance)
    }

    /// Calls `work` for each of `count` items, on every thread if `in_parallel`, until the session is cancelled.
    /// What each call writes appears in order, as soon as the calls before it are done. Returns how many were made.
    pub fn in_order<T>(
        &self,
        items: impl Iterator<Item = T> + Send,
        count: usize,
        in_parallel: bool,
        work: impl Fn(T, &OutputTurn) + Sync,
    ) -> usize {
        self.in_shares(items, count, in_parallel, |share| share.for_each(|(item, turn)| work(item, &turn)))
    }

    /// The same, with one call for each thread, which takes items as it comes to them. A turn ends when it is dropped.
    pub fn in_shares<T>(
        &self,
        items: impl Iterator<Item = T> + Send,
        count: usize,
        in_parallel: bool,
        work: impl Fn(&mut dyn Iterator<Item = (T, OutputTurn)>) + Sync,
    ) -> usize {
        self.runs_planned.store(count, Ordering::Relaxed);
        let (items, queue) = (Mutex::new(items.fuse().enumerate()), Mutex::default());
        let take_turns = || {
            work(&mut std::iter::from_fn(|| {
                let (index, item) = lock(&items).next().filter(|_| !self.watch.is_cancelled())?;
                Some((item, OutputTurn { index, queue: &queue, console: &self.console, done: &self.runs_done }))
            }))
        };
        // One loop to a thread, and no job for each call: a thread that waits inside one call must not take up
        // another. A thread whose loop has ended helps with the calls that remain.
        if in_parallel && count > 1 {
            rayon::broadcast(|_| take_turns());
        } else {
            take_turns();
        }
        self.runs_done.load(Ordering::Relaxed)
    }
}

/// One call's right to write.
pub struct OutputTurn<'a> {
    index: usize,
    queue: &'a Mutex<Queue>,
    console: &'a Console,
    done: &'a AtomicUsize,
}

#[derive(Default)]
struct Queue {
    /// The call whose output goes straight through.
    head: usize,
    held: BTreeMap<usize, Held>,
}

#[derive(Default)]
struct Held {
    output: Vec<Writing>,
    is_done: bool,
}

type Writing = Box<dyn FnOnce(&Console) + Send>;

impl OutputTurn<'_> {
    pub fn out(&self, text: String) {
        self.write(move |console| console.out(&text));
    }

    pub fn err(&self, text: String) {
        self.write(move |console| console.err(&text));
    }

    pub fn tell(&self, diagnostic: &Diagnostic) {
        self.err(self.console.render(diagnostic));
    }

    /// `writing` runs once the earlier calls have written all of theirs.
    pub fn write(&self, writing: impl FnOnce(&Console) + Send + 'static) {
        let mut queue = lock(self.queue);
        if queue.head == self.index {
            writing(self.console);
        } else {
            queue.held.entry(self.index).or_default().output.push(Box::new(writing));
        }
    }
}

impl Drop for OutputTurn<'_> {
    fn drop(&mut self) {
        self.done.fetch_add(1, Ordering::Relaxed);
        let queue = &mut *lock(self.queue);
        queue.held.entry(self.index).or_default().is_done = true;
        while let Some(held) = queue.held.remove(&queue.head) {
            held.output.into_iter().for_each(|writing| writing(self.console));
            if !held.is_done {
                break;
            }
            queue.head += 1;
        }
    }
}
