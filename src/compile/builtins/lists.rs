//! Functions of lists.

use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;

use super::{Args, sequences};
use crate::compile::eval::{Case, Compiler, Escape, Eval, List, Sort, Val, overflow};
use crate::diagnostic::Span;
use crate::model::{Expr, Value};
use crate::syntax::ast::ExprKind;

/// The one argument as a list, or several arguments as one.
pub(super) fn list(compiler: &mut Compiler, args: &Args) -> Eval<Rc<List>> {
    let list = match args.vals {
        [only] => compiler.list(only, args.span_of(0))?,
        several => List::of(several.iter().map(|val| (Expr::TRUE, val.clone())).collect()),
    };
    compiler.spend(list.entries.len(), args.span)?;
    Ok(list)
}

/// Each entry as a number or a truth. One that is neither is undefined only where it is present.
pub(super) fn converted<'p>(
    compiler: &mut Compiler<'p>,
    args: &Args,
    convert: fn(&mut Compiler<'p>, &Val, &Span) -> Eval<Expr>,
) -> Eval<Vec<Case<Expr>>> {
    let span = match &args.exprs[0].kind {
        _ if args.exprs.len() > 1 => args.span,
        ExprKind::Comprehension(item, _) => &item.span,
        _ => args.span_of(0),
    };
    let mut cases = Vec::new();
    for (present, entry) in &list(compiler, args)?.entries {
        let expr = match *present {
            Expr::TRUE => Some(convert(compiler, entry, span)?),
            present => compiler.guarded(present, |compiler| convert(compiler, entry, span))?,
        };
        cases.extend(expr.map(|expr| (*present, expr)));
    }
    Ok(cases)
}

fn of_nothing(args: &Args) -> Escape {
    let undefined = Escape::undefined(format!("`{}` has no value", args.span.text()), args.span_of(0), "this is empty");
    if args.vals[0].is_known() { undefined } else { undefined.here() }
}

pub fn size(compiler: &mut Compiler, args: &Args) -> Eval {
    let size = match &args.vals[0] {
        Val::Known(value) => return Ok(Val::int(compiler.items(value, args.span_of(0))?.len() as i64)),
        Val::Family(family, _) => return Ok(Val::int(compiler.variables.families[*family].indices.len() as i64)),
        Val::Kind(classes) if let Some(count) = compiler.pieces.fixed_count(classes.clone()) => {
            return Ok(Val::int(count as i64));
        }
        Val::List(list) if list.is_certain => return Ok(Val::int(list.entries.len() as i64)),
        Val::Part(part) => compiler.size_of(part),
        Val::Choice(choice) => {
            let of_case = &mut |compiler: &mut Compiler, case: &Val| {
                size(compiler, &Args { vals: std::slice::from_ref(case), ..*args })
            };
            return compiler.distribute(choice, args.span_of(0), of_case);
        }
        _ => {
            let list = list(compiler, args)?;
            if list.is_certain {
                return Ok(Val::int(list.entries.len() as i64));
            }
            compiler.exprs.count(list.entries.iter().map(|(present, _)| *present))
        }
    };
    Ok(compiler.number_val(size))
}

fn foremost<'a>(compiler: &mut Compiler, args: &Args, entries: impl Iterator<Item = &'a Case>) -> Eval {
    let (mut cases, mut none_yet) = (Vec::new(), Expr::TRUE);
    for (present, entry) in entries {
        if *present == Expr::TRUE && cases.is_empty() {
            return Ok(entry.clone());
        }
        compiler.spend(1 + cases.len() / 16, args.span)?;
        cases.push((compiler.exprs.and([none_yet, *present]), entry.clone()));
        let absent = compiler.exprs.not(*present);
        none_yet = compiler.exprs.and([none_yet, absent]);
    }
    let cases = compiler.possible(cases);
    if cases.is_empty() {
        return Err(of_nothing(args));
    }
    let has_one = compiler.exprs.not(none_yet);
    compiler.need(has_one);
    compiler.merge(cases, args.span)
}

pub fn first(compiler: &mut Compiler, args: &Args) -> Eval {
    if let Val::Part(part) = &args.vals[0]
        && let Some(first) = part.known_first()
    {
        return Ok(first.into());
    }
    if let Val::Runs(truths) = &args.vals[0]
        && truths.first() == Some(&Expr::TRUE)
    {
        return sequences::leading_of(compiler, truths.iter(), args.span);
    }
    let list = compiler.list(&args.vals[0], args.span_of(0))?;
    foremost(compiler, args, list.entries.iter())
}

pub fn last(compiler: &mut Compiler, args: &Args) -> Eval {
    if let Val::Runs(truths) = &args.vals[0]
        && truths.last() == Some(&Expr::TRUE)
    {
        return sequences::leading_of(compiler, truths.iter().rev(), args.span);
    }
    let list = compiler.list(&args.vals[0], args.span_of(0))?;
    foremost(compiler, args, list.entries.iter().rev())
}

pub fn reverse(compiler: &mut Compiler, args: &Args) -> Eval {
    let entries = list(compiler, args)?.entries.iter().rev().cloned().collect();
    Ok(compiler.list_val(entries))
}

