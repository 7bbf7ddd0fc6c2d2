//! Conflict-driven clause learning (CDCL), after MiniSat (Eén and Sörensson, "An Extensible SAT-solver", 2003), on a
//! network's own groups and global constraints.

mod clauses;
mod learning;
mod order;
mod probing;
mod theory;
mod trail;

use super::propagators::{Contradiction, PartialAssignment};
use crate::control::{Control, Stop};
use crate::encode::domains::{Lit, Network, Quota, Values};
use crate::technique::{Technique, Threshold};
use clauses::{Clauses, GIVEN};
use trail::{Reason, Trail};

/// Learnt clauses are weeded after this many conflicts, and each time after a tenth as many more.
const WEEDING: Threshold<u64> = Threshold { usual: 2000, lowered: 10 };
/// The shortest run between two restarts, in conflicts.
const RESTART: Threshold<u64> = Threshold { usual: 50, lowered: 1 };
/// Phases are forgotten after this many conflicts without a solution, then after twice as many, three times and so on.
const REPHASING: Threshold<u64> = Threshold { usual: 1000, lowered: 1 };
/// One part in so many of all work may go on whole large graphs in vain.
const WASTE: u64 = 12;

pub enum Satisfiability {
    Solution(Values),
    /// No solution has all these assumptions.
    Refuted(Vec<Lit>),
    Undecided,
}

/// Keeps what it has learnt while its network grows. Between calls it stands at the root.
pub struct Cdcl<'c> {
    control: &'c Control,
    trail: Trail,
    clauses: Clauses,
    theory: theory::Theory,
    order: order::DecisionOrder,
    learner: learning::Learner,
    probing: probing::Probing,
    /// How many of the network's facts, groups and globals it has.
    loaded: [usize; 3],
    /// There is no solution under any assumptions.
    is_refuted: bool,
    decisions: u64,
    conflicts: u64,
    restarts: u64,
    weedings: u64,
    /// The conflicts, and the literals at the root, at the last weeding.
    weeded: (u64, usize),
    rephasings: u64,
    /// The conflicts at the last rephasing or solution.
    rephased: u64,
    words_with_room: usize,
    buffer: Vec<Lit>,
}

impl<'c> Cdcl<'c> {
    pub fn new(control: &'c Control) -> Self {
        let (trail, clauses, theory, order, learner, probing, loaded, is_refuted, buffer) = Default::default();
        let (decisions, conflicts, restarts, weedings, weeded, rephasings, rephased, words_with_room) =
            Default::default();
        Self {
            control,
            trail,
            clauses,
            theory,
            order,
            learner,
            probing,
            loaded,
            is_refuted,
            decisions,
            conflicts,
            restarts,
            weedings,
            weeded,
            rephasings,
            rephased,
            words_with_room,
            buffer,
        }
    }

    pub fn decisions(&self) -> u64 {
        self.decisions
    }

    pub fn conflicts(&self) -> u64 {
        self.conflicts
    }

    /// In the units of `Tree::work`.
    pub fn work(&self) -> u64 {
        self.clauses.work + self.theory.work + self.learner.work + 16 * self.decisions
    }

    /// From now on, no solution has all of these. They must be of Booleans that it has loaded.
    pub fn forbid(&mut self, lits: &[Lit]) {
        self.add(Quota::AtLeastOne, lits.iter().map(|&lit| !lit));
    }

    /// The next decision on its Boolean makes it true.
    pub fn prefer(&mut self, lit: Lit) {
        self.order.prefer(lit);
    }

    /// What propagation alone adds to what is known when this holds, as it can.
    pub fn consequences(&mut self, network: &Network, lit: Lit) -> Result<Vec<Lit>, Stop> {
        let mut implied = Vec::new();
        if self.propagate(network, u64::MAX).is_ok() && self.trail.value(lit).is_none() {
            self.trail.begin_level();
            self.decide(lit);
            if self.propagate(network, u64::MAX).is_ok() {
                implied.extend(self.trail.above(0));
            }
            self.undo(0);
        }
        self.control.check().map(|()| implied)
    }

