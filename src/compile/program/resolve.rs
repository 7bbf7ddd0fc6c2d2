//! Says what each name in a declaration stands for.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::load::twice;
use super::{Declaration, Meaning, Mention, Scope};
use crate::compile::builtins::BUILTINS;
use crate::compile::declare::marks;
use crate::compile::eval::with_stack;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::syntax::ast::{
    Assignment, Binding, Clause, ExprKind, ExprTree, FunctionBody, FunctionDecl, Generator, GridSize, ItemKind, Name,
    Pattern, PieceClause, QueryDecl, QueryKind,
};

/// Words from other languages, and what stands for them here.
const HABITS: [(&str, &str); 23] = [
    ("stuck", "only a `goal` itself can ask whether no move is legal"),
    ("cost", "`solve` already finds a cheapest sequence of moves"),
    ("True", "write `true`"),
    ("False", "write `false`"),
    ("None", "write `none`"),
    ("null", "write `none`"),
    ("len", "write `size(...)`"),
    ("length", "write `size(...)`"),
    ("range", "a range is written `1..n`, and includes both ends"),
    ("int", "give the numbers that it can be, as in `1..9`"),
    ("alldifferent", "write `distinct(...)`"),
    ("all_different", "write `distinct(...)`"),
    ("forall", "write `all(... for x in list)`"),
    ("exists", "write `any(... for x in list)`"),
    ("columns", "write `cols`"),
    ("north", "the directions are `up`, `down`, `left` and `right`"),
    ("south", "the directions are `up`, `down`, `left` and `right`"),
    ("sorted", "write `sort(...)`"),
    ("prod", "write `product(...)`"),
    ("pow", "write `a ^ b`"),
    ("components", "write `parts(...)`"),
    ("partition", "write `var room: partition of cells`"),
    ("xor", "between two truths, write `!=`"),
];

pub struct Resolver<'a> {
    pub(super) declarations: &'a [Declaration],
    scope: &'a Scope,
    /// The names that this file has yet to declare.
    ahead: &'a [Name],
    pub(super) locals: Vec<Name>,
    /// Those that the expressions at hand have read.
    locals_read: Vec<usize>,
    /// Invariants are remembered by their address, so only what lasts as long as the program is marked as one.
    is_in_program: bool,
    pub(super) may_call_moves: bool,
    /// The name of the declaration at hand.
    own: Option<Arc<str>>,
    /// In `clues`, their picture; and whether they read its symbol at their own cell, which `used` leaves out.
    clue_picture: Option<Binding>,
    reads_own_clue: bool,
    pub used: Vec<usize>,
    pub mentions: Vec<Mention>,
    pub texts: String,
    /// Where a built-in first gives directions.
    pub direction: Option<Span>,
    pub errors: Vec<Diagnostic>,
}

impl<'a> Resolver<'a> {
    pub fn new(declarations: &'a [Declaration], scope: &'a Scope, ahead: &'a [Name]) -> Self {
        let (locals, locals_read, used, mentions, texts, errors) = Default::default();
        let (is_in_program, may_call_moves) = (false, false);
        let (own, direction, clue_picture, reads_own_clue) = Default::default();
        Self {
            declarations,
            scope,
            ahead,
            locals,
            locals_read,
            is_in_program,
            may_call_moves,
            own,
            clue_picture,
            reads_own_clue,
            used,
            mentions,
            texts,
            direction,
            errors,
        }
    }

