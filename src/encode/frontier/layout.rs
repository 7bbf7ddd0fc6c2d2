//! A model laid out along one order: its levels, and the stage of each.

use std::ops::RangeInclusive;

use ahash::{AHashMap, AHashSet, RandomState};
use indexmap::IndexSet;
use itertools::Itertools;
use num_bigint::BigUint;

use super::automata;
use super::diagrams::Diagrams;
use super::interchange::{Finder, LARGE_GROUP};
use super::rules::{RuleNumber, Rules};
use super::slicer::{Slicer, Stride};
use super::stage::Stage;
use crate::control::{Control, Stop};
use crate::model::{Model, Query, State, VarId};
use crate::technique::{Technique, Threshold};

/// Why a layout was not finished.
#[derive(Debug)]
pub enum Setback {
    /// This has more states than the sweep can tabulate.
    TooLarge(RuleNumber),
    /// The frontier is wider than that of another order.
    TooWide,
    Stopped(Stop),
}

impl From<Stop> for Setback {
    fn from(stop: Stop) -> Self {
        Setback::Stopped(stop)
    }
}

impl Setback {
    pub(super) fn blaming(self, rule: RuleNumber) -> Self {
        if let Setback::TooLarge(_) = self { Setback::TooLarge(rule) } else { self }
    }

    /// Tells a layout that does not fit from a run that must end.
    pub fn unless_stopped<T>(result: Result<T, Self>) -> Result<Result<T, Self>, Stop> {
        if let Err(Setback::Stopped(stop)) = result { Err(stop) } else { Ok(result) }
    }
}

/// In a frontier of fewer bits, exchanges would save less than it takes to find them.
const WORTH_EXCHANGES: Threshold<f64> = Threshold { usual: 8.0, lowered: -1.0 };

/// What the costs of choices stand for.
pub enum Costs {
    /// Their sum is the measure, and solutions are counted or compared by it.
    Measure,
    /// Their sum is what a solution adds to a total.
    Addend,
    /// Each is the place of a weight in the list, and a solution adds the product of those and of the constant.
    Weights(Vec<BigUint>, BigUint),
}

pub struct SweepLayout {
    pub order: &'static str,
    /// That order, and the others that might do better, as numbers for `Outline::along`.
    pub number: usize,
    pub rivals: Vec<usize>,
    pub helpers: usize,
    pub automata: usize,
    pub shapes: usize,
    /// The things that can be exchanged, in the user's words.
    pub interchangeable: Vec<String>,
    /// Whether their canonical states are so few that they are best listed.
    pub is_very_symmetric: bool,
    /// The bits that the rules take in the widest layer. A rule may be there several times.
    pub burdens: Vec<(RuleNumber, f64)>,
    /// Solutions with other measures are none. Only a count is ever narrowed in this way.
    pub wanted: RangeInclusive<i128>,
    pub costs: Costs,
    /// Only the remainder of the count is asked for.
    pub modulus: Option<u64>,
    pub stages: IndexSet<Stage, RandomState>,
    /// Never empty.
    pub(super) levels: Vec<SweepLevel>,
    /// `Frontier::measures` for each state of the one lane that outlasts the sweep.
    pub(super) measures: Vec<i128>,
    variables: usize,
}

pub(super) struct SweepLevel {
    pub stage: usize,
    vars: Vec<VarId>,
    /// For each choice, a value for each of `vars`.
    values: Vec<u32>,
}

impl SweepLayout {
    /// `limit` is the most that `width` may be.
    pub(super) fn new(
        model: &Model,
        diagrams: &mut Diagrams,
        stride: Stride,
        limit: f64,
        control: &Control,
    ) -> Result<Self, Setback> {
        let (rules, order) = (diagrams.rules, diagrams.order);
        rules.refused.map_or(Ok(()), |rule| Err(Setback::TooLarge(rule)))?;
        let is_projected = !is_any_witness(&model.query) && model.variables.iter().any(|variable| variable.hidden);
        let may_exchange = model.query.only_counts() && !is_projected && control.allows(Technique::CanonicalStates);
        let is_worth_it = order.width > control.threshold(WORTH_EXCHANGES);
        let finder = (may_exchange && is_worth_it).then(|| Finder::new(model, rules, order));
        let (automata, interchanges) = automata::build(finder, diagrams, control)?;
        let mut layout = SweepLayout {
            order: order.name,
            number: 0,
            rivals: Vec::new(),
            helpers: rules.helpers.len(),
            automata: automata.len() - 1,
            shapes: rules.shapes.len(),
            interchangeable: interchanges.classes.clone(),
            is_very_symmetric: false,
            burdens: Vec::new(),
            wanted: rules.measure.wanted.clone(),
            costs: if matches!(model.query, Query::Total(_)) { Costs::Addend } else { Costs::Measure },
            modulus: model.modulus,
            stages: IndexSet::default(),
            levels: Vec::new(),
            measures: vec![0],
            variables: model.variables.len(),
        };
        let mut slicer = Slicer::new(diagrams, &automata, interchanges, control)?;
        layout.fill(model, &mut slicer, stride, is_projected, limit)?;
        layout.is_very_symmetric = slicer.interchanges.active_bits() >= control.threshold(LARGE_GROUP);
        Ok(layout)
    }

