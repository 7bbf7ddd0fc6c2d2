//! Goes through the declarations and puts the model together.

mod annotations;
mod clues;
mod drawing;
mod grid;
mod layouts;
pub mod marks;
mod params;
mod partitions;
mod pieces;
mod query;
mod rules;
mod variables;

use std::sync::Arc;

pub use variables::wrong_size;

use super::eval::{Compiler, Declared, Escape, Eval, Val};
use super::{Compiled, Genre, genre};
use crate::control::Halt;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{
    Constraint, Drawing, Dynamics, Expr, Goals, Mark, Model, PieceClass, Placement, Strategy, Value, Variable,
};
use crate::syntax::ast::{self, ItemKind};

/// What the declarations give besides variables and pieces.
pub struct Parts {
    pub constraints: Vec<Constraint>,
    dynamics: Option<Dynamics>,
    asked: query::Asked,
    strategy: Strategy,
    drawing: Option<Drawing>,
    marks: Vec<(Option<Expr>, Mark)>,
    genre: Genre,
}

impl From<Escape> for Halt {
    fn from(escape: Escape) -> Self {
        match escape {
            Escape::Fault(fault) => fault.into_diagnostic().into(),
            Escape::Stopped(stop) => Halt::Stopped(stop),
            Escape::Reported | Escape::Split(_) | Escape::Retry => {
                Diagnostic::error("the puzzle cannot be compiled").into()
            }
        }
    }
}

/// The errors so far. One declaration's error does not keep the next from being checked.
#[derive(Default)]
struct Errors(Vec<Diagnostic>);

impl Errors {
    fn note<T>(&mut self, compiler: &Compiler, result: Eval<T>) -> Result<Option<T>, Halt> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(Escape::Reported) if !self.0.is_empty() => {}
            Err(Escape::Fault(fault)) => {
                let error = fault.into_diagnostic();
                let place =
                    |error: &Diagnostic| (error.title.clone(), error.labels.first().map(|label| label.span.clone()));
                if self.0.iter().all(|earlier| place(earlier) != place(&error)) {
                    self.0.push(error);
                }
            }
            Err(escape) => return Err(escape.into()),
        }
        if compiler.is_exhausted() { self.check().map(|()| None) } else { Ok(None) }
    }

    fn check(&mut self) -> Result<(), Halt> {
        if self.0.is_empty() { Ok(()) } else { Err(Halt::Errors(std::mem::take(&mut self.0))) }
    }
}