    pub fn declaration(&mut self, declaration: &mut Declaration) {
        self.is_in_program = true;
        self.own = declaration.item.name().map(|name| name.text.clone());
        match &mut declaration.item.kind {
            ItemKind::Title(_) => {}
            ItemKind::Param { allowed, default, .. } => {
                allowed.iter_mut().chain([default]).for_each(|value| self.expr(value));
            }
            ItemKind::Require { condition: value, .. } | ItemKind::Let { value, .. } => self.expr(value),
            ItemKind::Goal(goal) => {
                let stuck = Name { text: "stuck".into(), span: goal.span.clone(), binding: Binding::Unknown };
                self.locals.extend(self.global("stuck").is_none().then_some(stuck));
                self.expr(goal);
            }
            ItemKind::Start(statements) => {
                self.may_call_moves = true;
                self.block(statements);
            }
            ItemKind::Function(function) => {
                self.introduce(function.params.iter().collect());
                match &mut function.body {
                    FunctionBody::Value(value) => self.expr(value),
                    FunctionBody::Statements(statements) => self.block(statements),
                }
            }
            ItemKind::Use { with, .. } | ItemKind::Expect { with, .. } => self.assignments(with),
            ItemKind::Grid(grid) => {
                match &mut grid.size {
                    GridSize::By(sizes) => self.exprs(sizes),
                    GridSize::Like(given) | GridSize::Hexagon(given) | GridSize::Triangle(given) => self.expr(given),
                }
                self.exprs(&mut grid.without);
            }
            ItemKind::Var(var) => {
                var.indices.iter_mut().for_each(|index| self.generator(index));
                declaration.domain_varies = self.reads_locals(&mut var.domain);
                declaration.start_varies = var.start.as_mut().is_some_and(|start| self.reads_locals(start));
            }
            ItemKind::Partition(partition) => {
                [&mut partition.points].into_iter().chain(&mut partition.pairs).for_each(|list| self.expr(list));
            }
            ItemKind::Clues(clues) => {
                self.value(&mut clues.picture);
                self.introduce(vec![&clues.cell]);
                self.clue_picture = Some(clues.picture.binding);
                self.expr(&mut clues.says);
                declaration.reads_own_clue = self.reads_own_clue;
            }
            ItemKind::Piece(piece) => {
                for (clause, _) in &mut piece.clauses {
                    use PieceClause::*;
                    if let Shape(value) | From(value) | Without(value) | Among(value) | At(value) | Copies(value) =
                        clause
                    {
                        self.expr(value);
                    }
                }
            }
            ItemKind::Rule(rule) => {
                self.clauses(&mut rule.clauses);
                self.expr(&mut rule.body);
            }
            ItemKind::Draw(draw) => {
                self.clauses(&mut draw.clauses);
                self.exprs(&mut draw.args);
                match marks::usage(&draw.mark) {
                    Ok((arity, usage)) => self.check_arity(arity, draw.args.len(), usage, &draw.mark.span),
                    Err(error) => self.errors.push(error),
                }
            }
            ItemKind::Move(declared) => {
                declared.args.iter_mut().for_each(|arg| self.generator(arg));
                declared.cost.iter_mut().for_each(|cost| self.expr(cost));
                self.block(&mut declared.body);
            }
            ItemKind::Show { position, symbol } => {
                self.introduce(vec![position]);
                self.expr(symbol);
            }
            ItemKind::Annotation(annotation) => {
                if matches!(&*annotation.name.text, "heuristic" | "fitness") {
                    self.exprs(&mut annotation.args);
                }
                self.assignments(&mut annotation.options);
            }
            ItemKind::Query(query) => self.query(query),
        }
    }

    pub fn query(&mut self, query: &mut QueryDecl) {
        use QueryKind::*;
        match &mut query.kind {
            CountBy(value) | CountAfter(value) | Total(value) | Mean(value) | Sample(value) => self.expr(value),
            Minimize(value) | Maximize(value) | AllMinimizing(value) | AllMaximizing(value) => self.expr(value),
            Solve | SolveAny | SolveForced | SolveRandom | SolveUnique | SolveAll => {}
            Count | CountUpToSymmetry | Explore => {}
        }
        query.modulus.iter_mut().for_each(|modulus| self.expr(modulus));
    }

    pub fn assignments(&mut self, assignments: &mut [Assignment]) {
        self.reject_repeats(&assignments.iter().map(|given| &given.name).collect_vec());
        assignments.iter_mut().for_each(|given| self.expr(&mut given.value));
    }

    /// Resolves the expression, and says whether it reads a local that is bound outside it.
    fn reads_locals(&mut self, expr: &mut ExprTree) -> bool {
        let mark = self.locals_read.len();
        self.parts(expr);
        let outer = self.locals_read.drain(mark..).filter(|&slot| slot < self.locals.len()).unique().collect_vec();
        expr.locals = outer.iter().minmax().into_option().map_or(0..0, |(&first, &last)| first..last + 1);
        let reads = !outer.is_empty();
        self.locals_read.extend(outer);
        expr.is_in_program = self.is_in_program;
        expr.is_invariant = self.is_in_program && !reads && !self.locals.is_empty();
        reads
    }

    fn reject_repeats(&mut self, names: &[&Name]) {
        if let Some(second) = names.iter().filter(|name| &*name.text != "_").duplicates_by(|name| &name.text).next()
            && let Some(first) = names.iter().find(|name| name.text == second.text)
        {
            self.errors.push(twice(format!("`{}` stands twice here", second.text), &second.span, &first.span));
        }
    }

