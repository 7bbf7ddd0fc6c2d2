//! Sums over a connected part, as one term and with no walk over its points. Each point has a weight, which is worked
//! out once: what the comprehension makes of it, or how often it stands in the list that is tested against the part.
//!
//! `analysis` finds the same totals in what is written out, but that takes a term for each two points.

use std::rc::Rc;

use super::bodies::Body;
use super::{Compiler, Part, Val, Wiring};
use crate::compile::builtins::BUILTINS;
use crate::model::{Combine, Expr, Value};
use crate::syntax::ast::{BinaryOp, Binding, ExprKind, ExprTree, Name};
use crate::technique::{Technique, Threshold};

/// A graph with fewer points is quick to walk.
const LARGE_GRAPH: Threshold<usize> = Threshold { usual: 64, lowered: 0 };

/// The built-in that takes the comprehension.
#[derive(Clone, Copy, PartialEq)]
pub enum Total {
    Size,
    Count,
    Sum,
    Any,
    All,
}

/// The last graph that a comprehension was about, and its weighing there.
pub type Weighed = (Rc<Wiring>, Expr);

impl Compiler<'_> {
    /// `None` unless the list is a comprehension of one of those kinds.
    pub fn total_over_part(&mut self, total: Total, list: &ExprTree) -> Option<Val> {
        let body = Body::of(list, self).filter(|_| self.control.allows(Technique::WeighedParts))?;
        if matches!(self.indexes.weighed.get(&body.address()), Some(None)) {
            return None;
        }
        let Some((weighing, point)) = self.weighing(total, &body) else {
            self.indexes.weighed.insert(body.address(), None);
            return None;
        };
        self.control.record(Technique::WeighedParts);
        let number = self.exprs.region(weighing, point);
        Some(match total {
            Total::Any => Val::Truth(self.exprs.within(number, 1, 1)),
            Total::All => Val::Truth(self.exprs.within(number, 0, 0)),
            _ => Val::Number(number),
        })
    }

    fn weighing(&mut self, total: Total, body: &Body) -> Option<(Expr, u32)> {
        let walks = body.is_all_closed();
        let (wiring, point) = if walks { self.as_part(&body.generator.list)? } else { self.tested_part(total, body)? };
        if let Some(Some((_, weighing))) = self
            .indexes
            .weighed
            .get(&body.address())
            .filter(|it| it.as_ref().is_some_and(|it| Rc::ptr_eq(&it.0, &wiring)))
        {
            return Some((*weighing, point));
        }
        let items = if walks { wiring.points.iter().cloned().collect() } else { self.fixed_items(body)? };
        let mut shares = vec![Vec::new(); wiring.points.len()];
        for item in items.iter() {
            let Some((reached, val)) = self.apply(body, item.clone(), walks)? else { continue };
            let share = self.share(if walks { total } else { Total::Size }, &val)?;
            let share = self.exprs.if_else(reached.unwrap_or(Expr::TRUE), share, Expr::FALSE);
            let is_plain = self.exprs.as_const(share).is_some() || self.exprs.sole_var(share).is_some();
            (is_plain && self.exprs.bounds(share).min >= 0).then_some(())?;
            shares[*wiring.numbers.get(item)? as usize].push(share);
        }
        let combine = if matches!(total, Total::Any | Total::All) { Combine::Max } else { Combine::Sum };
        let weight = |shares| if combine == Combine::Max { self.exprs.or(shares) } else { self.exprs.count(shares) };
        let weights = shares.into_iter().map(weight).collect();
        let weighing = self.exprs.weighing(wiring.node, combine, weights);
        self.indexes.weighed.insert(body.address(), Some((wiring, weighing)));
        Some((weighing, point))
    }

    fn share(&mut self, total: Total, item: &Val) -> Option<Expr> {
        let truth = match item {
            Val::Truth(truth) => Some(*truth),
            Val::Known(Value::Bool(truth)) => Some((*truth).into()),
            _ => None,
        };
        match (total, item) {
            (Total::Size, _) => Some(Expr::TRUE),
            (Total::Count | Total::Any, _) => truth,
            (Total::All, _) => truth.map(|truth| self.exprs.not(truth)),
            (Total::Sum, Val::Number(number)) => Some(*number),
            (Total::Sum, Val::Known(Value::Int(number))) => Some(self.exprs.constant(*number)),
            _ => None,
        }
    }

    fn as_part(&mut self, expr: &ExprTree) -> Option<(Rc<Wiring>, u32)> {
        let Val::Part(Part { wiring, point, .. }) = self.value_of(expr)? else { return None };
        (wiring.points.len() >= self.control.threshold(LARGE_GRAPH)).then_some((wiring, point))
    }

    /// The part in `item in part`; or that of `p` in `p in region(item, ...)`, which says the same.
    fn tested_part(&mut self, total: Total, body: &Body) -> Option<(Rc<Wiring>, u32)> {
        let ((ExprKind::Binary(BinaryOp::In, member, part), Total::Count | Total::Any)
        | (ExprKind::Binary(BinaryOp::NotIn, member, part), Total::All)) = (&body.item.kind, total)
        else {
            return None;
        };
        let first = self.fixed_items(body)?.first()?.clone();
        let is_fixed = |expr: &ExprTree| expr.locals.end <= body.slot;
        let is_region_of_item = matches!(&part.kind, ExprKind::Call(Name { binding: Binding::Builtin(id), .. }, args)
            if BUILTINS[*id].name() == "region" && body.is_item(&args[0]) && args[1..].iter().all(is_fixed));
        let is_turned = is_fixed(member) && is_region_of_item;
        (body.has_closed_filters() && (is_turned || body.is_item(member) && is_fixed(part))).then_some(())?;
        let sides =
            self.bound(&body.generator.pattern, first.into(), |this| Ok(this.value_of(member).zip(this.as_part(part))));
        let (member, (wiring, point)) = sides.ok()??;
        let point = if is_turned { *wiring.numbers.get(member.as_known()?)? } else { point };
        Some((wiring, point))
    }
}
