//! `region(c, [k for k in cells if x[k] == x[c]])` would have a graph for each `c`. They are all the one graph whose
//! edges join equal neighbours, and that is built once.

use std::rc::Rc;

use super::bodies::Body;
use super::{Compiler, Eval, PartOrder, Val, Wiring};
use crate::compile::builtins::Args;
use crate::model::{Edge, Expr, Value};
use crate::syntax::ast::{BinaryOp, Binding, ExprKind, ExprTree, FunctionBody, Name};
use crate::technique::Technique;

pub struct Classes {
    wiring: Rc<Wiring>,
    /// For each point, what is compared.
    keys: Vec<Val>,
}

impl Compiler<'_> {
    /// `None` for any other `region`.
    pub fn region_of_equals(&mut self, args: &Args) -> Option<Eval> {
        let has_fixed_pairs = args.exprs[2..].iter().all(|pairs| pairs.locals.is_empty());
        let is_repeated = args.exprs[1].is_in_program && !args.exprs[1].locals.is_empty() && self.run.is_none();
        if !is_repeated || !has_fixed_pairs || !self.control.allows(Technique::EqualNeighbours) {
            return None;
        }
        let (classes, own) = self.classes(&args.exprs[1], args)?;
        let point = *classes.wiring.numbers.get(self.value_of(&args.exprs[0])?.as_known()?)?;
        (self.equal(&own, &classes.keys[point as usize], args.span).ok()? == Expr::TRUE).then_some(())?;
        self.control.record(Technique::EqualNeighbours);
        let order = if args.exprs.len() == 2 { PartOrder::Reading } else { PartOrder::Listed };
        Some(self.part_of(&classes.wiring, point, order, args.span))
    }

    /// With what the keys are compared to.
    fn classes(&mut self, list: &ExprTree, args: &Args) -> Option<(Rc<Classes>, Val)> {
        if let ExprKind::Call(function @ Name { binding: Binding::Global(_), .. }, given) = &list.kind {
            let inside = |this: &mut Self, body: &FunctionBody| match body {
                FunctionBody::Value(list) => Ok(this.classes(list, args)),
                FunctionBody::Statements(_) => Ok(None),
            };
            let (found, defined) = self.isolated(|this| this.invoke(function, given, &list.span, inside)).ok()?;
            return found.flatten().filter(|_| defined == Expr::TRUE);
        }
        let body = Body::of(list, self).filter(|body| body.is_item(body.item))?;
        let (others, open): (Vec<_>, Vec<_>) = body.tests().into_iter().partition(|test| body.is_closed(test));
        let [ExprTree { kind: ExprKind::Binary(BinaryOp::Equal, a, b), .. }] = open[..] else { return None };
        let (key, own) =
            [(a, b), (b, a)].into_iter().find(|(key, own)| body.is_closed(key) && own.locals.end <= body.slot)?;
        let address = std::ptr::from_ref(&args.exprs[1]);
        if !self.indexes.classes.contains_key(&address) {
            let classes = self.join_equals(&body, &others, key, args).map(Rc::new);
            self.indexes.classes.insert(address, classes);
        }
        Some((self.indexes.classes[&address].clone()?, self.value_of(own)?))
    }

    fn join_equals(&mut self, body: &Body, tests: &[&ExprTree], key: &ExprTree, args: &Args) -> Option<Classes> {
        let of_item = |this: &mut Self, item: &Value, expr: &ExprTree| {
            this.bound(&body.generator.pattern, item.clone().into(), |this| Ok(this.value_of(expr))).ok()?
        };
        let mut entries = Vec::new();
        for item in self.fixed_items(body)?.iter() {
            let mut present = Expr::TRUE;
            for test in tests {
                let holds = of_item(self, item, test).and_then(|val| self.truth(&val, &test.span).ok())?;
                present = self.exprs.and([present, holds]);
            }
            entries.push((present, item.clone().into()));
        }
        let (points, span) = (Val::uncertain_list(entries), args.span_of(1));
        let wire = |this: &mut Self| match args.exprs.get(2) {
            Some(pairs) => this.eval(pairs).and_then(|it| this.wire_points([&points, &it], [span, &pairs.span])),
            None => this.wire_cells(&points, span, ""),
        };
        let Ok((Some(all), Expr::TRUE)) = self.isolated(wire) else { return None };
        let keys = all.points.iter().map(|point| of_item(self, point, key)).collect::<Option<Vec<_>>>()?;
        // Constants make a constant list, which is no part.
        (!keys.iter().any(Val::is_known)).then_some(())?;
        let edge = |&Edge { ends, present }: &Edge| {
            let are_equal = self.equal(&keys[ends[0] as usize], &keys[ends[1] as usize], span).ok()?;
            Some(Edge { ends, present: self.exprs.and([present, are_equal]) })
        };
        let edges = all.graph.edges.iter().map(edge).collect::<Option<_>>()?;
        Some(Classes { wiring: Rc::new(self.rewired(&all, edges)), keys })
    }
}