    fn introduce(&mut self, names: Vec<&Name>) {
        self.reject_repeats(&names);
        self.mentions.extend(names.iter().map(|name| Mention::declaring(&name.span)));
        self.locals.extend(names.into_iter().cloned());
    }

    pub(super) fn pattern(&mut self, pattern: &Pattern) {
        self.introduce(pattern.names());
    }

    pub(super) fn generator(&mut self, generator: &mut Generator) {
        self.expr(&mut generator.list);
        self.pattern(&generator.pattern);
    }

    fn clauses(&mut self, clauses: &mut [Clause]) {
        for clause in clauses {
            match clause {
                Clause::For(generator) => self.generator(generator),
                Clause::If(condition) => self.expr(condition),
            }
        }
    }

    pub(super) fn exprs(&mut self, exprs: &mut [ExprTree]) {
        exprs.iter_mut().for_each(|expr| self.expr(expr));
    }

    pub fn expr(&mut self, expr: &mut ExprTree) {
        self.reads_locals(expr);
    }

    fn parts(&mut self, expr: &mut ExprTree) {
        with_stack(|| match &mut expr.kind {
            ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::None | ExprKind::Picture(_) => {}
            ExprKind::Text(text) => self.texts.push_str(text),
            ExprKind::Name(name) => self.value(name),
            ExprKind::Tuple(items) | ExprKind::List(items) => self.exprs(items),
            ExprKind::Comprehension(item, clauses) => {
                let outer = self.locals.len();
                self.clauses(clauses);
                self.expr(item);
                self.locals.truncate(outer);
            }
            ExprKind::If { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(|part| self.expr(part));
            }
            ExprKind::Not(operand) | ExprKind::Negate(operand) | ExprKind::Field(operand, _) => self.expr(operand),
            ExprKind::Binary(_, left, right) => [left, right].into_iter().for_each(|part| self.expr(part)),
            ExprKind::Index(target, indices) => {
                self.expr(target);
                self.exprs(indices);
                if let (ExprKind::Name(picture), [ExprTree { kind: ExprKind::Name(cell), .. }]) =
                    (&target.kind, &indices[..])
                    && let (Some(Binding::Global(own)), Binding::Global(id), Binding::Local(0)) =
                        (self.clue_picture, picture.binding, cell.binding)
                    && own == id
                {
                    self.used.pop();
                    self.reads_own_clue = true;
                }
            }
            ExprKind::Call(function, args) => {
                if let Some(FunctionDecl { body: FunctionBody::Statements(_), name, .. }) =
                    self.call(function, args, &expr.span)
                {
                    let error = error!("`{}` has no value", name.text).at(&expr.span);
                    self.errors.push(error.label(&name.span, "it holds statements, so only a move can call it"));
                }
            }
        });
    }

    pub(super) fn global(&self, name: &str) -> Option<(usize, &'a ItemKind)> {
        self.scope.get(name).map(|&id| (id, &self.declarations[id].item.kind))
    }

    pub(super) fn value(&mut self, name: &mut Name) {
        let builtin = BUILTINS.iter().position(|builtin| builtin.name() == &*name.text);
        let uncalled = |usage: &str| {
            let error = error!("`{}` is a function", name.text).label(&name.span, "it is not called");
            error.hint(format!("write `{usage}`"))
        };
        if let Some(slot) = self.locals.iter().rposition(|local| local.text == name.text) {
            // No text binds `stuck`.
            let bound =
                Some(self.locals[slot].span.clone()).filter(|bound| bound.text() == &*name.text && *bound != name.span);
            self.mentions.extend(bound.map(|bound| Mention { span: name.span.clone(), of: Meaning::Declared(bound) }));
            self.locals_read.push(slot);
            name.binding = Binding::Local(slot);
            return;
        }
        match (self.global(&name.text), builtin) {
            (None | Some((_, ItemKind::Function(_))), Some(id)) if BUILTINS[id].arity().is_none() => {
                self.bind_builtin(name, id)
            }
            (Some((_, ItemKind::Function(function))), _) => self.errors.push(uncalled(&usage(function))),
            (Some((id, _)), _) => {
                self.used.push(id);
                self.bind_global(name, id);
            }
            (None, Some(id)) if !self.ahead.iter().any(|later| later.text == name.text) => {
                self.errors.push(uncalled(BUILTINS[id].usage));
            }
            (None, _) => self.errors.push(self.unknown(name, false)),
        }
    }

