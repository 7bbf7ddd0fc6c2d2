//! One shard's share of a count.
//!
//! Every shard scouts the same way. The first tree that proves large is cut, and each keeps its own subtrees; the
//! count is linear in that tree's, so the shares add up. Where solutions are too few to walk to, each subtree gets a
//! portfolio of its own (Heule, Kullmann, Wieringa and Biere, "Cube and Conquer", 2011).

use std::cell::OnceCell;

use super::Backtracker;
use crate::control::Stop;
use crate::encode::domains::Lit;
use crate::engine::cp::{Cut, Propagation, Subtree, Tree, tree_size};
use crate::model::{Shard, Split};

/// Nodes of each level, to tell the size of a few trees together within a small factor.
const SAMPLE: usize = 48;
/// About what `dfs` holds for each unit of a network's size.
pub const BYTES_FOR_A_UNIT: u64 = 64;

pub struct Sharing {
    shard: Shard,
    /// Empty while no tree has been cut. If it stays so, every shard has the whole count.
    pub split: OnceCell<Split>,
}

impl Sharing {
    pub fn new(shard: Shard) -> Self {
        Self { shard, split: OnceCell::new() }
    }
}

impl Backtracker<'_> {
    /// Whether the next large tree is to be cut.
    pub(super) fn is_to_cut(&self) -> bool {
        self.sharing.is_some_and(|sharing| sharing.split.get().is_none())
    }

    /// How many will share the next large tree.
    pub(super) fn shards(&self) -> u32 {
        self.sharing.filter(|_| self.is_to_cut()).map_or(1, |sharing| sharing.shard.of)
    }

    /// Those that this shard is to count; `None` for all. `size` is that of the trees' network.
    pub(super) fn own_subtrees<T: Tree>(&self, roots: &[(T, u32)], size: usize) -> Result<Option<Vec<Subtree>>, Stop> {
        let Some(Sharing { shard, split }) = self.sharing.filter(|_| self.is_to_cut()) else { return Ok(None) };
        let sample = SAMPLE.div_ceil(roots.len().clamp(1, 6));
        let works = roots.iter().map(|(tree, _)| tree_size::far_estimate(tree, sample, self.control));
        let works = works.collect::<Result<Vec<_>, _>>()?;
        let work = works.iter().sum();
        self.pacer.expect(&|| Ok(work))?;
        let Cut { subtrees, digest } =
            if *shard == Shard::ONLOOKER { Cut::default() } else { Cut::new(roots, &works, shard.of, self.control)? };
        split.get_or_init(|| Split::Subtrees { digest, work, bytes: size as u64 * BYTES_FOR_A_UNIT });
        Ok(Some(subtrees.into_iter().enumerate().filter(|(at, _)| shard.owns(*at)).map(|(_, own)| own).collect()))
    }

    /// The literals that lead to each of its subtrees.
    pub(super) fn own_cubes(&self, root: &Propagation) -> Result<Vec<Vec<Lit>>, Stop> {
        self.control.trace(|| "solutions are hard to find, so the tree is cut into cubes".into());
        let subtrees = self.own_subtrees(&[(root.clone(), 1)], root.network().size())?;
        Ok(subtrees.into_iter().flatten().map(|subtree| subtree.path.into_iter().map(Lit).collect()).collect())
    }
}
