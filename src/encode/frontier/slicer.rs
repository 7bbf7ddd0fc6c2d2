//! Cuts the automata and the graphs into stages.

use std::collections::{BTreeMap, BTreeSet};

use ahash::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::Setback;
use super::automata::Automaton;
use super::diagrams::{Diagrams, FALSE, NodeId};
use super::graph::Schedule;
use super::interchange::{Interchanges, LayerView};
use super::lookahead::Lookahead;
use super::order::Order;
use super::rules::{RuleNumber, Rules};
use super::stage::{DEAD, Exchange, Lane, Stage};
use crate::control::Control;
use crate::model::Expr;
use crate::technique::Technique;

/// Variables of one anchor share a step while they have no more choices than this between them.
const MOST_CHOICES: usize = 128;
/// With more choices than this, a fused step would add more transitions than it saves passes over the layer.
const MOST_FUSED_CHOICES: usize = 16;

/// How far along a line of the board one step goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stride {
    Single,
    /// Two anchors, as in loop fusion: a large layer then comes from memory half as often.
    Fused,
}

/// Values for the variables of a step so far, and where they lead each state of each automaton that they touch.
#[derive(Clone, Default)]
struct StepChoice {
    values: SmallVec<[u32; 6]>,
    nodes: SmallVec<[NodeId; 14]>,
}

/// For each automaton that a step touches, where it starts in `StepChoice::nodes`.
type Touched = BTreeMap<usize, usize>;

/// Works from the first turn to the last.
pub struct Slicer<'a, 'd> {
    pub rules: &'a Rules,
    pub order: &'a Order,
    diagrams: &'a mut Diagrams<'d>,
    automata: &'a [Automaton],
    pub interchanges: Interchanges,
    control: &'a Control,
    /// The first that no stage has taken yet.
    pub turn: usize,
    /// For each turn, the automata that read it.
    readers: Vec<Vec<usize>>,
    /// For each turn, its terms of the measure.
    terms: Vec<Vec<(i64, Expr)>>,
    /// What has been taken out of the costs to keep them above 0.
    base_cost: i128,
    /// Where the measure is a product, the cost of a choice is the place of its weight here. The first is 1.
    pub weights: IndexSet<BigUint, RandomState>,
    /// For each automaton, the states that it can be in.
    states: Vec<Vec<NodeId>>,
    /// The automata that have more than one.
    open: BTreeSet<usize>,
    /// Those that have begun and are not over.
    active: BTreeSet<usize>,
    schedules: Vec<Schedule<'a>>,
    lookahead: Lookahead,
}

impl<'a, 'd> Slicer<'a, 'd> {
    pub fn new(
        diagrams: &'a mut Diagrams<'d>,
        automata: &'a [Automaton],
        interchanges: Interchanges,
        control: &'a Control,
    ) -> Result<Self, Setback> {
        let (rules, order) = (diagrams.rules, diagrams.order);
        let mut readers = vec![Vec::new(); order.vars.len()];
        for (index, automaton) in automata.iter().enumerate() {
            automaton.turns.iter().for_each(|&turn| readers[turn as usize].push(index));
        }
        let mut terms = vec![Vec::new(); order.vars.len().max(1)];
        for (factor, term) in rules.measure.parts().filter(|part| rules.exprs.as_const(part.1).is_none()) {
            let turn = rules.exprs.sole_var(term).map_or(0, |var| order.turns[var.index()]);
            terms[turn as usize].push((factor, term));
        }
        let mut schedules = Vec::new();
        for rule in &rules.shapes {
            let schedule = Schedule::new(rules, order, rule).map_err(|it| it.blaming(rule.source))?;
            diagrams.spend(4 * schedule.size()).map_err(|it| it.blaming(rule.source))?;
            schedules.push(schedule);
        }
        let states = automata.iter().map(|automaton| vec![automaton.root]).collect();
        let (turn, base_cost, open, active, lookahead) = Default::default();
        Ok(Self {
            rules,
            order,
            diagrams,
            automata,
            interchanges,
            control,
            turn,
            readers,
            terms,
            base_cost,
            weights: IndexSet::from_iter([BigUint::from(1u8)]),
            states,
            open,
            active,
            schedules,
            lookahead,
        })
    }

