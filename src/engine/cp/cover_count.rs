//! Counts the solutions of an exact cover a batch of nodes at a time.
//!
//! A plain walk spends most of its time on branches that the processor cannot predict. Here the nodes of a batch try
//! their options in step, and the survivors are gathered by arithmetic, as a vectorised query selects its rows (Ross,
//! "Selection Conditions in Main Memory", 2004).
//!
//! The rows are those of `exact_cover`, laid out again so that no item crosses a word. An item with too many options is
//! cut into parts, and each part but the last has one more option, which only passes on to the next.

use std::ops::Range;
use std::sync::Arc;

/// Enough nodes to keep the processor busy, and few enough to stay in its nearest cache.
const BATCH: usize = 256;
/// A part has a marker, this many options and the one that passes on.
const MOST_OPTIONS: usize = 62;

pub struct AlignedCover {
    words: usize,
    /// For each word, and one more that is empty.
    markers: Vec<u64>,
    /// For each bit that is an option, the row that choosing it leaves.
    keeps: Vec<u64>,
    /// For each bit of the old layout, those that stand for it here.
    images: Vec<Vec<usize>>,
}

pub struct CoverCount {
    cover: Arc<AlignedCover>,
    /// For each word, the open nodes whose first item lies there, each as its row from that word on and an empty word.
    stacks: Vec<Vec<u64>>,
    batch: Vec<u64>,
    /// The options that the nodes of the batch have yet to try, and where each node's row starts.
    untried: Vec<(u64, usize)>,
    /// Where a row starts and its option: those whose next item is in the same word, and the others.
    survivors: [Vec<(u32, u32)>; 2],
    pub solutions: u64,
    pub nodes: u64,
    pub work: u64,
}

impl AlignedCover {
    /// `items` are the bits of each item: its marker, and then its options. `keeps` gives the row of an option.
    pub fn new<'k>(items: impl Iterator<Item = Range<usize>>, keeps: impl Fn(usize) -> &'k [u64]) -> Self {
        let (mut images, mut parts, mut next) = (Vec::<Vec<usize>>::new(), Vec::new(), 0);
        for item in items {
            images.push(Vec::new());
            let starts = (item.start + 1..item.end.max(item.start + 2)).step_by(MOST_OPTIONS);
            for options in starts.map(|first| first..item.end.min(first + MOST_OPTIONS)) {
                let passes_on = options.end < item.end;
                let length = 1 + options.len() + usize::from(passes_on);
                let marker = if next % 64 + length > 64 { next.next_multiple_of(64) } else { next };
                next = marker + length;
                images[item.start].extend([marker].into_iter().chain(passes_on.then_some(next - 1)));
                images.extend((marker + 1..).take(options.len()).map(|bit| vec![bit]));
                parts.push((marker..next, options));
            }
        }
        let words = next.div_ceil(64);
        let mut cover = Self { words, markers: vec![0; words + 1], keeps: Vec::new(), images };
        let mut rows = vec![u64::MAX; next * (words + 1)];
        for (bits, options) in parts {
            cover.markers[bits.start / 64] |= 1 << (bits.start % 64);
            let mut own = rows[(bits.start + 1) * (words + 1)..bits.end * (words + 1)].chunks_mut(words + 1);
            for (option, row) in options.zip(&mut own) {
                cover.images_of(keeps(option).iter().map(|word| !word)).for_each(|bit| clear(row, bit));
            }
            own.for_each(|passing_on| bits.clone().for_each(|bit| clear(passing_on, bit)));
        }
        Self { keeps: rows, ..cover }
    }

    fn images_of(&self, row: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
        let bits = row.enumerate().flat_map(|(at, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * at + rest.trailing_zeros() as usize)
        });
        bits.flat_map(|bit| &self.images[bit]).copied()
    }

    /// Whether the first item of a word has an option left.
    #[inline]
    fn is_open(word: u64, markers: u64) -> bool {
        let rest = word & word.wrapping_sub(1);
        rest & rest.wrapping_neg() & !markers != 0
    }
}

fn clear(row: &mut [u64], bit: usize) {
    row[bit / 64] &= !(1 << (bit % 64));
}

