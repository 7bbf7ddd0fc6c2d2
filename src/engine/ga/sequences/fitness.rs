//! The fitness of a walk: how far its last state is from the goal.

use std::cmp::Reverse;

use crate::control::{Control, Stop};
use crate::diagnostic::Diagnostic;
use crate::encode::packed::{Packed, Player};
use crate::engine::ga::genetics::Score;
use crate::engine::ga::violations::{Circuit, Live};
use crate::engine::search::heuristics::{Buffers, Estimator};
use crate::model::{Expr, Measure, Model, Node, Query};

pub struct Fitness<'a> {
    packed: &'a Packed<'a>,
    estimator: Estimator<'a>,
    written: Option<&'a Measure>,
    /// A score, and what turns it into a cost.
    pub objective: Option<(i128, &'a Measure)>,
    /// The parts of the goal that can be missed by more or by less, if there are any.
    graded: Option<(Circuit<'a>, Vec<Expr>)>,
    start: Vec<u32>,
}

/// One thread's means of reading states.
pub struct FitnessReader<'a> {
    pub player: Player<'a>,
    pub scratch: Buffers,
    live: Option<Live>,
}

impl<'a> Fitness<'a> {
    pub fn new(
        model: &'a Model,
        packed: &'a Packed,
        estimator: Estimator<'a>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let (exprs, dynamics) = (&model.exprs, packed.dynamics);
        let is_test = |part: &Expr| matches!(exprs[*part], Node::In(..));
        let mut parts = exprs.conjuncts(dynamics.goals.either.iter().map(|goal| goal.holds));
        parts.retain(|part| {
            !is_test(part) && !matches!(&exprs[*part], Node::Or(options) if options.iter().any(is_test))
        });
        let graded = if parts.is_empty() { None } else { Some((Circuit::new(exprs, parts.clone(), control)?, parts)) };
        let sign = if matches!(model.query, Query::Maximize(_)) { -1 } else { 1 };
        let (written, objective) = (model.strategy.fitness.as_ref(), model.query.measure().map(|score| (sign, score)));
        Ok(Self { packed, estimator, written, objective, graded, start: dynamics.start.clone() })
    }

    pub fn reader(&self) -> FitnessReader<'a> {
        let live = self.graded.as_ref().map(|(circuit, _)| Live::new(circuit, self.start.clone()));
        FitnessReader { player: self.packed.player(), scratch: Buffers::default(), live }
    }

    pub fn bytes_for_each_reader(&self) -> u64 {
        self.graded.as_ref().map_or(0, |(circuit, _)| circuit.len() as u64 * Live::BYTES_FOR_EACH_GATE)
    }

    /// Takes larger tables, if filling so many entries pays for them.
    pub fn sharpen(&mut self, entries: u64) -> Result<(), Stop> {
        while self.estimator.grow(entries)? {}
        Ok(())
    }

    /// The least that the rest of the way can cost; `None` if there is no way.
    pub fn estimate(&self, state: &[u64], scratch: &mut Buffers) -> Option<u64> {
        self.estimator.of(state, scratch)
    }

    /// A solution that costs no more ends the run.
    pub fn least_cost(&self) -> i128 {
        if matches!(self.packed.model.query, Query::SolveAny) {
            return i128::MAX;
        }
        let Some((sign, score)) = self.objective else {
            return self.estimate(&self.packed.start, &mut Buffers::default()).unwrap_or(0).into();
        };
        let bounds = self.packed.model.exprs.bounds(score.value);
        (sign * i128::from(bounds.min)).min(sign * i128::from(bounds.max))
    }

    /// The score of a walk that ends in this state at this cost.
    pub fn score(
        &self,
        reader: &mut FitnessReader,
        state: &[u64],
        cost: i128,
        estimate: u64,
    ) -> Result<Score, Diagnostic> {
        let written = self.written.map(|fitness| reader.player.measure(fitness, state)).transpose()?;
        let unmet = i128::from(reader.player.unmet_goals(state));
        Ok(match written {
            _ if let Some((sign, score)) = self.objective.filter(|_| unmet == 0) => {
                let cost = sign * i128::from(reader.player.measure(score, state)?);
                Score::Solution { cost, written: written.map(Reverse) }
            }
            _ if unmet == 0 => Score::Solution { cost, written: written.map(Reverse) },
            Some(fitness) => Score::Miss { shortfall: -i128::from(fitness), cost },
            None => Score::Miss { shortfall: unmet + self.further(reader, state) + i128::from(estimate), cost },
        })
    }

    /// By how much more than 1 the graded parts are missed.
    fn further(&self, reader: &mut FitnessReader, state: &[u64]) -> i128 {
        let (Some((circuit, parts)), Some(live)) = (&self.graded, &mut reader.live) else { return 0 };
        live.load(circuit, &self.packed.unpack(state));
        parts.iter().map(|part| i128::from((live.gap(part.index()) - 1).max(0))).sum()
    }
}
