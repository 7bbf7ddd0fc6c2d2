//! A ranking knows its exact number of states, so a long sweep can compare layouts before it runs one.

use super::AMPLE_TABLES;
use crate::control::{Control, Stop};
use crate::encode::frontier::{Outline, Ranking, Setback, Stride, SweepLayout};
use crate::technique::{Technique, Threshold};
use crate::util::parallel;

/// With more states than this in all its layers, a sweep is worth laying out in other ways too.
const LONG_SWEEP: Threshold<u64> = Threshold { usual: 1 << 27, lowered: 0 };
/// Another layout must save a fifth, since a state costs more in some orders than in others.
const WORTH_CHANGING: f64 = 0.8;
/// What a state costs in a fused step, beside one in a single step.
const FUSED_COST: f64 = 1.3;

struct Rival {
    layout: SweepLayout,
    ranking: Ranking,
    stride: Stride,
}

/// The best of the layouts along other orders or with fused steps, if it beats this one.
/// `allowance` comes to 0 if it is too small to tell.
pub fn better_than(
    outline: &Outline,
    layout: &SweepLayout,
    ranking: &Ranking,
    allowance: &mut usize,
    control: &Control,
) -> Result<Option<(SweepLayout, Ranking)>, Stop> {
    if states(ranking) <= control.threshold(LONG_SWEEP) {
        return Ok(None);
    }
    let strides = [Stride::Fused, Stride::Single];
    let strides = &strides[usize::from(!control.allows(Technique::StepFusion))..];
    let share = *allowance / (1 + layout.rivals.len());
    let try_order = |&order: &usize| {
        let mut left = share;
        for &stride in strides.iter().filter(|&&stride| order != layout.number || stride == Stride::Fused) {
            if let Ok(layout) = Setback::unless_stopped(outline.along(order, stride, &mut AMPLE_TABLES.min(left)))?
                && let Some(ranking) = Ranking::of(&layout, &mut left, control)?
            {
                return Ok((Some(Rival { layout, ranking, stride }), left));
            }
        }
        Ok::<_, Stop>((None, left))
    };
    let (mut best, mut least) = (None, states(ranking) as f64);
    for (rival, left) in parallel::try_map([&layout.number].into_iter().chain(&layout.rivals), true, try_order)? {
        *allowance = if left == 0 { 0 } else { allowance.saturating_sub(share - left) };
        if let Some(rival) = rival.filter(|rival| rival.cost() < WORTH_CHANGING * least) {
            (least, best) = (rival.cost(), Some(rival));
        }
    }
    if best.as_ref().is_some_and(|best| best.stride == Stride::Fused) {
        control.record(Technique::StepFusion);
    }
    Ok(best.map(|best| (best.layout, best.ranking)))
}

impl Rival {
    fn cost(&self) -> f64 {
        states(&self.ranking) as f64 * if self.stride == Stride::Fused { FUSED_COST } else { 1.0 }
    }
}

fn states(ranking: &Ranking) -> u64 {
    ranking.sizes().fold(0, u64::saturating_add)
}
