//! The runs for rising values of one parameter, where they can share their work.
//!
//! A board that grows in length shares one sweep. That takes a proof that the program repeats (`Growth`), a sweep whose
//! layers repeat (`Strand`), and first terms that equal those of runs of their own. `count after` shares one search.

#[cfg(test)]
pub mod tests;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigInt;
use num_integer::Integer;

use super::{Compiled, Inputs, Instance, Puzzle};
use crate::compile::{Growth, SettingValue};
use crate::control::{Control, Halt};
use crate::diagnostic::Span;
use crate::model::{Answer, EngineName, Outcome, Query, Value};
use crate::runtime::{RunGuard, Watch};
use crate::solve::{self, Lengthening, Strand};
use crate::technique::{Technique, Threshold};

/// Shorter boards are not worth sharing.
const FIRST_SHARED: Threshold<i64> = Threshold { usual: 8, lowered: 1 };
/// The board that is laid out is at least so many times as long as the first that it is to serve.
const LEAST_GAIN: i64 = 4;
/// No more terms than this are kept until they are asked for.
const MOST_AHEAD: i64 = 1 << 16;
/// So many of a strand's terms are compared with runs of their own.
const COMPARED: usize = 3;

pub struct Sequence<'a> {
    puzzle: &'a Puzzle,
    base: &'a Inputs,
    name: &'a str,
    control: &'a Control,
    growth: Growth,
    /// The greatest value that will be asked for, if that is known.
    last: Option<i64>,
    /// No new attempt to share is made before this value.
    next_try: i64,
    strands: Vec<Strand<'a>>,
    /// Answers that were found before they were asked for.
    early: BTreeMap<i64, Answer>,
    /// That of some run. It does for printing any.
    pub compiled: Option<Compiled>,
}

/// A run for a sequence. It goes without counting arguments over the whole board, which hold for one length alone.
pub fn start(watch: &Watch, budget: Option<Duration>) -> RunGuard<'_> {
    watch.start_without([Technique::Pigeonhole].into_iter().collect(), budget, None)
}

impl Puzzle {
    /// `None` if sharing is switched off. `base` has the other settings, and `control` is from `start`.
    pub(crate) fn sequence<'a>(
        &'a self,
        base: &'a Inputs,
        name: &'a str,
        growth: Growth,
        last: Option<i64>,
        control: &'a Control,
    ) -> Option<Sequence<'a>> {
        control.allows(Technique::SharedSweep).then_some(())?;
        let settled = if let Growth::Lengthens { settled, .. } = growth { settled } else { 0 };
        let (next_try, (strands, early, compiled)) = (settled.max(control.threshold(FIRST_SHARED)), Default::default());
        Some(Sequence { puzzle: self, base, name, control, growth, last, next_try, strands, early, compiled })
    }

    /// The error points at what keeps the runs from sharing their work, if one thing does.
    pub(crate) fn growth(&self, base: &Inputs, name: &str) -> Result<Growth, Option<Span>> {
        self.program.growth(name, &base.request)
    }
}

impl Inputs {
    pub(super) fn with_number(&self, name: &str, number: i64) -> Self {
        let mut inputs = self.clone();
        inputs.set(name, SettingValue::Value(Value::Int(number)));
        inputs
    }
}

