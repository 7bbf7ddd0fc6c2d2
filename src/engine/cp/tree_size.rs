//! Estimates the work of walking a whole tree, after Knuth ("Estimating the Efficiency of Backtrack Programs", 1975),
//! with a sample of each level in place of one random path.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Tree;
use crate::control::{Control, Stop};

/// Deeper levels are left out.
const MOST_LEVELS: usize = 80;
/// The work of some days. No `estimate` goes far beyond it.
pub const HOPELESS: f64 = 1e14;

/// In the units of `Tree::work`, from `width` nodes of each level. It is the same on every run.
pub fn estimate<T: Tree>(root: &T, width: usize, control: &Control) -> Result<f64, Stop> {
    estimate_up_to(MOST_LEVELS, HOPELESS, root, width, control)
}

/// The same for trees that many machines will share, where no race makes up for an estimate that is too low.
pub fn far_estimate<T: Tree>(root: &T, width: usize, control: &Control) -> Result<f64, Stop> {
    estimate_up_to(16 * MOST_LEVELS, HOPELESS * HOPELESS, root, width, control)
}

fn estimate_up_to<T: Tree>(
    levels: usize,
    ceiling: f64,
    root: &T,
    width: usize,
    control: &Control,
) -> Result<f64, Stop> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut sample = vec![root.clone()];
    let (mut nodes_each, mut work) = (1.0, 0.0);
    let mut choices = Vec::new();
    for _ in 0..levels {
        let mut children = Vec::new();
        for (parent, tree) in sample.iter_mut().enumerate() {
            control.check()?;
            let before = tree.work();
            tree.expand(&mut choices);
            for choice in choices.drain(..) {
                if tree.enter(choice) {
                    tree.leave();
                    children.push((parent, choice));
                }
            }
            work += nodes_each * (tree.work() - before) as f64;
        }
        if children.is_empty() || work > ceiling {
            break;
        }
        nodes_each *= children.len() as f64 / children.len().min(width) as f64;
        let child = |&(parent, choice): &(usize, _)| {
            let mut tree = sample[parent].clone();
            tree.enter(choice).then_some(tree)
        };
        sample = children.partial_shuffle(&mut random, width).0.iter().filter_map(child).collect();
    }
    Ok(work)
}
