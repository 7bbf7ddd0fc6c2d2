//! Runs a count for rising values of a parameter, until a linear recurrence has been found and confirmed.

use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::sequence::{self, Sequence};
use super::{Inputs, Puzzle};
use crate::compile::Growth;
use crate::control::{Control, Halt, Stop};
use crate::diagnostic::{Diagnostic, Span, error};
use crate::limits::thousands;
use crate::model::{Answer, Extrapolation, Query, Recurrence};
use crate::runtime::{Warn, Watch, WatchedRun};
use crate::solve::{self, Fitter};

/// Where no timeout is given: the time for all terms, and for one.
const USUAL_TIME: Duration = Duration::from_secs(60);
const USUAL_TIME_FOR_A_TERM: Duration = Duration::from_secs(10);
/// A recurrence is confirmed on so many terms, and on one more for each eight of its order. If a limit comes first,
/// the second number will do.
const CONFIRMATIONS: usize = 16;
const FEWEST_CONFIRMATIONS: usize = 6;
/// It goes on to this many terms while they are cheap, since a rule may begin to matter late.
const AMPLE_TERMS: usize = 256;
/// That is while all of them together have no more variables than this, or a state for each 200th of one.
const CHEAP: u64 = 40_000;
/// So many first values may fail to compile, where none is named.
const MOST_SKIPPED: usize = 32;
/// The most digits of an exact term; and of that times the order, which is what it takes to work it out.
const MOST_DIGITS: f64 = 1e6;
const MOST_DIGITS_IN_ALL: f64 = 2e7;

/// What `puz recurrence` asks.
pub struct Quest<'a> {
    pub name: &'a str,
    pub from: Option<i64>,
    /// Positive.
    pub step: i64,
    pub at: Option<&'a BigInt>,
    /// Positive.
    pub modulus: Option<&'a BigInt>,
}

struct Seeker<'a> {
    puzzle: &'a Puzzle,
    /// They ask for whole counts.
    inputs: &'a Inputs,
    watch: &'a Watch,
    run: &'a WatchedRun,
    time_for_a_term: Option<Duration>,
    sequence: Option<Sequence<'a>>,
    /// The value from which the rules are known to repeat.
    settled: i64,
    fitter: Fitter,
    cost: u64,
    found: Extrapolation,
}

impl Puzzle {
    pub(crate) fn recurrence(
        &self,
        inputs: &Inputs,
        quest: &Quest,
        watch: &Watch,
        warn: Warn,
    ) -> Result<Extrapolation, Halt> {
        if inputs.is_set(quest.name) {
            return Err(error!("`{}` is given by `--set`, so it cannot rise", quest.name)
                .hint("`--from` says where it begins")
                .into());
        }
        let timeout = watch.timeout();
        let run = sequence::start(watch, timeout.or(Some(USUAL_TIME)));
        let found = self.beginning(inputs, quest, &run.control, warn)?;
        let (inputs, growth) = (&Inputs { is_whole: true, ..inputs.clone() }, self.growth(inputs, quest.name));
        let mut seeker = Seeker {
            puzzle: self,
            inputs,
            watch,
            run: &run,
            time_for_a_term: timeout.or(Some(USUAL_TIME_FOR_A_TERM)),
            sequence: growth.as_ref().ok().and_then(|&it| self.sequence(inputs, quest.name, it, None, &run.control)),
            settled: if let Ok(Growth::Lengthens { settled, .. }) = growth { settled } else { i64::MIN },
            fitter: Fitter::default(),
            cost: 0,
            found,
        };
        let recurrence = seeker.seek()?;
        let (length, mut found) = (seeker.fitter.length(), seeker.found);
        let Some(recurrence) = recurrence else {
            found.notes.extend(advice(length, &found, growth.err().flatten(), timeout.is_some()));
            return Ok(found);
        };
        match conclude(recurrence, quest.at, &mut found, &watch.start(None).control) {
            Err(Halt::Stopped(stop)) => Ok(Extrapolation { stopped: Some(stop), ..found }),
            concluded => concluded.map(|()| Extrapolation { stopped: None, ..found }),
        }
    }

