//! `puz explain`: what the compiler made of a puzzle.

use itertools::Itertools;

use super::words::{plural, printable};
use crate::model::{Board, Constraint, Dynamics, Fact, Family, Model, PieceClass, Tiling, Value, size_in_words};

pub fn of_model(model: &Model) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut add = |topic, texts: Vec<String>| facts.extend(texts.into_iter().map(|text| Fact { topic, text }));
    let family = if model.dynamics.is_some() { "a move puzzle" } else { "an arrangement puzzle" };
    add("puzzle", vec![model.title.as_ref().map_or(family.into(), |title| format!("{title}, {family}"))]);
    add("query", vec![model.query.name().to_owned() + &model.modulus.map_or(String::new(), |it| format!(" mod {it}"))]);
    add("grid", model.grid.iter().map(grid).collect());
    add("variables", model.families.iter().map(|family| variables(model, family)).collect());
    add("pieces", model.pieces.chunk_by(|a, b| a.kind == b.kind).map(pieces).collect());
    add("constraints", constraints(&model.constraints));
    if let Some(dynamics) = &model.dynamics {
        add("moves", moves(dynamics));
        add("goals", constraints(&dynamics.goals.either));
    }
    let bits: u32 = model.variables.iter().map(|variable| variable.domain.len().next_power_of_two().ilog2()).sum();
    let size = [plural(model.variables.len(), "variable"), plural(model.constraints.len(), "constraint")].join(", ");
    add("model", vec![format!("{size}; {} in a state before it is encoded", plural(bits, "bit"))]);
    facts
}

/// The facts in two columns, each topic named once.
pub fn table(facts: &[Fact], colour: bool) -> String {
    let width = facts.iter().map(|fact| fact.topic.len()).max().unwrap_or(0);
    let mut text = String::new();
    for run in facts.chunk_by(|a, b| a.topic == b.topic) {
        for (index, line) in run.iter().flat_map(|fact| fact.text.lines()).enumerate() {
            let topic = format!("{:width$}", if index == 0 { run[0].topic } else { "" });
            text += &format!("{}  {}\n", super::styled(&topic, "1", colour), printable(line));
        }
    }
    text
}

fn grid(grid: &Board) -> String {
    let holes = grid.holes.iter().filter(|&&hole| hole).count();
    let size = grid.regular.map_or(size_in_words(grid.size()), |(figure, side)| format!("{} {side}", figure.name()));
    let of = if grid.tiling == Tiling::Squares { String::new() } else { format!(" of {}", grid.tiling.name()) };
    let mut parts = vec![size + &of, plural(grid.holes.len() - holes, "cell")];
    parts.extend((holes > 0 && grid.regular.is_none()).then(|| plural(holes, "hole")));
    parts.extend(grid.wrap_rows.then(|| "rows wrap".into()));
    parts.extend(grid.wrap_cols.then(|| "columns wrap".into()));
    parts.join(", ")
}

fn variables(model: &Model, family: &Family) -> String {
    let domains = || family.vars().map(|var| &model.variables[var.index()].domain);
    let values = match domains().all_equal_value() {
        Ok(domain) => format!("in {}", Value::List(domain.clone()).brief()),
        Err(_) => format!("with {} values", span_of(domains().map(|domain| domain.len()))),
    };
    let hidden = if family.hidden { ", hidden" } else { "" };
    if family.is_partition() {
        let (points, pairs) = (plural(family.keys().len(), "point"), plural(family.indices.len(), "pair"));
        return format!("{}: a partition of {points}, by a variable for each of {pairs}{hidden}", family.name);
    }
    format!("{}: {} {values}{hidden}", family.name, plural(family.indices.len(), "variable"))
}

fn pieces(classes: &[PieceClass]) -> String {
    let copies = |end: fn(&PieceClass) -> usize| classes.iter().map(end).fold(0, usize::saturating_add);
    let count = span_of([copies(|class| *class.copies.start()), copies(|class| *class.copies.end())].into_iter());
    let placements: usize = classes.iter().map(|class| class.placements.len()).sum();
    let twins = match classes {
        _ if classes.iter().all(|class| *class.copies.end() <= 1) => String::new(),
        [_] => ", all alike".into(),
        _ => format!(", of {} sorts", classes.len()),
    };
    format!("{}: {count} on the board{twins}; {}", classes[0].kind, plural(placements, "placement"))
}

/// A line for each rule, with the number of its instances.
fn constraints(constraints: &[Constraint]) -> Vec<String> {
    let place = |constraint: &Constraint| (constraint.origin.span.bytes().start, constraint.origin.name.clone());
    let counts = constraints.iter().counts_by(place);
    let line = |constraint: &Constraint| {
        let (origin, count) = (&constraint.origin, counts[&place(constraint)]);
        let name = origin.name.as_ref().map_or(String::new(), |name| format!(" ({name})"));
        format!("line {}{name}: {}", origin.span.line(), plural(count, "instance"))
    };
    constraints.iter().unique_by(|constraint| place(constraint)).map(line).collect()
}

fn moves(dynamics: &Dynamics) -> Vec<String> {
    let operators = dynamics.operator_ids().counts_by(|id| &dynamics.call(id).name);
    let calls = dynamics.calls.iter().counts_by(|call| &call.name);
    let line = |name| {
        let ground = plural(operators.get(name).copied().unwrap_or(0), "operator");
        format!("{name}: {} of arguments, ground into {ground}", plural(calls[name], "choice"))
    };
    dynamics.calls.iter().map(|call| &call.name).unique().map(line).collect()
}

/// "4", or "2 to 4".
fn span_of(numbers: impl Iterator<Item = usize>) -> String {
    match numbers.minmax().into_option().unwrap_or_default() {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    }
}
