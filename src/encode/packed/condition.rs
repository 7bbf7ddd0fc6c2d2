//! Truths restated over fields: the form that the analyses read and that masks are made from.

use std::collections::BTreeMap;
use std::rc::Rc;

use ahash::AHashMap;

use super::layout::{FieldId, Home, PackedLayout};
use crate::model::{Expr, Exprs, Node, Reads, ValueSet, VarId};

/// Functions of one field are tabulated up to this many values.
const TABULATED_FIELD: u32 = 256;

/// Whether a field has one of these values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub field: FieldId,
    pub values: ValueSet,
}

impl Test {
    pub fn is(field: FieldId, value: u32) -> Self {
        Self { field, values: ValueSet::single(value) }
    }
}

/// A conjunction. An empty clause makes it false.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    /// At most one for each field, in order of field.
    pub tests: Vec<Test>,
    /// In each, at least one test holds.
    pub clauses: Vec<Vec<Test>>,
    /// What has neither form.
    pub rest: Vec<Expr>,
}

impl Condition {
    pub fn is_impossible(&self) -> bool {
        self.clauses.iter().any(Vec::is_empty)
    }

    pub fn is_only_tests(&self) -> bool {
        self.clauses.is_empty() && self.rest.is_empty()
    }

    /// The values that the tests leave to a field, if they say anything of it.
    pub fn allowed(&self, field: FieldId) -> Option<&ValueSet> {
        self.tests.binary_search_by_key(&field, |test| test.field).ok().map(|at| &self.tests[at].values)
    }

    pub fn value_of(&self, field: FieldId) -> Option<u32> {
        self.allowed(field)?.only()
    }

    pub fn require(&mut self, test: Test) {
        let at = match self.tests.binary_search_by_key(&test.field, |test| test.field) {
            Ok(at) => {
                self.tests[at].values = self.tests[at].values.intersection(&test.values);
                at
            }
            Err(at) => {
                self.tests.insert(at, test);
                at
            }
        };
        if self.tests[at].values.is_empty() {
            self.clauses.push(Vec::new());
        }
    }
}

/// A factor and what it multiplies.
type Term = (i64, Expr);

/// What a truth comes to.
enum Simple {
    Always(bool),
    Test(Test),
}

/// Restates expressions over the fields of a layout, remembering what it has worked out.
pub struct Restater<'a> {
    pub exprs: &'a Exprs,
    pub layout: &'a PackedLayout,
    /// Fields that are taken to have a certain value, and so read as constants.
    assumed: Vec<(FieldId, u32)>,
    reads: Vec<Option<Reads<FieldId>>>,
    /// The entries of `reads` to forget when the assumptions change.
    known: Vec<Expr>,
    tables: AHashMap<Expr, Rc<[i64]>>,
}

impl<'a> Restater<'a> {
    pub fn new(exprs: &'a Exprs, layout: &'a PackedLayout) -> Self {
        let reads = vec![None; exprs.node_count()];
        Self { exprs, layout, assumed: Vec::new(), reads, known: Vec::new(), tables: AHashMap::new() }
    }

    /// Runs `work` with a field taken to have this value.
    pub fn assuming<T>(&mut self, field: FieldId, value: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        self.assumed.push((field, value));
        self.forget();
        let result = work(self);
        self.assumed.pop();
        self.forget();
        result
    }

    fn forget(&mut self) {
        self.known.drain(..).for_each(|expr| self.reads[expr.index()] = None);
        self.tables = AHashMap::new();
    }

    /// `None` for a variable of a loop.
    pub fn home(&self, var: VarId) -> Option<Home> {
        let assumed = |field: FieldId| self.assumed.iter().find(|entry| entry.0 == field).map(|entry| entry.1);
        Some(match *self.layout.homes.get(var.index())? {
            home @ Home::Own(field) => assumed(field).map_or(home, Home::Fixed),
            home @ Home::Position(field, at) => assumed(field).map_or(home, |value| Home::Fixed((value == at).into())),
            home @ Home::Fixed(_) => home,
        })
    }

    pub fn reads(&mut self, expr: Expr) -> Reads<FieldId> {
        if let Some(reads) = self.reads[expr.index()] {
            return reads;
        }
        let node = &self.exprs[expr];
        let mut reads = match node {
            Node::Var(var) | Node::In(var, _) => match self.home(*var) {
                Some(Home::Fixed(_)) => Reads::Nothing,
                Some(Home::Own(field) | Home::Position(field, _)) => Reads::One(field),
                None => Reads::Many,
            },
            Node::Graph(_) | Node::Weighing(_) => Reads::Many,
            _ => Reads::Nothing,
        };
        node.for_each_operand(|operand| reads.add(self.reads(operand)));
        self.reads[expr.index()] = Some(reads);
        self.known.push(expr);
        reads
    }

