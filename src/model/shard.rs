//! One of several independent shares of a count.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use super::EngineName;

/// As in `--shard 3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub of: u32,
}

impl Shard {
    /// It plans as every shard does, and owns no task.
    pub const ONLOOKER: Shard = Shard { index: 0, of: 1 };

    /// Tasks are numbered from 0, and dealt out like cards. Each round starts one shard later than the last, so that no
    /// shard is left with the same branch of every node.
    pub fn owns(self, task: usize) -> bool {
        Self::owner(task, self.of) == self.index
    }

    /// The shard that owns the task.
    pub fn owner(task: usize, of: u32) -> u32 {
        ((task + task / of as usize) % of as usize) as u32 + 1
    }
}

/// A number for each value of a measure; with no measure, for 0 alone.
pub type Sums = BTreeMap<i64, BigInt>;

/// How one count is cut into tasks. It is the same in every shard.
#[derive(Clone, Debug)]
pub enum Split {
    /// One task.
    Whole,
    Subtrees {
        /// Tells this cut from any other.
        digest: String,
        /// Of all of them, in the units of a `Pacer`.
        work: f64,
        bytes: u64,
    },
    Moduli {
        moduli: Vec<u64>,
        /// No sum is further from 0.
        bound: BigUint,
        /// For one modulus, if that is known.
        bytes: Option<u64>,
    },
}

/// One shard's part of one count.
#[derive(Clone, Debug)]
pub struct Portion {
    pub engine: EngineName,
    pub split: Split,
    /// How often the count goes into the answer.
    pub times: u64,
    /// One for each modulus that it owns, in their order; for another split, one in all.
    pub sums: Vec<Sums>,
}

/// One shard's part of an answer. That is the sum of the counts over the divisor; or for a mean, the first over the second.
#[derive(Clone, Debug)]
pub struct Share {
    pub portions: Vec<Portion>,
    pub divisor: u64,
    pub states: u64,
}
