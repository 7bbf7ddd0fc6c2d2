//! Conflict-driven clause learning (CDCL) by `batsat`, a port of MiniSat (Eén and Sörensson, "An Extensible
//! SAT-solver", 2003).
//!
//! Groups become its clauses. Global constraints are its theory and explain what they deduce, as in lazy clause
//! generation (Ohrimenko, Stuckey and Codish, "Propagation via Lazy Clause Generation", 2009).

use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, Theory, TheoryArg, Var, lbool};
use itertools::Itertools;

use super::propagators::{self, Agenda, Contradiction, PartialAssignment, PropagatorScratch};
use crate::control::{Control, Stop};
use crate::encode::domains::{Global, Lit, Network, Quota, Values};
use crate::technique::Threshold;

/// A larger at-most-one group is left to the theory.
const MOST_PAIRWISE: Threshold<usize> = Threshold { usual: 24, lowered: 3 };
/// So is a longer clause. The solver's work on one grows with its square, and cannot be interrupted.
const LONGEST_CLAUSE: Threshold<usize> = Threshold { usual: 4096, lowered: 4 };
/// What one of the solver's propagations costs in the units of `Tree::work`, with its share of the learning.
const WORK_PER_PROPAGATION: u64 = 16;

/// How much work costly constraints may spend in vain for each literal that gets a value.
const CREDIT_PER_LITERAL: i64 = 8;
/// The solver's own room for learnt clauses goes by the number of clauses, and a theory has none.
const FEWEST_LEARNT_KEPT: i32 = 4000;

pub enum Satisfiability {
    Solution(Values),
    /// No solution has all these assumptions.
    Refuted(Vec<Lit>),
    Undecided,
}

/// Keeps what it has learnt while its network grows.
pub struct Cdcl<'c> {
    solver: Solver<ConflictBudget<'c>>,
    reasoner: Reasoner,
    /// How many of the network's facts, groups and globals it has.
    loaded: [usize; 3],
    clause: Vec<batsat::Lit>,
}

struct ConflictBudget<'c> {
    control: &'c Control,
    conflicts_left: u64,
    learnt_literals: u64,
    literals_with_room: u64,
    is_out_of_memory: bool,
}

#[derive(Default)]
struct Reasoner {
    /// By their number on the agenda.
    sources: Vec<TheoryConstraint>,
    agenda: Agenda,
    /// For each literal.
    wakes: Vec<Vec<u32>>,
    scratch: PropagatorScratch,
    reasons: Reasons,
    /// How much of the solver's trail has been seen.
    seen: usize,
    /// For each level, `seen` and the length of the reasons when it began.
    levels: Vec<(usize, usize)>,
    work: u64,
    /// The work that costly constraints may yet spend in vain before a final check.
    credit: i64,
}

enum TheoryConstraint {
    Network(usize),
    Group(Global),
}

#[derive(Default)]
struct Reasons {
    /// True literals.
    lits: Vec<batsat::Lit>,
    /// For each Boolean that the theory gave its value, its part of `lits`.
    spans: Vec<(u32, u32)>,
    why: Vec<Lit>,
    /// A constraint has failed for no reason, so there is no solution under any assumptions.
    is_refuted: bool,
}

fn foreign(lit: Lit) -> batsat::Lit {
    batsat::Lit::new(Var::unsafe_from_idx(lit.boolean() as u32), !lit.is_negated())
}

fn native(lit: batsat::Lit) -> Lit {
    Lit::positive(lit.var().idx() as usize) ^ !lit.sign()
}

impl<'c> Cdcl<'c> {
    pub fn new(control: &'c Control) -> Self {
        let limits = ConflictBudget {
            control,
            conflicts_left: 0,
            learnt_literals: 0,
            literals_with_room: 0,
            is_out_of_memory: false,
        };
        let options = SolverOpts { min_learnts_lim: FEWEST_LEARNT_KEPT, ..SolverOpts::default() };
        Self { solver: Solver::new(options, limits), reasoner: Reasoner::default(), loaded: [0; 3], clause: Vec::new() }
    }

    pub fn decisions(&self) -> u64 {
        self.solver.num_decisions()
    }

    pub fn conflicts(&self) -> u64 {
        self.solver.num_conflicts()
    }

    /// In the units of `Tree::work`.
    pub fn work(&self) -> u64 {
        WORK_PER_PROPAGATION * self.solver.num_propagations() + self.reasoner.work
    }

    /// From now on, no solution has all of these. They must be of Booleans that it has loaded.
    pub fn forbid(&mut self, network: &Network, lits: &[Lit]) {
        self.add_at_least_one(network, &lits.iter().map(|&lit| !lit).collect_vec());
    }