impl CoverCount {
    /// A count of all below the node that has this row in the old layout.
    pub fn new(cover: Arc<AlignedCover>, row: impl Iterator<Item = u64>) -> Self {
        let mut own = vec![0; cover.words + 1];
        cover.images_of(row).for_each(|bit| own[bit / 64] |= 1 << (bit % 64));
        let mut stacks = vec![Vec::new(); cover.words];
        let first = own.iter().position(|&word| word != 0);
        if let Some(first) = first.filter(|&first| AlignedCover::is_open(own[first], cover.markers[first])) {
            stacks[first].extend(&own[first..]);
        }
        let (batch, untried, survivors) = Default::default();
        Self { cover, stacks, batch, untried, survivors, solutions: first.is_none().into(), nodes: 0, work: 0 }
    }

    /// Counts on until the work reaches `until`. Returns whether it has finished.
    pub fn advance(&mut self, until: u64) -> bool {
        while self.work < until {
            // The deepest full batch keeps the stacks short; if there is none, the shallowest node fills the others.
            let nodes = |at: &usize| self.stacks[*at].len() / (self.cover.words + 1 - at);
            let all = 0..self.stacks.len();
            let Some(at) =
                all.clone().rfind(|at| nodes(at) >= BATCH).or_else(|| all.into_iter().find(|at| nodes(at) > 0))
            else {
                return true;
            };
            self.take_batch(at);
            let survivors = self.try_options(at);
            self.push_children(at, survivors);
        }
        false
    }

    fn take_batch(&mut self, at: usize) {
        let (stack, length, markers) = (&mut self.stacks[at], self.cover.words + 1 - at, self.cover.markers[at]);
        self.batch.clear();
        self.batch.extend(stack.drain(stack.len().saturating_sub(BATCH * length)..));
        let options = |word: u64| {
            let later = word & (word - 1) & markers;
            word & !markers & (later & later.wrapping_neg()).wrapping_sub(1)
        };
        self.untried.clear();
        self.untried.extend((0..self.batch.len()).step_by(length).map(|start| (options(self.batch[start]), start)));
    }

    /// Returns how many survivors there are of each kind.
    fn try_options(&mut self, at: usize) -> [usize; 2] {
        let Self { cover, batch, untried, survivors: [near, far], .. } = self;
        let (stride, markers) = (cover.words + 1, [cover.markers[at], cover.markers[at + 1]]);
        let keeps = &cover.keeps[64 * at * stride + at..];
        let (mut left, mut found) = (untried.len(), [0, 0]);
        while left > 0 {
            self.nodes += left as u64;
            self.work += left as u64 + 4;
            near.resize(near.len().max(found[0] + left), (0, 0));
            far.resize(far.len().max(found[1] + left), (0, 0));
            for index in 0..std::mem::take(&mut left) {
                let (options, start) = untried[index];
                let option = options.trailing_zeros();
                let [here, next] = [0, 1].map(|word| batch[start + word] & keeps[option as usize * stride + word]);
                (near[found[0]], far[found[1]]) = ((start as u32, option), (start as u32, option));
                found[0] += usize::from(AlignedCover::is_open(here, markers[0]));
                found[1] += usize::from((here == 0) & ((next == 0) | AlignedCover::is_open(next, markers[1])));
                untried[left] = (options & (options - 1), start);
                left += usize::from(options & (options - 1) != 0);
            }
        }
        found
    }

    fn push_children(&mut self, at: usize, [near, far]: [usize; 2]) {
        let Self { cover, batch, stacks, survivors, .. } = self;
        let (stride, length) = (cover.words + 1, cover.words + 1 - at);
        let operands = |&(start, option): &(u32, u32)| {
            (&batch[start as usize..][..length], &cover.keeps[(64 * at + option as usize) * stride + at..][..length])
        };
        self.work += ((near + far) * (4 + length) / 8) as u64;
        for (row, keeps) in survivors[0][..near].iter().map(operands) {
            stacks[at].extend(row.iter().zip(keeps).map(|(word, keep)| word & keep));
        }
        for (row, keeps) in survivors[1][..far].iter().map(operands) {
            match (1..length).find(|&word| row[word] & keeps[word] != 0) {
                Some(first) if AlignedCover::is_open(row[first] & keeps[first], cover.markers[at + first]) => {
                    stacks[at + first].extend(row[first..].iter().zip(&keeps[first..]).map(|(word, keep)| word & keep));
                }
                Some(_) => {}
                None => self.solutions += 1,
            }
        }
    }
}
