//! The moves that only carry a walker about, and that can be taken back.
//!
//! States that such *walks* join can all reach each other, so a search may take them for one, with the walker on the
//! least place of its *region*. Its moves are then the others, from anywhere in the region.

use ahash::AHashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::condition::{Condition, Test};
use super::layout::{Field, FieldId};
use super::masks::{Check, Cube};
use super::rule::{MoveRule, Write};
use super::{Packed, Step};
use crate::model::OperatorId;

/// A value of the walker's field.
pub type Place = u16;

pub struct Floor {
    pub walker: FieldId,
    field: Field,
    /// For each place: the fields that say that the walker covers it, and what must hold for a walk to go there.
    covers: Vec<Cube>,
    pub entrances: Vec<Vec<Test>>,
    gates: Vec<Cube>,
    /// For each place, where walks lead. Each has a way back.
    pub neighbours: Vec<SmallVec<[Place; 4]>>,
    walks: AHashMap<(Place, Place), Step>,
    /// For each place, the other rules that are played from there.
    pub others: Vec<Vec<(usize, Cube)>>,
    /// Where each operator is played from.
    places: AHashMap<OperatorId, Place>,
    pub is_free: bool,
    /// Whether it can matter to the goal where the walker is.
    pub is_in_goal: bool,
}

/// The places that a walker can reach.
#[derive(Default)]
pub struct Region {
    /// The nearest first.
    pub places: Vec<Place>,
    is_met: Vec<bool>,
}

impl Floor {
    /// `None` unless every move is played from one place of some walker, and there are walks and other moves.
    pub fn of(packed: &Packed) -> Option<Self> {
        let Packed { layout, rules, dynamics, has_rules, .. } = packed;
        let first = rules.first().filter(|_| !has_rules && !dynamics.goals.asks_if_stuck())?;
        let is_walker = |&field: &FieldId| {
            (3..=Place::MAX.into()).contains(&layout.fields[field].size)
                && rules.iter().all(|rule| rule.guard.value_of(field).is_some())
        };
        first
            .guard
            .tests
            .iter()
            .map(|test| test.field)
            .filter(is_walker)
            .filter_map(|walker| Self::under(packed, walker))
            .exactly_one()
            .ok()
    }

    fn under(packed: &Packed, walker: FieldId) -> Option<Self> {
        let Packed { model, layout, rules, goal, .. } = packed;
        let (field, place) =
            (layout.fields[walker], |rule: &MoveRule| rule.guard.value_of(walker).unwrap_or(0) as Place);
        let covered =
            |place: u32| layout.cells(model, walker, place).iter().filter_map(|cell| layout.covered.get(cell).copied());
        let destination = |rule: &MoveRule| {
            let Some(Write::Const(to)) = rule.write_to(walker) else { return None };
            let is_left = |field: FieldId| covered(place(rule).into()).contains(&field);
            let is_own = |field: FieldId| field == walker || is_left(field) || covered(to).contains(&field);
            let is_walk = rule.is_plain()
                && rule.guard.clauses.is_empty()
                && rule.guard.tests.iter().all(|test| test.values.only().is_some() && !is_left(test.field))
                && rule.writes.iter().all(|write| is_own(write.0))
                && rule
                    .guard
                    .tests
                    .iter()
                    .all(|test| test.field == walker || !is_own(test.field) || test.values.contains(0));
            is_walk.then_some(to as Place)
        };
        if rules.iter().all(|rule| destination(rule).is_some()) {
            return None;
        }
        // A place has walks only if they all ask the same, so that what is a walk does not depend on their order.
        let mut asked = vec![Vec::new(); field.size as usize];
        let mut walks = AHashMap::<_, Step>::new();
        for (rule, to) in rules.iter().filter_map(|rule| Some((rule, destination(rule)?))) {
            asked[to as usize].push(rule.guard.tests.iter().filter(|test| test.field != walker).cloned().collect_vec());
            let step = Step { operator: rule.id, cost: rule.least_cost };
            let known = walks.entry((place(rule), to)).or_insert(step);
            *known = if step.cost < known.cost { step } else { *known };
        }
        walks.retain(|&(_, to), _| asked[to as usize].iter().all_equal());
        let entrances =
            asked.into_iter().map(|asks| asks.into_iter().all_equal_value().unwrap_or_default()).collect_vec();
        let cube = |tests: Vec<Test>| Check::new(layout, &Condition { tests, ..Condition::default() }).cube;
        let covers = (0..field.size).map(|place| cube(covered(place).sorted().map(|bit| Test::is(bit, 1)).collect()));
        let reads_walker = |test: &Test| test.field == walker || layout.covered.values().contains(&test.field);
        let mut floor = Self {
            walker,
            field,
            covers: covers.collect(),
            gates: entrances.iter().cloned().map(cube).collect(),
            neighbours: vec![SmallVec::new(); entrances.len()],
            walks: AHashMap::new(),
            others: vec![Vec::new(); entrances.len()],
            places: AHashMap::new(),
            is_free: true,
            is_in_goal: !goal.rest.is_empty()
                || goal.tests.iter().chain(goal.clauses.iter().flatten()).any(reads_walker),
            entrances,
        };
        for (number, rule) in rules.iter().enumerate() {
            let from = place(rule);
            (*floor.places.entry(rule.id).or_insert(from) == from).then_some(())?;
            let walk = destination(rule)
                .filter(|&to| walks.contains_key(&(to, from)))
                .and_then(|to| Some((to, *walks.get(&(from, to))?)));
            match walk {
                Some((to, step)) => {
                    floor.neighbours[from as usize]
                        .extend(floor.walks.insert((from, to), step).is_none().then_some(to));
                    floor.is_free &= step.cost == 0;
                }
                None => floor.others[from as usize].push((number, Check::new(layout, &rule.guard).cube)),
            }
        }
        (!floor.walks.is_empty()).then_some(floor)
    }

