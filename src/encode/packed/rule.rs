//! Operators restated over fields.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::condition::{Condition, Restater, Test};
use super::layout::{FieldId, Home};
use crate::control::Control;
use crate::model::{Dynamics, Expr, Model, Node, OperatorId, Pos, Reads, ValueSet};
use crate::technique::Technique;

/// Operators are much alike, so after this many would not split the rest are not tried.
const MOST_FAILURES: usize = 4;

/// An operator that may be playable, or one of the cases that it was split into.
#[derive(Clone, Debug)]
pub struct MoveRule {
    pub id: OperatorId,
    pub guard: Condition,
    /// In order of field.
    pub writes: Vec<(FieldId, Write)>,
    /// `None` if it depends on the state, or is negative.
    pub cost: Option<u64>,
    /// The least that it can cost.
    pub least_cost: u64,
    /// Whether it runs a `while`, which can fail where the guard holds.
    pub loops: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Write {
    Const(u32),
    Copy(FieldId),
    /// The other of two values.
    Flip,
    /// A field of the same size, with its values renamed.
    Turn(FieldId, Renaming),
    Computed(Expr),
}

/// A permutation of a few values, in four bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Renaming(u64);

impl Renaming {
    pub const MOST_VALUES: u32 = 16;
    pub const IDENTITY: Self = Self(0xfedc_ba98_7654_3210);
    pub const FLIP: Self = Self(0x01);

    fn new(table: &[i64]) -> Option<Self> {
        let is_permutation =
            table.len() <= Self::MOST_VALUES as usize && (0..table.len() as i64).all(|value| table.contains(&value));
        is_permutation.then(|| Self(table.iter().rfold(0, |all, &value| all << 4 | value as u64)))
    }

    pub fn inverse(self, size: u32) -> Self {
        Self((0..size).map(|value| u64::from(value) << (4 * self.of(value))).sum())
    }

    #[inline]
    pub fn of(self, value: u32) -> u32 {
        (self.0 >> (4 * value)) as u32 & 15
    }
}

impl MoveRule {
    pub fn write_to(&self, field: FieldId) -> Option<Write> {
        self.writes.binary_search_by_key(&field, |write| write.0).ok().map(|at| self.writes[at].1)
    }

    /// Whether tests, constants, copies and turns say all there is to say of it.
    pub fn is_plain(&self) -> bool {
        let is_computed = |(_, write): &(FieldId, Write)| matches!(write, Write::Computed(_));
        self.guard.rest.is_empty() && self.cost.is_some() && !self.loops && !self.writes.iter().any(is_computed)
    }

    /// Whether it is plain, and its guard has no clause either.
    pub fn is_plain_without_clauses(&self) -> bool {
        self.is_plain() && self.guard.is_only_tests()
    }
}

/// Limits on splitting, so that it never delays a search by much: the cases tried for one operator and for all, and
/// the size of the expressions.
const CASES_OF_ONE: usize = 700;
const CASES_IN_ALL: usize = 50_000;
const LARGEST_SPLIT: usize = 400;
/// A field that is copied is split on too if the guard leaves it at most this many values.
const FEW_VALUES: u32 = 8;

/// A value of a `Position` field.
type PieceSpot = (FieldId, u32);

pub struct RuleMaker<'a> {
    model: &'a Model,
    dynamics: &'a Dynamics,
    control: &'a Control,
    /// For each cell with a `Covered` field, the ways to cover it.
    coverers: BTreeMap<Pos, Vec<PieceSpot>>,
    /// How many more cases may be tried in splitting operators.
    budget: usize,
}

impl<'a> RuleMaker<'a> {
    pub fn new(model: &'a Model, dynamics: &'a Dynamics, restater: &Restater, control: &'a Control) -> Self {
        let layout = restater.layout;
        let mut coverers = BTreeMap::<Pos, Vec<PieceSpot>>::new();
        for field in layout.positions().filter(|_| !layout.covered.is_empty()) {
            for value in 0..layout.fields[field].size {
                for &cell in layout.cells(model, field, value) {
                    coverers.entry(cell).or_default().push((field, value));
                }
            }
        }
        let splits = !layout.is_tiny(control) && control.allows(Technique::CaseSplitting);
        Self { model, dynamics, control, coverers, budget: if splits { CASES_IN_ALL } else { 0 } }
    }

