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