    #[inline]
    pub fn place(&self, state: &[u64]) -> Place {
        self.field.get(state) as Place
    }

    pub fn place_of(&self, operator: OperatorId) -> Place {
        self.places[&operator]
    }

    /// Moves the walker, whatever is in the way.
    #[inline]
    pub fn put(&self, state: &mut [u64], place: Place) {
        self.toggle_cover(state);
        self.field.set(state, place.into());
        self.toggle_cover(state);
    }

    #[inline]
    fn toggle_cover(&self, state: &mut [u64]) {
        self.covers[self.place(state) as usize].0.iter().for_each(|bits| state[bits.word] ^= bits.mask);
    }

    /// The state with the walker on place 0 and covering nothing, by which states of all regions can be compared.
    pub fn take_off(&self, state: &mut [u64]) -> Place {
        let place = self.place(state);
        self.toggle_cover(state);
        self.field.set(state, 0);
        place
    }

    pub fn put_on(&self, state: &mut [u64], place: Place) {
        self.field.set(state, place.into());
        self.toggle_cover(state);
    }

    /// The region round `place`, in a state that the walker is off. It is empty if no walk could come back to `place`.
    #[inline]
    pub fn flood(&self, state: &[u64], place: Place, Region { places, is_met }: &mut Region) {
        places.clear();
        is_met.clear();
        is_met.resize(self.gates.len(), false);
        places.extend(self.gates[place as usize].holds(state).then_some(place));
        is_met[place as usize] = true;
        let mut done = 0;
        while let Some(&here) = places.get(done) {
            for &next in &self.neighbours[here as usize] {
                if !std::mem::replace(&mut is_met[next as usize], true) && self.gates[next as usize].holds(state) {
                    places.push(next);
                }
            }
            done += 1;
        }
    }

    fn walk(&self, from: Place, to: Place) -> Step {
        self.walks[&(from, to)]
    }

    /// The fewest walks that bring the walker to a place of its region. They are played.
    pub fn walk_to(&self, state: &mut [u64], goal: Place, route: &mut Vec<Step>) {
        let (mut here, mut region) = (self.take_off(state), Region::default());
        self.flood(state, goal, &mut region);
        while here != goal {
            // The neighbour that the flood came to first is the nearest to the goal.
            let next = *region
                .places
                .iter()
                .find(|place| self.neighbours[here as usize].contains(place))
                .expect("it is in the region");
            route.push(self.walk(std::mem::replace(&mut here, next), next));
        }
        self.put_on(state, goal);
    }
}
