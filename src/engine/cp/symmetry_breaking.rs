//! Symmetry breaking for counts: of the options of one group that symmetries exchange, only one is searched.

use ahash::AHashMap;
use itertools::Itertools;

use super::{Branch, Propagation};
use crate::analysis::symmetry::Symmetry;
use crate::encode::domains::{Lit, Quota};

/// Each orbit gets a tree of its own.
const MOST_ORBITS: usize = 64;
/// Among groups with at least this share of the best gain, the smallest is the better first choice.
const NEARLY_BEST: f64 = 0.8;

/// One literal of each orbit of an exactly-one group, and the orbit's size.
pub type Orbits = Vec<(Lit, u32)>;

/// For each group that gains from `symmetries`, which keep the rules; the most promising first. Of each orbit, the
/// literal of least `rank` stands for it.
pub fn orbits(root: &Propagation, symmetries: &[Symmetry], rank: impl Fn(Lit) -> Option<Branch>) -> Vec<Orbits> {
    let network = root.network();
    let visible = network.all_atoms().filter(|(atom, ..)| atom.boolean() < network.visible);
    let meanings: AHashMap<Lit, _> = visible.map(|(atom, var, value)| (atom, (var, value))).collect();
    let image = |symmetry: &Symmetry, lit: &Lit| {
        let &(var, value) = meanings.get(lit)?;
        let (var, value) = symmetry.image(var, value).filter(|(var, _)| network.vars.binary_search(var).is_ok())?;
        Some(network.atoms_of(var)[value as usize])
    };
    let split = |lits: Vec<Lit>| {
        let onto_itself = |symmetry| lits.iter().map(|lit| lits.binary_search(&image(symmetry, lit)?).ok()).collect();
        let permutations: Vec<Vec<usize>> = symmetries.iter().filter_map(onto_itself).collect();
        // Any grouping is right in which each member is an image of the one that stands for it.
        let mut is_taken = vec![false; lits.len()];
        let mut orbits = Vec::new();
        for at in (0..lits.len()).sorted_by_key(|&at| rank(lits[at])) {
            if !is_taken[at] {
                let members = permutations.iter().map(|images| images[at]).chain([at]);
                let size = members.filter(|&member| !std::mem::replace(&mut is_taken[member], true)).count();
                orbits.push((lits[at], size as u32));
            }
        }
        (lits.len(), orbits)
    };
    let splits = root.open_groups().filter(|(quota, _)| *quota == Quota::ExactlyOne).map(|(_, lits)| split(lits));
    let useful =
        splits.filter(|(options, orbits)| orbits.len() < *options && orbits.len() <= MOST_ORBITS).collect_vec();
    let gain = |(options, orbits): &(usize, Vec<_>)| *options as f64 / orbits.len() as f64;
    let best = useful.iter().map(gain).fold(0.0, f64::max);
    let promising = useful.into_iter().sorted_by_key(|split| (gain(split) < NEARLY_BEST * best, split.1.len()));
    promising.map(|(_, orbits)| orbits).collect()
}
