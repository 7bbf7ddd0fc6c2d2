//! Functions of the order of a list.

use itertools::Itertools;

use super::Args;
use super::lists::converted;
use crate::compile::eval::{Case, Compiler, Escape, Eval, Val};
use crate::diagnostic::Span;
use crate::model::{Expr, Value};

pub fn runs(compiler: &mut Compiler, args: &Args) -> Eval {
    let truths = converted(compiler, args, Compiler::truth)?;
    if truths.iter().any(|&(present, _)| present != Expr::TRUE) {
        let stretches = compiler.stretches(&truths, args.span)?;
        return Ok(compiler.list_val(stretches));
    }
    let truths = truths.into_iter().map(|(_, truth)| truth);
    if !args.vals[0].is_known() {
        return Ok(Val::Runs(truths.collect()));
    }
    let stretches = truths.dedup_with_count().filter(|&(_, truth)| truth == Expr::TRUE);
    Ok(Value::list(stretches.map(|(length, _)| Value::Int(length as i64))).into())
}

pub fn cyclic_runs(compiler: &mut Compiler, args: &Args) -> Eval {
    let truths = converted(compiler, args, Compiler::truth)?;
    let mut stretches = compiler.stretches(&truths, args.span)?;
    let Some((ends_open, last)) = stretches.pop() else { return Ok(Val::list(Vec::new())) };
    let (last, unbroken) = (compiler.number(&last, args.span)?, unbroken(compiler, &truths, args.span)?);
    // A stretch stands where it is broken, so the one that began the list is the one that is broken first.
    let mut begins_open = Vec::new();
    for ((is_broken, length), &is_first) in stretches.iter_mut().zip(&unbroken) {
        let (own, met) = (compiler.number(length, args.span)?, compiler.exprs.if_else(is_first, last, Expr::FALSE));
        let joined = compiler.exprs.sum([(1, own), (1, met)], 0);
        *length = compiler.number_val(joined);
        begins_open.push(compiler.exprs.and([*is_broken, is_first]));
    }
    let meets_the_first = compiler.exprs.or(begins_open);
    let stands_alone = compiler.exprs.not(meets_the_first);
    stretches.push((compiler.exprs.and([ends_open, stands_alone]), compiler.number_val(last)));
    Ok(compiler.list_val(stretches))
}

/// Whether all that are present are true: before each of the truths, and then after the last.
fn unbroken(compiler: &mut Compiler, truths: &[Case<Expr>], span: &Span) -> Eval<Vec<Expr>> {
    let mut so_far = vec![Expr::TRUE];
    for (at, &(present, truth)) in truths.iter().enumerate() {
        compiler.spend(1, span)?;
        let goes_on = compiler.exprs.implies(present, truth);
        so_far.push(compiler.exprs.and([so_far[at], goes_on]));
    }
    Ok(so_far)
}

/// How many are true before the first false one, and whether none is false.
fn count_leading(compiler: &mut Compiler, truths: &[Case<Expr>], span: &Span) -> Eval<(Expr, Expr)> {
    let unbroken = unbroken(compiler, truths, span)?;
    let counted = truths.iter().zip(&unbroken[1..]).map(|(&(present, _), &all)| compiler.exprs.and([present, all]));
    let counted = counted.collect_vec();
    Ok((compiler.exprs.count(counted), unbroken[truths.len()]))
}

pub fn leading(compiler: &mut Compiler, args: &Args) -> Eval {
    let truths = converted(compiler, args, Compiler::truth)?;
    let (count, _) = count_leading(compiler, &truths, args.span)?;
    Ok(compiler.number_val(count))
}

pub(super) fn leading_of<'a>(compiler: &mut Compiler, truths: impl Iterator<Item = &'a Expr>, span: &Span) -> Eval {
    let (count, _) = count_leading(compiler, &truths.map(|&truth| (Expr::TRUE, truth)).collect_vec(), span)?;
    Ok(compiler.number_val(count))
}

pub fn index_of(compiler: &mut Compiler, args: &Args) -> Eval {
    let (list, wanted) = (compiler.list(&args.vals[0], args.span_of(0))?, &args.vals[1]);
    let is_found = compiler.contains(&args.vals[0], wanted, [args.span_of(0), args.span])?;
    if is_found == Expr::FALSE {
        let missing = Escape::undefined("this is not in the list", args.span_of(1), "so it has no index");
        let missing = missing.hint("test it first, as in `if x in xs then index_of(xs, x) else 0`");
        return Err(if args.vals.iter().all(Val::is_known) { missing } else { missing.here() });
    }
    let mut misses = Vec::new();
    for (present, entry) in &list.entries {
        let same = if entry.compares_with(wanted) { compiler.equal(entry, wanted, args.span)? } else { Expr::FALSE };
        misses.push((*present, compiler.exprs.not(same)));
    }
    let (before, all_miss) = count_leading(compiler, &misses, args.span)?;
    let (is_found, index) = (compiler.exprs.not(all_miss), compiler.exprs.sum([(1, before)], 1));
    compiler.need(is_found);
    Ok(compiler.number_val(index))
}

/// Unknown numbers go through a sorting network, in which those that are absent come last.
pub fn sort(compiler: &mut Compiler, args: &Args) -> Eval {
    let cases = converted(compiler, args, Compiler::number)?;
    let most = cases.iter().map(|&(_, number)| compiler.exprs.bounds(number).max).max().unwrap_or(0);
    let (most, size) = (compiler.exprs.constant(most), compiler.exprs.count(cases.iter().map(|case| case.0)));
    let mut numbers =
        cases.iter().map(|&(present, number)| compiler.exprs.if_else(present, number, most)).collect_vec();
    if numbers.iter().all(|&number| compiler.exprs.as_const(number).is_some()) {
        numbers.sort_by_key(|&number| compiler.exprs.as_const(number));
    } else {
        for (low, high) in merge_exchange(numbers.len()) {
            compiler.spend(1, args.span)?;
            let pair = vec![numbers[low], numbers[high]];
            (numbers[low], numbers[high]) = (compiler.exprs.min(pair.clone()), compiler.exprs.max(pair));
        }
    }
    let entry = |(place, number)| (compiler.exprs.within(size, place, i64::MAX), compiler.number_val(number));
    let entries = (1..).zip(numbers).map(entry).collect();
    Ok(compiler.list_val(entries))
}

/// The comparators of Batcher's odd-even merge sort ("Sorting Networks and Their Applications", 1968).
fn merge_exchange(count: usize) -> impl Iterator<Item = (usize, usize)> {
    let levels = count.next_power_of_two().ilog2();
    let rounds = (0..levels).flat_map(|level| (0..=level).rev().map(move |step| (1 << level, 1 << step)));
    rounds.flat_map(move |(half, gap): (usize, usize)| {
        let is_compared = move |&low: &usize| {
            low >= gap % half && (low - gap % half) / gap % 2 == 0 && low / (2 * half) == (low + gap) / (2 * half)
        };
        (0..count.saturating_sub(gap)).filter(is_compared).map(move |low| (low, low + gap))
    })
}

#[cfg(test)]
mod tests {
    /// A network that sorts all lists of 0 and 1 sorts every list.
    #[test]
    fn the_network_sorts() {
        for (count, bits) in (0..12).flat_map(|count| (0..1u32 << count).map(move |bits| (count, bits))) {
            let mut list: Vec<u32> = (0..count).map(|at| bits >> at & 1).collect();
            for (low, high) in super::merge_exchange(count) {
                (list[low], list[high]) = (list[low].min(list[high]), list[low].max(list[high]));
            }
            assert!(list.is_sorted(), "{bits:b}");
        }
    }
}
