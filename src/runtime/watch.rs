//! Keeps the limits on time and memory, and passes on a cancellation.
//!
//! As a rule a pool works, and the calling thread is its watchdog. Where no thread may be started, the calling thread
//! does the work, and its own calls of `Control::check` poll the limits.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::clock::Stopwatch;
use super::{lock, memory, threads};
use crate::control::{Control, MemoryLimit, Stop, TraceSink};
use crate::diagnostic::Diagnostic;
use crate::technique::{Switches, Techniques};

/// The time between two looks at the limits. A person cannot tell the longest from none; less than the shortest
/// would take time from the work.
const LONGEST_TICK: Duration = Duration::from_millis(10);
const SHORTEST_TICK: Duration = Duration::from_millis(1);

/// About the fastest that one thread can touch fresh memory.
const BYTES_PER_MILLISECOND: u64 = 4 << 20;

/// What threads can touch between a stop and their next look at it: this much, or this fraction of a large limit.
const LEAST_MEMORY_SLACK: u64 = 48 << 20;
const SHARE_FOR_SLACK: u64 = 12;

#[derive(Clone, Copy, Debug, Default)]
pub struct Resources {
    pub threads: Option<usize>,
    /// No thread may be started, whatever `threads` says.
    pub on_calling_thread: bool,
    /// For each run.
    pub timeout: Option<Duration>,
    pub memory: Option<u64>,
    /// The techniques that no run may use.
    pub without: Techniques,
}

pub struct Watch {
    this: Weak<Watch>,
    /// With none, the runs poll.
    pool: Option<rayon::ThreadPool>,
    poller: Mutex<Option<Poller>>,
    resources: Resources,
    memory: Option<MemoryLimit>,
    /// The oldest first.
    runs: Mutex<Vec<Arc<WatchedRun>>>,
    cancelled: AtomicBool,
    far_over_memory: AtomicBool,
}

/// What stands in for the watchdog.
struct Poller {
    tick: Box<dyn FnMut(&Watch) + Send>,
    last_look: Stopwatch,
    pause: Duration,
}

pub struct WatchedRun {
    pub control: Control,
    pub began: Stopwatch,
    budget: Option<Duration>,
}

/// A run that is watched until this is dropped.
pub struct RunGuard<'a> {
    watch: &'a Watch,
    run: Arc<WatchedRun>,
}

impl Watch {
    pub fn new(resources: Resources) -> Result<Arc<Self>, Diagnostic> {
        let pool = (!resources.on_calling_thread).then(|| threads::pool(resources.threads)).transpose()?;
        let bytes = memory::limit(resources.memory, pool.as_ref().map_or(0, rayon::ThreadPool::current_num_threads));
        Ok(Arc::new_cyclic(|this| Self {
            this: this.clone(),
            pool,
            poller: Mutex::default(),
            resources,
            memory: bytes.map(|bytes| MemoryLimit { bytes, in_use: memory::in_use }),
            runs: Mutex::default(),
            cancelled: AtomicBool::new(false),
            far_over_memory: AtomicBool::new(false),
        }))
    }

