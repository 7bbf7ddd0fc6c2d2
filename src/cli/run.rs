//! `puz run`.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::args::RunArgs;
use super::backstop::{GuardedStage, LastWords};
use super::exit::Exit;
use super::gallery::{self, Gallery};
use super::output::FileDraft;
use super::printer::{Format, Printer};
use super::session::{CliSession, OutputTurn};
use super::shard;
use super::totals::RunTotals;
use super::trace::Trace;
use crate::api::cross_check::{self, Fingerprint, Opinion, Question, Testimony};
use crate::api::{Instance, ParamArg, Puzzle, Series, SeriesItem, Served, sequence};
use crate::control::Halt;
use crate::diagnostic::{Diagnostic, warning};
use crate::model::{Answer, Outcome};
use crate::report::{BFileTerm, MOST_PANELS, RunTable, printable, verdict};
use crate::runtime::{RunGuard, lock};

/// Bad runs of a series beyond this many get one line each, and further warnings none.
const MOST_DIAGNOSTICS_IN_FULL: usize = 20;

/// One of so many terms is worth rewording the puzzle for.
const LONG_B_FILE: usize = 200;

pub fn run(args: &RunArgs, session: &CliSession) -> Result<Exit, Halt> {
    if args.each.is_empty() {
        session.backstop.set_last_words(last_words(args));
    }
    let (puzzle, series) = session.open_series(&args.job, &args.each)?;
    if let (Some(shard), []) = (args.shard, &args.each[..]) {
        let trace = args.trace.map(|most_lines| Trace::new(&session.console, most_lines));
        return shard::count(&puzzle, &series, shard, &session.watch.start(trace.as_ref().map(Trace::sink)), session);
    }
    let format = format(args, &series, session)?;
    warn_of_a_slow_b_file(args, &puzzle, &series, session);
    check_pictures(args, &puzzle)?;
    let gallery = args.svg.as_deref().map(|path| Gallery::new(path, &series, args.unsolved));
    if let Format::Table(table) = &format {
        session.console.out(table.heading());
    }
    let runner = RunCommand { args, session, puzzle, series: &series, format, gallery, tally: Mutex::default() };
    let is_own = |index: &usize| args.shard.is_none_or(|shard| shard.owns(*index));
    let (items, planned) =
        (series.items().filter(|item| is_own(&item.index)), (0..series.count).filter(is_own).count());
    let made = runner.run_series(items, planned);

    runner.gallery.as_ref().map(Gallery::write).transpose()?;
    let tally = lock(&runner.tally);
    if !args.each.is_empty() {
        session.console.err(&session.console.aside(&tally.summary(made, planned, session.began.elapsed())));
    }
    if tally.confirmed > 0 {
        let shared = cross_check::describe_shared(tally.shared.0, tally.shared.1);
        session.console.err(&format!("cross-check: runs and their checks shared {shared}\n"));
    }
    if let (Some(shard), Format::Shard(table, runs)) = (args.shard, &runner.format) {
        let runs = (made == planned).then(|| std::mem::take(&mut *lock(runs)));
        return Ok(shard::runs(&runner.puzzle, &series, shard, runs.map(|runs| (table, runs)), &tally, session));
    }
    Ok(if made < planned { tally.exit.max(Exit::Unknown) } else { tally.exit })
}

fn warn_of_a_slow_b_file(args: &RunArgs, puzzle: &Puzzle, series: &Series, session: &CliSession) {
    if let Some((name, _)) = series.rising().filter(|_| args.b_file && series.count >= LONG_B_FILE)
        && let Err(Some(span)) = puzzle.growth(series.base(), name)
    {
        let warning = Diagnostic::warning("each term is counted by itself, which is slow for a long b-file");
        session.warn(warning.label(&span, format!("this is not seen to be the same all along, for every `{name}`")));
    }
}

fn check_pictures(args: &RunArgs, puzzle: &Puzzle) -> Result<(), Diagnostic> {
    let data = args.job.puzzle.inputs.set.iter().chain(&args.each).filter_map(ParamArg::file);
    let inputs = data.chain(&puzzle.files).cloned().collect_vec();
    let pictures = [("--svg", &args.svg), ("--svg-search", &args.svg_search)];
    let pictures = pictures.into_iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?))).collect_vec();
    if !pictures.iter().map(|(_, path)| std::path::absolute(path).ok()).all_unique() {
        return Err(
            Diagnostic::error("`--svg` and `--svg-search` name the same file").hint("give each picture its own")
        );
    }
    pictures.into_iter().try_for_each(|(flag, path)| gallery::check_path(flag, path, &inputs))
}

