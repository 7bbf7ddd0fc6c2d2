//! A comprehension over one list, seen as a function of an item. If that reads no other local, it is the same in every
//! round of the loops around it, and can be worked out once for all items.

use super::{Compiler, GO_ON, Val};
use crate::model::{Expr, Value};
use crate::syntax::ast::{Clause, ExprKind, ExprTree, Generator, Pattern};

/// `[item for name in list if filter ...]`
pub struct Body<'a> {
    pub item: &'a ExprTree,
    pub generator: &'a Generator,
    filters: &'a [Clause],
}

impl<'a> Body<'a> {
    /// `None` in a move, where a constant need not stay one.
    pub fn of(list: &'a ExprTree, compiler: &Compiler) -> Option<Self> {
        let ExprKind::Comprehension(item, clauses) = &list.kind else { return None };
        let (Clause::For(generator), filters) = clauses.split_first()? else { return None };
        let is_plain =
            matches!(generator.pattern, Pattern::Name(_)) && filters.iter().all(|it| matches!(it, Clause::If(_)));
        (is_plain && list.is_in_program && compiler.run.is_none()).then_some(Self { item, generator, filters })
    }

    pub fn address(&self) -> *const ExprTree {
        self.item
    }

    pub fn reads_only_its_item(&self, compiler: &Compiler) -> bool {
        self.filters_read_only_the_item(compiler) && is_closed(self.item, compiler)
    }

    pub fn filters_read_only_the_item(&self, compiler: &Compiler) -> bool {
        self.filters.iter().all(|filter| matches!(filter, Clause::If(test) if is_closed(test, compiler)))
    }
}

fn is_closed(expr: &ExprTree, compiler: &Compiler) -> bool {
    expr.locals.is_empty() || expr.locals.start >= compiler.next_slot()
}

impl Compiler<'_> {
    /// That of the next local to be bound.
    pub(super) fn next_slot(&self) -> usize {
        self.locals.len() - self.frame
    }

    /// What the body makes of one value, as `each` would give it: nothing if a filter drops it. `None` unless that is
    /// always defined. Without `needs_item`, only the filters are evaluated.
    pub(super) fn apply(&mut self, body: &Body, value: Value, needs_item: bool) -> Option<Option<(Option<Expr>, Val)>> {
        let mut entry = None;
        let visit = &mut |this: &mut Self, reached| {
            entry = Some((reached, if needs_item { this.eval(body.item)? } else { Val::bool(true) }));
            GO_ON
        };
        let pattern = &body.generator.pattern;
        let ran = self.isolated(|this| this.bound(pattern, value.into(), |this| this.each(body.filters, None, visit)));
        matches!(ran, Ok((Some(_), Expr::TRUE))).then_some(entry)
    }
}
