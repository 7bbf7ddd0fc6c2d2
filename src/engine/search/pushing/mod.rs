//! Puzzles in which a walker moves identical crates to as many homes, as in Sokoban. They are known by their rules.
//!
//! A `Yard` is such a puzzle, and `trips` finds where one crate can go in it. `deadlocks` and `forced` prune any search,
//! and `feature_space` finds some solution, led by the `plan`.

mod deadlocks;
mod feature_space;
mod forced;
mod plan;
mod trips;
mod yard;

use ahash::AHashMap;
pub use deadlocks::DeadlockScratch;
use deadlocks::Deadlocks;
pub use feature_space::FeatureSpace;
pub use forced::ForcedScratch;
use itertools::Itertools;
use yard::{Place, Push, Yard};

use crate::control::Control;
use crate::encode::packed::{Field, FieldId, Floor, MoveRule, Packed, Step, Write};
use crate::technique::Technique;

/// The plan has a table of every two places.
const MOST_PLACES: usize = 1024;

pub struct Pushing {
    deadlocks: Deadlocks,
    walker: Field,
    /// The Booleans that say where the crates are.
    slots: Vec<(Field, Place)>,
    steps: AHashMap<Push, Step>,
    only_shoves: bool,
}

impl Pushing {
    /// `None` unless the crates and the walker are all that there is to the puzzle.
    pub fn of(packed: &Packed, floor: &Floor) -> Option<Self> {
        let Packed { layout, goal, rules, start, .. } = packed;
        let mut places = vec![None; layout.fields.len()];
        for (place, entrance) in (0..).zip(&floor.entrances) {
            match &entrance[..] {
                [] => {}
                [test] if test.values.only() == Some(0) && places[test.field].is_none() => {
                    places[test.field] = Some(place)
                }
                _ => return None,
            }
        }
        let (mut neighbours, mut slots) = (floor.neighbours.clone(), Vec::new());
        for (id, &field) in layout.fields.iter().enumerate().filter(|&(id, _)| id != floor.walker) {
            (field.size == 2 && neighbours.len() < MOST_PLACES).then_some(())?;
            let place = places[id].get_or_insert_with(|| {
                neighbours.push(Default::default());
                neighbours.len() as Place - 1
            });
            slots.push((field, *place));
        }
        let mut steps = AHashMap::<Push, Step>::new();
        for rule in floor.others.iter().flatten().map(|&(number, _)| &rules[number]) {
            let step = Step { operator: rule.id, cost: rule.least_cost };
            let known = steps.entry(push_of(rule, floor.walker, &places)?).or_insert(step);
            *known = std::cmp::min_by_key(*known, step, |step| step.cost);
        }

        let wanted = |value| {
            (0..places.len())
                .filter(move |&id| goal.value_of(id) == Some(value))
                .filter_map(|id| places[id])
                .collect_vec()
        };
        let crates = slots.iter().filter(|slot| slot.0.get(start) == 1).map(|slot| slot.1).collect_vec();
        let (mut homes, barred) = (wanted(1), wanted(0));
        if homes.len() < crates.len() && slots.len() - barred.len() == crates.len() {
            homes = slots.iter().map(|slot| slot.1).filter(|place| !barred.contains(place)).collect();
        }
        let is_plain = goal.is_only_tests() && !floor.is_in_goal && !crates.contains(&floor.place(start));
        (is_plain && homes.len() == crates.len() && !homes.is_empty()).then_some(())?;
        let yard = Yard::new(neighbours, steps.keys().copied().collect(), crates, homes);
        Some(Self {
            only_shoves: yard.only_shoves(),
            deadlocks: Deadlocks::new(yard),
            walker: layout.fields[floor.walker],
            slots,
            steps,
        })
    }

    fn crates(&self, state: &[u64]) -> smallvec::SmallVec<[Place; 32]> {
        self.slots.iter().filter(|slot| slot.0.get(state) == 1).map(|slot| slot.1).collect()
    }

    /// The only moves that need to be tried, if they are not all.
    pub fn forced(
        &self,
        state: &[u64],
        scratch: &mut ForcedScratch,
        control: &Control,
    ) -> Option<impl Iterator<Item = Step>> {
        let walker = self.only_shoves.then(|| self.walker.get(state) as Place)?;
        let find = || forced::pushes(&self.deadlocks, &self.crates(state), walker, scratch);
        Some(control.attempt(Technique::ForcedPushes, find)?.into_iter().map(|push| self.steps[&push]))
    }

    pub fn is_frozen(&self, state: &[u64], scratch: &mut DeadlockScratch, control: &Control) -> bool {
        control
            .attempt(Technique::FrozenCrates, || {
                self.deadlocks.has_frozen_stray(&self.crates(state), scratch).then_some(())
            })
            .is_some()
    }

    pub fn is_shut_in(&self, state: &[u64], scratch: &mut DeadlockScratch, control: &Control) -> bool {
        let walker = self.walker.get(state) as Place;
        control
            .attempt(Technique::Corrals, || {
                self.deadlocks.has_dead_corral(&self.crates(state), walker, scratch).then_some(())
            })
            .is_some()
    }
}

/// `places` has the place of each field that is a crate's.
fn push_of(rule: &MoveRule, walker: FieldId, places: &[Option<Place>]) -> Option<Push> {
    let is_change = |&&(field, write): &&(FieldId, Write)| rule.guard.value_of(field).map(Write::Const) != Some(write);
    let changes = || rule.writes.iter().filter(is_change).filter(|write| write.0 != walker);
    let becomes = |value| places[changes().find(|write| write.1 == Write::Const(value))?.0];
    let stand = rule.guard.value_of(walker)? as Place;
    let Write::Const(end) = rule.write_to(walker).unwrap_or(Write::Const(stand.into())) else { return None };
    let push = Push { stand, end: end as Place, from: becomes(0)?, to: becomes(1)? };
    let is_as_expected = |(field, place): (FieldId, &Option<Place>)| match (*place, rule.guard.value_of(field)) {
        (None, _) => true,
        (Some(place), value) if place == push.from => value == Some(1),
        (Some(place), value) if place == push.stand => value != Some(1),
        (Some(place), value) => value == (place == push.to || place == push.end).then_some(0),
    };
    let is_plain = rule.is_plain_without_clauses() && changes().count() == 2;
    (is_plain && push.to != push.end && push.from != push.stand && places.iter().enumerate().all(is_as_expected))
        .then_some(push)
}
