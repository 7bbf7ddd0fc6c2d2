//! Pairs that are read from their first end to their second.

use super::Args;
use super::shapes::{ends_at, has_shape, number_of};
use crate::compile::eval::{Compiler, Eval, Val, Wiring};
use crate::model::{Directed, Expr, Shape, Value};

pub fn acyclic(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = compiler.wire_arrows(&args.vals[0], args.span_of(0))?;
    has_shape(compiler, &wiring, Shape::Directed(Directed::Acyclic))
}

pub fn is_loop(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = compiler.wire_arrows(&args.vals[0], args.span_of(0))?;
    has_shape(compiler, &wiring, Shape::Directed(Directed::Loop))
}

/// The shape between two points, or `if_same`; false if no arrow can touch one of them.
fn between(
    compiler: &mut Compiler,
    (wiring, args): (&Wiring, &Args),
    [a, b]: [&Value; 2],
    shape: fn(u32, u32) -> Directed,
    if_same: Expr,
) -> Eval {
    let ends = (number_of(compiler, wiring, a, args.span_of(1))?, number_of(compiler, wiring, b, args.span_of(2))?);
    match ends {
        (Some(a), Some(b)) if a != b => has_shape(compiler, wiring, Shape::Directed(shape(a, b))),
        _ => Ok(compiler.truth_val(if a == b { if_same } else { Expr::FALSE })),
    }
}

pub fn reaches(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = compiler.wire_arrows(&args.vals[0], args.span_of(0))?;
    compiler.lift(&args.vals[1], args.span_of(1), &mut |compiler, a| {
        compiler.lift(&args.vals[2], args.span_of(2), &mut |compiler, b| {
            between(compiler, (&wiring, args), [a, b], Directed::Reach, Expr::TRUE)
        })
    })
}

pub fn path(compiler: &mut Compiler, args: &Args) -> Eval {
    let wiring = compiler.wire_arrows(&args.vals[0], args.span_of(0))?;
    let (Val::Known(a), Val::Known(b)) = (&args.vals[1], &args.vals[2]) else {
        return path_between_unknowns(compiler, &wiring, args);
    };
    let any = compiler.exprs.or(wiring.graph.edges.iter().map(|edge| edge.present));
    let none = compiler.exprs.not(any);
    between(compiler, (&wiring, args), [a, b], Directed::Path, none)
}

/// Arrows with no cycle make a path if they carry a flow of one from its start to its end.
fn path_between_unknowns(compiler: &mut Compiler, wiring: &Wiring, args: &Args) -> Eval {
    let ends = ends_at(compiler, wiring, &[1, 2].map(|at| (&args.vals[at], args.span_of(at))))?;
    let signed = |(which, is_here)| (if which == 0 { -1 } else { 1 }, is_here);
    let mut flows: Vec<Vec<_>> = ends.into_iter().map(|ends| ends.into_iter().map(signed).collect()).collect();
    for edge in &wiring.graph.edges {
        flows[edge.ends[0] as usize].push((1, edge.present));
        flows[edge.ends[1] as usize].push((-1, edge.present));
    }
    let mut truths = vec![compiler.exprs.shape(wiring.node, Shape::Directed(Directed::Acyclic))];
    for flow in flows {
        let excess = compiler.exprs.sum(flow, 0);
        truths.push(compiler.exprs.within(excess, 0, 0));
    }
    let truth = compiler.exprs.and(truths);
    Ok(compiler.truth_val(truth))
}
