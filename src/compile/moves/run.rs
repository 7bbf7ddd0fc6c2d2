//! The state of one run: what it has written, and how it reads the state that it has reached.

use std::collections::BTreeMap;
use std::rc::Rc;

use ahash::AHashMap;
use itertools::Itertools;

use super::facts::PathFacts;
use crate::compile::eval::{Case, Choice, Compiler, Escape, Eval, Identity, Piece, Val};
use crate::diagnostic::Span;
use crate::model::{Expr, Loop, Store, VarId};

pub struct Run {
    pub writes: Rc<Writes>,
    /// The `let`s that have been worked out since the last write.
    pub derived: AHashMap<usize, (Val, Expr)>,
    /// When the compiler's steps pass this, the call is tried with less detail.
    pub last_step: usize,
    pub(super) facts: PathFacts,
    pub(super) detail: Detail,
    /// What to assume for each branch that this run did not take.
    pub(super) forks: Vec<Vec<Expr>>,
    /// The class of the piece that each track follows.
    pub(super) tracks: Vec<usize>,
    /// Those of the body being run.
    pub(super) loops: Vec<Loop>,
    /// After the first loop, expressions may read scratch variables, about which nothing can be assumed.
    pub(super) loops_begun: usize,
}

/// Which paths through a move become operators of their own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    /// Those that differ in a position, an index or a branch.
    #[default]
    Branches,
    /// Those that differ in a position or an index.
    Positions,
    Joined,
}

impl Detail {
    pub fn coarser(self) -> Self {
        if self == Detail::Branches { Detail::Positions } else { Detail::Joined }
    }
}

pub struct Path {
    pub assumed: Vec<Expr>,
    /// 0 until the path has split on a position.
    pub group: u32,
}

#[derive(Clone, Default, PartialEq)]
pub struct Writes {
    pub(super) slots: BTreeMap<Slot, Expr>,
    /// For each single piece that has been moved, its placement if that is certain.
    pub(super) spots: BTreeMap<usize, Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slot {
    /// Holds a position in the variable's domain.
    Var(VarId),
    /// Holds the placement of one among identical pieces; one past the last once it is removed.
    Track(usize),
}

impl Compiler<'_> {
    /// False if the assumptions contradict each other.
    pub fn begin_run(&mut self, detail: Detail, assumed: &[Expr]) -> bool {
        let (writes, derived, facts, forks, tracks, loops) = Default::default();
        self.run =
            Some(Run { writes, derived, last_step: usize::MAX, facts, detail, forks, tracks, loops, loops_begun: 0 });
        self.needs.clear();
        assumed.iter().all(|&truth| self.assume(truth))
    }

    pub(super) fn running(&mut self) -> &mut Run {
        self.run.as_mut().expect("statements are only evaluated in a run")
    }

    pub(super) fn assume(&mut self, truth: Expr) -> bool {
        self.run.as_mut().is_some_and(|run| run.facts.assume(&mut self.exprs, &self.pieces, truth))
    }

    pub(super) fn guard(&mut self) -> Expr {
        self.run.as_mut().map_or(Expr::TRUE, |run| run.facts.guard(&mut self.exprs, &self.pieces))
    }

    /// The move fails unless what it has evaluated is defined, so from here on that is known.
    pub(super) fn assume_needs(&mut self, span: &Span) -> Eval<()> {
        if self.needs.is_empty() || self.running().loops_begun > 0 {
            return Ok(());
        }
        let needs = self.take_needs(0);
        if self.assume(needs) {
            return Ok(());
        }
        // Whichever branch is being run, the move has failed.
        self.needs.push(Expr::FALSE);
        Err(Escape::undefined("this fails", span, "a value is undefined or outside its domain"))
    }

    /// `expr`, simplified by what the run knows.
    pub fn settle(&mut self, expr: Expr) -> Expr {
        let Some(Run { facts, .. }) = &mut self.run else { return expr };
        let settled = facts.settle(&mut self.exprs, &self.pieces, expr);
        self.steps += std::mem::take(&mut facts.work);
        settled
    }

    /// `expr`, simplified for where `truth` holds.
    pub fn given(&mut self, truth: Expr, expr: Expr) -> Expr {
        let (mut facts, no_pieces) = (PathFacts::default(), Default::default());
        if facts.assume(&mut self.exprs, &no_pieces, truth) {
            facts.settle(&mut self.exprs, &no_pieces, expr)
        } else {
            Expr::FALSE
        }
    }

    /// The position of the variable's value after these writes.
    pub fn read(&mut self, var: VarId, writes: Option<&Writes>) -> Expr {
        let written = writes.and_then(|writes| writes.slots.get(&Slot::Var(var)).copied());
        let position = written.unwrap_or_else(|| self.exprs.var(var));
        self.settle(position)
    }

    pub fn current(&mut self, var: VarId) -> Expr {
        let writes = self.run.as_ref().map(|run| run.writes.clone());
        self.read(var, writes.as_deref())
    }

    pub(super) fn writes_mut(&mut self) -> &mut Writes {
        let run = self.running();
        run.derived.clear();
        Rc::make_mut(&mut run.writes)
    }