    fn add_at_least_one(&mut self, network: &Network, lits: &[Lit]) {
        if lits.len() > self.solver.cb().control.threshold(LONGEST_CLAUSE) {
            self.reasoner.add(network, TheoryConstraint::Group(Global::at_least(1, lits.iter().copied())));
        } else {
            self.add_clause(lits.iter().copied());
        }
    }

    fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(lits.into_iter().map(foreign));
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// Takes in what the network has gained since the last time.
    pub fn load(&mut self, network: &Network) -> Result<(), Stop> {
        let control = self.solver.cb().control;
        let [facts, groups, globals] = self.loaded;
        if self.solver.num_vars() == 0 {
            control.room_for(128 * network.booleans() as u64 + 48 * network.size() as u64)?;
        }
        self.solver.var_of_int(network.booleans() as u32 - 1);
        self.reasoner.wakes.resize(2 * network.booleans(), Vec::new());
        self.reasoner.reasons.spans.resize(network.booleans(), (0, 0));
        [Lit::TRUE].iter().chain(&network.facts[facts..]).for_each(|&fact| self.add_clause([fact]));
        for (quota, lits) in network.groups_from(groups) {
            control.check()?;
            if quota != Quota::AtMostOne {
                self.add_at_least_one(network, lits);
            }
            if quota != Quota::AtLeastOne {
                self.add_at_most_one(network, lits);
            }
            self.loaded[1] += 1;
        }
        (globals..network.globals.len())
            .for_each(|number| self.reasoner.add(network, TheoryConstraint::Network(number)));
        (self.loaded[0], self.loaded[2]) = (network.facts.len(), network.globals.len());
        Ok(())
    }

    fn add_at_most_one(&mut self, network: &Network, lits: &[Lit]) {
        let open =
            lits.iter().copied().filter(|&lit| self.solver.value_lvl_0(foreign(lit)) != lbool::FALSE).collect_vec();
        if open.len() > self.solver.cb().control.threshold(MOST_PAIRWISE) {
            let all_but_one_fail = Global::at_least(open.len() - 1, open.iter().map(|&lit| !lit));
            return self.reasoner.add(network, TheoryConstraint::Group(all_but_one_fail));
        }
        for (at, &first) in open.iter().enumerate() {
            open[..at].iter().for_each(|&second| self.add_clause([!first, !second]));
        }
    }

    /// Looks for a solution with `assumed`, and gives up after so many conflicts.
    pub fn solve(&mut self, network: &Network, assumed: &[Lit], conflicts: u64) -> Result<Satisfiability, Stop> {
        self.load(network)?;
        self.solver.cb_mut().conflicts_left = conflicts;
        self.reasoner.agenda.wake_all();
        let assumed = assumed.iter().copied().map(foreign).collect_vec();
        let result = self.solver.solve_limited_th(&mut TheoryCall { network, reasoner: &mut self.reasoner }, &assumed);
        if self.reasoner.reasons.is_refuted || !self.solver.is_ok() {
            return Ok(Satisfiability::Refuted(Vec::new()));
        }
        if result == lbool::TRUE {
            return Ok(Satisfiability::Solution(
                network.values(|lit| self.solver.value_lit(foreign(lit)) == lbool::TRUE),
            ));
        }
        if result == lbool::FALSE {
            return Ok(Satisfiability::Refuted(self.solver.unsat_core().iter().map(|&lit| !native(lit)).collect()));
        }
        let limits = self.solver.cb();
        limits.control.check()?;
        if limits.is_out_of_memory { Err(Stop::Memory) } else { Ok(Satisfiability::Undecided) }
    }
}

impl Callbacks for ConflictBudget<'_> {
    fn on_new_clause(&mut self, clause: &[batsat::Lit], _: ClauseKind) {
        const OVERHEAD: u64 = 6;
        // The solver would search on after it has learnt the empty clause, and a restart then fails its assertions.
        self.conflicts_left = if clause.is_empty() { 0 } else { self.conflicts_left.saturating_sub(1) };
        self.learnt_literals += clause.len() as u64 + OVERHEAD;
        if self.learnt_literals > self.literals_with_room {
            self.literals_with_room = self.learnt_literals + self.learnt_literals / 8;
            // Collecting garbage copies the clauses.
            self.is_out_of_memory = self.control.room_for(6 * self.literals_with_room).is_err();
        }
    }

    fn on_gc(&mut self, _: usize, bytes_kept: usize) {
        self.learnt_literals = bytes_kept as u64 / 4;
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0 || self.is_out_of_memory || self.control.check().is_err()
    }
}

impl TheoryConstraint {
    fn global<'a>(&'a self, network: &'a Network) -> &'a Global {
        match self {
            TheoryConstraint::Network(number) => &network.globals[*number],
            TheoryConstraint::Group(global) => global,
        }
    }
}

