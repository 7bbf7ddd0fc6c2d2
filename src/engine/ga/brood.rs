//! Breeds a batch of children on all threads, with a result that does not depend on how many there are.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::is_unbeatable;
use super::population::Population;
use crate::control::{Control, Halt};
use crate::encode::genome::{Genetics, Individual, Means, Parents, Random};

const CROSSOVER_PERCENT: u32 = 30;

pub struct Brood<'a, G: Genetics> {
    pub genetics: &'a G,
    pub population: &'a Population<G::Genome>,
    pub control: &'a Control,
    /// The run's seed, and a number that no other brood comes within `size` of.
    pub seed: (u64, u64),
    pub size: usize,
    pub effort: u64,
    pub are_founders: bool,
}

pub struct Birth<G> {
    pub evaluations: u64,
    /// The child and its slot, unless it is already worse than the holder.
    pub contender: Option<(usize, Individual<G>)>,
}

impl<G: Genetics> Brood<'_, G> {
    /// The children in order, up to the first that ends the run.
    pub fn breed(
        &self,
        workshops: &mut [G::Workshop],
    ) -> impl Iterator<Item = Result<Birth<G::Genome>, Halt>> + use<G> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(self.size));
        let share = (self.size / (8 * workshops.len())).max(1);
        let work = |workshop: &mut G::Workshop| {
            let mut births = Vec::with_capacity(self.size);
            let numbers = std::iter::repeat_with(|| next.fetch_add(share, Relaxed)).flat_map(|at| at..at + share);
            for number in numbers.take_while(|&number| number < end.load(Relaxed)) {
                let birth = self.birth(number, workshop);
                if self.is_last(&birth) {
                    end.fetch_min(number + 1, Relaxed);
                }
                births.push((number, birth));
            }
            births
        };
        let litters: Vec<_> = workshops.par_iter_mut().map(work).collect();
        itertools::kmerge_by(litters, |a: &(usize, _), b: &(usize, _)| a.0 < b.0)
            .take(end.into_inner())
            .map(|(_, birth)| birth)
    }

    fn is_last(&self, birth: &Result<Birth<G::Genome>, Halt>) -> bool {
        match birth {
            Ok(Birth { contender: Some((_, child)), .. }) if is_unbeatable(self.genetics, child.score) => true,
            Ok(_) => self.control.check().is_err(),
            Err(_) => true,
        }
    }

    fn birth(&self, number: usize, workshop: &mut G::Workshop) -> Result<Birth<G::Genome>, Halt> {
        let (seed, brood) = self.seed;
        let stream = Random::seed_from_u64(seed).random::<u64>();
        let mut random = Random::seed_from_u64(stream.wrapping_add(brood + number as u64));
        let parents = if self.are_founders {
            Parents::None
        } else if random.random_range(0..100) < CROSSOVER_PERCENT {
            Parents::Two(self.population.select(&mut random), self.population.select(&mut random))
        } else {
            Parents::One(self.population.select(&mut random))
        };
        let means = Means { random, evaluations: self.effort, control: self.control };
        let child = self.genetics.breed(parents, means, workshop)?;
        let slot = self.population.slot(child.niche);
        let contender = (self.population.would_admit(slot, child.score))
            .then(|| (slot, Individual { genome: child.genome.clone(), score: child.score }));
        Ok(Birth { evaluations: child.evaluations, contender })
    }
}
