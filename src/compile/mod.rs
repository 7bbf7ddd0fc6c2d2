//! A tree and its parameters to a `Model`. Knows nothing of engines.
//!
//! `program` gathers the files and resolves their names, once. For each request, `declare` goes through the
//! declarations with the evaluator in `eval` and the functions in `builtins`, and `moves` grounds the moves.

mod alphabet;
mod builtins;
mod declare;
mod eval;
mod genre;
mod growth;
#[cfg(any(test, fuzzing))]
mod judge;
mod moves;
mod picture;
mod program;
mod request;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use alphabet::place_of;
pub use genre::{CluePicture, Genre};
pub use growth::Growth;
pub use picture::UNLIKELY_WIDTH;
pub use program::{Meaning, Mention, NameKind, Program, Survey};
pub use request::{Compiled, Expectation, Expected, Loader, Parameter, Request, Setting, SettingValue};

use self::eval::{Compiler, with_stack};
use self::moves::Turnover;
use crate::control::{Control, Halt};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::model::Value;
pub use crate::syntax::ast::Symbols;
use crate::syntax::ast::{Binding, ExprKind, ExprTree, Name};
pub use crate::syntax::{Due, cursor, format, is_name};
#[cfg(feature = "playground")]
pub use crate::syntax::{Style, highlights};

impl Program {
    pub fn compile(&self, request: &Request, control: &Control) -> Result<Compiled, Halt> {
        self.declared(request, control, Compiler::finish)
    }

    /// An unknown name is an error with a suggestion.
    pub fn parameter(&self, name: &str, request: &Request, control: &Control) -> Result<Parameter, Halt> {
        let id = self.param(name)?;
        with_stack(|| Ok(Compiler::new(self, request, control).parameter(id)?))
    }

    /// The value of the parameter or the `let` that is declared with this name, if it is a constant.
    pub fn value_of(&self, name: &Span, control: &Control) -> Option<Value> {
        let id = self.declarations.iter().position(|it| it.item.name().is_some_and(|own| own.span == *name))?;
        let name = Name { text: name.text().into(), span: name.clone(), binding: Binding::Global(id) };
        let expr = ExprTree::new(ExprKind::Name(name.clone()), name.span);
        with_stack(|| Compiler::new(self, &Request::default(), control).constant(&expr, "a value").ok())
    }

    /// The items of the list expression `list`, read where the parameter `name` is declared.
    pub fn items(
        &self,
        name: &str,
        list: Arc<Source>,
        request: &Request,
        control: &Control,
    ) -> Result<Vec<Value>, Halt> {
        with_stack(|| {
            let list = self.expression_at(self.param(name)?, &list)?;
            let mut compiler = Compiler::new(self, request, control);
            let value = compiler.constant(&list, "a parameter")?;
            Ok(compiler.items(&value, &list.span)?.to_vec())
        })
    }

    /// The first statement or rule that keeps the move `call`, written as it is printed, from being played in
    /// `state`; `None` if it is legal. It runs the move's own text, not its operators.
    pub fn why_illegal(
        &self,
        request: &Request,
        state: &[u32],
        call: &str,
        control: &Control,
    ) -> Result<Option<Diagnostic>, Halt> {
        let played =
            self.declared(request, control, |mut compiler, parts| Ok(compiler.play(state, &parts.constraints)?))?;
        Ok(match played.into_iter().find(|played| played.call.to_string() == call) {
            Some(played) => played.outcome.err(),
            None => Some(Diagnostic::error("its arguments are not among those that the move offers here")),
        })
    }

    fn declared<'p, T>(
        &'p self,
        request: &'p Request,
        control: &'p Control,
        then: impl FnOnce(Compiler<'p>, declare::Parts) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        with_stack(|| {
            // Which pieces come and go shows only once the moves are ground, and changes what came before.
            let mut turnover = Turnover::default();
            loop {
                let mut compiler = Compiler::new(self, request, control);
                compiler.turnover = turnover.clone();
                let parts = compiler.declare_all();
                if compiler.turnover == turnover {
                    return then(compiler, parts?);
                }
                turnover = compiler.turnover;
            }
        })
    }
}
