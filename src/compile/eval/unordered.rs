//! Loops over the pieces of a kind where their order cannot matter.
//!
//! A kind lists its pieces in reading order, so a loop takes each placement in turn, and two loops each pair of them. If
//! nothing that it evaluates can be undefined, it may as well take each piece once, wherever that lies.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::{Compiler, Declared, Escape, Eval, Identity, List, Piece, Val};
use crate::model::Expr;
use crate::syntax::ast::{Binding, Clause, ExprKind, ExprTree, Generator};
use crate::technique::Technique;

impl Compiler<'_> {
    /// What `evaluate` gives when `clauses` take pieces one by one, if they and `item` loop over a kind more than once.
    /// `None` if the order may matter. What it evaluates must not depend on that in any other way.
    pub fn in_any_order<T>(
        &mut self,
        clauses: &[Clause],
        item: &ExprTree,
        evaluate: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> Eval<Option<T>> {
        let mut loops = Vec::new();
        if self.run.is_none() && self.unordered.is_empty() && !self.pieces.classes.is_empty() {
            self.gather_loops(clauses, item, &mut loops);
        }
        if loops.len() < 2 || !self.program.has_moves() || !self.control.allows(Technique::UnorderedPieces) {
            return Ok(None);
        }
        self.unordered = loops;
        let result = self.isolated(evaluate);
        self.unordered.clear();
        match result {
            Err(stopped @ Escape::Stopped(_)) => Err(stopped),
            Ok((result, Expr::TRUE)) => Ok(result.inspect(|_| self.control.record(Technique::UnorderedPieces))),
            _ => Ok(None),
        }
    }

    /// The loops over kinds of single pieces in the clauses, and in an `all` or an `any` that is the item.
    fn gather_loops(&self, clauses: &[Clause], item: &ExprTree, loops: &mut Vec<*const Generator>) {
        for clause in clauses {
            if let Clause::For(generator) = clause
                && let ExprKind::Name(name) = &generator.list.kind
                && let Binding::Global(id) = name.binding
                && let Declared::Constant(Val::Kind(classes)) = &self.globals[id]
                && self.all_single(classes)
            {
                loops.push(generator);
            }
        }
        if let ExprKind::Call(name, args) = &item.kind
            && let (Binding::Builtin(_), "all" | "any", [list]) = (name.binding, &*name.text, &args[..])
            && let ExprKind::Comprehension(item, clauses) = &list.kind
        {
            self.gather_loops(clauses, item, loops);
        }
    }

    pub(super) fn one_by_one(&mut self, classes: Range<usize>) -> Rc<List> {
        let entry = |class| {
            let piece = Piece { class, place: Identity::Anywhere };
            let (_, is_removed) = self.whereabouts(piece);
            (self.exprs.not(is_removed), Val::Piece(piece))
        };
        List::of(classes.map(entry).collect_vec())
    }
}
