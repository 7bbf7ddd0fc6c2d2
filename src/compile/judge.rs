//! What the text of a program says about known states, for tests to hold the model to.
//!
//! With every variable fixed, the evaluator computes on constants and builds no expressions.

use super::moves::{Detail, Played};
use super::{Program, Request};
use crate::control::{Control, Halt};
use crate::model::State;
use crate::syntax::ast::ItemKind;

pub struct Verdict {
    /// The lines of the rules that do not hold.
    pub broken: Vec<usize>,
    pub moves: Vec<Played>,
}

impl Program {
    /// In each state, pieces must lie apart and be as many as declared.
    pub fn judge(&self, states: &[State]) -> Result<Vec<Verdict>, Halt> {
        self.declared(&Request::default(), &Control::default(), |mut compiler, parts| {
            let verdict = |state: &State| {
                let (known, mut broken) = (compiler.fixed(state), Vec::new());
                compiler.begin_run(Detail::Joined, &known);
                for (id, item) in self.declarations.iter().map(|declaration| &declaration.item).enumerate() {
                    let mut constraints = Vec::new();
                    match &item.kind {
                        ItemKind::Rule(rule) => compiler.rule(rule, &item.span, &mut constraints)?,
                        ItemKind::Clues(clues) => {
                            compiler.clues(id, clues, &mut constraints, &mut Default::default())?
                        }
                        _ => continue,
                    }
                    let fails = constraints.iter().any(|rule| compiler.settle(rule.holds) != true.into());
                    broken.extend(fails.then(|| item.span.line()));
                }
                Ok(Verdict { broken, moves: compiler.play(state, &parts.constraints)? })
            };
            states.iter().map(verdict).collect()
        })
    }

    /// Has moves ground as those with very many paths are.
    pub fn tell_fewer_paths_apart(&mut self) {
        self.detail = self.detail.coarser();
    }
}
