//! The declared pieces, and what expressions can ask of them.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

use ahash::AHashMap;
use indexmap::IndexMap;
use itertools::Itertools;

use super::index::no_field;
use super::{Case, Compiler, Escape, Eval, Identity, Piece, Val};
use crate::compile::builtins::meaningless;
use crate::diagnostic::{Span, error};
use crate::model::{Expr, PieceName, Pos, Tiling, Value, VarId};
use crate::syntax::ast::Name;

#[derive(Default)]
pub struct Pieces {
    pub classes: Vec<Class>,
}

pub struct Class {
    pub id: usize,
    pub kind: Arc<str>,
    pub label: Option<Value>,
    pub layout: Rc<Layout>,
    /// The variable of the first placement, or of them all.
    pub first: VarId,
    pub is_one_variable: bool,
    pub copies: RangeInclusive<usize>,
    /// Whether it is one piece, which keeps its identity wherever it goes.
    pub is_single: bool,
    /// The symbols that its kind's picture leaves out.
    pub left_out: Arc<[Value]>,
}

/// Every way for a shape to lie on the board.
#[derive(Default)]
pub struct Layout {
    pub placements: Vec<Footprint>,
    pub covering: AHashMap<Pos, Vec<usize>>,
    /// For a shape that does not turn: the placement that has the shape's first cell here.
    pub by_anchor: AHashMap<Pos, usize>,
}

pub struct Footprint {
    /// In reading order.
    pub cells: Box<[Pos]>,
    /// Where the shape's first cell lies, which is not the first in reading order if the shape wraps round the board.
    pub anchor: Pos,
    pub height: i64,
    pub width: i64,
}

impl Layout {
    pub fn covering(&self, cell: Pos) -> &[usize] {
        self.covering.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// The placement that covers exactly these cells, which are in reading order.
    pub fn on(&self, cells: &[Pos]) -> Option<usize> {
        self.covering(*cells.first()?).iter().copied().find(|&at| *self.placements[at].cells == *cells)
    }
}

impl Class {
    pub fn var(&self, placement: usize) -> VarId {
        VarId(self.first.0 + if self.is_one_variable { 0 } else { placement as u32 })
    }

    /// What that variable is while a piece lies there.
    pub fn value(&self, placement: usize) -> u32 {
        if self.is_one_variable { placement as u32 } else { 1 }
    }

    pub fn name(&self) -> Value {
        let text = self.label.as_ref().map_or_else(|| self.kind.to_string(), Value::to_string);
        Value::Piece(Arc::new(PieceName { class: self.id, text }))
    }
}

impl Pieces {
    /// The class and placement that a variable stands for.
    pub fn placement_of(&self, var: VarId) -> Option<(&Class, usize)> {
        let class = &self.classes[self.classes.partition_point(|class| class.first <= var).checked_sub(1)?];
        let at = var.index() - class.first.index();
        (at < class.layout.placements.len() && !class.is_one_variable).then_some((class, at))
    }

    /// How many pieces these classes have on the board, if that never changes.
    pub fn fixed_count(&self, classes: Range<usize>) -> Option<usize> {
        let fixed = |class: &Class| (class.copies.start() == class.copies.end()).then_some(*class.copies.end());
        self.classes[classes].iter().map(fixed).sum()
    }

    pub fn all(&self) -> Range<usize> {
        0..self.classes.len()
    }
}

impl Compiler<'_> {
    pub fn all_single(&self, classes: &Range<usize>) -> bool {
        self.pieces.classes[classes.clone()].iter().all(|class| class.is_single)
    }

    /// The one piece that `val` stands for.
    pub fn piece(&self, val: &Val, span: &Span) -> Eval<Piece> {
        match val {
            Val::Piece(piece) => Ok(*piece),
            Val::Known(Value::Piece(name)) => Ok(Piece { class: name.class, place: Identity::Anywhere }),
            Val::Kind(classes) if classes.len() == 1 && self.all_single(classes) => {
                Ok(Piece { class: classes.start, place: Identity::Anywhere })
            }
            Val::Kind(classes) if self.pieces.fixed_count(classes.clone()) == Some(0) => {
                Err(error!("`{}` is not one piece", span.text())
                    .label(span, "no piece of this kind is on the board")
                    .into())
            }
            Val::Kind(_) => Err(error!("`{}` is not one piece", span.text())
                .label(span, "only a kind with one piece, which no move places, stands for that piece")
                .hint(format!("take them one by one with `for p in {}`, or use `piece_at(c)`", span.text()))
                .into()),
            other => Err(Escape::expected("a piece", other, span)),
        }
    }

    pub fn piece_name(&self, val: &Val, span: &Span) -> Eval<Value> {
        let class = &self.pieces.classes[self.piece(val, span)?.class];
        if class.is_single {
            return Ok(class.name());
        }
        Err(error!("the pieces of `{}` are identical, so nothing can name one", class.kind)
            .label(span, "this is stored or used as an index")
            .hint("use its `.cell`")
            .into())
    }

