//! Equality and membership.

use ahash::AHashMap;
use itertools::Itertools;

use super::{Case, Choice, Compiler, Escape, Eval, Sort, Val, describe, mismatch};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Expr, Node, Value};
use crate::syntax::ast::{self, BinaryOp, ExprKind};

/// Fewer values than this are compared one by one.
const WORTH_AN_INDEX: usize = 16;

fn incomparable(a: String, b: String, span: &Span) -> Escape {
    mismatch(format!("cannot compare {a} with {b}"), span)
}

/// Whether it equals only what is the same `Value`.
fn is_plain(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Picture(_) | Value::Piece(_))
}

fn constants_equal(a: &Value, b: &Value, span: &Span) -> Eval<bool> {
    let all_equal = |a: &[Value], b: &[Value]| {
        a.iter().zip(b).try_fold(a.len() == b.len(), |same, (a, b)| Ok(same && constants_equal(a, b, span)?))
    };
    match (a, b) {
        (Value::Tuple(a), Value::Tuple(b)) if a.len() == b.len() => all_equal(a, b),
        (Value::Tuple(_), Value::Tuple(_)) => Err(incomparable(describe(a), describe(b), span)),
        (Value::List(a), Value::List(b)) => all_equal(a, b),
        (Value::List(list), Value::Picture(picture)) | (Value::Picture(picture), Value::List(list)) => {
            all_equal(list, &picture.symbols)
        }
        _ if Sort::of(a).compares_with(Sort::of(b)) => Ok(a == b),
        _ => Err(incomparable(describe(a), describe(b), span)),
    }
}

