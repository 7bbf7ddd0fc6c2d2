//! Makes a puzzle from the rules alone: a random solution, all the clues that it allows, and then as few as will do.
//!
//! Where even all the clues leave a second solution, the part of the board round the difference is drawn again (Moser
//! and Tardos, "A Constructive Proof of the General Lovász Local Lemma", 2010), with more room for clues each time.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};

use super::random::{CONFLICTS_FOR_A_WISH, Random, Wish, wishes};
use super::{Premises, Reasoner};
use crate::analysis::places::{self, Places};
use crate::control::{Control, Stop};
use crate::engine::cp::Satisfiability;
use crate::model::{ClueSlot, Evaluator, Expr, Model, Pos, State, Value, VarId};

/// It gives up after so many solutions, and so many more for each slot.
const MOST_SOLUTIONS: [usize; 2] = [300, 3];
/// What is drawn again reaches this many cells from a difference, and one more for each toss of a coin in a row.
const LEAST_REACH: u64 = 2;
/// By this round half of its cells are asked to allow a clue. To ask all at once would favour a bare solution.
const ROUNDS_TO_HALF: usize = 30;
/// If the first solutions have less variety than this, so many are drawn to learn how much the rules allow.
const FAIR_VARIETY: f64 = 0.25;
const FIRST_LOOKS: usize = 3;

pub enum Attempt {
    /// A clue or none for each slot, and the only solution that they leave.
    Made(Vec<Option<Value>>, State),
    /// The rules have no solution.
    Unsolvable,
    /// Two solutions that the clues of the first do not tell apart; and whether every solution has such a twin.
    Ambiguous { twins: [State; 2], is_proven: bool },
}

type MayShow<'a> = &'a (dyn Fn(&ClueSlot, &Value) -> bool + Sync);

pub struct Setter<'a> {
    /// The rules without any clue.
    model: Model,
    slots: &'a [ClueSlot],
    may_show: MayShow<'a>,
    /// Slots that have clues together or not at all.
    groups: Vec<Vec<usize>>,
    /// For each group, whether it can have clues.
    offers: Vec<Expr>,
    premises: Premises,
    places: Vec<Places>,
    control: &'a Control,
}

impl<'a> Setter<'a> {
    pub fn new(
        rules: &Model,
        slots: &'a [ClueSlot],
        groups: Vec<Vec<usize>>,
        may_show: MayShow<'a>,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        let (mut model, any) = (rules.clone(), Value::text("?"));
        let mut offer = |group: &Vec<usize>| {
            let each = group.iter().map(|&slot| slots[slot].demand(&mut model.exprs, &any)).collect_vec();
            model.exprs.and(each)
        };
        let offers = groups.iter().map(&mut offer).collect_vec();
        let premises = Premises::new(model.clone(), offers.clone(), control)?;
        let places = places::located(&model, places::on_the_board);
        Ok(Self { model, slots, may_show, groups, offers, premises, places, control })
    }

    /// It depends on the two numbers alone, so each has searches of its own.
    pub fn make(&self, seed: u64, number: u64) -> Result<Attempt, Stop> {
        let mut random = Random::seed_from_u64(Random::seed_from_u64(seed).random::<u64>().wrapping_add(number));
        let (mut sampler, mut twins) = (Reasoner::new(&self.premises, self.control)?, None);
        let (rounds, mut richest) = (MOST_SOLUTIONS[0] + MOST_SOLUTIONS[1] * self.slots.len(), 0.0);
        for round in 0..rounds {
            let Some(solution) = self.draw(&mut sampler, twins.as_ref(), round, &mut random)? else {
                return Ok(twins.map_or(Attempt::Unsolvable, |twins| Attempt::Ambiguous { twins, is_proven: true }));
            };
            // A solution with little in it, such as a tiny loop, is the easiest to make unique, and the dullest.
            let variety = self.variety(&solution);
            richest = variety.max(richest);
            let least = if round < FIRST_LOOKS { FAIR_VARIETY } else { richest / 2.0 };
            if variety < least && round < rounds / 2 {
                continue;
            }
            match self.set(&solution, &mut random)? {
                Ok(clues) => return Ok(Attempt::Made(clues, solution)),
                Err(twin) => {
                    sampler.forbid(&solution);
                    twins = Some([solution, twin]);
                }
            }
        }
        Ok(Attempt::Ambiguous { twins: twins.expect("each round has failed"), is_proven: false })
    }

