//! What lies on the board.

use super::Args;
use crate::compile::eval::{Compiler, Eval, Val};
use crate::compile::picture;
use crate::diagnostic::warning;
use crate::model::Expr;

pub fn free(compiler: &mut Compiler, args: &Args) -> Eval {
    let (grid, cell) = (compiler.grid(args.span)?, args.cell(0)?);
    if !grid.is_cell(cell) {
        return Ok(Val::bool(false));
    }
    let covered = compiler.is_covered(cell, compiler.pieces.all());
    let free = compiler.exprs.not(covered);
    Ok(compiler.truth_val(free))
}

pub fn piece_at(compiler: &mut Compiler, args: &Args) -> Eval {
    let mut cases = compiler.occupants(args.cell(0)?, compiler.pieces.all());
    let covered = compiler.exprs.or(cases.iter().map(|(lies, _)| *lies));
    cases.push((compiler.exprs.not(covered), Val::NONE));
    let cases = compiler.possible(cases);
    compiler.merge_complete(cases, args.span)
}

pub fn matches(compiler: &mut Compiler, args: &Args) -> Eval {
    let Val::Kind(classes) = &args.vals[0] else { return Err(args.expected(0, "a kind of piece")) };
    let (grid, span) = (compiler.grid(args.span)?, args.span_of(1));
    compiler.lift(&args.vals[1], span, &mut |compiler, picture| {
        let picture = compiler.picture(&picture.clone().into(), span)?;
        if picture.size() != grid.size() {
            return Err(picture::unlike_grid(&picture, &grid, span).into());
        }
        let mut as_drawn = Vec::new();
        for (label, cells) in picture::areas(&picture, grid.tiling) {
            let kind = &compiler.pieces.classes[classes.clone()];
            if kind.iter().any(|class| class.left_out.contains(&label)) {
                continue;
            }
            let class =
                compiler.class_labelled(classes.clone(), &label, span).map_err(|escape| escape.into_mistake())?;
            match class.layout.on(&cells) {
                Some(at) => as_drawn.push(compiler.lies(class.id, at)),
                None => {
                    let warning = warning!("the piece {} can never lie as drawn", label.brief());
                    compiler.warn(warning.label(span, "its shape differs here, or covers a hole"));
                    as_drawn.push(Expr::FALSE);
                }
            }
        }
        let all = compiler.exprs.and(as_drawn);
        Ok(compiler.truth_val(all))
    })
}