fn last_words(args: &RunArgs) -> LastWords {
    let format = if args.json || args.shard.is_some() { Format::Json } else { Format::Text { colour: false } };
    let engine = args.job.engine.as_ref().map(|engine| engine.name).unwrap_or_default();
    Box::new(move |stop, time| {
        let answer = Answer { engine, outcome: Outcome::stopped(stop) };
        Printer::new(&format, &SeriesItem::default(), None)
            .answer(&answer, time.as_secs_f64(), None)
            .unwrap_or_default()
    })
}

pub fn not_a_sequence() -> Diagnostic {
    Diagnostic::error("`--b-file` needs one `--each` over whole numbers").hint("as in `--each n=1..12`")
}

fn format(args: &RunArgs, series: &Series, session: &CliSession) -> Result<Format, Diagnostic> {
    if args.b_file && !series.is_sequence() {
        return Err(not_a_sequence());
    }
    if args.b_file && !series.is_consecutive() {
        let warning = Diagnostic::warning("the OEIS takes only a b-file whose indices are consecutive");
        session.warn(warning.hint("give `--each` a range, as in `--each n=1..12`"));
    }
    Ok(match () {
        () if args.shard.is_some() => Format::Shard(RunTable::new(&series.columns()), Mutex::default()),
        () if args.json => Format::Json,
        () if args.b_file => Format::BFile(Default::default()),
        () if args.each.is_empty() => Format::Text { colour: session.console.colour },
        () => Format::Table(RunTable::new(&series.columns())),
    })
}

struct RunCommand<'a> {
    args: &'a RunArgs,
    session: &'a CliSession,
    puzzle: Puzzle,
    series: &'a Series,
    format: Format,
    gallery: Option<Gallery<'a>>,
    tally: Mutex<RunTotals>,
}

fn number(item: &SeriesItem) -> Option<i64> {
    item.keys.first()?.parse().ok()
}

