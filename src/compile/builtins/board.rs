//! The board, directions, and what is nearby.

use std::rc::Rc;
use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use itertools::{Itertools, iproduct};

use super::Args;
use crate::compile::eval::{Compiler, Escape, Eval, Lazy, Rectangle, Sort, Val, overflow};
use crate::compile::picture;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::{Board, Expr, Picture, Pos, Tiling, Value};
use crate::technique::Technique;
use crate::util::saturated;

#[derive(Default)]
pub struct Geometry {
    pub grid: Option<Rc<Board>>,
    /// Those of the grid's `without`.
    pub hole_symbols: Vec<Value>,
    pub tiling: Option<Tiling>,
    /// While the grid's picture is read to find the tiling, and whether something could not wait for that.
    pub is_reading_picture: bool,
    pub were_squares_assumed: bool,
    /// The built-in values that have been worked out.
    pub(super) values: AHashMap<usize, Value>,
}

impl Geometry {
    pub fn wrap(&self, pos: Pos) -> Pos {
        self.grid.as_ref().map_or(pos, |grid| grid.wrap(pos))
    }
}

impl Compiler<'_> {
    pub fn grid(&mut self, span: &Span) -> Eval<Rc<Board>> {
        if let (None, Some(id)) = (&self.board.grid, self.program.grid) {
            self.declare_early(id, span)?;
        }
        self.board.grid.clone().ok_or_else(|| {
            let error = Diagnostic::error("this needs a grid").label(span, "the puzzle has none");
            error.hint("declare one above, as in `grid 8 by 8`").into()
        })
    }

    /// A picture whose positions are to be taken as cells.
    pub fn picture_of_cells(&mut self, val: &Val, span: &Span) -> Eval<(Arc<Picture>, Tiling)> {
        let (picture, tiling) = (self.picture(val, span)?, self.tiling());
        picture::check_layers(&picture, tiling, span)?;
        Ok((picture, tiling))
    }
}

pub fn cell_list(cells: impl IntoIterator<Item = Pos>) -> Value {
    Value::list(cells.into_iter().map(Value::Cell))
}

pub fn cell_lists(lists: Vec<Vec<Pos>>) -> Value {
    Value::list(lists.into_iter().map(cell_list))
}

pub fn layers(grid: &Board) -> Value {
    cell_lists(grid.sorted_into(grid.layers, |cell| cell.depth.into()))
}

pub fn diagonals(grid: &Board) -> Value {
    let count = grid.rows + grid.cols - 1;
    let falling = grid.sorted_into(count, |cell| cell.col - cell.row + grid.rows - 1);
    cell_lists([falling, grid.sorted_into(count, |cell| cell.row + cell.col - 2)].concat())
}

/// The arguments of `cell` or `dir`. Among cubes there is a third, which is `first` at no depth.
fn coordinates(compiler: &mut Compiler, args: &Args, first: i64) -> Eval<Pos> {
    let tiling = compiler.tiling();
    let flat = tiling.at(args.int(0)?, args.int(1)?);
    let name = args.span.text().split('(').next().unwrap_or_default();
    match (tiling, args.vals.len()) {
        (Tiling::Cubes, 3) => {
            let depth = args.int(2)?.checked_sub(first).and_then(|depth| depth.try_into().ok());
            Ok(Pos { depth: depth.ok_or_else(|| too_deep(args.span_of(2)))?, ..flat })
        }
        (Tiling::Cubes, _) => {
            let error = error!("among cubes `{name}` takes 3 arguments, not 2").at(args.span);
            Err(error.hint(format!("write `{name}(row, col, layer)`")).into())
        }
        (_, 2) => Ok(flat),
        _ => {
            let error = error!("`{name}` takes 2 arguments, not 3").at(args.span);
            Err(error.hint("only cubes have layers, as in `grid 3 by 3 by 3`").into())
        }
    }
}

fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::error("this overflows").label(span, "a layer's number must fit 32 bits")
}

pub fn cell(compiler: &mut Compiler, args: &Args) -> Eval {
    let cell = coordinates(compiler, args, 1)?;
    Ok(Value::Cell(compiler.board.wrap(cell)).into())
}

