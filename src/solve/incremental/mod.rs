//! Solving under assumptions (Eén and Sörensson, "Temporal Induction by Incremental SAT Solving", 2003): the rules are
//! lowered once, each truth that may be asked for gets a switch, and what is learnt serves every later question.
//!
//! Collections, conflicts, forced values, random solutions, and the making and explaining of puzzles all rest on it.

mod collection;
mod conflict;
mod forced;
mod generate;
mod random;
mod steps;
#[cfg(test)]
pub mod tests;
mod trim;

use ahash::RandomState;
use indexmap::IndexMap;
use itertools::Itertools;

pub use collection::SharedRules;
pub use conflict::conflict;
pub use forced::forced;
pub use generate::{Attempt, Setter};
pub use random::scattered;
pub use steps::derive;
pub use trim::{Trimmed, trim};

use crate::analysis::{Analysis, Component, restated};
use crate::control::{Control, Stop};
use crate::encode::domains::{Lit, Lowering};
use crate::engine::cp::{Cdcl, Satisfiability};
use crate::model::{Constraint, Expr, Model, Origin, Query, State, VarId};

/// Switches for passing demands are made so many at a time, since each growth of the network costs a pass over it.
const SPARE_SWITCHES: usize = 16;

/// Rules that always hold, in their normal form, and truths that can be assumed.
pub struct Premises {
    model: Model,
    whole: Component,
    /// How many variables the stated model has.
    stated: usize,
}

impl Premises {
    pub fn new(model: Model, truths: Vec<Expr>, control: &Control) -> Result<Self, Stop> {
        let model = Model { query: Query::Assuming(truths), ..model };
        let normal = Analysis::of(&*restated(&model, control)?, control)?.normal.into_owned();
        Ok(Self { whole: Component::whole(&normal), stated: model.variables.len(), model: normal })
    }

    /// The model's rules are the truths, and none always holds.
    fn of_rules(model: &Model, control: &Control) -> Result<Self, Stop> {
        let truths = model.constraints.iter().map(|rule| rule.holds).collect();
        // With pieces, the analysis would take their rules for granted.
        Self::new(Model { constraints: Vec::new(), pieces: Vec::new(), ..model.clone() }, truths, control)
    }
}

/// Constraints that a reader could not tell apart, as those of `for p in parts(..)`, become one.
fn rules_as_named(model: &Model) -> Model {
    let mut alike = IndexMap::<_, (&Origin, Vec<Expr>), RandomState>::default();
    for Constraint { holds, origin } in &model.constraints {
        let key = (&origin.span.source.name, origin.span.bytes(), &origin.name, &origin.bindings);
        alike.entry(key).or_insert((origin, Vec::new())).1.push(*holds);
    }
    let mut named = model.clone();
    let joined = |(origin, all): (&Origin, _)| Constraint { holds: named.exprs.and(all), origin: origin.clone() };
    named.constraints = alike.into_values().map(joined).collect();
    named
}

pub struct Reasoner<'a> {
    premises: &'a Premises,
    lowering: Lowering<'a>,
    cdcl: Cdcl<'a>,
    /// For each truth, a literal that makes it hold.
    switches: Vec<Lit>,
    spare: Vec<Lit>,
}

impl<'a> Reasoner<'a> {
    pub fn new(premises: &'a Premises, control: &'a Control) -> Result<Self, Stop> {
        let Premises { model, whole, .. } = premises;
        let mut lowering = Lowering::new(model, &whole.vars, &whole.conjuncts, control)?;
        let switches = lowering.switches_for(&model.query.exprs())?;
        let mut cdcl = Cdcl::new(control);
        cdcl.load(&lowering.network, &[])?;
        Ok(Self { premises, lowering, cdcl, switches, spare: Vec::new() })
    }

    fn atom(&self, var: VarId, value: u32) -> Lit {
        self.lowering.network.atoms_of(var)[value as usize]
    }

    fn switches_of(&self, truths: &[usize]) -> Vec<Lit> {
        truths.iter().map(|&truth| self.switches[truth]).collect()
    }

    /// Gives up after so many conflicts.
    fn attempt(&mut self, assumed: &[Lit], conflicts: u64) -> Result<Satisfiability, Stop> {
        // A switch that was on the last time would be tried on again, and ask what nobody wants.
        let first_helper = self.lowering.network.atom_count;
        let own = self.switches.iter().filter(|switch| switch.boolean() >= first_helper);
        own.for_each(|&switch| self.cdcl.prefer(!switch));
        let mut verdict = self.cdcl.solve(&self.lowering.network, assumed, conflicts)?;
        if let Satisfiability::Solution(values) = &mut verdict {
            values.truncate(self.premises.stated);
        }
        Ok(verdict)
    }

    /// A solution, or else the assumptions that rule one out.
    fn solve(&mut self, assumed: &[Lit]) -> Result<Result<State, Vec<Lit>>, Stop> {
        match self.attempt(assumed, u64::MAX)? {
            Satisfiability::Solution(state) => Ok(Ok(state)),
            Satisfiability::Refuted(core) => Ok(Err(core)),
            Satisfiability::Undecided => unreachable!("there is no end to the conflicts"),
        }
    }

    /// The next search starts from these values.
    fn lean_to(&mut self, state: &[u32]) {
        for (var, &value) in state.iter().enumerate() {
            let atoms = self.lowering.network.atoms_of(VarId(var as u32));
            atoms.iter().for_each(|&atom| self.cdcl.prefer(!atom));
            self.cdcl.prefer(atoms[value as usize]);
        }
    }

    /// From now on.
    fn fix(&mut self, lit: Lit) {
        self.cdcl.forbid(&[!lit]);
    }

    /// From now on, whatever the hidden variables are.
    fn forbid(&mut self, state: &[u32]) {
        self.cdcl.forbid(&self.lowering.network.visible_atoms(state));
    }

    /// Looks for a solution that differs from `state` in a visible variable, and forgets that demand afterwards.
    fn attempt_other(&mut self, state: &[u32], assumed: &[Lit], conflicts: u64) -> Result<Satisfiability, Stop> {
        if self.spare.is_empty() {
            self.spare = (0..SPARE_SWITCHES).map(|_| self.lowering.network.fresh()).collect_vec();
            self.cdcl.load(&self.lowering.network, &[])?;
        }
        let differs = self.spare.pop().expect("some were made");
        self.cdcl.forbid(&[self.lowering.network.visible_atoms(state), vec![differs]].concat());
        let verdict = self.attempt(&[assumed, &[differs]].concat(), conflicts);
        self.fix(!differs);
        verdict
    }
}
