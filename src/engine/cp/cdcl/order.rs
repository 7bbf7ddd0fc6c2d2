//! What to decide next: the Boolean most active in recent conflicts (VSIDS, as in Eén and Sörensson, "An Extensible
//! SAT-solver", 2003), with the value that it last had.

use super::trail::Trail;
use crate::encode::domains::Lit;
use crate::engine::cp::propagators::PartialAssignment;

const DECAY: f64 = 0.95;
/// All activities are divided by this when one passes it.
const RESCALE: f64 = 1e100;
const ABSENT: u32 = u32::MAX;

#[derive(Default)]
pub struct DecisionOrder {
    /// A binary heap of Booleans with their activities, which holds all that have no value.
    heap: Vec<(f64, u32)>,
    /// These three are for each Boolean.
    places: Vec<u32>,
    activities: Vec<f64>,
    phases: Vec<Lit>,
    /// What a bump adds, less 1.
    growth: f64,
}

impl DecisionOrder {
    /// At first, earlier Booleans come sooner.
    pub fn grow_to(&mut self, booleans: usize) {
        for boolean in self.places.len()..booleans {
            self.places.push(ABSENT);
            self.activities.push(1.0 / (boolean + 2) as f64);
            self.phases.push(!Lit::positive(boolean));
            self.insert(boolean);
        }
    }

    /// `None` if all have values.
    pub fn next(&mut self, trail: &Trail) -> Option<Lit> {
        while trail.lits.len() < trail.booleans() {
            let lit = self.pop().map(|boolean| self.phases[boolean])?;
            if trail.value(lit).is_none() {
                return Some(lit);
            }
        }
        None
    }

    /// The literal is no longer true.
    #[inline]
    pub fn release(&mut self, lit: Lit) {
        self.phases[lit.boolean()] = lit;
        if self.places[lit.boolean()] == ABSENT {
            self.insert(lit.boolean());
        }
    }

    #[inline]
    pub fn prefer(&mut self, lit: Lit) {
        self.phases[lit.boolean()] = lit;
    }

    pub fn forget_phases(&mut self) {
        self.phases.iter_mut().for_each(|phase| *phase = !Lit::positive(phase.boolean()));
    }

    pub fn bump(&mut self, boolean: usize) {
        self.activities[boolean] += 1.0 + self.growth;
        if self.places[boolean] != ABSENT {
            self.sift_up(self.places[boolean] as usize, (self.activities[boolean], boolean as u32));
        }
    }

    pub fn decay(&mut self) {
        self.growth = (1.0 + self.growth) / DECAY - 1.0;
        if self.growth > RESCALE {
            let in_heap = self.heap.iter_mut().map(|entry| &mut entry.0);
            self.activities.iter_mut().chain(in_heap).chain([&mut self.growth]).for_each(|it| *it /= RESCALE);
        }
    }

    fn insert(&mut self, boolean: usize) {
        let entry = (self.activities[boolean], boolean as u32);
        self.heap.push(entry);
        self.sift_up(self.heap.len() - 1, entry);
    }

    fn pop(&mut self) -> Option<usize> {
        let (top, last, mut at) = (self.heap.first()?.1 as usize, self.heap.pop()?, 0);
        while let Some(left) = self.heap.get(2 * at + 1) {
            let child = 2 * at + 1 + usize::from(self.heap.get(2 * at + 2).is_some_and(|right| right.0 > left.0));
            if self.heap[child].0 <= last.0 {
                break;
            }
            self.put(at, self.heap[child]);
            at = child;
        }
        if at < self.heap.len() {
            self.put(at, last);
        }
        self.places[top] = ABSENT;
        Some(top)
    }

    fn sift_up(&mut self, mut at: usize, entry: (f64, u32)) {
        while at > 0 && self.heap[(at - 1) / 2].0 < entry.0 {
            self.put(at, self.heap[(at - 1) / 2]);
            at = (at - 1) / 2;
        }
        self.put(at, entry);
    }

    #[inline]
    fn put(&mut self, at: usize, entry: (f64, u32)) {
        (self.heap[at], self.places[entry.1 as usize]) = (entry, at as u32);
    }
}
