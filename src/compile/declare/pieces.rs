//! The `piece` declaration.

use std::mem::discriminant;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

use ahash::AHashMap;
use itertools::Itertools;

use super::layouts::{self, Silhouette};
use crate::compile::eval::{Class, Compiler, Domain, Escape, Eval, Layout};
use crate::compile::moves::MANY_POSITIONS;
use crate::compile::picture;
use crate::diagnostic::{Diagnostic, Span, error, warning};
use crate::limits;
use crate::model::{Board, Pos, Value, VarId};
use crate::syntax::ast::{self, BinaryOp, ExprKind, ItemKind, PieceClause};
use crate::technique::Technique;
use crate::util::saturated;

/// The clauses of one declaration.
#[derive(Default)]
struct Clauses<'a> {
    shape: Option<&'a ast::ExprTree>,
    from: Option<&'a ast::ExprTree>,
    without: Vec<&'a ast::ExprTree>,
    among: Option<&'a ast::ExprTree>,
    at: Option<&'a ast::ExprTree>,
    copies: Option<&'a PieceClause>,
    alike: bool,
    turns: bool,
    flips: bool,
}

/// A class before it has variables.
struct Draft {
    label: Option<Value>,
    layout: Rc<Layout>,
    /// Where the first cell of each piece starts.
    starts: Vec<Pos>,
}

impl<'a> Clauses<'a> {
    fn read(piece: &'a ast::PieceDecl, has_moves: bool) -> Result<Self, Diagnostic> {
        use PieceClause::*;
        let mut read = Clauses::default();
        let has = |wanted: fn(&PieceClause) -> bool| piece.clauses.iter().any(|(clause, _)| wanted(clause));
        for (at, (clause, span)) in piece.clauses.iter().enumerate() {
            if let Some((_, earlier)) =
                piece.clauses[..at].iter().find(|(earlier, _)| clash(earlier, clause) || clash(clause, earlier))
            {
                let error = Diagnostic::error("these clauses do not go together");
                return Err(error.label(span, "this one").label(earlier, "and this one"));
            }
            let misplaced = match clause {
                Among(_) | Copies(_) | AnyCopies | Turns | Flips if has_moves => {
                    Some("it is for puzzles with no `move`")
                }
                At(_) if !has_moves => Some("it is for puzzles with a `move`; here a rule says where a piece lies"),
                Without(_) | Alike if !has(|clause| matches!(clause, From(_))) => Some("it needs `from`"),
                Flips if !has(|clause| matches!(clause, Turns)) => Some("it needs `turns`: write `turns, flips`"),
                _ => None,
            };
            if let Some(why) = misplaced {
                let keyword = span.text().split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
                return Err(error!("`{keyword}` cannot stand here").label(span, why));
            }
            match clause {
                Shape(picture) => read.shape = Some(picture),
                From(picture) => read.from = Some(picture),
                Without(symbols) => read.without.push(symbols),
                Among(lists) => read.among = Some(lists),
                At(cells) => read.at = Some(cells),
                Copies(_) | AnyCopies => read.copies = Some(clause),
                Alike => read.alike = true,
                Turns => read.turns = true,
                Flips => read.flips = true,
            }
        }
        Ok(read)
    }
}

fn clash(a: &PieceClause, b: &PieceClause) -> bool {
    use PieceClause::*;
    match (a, b) {
        (Without(_), _) => false,
        (Shape(_), From(_) | Among(_)) | (From(_), Among(_) | At(_)) | (Among(_), Turns) | (Copies(_), AnyCopies) => {
            true
        }
        _ => discriminant(a) == discriminant(b),
    }
}