    /// A piece as a move's argument shows it: its label, or else its cell.
    pub fn shown_piece(&self, piece: Piece) -> Option<Value> {
        let class = &self.pieces.classes[piece.class];
        match piece.place {
            _ if class.label.is_some() && class.is_single => Some(class.name()),
            Identity::At(at) => Some(Value::Cell(class.layout.placements[at].cells[0])),
            _ => None,
        }
    }

    pub(super) fn labelled(&self, classes: Range<usize>, label: &Value, span: &Span) -> Eval {
        let &Class { id, is_single, .. } = self.class_labelled(classes, label, span)?;
        Ok(if is_single { Val::Piece(Piece { class: id, place: Identity::Anywhere }) } else { Val::Kind(id..id + 1) })
    }

    pub fn class_labelled(&self, classes: Range<usize>, label: &Value, span: &Span) -> Eval<&Class> {
        let classes = &self.pieces.classes[classes];
        match classes.iter().find(|class| class.label.as_ref() == Some(label)) {
            Some(class) => Ok(class),
            None => {
                let labels = classes.iter().filter_map(|class| class.label.clone()).collect_vec();
                let has_twins = labels.len() < classes.len();
                let known = match labels.is_empty() {
                    true => "these pieces have no labels".into(),
                    false => format!("the labels are {}", Value::list(labels).brief()),
                };
                let missing = Escape::undefined(format!("no piece is labelled {}", label.brief()), span, known);
                Err(if has_twins { missing.hint("identical pieces have no labels") } else { missing })
            }
        }
    }

    /// Whether a piece of the class lies on the placement now.
    pub fn lies(&mut self, class: usize, placement: usize) -> Expr {
        let &Class { is_one_variable, .. } = &self.pieces.classes[class];
        let held = self.current(self.pieces.classes[class].var(placement));
        if is_one_variable { self.exprs.within(held, placement as i64, placement as i64) } else { held }
    }

    /// The pieces that may lie on these placements, each pinned to its own.
    fn pinned(&mut self, placements: Vec<(usize, usize)>) -> Vec<Case> {
        let case = |(class, at)| (self.lies(class, at), Val::Piece(Piece { class, place: Identity::At(at) }));
        placements.into_iter().map(case).filter(|(lies, _)| *lies != Expr::FALSE).collect()
    }

    /// The pieces of a kind in reading order.
    pub(super) fn on_board(&mut self, classes: Range<usize>) -> Vec<Case> {
        let all = &self.pieces.classes;
        let placements = classes.flat_map(|class| (0..all[class].layout.placements.len()).map(move |at| (class, at)));
        let placements = placements.sorted_by_key(|&(class, at)| all[class].layout.placements[at].cells[0]).collect();
        self.pinned(placements)
    }

    /// The pieces of these classes that may cover the cell.
    pub fn occupants(&mut self, cell: Pos, classes: Range<usize>) -> Vec<Case> {
        let classes = &self.pieces.classes[classes];
        let placements = classes.iter().flat_map(|class| class.layout.covering(cell).iter().map(|&at| (class.id, at)));
        self.pinned(placements.collect())
    }

    pub fn is_covered(&mut self, cell: Pos, classes: Range<usize>) -> Expr {
        let key = self.run.is_none().then(|| (cell, classes.clone()));
        if let Some(covered) = self.cached(key.as_ref().and_then(|key| self.indexes.covered.get(key))) {
            return covered;
        }
        let occupants = self.occupants(cell, classes);
        let covered = self.exprs.or(occupants.into_iter().map(|(lies, _)| lies));
        self.indexes.covered.extend(key.map(|key| (key, covered)));
        covered
    }

    /// The placements that the piece may lie on, and when it has been removed.
    pub fn whereabouts(&mut self, piece: Piece) -> (Vec<Case<usize>>, Expr) {
        let class = &self.pieces.classes[piece.class];
        let (count, can_leave) = (class.layout.placements.len(), *class.copies.start() == 0);
        let known = if piece.place == Identity::Anywhere { self.known_spot(piece.class) } else { None };
        match piece.place {
            Identity::At(at) => (vec![(Expr::TRUE, at)], Expr::FALSE),
            Identity::Tracked(track) => self.track_cases(track, count),
            Identity::Anywhere if let Some(at) = known => (vec![(Expr::TRUE, at)], Expr::FALSE),
            Identity::Anywhere => {
                let cases = (0..count).map(|at| (self.lies(piece.class, at), at));
                let cases = cases.filter(|&(lies, _)| lies != Expr::FALSE).collect_vec();
                if !can_leave && !cases.is_empty() {
                    return (cases, Expr::FALSE);
                }
                let is_on_board = self.exprs.or(cases.iter().map(|&(lies, _)| lies));
                (cases, self.exprs.not(is_on_board))
            }
        }
    }