    /// The literals are of different Booleans.
    fn add(&mut self, quota: Quota, lits: impl IntoIterator<Item = Lit>) {
        let mut open = std::mem::take(&mut self.buffer);
        open.clear();
        open.extend(lits.into_iter().filter(|&lit| !self.trail.is_false(lit)));
        match (open.iter().position(|&lit| self.trail.is_true(lit)), quota, &open[..]) {
            (Some(_), Quota::AtLeastOne, _) => {}
            (Some(at), ..) => [&open[..at], &open[at + 1..]].into_iter().flatten().for_each(|&lit| self.assert(!lit)),
            (None, Quota::AtMostOne, _) => self.clauses.add_at_most_one(&open),
            (None, _, []) => self.is_refuted = true,
            (None, _, &[only]) => self.assert(only),
            (None, ..) => {
                self.clauses.add(&open, GIVEN);
                if quota == Quota::ExactlyOne {
                    self.clauses.add_at_most_one(&open);
                }
            }
        }
        self.buffer = open;
    }

    fn assert(&mut self, lit: Lit) {
        self.is_refuted |= self.trail.force(&[lit], |_, _| {}).is_err();
    }

    /// Takes in what the network has gained since the last time, and some literals that follow from it.
    pub fn load(&mut self, network: &Network, consequences: &[Lit]) -> Result<(), Stop> {
        let ([facts, groups, globals], booleans) = (self.loaded, network.booleans());
        if self.trail.booleans() == 0 {
            self.control.room_for(160 * booleans as u64 + 32 * network.size() as u64)?;
        }
        if (booleans, network.globals.len()) != (self.trail.booleans(), globals) {
            self.theory.load(network);
        }
        self.trail.grow_to(booleans);
        self.clauses.grow_to(booleans);
        self.order.grow_to(booleans);
        [&[Lit::TRUE], &network.facts[facts..], consequences].into_iter().flatten().for_each(|&it| self.assert(it));
        for (quota, lits) in network.groups_from(groups) {
            self.add(quota, lits.iter().copied());
        }
        if groups == 0 {
            self.weeded.1 = self.trail.lits.len();
        }
        self.loaded = [network.facts.len(), network.groups.len(), network.globals.len()];
        self.control.check()
    }

    /// Looks for a solution with `assumed`, and gives up after so many conflicts.
    pub fn solve(&mut self, network: &Network, assumed: &[Lit], conflicts: u64) -> Result<Satisfiability, Stop> {
        self.load(network, &[])?;
        self.theory.wake_all();
        let last = self.conflicts.saturating_add(conflicts);
        let mut verdict = Satisfiability::Undecided;
        while self.conflicts < last && matches!(verdict, Satisfiability::Undecided) {
            self.tidy(network)?;
            self.rephase();
            self.restarts += 1;
            let run = self.control.threshold(RESTART) * luby(self.restarts);
            let searched = self.search(network, assumed, last.min(self.conflicts + run));
            self.jump_back(0);
            verdict = searched?;
        }
        Ok(verdict)
    }

    /// The work at the root between two runs.
    fn tidy(&mut self, network: &Network) -> Result<(), Stop> {
        self.is_refuted = self.is_refuted || self.propagate(network, self.waste()).is_err();
        if self.control.allows(Technique::Probing) {
            self.probe(network)?;
        }
        let interval = self.control.threshold(WEEDING) * (10 + self.weedings) / 10;
        let (forgets, known) = (self.conflicts >= self.weeded.0 + interval, self.trail.lits.len());
        let has_halved = 2 * (self.trail.booleans() - known) < self.trail.booleans() - self.weeded.1;
        self.control.check()?;
        if (forgets || has_halved) && !self.is_refuted {
            self.clauses.weed(&self.trail, forgets);
            self.weedings += u64::from(forgets);
            self.weeded = (if forgets { self.conflicts } else { self.weeded.0 }, known);
        }
        Ok(())
    }

    /// Saved phases can hold a search in a part of the space with no solution (Biere and Fleury, "Chasing Target
    /// Phases", 2020).
    fn rephase(&mut self) {
        let interval = self.control.threshold(REPHASING) * (1 + self.rephasings);
        if self.conflicts >= self.rephased + interval && self.control.fires(Technique::Rephasing) {
            self.order.forget_phases();
            (self.rephasings, self.rephased) = (self.rephasings + 1, self.conflicts);
        }
    }

