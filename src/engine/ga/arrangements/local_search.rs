//! Local search with weighted rules (Morris, "The Breakout Method for Escaping from Local Minima", 1993).
//!
//! Each step takes one broken rule, tries changes of the variables that are to blame, and makes the best. When none
//! helps, the broken rules gain weight. The objective is one more rule: to beat the best solution so far.

use std::cmp::Reverse;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};

use super::neighbourhood::{LocalMove, Neighbourhood};
use super::{Arrangements, Role};
use crate::control::Control;
use crate::diagnostic::Diagnostic;
use crate::engine::ga::genetics::{Genetics, Means, Random, Score};
use crate::engine::ga::violations::{Blame, GateId, Live, Wish};
use crate::model::{State, VarId};
use crate::util::saturated;

/// How many changes one step tries, and how many of one variable at least.
const TRIES: usize = 128;
const TRIES_OF_ONE: usize = 4;

/// A variable that has changed is tabu for up to this many steps, so that a step is not undone at once.
const LONGEST_REST: u64 = 3;

/// The share of steps that work on the objective while it misses its target, even with rules broken.
const OBJECTIVE_PERCENT: u32 = 90;

pub struct LocalSearch {
    live: Live,
    blame: Blame,
    neighbourhood: Neighbourhood,
    /// For each gate, as in `Arrangements`, and then grown.
    weights: Vec<i64>,
    objective_weight: i64,
    broken: Vec<GateId>,
    /// For each broken rule, where it is in `broken`.
    places: Vec<u32>,
    /// The sum of the rules' gaps.
    shortfall: i128,
    /// The cost to reach, once there is a solution.
    target: Option<i128>,
    step: u64,
    /// For each variable, the step that last changed it.
    changed_at: Vec<u64>,
    suspects: Vec<VarId>,
    changes: Vec<LocalMove>,
    best: State,
}

/// What a change would do; smaller is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MoveEffect {
    lost_fitness: i128,
    penalty: i128,
}

impl LocalSearch {
    pub fn new(puzzle: &Arrangements) -> Self {
        let state = puzzle.genes.random(&mut Random::seed_from_u64(0));
        Self {
            changed_at: vec![0; state.len()],
            live: Live::new(&puzzle.circuit, state),
            blame: Blame::new(&puzzle.circuit),
            neighbourhood: Neighbourhood::default(),
            weights: puzzle.weights.clone(),
            objective_weight: 0,
            broken: Vec::new(),
            places: vec![0; puzzle.weights.len()],
            shortfall: 0,
            target: None,
            step: 0,
            suspects: Vec::new(),
            changes: Vec::new(),
            best: State::new(),
        }
    }

    /// The best genome met on a climb from `start` after some random changes, its score, and the evaluations made.
    pub fn improve(
        &mut self,
        puzzle: &Arrangements,
        start: &State,
        kicks: u32,
        means: Means,
    ) -> Result<(&State, Score, u64), Diagnostic> {
        let Means { mut random, evaluations: allowance, control } = means;
        self.begin(puzzle, start);
        (0..kicks).for_each(|_| self.kick(puzzle, &mut random));
        let least_cost = puzzle.least_cost();
        let (mut best, mut evaluations) = (None, 1);
        loop {
            let score = self.score(puzzle)?;
            let best_score = best.map_or(score, |best| score.min(best));
            if best.replace(best_score) != Some(best_score) {
                self.best.splice(.., self.live.state().iter().copied());
                self.target = score.solution_cost().map(|cost| cost - 1);
            }
            let is_unbeatable = self.target.is_some_and(|target| target < least_cost);
            if is_unbeatable || evaluations >= allowance || control.check().is_err() {
                return Ok((&self.best, best_score, evaluations));
            }
            self.gather_changes(puzzle, &mut random);
            self.changes.truncate(saturated(allowance - evaluations));
            evaluations += self.changes.len().max(1) as u64;
            match self.best_change(puzzle, &mut random, control)? {
                Some((effect, change)) => {
                    self.make(puzzle, change);
                    if effect.penalty >= 0 {
                        self.add_weight(puzzle);
                    }
                }
                None => self.kick(puzzle, &mut random),
            }
        }
    }

    fn begin(&mut self, puzzle: &Arrangements, start: &State) {
        self.live.load(&puzzle.circuit, start);
        self.neighbourhood.deal(&puzzle.genes, start);
        self.weights.copy_from_slice(&puzzle.weights);
        self.objective_weight = puzzle.objective.weight;
        self.broken.splice(.., puzzle.rules.iter().copied().filter(|&rule| self.live.gap(rule) > 0));
        (0..).zip(&self.broken).for_each(|(place, &rule)| self.places[rule] = place);
        self.shortfall = self.broken.iter().map(|&rule| i128::from(self.live.gap(rule))).sum();
        self.changed_at.fill(0);
        (self.target, self.step) = (None, LONGEST_REST);
    }

    fn cost(&self, puzzle: &Arrangements) -> i128 {
        puzzle.objective.sign * i128::from(self.live.value(puzzle.objective.number.index()))
    }

    /// By how much the cost misses the target.
    fn excess(&self, puzzle: &Arrangements) -> i128 {
        self.target.map_or(0, |target| (self.cost(puzzle) - target).max(0))
    }