impl Sequence<'_> {
    /// If not, `term` has no answer for it.
    pub fn may_know(&self, n: i64) -> bool {
        let is_served = self.strand_for(n).is_some_and(|at| self.strands[at].at <= n);
        self.early.contains_key(&n) || self.control.check().is_ok() && (is_served || self.is_to_try(n))
    }

    fn strand_for(&self, n: i64) -> Option<usize> {
        self.strands.iter().position(|strand| (n - strand.at) % strand.period == 0)
    }

    fn is_to_try(&self, n: i64) -> bool {
        let is_worth_it = self.growth == Growth::CountsMoves || self.last.is_none_or(|last| n <= last / LEAST_GAIN);
        n >= self.next_try && is_worth_it && self.strand_for(n).is_none()
    }

    /// The values must rise. `None` leaves it to a run of its own, which will also say what is wrong.
    pub fn term(&mut self, n: i64) -> Option<Answer> {
        if self.may_know(n) && !self.early.contains_key(&n) {
            match (self.strand_for(n), self.growth) {
                (Some(at), _) => return self.follow(at, n),
                (None, Growth::CountsMoves) if self.count_moves(n).is_ok_and(|it| it) => {}
                (None, Growth::Lengthens { settled, period })
                    if self.add_strand(n, settled, period).is_ok_and(|it| it) => {}
                _ => self.next_try = n.saturating_mul(2),
            }
        }
        self.early.remove(&n)
    }

    fn follow(&mut self, at: usize, n: i64) -> Option<Answer> {
        let strand = &mut self.strands[at];
        let before = strand.states();
        while strand.at < n {
            if strand.advance().is_err() {
                (self.strands, self.next_try) = (Vec::new(), i64::MAX);
                return None;
            }
        }
        self.control.record(Technique::SharedSweep);
        let outcome = Outcome { states: strand.states() - before, ..Outcome::counted(strand.value()) };
        Some(Answer { engine: EngineName::Transfer, outcome })
    }

    fn with_instance<T>(&self, n: i64, work: impl FnOnce(Instance) -> Result<T, Halt>) -> Result<T, Halt> {
        work(self.puzzle.instance(&self.base.with_number(self.name, n), self.control)?)
    }

    /// Runs it by itself, and keeps the answer for when it is asked for.
    fn alone(&mut self, n: i64) -> Result<&Answer, Halt> {
        if !self.early.contains_key(&n) {
            let (answer, compiled) = self.with_instance(n, |instance| {
                Ok((instance.solve(self.control, |_| Ok(ControlFlow::Continue(())))?, instance.compiled))
            })?;
            answer.outcome.stopped.map_or(Ok(()), Err)?;
            (self.compiled, _) = (Some(compiled), self.early.insert(n, answer));
        }
        Ok(&self.early[&n])
    }

    /// Whether one has been found that begins near `n`.
    fn add_strand(&mut self, n: i64, settled: i64, period: i64) -> Result<bool, Halt> {
        // Where a search wins, the solutions are few and the sweep may be hopeless.
        if self.alone(n)?.engine != EngineName::Transfer {
            return Ok(false);
        }
        let cycle = self.strands.iter().fold(2 * period, |cycle, strand| cycle.lcm(&strand.period));
        // A shorter board would do, but the longest is one more witness that nothing changes on the way.
        let ample = n.saturating_mul(2 * LEAST_GAIN);
        let far = self.last.map_or(ample, |last| if self.strands.is_empty() { last } else { last.min(ample) });
        let length = far - (far - n) % cycle;
        let variables = |compiled: &Compiled| compiled.model.variables.len();
        // The run above has just compiled it.
        let shorter = self.compiled.as_ref().map_or(0, variables);
        let strand = self.with_instance(length, |instance| {
            let (more, periods) =
                (variables(&instance.compiled).saturating_sub(shorter), ((length - n) / period).max(1) as usize);
            let by = Lengthening { length, units: period, variables: more / periods };
            if more % periods == 0 { Strand::new(instance.job(self.control), by, self.control) } else { Ok(None) }
        })?;
        let Some(mut strand) = strand.filter(|strand| self.strand_for(strand.at).is_none()) else { return Ok(false) };
        while strand.at < settled.max(n) {
            strand.advance()?;
        }
        let mut compared = Vec::new();
        while compared.len() < COMPARED {
            compared.push((strand.at, strand.value()));
            strand.advance()?;
        }
        for (n, value) in &compared {
            if self.alone(*n)?.outcome.value.as_ref() != Some(value) {
                return Ok(false);
            }
        }
        // A total may have a part that no choice pays for. That shows only where there are solutions, and a modulus may hide it.
        let total = self.compiled.iter().map(|it| &it.model).find(|model| matches!(model.query, Query::Total(_)));
        let is_sound =
            total.is_none_or(|it| it.modulus.is_none() && compared.iter().all(|(_, value)| *value != BigInt::ZERO));
        self.strands.extend(is_sound.then_some(strand));
        Ok(is_sound)
    }

    fn count_moves(&mut self, n: i64) -> Result<bool, Halt> {
        // Further each time, so that the first terms come soon and all of them cost little more than the last.
        let far = n.saturating_mul(LEAST_GAIN).min(n.saturating_add(MOST_AHEAD)).min(self.last.unwrap_or(i64::MAX));
        let (counts, compiled) = self.with_instance(far, |instance| {
            Ok((solve::counts_after(instance.job(self.control), n as u64)?, instance.compiled))
        })?;
        (self.early, self.compiled) = ((n..).zip(counts).collect(), Some(compiled));
        Ok(!self.early.is_empty() && self.control.fires(Technique::SharedSweep))
    }
}
