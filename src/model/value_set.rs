//! Sets of positions in a domain.

use std::ops::Range;

use smallvec::SmallVec;

/// Kept as sorted ranges that do not touch, so `x != 5` is small however large the domain.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ValueSet(SmallVec<[(u32, u32); 2]>);

impl ValueSet {
    #[inline]
    pub fn single(value: u32) -> Self {
        Self(SmallVec::from_buf_and_len([(value, value + 1); 2], 1))
    }

    pub fn range(values: Range<u32>) -> Self {
        Self::from_sorted([(values.start, values.end)])
    }

    fn from_sorted(ranges: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut merged = SmallVec::<[(u32, u32); 2]>::new();
        for (start, end) in ranges.into_iter().filter(|(start, end)| start < end) {
            match merged.last_mut() {
                Some(last) if start <= last.1 => last.1 = last.1.max(end),
                _ => merged.push((start, end)),
            }
        }
        Self(merged)
    }

    pub fn contains(&self, value: u32) -> bool {
        let next = self.0.partition_point(|&(_, end)| end <= value);
        self.0.get(next).is_some_and(|&(start, _)| start <= value)
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|(start, end)| end - start).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The one member, if there is exactly one.
    pub fn only(&self) -> Option<u32> {
        match self.0[..] {
            [(start, end)] if start + 1 == end => Some(start),
            _ => None,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.ranges().flatten()
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.0.iter().map(|&(start, end)| start..end)
    }

    pub fn complement(&self, size: u32) -> Self {
        let starts = std::iter::once(0).chain(self.0.iter().map(|&(_, end)| end));
        let ends = self.0.iter().map(|&(start, _)| start).chain([size]);
        Self::from_sorted(starts.zip(ends))
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_sorted(itertools::merge(self.0.iter().copied(), other.0.iter().copied()))
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let (mut ours, mut theirs, mut both) = (&self.0[..], &other.0[..], SmallVec::new());
        while let ([a, ..], [b, ..]) = (ours, theirs) {
            if a.0.max(b.0) < a.1.min(b.1) {
                both.push((a.0.max(b.0), a.1.min(b.1)));
            }
            if a.1 <= b.1 { ours = &ours[1..] } else { theirs = &theirs[1..] }
        }
        Self(both)
    }
}

impl FromIterator<u32> for ValueSet {
    fn from_iter<I: IntoIterator<Item = u32>>(values: I) -> Self {
        let mut values: SmallVec<[u32; 16]> = values.into_iter().collect();
        values.sort_unstable();
        Self::from_sorted(values.into_iter().map(|value| (value, value + 1)))
    }
}