    fn fill(
        &mut self,
        model: &Model,
        slicer: &mut Slicer,
        stride: Stride,
        is_projected: bool,
        limit: f64,
    ) -> Result<(), Setback> {
        // A helper in the measure follows from what is shown, and choices that look alike must cost alike.
        let Rules { exprs, measure, .. } = slicer.rules;
        let measured: AHashSet<VarId> = measure.parts().filter_map(|part| exprs.sole_var(part.1)).collect();
        let is_hidden = |var: VarId| model.variables.get(var.index()).map_or(!measured.contains(&var), |it| it.hidden);
        let (order, mut widest) = (slicer.order, 0.0);
        while self.levels.is_empty() || slicer.turn < order.decided() {
            let first = slicer.turn;
            let (mut stage, values) = slicer.next_stage(stride)?;
            if stage.width() > widest {
                (widest, self.burdens) = (stage.width(), slicer.burdens());
            }
            if widest > limit {
                return Err(Setback::TooWide);
            }
            let vars = order.vars[first..slicer.turn].to_vec();
            if is_projected {
                let mut firsts = AHashMap::new();
                let shown = |choice: usize| {
                    let own = vars.iter().zip(&values[choice * vars.len()..]);
                    own.filter(|(var, _)| !is_hidden(**var)).map(|(_, &value)| value).collect_vec()
                };
                stage.looks_like =
                    (0..stage.choices()).map(|it| *firsts.entry(shown(it)).or_insert(it as u32)).collect();
            }
            let is_dead_end = stage.choices() == 0;
            if is_dead_end {
                // There is no solution, and one step without choices says so.
                (self.stages, self.levels) = Default::default();
            }
            self.levels.push(SweepLevel { stage: self.stages.insert_full(stage).0, vars, values });
            if is_dead_end {
                return Ok(());
            }
        }
        self.measures = slicer.measures();
        if let Some(factors) = &measure.factors {
            let constants = factors.iter().filter_map(|&factor| exprs.as_const(factor));
            let constant = constants.map(|number| BigUint::from(number.unsigned_abs())).product();
            self.costs = Costs::Weights(slicer.weights.drain(..).collect(), constant);
        }
        Ok(())
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn stage(&self, level: usize) -> &Stage {
        &self.stages[self.levels[level].stage]
    }

    pub fn cost(&self, level: usize, choice: u32) -> u64 {
        self.stage(level).costs[choice as usize]
    }

    pub fn choices(&self, level: usize) -> usize {
        self.stage(level).choices()
    }

    pub fn costs_of(&self, level: usize) -> &[u64] {
        &self.stage(level).costs
    }

    pub fn largest_cost(&self, level: usize) -> u64 {
        self.stage(level).costs.iter().copied().max().unwrap_or(0)
    }

    /// How many numbers a state can come to hold in a count or a total.
    pub fn terms(&self) -> u64 {
        let largest = (0..self.depth()).map(|level| self.largest_cost(level)).fold(0, u64::saturating_add);
        match self.costs {
            Costs::Measure => largest.saturating_add(1),
            Costs::Addend => 1 + largest.min(1),
            Costs::Weights(..) => 1,
        }
    }

    /// No count or total is further from 0 than this, given `Frontier::fan_outs`.
    pub fn bound(&self, fan_outs: &[u64]) -> BigUint {
        let ways = fan_outs.iter().product::<BigUint>();
        let rest = self.measures.iter().map(|rest| rest.unsigned_abs()).max().unwrap_or(0);
        let levels = 0..self.depth();
        match &self.costs {
            Costs::Measure => ways,
            Costs::Addend => ways * (levels.map(|level| self.largest_cost(level)).sum::<BigUint>() + rest),
            Costs::Weights(weights, constant) => {
                let heaviest = |level| self.costs_of(level).iter().filter_map(|&at| weights.get(at as usize)).max();
                ways * levels.filter_map(heaviest).product::<BigUint>() * constant * rest
            }
        }
    }

    /// Whether a state is a set of states, one for each way to have chosen the hidden variables.
    pub fn is_projected(&self) -> bool {
        !self.stage(0).looks_like.is_empty()
    }

    /// The first variable of the model that a level decides.
    pub fn first_var(&self, level: usize) -> Option<VarId> {
        self.levels[level].vars.iter().copied().find(|var| var.index() < self.variables)
    }

    /// How many of the first `variables` a level decides.
    pub fn decided(&self, level: usize, variables: usize) -> usize {
        self.levels[level].vars.iter().filter(|var| var.index() < variables).count()
    }

    /// The logarithm of the number of states that the widest layer has room for.
    pub fn width(&self) -> f64 {
        self.stages.iter().map(Stage::width).fold(0.0, f64::max)
    }

    pub(super) fn assignment(&self, choices: &[u32]) -> State {
        let mut state = vec![0; self.variables];
        for (level, &choice) in self.levels.iter().zip(choices) {
            let values = level.vars.iter().zip(&level.values[choice as usize * level.vars.len()..]);
            values.filter(|(var, _)| var.index() < self.variables).for_each(|(var, &it)| state[var.index()] = it);
        }
        state
    }
}

/// Whether solutions that differ only in hidden variables need not be told to be one.
fn is_any_witness(query: &Query) -> bool {
    matches!(query, Query::Solve | Query::Minimize(_) | Query::Maximize(_))
}