    /// The stage, and the values of its choices.
    pub fn next_stage(&mut self, stride: Stride) -> Result<(Stage, Vec<u32>), Setback> {
        let first = self.turn;
        let (choices, touched) = self.choices(stride)?;
        if choices.is_empty() {
            return Ok(Default::default());
        }
        let mut stage = Stage { costs: self.costs(first, &choices), ..Stage::default() };
        let mut present = Vec::new();
        for index in self.open.iter().merge(touched.keys()).dedup().copied().collect_vec() {
            let size = self.states[index].len() as u32;
            let lane = match touched.get(&index) {
                Some(&offset) => self.advance(index, offset, &choices),
                None => Lane { before: size, after: size, table: None },
            };
            if lane.after > 1 {
                self.open.insert(index);
            } else {
                self.open.remove(&index);
            }
            if lane.before > 1 || lane.table.is_some() {
                stage.lanes.push(lane);
                present.push(index);
            }
        }
        let demanding = |&index: &usize| if self.automata[index].is_measure { &[][..] } else { &self.states[index] };
        let changed = present.iter().positions(|index| touched.contains_key(index)).collect_vec();
        let checks = || {
            let checks = self.lookahead.checks(self.diagrams, &present.iter().map(demanding).collect_vec(), &changed);
            (!checks.is_empty()).then_some(checks)
        };
        stage.checks = self.control.attempt(Technique::Lookahead, checks).unwrap_or_default();
        let seats = present.iter().map(|&index| self.automata[index].seat).collect_vec();
        let values = choices.iter().map(|choice| &choice.values[..]).collect_vec();
        let mut graphs = Vec::new();
        for (at, (schedule, rule)) in self.schedules.iter_mut().zip(&self.rules.shapes).enumerate() {
            let graph = schedule.next_stage(self.rules, first..self.turn, &values, &seats);
            if let Some(graph) = graph.map_err(|it| it.blaming(rule.source))? {
                stage.graphs.push(graph);
                graphs.push(at);
            }
        }
        self.diagrams.spend(present.len() + self.schedules.len() + graphs.len() * choices.len())?;
        if !self.interchanges.is_empty() {
            stage.exchanges = self.exchanges(&touched, &present, &graphs)?;
        }
        Ok((stage, values.concat()))
    }

    fn exchanges(&mut self, touched: &Touched, lanes: &[usize], graphs: &[usize]) -> Result<Vec<Exchange>, Setback> {
        let layer = self.turn as u32;
        self.active.extend(touched.keys());
        self.active.retain(|&index| self.automata[index].turns.last() >= Some(&layer));
        let view = LayerView { layer, states: &self.states, active: &self.active, lanes, graphs };
        self.interchanges.exchanges(&view, self.diagrams)
    }

    /// The bits that each automaton and each shape takes in the last layer.
    pub fn burdens(&self) -> Vec<(RuleNumber, f64)> {
        let lanes = self.open.iter().map(|&at| (self.automata[at].source, (self.states[at].len() as f64).log2()));
        let shapes = self.rules.shapes.iter().zip(&self.schedules);
        lanes.chain(shapes.map(|(rule, it)| (rule.source, it.bits()))).collect()
    }

    /// Takes the next step's variables.
    fn choices(&mut self, stride: Stride) -> Result<(Vec<StepChoice>, Touched), Setback> {
        let (first, anchors) = (self.turn, &self.order.anchors);
        let is_broken = |it: &Automaton| it.root == FALSE && !it.is_measure;
        let start = Vec::from_iter((first > 0 || !self.automata.iter().any(is_broken)).then(StepChoice::default));
        let single = self.take_anchor(first, (start, BTreeMap::new()))?;
        let second = self.turn;
        if stride == Stride::Fused && anchors.get(second).is_some_and(|next| next.0 == anchors[first].0) {
            let fused = self.take_anchor(first, single.clone())?;
            if self.turn > second && fused.0.len() <= MOST_FUSED_CHOICES {
                return Ok(fused);
            }
            self.turn = second;
        }
        Ok(single)
    }

