//! The global constraints, which explain what they deduce, as in lazy clause generation (Ohrimenko, Stuckey and Codish,
//! "Propagation via Lazy Clause Generation", 2009).
//!
//! A large graph is looked at near each change at once, and as a whole only now and then.

use super::trail::Trail;
use crate::encode::domains::{Cost, Network};
use crate::engine::cp::propagators::{self, Agenda, Change, Contradiction, Nearby, PropagatorScratch};
use crate::util::Lists;

#[derive(Default)]
pub struct Theory {
    agenda: Agenda,
    /// For each literal, the constraints that it wakes.
    wakes: Lists<u32>,
    nearby: Vec<Nearby>,
    /// For each literal, what it changes, and in which of `nearby`.
    changes: Lists<(u32, Change)>,
    /// Those of `nearby` that have news.
    alerted: Vec<u32>,
    scratch: PropagatorScratch,
    /// How much of the trail has been seen.
    seen: usize,
    /// The work that has been spent on whole large graphs in vain, and half of that which was not.
    wasted: u64,
    /// In the units of `Tree::work`.
    pub work: u64,
}

impl Theory {
    pub fn load(&mut self, network: &Network) {
        let literals = 2 * network.booleans();
        (self.agenda, self.wakes) = (Agenda::of(network), propagators::wakes(network));
        self.nearby = (0..network.globals.len()).filter_map(|number| Nearby::of(network, number)).collect();
        let mut changes = Vec::new();
        for (nearby, number) in self.nearby.iter().zip(0..) {
            nearby.for_each_change(network, |lit, change| changes.push((lit.index(), (number, change))));
        }
        (self.changes, self.seen) = (Lists::grouped(literals, changes.into_iter()), 0);
        self.alerted.clear();
    }

    pub fn wake_all(&mut self) {
        self.agenda.wake_all();
    }

    pub fn back_up(&mut self, trail: usize) {
        self.seen = self.seen.min(trail);
        self.alerted.drain(..).for_each(|number| self.nearby[number as usize].news.clear());
        self.agenda.clear(Cost::Moderate);
    }

    /// Gives whether a constraint has said something, as soon as one has, since clauses are cheaper. A whole large graph
    /// is looked at only while less than `waste` has been spent so in vain.
    pub fn propagate(&mut self, network: &Network, trail: &mut Trail, waste: u64) -> Result<bool, Contradiction> {
        if network.globals.is_empty() {
            return Ok(false);
        }
        for lit in &trail.lits[self.seen..] {
            self.wakes[lit.index()].iter().for_each(|&number| self.agenda.wake(number));
            for &(number, change) in &self.changes[lit.index()] {
                let news = &mut self.nearby[number as usize].news;
                self.alerted.extend(news.is_empty().then_some(number));
                news.push(change);
            }
        }
        self.seen = trail.lits.len();
        while trail.lits.len() == self.seen {
            if let Some(number) = self.agenda.pop(Cost::Moderate) {
                self.run(number, network, trail)?;
            } else if let Some(number) = self.alerted.pop() {
                let (nearby, is_root) = (&mut self.nearby[number as usize], trail.level() == 0);
                nearby.propagate(network, trail, is_root, &mut self.scratch, &mut self.work)?;
            } else if self.wasted <= waste
                && let Some(number) = self.agenda.pop(Cost::High)
            {
                self.run(number, network, trail)?;
                let size = network.globals[number].size() as u64;
                self.wasted += if trail.lits.len() == self.seen { size } else { size / 2 };
            } else {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn run(&mut self, number: usize, network: &Network, trail: &mut Trail) -> Result<(), Contradiction> {
        let global = &network.globals[number];
        self.work += global.size() as u64;
        let patience = propagators::propagate(global, network, trail, &mut self.scratch);
        // What it has not yet said may still be due after the jump back.
        let patience = patience.inspect_err(|_| self.agenda.wake(number as u32))?;
        self.agenda.rest(number, patience);
        Ok(())
    }
}
