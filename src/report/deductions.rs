//! What is known of the solutions, and the steps that show it, in words.

use ahash::RandomState;
use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::SceneLayout;
use super::variables;
use super::verdict::summary;
use super::words::{columns, flow, plural, printable};
use crate::model::{
    Checked, Deduction, Derivation, Family, Knowledge, Model, OPEN, Outcome, Status, Step, Value, VarId,
};

/// As in "70 of 81 values are forced".
pub fn share_forced(model: &Model, known: &Knowledge) -> String {
    let visible = model.visible_vars().collect_vec();
    match visible.iter().filter(|&&var| known.is_open(var)).count() {
        0 => "everything is forced".into(),
        open => format!("{} of {} are forced", visible.len() - open, plural(visible.len(), "value")),
    }
}

/// The variables that the board does not show, with `?` where they are open; and then what is open, and its values.
pub fn open_values(layout: &SceneLayout, known: &Knowledge) -> [Vec<String>; 2] {
    let model = layout.model;
    let listed = layout.unshown.iter().flat_map(|family| {
        let sole = |values: Vec<Value>| values.into_iter().exactly_one().unwrap_or_else(|_| Value::text(OPEN));
        variables::listing(model, family, &known.candidates(model, family).into_iter().map(sole).collect_vec())
    });
    let printed = model.families.iter().filter(|family| !family.hidden);
    [listed.collect(), printed.flat_map(|family| open_entries(model, family, known)).collect()]
}

fn open_entries(model: &Model, family: &Family, known: &Knowledge) -> Vec<String> {
    let open = family.vars().enumerate().filter(|&(_, var)| known.is_open(var)).collect_vec();
    let domain = |var: VarId| &model.variables[var.index()].domain;
    if family.arity > 0
        && !open.is_empty()
        && open.iter().all(|&(_, var)| **domain(var) == [false, true].map(Value::Bool))
    {
        return flow(
            &format!("{} is open at [", family.name),
            open.iter().map(|it| family.indices[it.0].to_string()),
            "]",
        );
    }
    let entry = |&(offset, var): &(usize, VarId)| {
        let values = known.values[var.index()].iter().map(|&at| &domain(var)[at as usize]);
        format!("{} in {}", family.entry_name(offset), listed(values))
    };
    columns(&open.iter().map(entry).collect_vec())
}

