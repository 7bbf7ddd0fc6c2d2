//! What the passes share. Each keeps the variables and the solutions, and copies the model only if
//! it changes it.

use std::collections::BTreeMap;

use ahash::AHashMap;

use crate::control::{Control, Stop};
use crate::model::{Constraint, Expr, Exprs, Model};

/// All that the rules and the query are made of, operands first.
pub fn expressions(model: &Model) -> Vec<Expr> {
    model.exprs.reachable(model.constraints.iter().map(|rule| rule.holds).chain(model.query.exprs()))
}

/// Puts `rewrite`'s answer, if it has one, in place of each expression, whose operands it has had already.
/// It changes nothing if that could overflow.
pub fn bottom_up(
    model: &mut Model,
    control: &Control,
    mut rewrite: impl FnMut(&mut Exprs, Expr) -> Option<Expr>,
) -> Result<(), Stop> {
    let mut images = AHashMap::new();
    for expr in expressions(model) {
        control.check()?;
        let rebuilt = model.exprs.substitute(expr, &mut images, &mut |_, _| None);
        images.extend(rewrite(&mut model.exprs, rebuilt).map(|image| (expr, image)));
    }
    if !model.exprs.take_overflow() {
        let rules = model.constraints.iter_mut().map(|rule| &mut rule.holds);
        rules.chain(model.query.exprs_mut()).for_each(|root| *root = images[root]);
    }
    Ok(())
}

/// Replaces some of the conjuncts by others, which keep their origin.
pub fn replace_conjuncts(model: &mut Model, mut replacements: BTreeMap<Expr, Vec<Expr>>) {
    for constraint in std::mem::take(&mut model.constraints) {
        let parts = model.exprs.conjuncts([constraint.holds]);
        if !parts.iter().any(|part| replacements.contains_key(part)) {
            model.constraints.push(constraint);
            continue;
        }
        let parts = parts.into_iter().flat_map(|part| replacements.get_mut(&part).map_or(vec![part], std::mem::take));
        let parts = parts.filter(|&holds| holds != Expr::TRUE);
        model.constraints.extend(parts.map(|holds| Constraint { holds, origin: constraint.origin.clone() }));
    }
}