impl Compiler<'_> {
    pub fn equal(&mut self, a: &Val, b: &Val, span: &Span) -> Eval<Expr> {
        if let (Val::Known(a), Val::Known(b)) = (a, b) {
            return Ok(constants_equal(a, b, span)?.into());
        }
        if !a.compares_with(b) {
            let escape = incomparable(a.describe(), b.describe(), span);
            return Err(match [a.sort(), b.sort()] {
                [Sort::Number, _] | [_, Sort::Number] if matches!((a, b), (Val::Part(_), _) | (_, Val::Part(_))) => {
                    escape.hint("a part is a list of points, and has no number: compare two parts, or take its `size`")
                }
                [Sort::Piece | Sort::Kind, _] | [_, Sort::Piece | Sort::Kind] => {
                    escape.hint("compare the piece's `.cell` or its `.label`")
                }
                [Sort::Truth, Sort::Number] | [Sort::Number, Sort::Truth] => {
                    escape.hint("a truth is no number: write `x` or `not x`")
                }
                _ => escape,
            });
        }
        self.spend(1, span)?;
        let is_piece = |val: &Val| matches!(val.sort(), Sort::Piece | Sort::Kind);
        match (a, b) {
            _ if is_piece(a) || is_piece(b) => self.same_piece(a, b, span),
            (Val::Choice(a), Val::Choice(b)) if a.is_spelled_out() && b.is_spelled_out() => Ok(self.same_case(a, b)),
            (Val::Choice(choice), Val::Known(value)) | (Val::Known(value), Val::Choice(choice))
                if choice.cases.len() >= WORTH_AN_INDEX
                    && is_plain(value)
                    && !matches!(value, Value::Tuple(_))
                    && let Some(members) = choice.members.get_or_init(|| self.members(&choice.cases)) =>
            {
                Ok(members.get(value).copied().unwrap_or(Expr::FALSE))
            }
            (Val::Choice(choice), other) | (other, Val::Choice(choice)) => self.any_equal(&choice.cases, other, span),
            _ => match (a.sort(), b.sort()) {
                (Sort::Number, Sort::Number) => {
                    let (a, b) = (self.number(a, span)?, self.number(b, span)?);
                    Ok(self.exprs.equal(a, b))
                }
                (Sort::Truth, Sort::Truth) => {
                    let (a, b) = (self.truth(a, span)?, self.truth(b, span)?);
                    Ok(self.exprs.iff(a, b))
                }
                (Sort::Tuple, Sort::Tuple) => self.tuples_equal(a, b, span),
                (Sort::List | Sort::Picture, Sort::List | Sort::Picture) => self.lists_equal(a, b, span),
                _ => Ok(Expr::FALSE),
            },
        }
    }

    /// Whether an entry that is present equals `val`. Entries of another type do not.
    fn any_equal(&mut self, entries: &[Case], val: &Val, span: &Span) -> Eval<Expr> {
        let mut hits = Vec::new();
        self.spend(entries.len(), span)?;
        for (present, entry) in entries.iter().filter(|(_, entry)| entry.compares_with(val)) {
            let same = self.equal(entry, val, span)?;
            hits.push(self.exprs.and([*present, same]));
        }
        Ok(self.exprs.or(hits))
    }

    fn same_case(&mut self, a: &Choice, b: &Choice) -> Expr {
        fn constants(choice: &Choice) -> impl Iterator<Item = (&Value, Expr)> {
            choice.cases.iter().filter_map(|(guard, case)| Some((case.as_known()?, *guard)))
        }
        if let (Some(first), Some(second)) = (a.index, b.index)
            && constants(a).map(|(value, _)| value).eq(constants(b).map(|(value, _)| value))
        {
            return self.exprs.equal(first, second);
        }
        self.agree(constants(a), constants(b))
    }

    /// Whether two lists of cases both take the same key.
    pub(super) fn agree<K: std::hash::Hash + Eq>(
        &mut self,
        a: impl IntoIterator<Item = (K, Expr)>,
        b: impl IntoIterator<Item = (K, Expr)>,
    ) -> Expr {
        let guards = b.into_iter().into_group_map();
        let mut both = Vec::new();
        for (key, guard) in a {
            both.extend(guards.get(&key).into_iter().flatten().map(|&other| self.exprs.and([guard, other])));
        }
        self.exprs.or(both)
    }

    fn tuples_equal(&mut self, a: &Val, b: &Val, span: &Span) -> Eval<Expr> {
        let (a, b) = (a.parts(), b.parts());
        if a.len() != b.len() {
            return Err(incomparable(format!("a tuple of {}", a.len()), format!("one of {}", b.len()), span));
        }
        let same: Vec<Expr> = a.iter().zip(&b).map(|(a, b)| self.equal(a, b, span)).try_collect()?;
        Ok(self.exprs.and(same))
    }

    fn lists_equal(&mut self, a: &Val, b: &Val, span: &Span) -> Eval<Expr> {
        if let (Val::Runs(items), Val::Known(Value::List(lengths)))
        | (Val::Known(Value::List(lengths)), Val::Runs(items)) = (a, b)
        {
            let length =
                |length: &Value| if let Value::Int(length) = *length { u32::try_from(length).ok() } else { None };
            if let Some(lengths) = lengths.iter().map(length).collect::<Option<Vec<_>>>() {
                return Ok(self.exprs.runs(items.to_vec(), &lengths));
            }
        }
        if let (Val::Part(a), Val::Part(b)) = (a, b)
            && let Some(same) = self.same_part(a, b)
        {
            return Ok(same);
        }
        let (a, b) = (self.list(a, span)?, self.list(b, span)?);
        if a.is_certain && b.is_certain {
            if a.entries.len() != b.entries.len() {
                return Ok(Expr::FALSE);
            }
            let pairs = a.entries.iter().zip(&b.entries);
            let same: Vec<Expr> = pairs.map(|((_, a), (_, b))| self.equal(a, b, span)).try_collect()?;
            return Ok(self.exprs.and(same));
        }
        // As long as each other, and equal wherever two entries have as many before them.
        let (ranks_a, ranks_b) = (self.ranks(&a, span)?, self.ranks(&b, span)?);
        let mut truths = vec![self.exprs.equal(ranks_a[a.entries.len()], ranks_b[b.entries.len()])];
        for (((in_a, a), rank_a), ((in_b, b), rank_b)) in
            a.entries.iter().zip(&ranks_a).cartesian_product(b.entries.iter().zip(&ranks_b))
        {
            self.spend(1, span)?;
            let level = self.exprs.equal(*rank_a, *rank_b);
            let face = self.exprs.and([*in_a, *in_b, level]);
            if face != Expr::FALSE {
                let same = self.equal(a, b, span)?;
                truths.push(self.exprs.implies(face, same));
            }
        }
        Ok(self.exprs.and(truths))
    }

    pub(super) fn membership(&mut self, item: &ast::ExprTree, list: &ast::ExprTree, span: &Span) -> Eval {
        let (item, item_span) = (self.eval_lazily(item)?, &item.span);
        let (found, is_known) = if let ExprKind::Binary(BinaryOp::Range, first, last) = &list.kind {
            let (item, ends) = (self.written_out(item, item_span)?, [self.eval(first)?, self.eval(last)?]);
            let range = [self.number(&ends[0], &first.span)?, self.number(&ends[1], &last.span)?];
            if !item.compares_with(&Val::int(0)) {
                return Err(incomparable(item.describe(), "the numbers of a range".into(), span));
            }
            (self.in_range(&item, range, span)?, item.is_known() && ends.iter().all(Val::is_known))
        } else {
            let items = self.eval(list)?;
            if let (Val::Lazy(lazy), Val::Known(Value::List(others))) = (&item, &items)
                && others.iter().all(|other| lazy.differs_from(other))
            {
                return Ok(Val::bool(false));
            }
            let item = self.written_out(item, item_span)?;
            (self.contains(&items, &item, [&list.span, span])?, item.is_known() && items.is_known())
        };
        Ok(if is_known { Val::bool(found == Expr::TRUE) } else { self.truth_val(found) })
    }

    fn in_range(&mut self, item: &Val, [first, last]: [Expr; 2], span: &Span) -> Eval<Expr> {
        if let Val::Choice(choice) = item {
            let mut hits = Vec::new();
            for (guard, case) in &choice.cases {
                let inside = self.in_range(case, [first, last], span)?;
                hits.push(self.exprs.and([*guard, inside]));
            }
            return Ok(self.exprs.or(hits));
        }
        if item.sort() != Sort::Number {
            return Ok(Expr::FALSE);
        }
        let number = self.number(item, span)?;
        if let (Some(first), Some(last)) = (self.exprs.as_const(first), self.exprs.as_const(last)) {
            return Ok(self.exprs.within(number, first, last));
        }
        let inside = [self.at_most(first, number), self.at_most(number, last)];
        Ok(self.exprs.and(inside))
    }

    pub fn contains(&mut self, items: &Val, item: &Val, [list_span, span]: [&Span; 2]) -> Eval<Expr> {
        if let (Val::Known(Value::List(items)), Val::Known(item)) = (items, item)
            && items.len() < WORTH_AN_INDEX
            && is_plain(item)
            && items.iter().any(|other| Sort::of(other).compares_with(Sort::of(item)))
        {
            return Ok(items.contains(item).into());
        }
        if let (Val::Part(part), Val::Known(item)) = (items, item)
            && let Some(&point) = part.wiring.numbers.get(item)
        {
            return Ok(self.holds_point(part, point));
        }
        let list = self.list(items, list_span)?;
        if let Some((_, first)) = list.entries.first()
            && !list.entries.iter().any(|(_, entry)| entry.compares_with(item))
        {
            let escape = incomparable(item.describe(), format!("the list's items, such as {}", first.describe()), span);
            return Err(match first.sort() {
                Sort::Piece => escape.hint("to ask whether a piece covers a cell, write `c has kind`"),
                Sort::Truth => escape.hint("an indexed variable is read as `x[i]`"),
                _ => escape,
            });
        }
        let cases: Option<Vec<(Expr, &Value)>> = match item {
            Val::Known(value) => Some(vec![(Expr::TRUE, value)]),
            Val::Choice(choice) => choice.cases.iter().map(|(guard, case)| Some((*guard, case.as_known()?))).collect(),
            _ => None,
        };
        if let Some(cases) = cases.filter(|cases| cases.iter().all(|(_, value)| is_plain(value)))
            && list.entries.len() * cases.len() >= WORTH_AN_INDEX
            && let Some(members) = list.members.get_or_init(|| self.members(&list.entries))
        {
            let hit = |(guard, value)| Some(self.exprs.and([guard, *members.get(value)?]));
            let hits = cases.into_iter().filter_map(hit).collect_vec();
            return Ok(self.exprs.or(hits));
        }
        self.any_equal(&list.entries, item, span)
    }

    fn members(&mut self, entries: &[Case]) -> Option<AHashMap<Value, Expr>> {
        let mut members = AHashMap::with_capacity(entries.len());
        for (present, entry) in entries {
            let when = members.entry(self.sole_value(entry)?).or_insert(Expr::FALSE);
            *when = self.exprs.or([*when, *present]);
        }
        Some(members)
    }

    /// Warns of written text that the other side can never be: a misspelt value, or `"1"` for a picture's `1`.
    pub(super) fn warn_of_stray_text(&mut self, a: &Val, b: &Val, spans: [&Span; 2]) {
        for (written, other, span) in [(a, b, spans[0]), (b, a, spans[1])] {
            let (Val::Known(written @ Value::Text(text)), true) = (written, span.text().starts_with('"')) else {
                continue;
            };
            if other.sort() == Sort::Number && text.parse::<i64>().is_ok_and(|number| number.to_string() == **text) {
                let warning = Diagnostic::warning("this text is compared with a number, and never equals one");
                self.warn(warning.at(span).hint(format!("write {text} without quotes")));
            } else if let Val::Choice(choice) = other
                && choice.index.is_some_and(|index| !matches!(self.exprs[index], Node::Lookup(..) | Node::Select(..)))
                && choice.cases.iter().all(|(_, case)| case.as_known().is_some_and(|value| value != written))
            {
                let texts = choice.cases.iter().filter_map(|(_, case)| match case {
                    Val::Known(Value::Text(text)) => Some(&**text),
                    _ => None,
                });
                // Without a near miss, the text may well be a value under other parameters.
                let warning = Diagnostic::warning("the other side is never this text").at(span).suggest(text, texts);
                if warning.hint.is_some() {
                    self.warn(warning);
                }
            }
        }
    }
}
