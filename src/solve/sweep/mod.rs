//! Arrangements on `transfer`, in steps that can wait for more of a budget.

mod explain;
mod queries;
mod rivals;
mod share;
#[cfg(test)]
mod tests;

use super::{Job, Sink};
use crate::analysis::Analysis;
use crate::control::{Control, Halt, Stop};
use crate::diagnostic::{Diagnostic, error};
use crate::encode::frontier::{Listed, Outline, Ranked, Ranking, Setback, SweepLayout};
use crate::engine::transfer::Transfer;
use crate::model::{Model, Outcome, Query, VarId};
use crate::util::saturated;

/// The most entries that the automata and their tables may have, and how many more for each term of the model.
const AMPLE_TABLES: usize = 1 << 27;
const TABLES_FOR_A_TERM: usize = 256;

/// The work of one entry or one node of a ranking, and that of cutting and ordering one term of the model.
const ENTRY_WORK: u64 = 12;
const TERM_WORK: u64 = 100;

/// The work that planning may take for an explanation or a forecast: a second or two.
const PATIENCE: u64 = 1 << 28;

pub struct Sweep<'a> {
    job: Job<'a>,
    analysis: &'a Analysis<'a>,
    /// Variables with the same one of these are decided together.
    twins: &'a [VarId],
    outline: Option<Outline<'a>>,
    phase: Phase<'a>,
    /// The work of laying out and ranking.
    planning: u64,
    /// The allowance that the phase has found too small. It is tried again with twice as much.
    too_little: usize,
    /// Which rules make it dear, once that is known.
    pub blame: Option<String>,
    /// The most bits that a state takes, once it is laid out.
    pub bits: Option<f64>,
}

