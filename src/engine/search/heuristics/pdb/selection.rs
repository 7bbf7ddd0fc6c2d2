//! Pattern selection: tokens that get in each other's way the most share a table. It is greedy, and then swaps pairs.

use itertools::Itertools;

use super::abstraction::Abstraction;
use super::database::{Charge, PatternDatabase};
use crate::control::{Control, Stop};

/// Greed depends on where it begins, so it is tried from several tokens.
const MOST_FIRST_TOKENS: usize = 16;
/// Rounding must not keep two tokens swapping for ever.
const LEAST_GAIN: f64 = 1e-9;

/// For each two kinds, by how much a table of both beats their two tables.
pub struct Affinity(Vec<Vec<f64>>);

impl Affinity {
    /// How many entries `measure` would fill.
    pub fn price(abstraction: &Abstraction) -> usize {
        // In entries, for each move.
        const SETTING_UP: usize = 4;
        let pivot = abstraction.pivot.map_or(1, |pivot| abstraction.kinds[pivot].places());
        let size = |(a, b): (usize, usize)| pivot * abstraction.kinds[a].places() * abstraction.kinds[b].places();
        pairs(abstraction).map(|pair| size(pair) + SETTING_UP * abstraction.moves.len()).sum()
    }

    pub fn measure(abstraction: &Abstraction, control: &Control) -> Result<Self, Stop> {
        let worth = |kinds: &[usize]| {
            let kinds = abstraction.pivot.iter().chain(kinds).copied().collect_vec();
            Ok(PatternDatabase::build(abstraction, &kinds, Charge::Own, control)?.map_or(0.0, |table| table.worth()))
        };
        let alone = |kind| if Some(kind) == abstraction.pivot { Ok(0.0) } else { worth(&[kind]) };
        let alone: Vec<f64> = (0..abstraction.kinds.len()).map(alone).collect::<Result<_, Stop>>()?;
        let mut gains = vec![vec![0.0; alone.len()]; alone.len()];
        for (a, b) in pairs(abstraction) {
            gains[a][b] = worth(&[a, b])? - alone[a] - alone[b];
            gains[b][a] = gains[a][b];
        }
        Ok(Self(gains))
    }
}

fn pairs(abstraction: &Abstraction) -> impl Iterator<Item = (usize, usize)> {
    let kinds = (0..abstraction.kinds.len()).filter(|&kind| Some(kind) != abstraction.pivot);
    let pairs = kinds.flat_map(|b| (0..b).filter(|&a| Some(a) != abstraction.pivot).map(move |a| (a, b)));
    pairs.filter(|&(a, b)| abstraction.kinds[a].has_goal() || abstraction.kinds[b].has_goal())
}

/// The tokens other than the pivot, in groups that have at most `room` arrangements or one token.
/// Groups that the goal says nothing of are left out.
pub fn groups(abstraction: &Abstraction, room: usize, affinity: Option<&Affinity>) -> Vec<Vec<usize>> {
    let kinds = abstraction.token_kinds();
    let places = |token: usize| abstraction.kinds[kinds[token]].places();
    let has_goal = |token: usize| abstraction.kinds[kinds[token]].has_goal();
    let size = |group: &[usize]| group.iter().fold(1_usize, |size, &token| size.saturating_mul(places(token)));
    let pull = |token: usize, group: &[usize]| -> f64 {
        let gain = |&other: &usize| affinity.map_or(0.0, |affinity| affinity.0[kinds[token]][kinds[other]]);
        group.iter().filter(|&&other| other != token).map(gain).sum()
    };
    let tokens = (0..kinds.len()).filter(|&token| Some(kinds[token]) != abstraction.pivot);
    let tokens = tokens.sorted_by_key(|&token| !has_goal(token)).collect_vec();
    let pivot_has_goal = abstraction.pivot.is_some_and(|pivot| abstraction.kinds[pivot].has_goal());

    let grow = |mut left: Vec<usize>| {
        let mut groups = Vec::<Vec<usize>>::new();
        while left.first().is_some_and(|&token| has_goal(token) || pivot_has_goal && groups.is_empty()) {
            let mut group = vec![left.remove(0)];
            loop {
                let fits = (0..left.len()).rev().filter(|&at| size(&group).saturating_mul(places(left[at])) <= room);
                let Some(at) = fits.max_by(|&a, &b| pull(left[a], &group).total_cmp(&pull(left[b], &group))) else {
                    break;
                };
                group.push(left.remove(at));
            }
            groups.push(group);
        }
        groups
    };
    if affinity.is_none() {
        return grow(tokens);
    }
    let improve = |mut groups: Vec<Vec<usize>>| {
        let members =
            (0..groups.len()).flat_map(|group| (0..groups[group].len()).map(move |at| (group, at))).collect_vec();
        let gain = |groups: &[Vec<usize>], ((g, i), (h, j)): ((usize, usize), (usize, usize))| {
            let (a, b) = (groups[g][i], groups[h][j]);
            let is_possible = g < h && places(a) == places(b);
            let gain = pull(a, &groups[h]) + pull(b, &groups[g]) - pull(a, &groups[g]) - pull(b, &groups[h]);
            if is_possible { gain - 2.0 * pull(a, &[b]) } else { 0.0 }
        };
        let swaps = || members.iter().copied().cartesian_product(members.iter().copied());
        while let Some(((g, i), (h, j))) = swaps().find(|&swap| gain(&groups, swap) > LEAST_GAIN) {
            (groups[g][i], groups[h][j]) = (groups[h][j], groups[g][i]);
        }
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups
    };
    let worth = |groups: &[Vec<usize>]| -> f64 {
        groups.iter().flat_map(|group| group.iter().map(|&token| pull(token, group))).sum()
    };

    let with_goals = tokens.iter().take_while(|&&token| has_goal(token)).count();
    let tries = (0..with_goals.clamp(1, MOST_FIRST_TOKENS)).map(|first| {
        let mut order = tokens.clone();
        order[..with_goals].rotate_left(first);
        improve(grow(order))
    });
    tries.rev().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or_default()
}