    pub(super) fn has(&mut self, cell: &Val, pieces: &Val, spans @ [cell_span, span]: [&Span; 2]) -> Eval {
        if let Val::Choice(choice) = pieces {
            return self.distribute(choice, span, &mut |this, case| this.has(cell, case, spans));
        }
        self.lift(cell, cell_span, &mut |this, cell| {
            let &Value::Cell(cell) = cell else {
                return Err(Escape::expected("a cell", &cell.clone().into(), cell_span));
            };
            if !this.grid(span)?.is_cell(cell) && matches!(pieces, Val::Kind(_) | Val::Piece(_)) {
                return Ok(Val::bool(false));
            }
            let covered = match pieces {
                Val::Kind(classes) => this.is_covered(cell, classes.clone()),
                Val::Known(Value::None) => Expr::FALSE,
                _ => {
                    let piece = this.piece(pieces, span)?;
                    this.covers(piece, cell)
                }
            };
            Ok(this.truth_val(covered))
        })
    }

    fn covers(&mut self, piece: Piece, cell: Pos) -> Expr {
        if piece.place == Identity::Anywhere {
            return self.is_covered(cell, piece.class..piece.class + 1);
        }
        let (cases, _) = self.whereabouts(piece);
        let covering = self.pieces.classes[piece.class].layout.covering(cell);
        self.exprs.or(cases.into_iter().filter(|(_, at)| covering.contains(at)).map(|(lies, _)| lies))
    }

    pub(super) fn same_piece(&mut self, a: &Val, b: &Val, span: &Span) -> Eval<Expr> {
        if matches!((a, b), (Val::Piece(a), Val::Piece(b)) if a == b) {
            return Ok(Expr::TRUE);
        }
        let (a, b) = (self.identities(a, span)?, self.identities(b, span)?);
        Ok(self.agree(a, b))
    }

    /// What tells `val` from other pieces: its class and, among twins, its placement. `none` has neither.
    fn identities(&mut self, val: &Val, span: &Span) -> Eval<Vec<([Option<usize>; 2], Expr)>> {
        let mut guards = IndexMap::<_, Vec<Expr>>::new();
        let cases = if let Val::Choice(choice) = val { choice.cases.clone() } else { vec![(Expr::TRUE, val.clone())] };
        self.spend(cases.len(), span)?;
        for (guard, case) in cases {
            if case.is_none() {
                guards.entry([None, None]).or_default().push(guard);
                continue;
            }
            let piece = self.piece(&case, span)?;
            if self.pieces.classes[piece.class].is_single {
                guards.entry([Some(piece.class), None]).or_default().push(guard);
                continue;
            }
            for (lies, at) in self.whereabouts(piece).0 {
                guards.entry([Some(piece.class), Some(at)]).or_default().push(self.exprs.and([guard, lies]));
            }
        }
        Ok(guards.into_iter().map(|(identity, guards)| (identity, self.exprs.or(guards))).collect())
    }

    pub(super) fn piece_field(&mut self, val: &Val, field: &Name, span: &Span) -> Eval {
        let piece = self.piece(val, span)?;
        if &*field.text == "width" && self.tiling() == Tiling::Hexagons {
            return Err(meaningless(".width", Tiling::Hexagons, &field.span, "use `.cells`").into());
        }
        let class = &self.pieces.classes[piece.class];
        let layout = class.layout.clone();
        let measure = |footprint: &Footprint| match &*field.text {
            "height" => Value::Int(footprint.height),
            "width" => Value::Int(footprint.width),
            "cell" => Value::Cell(footprint.cells[0]),
            _ => Value::list(footprint.cells.iter().copied().map(Value::Cell)),
        };
        let constant = match (&*field.text, piece.place) {
            ("label", _) => Some(class.label.clone().unwrap_or(Value::None)),
            ("height" | "width" | "cell" | "cells", Identity::At(at)) => Some(measure(&layout.placements[at])),
            ("height" | "width", _) => layout.placements.iter().map(measure).all_equal_value().ok(),
            ("cell" | "cells", _) => None,
            _ => return Err(no_field(val, field, &["label", "cell", "cells", "height", "width"])),
        };
        if let Some(constant) = constant {
            return Ok(if piece.place == Identity::Anywhere {
                constant.into()
            } else {
                self.dependent(constant.into())
            });
        }
        let (cases, is_removed) = self.whereabouts(piece);
        self.spend(cases.len(), span)?;
        if &*field.text == "cells" {
            let covered =
                cases.iter().flat_map(|&(lies, at)| layout.placements[at].cells.iter().map(move |&cell| (cell, lies)));
            let covered = covered.into_group_map().into_iter().sorted();
            let entries = covered.map(|(cell, lies)| (self.exprs.or(lies), self.dependent(Value::Cell(cell).into())));
            let entries = entries.collect();
            return Ok(self.list_val(entries));
        }
        let cases = cases.into_iter().map(|(lies, at)| (lies, measure(&layout.placements[at]).into()));
        let cases = self.possible(cases.chain([(is_removed, Val::NONE)]).collect());
        let &Class { first, is_one_variable, .. } = &self.pieces.classes[piece.class];
        let index = (is_one_variable && cases.len() == layout.placements.len()).then(|| self.current(first));
        self.join(cases, index, true, span)
    }
}
