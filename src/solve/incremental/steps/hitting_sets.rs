//! Sets that have a member of each of some others, which are sorted.

use itertools::Itertools;

fn has(set: &[usize], member: usize) -> bool {
    set.binary_search(&member).is_ok()
}

fn misses(set: &[usize], chosen: &[usize]) -> bool {
    !chosen.iter().any(|&member| has(set, member))
}

pub fn hits_all(sets: &[&[usize]], chosen: &[usize]) -> bool {
    !sets.iter().any(|set| misses(set, chosen))
}

/// One of at most `size` members, by branching on the smallest set. It adds its work to `work`.
pub fn within(sets: &[&[usize]], size: usize, work: &mut u64) -> Option<Vec<usize>> {
    *work += sets.len() as u64;
    let Some(smallest) = sets.iter().min_by_key(|set| set.len()) else { return Some(Vec::new()) };
    match size {
        0 => None,
        1 => smallest.iter().find(|&&member| sets.iter().all(|set| has(set, member))).map(|&member| vec![member]),
        _ => smallest.iter().find_map(|&member| {
            *work += 4 * sets.len() as u64;
            let missed = sets.iter().copied().filter(|set| !has(set, member)).collect_vec();
            within(&missed, size - 1, work).map(|others| [&[member], &others[..]].concat())
        }),
    }
}

/// Adds members until it misses none: of the smallest set that it misses, the member that most of those have.
pub fn complete(mut sets: Vec<&[usize]>, chosen: &mut Vec<usize>) {
    sets.retain(|set| misses(set, chosen));
    while let Some(smallest) = sets.iter().min_by_key(|set| set.len()) {
        let holders = |member: &usize| sets.iter().filter(|set| has(set, *member)).count();
        let member = smallest.iter().copied().rev().max_by_key(holders).expect("a witness breaks a rule");
        sets.retain(|set| !has(set, member));
        chosen.push(member);
    }
}

pub fn without(set: &[usize], left_out: usize) -> Vec<usize> {
    set.iter().copied().filter(|&member| member != left_out).collect_vec()
}
