//! Goal counting: how far a count of Booleans is from what the goal needs. Dividing by the fastest rate at which a move
//! changes it makes that admissible.

use itertools::Itertools;

use crate::analysis::BoundedSum;
use crate::encode::packed::{Cube, FieldId, MoveRule, Packed, Restater, Write};
use crate::model::Expr;

/// How many of some Booleans differ from a cube, which a goal has between `least` and `most`.
pub struct GoalCount {
    cube: Cube,
    least: u32,
    most: u32,
    /// The best price of lowering the count and of raising it, as a cost and a change; `None` if no move does.
    rates: [Option<(u64, u32)>; 2],
}

impl GoalCount {
    /// For the goal's own Booleans, for each class or family that the goal fixes whole, and for each count in the goal.
    pub fn find(packed: &Packed) -> Vec<GoalCount> {
        let Packed { model, layout, goal, .. } = packed;
        let wanted = |field: FieldId| goal.value_of(field).filter(|_| layout.fields[field].size == 2);
        let own = goal.tests.iter().filter_map(|test| Some((test.field, wanted(test.field)?)));
        let mut goal_counts = vec![GoalCount::new(packed, own.collect(), 0, 0)];

        let classes = model.pieces.iter().map(|class| class.placements.iter().map(|own| own.var).collect_vec());
        for vars in classes.chain(model.families.iter().map(|family| family.vars().collect())) {
            let fields = layout.own_fields(vars.into_iter());
            if let Some(ones) = fields.iter().map(|&field| wanted(field)).sum::<Option<u32>>() {
                goal_counts.push(GoalCount::new(packed, fields.iter().map(|&field| (field, 0)).collect(), ones, ones));
            }
        }
        if !goal.rest.is_empty() {
            let mut restater = Restater::new(&model.exprs, layout);
            goal_counts.extend(goal.rest.iter().filter_map(|&truth| GoalCount::of_count(packed, &mut restater, truth)));
        }
        goal_counts.retain(|goal_count| {
            !goal_count.cube.0.is_empty() && (goal_count.rates != [None; 2] || goal_count.of(&packed.start).is_none())
        });
        goal_counts
    }

    fn of_count(packed: &Packed, restater: &mut Restater, truth: Expr) -> Option<GoalCount> {
        let sum = BoundedSum::of(&packed.model.exprs, truth)?;
        let (mut bits, mut constant) = (Vec::new(), 0);
        for &(factor, term) in sum.terms {
            match (restater.constant(term), restater.tabulated(term)) {
                (Some(value), _) => constant += factor * value,
                (_, Some((field, table))) if factor == 1 && *table == [0, 1] => bits.push((field, 0)),
                (_, Some((field, table))) if factor == 1 && *table == [1, 0] => bits.push((field, 1)),
                _ => return None,
            }
        }
        let bound = |bound: i64| bound.saturating_sub(constant).clamp(0, u32::MAX.into()) as u32;
        bits.sort_unstable();
        bits.iter().map(|bit| bit.0).all_unique().then(|| GoalCount::new(packed, bits, bound(sum.min), bound(sum.max)))
    }

    /// `bits` are in order of field.
    fn new(packed: &Packed, bits: Vec<(FieldId, u32)>, least: u32, most: u32) -> Self {
        let mut goal_count = GoalCount { cube: Cube::default(), least, most, rates: [None; 2] };
        bits.iter().for_each(|&(field, value)| goal_count.cube.add(packed.layout.fields[field], value));
        for rule in packed.rules.iter().filter(|_| !bits.is_empty()) {
            let mut changes = [0_i64; 2];
            for &(field, write) in &rule.writes {
                let Ok(at) = bits.binary_search_by_key(&field, |bit| bit.0) else { continue };
                let differs = |value: Option<u32>| value.map(|value| i64::from(value != bits[at].1));
                let (before, after) = (differs(rule.guard.value_of(field)), differs(written(rule, field, write)));
                changes[0] += before.unwrap_or(1) - after.unwrap_or(0);
                changes[1] += after.unwrap_or(1) - before.unwrap_or(0);
            }
            for (rate, change) in goal_count.rates.iter_mut().zip(changes).filter(|&(_, change)| change > 0) {
                let is_better = |(cost, by): (u64, u32)| {
                    i128::from(rule.least_cost) * i128::from(by) < i128::from(cost) * i128::from(change)
                };
                if rate.is_none_or(is_better) {
                    *rate = Some((rule.least_cost, change as u32));
                }
            }
        }
        goal_count
    }

    /// `None` if the count is wrong and no move changes it the right way.
    #[inline]
    pub fn of(&self, state: &[u64]) -> Option<u64> {
        let count = self.cube.distance(state);
        let (gap, rate) = match count {
            _ if count > self.most => (count - self.most, self.rates[0]),
            _ if count < self.least => (self.least - count, self.rates[1]),
            _ => return Some(0),
        };
        rate.map(|(cost, change)| cost.saturating_mul(gap.into()).div_ceil(change.into()))
    }
}

/// The value that a rule gives to a Boolean, if that is the same whenever it is played.
pub fn written(rule: &MoveRule, field: FieldId, write: Write) -> Option<u32> {
    match write {
        Write::Const(value) => Some(value),
        Write::Copy(source) => rule.guard.value_of(source),
        Write::Flip => rule.guard.value_of(field).map(|value| 1 - value),
        Write::Turn(..) | Write::Computed(_) => None,
    }
}