enum Phase<'a> {
    New,
    LaidOut(Box<SweepLayout>),
    /// With the work that all of it will take.
    Ranked(Transfer<'a>, u64),
    Listing(Transfer<'a>, Listing),
}

/// How far the first pass over listed states has come.
struct Listing {
    level: usize,
    states: u64,
    /// What the last step took for each state and choice.
    unit_work: f64,
}

impl<'a> Sweep<'a> {
    pub fn new(job: Job<'a>, analysis: &'a Analysis<'a>, twins: &'a [VarId]) -> Self {
        Self {
            job,
            analysis,
            twins,
            outline: None,
            phase: Phase::New,
            planning: 0,
            too_little: 0,
            blame: None,
            bits: None,
        }
    }

    pub fn work(&self) -> u64 {
        self.planning + self.engine().map_or(0, Transfer::work)
    }

    pub fn states(&self) -> u64 {
        self.engine().map_or(0, Transfer::states)
    }

    /// A budget in which it can be planned, if that can be done in a second or two.
    pub fn patience(&self) -> u64 {
        self.work() + 8 * self.outlining() + PATIENCE
    }

    fn engine(&self) -> Option<&Transfer<'a>> {
        if let Phase::Ranked(engine, _) | Phase::Listing(engine, _) = &self.phase { Some(engine) } else { None }
    }

    /// Goes on while the work so far, and that which it can foresee, is within `budget`. Returns whether all of it is,
    /// so that `answer` is due. An error is a refusal, which points at what the sweep cannot take.
    pub fn advance(&mut self, budget: u64) -> Result<bool, Halt> {
        self.lay_out(budget)?;
        self.encode(budget)?;
        let (left, query) = (budget.saturating_sub(self.planning), &self.job.model.query);
        Ok(match &mut self.phase {
            Phase::New | Phase::LaidOut(_) => false,
            Phase::Ranked(engine, price) => {
                self.job.control.room_for(engine.frontier.widest().unwrap_or(0).saturating_mul(8))?;
                *price <= left || budget == u64::MAX
            }
            Phase::Listing(engine, listing) => listing.advance(engine, query.only_counts(), left)?,
        })
    }

    /// Runs to the end, whatever that takes. It must be laid out.
    pub fn answer(&mut self, sink: Sink) -> Outcome {
        let ready = self.advance(u64::MAX);
        let outcome = match (ready, &mut self.phase) {
            (Err(Halt::Stopped(stop)), _) => Err(stop),
            (Ok(true), Phase::Ranked(engine, _) | Phase::Listing(engine, _)) => queries::ask(engine, self.job, sink),
            _ => unreachable!("only the layout can be refused, and no budget is too small"),
        };
        let outcome = outcome.unwrap_or_else(|stop| self.stopped(stop));
        Outcome { states: self.states(), ..outcome }
    }

    /// What there is to say if it gets no further.
    pub fn stopped(&self, stop: Stop) -> Outcome {
        let mut notes = Vec::new();
        if let Some(engine) = self.engine() {
            notes.extend(engine.position().map(|position| format!("the sweep had come to {position}")));
            notes.extend(engine.frontier.widest().map(|states| format!("the widest layer has {states} states")));
        }
        notes.extend(self.blame.clone());
        if stop == Stop::Memory {
            notes.push("the sweep ran out of memory: try more `--memory`, or a narrower board".into());
        }
        Outcome { notes, states: self.states(), ..Outcome::stopped(stop) }
    }

    /// About the bits of the frontier, from above. It must not be laid out yet.
    pub fn width(&mut self) -> Result<f64, Stop> {
        Ok(self.outline()?.width())
    }

    fn outline(&mut self) -> Result<&Outline<'a>, Stop> {
        let outline = match self.outline.take() {
            Some(outline) => outline,
            None => {
                self.planning += self.outlining();
                Outline::new(self.analysis.without_distinct()?, self.twins, self.job.control)?
            }
        };
        Ok(self.outline.insert(outline))
    }

    fn outlining(&self) -> u64 {
        TERM_WORK * self.analysis.normal.exprs.size() as u64
    }

    /// Makes the stages, unless the budget is too small.
    pub fn lay_out(&mut self, budget: u64) -> Result<(), Halt> {
        if !matches!(self.phase, Phase::New) || budget < 2 * self.outlining() {
            return Ok(());
        }
        let ample = AMPLE_TABLES + TABLES_FOR_A_TERM * self.outline()?.model.exprs.size();
        let given = self.allowance(budget).min(ample);
        let (Some(outline), mut left) =
            (self.outline.as_ref().filter(|_| given >= ample.min(2 * self.too_little)), given)
        else {
            return Ok(());
        };
        let layout = outline.lay_out(&mut left);
        self.planning += ENTRY_WORK * (given - left) as u64;
        match Setback::unless_stopped(layout)? {
            Ok(layout) => {
                (self.blame, self.bits) = (explain::burdens(&outline.model, &layout), Some(layout.width()));
                (self.phase, self.too_little) = (Phase::LaidOut(Box::new(layout)), 0);
            }
            Err(setback) => {
                let refusal = refusal(&outline.model, setback);
                (self.blame, self.too_little) = (Some(refusal.title.clone()), given);
                if given == ample || left > 0 {
                    return Err(refusal.into());
                }
            }
        }
        Ok(())
    }

    fn allowance(&self, budget: u64) -> usize {
        saturated(budget.saturating_sub(self.planning) / ENTRY_WORK)
    }

    /// Ranks the layers if that can be done, and makes ready to list them if not.
    fn encode(&mut self, budget: u64) -> Result<(), Stop> {
        let Some((layout, ranking)) = self.rank(budget)? else { return Ok(()) };
        let price = ranking.as_ref().map(|ranking| price(&layout, ranking, &self.job.model.query));
        let engine = engine(layout, ranking, self.job.control);
        self.phase = match price {
            Some(price) => Phase::Ranked(engine, price),
            None => Phase::Listing(engine, Listing { level: 0, states: 1, unit_work: 0.0 }),
        };
        Ok(())
    }

    /// An engine that has not begun, and needs the model no more.
    pub fn into_engine(mut self, control: &Control) -> Result<Transfer<'_>, Halt> {
        self.lay_out(u64::MAX)?;
        let (layout, ranking) = self.rank(u64::MAX)?.expect("no budget is too small");
        Ok(engine(layout, ranking, control))
    }

    /// Takes out the best layout, with its ranking if it has one. `None` if the budget is too small to tell.
    fn rank(&mut self, budget: u64) -> Result<Option<(SweepLayout, Option<Ranking>)>, Stop> {
        let (control, given) = (self.job.control, self.allowance(budget));
        let Phase::LaidOut(layout) = &self.phase else { return Ok(None) };
        if given <= 2 * self.too_little {
            return Ok(None);
        }
        let mut left = given;
        let ranking = if layout.is_very_symmetric { None } else { Ranking::of(layout, &mut left, control)? };
        let other = match (&self.outline, &ranking) {
            (Some(outline), Some(ranking)) => rivals::better_than(outline, layout, ranking, &mut left, control)?,
            _ => None,
        };
        self.planning += ENTRY_WORK * (given - left) as u64;
        if left == 0 {
            self.too_little = given;
            return Ok(None);
        }
        let Phase::LaidOut(layout) = std::mem::replace(&mut self.phase, Phase::New) else { return Ok(None) };
        self.outline = None;
        Ok(Some(other.map_or((*layout, ranking), |(layout, ranking)| (layout, Some(ranking)))))
    }
}