fn extent(args: &Args) -> Eval<Pos> {
    let extent = args.pos()?;
    if extent.row < 1 || extent.col < 1 {
        let error = error!("nothing is {} by {}", { extent.row }, { extent.col });
        return Err(error.label(args.span, "the height and the width must be at least 1").into());
    }
    Ok(extent)
}

pub fn blocks(compiler: &mut Compiler, args: &Args) -> Eval {
    let (grid, Pos { row: height, col: width, .. }) = (compiler.grid(args.span)?, extent(args)?);
    if grid.rows % height != 0 || grid.cols % width != 0 {
        let error = error!("blocks of {height} by {width} do not fit the grid");
        return Err(error.label(args.span, format!("the grid is {} by {}", grid.rows, grid.cols)).into());
    }
    let across = grid.cols / width;
    let block = |cell: Pos| (cell.row - 1) / height * across + (cell.col - 1) / width;
    Ok(cell_lists(grid.sorted_into(grid.rows / height * across, block)).into())
}

/// `None` on a board that wraps.
pub fn lazy_windows(compiler: &mut Compiler, args: &Args) -> Eval<Option<Val>> {
    let (grid, extent) = (compiler.grid(args.span)?, extent(args)?);
    if grid.wrap_rows || grid.wrap_cols || !compiler.control.fires(Technique::LazyWindows) {
        return Ok(None);
    }
    let firsts = iproduct!(1..=grid.rows - extent.row + 1, 1..=grid.cols - extent.col + 1);
    let mut windows = firsts.map(|(row, col)| Rectangle::new(Pos::new(row, col), extent)).collect_vec();
    if grid.holes.contains(&true) {
        compiler.spend(windows.len() * extent.row as usize * extent.col as usize / 16, args.span)?;
        windows.retain(|window| window.cells().all(|cell| grid.is_cell(cell)));
    }
    compiler.spend(windows.len() / 4, args.span)?;
    Ok(Some(Lazy::of_windows(windows)))
}

pub fn windows(compiler: &mut Compiler, args: &Args) -> Eval {
    let (grid, Pos { row: height, col: width, .. }) = (compiler.grid(args.span)?, extent(args)?);
    if height > grid.rows || width > grid.cols {
        return Ok(Value::list([]).into());
    }
    let starts = |wraps, size, extent| if wraps { size } else { size - extent + 1 };
    let (tops, lefts) = (starts(grid.wrap_rows, grid.rows, height), starts(grid.wrap_cols, grid.cols, width));
    compiler.make_room(saturated((tops * lefts * height * width) as u64), args.span)?;
    let window = |(top, left)| {
        let cells = iproduct!(0..height, 0..width).map(|(row, col)| grid.step(Pos::new(top, left), Pos::new(row, col)));
        cells.collect::<Option<Vec<_>>>().map(cell_list)
    };
    Ok(Value::list(iproduct!(1..=tops, 1..=lefts).filter_map(window)).into())
}

pub fn areas(compiler: &mut Compiler, args: &Args) -> Eval {
    let (picture, tiling) = compiler.picture_of_cells(&args.vals[0], args.span_of(0))?;
    let is_hole = |pos| {
        compiler.board.grid.as_ref().is_some_and(|grid| grid.position_index(pos).is_some_and(|at| grid.holes[at]))
    };
    let areas = picture::areas(&picture, tiling).into_values().update(|area| area.retain(|&pos| !is_hole(pos)));
    Ok(Value::list(areas.filter(|area| !area.is_empty()).map(cell_list)).into())
}

pub fn find(compiler: &mut Compiler, args: &Args) -> Eval {
    let (picture, tiling) = compiler.picture_of_cells(&args.vals[0], args.span_of(0))?;
    let symbols = AHashSet::from_iter(compiler.symbols(&args.vals[1], &picture, args.span_of(1))?);
    compiler.spend(picture.symbols.len() / 8, args.span)?;
    Ok(cell_list(picture.entries(tiling).filter(|(_, symbol)| symbols.contains(symbol)).map(|(pos, _)| pos)).into())
}

pub fn dirs8() -> Value {
    let diagonal = iproduct!([-1, 1], [-1, 1]).map(|(row, col)| Pos::new(row, col));
    Value::list(Tiling::Squares.dirs().chain(diagonal).map(Value::Dir))
}

