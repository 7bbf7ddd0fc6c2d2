//! Trees cut into subtrees of about one size, for processes that cannot hand work to each other.
//!
//! Each of them makes the same cut by itself, so a large node's share is divided by estimates of its children, and a
//! small one's evenly.

use super::subtrees::Subtree;
use super::{Branch, Fork, Tree, tree_size};
use crate::control::{Control, Stop};
use crate::technique::Threshold;
use crate::util::Digest;

/// With this many subtrees for each shard, their differences in size even out.
const FOR_A_SHARD: u32 = 12;
/// Further shards have nothing to do.
pub const MOST_SHARDS: u32 = 1 << 13;
/// A tree that is still thin at this depth is not cut further.
const DEEPEST: usize = 400;
/// A node's children are estimated if it holds this much work for each shard.
const WORTH_ESTIMATING: Threshold<f64> = Threshold { usual: 4e6, lowered: 1e2 };
/// Nodes of each level in those estimates.
const SAMPLE: usize = 16;

#[derive(Default)]
pub struct Cut {
    /// In depth-first order.
    pub subtrees: Vec<Subtree>,
    /// Of what their branches mean.
    pub digest: String,
}

struct Cutter<'a> {
    /// No subtree holds more work than this, as far as is known.
    grain: f64,
    worth_estimating: f64,
    at: Subtree,
    subtrees: Vec<Subtree>,
    digest: Digest,
    control: &'a Control,
}

impl Cut {
    /// `works` has what each of the trees is expected to take.
    pub fn new<T: Tree>(roots: &[(T, u32)], works: &[f64], shards: u32, control: &Control) -> Result<Self, Stop> {
        let shards = shards.min(MOST_SHARDS);
        let mut cutter = Cutter {
            grain: works.iter().sum::<f64>() / f64::from(FOR_A_SHARD * shards),
            worth_estimating: control.threshold(WORTH_ESTIMATING) * f64::from(shards),
            at: Subtree { root: 0, path: Vec::new() },
            subtrees: Vec::new(),
            digest: Digest::default(),
            control,
        };
        for (root, ((tree, times), &work)) in roots.iter().zip(works).enumerate() {
            cutter.at.root = root;
            cutter.digest.add(&format!("a tree that counts {times} times"));
            cutter.cut(tree.clone(), work)?;
        }
        Ok(Self { subtrees: cutter.subtrees, digest: cutter.digest.finish() })
    }
}

impl Cutter<'_> {
    fn cut<T: Tree>(&mut self, mut tree: T, work: f64) -> Result<(), Stop> {
        let mut choices = Vec::new();
        if work <= self.grain || self.at.path.len() >= DEEPEST || tree.expand(&mut choices) != Fork::Visible {
            self.subtrees.push(self.at.clone());
            return Ok(());
        }
        let below = |choice: Branch| {
            let mut below = tree.clone();
            below.enter(choice).then_some(below)
        };
        let mut children = Vec::new();
        for choice in choices.into_iter().rev() {
            let child = below(choice);
            self.control.check()?;
            match child {
                Some(child) if work > self.worth_estimating => {
                    children.push((choice, 1.0 + tree_size::far_estimate(&child, SAMPLE, self.control)?))
                }
                Some(_) => children.push((choice, 1.0)),
                None => {}
            }
        }
        let all = children.iter().map(|(_, size)| size).sum::<f64>();
        for (choice, size) in children {
            self.digest.add(&format!("{} {choice} {}", self.at.path.len(), tree.describe(choice)));
            self.at.path.push(choice);
            below(choice).map_or(Ok(()), |child| self.cut(child, work * size / all))?;
            self.at.path.pop();
        }
        self.control.check()
    }
}
