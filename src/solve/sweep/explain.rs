//! What `puz explain` says of a sweep, and which rules it finds dear.

use itertools::Itertools;

use super::{Phase, Sweep};
use crate::control::{Halt, Stop};
use crate::encode::frontier::{Listed, SweepLayout};
use crate::limits::bytes_in_words;
use crate::model::{Fact, Model, Origin};

/// The rules that are named.
const DEAREST: usize = 3;

impl Sweep<'_> {
    pub fn explain(&mut self) -> Result<Vec<Fact>, Stop> {
        let budget = self.patience();
        match self.lay_out(budget).and_then(|()| Ok(self.encode(budget)?)) {
            Err(Halt::Stopped(stop)) if stop != Stop::Memory => return Err(stop),
            _ => {}
        }
        let cost = self.blame.clone().map(|text| Fact { topic: "cost", text });
        let (layout, widest) = match &self.phase {
            Phase::New => return Ok(Vec::from_iter(cost)),
            Phase::LaidOut(layout) => (&**layout, None),
            Phase::Ranked(engine, _) | Phase::Listing(engine, _) => {
                (engine.frontier.layout(), engine.frontier.widest())
            }
        };
        let mut facts = facts(self.job.model, layout, widest);
        facts.extend(cost);
        Ok(facts)
    }
}

/// The rules that take the most of the widest layer; `None` if it has one state.
pub fn burdens(model: &Model, layout: &SweepLayout) -> Option<String> {
    let mut rules = Vec::<(Option<&Origin>, f64)>::new();
    for &(rule, bits) in &layout.burdens {
        let origin = rule.map(|rule| &model.constraints[rule].origin);
        match rules.iter_mut().find(|(other, _)| other.map(|it| &it.span) == origin.map(|it| &it.span)) {
            Some((_, total)) => *total += bits,
            None => rules.push((origin, bits)),
        }
    }
    rules.sort_by(|a, b| b.1.total_cmp(&a.1));
    let share = |(origin, bits): &(Option<&Origin>, f64)| {
        let Some(Origin { name, span, .. }) = origin else { return format!("{} for the query", bits.ceil()) };
        let name = name.as_ref().map_or(String::new(), |name| format!(" ({name})"));
        format!("{} for the rule at {}:{}{name}", bits.ceil(), span.source.name, span.line())
    };
    let shares = rules.iter().filter(|rule| rule.1 > 0.0).take(DEAREST).map(share).join(", ");
    (!shares.is_empty()).then(|| format!("a state of the sweep takes up to {} bits: {shares}", layout.width().ceil()))
}

fn facts(model: &Model, layout: &SweepLayout, widest: Option<u64>) -> Vec<Fact> {
    let start = layout.first_var(0).map_or(String::new(), |var| format!(", starting at {}", model.var_name(var)));
    let order = format!("{}{start}: {} steps, of {} kinds", layout.order, layout.depth(), layout.stages.len());
    let parts = [(layout.automata, "automata"), (layout.shapes, "graph shapes"), (layout.helpers, "helper variables")];
    let parts = parts.iter().filter(|part| part.0 > 0).map(|(count, what)| format!("{what}: {count}"));
    let structure = Some(parts.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty());
    let (encoding, memory) = match widest {
        Some(states) => {
            let kind = if layout.shapes > 0 { "the strands never cross, so they are brackets; " } else { "" };
            let memory = format!("{} for each 64 bits of the count", bytes_in_words(states as f64 * 8.0));
            (format!("{kind}states are ranked, not stored; the widest layer has {states}"), memory)
        }
        None => {
            let words = Listed::words(layout);
            let how = match &layout.interchangeable[..] {
                _ if layout.is_projected() => ", in sets that differ only in hidden variables".into(),
                [] => String::new(),
                classes => format!(", one for all that differ by exchanging {}", classes.join(" or ")),
            };
            let memory = format!(
                "about {} for each state of the widest layer",
                bytes_in_words(Listed::state_bytes(layout) as f64)
            );
            (format!("states of up to {} bits are listed{how}", 64 * words), memory)
        }
    };
    let facts = [
        ("sweep order", order),
        ("structure", structure.unwrap_or("no rule ties two variables together".into())),
        ("frontier", format!("at most {} bits wide", layout.width().ceil())),
        ("encoding", encoding),
        ("memory", memory),
    ];
    facts.into_iter().map(|(topic, text)| Fact { topic, text }).collect()
}
