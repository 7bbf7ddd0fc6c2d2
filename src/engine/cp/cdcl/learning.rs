//! From a conflict to a clause, cut at the first unique implication point (Marques-Silva and Sakallah, "GRASP", 1999)
//! and then minimised (Sörensson and Biere, "Minimizing Learned Clauses", 2009).

use super::clauses::Clauses;
use super::order::DecisionOrder;
use super::trail::{Reason, Trail};
use crate::encode::domains::Lit;

/// How far back a literal's reasons are followed to see that it is not needed.
const DEEPEST: u32 = 100;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// It is in the clause, or follows from those that are.
    Covered,
    Needed,
}

#[derive(Default)]
pub struct Learner {
    /// The first literal is the one that it asserts, and the second is of the highest level among the others.
    pub clause: Vec<Lit>,
    /// For each Boolean.
    marks: Vec<Mark>,
    marked: Vec<Lit>,
    /// For each level, whether the clause has a literal of it.
    has_level: Vec<bool>,
    /// In the units of `Tree::work`.
    pub work: u64,
}

impl Learner {
    /// The conflict must have a literal of the current level. Gives the clause's glue: how many levels it spans.
    pub fn learn(&mut self, trail: &Trail, clauses: &mut Clauses, order: &mut DecisionOrder) -> u32 {
        self.marks.resize(trail.booleans(), Mark::Unseen);
        self.has_level.resize(self.has_level.len().max(trail.level() as usize + 1), false);
        self.clause.splice(.., [Lit::FALSE]);
        let mut pending = self.take_in(&trail.conflict, trail);
        for &lit in trail.lits.iter().rev() {
            if self.marks[lit.boolean()] == Mark::Unseen {
                continue;
            }
            if pending == 1 {
                self.clause[0] = !lit;
                break;
            }
            clauses.note_use(*trail.reason_of(lit));
            pending += self.take_in(clauses.antecedents(trail, lit), trail);
            pending -= 1;
        }
        self.marked.iter().for_each(|lit| order.bump(lit.boolean()));
        order.decay();
        let glue = self.minimise(trail, clauses);
        if let Some(highest) = (1..self.clause.len()).max_by_key(|&at| trail.level_of(self.clause[at])) {
            self.clause.swap(1, highest);
        }
        self.forget();
        glue
    }

    /// Gives how many are new and of the current level.
    fn take_in(&mut self, lits: &[Lit], trail: &Trail) -> usize {
        self.work += 4 + 2 * lits.len() as u64;
        let mut current = 0;
        for &lit in lits {
            if self.marks[lit.boolean()] == Mark::Unseen && trail.level_of(lit) > 0 {
                self.mark(lit, Mark::Covered);
                if trail.level_of(lit) == trail.level() { current += 1 } else { self.clause.push(lit) }
            }
        }
        current
    }

    fn mark(&mut self, lit: Lit, mark: Mark) {
        self.marks[lit.boolean()] = mark;
        self.marked.push(lit);
    }

    fn forget(&mut self) {
        self.work += 8 * self.marked.len() as u64;
        self.marked.drain(..).for_each(|lit| self.marks[lit.boolean()] = Mark::Unseen);
    }

    fn minimise(&mut self, trail: &Trail, clauses: &Clauses) -> u32 {
        let (mut clause, level) = (std::mem::take(&mut self.clause), |lit: &Lit| trail.level_of(*lit) as usize);
        let glue = clause.iter().filter(|lit| !std::mem::replace(&mut self.has_level[level(lit)], true)).count();
        clause.retain(|lit| level(lit) == trail.level() as usize || !self.follows(*lit, trail, clauses, 0));
        self.marked.iter().for_each(|lit| self.has_level[level(lit)] = false);
        self.clause = clause;
        glue as u32
    }

    /// Whether the rest of the clause makes this literal false.
    fn follows(&mut self, lit: Lit, trail: &Trail, clauses: &Clauses, depth: u32) -> bool {
        let is_covered = |&other: &Lit| match self.marks[other.boolean()] {
            _ if other.boolean() == lit.boolean() || trail.level_of(other) == 0 => true,
            Mark::Unseen if depth < DEEPEST && self.has_level[trail.level_of(other) as usize] => {
                let follows = self.follows(other, trail, clauses, depth + 1);
                self.mark(other, if follows { Mark::Covered } else { Mark::Needed });
                follows
            }
            mark => mark == Mark::Covered,
        };
        !matches!(trail.reason_of(lit), Reason::Decision) && clauses.antecedents(trail, lit).iter().all(is_covered)
    }

    /// The decisions that made this literal false.
    pub fn decisions_behind(&mut self, lit: Lit, trail: &Trail, clauses: &Clauses) -> Vec<Lit> {
        self.marks.resize(trail.booleans(), Mark::Unseen);
        self.take_in(&[lit], trail);
        let mut decisions = Vec::new();
        for &lit in trail.above(0).iter().rev() {
            if self.marks[lit.boolean()] == Mark::Covered {
                decisions.extend(matches!(trail.reason_of(lit), Reason::Decision).then_some(lit));
                self.take_in(clauses.antecedents(trail, lit), trail);
            }
        }
        self.forget();
        decisions
    }
}
