//! The answer in a line or two, and what stands in the way of one.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{Signed, Zero};

use super::deductions;
use super::words::{plural, printable, thousands};
use crate::control::Stop;
use crate::diagnostic::Diagnostic;
use crate::model::{Answer, Bound, Checked, Conflict, EngineName, Model, Origin, Outcome, Query, State, Status};

/// Rules beyond this many are counted, not named.
const MOST_RULES_NAMED: usize = 60;

/// The status and the value: "optimal: 31 moves". There is no model if a limit stopped the compiler.
pub fn headline(model: Option<&Model>, outcome: &Outcome<Checked>) -> String {
    let detail = match (model, outcome.status) {
        (None, _) | (_, Status::Unknown) => outcome.stopped.map_or("no solution was found", why_stopped).into(),
        (Some(_), Status::Unsolvable) => "there is no solution".into(),
        (Some(model), _) => found(model, outcome),
    };
    format!("{}: {detail}", outcome.status.name())
}

/// The headline, then any limit that was reached, what is proven all the same, and the notes.
pub fn summary(model: Option<&Model>, outcome: &Outcome<Checked>) -> Vec<String> {
    let mut lines = vec![headline(model, outcome)];
    lines.extend(outcome.stopped.filter(|_| outcome.status != Status::Unknown).map(|stop| why_stopped(stop).into()));
    lines.extend(model.zip(outcome.bound.as_ref()).map(|(model, proven)| bound(model, proven)));
    lines.extend(outcome.notes.iter().map(|note| format!("note: {}", printable(note))));
    lines
}

fn found(model: &Model, outcome: &Outcome<Checked>) -> String {
    let value = outcome.value_text().unwrap_or_default();
    let moves = outcome.solutions.first().and_then(|solution| solution.moves.as_ref()).map(Vec::len);
    let price = moves.map(|moves| match moves.to_string() == value {
        true => plural(moves, "move"),
        false => format!("cost {value} in {}", plural(moves, "move")),
    });
    match (&model.query, outcome.status, price) {
        (Query::Explore, ..) => {
            let farthest = outcome.histogram.iter().flatten().last().map_or(0, |(moves, _)| *moves);
            format!("{}, the farthest {} from the start", plural(value, "state"), plural(farthest, "move"))
        }
        (Query::Sample(count), Status::Solved, _) => plural(count, "random solution"),
        _ if let Some(known) = &outcome.forced => deductions::share_forced(model, known),
        (Query::SolveRandom, ..) => "here is a random solution".into(),
        (Query::Mean(_), ..) => format!("the mean is {value}{}", decimals(outcome).unwrap_or_default()),
        (query, ..) if let Some(best) = &outcome.objective => {
            let which = if matches!(query, Query::AllMinimizing(_)) { "minimum" } else { "maximum" };
            format!("{} with the {which}, {best}", counted(model, &value))
        }
        (_, Status::Counted, _) => match model.modulus {
            Some(modulus) => format!("{}, modulo {modulus}", counted(model, &value)),
            None => counted(model, &value),
        },
        (Query::Minimize(_), Status::Optimal, _) => format!("the minimum is {value}"),
        (Query::Maximize(_), Status::Optimal, _) => format!("the maximum is {value}"),
        (Query::Minimize(_) | Query::Maximize(_), ..) => format!("the best found is {value}"),
        (_, Status::Unique, Some(price)) => format!("{price}, and no other sequence is as cheap"),
        (_, Status::Multiple, Some(price)) => format!("{price}, in more than one way"),
        (_, _, Some(price)) => price,
        (_, Status::Unique, None) => "there is exactly one solution".into(),
        (_, Status::Multiple, None) => "there is more than one solution".into(),
        (_, _, None) => "here is a solution".into(),
    }
}

/// As in " = 1.875" or " ≈ 0.333333333333"; `None` for a whole number.
fn decimals(outcome: &Outcome<Checked>) -> Option<String> {
    const DIGITS: usize = 12;
    let (above, below) = (outcome.value.as_ref()?, outcome.denominator.as_ref()?.magnitude());
    let places = DIGITS + below.to_string().len().saturating_sub(above.magnitude().to_string().len());
    let scaled = above.magnitude() * BigUint::from(10u8).pow(places as u32);
    let digits = format!("{:0>width$}", (&scaled + below / 2u8) / below, width = places + 1);
    let ((whole, fraction), sign) =
        (digits.split_at(digits.len() - places), if above.is_negative() { "-" } else { "" });
    Some(match (scaled % below).is_zero() {
        true => format!(" = {sign}{whole}.{}", fraction.trim_end_matches('0')),
        false => format!(" ≈ {sign}{whole}.{fraction}"),
    })
}

