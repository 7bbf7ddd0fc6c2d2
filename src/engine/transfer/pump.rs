//! The counts of boards of many lengths, from the layout of one. Its middle is one stretch of steps over and over, so
//! each count is the layer after so many stretches, times a vector that stands for the far end.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};

use super::Transfer;
use super::count::big;
use super::layer::Layer;
use crate::control::Stop;
use crate::encode::frontier::{Costs, LayerStep};
use crate::util::words::add_multiple;

/// Layers may come back only after a few rounds of the same stages.
const MOST_ROUNDS: usize = 12;
/// About the memory of one state's `Completions`, in two layers.
const COMPLETION_BYTES: u64 = 256;

pub struct Pump<'a> {
    transfer: Transfer<'a>,
    layer: Layer,
    /// The levels of one stretch, and their steps.
    pub stretch: Range<usize>,
    steps: Vec<Arc<LayerStep>>,
    /// How many more stretches the board that was laid out has than the present one.
    pub to_go: i64,
    /// For each term of each state: whether its factor is negative, and its words.
    far_end: Vec<[(bool, Vec<u64>); 2]>,
}

/// What the ways from a state to the end add up to, and how many they are.
type Completions = [BigInt; 2];

impl<'a> Transfer<'a> {
    /// `None` if the layers do not repeat, or a count has a term for each measure.
    pub fn into_pump(mut self) -> Result<Option<Pump<'a>>, Stop> {
        let layout = self.frontier.layout();
        if matches!(layout.costs, Costs::Measure) && layout.terms() > 1 {
            return Ok(None);
        }
        let patterns = Vec::from_iter((0..self.depth()).map(|level| self.frontier.pattern(level)));
        let Some((middle, round)) = periodic_middle(&patterns) else { return Ok(None) };
        let mut pass = self.counting();
        let (mut layer, mut seen, mut level) = (pass.start(), VecDeque::new(), 0);
        let length = loop {
            if level >= middle.start && (level - middle.start) % round == 0 {
                let listed = self.frontier.listed();
                if let Some(rounds) = seen.iter().position(|earlier| *earlier == listed) {
                    break (rounds + 1) * round;
                }
                seen.truncate(MOST_ROUNDS - 1);
                seen.push_front(listed);
            }
            if level >= middle.end / 2 {
                return Ok(None);
            }
            self.advance(&mut layer, level, &mut pass, 0)?;
            level += 1;
        };
        drop(seen);
        let (stretch, to_go) = (level..level + length, (middle.end - level) / length);
        let steps = stretch.clone().map(|level| self.frontier.step(level)).collect::<Result<_, _>>()?;
        let in_words = |factor: BigInt| (factor.sign() == Sign::Minus, factor.magnitude().to_u64_digits());
        let far_end = self.completions(level + to_go * length, layer.states())?;
        let far_end = far_end.into_iter().map(|factors| factors.map(in_words)).collect();
        Ok(Some(Pump { transfer: self, layer, stretch, steps, to_go: to_go as i64, far_end }))
    }

    /// For each of the `states` before a level, by a sweep backwards. The frontier must have come to a layer like it.
    fn completions(&mut self, first: usize, states: u64) -> Result<Vec<Completions>, Stop> {
        let steps = (first..self.depth()).map(|level| self.frontier.step(level)).collect::<Result<Vec<_>, _>>()?;
        let layout = self.frontier.layout();
        let at_the_end = |rest: i128| match &layout.costs {
            Costs::Measure => [u8::from(layout.wanted.contains(&rest)).into(), BigInt::ZERO],
            Costs::Addend => [rest.into(), 1.into()],
            Costs::Weights(_, constant) => [BigInt::from(constant.clone()) * rest, BigInt::ZERO],
        };
        let mut after = Vec::from_iter(self.frontier.measures().into_iter().map(at_the_end));
        for (at, step) in steps.iter().enumerate().rev() {
            self.control.check()?;
            let states = at.checked_sub(1).map_or(states, |previous| steps[previous].states());
            self.control.room_for(COMPLETION_BYTES * states)?;
            let mut before = vec![Completions::default(); states as usize];
            step.for_each_way(|from, to, cost| {
                let ([sum, ways], [later_sum, later_ways]) = (&mut before[from], &after[to]);
                match &layout.costs {
                    Costs::Weights(weights, _) if cost > 0 => {
                        *sum += later_sum * BigInt::from(weights[cost as usize].clone())
                    }
                    Costs::Addend if cost > 0 => *sum += later_sum + later_ways * cost,
                    _ => *sum += later_sum,
                }
                *ways += later_ways;
            });
            after = before;
        }
        Ok(after)
    }
}

impl Pump<'_> {
    pub fn states(&self) -> u64 {
        self.transfer.states()
    }

    /// How many of the first `variables` one stretch decides.
    pub fn decided(&self, variables: usize) -> usize {
        self.stretch.clone().map(|level| self.transfer.frontier.layout().decided(level, variables)).sum()
    }

    /// Makes the board one stretch longer.
    pub fn lengthen(&mut self) -> Result<(), Stop> {
        let mut pass = self.transfer.control.check().map(|()| self.transfer.counting())?;
        for (level, step) in self.stretch.clone().zip(&self.steps) {
            self.transfer.advance_by(step, &mut self.layer, level, &mut pass, 0)?;
        }
        self.to_go -= 1;
        Ok(())
    }

    /// The count or the total of the present board. With a modulus, some number that has the same remainder.
    pub fn value(&self) -> BigInt {
        let mut sums = [Vec::new(), Vec::new()];
        for (number, factors) in self.layer.numbers().zip(&self.far_end) {
            for (term, (is_negative, factor)) in number.chunks(self.layer.words()).zip(factors) {
                add_product(&mut sums[usize::from(*is_negative)], term, factor);
            }
        }
        BigInt::from(big(&sums[0])) - BigInt::from(big(&sums[1]))
    }
}

fn add_product(sum: &mut Vec<u64>, a: &[u64], b: &[u64]) {
    // One more word holds the carries of any number of products.
    sum.resize(sum.len().max(a.len() + b.len() + 1), 0);
    add_multiple(sum, a, b);
}

/// The longest range round the middle that has the least period of the middle half, and that period. It is found from the
/// half's borders (Knuth, Morris and Pratt, "Fast Pattern Matching in Strings", 1977).
fn periodic_middle<T: PartialEq>(items: &[T]) -> Option<(Range<usize>, usize)> {
    let (mut start, mut end) = (items.len() / 4, items.len() - items.len() / 4);
    let half = &items[start..end];
    let mut borders = vec![0; half.len()];
    for at in 1..half.len() {
        let mut border = borders[at - 1];
        while border > 0 && half[at] != half[border] {
            border = borders[border - 1];
        }
        borders[at] = border + usize::from(half[at] == half[border]);
    }
    let period = Some(half.len() - borders.last()?).filter(|period| 4 * period <= half.len())?;
    while start > 0 && items[start - 1] == items[start - 1 + period] {
        start -= 1;
    }
    while end < items.len() && items[end] == items[end - period] {
        end += 1;
    }
    // The last step is left to the far end, since only after it can the measures be read.
    Some((start..end.min(items.len() - 1), period))
}
