//! Lists the choices of arguments that a move has.

use indexmap::IndexMap;
use itertools::Itertools;

use super::run::Detail;
use crate::compile::eval::{Case, Compiler, Eval, Identity, Piece, Val};
use crate::diagnostic::Span;
use crate::limits;
use crate::model::{Call, Expr, Value};
use crate::syntax::ast::{Generator, Move};

/// A move with its arguments.
#[derive(Clone)]
pub struct Invocation {
    pub call: Call,
    /// What the arguments' patterns bind.
    pub locals: Vec<Val>,
    /// When the arguments are among those on offer.
    pub conditions: Vec<Expr>,
}

/// One value that an argument can have.
#[derive(Clone)]
pub(super) struct Argument {
    pub val: Val,
    shown: Value,
    /// Tells apart pieces of two shapes that are shown by the same cell.
    pieces: Vec<Piece>,
}

impl Argument {
    /// Whether this is the other, or the cell by which the other is shown.
    pub fn names(&self, other: &Self) -> bool {
        self.shown == other.shown && (self.pieces.is_empty() || self.pieces == other.pieces)
    }
}

impl Compiler<'_> {
    /// Every call that the move can have in a state where `assumed` holds.
    pub(super) fn invocations(&mut self, declared: &Move, assumed: &[Expr]) -> Eval<Vec<Invocation>> {
        let call = Call { name: declared.name.text.clone(), args: Box::default(), span: declared.name.span.clone() };
        let mut partial = vec![Invocation { call, locals: Vec::new(), conditions: assumed.to_vec() }];
        for generator in &declared.args {
            let mut longer = Vec::new();
            for invocation in &partial {
                if self.begin_run(Detail::Joined, &invocation.conditions) {
                    longer
                        .extend(self.in_frame(invocation.locals.clone(), |this| this.extended(invocation, generator))?);
                    limits::OPERATORS.check(longer.len(), &generator.list.span)?;
                }
            }
            partial = longer;
        }
        Ok(partial)
    }

    fn extended(&mut self, invocation: &Invocation, generator: &Generator) -> Eval<Vec<Invocation>> {
        let (offered, defined) = self.isolated(|this| this.offered(generator))?;
        let mut longer = Vec::new();
        for (when, Argument { val, shown, .. }) in offered.into_iter().flatten() {
            let bound = self
                .isolated(|this| this.bound(&generator.pattern, val, |this| Ok(this.locals[this.frame..].to_vec())))?;
            let Some(locals) = bound.0 else { continue };
            let args = invocation.call.args.iter().cloned().chain([shown]).collect();
            let conditions =
                invocation.conditions.iter().copied().chain([defined, when]).filter(|&truth| truth != Expr::TRUE);
            let call = Call { args, ..invocation.call.clone() };
            longer.push(Invocation { call, locals, conditions: conditions.collect() });
        }
        Ok(longer)
    }

    /// The distinct values in an argument's list, and when each is there.
    pub(super) fn offered(&mut self, generator: &Generator) -> Eval<Vec<Case<Argument>>> {
        let (list, span) = (self.eval(&generator.list)?, &generator.list.span);
        let mut entries = self.list(&list, span)?.entries.clone();
        if let Val::Kind(classes) = &list {
            // A labelled piece is one argument wherever it lies.
            let is_labelled =
                |this: &Self, class: usize| this.shown_piece(Piece { class, place: Identity::Anywhere }).is_some();
            entries.retain(|(_, entry)| !matches!(entry, Val::Piece(piece) if is_labelled(self, piece.class)));
            let mut labelled = Vec::new();
            for class in classes.clone().filter(|&class| is_labelled(self, class)).collect_vec() {
                let piece = Piece { class, place: Identity::Anywhere };
                let (_, is_removed) = self.whereabouts(piece);
                labelled.push((self.exprs.not(is_removed), Val::Piece(piece)));
            }
            entries.splice(0..0, labelled);
        }
        let mut distinct = IndexMap::<_, (Vec<Expr>, Argument)>::new();
        for (present, entry) in entries {
            for (guard, argument) in self.arguments(&entry, span)? {
                let key = (argument.shown.clone(), argument.pieces.clone());
                distinct.entry(key).or_insert((Vec::new(), argument)).0.push(self.exprs.and([present, guard]));
            }
        }
        let offered = distinct.into_values().map(|(guards, argument)| (self.exprs.or(guards), argument)).collect();
        Ok(self.possible(offered))
    }

    pub(super) fn arguments(&mut self, val: &Val, span: &Span) -> Eval<Vec<Case<Argument>>> {
        self.spend(1, span)?;
        let mut cases = Vec::new();
        match val {
            Val::Piece(_) | Val::Kind(_) | Val::Known(Value::Piece(_)) => {
                let Piece { class, place } = self.piece(val, span)?;
                let places = match self.shown_piece(Piece { class, place: Identity::Anywhere }) {
                    Some(_) => vec![(Expr::TRUE, Identity::Anywhere)],
                    None => {
                        let (places, _) = self.whereabouts(Piece { class, place });
                        places.into_iter().map(|(lies, at)| (lies, Identity::At(at))).collect()
                    }
                };
                for (guard, place) in places {
                    let piece = Piece { class, place };
                    let argument = |shown| (guard, Argument { val: Val::Piece(piece), shown, pieces: vec![piece] });
                    cases.extend(self.shown_piece(piece).map(argument));
                }
            }
            Val::Choice(choice) => {
                for (outer, case) in &choice.cases {
                    let inner = self.arguments(case, span)?;
                    cases
                        .extend(inner.into_iter().map(|(inner, argument)| (self.exprs.and([*outer, inner]), argument)));
                }
            }
            Val::Tuple(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.arguments(part, span)).try_collect()?;
                for parts in parts.iter().multi_cartesian_product() {
                    self.spend(parts.len(), span)?;
                    limits::CASES.check(cases.len(), span)?;
                    let val = Val::tuple(parts.iter().map(|(_, part)| part.val.clone()).collect());
                    let shown = Value::Tuple(parts.iter().map(|(_, part)| part.shown.clone()).collect());
                    let pieces = parts.iter().flat_map(|(_, part)| part.pieces.clone()).collect();
                    cases
                        .push((self.exprs.and(parts.iter().map(|(guard, _)| *guard)), Argument { val, shown, pieces }));
                }
            }
            _ => {
                let argument = |shown: Value| Argument { val: shown.clone().into(), shown, pieces: Vec::new() };
                cases.extend(self.constants(val, span)?.into_iter().map(|(guard, value)| (guard, argument(value))));
            }
        }
        Ok(cases)
    }
}