    /// Adds the variables of the next anchor to the step that began at the turn `first`.
    fn take_anchor(
        &mut self,
        first: usize,
        (mut choices, mut touched): (Vec<StepChoice>, Touched),
    ) -> Result<(Vec<StepChoice>, Touched), Setback> {
        let anchor = self.order.anchors.get(self.turn);
        while !choices.is_empty() && anchor.is_some() && self.order.anchors.get(self.turn) == anchor {
            let values = &self.rules.values[self.order.vars[self.turn].index()];
            let (mut also_touched, mut fresh) = (touched.clone(), Vec::new());
            for &index in self.readers[self.turn].iter().filter(|&index| !touched.contains_key(index)) {
                also_touched.insert(index, choices[0].nodes.len() + fresh.len());
                fresh.extend(&self.states[index]);
            }
            if self.turn > first && choices.len() * values.len() as usize > 8 * MOST_CHOICES {
                break;
            }
            self.spend(choices.len() * values.len() as usize * (choices[0].nodes.len() + fresh.len() + 8))?;
            let options = choices.iter().flat_map(|choice| values.iter().enumerate().map(move |it| (choice, it)));
            let longer = options.filter_map(|(choice, option)| self.extend(choice, &fresh, &also_touched, option));
            let longer = longer.collect_vec();
            if self.turn > first && longer.len() > MOST_CHOICES {
                break;
            }
            (choices, touched) = (longer, also_touched);
            self.turn += 1;
        }
        Ok((choices, touched))
    }

    fn spend(&mut self, entries: usize) -> Result<(), Setback> {
        self.diagrams.spend(entries / 4).map_err(|setback| {
            let largest = self.readers[self.turn].iter().max_by_key(|&&index| self.states[index].len());
            setback.blaming(largest.and_then(|&index| self.automata[index].source))
        })
    }

    /// `None` if some automaton rejects the longer choice in all its states.
    fn extend(
        &self,
        choice: &StepChoice,
        fresh: &[NodeId],
        offsets: &BTreeMap<usize, usize>,
        (option, value): (usize, u32),
    ) -> Option<StepChoice> {
        let StepChoice { mut values, mut nodes } = choice.clone();
        nodes.extend_from_slice(fresh);
        for &index in &self.readers[self.turn] {
            let own = &mut nodes[offsets[&index]..][..self.states[index].len()];
            own.iter_mut().for_each(|node| *node = self.diagrams.after(*node, self.turn as u32, option));
            if own.iter().all(|&node| node == FALSE) && !self.automata[index].is_measure {
                return None;
            }
        }
        values.push(value);
        Some(StepChoice { values, nodes })
    }

    fn costs<'c>(&mut self, first: usize, choices: &'c [StepChoice]) -> Box<[u64]> {
        let Self { rules, terms, weights, .. } = self;
        let amounts = |choice: &'c StepChoice| {
            let terms = terms[first..].iter().zip(&choice.values);
            let terms = terms.flat_map(|(terms, &value)| terms.iter().map(move |&term| (term, value)));
            terms.map(|((factor, term), value)| i128::from(factor) * i128::from(rules.value_when(term, value)))
        };
        if rules.measure.factors.is_some() {
            let weight = |choice| amounts(choice).map(|amount| BigUint::from(amount.unsigned_abs())).product();
            return choices.iter().map(|choice| weights.insert_full(weight(choice)).0 as u64).collect();
        }
        let cost = |choice| rules.measure.sign * amounts(choice).sum::<i128>();
        let costs = choices.iter().map(cost).collect_vec();
        let least = costs.iter().copied().min().unwrap_or(0);
        self.base_cost += least;
        costs.into_iter().map(|cost| (cost - least) as u64).collect()
    }

    /// Numbers the automaton's new states in the order in which the choices reach them.
    fn advance(&mut self, index: usize, offset: usize, choices: &[StepChoice]) -> Lane {
        let before = self.states[index].len();
        let mut reached = IndexSet::<NodeId, RandomState>::default();
        let number = |&node: &NodeId| match node {
            FALSE if !self.automata[index].is_measure => DEAD,
            _ => reached.insert_full(node).0 as u32,
        };
        let table: Box<[u32]> =
            choices.iter().flat_map(|choice| &choice.nodes[offset..][..before]).map(number).collect();
        let is_idle = table.chunks(before).all(|row| row.iter().copied().eq(0..before as u32));
        self.states[index] = reached.into_iter().collect();
        Lane { before: before as u32, after: self.states[index].len() as u32, table: (!is_idle).then_some(table) }
    }

    pub fn measures(&self) -> Vec<i128> {
        let rests = self.states[self.automata.len() - 1].iter().filter_map(|&leaf| self.diagrams.number(leaf));
        rests.map(|rest| self.base_cost + self.rules.measure.sign * i128::from(rest)).collect()
    }
}
