//! What makes one position look nearer to a solution than another. None of it need be right.

use super::trips::Trips;
use super::yard::{Place, Yard};

/// The order in which to fill the homes, so that no crate shuts a later one out. It is found backwards, by taking away
/// the crates that can be brought from where some crate starts.
pub struct PackingOrder {
    /// For each place that is a home, its stage.
    stages: Vec<Option<usize>>,
    /// How many homes each stage has. They can be filled in any order.
    sizes: Vec<usize>,
}

impl PackingOrder {
    pub fn new(yard: &Yard) -> Self {
        let (back, mut trips, is_no_source) = (yard.reversed(), Trips::default(), yard.clear_of(&yard.crates));
        let (mut left, mut is_clear, mut stages) = (yard.homes.clone(), yard.clear_of(&yard.homes), Vec::new());
        let is_no_home = is_clear.clone();
        while !left.is_empty() {
            let mut can_leave = |&mut home: &mut Place| {
                is_clear[home as usize] = true;
                trips.find(&back, &is_clear, home, None, |_| true);
                is_clear[home as usize] = false;
                trips
                    .found
                    .iter()
                    .map(|trip| back.pushes[trip.push].to as usize)
                    .any(|to| !is_no_source[to] && is_no_home[to])
            };
            let last: Vec<Place> = left.extract_if(.., &mut can_leave).collect();
            let last = if last.is_empty() { std::mem::take(&mut left) } else { last };
            last.iter().for_each(|&home| is_clear[home as usize] = true);
            stages.insert(0, last);
        }
        let mut order = Self { stages: vec![None; yard.places()], sizes: stages.iter().map(Vec::len).collect() };
        for (stage, homes) in stages.iter().enumerate() {
            homes.iter().for_each(|&home| order.stages[home as usize] = Some(stage));
        }
        order
    }

    pub fn stage(&self, place: Place) -> Option<usize> {
        self.stages[place as usize]
    }

    /// How many of the crates are home in each stage.
    pub fn tally(&self, crates: &[Place]) -> Vec<usize> {
        let mut tally = vec![0; self.sizes.len()];
        crates.iter().filter_map(|&place| self.stage(place)).for_each(|stage| tally[stage] += 1);
        tally
    }

    /// How many are home in their turn, with perhaps one more on `place`.
    pub fn packed_with(&self, tally: &[usize], place: Option<Place>) -> usize {
        let mut packed = 0;
        for (stage, (&count, &size)) in tally.iter().zip(&self.sizes).enumerate() {
            let count = count + usize::from(place.and_then(|place| self.stage(place)) == Some(stage));
            packed += count;
            if count < size {
                break;
            }
        }
        packed
    }
}

/// For each two places, whether a crate on the first keeps one on the second from the home that is filled first.
pub struct Hotspots(Vec<Vec<bool>>);

impl Hotspots {
    pub fn new(yard: &Yard, order: &PackingOrder, is_live: impl Fn(Place) -> bool) -> Self {
        let (back, mut trips, mut is_clear) = (yard.reversed(), Trips::default(), yard.clear_of(&[]));
        let home = yard.homes.iter().copied().min_by_key(|&home| order.stage(home)).unwrap_or_default();
        let mut sources = |is_clear: &[bool]| {
            let mut is_source = vec![false; yard.places()];
            trips.find(&back, is_clear, home, None, |_| true);
            trips.found.iter().for_each(|trip| is_source[back.pushes[trip.push].to as usize] = true);
            is_source
        };
        let all = sources(&is_clear);
        let blocked_by = |place: usize| {
            if !is_live(place as Place) || order.stage(place as Place).is_some() {
                return vec![false; yard.places()];
            }
            is_clear[place] = false;
            let left = sources(&is_clear);
            is_clear[place] = true;
            (0..yard.places())
                .map(|other| other != place && all[other] && !left[other] && order.stage(other as Place).is_none())
                .collect()
        };
        Self((0..yard.places()).map(blocked_by).collect())
    }

    /// How many of the others a crate here blocks or is blocked by.
    pub fn conflicts(&self, place: Place, others: &[Place]) -> usize {
        others
            .iter()
            .map(|&other| {
                usize::from(self.0[place as usize][other as usize])
                    + usize::from(self.0[other as usize][place as usize])
            })
            .sum()
    }
}