pub fn count(compiler: &mut Compiler, args: &Args) -> Eval {
    let hint = |escape: Escape| escape.hint("`count` counts truths; `size` counts items, and `sum` adds numbers");
    let truths = converted(compiler, args, Compiler::truth);
    let truths = truths.map_err(|escape| if escape.is_wrong_type() { hint(escape) } else { escape })?;
    let hits = truths.into_iter().map(|(present, truth)| compiler.exprs.and([present, truth])).collect_vec();
    let count = compiler.exprs.count(hits);
    Ok(compiler.number_val(count))
}

pub fn sum(compiler: &mut Compiler, args: &Args) -> Eval {
    let numbers = converted(compiler, args, Compiler::number)?;
    let term = |(present, number)| match compiler.exprs.as_const(number) {
        Some(constant) => (constant, present),
        None => (1, compiler.exprs.if_else(present, number, Expr::FALSE)),
    };
    let terms = numbers.into_iter().map(term).collect_vec();
    let sum = compiler.exprs.sum(terms, 0);
    Ok(compiler.number_val(sum))
}

/// The numbers of a `product`, with 1 for those that are absent.
pub fn factors(compiler: &mut Compiler, args: &Args) -> Eval<Vec<Expr>> {
    let numbers = converted(compiler, args, Compiler::number)?;
    Ok(numbers.into_iter().map(|(present, number)| compiler.exprs.if_else(present, number, Expr::TRUE)).collect())
}

pub fn product(compiler: &mut Compiler, args: &Args) -> Eval {
    let factors = factors(compiler, args)?;
    let (constants, unknowns): (Vec<_>, Vec<_>) =
        factors.iter().partition(|&&it| compiler.exprs.as_const(it).is_some());
    let mut constants = constants.into_iter().filter_map(|it| compiler.exprs.as_const(it)).sorted_by_key(|it| *it != 0);
    // With any 0 in front, a product that has left 64 bits never comes back.
    let constant = constants.try_fold(BigInt::from(1), |all, next| Some(all * next).filter(|all| all.bits() <= 64));
    let too_large = || overflow(args.span).hint("only in `total product(...)` and `mean product(...)` has it any size");
    let constant = compiler.exprs.constant(constant.and_then(|all| all.try_into().ok()).ok_or_else(too_large)?);
    let product = unknowns.into_iter().fold(constant, |all, next| compiler.exprs.mul(all, next));
    if compiler.exprs.take_overflow() { Err(too_large()) } else { Ok(compiler.number_val(product)) }
}

pub fn min(compiler: &mut Compiler, args: &Args) -> Eval {
    extreme(compiler, args, true)
}

pub fn max(compiler: &mut Compiler, args: &Args) -> Eval {
    extreme(compiler, args, false)
}

fn extreme(compiler: &mut Compiler, args: &Args, is_least: bool) -> Eval {
    let numbers = converted(compiler, args, Compiler::number)?;
    let bounds = numbers.iter().map(|&(_, number)| compiler.exprs.bounds(number));
    let harmless = if is_least { bounds.map(|bounds| bounds.max).max() } else { bounds.map(|bounds| bounds.min).min() };
    let harmless = compiler.exprs.constant(harmless.ok_or_else(|| of_nothing(args))?);
    let has_one = compiler.exprs.or(numbers.iter().map(|&(present, _)| present));
    compiler.need(has_one);
    let numbers =
        numbers.into_iter().map(|(present, number)| compiler.exprs.if_else(present, number, harmless)).collect();
    let extreme = if is_least { compiler.exprs.min(numbers) } else { compiler.exprs.max(numbers) };
    Ok(compiler.number_val(extreme))
}

pub fn abs(compiler: &mut Compiler, args: &Args) -> Eval {
    let number = compiler.number(&args.vals[0], args.span_of(0))?;
    let abs = compiler.exprs.abs(number);
    Ok(compiler.number_val(abs))
}

pub fn symbols(_: &mut Compiler, args: &Args) -> Eval {
    use unicode_segmentation::UnicodeSegmentation;
    let text = match args.vals[0].as_known() {
        Some(value) if matches!(Sort::of(value), Sort::Text | Sort::Number) => value.to_string(),
        _ => return Err(args.expected(0, "text or a number")),
    };
    let mut symbols = Vec::new();
    let is_digit = |symbol: &&str| symbol.bytes().all(|byte| byte.is_ascii_digit());
    for (are_digits, mut chunk) in &text.graphemes(true).chunk_by(is_digit) {
        if are_digits {
            symbols.push(Value::Int(chunk.join("").parse().map_err(|_| overflow(args.span))?));
        } else {
            symbols.extend(chunk.filter(|symbol| !symbol.trim().is_empty()).map(Value::text));
        }
    }
    Ok(Value::list(symbols).into())
}

pub fn join(compiler: &mut Compiler, args: &Args) -> Eval {
    let is_symbol = |item: &Value| matches!(Sort::of(item), Sort::Text | Sort::Number);
    let items = match args.vals[0].as_known() {
        Some(Value::List(items)) if items.iter().all(is_symbol) => items,
        _ => return Err(args.expected(0, "a list of numbers and texts")),
    };
    let mut text = String::new();
    for item in items.iter() {
        let before = text.len();
        if let Value::Text(own) = item {
            text += own
        } else {
            text += &item.to_string()
        }
        compiler.spend(text.len() - before, args.span)?;
    }
    Ok(Value::text(&text).into())
}
