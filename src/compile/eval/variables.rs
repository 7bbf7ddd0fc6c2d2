//! The declared variables, and the way between a value and its position in a domain.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use ahash::AHashMap;
use itertools::Itertools;

use super::{Choice, Compiler, Escape, Eval, FaultKind, Sort, Val, describe};
use crate::compile::moves::Writes;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::{Expr, Family, Origin, State, Value, VarId};

#[derive(Default)]
pub struct Variables {
    /// One for each variable.
    pub domains: Vec<Rc<Domain>>,
    pub hidden: Vec<bool>,
    /// All 0 in an arrangement.
    pub start: State,
    pub families: Vec<Family>,
    /// For each family, the offset of each index.
    pub offsets: Vec<AHashMap<Value, u32>>,
    /// The variables that were declared with no value to take.
    pub empty: Vec<Origin>,
}

pub struct Domain {
    pub values: Arc<[Value]>,
    form: Coding,
    /// Whether its values have several types, `none` apart.
    mixes_types: bool,
    positions: OnceCell<AHashMap<Value, u32>>,
    /// The value at each position that has been read.
    reads: RefCell<AHashMap<Expr, Val>>,
}

enum Coding {
    Bool,
    /// Consecutive numbers from this one up.
    Interval(i64),
    Numbers(Vec<i64>),
    Mixed,
}

impl Domain {
    /// `values` is not empty, and has no repeats.
    pub fn new(values: Arc<[Value]>) -> Rc<Self> {
        let number = |value: &Value| if let Value::Int(number) = *value { Some(number) } else { None };
        let form = match values.iter().map(number).collect::<Option<Vec<_>>>() {
            Some(numbers) if numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) => {
                Coding::Interval(numbers[0])
            }
            Some(numbers) => Coding::Numbers(numbers),
            None if matches!(values[..], [Value::Bool(false), Value::Bool(true)]) => Coding::Bool,
            None if matches!(values[..], [Value::Bool(true), Value::Bool(false)]) => return Self::bool(),
            None => Coding::Mixed,
        };
        let mixes_types = !values.iter().map(Sort::of).filter(|&sort| sort != Sort::None).all_equal();
        Rc::new(Self { values, form, mixes_types, positions: OnceCell::new(), reads: RefCell::default() })
    }

    pub fn bool() -> Rc<Self> {
        Self::new(Arc::new([Value::Bool(false), Value::Bool(true)]))
    }

    pub fn is_bool(&self) -> bool {
        matches!(self.form, Coding::Bool)
    }

    pub fn position(&self, value: &Value) -> Option<u32> {
        self.positions.get_or_init(|| self.values.iter().cloned().zip(0..).collect()).get(value).copied()
    }

    pub fn brief(&self) -> String {
        Value::List(self.values.clone()).brief()
    }
}

impl Variables {
    pub fn entry(&self, family: usize, index: &Value, span: &Span) -> Eval<VarId> {
        let Family { name, first, indices, arity, .. } = &self.families[family];
        if let Some(offset) = self.offsets[family].get(index) {
            return Ok(VarId(first.0 + offset));
        }
        let known = format!("its indices are {}", Value::List(indices.clone()).brief());
        if !indices.is_empty() && !indices.iter().any(|other| is_like(index, other)) {
            let title = match arity {
                2.. => format!("`{name}` takes {arity} indices like {}, not {}", indices[0].brief(), describe(index)),
                _ => format!("`{name}` cannot be indexed by {}", describe(index)),
            };
            let error = Diagnostic::error(title).label(span, known);
            let error = match (&indices[0], index) {
                (Value::Cell(_), Value::Tuple(_)) => error.hint(format!("write `{name}[cell(row, col)]`")),
                _ => error,
            };
            return Err(Escape::new(FaultKind::WrongType, error));
        }
        let missing = Escape::undefined(format!("`{name}` has no index {}", index.brief()), span, known);
        Err(match index {
            Value::Cell(pos) if span.text().starts_with("cell(") && pos.row.min(pos.col) == 0 => {
                missing.hint("rows and columns count from 1")
            }
            Value::Int(0) if span.text() == "0" => missing.hint("an index is one of the values in the declaration"),
            Value::Cell(_) => missing.hint("test it first, as in `if c + d in cells`"),
            Value::Tuple(ends)
                if self.offsets[family].contains_key(&Value::Tuple(ends.iter().rev().cloned().collect())) =>
            {
                missing.hint("a pair's ends are in reading order; `link(a, b)` takes them in either")
            }
            _ => missing,
        })
    }
}

