//! `start { ... }`: statements that are run once, on the declared state.

use super::run::{Detail, Writes};
use crate::compile::eval::{Compiler, Escape, Eval};
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::{Evaluator, Expr, State};
use crate::syntax::ast::{ExprTree, Item, ItemKind, Move};

impl Compiler<'_> {
    /// The state in which the statements end.
    pub fn scramble(&mut self, Item { kind, span }: &Item) -> Eval<State> {
        let (ItemKind::Start(statements), true) = (kind, self.program.has_moves()) else {
            let error = Diagnostic::error("only a move puzzle has a `start`");
            return Err(error.label(span, "the puzzle has no `move`").into());
        };
        let mut state = self.variables.start.clone();
        let known = self.fixed(&state);
        self.begin_run(Detail::Joined, &known);
        let result = self.in_frame([], |this| this.block(statements));
        result.map_err(|escape| escape.into_mistake().map(|error| error.note("`start` must not fail")))?;
        if let Some(repeat) = self.running().loops.first() {
            return Err(repeat.endless().into());
        }
        let stores = self.stores_since(&Writes::default());
        let mut before = Evaluator::new(&self.exprs, &self.variables.start);
        stores.iter().for_each(|store| state[store.var.index()] = before.value(store.value) as u32);
        (self.run, self.types_are_checked) = (None, false);
        Ok(state)
    }

    /// Runs the statements of a move, on arguments that it offers in the state at hand.
    pub(super) fn call_move(&mut self, declared: &Move, args: &[ExprTree], span: &Span) -> Eval<()> {
        let vals = self.eval_all(args)?;
        self.in_frame([], |this| {
            for ((generator, val), arg) in declared.args.iter().zip(&vals).zip(args) {
                let given = this.arguments(val, &arg.span)?;
                let given = this.possible(given).pop().map(|(_, given)| given);
                let mut offered = this.offered(generator)?.into_iter().filter(|case| case.0 == Expr::TRUE);
                let Some((_, found)) = offered.find(|case| given.as_ref().is_some_and(|given| given.names(&case.1)))
                else {
                    let error = error!("`{}` does not take {}", declared.name.text, val.describe());
                    return Err(error.at(&arg.span).label(&generator.list.span, "it is not among these").into());
                };
                let val = this.follow(&found.val);
                this.bind(&generator.pattern, val)?;
            }
            let is_called = |error: Diagnostic| error.label(span, format!("`{}` is called here", declared.name.text));
            this.block(&declared.body).map_err(|escape: Escape| escape.map(is_called))
        })
    }
}