pub fn dir(compiler: &mut Compiler, args: &Args) -> Eval {
    Ok(Value::Dir(coordinates(compiler, args, 0)?).into())
}

pub fn leaps(_: &mut Compiler, args: &Args) -> Eval {
    let Pos { row: a, col: b, .. } = args.pos()?;
    if a == i64::MIN || b == i64::MIN {
        return Err(overflow(args.span));
    }
    let images = iproduct!([a, -a], [b, -b]).flat_map(|(a, b)| [Pos::new(a, b), Pos::new(b, a)]);
    Ok(Value::list(images.sorted().dedup().map(Value::Dir)).into())
}

pub fn neighbors(compiler: &mut Compiler, args: &Args) -> Eval {
    let (grid, from) = (compiler.grid(args.span)?, args.cell(0)?);
    let dirs = if args.vals.len() == 2 { args.dirs(1)? } else { grid.tiling.dirs().collect() };
    // On a narrow board that wraps, two steps can end on one cell, or where they began.
    let step = |dir: Pos| grid.step(from, dir).filter(|&to| to != from || dir == grid.tiling.at(0, 0));
    Ok(cell_list(dirs.into_iter().filter_map(step).unique()).into())
}

pub fn ray(compiler: &mut Compiler, args: &Args) -> Eval {
    let (grid, from, dir) = (compiler.grid(args.span)?, args.cell(0)?, args.dir(1)?);
    let cells = std::iter::successors(grid.step(from, dir), |&cell| grid.step(cell, dir));
    Ok(cell_list(cells.take_while(|&cell| cell != grid.wrap(from))).into())
}

pub fn distance(compiler: &mut Compiler, args: &Args) -> Eval {
    if args.vals.iter().any(Val::is_known) {
        return compiler.lift_all(args.vals, args.span, &|compiler, vals| {
            let distance = separation(compiler, &Args { vals, ..*args })?;
            Ok(compiler.sole_value(&distance).map_or(distance, Val::Known))
        });
    }
    separation(compiler, args)
}

/// The strips of each kind are counted apart, so that two unknown cells do not need a case for each pair.
fn separation(compiler: &mut Compiler, args: &Args) -> Eval {
    if let Some(at) = args.vals.iter().position(|val| !val.can_be(Sort::Cell) && !val.can_be(Sort::Corner)) {
        return Err(args.expected(at, "a cell"));
    }
    if !args.vals[0].compares_with(&args.vals[1]) {
        return Err(Escape::expected(args.vals[0].sort().name(), &args.vals[1], args.span_of(1)));
    }
    let (grid, tiling) = (compiler.board.grid.clone(), compiler.tiling());
    let rounds =
        grid.map_or([None; 3], |grid| [grid.wrap_rows.then_some(grid.rows), grid.wrap_cols.then_some(grid.cols), None]);
    let mut gaps = Vec::new();
    for (axis, round) in rounds.into_iter().enumerate().take(if tiling == Tiling::Squares { 2 } else { 3 }) {
        let mut along = |at: usize| -> Eval<Expr> {
            let span = args.span_of(at);
            let strip = compiler.lift(&args.vals[at], span, &mut |_, point| match *point {
                Value::Cell(pos) | Value::Corner(pos @ Pos { tiling: Tiling::Squares, .. }) => {
                    Ok(Val::int(pos.strips()[axis]))
                }
                _ => Err(Escape::expected("a cell", &point.clone().into(), span)),
            })?;
            compiler.number(&strip, args.span)
        };
        let terms = [(1, along(0)?), (-1, along(1)?)];
        let difference = compiler.exprs.sum(terms, 0);
        let gap = compiler.exprs.abs(difference);
        let other_way = round.map(|round| compiler.exprs.sum([(-1, gap)], round));
        gaps.push(compiler.exprs.min([gap].into_iter().chain(other_way).collect()));
    }
    // Where a step crosses two strips, the widest gap is the sum of the others.
    let distance = match tiling.strips_per_step() {
        1 => compiler.exprs.sum(gaps.into_iter().map(|gap| (1, gap)), 0),
        _ => compiler.exprs.max(gaps),
    };
    Ok(compiler.number_val(distance))
}
