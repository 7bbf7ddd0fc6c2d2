//! Connection, regions, loops and paths.

use std::rc::Rc;

use super::{Args, distinct};
use crate::compile::eval::{Case, Compiler, Escape, Eval, PartOrder, Val, Wiring};
use crate::diagnostic::Span;
use crate::model::{Expr, Shape, Value};

pub(super) fn has_shape(compiler: &mut Compiler, wiring: &Wiring, shape: Shape) -> Eval {
    let truth = compiler.exprs.shape(wiring.node, shape);
    Ok(compiler.truth_val(truth))
}

/// The number of a point, if some pair may end there.
pub(super) fn number_of(compiler: &mut Compiler, wiring: &Wiring, point: &Value, span: &Span) -> Eval<Option<u32>> {
    if *point == Value::None {
        return Err(Escape::expected("a point", &Val::NONE, span));
    }
    let number = wiring.numbers.get(point).copied();
    if let (None, Some(other)) = (number, wiring.points.first()) {
        compiler.equal(&point.clone().into(), &other.clone().into(), span)?;
    }
    Ok(number)
}

/// The graph of the arguments from `first` on: cells, or points and pairs.
fn wire_from(compiler: &mut Compiler, args: &Args, first: usize, with_pairs: &str) -> Eval<Rc<Wiring>> {
    match &args.vals[first..] {
        [points, pairs] => compiler.wire_points([points, pairs], [args.span_of(first), args.span_of(first + 1)]),
        cells => compiler.wire_cells(&cells[0], args.span_of(first), with_pairs),
    }
}

pub fn connected(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = wire_from(compiler, args, 0, "connected(POINTS, PAIRS)")?;
    has_shape(compiler, &wiring, Shape::Connected)
}

pub fn parts(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = wire_from(compiler, args, 0, "parts(POINTS, PAIRS)")?;
    compiler.parts(&wiring, args.span)
}

pub fn region(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = wire_from(compiler, args, 1, "region(p, POINTS, PAIRS)")?;
    let order = if args.vals.len() == 2 { PartOrder::Reading } else { PartOrder::Listed };
    compiler.lift(&args.vals[0], args.span_of(0), &mut |compiler, seed| match number_of(
        compiler,
        &wiring,
        seed,
        args.span_of(0),
    )? {
        Some(seed) => compiler.part_of(&wiring, seed, order, args.span),
        None => Ok(compiler.list_val(Vec::new())),
    })
}

pub fn is_loop(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = compiler.wire_pairs(&args.vals[0], args.span_of(0))?;
    has_shape(compiler, &wiring, Shape::Loop)
}

pub fn acyclic(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = compiler.wire_pairs(&args.vals[0], args.span_of(0))?;
    has_shape(compiler, &wiring, Shape::Acyclic)
}

pub fn path(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = compiler.wire_pairs(&args.vals[0], args.span_of(0))?;
    let (Val::Known(a), Val::Known(b)) = (&args.vals[1], &args.vals[2]) else {
        return path_between_unknowns(compiler, &wiring, args);
    };
    let ends = (number_of(compiler, &wiring, a, args.span_of(1))?, number_of(compiler, &wiring, b, args.span_of(2))?);
    let truth = match ends {
        _ if a == b => {
            let any = compiler.exprs.or(wiring.graph.edges.iter().map(|edge| edge.present));
            compiler.exprs.not(any)
        }
        (Some(a), Some(b)) => compiler.exprs.shape(wiring.node, Shape::Path(a, b)),
        _ => Expr::FALSE,
    };
    Ok(compiler.truth_val(truth))
}

/// The wiring's points, and then the others that one of `ends` can be. For each, which of `ends` can be it, and when.
pub(super) fn ends_at(
    compiler: &mut Compiler,
    wiring: &Wiring,
    ends: &[(&Val, &Span)],
) -> Eval<Vec<Vec<(usize, Expr)>>> {
    let (mut found, mut others) = (vec![Vec::new(); wiring.points.len()], Vec::<Value>::new());
    for (which, &(end, span)) in ends.iter().enumerate() {
        compiler.lift(end, span, &mut |compiler, point| {
            let number = number_of(compiler, wiring, point, span)?.map(|number| number as usize);
            if number.is_none() && !others.contains(point) {
                others.push(point.clone());
                found.push(Vec::new());
            }
            let number =
                number.unwrap_or_else(|| wiring.points.len() + others.iter().take_while(|it| *it != point).count());
            found[number].push((which, compiler.equal(end, &point.clone().into(), span)?));
            Ok(Val::NONE)
        })?;
    }
    Ok(found)
}

