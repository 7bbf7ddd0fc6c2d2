//! A rule about two small variables, however it is written, as conflict or support clauses on their values, with no
//! helpers (Gent, "Arc Consistency in SAT", 2002).

use itertools::Itertools;

use super::{Lit, Lowering};
use crate::model::{Evaluator, Expr, Node, VarId};
use crate::technique::Technique;

/// The rule is evaluated for each entry: two variables of 64 values.
const MOST_ENTRIES: usize = 1 << 12;
/// A value that excludes more of the other variable's than this gets one clause that lists what it allows.
const FEW_EXCLUSIONS: usize = 3;
/// A rule with more compound nodes is not looked through for its variables.
const LARGEST_RULE: u32 = 64;

impl Lowering<'_> {
    /// Requires `truth`. Adds nothing and gives `false` unless a table is the best way.
    pub(super) fn tabulate(&mut self, truth: Expr) -> bool {
        let Some([a, b]) = self.control.attempt(Technique::BinaryTables, || self.two_variables(truth)) else {
            return false;
        };
        let live = |var| self.network.atoms_of(var).iter().copied().zip(0..).filter(|&(atom, _)| atom != Lit::FALSE);
        let (rows, columns) = (live(a).collect_vec(), live(b).collect_vec());
        self.state.resize(self.exprs.var_count(), 0);
        let mut allowed = Vec::with_capacity(rows.len() * columns.len());
        for (row, column) in rows.iter().cartesian_product(&columns) {
            (self.state[a.index()], self.state[b.index()]) = (row.1, column.1);
            allowed.push(Evaluator::new(self.exprs, &self.state).holds(truth));
        }
        let is_allowed = |row: usize, column: usize| allowed[row * columns.len() + column];
        let mut all_are_excluded = true;
        for (row, &(atom, _)) in rows.iter().enumerate() {
            all_are_excluded &= self.restrict(atom, &columns, |column| is_allowed(row, column));
        }
        for (column, &(atom, _)) in columns.iter().enumerate().filter(|_| !all_are_excluded) {
            self.restrict(atom, &rows, |row| is_allowed(row, column));
        }
        true
    }

    /// Gives whether it listed what `atom` excludes, rather than what it allows.
    fn restrict(&mut self, atom: Lit, others: &[(Lit, u32)], allows: impl Fn(usize) -> bool) -> bool {
        let those = |allowed| {
            others.iter().enumerate().filter(|&(at, _)| allows(at) == allowed).map(|(_, other)| other.0).collect_vec()
        };
        let excluded = those(false);
        if excluded.len() <= FEW_EXCLUSIONS {
            excluded.iter().for_each(|&other| self.network.clause([!atom, !other]));
        } else {
            self.network.clause(those(true).into_iter().chain([!atom]));
        }
        excluded.len() <= FEW_EXCLUSIONS
    }

    fn two_variables(&self, truth: Expr) -> Option<[VarId; 2]> {
        let mut found = Vec::new();
        let mut steps_left = LARGEST_RULE;
        if self.is_direct(truth) || !self.reads_at_most_two(truth, &mut found, &mut steps_left) {
            return None;
        }
        let entries = found.iter().map(|&var| self.exprs.domain_size(var) as usize).product::<usize>();
        found.try_into().ok().filter(|_| entries <= MOST_ENTRIES)
    }

    /// Whether it is a clause or a linear constraint as it stands.
    fn is_direct(&self, expr: Expr) -> bool {
        match self.exprs[expr] {
            Node::Not(inner) | Node::Within(inner, ..) => self.is_direct(inner),
            Node::Or(_) | Node::Iff(..) | Node::Sum(_) | Node::Distinct(_) => {
                self.exprs[expr].all_operands(|operand| self.is_plain(operand))
            }
            _ => false,
        }
    }

    fn reads_at_most_two(&self, expr: Expr, found: &mut Vec<VarId>, steps_left: &mut u32) -> bool {
        if let Some(var) = self.exprs.sole_var(expr) {
            found.extend((!found.contains(&var)).then_some(var));
            return found.len() <= 2;
        }
        let Some(left) = steps_left.checked_sub(1) else { return false };
        *steps_left = left;
        self.exprs[expr].all_operands(|operand| self.reads_at_most_two(operand, found, steps_left))
    }
}
