//! Whether an exchange of variables, or of two values, carries a move puzzle's operators, rules and goal onto themselves.

use std::sync::Arc;

use itertools::Itertools;

use super::forms::{self, NormalForm, Numbering};
use super::{Substitution, ValueMap};
use crate::control::{Control, Stop};
use crate::model::{Body, Dynamics, Expr, Exprs, Loop, Model, Node, Operator, Store, VarId};
use crate::util::hash::fingerprint;

/// Nodes that are given a form, in all. It then says no to everything.
const BUDGET: usize = 1 << 21;

pub struct MoveJudge<'a> {
    model: &'a Model,
    dynamics: &'a Dynamics,
    control: &'a Control,
    /// The goal, the rules, and what the operators are made of.
    roots: [Vec<Expr>; 2],
    reachable: Vec<Expr>,
    numbering: Numbering,
    /// Of the expressions as they are, once that has been asked.
    own_forms: Option<Vec<NormalForm>>,
    budget: usize,
}

impl<'a> MoveJudge<'a> {
    pub fn new(model: &'a Model, dynamics: &'a Dynamics, control: &'a Control) -> Self {
        let roots = [model.exprs.conjuncts(dynamics.goals.either.iter().map(|goal| goal.holds)), model.conjuncts()];
        let reachable =
            model.exprs.reachable(dynamics.operators.iter().flat_map(Operator::exprs).chain(roots.concat()));
        Self {
            model,
            dynamics,
            control,
            roots,
            reachable,
            numbering: Numbering::new(),
            own_forms: None,
            budget: BUDGET,
        }
    }

    /// For each variable, a hash of how it is used. Two that differ in it are seldom interchangeable.
    pub fn colours(&self) -> Vec<u64> {
        let exprs = &self.model.exprs;
        let (mut up, mut down) = (vec![0_u64; exprs.node_count()], vec![0_u64; exprs.node_count()]);
        for &expr in &self.reachable {
            let mut operands = if let Node::In(_, values) = &exprs[expr] { values.len().into() } else { 0_u64 };
            exprs[expr].for_each_operand(|operand| operands = operands.wrapping_add(up[operand.index()]));
            up[expr.index()] = fingerprint([operands]);
        }
        let mut colours = self.vars().map(|var| u64::from(exprs.domain_size(var))).collect_vec();
        let add = |total: &mut u64, part: u64| *total = total.wrapping_add(part);
        for operator in &self.dynamics.operators {
            let whole =
                fingerprint([operator.exprs().into_iter().map(|part| up[part.index()]).fold(0, u64::wrapping_add)]);
            operator.exprs().into_iter().for_each(|part| add(&mut down[part.index()], whole));
            operator.body.stores.iter().for_each(|store| add(&mut colours[store.var.index()], whole));
        }
        self.roots.iter().flatten().for_each(|root| add(&mut down[root.index()], 1));
        for &expr in self.reachable.iter().rev() {
            let passed = fingerprint([up[expr.index()], down[expr.index()]]);
            match &exprs[expr] {
                Node::Var(var) | Node::In(var, _) => add(&mut colours[var.index()], passed),
                node => node.for_each_operand(|operand| add(&mut down[operand.index()], passed)),
            }
        }
        colours
    }

    /// Each of one row takes the place of its like in the other.
    pub fn allows_exchange(&mut self, rows: [&[VarId]; 2]) -> Result<bool, Stop> {
        let mut map = self.identity();
        rows[0].iter().zip(rows[1]).for_each(|(a, b)| map.vars.swap(a.index(), b.index()));
        for (&(repeat, var), scratch) in &self.dynamics.stand_ins {
            map.vars[scratch.index()] =
                map.var(var).and_then(|image| self.dynamics.stand_ins.get(&(repeat, image)).copied());
        }
        self.allows(&map)
    }