    /// The share of the variables that do not have the commonest value.
    fn variety(&self, solution: &State) -> f64 {
        let counts = self.model.visible_vars().counts_by(|var| solution[var.index()]);
        1.0 - counts.values().max().map_or(0.0, |&most| most as f64 / counts.values().sum::<usize>() as f64)
    }

    /// A solution that has not been tried, if there is one. It is like the first twin, but for a part where they differ.
    fn draw(
        &self,
        sampler: &mut Reasoner,
        twins: Option<&[State; 2]>,
        round: usize,
        random: &mut Random,
    ) -> Result<Option<State>, Stop> {
        let model = &self.model;
        let spots = twins.map(|[one, other]| {
            let differing = model.visible_vars().filter(|var| one[var.index()] != other[var.index()]);
            differing.flat_map(|var| &self.places[var.index()]).collect_vec()
        });
        let centre = spots.and_then(|spots| spots.choose(random).map(|spot| **spot));
        let reach = LEAST_REACH + u64::from(random.random::<u32>().trailing_ones());
        let is_near = |pos: &Pos| {
            let gaps = |centre: Pos| centre.strips().into_iter().zip(pos.strips()).map(|(a, b)| a.abs_diff(b));
            centre.is_none_or(|centre| gaps(centre).all(|gap| gap <= reach))
        };
        let is_free = |var: &VarId| model.variables[var.index()].hidden || self.places[var.index()].iter().all(is_near);
        let mut kept = Vec::new();
        if let Some([last, _]) = twins {
            kept.extend(model.vars().filter(|var| !is_free(var)).map(|var| sampler.atom(var, last[var.index()])));
            sampler.lean_to(last);
        }
        let start = match sampler.attempt(&kept, 10 * CONFLICTS_FOR_A_WISH)? {
            Satisfiability::Solution(start) => start,
            _ => {
                kept.clear();
                let Ok(start) = sampler.solve(&[])? else { return Ok(None) };
                start
            }
        };
        let is_wanted = |&group: &usize| self.groups[group].iter().any(|&slot| is_near(&self.slots[slot].cell));
        let mut all =
            (0..self.groups.len()).filter(is_wanted).map(|group| Wish::Truth(group, self.offers[group])).collect_vec();
        all.shuffle(random);
        all.truncate(all.len() * round / (round + ROUNDS_TO_HALF));
        all.extend(wishes(model, model.vars().filter(is_free), random));
        sampler.grant(model, start, kept, &all, u64::MAX).map(Some)
    }

    /// Clues that leave only this solution, with none to spare; or else another solution that all its clues allow.
    fn set(&self, solution: &State, random: &mut Random) -> Result<Result<Vec<Option<Value>>, State>, Stop> {
        let mut evaluator = Evaluator::new(&self.model.exprs, solution);
        let clue = |slot: &ClueSlot| slot.clue(&mut evaluator).filter(|clue| (self.may_show)(slot, clue));
        let (clues, mut model) = (self.slots.iter().map(clue).collect_vec(), self.model.clone());
        let mut suspects =
            self.groups.iter().positions(|group| group.iter().all(|&slot| clues[slot].is_some())).collect_vec();
        suspects.shuffle(random);
        let demand = |(slot, clue): (&ClueSlot, &Option<Value>)| {
            clue.as_ref().map_or(Expr::TRUE, |it| slot.demand(&mut model.exprs, it))
        };
        let demands = self.slots.iter().zip(&clues).map(demand).collect();
        let premises = Premises::new(model, demands, self.control)?;
        let mut reasoner = Reasoner::new(&premises, self.control)?;
        reasoner.forbid(solution);
        reasoner.lean_to(solution);
        let all = suspects.iter().flat_map(|&group| reasoner.switches_of(&self.groups[group])).collect_vec();
        if let Ok(twin) = reasoner.solve(&all)? {
            return Ok(Err(twin));
        }
        let (mut needed, mut given) = (Vec::new(), vec![None; clues.len()]);
        reasoner.shrink(&self.groups, &mut suspects, &mut needed, solution)?;
        needed.iter().flat_map(|&group| &self.groups[group]).for_each(|&slot| given[slot].clone_from(&clues[slot]));
        Ok(Ok(given))
    }
}
