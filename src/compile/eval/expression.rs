//! The walk over an expression's tree: names, calls, and the operators that skip what they do not need.

use smallvec::SmallVec;

use super::bodies::Body;
use super::{Choice, Compiler, Declared, Escape, Eval, FaultKind, Sort, Val, with_stack};
use crate::compile::builtins::{Args, BUILTINS};
use crate::compile::picture;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::{Expr, Value};
use crate::syntax::ast::{self, BinaryOp, Binding, ExprKind, FunctionBody, ItemKind, Name, Symbols};
use crate::technique::Technique;

/// The values of some arguments, which are seldom many.
type Vals = SmallVec<[Val; 3]>;

impl<'p> Compiler<'p> {
    #[inline]
    pub fn eval(&mut self, expr: &ast::ExprTree) -> Eval {
        match self.eval_lazily(expr) {
            Ok(lazy @ Val::Lazy(_)) => self.written_out(lazy, &expr.span),
            other => other,
        }
    }

    /// The same, but it may give a `Val::Lazy`.
    pub fn eval_lazily(&mut self, expr: &ast::ExprTree) -> Eval {
        let span = &expr.span;
        self.spend(1, span)?;
        match &expr.kind {
            ExprKind::Int(number) => Ok(Val::int(*number)),
            ExprKind::Bool(truth) => Ok(Val::bool(*truth)),
            ExprKind::None => Ok(Val::NONE),
            ExprKind::Text(text) => Ok(Value::Text(text.clone()).into()),
            ExprKind::Name(name) => self.name(name),
            _ if expr.is_invariant && self.run.is_none() => self.invariant(expr),
            ExprKind::Comprehension(..) if expr.is_in_program && expr.locals.len() == 1 && self.run.is_none() => {
                self.by_argument(expr)
            }
            _ => self.compound(expr),
        }
    }

    /// What is the same in every round of a loop is worked out once, if it is always defined.
    fn invariant(&mut self, expr: &ast::ExprTree) -> Eval {
        let address = std::ptr::from_ref(expr);
        if let Some(val) = self.control.attempt(Technique::LoopInvariants, || self.invariants.get(&address)) {
            return Ok(val.clone());
        }
        let needs = self.needs.len();
        let val = self.compound(expr)?;
        if self.needs.len() == needs {
            self.invariants.insert(address, val.clone());
        }
        Ok(val)
    }

    /// So is a set such as `[c for c in cells if x[c] == colour]`, for each colour.
    fn by_argument(&mut self, expr: &ast::ExprTree) -> Eval {
        let Val::Known(argument @ (Value::Int(_) | Value::Text(_))) = &self.locals[self.frame + expr.locals.start]
        else {
            return self.compound(expr);
        };
        let (key, needs) = ((std::ptr::from_ref(expr), argument.clone()), self.needs.len());
        if let Some(val) = self.control.attempt(Technique::LoopInvariants, || self.indexes.by_argument.get(&key)) {
            return Ok(val.clone());
        }
        let val = self.compound(expr)?;
        if self.needs.len() == needs && matches!(&val, Val::List(list) if !list.is_certain) {
            self.indexes.by_argument.insert(key, val.clone());
        }
        Ok(val)
    }

    fn compound(&mut self, expr: &ast::ExprTree) -> Eval {
        let val = with_stack(|| self.operation(expr))?;
        self.check_overflow(&expr.span)?;
        Ok(val)
    }

    fn operation(&mut self, expr: &ast::ExprTree) -> Eval {
        let span = &expr.span;
        match &expr.kind {
            ExprKind::Picture(rows) => Ok(Value::Picture(picture::from_rows(rows, Symbols::Inferred, span)?).into()),
            ExprKind::Tuple(parts) => {
                let tuple = Val::tuple_of(&mut self.eval_all(parts)?);
                self.weighed(tuple, span)
            }
            ExprKind::List(items) => {
                let list = Val::list_of(&mut self.eval_all(items)?);
                self.weighed(list, span)
            }
            ExprKind::Comprehension(item, clauses) => match Body::of(expr, self).and_then(|it| self.selection(&it)) {
                Some(selection) => Ok(selection),
                None => self.comprehension(item, clauses, span),
            },
            ExprKind::If { condition, then, otherwise } => self.conditional(condition, then, otherwise, span),
            ExprKind::Not(operand) => {
                let operand = self.condition(operand)?;
                Ok(self.negation(operand))
            }
            ExprKind::Negate(operand) => {
                let val = self.eval(operand)?;
                self.negate(&val, span)
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, span),
            ExprKind::Index(target, indices) => self.index(target, indices),
            ExprKind::Call(function, args) => self.call(function, args, span),
            ExprKind::Field(target, field) => {
                let val = self.eval(target)?;
                self.field(&val, field, &target.span)
            }
            _ => self.eval(expr),
        }
    }

