//! Blocks that a step has finished with, kept to be its next new ones.
//!
//! They are still in the cache, and threads that free each other's blocks would queue at the allocator.

use std::collections::VecDeque;

/// The spares may hold this fraction of a layer's words...
const SHARE_OF_A_LAYER: usize = 128;
/// ...in no more blocks than this, which keeps the search for a length short.
const MOST_BLOCKS: usize = 64;

pub type Block = Vec<u64>;

pub struct Spares {
    /// The oldest first.
    blocks: VecDeque<Block>,
    words: usize,
    most_words: usize,
}

impl Spares {
    pub fn for_layer(words: usize) -> Self {
        Self { blocks: VecDeque::new(), words: 0, most_words: words / SHARE_OF_A_LAYER }
    }

    /// An empty block with room for exactly so many words.
    pub fn take(&mut self, words: usize) -> Block {
        let fitting = self.blocks.iter().rposition(|block| block.capacity() == words);
        let Some(mut block) = fitting.and_then(|at| self.blocks.remove(at)) else { return Block::with_capacity(words) };
        self.words -= words;
        block.clear();
        block
    }

    pub fn give(&mut self, block: Block) {
        self.words += block.capacity();
        self.blocks.push_back(block);
        while self.words > self.most_words || self.blocks.len() > MOST_BLOCKS {
            self.words -= self.blocks.pop_front().map_or(0, |oldest| oldest.capacity());
        }
    }
}