    /// Plain rules for the cases of an operator, if a few cover it; else one that computes. No two hold at once.
    pub fn rules(&mut self, restater: &mut Restater, id: OperatorId) -> Vec<MoveRule> {
        let Some(rule) = self.rule(restater, id) else { return Vec::new() };
        if !rule.is_plain() && !rule.loops && self.budget >= CASES_OF_ONE {
            let (mut cases, mut left) = (Vec::new(), CASES_OF_ONE);
            let is_split = self.split(restater, rule.clone(), &mut left, &mut cases).is_some();

            self.budget =
                self.budget.saturating_sub(if is_split { CASES_OF_ONE - left } else { CASES_IN_ALL / MOST_FAILURES });
            if is_split {
                self.control.record(Technique::CaseSplitting);
                return cases;
            }
        }
        vec![rule]
    }

    /// `None` if it takes more cases than are `left`.
    fn split(
        &self,
        restater: &mut Restater,
        rule: MoveRule,
        left: &mut usize,
        cases: &mut Vec<MoveRule>,
    ) -> Option<()> {
        let field =
            if rule.is_plain() { narrow_source(restater, &rule) } else { Some(self.most_read(restater, &rule)?) };
        let Some(field) = field else {
            cases.push(rule);
            return Some(());
        };
        let values = rule.guard.allowed(field).cloned();
        let values = values.unwrap_or(ValueSet::range(0..restater.layout.fields[field].size));
        *left = left.checked_sub(values.len() as usize)?;
        values.iter().try_for_each(|value| {
            restater.assuming(field, value, |restater| {
                self.rule(restater, rule.id).map_or(Some(()), |case| self.split(restater, case, left, cases))
            })
        })
    }

    /// The field that is most read by what is not plain.
    fn most_read(&self, restater: &mut Restater, rule: &MoveRule) -> Option<FieldId> {
        let computed = rule.writes.iter().filter_map(|&(_, write)| match write {
            Write::Computed(value) => Some(value),
            _ => None,
        });
        let roots = rule.guard.rest.iter().copied().chain(computed).chain([self.dynamics.operator(rule.id).cost]);
        let mut readers = BTreeMap::<FieldId, usize>::new();
        for expr in Some(restater.exprs.reachable(roots)).filter(|nodes| nodes.len() <= LARGEST_SPLIT)? {
            if restater.reads(expr) == Reads::Many || restater.exprs.sole_var(expr).is_some() {
                let mut count = |expr| match restater.reads(expr) {
                    Reads::One(field) => *readers.entry(field).or_default() += 1,
                    Reads::Nothing | Reads::Many => {}
                };
                count(expr);
                self.model.exprs[expr].for_each_operand(count);
            }
        }
        let is_pinned = |field: FieldId| rule.guard.value_of(field).is_some();
        readers.into_iter().max_by_key(|&(field, readers)| (is_pinned(field), readers)).map(|(field, _)| field)
    }

    fn rule(&self, restater: &mut Restater, id: OperatorId) -> Option<MoveRule> {
        if !restater.layout.live[id.0 as usize] {
            return None;
        }
        let operator = self.dynamics.operator(id);
        let guard = self.guard(restater, operator.guard);
        if guard.is_impossible() {
            return None;
        }
        let cost = restater.constant(operator.cost).and_then(|cost| u64::try_from(cost).ok());
        let least_cost = cost.unwrap_or(self.model.exprs.bounds(operator.cost).min.max(0) as u64);
        let writes = self.writes(restater, id, &guard);
        Some(MoveRule { id, guard, writes, cost, least_cost, loops: !operator.body.loops.is_empty() })
    }

    /// Says "this cell is not covered" in place of the many "this piece is not there" that come to it.
    fn guard(&self, restater: &mut Restater, guard: Expr) -> Condition {
        let (exprs, layout) = (restater.exprs, restater.layout);
        let cells = |(field, value): PieceSpot| layout.cells(self.model, field, value);
        let mut present = SmallVec::<[PieceSpot; 4]>::new();
        let mut absent = SmallVec::<[(PieceSpot, Expr); 32]>::new();
        let mut others = SmallVec::<[Expr; 16]>::new();
        for &part in exprs.parts(&guard) {
            if let Node::In(var, values) = &exprs[part]
                && let Home::Position(field, value) = layout.homes[var.index()]
            {
                if !values.contains(1) {
                    absent.push(((field, value), part));
                    continue;
                }
                present.push((field, value));
            }
            others.push(part);
        }
        absent.sort_unstable();
        let is_ruled_out = |spot: PieceSpot| {
            let displaces =
                |&own: &(usize, u32)| own.0 == spot.0 || cells(own).iter().any(|at| cells(spot).contains(at));
            absent.binary_search_by_key(&spot, |entry| entry.0).is_ok()
                || !present.contains(&spot) && present.iter().any(displaces)
        };
        let mut free: SmallVec<[Pos; 32]> = absent.iter().flat_map(|entry| cells(entry.0)).copied().collect();
        free.sort_unstable();
        free.dedup();
        free.retain(|cell| self.coverers.get(cell).is_some_and(|spots| spots.iter().all(|&spot| is_ruled_out(spot))));
        let unsaid = absent.iter().filter(|entry| !cells(entry.0).iter().any(|cell| free.contains(cell)));
        let mut condition = restater.condition(others.into_iter().chain(unsaid.map(|entry| entry.1)));
        free.iter().for_each(|cell| condition.require(Test::is(layout.covered[cell], 0)));
        condition
    }