    /// With no terms yet.
    fn beginning(&self, inputs: &Inputs, quest: &Quest, control: &Control, warn: Warn) -> Result<Extrapolation, Halt> {
        let &Quest { name, step, .. } = quest;
        let in_step = quest.at.and_then(|at| ((at - 1i8).mod_floor(&step.into()) + 1i8).to_i64());
        let usual = in_step.unwrap_or(step).min(quest.at.and_then(BigInt::to_i64).unwrap_or(i64::MAX));
        let first = quest.from.unwrap_or(usual);
        self.program.parameter(name, &inputs.request, control)?;
        let compile =
            |n: i64| inputs.with_number(name, n).compile(&self.program, control).map(|compiled| (n, compiled));
        let later = std::iter::successors(first.checked_add(step), |n| n.checked_add(step));
        let mut later = later.take(if quest.from.is_none() { MOST_SKIPPED } else { 0 });
        let (from, compiled) = compile(first)
            .or_else(|halt| later.find_map(|n| compile(n).ok()).ok_or_else(|| with_value(halt, name, first)))?;
        let params = inputs.params(Some(&compiled));
        compiled.warnings.into_iter().for_each(|warning| warn(saying(warning, name, from)));
        let model = compiled.model;
        if !matches!(model.query, Query::Count | Query::CountUpToSymmetry | Query::CountAfter(_) | Query::Total(_)) {
            let refusal = error!("`{}` gives no sequence of counts", model.query.name())
                .hint("ask `count`, `count after` or `total`, in the file or with `--query`");
            return Err(model.at_query(refusal).into());
        }
        if let Some(at) = quest.at.filter(|at| (*at - from).is_negative() || !(*at - from).is_multiple_of(&step.into()))
        {
            let shown = at.to_i64().map_or("`--at`".into(), |at| format!("{name} = {at}"));
            return Err(error!(
                "{shown} is not among the terms, which begin at {name} = {from} and go in steps of {step}"
            )
            .hint("change `--from` or `--step`")
            .into());
        }
        let notes = Vec::from_iter(
            (from != first).then(|| format!("the puzzle has mistakes below {name} = {from}, so the terms begin there")),
        );
        let modulus = quest.modulus.cloned().or(model.modulus.map(BigInt::from));
        Ok(Extrapolation { params, name: name.into(), from, step, modulus, notes, ..Extrapolation::default() })
    }
}

impl Seeker<'_> {
    fn seek(&mut self) -> Result<Option<Recurrence>, Halt> {
        // A fit that has failed is not tried again until the terms call for a longer one.
        let mut failed_at = None;
        loop {
            let (length, count) = (self.fitter.length(), self.found.terms.len());
            let is_ample = count >= AMPLE_TERMS || self.cost > CHEAP && length > 0;
            let wanted = if self.found.stopped.is_some() { FEWEST_CONFIRMATIONS } else { CONFIRMATIONS + length / 8 };
            let is_settled = self.found.index(count.saturating_sub(length + wanted)) >= self.settled.into();
            if (is_ample || self.found.stopped.is_some())
                && is_settled
                && self.fitter.confirmed() >= wanted
                && failed_at != Some(length)
            {
                match self.fitter.fit(&self.found.terms, &self.watch.start(None).control) {
                    Ok(None) => failed_at = Some(length),
                    Ok(recurrence) => return Ok(recurrence),
                    Err(stop) => self.found.stopped = Some(stop),
                }
            }
            if self.found.stopped.is_some() {
                return Ok(None);
            }
            match self.add_term() {
                Err(Halt::Stopped(stop)) => self.found.stopped = Some(stop),
                added => added?,
            }
        }
    }

    fn add_term(&mut self) -> Result<(), Halt> {
        self.run.control.check()?;
        let n = self.found.index(self.found.terms.len()).try_into();
        let n = n.map_err(|_| error!("`{}` has passed the largest number", self.found.name))?;
        let Answer { engine, outcome } = match self.sequence.as_mut().and_then(|sequence| sequence.term(n)) {
            Some(answer) => answer,
            None => self.alone(n).map_err(|halt| with_value(halt, &self.found.name, n))?,
        };
        let term = outcome.value.ok_or(outcome.stopped.unwrap_or(Stop::Interrupted))?;
        self.cost += outcome.states / 200;
        self.fitter.push(&term);
        self.found.terms.push(term);
        (self.found.engine, self.found.states) = (engine, self.found.states + outcome.states);
        Ok(())
    }

    fn alone(&mut self, n: i64) -> Result<Answer, Halt> {
        let inputs = self.inputs.with_number(&self.found.name, n);
        let run = self.watch.start_within(self.time_for_a_term.and_then(|time| self.run.share(time)), None);
        let instance = self.puzzle.instance(&inputs, &run.control)?;
        self.cost += instance.model().variables.len() as u64;
        Ok(instance.solve(&run.control, |_| Ok(ControlFlow::Continue(())))?)
    }
}

