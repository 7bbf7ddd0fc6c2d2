//! The command line, built on `api`: arguments, the terminal, the files that are written, and the exit status.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "the process and its terminal are its job")]

mod args;
mod backstop;
mod console;
mod diff;
mod exit;
mod fmt;
mod folders;
mod gallery;
mod game_view;
mod input_args;
mod lsp;
mod new;
mod output;
mod play;
mod printer;
mod progress;
mod recurrence;
mod run;
mod session;
mod setter;
mod shard;
mod signals;
mod test;
mod totals;
mod trace;
mod verify;

use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};

use self::args::{Cli, Command, EngineAndPuzzleArgs, PuzzleArgs};
use self::console::Console;
use self::exit::Exit;
use self::session::CliSession;
use crate::control::Halt;
use crate::diagnostic::{Diagnostic, error};
use crate::report::{facts, verdict};
use crate::runtime::files;

/// The whole of the `puz` binary.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let console = Arc::new(Console::new());
    let exit = match dispatch(&command, &console) {
        Ok(exit) => exit,
        Err(Halt::Errors(errors)) => {
            errors.iter().for_each(|error| console.tell(error));
            Exit::Mistake
        }
        Err(Halt::Stopped(stop)) => {
            console.tell(&Diagnostic::error(verdict::why_stopped(stop)));
            Exit::Unknown
        }
    };
    let exit = match console.finish() {
        None => exit,
        // The reader has all that it wants, and that is what stopped the run.
        Some(closed) if closed.kind() == ErrorKind::BrokenPipe => {
            Some(exit).filter(|&exit| exit != Exit::Unknown).unwrap_or_default()
        }
        Some(error) => {
            console.tell(&error!("cannot write the output: {}", files::reason(error)));
            Exit::Mistake
        }
    };
    exit.code().into()
}

fn dispatch(command: &Command, console: &Arc<Console>) -> Result<Exit, Halt> {
    match command {
        Command::Run(args) => CliSession::run(console, args.job.limits(), |session| run::run(args, session)),
        Command::Check(args) => CliSession::run(console, args.limits.limits(), |session| check(args, session)),
        Command::Test(args) => CliSession::run(console, args.limits.limits(), |session| test::test(args, session)),
        Command::Explain(args) => CliSession::run(console, args.limits(), |session| explain(args, session)),
        Command::Play(args) => CliSession::run(console, args.limits(), |session| play::play(args, session)),
        Command::Verify(args) => {
            CliSession::run(console, args.puzzle.limits.limits(), |session| verify::verify(args, session))
        }
        Command::Generate(args) => {
            CliSession::run(console, args.setter.limits.limits(), |session| setter::generate(args, session))
        }
        Command::Reduce(args) => {
            CliSession::run(console, args.limits.limits(), |session| setter::reduce(args, session))
        }
        Command::Steps(args) => CliSession::run(console, args.limits.limits(), |session| setter::steps(args, session)),
        Command::Recurrence(args) => {
            CliSession::run(console, args.job.limits(), |session| recurrence::recurrence(args, session))
        }
        Command::Merge(args) => Ok(shard::merge(args, console)?),
        Command::Fmt(args) => Ok(fmt::fmt(args, console)?),
        Command::Lsp { .. } => Ok(lsp::serve()?),
        Command::New(args) => Ok(new::new(args, console).map(|()| Exit::Answer)?),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "puz", &mut script);
            console.out(&String::from_utf8_lossy(&script));
            Ok(Exit::Answer)
        }
    }
}

fn check(args: &PuzzleArgs, session: &CliSession) -> Result<Exit, Halt> {
    let (puzzle, inputs) = session.open(args)?;
    session.compile(&puzzle, &inputs, &session.watch.start(None).control)?;
    session.console.out(&format!("ok: {}\n", args.file.display()));
    Ok(Exit::Answer)
}

fn explain(args: &EngineAndPuzzleArgs, session: &CliSession) -> Result<Exit, Halt> {
    let (puzzle, inputs) = session.open_job(args)?;
    let run = session.watch.start(None);
    let instance = session.compile(&puzzle, &inputs, &run.control)?;
    let (plan, mut facts) = (instance.explain(&run.control), facts::of_model(instance.model()));
    facts.extend(plan.iter().flatten().cloned());
    session.console.out(&facts::table(&facts, session.console.colour));
    plan.map(|_| Exit::Answer)
}
