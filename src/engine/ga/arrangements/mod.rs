//! The genetics of arrangements: a memetic algorithm, in which every child is improved by a short local search.

mod crossover;
mod local_search;
mod neighbourhood;

use itertools::Itertools;
use rand::Rng;

use super::genetics::{Genetics, Individual, Means, Offspring, Pace, Parents, Selection};
use super::violations::{Circuit, GateId, Live};
use crate::control::{Control, Halt, Stop};
use crate::encode::genome::{Genes, Role};
use crate::model::{Expr, Exprs, Fact, Measure, Model, Node, Query, Solution, State, VarId};
use crate::util::hash::fingerprint;
use local_search::LocalSearch;

/// Each child is a whole local search, so there are few. `effort` is set for each round, and `stall` is in children.
const PACE: Pace = Pace {
    trials: 1,
    population: 8,
    selection: Selection::Fittest,
    brood: 4,
    effort: 1,
    stall: 16,
    patience: 2,
    agreement: None,
};
/// A search tries each change about as often as there are changes, up to this, so that large puzzles stay linear.
const MOST_TRIES_OF_A_CHANGE: u64 = 200;
/// Where searches are this short, it costs little to try much longer ones before giving up with no solution.
const SHORT_SEARCH: u64 = 50_000;
const LONG_PATIENCE: u32 = 5;
/// A mutation is a few random changes: enough to leave a local minimum, and not enough to lose the parent.
const MOST_KICKS: u32 = 3;

pub struct Arrangements<'a> {
    model: &'a Model,
    genes: Genes,
    circuit: Circuit<'a>,
    /// The variables that are not fixed.
    movable: Vec<VarId>,
    /// For each gate, the weight of a unit of its gap if it is a rule, and otherwise 0.
    weights: Vec<i64>,
    rules: Vec<GateId>,
    objective: Objective,
}

/// The cost is `sign` times the number. To `solve` is to minimise 0.
#[derive(Clone, Copy)]
struct Objective {
    number: Expr,
    sign: i128,
    weight: i64,
}

impl<'a> Arrangements<'a> {
    pub fn new(model: &'a Model, control: &Control) -> Result<Self, Stop> {
        let (exprs, conjuncts) = (&model.exprs, model.conjuncts());
        let genes = Genes::find(exprs, model.variables.len(), &conjuncts, control)?;
        let number = model.query.measure().map_or(Expr::FALSE, |measure| measure.value);
        let sign = if matches!(model.query, Query::Maximize(_)) { -1 } else { 1 };
        let written = model.strategy.fitness.iter().flat_map(|fitness| [fitness.value, fitness.defined]);
        let circuit = Circuit::new(exprs, conjuncts.iter().copied().chain([number]).chain(written), control)?;
        let mut weights = vec![0; circuit.len()];
        for &rule in &conjuncts {
            circuit.parts(rule).into_iter().for_each(|gate| weights[gate] = unit_weight(exprs, rule));
        }
        Ok(Self {
            model,
            movable: model.vars().filter(|var| genes.roles[var.index()] != Role::Fixed).collect(),
            rules: weights.iter().positions(|&weight| weight > 0).collect(),
            objective: Objective { number, sign, weight: unit_weight(exprs, number) },
            genes,
            circuit,
            weights,
        })
    }

    fn written_fitness(&self) -> Option<&Measure> {
        self.model.strategy.fitness.as_ref()
    }

    fn describe_genome(&self) -> String {
        let (counts, permutations): (Vec<_>, Vec<_>) = self.genes.decks.iter().partition(|deck| deck.chosen.is_some());
        let in_role = |role| self.genes.roles.iter().filter(|&&own| own == role).count();
        let parts = [
            (permutations.len(), "permutations"),
            (counts.len(), "choices of an exact number"),
            (in_role(Role::Free), "free variables"),
            (in_role(Role::Fixed), "fixed variables"),
        ];
        let listed = parts.iter().filter(|part| part.0 > 0).map(|(count, what)| format!("{what}: {count}")).join(", ");
        if listed.is_empty() { "no variables".into() } else { listed }
    }
}

/// Weighs a sum by the size of its factors, so that a step of one term counts about as much in any rule.
fn unit_weight(exprs: &Exprs, expr: Expr) -> i64 {
    // Weights are whole numbers, so the unit leaves room for fractions.
    const FULL: u128 = 1 << 10;
    match &exprs[expr] {
        Node::Within(number, ..) => unit_weight(exprs, *number),
        Node::Sum(sum) => {
            let step = |&(factor, term): &(i64, Expr)| {
                let bounds = exprs.bounds(term);
                u128::from(factor.unsigned_abs()) * u128::from(bounds.max.abs_diff(bounds.min) / 4).max(1)
            };
            (FULL * sum.terms.len() as u128 / sum.terms.iter().map(step).sum::<u128>()).max(1) as i64
        }
        _ => FULL as i64,
    }
}

impl Genetics for Arrangements<'_> {
    type Genome = State;
    type Workshop = LocalSearch;

    fn workshop(&self) -> LocalSearch {
        LocalSearch::new(self)
    }

    fn begin_round(&mut self, round: u32, best: Option<&Individual<State>>) -> Result<Pace, Stop> {
        let breadth = self.genes.breadth();
        let shortest = breadth * breadth.min(MOST_TRIES_OF_A_CHANGE) + 1;

        let persists = shortest < SHORT_SEARCH && best.is_none_or(|best| best.score.solution_cost().is_none());
        let patience = if persists { LONG_PATIENCE } else { PACE.patience };
        let effort = shortest << round.min(patience);
        Ok(Pace { effort, stall: PACE.stall * effort, patience, ..PACE })
    }

    fn breed<'w>(
        &self,
        parents: Parents<State>,
        mut means: Means,
        search: &'w mut LocalSearch,
    ) -> Result<Offspring<'w, State>, Halt> {
        let random = &mut means.random;
        let (start, kicks) = match parents {
            Parents::None => (self.genes.random(random), 0),
            Parents::One(parent) => (parent.clone(), random.random_range(1..=MOST_KICKS)),
            Parents::Two(mother, father) => {
                let mut child = mother.clone();
                crossover::two_point(&self.genes, &mut child, father, random);
                (child, 0)
            }
        };
        let (genome, score, evaluations) = search.improve(self, &start, kicks, means)?;
        Ok(Offspring { genome, score, niche: fingerprint(genome.iter().map(|&value| value.into())), evaluations })
    }

    fn least_cost(&self) -> i128 {
        let bounds = self.model.exprs.bounds(self.objective.number);
        (self.objective.sign * i128::from(bounds.min)).min(self.objective.sign * i128::from(bounds.max))
    }

    fn sign(&self) -> i128 {
        self.objective.sign
    }

    fn decode(&self, genome: &State) -> Solution {
        Solution::Arrangement(genome[..self.model.variables.len()].to_vec())
    }

    fn facts(&self) -> Vec<Fact> {
        let fitness = format!("how far {} conditions are from holding, then the objective if any", self.rules.len());
        vec![Fact { topic: "genome", text: self.describe_genome() }, Fact { topic: "fitness", text: fitness }]
    }

    fn genome_bytes(genome: &State) -> u64 {
        size_of_val(&genome[..]) as u64
    }

    fn workshop_bytes(&self) -> u64 {
        self.circuit.len() as u64 * (Live::BYTES_FOR_EACH_GATE + 24) + self.genes.roles.len() as u64 * 32
    }
}