fn with_value(halt: Halt, name: &str, n: i64) -> Halt {
    let Halt::Errors(errors) = halt else { return halt };
    Halt::Errors(errors.into_iter().map(|error| saying(error, name, n)).collect())
}

fn saying(diagnostic: Diagnostic, name: &str, n: i64) -> Diagnostic {
    Diagnostic { title: format!("with {name} = {n}: {}", diagnostic.title), ..diagnostic }
}

/// Adds the recurrence, its growth rate, and the term that was asked for.
fn conclude(
    recurrence: Recurrence,
    at: Option<&BigInt>,
    found: &mut Extrapolation,
    control: &Control,
) -> Result<(), Halt> {
    let rate = solve::growth_rate(&recurrence, control)?;
    let (recurrence, _) = found.recurrence.insert((recurrence, rate.powf(1.0 / found.step as f64)));
    let Some(at) = at else { return Ok(()) };
    let index = ((at - found.from) / found.step).into_parts().1;
    if found.modulus.is_none() {
        check_size(recurrence, rate, &index)?;
    }
    found.value = Some(solve::far_term(recurrence, &index, found.modulus.as_ref(), control)?);
    Ok(())
}

fn check_size(recurrence: &Recurrence, rate: f64, index: &BigUint) -> Result<(), Diagnostic> {
    let order = recurrence.coefficients.len().max(1) as f64;
    let digits = match rate > 1.0 {
        true => index.to_f64().unwrap_or(f64::INFINITY) * rate.log10(),
        false => index.bits() as f64 * 2f64.log10() * degree(recurrence) as f64,
    };
    let most = MOST_DIGITS.min(MOST_DIGITS_IN_ALL / order);
    if digits <= most {
        return Ok(());
    }
    let size = if digits < 1e15 { format!("about {}", thousands(digits as u64)) } else { "more than 10^15".into() };
    Err(error!("that term is too large to print: it has {size} digits, and the limit is {}", thousands(most as u64))
        .hint("ask for its remainder, as in `--mod 1000000007`"))
}

/// Of the polynomial that terms grow by, if their rate is 1: how often 1 is a root of the denominator, less one.
fn degree(recurrence: &Recurrence) -> usize {
    let over_one_less_x = |polynomial: &Vec<BigInt>| {
        let mut sums = polynomial.clone();
        (1..sums.len()).for_each(|power| sums[power] = &sums[power - 1] + &sums[power]);
        sums.pop_if(|remainder| remainder.is_zero()).map(|_| sums)
    };
    std::iter::successors(Some(recurrence.denominator()), over_one_less_x).count().saturating_sub(2)
}

/// What to say when none was found.
fn advice(length: usize, found: &Extrapolation, blame: Option<Span>, has_timeout: bool) -> Vec<String> {
    let bound = (length > 1).then(|| format!("a recurrence would need {length} or more terms to start from"));
    let apart = blame.map(|span| {
        format!("each term was counted by itself, because of line {} of {}", span.line(), span.source.name)
    });
    let (all, one) = (USUAL_TIME.as_secs(), USUAL_TIME_FOR_A_TERM.as_secs());
    let time = (!has_timeout && found.stopped == Some(Stop::Timeout))
        .then(|| format!("`--timeout` allows more than {all} s in all, and {one} s for a term"));
    [bound, apart, time].into_iter().flatten().collect()
}
