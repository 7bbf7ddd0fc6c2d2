//! Pairs of cells, and the corners and sides of cells.

use itertools::{Itertools, iproduct};

use super::Args;
use super::board::DIRS;
use crate::compile::eval::{Compiler, Escape, Eval, Val, ordered, overflow};
use crate::model::{Grid, Pos, Value};

/// In reading order, each pair once, and none with equal ends.
fn pair_list(ends: impl Iterator<Item = [Value; 2]>) -> Value {
    Value::list(ends.filter_map(|[a, b]| ordered(a, b)).sorted().dedup().map(|[a, b]| Value::pair(a, b)))
}

pub fn pairs_apart(grid: &Grid, dirs: &[Pos]) -> Value {
    let opposite = |dir: &Pos| Some(Pos::new(dir.row.checked_neg()?, dir.col.checked_neg()?));
    let both_ways = dirs.iter().copied().chain(dirs.iter().filter_map(opposite)).sorted().dedup().collect_vec();
    let from = |cell: Pos| {
        let later = both_ways.iter().filter_map(|&dir| grid.step(cell, dir)).filter(|&other| other > cell);
        later.sorted().dedup().map(move |other| Value::pair(Value::Cell(cell), Value::Cell(other)))
    };
    Value::list(grid.cells().flat_map(from))
}

pub fn arcs(grid: &Grid) -> Value {
    let from = |cell: Pos| {
        let others = DIRS.into_iter().filter_map(|dir| grid.step(cell, dir)).filter(|&other| other != cell);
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

fn corner_of(grid: &Grid, cell: Pos, (down, right): (i64, i64)) -> Value {
    Value::Corner(grid.wrap(Pos::new(cell.row + down, cell.col + right)))
}

pub fn corners(grid: &Grid) -> Value {
    let around = |cell| iproduct!(0..2, 0..2).map(move |offset| corner_of(grid, cell, offset));
    Value::list(grid.cells().flat_map(around).sorted().dedup())
}

pub fn corner(compiler: &mut Compiler, args: &Args) -> Eval {
    Ok(Value::Corner(compiler.board.wrap(args.pos()?)).into())
}

fn sides_of(grid: &Grid, cell: Pos) -> impl Iterator<Item = [Value; 2]> {
    let sides = [[(0, 0), (0, 1)], [(0, 0), (1, 0)], [(0, 1), (1, 1)], [(1, 0), (1, 1)]];
    sides.into_iter().map(move |ends| ends.map(|offset| corner_of(grid, cell, offset)))
}

pub fn edges(grid: &Grid) -> Value {
    pair_list(grid.cells().flat_map(|cell| sides_of(grid, cell)))
}

pub fn sides(compiler: &mut Compiler, args: &Args) -> Eval {
    let (grid, cell) = (compiler.grid(args.span)?, args.cell(0)?);
    if cell.row.max(cell.col) == i64::MAX {
        return Err(overflow(args.span));
    }
    Ok(pair_list(sides_of(&grid, cell)).into())
}
