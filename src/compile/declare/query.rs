//! The query.

use crate::compile::builtins::{self, Args};
use crate::compile::eval::{Compiler, Escape, Eval, Sort, Val, overflow};
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::{Expr, KeyPart, Measure, Query, Value, Weight};
use crate::syntax::ast::{self, Binding, ExprKind, ItemKind, QueryKind};

pub struct Asked {
    pub query: Query,
    pub modulus: Option<u64>,
    pub span: Option<Span>,
}

impl Compiler<'_> {
    pub(super) fn query(&mut self) -> Eval<Asked> {
        let asked = match (&self.request.query, self.program.standing("query").map(|item| &item.kind)) {
            (Some(text), _) => Some(self.program.query_from(text)?),
            (None, Some(ItemKind::Query(query))) => Some(query.clone()),
            _ => None,
        };
        let query = match asked.as_ref().map_or(&QueryKind::Solve, |asked| &asked.kind) {
            QueryKind::SolveAny if self.program.has_moves() => Query::SolveAny,
            QueryKind::Solve | QueryKind::SolveAny => Query::Solve,
            QueryKind::SolveForced => Query::SolveForced,
            QueryKind::SolveRandom => Query::SolveRandom,
            QueryKind::SolveUnique => Query::SolveUnique,
            QueryKind::SolveAll => Query::SolveAll,
            QueryKind::Count => Query::Count,
            QueryKind::CountUpToSymmetry => Query::CountUpToSymmetry,
            QueryKind::CountBy(key) => Query::CountBy(self.category(key)?),
            QueryKind::Total(weight) => Query::Total(self.summand(weight)?),
            QueryKind::Mean(weight) => Query::Mean(self.summand(weight)?),
            QueryKind::AllMinimizing(objective) => Query::AllMinimizing(self.measure(objective)?),
            QueryKind::AllMaximizing(objective) => Query::AllMaximizing(self.measure(objective)?),
            QueryKind::CountAfter(moves) => Query::CountAfter(self.whole_number(moves, 0, "a number of moves")?),
            QueryKind::Sample(count) => Query::Sample(self.whole_number(count, 0, "a number of samples")?),
            QueryKind::Minimize(objective) => Query::Minimize(self.measure(objective)?),
            QueryKind::Maximize(objective) => Query::Maximize(self.measure(objective)?),
            QueryKind::Explore => Query::Explore,
        };
        self.reject_hidden(&query)?;
        let modulus = asked.as_ref().and_then(|asked| asked.modulus.as_ref());
        let modulus = modulus.map(|modulus| self.whole_number(modulus, 1, "a modulus")).transpose()?;
        let span = asked.map(|asked| asked.span);
        if let (Query::CountUpToSymmetry, Some(span)) = (&query, &span)
            && let Some(why) = self.why_nothing_turns()
        {
            let warning = Diagnostic::warning("nothing is folded, so this is the plain count").label(span, why);
            self.warn(warning.hint("a symmetry turns or mirrors the grid, with its cells, corners and directions"));
        }
        if let (Query::CountUpToSymmetry, Some(span)) = (&query, &span)
            && self.turns_directions_of_triangles()
        {
            let error = Diagnostic::error("a symmetry of triangles cannot carry a direction").at(span);
            return Err(error.hint("let the variable hold a neighbouring cell, or be indexed by `arcs`").into());
        }
        match (self.misfit(&query), &span) {
            (Some(error), Some(span)) => Err(error.at(span).into()),
            (Some(error), None) => Err(error.into()),
            (None, _) => Ok(Asked { query, modulus, span }),
        }
    }

    fn why_nothing_turns(&self) -> Option<&'static str> {
        if self.board.grid.is_none() {
            return Some("the puzzle has no grid");
        }
        let some_variable_turns = self.shows_some(Value::turns_with_board);
        (self.pieces.classes.is_empty() && !some_variable_turns).then_some("no piece, index or value lies on the grid")
    }

    /// Among triangles, a turn takes `left` to different directions in different cells.
    fn turns_directions_of_triangles(&self) -> bool {
        fn has_direction(value: &Value) -> bool {
            match value {
                Value::Tuple(parts) | Value::List(parts) => parts.iter().any(has_direction),
                _ => matches!(value, Value::Dir(dir) if !dir.tiling.slides()),
            }
        }
        self.shows_some(has_direction)
    }

    /// Whether an index or a value of a printed variable is of this kind.
    fn shows_some(&self, kind: fn(&Value) -> bool) -> bool {
        self.variables.families.iter().filter(|family| !family.hidden).any(|family| {
            let domains = family.vars().flat_map(|var| &*self.variables.domains[var.index()].values);
            family.indices.iter().chain(domains).any(kind)
        })
    }

    /// Why this puzzle cannot be asked this.
    fn misfit(&self, query: &Query) -> Option<Diagnostic> {
        use Query::*;
        let name = query.name();
        let has_goal = self.program.kinds().any(|(_, kind)| matches!(kind, ItemKind::Goal(_)));
        match (query, self.program.has_moves()) {
            (CountAfter(_) | Explore, false) => {
                Some(error!("`{name}` is for puzzles with moves").hint("`count` counts the solutions"))
            }
            (Minimize(_) | Maximize(_), true) => None,
            (_, true)
                if query.measure().is_some()
                    || matches!(query, CountUpToSymmetry | Sample(_) | SolveForced | SolveRandom) =>
            {
                Some(error!("`{name}` is for puzzles with no moves").hint(
                    "a move puzzle takes `solve`, `solve any`, `solve unique`, `solve all`, `minimize`, `maximize`, \
                    `count`, `count after N` and `explore`",
                ))
            }
            (Solve | SolveAny | SolveUnique | SolveAll | Count, true) if !has_goal => {
                Some(error!("`{name}` needs a goal").hint("add a `goal` line, or ask for `explore`"))
            }
            _ => None,
        }
    }

    pub(super) fn measure(&mut self, expr: &ast::ExprTree) -> Eval<Measure> {
        let (value, defined) = self.isolated(|this| {
            let val = this.eval(expr)?;
            this.number(&val, &expr.span)
        })?;
        Ok(Measure::new(value.unwrap_or(Expr::FALSE), defined, &expr.span))
    }

    /// What `total` and `mean` add up. The factors of a `product` are kept apart, so that it can have any size.
    fn summand(&mut self, expr: &ast::ExprTree) -> Eval<Weight> {
        let exprs = match &expr.kind {
            ExprKind::Call(ast::Name { text, binding: Binding::Builtin(_), .. }, args) if &**text == "product" => args,
            _ => return Ok(Weight { measure: self.measure(expr)?, factors: Vec::new() }),
        };
        let (factors, defined) = self.isolated(|this| {
            let vals = this.eval_all(exprs)?;
            builtins::factors(this, &Args { exprs, vals: &vals, span: &expr.span })
        })?;
        Ok(Weight { measure: Measure::new(Expr::TRUE, defined, &expr.span), factors: factors.unwrap_or_default() })
    }

    /// What `count by` counts by. A truth or a tuple becomes one number, which sorts as they do.
    fn category(&mut self, expr: &ast::ExprTree) -> Eval<Measure> {
        let span = &expr.span;
        let (parts, defined) = self.isolated(|this| {
            let val = this.eval(expr)?;
            let parts = if val.sort() == Sort::Tuple { this.tuple_parts(&val, span)? } else { vec![val] };
            parts.iter().map(|part| this.key_part(part, span)).collect::<Eval<Vec<_>>>()
        })?;
        let parts = parts.unwrap_or(vec![(Expr::FALSE, false)]);
        if let [(number, false)] = parts[..] {
            return Ok(Measure::new(number, defined, span));
        }
        let (mut key, mut digits, mut unit) = (Vec::new(), Vec::new(), 1i64);
        for &(number, is_truth) in parts.iter().rev() {
            let bounds = self.exprs.bounds(number);
            let size = bounds.max.checked_sub(bounds.min).and_then(|spread| spread.checked_add(1));
            let (size, shift) = size.zip(bounds.min.checked_neg()).ok_or_else(|| overflow(span))?;
            key.insert(0, KeyPart { unit, size, least: bounds.min, is_truth });
            digits.push((unit, self.exprs.sum([(1, number)], shift)));
            unit = unit.checked_mul(size).ok_or_else(|| overflow(span))?;
        }
        let code = self.exprs.sum(digits, 0);
        self.check_overflow(span)?;
        Ok(Measure { key, ..Measure::new(code, defined, span) })
    }

    /// The number, and whether it stands for a truth.
    fn key_part(&mut self, val: &Val, span: &Span) -> Eval<(Expr, bool)> {
        match val.sort() {
            Sort::Truth => Ok((self.truth(val, span)?, true)),
            Sort::None => Ok((self.number(val, span)?, false)),
            _ if val.can_be(Sort::Number) => Ok((self.number(val, span)?, false)),
            _ => Err(Escape::expected("a number, a truth or a tuple of those", val, span)),
        }
    }

    /// Solutions that differ only in hidden variables are one, so they must have one value.
    fn reject_hidden(&self, query: &Query) -> Eval<()> {
        let is_exempt = matches!(query, Query::Minimize(_) | Query::Maximize(_));
        let mut hidden = self.variables.families.iter().filter(|family| family.hidden).peekable();
        let Some(measure) = query.measure().filter(|_| !is_exempt && hidden.peek().is_some()) else { return Ok(()) };
        let read = self.exprs.support(query.exprs());
        match hidden.find(|family| family.vars().any(|var| read.binary_search(&var).is_ok())) {
            None => Ok(()),
            Some(family) => Err(error!("`{}` may not depend on a hidden variable", query.name())
                .label(&measure.span, format!("this depends on `{}`", family.name))
                .into()),
        }
    }
}
