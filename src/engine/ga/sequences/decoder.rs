//! Decodes a genome: plays the first unused gene that is legal, or else ventures a move of its own.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::fitness::FitnessReader;
use super::tactic::Orders;
use super::{Gene, Sequences, Tactic, Walk, WalkBuilder};
use crate::control::Halt;
use crate::encode::packed::{Step, Successors};
use crate::engine::ga::genetics::{Means, Random, Score};
use crate::model::OperatorId;

/// Only so many unused genes are tried at each step, which keeps long walks linear.
const LOOKAHEAD: usize = 128;

pub struct Decoder<'a> {
    reader: FitnessReader<'a>,
    start: Walk,
    trail: WalkBuilder,
    /// The unused genes, the first of them last.
    genes: Vec<Gene>,
    legal: Vec<OperatorId>,
    successors: Successors,
    /// Where the step just chosen leads.
    next: Vec<u64>,
}

impl<'a> Decoder<'a> {
    pub fn new(puzzle: &Sequences<'a>) -> Self {
        let trail = WalkBuilder::new(&puzzle.packed.start);
        Self {
            reader: puzzle.fitness.reader(),
            start: trail.walk().clone(),
            trail,
            genes: Vec::new(),
            legal: Vec::new(),
            successors: Successors::default(),
            next: puzzle.packed.start.clone(),
        }
    }

    /// Takes the mother's first moves as played, and `genes` as still to play.
    pub fn begin(
        &mut self,
        puzzle: &Sequences,
        mother: Option<&Walk>,
        cut: usize,
        genes: impl IntoIterator<Item = Gene>,
    ) {
        self.trail.follow(mother.unwrap_or(&self.start), cut, !matches!(puzzle.tactic, Tactic::RunOut { .. }));
        self.genes.clear();
        self.genes.extend(genes);
        self.genes.reverse();
    }

    pub fn finish(&mut self, puzzle: &Sequences, orders: Orders, means: Means) -> Result<(&Walk, Score), Halt> {
        let score = match puzzle.tactic {
            Tactic::RunOut { .. } => self.run_out(puzzle, means),
            Tactic::Roam | Tactic::Explore => self.roam(puzzle, orders, means),
        }?;
        Ok((self.trail.walk(), score))
    }

    /// Plays on to the goal or a dead end.
    fn run_out(&mut self, puzzle: &Sequences, mut means: Means) -> Result<Score, Halt> {
        while self.may_go_on(puzzle) {
            means.control.check()?;
            let step = match self.play_gene()? {
                Some(step) => Some(step),
                None => self.play_at_random(&mut means.random)?,
            };
            let Some(step) = step else { break };
            self.trail.push(step, &self.next);
        }
        if puzzle.fitness.objective.is_some() {
            self.end_at_best_goal(puzzle)?;
        }
        Ok(puzzle.fitness.score(&mut self.reader, self.trail.walk().last(), self.trail.cost(), 0)?)
    }

    fn end_at_best_goal(&mut self, puzzle: &Sequences) -> Result<(), Halt> {
        let (walk, mut best) = (self.trail.walk(), None);
        for moves in 0..=walk.len() {
            if self.reader.player.is_goal(walk.state(moves)) {
                let here = (puzzle.fitness.score(&mut self.reader, walk.state(moves), 0, 0)?, moves);
                best = Some(here.min(best.unwrap_or(here)));
            }
        }
        best.into_iter().for_each(|(_, moves)| self.trail.truncate(moves));
        Ok(())
    }

    fn may_go_on(&mut self, puzzle: &Sequences) -> bool {
        self.trail.walk().len() < puzzle.longest
            && (puzzle.fitness.objective.is_some() || !self.reader.player.is_goal(self.trail.walk().last()))
    }

