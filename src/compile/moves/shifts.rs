//! The statements that move, remove and place pieces.

use itertools::Itertools;

use super::run::Slot;
use crate::compile::builtins::meaningless;
use crate::compile::eval::{Case, Compiler, Escape, Eval, Identity, Piece, Sort, Val};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Board, Expr, Pos, Value};
use crate::syntax::ast;

/// A class and one of its placements.
type Spot = (usize, usize);

/// Where `when` holds, the piece on `from` goes to the placement `to`, or leaves the board.
struct Journey {
    when: Expr,
    from: Spot,
    to: Option<usize>,
}

impl Compiler<'_> {
    pub(super) fn shift(&mut self, pieces: &ast::ExprTree, by: &ast::ExprTree, span: &Span) -> Eval<()> {
        let grid = self.grid(span)?;
        if !grid.tiling.slides() {
            return Err(meaningless("shift", grid.tiling, span, "use `remove` and `place`").into());
        }
        let (val, dir) = (self.eval(pieces)?, self.eval(by)?);
        if self.pieces.classes.iter().any(|class| class.is_one_variable) {
            return self.shift_lone_piece([&val, &dir], [&pieces.span, &by.span], &grid, span);
        }
        let spots = self.spots(&val, &pieces.span)?;
        let dirs = self.cases_of(&dir, &by.span, Sort::Dir)?;
        let mut journeys = Vec::new();
        for (&(lies, from @ (class, at)), &(goes, dir)) in spots.iter().cartesian_product(&dirs) {
            self.spend(1, span)?;
            let (when, layout) = (self.exprs.and([lies, goes]), &self.pieces.classes[class].layout);
            match grid.step(layout.placements[at].anchor, dir).and_then(|anchor| layout.by_anchor.get(&anchor)) {
                Some(&to) => journeys.push(Journey { when, from, to: Some(to) }),
                None => {
                    let stays = self.exprs.not(when);
                    self.insist(stays, || off_the_board(span))?;
                }
            }
        }
        self.depart(&journeys);
        let arrivals = journeys.iter().filter_map(|journey| Some((journey.when, (journey.from.0, journey.to?))));
        let certain = journeys.iter().filter(|journey| journey.when == Expr::TRUE).map(|journey| journey.from);
        let vacated = certain.flat_map(|(class, at)| &self.pieces.classes[class].layout.placements[at].cells);
        self.arrive(&arrivals.collect_vec(), &vacated.copied().sorted().collect_vec(), span)
    }

    /// Its variable gets a new value, from a table unless the run knows the old one.
    fn shift_lone_piece(&mut self, [val, dir]: [&Val; 2], spans: [&Span; 2], grid: &Board, span: &Span) -> Eval<()> {
        let (var, layout) = (self.pieces.classes[0].first, self.pieces.classes[0].layout.clone());
        let is_shifted = if matches!(val, Val::Kind(_) | Val::Piece(_)) && !self.can_split() {
            Expr::TRUE
        } else {
            let spots = self.spots(val, spans[0])?;
            self.exprs.or(spots.into_iter().map(|(when, _)| when))
        };
        let dirs = self.cases_of(dir, spans[1], Sort::Dir)?;
        let position = self.current(var);
        let starts =
            self.exprs.as_const(position).map_or(0..layout.placements.len(), |at| at as usize..at as usize + 1);
        let index = self.exprs.sum([(1, position)], -(starts.start as i64));
        for (goes, dir) in dirs {
            self.spend(starts.len(), span)?;
            let target =
                |at: usize| layout.by_anchor.get(&grid.step(layout.placements[at].anchor, dir)?).map(|&to| to as i64);
            let (fits, targets): (Vec<_>, Vec<_>) =
                starts.clone().map(target).map(|to| (i64::from(to.is_some()), to.unwrap_or(0))).unzip();
            let (when, fits) = (self.exprs.and([is_shifted, goes]), self.exprs.lookup(index, &fits));
            let fits = self.exprs.within(fits, 1, 1);
            let is_legal = self.exprs.implies(when, fits);
            self.insist(is_legal, || off_the_board(span))?;
            let target = self.exprs.lookup(index, &targets);
            self.write(var, when, target);
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, pieces: &ast::ExprTree) -> Eval<()> {
        let val = self.eval(pieces)?;
        let spots = self.spots(&val, &pieces.span)?;
        self.turnover.removed.extend(spots.iter().map(|&(_, (class, _))| class));
        self.depart(&spots.into_iter().map(|(when, from)| Journey { when, from, to: None }).collect_vec());
        Ok(())
    }

    pub(super) fn place(&mut self, kind: &ast::ExprTree, at: &ast::ExprTree, span: &Span) -> Eval<()> {
        let (val, cell) = (self.eval(kind)?, self.eval(at)?);
        let kinds =
            if let Val::Choice(choice) = &val { self.possible(choice.cases.clone()) } else { vec![(Expr::TRUE, val)] };
        let cells = self.cases_of(&cell, &at.span, Sort::Cell)?;
        let mut arrivals = Vec::new();
        for ((is_kind, val), &(is_cell, cell)) in kinds.iter().cartesian_product(&cells) {
            let (class, when) = (self.placeable(val, &kind.span)?, self.exprs.and([*is_kind, is_cell]));
            self.turnover.placed.insert(class);
            match self.pieces.classes[class].layout.by_anchor.get(&cell) {
                Some(&to) => arrivals.push((when, (class, to))),
                None => {
                    let is_elsewhere = self.exprs.not(when);
                    self.insist(is_elsewhere, || {
                        Escape::undefined("the piece would lie on a hole or off the board", span, "")
                    })?;
                }
            }
        }
        self.arrive(&arrivals, &[], span)
    }

    fn placeable(&self, kind: &Val, span: &Span) -> Eval<usize> {
        match kind {
            Val::Kind(classes) if classes.len() == 1 && self.pieces.classes[classes.start].label.is_none() => {
                Ok(classes.start)
            }
            Val::Kind(_) | Val::Piece(_) => Err(Diagnostic::error("only a kind of identical pieces can be placed")
                .label(span, "this is one piece, or its pieces differ")
                .into()),
            other => Err(Escape::expected(Sort::Kind.name(), other, span)),
        }
    }

    /// The positions or directions that `val` can be.
    fn cases_of(&mut self, val: &Val, span: &Span, wanted: Sort) -> Eval<Vec<Case<Pos>>> {
        let (outer, mut cases) = (self.guards.len(), Vec::new());
        self.lift(val, span, &mut |this, value| {
            let ((&Value::Cell(pos), Sort::Cell) | (&Value::Dir(pos), Sort::Dir)) = (value, wanted) else {
                return Err(Escape::expected(wanted.name(), &value.clone().into(), span));
            };
            cases.push((this.exprs.and(this.guards[outer..].iter().copied()), pos));
            Ok(Val::NONE)
        })?;
        Ok(cases)
    }

    /// Where the pieces that `val` names may lie. The move fails unless they are all there.
    fn spots(&mut self, val: &Val, span: &Span) -> Eval<Vec<Case<Spot>>> {
        let mut spots = Vec::new();
        self.gather_spots(val, self.guards.len(), span, &mut spots)?;
        Ok(spots)
    }

    fn gather_spots(&mut self, val: &Val, outer: usize, span: &Span, spots: &mut Vec<Case<Spot>>) -> Eval<()> {
        let (cases, is_there) = match val {
            Val::Choice(choice) => {
                self.split_on(&choice.cases, choice.complete)?;
                let gather =
                    &mut |this: &mut Self, case: &Val| this.gather_spots(case, outer, span, spots).map(|()| Val::NONE);
                return self.distribute(choice, span, gather).map(|_| ());
            }
            _ if val.sort() == Sort::List => {
                for (present, entry) in &self.list(val, span)?.entries {
                    match self.settle(*present) {
                        Expr::FALSE => {}
                        Expr::TRUE => self.gather_spots(entry, outer, span, spots)?,
                        present => _ = self.guarded(present, |this| this.gather_spots(entry, outer, span, spots))?,
                    }
                }
                return Ok(());
            }
            &Val::Known(Value::Cell(cell)) => {
                let spot = |(lies, piece)| match piece {
                    Val::Piece(Piece { class, place: Identity::At(at) }) => Some((lies, (class, at))),
                    _ => None,
                };
                let cases = self.occupants(cell, self.pieces.all()).into_iter().filter_map(spot).collect_vec();
                let is_there = self.exprs.or(cases.iter().map(|&(lies, _)| lies));
                (cases, is_there)
            }
            Val::Piece(_) | Val::Kind(_) | Val::Known(Value::Piece(_)) => {
                let piece = self.piece(val, span)?;
                let (cases, is_removed) = self.whereabouts(piece);
                (cases.into_iter().map(|(lies, at)| (lies, (piece.class, at))).collect(), self.exprs.not(is_removed))
            }
            other => return Err(Escape::expected("a piece or a cell", other, span)),
        };
        self.insist(is_there, || Escape::undefined("there is no such piece", span, "no piece is there"))?;
        let reached = self.exprs.and(self.guards[outer..].iter().copied());
        // With no piece there the move fails, unless a condition has kept it from coming here.
        let is_reached_always = self.guards.iter().all(|&guard| guard == Expr::TRUE);
        self.split_on(&cases, is_there == Expr::TRUE || is_reached_always)?;
        let is_sole = cases.len() == 1;
        for (lies, spot) in cases {
            spots.push((if is_sole { reached } else { self.exprs.and([reached, lies]) }, spot));
        }
        Ok(())
    }

    /// Takes the pieces off their placements, and sends their tracks ahead.
    fn depart(&mut self, journeys: &[Journey]) {
        let by_class = journeys.iter().into_group_map_by(|journey| journey.from.0);
        let tracks =
            self.running().writes.slots.range(Slot::Track(0)..).map(|(&slot, &held)| (slot, held)).collect_vec();
        for (slot, held) in tracks {
            let Slot::Track(track) = slot else { continue };
            let class = self.running().tracks[track];
            let (held, mut moved) = (self.settle(held), held);
            for &&Journey { when, from: (_, at), to } in by_class.get(&class).into_iter().flatten() {
                let to = to.unwrap_or(self.pieces.classes[class].layout.placements.len());
                let (is_here, to) = (self.exprs.within(held, at as i64, at as i64), self.exprs.constant(to as i64));
                let goes = self.exprs.and([when, is_here]);
                moved = self.exprs.if_else(goes, to, moved);
            }
            self.writes_mut().slots.insert(slot, moved);
        }
        for &Journey { when, from: (class, at), .. } in journeys {
            self.write(self.pieces.classes[class].var(at), when, Expr::FALSE);
            self.writes_mut().spots.insert(class, None);
        }
    }

    /// Puts pieces down, all at once. The move fails unless their places are free, as the sorted `vacated` are.
    fn arrive(&mut self, arrivals: &[Case<Spot>], vacated: &[Pos], span: &Span) -> Eval<()> {
        for &(when, (class, at)) in arrivals {
            let layout = self.pieces.classes[class].layout.clone();
            for &cell in layout.placements[at].cells.iter().filter(|cell| vacated.binary_search(cell).is_err()) {
                self.spend(self.pieces.classes.len(), span)?;
                let is_covered = self.is_covered(cell, self.pieces.all());
                let clashes = self.exprs.and([when, is_covered]);
                let is_clear = self.exprs.not(clashes);
                if when == Expr::TRUE && is_clear != Expr::FALSE {
                    // It was built from settled parts, and settling it again is much of what a crowded board costs.
                    self.need(is_clear);
                    continue;
                }
                self.insist(is_clear, || {
                    Escape::undefined(format!("another piece covers {}", Value::Cell(cell)), span, "")
                })?;
            }
        }
        for &(when, (class, at)) in arrivals {
            self.write(self.pieces.classes[class].var(at), when, Expr::TRUE);
            let is_certain = when == Expr::TRUE && self.pieces.classes[class].is_single;
            self.writes_mut().spots.insert(class, is_certain.then_some(at));
        }
        Ok(())
    }
}

fn off_the_board(span: &Span) -> Escape {
    Escape::undefined("the piece would land on a hole or off the board", span, "")
}
