//! Anything that serves as a list, seen as entries that may be present.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use ahash::AHashMap;
use itertools::Itertools;

use super::equals::Classes;
use super::joins::JoinIndex;
use super::lazy::CellTable;
use super::totals::Weighed;
use super::{Case, Compiler, Escape, Eval, List, Sort, Val, Wiring};
use crate::compile::picture;
use crate::diagnostic::Span;
use crate::limits;
use crate::model::{Expr, Picture, Pos, Value};
use crate::syntax::ast::{ExprTree, Symbols};
use crate::technique::Technique;

/// Lists that are asked for again and again, kept for the sake of the indexes that they build.
#[derive(Default)]
pub struct Indexes {
    /// By the address of the items, which the entry keeps alive.
    constants: AHashMap<usize, (Arc<[Value]>, Rc<List>)>,
    /// Their items, and how many were left when those that nothing else holds were last dropped.
    held: usize,
    kept: usize,
    /// Texts that served as pictures, by address likewise.
    pictures: RefCell<AHashMap<usize, Drawn>>,
    families: AHashMap<usize, Rc<List>>,
    /// The indices at which each `bool` variable is true.
    pub true_indices: AHashMap<usize, Rc<List>>,
    /// For each family, whether some index is a list.
    pub(super) by_lists: RefCell<AHashMap<usize, bool>>,
    pub(super) partitions: AHashMap<usize, Rc<Wiring>>,
    /// By the address of the expression that gives the keys; `None` if it gives none.
    pub(super) joins: AHashMap<*const ExprTree, Option<Rc<JoinIndex>>>,
    /// These two are by the address of a comprehension's item; `None` if it is of no such kind.
    pub(super) cell_tables: AHashMap<*const ExprTree, Option<Rc<CellTable>>>,
    pub(super) weighed: AHashMap<*const ExprTree, Option<Weighed>>,
    /// The same by that of a `region`'s list.
    pub(super) classes: AHashMap<*const ExprTree, Option<Rc<Classes>>>,
    /// Comprehensions that read one local, by its value.
    pub(super) by_argument: AHashMap<(*const ExprTree, Value), Val>,
    /// Whether one of some classes of pieces covers a cell.
    pub(super) covered: AHashMap<(Pos, Range<usize>), Expr>,
}

type Drawn = (Arc<str>, Arc<Picture>);

impl Indexes {
    /// What was worked out from expressions may differ once there are more pieces.
    pub fn forget_expressions(&mut self) {
        self.cell_tables.clear();
        self.weighed.clear();
        self.classes.clear();
        self.by_argument.clear();
    }

    fn of_constants(&mut self, items: &Arc<[Value]>) -> Rc<List> {
        const WORTH_KEEPING: usize = 16;
        const SLACK: usize = 1 << 16;
        let address = items.as_ptr() as usize;
        if let Some((_, list)) = self.constants.get(&address) {
            return list.clone();
        }
        let list = List::of(items.iter().map(|item| (Expr::TRUE, item.clone().into())).collect());
        if items.len() >= WORTH_KEEPING {
            if self.held > SLACK + 2 * self.kept {
                self.constants.retain(|_, (items, _)| Arc::strong_count(items) > 1);
                self.kept = self.constants.values().map(|(items, _)| items.len()).sum();
                self.held = self.kept;
            }
            self.held += items.len();
            self.constants.insert(address, (items.clone(), list.clone()));
        }
        list
    }
}

impl List {
    pub fn of(mut entries: Vec<Case>) -> Rc<Self> {
        entries.retain(|(present, _)| *present != Expr::FALSE);
        let is_certain = entries.iter().all(|(present, _)| *present == Expr::TRUE);
        Rc::new(List { entries, is_certain, ..List::default() })
    }
}

