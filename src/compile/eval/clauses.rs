//! `for` and `if` clauses, and the patterns that they bind.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::expression::mismatch;
use super::{Compiler, Eval, Lazy, Sort, Val, with_stack};
use crate::diagnostic::Span;
use crate::limits;
use crate::model::{Expr, Value};
use crate::syntax::ast::{self, Clause, Generator, Name, Pattern};

pub const GO_ON: Eval<ControlFlow<()>> = Ok(ControlFlow::Continue(()));

/// Called for each binding with the truth under which it is reached; `None` if constants alone decide that.
pub type Visit<'a, 'p> = &'a mut dyn FnMut(&mut Compiler<'p>, Option<Expr>) -> Eval<ControlFlow<()>>;

impl<'p> Compiler<'p> {
    pub fn each(&mut self, clauses: &[Clause], reached: Option<Expr>, visit: Visit<'_, 'p>) -> Eval<ControlFlow<()>> {
        let Some((clause, rest)) = clauses.split_first() else { return visit(self, reached) };
        let mut go_on = |this: &mut Self, guard: Option<Expr>| {
            let Some(guard) = guard else { return this.each(rest, reached, visit) };
            let reached = this.exprs.and([reached.unwrap_or(Expr::TRUE), guard]);
            this.guarded(guard, |this| this.each(rest, Some(reached), visit))?.map_or(GO_ON, Ok)
        };
        match clause {
            Clause::For(generator) => {
                let filter = if let Some(Clause::If(filter)) = rest.first() { Some(filter) } else { None };
                with_stack(|| self.each_of(generator, filter, &mut go_on))
            }
            Clause::If(condition) => match self.condition(condition)? {
                Val::Truth(truth) => go_on(self, Some(truth)),
                Val::Known(Value::Bool(true)) => go_on(self, None),
                _ => GO_ON,
            },
        }
    }

