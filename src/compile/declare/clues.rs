//! The `clues` declaration.

use std::sync::Arc;

use itertools::Itertools;

use crate::compile::eval::{Compiler, Declared, Escape, Eval, FaultKind, Val};
use crate::compile::{CluePicture, Genre, picture};
use crate::diagnostic::{Diagnostic, error, warning};
use crate::limits;
use crate::model::{ClueSlot, Constraint, Expr, Origin, Picture, Pos, Symbol, Value};
use crate::syntax::ast::{Binding, CluesDecl, ItemKind, Name, Pattern};

const HINT: &str = "write what a clue here would show, or `none`, as in `if black[c] then \"#\" else none`; `join` makes \
    one text of a list";

impl Compiler<'_> {
    /// One constraint for each cell that has a clue; or, if the clues are left open, a slot for each cell.
    pub(in crate::compile) fn clues(
        &mut self,
        id: usize,
        clues: &CluesDecl,
        constraints: &mut Vec<Constraint>,
        genre: &mut Genre,
    ) -> Eval<()> {
        let span = &self.program.declarations[id].item.span;
        if self.program.has_moves() {
            let error = Diagnostic::error("`clues` is for puzzles with no moves").at(span);
            return Err(error.hint("say what the last state must show in a `goal`").into());
        }
        let (grid, (param, picture)) = (self.grid(span)?, self.clue_picture(&clues.picture)?);
        let (name, shown) = (clues.picture.text.clone(), picture.clone());
        genre.pictures.push(CluePicture { name, shown, span: span.clone(), parameter: None, hole_symbols: None });
        if self.request.leaves_clues_open {
            return self.open_clues([id, param], clues, genre);
        }
        if picture.size() != grid.size() {
            let error = picture::unlike_grid(&picture, &grid, &clues.picture.span);
            return Err(error.hint("`clues` stand in cells; for others, read the picture in a `rule`").into());
        }
        let first = constraints.len();
        for (pos, symbol) in
            picture.entries(grid.tiling).filter(|&(pos, symbol)| grid.is_cell(pos) && !symbol.is_blank())
        {
            let holds = self.demand(clues, pos, symbol)?;
            if holds != Expr::TRUE {
                let (name, bindings) = (Some("clue".into()), Box::new([(clues.cell.text.clone(), Value::Cell(pos))]));
                constraints.push(Constraint { holds, origin: Origin { name, span: span.clone(), bindings } });
            }
        }
        self.warn_if_never(&constraints[first..], "clue", &clues.says.span);
        Ok(())
    }

    fn open_clues(&mut self, [id, param]: [usize; 2], clues: &CluesDecl, genre: &mut Genre) -> Eval<()> {
        let (declaration, number) = (&self.program.declarations[id], genre.pictures.len() - 1);
        let (span, parameter) = (&declaration.item.span, self.parameter(param)?);
        genre.is_drawn_from_clues |= self.program.other_readers(param, span)?;
        let own_symbols = match (declaration.reads_own_clue, &parameter.allowed) {
            (false, _) => Vec::new(),
            (true, Some(allowed)) => allowed.iter().filter(|symbol| !symbol.is_blank()).cloned().collect(),
            (true, None) => {
                let error = error!("these clues read their own symbols, which `{}` does not list", clues.picture.text);
                return Err(error.at(span).hint("list them with `of`, as in `param given of [\".\"] + (1..9)`").into());
            }
        };
        let (grid, given) = (self.grid(span)?, self.globals[param].clone());
        limits::LIST.check(grid.holes.len() * own_symbols.len(), span)?;
        let blank = genre.pictures[number].blank(&grid);
        self.fill_picture(param, &blank, &Value::text(picture::BLANK));
        let mut slots: Vec<_> = grid.cells().map(|cell| self.slot(clues, cell, genre)).try_collect()?;
        for symbol in own_symbols {
            self.fill_picture(param, &blank, &symbol);
            for slot in &mut slots {
                slot.demands.push((symbol.clone(), self.demand(clues, slot.cell, &symbol)?));
            }
        }
        self.globals[param] = given;
        genre.slots.extend(slots);
        let hole_symbols = self.program.is_grid_like(param).then(|| self.board.hole_symbols.clone());
        (genre.pictures[number].parameter, genre.pictures[number].hole_symbols) = (Some(parameter), hole_symbols);
        Ok(())
    }

    /// Gives the parameter one symbol all over.
    fn fill_picture(&mut self, param: usize, like: &Picture, symbol: &Value) {
        let filled = Picture { symbols: vec![symbol.clone(); like.symbols.len()].into(), ..*like };
        self.globals[param] = Declared::Constant(Value::Picture(filled.into()).into());
        self.invariants.clear();
        self.indexes.forget_expressions();
    }

    fn slot(&mut self, clues: &CluesDecl, cell: Pos, genre: &mut Genre) -> Eval<ClueSlot> {
        let (pattern, span, mut cases) = (Pattern::Name(clues.cell.clone()), &clues.says.span, Vec::new());
        let said = self.isolated(|this| {
            let said = this.bound(&pattern, Value::Cell(cell).into(), |this| this.eval(&clues.says))?;
            // It is a mistake here if it would be one beside any clue.
            this.equal(&said, &Val::int(0), span).map_err(|escape| match escape.kind() {
                Some(FaultKind::WrongType) => Escape::expected("a number, a text or `none`", &said, span).hint(HINT),
                _ => escape,
            })?;
            this.symbol_cases(Expr::TRUE, &said, span, &mut cases)
        });
        let (_, defined) = match said {
            Err(escape) if escape.kind() == Some(FaultKind::Undefined) => {
                let warning =
                    warning!("no clue can stand at {}", Value::Cell(cell)).label(span, "this is undefined there");
                genre.warning.get_or_insert(warning.hint("if that is meant, write `none` for such cells"));
                (None, Expr::FALSE)
            }
            other => other?,
        };
        cases.retain(|(_, said)| !matches!(said, Symbol::Fixed(Value::None)));
        let says = cases.into_iter().map(|(when, said)| (self.exprs.and([defined, when]), said)).collect();
        Ok(ClueSlot { picture: genre.pictures.len() - 1, cell, says, demands: Vec::new() })
    }

    fn demand(&mut self, clues: &CluesDecl, cell: Pos, symbol: &Value) -> Eval<Expr> {
        let (pattern, fits) = (Pattern::Name(clues.cell.clone()), |this: &mut Self| this.fits_clue(clues, symbol));
        let (fits, defined) = self.isolated(|this| this.bound(&pattern, Value::Cell(cell).into(), fits))?;
        Ok(self.exprs.and([defined, fits.unwrap_or(Expr::FALSE)]))
    }

    /// With the id of its parameter.
    fn clue_picture(&self, name: &Name) -> Eval<(usize, Arc<Picture>)> {
        if let Binding::Global(id) = name.binding
            && let ItemKind::Param { .. } = self.program.declarations[id].item.kind
        {
            let Declared::Constant(val) = &self.globals[id] else { return Err(Escape::Reported) };
            return Ok((id, self.picture(val, &name.span)?));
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
        self.equal(&said, &symbol.clone().into(), &says.span).map_err(|escape| escape.hint(HINT))
    }
}
