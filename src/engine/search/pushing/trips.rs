//! Everywhere that one crate can be taken while the others stay.
//!
//! Which way round the crate the walker can get follows from the floor's articulation points (Hopcroft and Tarjan,
//! "Efficient Algorithms for Graph Manipulation", 1973), so the floor is searched once and not after each push.

use smallvec::SmallVec;

use super::yard::{Place, Yard};

/// A place in the depth-first forest of the clear floor.
#[derive(Clone, Copy, Default)]
struct TreePlace {
    /// Its subtree has the numbers from `first` up to `end`; 0 under a crate.
    first: u16,
    end: u16,
    /// The least number that its subtree has or is next to.
    low: u16,
    root: Place,
    parent: Place,
}

/// A push, and the pushes that lead to it.
#[derive(Clone, Copy)]
pub struct Trip {
    pub push: usize,
    /// Its place among the trips.
    pub before: Option<usize>,
    pub length: u32,
}

#[derive(Default)]
pub struct Trips {
    /// The shortest first, and one for each place of the crate and part of the floor where the walker ends.
    pub found: Vec<Trip>,
    forest: Vec<TreePlace>,
    regions: usize,
    /// For each place, the parts in which the walker has been while the crate was there.
    seen: Vec<SmallVec<[Place; 4]>>,
    path: Vec<(Place, u8)>,
}

impl Trips {
    /// `is_clear` leaves out the other crates. Without a `walker`, it may begin anywhere.
    pub fn find(
        &mut self,
        yard: &Yard,
        is_clear: &[bool],
        from: Place,
        walker: Option<Place>,
        may_enter: impl Fn(Place) -> bool,
    ) {
        self.survey(yard, is_clear);
        self.seen.resize_with(yard.places(), Default::default);
        self.found.drain(..).for_each(|trip| self.seen[yard.pushes[trip.push].to as usize].clear());
        let (mut place, mut part, mut before) = (from, walker.map(|walker| self.part(yard, from, walker)), None);
        self.seen[from as usize].extend(part);
        loop {
            let length = before.map_or(0, |at: usize| self.found[at].length) + 1;
            for number in yard.pushes_from(place) {
                let push = yard.pushes[number];
                if [push.stand, push.end, push.to].iter().all(|&place| is_clear[place as usize])
                    && may_enter(push.to)
                    && part.is_none_or(|part| part == self.part(yard, place, push.stand))
                    && let after = self.part(yard, push.to, push.end)
                    && !self.seen[push.to as usize].contains(&after)
                {
                    self.seen[push.to as usize].push(after);
                    self.found.push(Trip { push: number, before, length });
                }
            }
            let next = before.map_or(0, |at| at + 1);
            let Some(trip) = self.found.get(next) else { break };
            let push = yard.pushes[trip.push];
            (place, part, before) = (push.to, Some(self.part(yard, push.to, push.end)), Some(next));
        }
        self.seen[from as usize].clear();
    }

    /// Into how many regions the floor falls with the crate here.
    pub fn regions_with(&self, yard: &Yard, place: Place) -> usize {
        let is_root = self.forest[place as usize].root == place;
        self.regions + self.cut_off(yard, place).count() - usize::from(is_root)
    }

    fn cut_off(&self, yard: &Yard, place: Place) -> impl Iterator<Item = Place> {
        let first = self.forest[place as usize].first;
        let is_cut = move |next: &Place| {
            let child = self.forest[*next as usize];
            child.first > first && child.parent == place && child.low >= first
        };
        yard.neighbours[place as usize].iter().copied().filter(is_cut)
    }

    /// A name for the part of the floor that holds `place`, with a crate on `taken`.
    #[inline]
    fn part(&self, yard: &Yard, taken: Place, place: Place) -> Place {
        let (cut, own) = (self.forest[taken as usize], self.forest[place as usize]);
        if !(cut.first..cut.end).contains(&own.first) {
            return own.root;
        }
        let holds =
            |child: &Place| (self.forest[*child as usize].first..self.forest[*child as usize].end).contains(&own.first);
        self.cut_off(yard, taken).find(holds).unwrap_or(own.root)
    }

    fn survey(&mut self, yard: &Yard, is_clear: &[bool]) {
        let Self { forest, path, .. } = self;
        forest.clear();
        forest.resize(yard.places(), TreePlace::default());
        self.regions = 0;
        let mut count = 1;
        for root in (0..yard.places() as Place).filter(|&root| is_clear[root as usize]) {
            if forest[root as usize].first != 0 {
                continue;
            }
            self.regions += 1;
            let mut entering = Some((root, root));
            loop {
                if let Some((place, parent)) = entering.take() {
                    forest[place as usize] = TreePlace { first: count, end: 0, low: count, root, parent };
                    path.push((place, 0));
                    count += 1;
                }
                let Some((place, tried)) = path.last_mut() else { break };
                let at = *place as usize;
                if let Some(&next) = yard.neighbours[at].get(*tried as usize) {
                    *tried += 1;
                    match forest[next as usize].first {
                        0 if is_clear[next as usize] => entering = Some((next, *place)),
                        0 => {}
                        first => forest[at].low = forest[at].low.min(first),
                    }
                } else {
                    let TreePlace { low, parent, .. } = forest[at];
                    (forest[at].end, forest[parent as usize].low) = (count, forest[parent as usize].low.min(low));
                    path.pop();
                }
            }
        }
    }
}