    fn written(&self, puzzle: &Arrangements) -> Result<Option<i64>, Diagnostic> {
        puzzle.written_fitness().map(|fitness| self.live.measure(fitness)).transpose()
    }

    fn score(&self, puzzle: &Arrangements) -> Result<Score, Diagnostic> {
        Ok(match self.written(puzzle)? {
            written if self.broken.is_empty() => {
                Score::Solution { cost: self.cost(puzzle), written: written.map(Reverse) }
            }
            Some(fitness) => Score::Miss { shortfall: -i128::from(fitness), cost: self.shortfall },
            None => Score::Miss { shortfall: self.shortfall, cost: self.cost(puzzle) },
        })
    }

    /// What this step works on.
    fn concern(&self, puzzle: &Arrangements, random: &mut Random) -> (GateId, Wish) {
        let objective = puzzle.objective;
        match (puzzle.written_fitness(), self.broken.choose(random)) {
            (Some(fitness), _) if random.random() => (fitness.value.index(), Wish::Higher),
            (_, Some(&rule)) if self.excess(puzzle) == 0 || random.random_range(0..100) >= OBJECTIVE_PERCENT => {
                (rule, Wish::Higher)
            }
            _ => (objective.number.index(), if objective.sign > 0 { Wish::Lower } else { Wish::Higher }),
        }
    }

    fn gather_changes(&mut self, puzzle: &Arrangements, random: &mut Random) {
        let concern = self.concern(puzzle, random);
        self.suspects.clear();
        self.blame.suspects(&puzzle.circuit, &self.live, concern, |var| {
            self.suspects.extend((puzzle.genes.roles[var.index()] != Role::Fixed).then_some(var));
        });
        let (suspects, _) = self.suspects.partial_shuffle(random, TRIES);
        let most = (TRIES / suspects.len().max(1)).max(TRIES_OF_ONE);
        self.changes.clear();
        for &var in &*suspects {
            if self.changes.len() < TRIES {
                self.neighbourhood.offer(&puzzle.genes, self.live.state(), (var, most), random, &mut self.changes);
            }
        }
    }

    /// Of equal changes, that of the variables that have rested longest. Those that have just changed come last.
    fn best_change(
        &mut self,
        puzzle: &Arrangements,
        random: &mut Random,
        control: &Control,
    ) -> Result<Option<(MoveEffect, LocalMove)>, Diagnostic> {
        let recently = self.step - random.random_range(1..=LONGEST_REST);
        let (excess, fitness) = (self.excess(puzzle), self.written(puzzle)?.map_or(0, i128::from));
        let mut best = None;
        for at in (0..self.changes.len()).take_while(|_| control.check().is_ok()) {
            let values = self.changes[at].values(self.live.state());
            self.live.change(&puzzle.circuit, values);
            let weighted = |(gate, growth): (GateId, i64)| i128::from(self.weights[gate]) * i128::from(growth);
            let penalty = self.live.gap_changes().map(weighted).sum::<i128>()
                + i128::from(self.objective_weight) * (self.excess(puzzle) - excess);
            let written = self.written(puzzle);
            self.live.undo();
            let effect = MoveEffect { lost_fitness: fitness - written?.map_or(0, i128::from), penalty };
            let [a, b] = values.map(|(var, _)| self.changed_at[var.index()]);
            let rank = (a.min(b) > recently, effect, a + b, random.random::<u32>(), at);
            best = Some(best.map_or(rank, |best| rank.min(best)));
        }
        Ok(best.map(|(_, effect, _, _, at)| (effect, self.changes[at])))
    }

    fn add_weight(&mut self, puzzle: &Arrangements) {
        // Far from a solution, weighting every broken rule would cost more than the step.
        const MOST_AT_ONCE: usize = 64;
        self.broken.iter().take(MOST_AT_ONCE).for_each(|&rule| self.weights[rule] += puzzle.weights[rule]);
        if self.excess(puzzle) > 0 {
            self.objective_weight += puzzle.objective.weight;
        }
    }

    fn kick(&mut self, puzzle: &Arrangements, random: &mut Random) {
        let Some(&var) = puzzle.movable.choose(random) else { return };
        self.changes.clear();
        self.neighbourhood.offer(&puzzle.genes, self.live.state(), (var, TRIES_OF_ONE), random, &mut self.changes);
        if let Some(&change) = self.changes.choose(random) {
            self.make(puzzle, change);
        }
    }

    fn make(&mut self, puzzle: &Arrangements, change: LocalMove) {
        let values = change.values(self.live.state());
        self.step += 1;
        values.iter().for_each(|(var, _)| self.changed_at[var.index()] = self.step);
        self.neighbourhood.follow(&puzzle.genes, change);
        self.live.change(&puzzle.circuit, values);
        for (rule, growth) in self.live.gap_changes().filter(|&(gate, growth)| growth != 0 && self.weights[gate] > 0) {
            self.shortfall += i128::from(growth);
            if self.live.gap(rule) == growth {
                self.places[rule] = self.broken.len() as u32;
                self.broken.push(rule);
            } else if self.live.gap(rule) == 0 {
                let place = self.places[rule];
                self.broken.swap_remove(place as usize);
                self.broken.get(place as usize).into_iter().for_each(|&moved| self.places[moved] = place);
            }
        }
        self.live.keep();
    }
}
