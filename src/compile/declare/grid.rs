//! The `grid` declaration.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use crate::compile::eval::{Compiler, Escape, Eval, Val};
use crate::compile::picture;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::limits;
use crate::model::{Board, Picture, Regular, Tiling, Value};
use crate::syntax::ast::{self, Cells, GridSize, ItemKind};

const SIZE: &str = "a grid's size";

impl Compiler<'_> {
    pub(super) fn declare_grid(&mut self, grid: &ast::GridDecl, span: &Span) -> Eval<()> {
        let tiling = self.tiling();
        if let (Some(symbols), false) = (grid.without.first(), matches!(grid.size, GridSize::Like(_))) {
            let error = Diagnostic::error("`without` needs a picture").at(&symbols.span);
            return Err(error.hint("write `grid like PICTURE, without ...`").into());
        }
        let board = match &grid.size {
            GridSize::By(sizes) => self.full_board(tiling, sizes, span)?,
            GridSize::Hexagon(side) => self.regular_board(Regular::Hexagon, tiling, side, span)?,
            GridSize::Triangle(side) => self.regular_board(Regular::Triangle, tiling, side, span)?,
            GridSize::Like(drawn) => self.drawn_board(tiling, drawn, &grid.without)?,
        };
        if tiling != Tiling::Squares {
            self.check_unlike_squares(grid, tiling, span)?;
        }
        self.board.grid = Some(Rc::new(Board { wrap_rows: grid.wrap_rows, wrap_cols: grid.wrap_cols, ..board }));
        Ok(())
    }

    fn full_board(&mut self, tiling: Tiling, sizes: &[ast::ExprTree], span: &Span) -> Eval<Board> {
        if let ([_, _, layers], false) = (sizes, tiling == Tiling::Cubes) {
            let error = error!("a grid of {} has no layers", tiling.name()).at(&layers.span);
            return Err(error.hint("give two sizes; three sizes with no `of` make cubes").into());
        }
        let sizes: Vec<u64> = sizes.iter().map(|size| self.whole_number(size, 1, SIZE)).try_collect()?;
        limits::GRID.check(sizes.iter().copied().fold(1, u64::saturating_mul), span)?;
        Ok(Board::full(tiling, [0, 1, 2].map(|axis| sizes.get(axis).map_or(1, |&size| size as i64))))
    }

    fn regular_board(&mut self, figure: Regular, tiling: Tiling, side: &ast::ExprTree, span: &Span) -> Eval<Board> {
        let side = self.whole_number(side, 1, SIZE)?;
        let [rows, cols] = figure.extent(tiling, side);
        limits::GRID.check(rows.saturating_mul(cols), span)?;
        Ok(figure.board(tiling, side))
    }

    fn drawn_board(&mut self, tiling: Tiling, drawn: &ast::ExprTree, without: &[ast::ExprTree]) -> Eval<Board> {
        let picture = self.grid_picture(drawn)?;
        picture::check_layers(&picture, tiling, &drawn.span)?;
        if tiling == Tiling::Cubes && self.board.were_squares_assumed {
            let error = Diagnostic::error("this picture depends on the cells that it declares");
            return Err(error.label(&drawn.span, "it has layers, so they are cubes").into());
        }
        let mut left_out = ahash::AHashSet::new();
        for symbols in without {
            let value = self.constant(symbols, "a hole's symbol")?;
            left_out.extend(self.symbols(&value.into(), &picture, &symbols.span)?);
        }
        let holes = picture.symbols.iter().map(|symbol| left_out.contains(symbol)).collect();
        self.board.hole_symbols = left_out.into_iter().collect();
        Ok(Board { holes, ..Board::full(tiling, picture.size()) })
    }

    fn grid_picture(&mut self, drawn: &ast::ExprTree) -> Eval<Arc<Picture>> {
        let picture = self.constant(drawn, "a grid's picture")?;
        self.picture(&picture.into(), &drawn.span)
    }

    fn check_unlike_squares(&self, grid: &ast::GridDecl, tiling: Tiling, span: &Span) -> Result<(), Diagnostic> {
        let cells = tiling.name();
        if grid.wrap_rows || grid.wrap_cols {
            let error = error!("a grid of {cells} cannot `wrap`").at(span);
            return Err(error.hint("list the pairs that join its rims, and add them to `links` with `+`"));
        }
        let Some(early) = &self.program.early_direction else { return Ok(()) };
        Err(error!("`{}` stands above the grid", early.text())
            .at(early)
            .label(span, format!("{cells} have directions of their own"))
            .hint("move the `grid` line up"))
    }

    /// That of the grid. Cells above the `grid` line need it too, so it does not wait for the grid's size.
    pub fn tiling(&mut self) -> Tiling {
        if let Some(known) = self.board.tiling {
            return known;
        }
        let declared = self.program.grid.map(|id| &self.program.declarations[id].item.kind);
        let Some(ItemKind::Grid(grid)) = declared else { return Tiling::Squares };
        let flat_or = |has_layers| if has_layers { Tiling::Cubes } else { Tiling::Squares };
        self.board.tiling = match (grid.cells, &grid.size) {
            (Some(Cells::Hexagons), _) => Some(Tiling::Hexagons),
            (Some(Cells::Triangles), _) => Some(Tiling::Triangles),
            (None, GridSize::Like(drawn)) => self.has_layers(drawn).map(flat_or),
            (None, size) => Some(flat_or(matches!(size, GridSize::By(sizes) if sizes.len() == 3))),
        };
        self.board.were_squares_assumed |= self.board.tiling.is_none();
        self.board.tiling.unwrap_or(Tiling::Squares)
    }

    /// `None` if the picture itself asks, or has an error, which the grid will report.
    fn has_layers(&mut self, drawn: &ast::ExprTree) -> Option<bool> {
        if std::mem::replace(&mut self.board.is_reading_picture, true) {
            return None;
        }
        let picture = self.in_frame(Vec::new(), |this| this.grid_picture(drawn));
        self.board.is_reading_picture = false;
        picture.ok().map(|picture| picture.layers > 1)
    }

    /// A constant of `least` or more. `role` says what it is for.
    pub(super) fn whole_number(&mut self, expr: &ast::ExprTree, least: u64, role: &str) -> Eval<u64> {
        match self.constant(expr, role)? {
            Value::Int(number) => u64::try_from(number).ok().filter(|&number| number >= least).ok_or_else(|| {
                let error = error!("{role} must be at least {least}");
                error.label(&expr.span, format!("this is {number}")).into()
            }),
            other => Err(Escape::expected("a number", &Val::Known(other), &expr.span)),
        }
    }
}
