//! `puz test`: `expect` lines and golden files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use itertools::Itertools;

use super::args::TestArgs;
use super::diff;
use super::exit::Exit;
use super::folders::find_files;
use super::output::{self, FileDraft};
use super::session::{CliSession, OutputTurn};
use crate::api::golden::{GoldenVerdict, PlainRun};
use crate::api::{Inputs, Puzzle};
use crate::control::{Halt, Stop};
use crate::diagnostic::{Diagnostic, Source};
use crate::report::{self, plural, printable, verdict};
use crate::runtime::{files, lock};

/// A longer difference would bury the other files' results.
const MOST_DIFF_LINES: usize = 100;

pub fn test(args: &TestArgs, session: &CliSession) -> Result<Exit, Halt> {
    let puzzles = find_files(&args.paths, "puz")?;
    let exits = Mutex::new(Vec::new());
    let made = session.in_order(puzzles.iter(), puzzles.len(), true, |path, turn| {
        let exit = PuzzleTest { path, args, session, turn }.run();
        lock(&exits).push(exit);
    });
    let exits = lock(&exits);
    let passed = exits.iter().filter(|&&exit| exit == Exit::Answer).count();
    let counts = [(made - passed, "failed"), (puzzles.len() - made, "not run")];
    let others =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}")).join("");
    session.console.out(&format!("\n{passed} passed{others}\n"));
    Ok(exits.iter().copied().chain((made < puzzles.len()).then_some(Exit::Unknown)).max().unwrap_or_default())
}

struct PuzzleTest<'a> {
    path: &'a Path,
    args: &'a TestArgs,
    session: &'a CliSession,
    turn: &'a OutputTurn<'a>,
}

/// What was checked, and a report of each check that failed.
#[derive(Default)]
struct Findings {
    checked: Vec<String>,
    failures: Vec<String>,
}

impl PuzzleTest<'_> {
    fn run(&self) -> Exit {
        let line = |word: &str, style: &str, detail: &str| {
            let word = report::styled(&format!("{word:<7}"), style, self.session.console.colour);
            self.turn.out(format!("{word}{}{detail}\n", printable(&self.path.to_string_lossy())));
        };
        match self.findings() {
            Ok(Findings { checked, failures }) if failures.is_empty() => {
                line("ok", "32", &format!(" ({})", checked.join(", ")));
                Exit::Answer
            }
            Ok(Findings { failures, .. }) => {
                line("FAILED", "1;31", "");
                failures.into_iter().for_each(|failure| self.turn.out(failure));
                Exit::Negative
            }
            Err(Halt::Errors(errors)) => {
                line("ERROR", "1;31", "");
                errors.iter().for_each(|error| self.turn.tell(error));
                Exit::Mistake
            }
            Err(Halt::Stopped(stop)) => {
                line("FAILED", "1;31", &format!(" ({})", verdict::why_stopped(stop)));
                if stop == Stop::Interrupted { Exit::Unknown } else { Exit::Negative }
            }
        }
    }

    fn findings(&self) -> Result<Findings, Halt> {
        let warn = |warning: Diagnostic| self.turn.tell(&warning);
        let (puzzle, watch) = (Puzzle::load(self.path, &warn)?, &self.session.watch);
        let plain = || PlainRun::new(&puzzle, &Inputs::default(), &watch.start(None).control);
        let plain = (self.golden_path().exists() || self.args.bless).then(plain).transpose()?;

        let mut findings = Findings::default();
        let lines = puzzle.check_expectations(plain.as_ref().map(|plain| &plain.answer), watch)?;
        findings
            .failures
            .extend(lines.iter().flatten().map(|miss| report::diagnostic(miss, self.session.console.colour)));
        findings.checked.extend((!lines.is_empty()).then(|| plural(lines.len(), "expect line")));

        if let Some(plain) = &plain {
            self.golden(plain, &puzzle.files, &mut findings)?;
        }
        if findings.checked.is_empty() {
            puzzle.instance(&Inputs::default(), &watch.start(None).control)?;
            findings.checked.push("only compiled: it has no expect line or golden file".into());
        }
        Ok(findings)
    }

    /// Compares the golden file with the plain run or, to bless it, writes it.
    fn golden(&self, plain: &PlainRun, program_files: &[PathBuf], findings: &mut Findings) -> Result<(), Halt> {
        let path = self.golden_path();
        let stored = path.exists().then(|| files::read_data(&path, &|warning| self.turn.tell(&warning))).transpose()?;
        let verdict = match &stored {
            None => None,
            Some(_) if self.args.exact => {
                let bytes = fs::read(&path).map_err(|error| files::cannot("read", &path, files::reason(error)))?;
                Some(plain.compare_bytes(&bytes))
            }
            Some(stored) if self.args.bless => plain.is_written_as(&stored.text).then_some(GoldenVerdict::Same),
            Some(stored) => Some(plain.compare(stored, &self.session.watch.start(None).control)?),
        };
        match verdict.zip(stored) {
            Some((GoldenVerdict::Same, _)) => findings.checked.push("golden file".into()),
            Some((GoldenVerdict::Bettered, _)) => findings.checked.push("golden file, which this run betters".into()),
            Some((GoldenVerdict::Differs(why), stored)) if !self.args.bless => {
                findings.failures.push(diff(&stored, plain.golden_text(), why))
            }
            // An output that an `expect` line contradicts is not to be kept.
            _ if !findings.failures.is_empty() => {}
            _ => {
                output::spare_inputs(&path, program_files)?;
                FileDraft::new(&path)?.replace(plain.golden_text())?;
                findings.checked.push("golden file written".into());
            }
        }
        Ok(())
    }

    fn golden_path(&self) -> PathBuf {
        self.path.with_extension("golden")
    }
}

fn diff(stored: &Source, output: &str, why: &str) -> String {
    let diff = diff::unified(stored, output, "the output");
    let shown = diff.split_inclusive('\n').take(MOST_DIFF_LINES).join("");
    let cut = if diff.lines().count() > MOST_DIFF_LINES { "...\n" } else { "" };
    format!(
        "  × the golden file does not hold: {why}\n{shown}{cut}  help: if the output is right, run `puz test --bless`\n"
    )
}
