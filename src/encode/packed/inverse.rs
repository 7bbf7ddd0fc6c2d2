//! Whether a puzzle can be played backwards from its goal, with its own moves.

use ahash::AHashSet;
use itertools::Itertools;

use super::Packed;
use super::condition::{Condition, Test};
use super::layout::FieldId;
use super::rule::{MoveRule, Renaming, Write};

const MOST_CASES: usize = 16;

struct TooManyCases;

impl Packed<'_> {
    /// The only state in which the goal holds, if it names one and every move has an inverse among the moves.
    pub fn reversible_goal(&self) -> Option<Vec<u64>> {
        let mut goal = vec![0; self.words()];
        for (id, field) in self.layout.fields.iter().enumerate() {
            field.set(&mut goal, self.goal.value_of(id)?);
        }
        let mut player = self.player();
        if !self.rules.iter().all(MoveRule::is_plain_without_clauses)
            || self.dynamics.goals.asks_if_stuck()
            || !player.is_goal(&goal)
            || !player.keeps_rules(&goal)
        {
            return None;
        }
        let cases: Vec<_> = self.rules.iter().map(|rule| self.cases(rule)).flatten_ok().try_collect().ok()?;
        let known: AHashSet<_> = cases.iter().map(|rule| (&rule.guard.tests, &rule.writes)).collect();
        let has_inverse =
            |rule| self.inverse(rule).is_some_and(|(guard, writes)| known.contains(&(&guard.tests, &writes)));
        cases.iter().all(has_inverse).then_some(goal)
    }

    /// The rule for each value that it may overwrite, so that each case has one inverse.
    fn cases(&self, rule: &MoveRule) -> Result<Vec<MoveRule>, TooManyCases> {
        let is_read = |field: FieldId| {
            rule.writes.iter().any(|&(to, write)| match write {
                Write::Copy(from) | Write::Turn(from, _) => from == field,
                write => write == Write::Flip && to == field,
            })
        };
        let mut cases = vec![rule.clone()];
        for &(field, _) in
            rule.writes.iter().filter(|write| !is_read(write.0) && rule.guard.value_of(write.0).is_none())
        {
            let is_allowed = |value: &u32| rule.guard.allowed(field).is_none_or(|values| values.contains(*value));
            let values = (0..self.layout.fields[field].size).filter(is_allowed);
            let pinned = cases.iter().cartesian_product(values).map(|(case, value)| {
                let mut case = case.clone();
                case.guard.require(Test::is(field, value));
                case
            });
            cases = Some(pinned.take(MOST_CASES + 1).collect_vec())
                .filter(|all| all.len() <= MOST_CASES)
                .ok_or(TooManyCases)?;
        }
        Ok(cases)
    }

    /// What holds after the rule, and the writes that undo it.
    fn inverse(&self, rule: &MoveRule) -> Option<(Condition, Vec<(usize, Write)>)> {
        let kept = rule.guard.tests.iter().filter(|test| rule.write_to(test.field).is_none());
        let (mut after, mut writes) =
            (Condition { tests: kept.cloned().collect(), ..Condition::default() }, Vec::new());
        for &(field, write) in &rule.writes {
            let (source, renaming, back) = match write {
                Write::Const(value) => {
                    after.require(Test::is(field, value));
                    continue;
                }
                Write::Copy(source) => (source, None, Write::Copy(field)),
                Write::Flip => (field, Some(Renaming::FLIP), Write::Flip),
                Write::Turn(source, renaming) => {
                    (source, Some(renaming), Write::Turn(field, renaming.inverse(self.layout.fields[field].size)))
                }
                Write::Computed(_) => return None,
            };
            (self.layout.fields[source].size == self.layout.fields[field].size).then_some(())?;
            if let Some(values) = rule.guard.allowed(source) {
                let values = values.iter().map(|value| renaming.map_or(value, |renaming| renaming.of(value)));
                after.require(Test { field, values: values.collect() });
            }
            writes.push((source, back));
        }
        for &(field, _) in &rule.writes {
            if writes.iter().all(|write| write.0 != field) {
                writes.push((field, Write::Const(rule.guard.value_of(field)?)));
            }
        }
        writes.sort_unstable();
        writes.iter().map(|write| write.0).eq(rule.writes.iter().map(|write| write.0)).then_some((after, writes))
    }
}
