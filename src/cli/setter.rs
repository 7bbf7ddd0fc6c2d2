//! `puz generate`, `puz reduce` and `puz steps`.

use std::path::Path;

use itertools::Itertools;
use serde_json::Value as Json;

use super::args::{GenerateArgs, SetterArgs};
use super::exit::Exit;
use super::gallery;
use super::output::FileDraft;
use super::session::CliSession;
use crate::api::{Inputs, Instance, Made, Order, Puzzle, Reduction, Shortfall};
use crate::control::Halt;
use crate::diagnostic::{Diagnostic, error};
use crate::model::{Answer, Status, Value};
use crate::report::svg::{self, Exercise};
use crate::report::{Circumstances, JsonWriter, TextReport, deductions, plural, printable, verdict, words};
use crate::runtime::WatchedRun;

fn open(args: &SetterArgs, session: &CliSession) -> Result<(Puzzle, Inputs), Halt> {
    let (puzzle, inputs) = session.open_file(&args.file, &args.inputs)?;
    if let Some(path) = &args.svg {
        let data = args.inputs.set.iter().filter_map(|arg| arg.file());
        gallery::check_path("--svg", path, &data.chain(&puzzle.files).cloned().collect_vec())?;
    }
    Ok((puzzle, inputs.asking_if_unique()))
}

pub fn generate(args: &GenerateArgs, session: &CliSession) -> Result<Exit, Halt> {
    let (puzzle, mut inputs) = open(&args.setter, session)?;
    inputs.seed = args.seed;
    let order = Order { size: args.size, count: args.count as usize, is_symmetric: args.symmetric };
    let (run, mut sheet, mut made) = (session.watch.start(None), Sheet::new(&args.setter), 0);
    let shortfall = puzzle.generate(&inputs, &order, &run.control, |puzzle| {
        puzzle.compiled.warnings.iter().filter(|_| made == 0).for_each(|warning| session.console.tell(warning));
        made += 1;
        session.console.out(&printed(&puzzle, args.setter.json, Vec::new(), &run, session)?);
        sheet.add(&puzzle)
    })?;
    sheet.write(!args.unsolved)?;
    let (why, exit) = match shortfall {
        None => {
            let line = format!("{} in {:.3} s", plural(made, "puzzle"), run.began.elapsed().as_secs_f64());
            session.console.err(&session.console.aside(&line));
            return Ok(Exit::Answer);
        }
        Some(Shortfall::Impossible(why)) => (why, Exit::Negative),
        Some(Shortfall::NotFound(why)) => (why, Exit::Unknown),
        Some(Shortfall::Stopped(stop)) => {
            (error!("{}, with {made} of {} made", verdict::why_stopped(stop), order.count), Exit::Unknown)
        }
    };
    session.console.tell(&why);
    Ok(exit)
}

/// As `--each` reads it: a line for each picture, or on a terminal a block.
fn printed(
    made: &Made,
    as_json: bool,
    more: Vec<(&'static str, Json)>,
    run: &WatchedRun,
    session: &CliSession,
) -> Result<String, Diagnostic> {
    if as_json {
        let (params, seconds) = (&made.inputs.params(Some(&made.compiled)), run.began.elapsed().as_secs_f64());
        let about = Circumstances { params, seconds, more, ..Circumstances::default() };
        return JsonWriter::default().answer(Some(&made.compiled.model), &made.answer, &about);
    }
    let block = |text: &String| match session.console.is_terminal {
        true => Made::rows(text).into_iter().map(|row| format!("{}\n", printable(row))).collect::<String>() + "\n",
        false => format!("{text}\n"),
    };
    Ok(made.texts.iter().map(block).collect())
}

/// With no path, it draws nothing.
struct Sheet<'a> {
    path: Option<&'a Path>,
    title: Option<String>,
    exercises: Vec<Exercise>,
}

impl<'a> Sheet<'a> {
    fn new(args: &'a SetterArgs) -> Self {
        Self { path: args.svg.as_deref(), title: None, exercises: Vec::new() }
    }

    fn add(&mut self, made: &Made) -> Result<(), Diagnostic> {
        if self.path.is_none() {
            return Ok(());
        }
        self.title.clone_from(&made.compiled.model.title);
        for solution in &made.answer.outcome.solutions {
            self.exercises.push(Exercise::new(&made.compiled.layout(), &solution.state)?);
        }
        Ok(())
    }

