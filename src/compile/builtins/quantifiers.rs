//! `all` and `any`, which stop at the first item that decides them.

use std::ops::ControlFlow;

use super::Args;
use crate::compile::eval::{Compiler, Eval, GO_ON, Total, Val};
use crate::diagnostic::Span;
use crate::model::Expr;
use crate::syntax::ast::{self, ExprKind};

pub fn all(compiler: &mut Compiler, args: &Args) -> Eval {
    Hunt::run(compiler, &args.exprs[0], false)
}

pub fn any(compiler: &mut Compiler, args: &Args) -> Eval {
    Hunt::run(compiler, &args.exprs[0], true)
}

/// Goes through a list for an item with the truth that settles `all` or `any`.
struct Hunt {
    sought: bool,
    /// For each item so far, that it is not the one.
    misses: Vec<Expr>,
    is_known: bool,
    /// The needs from here on arose since the last item.
    mark: usize,
}

impl Hunt {
    fn run(compiler: &mut Compiler, list: &ast::ExprTree, sought: bool) -> Eval {
        if let Some(truth) = compiler.total_over_part(if sought { Total::Any } else { Total::All }, list) {
            return Ok(truth);
        }
        if let ExprKind::Comprehension(item, clauses) = &list.kind
            && let Some(truth) =
                compiler.in_any_order(clauses, item, |compiler| Self::in_order(compiler, list, sought))?
        {
            return Ok(compiler.dependent(truth));
        }
        Self::in_order(compiler, list, sought)
    }

    fn in_order(compiler: &mut Compiler, list: &ast::ExprTree, sought: bool) -> Eval {
        let mut hunt = Hunt { sought, misses: Vec::new(), is_known: true, mark: compiler.needs.len() };
        match hunt.walk(compiler, list) {
            Err(escape) if compiler.is_recoverable(&escape) && !hunt.is_known => compiler.need(Expr::FALSE),
            other => _ = other?,
        }
        hunt.excuse_needs(compiler);
        let all_miss = compiler.exprs.and(hunt.misses);
        let truth = compiler.exprs.iff(all_miss, (!sought).into());
        Ok(if hunt.is_known { Val::bool(truth == Expr::TRUE) } else { compiler.truth_val(truth) })
    }

    fn walk(&mut self, compiler: &mut Compiler, list: &ast::ExprTree) -> Eval<ControlFlow<()>> {
        match &list.kind {
            ExprKind::Comprehension(item, clauses) => {
                return compiler.each(clauses, None, &mut |compiler, reached| {
                    let truth = compiler.condition(item)?;
                    self.visit(compiler, reached, &truth, &item.span)
                });
            }
            ExprKind::List(items) => {
                for item in items {
                    let truth = compiler.condition(item)?;
                    if self.visit(compiler, None, &truth, &item.span)?.is_break() {
                        break;
                    }
                }
            }
            _ => {
                let val = compiler.eval(list)?;
                for (present, entry) in &compiler.list(&val, &list.span)?.entries {
                    let reached = Some(*present).filter(|_| !val.is_known());
                    let visit = |compiler: &mut Compiler| self.visit(compiler, reached, entry, &list.span);
                    if compiler.guarded(*present, visit)?.is_some_and(|flow| flow.is_break()) {
                        break;
                    }
                }
            }
        }
        GO_ON
    }

    fn visit(
        &mut self,
        compiler: &mut Compiler,
        reached: Option<Expr>,
        item: &Val,
        span: &Span,
    ) -> Eval<ControlFlow<()>> {
        compiler.spend(1, span)?;
        let truth = compiler.truth(item, span)?;
        self.excuse_needs(compiler);
        let is_other = compiler.exprs.iff(truth, (!self.sought).into());
        let miss = compiler.exprs.implies(reached.unwrap_or(Expr::TRUE), is_other);
        self.misses.extend(Some(miss).filter(|&miss| miss != Expr::TRUE));
        let is_known = reached.is_none() && item.is_known();
        self.is_known &= is_known;
        Ok(if is_known && miss == Expr::FALSE { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// What comes after the item sought need not be defined.
    fn excuse_needs(&mut self, compiler: &mut Compiler) {
        if compiler.needs.len() > self.mark {
            let (needs, still_looking) =
                (compiler.take_needs(self.mark), compiler.exprs.and(self.misses.iter().copied()));
            let excused = compiler.exprs.implies(still_looking, needs);
            compiler.needs.push(excused);
            self.mark = compiler.needs.len();
        }
    }
}
