//! The one evaluator, a partial one (Jones, Gomard and Sestoft, "Partial Evaluation and Automatic Program Generation",
//! 1993). What is known is computed; what touches a variable or a piece becomes an expression.

mod arithmetic;
mod bodies;
mod cases;
mod clauses;
mod compare;
mod equals;
mod expression;
mod fault;
mod index;
mod joins;
mod lazy;
mod lists;
mod pieces;
mod regions;
mod tables;
mod totals;
mod unordered;
mod val;
mod variables;
mod wiring;

use ahash::AHashMap;

pub use arithmetic::{on_whole_numbers, overflow};
pub use clauses::GO_ON;
pub use expression::mismatch;
pub use fault::{Escape, Eval, FaultKind};
pub use lazy::{Lazy, Rectangle};
pub use lists::Indexes;
pub use pieces::{Class, Footprint, Layout, Pieces};
pub use regions::{Part, PartOrder};
pub use totals::Total;
pub use val::{Case, Choice, Identity, List, Piece, Sort, Val, describe};
pub use variables::{Domain, Variables};
pub use wiring::{Wiring, ordered};

use super::Request;
use super::builtins::Geometry;
use super::moves::{Run, Scratch, Turnover};
use super::program::Program;
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::model::{Expr, Exprs};
use crate::syntax::ast;

pub struct Compiler<'p> {
    pub program: &'p Program,
    pub request: &'p Request,
    pub control: &'p Control,
    pub exprs: Exprs,
    pub board: Geometry,
    pub variables: Variables,
    pub pieces: Pieces,
    pub turnover: Turnover,
    pub scratch: Scratch,
    /// One for each declaration.
    pub globals: Vec<Declared>,
    pub locals: Vec<Val>,
    /// Where the locals of the declaration being evaluated begin.
    pub frame: usize,
    /// The conditions under which the evaluation has come this far.
    pub guards: Vec<Expr>,
    /// What must hold for everything evaluated so far to be defined.
    pub needs: Vec<Expr>,
    /// Present while a move runs.
    pub run: Option<Run>,
    /// Set once the text at hand has passed on an unknown state. A wrong type then only rules out the known one.
    pub types_are_checked: bool,
    pub warnings: Vec<Diagnostic>,
    pub indexes: Indexes,
    /// The values of the invariant expressions that have been met outside moves.
    pub invariants: AHashMap<*const ast::ExprTree, Val>,
    /// The loops that take the pieces of a kind one by one.
    unordered: Vec<*const ast::Generator>,
    /// A measure of the work done.
    pub steps: usize,
    next_check: usize,
}

/// What a declared name stands for.
#[derive(Clone)]
pub enum Declared {
    Pending,
    Evaluating,
    Failed,
    Constant(Val),
    /// A `let` that depends on variables: its value before any move, and when it has one.
    Derived(Val, Expr),
    Family(usize),
}

impl<'p> Compiler<'p> {
    pub fn new(program: &'p Program, request: &'p Request, control: &'p Control) -> Self {
        Self {
            program,
            request,
            control,
            exprs: Exprs::default(),
            board: Geometry::default(),
            variables: Variables::default(),
            pieces: Pieces::default(),
            turnover: Turnover::default(),
            scratch: Scratch::default(),
            globals: vec![Declared::Pending; program.declarations.len()],
            locals: Vec::new(),
            frame: 0,
            guards: Vec::new(),
            needs: Vec::new(),
            run: None,
            types_are_checked: false,
            warnings: Vec::new(),
            indexes: Indexes::default(),
            invariants: AHashMap::new(),
            unordered: Vec::new(),
            steps: 0,
            next_check: 0,
        }
    }