    pub(super) fn bind_global(&mut self, name: &mut Name, id: usize) {
        name.binding = Binding::Global(id);
        let declared = self.declarations[id].item.own_name().map(|own| Meaning::Declared(own.span.clone()));
        self.mentions.extend(declared.map(|of| Mention { span: name.span.clone(), of }));
    }

    fn bind_builtin(&mut self, name: &mut Name, id: usize) {
        self.mentions.push(Mention { span: name.span.clone(), of: Meaning::Builtin(BUILTINS[id].usage) });
        name.binding = Binding::Builtin(id);
        if self.direction.is_none() && BUILTINS[id].gives_directions() {
            self.direction = Some(name.span.clone());
        }
    }

    /// Resolves a call, and gives the function if it is a declared one.
    pub(super) fn call(&mut self, name: &mut Name, args: &mut [ExprTree], span: &Span) -> Option<&'a FunctionDecl> {
        self.exprs(args);
        let builtin = BUILTINS.iter().position(|builtin| builtin.name() == &*name.text);
        match (self.global(&name.text), builtin.and_then(|id| Some((id, BUILTINS[id].arity()?)))) {
            (Some((id, ItemKind::Function(function))), _) => {
                self.used.push(id);
                self.bind_global(name, id);
                self.check_arity(function.params.len()..=function.params.len(), args.len(), &usage(function), span);
                return Some(function);
            }
            (_, Some((id, arity))) => {
                self.bind_builtin(name, id);
                self.check_arity(arity, args.len(), BUILTINS[id].usage, span);
            }
            (None, None) if builtin.is_none() && self.locals.iter().all(|local| local.text != name.text) => {
                self.errors.push(self.unknown(name, true))
            }
            _ => {
                let error = error!("`{}` is not a function", name.text).at(&name.span);
                self.errors.push(match args.is_empty() {
                    true => error.hint("leave out the brackets"),
                    false => error.hint(format!("an index stands in square brackets: `{}[...]`", name.text)),
                });
            }
        }
        None
    }

    pub(super) fn check_arity(&mut self, arity: RangeInclusive<usize>, given: usize, usage: &str, span: &Span) {
        if arity.contains(&given) {
            return;
        }
        let takes = match (*arity.start(), *arity.end()) {
            (1, 1) => "1 argument".into(),
            (least, most) if least == most => format!("{least} arguments"),
            (least, usize::MAX) => format!("at least {least} argument"),
            (least, most) => format!("{least} or {most} arguments"),
        };
        let name = usage.split('(').next().unwrap_or(usage);
        let error = error!("`{name}` takes {takes}, not {given}").at(span);
        self.errors.push(error.hint(format!("write `{usage}`")));
    }

    fn unknown(&self, Name { text, span, .. }: &Name, is_called: bool) -> Diagnostic {
        if self.own.as_ref() == Some(text) {
            let error = error!("`{text}` is used in its own declaration").at(span);
            return error.hint("there is no recursion; use a comprehension, or `for` and `while` in a move");
        }
        if let Some(later) = self.ahead.iter().find(|later| later.text == *text) {
            let error = error!("`{text}` is used before it is declared").at(span);
            return error.label(&later.span, "declared here").hint("move the declaration up");
        }
        let error = error!("unknown name `{text}`").label(span, "nothing above declares it");
        if let Some((_, advice)) = HABITS.iter().find(|(habit, _)| **habit == **text) {
            return error.hint(*advice);
        }
        if let Some((row, col)) = text.strip_prefix('r').and_then(|rest| rest.split_once('c'))
            && let (Ok(row), Ok(col)) = (row.parse::<u32>(), col.parse::<u32>())
        {
            return error.hint(format!("write `cell({row}, {col})`"));
        }
        let declared = self.locals.iter().map(|local| &local.text).chain(self.scope.keys()).map(|name| &**name);
        let builtins = BUILTINS.iter().filter(|builtin| builtin.arity().is_some() == is_called);
        error.suggest(text, declared.chain(builtins.map(|builtin| builtin.name())))
    }
}

fn usage(function: &FunctionDecl) -> String {
    format!("{}({})", function.name.text, function.params.iter().map(|param| &param.text).join(", "))
}
