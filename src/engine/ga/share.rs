//! Shares numbered tasks between threads, with a result that does not depend on how many there are.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

/// The results of tasks `0..count` in order, up to the first that `is_last`. Each thread has one of the workshops.
pub fn in_order<W: Send, T: Send>(
    workshops: &mut [W],
    count: usize,
    task: impl Fn(usize, &mut W) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    if let [workshop] = workshops {
        let results = (0..count).map(|number| task(number, workshop));
        return itertools::Itertools::take_while_inclusive(results, |result| !is_last(result)).collect();
    }
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let share = (count / (8 * workshops.len())).max(1);
    let work = |workshop: &mut W| {
        let mut results = Vec::new();
        let numbers = std::iter::repeat_with(|| next.fetch_add(share, Relaxed)).flat_map(|at| at..at + share);
        for number in numbers.take_while(|&number| number < end.load(Relaxed)) {
            let result = task(number, workshop);
            if is_last(&result) {
                end.fetch_min(number + 1, Relaxed);
            }
            results.push((number, result));
        }
        results
    };
    let shares: Vec<_> = workshops.par_iter_mut().map(work).collect();
    let merged = itertools::kmerge_by(shares, |a: &(usize, T), b: &(usize, T)| a.0 < b.0);
    merged.take(end.into_inner()).map(|(_, result)| result).collect()
}
