//! What every command that compiles a puzzle works within: the console, the limits and Ctrl-C.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

use super::args::{Assignment, PuzzleArgs};
use super::backstop::{Backstop, Stage};
use super::console::Console;
use super::exit::Exit;
use super::inputs::{Inputs, Sweep};
use super::progress::Reading;
use super::watch::{Limits, Watch};
use super::{files, lock, memory};
use crate::compile::{Compiled, Failure, Program};
use crate::control::Control;
use crate::diagnostic::Diagnostic;

const PROGRESS_DELAY: Duration = Duration::from_millis(500);
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);

/// Some programs send one Ctrl-C twice, so only a later one ends the process without an answer.
const IMPATIENCE: Duration = Duration::from_secs(1);
const TIME_TO_FINISH: Duration = Duration::from_millis(500);
const KILLED_BY_CTRL_C: i32 = 130;

pub struct Session {
    pub console: Arc<Console>,
    pub watch: Arc<Watch>,
    pub began: Instant,
    pub backstop: Backstop,
    /// A game has the terminal, which nothing else may write to or leave in disorder.
    is_playing: AtomicBool,
    runs_done: AtomicUsize,
    runs_planned: AtomicUsize,
}

impl Session {
    pub fn run(
        console: &Arc<Console>,
        limits: Limits,
        command: impl FnOnce(&Session) -> Result<Exit, Failure> + Send,
    ) -> Result<Exit, Failure> {
        let session = Session {
            console: console.clone(),
            began: Instant::now(),
            watch: Arc::new(Watch::new(limits)?),
            backstop: Backstop::default(),
            is_playing: false.into(),
            runs_done: 0.into(),
            runs_planned: 0.into(),
        };
        // The handler costs a thread, which the many runs that are over at once can do without.
        let handler = Once::new();
        let mut next_reading = if io::stderr().is_terminal() { PROGRESS_DELAY } else { Duration::MAX };
        let tick = || {
            handler.call_once(|| catch_ctrl_c(session.watch.clone()));
            if !console.flush() {
                session.watch.cancel();
            }
            if session.is_playing.load(Ordering::Relaxed) {
                return;
            }
            let elapsed = session.began.elapsed();
            session.backstop.enforce(&session.watch, console, elapsed);
            if elapsed >= next_reading {
                next_reading = elapsed + PROGRESS_PERIOD;
                session.show_progress(elapsed);
            }
        };
        session.watch.supervise(|| command(&session), tick)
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
            self.console.show_progress(&Reading { run, runs, elapsed, memory: memory::in_use() });
        }
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.console.tell(&warning);
    }

    /// The program and what the flags change in it. Its warnings have been shown.
    pub fn open(&self, args: &PuzzleArgs) -> Result<(Program, Inputs), Failure> {
        self.backstop.guard(&self.watch.start(None), Stage::Reading, || {
            let program = self.load(&args.file)?;
            let inputs =
                Inputs::read(&program, &args.set, args.query.as_deref(), &self.watch, &|warning| self.warn(warning))?;
            Ok((program, inputs))
        })
    }

    /// The runs that `--each` asks for. The timeout is for each run, so not for reading them all.
    pub fn sweep(&self, program: &Program, inputs: Inputs, each: &[Assignment]) -> Result<Sweep, Failure> {
        self.backstop.guard(&self.watch.start_within(None, None), Stage::Reading, || {
            Sweep::read(program, inputs, each, &self.watch, &|warning| self.warn(warning))
        })
    }

    fn load(&self, path: &Path) -> Result<Program, Failure> {
        let program = files::load_program(path, &|warning| self.warn(warning))?;
        program.warnings().iter().for_each(|warning| self.console.tell(warning));
        Ok(program)
    }

    /// Compiles, and shows the warnings.
    pub fn compile(&self, program: &Program, inputs: &Inputs, control: &Control) -> Result<Compiled, Failure> {
        let compiled = inputs.compile(program, control)?;
        compiled.warnings.iter().for_each(|warning| self.console.tell(warning));
        Ok(compiled)
    }

    /// Calls `work` for each number below `count`, on every thread if `in_parallel`, until the session is cancelled.
    /// What each call writes appears in order, as soon as the calls before it are done. Returns how many were made.
    pub fn in_order(&self, count: usize, in_parallel: bool, work: impl Fn(usize, &Turn) + Sync) -> usize {
        self.runs_planned.store(count, Ordering::Relaxed);
        let (next, queue) = (AtomicUsize::new(0), Mutex::default());
        let take_turns = || {
            while !self.watch.is_cancelled() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= count {
                    break;
                }
                let turn = Turn { index, queue: &queue, console: &self.console };
                work(index, &turn);
                turn.finish();
                self.runs_done.fetch_add(1, Ordering::Relaxed);
            }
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

/// Ctrl-C stops the runs, which then say what they know. With none in hand, as while it waits for input, the process ends.
fn catch_ctrl_c(watch: Arc<Watch>) {
    let mut first = None;
    let handler = move || {
        let is_impatient = first.get_or_insert_with(Instant::now).elapsed() > IMPATIENCE;
        watch.cancel();
        std::thread::sleep(TIME_TO_FINISH);
        if is_impatient || watch.current(true).is_none() {
            std::process::exit(KILLED_BY_CTRL_C);
        }
    };
    // Without the handler, Ctrl-C still ends the process.
    ctrlc::set_handler(handler).ok();
}

/// One call's right to write.
pub struct Turn<'a> {
    index: usize,
    queue: &'a Mutex<Queue>,
    console: &'a Console,
}

#[derive(Default)]
struct Queue {
    /// The call whose output goes straight through.
    head: usize,
    held: BTreeMap<usize, Held>,
}

#[derive(Default)]
struct Held {
    output: Vec<(Stream, String)>,
    is_done: bool,
}

type Stream = fn(&Console, &str);

impl Turn<'_> {
    pub fn out(&self, text: String) {
        self.write(Console::out, text);
    }

    pub fn err(&self, text: String) {
        self.write(Console::err, text);
    }

    pub fn tell(&self, diagnostic: &Diagnostic) {
        self.err(self.console.render(diagnostic));
    }

    fn write(&self, stream: Stream, text: String) {
        let mut queue = lock(self.queue);
        if queue.head == self.index {
            stream(self.console, &text);
        } else {
            queue.held.entry(self.index).or_default().output.push((stream, text));
        }
    }

    fn finish(self) {
        let queue = &mut *lock(self.queue);
        queue.held.entry(self.index).or_default().is_done = true;
        while let Some(held) = queue.held.remove(&queue.head) {
            held.output.iter().for_each(|(stream, text)| stream(self.console, text));
            if !held.is_done {
                break;
            }
            queue.head += 1;
        }
    }
}
