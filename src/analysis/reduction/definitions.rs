//! Takes out the variables that only name a result, as `cost` does in `cost == sum(...)`, so that no engine spells out
//! their values. This is the substitution of column singletons (Andersen and Andersen, "Presolving in Linear
//! Programming", 1995).

use ahash::{AHashMap, AHashSet};
use itertools::Itertools;

use super::Reduced;
use crate::analysis::BoundedSum;
use crate::control::Control;
use crate::model::{Evaluator, Expr, Exprs, Model, Node, State, VarId};
use crate::technique::Threshold;

/// A variable with no more values than this costs little as it is.
const FEW_VALUES: Threshold<u32> = Threshold { usual: 32, lowered: 2 };

pub fn take_out(stated: &Model, control: &Control) -> Option<Reduced> {
    let equations = Some(equations(stated, control)).filter(|found| !found.is_empty())?;
    let (mut model, mut defined) = (stated.clone(), Vec::new());
    let (exprs, mut done) = (&mut model.exprs, AHashMap::new());
    for (equation, var) in equations {
        let BoundedSum { terms, min, .. } = BoundedSum::of(&stated.exprs, equation)?;
        let (own, others): (Vec<_>, Vec<_>) = terms.iter().partition(|it| exprs.sole_var(it.1) == Some(var));
        let (sign, size) = (own.first().map(|&(sign, _): &(i64, Expr)| sign)?, exprs.domain_size(var));
        let rest = exprs.sum(others, min.checked_neg()?);
        let position = exprs.sum([(-sign, rest)], 0);
        done.insert(equation, exprs.within(position, 0, i64::from(size) - 1));
        defined.push((var, position, size));
    }
    let positions: AHashMap<VarId, Expr> = defined.iter().map(|&(var, position, _)| (var, position)).collect();
    let replace = &mut |exprs: &mut Exprs, expr: Expr| match exprs[expr].clone() {
        Node::Var(var) => positions.get(&var).copied(),
        Node::In(var, values) => Some(exprs.is_among(*positions.get(&var)?, values)),
        _ => None,
    };
    model.constraints.iter_mut().for_each(|rule| rule.holds = exprs.substitute(rule.holds, &mut done, replace));
    model.query.exprs_mut().into_iter().for_each(|expr| *expr = exprs.substitute(*expr, &mut done, replace));
    if exprs.take_overflow() {
        return None;
    }
    defined.iter().for_each(|&(var, ..)| model.retire(var));
    let completion = move |model: &Model, mut state: State| {
        let mut evaluator = Evaluator::new(&model.exprs, &state);
        let positions = defined.iter().map(|&(_, position, _)| evaluator.value(position)).collect_vec();
        for (&(var, _, size), position) in defined.iter().zip(positions) {
            // Only the nearest miss of a search that failed can lie outside.
            state[var.index()] = position.clamp(0, i64::from(size) - 1) as u32;
        }
        state
    };
    Some(Reduced { model, completion: Some(Box::new(completion)) })
}

/// Equations of visible variables, each with one that it fixes and that no other rule ties to any other variable.
fn equations(model: &Model, control: &Control) -> Vec<(Expr, VarId)> {
    let exprs = &model.exprs;
    let is_wide = |var: VarId| exprs.domain_size(var) > control.threshold(FEW_VALUES);
    if !model.vars().any(is_wide) {
        return Vec::new();
    }
    let rules = model.conjuncts().into_iter().filter(|&rule| exprs.sole_var(rule).is_none()).collect_vec();
    let mut uses = AHashMap::<VarId, usize>::new();
    let parts = exprs.reachable(rules.iter().copied());
    let mut inner = AHashSet::new();
    for &part in parts.iter().filter(|&&part| exprs.sole_var(part).is_none()) {
        exprs[part].for_each_operand(|operand| match exprs.sole_var(operand) {
            Some(var) => *uses.entry(var).or_default() += 1,
            None => _ = inner.insert((operand, part)),
        });
    }
    let times_used = inner.into_iter().map(|(operand, _)| operand).counts();
    let defines = |&rule: &Expr| {
        let sum = BoundedSum::of(exprs, rule).filter(|sum| sum.min == sum.max)?;
        let own = sum.terms.iter().filter_map(|&(factor, term)| match exprs[term] {
            Node::Var(var) if matches!(factor, -1 | 1) && is_wide(var) && uses[&var] == 1 => Some(var),
            _ => None,
        });
        let var = own.max_by_key(|&var| exprs.domain_size(var))?;
        let is_alone = times_used[&sum.total] == 1 && !times_used.contains_key(&rule);
        let is_visible = |other: VarId| other == var || !model.variables[other.index()].hidden;
        (is_alone && exprs.support([rule]).into_iter().all(is_visible)).then_some((rule, var))
    };
    rules.iter().filter_map(defines).collect()
}
