//! Connection, loops and paths.

use itertools::Itertools;

use super::Args;
use crate::compile::eval::{Compiler, Escape, Eval, Val, Wiring};
use crate::diagnostic::Span;
use crate::model::{Expr, Shape, Value};

fn has_shape(compiler: &mut Compiler, wiring: &Wiring, shape: Shape) -> Eval {
    let truth = compiler.exprs.shape(wiring.node, shape);
    Ok(compiler.truth_val(truth))
}

/// The number of a point, if some pair may end there.
fn number_of(compiler: &mut Compiler, wiring: &Wiring, point: &Value, span: &Span) -> Eval<Option<u32>> {
    if *point == Value::None {
        return Err(Escape::expected("a point", &Val::NONE, span));
    }
    let number = wiring.numbers.get(point).copied();
    if let (None, Some(other)) = (number, wiring.points.first()) {
        compiler.equal(&point.clone().into(), &other.clone().into(), span)?;
    }
    Ok(number)
}

pub fn connected(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = match args.vals {
        [points, pairs] => compiler.wire_points([points, pairs], [args.span_of(0), args.span_of(1)])?,
        _ => {
            let cells = compiler.set(&args.vals[0], args.span_of(0))?;
            compiler.wire_cells(&cells, args.span_of(0))?
        }
    };
    has_shape(compiler, &wiring, Shape::Connected)
}

pub fn region(compiler: &mut Compiler, args: &Args) -> Eval {
    let cells = compiler.set(&args.vals[1], args.span_of(1))?;
    let wiring = compiler.wire_cells(&cells, args.span_of(1))?;
    compiler.lift(&args.vals[0], args.span_of(0), &mut |compiler, seed| {
        if let Some(region) = compiler.cached(cells.regions.borrow().get(seed).filter(|_| compiler.run.is_none())) {
            return Ok(region);
        }
        let mut entries = Vec::new();
        if let Some(from) = number_of(compiler, &wiring, seed, args.span_of(0))? {
            let at_most = wiring.graph.draw(|truth| truth != Expr::FALSE);
            let is_constant = wiring.graph.points.iter().all(|&point| point <= Expr::TRUE);
            for (point, to) in wiring.points.iter().zip(0..).filter(|&(_, to)| at_most.has(Shape::Reach(from, to))) {
                compiler.spend(1, args.span)?;
                let reached = match to == from || is_constant {
                    true => wiring.graph.points[to as usize],
                    false => compiler.exprs.shape(wiring.node, Shape::Reach(from, to)),
                };
                entries.push((reached, point.clone().into()));
            }
        }
        let region = compiler.list_val(entries);
        if compiler.run.is_none() {
            cells.regions.borrow_mut().insert(seed.clone(), region.clone());
        }
        Ok(region)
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

/// Pairs with no loop make a path if one ends at each end, and none or two at every other point.
fn path_between_unknowns(compiler: &mut Compiler, wiring: &Wiring, args: &Args) -> Eval {
    let mut points = wiring.points.clone();
    for at in [1, 2] {
        compiler.lift(&args.vals[at], args.span_of(at), &mut |compiler, end| {
            points.extend(number_of(compiler, wiring, end, args.span_of(at))?.is_none().then(|| end.clone()));
            Ok(Val::NONE)
        })?;
    }
    let mut truths = vec![compiler.exprs.shape(wiring.node, Shape::Acyclic)];
    for (number, point) in points.into_iter().unique().enumerate() {
        let degree = compiler.exprs.count(wiring.incident.get(number).into_iter().flatten().copied());
        let [unused, ends_here, passes] = [0, 1, 2].map(|count| compiler.exprs.within(degree, count, count));
        let point = point.into();
        let (is_a, is_b) =
            (compiler.equal(&args.vals[1], &point, args.span)?, compiler.equal(&args.vals[2], &point, args.span)?);
        let (is_no_end, has_even_degree) = (compiler.exprs.iff(is_a, is_b), compiler.exprs.or([unused, passes]));
        truths.push(compiler.exprs.if_else(is_no_end, has_even_degree, ends_here));
    }
    let truth = compiler.exprs.and(truths);
    Ok(compiler.truth_val(truth))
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