    /// The variables have one domain.
    pub fn allows_renaming(&mut self, vars: &[VarId], [a, b]: [u32; 2]) -> Result<bool, Stop> {
        if self.dynamics.operators.iter().any(|operator| !operator.body.loops.is_empty()) {
            return Ok(false);
        }
        let (mut map, mut values) =
            (self.identity(), (0..self.model.exprs.domain_size(vars[0])).map(Some).collect_vec());
        values.swap(a as usize, b as usize);
        let values: ValueMap = Arc::from(values);
        vars.iter().for_each(|var| map.values[var.index()] = Some(values.clone()));
        self.allows(&map)
    }

    /// With the scratch variables.
    fn vars(&self) -> impl Iterator<Item = VarId> + use<> {
        (0..self.model.exprs.var_count() as u32).map(VarId)
    }

    fn identity(&self) -> Substitution {
        Substitution { vars: self.vars().map(Some).collect(), values: vec![None; self.model.exprs.var_count()] }
    }

    fn allows(&mut self, map: &Substitution) -> Result<bool, Stop> {
        let Self { model: Model { exprs, .. }, control, .. } = *self;
        let Some(left) = self.budget.checked_sub(self.reachable.len() + self.dynamics.operators.len()) else {
            return Ok(false);
        };
        self.budget = left;
        for roots in &self.roots {
            if !forms::agree(exprs, map, roots, control)? {
                return Ok(false);
            }
        }
        if self.own_forms.is_none() {
            self.own_forms = forms::of_each(exprs, None, &self.reachable, &mut self.numbering, control)?;
        }
        let images = forms::of_each(exprs, Some(map), &self.reachable, &mut self.numbering, control)?;
        let (Some(own), Some(images)) = (&self.own_forms, images) else { return Ok(false) };
        let identity = self.identity();
        let operators =
            |map_of_stores, forms| Image { exprs, renamed: map, map: map_of_stores, forms }.operators(self.dynamics);
        let images = operators(map, &images);
        Ok(images.is_some() && images == operators(&identity, own))
    }
}

/// Operators under `map`, written so that they can be compared.
struct Image<'a> {
    exprs: &'a Exprs,
    /// What is stored in a variable whose values this renames must be a constant, or a copy of another such.
    renamed: &'a Substitution,
    map: &'a Substitution,
    forms: &'a [NormalForm],
}

/// A store is its variable, its kind and its value. The other parts begin with a negative number.
type Parts = Vec<[i64; 3]>;

impl Image<'_> {
    fn operators(&self, dynamics: &Dynamics) -> Option<Vec<Parts>> {
        let operator = |Operator { guard, cost, body, .. }: &Operator| {
            let mut parts = vec![[-1, self.forms[guard.index()], self.forms[cost.index()]]];
            self.add_body(body, &mut parts).map(|()| parts)
        };
        Some(dynamics.operators.iter().map(operator).collect::<Option<Vec<_>>>()?.into_iter().sorted().collect())
    }

    fn add_body(&self, Body { loops, require, stores }: &Body, parts: &mut Parts) -> Option<()> {
        for Loop { reached, start, condition, body, .. } in loops {
            parts.push([-2, self.forms[reached.index()], self.forms[condition.index()]]);
            self.add_stores(start, parts)?;
            parts.push([-3, 0, 0]);
            self.add_body(body, parts)?;
        }
        self.add_stores(stores, parts)?;
        parts.push([-4, self.forms[require.index()], 0]);
        Some(())
    }

    fn add_stores(&self, stores: &[Store], parts: &mut Parts) -> Option<()> {
        let (&Self { exprs, renamed, map, forms }, first) = (self, parts.len());
        let is_renamed = |var: VarId| renamed.values[var.index()].is_some();
        for &Store { var, value } in stores {
            let [kind, value] = match exprs[value] {
                _ if !is_renamed(var) => [0, forms[value.index()]],
                Node::Const(value) if (0..exprs.domain_size(var).into()).contains(&value) => {
                    [1, map.image(var, value as u32)?.1.into()]
                }
                Node::Var(source) if is_renamed(source) => [2, map.var(source)?.0.into()],
                _ => return None,
            };
            parts.push([map.var(var)?.0.into(), kind, value]);
        }
        parts[first..].sort_unstable();
        Some(())
    }
}
