//! The propagation queue: which global constraints are waiting to be propagated.

use std::collections::VecDeque;

use super::Patience;
use crate::encode::domains::{Cost, Global, Network};

#[derive(Clone, Default)]
pub struct Agenda {
    entries: Vec<AgendaEntry>,
    /// One for each `Cost`.
    queues: [VecDeque<u32>; 3],
}

#[derive(Clone)]
struct AgendaEntry {
    cost: Cost,
    is_queued: bool,
    patience: Patience,
}

impl Agenda {
    pub fn of(network: &Network) -> Self {
        let entry = |global: &Global| AgendaEntry { cost: global.cost(), is_queued: false, patience: 0 };
        Self { entries: network.globals.iter().map(entry).collect(), queues: Default::default() }
    }

    /// One of the constraint's triggers has become true.
    #[inline]
    pub fn wake(&mut self, number: u32) {
        let entry = &mut self.entries[number as usize];
        if entry.patience > 0 {
            entry.patience -= 1;
        } else if !std::mem::replace(&mut entry.is_queued, true) {
            self.queues[entry.cost as usize].push_back(number);
        }
    }

    pub fn wake_all(&mut self) {
        for number in 0..self.entries.len() {
            self.rest(number, 0);
            self.wake(number as u32);
        }
    }

    /// The cheapest that is waiting, if it costs no more than this.
    pub fn pop(&mut self, most: Cost) -> Option<usize> {
        let number = self.queues[..=most as usize].iter_mut().find_map(VecDeque::pop_front)? as usize;
        self.entries[number].is_queued = false;
        Some(number)
    }

    /// Lets the constraint sleep through so many triggers.
    pub fn rest(&mut self, number: usize, patience: Patience) {
        self.entries[number].patience = patience;
    }

    pub fn clear(&mut self, most: Cost) {
        while self.pop(most).is_some() {}
    }
}