    fn writes(&self, restater: &mut Restater, id: OperatorId, guard: &Condition) -> Vec<(FieldId, Write)> {
        let layout = restater.layout;
        let mut writes = Vec::new();
        let mut moved = BTreeMap::<FieldId, u32>::new();
        for store in &self.dynamics.operator(id).body.stores {
            match layout.homes[store.var.index()] {
                Home::Own(field) => writes.push((field, write(restater, field, store.value))),
                Home::Position(field, value) if store.value == Expr::TRUE => drop(moved.insert(field, value)),
                Home::Position(field, value) if guard.value_of(field) == Some(value) => {
                    moved.entry(field).or_insert(layout.fields[field].size - 1);
                }
                Home::Position(..) | Home::Fixed(_) => {}
            }
        }
        // Alone, such a write is better split into cases.
        if writes.iter().any(|write| matches!(write.1, Write::Copy(_))) && self.control.allows(Technique::TurnedTokens)
        {
            for (field, write) in &mut writes {
                *write = turn(restater, *field, *write)
                    .inspect(|_| self.control.record(Technique::TurnedTokens))
                    .unwrap_or(*write);
            }
        }
        let left = moved.keys().filter_map(|&field| Some((field, guard.value_of(field)?, 0)));
        let taken = moved.iter().map(|(&field, &value)| (field, value, 1));
        let mut covered = BTreeMap::<FieldId, u32>::new();
        for (field, value, bit) in left.chain(taken) {
            let cells = layout.cells(self.model, field, value);
            covered.extend(cells.iter().filter_map(|cell| Some((*layout.covered.get(cell)?, bit))));
        }
        writes.extend(moved.into_iter().chain(covered).map(|(field, value)| (field, Write::Const(value))));
        writes.sort_unstable();
        writes
    }
}

/// A field that the rule copies from a few possible values. The analyses see more in a constant for each.
fn narrow_source(restater: &Restater, rule: &MoveRule) -> Option<FieldId> {
    rule.writes.iter().find_map(|&(_, write)| {
        let Write::Copy(source) = write else { return None };
        let few = FEW_VALUES.min(restater.layout.fields[source].size / 2);
        (rule.guard.allowed(source)?.len() <= few).then_some(source)
    })
}

fn turn(restater: &mut Restater, field: FieldId, write: Write) -> Option<Write> {
    let Write::Computed(value) = write else { return None };
    let (source, table) = restater.tabulated(value)?;
    let is_alike = table.len() == restater.layout.fields[field].size as usize;
    Renaming::new(&table).filter(|_| is_alike).map(|renaming| Write::Turn(source, renaming))
}

fn write(restater: &mut Restater, field: FieldId, value: Expr) -> Write {
    let layout = restater.layout;
    if let Some(constant) = restater.constant(value) {
        // One outside the domain belongs to a move that is never legal.
        return Write::Const(constant.clamp(0, i64::from(layout.fields[field].size) - 1) as u32);
    }
    let (source, is_negated) = match &restater.exprs[value] {
        Node::Var(var) => (var, false),
        Node::In(var, values) if restater.exprs.domain_size(*var) == 2 => (var, values.contains(0)),
        _ => return Write::Computed(value),
    };
    match restater.home(*source) {
        Some(Home::Own(source)) if is_negated && source == field => Write::Flip,
        Some(Home::Own(source)) if !is_negated && layout.fields[source].size <= layout.fields[field].size => {
            Write::Copy(source)
        }
        _ => Write::Computed(value),
    }
}
