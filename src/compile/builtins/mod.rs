//! The table of built-in names.

mod args;
mod arrows;
mod board;
mod distinct;
mod lacks;
mod lines;
mod lists;
mod pieces;
mod quantifiers;
mod sequences;
mod shapes;

use std::ops::RangeInclusive;

pub use args::Args;
pub use board::Geometry;
pub use lacks::meaningless;
pub use lists::factors;

use self::lacks::Lack;
use super::eval::{Compiler, Escape, Eval, Total, Val};
use crate::diagnostic::Span;
use crate::model::{Board, Value};

pub struct Builtin {
    /// How it is written, as in `ray(c, d)`.
    pub usage: &'static str,
    form: Form,
    /// The boards on which it has no meaning.
    lacks: &'static [Lack],
}

type Callback = fn(&mut Compiler, &Args) -> Eval;

enum Form {
    Constant(fn() -> Value),
    /// The direction of this name, on the boards that have one.
    Direction,
    Directions,
    OfGrid(fn(&Board) -> Value),
    /// It sees constants only: the compiler applies it to each value that its arguments can have.
    Lifted(RangeInclusive<usize>, Callback),
    Strict(RangeInclusive<usize>, Callback),
    /// It evaluates its one argument itself, and no further than it needs.
    Lazy(Callback),
    /// Like `Strict` on one list, but it may not need that written out.
    Summing(Total, Callback),
    /// Like `Strict`, unless the first can do without evaluating the arguments.
    Spared(RangeInclusive<usize>, fn(&mut Compiler, &Args) -> Option<Eval>, Callback),
    /// Like `Lifted`, but on constants the first may give a lazy list.
    Deferred(RangeInclusive<usize>, fn(&mut Compiler, &Args) -> Eval<Option<Val>>, Callback),
}

const MANY: usize = usize::MAX;

const fn builtin(usage: &'static str, form: Form) -> Builtin {
    Builtin { usage, form, lacks: &[] }
}