    pub fn eval_all(&mut self, exprs: &[ast::ExprTree]) -> Eval<Vals> {
        let mut vals = Vals::new();
        for expr in exprs {
            vals.push(self.eval(expr)?);
        }
        Ok(vals)
    }

    /// A value that depends on no variable. `role` says what it is for, as in "a grid's size".
    pub fn constant(&mut self, expr: &ast::ExprTree, role: &str) -> Eval<Value> {
        match self.isolated(|this| this.eval(expr))? {
            (Some(Val::Known(value)), Expr::TRUE) => Ok(value),
            (Some(Val::Kind(classes)), _) if self.all_single(&classes) => {
                Ok(Value::list(classes.map(|class| self.pieces.classes[class].name())))
            }
            _ => Err(error!("{role} must be known before solving")
                .label(&expr.span, "this depends on a variable or a piece")
                .into()),
        }
    }

    fn name(&mut self, name: &Name) -> Eval {
        match name.binding {
            Binding::Local(slot) => Ok(self.locals[self.frame + slot].clone()),
            Binding::Global(id) => self.global(id, &name.span),
            Binding::Builtin(id) => self.builtin_value(id, &name.span),
            Binding::Unknown => Err(Escape::Reported),
        }
    }

    fn global(&mut self, id: usize, span: &Span) -> Eval {
        match self.globals[id].clone() {
            Declared::Constant(val) => Ok(val),
            Declared::Family(family) => Ok(self.family_val(family)),
            Declared::Derived(val, defined) => {
                let (val, defined) = if self.run.is_some() { self.rederive(id, span)? } else { (val, defined) };
                self.need(defined);
                if defined == Expr::FALSE {
                    return Err(Escape::undefined("this has no value", span, "undefined").here());
                }
                Ok(val)
            }
            Declared::Pending | Declared::Evaluating => {
                with_stack(|| self.declare_early(id, span))?;
                self.global(id, span)
            }
            Declared::Failed => Err(Escape::Reported),
        }
    }

    /// A `let` in the state that the running move has reached.
    fn rederive(&mut self, id: usize, span: &Span) -> Eval<(Val, Expr)> {
        if let Some(known) = self.run.as_ref().and_then(|run| run.derived.get(&id)) {
            return Ok(known.clone());
        }
        let ItemKind::Let { value, .. } = &self.program.declarations[id].item.kind else {
            return Err(Escape::Reported);
        };
        let evaluate = |this: &mut Self| this.in_frame(Vec::new(), |this| this.eval(value));
        let result = with_stack(|| self.isolated(evaluate));
        let (val, defined) = result.map_err(|escape| escape.map(|error| error.label(span, "used here")))?;
        let derived = (val.unwrap_or(Val::NONE), defined);
        self.run.iter_mut().for_each(|run| _ = run.derived.insert(id, derived.clone()));
        Ok(derived)
    }

    fn call(&mut self, function: &Name, args: &[ast::ExprTree], span: &Span) -> Eval {
        if let Binding::Builtin(id) = function.binding {
            return BUILTINS[id].call(self, Args { exprs: args, vals: &[], span });
        }
        self.invoke(function, args, span, |this, body| match body {
            FunctionBody::Value(value) => this.eval(value),
            FunctionBody::Statements(_) => Err(Escape::Reported),
        })
    }

