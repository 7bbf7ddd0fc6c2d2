//! Functions of lists.

use std::ops::ControlFlow;
use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use num_bigint::BigInt;

use super::{Args, sequences};
use crate::compile::eval::{Case, Compiler, Escape, Eval, GO_ON, List, Sort, Total, Val, overflow};
use crate::diagnostic::Span;
use crate::model::{Expr, Value};
use crate::syntax::ast::{self, ExprKind};

/// The one argument as a list, or several arguments as one.
fn list(compiler: &mut Compiler, args: &Args) -> Eval<Rc<List>> {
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

pub fn all(compiler: &mut Compiler, args: &Args) -> Eval {
    Hunt::run(compiler, &args.exprs[0], false)
}

pub fn any(compiler: &mut Compiler, args: &Args) -> Eval {
    Hunt::run(compiler, &args.exprs[0], true)
}

/// Goes through a list for an item with the truth that settles `all` or `any`.
struct Hunt {
    sought: bool,
    /// For each item so far, that it is not the one.
    misses: Vec<Expr>,
    is_known: bool,
    /// The needs from here on arose since the last item.
    mark: usize,
}

impl Hunt {
    fn run(compiler: &mut Compiler, list: &ast::ExprTree, sought: bool) -> Eval {
        if let Some(truth) = compiler.total_over_part(if sought { Total::Any } else { Total::All }, list) {
            return Ok(truth);
        }
        if let ExprKind::Comprehension(item, clauses) = &list.kind
            && let Some(truth) =
                compiler.in_any_order(clauses, item, |compiler| Self::in_order(compiler, list, sought))?
        {
            return Ok(compiler.dependent(truth));
        }
        Self::in_order(compiler, list, sought)
    }

    fn in_order(compiler: &mut Compiler, list: &ast::ExprTree, sought: bool) -> Eval {
        let mut hunt = Hunt { sought, misses: Vec::new(), is_known: true, mark: compiler.needs.len() };
        match hunt.walk(compiler, list) {
            Err(escape) if compiler.is_recoverable(&escape) && !hunt.is_known => compiler.need(Expr::FALSE),
            other => _ = other?,
        }
        hunt.excuse_needs(compiler);
        let all_miss = compiler.exprs.and(hunt.misses);
        let truth = compiler.exprs.iff(all_miss, (!sought).into());
        Ok(if hunt.is_known { Val::bool(truth == Expr::TRUE) } else { compiler.truth_val(truth) })
    }

    fn walk(&mut self, compiler: &mut Compiler, list: &ast::ExprTree) -> Eval<ControlFlow<()>> {
        match &list.kind {
            ExprKind::Comprehension(item, clauses) => {
                return compiler.each(clauses, None, &mut |compiler, reached| {
                    let truth = compiler.condition(item)?;
                    self.visit(compiler, reached, &truth, &item.span)
                });
            }
            ExprKind::List(items) => {
                for item in items {
                    let truth = compiler.condition(item)?;
                    if self.visit(compiler, None, &truth, &item.span)?.is_break() {
                        break;
                    }
                }
            }
            _ => {
                let val = compiler.eval(list)?;
                for (present, entry) in &compiler.list(&val, &list.span)?.entries {
                    let reached = Some(*present).filter(|_| !val.is_known());
                    let visit = |compiler: &mut Compiler| self.visit(compiler, reached, entry, &list.span);
                    if compiler.guarded(*present, visit)?.is_some_and(|flow| flow.is_break()) {
                        break;
                    }
                }
            }
        }
        GO_ON
    }

    fn visit(
        &mut self,
        compiler: &mut Compiler,
        reached: Option<Expr>,
        item: &Val,
        span: &Span,
    ) -> Eval<ControlFlow<()>> {
        compiler.spend(1, span)?;
        let truth = compiler.truth(item, span)?;
        self.excuse_needs(compiler);
        let is_other = compiler.exprs.iff(truth, (!self.sought).into());
        let miss = compiler.exprs.implies(reached.unwrap_or(Expr::TRUE), is_other);
        self.misses.extend(Some(miss).filter(|&miss| miss != Expr::TRUE));
        let is_known = reached.is_none() && item.is_known();
        self.is_known &= is_known;
        Ok(if is_known && miss == Expr::FALSE { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// What comes after the item sought need not be defined.
    fn excuse_needs(&mut self, compiler: &mut Compiler) {
        if compiler.needs.len() > self.mark {
            let (needs, still_looking) =
                (compiler.take_needs(self.mark), compiler.exprs.and(self.misses.iter().copied()));
            let excused = compiler.exprs.implies(still_looking, needs);
            compiler.needs.push(excused);
            self.mark = compiler.needs.len();
        }
    }
}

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