pub static BUILTINS: &[Builtin] = {
    use Form::*;
    &[
        builtin("bool", Constant(|| Value::list([false, true].map(Value::Bool)))),
        builtin("cells", OfGrid(|grid| board::cell_list(grid.cells()))),
        builtin("positions", OfGrid(|grid| board::cell_list(grid.positions()))),
        builtin("rows", OfGrid(|grid| board::cell_lists(grid.row_lists()))),
        builtin("cols", OfGrid(|grid| board::cell_lists(grid.column_lists()))).but(lacks::COLS),
        builtin("layers", OfGrid(board::layers)).but(lacks::LAYERS),
        builtin("lines", OfGrid(|grid| board::cell_lists(grid.lines()))),
        builtin("diagonals", OfGrid(board::diagonals)).but(lacks::DIAGONALS),
        builtin("cell(row, col)", Lifted(2..=3, board::cell)),
        builtin("blocks(height, width)", Lifted(2..=2, board::blocks)).but(lacks::BLOCKS),
        builtin("windows(height, width)", Deferred(2..=2, board::lazy_windows, board::windows)).but(lacks::WINDOWS),
        builtin("areas(picture)", Lifted(1..=1, board::areas)),
        builtin("find(picture, symbols)", Lifted(2..=2, board::find)),
        builtin("up", Direction),
        builtin("down", Direction),
        builtin("left", Direction),
        builtin("right", Direction),
        builtin("up_left", Direction),
        builtin("up_right", Direction),
        builtin("down_left", Direction),
        builtin("down_right", Direction),
        builtin("front", Direction),
        builtin("back", Direction),
        builtin("dirs", Directions),
        builtin("dirs8", Constant(board::dirs8)).but(lacks::DIRS8),
        builtin("dir(rows, cols)", Lifted(2..=3, board::dir)).but(lacks::DIR),
        builtin("leaps(a, b)", Lifted(2..=2, board::leaps)).but(lacks::LEAPS),
        builtin("neighbors(c)", Lifted(1..=2, board::neighbors)),
        builtin("ray(c, d)", Lifted(2..=2, board::ray)).but(lacks::RAY),
        builtin("distance(a, b)", Strict(2..=2, board::distance)),
        builtin("links", OfGrid(lines::links)),
        builtin("arcs", OfGrid(lines::arcs)),
        builtin("pairs(directions)", Lifted(1..=1, lines::pairs)),
        builtin("link(a, b)", Lifted(2..=2, lines::link)),
        builtin("corners", OfGrid(lines::corners)).but(lacks::SIDES),
        builtin("corner(row, col)", Lifted(2..=2, lines::corner)).but(lacks::CORNER),
        builtin("edges", OfGrid(lines::edges)).but(lacks::SIDES),
        builtin("sides(c)", Lifted(1..=1, lines::sides)).but(lacks::SIDES),
        builtin("size(list)", Summing(Total::Size, lists::size)),
        builtin("first(list)", Strict(1..=1, lists::first)),
        builtin("last(list)", Strict(1..=1, lists::last)),
        builtin("reverse(list)", Strict(1..=1, lists::reverse)),
        builtin("count(truths)", Summing(Total::Count, lists::count)),
        builtin("sum(numbers)", Summing(Total::Sum, lists::sum)),
        builtin("product(numbers)", Strict(1..=1, lists::product)),
        builtin("min(numbers)", Strict(1..=MANY, lists::min)),
        builtin("max(numbers)", Strict(1..=MANY, lists::max)),
        builtin("all(truths)", Lazy(quantifiers::all)),
        builtin("any(truths)", Lazy(quantifiers::any)),
        builtin("abs(number)", Strict(1..=1, lists::abs)),
        builtin("distinct(list)", Strict(1..=MANY, distinct::distinct)),
        builtin("runs(truths)", Strict(1..=1, sequences::runs)),
        builtin("cyclic_runs(truths)", Strict(1..=1, sequences::cyclic_runs)),
        builtin("leading(truths)", Strict(1..=1, sequences::leading)),
        builtin("index_of(list, value)", Strict(2..=2, sequences::index_of)),
        builtin("sort(numbers)", Strict(1..=1, sequences::sort)),
        builtin("symbols(text)", Lifted(1..=1, lists::symbols)),
        builtin("join(list)", Lifted(1..=1, lists::join)),
        builtin("connected(cells)", Strict(1..=2, shapes::connected)),
        builtin("region(c, cells)", Spared(2..=3, |compiler, args| compiler.region_of_equals(args), shapes::region)),
        builtin("parts(cells)", Strict(1..=2, shapes::parts)),
        builtin("loop(pairs)", Strict(1..=1, shapes::is_loop)),
        builtin("path(pairs, a, b)", Strict(3..=3, shapes::path)),
        builtin("acyclic(pairs)", Strict(1..=1, shapes::acyclic)),
        builtin("degree(pairs, point)", Strict(2..=2, shapes::degree)),
        builtin("disjoint_paths(pairs, ends)", Strict(2..=2, shapes::disjoint_paths)),
        builtin("reaches(arrows, a, b)", Strict(3..=3, arrows::reaches)),
        builtin("directed_acyclic(arrows)", Strict(1..=1, arrows::acyclic)),
        builtin("directed_path(arrows, a, b)", Strict(3..=3, arrows::path)),
        builtin("directed_loop(arrows)", Strict(1..=1, arrows::is_loop)),
        builtin("free(c)", Lifted(1..=1, pieces::free)),
        builtin("piece_at(c)", Lifted(1..=1, pieces::piece_at)),
        builtin("matches(kind, picture)", Strict(2..=2, pieces::matches)),
    ]
};

impl Builtin {
    const fn but(self, lacks: &'static [Lack]) -> Self {
        Self { lacks, ..self }
    }

    pub fn gives_directions(&self) -> bool {
        matches!(self.form, Form::Direction | Form::Directions) || self.name() == "dir"
    }

    fn check_board(&self, compiler: &mut Compiler, span: &Span) -> Eval<()> {
        if self.lacks.is_empty() { Ok(()) } else { Ok(lacks::check(self, compiler.tiling(), span)?) }
    }