    /// Binds the pattern to each entry of the list in turn. It may leave out those that fail `filter`.
    fn each_of(
        &mut self,
        generator: &Generator,
        filter: Option<&ast::ExprTree>,
        visit: Visit<'_, 'p>,
    ) -> Eval<ControlFlow<()>> {
        let (pattern, span) = (&generator.pattern, &generator.list.span);
        let list = self.eval_lazily(&generator.list)?;
        if let (Val::Lazy(lazy), Pattern::Name(_), None) = (&list, pattern, &self.run)
            && let Some(windows) = lazy.windows_to_walk()
        {
            return self.each_constant(generator, windows.iter().map(|&window| Lazy::of_cells(window)), visit);
        }
        let list = self.written_out(list, span)?;
        if let Val::Known(value) = &list {
            let mut items = self.items(value, span)?;
            if let Some(places) = filter.and_then(|filter| self.candidates(generator, &items, filter)) {
                items = places.into_iter().map(|place| items[place].clone()).collect();
            }
            return self.each_constant(generator, items.iter().cloned().map(Val::Known), visit);
        }
        let entries = match &list {
            Val::Kind(classes) if self.unordered.contains(&std::ptr::from_ref(generator)) => {
                self.one_by_one(classes.clone())
            }
            _ => self.list(&list, span)?,
        };
        for (present, item) in &entries.entries {
            self.spend(1, span)?;
            let present = self.settle(*present);
            if present == Expr::FALSE {
                continue;
            }
            let mark = self.locals.len();
            let unpacked = self.guarded(present, |this| this.bind(pattern, item.clone()));
            let flow = match unpacked {
                Ok(Some(())) => visit(self, Some(present).filter(|&present| present != Expr::TRUE)),
                other => other.and(GO_ON),
            };
            if self.unbind(pattern, mark, flow)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        GO_ON
    }

    fn each_constant(
        &mut self,
        generator: &Generator,
        items: impl Iterator<Item = Val>,
        visit: Visit<'_, 'p>,
    ) -> Eval<ControlFlow<()>> {
        for item in items {
            self.spend(1, &generator.list.span)?;
            if self.bound(&generator.pattern, item, |this| visit(this, None))?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        GO_ON
    }

    pub fn comprehension(&mut self, item: &ast::ExprTree, clauses: &[Clause], span: &Span) -> Eval {
        // Windows stay lazy for as long as nothing else has come.
        let (mut windows, mut entries, mut is_certain, mut weight) = (Vec::new(), Vec::new(), true, 0);
        let _ = self.each(clauses, None, &mut |this, reached| {
            is_certain &= reached.is_none();
            let item = this.eval_lazily(item)?;
            if let (Val::Lazy(lazy), true) = (&item, is_certain && entries.is_empty())
                && let Some(window) = lazy.as_window()
            {
                limits::LIST.check(windows.len(), span)?;
                windows.push(window);
                return GO_ON;
            }
            let earlier = windows.drain(..).map(|window| (Expr::TRUE, Lazy::of_cells(window)));
            for (present, item) in earlier.chain([(reached.unwrap_or(Expr::TRUE), item)]) {
                let item = this.written_out(item, span)?;
                weight += this.weight(&item, span)?;
                limits::LIST.check(weight, span)?;
                entries.push((present, item));
            }
            GO_ON
        })?;
        if !windows.is_empty() {
            return Ok(Lazy::of_windows(windows));
        }
        Ok(if is_certain {
            Val::list(entries.into_iter().map(|(_, item)| item).collect())
        } else {
            self.list_val(entries)
        })
    }

    /// Evaluates with the pattern's names bound to the parts of `val`.
    pub fn bound<T>(&mut self, pattern: &Pattern, val: Val, evaluate: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        let mark = self.locals.len();
        let result = self.bind(pattern, val).and_then(|()| evaluate(self));
        self.unbind(pattern, mark, result)
    }

    fn unbind<T>(&mut self, pattern: &Pattern, mark: usize, result: Eval<T>) -> Eval<T> {
        let result = result.map_err(|escape| escape.with(self.bindings(pattern.names().into_iter(), mark).into_iter()));
        self.locals.truncate(mark);
        result
    }

    pub fn bind(&mut self, pattern: &Pattern, val: Val) -> Eval<()> {
        match pattern {
            Pattern::Name(_) => self.locals.push(val),
            Pattern::Ignored => {}
            Pattern::Tuple(patterns, span) => {
                for (at, pattern) in patterns.iter().enumerate() {
                    let part = self.part(&val, at, patterns.len(), span)?;
                    self.bind(pattern, part)?;
                }
            }
        }
        Ok(())
    }

    /// The parts of a tuple, or of a choice among tuples that are as long as its first.
    pub fn tuple_parts(&mut self, val: &Val, span: &Span) -> Eval<Vec<Val>> {
        let count = match val {
            Val::Choice(choice) => choice.cases.iter().map(|(_, case)| case.parts().len()).find(|&count| count > 0),
            _ => Some(val.parts().len()),
        };
        (0..count.unwrap_or(0)).map(|at| self.part(val, at, count.unwrap_or(0), span)).collect()
    }

    pub fn part(&mut self, val: &Val, at: usize, of: usize, span: &Span) -> Eval {
        match val {
            Val::Known(Value::Tuple(parts) | Value::List(parts)) if parts.len() == of => Ok(parts[at].clone().into()),
            Val::Tuple(parts) if parts.len() == of => Ok(parts[at].clone()),
            Val::List(list) if list.entries.len() == of && list.is_certain => Ok(list.entries[at].1.clone()),
            Val::Choice(choice) => self.distribute(choice, span, &mut |this, case| this.part(case, at, of, span)),
            _ if val.sort() == Sort::None => Err(super::Escape::expected("a tuple", val, span)),
            _ => Err(mismatch(format!("this pattern has {of} parts, and does not fit {}", val.describe()), span)),
        }
    }

    /// Those of the locals from `first` on that are constants, with their names.
    pub fn bindings<'n>(&self, names: impl Iterator<Item = &'n Name>, first: usize) -> Vec<(Arc<str>, Value)> {
        let shown = |val: &Val| match val {
            Val::Piece(piece) => self.shown_piece(*piece),
            other => self.sole_value(other),
        };
        names.zip(&self.locals[first..]).filter_map(|(name, val)| Some((name.text.clone(), shown(val)?))).collect()
    }
}

impl Pattern {
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Pattern::Name(name) => vec![name],
            Pattern::Ignored => Vec::new(),
            Pattern::Tuple(parts, _) => parts.iter().flat_map(Pattern::names).collect(),
        }
    }
}
