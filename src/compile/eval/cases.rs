//! Taking a value apart into cases, and joining cases into a value.
//!
//! Together they make every operation work on unknowns: apply it to each case, and join the results.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use smallvec::SmallVec;

use super::{Case, Choice, Compiler, Escape, Eval, FaultKind, Sort, Val};
use crate::diagnostic::Span;
use crate::limits;
use crate::model::{Expr, Node, Value};

impl Compiler<'_> {
    /// The constant that `val` is in every state, if that is plain to see.
    pub fn sole_value(&self, val: &Val) -> Option<Value> {
        match val {
            Val::Known(value) => Some(value.clone()),
            Val::Lazy(lazy) => lazy.written().cloned(),
            Val::Truth(truth) => self.exprs.as_const(*truth).map(|truth| Value::Bool(truth == 1)),
            Val::Number(number) => self.exprs.as_const(*number).map(Value::Int),
            Val::Choice(choice) => match &choice.cases[..] {
                [(_, only)] => self.sole_value(only),
                _ => None,
            },
            Val::Tuple(parts) => {
                parts.iter().map(|part| self.sole_value(part)).collect::<Option<_>>().map(Value::Tuple)
            }
            Val::List(list) if list.is_certain => {
                list.entries.iter().map(|(_, entry)| self.sole_value(entry)).collect::<Option<_>>().map(Value::List)
            }
            _ => None,
        }
    }

    /// Every constant that `val` can be.
    pub fn constants(&mut self, val: &Val, span: &Span) -> Eval<Vec<Case<Value>>> {
        let cases = match val {
            Val::Known(value) => return Ok(vec![(Expr::TRUE, value.clone())]),
            Val::Lazy(_) => return self.written_out(val.clone(), span).and_then(|list| self.constants(&list, span)),
            Val::Truth(truth) => vec![(self.exprs.not(*truth), Value::Bool(false)), (*truth, Value::Bool(true))],
            Val::Number(number) => self.numbers(*number, span)?,
            Val::Choice(choice) => {
                let mut all = Vec::with_capacity(choice.cases.len());
                for (outer, case) in &choice.cases {
                    for (inner, value) in self.constants(case, span)? {
                        all.push((self.exprs.and([*outer, inner]), value));
                    }
                }
                all
            }
            Val::Tuple(parts) => {
                let entries = parts.iter().map(|part| (Expr::TRUE, part.clone())).collect_vec();
                self.combinations(&entries, Value::Tuple, span)?
            }
            Val::Piece(_) | Val::Kind(_) => vec![(Expr::TRUE, self.piece_name(val, span)?)],
            Val::List(_) | Val::Runs(_) | Val::Part(_) | Val::Partition(_) | Val::Family(..) => {
                let list = self.list(val, span)?;
                self.combinations(&list.entries, Value::List, span)?
            }
        };
        self.spend(cases.len(), span)?;
        Ok(self.possible(cases))
    }

    fn numbers(&mut self, number: Expr, span: &Span) -> Eval<Vec<Case<Value>>> {
        let bounds = self.exprs.bounds(number);
        let values: Vec<i64> = match (&self.exprs[number], self.exprs.sole_var(number)) {
            (Node::Lookup(_, table), _) => table.iter().copied().sorted().dedup().collect(),
            (node, Some(var)) if u64::from(self.exprs.domain_size(var)) <= bounds.max.abs_diff(bounds.min) => {
                let all = 0..self.exprs.domain_size(var);
                all.map(|at| self.exprs.value_when(node, at)).sorted().dedup().collect()
            }
            _ => {
                limits::CASES.check(bounds.max.abs_diff(bounds.min), span)?;
                (bounds.min..=bounds.max).collect()
            }
        };
        let case = |value| {
            self.spend(1, span)?;
            Ok((self.exprs.within(number, value, value), Value::Int(value)))
        };
        values.into_iter().map(case).collect()
    }

    fn combinations(
        &mut self,
        entries: &[Case],
        build: fn(std::sync::Arc<[Value]>) -> Value,
        span: &Span,
    ) -> Eval<Vec<Case<Value>>> {
        let mut partial = vec![(Expr::TRUE, Vec::new())];
        for (present, entry) in entries {
            let mut options = vec![(self.exprs.not(*present), None)];
            for (guard, value) in self.constants(entry, span)? {
                options.push((self.exprs.and([*present, guard]), Some(value)));
            }
            let options = self.possible(options);
            limits::CASES.check(partial.len() * options.len(), span)?;
            let mut longer = Vec::new();
            for ((before, values), (guard, value)) in partial.iter().cartesian_product(&options) {
                self.spend(1 + values.len(), span)?;
                longer.push((self.exprs.and([*before, *guard]), values.iter().chain(value).cloned().collect_vec()));
            }
            partial = self.possible(longer);
        }
        Ok(partial.into_iter().map(|(guard, values)| (guard, build(values.into()))).collect())
    }

    /// Drops the cases that cannot apply.
    pub fn possible<T>(&mut self, mut cases: Vec<Case<T>>) -> Vec<Case<T>> {
        cases.retain_mut(|(guard, _)| {
            *guard = self.settle(*guard);
            *guard != Expr::FALSE
        });
        cases
    }

    /// `val` as a choice among constants.
    pub fn spelled_out(&mut self, val: &Val, span: &Span) -> Eval<Rc<Choice>> {
        if let Val::Choice(choice) = val
            && choice.is_spelled_out()
        {
            return Ok(choice.clone());
        }
        let cases = self.constants(val, span)?.into_iter().map(|(guard, value)| (guard, value.into())).collect_vec();
        let index = match *val {
            Val::Number(number) => {
                let bounds = self.exprs.bounds(number);
                let is_dense = bounds.max.abs_diff(bounds.min) + 1 == cases.len() as u64;
                bounds.min.checked_neg().filter(|_| is_dense).map(|shift| self.exprs.sum([(1, number)], shift))
            }
            _ => None,
        };
        Ok(Choice::new(cases, index, matches!(val, Val::Number(_) | Val::Truth(_))))
    }

    /// Applies `apply` to each constant that `val` can be. It serves as a position or an index, so a move splits on it.
    pub fn lift(&mut self, val: &Val, span: &Span, apply: &mut dyn FnMut(&mut Self, &Value) -> Eval) -> Eval {
        if let Val::Known(value) = val {
            return apply(self, value);
        }
        let choice = self.spelled_out(val, span)?;
        self.split_on(&choice.cases, choice.complete)?;
        self.distribute(&choice, span, &mut |this, case| match case {
            Val::Known(value) => apply(this, value),
            _ => unreachable!("the choice was spelled out"),
        })
    }

    /// `lift`, for several values at once.
    pub fn lift_all(&mut self, vals: &[Val], span: &Span, apply: &dyn Fn(&mut Self, &[Val]) -> Eval) -> Eval {
        let Some(open) = vals.iter().position(|val| !val.is_known()) else { return apply(self, vals) };
        let mut fixed = vals.to_vec();
        self.lift(&vals[open], span, &mut |this, value| {
            fixed[open] = value.clone().into();
            this.lift_all(&fixed, span, apply)
        })
    }

    /// Applies `apply` to each case. A case that it cannot take is undefined, unless it can take none.
    pub fn distribute(&mut self, choice: &Choice, span: &Span, apply: &mut dyn FnMut(&mut Self, &Val) -> Eval) -> Eval {
        if self.run.is_some()
            && let Some((_, settled)) = choice.cases.iter().find(|(guard, _)| self.settle(*guard) == Expr::TRUE)
        {
            // The run may have assumed a case that no state ever takes, so a wrong type is no mistake here.
            self.guards.push(Expr::TRUE);
            let result = apply(self, settled);
            self.guards.pop();
            return result.map_err(|escape| if choice.cases.len() > 1 { escape.excused() } else { escape });
        }
        let mut results = Vec::with_capacity(choice.cases.len());
        let mut refusal: Option<Escape> = None;
        let (mut refused, mut kept) = (Vec::new(), Vec::new());
        for (at, (guard, case)) in choice.cases.iter().enumerate() {
            self.spend(1, span)?;
            let guard = self.settle(*guard);
            if guard == Expr::FALSE {
                continue;
            }
            self.guards.push(guard);
            let result = apply(self, case);
            self.guards.pop();
            match result {
                Ok(result) => {
                    results.push((guard, result));
                    kept.extend(choice.index.map(|_| at));
                }
                Err(escape) if matches!(escape.kind(), None | Some(FaultKind::Mistake)) => return Err(escape),
                Err(escape) => {
                    refused.push(guard);
                    if refusal.as_ref().is_none_or(|kept| kept.kind() != Some(FaultKind::WrongType)) {
                        refusal = Some(escape);
                    }
                }
            }
        }
        if results.is_empty() {
            // One case alone may be ruled out by a condition that stands before it.
            let is_conclusive = choice.cases.len() > 1 || self.guards.iter().all(|&guard| guard == Expr::TRUE);
            let refusal = refusal.filter(|refusal| is_conclusive || refusal.kind() != Some(FaultKind::WrongType));
            return Err(refusal.unwrap_or_else(|| nothing_applies(span)).here());
        }
        let any_refused = self.exprs.or(refused);
        let none_refused = self.exprs.not(any_refused);
        self.need(none_refused);
        let is_whole = results.len() == choice.cases.len();
        let index = choice.index.and_then(|index| self.index_among(index, choice.cases.len(), &kept));
        self.join(results, index, choice.complete && is_whole, span)
    }

    /// The value of whichever case applies. Where none does, the caller has recorded that it is undefined.
    pub fn merge(&mut self, cases: Vec<Case>, span: &Span) -> Eval {
        self.join(cases, None, false, span)
    }

    /// `merge`, where some case applies in every state.
    pub fn merge_complete(&mut self, cases: Vec<Case>, span: &Span) -> Eval {
        self.join(cases, None, true, span)
    }

    pub(super) fn join(&mut self, mut cases: Vec<Case>, index: Option<Expr>, complete: bool, span: &Span) -> Eval {
        if cases.len() <= 1 {
            let (_, only) = cases.pop().ok_or_else(|| nothing_applies(span).here())?;
            return Ok(self.dependent(only));
        }
        let sort = |val: &Val| if let Val::Choice(_) = val { Sort::None } else { val.sort() };
        match cases.iter().map(|(_, case)| sort(case)).all_equal_value() {
            Ok(Sort::Truth) => {
                let truths = cases.iter().map(|(_, case)| self.truth(case, span)).collect::<Eval<Vec<_>>>()?;
                if let Some(truth) = index.and_then(|index| self.looked_up_truth(index, &truths)) {
                    return Ok(self.truth_val(truth));
                }
                let both = cases.iter().zip(truths).map(|((guard, _), truth)| self.exprs.and([*guard, truth]));
                let both = both.collect_vec();
                let any = self.exprs.or(both);
                Ok(self.truth_val(any))
            }
            Ok(Sort::Number) => {
                let numbers = cases.iter().map(|(guard, case)| Ok((*guard, self.number(case, span)?)));
                let numbers = numbers.collect::<Eval<Vec<_>>>()?;
                let number = self.join_numbers(&numbers, index);
                Ok(self.number_val(number))
            }
            _ => Ok(self.gather(cases, index, complete)),
        }
    }

    /// The number of whichever case applies.
    pub fn join_numbers(&mut self, cases: &[Case<Expr>], index: Option<Expr>) -> Expr {
        let Some((&(_, last), earlier)) = cases.split_last() else { return Expr::FALSE };
        if earlier.iter().all(|&(_, number)| number == last) {
            return last;
        }
        if let Some(index) = index {
            return self.exprs.select(index, cases.iter().map(|&(_, number)| number).collect());
        }
        if let [(guard, first)] = *earlier {
            return self.exprs.if_else(guard, first, last);
        }
        // A sum of small constants is what the engines know best, but its bounds are far wider than its values.
        const SMALL: u64 = 1 << 20;
        let small = |number| self.exprs.as_const(number).filter(|constant| constant.unsigned_abs() < SMALL);
        if let Some(terms) = cases.iter().map(|&(guard, number)| Some((small(number)?, guard))).collect() {
            let terms: Vec<(i64, Expr)> = terms;
            let least = terms.iter().map(|&(constant, _)| constant).min().unwrap_or(0);
            let mut by_constant = IndexMap::<i64, Vec<Expr>>::new();
            terms
                .into_iter()
                .for_each(|(constant, guard)| by_constant.entry(constant - least).or_default().push(guard));
            let terms = by_constant.into_iter().map(|(excess, guards)| (excess, self.exprs.or(guards))).collect_vec();
            return self.exprs.sum(terms, least);
        }
        let halves = cases.split_at(cases.len() / 2);
        let in_first = self.exprs.or(halves.0.iter().map(|&(guard, _)| guard));
        let (first, second) = (self.join_numbers(halves.0, None), self.join_numbers(halves.1, None));
        self.exprs.if_else(in_first, first, second)
    }

    /// One flat choice, in which each constant stands once.
    fn gather(&mut self, cases: Vec<Case>, index: Option<Expr>, mut complete: bool) -> Val {
        let mut constants =
            IndexSet::<&Value, ahash::RandomState>::with_capacity_and_hasher(cases.len(), Default::default());
        let (mut guards, mut others, mut is_flat) = (Vec::<SmallVec<[Expr; 2]>>::new(), Vec::new(), true);
        for (outer, case) in &cases {
            let inner = if let Val::Choice(inner) = case { Some(inner) } else { None };
            (is_flat, complete) = (is_flat && inner.is_none(), complete && inner.is_none_or(|inner| inner.complete));
            let flat = inner.iter().flat_map(|inner| inner.cases.iter().map(|(when, case)| (*when, case)));
            for (when, case) in flat.chain(inner.is_none().then_some((Expr::TRUE, case))) {
                match (self.exprs.and([*outer, when]), case) {
                    (Expr::FALSE, _) => {}
                    (guard, Val::Known(value)) => {
                        let (at, _) = constants.insert_full(value);
                        guards.resize(constants.len(), SmallVec::new());
                        guards[at].push(guard);
                    }
                    (guard, other) => others.push((guard, other.clone())),
                }
            }
        }
        let is_one_to_one = is_flat && constants.len() == cases.len();
        let index = match index {
            Some(index) if !is_one_to_one => self.index_of_constants(index, &cases, &constants),
            index => index,
        };
        // The tests of one variable merge into one set.
        let tabled = index.filter(|&index| !is_one_to_one && self.exprs.sole_var(index).is_none());
        let case = |((&value, guards), at): ((&&Value, SmallVec<_>), i64)| {
            let guard = if let Some(index) = tabled { self.exprs.within(index, at, at) } else { self.exprs.or(guards) };
            (guard, value.clone().into())
        };
        let mut cases = constants.iter().zip(guards).zip(0..).map(case).collect_vec();
        cases.append(&mut others);
        match &cases[..] {
            [(_, only)] => self.dependent(only.clone()),
            _ => Val::Choice(Choice::new(cases, index, complete)),
        }
    }
}

fn nothing_applies(span: &Span) -> Escape {
    Escape::undefined("this has no value", span, "undefined")
}
