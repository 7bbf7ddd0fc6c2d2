//! The fewest rules that exclude some value, by implicit hitting sets (Gamba, Bogaerts and Guns, "Efficiently
//! Explaining CSPs with Unsatisfiable Subset Optimization", 2021).
//!
//! A *witness* for a value is a state that has it and keeps what is known, and so breaks some rules. Rules that exclude
//! the value must include one that each witness breaks. So the candidates are hitting sets, and each that fails gives
//! a new witness.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::super::Reasoner;
use super::{Rules, Target, hitting_sets};
use crate::control::Stop;
use crate::model::{Evaluator, State};
use crate::technique::Threshold;

/// Sets of up to this many rules are always sought in full.
const ALWAYS_EXACT: usize = 2;
/// Beyond that, the work of one step on the exact search, and then on a greedy one.
const WORK: Threshold<[u64; 2]> = Threshold { usual: [1_500_000, 3_000_000], lowered: [0, 0] };

pub struct Search<'a> {
    rules: &'a Rules<'a>,
    reasoner: Reasoner<'a>,
    solution: &'a State,
    /// The rules that each witness breaks; `None` once a step has excluded a value of it.
    broken: Vec<Option<Vec<usize>>>,
    witnesses: BTreeMap<Target, Vec<usize>>,
    /// For some values, the fewest rules that were found to exclude them. Fewer may do by now.
    proofs: BTreeMap<Target, Vec<usize>>,
    own_work: u64,
}

impl<'a> Search<'a> {
    pub fn new(rules: &'a Rules<'a>, reasoner: Reasoner<'a>, solution: &'a State) -> Self {
        let (broken, witnesses, proofs, own_work) = Default::default();
        Self { rules, reasoner, solution, broken, witnesses, proofs, own_work }
    }

    pub fn exclude(&mut self, target: Target) {
        self.reasoner.fix(!self.reasoner.atom(target.0, target.1));
        self.proofs.remove(&target);
        self.witnesses.remove(&target).into_iter().flatten().for_each(|witness| self.broken[witness] = None);
    }

    /// A minimal set of rules, and all that it excludes. There is a target.
    pub fn simplest(&mut self, targets: &BTreeSet<Target>) -> Result<(Vec<usize>, Vec<Target>), Stop> {
        let [exact, greedy] = self.reasoner.lowering.network.control.threshold(WORK);
        let rules = match self.smallest(targets, exact)? {
            Ok(rules) => rules,
            Err(least) => self.small(targets, least, greedy)?,
        };
        let mut excluded = Vec::new();
        for target in self.rules.targets_of(&rules, targets) {
            if self.test(target, &rules)?.is_some() {
                excluded.push(target);
            }
        }
        Ok((rules, excluded))
    }

    fn work(&self) -> u64 {
        self.own_work + self.reasoner.cdcl.work()
    }

    fn sets(&self, target: Target) -> Vec<&[usize]> {
        let witnesses = self.witnesses.get(&target).into_iter().flatten();
        witnesses.filter_map(|&witness| self.broken[witness].as_deref()).collect()
    }

    /// Those of the rules that were needed, if they exclude the value. If not, a witness says so from now on.
    fn test(&mut self, target: Target, rules: &[usize]) -> Result<Option<Vec<usize>>, Stop> {
        if !hitting_sets::hits_all(&self.sets(target), rules) {
            return Ok(None);
        }
        let assumed = [vec![self.reasoner.atom(target.0, target.1)], self.reasoner.switches_of(rules)].concat();
        self.reasoner.lean_to(self.solution);
        self.own_work += self.solution.len() as u64;
        let state = match self.reasoner.solve(&assumed)? {
            Ok(state) => state,
            Err(core) => {
                return Ok(Some(
                    rules.iter().copied().filter(|&it| core.contains(&self.reasoner.switches[it])).collect(),
                ));
            }
        };
        let Rules { model, readers, .. } = self.rules;
        let changed = model.vars().filter(|var| state[var.index()] != self.solution[var.index()]).collect_vec();
        let (touched, mut evaluator) =
            (changed.iter().flat_map(|var| &readers[var.index()]), Evaluator::new(&model.exprs, &state));
        let broken =
            touched.copied().sorted().dedup().filter(|&rule| !evaluator.holds(model.constraints[rule].holds)).collect();
        changed
            .iter()
            .for_each(|&var| self.witnesses.entry((var, state[var.index()])).or_default().push(self.broken.len()));
        self.broken.push(Some(broken));
        Ok(None)
    }

    /// By iterative deepening. If the work runs out first, it gives a size that no set is below.
    fn smallest(&mut self, targets: &BTreeSet<Target>, work: u64) -> Result<Result<Vec<usize>, usize>, Stop> {
        let mut last = u64::MAX;
        for size in 1.. {
            if size == ALWAYS_EXACT + 1 {
                last = self.work() + work;
            }
            for &target in targets {
                loop {
                    self.reasoner.lowering.network.control.check()?;
                    if self.work() >= last {
                        return Ok(Err(size));
                    }
                    let mut spent = 0;
                    let candidate = hitting_sets::within(&self.sets(target), size, &mut spent);
                    self.own_work += spent;
                    let Some(candidate) = candidate else { break };
                    if let Some(rules) = self.test(target, &candidate)? {
                        return Ok(Ok(rules));
                    }
                }
            }
        }
        unreachable!("all the rules exclude a target")
    }

    /// The best of the minimal sets for the most promising values. None has fewer than `least` rules.
    fn small(&mut self, targets: &BTreeSet<Target>, least: usize, work: u64) -> Result<Vec<usize>, Stop> {
        let guess = |&target: &Target| {
            let mut rules = Vec::new();
            hitting_sets::complete(self.sets(target), &mut rules);
            (self.proofs.get(&target).map_or(2 * rules.len(), |proof| proof.len().min(2 * rules.len())), target, rules)
        };
        let (guesses, last) = (targets.iter().map(guess).sorted().collect_vec(), self.work() + work);
        let mut best: Option<Vec<usize>> = None;
        for (_, target, guess) in guesses {
            if best.as_ref().is_some_and(|best| best.len() <= least || self.work() >= last) {
                break;
            }
            let enough = best.as_ref().map_or(usize::MAX, |best| 2 * best.len());
            let grown = self.grow(target, guess, enough)?;
            for proof in self.proofs.remove(&target).into_iter().chain(grown) {
                let proof = self.minimal(target, proof)?;
                if best.as_ref().is_none_or(|best| proof.len() < best.len()) {
                    best = Some(proof.clone());
                }
                if self.proofs.get(&target).is_none_or(|known| proof.len() < known.len()) {
                    self.proofs.insert(target, proof);
                }
            }
        }
        Ok(best.expect("the first value may take all the rules"))
    }

    /// Adds rules that witnesses break until they exclude the value, unless that takes more than `most`.
    fn grow(&mut self, target: Target, mut rules: Vec<usize>, most: usize) -> Result<Option<Vec<usize>>, Stop> {
        loop {
            hitting_sets::complete(self.sets(target), &mut rules);
            if rules.len() > most {
                return Ok(None);
            }
            if let Some(proof) = self.test(target, &rules)? {
                return Ok(Some(proof));
            }
        }
    }

    fn minimal(&mut self, target: Target, mut rules: Vec<usize>) -> Result<Vec<usize>, Stop> {
        for rule in rules.clone().into_iter().rev() {
            if rules.contains(&rule)
                && let Some(fewer) = self.test(target, &hitting_sets::without(&rules, rule))?
            {
                rules = fewer;
            }
        }
        Ok(rules)
    }
}