    /// Counts work, and now and then looks at the limits.
    #[inline]
    pub fn spend(&mut self, steps: usize, span: &Span) -> Eval<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < self.next_check { Ok(()) } else { self.check_limits(span) }
    }

    pub fn check_limits(&mut self, span: &Span) -> Eval<()> {
        const STEPS_BETWEEN_CHECKS: usize = 256;
        self.next_check = self.steps.saturating_add(STEPS_BETWEEN_CHECKS);
        self.control.check()?;
        if self.run.as_ref().is_some_and(|run| self.steps > run.last_step) {
            return Err(Escape::Retry);
        }
        limits::STEPS.check(self.steps, span)?;
        limits::MODEL.check(self.exprs.size(), span)?;
        Ok(limits::MODEL_DEPTH.check(self.exprs.depth() as usize, span)?)
    }

    pub fn check_overflow(&mut self, span: &Span) -> Eval<()> {
        let overflow = || Diagnostic::error("this overflows").label(span, "some value needs more than 64 bits");
        if self.exprs.take_overflow() { Err(overflow().into()) } else { Ok(()) }
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps > limits::STEPS.most || self.exprs.size() > limits::MODEL.most
    }

    /// Warns once for each place.
    pub fn warn(&mut self, warning: Diagnostic) {
        let place = |warning: &Diagnostic| warning.labels.first().map(|label| label.span.clone());
        if !self.warnings.iter().any(|earlier| place(earlier) == place(&warning)) {
            self.warnings.push(warning);
        }
    }

    /// Records that what is being evaluated is undefined unless `truth` holds.
    pub fn need(&mut self, truth: Expr) {
        if truth != Expr::TRUE {
            let reached = self.exprs.and(self.guards.iter().copied());
            let need = self.exprs.implies(reached, truth);
            self.needs.push(need);
        }
    }

    /// Removes the needs recorded since there were `mark` of them, and gives them as one truth.
    pub fn take_needs(&mut self, mark: usize) -> Expr {
        self.exprs.and(self.needs.drain(mark..))
    }

    /// Whether this only rules out some states, and is no error.
    pub fn is_recoverable(&self, escape: &Escape) -> bool {
        match escape.kind() {
            Some(FaultKind::UndefinedHere) => true,
            Some(FaultKind::Undefined) => self.run.is_some(),
            Some(FaultKind::WrongType) => self.types_are_checked,
            _ => false,
        }
    }

    /// Evaluates something that is looked at only when `guard` holds. `None` if it is then always undefined.
    pub fn guarded<T>(&mut self, guard: Expr, evaluate: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<Option<T>> {
        self.guards.push(guard);
        let result = match evaluate(self) {
            Err(escape) if self.is_recoverable(&escape) => {
                self.need(Expr::FALSE);
                Ok(None)
            }
            other => other.map(Some),
        };
        self.guards.pop();
        result
    }

    /// Evaluates apart from what led here, and gives the result with the truth under which it is defined.
    pub fn isolated<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<(Option<T>, Expr)> {
        let (guards, mark) = (std::mem::take(&mut self.guards), self.needs.len());
        let result = self.guarded(Expr::TRUE, evaluate);
        self.guards = guards;
        let defined = self.take_needs(mark);
        Ok((result?, defined))
    }

    /// Evaluates in a new frame, whose first locals are `args`.
    pub fn in_frame<T>(
        &mut self,
        args: impl IntoIterator<Item = Val>,
        evaluate: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> Eval<T> {
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        self.locals.extend(args);
        let result = evaluate(self);
        self.locals.truncate(self.frame);
        self.frame = outer;
        result
    }

    /// A truth as a value. In a move, what the run has settled is a constant.
    pub fn truth_val(&mut self, truth: Expr) -> Val {
        if self.run.is_none() {
            return Val::Truth(truth);
        }
        match self.settle(truth) {
            Expr::TRUE => Val::bool(true),
            Expr::FALSE => Val::bool(false),
            open => Val::Truth(open),
        }
    }

    pub fn number_val(&self, number: Expr) -> Val {
        self.exprs.as_const(number).filter(|_| self.run.is_some()).map_or(Val::Number(number), Val::int)
    }

    /// Marks a constant as one that the variables had a part in.
    pub fn dependent(&mut self, val: Val) -> Val {
        use crate::model::Value;
        match val {
            _ if self.run.is_some() => val,
            Val::Known(Value::Bool(truth)) => Val::Truth(truth.into()),
            Val::Known(Value::Int(number)) => Val::Number(self.exprs.constant(number)),
            Val::Known(_) => Val::Choice(Choice::new(vec![(Expr::TRUE, val)], None, true)),
            other => other,
        }
    }
}

/// Runs `work` with room on the stack for the deepest expression that the limits allow.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(16 << 20, 64 << 20, work)
}