fn engine(layout: SweepLayout, ranking: Option<Ranking>, control: &Control) -> Transfer<'_> {
    match ranking {
        Some(ranking) => Transfer::new(Ranked::new(layout, ranking, control), control),
        None => Transfer::new(Listed::new(layout, control), control),
    }
}

impl Listing {
    /// Returns whether it has come to the end.
    fn advance(&mut self, engine: &mut Transfer, only_counts: bool, budget: u64) -> Result<bool, Stop> {
        /// Layers are taken to stay as large as they are for so many steps, and a quarter as many again as are done.
        const HORIZON: usize = 2;
        let depth = engine.frontier.layout().depth();
        while self.level < depth {
            let (before, units) =
                (engine.work(), self.states as f64 * engine.frontier.layout().choices(self.level) as f64);
            let ahead = (depth - self.level).min(HORIZON + self.level / 4);
            if before.saturating_add((self.unit_work * units * ahead as f64) as u64) > budget {
                return Ok(false);
            }
            self.states = if only_counts { engine.count_level()? } else { engine.chart_level(self.level)? };
            self.unit_work = (engine.work() - before) as f64 / units.max(1.0);
            self.level += 1;
        }
        Ok(true)
    }
}

/// About the work of answering from ranked layers.
fn price(layout: &SweepLayout, ranking: &Ranking, query: &Query) -> u64 {
    /// Counts gain a word in about this many steps.
    const STEPS_FOR_A_WORD: f64 = 128.0;
    let (mut terms, mut price) = (1.0, 0.0);
    for (level, states) in ranking.sizes().skip(1).enumerate() {
        terms += layout.largest_cost(level) as f64 / 2.0;
        let words = if layout.modulus.is_some() { 1.0 } else { 1.0 + level as f64 / STEPS_FOR_A_WORD };
        price += 200.0
            + states as f64
                * match query {
                    Query::Solve | Query::SolveUnique | Query::SolveAll => 0.0,
                    Query::Minimize(_) | Query::Maximize(_) => 1.0,
                    Query::Sample(_) | Query::Total(_) => words,
                    _ => words * terms / 3.0,
                };
    }
    price as u64
}

fn refusal(model: &Model, setback: Setback) -> Diagnostic {
    const WHY: &str = "a sweep would have to remember too much for this";
    let rule = if let Setback::TooLarge(rule) = setback { rule } else { None };
    let Some(origin) = rule.map(|index| &model.constraints[index].origin) else {
        let refusal = Diagnostic::error("the puzzle has too many values for a sweep to keep track of");
        let span = model.query.measure().map(|measure| &measure.span).or(model.query_span.as_ref());
        return span.into_iter().fold(refusal, |refusal, span| refusal.label(span, WHY));
    };
    error!("a rule ({origin}) is too wide to sweep").label(&origin.span, WHY)
}