    /// Runs the body of a declared function on its arguments.
    pub fn invoke<T>(
        &mut self,
        name: &Name,
        args: &[ast::ExprTree],
        span: &Span,
        run: impl FnOnce(&mut Self, &'p FunctionBody) -> Eval<T>,
    ) -> Eval<T> {
        let Binding::Global(id) = name.binding else { return Err(Escape::Reported) };
        let ItemKind::Function(function) = &self.program.declarations[id].item.kind else {
            return Err(Escape::Reported);
        };
        let mut vals = Vals::new();
        for arg in args {
            vals.push(if self.run.is_none() { self.eval_lazily(arg) } else { self.eval(arg) }?);
        }
        self.in_frame(vals, |this| {
            run(this, &function.body).map_err(|escape| {
                let bindings = this.bindings(function.params.iter(), this.frame);
                escape
                    .with(bindings.into_iter())
                    .map(|error| error.label(span, format!("`{}` is called here", name.text)))
            })
        })
    }

    /// Evaluates to `Known` or `Truth`.
    pub fn condition(&mut self, expr: &ast::ExprTree) -> Eval {
        match self.eval(expr)? {
            known @ Val::Known(Value::Bool(_)) => Ok(known),
            other => {
                let truth = self.truth(&other, &expr.span)?;
                Ok(self.truth_val(truth))
            }
        }
    }

    pub fn eval_truth(&mut self, expr: &ast::ExprTree) -> Eval<Expr> {
        let val = self.condition(expr)?;
        self.truth(&val, &expr.span)
    }

    pub fn truth(&mut self, val: &Val, span: &Span) -> Eval<Expr> {
        match val {
            Val::Known(Value::Bool(truth)) => Ok((*truth).into()),
            Val::Truth(truth) => Ok(*truth),
            Val::Choice(choice) => {
                let merged = self.distribute(choice, span, &mut |this, case| this.truth(case, span).map(Val::Truth))?;
                self.truth(&merged, span)
            }
            other => Err(match (Escape::expected(Sort::Truth.name(), other, span), other.sort()) {
                (escape, Sort::Number) => escape.hint("a number is not a truth: compare it, as in `x != 0`"),
                (escape, Sort::List) => escape.hint("`all(...)` and `any(...)` make one truth of a list"),
                (escape, _) => escape,
            }),
        }
    }

    pub fn number(&mut self, val: &Val, span: &Span) -> Eval<Expr> {
        match val {
            Val::Known(Value::Int(number)) => Ok(self.exprs.constant(*number)),
            Val::Number(number) => Ok(*number),
            Val::Choice(choice) => {
                let merged =
                    self.distribute(choice, span, &mut |this, case| this.number(case, span).map(Val::Number))?;
                self.number(&merged, span)
            }
            other => Err(match (Escape::expected("a number", other, span), other.sort()) {
                (escape, Sort::Truth) => {
                    escape.hint("`count(...)` counts truths; `if x then 1 else 0` makes one a number")
                }
                (escape, _) => escape,
            }),
        }
    }

    fn negation(&mut self, truth: Val) -> Val {
        match truth {
            Val::Truth(truth) => Val::Truth(self.exprs.not(truth)),
            known => Val::bool(matches!(known, Val::Known(Value::Bool(false)))),
        }
    }

    fn conditional(
        &mut self,
        condition: &ast::ExprTree,
        then: &ast::ExprTree,
        otherwise: &ast::ExprTree,
        span: &Span,
    ) -> Eval {
        let holds = match self.condition(condition)? {
            Val::Truth(holds) => holds,
            known => return self.eval(if matches!(known, Val::Known(Value::Bool(true))) { then } else { otherwise }),
        };
        let mut cases = Vec::new();
        for (guard, branch) in [(holds, then), (self.exprs.not(holds), otherwise)] {
            cases.extend(self.guarded(guard, |this| this.eval(branch))?.map(|val| (guard, val)));
        }
        let complete = cases.len() == 2;
        self.distribute(&Choice::new(cases, None, complete), span, &mut |_, case| Ok(case.clone()))
    }

    fn binary(&mut self, op: BinaryOp, left: &ast::ExprTree, right: &ast::ExprTree, span: &Span) -> Eval {
        use BinaryOp::*;
        match op {
            And | Or | Implies => return self.connective(op, left, right),
            In | NotIn => {
                let found = self.membership(left, right, span)?;
                return Ok(if op == In { found } else { self.negation(found) });
            }
            _ => {}
        }
        let (a, b) = (self.eval_lazily(left)?, self.eval_lazily(right)?);
        if let ((Val::Lazy(lazy), Val::Known(other)) | (Val::Known(other), Val::Lazy(lazy)), Equal | NotEqual) =
            ((&a, &b), op)
            && lazy.differs_from(other)
        {
            return Ok(Val::bool(op == NotEqual));
        }
        let (a, b) = (self.written_out(a, &left.span)?, self.written_out(b, &right.span)?);
        let spans = [&left.span, &right.span];
        match op {
            Equal | NotEqual => {
                self.warn_of_stray_text(&a, &b, spans);
                let same = self.equal(&a, &b, span)?;
                let same =
                    if a.is_known() && b.is_known() { Val::bool(same == Expr::TRUE) } else { self.truth_val(same) };
                Ok(if op == Equal { same } else { self.negation(same) })
            }
            Less | AtMost | Greater | AtLeast => self.order(op, [&a, &b], spans),
            Has => self.has(&a, &b, spans),
            Range => self.range([&a, &b], spans, span),
            _ => self.arithmetic(op, [&a, &b], spans, span),
        }
    }

    fn connective(&mut self, op: BinaryOp, left: &ast::ExprTree, right: &ast::ExprTree) -> Eval {
        let first = self.condition(left)?;
        let goes_on = if op == BinaryOp::Or { self.negation(first) } else { first };
        let goes_on = match goes_on {
            Val::Truth(truth) => truth,
            Val::Known(Value::Bool(true)) => return self.condition(right),
            _ => return Ok(Val::bool(op != BinaryOp::And)),
        };
        let second = self.guarded(goes_on, |this| this.eval_truth(right))?.unwrap_or(Expr::FALSE);
        let truth =
            if op == BinaryOp::And { self.exprs.and([goes_on, second]) } else { self.exprs.implies(goes_on, second) };
        Ok(self.truth_val(truth))
    }
}

/// An operation that these values do not have.
pub fn mismatch(title: String, span: &Span) -> Escape {
    Escape::new(FaultKind::WrongType, Diagnostic::error(title).at(span))
}