    pub(super) fn restore(&mut self, writes: Rc<Writes>) {
        let run = self.running();
        run.derived.clear();
        run.writes = writes;
    }

    /// Gives the variable this position where `when` holds.
    pub(super) fn write(&mut self, var: VarId, when: Expr, position: Expr) {
        let old = self.current(var);
        let new = self.exprs.if_else(when, position, old);
        self.writes_mut().slots.insert(Slot::Var(var), new);
    }

    /// What a slot holds after these writes. A track that they have not begun holds nothing.
    pub(super) fn held(&mut self, slot: Slot, writes: &Writes) -> Option<Expr> {
        match slot {
            Slot::Var(var) => Some(self.read(var, Some(writes))),
            Slot::Track(_) => writes.slots.get(&slot).map(|&placement| self.settle(placement)),
        }
    }

    /// The slots that differ from what they held after `before`, and what they hold now.
    pub(super) fn changes_since(&mut self, before: &Writes) -> Vec<(Slot, Expr)> {
        let now = self.running().writes.clone();
        let change = |(&slot, &new): (&Slot, &Expr)| {
            let (old, new) = (self.held(slot, before)?, self.settle(new));
            (old != new).then_some((slot, new))
        };
        now.slots.iter().filter_map(change).collect()
    }

    pub(super) fn stores_since(&mut self, before: &Writes) -> Vec<Store> {
        let store = |(slot, value)| if let Slot::Var(var) = slot { Some(Store { var, value }) } else { None };
        self.changes_since(before).into_iter().filter_map(store).collect()
    }

    pub(super) fn can_split(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.detail != Detail::Joined && run.loops_begun == 0)
    }

    /// Whether assuming this truth is likely to settle anything later.
    pub(super) fn is_plain(&self, truth: Expr) -> bool {
        const DEEPEST: u32 = 3;
        self.exprs.depth_of(truth) <= DEEPEST
    }

    /// Has the run start again for each of these cases, if it may and more than one is left.
    pub fn split_on<T>(&mut self, cases: &[Case<T>], complete: bool) -> Eval<()> {
        if !self.can_split() {
            return Ok(());
        }
        let mut open =
            cases.iter().map(|(guard, _)| self.settle(*guard)).filter(|&guard| guard != Expr::FALSE).collect_vec();
        if open.len() < 2 || open.iter().any(|&guard| guard == Expr::TRUE || !self.is_plain(guard)) {
            return Ok(());
        }
        if !complete {
            let any = self.exprs.or(open.iter().copied());
            open.push(self.exprs.not(any));
        }
        Err(Escape::Split(open))
    }

    pub fn split_value(&mut self, val: &Val, span: &Span) -> Eval<()> {
        if val.is_known() || !self.can_split() {
            return Ok(());
        }
        let choice = self.spelled_out(val, span)?;
        self.split_on(&choice.cases, choice.complete)
    }

    /// The placement of a single piece, if the run knows it.
    pub fn known_spot(&mut self, class: usize) -> Option<usize> {
        if self.pieces.classes[class].is_one_variable {
            let position = self.current(self.pieces.classes[class].first);
            return self.exprs.as_const(position).map(|at| at as usize);
        }
        let run = self.run.as_ref()?;
        run.writes.spots.get(&class).copied().unwrap_or_else(|| run.facts.spot(class))
    }

    /// The placements that a track may hold, and when its piece has been removed.
    pub fn track_cases(&mut self, track: usize, placements: usize) -> (Vec<Case<usize>>, Expr) {
        let writes = self.running().writes.clone();
        let Some(held) = self.held(Slot::Track(track), &writes) else { return (Vec::new(), Expr::TRUE) };
        let (bounds, removed) = (self.exprs.bounds(held), placements as i64);
        let reach = bounds.min.max(0)..=bounds.max.min(removed - 1);
        let cases = reach.map(|at| (self.exprs.within(held, at, at), at as usize)).collect();
        let is_removed = self.exprs.within(held, removed, removed);
        (self.possible(cases), self.settle(is_removed))
    }

    /// `val`, with each piece in it named so that it stays the same piece when pieces move.
    pub(super) fn follow(&mut self, val: &Val) -> Val {
        let mut all = |cases: &[Case]| cases.iter().map(|(guard, case)| (*guard, self.follow(case))).collect_vec();
        match val {
            Val::Choice(choice) if !choice.is_spelled_out() => {
                Val::Choice(Choice::new(all(&choice.cases), choice.index, choice.complete))
            }
            Val::List(list) => Val::uncertain_list(all(&list.entries)),
            Val::Tuple(parts) => Val::Tuple(parts.iter().map(|part| self.follow(part)).collect()),
            &Val::Piece(Piece { class, place: Identity::At(at) }) => {
                if self.pieces.classes[class].is_single {
                    return Val::Piece(Piece { class, place: Identity::Anywhere });
                }
                let (track, placement) = (self.running().tracks.len(), self.exprs.constant(at as i64));
                let run = self.running();
                run.tracks.push(class);
                Rc::make_mut(&mut run.writes).slots.insert(Slot::Track(track), placement);
                Val::Piece(Piece { class, place: Identity::Tracked(track) })
            }
            other => other.clone(),
        }
    }
}