impl Reasoner {
    fn add(&mut self, network: &Network, source: TheoryConstraint) {
        let number = self.agenda.register(source.global(network));
        propagators::triggers(source.global(network), network)
            .iter()
            .for_each(|lit| self.wakes[lit.index()].push(number));
        self.sources.push(source);
    }
}

/// The theory, for one call of the solver.
struct TheoryCall<'a> {
    network: &'a Network<'a>,
    reasoner: &'a mut Reasoner,
}

impl TheoryCall<'_> {
    /// Returns to the solver as soon as one constraint has something to say, since clauses are cheaper.
    fn check(&mut self, solver: &mut TheoryArg, is_final: bool) {
        let Reasoner { sources, agenda, wakes, scratch, reasons, seen, work, credit, .. } = &mut *self.reasoner;
        if sources.is_empty() || reasons.is_refuted {
            return;
        }
        for &lit in &solver.model()[*seen..] {
            wakes[native(lit).index()].iter().for_each(|&number| agenda.wake(number));
            *credit += CREDIT_PER_LITERAL;
        }
        *seen = solver.model().len();
        while let Some(number) = agenda.pop(is_final || *credit >= 0) {
            let global = sources[number].global(self.network);
            *work += global.size() as u64;
            let Ok(patience) =
                propagators::propagate(global, self.network, &mut Explained { solver, reasons }, scratch)
            else {
                // What it has not yet said may still be due after the jump back.
                return agenda.wake(number as u32);
            };
            agenda.rest(number, patience);
            if solver.model().len() > *seen {
                return;
            }
            if global.is_costly() && !is_final {
                *credit -= global.size() as i64;
            }
        }
    }
}

impl Theory for TheoryCall<'_> {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        self.check(solver, false);
    }

    fn final_check(&mut self, solver: &mut TheoryArg) {
        self.reasoner.agenda.wake_all();
        self.check(solver, true);
    }

    fn create_level(&mut self) {
        self.reasoner.levels.push((self.reasoner.seen, self.reasoner.reasons.lits.len()));
    }

    fn pop_levels(&mut self, count: usize) {
        let Reasoner { levels, seen, reasons, .. } = &mut *self.reasoner;
        if let Some((seen_then, reasons_then)) = levels.drain(levels.len() - count..).next() {
            *seen = seen_then;
            reasons.lits.truncate(reasons_then);
        }
    }

    fn n_levels(&self) -> usize {
        self.reasoner.levels.len()
    }

    fn explain_propagation(&mut self, lit: batsat::Lit) -> &[batsat::Lit] {
        let reasons = &self.reasoner.reasons;
        let (start, end) = reasons.spans[lit.var().idx() as usize];
        &reasons.lits[start as usize..end as usize]
    }
}

/// The solver's assignment, with a reason kept for each literal that is forced.
struct Explained<'a, 'b> {
    solver: &'a mut TheoryArg<'b>,
    reasons: &'a mut Reasons,
}

impl PartialAssignment for Explained<'_, '_> {
    #[inline]
    fn value(&self, lit: Lit) -> Option<bool> {
        if self.is_false(lit) { Some(false) } else { self.is_true(lit).then_some(true) }
    }

    #[inline]
    fn is_true(&self, lit: Lit) -> bool {
        self.solver.value(foreign(lit).var()).to_u8() == lbool::new(!lit.is_negated()).to_u8()
    }

    #[inline]
    fn is_false(&self, lit: Lit) -> bool {
        self.is_true(!lit)
    }

    fn force(&mut self, lits: &[Lit], why: impl FnOnce(&Self, &mut Vec<Lit>)) -> Result<(), Contradiction> {
        if lits.iter().all(|&lit| self.is_true(lit)) {
            return Ok(());
        }
        let mut reason = std::mem::take(&mut self.reasons.why);
        reason.clear();
        why(self, &mut reason);
        let start = self.reasons.lits.len() as u32;
        self.reasons.lits.extend(reason.iter().map(|&lit| foreign(!lit)));
        let span = (start, self.reasons.lits.len() as u32);
        let mut result = Ok(());
        for &lit in lits {
            if self.is_false(lit) {
                // The solver mishandles a conflict of one literal that is false from the start. So each gets `FALSE`
                // as a second, and one that holds nothing else is kept from the solver.
                let conflict = reason.iter().chain([&lit, &Lit::FALSE]).copied().map(foreign).collect_vec();
                if conflict.iter().all_equal() {
                    self.reasons.is_refuted = true;
                } else {
                    self.solver.raise_conflict(&conflict, false);
                }
                result = Err(Contradiction);
                break;
            }
            if !self.is_true(lit) {
                self.reasons.spans[lit.boolean()] = span;
                self.solver.propagate(foreign(lit));
            }
        }
        self.reasons.why = reason;
        result
    }
}
