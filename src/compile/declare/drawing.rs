//! The `show` declaration.

use crate::compile::eval::{Compiler, Eval, FaultKind, Val};
use crate::diagnostic::Span;
use crate::model::{Drawing, Expr, Symbol, Value};
use crate::syntax::ast::{Item, ItemKind, Pattern};

impl Compiler<'_> {
    pub(super) fn drawing(&mut self) -> Eval<Option<Drawing>> {
        let Some(Item { kind: ItemKind::Show { position, symbol }, span }) = self.program.standing("show") else {
            return Ok(None);
        };
        let (pattern, mut positions) = (Pattern::Name(position.clone()), Vec::new());
        let grid = self.grid(span)?;
        for pos in grid.positions() {
            let mut cases = Vec::new();
            let shown = self.isolated(|this| {
                let val = this.bound(&pattern, Value::Cell(pos).into(), |this| this.eval(symbol))?;
                this.symbol_cases(Expr::TRUE, &val, &symbol.span, &mut cases)
            });
            let (_, defined) = match shown {
                Err(escape) if escape.kind() == Some(FaultKind::Undefined) && !grid.needs_symbol(pos) => {
                    (None, Expr::FALSE)
                }
                other => other?,
            };
            positions.push(cases.into_iter().map(|(when, symbol)| (self.exprs.and([defined, when]), symbol)).collect());
        }
        Ok(Some(Drawing { positions, span: symbol.span.clone() }))
    }

    pub(super) fn symbol_cases(
        &mut self,
        when: Expr,
        val: &Val,
        span: &Span,
        cases: &mut Vec<(Expr, Symbol)>,
    ) -> Eval<()> {
        match val {
            Val::Number(number) => cases.push((when, Symbol::Number(*number))),
            Val::Choice(choice) => {
                for (guard, case) in &choice.cases {
                    let when = self.exprs.and([when, *guard]);
                    self.symbol_cases(when, case, span, cases)?;
                }
            }
            Val::Piece(piece) => {
                let class = &self.pieces.classes[piece.class];
                let initial = || Value::text(&class.kind.chars().take(1).collect::<String>());
                cases.push((when, Symbol::Fixed(class.label.clone().unwrap_or_else(initial))));
            }
            _ => {
                for (guard, value) in self.constants(val, span)? {
                    cases.push((self.exprs.and([when, guard]), Symbol::Fixed(value)));
                }
            }
        }
        Ok(())
    }
}
