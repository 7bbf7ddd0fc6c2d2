//! Rules and goals, and the rules that pieces bring with them.

use itertools::Itertools;

use crate::compile::eval::{Compiler, Declared, Escape, Eval, GO_ON, Val};
use crate::diagnostic::{Diagnostic, Span, warning};
use crate::limits;
use crate::model::{Constraint, Expr, Goals, Origin, Value};
use crate::syntax::ast::{self, Binding, Clause, ExprKind, ItemKind};

impl Compiler<'_> {
    /// One constraint for each binding of the rule's clauses.
    pub fn rule(&mut self, rule: &ast::RuleDecl, span: &Span, constraints: &mut Vec<Constraint>) -> Eval<()> {
        let clauses = rule.clauses.iter();
        let patterns = clauses.filter_map(|it| if let Clause::For(each) = it { Some(&each.pattern) } else { None });
        let names = patterns.flat_map(ast::Pattern::names).collect_vec();
        let name = rule.name.as_ref().map(|name| name.text.clone());
        let origin = |bindings: Vec<_>| Origin { name: name.clone(), span: span.clone(), bindings: bindings.into() };
        let (first, mut has_looked) = (constraints.len(), false);
        let mut instances = |this: &mut Self| {
            let mut instances = Vec::new();
            let result = this.each(&rule.clauses, None, &mut |this, reached| {
                let body = this.defined_truth(&rule.body)?;
                if body == Expr::TRUE && !std::mem::replace(&mut has_looked, true) {
                    this.warn_of_distinct_cells(&rule.body)?;
                }
                let holds = this.exprs.implies(reached.unwrap_or(Expr::TRUE), body);
                if holds != Expr::TRUE {
                    limits::LIST.check(first + instances.len(), span)?;
                    instances
                        .push(Constraint { holds, origin: origin(this.bindings(names.iter().copied(), this.frame)) });
                }
                GO_ON
            });
            constraints.truncate(first);
            constraints.append(&mut instances);
            result
        };
        // An `all` or an `any` in the body sees to its own order.
        let no_item = ast::ExprTree::new(ExprKind::None, span.clone());
        if self.in_any_order(&rule.clauses, &no_item, &mut instances)?.is_none() {
            let (_, clauses_defined) = self.isolated(instances)?;
            constraints.extend(
                (clauses_defined != Expr::TRUE)
                    .then(|| Constraint { holds: clauses_defined, origin: origin(Vec::new()) }),
            );
        }
        self.warn_if_never(&constraints[first..], "rule", &rule.body.span);
        Ok(())
    }

    pub(super) fn goal(&mut self, goal: &ast::ExprTree, span: &Span, goals: &mut Goals) -> Eval<()> {
        if !self.program.has_moves() {
            let error = Diagnostic::error("only a move puzzle has a goal").label(span, "the puzzle has no `move`");
            return Err(error.hint("write `rule` in place of `goal`").into());
        }
        let origin = Origin { name: Some("goal".into()), span: span.clone(), bindings: Box::default() };
        // `stuck` is the one local that a goal can read.
        let mut given = |stuck: bool| self.in_frame([Val::Truth(stuck.into())], |this| this.defined_truth(goal));
        let in_play = given(false)?;
        let when_stuck = if goal.locals.is_empty() { in_play } else { given(true)? };
        let either = self.exprs.or([in_play, when_stuck]);
        let lists = [(&mut goals.in_play, in_play), (&mut goals.when_stuck, when_stuck), (&mut goals.either, either)];
        lists.into_iter().for_each(|(list, holds)| list.push(Constraint { holds, origin: origin.clone() }));
        self.warn_if_never(&goals.either[goals.either.len() - 1..], "goal", &goal.span);
        Ok(())
    }

    /// That the expression is defined, and true.
    fn defined_truth(&mut self, expr: &ast::ExprTree) -> Eval<Expr> {
        let (truth, defined) = self.isolated(|this| this.eval_truth(expr))?;
        let truth = truth.unwrap_or(Expr::FALSE);
        // What `all` skips need not be defined. Where it holds it skips nothing, which leaves plain tests.
        let defined = if defined != Expr::TRUE && self.run.is_none() && self.program.has_moves() {
            self.given(truth, defined)
        } else {
            defined
        };
        Ok(self.exprs.and([defined, truth]))
    }

    /// `distinct(row)` compares the cells themselves, where their values were meant.
    fn warn_of_distinct_cells(&mut self, body: &ast::ExprTree) -> Eval<()> {
        if let ExprKind::Call(ast::Name { text, binding: Binding::Builtin(_), .. }, args) = &body.kind
            && let ("distinct", [list]) = (&**text, &args[..])
            && let Val::Known(Value::List(items)) = self.eval(list)?
            && let [Value::Cell(_), ..] = items[..]
        {
            let warning = Diagnostic::warning("this compares cells, and no variable").at(&list.span);
            self.warn(warning.hint(format!("write `distinct(x[c] for c in {})`", list.span.text())));
        }
        Ok(())
    }

    pub(super) fn warn_if_never(&mut self, constraints: &[Constraint], what: &str, span: &Span) {
        if let Some(never) = constraints.iter().find(|constraint| constraint.holds == Expr::FALSE) {
            let warning = warning!("this {what} can never hold").at(span);
            let bindings =
                never.origin.bindings.iter().map(|(name, value)| format!("{name} = {}", value.brief())).join(", ");
            self.warn(if bindings.is_empty() { warning } else { warning.note(format!("with {bindings}")) });
        }
    }

    pub(super) fn count_copies(
        &mut self,
        id: usize,
        piece: &ast::PieceDecl,
        span: &Span,
        constraints: &mut Vec<Constraint>,
    ) -> Eval<()> {
        let Declared::Constant(Val::Kind(classes)) = self.globals[id].clone() else { return Err(Escape::Reported) };
        for id in classes {
            let class = &self.pieces.classes[id];
            let [least, most] =
                [*class.copies.start(), *class.copies.end()].map(|count| i64::try_from(count).unwrap_or(i64::MAX));
            let bindings = class.label.iter().map(|label| ("label".into(), label.clone())).collect();
            let placed = (0..class.layout.placements.len()).map(|at| self.lies(id, at)).collect_vec();
            let count = self.exprs.count(placed);
            let holds = self.exprs.within(count, least, most);
            if holds != Expr::TRUE {
                let name = Some(format!("copies of {}", piece.name.text).into());
                constraints.push(Constraint { holds, origin: Origin { name, span: span.clone(), bindings } });
            }
        }
        Ok(())
    }

    pub(super) fn keep_pieces_apart(&mut self, constraints: &mut Vec<Constraint>) -> Eval<()> {
        let is_piece = |item: &&ast::Item| matches!(item.kind, ItemKind::Piece(_));
        let first_piece = self.program.declarations.iter().map(|declaration| &declaration.item).find(is_piece);
        let Some(ast::Item { span, .. }) = first_piece else { return Ok(()) };
        for cell in self.grid(span)?.cells() {
            let occupants = self.occupants(cell, self.pieces.all());
            self.spend(1 + occupants.len(), span)?;
            let count = self.exprs.count(occupants.into_iter().map(|(lies, _)| lies));
            let holds = self.exprs.within(count, 0, 1);
            if holds != Expr::TRUE {
                let bindings = Box::new([("cell".into(), Value::Cell(cell))]);
                let origin = Origin { name: Some("pieces do not overlap".into()), span: span.clone(), bindings };
                constraints.push(Constraint { holds, origin });
            }
        }
        Ok(())
    }
}
