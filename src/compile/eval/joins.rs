//! Finds the items that can pass a filter by looking them up, as a hash join does.
//!
//! In a loop, `for (a, b) in links if a in square` would test every link for every square. One side of such a test reads
//! only the item and the other only the loops around it, so the list is indexed once by the first. The filter is still
//! evaluated for the items that are found. Whatever could be an error leaves the list to be walked whole.

use std::rc::Rc;

use ahash::AHashMap;
use itertools::Itertools;

use super::{Compiler, Sort, Val};
use crate::model::Value;
use crate::syntax::ast::{BinaryOp, ExprKind, ExprTree, Generator, Pattern};
use crate::technique::{Technique, Threshold};

/// A shorter list is as quick to walk.
const WORTH_AN_INDEX: Threshold<usize> = Threshold { usual: 16, lowered: 2 };

/// Where in a list each key occurs. All keys are of one type.
#[derive(Default)]
pub struct JoinIndex {
    example: Option<Value>,
    places: AHashMap<Value, Vec<usize>>,
}

/// A `for` over constants.
struct Scan<'a> {
    pattern: &'a Pattern,
    items: &'a [Value],
    /// The first local that the pattern binds.
    first: usize,
}

/// One side of a test.
#[derive(Clone, Copy)]
struct Side<'a> {
    expr: &'a ExprTree,
    /// It stands behind `in`, so each of its items is a key.
    is_list: bool,
}

impl Compiler<'_> {
    /// The places, in order, of all items for which `filter` may not be false; `None` if that is not known.
    pub(super) fn candidates(&mut self, each: &Generator, items: &[Value], filter: &ExprTree) -> Option<Vec<usize>> {
        let is_repeated = each.list.is_invariant && self.run.is_none();
        if !is_repeated || items.len() < self.control.threshold(WORTH_AN_INDEX) {
            return None;
        }
        let scan = Scan { pattern: &each.pattern, items, first: self.next_slot() };
        let control = self.control;
        let places = control.attempt(Technique::HashJoins, || self.passing(&scan, filter))?;
        Some(places.into_iter().sorted_unstable().dedup().collect())
    }

    fn passing(&mut self, scan: &Scan, test: &ExprTree) -> Option<Vec<usize>> {
        let ExprKind::Binary(op, left, right) = &test.kind else { return None };
        let sides = [Side { expr: left, is_list: false }, Side { expr: right, is_list: *op == BinaryOp::In }];
        match op {
            BinaryOp::And => super::with_stack(|| self.passing(scan, left)),
            BinaryOp::Or => {
                super::with_stack(|| Some([self.passing(scan, left)?, self.passing(scan, right)?].concat()))
            }
            BinaryOp::Equal | BinaryOp::In => {
                let reads_the_item = |side: Side| side.expr.locals.start >= scan.first;
                let (key, probe) = sides
                    .into_iter()
                    .circular_tuple_windows()
                    .find(|&(key, probe)| reads_the_item(key) && probe.expr.locals.end <= scan.first)?;
                self.look_up(scan, key, probe)
            }
            _ => None,
        }
    }

    fn look_up(&mut self, scan: &Scan, key: Side, probe: Side) -> Option<Vec<usize>> {
        let address = std::ptr::from_ref(key.expr);
        if !self.indexes.joins.contains_key(&address) {
            let index = self.index_by(scan, key).map(Rc::new);
            self.indexes.joins.insert(address, index);
        }
        let index = self.indexes.joins[&address].clone()?;
        let wanted = self.keys(scan, &scan.items[0], probe)?;
        let example = index.example.as_ref()?;
        if wanted.len() > scan.items.len() || !wanted.iter().all(|key| are_alike(key, example)) {
            return None;
        }
        self.steps += wanted.len();
        Some(wanted.iter().filter_map(|key| index.places.get(key)).flatten().copied().collect())
    }

    fn index_by(&mut self, scan: &Scan, side: Side) -> Option<JoinIndex> {
        let mut index = JoinIndex::default();
        for (place, item) in scan.items.iter().enumerate() {
            for key in self.keys(scan, item, side)? {
                are_alike(&key, index.example.get_or_insert_with(|| key.clone())).then_some(())?;
                self.steps += 1;
                index.places.entry(key).or_default().push(place);
            }
        }
        Some(index)
    }

    /// `None` unless the side is a constant that is always defined.
    fn keys(&mut self, scan: &Scan, item: &Value, side: Side) -> Option<Vec<Value>> {
        // A range is never listed, and written text may be due a warning.
        if matches!(side.expr.kind, ExprKind::Binary(BinaryOp::Range, ..) | ExprKind::Text(_)) {
            return None;
        }
        let needs = self.needs.len();
        let val = self.bound(scan.pattern, item.clone().into(), |this| this.eval(side.expr));
        let is_defined = self.needs.drain(needs..).len() == 0;
        match val.ok().filter(|_| is_defined)? {
            Val::Known(value) if !side.is_list => Some(vec![value]),
            Val::Known(Value::List(items) | Value::Tuple(items)) => Some(items.to_vec()),
            _ => None,
        }
    }
}

/// Whether `==` between the two is no error, and holds only if they are the same `Value`.
fn are_alike(a: &Value, b: &Value) -> bool {
    use Sort::{Cell, Corner, Dir, Number, Text, Truth};
    match (a, b) {
        (Value::Tuple(a), Value::Tuple(b)) => a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| are_alike(a, b)),
        _ => matches!(
            (Sort::of(a), Sort::of(b)),
            (Number | Text, Number | Text) | (Truth, Truth) | (Cell, Cell) | (Corner, Corner) | (Dir, Dir)
        ),
    }
}