    /// Does `work`. Meanwhile this thread keeps the limits, and calls `tick` every few milliseconds.
    pub fn supervise<T: Send>(
        &self,
        work: impl FnOnce() -> T + Send,
        mut tick: impl FnMut(&Watch) + Send + 'static,
    ) -> Result<T, Diagnostic> {
        let mut pause = SHORTEST_TICK * 2;
        let Some(pool) = &self.pool else {
            *lock(&self.poller) = Some(Poller { tick: Box::new(tick), last_look: Stopwatch::start(), pause });
            threads::adopt_this_thread();
            return threads::with_ample_stack(work);
        };
        let (sender, receiver) = mpsc::channel();
        let result = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            loop {
                match receiver.recv_timeout(pause) {
                    Err(RecvTimeoutError::Timeout) => pause = self.keep_limits(),
                    ended => return ended.ok(),
                }
                if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| tick(self))) {
                    // The scope waits for the work, which nothing else would stop.
                    self.cancel();
                    panic::resume_unwind(panic);
                }
            }
        });
        Ok(result.expect("the scope passes on a panic of the work"))
    }

    fn poll(&self) {
        if let Some(poller) = lock(&self.poller).as_mut().filter(|poller| poller.last_look.elapsed() >= poller.pause) {
            poller.pause = self.keep_limits();
            (poller.tick)(self);
            poller.last_look = Stopwatch::start();
        }
    }

    /// Returns how long it is safe to look away.
    fn keep_limits(&self) -> Duration {
        let (limit, in_use) = self.memory.map_or((u64::MAX, 0), |limit| (limit.bytes, memory::in_use()));
        let (free, excess) = (limit.saturating_sub(in_use), in_use.saturating_sub(limit));
        self.far_over_memory.store(excess > (limit / SHARE_FOR_SLACK).max(LEAST_MEMORY_SLACK), Ordering::Relaxed);
        for run in lock(&self.runs).iter() {
            if free == 0 {
                run.control.stop(Stop::Memory);
            } else if run.time_left() == Some(Duration::ZERO) {
                run.control.stop(Stop::Timeout);
            }
        }
        let rate = BYTES_PER_MILLISECOND * self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads) as u64;
        Duration::from_millis(free / rate).clamp(SHORTEST_TICK, LONGEST_TICK)
    }

    /// Whether memory went on growing after the runs were told to stop.
    pub fn is_far_over_memory(&self) -> bool {
        self.far_over_memory.load(Ordering::Relaxed)
    }

    pub fn timeout(&self) -> Option<Duration> {
        self.resources.timeout
    }

    /// A run under `--timeout`.
    pub fn start(&self, trace: Option<TraceSink>) -> RunGuard<'_> {
        self.start_within(self.resources.timeout, trace)
    }

    pub fn start_within(&self, budget: Option<Duration>, trace: Option<TraceSink>) -> RunGuard<'_> {
        self.start_without(Techniques::default(), budget, trace)
    }

    /// All that is off in a run that goes without these.
    pub fn switched_off(&self, without: Techniques) -> Techniques {
        without.union(self.resources.without)
    }

    pub fn start_without(
        &self,
        without: Techniques,
        budget: Option<Duration>,
        trace: Option<TraceSink>,
    ) -> RunGuard<'_> {
        let mut control = Control::new(self.memory, trace).with_switches(Switches::without(self.switched_off(without)));
        if self.pool.is_none() {
            let this = self.this.clone();
            control = control.polling(move || this.upgrade().map_or((), |watch| watch.poll()));
        }
        let run = Arc::new(WatchedRun { control, began: Stopwatch::start(), budget });
        lock(&self.runs).push(run.clone());
        if self.is_cancelled() {
            run.control.stop(Stop::Interrupted);
        }
        RunGuard { watch: self, run }
    }

    /// Stops every run, now and from now on.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
        lock(&self.runs).iter().for_each(|run| run.control.stop(Stop::Interrupted));
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::SeqCst)
    }

    /// The run that began last if `newest`, and otherwise the one that began first.
    pub fn current(&self, newest: bool) -> Option<Arc<WatchedRun>> {
        let runs = lock(&self.runs);
        if newest { runs.last().cloned() } else { runs.first().cloned() }
    }
}

impl WatchedRun {
    pub fn time_left(&self) -> Option<Duration> {
        self.budget.map(|budget| budget.saturating_sub(self.began.elapsed()))
    }

    /// `wanted`, or what is left of this run's time if that is less.
    pub fn share(&self, wanted: Duration) -> Option<Duration> {
        Some(self.time_left().map_or(wanted, |left| left.min(wanted)))
    }
}

impl RunGuard<'_> {
    pub fn shared(&self) -> Arc<WatchedRun> {
        self.run.clone()
    }
}

impl std::ops::Deref for RunGuard<'_> {
    type Target = WatchedRun;

    fn deref(&self) -> &WatchedRun {
        &self.run
    }
}

impl Drop for RunGuard<'_> {
    fn drop(&mut self) {
        lock(&self.watch.runs).retain(|run| !Arc::ptr_eq(run, &self.run));
    }
}
