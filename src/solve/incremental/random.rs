//! Random solutions. From any one, a search is led to one randomly chosen value after another, and keeps each that it
//! reaches. So a solution spreads over the whole board, where a plain search would close a loop at once.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Premises, Reasoner};
use crate::control::{Control, Stop};
use crate::encode::domains::Lit;
use crate::engine::cp::Satisfiability;
use crate::model::{Evaluator, Expr, Model, State, VarId};

pub type Random = Xoshiro256PlusPlus;

/// A wish that takes more conflicts than this is dropped.
pub const CONFLICTS_FOR_A_WISH: u64 = 30;
/// `solve random` may do this much work, and so much more for each unit of the network's size.
const WORK: [u64; 2] = [3_000_000, 100];

#[derive(Clone, Copy)]
pub enum Wish {
    Value(VarId, u32),
    /// One of the reasoner's truths, by its number and as it was stated.
    Truth(usize, Expr),
}

/// A random value for each, in a random order.
pub fn wishes(model: &Model, vars: impl Iterator<Item = VarId>, random: &mut Random) -> Vec<Wish> {
    let visible = vars.filter(|var| !model.variables[var.index()].hidden);
    let mut wishes =
        visible.map(|var| Wish::Value(var, random.random_range(0..model.exprs.domain_size(var)))).collect_vec();
    wishes.shuffle(random);
    wishes
}

/// Another solution, which the seed chooses.
pub fn scattered(model: &Model, solution: State, seed: u64, control: &Control) -> Result<State, Stop> {
    let premises = Premises::new(model.clone(), Vec::new(), control)?;
    let mut reasoner = Reasoner::new(&premises, control)?;
    let wishes = wishes(model, model.vars(), &mut Random::seed_from_u64(seed));
    // Wishes that are a solution are granted whole, so that any can come up however little work is allowed.
    let all = wishes.iter().map(|&wish| reasoner.lit_of(wish)).collect_vec();
    let work = WORK[0] + WORK[1] * reasoner.lowering.network.size() as u64;
    match reasoner.attempt(&all, CONFLICTS_FOR_A_WISH)? {
        Satisfiability::Solution(wished) => Ok(wished),
        _ => reasoner.grant(model, solution, Vec::new(), &wishes, work),
    }
}

impl Reasoner<'_> {
    fn lit_of(&self, wish: Wish) -> Lit {
        match wish {
            Wish::Value(var, value) => self.atom(var, value),
            Wish::Truth(number, _) => self.switches[number],
        }
    }

    /// Grants the wishes in turn, as far as those before allow and `work` lasts. `solution` has all that is `kept`.
    pub(super) fn grant(
        &mut self,
        model: &Model,
        mut solution: State,
        mut kept: Vec<Lit>,
        wishes: &[Wish],
        work: u64,
    ) -> Result<State, Stop> {
        let last = self.cdcl.work().saturating_add(work);
        for &wish in wishes {
            let is_granted = match wish {
                Wish::Value(var, value) => solution[var.index()] == value,
                Wish::Truth(_, truth) => Evaluator::new(&model.exprs, &solution).holds(truth),
            };
            kept.push(self.lit_of(wish));
            if is_granted {
                continue;
            } else if self.cdcl.work() > last {
                break;
            }
            self.lean_to(&solution);
            match self.attempt(&kept, CONFLICTS_FOR_A_WISH)? {
                Satisfiability::Solution(next) => solution = next,
                _ => _ = kept.pop(),
            }
        }
        Ok(solution)
    }
}
