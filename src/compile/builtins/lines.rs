//! Pairs of cells, and the corners and sides of cells.

use itertools::Itertools;

use super::Args;
use crate::compile::eval::{Compiler, Escape, Eval, Val, ordered, overflow};
use crate::model::{Board, Pos, Value};

/// In reading order, each pair once, and none with equal ends.
fn pair_list(ends: impl Iterator<Item = [Value; 2]>) -> Value {
    Value::list(ends.filter_map(|[a, b]| ordered(a, b)).sorted().dedup().map(|[a, b]| Value::pair(a, b)))
}

fn pairs_apart(grid: &Board, dirs: &[Pos]) -> Value {
    let both_ways =
        dirs.iter().copied().chain(dirs.iter().filter_map(|dir| dir.times(-1))).sorted().dedup().collect_vec();
    let from = |cell: Pos| {
        let later = both_ways.iter().filter_map(|&dir| grid.step(cell, dir)).filter(|&other| other > cell);
        later.sorted().dedup().map(move |other| Value::pair(Value::Cell(cell), Value::Cell(other)))
    };
    Value::list(grid.cells().flat_map(from))
}

pub fn links(grid: &Board) -> Value {
    pairs_apart(grid, &grid.tiling.dirs().collect_vec())
}

pub fn arcs(grid: &Board) -> Value {
    let from = |cell: Pos| {
        let others = grid.tiling.dirs().filter_map(|dir| grid.step(cell, dir)).filter(|&other| other != cell);
        others.sorted().dedup().map(move |other| Value::pair(Value::Cell(cell), Value::Cell(other)))
    };
    Value::list(grid.cells().flat_map(from))
}

pub fn pairs(compiler: &mut Compiler, args: &Args) -> Eval {
    let (grid, dirs) = (compiler.grid(args.span)?, args.dirs(0)?);
    compiler.make_room(grid.holes.len() * dirs.len() / 2, args.span)?;
    Ok(pairs_apart(&grid, &dirs).into())
}

pub fn link(compiler: &mut Compiler, args: &Args) -> Eval {
    let end = |at: usize| match &args.vals[at] {
        Val::Known(value) if *value != Value::None => Ok(value.clone()),
        _ => Err(args.expected(at, "a point")),
    };
    let (a, b) = (end(0)?, end(1)?);
    compiler.equal(&args.vals[0], &args.vals[1], args.span)?;
    let same = || Escape::undefined("a pair has two different ends", args.span, "these are the same");
    ordered(a, b).map(|[a, b]| Value::pair(a, b).into()).ok_or_else(same)
}

pub fn corners(grid: &Board) -> Value {
    let all = grid.cells().flat_map(Pos::corners).map(|corner| grid.wrap(corner));
    Value::list(all.sorted().dedup().map(Value::Corner))
}

pub fn corner(compiler: &mut Compiler, args: &Args) -> Eval {
    Ok(Value::Corner(compiler.board.wrap(args.pos()?)).into())
}

fn sides_of(grid: &Board, cell: Pos) -> impl Iterator<Item = [Value; 2]> {
    cell.sides().map(|side| side.ends.map(|end| Value::Corner(grid.wrap(end))))
}

pub fn edges(grid: &Board) -> Value {
    pair_list(grid.cells().flat_map(|cell| sides_of(grid, cell)))
}

pub fn sides(compiler: &mut Compiler, args: &Args) -> Eval {
    let (grid, cell) = (compiler.grid(args.span)?, args.cell(0)?);
    if cell.row.unsigned_abs().max(cell.col.unsigned_abs()) > Pos::FARTHEST {
        return Err(overflow(args.span));
    }
    Ok(pair_list(sides_of(&grid, cell)).into())
}
