//! A solution as a series of deductions, each with a minimal set of the rules that show it (Bogaerts, Gamba and Guns,
//! "A Framework for Step-wise Explaining How to Solve Constraint Satisfaction Problems", 2021; Espasa and others,
//! "Using Small MUSes to Explain How to Solve Pen and Paper Puzzles", 2021).

mod hitting_sets;
mod search;

use std::collections::BTreeSet;

use itertools::Itertools;

use self::search::Search;
use super::{Premises, Reasoner, forced, rules_as_named};
use crate::control::{Control, Progress, Stop};
use crate::model::{Deduction, Derivation, Model, State, Step, VarId};
use crate::util::Lists;

/// A value that no solution gives its variable.
type Target = (VarId, u32);

/// The rules, as the steps need to know them.
struct Rules<'a> {
    model: &'a Model,
    /// For each rule, the variables that it reads; and the converse.
    supports: Vec<Vec<VarId>>,
    readers: Lists<usize>,
}

struct Solver<'a> {
    rules: &'a Rules<'a>,
    /// It never searches, so it learns nothing that would make a hard step look direct.
    direct: Reasoner<'a>,
    search: Search<'a>,
    /// Those that are not yet excluded.
    targets: BTreeSet<Target>,
    /// For each variable, how many values it has left.
    left: Vec<u32>,
    solution: &'a State,
    /// The rules that may have more to say: first those that read the fewest variables, and then round by round.
    agenda: BTreeSet<(usize, usize, usize)>,
    is_on_agenda: Vec<bool>,
    round: usize,
}

/// Adds steps until all that the solutions share is shown, or it is stopped. `solution` is one of them.
pub fn derive(model: &Model, solution: &State, derivation: &mut Derivation, control: &Control) -> Result<(), Stop> {
    let (possible, model) = (forced::values(model, solution, control)?, &rules_as_named(model));
    let visible = model.visible_vars();
    let values = visible.flat_map(|var| (0..model.exprs.domain_size(var)).map(move |value| (var, value)));
    let targets: BTreeSet<Target> = values.filter(|(var, value)| !possible[var.index()].contains(value)).collect();
    let supports = model.constraints.iter().map(|rule| model.exprs.support([rule.holds])).collect_vec();
    let reads = supports.iter().enumerate().flat_map(|(rule, vars)| vars.iter().map(move |var| (var.index(), rule)));
    let rules = &Rules { model, readers: Lists::grouped(model.variables.len(), reads), supports };
    let (premises, all) = (&Premises::of_rules(model, control)?, targets.len());
    let mut solver = Solver {
        rules,
        direct: Reasoner::new(premises, control)?,
        search: Search::new(rules, Reasoner::new(premises, control)?, solution),
        targets,
        left: model.vars().map(|var| model.exprs.domain_size(var)).collect(),
        solution,
        agenda: rules.supports.iter().zip(0..).map(|(vars, rule)| (vars.len(), 1, rule)).collect(),
        is_on_agenda: vec![true; rules.supports.len()],
        round: 1,
    };
    while !solver.targets.is_empty() {
        let (position, done) = (format!("step {}", derivation.steps.len() + 1), all - solver.targets.len());
        control.report(Progress { position, states: done as u64, fraction: Some(done as f64 / all as f64) });
        derivation.steps.push(solver.step()?);
        derivation.rounds = derivation.rounds.max(solver.round);
    }
    Ok(())
}

impl Solver<'_> {
    fn step(&mut self) -> Result<Step, Stop> {
        while let Some((_, round, rule)) = self.agenda.pop_first() {
            (self.round, self.is_on_agenda[rule]) = (round, false);
            let Reasoner { cdcl, lowering, switches, .. } = &mut self.direct;
            let mut implied = cdcl.consequences(&lowering.network, switches[rule])?;
            implied.sort_unstable();
            let is_excluded = |&(var, value): &Target| implied.binary_search(&!self.direct.atom(var, value)).is_ok();
            let excluded = self.rules.targets_of(&[rule], &self.targets).filter(is_excluded).collect_vec();
            if !excluded.is_empty() {
                return Ok(self.take(vec![rule], &excluded, true));
            }
        }
        let (rules, excluded) = self.search.simplest(&self.targets)?;
        Ok(self.take(rules, &excluded, false))
    }

    /// `excluded` is in order.
    fn take(&mut self, rules: Vec<usize>, excluded: &[Target], is_direct: bool) -> Step {
        let mut deduced = Vec::new();
        for own in excluded.chunk_by(|a, b| a.0 == b.0) {
            let var = own[0].0;
            for &target @ (_, value) in own {
                self.targets.remove(&target);
                self.direct.fix(!self.direct.atom(var, value));
                self.search.exclude(target);
            }
            self.left[var.index()] -= own.len() as u32;
            let fixed = (self.left[var.index()] == 1).then(|| self.solution[var.index()]);
            deduced.push(Deduction { var, excluded: own.iter().map(|target| target.1).collect(), fixed });
            for &rule in &self.rules.readers[var.index()] {
                if !std::mem::replace(&mut self.is_on_agenda[rule], true) {
                    self.agenda.insert((self.rules.supports[rule].len(), self.round + 1, rule));
                }
            }
        }
        let origin = |rule: usize| self.rules.model.constraints[rule].origin.clone();
        Step { deduced, rules: rules.into_iter().sorted().map(origin).collect(), is_direct }
    }
}

impl Rules<'_> {
    /// Those whose variables some of these rules read, in order.
    fn targets_of<'t>(&self, rules: &[usize], targets: &'t BTreeSet<Target>) -> impl Iterator<Item = Target> + use<'t> {
        let vars = rules.iter().flat_map(|&rule| &self.supports[rule]).copied().sorted().dedup();
        vars.flat_map(|var| targets.range((var, 0)..=(var, u32::MAX))).copied()
    }
}
