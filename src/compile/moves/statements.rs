//! Runs statements in order, and those that store values.

use crate::compile::declare::wrong_size;
use crate::compile::eval::{Compiler, Declared, Escape, Eval, Sort, Val, mismatch, with_stack};
use crate::diagnostic::Span;
use crate::model::{Expr, Family, Value, VarId};
use crate::syntax::ast::{self, Binding, FunctionBody, Generator, ItemKind, Statement, StatementKind, Target};

/// A store that has been worked out, and waits for the others of its statement.
struct Pending {
    var: VarId,
    when: Expr,
    position: Expr,
}

impl Compiler<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Eval<()> {
        let outer = self.locals.len();
        let result = with_stack(|| {
            statements.iter().try_for_each(|statement| {
                self.spend(1, &statement.span)?;
                self.statement(statement)?;
                self.check_overflow(&statement.span)?;
                self.assume_needs(&statement.span)
            })
        });
        self.locals.truncate(outer);
        result
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) -> Eval<()> {
        match kind {
            StatementKind::Require(condition) => {
                let holds = self.eval_truth(condition)?;
                self.insist(holds, || Escape::undefined("a `require` fails", &condition.span, "this is false"))
            }
            StatementKind::Assign { targets, values } => self.assign(targets, values),
            StatementKind::Shift { pieces, by } => self.shift(pieces, by, span),
            StatementKind::Remove(pieces) => self.remove(pieces),
            StatementKind::Place { kind, at } => self.place(kind, at, span),
            StatementKind::Let { pattern, value } => {
                let val = self.eval(value)?;
                let val = self.follow(&val);
                self.bind(pattern, val)
            }
            StatementKind::If { condition, then, otherwise } => {
                let holds = self.eval_truth(condition)?;
                self.branch(holds, &condition.span, |this| this.block(then), |this| this.block(otherwise))
            }
            StatementKind::For { each, body } => self.for_each(each, body),
            StatementKind::While { condition, body } => self.repeat(condition, body, span),
            StatementKind::Call { function, args }
                if let Binding::Global(id) = function.binding
                    && let ItemKind::Move(declared) = &self.program.declarations[id].item.kind =>
            {
                self.call_move(declared, args, span)
            }
            StatementKind::Call { function, args } => self.invoke(function, args, span, |this, body| {
                let FunctionBody::Statements(statements) = body else { return Err(Escape::Reported) };
                for slot in this.frame..this.locals.len() {
                    this.locals[slot] = this.follow(&this.locals[slot].clone());
                }
                this.block(statements)
            }),
        }
    }

    /// The move fails unless `truth` holds. `failure` explains it where it never does.
    pub(super) fn insist(&mut self, truth: Expr, failure: impl FnOnce() -> Escape) -> Eval<()> {
        match self.settle(truth) {
            Expr::FALSE => return Err(failure()),
            open => self.need(open),
        }
        Ok(())
    }

    fn for_each(&mut self, Generator { pattern, list }: &Generator, body: &[Statement]) -> Eval<()> {
        let val = self.eval(list)?;
        let entries = self.list(&val, &list.span)?;
        let entries: Vec<_> = entries.entries.iter().map(|(present, entry)| (*present, self.follow(entry))).collect();
        for (present, entry) in entries {
            self.spend(1, &list.span)?;
            self.branch(present, &list.span, |this| this.bound(pattern, entry, |this| this.block(body)), |_| Ok(()))?;
        }
        Ok(())
    }

    fn assign(&mut self, targets: &[Target], values: &[ast::ExprTree]) -> Eval<()> {
        let mut pending = Vec::new();
        for (target, value) in targets.iter().zip(values) {
            let Binding::Global(id) = target.name.binding else { return Err(Escape::Reported) };
            let Declared::Family(id) = self.globals[id] else { return Err(Escape::Reported) };
            let (family, val) = (self.variables.families[id].clone(), self.eval(value)?);
            let outer = self.guards.len();
            let mut store = |this: &mut Self, var: VarId, val: &Val| {
                let position = this.position_in(var, val, &value.span)?;
                pending.push(Pending { var, when: this.exprs.and(this.guards[outer..].iter().copied()), position });
                Eval::Ok(())
            };
            match (family.arity, &target.indices[..]) {
                (0, []) => store(self, family.first, &val)?,
                (0, _) => return Err(mismatch(format!("`{}` has no indices", family.name), &target.span)),
                (_, []) => {
                    for (var, val) in family.vars().zip(self.spread(&family, &val, &value.span)?) {
                        store(self, var, &val)?;
                    }
                }
                (_, indices) => {
                    let (key, span) = self.key(indices)?;
                    let is_slice = key.sort() == Sort::List && self.takes_lists_apart(&Val::Family(id, None));
                    self.lift(&key, &span, &mut |this, key| {
                        let each = match key {
                            Value::List(keys) if is_slice => {
                                keys.iter().zip(this.spread_over(keys.len(), target, &val, &value.span)?).collect()
                            }
                            _ => vec![(key, val.clone())],
                        };
                        for (key, val) in each {
                            let var = this.variables.entry(id, key, &span)?;
                            store(this, var, &val)?;
                        }
                        Ok(Val::NONE)
                    })?;
                }
            }
        }
        pending.into_iter().for_each(|Pending { var, when, position }| self.write(var, when, position));
        Ok(())
    }

    /// What `x = val` gives each of the variables of `x`.
    fn spread(&mut self, family: &Family, val: &Val, span: &Span) -> Eval<Vec<Val>> {
        let size = family.indices.len();
        if let Some(value) = val.as_known().filter(|_| !self.is_in_every_domain(family, val))
            && let Some(each) = self.one_for_each_index(family, value, span)?
        {
            return Ok(each.into_iter().map(Val::Known).collect());
        }
        if let Val::Choice(choice) = val
            && matches!(val.sort(), Sort::List | Sort::Picture)
        {
            let mut columns = vec![Vec::new(); size];
            for (guard, case) in self.possible(choice.cases.clone()) {
                let each = self.guarded(guard, |this| this.spread(family, &case, span))?;
                columns.iter_mut().zip(each.into_iter().flatten()).for_each(|(column, val)| column.push((guard, val)));
            }
            return columns.into_iter().map(|cases| self.merge(cases, span)).collect();
        }
        if val.is_known() || val.sort() != Sort::List {
            return Ok(vec![val.clone(); size]);
        }
        self.items_of_size(val, size, span, |given| wrong_size(&family.name, size, given, span))
    }

    /// What `x[keys] = val` gives each of so many entries: an item of a list, or else `val` itself.
    fn spread_over(&mut self, size: usize, target: &Target, val: &Val, span: &Span) -> Eval<Vec<Val>> {
        if val.sort() != Sort::List {
            return Ok(vec![val.clone(); size]);
        }
        self.items_of_size(val, size, span, |given| wrong_size(target.span.text(), size, given, span))
    }

    fn items_of_size(
        &mut self,
        val: &Val,
        size: usize,
        span: &Span,
        misfit: impl Fn(usize) -> Escape,
    ) -> Eval<Vec<Val>> {
        let list = self.list(val, span)?;
        let count = self.exprs.count(list.entries.iter().map(|(present, _)| *present));
        let fits = self.exprs.within(count, size as i64, size as i64);
        self.insist(fits, || misfit(list.entries.len()))?;
        (1..=size as i64).map(|at| self.nth(&list, &Value::Int(at), span)).collect()
    }
}