impl Compiler<'_> {
    /// What was kept of a list, if it may be used.
    pub fn cached<T: Clone>(&self, kept: Option<&T>) -> Option<T> {
        self.control.attempt(Technique::ListCache, || kept.cloned())
    }

    /// A picture, or a text that serves as one.
    pub fn picture(&self, val: &Val, span: &Span) -> Eval<Arc<Picture>> {
        match val {
            Val::Known(Value::Picture(picture)) => Ok(picture.clone()),
            Val::Known(Value::Text(text)) => {
                Ok(match self.indexes.pictures.borrow_mut().entry(text.as_ptr() as usize) {
                    Entry::Occupied(known) => known.get().1.clone(),
                    Entry::Vacant(new) => {
                        new.insert((text.clone(), picture::from_text(text, Symbols::Inferred, span)?)).1.clone()
                    }
                })
            }
            other => Err(Escape::expected("a picture", other, span)),
        }
    }

    pub fn items(&self, value: &Value, span: &Span) -> Eval<Arc<[Value]>> {
        match value {
            Value::List(items) | Value::Tuple(items) => Ok(items.clone()),
            Value::Picture(_) | Value::Text(_) => Ok(self.picture(&value.clone().into(), span)?.symbols.clone()),
            other => Err(not_a_list(&other.clone().into(), span)),
        }
    }

    pub fn list(&mut self, val: &Val, span: &Span) -> Eval<Rc<List>> {
        let entries = match val {
            Val::List(list) => return Ok(list.clone()),
            Val::Known(value) => return self.items(value, span).map(|items| self.indexes.of_constants(&items)),
            Val::Family(family, writes) => {
                if let Some(list) = self.cached(self.indexes.families.get(family).filter(|_| self.run.is_none())) {
                    return Ok(list);
                }
                let vars = self.variables.families[*family].vars();
                let list = List::of(vars.map(|var| (Expr::TRUE, self.variable_val(var, writes.as_deref()))).collect());
                self.spend(list.entries.len(), span)?;
                if self.run.is_none() {
                    self.indexes.families.insert(*family, list.clone());
                }
                return Ok(list);
            }
            Val::Part(part) => return self.members_of(part, span),
            Val::Partition(family) => {
                let wiring = self.wire_partition(*family, span)?;
                let parts = self.parts(&wiring, span)?;
                return self.list(&parts, span);
            }
            Val::Tuple(parts) => parts.iter().map(|part| (Expr::TRUE, part.clone())).collect(),
            Val::Kind(classes) => self.on_board(classes.clone()),
            Val::Runs(items) => self.stretches(&items.iter().map(|&item| (Expr::TRUE, item)).collect_vec(), span)?,
            Val::Choice(choice) => {
                let mut entries = Vec::new();
                self.distribute(choice, span, &mut |this, case| {
                    let applies = this.guards[this.guards.len() - 1];
                    for (present, entry) in &this.list(case, span)?.entries {
                        entries.push((this.exprs.and([applies, *present]), this.dependent(entry.clone())));
                    }
                    Ok(limits::LIST.check(entries.len(), span).map(|()| Val::NONE)?)
                })?;
                entries
            }
            other => return Err(not_a_list(other, span)),
        };
        self.spend(entries.len(), span)?;
        Ok(List::of(entries))
    }

    /// The lengths of the stretches of true among the truths that are present. Each stands where it is broken.
    pub fn stretches(&mut self, truths: &[Case<Expr>], span: &Span) -> Eval<Vec<Case>> {
        let (mut length, mut is_open) = (Expr::FALSE, Expr::FALSE);
        let mut entries = Vec::new();
        for &(present, truth) in truths.iter().chain([&(Expr::TRUE, Expr::FALSE)]) {
            self.check_limits(span)?;
            let breaks = self.exprs.not(truth);
            entries.push((self.exprs.and([is_open, present, breaks]), self.number_val(length)));
            let longer = self.exprs.sum([(1, length)], 1);
            let next = self.exprs.if_else(truth, longer, Expr::FALSE);
            (length, is_open) =
                (self.exprs.if_else(present, next, length), self.exprs.if_else(present, truth, is_open));
        }
        Ok(entries)
    }

    /// A list that the variables have a part in. In a move, what the run has settled is a constant.
    pub fn list_val(&mut self, entries: Vec<Case>) -> Val {
        let entries = self.possible(entries);
        if self.run.is_some() && entries.iter().all(|(present, _)| *present == Expr::TRUE) {
            return Val::list(entries.into_iter().map(|(_, entry)| entry).collect());
        }
        Val::uncertain_list(entries)
    }

    /// As a list, an indexed variable with no indices is the constant `[]`.
    pub fn settle_if_empty(&self, val: &mut Val) {
        if matches!(val, Val::Family(family, _) if self.variables.families[*family].indices.is_empty()) {
            *val = Val::list(Vec::new());
        }
    }

    pub(super) fn joined(&mut self, lists: [&Val; 2], span: &Span) -> Eval {
        let mut lists = lists.map(Val::clone);
        lists.iter_mut().for_each(|list| self.settle_if_empty(list));
        let joined = if let [Val::Known(a), Val::Known(b)] = &lists {
            let (a, b) = (self.items(a, span)?, self.items(b, span)?);
            self.make_room(a.len() + b.len(), span)?;
            Value::list(a.iter().chain(b.iter()).cloned()).into()
        } else {
            let (a, b) = (self.list(&lists[0], span)?, self.list(&lists[1], span)?);
            self.list_val(a.entries.iter().chain(&b.entries).cloned().collect())
        };
        self.weighed(joined, span)
    }

    /// How many entries are present before each one, and then how many in all.
    pub fn ranks(&mut self, list: &List, span: &Span) -> Eval<Vec<Expr>> {
        let mut ranks = vec![Expr::FALSE];
        for (at, (present, _)) in list.entries.iter().enumerate() {
            self.spend(1 + at / 16, span)?;
            ranks.push(self.exprs.count([ranks[at], *present]));
        }
        Ok(ranks)
    }

    /// Asked before a list is built in one go, with no look at the limits on the way.
    pub fn make_room(&self, items: usize, span: &Span) -> Eval<()> {
        const BYTES_FOR_AN_ITEM: u64 = 100;
        limits::LIST.check(items, span)?;
        Ok(self.control.room_for(items as u64 * BYTES_FOR_AN_ITEM)?)
    }

    /// How many items a value holds at every depth. Shared lists can hold far more than was ever built.
    pub fn weight(&mut self, val: &Val, span: &Span) -> Eval<usize> {
        let weight = weigh(val);
        limits::LIST.check(weight, span)?;
        self.spend(weight, span)?;
        Ok(weight)
    }

    pub fn weighed(&mut self, val: Val, span: &Span) -> Eval {
        self.weight(&val, span).map(|_| val)
    }
}

fn weigh(val: &Val) -> usize {
    fn constant(value: &Value) -> usize {
        match value {
            Value::List(items) | Value::Tuple(items) => items.iter().map(constant).sum::<usize>() + 1,
            _ => 1,
        }
    }
    match val {
        Val::Known(value) => constant(value),
        Val::Tuple(parts) => parts.iter().map(weigh).sum::<usize>() + 1,
        Val::List(list) => list.entries.iter().map(|(_, entry)| weigh(entry)).sum::<usize>() + 1,
        Val::Choice(choice) if matches!(val.sort(), Sort::List | Sort::Tuple) => {
            choice.cases.iter().map(|(_, case)| weigh(case)).sum()
        }
        _ => 1,
    }
}

fn not_a_list(val: &Val, span: &Span) -> Escape {
    let escape = Escape::expected("a list", val, span);
    match val.sort() {
        Sort::Number => escape.hint(format!("the numbers from 1 up to it are `1..{}`", span.text())),
        Sort::Piece => escape.hint("a piece's cells are its `.cells`"),
        _ => escape,
    }
}