impl Compiler<'_> {
    pub fn declare_all(&mut self) -> Result<Parts, Halt> {
        let program = self.program;
        self.check_settings()?;
        // Every variable and piece comes first: a rule's `free(c)` also minds the pieces declared below it.
        let mut errors = Errors::default();
        for (id, kind) in program.kinds() {
            match kind {
                // What follows a failed check on the parameters would only fail in less helpful ways.
                ItemKind::Require { message, condition } => {
                    let result = self.require(message.as_ref(), condition);
                    errors.note(self, result)?.map_or_else(|| errors.check(), Ok)?;
                }
                ItemKind::Param { .. }
                | ItemKind::Grid(_)
                | ItemKind::Var(_)
                | ItemKind::Partition(_)
                | ItemKind::Piece(_) => {
                    let result = self.declare(id);
                    errors.note(self, result)?;
                }
                _ => {}
            }
        }
        let is_derived = |global: &&mut Declared| matches!(global, Declared::Derived(..));
        self.globals.iter_mut().filter(is_derived).for_each(|global| *global = Declared::Pending);
        self.invariants.clear();
        self.indexes.forget_expressions();

        let (mut constraints, mut goals, mut marks) = (Vec::new(), Goals::default(), Vec::new());
        let mut genre = Genre::default();
        for (id, kind) in program.kinds() {
            let span = &program.declarations[id].item.span;
            let result = match kind {
                ItemKind::Let { .. } => self.declare(id).inspect_err(|_| self.globals[id] = Declared::Failed),
                ItemKind::Piece(piece) if !program.has_moves() => self.count_copies(id, piece, span, &mut constraints),
                ItemKind::Rule(rule) => self.rule(rule, span, &mut constraints),
                ItemKind::Partition(_) => self.keep_parts_apart(id, span, &mut constraints),
                ItemKind::Clues(clues) => self.clues(id, clues, &mut constraints, &mut genre),
                ItemKind::Goal(goal) => self.goal(goal, span, &mut goals),
                ItemKind::Draw(draw) => self.draw(draw, span, &mut marks),
                _ => Ok(()),
            };
            self.needs.clear();
            errors.note(self, result)?;
        }
        if !program.has_moves() {
            let result = self.keep_pieces_apart(&mut constraints);
            errors.note(self, result)?;
        }
        self.forbid_empty_domains(&mut constraints);
        let (query, strategy, drawing) = (self.query(), self.strategy(), self.drawing());
        let (query, strategy, drawing) =
            (errors.note(self, query)?, errors.note(self, strategy)?, errors.note(self, drawing)?);

        // Moves come last, so that the scratch variables of their loops are numbered after all others.
        let mut dynamics = Dynamics {
            start: self.variables.start.clone(),
            calls: Vec::new(),
            operators: Vec::new(),
            goals,
            stand_ins: Default::default(),
        };
        for (_, kind) in program.kinds() {
            if let ItemKind::Move(declared) = kind {
                let result = self.ground(declared, &mut dynamics);
                errors.note(self, result)?;
            }
        }
        errors.check()?;
        if self.request.leaves_clues_open && genre.pictures.is_empty() {
            return Err(genre::no_clues().into());
        }
        dynamics.stand_ins = self.scratch.stand_ins();
        if let Some(id) = program.start {
            dynamics.start = self.scramble(&program.declarations[id].item)?;
        }
        let (asked, strategy) = query.zip(strategy).ok_or(Escape::Reported)?;
        let dynamics = program.has_moves().then_some(dynamics);
        Ok(Parts { constraints, dynamics, asked, strategy, drawing: drawing.flatten(), marks, genre })
    }

    /// Declares what another declaration needs before its turn.
    pub fn declare_early(&mut self, id: usize, span: &Span) -> Eval<()> {
        match (&self.program.declarations[id].item.kind, &self.globals[id]) {
            (_, Declared::Evaluating) => {
                Err(Diagnostic::error("this value depends on itself").label(span, "needed to work itself out").into())
            }
            (ItemKind::Param { .. } | ItemKind::Let { .. } | ItemKind::Grid(_), _) => self.declare(id),
            _ => Err(Diagnostic::error("a parameter must be known before solving")
                .label(span, "this is a variable or a piece")
                .into()),
        }
    }

    fn declare(&mut self, id: usize) -> Eval<()> {
        match self.globals[id] {
            Declared::Pending => self.globals[id] = Declared::Evaluating,
            Declared::Failed => return Err(Escape::Reported),
            _ => return Ok(()),
        }
        let declaration = &self.program.declarations[id];
        let declared = self.in_frame(Vec::new(), |this| match &declaration.item.kind {
            ItemKind::Param { .. } => this.param(id).map(|value| Declared::Constant(value.into())),
            ItemKind::Let { value, .. } => this.named(value),
            ItemKind::Grid(grid) => {
                this.declare_grid(grid, &declaration.item.span).map(|()| Declared::Constant(Val::NONE))
            }
            ItemKind::Var(var) => this.declare_var(var, declaration).map(Declared::Family),
            ItemKind::Partition(partition) => this.declare_partition(partition).map(Declared::Family),
            ItemKind::Piece(piece) => this.declare_piece(piece).map(|classes| Declared::Constant(Val::Kind(classes))),
            _ => Err(Escape::Reported),
        });
        // What may be needed before its turn is tried again then, since the first error need not have been reported.
        let after_error = match declaration.item.kind {
            ItemKind::Var(_) | ItemKind::Partition(_) | ItemKind::Piece(_) => Declared::Failed,
            _ => Declared::Pending,
        };
        self.globals[id] = declared.as_ref().map_or(after_error, Declared::clone);
        declared.map(|_| ()).map_err(Escape::into_mistake)
    }

    fn named(&mut self, value: &ast::ExprTree) -> Eval<Declared> {
        Ok(match self.isolated(|this| this.eval_lazily(value))? {
            (Some(constant @ (Val::Known(_) | Val::Lazy(_) | Val::Kind(_))), Expr::TRUE) => {
                Declared::Constant(constant)
            }
            (val, defined) => Declared::Derived(val.unwrap_or(Val::NONE), defined),
        })
    }

    pub fn finish(self, parts: Parts) -> Result<Compiled, Halt> {
        let program = self.program;
        let constant =
            |id: usize| if let Declared::Constant(Val::Known(value)) = &self.globals[id] { Some(value) } else { None };
        let setting = |name: &String| Some((name.clone(), constant(program.param(name).ok()?)?.clone()));
        let settings = self.request.settings.iter().filter_map(|given| setting(&given.name)).collect();
        let picture = |(id, _): (usize, _)| match (program.declarations[id].item.name()?, constant(id)?) {
            (name, Value::Picture(picture)) => Some((name.text.clone(), Arc::clone(picture))),
            _ => None,
        };
        let pictures = program.kinds().filter_map(picture).collect();
        let class = |class: &super::eval::Class| PieceClass {
            kind: class.kind.clone(),
            label: class.label.clone(),
            placements: (class.layout.placements.iter().enumerate())
                .map(|(at, footprint)| Placement {
                    var: class.var(at),
                    value: class.value(at),
                    cells: footprint.cells.clone(),
                })
                .collect(),
            copies: class.copies.clone(),
        };
        let model = Model {
            title: program.title().map(String::from),
            grid: self.board.grid.as_deref().cloned(),
            variables: (self.variables.domains.iter().zip(&self.variables.hidden))
                .map(|(domain, &hidden)| Variable { domain: domain.values.clone(), hidden })
                .collect(),
            families: self.variables.families,
            pieces: self.pieces.classes.iter().map(class).collect(),
            exprs: self.exprs,
            constraints: parts.constraints,
            dynamics: parts.dynamics,
            query: parts.asked.query,
            modulus: parts.asked.modulus,
            query_span: parts.asked.span,
            strategy: parts.strategy,
            drawing: parts.drawing,
            marks: parts.marks.into(),
        };
        reject_endless_first_moves(&model)?;
        Ok(Compiled { model, warnings: self.warnings, settings, pictures, genre: parts.genre })
    }
}

/// An endless `while` shows only when it is played, but one in a first move need not wait for a search.
fn reject_endless_first_moves(model: &Model) -> Result<(), Diagnostic> {
    let Some(dynamics) = &model.dynamics else { return Ok(()) };
    let mut looping = dynamics.operator_ids().filter(|&id| !dynamics.operator(id).body.loops.is_empty());
    looping.try_for_each(|id| model.play(dynamics, id, &dynamics.start).map(|_| ()))
}
