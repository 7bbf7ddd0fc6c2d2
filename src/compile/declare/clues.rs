//! The `clues` declaration.

use std::sync::Arc;

use crate::compile::eval::{Compiler, Declared, Escape, Eval, Val};
use crate::compile::picture;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::{Constraint, Expr, Origin, Picture, Value};
use crate::syntax::ast::{Binding, CluesDecl, ItemKind, Name, Pattern};

impl Compiler<'_> {
    /// One constraint for each cell that has a clue.
    pub(in crate::compile) fn clues(
        &mut self,
        clues: &CluesDecl,
        span: &Span,
        constraints: &mut Vec<Constraint>,
    ) -> Eval<()> {
        if self.program.has_moves() {
            let error = Diagnostic::error("`clues` is for puzzles with no moves").at(span);
            return Err(error.hint("say what the last state must show in a `goal`").into());
        }
        let (grid, picture) = (self.grid(span)?, self.clue_picture(&clues.picture)?);
        if picture.size() != grid.size() {
            return Err(picture::unlike_grid(&picture, &grid, &clues.picture.span).into());
        }
        let (pattern, first) = (Pattern::Name(clues.cell.clone()), constraints.len());
        for (pos, symbol) in
            picture.entries(grid.tiling).filter(|&(pos, symbol)| grid.is_cell(pos) && !symbol.is_text("."))
        {
            let fits = |this: &mut Self| this.fits_clue(clues, symbol);
            let (fits, defined) = self.isolated(|this| this.bound(&pattern, Value::Cell(pos).into(), fits))?;
            let holds = self.exprs.and([defined, fits.unwrap_or(Expr::FALSE)]);
            if holds != Expr::TRUE {
                let (name, bindings) = (Some("clue".into()), Box::new([(clues.cell.text.clone(), Value::Cell(pos))]));
                constraints.push(Constraint { holds, origin: Origin { name, span: span.clone(), bindings } });
            }
        }
        self.warn_if_never(&constraints[first..], "clue", &clues.says.span);
        Ok(())
    }

    fn clue_picture(&self, name: &Name) -> Eval<Arc<Picture>> {
        if let Binding::Global(id) = name.binding
            && let ItemKind::Param { .. } = self.program.declarations[id].item.kind
        {
            let Declared::Constant(val) = &self.globals[id] else { return Err(Escape::Reported) };
            return self.picture(val, &name.span);
        }
        let error = error!("`{}` is not a parameter", name.text).label(&name.span, "this should show the clues");
        Err(error
            .hint("clues stand in a picture that a `param` declares, so that another puzzle can replace it")
            .into())
    }

    fn fits_clue(&mut self, CluesDecl { says, .. }: &CluesDecl, symbol: &Value) -> Eval<Expr> {
        let said = self.eval(says)?;
        if symbol.is_text("?") {
            let is_none = self.equal(&said, &Val::NONE, &says.span)?;
            return Ok(self.exprs.not(is_none));
        }
        let hint = "write what a clue here would show, or `none`, as in `if black[c] then \"#\" else none`";
        self.equal(&said, &symbol.clone().into(), &says.span).map_err(|escape| escape.hint(hint))
    }
}