    pub fn constant(&mut self, expr: Expr) -> Option<i64> {
        self.exprs.as_const(expr).or_else(|| (self.reads(expr) == Reads::Nothing).then(|| self.table(expr)[0]))
    }

    /// The one small field that an expression reads, and its value for each of the field's.
    pub fn tabulated(&mut self, expr: Expr) -> Option<(FieldId, Rc<[i64]>)> {
        match self.reads(expr) {
            Reads::One(field) if self.layout.fields[field].size <= TABULATED_FIELD => Some((field, self.table(expr))),
            _ => None,
        }
    }

    /// A sum as a constant, a table for each small field that terms read alone, and the other terms.
    pub fn by_field(&mut self, terms: &[Term], mut constant: i64) -> (i64, BTreeMap<FieldId, Vec<i64>>, Vec<Term>) {
        let (mut tables, mut rest) = (BTreeMap::new(), Vec::new());
        for &(factor, term) in terms {
            if let Some(value) = self.constant(term) {
                constant += factor * value;
            } else if let Some((field, table)) = self.tabulated(term) {
                let totals = tables.entry(field).or_insert_with(|| vec![0; table.len()]);
                totals.iter_mut().zip(table.iter()).for_each(|(total, entry)| *total += factor * entry);
            } else {
                rest.push((factor, term));
            }
        }
        (constant, tables, rest)
    }

    /// It has one entry if the expression reads nothing.
    fn table(&mut self, expr: Expr) -> Rc<[i64]> {
        if let Some(table) = self.tables.get(&expr) {
            return table.clone();
        }
        let (exprs, layout) = (self.exprs, self.layout);
        let size = if let Reads::One(field) = self.reads(expr) { layout.fields[field].size } else { 1 };
        let home = if let Node::Var(var) | Node::In(var, _) = exprs[expr] { self.home(var) } else { None };
        let entry = |value: u32| {
            let var = |_| match home {
                Some(Home::Fixed(fixed)) => fixed,
                Some(Home::Position(_, at)) => u32::from(at == value),
                Some(Home::Own(_)) | None => value,
            };
            exprs.compute(&exprs[expr], var, &mut |operand| {
                let table = self.table(operand);
                table[(value as usize).min(table.len() - 1)]
            })
        };
        let table: Rc<[i64]> = (0..size).map(entry).collect();
        self.tables.insert(expr, table.clone());
        table
    }

    pub fn condition(&mut self, truths: impl IntoIterator<Item = Expr>) -> Condition {
        let mut condition = Condition::default();
        self.assumed.iter().for_each(|&(field, value)| condition.require(Test::is(field, value)));
        truths.into_iter().for_each(|truth| self.add(&mut condition, truth));
        condition
    }

    fn add(&mut self, condition: &mut Condition, truth: Expr) {
        let options = match &self.exprs[truth] {
            Node::And(parts) => return parts.iter().for_each(|&part| self.add(condition, part)),
            Node::Or(options) => options,
            _ => std::slice::from_ref(&truth),
        };
        let (mut clause, mut others) = (Vec::<Test>::new(), Vec::new());
        for &option in options {
            match self.simple(option) {
                Some(Simple::Always(true)) => return,
                Some(Simple::Always(false)) => {}
                Some(Simple::Test(test)) => clause.push(test),
                None => others.push(option),
            }
        }
        match others[..] {
            [] => {}
            [only] if clause.is_empty() && only != truth => return self.add(condition, only),
            _ => return condition.rest.push(truth),
        }
        clause.sort_by_key(|test| test.field);
        clause.dedup_by(|later, kept| {
            if later.field == kept.field {
                kept.values = kept.values.union(&later.values);
            }
            later.field == kept.field
        });
        match <[Test; 1]>::try_from(clause) {
            Ok([test]) => condition.require(test),
            Err(clause) => condition.clauses.push(clause),
        }
    }

    fn simple(&mut self, truth: Expr) -> Option<Simple> {
        let field = match self.reads(truth) {
            Reads::Nothing => return Some(Simple::Always(self.constant(truth) == Some(1))),
            Reads::One(field) => field,
            Reads::Many => return None,
        };
        let size = self.layout.fields[field].size;
        let values = match &self.exprs[truth] {
            Node::In(var, values) => match self.layout.homes[var.index()] {
                Home::Position(_, at) if values.contains(1) => ValueSet::single(at),
                Home::Position(_, at) => ValueSet::single(at).complement(size),
                Home::Own(_) | Home::Fixed(_) => values.clone(),
            },
            _ => {
                (0..).zip(self.tabulated(truth)?.1.iter()).filter(|(_, holds)| **holds == 1).map(|(at, _)| at).collect()
            }
        };
        Some(match values.len() {
            0 => Simple::Always(false),
            len if len == size => Simple::Always(true),
            _ => Simple::Test(Test { field, values }),
        })
    }
}
