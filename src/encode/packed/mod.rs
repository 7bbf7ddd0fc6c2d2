//! Move puzzles as states of a few machine words, and moves as operations on them.

mod canonical;
mod condition;
mod describe;
mod floor;
mod goal;
mod interchange;
mod inverse;
mod layout;
mod masks;
mod player;
mod reader;
mod rule;
mod successor_generator;
mod symmetry;

use std::ops::Range;

pub use canonical::{Canonicalizer, Preserved};
pub use condition::{Condition, Restater, Test};
pub use floor::{Floor, Place, Region};
use goal::Narrower;
pub use interchange::Relied;
pub use layout::{Field, FieldId, Home, Meaning, PackedLayout};
use masks::Bits;
pub use masks::{Check, Cube, Effect, MaskClause};
pub use player::{Player, Step, Successors, copy};
use reader::Shortcuts;
pub use rule::{MoveRule, Renaming, RuleMaker, Write};
pub use successor_generator::SuccessorGenerator;

use crate::control::{Control, Stop};
use crate::model::{Constraint, Dynamics, Expr, Model, OperatorId, State};
use crate::technique::Technique;

/// A move puzzle, compiled to operations on packed states. A state is a slice of `words()` words.
pub struct Packed<'a> {
    pub model: &'a Model,
    pub dynamics: &'a Dynamics,
    pub control: &'a Control,
    pub layout: PackedLayout,
    pub start: Vec<u64>,

    // The puzzle over fields, for the analyses.
    pub rules: Vec<MoveRule>,
    /// Of any rule.
    pub least_cost: u64,
    /// If the goal asks whether play is stuck, this may also hold elsewhere.
    pub goal: Condition,
    /// The goal again, as conditions of which one must hold.
    pub goal_cases: Vec<Condition>,
    pub invariant: Condition,

    // The same over words, for the player.
    actions: Vec<Action>,
    /// The same again, if a state is one word and the successor generator and one patch do all of every action.
    patches: Option<Vec<(Step, Bits)>>,
    /// Where the actions of each operator begin, and last where they all end.
    first_actions: Vec<usize>,
    groups: Vec<ActionGroup>,
    /// For each group, the word of `common` that asks the most. Side by side, many are tested quickly.
    group_gates: Vec<Bits>,
    generator: SuccessorGenerator,
    shortcuts: Shortcuts,
    pub has_rules: bool,
    rules_check: Check,
    goal_check: Check,
    /// The goal where a move is legal and where none is, if they differ.
    ending_checks: Option<[Check; 2]>,
    /// The goal's cube again, as Booleans and larger fields, so that misses can be counted.
    goal_bits: Cube,
    goal_values: Vec<(Field, u32)>,
}

/// A `MoveRule` over words.
struct Action {
    id: OperatorId,
    /// Whether masks do all of it, at a fixed `cost`.
    is_plain: bool,
    /// Whether the successor generator offers it only where its clauses hold.
    is_sifted: bool,
    cost: u64,
    guard: Check,
    effect: Effect,
}

impl Action {
    /// Whether its masks hold in a state for which the successor generator has offered it.
    #[inline]
    fn suits(&self, state: &[u64]) -> bool {
        self.is_sifted || self.guard.clauses_hold(state)
    }
}

#[derive(Clone, Default)]
struct ActionGroup {
    /// What all its actions need.
    common: Cube,
    actions: Range<usize>,
}

impl ActionGroup {
    fn gate(&self) -> Bits {
        self.common.0.iter().copied().max_by_key(|bits| bits.mask.count_ones()).unwrap_or_default()
    }

    fn add(&mut self, action: usize, cube: &Cube) {
        let is_first = self.actions.is_empty();
        self.common = if is_first { cube.clone() } else { self.common.common(cube) };
        self.actions = if is_first { action } else { self.actions.start }..action + 1;
    }
}