    /// With nothing to draw, any file that is there stays.
    fn write(self, has_solutions: bool) -> Result<(), Diagnostic> {
        let Some(path) = self.path.filter(|_| !self.exercises.is_empty()) else { return Ok(()) };
        FileDraft::new(path)?.replace(&svg::sheet(self.title.as_deref(), self.exercises, has_solutions))
    }
}

pub fn reduce(args: &SetterArgs, session: &CliSession) -> Result<Exit, Halt> {
    let (puzzle, inputs) = open(args, session)?;
    let run = session.watch.start(None);
    let instance = session.compile(&puzzle, &inputs, &run.control)?;
    let (answer, reduction) = instance.reduce(&run.control)?;
    let Some(Reduction { made, redundant, clues: [before, after] }) = reduction else {
        print_answer(&instance, &answer, args.json, Vec::new(), &run, session)?;
        if answer.outcome.status == Status::Multiple {
            let error = Diagnostic::error("only a puzzle with one solution can be reduced");
            session.console.tell(&error.hint("`puz run --query 'solve forced'` shows where it needs more clues"));
        }
        return Ok(answer.outcome.status.into());
    };
    if !args.json {
        // As comments, so that the output is still a puzzle to read in.
        let each = redundant.iter().map(|(cell, clue)| format!("{clue} at {}", Value::Cell(*cell)));
        let remarks = match redundant.len() {
            0 => vec![format!("none of its {} can go", plural(before, "clue"))],
            spare => {
                let opening = format!("{spare} of {} could go, each by itself: ", plural(before, "clue"));
                [words::flow(&opening, each, ""), vec![format!("these {after} have none to spare:")]].concat()
            }
        };
        remarks.iter().for_each(|line| session.console.out(&format!("// {}\n", line.trim())));
    }
    let cells = redundant.iter().map(|(cell, _)| Value::Cell(*cell).to_string()).collect();
    session.console.out(&printed(&made, args.json, vec![("redundant", cells)], &run, session)?);
    let mut sheet = Sheet::new(args);
    sheet.add(&made)?;
    sheet.write(true)?;
    Ok(Exit::Answer)
}

pub fn steps(args: &SetterArgs, session: &CliSession) -> Result<Exit, Halt> {
    let (puzzle, inputs) = open(args, session)?;
    let run = session.watch.start(None);
    let instance = session.compile(&puzzle, &inputs, &run.control)?;
    let (model, (answer, derivation)) = (instance.model(), instance.steps(&run.control)?);
    let outcome = &answer.outcome;
    let is_whole = deductions::are_whole(outcome);
    let verdict = deductions::verdict(model, outcome, &derivation);
    let more = vec![
        ("steps", deductions::steps_as_json(model, &derivation)),
        ("difficulty", is_whole.then(|| derivation.difficulty()).into()),
    ];
    if !args.json && !derivation.steps.is_empty() {
        session.console.out(&(deductions::steps(model, &derivation).join("\n") + "\n\n"));
    }
    print_answer(&instance, &answer, args.json, more, &run, session)?;
    if !args.json && is_whole {
        session.console.out(&format!("\n{verdict}\n"));
    }
    if let Some((path, solution)) = args.svg.as_ref().zip(outcome.solutions.first()) {
        FileDraft::new(path)?.replace(&svg::steps(
            &instance.compiled.layout(),
            &solution.state,
            &derivation,
            &verdict,
        )?)?;
    }
    Ok(if outcome.stopped.is_some() { Exit::Unknown } else { outcome.status.into() })
}

/// As `puz run` prints it.
fn print_answer(
    instance: &Instance,
    answer: &Answer,
    as_json: bool,
    more: Vec<(&'static str, Json)>,
    run: &WatchedRun,
    session: &CliSession,
) -> Result<(), Diagnostic> {
    let (params, seconds) = (&instance.params(), run.began.elapsed().as_secs_f64());
    session.console.out(&match as_json {
        true => JsonWriter::default().answer(
            Some(instance.model()),
            answer,
            &Circumstances { params, seconds, more, ..<_>::default() },
        )?,
        false => TextReport::new(instance.compiled.layout(), session.console.colour).answer(&answer.outcome)?,
    });
    if let Some(conflict) = instance.conflict(&answer.outcome, &session.watch, run) {
        session.console.tell(&verdict::conflict(&conflict));
    }
    Ok(())
}