    /// One run, which ends when there have been so many conflicts.
    fn search(&mut self, network: &Network, assumed: &[Lit], last: u64) -> Result<Satisfiability, Stop> {
        while !self.is_refuted {
            let propagated = self.propagate(network, self.waste());
            let is_full = self.trail.lits.len() == self.trail.booleans();
            let checked = propagated.and_then(|()| if is_full { self.check_all(network) } else { Ok(()) });
            self.control.check()?;
            if checked.is_err() {
                self.conflicts += 1;
                self.learn();
                self.ask_for_room()?;
            } else if self.conflicts >= last && !is_full {
                return Ok(Satisfiability::Undecided);
            } else if let Some(&lit) = assumed.get(self.trail.level() as usize) {
                if self.trail.is_false(lit) {
                    let others = self.learner.decisions_behind(lit, &self.trail, &self.clauses);
                    return Ok(Satisfiability::Refuted([vec![lit], others].concat()));
                }
                self.trail.begin_level();
                self.decide(lit);
            } else if let Some(lit) = self.order.next(&self.trail) {
                self.trail.begin_level();
                self.decide(lit);
            } else {
                self.rephased = self.conflicts;
                return Ok(Satisfiability::Solution(network.values(|lit| self.trail.is_true(lit))));
            }
        }
        Ok(Satisfiability::Refuted(Vec::new()))
    }

    fn decide(&mut self, lit: Lit) {
        if !self.trail.is_true(lit) {
            self.decisions += 1;
            self.trail.push(lit, Reason::Decision);
        }
    }

    fn waste(&self) -> u64 {
        self.work() / WASTE
    }

    /// To a fixed point, unless the run is stopped.
    fn propagate(&mut self, network: &Network, waste: u64) -> Result<(), Contradiction> {
        loop {
            self.clauses.propagate(&mut self.trail)?;
            // Two sums can push each other on for a very long time.
            if self.control.check().is_err() || !self.theory.propagate(network, &mut self.trail, waste)? {
                return Ok(());
            }
        }
    }

    fn check_all(&mut self, network: &Network) -> Result<(), Contradiction> {
        self.theory.wake_all();
        self.propagate(network, u64::MAX)
    }

    /// Learns a clause from the conflict, and goes back to where that says something.
    fn learn(&mut self) {
        // A constraint that is looked at only now and then may have failed long ago.
        let level = self.trail.conflict.iter().map(|&lit| self.trail.level_of(lit)).max().unwrap_or(0);
        self.jump_back(level);
        if level == 0 {
            self.is_refuted = true;
            return;
        }
        let glue = self.learner.learn(&self.trail, &mut self.clauses, &mut self.order);
        self.jump_back(self.learner.clause.get(1).map_or(0, |&second| self.trail.level_of(second)));
        let clause = &self.learner.clause;
        let reason = if clause.len() == 1 { Reason::Decision } else { self.clauses.add(clause, glue) };
        self.trail.push(clause[0], reason);
    }

    fn jump_back(&mut self, level: u32) {
        self.trail.above(level).iter().for_each(|&lit| self.order.release(lit));
        self.undo(level);
    }

    fn undo(&mut self, level: u32) {
        if level < self.trail.level() {
            self.trail.cut_to(level);
            self.clauses.back_up(self.trail.lits.len());
            self.theory.back_up(self.trail.lits.len());
        }
    }

    fn ask_for_room(&mut self) -> Result<(), Stop> {
        let words = self.clauses.words();
        if words > self.words_with_room {
            self.words_with_room = words + words / 8 + (1 << 14);
            (self.words_with_room < clauses::MOST_WORDS).then_some(()).ok_or(Stop::Memory)?;
            // Weeding copies the clauses.
            self.control.room_for(6 * self.words_with_room as u64)?;
        }
        Ok(())
    }
}

/// 1, 1, 2, 1, 1, 2, 4 and so on (Luby, Sinclair and Zuckerman, "Optimal Speedup of Las Vegas Algorithms", 1993).
fn luby(place: u64) -> u64 {
    let half = 1 << place.ilog2();
    if place == 2 * half - 1 { half } else { luby(place - half + 1) }
}