/// Pairs with no loop make a path if one ends at each end, and none or two at every other point.
fn path_between_unknowns(compiler: &mut Compiler, wiring: &Wiring, args: &Args) -> Eval {
    let ends = ends_at(compiler, wiring, &[1, 2].map(|at| (&args.vals[at], args.span_of(at))))?;
    let mut truths = vec![compiler.exprs.shape(wiring.node, Shape::Acyclic)];
    for (point, ends) in ends.into_iter().enumerate() {
        let is_no_end = ends.into_iter().fold(Expr::TRUE, |is_even, (_, is_here)| {
            let is_elsewhere = compiler.exprs.not(is_here);
            compiler.exprs.iff(is_even, is_elsewhere)
        });
        let is_end = compiler.exprs.not(is_no_end);
        truths.push(compiler.exprs.has_line_degree(wiring.incident.get(point).map_or(&[], Vec::as_slice), is_end));
    }
    let truth = compiler.exprs.and(truths);
    Ok(compiler.truth_val(truth))
}

pub fn disjoint_paths(compiler: &mut Compiler, args: &Args) -> Eval {
    let (wiring, span) = (compiler.wire_pairs(&args.vals[0], args.span_of(0))?, args.span_of(1));
    let mut ends = Vec::new();
    for (present, pair) in &compiler.list(&args.vals[1], span)?.entries {
        let hint = |escape: Escape| escape.hint("give the two ends of each path, as in `[(a, b), (c, d)]`");
        let both = compiler.guarded(*present, |it| Ok([it.part(pair, 0, 2, span)?, it.part(pair, 1, 2, span)?]));
        let Some(both) = both.map_err(hint)? else { continue };
        let places = compiler.guarded(*present, |it| ends_at(it, &wiring, &both.each_ref().map(|end| (end, span))))?;
        ends.extend(places.map(|places| (*present, both, places)));
    }
    let all_differ = ends.iter().flat_map(|(present, both, _)| both.iter().map(|end| (*present, end.clone())));
    require_different(compiler, all_differ.collect(), args)?;

    let (mut truths, mut labels) = (Vec::new(), vec![Vec::new(); wiring.points.len()]);
    for (label, (present, _, places)) in (1..).zip(ends) {
        for (point, (_, is_here)) in places.into_iter().enumerate().flat_map(|(at, it)| std::iter::repeat(at).zip(it)) {
            let is_end = compiler.exprs.and([present, is_here]);
            match labels.get_mut(point) {
                Some(labels) => labels.push((label, is_end)),
                None => truths.push(compiler.exprs.not(is_end)),
            }
        }
    }
    truths.push(compiler.exprs.disjoint_paths(wiring.node, &labels));
    let truth = compiler.exprs.and(truths);
    Ok(compiler.truth_val(truth))
}

fn require_different(compiler: &mut Compiler, ends: Vec<Case>, args: &Args) -> Eval<()> {
    let (ends, exprs) = (Val::uncertain_list(ends), &args.exprs[1..]);
    let all_differ = distinct::distinct(compiler, &Args { exprs, vals: &[ends], span: args.span })?;
    let all_differ = compiler.truth(&all_differ, args.span)?;
    if all_differ == Expr::FALSE {
        let repeated =
            Escape::undefined("the ends of the paths must all differ", args.span_of(1), "a point is here twice");
        return Err(if args.vals[1].is_known() { repeated } else { repeated.here() });
    }
    compiler.need(all_differ);
    Ok(())
}

pub fn degree(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = compiler.wire_pairs(&args.vals[0], args.span_of(0))?;
    compiler.lift(&args.vals[1], args.span_of(1), &mut |compiler, point| {
        let number = number_of(compiler, &wiring, point, args.span_of(1))?;
        let degree =
            compiler.exprs.count(number.into_iter().flat_map(|number| &wiring.incident[number as usize]).copied());
        Ok(compiler.number_val(degree))
    })
}