    /// Plays until the ventures run out, cutting out loops. Unless it explores, it keeps the walk only up to its best new state.
    fn roam(&mut self, puzzle: &Sequences, mut orders: Orders, mut means: Means) -> Result<Score, Halt> {
        let mut best: Option<(Score, usize)> = None;
        while self.may_go_on(puzzle) {
            means.control.check()?;
            let (step, score) = if let Some(step) = self.play_gene()? {
                if let Some(moves) = self.trail.visited(&self.next) {
                    self.trail.truncate(moves);
                    best = best.filter(|best| best.1 <= moves);
                    continue;
                }
                let Some(score) = prospect(puzzle, &mut self.reader, &self.trail, step, &self.next)? else { continue };
                (step, score)
            } else {
                let Some(left) = orders.ventures.checked_sub(1) else { break };
                orders.ventures = left;
                let Some(ventured) = self.venture(puzzle, orders.greed, &mut means.random)? else { break };
                ventured
            };
            self.trail.push(step, &self.next);
            if puzzle.tactic == Tactic::Explore || best.is_none_or(|best| score < best.0) {
                best = Some((score, self.trail.walk().len()));
            }
        }
        if let Some((score, moves)) = best {
            self.trail.truncate(moves);
            return Ok(score);
        }
        let state = self.trail.walk().last();
        let estimate = puzzle.fitness.estimate(state, &mut self.reader.scratch).unwrap_or(0);
        Ok(puzzle.fitness.score(&mut self.reader, state, self.trail.cost(), estimate)?)
    }

    #[inline]
    fn play_gene(&mut self) -> Result<Option<Step>, Halt> {
        let first = self.genes.len().saturating_sub(LOOKAHEAD);
        let played = self.reader.player.play_last(&self.genes[first..], self.trail.walk().last(), &mut self.next)?;
        Ok(played.inspect(|(at, _)| _ = self.genes.remove(first + at)).map(|(_, step)| step))
    }

    fn play_at_random(&mut self, random: &mut Random) -> Result<Option<Step>, Halt> {
        let state = self.trail.walk().last();
        self.reader.player.legal(state, &mut self.legal)?;
        self.legal.choose(random).map_or(Ok(None), |&operator| self.reader.player.play(operator, state, &mut self.next))
    }

    /// A legal move, other than the one that it made, after the first moves of a walk.
    pub fn alternative(&mut self, walk: &Walk, cut: usize, random: &mut Random) -> Result<Option<OperatorId>, Halt> {
        self.reader.player.legal(walk.state(cut), &mut self.legal)?;
        let made = walk.steps().get(cut).map(|step| step.operator);
        self.legal.retain(|&operator| Some(operator) != made);
        Ok(self.legal.choose(random).copied())
    }

    /// A move to a new state from which the goal may still be reached in time.
    fn venture(&mut self, puzzle: &Sequences, greed: u32, random: &mut Random) -> Result<Option<(Step, Score)>, Halt> {
        self.successors.clear();
        self.reader.player.expand(self.trail.walk().last(), &mut self.successors)?;
        let is_greedy = random.random_range(0..100) < greed;
        let mut chosen = None;
        for (&step, state) in self.successors.steps.iter().zip(self.successors.states.chunks(self.next.len())) {
            if self.trail.visited(state).is_none()
                && let Some(score) = prospect(puzzle, &mut self.reader, &self.trail, step, state)?
            {
                let rank = (is_greedy.then_some(score), random.random::<u32>());
                if chosen.is_none_or(|(best, _, _)| rank < best) {
                    chosen = Some((rank, step, score));
                    self.next.copy_from_slice(state);
                }
            }
        }
        Ok(chosen.map(|(_, step, score)| (step, score)))
    }
}

/// The score after one more step, unless no better solution lies that way.
fn prospect(
    puzzle: &Sequences,
    reader: &mut FitnessReader,
    trail: &WalkBuilder,
    step: Step,
    state: &[u64],
) -> Result<Option<Score>, Halt> {
    let cost = trail.cost() + i128::from(step.cost);
    let is_in_time = |&rest: &u64| puzzle.bound.is_none_or(|bound| cost + i128::from(rest) <= bound);
    let Some(estimate) = puzzle.fitness.estimate(state, &mut reader.scratch).filter(is_in_time) else {
        return Ok(None);
    };
    Ok(Some(puzzle.fitness.score(reader, state, cost, estimate)?))
}