impl RunCommand<'_> {
    /// Returns how many runs were made. Those that share a sweep go one after another, and it takes the threads.
    fn run_series(&self, items: impl Iterator<Item = SeriesItem> + Send, planned: usize) -> usize {
        let (RunArgs { trace, cross_check, .. }, session, base) = (self.args, self.session, self.series.base());
        let rising = self.series.rising().filter(|_| trace.is_none() && !cross_check && self.gallery.is_none());
        let growing = rising.and_then(|(name, last)| Some((name, last, self.puzzle.growth(base, name).ok()?)));
        // The meter follows the oldest run, so none is started that would only stand by.
        let shared_run = growing.map(|_| sequence::start(&session.watch, session.watch.timeout()));
        let sequence = growing
            .zip(shared_run.as_ref())
            .and_then(|((name, last, growth), run)| self.puzzle.sequence(base, name, growth, Some(last), &run.control));
        let Some(mut sequence) = sequence else {
            // Traces of several runs at once could not be read.
            return session.in_shares(items, planned, trace.is_none(), |share| self.run_all(share));
        };
        let (mut items, mut made) = (items.peekable(), 0);
        while let Some(first) = items.next().filter(|_| !session.watch.is_cancelled()) {
            let began = Instant::now();
            made = match (number(&first).and_then(|n| sequence.term(n)), &sequence.compiled) {
                (Some(answer), Some(compiled)) => {
                    session.in_order([first].into_iter(), planned, false, |item, turn| {
                        self.print_served(
                            &item,
                            &Served { compiled, answer: answer.clone(), time: began.elapsed() },
                            turn,
                        )
                    })
                }
                _ => {
                    let alone = items.peeking_take_while(|item| !number(item).is_some_and(|n| sequence.may_know(n)));
                    let alone = [first].into_iter().chain(alone).collect_vec();
                    session.in_shares(alone.into_iter(), planned, true, |share| self.run_all(share))
                }
            };
        }
        made
    }

    fn print_served(&self, item: &SeriesItem, served: &Served, turn: &OutputTurn) {
        let printer = Printer::new(&self.format, item, Some(served.compiled));
        let printed = self.print(item, &served.answer, None, served.time, &printer, turn);
        printed.unwrap_or_else(|mistake| self.report(&[item.inputs.locate(mistake)], item, turn));
    }

    fn run_all<'t>(&self, share: &mut dyn Iterator<Item = (SeriesItem, OutputTurn<'t>)>) {
        let RunArgs { trace, cross_check, .. } = self.args;
        if trace.is_some() || *cross_check {
            return share.for_each(|(item, turn)| self.run(&item, None, &turn));
        }
        self.puzzle.serve(share, self.series.shared_settings(), &self.session.watch, &mut |(item, turn), served| {
            match served {
                Some(served) if self.gallery.is_none() && !served.compiled.genre.is_drawn_from_clues => {
                    self.print_served(&item, &served, &turn)
                }
                served => self.run(&item, served.map(|served| served.answer), &turn),
            }
        });
    }

    /// `known` is its answer, if it has one already.
    fn run(&self, item: &SeriesItem, known: Option<Answer>, turn: &OutputTurn) {
        let trace = self.args.trace.map(|most_lines| Trace::new(&self.session.console, most_lines));
        let run = self.session.watch.start(trace.as_ref().map(Trace::sink));
        let instance = self.guarded(&run, || self.puzzle.instance(&item.inputs, &run.control));
        let mut printer = Printer::new(&self.format, item, instance.as_ref().ok().map(|instance| &instance.compiled));
        let result = match &instance {
            Ok(instance) if let Some(answer) = known => {
                self.warn(&instance.compiled.warnings, turn);
                let printed = self.print(item, &answer, None, run.began.elapsed(), &printer, turn);
                printed.and_then(|()| {
                    self.gallery.iter().try_for_each(|it| it.add(item, &instance.compiled, &answer.outcome, Vec::new()))
                })
            }
            Ok(instance) => self.answer(item, instance, &run, trace.as_deref(), &mut printer, turn),
            Err(Halt::Stopped(stop)) => {
                self.print(item, &item.inputs.uncompiled(*stop), None, run.began.elapsed(), &printer, turn)
            }
            Err(Halt::Errors(errors)) => return self.report(errors, item, turn),
        };
        if let Err(mistake) = result {
            turn.out(printer.abandoned());
            self.report(&[item.inputs.locate(mistake)], item, turn);
        }
    }

    /// One slow run is no reason to give up a series.
    fn guarded<T>(&self, run: &RunGuard, work: impl FnOnce() -> T) -> T {
        if self.args.each.is_empty() { self.session.backstop.guard(run, GuardedStage::Working, work) } else { work() }
    }

    fn answer(
        &self,
        item: &SeriesItem,
        instance: &Instance,
        run: &RunGuard,
        trace: Option<&Trace>,
        printer: &mut Printer,
        turn: &OutputTurn,
    ) -> Result<(), Diagnostic> {
        let (compiled, model) = (&instance.compiled, instance.model());
        self.warn(&compiled.warnings, turn);
        if let Some(path) = &self.args.svg_search {
            let drawing = self.session.watch.start_within(run.time_left(), None);
            match self.guarded(run, || instance.draw_search(&drawing.control)) {
                Ok(page) => FileDraft::new(path)?.replace(&page)?,
                Err(Halt::Errors(mut errors)) => return Err(errors.swap_remove(0)),
                Err(Halt::Stopped(stop)) => {
                    turn.tell(&warning!("the search was not drawn: {}", verdict::why_stopped(stop)))
                }
            }
        }
        let (mut fingerprint, mut to_draw) = (Fingerprint::default(), Vec::new());
        let take = |solution| {
            if self.args.cross_check {
                fingerprint.add(model, &solution);
            }
            turn.out(printer.solution(model, &solution)?);
            if self.gallery.is_some() && to_draw.len() < MOST_PANELS {
                to_draw.push(solution);
            }
            Ok(ControlFlow::Continue(()))
        };
        let answer = self.guarded(run, || instance.solve(&run.control, take));
        trace.inspect(|trace| trace.finish());
        let answer = answer?;
        self.warn(&answer.outcome.warnings, turn);

        let question = Question { instance, watch: &self.session.watch, run };
        let ask_again = || question.second_opinion(&Testimony::new(model, &run.control, answer.clone(), fingerprint));
        let mut opinion = (self.args.cross_check && self.args.json).then(ask_again);
        self.print(item, &answer, opinion.as_ref(), run.began.elapsed(), printer, turn)?;
        if let Some(gallery) = &self.gallery {
            if self.args.each.is_empty() && to_draw.is_empty() {
                to_draw = instance.behind_count(&answer.outcome, &self.session.watch, run);
            }
            gallery.add(item, compiled, &answer.outcome, to_draw)?;
        }
        if self.args.cross_check {
            self.weigh(opinion.get_or_insert_with(ask_again), turn);
        }
        if self.args.each.is_empty()
            && let Some(conflict) = instance.conflict(&answer.outcome, &self.session.watch, run)
        {
            turn.tell(&verdict::conflict(&conflict));
        }
        Ok(())
    }

    /// A term's line depends on those before it, so it is worded when its turn comes.
    fn add_term(&self, item: &SeriesItem, term: impl FnOnce() -> BFileTerm, turn: &OutputTurn) {
        if let Format::BFile(file) = &self.format {
            let (file, index, term) = (file.clone(), item.keys[0].clone(), term());
            turn.write(move |console| console.out(&lock(&file).lines(&index, term)));
        }
    }

    fn print(
        &self,
        item: &SeriesItem,
        answer: &Answer,
        opinion: Option<&Opinion>,
        time: Duration,
        printer: &Printer,
        turn: &OutputTurn,
    ) -> Result<(), Diagnostic> {
        let outcome = &answer.outcome;
        turn.out(printer.answer(answer, time.as_secs_f64(), opinion.map(Opinion::summary))?);
        self.add_term(item, || BFileTerm::of(outcome.status, outcome.value_text()), turn);
        if self.args.each.is_empty() && !self.args.json && self.session.console.flush() {
            turn.err(self.session.console.aside(&verdict::effort_of(answer, time.as_secs_f64())));
        }
        let mut tally = lock(&self.tally);
        tally.exit = tally.exit.max(outcome.status.into());
        tally.states = tally.states.saturating_add(outcome.states);
        tally.statuses[outcome.status as usize] += 1;
        Ok(())
    }

    fn weigh(&self, opinion: &Opinion, turn: &OutputTurn) {
        match opinion {
            Opinion::Agrees(overlap) if self.args.each.is_empty() => {
                let shared = cross_check::describe_shared(overlap.shares_engine, overlap.techniques);
                turn.err(format!("cross-check: {} agrees; the two runs shared {shared}\n", overlap.engine.name()));
            }
            Opinion::Agrees(overlap) => {
                let mut tally = lock(&self.tally);
                tally.confirmed += 1;
                tally.shared = (tally.shared.0 || overlap.shares_engine, tally.shared.1.union(overlap.techniques));
            }
            Opinion::Differs(_, error) => {
                turn.tell(error);
                let mut tally = lock(&self.tally);
                tally.exit = tally.exit.max(Exit::Negative);
            }
            Opinion::Missing(why) => self.warn(&[warning!("not cross-checked: {why}")], turn),
        }
    }

    /// The runs of a series mostly draw the same warnings, so each is shown once.
    fn warn(&self, warnings: &[Diagnostic], turn: &OutputTurn) {
        for warning in warnings {
            let is_new = self.args.each.is_empty() || {
                let seen = &mut lock(&self.tally).warnings;
                seen.len() < MOST_DIAGNOSTICS_IN_FULL && seen.insert(warning.title.clone())
            };
            if is_new {
                turn.tell(warning);
            }
        }
    }

    fn report(&self, errors: &[Diagnostic], item: &SeriesItem, turn: &OutputTurn) {
        self.add_term(item, || BFileTerm::MISTAKE, turn);
        let mut tally = lock(&self.tally);
        (tally.exit, tally.mistakes) = (Exit::Mistake, tally.mistakes + 1);
        let is_brief = tally.mistakes > MOST_DIAGNOSTICS_IN_FULL;
        drop(tally);
        let run = self.series.circumstances(item);
        Printer::new(&self.format, item, None)
            .keep_mistakes(errors.iter().map(|error| format!("{run}{}", error.title)));
        if is_brief {
            return turn.err(format!("  × {}\n", printable(&format!("{run}{}", errors[0].title))));
        }
        for error in errors {
            turn.tell(&Diagnostic { title: format!("{run}{}", error.title), ..error.clone() });
        }
    }
}
