//! Resolves the names in statements.

use itertools::Itertools;

use super::resolve::Resolver;
use crate::compile::eval::with_stack;
use crate::diagnostic::error;
use crate::syntax::ast::{Binding, FunctionBody, ItemKind, Move, Statement, StatementKind, Target};

impl<'a> Resolver<'a> {
    pub(super) fn block(&mut self, statements: &mut [Statement]) {
        let outer = self.locals.len();
        with_stack(|| statements.iter_mut().for_each(|statement| self.statement(statement)));
        self.locals.truncate(outer);
    }

    fn statement(&mut self, statement: &mut Statement) {
        self.read_call_as_keyword(statement);
        match &mut statement.kind {
            StatementKind::Require(value) | StatementKind::Remove(value) => self.expr(value),
            StatementKind::Assign { targets, values } => {
                targets.iter_mut().for_each(|target| self.target(target));
                self.exprs(values);
            }
            StatementKind::Shift { pieces: first, by: second } | StatementKind::Place { kind: first, at: second } => {
                self.expr(first);
                self.expr(second);
            }
            StatementKind::Let { pattern, value } => {
                self.expr(value);
                self.pattern(pattern);
            }
            StatementKind::If { condition, then, otherwise } => {
                self.expr(condition);
                self.block(then);
                self.block(otherwise);
            }
            StatementKind::For { each, body } => {
                let outer = self.locals.len();
                self.generator(each);
                self.block(body);
                self.locals.truncate(outer);
            }
            StatementKind::While { condition, body } => {
                self.expr(condition);
                self.block(body);
            }
            StatementKind::Call { function, args } if let Some((id, declared)) = self.move_named(&function.text) => {
                self.exprs(args);
                self.bind_global(function, id);
                let names =
                    declared.args.iter().map(|arg| arg.pattern.names().iter().map(|name| &name.text).join(", "));
                let (usage, arity) = (format!("{}({})", function.text, names.format(", ")), declared.args.len());
                self.check_arity(arity..=arity, args.len(), &usage, &statement.span);
            }
            StatementKind::Call { function, args } => {
                let body = self.call(function, args, &statement.span).map(|function| &function.body);
                if function.binding != Binding::Unknown && !matches!(body, Some(FunctionBody::Statements(_))) {
                    let error = error!("`{}` gives a value, and does nothing", function.text);
                    self.errors.push(error.at(&statement.span).hint("to insist on a truth, put `require` before it"));
                }
            }
        }
    }

    /// The move above that `start` calls by this name, unless a function hides it.
    fn move_named(&self, name: &str) -> Option<(usize, &'a Move)> {
        if !self.may_call_moves || matches!(self.global(name), Some((_, ItemKind::Function(_)))) {
            return None;
        }
        self.declarations.iter().enumerate().find_map(|(id, declaration)| match &declaration.item.kind {
            ItemKind::Move(declared) if *declared.name.text == *name => Some((id, declared)),
            _ => None,
        })
    }

    /// `require(x)` and `remove(x)` are calls only if there is such a function.
    fn read_call_as_keyword(&self, statement: &mut Statement) {
        if let StatementKind::Call { function, args } = &statement.kind
            && let [only] = &args[..]
            && !matches!(self.global(&function.text), Some((_, ItemKind::Function(_))))
            && self.move_named(&function.text).is_none()
        {
            match &*function.text {
                "require" => statement.kind = StatementKind::Require(only.clone()),
                "remove" => statement.kind = StatementKind::Remove(only.clone()),
                _ => {}
            }
        }
    }

    fn target(&mut self, target: &mut Target) {
        self.value(&mut target.name);
        self.exprs(&mut target.indices);
        let name = &target.name;
        match (name.binding, self.global(&name.text)) {
            (Binding::Unknown, _) | (Binding::Global(_), Some((_, ItemKind::Var(_)))) => {}
            _ => self.errors.push(
                error!("`{}` is not a variable", name.text).label(&name.span, "only a `var` can be given a new value"),
            ),
        }
    }
}