/// `count` of whatever the query counts.
fn counted(model: &Model, count: &str) -> String {
    match model.query {
        Query::Explore => plural(count, "state"),
        Query::Total(_) => format!("the total is {count}"),
        Query::CountAfter(moves) => format!("{} of {}", plural(count, "sequence"), plural(moves, "move")),
        Query::CountUpToSymmetry => format!("{} up to symmetry", plural(count, "solution")),
        _ if model.dynamics.is_some() => plural(count, "cheapest sequence"),
        _ => plural(count, "solution"),
    }
}

/// As in "astar: 1,024 states in 0.012 s".
pub fn effort_of(answer: &Answer, seconds: f64) -> String {
    let unit = if answer.engine == EngineName::Ga { "evaluation" } else { "state" };
    format!("{}: {}", answer.engine.name(), effort(answer.outcome.states, unit, seconds))
}

pub fn effort(count: u64, unit: &str, seconds: f64) -> String {
    format!("{} in {seconds:.3} s", plural(thousands(count), unit))
}

pub fn why_stopped(stop: Stop) -> &'static str {
    match stop {
        Stop::Timeout => "the time limit was reached",
        Stop::Interrupted => "the run was interrupted",
        Stop::Memory => "the memory limit was reached",
    }
}

/// What a run that did not finish has proven: "at least 1204 solutions".
pub fn bound(model: &Model, bound: &Bound) -> String {
    let (side, number) = match bound {
        Bound::AtLeast(number) => ("at least", number),
        Bound::AtMost(number) => ("at most", number),
    };
    match model.query {
        Query::Minimize(_) => format!("the minimum is {side} {number}"),
        Query::Maximize(_) => format!("the maximum is {side} {number}"),
        Query::Solve | Query::SolveAny | Query::SolveUnique if model.dynamics.is_some() => {
            format!("a solution costs {side} {number}")
        }
        _ => format!("{side} {}", counted(model, &number.to_string())),
    }
}

/// The rules and goals that the genetic algorithm's nearest miss does not meet.
pub fn unmet<'a>(model: &'a Model, miss: &Checked) -> Vec<&'a Origin> {
    let broken = model.broken(&model.constraints, &miss.state).chain(model.missed_goals(&miss.state));
    broken.map(|constraint| &constraint.origin).collect()
}

/// One line for each rule, up to a number that a person would read.
pub fn rule_names<'a>(rules: impl ExactSizeIterator<Item = &'a Origin>) -> Vec<String> {
    let rest = rules.len().checked_sub(MOST_RULES_NAMED).filter(|&rest| rest > 0);
    let named = rules.take(MOST_RULES_NAMED).map(Origin::to_string);
    named.chain(rest.map(|rest| format!("and {rest} more"))).collect()
}

/// The rules that conflict, each by its name and bindings and at its span.
pub fn conflict(conflict: &Conflict) -> Diagnostic {
    let title = match (conflict.rules.len(), conflict.minimal) {
        (1, _) => "this rule cannot hold".into(),
        (count, true) => format!("these {count} rules cannot all hold, though any {} of them can", count - 1),
        (count, false) => format!("these {count} rules cannot all hold; there was no time to look for fewer"),
    };
    let mut diagnostic = Diagnostic { notes: rule_names(conflict.rules.iter()), ..Diagnostic::error(title) };
    let place = |rule: &&Origin| (rule.span.source.name.clone(), rule.span.bytes());
    for first in conflict.rules.iter().unique_by(place) {
        let text = match conflict.rules.iter().filter(|rule| rule.span == first.span).count() {
            1 => first.to_string(),
            count => format!("{count} of them"),
        };
        diagnostic = diagnostic.label(&first.span, text);
    }
    diagnostic
}

/// Why no puzzle was made: the clues of the first solution leave the second too.
pub fn twins(model: &Model, [one, other]: &[State; 2], is_proven: bool, is_symmetric: bool) -> Diagnostic {
    const MOST_NAMED: usize = 6;
    let title = match is_proven {
        true => "these rules allow no puzzle: even with all its clues, no solution is the only one",
        false => "no puzzle was found: even with all its clues, none of the solutions tried was the only one",
    };
    let differing = model.visible_vars().filter(|var| one[var.index()] != other[var.index()]);
    let (differing, pairs) = (differing.collect_vec(), if is_symmetric { ", or leave out `--symmetric`" } else { "" });
    let more = differing.len().checked_sub(MOST_NAMED).filter(|&more| more > 0).map(|more| format!("{more} more"));
    let names = differing.iter().take(MOST_NAMED).map(|&var| model.var_name(var)).chain(more).join(", ");
    Diagnostic::error(title).note(format!("the last and its twin differ at {names}")).hint(format!(
        "add a rule that tells such twins apart, let the clues say more or `of` list more symbols, make the variables \
        `hidden` if they are no part of the answer{pairs}"
    ))
}