    pub fn name(&self) -> &'static str {
        self.usage.split_once('(').map_or(self.usage, |(name, _)| name)
    }

    /// How many arguments it takes; `None` if it is a value.
    pub fn arity(&self) -> Option<RangeInclusive<usize>> {
        match &self.form {
            Form::Constant(_) | Form::Direction | Form::Directions | Form::OfGrid(_) => None,
            Form::Lifted(arity, _) | Form::Strict(arity, _) | Form::Spared(arity, ..) | Form::Deferred(arity, ..) => {
                Some(arity.clone())
            }
            Form::Lazy(_) | Form::Summing(..) => Some(1..=1),
        }
    }

    pub fn call(&self, compiler: &mut Compiler, args: Args) -> Eval {
        self.check_board(compiler, args.span)?;
        match self.form {
            Form::Constant(_) | Form::Direction | Form::Directions | Form::OfGrid(_) => Err(Escape::Reported),
            Form::Lazy(function) => function(compiler, &args),
            Form::Lifted(_, function) | Form::Deferred(_, _, function) => {
                let vals = &compiler.eval_all(args.exprs)?;
                if let Form::Deferred(_, lazily, _) = self.form
                    && vals.iter().all(Val::is_known)
                    && let Some(lazy) = lazily(compiler, &Args { vals, ..args })?
                {
                    return Ok(lazy);
                }
                compiler.lift_all(vals, args.span, &|compiler, vals| {
                    let result = function(compiler, &Args { vals, ..args })?;
                    compiler.weighed(result, args.span)
                })
            }
            Form::Spared(_, shortcut, _) if let Some(result) = shortcut(compiler, &args) => result,
            Form::Strict(_, function) | Form::Spared(_, _, function) => {
                let mut vals = compiler.eval_all(args.exprs)?;
                call_strictly(compiler, function, &mut vals, args)
            }
            Form::Summing(total, function) => {
                if let Some(total) = compiler.total_over_part(total, &args.exprs[0]) {
                    return Ok(total);
                }
                match (compiler.eval_lazily(&args.exprs[0])?, total) {
                    (Val::Lazy(lazy), Total::Size) => Ok(Val::int(lazy.len() as i64)),
                    (Val::Lazy(lazy), Total::Count) if let Some(count) = lazy.count() => Ok(Val::int(count as i64)),
                    (list, _) => {
                        let list = compiler.written_out(list, args.span_of(0))?;
                        call_strictly(compiler, function, &mut [list], args)
                    }
                }
            }
        }
    }
}

fn call_strictly(compiler: &mut Compiler, function: Callback, vals: &mut [Val], args: Args) -> Eval {
    vals.iter_mut().for_each(|val| compiler.settle_if_empty(val));
    let result = function(compiler, &Args { vals, ..args })?;
    let constant = vals.iter().all(Val::is_known).then(|| compiler.sole_value(&result));
    Ok(constant.flatten().map_or(result, Val::Known))
}

impl Compiler<'_> {
    pub fn builtin_value(&mut self, id: usize, span: &Span) -> Eval {
        if let Some(value) = self.board.values.get(&id) {
            return Ok(value.clone().into());
        }
        BUILTINS[id].check_board(self, span)?;
        let value = match BUILTINS[id].form {
            Form::Constant(value) => value(),
            Form::Direction => Value::Dir(lacks::direction(BUILTINS[id].name(), self.tiling(), span)?),
            Form::Directions => Value::list(self.tiling().dirs().map(Value::Dir)),
            Form::OfGrid(value) => {
                let grid = self.grid(span)?;
                self.make_room(2 * grid.holes.len(), span)?;
                value(&grid)
            }
            _ => return Err(Escape::Reported),
        };
        self.board.values.insert(id, value.clone());
        Ok(value.into())
    }
}

#[cfg(test)]
mod tests {
    use super::BUILTINS;

    #[test]
    fn the_editor_grammar_knows_every_name() {
        let grammar = include_str!("../../../editors/vscode/syntaxes/puz.tmLanguage.json");
        serde_json::from_str::<serde_json::Value>(grammar).unwrap();
        for builtin in BUILTINS {
            assert!(grammar.split(['(', '|', ')']).any(|word| word == builtin.name()), "{}", builtin.name());
        }
    }
}
