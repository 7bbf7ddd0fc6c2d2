//! A comprehension over one list, seen as a function of an item. If that reads no other local, it is the same in every
//! round of the loops around it, and can be worked out once for all items.

use std::sync::Arc;

use super::{Compiler, GO_ON, Val};
use crate::model::{Expr, Value};
use crate::syntax::ast::{BinaryOp, Binding, Clause, ExprKind, ExprTree, Generator, Name, Pattern};

/// `[item for name in list if filter ...]`
pub struct Body<'a> {
    pub item: &'a ExprTree,
    pub generator: &'a Generator,
    filters: &'a [Clause],
    /// That of the name.
    pub slot: usize,
}

impl<'a> Body<'a> {
    /// `None` in a move, where a constant need not stay one.
    pub fn of(list: &'a ExprTree, compiler: &Compiler) -> Option<Self> {
        let ExprKind::Comprehension(item, clauses) = &list.kind else { return None };
        let (Clause::For(generator @ Generator { pattern: Pattern::Name(_), .. }), filters) = clauses.split_first()?
        else {
            return None;
        };
        let is_plain = filters.iter().all(|it| matches!(it, Clause::If(_))) && list.is_in_program;
        (is_plain && compiler.run.is_none()).then(|| Self { item, generator, filters, slot: compiler.next_slot() })
    }

    pub fn address(&self) -> *const ExprTree {
        self.item
    }

    /// Whether it is just the name.
    pub fn is_item(&self, expr: &ExprTree) -> bool {
        matches!(expr.kind, ExprKind::Name(Name { binding: Binding::Local(slot), .. }) if slot == self.slot)
    }

    /// Whether it reads no local but the name.
    pub fn is_closed(&self, expr: &ExprTree) -> bool {
        expr.locals.is_empty() || expr.locals.start >= self.slot
    }

    pub fn has_closed_filters(&self) -> bool {
        self.filters.iter().all(|filter| matches!(filter, Clause::If(test) if self.is_closed(test)))
    }

    pub fn is_all_closed(&self) -> bool {
        self.has_closed_filters() && self.is_closed(self.item)
    }

    /// The filters, cut at each `and`.
    pub fn tests(&self) -> Vec<&'a ExprTree> {
        let filter = |clause: &'a Clause| if let Clause::If(test) = clause { Some(test) } else { None };
        let (mut left, mut tests) = (Vec::from_iter(self.filters.iter().filter_map(filter)), Vec::new());
        while let Some(test) = left.pop() {
            match &test.kind {
                ExprKind::Binary(BinaryOp::And, a, b) => left.extend([&**a, &**b]),
                _ => tests.push(test),
            }
        }
        tests
    }
}

impl Compiler<'_> {
    /// That of the next local to be bound.
    pub(super) fn next_slot(&self) -> usize {
        self.locals.len() - self.frame
    }

    /// `None` unless it is always defined.
    pub(super) fn value_of(&mut self, expr: &ExprTree) -> Option<Val> {
        if let Ok((val, Expr::TRUE)) = self.isolated(|this| this.eval(expr)) { val } else { None }
    }

    /// The list that it goes through, if that is always the same constant.
    pub(super) fn fixed_items(&mut self, body: &Body) -> Option<Arc<[Value]>> {
        let list = Some(&body.generator.list).filter(|list| list.locals.is_empty())?;
        if let Val::Known(Value::List(items)) = self.value_of(list)? { Some(items) } else { None }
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
