//! Models with other variables, and as many solutions.

mod definitions;
mod numbering;
mod orientation;

use std::sync::Arc;

use crate::control::Control;
use crate::model::{Expr, Family, FamilyKind, Model, Query, Solution, State, Value, VarId, Variable};
use crate::technique::Technique;

/// From a solution of the reduced model, which it is given, to that of the stated one.
type Completion = Box<dyn Fn(&Model, State) -> State + Send + Sync>;

pub struct Reduced {
    /// Each variable that was taken out has one value here, and new ones come last.
    pub model: Model,
    /// `None` if the query only counts.
    completion: Option<Completion>,
}

impl Reduced {
    /// `None` if no variable can be taken out. A search that `may_miss` shows states that are no solutions.
    pub fn of(stated: &Model, may_miss: bool, control: &Control) -> Option<Self> {
        // Symmetries and fitness speak of the variables as they are.
        let may_change = stated.dynamics.is_none()
            && stated.strategy.fitness.is_none()
            && !matches!(stated.query, Query::CountUpToSymmetry);
        type Pass = fn(&Model, &Control) -> Option<Reduced>;
        let passes: [(Technique, Pass, bool); 3] = [
            (Technique::ImpliedDirections, orientation::take_out, !may_miss),
            (Technique::UnnamedParts, numbering::take_out, stated.query.only_counts()),
            (Technique::Definitions, definitions::take_out, true),
        ];
        let mut fitting = passes.into_iter().filter(|pass| may_change && pass.2);
        fitting.find_map(|(technique, pass, _)| control.attempt(technique, || pass(stated, control)))
    }

    /// Gives the variables that were taken out their values.
    pub fn complete(&self, solution: Solution) -> Solution {
        match (solution, &self.completion) {
            (Solution::Arrangement(state), Some(complete)) => Solution::Arrangement(complete(&self.model, state)),
            (solution, _) => solution,
        }
    }
}

impl Model {
    /// Leaves one value to a variable that is no longer read.
    fn retire(&mut self, var: VarId) {
        self.exprs.retire(var);
        let variable = &mut self.variables[var.index()];
        (variable.domain, variable.hidden) = (variable.domain[..1].into(), false);
    }

    fn add_variable(&mut self, domain: Arc<[Value]>) -> VarId {
        let size = domain.len() as u32;
        self.variables.push(Variable { domain, hidden: false });
        self.exprs.new_var(size)
    }

    /// A new Boolean for each two variables. Its index is theirs, so it lies where they do.
    fn add_links(&mut self, name: &str, between: impl Iterator<Item = [VarId; 2]>) -> Vec<Expr> {
        let index = |var: VarId| {
            let own = |family: &Family| family.indices.get(var.index().checked_sub(family.first.index())?).cloned();
            self.families.iter().find_map(own).unwrap_or(Value::None)
        };
        let indices = between.map(|[a, b]| Value::pair(index(a), index(b))).collect();
        let first = VarId(self.variables.len() as u32);
        let family = Family { name: name.into(), arity: 1, indices, first, hidden: false, kind: FamilyKind::Plain };
        let domain: Arc<[Value]> = Arc::new([false, true].map(Value::Bool));
        let links = family.vars().map(|var| {
            self.add_variable(domain.clone());
            self.exprs.is(var, 1)
        });
        let links = links.collect();
        self.families.push(family);
        links
    }
}
