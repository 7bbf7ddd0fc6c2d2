//! `distinct`, with a number for each value that it compares.

use indexmap::IndexSet;
use itertools::Itertools;

use super::Args;
use super::lists::list;
use crate::compile::eval::{Case, Compiler, Eval, Val};
use crate::diagnostic::Span;
use crate::model::{Expr, Value};

pub fn distinct(compiler: &mut Compiler, args: &Args) -> Eval {
    let list = list(compiler, args)?;
    let vals = list.entries.iter().map(|(_, entry)| entry.clone()).collect_vec();
    if let Some(first) = vals.iter().find(|val| !val.is_none())
        && let Some(other) = vals.iter().find(|val| !val.compares_with(first))
    {
        compiler.equal(first, other, args.span)?;
    }
    let truth = match codes(compiler, &vals, args.span)? {
        Some(codes) => compiler.exprs.distinct(list.entries.iter().map(|(present, _)| *present).zip(codes).collect()),
        None => {
            let mut clashes = Vec::new();
            for [(in_a, a), (in_b, b)] in list.entries.iter().array_combinations() {
                let same = compiler.equal(a, b, args.span)?;
                compiler.spend(1, args.span)?;
                clashes.push(compiler.exprs.and([*in_a, *in_b, same]));
            }
            let any_clash = compiler.exprs.or(clashes);
            compiler.exprs.not(any_clash)
        }
    };
    Ok(compiler.truth_val(truth))
}

/// Numbers that are equal exactly when the values are, where such numbers are cheap to find.
fn codes(compiler: &mut Compiler, vals: &[Val], span: &Span) -> Eval<Option<Vec<Expr>>> {
    if vals.iter().all(|val| matches!(val, Val::Number(_) | Val::Known(Value::Int(_)))) {
        return vals.iter().map(|val| compiler.number(val, span)).try_collect().map(Some);
    }
    if vals.iter().any(|val| matches!(val, Val::Tuple(_))) {
        return tuple_codes(compiler, vals, span);
    }
    let is_simple = |val: &Val| match val {
        Val::Choice(choice) => choice.is_spelled_out(),
        other => matches!(other, Val::Known(_) | Val::Number(_) | Val::Truth(_)),
    };
    if !vals.iter().all(is_simple) {
        return Ok(None);
    }
    let choices: Vec<_> = vals.iter().map(|val| compiler.spelled_out(val, span)).try_collect()?;
    let cases = choices.iter().flat_map(|choice| &choice.cases);
    let mut seen: IndexSet<&Value, ahash::RandomState> = cases.filter_map(|(_, case)| case.as_known()).collect();
    seen.sort();
    let mut codes = Vec::new();
    for choice in &choices {
        let coded =
            |(guard, case): &Case| Some((*guard, compiler.exprs.constant(seen.get_index_of(case.as_known()?)? as i64)));
        let cases = choice.cases.iter().filter_map(coded).collect_vec();
        codes.push(compiler.join_numbers(&cases, choice.index));
    }
    Ok(Some(codes))
}

/// Each part is one digit of the code.
fn tuple_codes(compiler: &mut Compiler, vals: &[Val], span: &Span) -> Eval<Option<Vec<Expr>>> {
    const MOST_CODES: u64 = 1 << 30;
    let tuples = vals.iter().map(Val::parts).collect_vec();
    let Ok(arity) = tuples.iter().map(Vec::len).all_equal_value() else { return Ok(None) };
    let (mut joined, mut range) = (vec![Expr::FALSE; vals.len()], 1_u64);
    for at in 0..arity {
        let parts = tuples.iter().map(|parts| parts[at].clone()).collect_vec();
        let Some(digits) = codes(compiler, &parts, span)? else { return Ok(None) };
        let bounds =
            digits.iter().map(|&digit| compiler.exprs.bounds(digit)).flat_map(|bounds| [bounds.min, bounds.max]);
        let Some((least, most)) = bounds.minmax().into_option() else { return Ok(None) };
        let base = most.abs_diff(least).saturating_add(1);
        range = range.saturating_mul(base);
        if range > MOST_CODES || least.unsigned_abs() > MOST_CODES {
            return Ok(None);
        }
        for (code, digit) in joined.iter_mut().zip(digits) {
            *code = compiler.exprs.sum([(base as i64, *code), (1, digit)], -least);
        }
    }
    Ok(Some(joined))
}
