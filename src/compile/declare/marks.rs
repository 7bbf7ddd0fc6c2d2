//! The `draw` declaration.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::compile::builtins::Args;
use crate::compile::eval::{Compiler, Eval, GO_ON, Val};
use crate::diagnostic::{Diagnostic, Span, error};
use crate::limits;
use crate::model::{Board, Colour, End, Expr, Figure, Mark, Pos, Value};
use crate::syntax::ast::{DrawDecl, Name};

/// How far outside the grid a mark may lie.
const MARGIN: i64 = 1000;

type Reader = fn(&Args, &Board) -> Eval<Mark>;

/// How each is written, how many arguments it takes, and what it makes of constant ones.
const MARKS: [(&str, RangeInclusive<usize>, Reader); 8] = [
    ("fill(c, colour)", 1..=2, |args, grid| figure(args, grid, Figure::Fill)),
    ("circle(c, colour)", 1..=2, |args, grid| figure(args, grid, Figure::Circle)),
    ("star(c, colour)", 1..=2, |args, grid| figure(args, grid, Figure::Star)),
    ("triangle(c, colour)", 1..=2, |args, grid| figure(args, grid, Figure::Triangle)),
    ("text(c, value, d)", 2..=3, text),
    ("arrow(c, d, value)", 2..=3, arrow),
    ("line(a, b, strokes)", 2..=3, line),
    ("border(a, b)", 2..=2, border),
];

fn find(name: &Name) -> Result<(&'static str, RangeInclusive<usize>, Reader), Diagnostic> {
    let names = MARKS.map(|mark| mark.0.split('(').next().unwrap_or_default());
    let found = names.iter().position(|own| **own == *name.text).map(|at| MARKS[at].clone());
    found.ok_or_else(|| {
        error!("there is no mark `{}`", name.text).at(&name.span).hint(format!("there are `{}`", names.join("`, `")))
    })
}

/// How many arguments the mark takes, and how it is written.
pub fn usage(name: &Name) -> Result<(RangeInclusive<usize>, &'static str), Diagnostic> {
    find(name).map(|(usage, arity, _)| (arity, usage))
}

impl Compiler<'_> {
    /// A mark for each binding of the clauses and each value of the arguments. Where it is undefined there is none.
    pub(super) fn draw(&mut self, draw: &DrawDecl, span: &Span, marks: &mut Vec<(Option<Expr>, Mark)>) -> Eval<()> {
        let (grid, (.., read)) = (self.grid(span)?, find(&draw.mark)?);
        let visit = &mut |this: &mut Self, reached: Option<Expr>| {
            let (Some(vals), defined) = this.isolated(|this| this.eval_all(&draw.args))? else { return GO_ON };
            if reached.is_none() && defined == Expr::TRUE && vals.iter().all(Val::is_known) {
                marks.push((None, read(&Args { exprs: &draw.args, vals: &vals, span }, &grid)?));
            } else {
                for (guard, values) in this.constants(&Val::tuple(vals.into_vec()), span)? {
                    let when = this.exprs.and([reached.unwrap_or(Expr::TRUE), defined, guard]);
                    let args = Args { exprs: &draw.args, vals: &Val::Known(values).parts(), span };
                    // A variable that is `none` for some values is simply not drawn for them.
                    if when != Expr::FALSE && (guard == Expr::TRUE || !args.vals.iter().any(Val::is_none)) {
                        marks.push((Some(when), read(&args, &grid)?));
                    }
                }
            }
            limits::LIST.check(marks.len(), span)?;
            GO_ON
        };
        self.isolated(|this| this.each(&draw.clauses, None, visit)).map(drop)
    }
}

fn near(pos: Pos, grid: &Board, span: &Span) -> Eval<Pos> {
    let is_near = |at: i64, size: i64| (-MARGIN..=size + MARGIN).contains(&at);
    if is_near(pos.row, grid.rows) && is_near(pos.col, grid.cols) && is_near(pos.layer(), grid.layers) {
        return Ok(pos);
    }
    let error = error!("{} is too far from the grid to draw", Value::Cell(pos));
    Err(error.label(span, format!("a mark may lie up to {MARGIN} cells outside it")).into())
}

fn position(args: &Args, grid: &Board, at: usize) -> Eval<Pos> {
    near(args.cell(at)?, grid, args.span_of(at))
}

fn figure(args: &Args, grid: &Board, figure: Figure) -> Eval<Mark> {
    let named =
        |val: &Val| Colour::ALL.into_iter().find(|it| val.as_known().is_some_and(|name| name.is_text(it.name())));
    let colours = || Colour::ALL.iter().map(|colour| format!("\"{}\"", colour.name())).join(", ");
    let colour = args.vals.get(1).map_or(Some(Colour::Black), named);
    let colour = colour.ok_or_else(|| args.expected(1, "a colour").hint(format!("there are {}", colours())))?;
    Ok(Mark::Figure(position(args, grid, 0)?, figure, colour))
}

/// As a board would show it, where `.` is nothing.
fn label(val: Option<&Val>) -> String {
    val.and_then(Val::as_known).map(Value::symbol).filter(|symbol| symbol != ".").unwrap_or_default()
}

fn text(args: &Args, grid: &Board) -> Eval<Mark> {
    let side = (args.vals.len() > 2).then(|| args.dir(2)).transpose()?;
    Ok(Mark::Text(position(args, grid, 0)?, label(args.vals.get(1)), side))
}

fn arrow(args: &Args, grid: &Board) -> Eval<Mark> {
    Ok(Mark::Arrow(position(args, grid, 0)?, args.dir(1)?, label(args.vals.get(2))))
}

fn line(args: &Args, grid: &Board) -> Eval<Mark> {
    let end = |at: usize| match args.vals[at] {
        Val::Known(Value::Cell(pos)) => near(pos, grid, args.span_of(at)).map(End::Middle),
        Val::Known(Value::Corner(pos)) => near(pos.cell_below(), grid, args.span_of(at)).map(|_| End::Corner(pos)),
        _ => Err(args.expected(at, "a cell or a corner")),
    };
    match if args.vals.len() > 2 { args.int(2)? } else { 1 } {
        strokes @ 0..=2 => Ok(Mark::Line { ends: [end(0)?, end(1)?], strokes: strokes as u8 }),
        _ => Err(args.expected(2, "0, 1 or 2")),
    }
}

fn border(args: &Args, grid: &Board) -> Eval<Mark> {
    let (a, b) = (position(args, grid, 0)?, position(args, grid, 1)?);
    let side = |from: Pos, to: Pos| from.sides().find(|side| side.across > from && grid.wrap(side.across) == to);
    match side(a, b).or_else(|| side(b, a)) {
        Some(side) => Ok(Mark::Border(side.ends)),
        // Layers are drawn apart.
        None if a.neighbours().contains(&b) => Ok(Mark::Line { ends: [a, b].map(End::Middle), strokes: 0 }),
        None => {
            let error = error!("{} and {} share no side", Value::Cell(a), Value::Cell(b)).at(args.span);
            Err(error.hint("a border lies between two neighbours; `line` joins any cells or corners").into())
        }
    }
}