fn is_like(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Tuple(a), Value::Tuple(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_like(a, b)),
        _ => Sort::of(a).compares_with(Sort::of(b)),
    }
}

impl Compiler<'_> {
    pub fn new_variable(&mut self, domain: Rc<Domain>, hidden: bool, start: u32) -> VarId {
        let var = self.exprs.new_var(domain.values.len() as u32);
        self.variables.domains.push(domain);
        self.variables.hidden.push(hidden);
        self.variables.start.push(start);
        var
    }

    pub(super) fn family_val(&mut self, family: usize) -> Val {
        let writes = self.run.as_ref().map(|run| run.writes.clone());
        match self.variables.families[family] {
            ref own if own.is_partition() => Val::Partition(family),
            Family { arity: 0, first, .. } => self.variable_val(first, writes.as_deref()),
            _ => Val::Family(family, writes),
        }
    }

    pub fn variable_val(&mut self, var: VarId, writes: Option<&Writes>) -> Val {
        let (domain, position) = (self.variables.domains[var.index()].clone(), self.read(var, writes));
        // A variable of several types stays a choice, so that it compares with the same things on every path.
        if let Some(at) = self.exprs.as_const(position).filter(|_| self.run.is_some() && !domain.mixes_types) {
            return domain.values[at.clamp(0, domain.values.len() as i64 - 1) as usize].clone().into();
        }
        if let Some(val) = domain.reads.borrow().get(&position) {
            return val.clone();
        }
        let val = match &domain.form {
            Coding::Bool => return Val::Truth(position),
            Coding::Interval(first) => {
                // A position outside the domain fails the move, but its bounds must not grow from store to store.
                let position = self.exprs.clamp(position, domain.values.len());
                Val::Number(self.exprs.sum([(1, position)], *first))
            }
            Coding::Numbers(numbers) => Val::Number(self.exprs.lookup(position, numbers)),
            Coding::Mixed => {
                let case = |(value, at): (&Value, i64)| (self.exprs.within(position, at, at), value.clone().into());
                let cases = domain.values.iter().zip(0..).map(case).collect();
                Val::Choice(Choice::new(cases, Some(position), true))
            }
        };
        domain.reads.borrow_mut().insert(position, val.clone());
        val
    }

    /// Where `val` stands in the variable's domain. It is undefined unless it stands there.
    pub fn position_in(&mut self, var: VarId, val: &Val, span: &Span) -> Eval<Expr> {
        let domain = self.variables.domains[var.index()].clone();
        let outside = |kind| {
            let error = error!("{} is not in the variable's domain", val.describe());
            Escape::new(kind, error.label(span, format!("the domain is {}", domain.brief())))
        };
        if !domain.values.iter().any(|value| val.compares_with(&value.clone().into())) {
            return Err(outside(FaultKind::WrongType));
        }
        match (val, &domain.form) {
            (Val::Known(value), _) => {
                let position = domain.position(value).ok_or_else(|| outside(FaultKind::Undefined))?;
                Ok(self.exprs.constant(position.into()))
            }
            (Val::Truth(truth), Coding::Bool) => Ok(*truth),
            (Val::Number(number), &Coding::Interval(first)) if first != i64::MIN => {
                let inside = self.exprs.within(*number, first, first + (domain.values.len() as i64 - 1));
                self.need(inside);
                let position = self.exprs.sum([(1, *number)], -first);
                Ok(position)
            }
            _ => {
                let choice = self.spelled_out(val, span)?;
                let position = |case: &Val| domain.position(case.as_known()?);
                let misses = choice.cases.iter().filter(|(_, case)| position(case).is_none()).map(|(guard, _)| *guard);
                let any_miss = self.exprs.or(misses.collect_vec());
                let inside = self.exprs.not(any_miss);
                self.need(inside);
                let case =
                    |(guard, case): &(Expr, Val)| (*guard, self.exprs.constant(position(case).unwrap_or(0).into()));
                let cases = choice.cases.iter().map(case).collect_vec();
                Ok(self.join_numbers(&cases, choice.index))
            }
        }
    }
}
