//! Standard output and standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use super::progress::{Meter, MeterReading};
use crate::diagnostic::Diagnostic;
use crate::report;
use crate::runtime::lock;

/// Output waits until there is this much, or until the watchdog next looks.
const BUFFER_BYTES: usize = 64 << 10;

pub struct Console {
    pub colour: bool,
    pub error_colour: bool,
    pub is_terminal: bool,
    state: Mutex<ConsoleState>,
}

#[derive(Default)]
struct ConsoleState {
    pending: String,
    has_output: bool,
    /// The terminal's last line is an unfinished one of the output, which a meter would overwrite.
    is_mid_line: bool,
    meter: Option<Meter>,
    failure: Option<io::Error>,
}

impl Console {
    pub fn new() -> Self {
        let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb");
        // A Windows console shows escapes as text until this asks it not to.
        #[cfg(windows)]
        let wants_colour = wants_colour && crossterm::ansi_support::supports_ansi();
        let is_terminal = io::stdout().is_terminal();
        let error_colour = wants_colour && io::stderr().is_terminal();
        Self { colour: wants_colour && is_terminal, error_colour, is_terminal, state: Mutex::default() }
    }

    pub fn out(&self, text: &str) {
        let mut state = lock(&self.state);
        state.pending.push_str(text);
        state.has_output = true;
        if state.pending.len() >= BUFFER_BYTES {
            self.write_pending(&mut state);
        }
    }

    pub fn has_output(&self) -> bool {
        lock(&self.state).has_output
    }

    pub fn err(&self, text: &str) {
        let mut state = lock(&self.state);
        self.write_pending(&mut state);
        state.meter = None;
        // There is nowhere left to report a failure to report.
        io::stderr().write_all(text.as_bytes()).ok();
    }

    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        report::diagnostic(diagnostic, self.error_colour)
    }

    pub fn tell(&self, diagnostic: &Diagnostic) {
        self.err(&self.render(diagnostic));
    }

    /// A line of statistics, which does not draw the eye.
    pub fn aside(&self, line: &str) -> String {
        report::styled(line, "2", self.error_colour) + "\n"
    }

    /// Writes what is waiting, and returns whether standard output still takes it.
    pub fn flush(&self) -> bool {
        let mut state = lock(&self.state);
        self.write_pending(&mut state);
        state.failure.is_none()
    }

    pub fn show_progress(&self, reading: &MeterReading) {
        let mut state = lock(&self.state);
        if !state.is_mid_line {
            state.meter.get_or_insert_with(Meter::new).show(reading);
        }
    }

    /// Takes the meter away, and says why standard output failed if it did.
    pub fn finish(&self) -> Option<io::Error> {
        self.err("");
        lock(&self.state).failure.take()
    }

    fn write_pending(&self, state: &mut ConsoleState) {
        if state.pending.is_empty() {
            return;
        }
        if self.is_terminal {
            state.meter = None;
            state.is_mid_line = !state.pending.ends_with('\n');
        }
        if state.failure.is_none() {
            let mut stdout = io::stdout().lock();
            state.failure = stdout.write_all(state.pending.as_bytes()).and_then(|()| stdout.flush()).err();
        }
        state.pending.clear();
    }
}
