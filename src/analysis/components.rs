//! The connected components of the constraint graph, which can be counted apart (Bayardo and Pehoushek, "Counting
//! Models Using Connected Components", 2000).

use std::collections::BTreeMap;

use crate::control::Control;
use crate::model::{Expr, Model, Node, VarId};
use crate::technique::Technique;
use crate::util::UnionFind;

#[derive(Default)]
pub struct Component {
    /// In order.
    pub vars: Vec<VarId>,
    pub conjuncts: Vec<Expr>,
    /// Its share of the measure, as factors and numbers.
    pub terms: Vec<(i64, Expr)>,
}

impl Component {
    pub fn whole(model: &Model) -> Self {
        Self { vars: model.vars().collect(), conjuncts: model.conjuncts(), terms: Vec::new() }
    }

    /// The parts, smallest first. Their terms add up to `measure`.
    pub fn all(model: &Model, measure: Option<Expr>, control: &Control) -> Vec<Self> {
        let terms = measure.map_or(Vec::new(), |measure| match &model.exprs[measure] {
            Node::Sum(sum) => sum.terms.iter().copied().chain([(sum.constant, Expr::TRUE)]).collect(),
            _ => vec![(1, measure)],
        });
        Self::sharing(model, terms, control)
    }

    /// The parts, smallest first, with each of the terms in one of them.
    pub fn sharing(model: &Model, terms: Vec<(i64, Expr)>, control: &Control) -> Vec<Self> {
        let (exprs, conjuncts) = (&model.exprs, model.conjuncts());
        // Variables, then expressions. Constants join nothing, and are parts with no variable.
        let element = |expr: Expr| exprs.sole_var(expr).map_or(model.variables.len() + expr.index(), VarId::index);
        let mut sets = UnionFind::new(model.variables.len() + exprs.node_count());
        for expr in exprs.reachable(conjuncts.iter().copied().chain(terms.iter().map(|&(_, term)| term))) {
            exprs[expr].for_each_operand(|operand| {
                if exprs.as_const(operand).is_none() {
                    sets.union(element(expr), element(operand));
                }
            });
        }
        let mut parts = BTreeMap::<usize, Component>::new();
        model.vars().for_each(|var| parts.entry(sets.find(var.index())).or_default().vars.push(var));
        conjuncts
            .into_iter()
            .for_each(|truth| parts.entry(sets.find(element(truth))).or_default().conjuncts.push(truth));
        terms.iter().for_each(|&term| parts.entry(sets.find(element(term.1))).or_default().terms.push(term));
        let mut parts: Vec<Component> = parts.into_values().collect();
        if parts.len() > 1 && !control.fires(Technique::IndependentParts) {
            return vec![Self { terms, ..Self::whole(model) }];
        }
        parts.sort_by_key(|part| part.vars.len());
        parts
    }

    /// Writes the values of the part's variables into a state of the whole model.
    pub fn write(&self, values: &[u32], state: &mut [u32]) {
        self.vars.iter().zip(values).for_each(|(var, &value)| state[var.index()] = value);
    }
}
