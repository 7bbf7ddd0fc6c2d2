//! Passes from a model to a model with the same variables and the same solutions.

mod cliques;
mod pigeonhole;
mod tally;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::control::{Control, Stop};
use crate::model::{Constraint, Expr, Exprs, Model, Node};
use crate::technique::Technique;
use cliques::gather_pairs;
use tally::Tallies;

/// The most (item, value) pairs that one `Distinct` is spelled out into.
const MOST_SPELLED_OUT: u64 = 1 << 20;

/// `gather_pairs`, then `tighten`.
pub fn strengthen<'a>(model: &'a Model, control: &Control) -> Result<Cow<'a, Model>, Stop> {
    let gathered = gather_pairs(model, control)?;
    Ok(match tighten(&gathered, control)? {
        Cow::Owned(tightened) => Cow::Owned(tightened),
        Cow::Borrowed(_) => gathered,
    })
}

/// Merges the bounds on each count of truths, and makes them exact where supply equals capacity.
///
/// Afterwards a count that must be exactly `k` is one constraint, `Within(count, k, k)`.
pub fn tighten<'a>(model: &'a Model, control: &Control) -> Result<Cow<'a, Model>, Stop> {
    let Some(mut tallies) = Tallies::of(model) else { return Ok(Cow::Borrowed(model)) };
    if control.allows(Technique::MergedBounds) && control.allows(Technique::Pigeonhole) {
        pigeonhole::apply(model, &mut tallies, control)?;
    }
    if !(tallies.all().any(|tally| tally.is_changed()) && control.fires(Technique::MergedBounds)) {
        return Ok(Cow::Borrowed(model));
    }
    let mut exprs = model.exprs.clone();
    let mut replacements = BTreeMap::new();
    for tally in tallies.all().filter(|tally| tally.is_changed()) {
        control.check()?;
        let count = exprs.count(tally.truths.iter().copied());
        replacements.extend(tally.sources.iter().map(|&source| (source, Vec::new())));
        replacements.insert(tally.sources[0], vec![exprs.within(count, tally.min(), tally.max())]);
    }
    Ok(Cow::Owned(replace_conjuncts(model, exprs, replacements)))
}

/// Replaces each required `Distinct` of functions of one variable by a bound on how often each value is taken:
/// at most once or, with as many items as values, exactly once.
pub fn spell_out_distinct<'a>(model: &'a Model, control: &Control) -> Result<Cow<'a, Model>, Stop> {
    let mut spelled = Vec::new();
    for truth in model.conjuncts() {
        if let Node::Distinct(items) = &model.exprs[truth] {
            control.check()?;
            let takers = control.attempt(Technique::DistinctAsCounts, || takers(&model.exprs, items));
            spelled.extend(takers.map(|takers| (truth, items, takers)));
        }
    }
    if spelled.is_empty() {
        return Ok(Cow::Borrowed(model));
    }
    let mut exprs = model.exprs.clone();
    let mut replacements = BTreeMap::new();
    for (truth, items, takers) in spelled {
        let certain = items.iter().filter(|&&(guard, _)| guard == Expr::TRUE).count();
        let least = i64::from(certain >= takers.len());
        let mut bounds = vec![Expr::from(certain <= takers.len())];
        for takers in takers.into_values() {
            control.check()?;
            let mut taken = Vec::new();
            for same in takers.chunk_by(|a, b| a.0 == b.0) {
                let (guard, number) = items[same[0].0];
                let positions = same.iter().map(|&(_, position)| position).collect();
                let chosen = exprs.sole_var(number).map_or(Expr::TRUE, |var| exprs.is_in(var, positions));
                taken.push(exprs.and([guard, chosen]));
            }
            let count = exprs.count(taken);
            bounds.push(exprs.within(count, least, 1));
        }
        replacements.insert(truth, bounds);
    }
    Ok(Cow::Owned(replace_conjuncts(model, exprs, replacements)))
}

/// For each value, the items that can take it and the position in their variable's domain at which they do.
fn takers(exprs: &Exprs, items: &[(Expr, Expr)]) -> Option<BTreeMap<i64, Vec<(usize, u32)>>> {
    let size = |number: Expr| match exprs.sole_var(number) {
        Some(var) => Some(exprs.domain_size(var)),
        None => exprs.as_const(number).map(|_| 1),
    };
    if items.iter().map(|&(_, number)| size(number).map(u64::from)).sum::<Option<u64>>()? > MOST_SPELLED_OUT {
        return None;
    }
    let mut takers = BTreeMap::<i64, Vec<_>>::new();
    for (item, &(_, number)) in items.iter().enumerate() {
        for position in 0..size(number)? {
            takers.entry(exprs.value_when(&exprs[number], position)).or_default().push((item, position));
        }
    }
    Some(takers)
}

/// The model with some of its conjuncts replaced by others, which keep their origin.
fn replace_conjuncts(model: &Model, exprs: Exprs, mut replacements: BTreeMap<Expr, Vec<Expr>>) -> Model {
    let mut constraints = Vec::with_capacity(model.constraints.len());
    for constraint in &model.constraints {
        let parts = model.exprs.conjuncts([constraint.holds]);
        if !parts.iter().any(|part| replacements.contains_key(part)) {
            constraints.push(constraint.clone());
            continue;
        }
        let parts = parts.into_iter().flat_map(|part| replacements.get_mut(&part).map_or(vec![part], std::mem::take));
        let parts = parts.filter(|&holds| holds != Expr::TRUE);
        constraints.extend(parts.map(|holds| Constraint { holds, origin: constraint.origin.clone() }));
    }
    Model {
        exprs,
        constraints,
        title: model.title.clone(),
        grid: model.grid.clone(),
        variables: model.variables.clone(),
        families: model.families.clone(),
        pieces: model.pieces.clone(),
        dynamics: model.dynamics.clone(),
        query: model.query.clone(),
        query_span: model.query_span.clone(),
        strategy: model.strategy.clone(),
        drawing: model.drawing.clone(),
    }
}