/// A run of numbers is written as a range.
fn listed<'v>(values: impl Iterator<Item = &'v Value>) -> String {
    let values = values.collect_vec();
    let follows =
        |a: &&Value, b: &&Value| matches!((a, b), (Value::Int(a), Value::Int(b)) if a.checked_add(1) == Some(*b));
    let run = |run: &[&Value]| match run {
        [first, _, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().join(", "),
    };
    format!("[{}]", values.chunk_by(follows).map(run).join(", "))
}

/// As in "= 3" or "not in [1, 4]".
fn predicate(model: &Model, Deduction { var, excluded, fixed }: &Deduction) -> String {
    let value = |&at: &u32| &model.variables[var.index()].domain[at as usize];
    match (fixed, &excluded[..]) {
        (Some(fixed), _) => format!("= {}", value(fixed)),
        (None, [only]) => format!("!= {}", value(only)),
        (None, several) => format!("not in {}", listed(several.iter().map(value))),
    }
}

fn statement(model: &Model, deduction: &Deduction) -> String {
    let (name, holds) = (model.var_name(deduction.var), deduction.fixed == Some(1));
    match model.family_of(deduction.var) {
        None => format!("{}{name}", if holds { "" } else { "no " }),
        Some((family, _)) if family.is_partition() => {
            name[1..name.len() - 1].replacen(" == ", if holds { " == " } else { " != " }, 1)
        }
        Some(_) => format!("{name} {}", predicate(model, deduction)),
    }
}

/// What a step says of several entries of a family, it says once, as in "digit != 4 at r1c1, r1c2".
fn findings(model: &Model, step: &Step) -> Vec<String> {
    let mut groups = IndexMap::<_, Vec<&Deduction>, RandomState>::default();
    for deduction in &step.deduced {
        let family = model.family_of(deduction.var).filter(|(family, _)| !family.is_partition());
        groups
            .entry(family.map(|(family, _)| (family.first, predicate(model, deduction))))
            .or_default()
            .push(deduction);
    }
    let (mut singles, mut lines) = (Vec::new(), Vec::new());
    for (key, group) in groups {
        match key.filter(|_| group.len() > 1).and_then(|(first, said)| Some((model.family_of(first)?.0, said))) {
            Some((family, said)) => {
                let entries = group.iter().map(|it| family.indices[it.var.index() - family.first.index()].to_string());
                lines.extend(flow(&printable(&format!("{} {said} at ", family.name)), entries, ""));
            }
            None => singles.extend(group.iter().map(|deduction| statement(model, deduction))),
        }
    }
    if singles.is_empty() { lines } else { [flow("", singles, ""), lines].concat() }
}

/// What it finds, and by which rules.
pub fn step(model: &Model, step: &Step) -> Vec<String> {
    let word = |at: usize| if at == 0 { "by " } else { "and" };
    let rules = step.rules.iter().enumerate().map(|(at, rule)| format!("  {} {rule}", word(at)));
    findings(model, step).into_iter().chain(rules.map(|line| printable(&line).into_owned())).collect()
}

/// A few lines for each step.
pub fn steps(model: &Model, derivation: &Derivation) -> Vec<String> {
    let margin = derivation.steps.len().to_string().len() + 1;
    let lines = |(own, number): (&Step, usize)| {
        let labels = std::iter::once(format!("{number}.")).chain(std::iter::repeat(String::new()));
        labels.zip(step(model, own)).map(|(label, line)| format!("{label:>margin$} {line}")).collect_vec()
    };
    derivation.steps.iter().zip(1..).flat_map(lines).collect()
}

/// Whether the steps reach all that the solutions share.
pub fn are_whole(outcome: &Outcome<Checked>) -> bool {
    outcome.stopped.is_none() && !outcome.solutions.is_empty()
}

/// The difficulty, or why the steps are not whole.
pub fn verdict(model: &Model, outcome: &Outcome<Checked>, derivation: &Derivation) -> String {
    match outcome.status {
        _ if !are_whole(outcome) => summary(Some(model), outcome).join("; "),
        Status::Multiple => format!("{}; no step can go further", difficulty(derivation)),
        _ => difficulty(derivation),
    }
}

/// As in "difficulty 4.5: 212 steps, 3 of them not direct; the hardest takes 3 rules".
fn difficulty(derivation: &Derivation) -> String {
    let hard = derivation.steps.iter().filter(|step| !step.is_direct).map(|step| step.rules.len()).collect_vec();
    let how = match hard.iter().max() {
        None => "all direct".into(),
        Some(most) => format!("{} of them not direct; the hardest takes {}", hard.len(), plural(most, "rule")),
    };
    format!("difficulty {:.1}: {}, {how}", derivation.difficulty(), plural(derivation.steps.len(), "step"))
}

pub fn steps_as_json(model: &Model, derivation: &Derivation) -> Json {
    let step = |step: &Step| {
        let one_by_one = |it: &Deduction| match it.fixed {
            Some(_) => vec![it.clone()],
            None => it.excluded.iter().map(|&value| Deduction { excluded: vec![value], ..*it }).collect(),
        };
        let deduced: Json = step.deduced.iter().flat_map(one_by_one).map(|it| statement(model, &it)).collect();
        let rules: Json = step.rules.iter().map(ToString::to_string).collect();
        json!({ "deduced": deduced, "rules": rules, "direct": step.is_direct })
    };
    derivation.steps.iter().map(step).collect()
}
