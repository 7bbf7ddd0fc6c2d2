//! A model laid out along one order: its levels, and the stage of each.

use std::ops::RangeInclusive;

use ahash::{AHashMap, RandomState};
use indexmap::IndexSet;
use itertools::Itertools;

use super::automata;
use super::diagrams::{Diagrams, Trouble};
use super::order::{self, Order};
use super::rules::{Rules, Source};
use super::slicer::Slicer;
use super::stage::Stage;
use crate::control::{Control, Stop};
use crate::model::{Model, State, VarId};

#[derive(Clone, Copy)]
pub struct Wishes<'a> {
    /// Whether solutions that differ only in hidden variables must be told to be one.
    pub ignore_hidden: bool,
    /// For each variable, the least of those that it is to be decided with. May be empty.
    pub twins: &'a [VarId],
    /// How many entries the automata and their tables may have.
    pub allowance: usize,
    /// 0 for the order that looks best, 1 for the next, and so on.
    pub order: usize,
}

/// Something has more states than the sweep can tabulate.
pub struct Oversized {
    /// The constraint of the model; `None` for the query.
    pub source: Source,
}

pub struct Layout {
    pub order: &'static str,
    /// How many orders are about as promising as the best, that one included.
    pub close_orders: usize,
    pub helpers: usize,
    pub automata: usize,
    pub shapes: usize,
    /// Solutions with other measures are none. Only a count is ever narrowed in this way.
    pub wanted: RangeInclusive<i128>,
    pub(super) stages: IndexSet<Stage, RandomState>,
    /// Never empty.
    pub(super) levels: Vec<Level>,
    /// `Frontier::measures` for each state of the one lane that outlasts the sweep.
    pub(super) measures: Vec<i128>,
    variables: usize,
}

pub(super) struct Level {
    pub stage: usize,
    vars: Vec<VarId>,
    /// For each choice, a value for each of `vars`.
    values: Vec<u32>,
}

impl Layout {
    pub fn new(model: &Model, wishes: Wishes, control: &Control) -> Result<Result<Self, Oversized>, Stop> {
        let rules = Rules::of(model, control)?;
        let orders = order::candidates(model, &rules, wishes.twins, control)?;
        let order = &orders[wishes.order];
        let mut layout = Layout {
            order: order.name,
            close_orders: orders.iter().filter(|other| other.score <= 1.3 * orders[0].score).count(),
            helpers: rules.helpers.len(),
            automata: 0,
            shapes: rules.shapes.len(),
            wanted: rules.measure.wanted.clone(),
            stages: IndexSet::default(),
            levels: Vec::new(),
            measures: vec![0],
            variables: model.variables.len(),
        };
        match layout.fill(model, &rules, order, wishes, control) {
            Ok(()) => Ok(Ok(layout)),
            Err((Trouble::TooLarge, source)) => Ok(Err(Oversized { source })),
            Err((Trouble::Stopped(stop), _)) => Err(stop),
        }
    }

    fn fill(
        &mut self,
        model: &Model,
        rules: &Rules,
        order: &Order,
        wishes: Wishes,
        control: &Control,
    ) -> Result<(), (Trouble, Source)> {
        let mut diagrams = Diagrams::new(rules, order, wishes.allowance, control);
        let automata = automata::build(rules, order, &mut diagrams)?;
        self.automata = automata.len() - 1;
        let is_hidden = |var: VarId| model.variables.get(var.index()).is_none_or(|variable| variable.hidden);
        let is_projected = wishes.ignore_hidden && model.vars().any(is_hidden);
        let mut slicer = Slicer::new(rules, order, &diagrams, &automata, control)?;
        while self.levels.is_empty() || slicer.turn < order.vars.len() {
            let first = slicer.turn;
            let (mut stage, values) = slicer.next_stage()?;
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
            self.levels.push(Level { stage: self.stages.insert_full(stage).0, vars, values });
            if is_dead_end {
                return Ok(());
            }
        }
        self.measures = slicer.measures();
        Ok(())
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    pub fn distinct_stages(&self) -> usize {
        self.stages.len()
    }

    pub(super) fn stage(&self, level: usize) -> &Stage {
        &self.stages[self.levels[level].stage]
    }

    pub fn cost(&self, level: usize, choice: u32) -> u64 {
        self.stage(level).costs[choice as usize]
    }

    pub fn largest_cost(&self, level: usize) -> u64 {
        self.stage(level).costs.iter().copied().max().unwrap_or(0)
    }

    /// Whether a state is a set of states, one for each way to have chosen the hidden variables.
    pub fn is_projected(&self) -> bool {
        !self.stage(0).looks_like.is_empty()
    }

    /// The first variable of the model that a level decides.
    pub fn first_var(&self, level: usize) -> Option<VarId> {
        self.levels[level].vars.iter().copied().find(|var| var.index() < self.variables)
    }

    /// The logarithm of the number of states that the widest layer has room for; a point of a graph counts 2.
    pub fn width(&self) -> f64 {
        let width = |stage: &Stage| {
            let lanes = stage.lanes.iter().map(|lane| f64::from(lane.after).log2()).sum::<f64>();
            lanes + stage.graphs.iter().map(|graph| 2.0 * graph.after.len() as f64).sum::<f64>()
        };
        (self.stages.iter().map(width).fold(0.0, f64::max) * 64.0).round() / 64.0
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