impl Compiler<'_> {
    pub(super) fn declare_piece(&mut self, piece: &ast::PieceDecl) -> Eval<Range<usize>> {
        let (span, has_moves) = (&piece.name.span, self.program.has_moves());
        let (grid, clauses) = (self.grid(span)?, Clauses::read(piece, has_moves)?);
        let mut left_out = Vec::new();
        let drafts = match (clauses.from, clauses.among) {
            (Some(drawn), _) => self.drawn_drafts(drawn, &clauses, &grid, &mut left_out)?,
            (_, Some(lists)) => {
                let value = self.constant(lists, "where a piece may lie")?;
                let lists =
                    self.items(&value, &lists.span)?.iter().map(|list| self.cells(list, &lists.span)).try_collect()?;
                vec![Draft { label: None, layout: Rc::new(layouts::listed(lists, &grid)), starts: Vec::new() }]
            }
            _ => vec![self.shaped_draft(&clauses, &grid, span)?],
        };
        let (copies, left_out) = (self.copies(clauses.copies)?, Arc::<[Value]>::from(left_out));
        let (first, domain) = (self.pieces.classes.len(), Domain::bool());
        let pieces = self.program.kinds().filter(|(_, kind)| matches!(kind, ItemKind::Piece(_)));
        let is_alone = has_moves && drafts.len() == 1 && pieces.count() == 1 && self.turnover.removed.is_empty();
        for Draft { label, layout, starts } in drafts {
            let (id, room) = (self.pieces.classes.len(), layout.placements.len());
            limits::VARIABLES.check(self.exprs.var_count() + room, span)?;
            let copies = if has_moves {
                let least = if self.turnover.removed.contains(&id) { 0 } else { starts.len() };
                least..=if self.turnover.placed.contains(&id) { room } else { starts.len() }
            } else {
                let [least, most] =
                    [copies.start(), copies.end()].map(|count| count.saturating_mul(starts.len().max(1)));
                least..=most.min(room).max(least)
            };
            let is_single =
                if has_moves { starts.len() == 1 && !self.turnover.placed.contains(&id) } else { copies == (1..=1) };
            let (kind, first) = (piece.name.text.clone(), VarId(self.exprs.var_count() as u32));
            let is_one_variable = is_alone
                && is_single
                && room > self.control.threshold(MANY_POSITIONS)
                && self.control.fires(Technique::LonePiece);
            if is_one_variable {
                self.new_variable(Domain::new((0..room as i64).map(Value::Int).collect()), false, 0);
            } else {
                (0..room).for_each(|_| _ = self.new_variable(domain.clone(), false, 0));
            }
            let left_out = left_out.clone();
            self.pieces.classes.push(Class {
                id,
                kind,
                label,
                layout,
                first,
                is_one_variable,
                copies,
                is_single,
                left_out,
            });
            for anchor in starts.into_iter().filter(|_| has_moves) {
                self.start_piece(id, anchor, clauses.from.or(clauses.at).map_or(span, |given| &given.span))?;
            }
        }
        Ok(first..self.pieces.classes.len())
    }

    fn drawn_drafts(
        &mut self,
        drawn: &ast::ExprTree,
        clauses: &Clauses,
        grid: &Board,
        left_out: &mut Vec<Value>,
    ) -> Eval<Vec<Draft>> {
        let picture = self.constant(drawn, "a piece's picture")?;
        let (picture, tiling) = self.picture_of_cells(&picture.into(), &drawn.span)?;
        for symbols in &clauses.without {
            let value = self.constant(symbols, "a symbol to leave out")?;
            left_out.extend(self.symbols(&value.into(), &picture, &symbols.span)?);
        }
        let mut drafts = Vec::<Draft>::new();
        let mut first_of_shape = AHashMap::<Silhouette, usize>::new();
        for (label, cells) in
            picture::areas(&picture, tiling).into_iter().filter(|(label, _)| !left_out.contains(label))
        {
            let outline = Silhouette::new(cells.iter().copied());
            let layout = match first_of_shape.get(&outline) {
                Some(&twin) if clauses.alike => {
                    drafts[twin].label = None;
                    drafts[twin].starts.push(cells[0]);
                    continue;
                }
                Some(&same) => drafts[same].layout.clone(),
                None => {
                    let images = outline.images(clauses.turns, clauses.flips);
                    first_of_shape.extend(images.iter().map(|image| (image.clone(), drafts.len())));
                    Rc::new(self.lay_out(&images, grid, &drawn.span)?)
                }
            };
            self.warn_if_in_parts(&label, &cells, grid, &drawn.span);
            drafts.push(Draft { label: Some(label), layout, starts: vec![cells[0]] });
        }
        Ok(drafts)
    }

    /// A symbol that is drawn twice by mistake makes one piece in two parts.
    fn warn_if_in_parts(&mut self, label: &Value, cells: &[Pos], grid: &Board, span: &Span) {
        let is_alone = |cell: &&Pos| {
            let is_apart = |pos: Pos| pos == **cell || cells.binary_search(&pos).is_err();
            cell.touching().flat_map(|pos| [pos, grid.wrap(pos)]).all(is_apart)
        };
        if let [_, _, ..] = cells
            && let Some(&cell) = cells.iter().find(is_alone)
        {
            let warning = warning!("the piece {} is drawn in several parts, which stay together", label.brief());
            let warning = warning.label(span, format!("the part at {} touches no other", Value::Cell(cell)));
            self.warn(warning.hint("each symbol is one piece; `without` leaves a symbol out"));
        }
    }

    fn shaped_draft(&mut self, clauses: &Clauses, grid: &Board, span: &Span) -> Eval<Draft> {
        let mut cells = vec![grid.tiling.at(1, 1)];
        if let Some(shape) = clauses.shape {
            let picture = self.constant(shape, "a piece's shape")?;
            let (picture, tiling) = self.picture_of_cells(&picture.into(), &shape.span)?;
            cells = picture::areas(&picture, tiling).into_values().flatten().collect();
            if cells.is_empty() {
                return Err(Diagnostic::error("this shape has no cells")
                    .label(&shape.span, "a `.` draws nothing")
                    .into());
            }
        }
        let layout = Rc::new(self.lay_out(&Silhouette::new(cells).images(clauses.turns, clauses.flips), grid, span)?);
        let starts = match clauses.at.map(|at| self.constant(at, "where a piece starts")).transpose()? {
            None => Vec::new(),
            Some(Value::Cell(only)) => vec![only],
            Some(list) => self.cells(&list, clauses.at.map_or(span, |at| &at.span))?,
        };
        Ok(Draft { label: None, layout, starts })
    }

    fn cells(&self, list: &Value, span: &Span) -> Eval<Vec<Pos>> {
        let not_cells = || Escape::expected("a list of cells", &list.clone().into(), span);
        let (Value::List(items) | Value::Tuple(items)) = list else { return Err(not_cells()) };
        items.iter().map(|item| item.as_cell().ok_or_else(not_cells)).collect()
    }

    fn copies(&mut self, clause: Option<&PieceClause>) -> Eval<RangeInclusive<usize>> {
        const ROLE: &str = "a number of copies";
        let Some(PieceClause::Copies(count)) = clause else {
            return Ok(if clause.is_some() { 0..=usize::MAX } else { 1..=1 });
        };
        let (least, most) = match &count.kind {
            ExprKind::Binary(BinaryOp::Range, least, most) => {
                (self.whole_number(least, 0, ROLE)?, self.whole_number(most, 0, ROLE)?)
            }
            _ => match self.constant(count, ROLE)? {
                Value::List(range)
                    if let [Value::Int(least @ 0..), .., Value::Int(most)] = range[..]
                        && range.iter().cloned().eq((least..=most).map(Value::Int)) =>
                {
                    (least as u64, most as u64)
                }
                Value::List(range) if let [Value::Int(only @ 0..)] = range[..] => (only as u64, only as u64),
                _ => self.whole_number(count, 0, ROLE).map(|count| (count, count))?,
            },
        };
        if least > most {
            return Err(Diagnostic::error("this range of copies is empty")
                .label(&count.span, format!("this is {least}..{most}"))
                .into());
        }
        Ok(saturated(least)..=saturated(most))
    }

    fn start_piece(&mut self, class: usize, anchor: Pos, span: &Span) -> Result<(), Diagnostic> {
        let class = &self.pieces.classes[class];
        let labelled = class.label.as_ref().map(|label| format!("the piece {}", label.brief()));
        let piece = labelled.unwrap_or_else(|| format!("a piece of `{}`", class.kind));
        let cannot_start = || error!("{piece} cannot start at {}", Value::Cell(anchor));
        let Some(&at) = class.layout.by_anchor.get(&anchor) else {
            let or_upturned = if anchor.tiling.slides() { "" } else { ", or the other way up" };
            let error = cannot_start().label(span, format!("it would lie on a hole or off the board{or_upturned}"));
            return Err(if class.label.is_some() {
                error.hint("`without` leaves a symbol out of the pieces")
            } else {
                error
            });
        };
        for &cell in &class.layout.placements[at].cells {
            let starts_here = |other: &&Class| {
                other.layout.covering(cell).iter().any(|&at| self.variables.start[other.var(at).index()] == 1)
            };
            if let Some(other) = self.pieces.classes.iter().filter(|other| !other.is_one_variable).find(starts_here) {
                return Err(cannot_start()
                    .label(span, format!("a piece of `{}` already covers {}", other.kind, Value::Cell(cell))));
            }
        }
        self.variables.start[class.var(at).index()] = class.value(at);
        Ok(())
    }
}
