//! Where each part of a state lies in its words.

/// Some bits of one word.
#[derive(Clone, Copy, Default)]
pub struct BitField {
    pub word: u32,
    pub shift: u32,
    pub mask: u64,
}

impl BitField {
    #[inline]
    pub fn get(self, state: &[u64]) -> u64 {
        state[self.word as usize] >> self.shift & self.mask
    }

    /// The field must be clear.
    #[inline]
    pub fn put(self, state: &mut [u64], value: u64) {
        state[self.word as usize] |= value << self.shift;
    }

    /// `put` for each, with one write to a word whose fields come together.
    #[inline]
    pub fn put_all(state: &mut [u64], values: impl Iterator<Item = (Self, u64)>) {
        let (mut word, mut bits) = (0, 0);
        for (field, value) in values {
            if field.word != word {
                state[word as usize] |= bits;
                (word, bits) = (field.word, 0);
            }
            bits |= value << field.shift;
        }
        state[word as usize] |= bits;
    }

    #[inline]
    pub fn replace(self, state: &mut [u64], value: u64) {
        state[self.word as usize] &= !(self.mask << self.shift);
        self.put(state, value);
    }
}

/// Hands out fields one after another. What takes no room gets none, so the layer that two stages share is packed
/// alike by both.
#[derive(Default)]
pub struct Packer {
    pub word: u32,
    used: u32,
}

impl Packer {
    pub fn field(&mut self, values: usize) -> BitField {
        let bits = values.next_power_of_two().ilog2();
        if bits == 0 {
            return BitField::default();
        }
        if self.used + bits > u64::BITS {
            (self.word, self.used) = (self.word + 1, 0);
        }
        self.used += bits;
        BitField { word: self.word, shift: self.used - bits, mask: (1 << bits) - 1 }
    }
}

/// The cells of a step that a layer does not hold. It turns sets of cells into sets of places on the frontier.
pub struct Gaps {
    /// For each, in order, the set of the cells before it.
    below: Vec<u64>,
}

impl Gaps {
    pub fn new(held: &[u8]) -> Self {
        let gaps = (0..held.last().copied().unwrap_or(0)).filter(|cell| !held.contains(cell));
        Self { below: gaps.map(|cell| (1 << cell) - 1).collect() }
    }

    /// The set must have held cells only.
    #[inline]
    pub fn close(&self, cells: u64) -> u64 {
        self.below.iter().rev().fold(cells, |set, below| set & below | set >> 1 & !below)
    }

    #[inline]
    pub fn open(&self, places: u64) -> u64 {
        self.below.iter().fold(places, |set, below| set & below | (set & !below) << 1)
    }
}