impl<'a> Packed<'a> {
    pub fn new(model: &'a Model, dynamics: &'a Dynamics, control: &'a Control) -> Result<Self, Stop> {
        control.room_for((dynamics.operators.len() * 2 * (size_of::<MoveRule>() + size_of::<Action>())) as u64)?;
        let layout = PackedLayout::new(model, dynamics, control);
        let mut restater = Restater::new(&model.exprs, &layout);
        let mut maker = RuleMaker::new(model, dynamics, &restater, control);
        let goal = restater.condition(dynamics.goals.either.iter().map(|goal| goal.holds));
        let invariant = restater.condition(model.constraints.iter().map(|rule| rule.holds));

        let measures = model.strategy.heuristic.iter().chain(&model.strategy.fitness).chain(model.query.measure());
        let mut computed: Vec<Expr> = measures.flat_map(|measure| [measure.value, measure.defined]).collect();
        computed.extend(goal.rest.iter().chain(&invariant.rest));
        let (mut rules, mut actions) = (Vec::new(), Vec::new());
        let mut first_actions = vec![0];
        let mut groups =
            vec![ActionGroup::default(); dynamics.operators.last().map_or(0, |last| last.group as usize + 1)];
        for id in dynamics.operator_ids() {
            control.check()?;
            let operator = dynamics.operator(id);
            for rule in maker.rules(&mut restater, id) {
                let (guard, effect) = (Check::new(&layout, &rule.guard), Effect::new(&layout, &rule.writes));
                if !rule.is_plain() {
                    computed.extend(guard.rest.iter().chain([&operator.cost]));
                    operator.body.gather_exprs(&mut computed);
                }
                groups[operator.group as usize].add(actions.len(), &guard.cube);
                let (is_plain, cost) = (rule.is_plain(), rule.least_cost);
                actions.push(Action { id, is_plain, is_sifted: false, cost, guard, effect });
                rules.push(rule);
            }
            first_actions.push(actions.len());
        }

        let (mut goal_bits, mut goal_values) = (Cube::default(), Vec::new());
        for test in &goal.tests {
            match (layout.fields[test.field], test.values.only()) {
                (field, Some(value)) if field.mask == 1 => goal_bits.add(field, value),
                (field, Some(value)) => goal_values.push((field, value)),
                (_, None) => {}
            }
        }
        let goal_check = Check::new(&layout, &goal);
        let endings = dynamics.goals.asks_if_stuck().then_some([&dynamics.goals.in_play, &dynamics.goals.when_stuck]);
        let mut check =
            |goals: &Vec<Constraint>| Check::new(&layout, &restater.condition(goals.iter().map(|it| it.holds)));
        let ending_checks = endings.map(|endings| endings.map(&mut check));
        let mut narrower = Narrower::new(&mut restater, control);
        let goal = narrower.narrow(goal)?;
        let goal_cases = narrower.cases(&goal)?.unwrap_or_else(|| vec![goal.clone()]);
        let guards: Vec<_> = rules.iter().map(|rule| &rule.guard).collect();
        let generator = SuccessorGenerator::new(&layout, &guards, control);
        actions.iter_mut().zip(&generator.is_exact).for_each(|(action, &is_exact)| action.is_sifted = is_exact);
        let has_rules = invariant != Condition::default();
        let patch = |action: &Action| {
            let is_simple = layout.words == 1 && action.is_plain && action.is_sifted && !has_rules;
            Some((Step { operator: action.id, cost: action.cost }, action.effect.sole_patch().filter(|_| is_simple)?))
        };
        let shortcuts = control.attempt(Technique::GatheredSums, || Shortcuts::new(&mut restater, computed));
        Ok(Self {
            start: layout.pack(model, &dynamics.start),
            generator,
            shortcuts: shortcuts.unwrap_or_default(),
            has_rules,
            patches: actions.iter().map(patch).collect(),
            rules_check: Check::new(&layout, &invariant),
            least_cost: rules.iter().map(|rule| rule.least_cost).min().unwrap_or(0),
            goal_check,
            ending_checks,
            model,
            dynamics,
            control,
            layout,
            rules,
            goal,
            goal_cases,
            invariant,
            actions,
            first_actions,
            group_gates: groups.iter().map(ActionGroup::gate).collect(),
            groups,
            goal_bits,
            goal_values,
        })
    }

    pub fn words(&self) -> usize {
        self.layout.words
    }

    pub fn bits(&self) -> u32 {
        self.layout.bits()
    }

    pub fn player(&self) -> Player<'_> {
        Player::new(self)
    }

    pub fn unpack(&self, state: &[u64]) -> State {
        self.layout.unpack(state)
    }

    /// The cost of every move, if they all have the same.
    pub fn uniform_cost(&self) -> Option<u64> {
        let first = self.rules.first().map_or(Some(1), |rule| rule.cost)?;
        self.rules.iter().all(|rule| rule.cost == Some(first)).then_some(first)
    }

    /// Whether every move changes how many Booleans are true by the same number, not 0, as a jump over a peg does.
    /// All ways to a state are then equally long.
    pub fn is_graded(&self) -> bool {
        let change = |rule: &MoveRule| {
            let booleans = rule.writes.iter().filter(|write| self.layout.fields[write.0].size == 2);
            let changes = booleans.map(|&(field, write)| match (rule.guard.value_of(field), write) {
                (Some(before), Write::Const(after)) => Some(i64::from(after) - i64::from(before)),
                _ => None,
            });
            changes.sum::<Option<i64>>()
        };
        let first = self.rules.first().and_then(change).filter(|&change| change != 0);
        first.is_some() && self.rules.iter().all(|rule| change(rule) == first)
    }
}
