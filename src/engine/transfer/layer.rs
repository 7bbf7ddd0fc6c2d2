//! One number for each state of a layer, and the loops that take them through a step.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::semiring::Semiring;
use super::spares::{Block, Spares};
use crate::control::{Control, Stop};
use crate::encode::frontier::{Batch, Blocked, Indexed, LayerStep, Part, Patch};
use crate::technique::Threshold;
use crate::util::parallel;

/// Smaller layers are not worth sharing among threads.
const PARALLEL_STATES: Threshold<u64> = Threshold { usual: 1 << 14, lowered: 4 };
/// Most blocks are too small to be a job of their own.
const BLOCKS_IN_A_JOB: usize = 16;

#[derive(Clone)]
pub struct Layer {
    /// A number is a count for each cost, or just one.
    terms: usize,
    /// Words in a term.
    words: usize,
    /// The numbers in the order of their states, cut wherever the last step found it handy.
    blocks: Vec<Block>,
    /// At least as long as the last word of any term.
    top: u64,
}

impl Layer {
    /// The first layer.
    pub fn of(number: u64) -> Self {
        Self { terms: 1, words: 1, blocks: vec![vec![number]], top: number }
    }

    pub fn terms(&self) -> usize {
        self.terms
    }

    pub fn words(&self) -> usize {
        self.words
    }

    pub fn width(&self) -> usize {
        self.terms * self.words
    }

    /// One more than the highest cost that any state has a count for.
    pub fn terms_in_use(&self) -> usize {
        let in_use = |most: usize, number: &[u64]| {
            number[most..].iter().rposition(|&word| word != 0).map_or(most, |last| most + last + 1)
        };
        self.numbers().fold(1, in_use).div_ceil(self.words)
    }

    /// How many times over every number could double, and still fit.
    pub fn headroom(&self) -> u32 {
        self.top.leading_zeros()
    }

    pub fn states(&self) -> u64 {
        (self.blocks.iter().map(Vec::len).sum::<usize>() / self.width()) as u64
    }

    pub fn numbers(&self) -> impl Iterator<Item = &[u64]> {
        self.blocks.iter().flat_map(|block| block.chunks(self.width()))
    }

    /// The numbers one after another.
    pub fn flattened(&self) -> Layer {
        Self { blocks: vec![self.blocks.concat()], ..*self }
    }

    /// A state's number, in a flattened layer.
    pub fn number(&self, state: u64) -> &[u64] {
        &self.blocks[0][state as usize * self.width()..][..self.width()]
    }

    /// Makes room for more terms, or longer ones.
    pub fn widen(&mut self, terms: usize, words: usize, control: &Control) -> Result<(), Stop> {
        // How much of the old blocks' memory serves again is up to the allocator, so ask as the work goes on.
        const INSTALMENTS: usize = 16;
        let (old_words, old_width) = (self.words, self.width());
        let widen = |block: &mut Block| {
            let mut wider = vec![0; block.len() / old_width * terms * words];
            for (to, from) in wider.chunks_exact_mut(terms * words).zip(block.chunks_exact(old_width)) {
                for (to, from) in to.chunks_exact_mut(words).zip(from.chunks_exact(old_words)) {
                    to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
                }
            }
            *block = wider;
            control.check()
        };
        let at_once = self.blocks.len().div_ceil(INSTALMENTS).max(1);
        for blocks in self.blocks.chunks_mut(at_once) {
            let states = blocks.iter().map(Vec::len).sum::<usize>() / old_width;
            control.room_for((8 * states * terms * words) as u64)?;
            parallel::try_map(blocks.chunks_mut(BLOCKS_IN_A_JOB), true, |blocks| {
                blocks.iter_mut().try_for_each(widen)
            })?;
        }
        self.top = if words > old_words { 0 } else { self.top };
        (self.terms, self.words) = (terms, words);
        Ok(())
    }

    /// Divides terms of one word by `2 ^ bits`, rounding up.
    pub fn shrink(&mut self, bits: u32) {
        self.blocks.par_iter_mut().for_each(|block| block.iter_mut().for_each(|word| *word = word.div_ceil(1 << bits)));
        self.top = (self.top >> bits << 1) | 1;
    }

    /// The most numbers that are held at once while a layer of `states` takes the step.
    pub fn peak(states: u64, step: &LayerStep) -> u64 {
        match step {
            LayerStep::Indexed(_) => states + step.states(),
            LayerStep::Blocked(step) => {
                let largest = step.batches.iter().map(|batch| batch.states).max().unwrap_or(0);
                let (threads, widest) = (rayon::current_num_threads() as u64, states.max(step.states));
                // An allocator keeps what one thread has freed from the others.
                let stranded = if threads > 1 { widest / 4 } else { 0 };
                widest + stranded + step.states.min(largest * threads)
            }
        }
    }

    pub fn advance(&mut self, step: &LayerStep, semiring: impl Semiring, control: &Control) -> Result<(), Stop> {
        match step {
            LayerStep::Indexed(step) => self.gather(step, semiring, control),
            LayerStep::Blocked(step) => self.patch(step, semiring, control),
        }
    }

    fn gather<T: Semiring>(&mut self, step: &Indexed, semiring: T, control: &Control) -> Result<(), Stop> {
        let (old, width) = (&self.blocks[0], semiring.width());
        let states = step.parts.iter().map(|part| part.ends.len()).sum::<usize>();
        let mut new = vec![T::BLANK; states * width];
        let mut rest = &mut new[..];
        let shares = step.parts.iter().filter_map(|part| Some((part, rest.split_off_mut(..part.ends.len() * width)?)));
        let fill = |(part, numbers): (&Part, &mut [u64])| {
            for (offset, number) in numbers.chunks_exact_mut(semiring.width()).enumerate() {
                for &(from, choice) in part.ways_in(offset) {
                    let from = &old[from as usize * semiring.width()..][..semiring.width()];
                    semiring.add(number, from, step.costs.get(choice as usize).copied().unwrap_or(0));
                }
            }
            control.check().map(|()| top_of(numbers, semiring))
        };
        let tops = parallel::try_map(shares, states as u64 >= control.threshold(PARALLEL_STATES), fill)?;
        (self.blocks, self.top) = (vec![new], tops.into_iter().fold(0, |all, top| all | top));
        Ok(())
    }

    fn patch(&mut self, step: &Blocked, semiring: impl Semiring, control: &Control) -> Result<(), Stop> {
        self.cut(&step.source_lengths, control)?;
        let mut old = std::mem::replace(&mut self.blocks, vec![Block::new(); step.target_count]);
        let mut take = |&block: &u32| std::mem::take(&mut old[block as usize]);
        let jobs = step.batches.iter().map(|batch| (batch, batch.sources.iter().map(&mut take).collect()));
        let for_a_thread = |_| Mutex::new(Spares::for_layer(step.states as usize * semiring.width()));
        let spares: Vec<_> = (0..rayon::current_num_threads()).map(for_a_thread).collect();
        let done = parallel::try_map(jobs, step.states >= control.threshold(PARALLEL_STATES), |(batch, sources)| {
            let own = spares[rayon::current_thread_index().unwrap_or(0)].lock();
            run(batch, sources, &step.patches, &mut own.unwrap_or_else(PoisonError::into_inner), semiring, control)
        })?;
        for (batch, (blocks, top)) in step.batches.iter().zip(done) {
            batch.targets.iter().zip(blocks).for_each(|(target, block)| self.blocks[target.block as usize] = block);
            self.top |= top;
        }
        Ok(())
    }

    /// Cuts the numbers into blocks of these lengths.
    fn cut(&mut self, lengths: &[u32], control: &Control) -> Result<(), Stop> {
        let width = self.width();
        let words = lengths.iter().map(|&length| length as usize * width);
        if words.clone().eq(self.blocks.iter().map(Vec::len)) {
            return Ok(());
        }
        let mut old = std::mem::take(&mut self.blocks).into_iter();
        let (mut current, mut used) = (Block::new(), 0);
        for words in words {
            control.check()?;
            let mut block = Block::with_capacity(words);
            while block.len() < words {
                if used == current.len() {
                    (current, used) = (old.next().expect("both cuts are of one layer"), 0);
                }
                let taken = (words - block.len()).min(current.len() - used);
                block.extend_from_slice(&current[used..used + taken]);
                used += taken;
            }
            self.blocks.push(block);
        }
        Ok(())
    }
}

fn top_of<T: Semiring>(numbers: &[u64], semiring: T) -> u64 {
    if !T::CAN_OVERFLOW {
        return 0;
    }
    numbers.chunks_exact(semiring.words()).fold(0, |top, term| top | term[semiring.words() - 1])
}

/// Makes a batch's new blocks. Where it can, a new block is an old one updated in place.
///
/// Also returns the last words of the numbers that have changed, or-ed together.
fn run<T: Semiring>(
    batch: &Batch,
    mut sources: Vec<Block>,
    patches: &[Patch],
    spares: &mut Spares,
    semiring: T,
    control: &Control,
) -> Result<(Vec<Block>, u64), Stop> {
    let (mut blocks, mut top) = (Vec::with_capacity(batch.targets.len()), 0);
    for target in &batch.targets {
        control.check()?;
        let words = target.length as usize * semiring.width();
        let (mut block, feeds) = match &batch.feeds[target.feeds.clone()] {
            [first, rest @ ..] if first.is_copy && first.is_last => {
                (std::mem::take(&mut sources[first.source as usize]), rest)
            }
            [first, rest @ ..] if first.is_copy => {
                let mut block = spares.take(words);
                block.extend_from_slice(&sources[first.source as usize]);
                (block, rest)
            }
            feeds => {
                let mut block = spares.take(words);
                block.resize(words, T::BLANK);
                (block, feeds)
            }
        };
        for feed in feeds {
            let (source, patch) = (&mut sources[feed.source as usize], &patches[feed.patch as usize]);
            if patch.is_scattered(source.len() / semiring.width()) {
                warm(source);
                warm(&block);
            }
            apply(patch, source, &mut block, feed.cost + patch.cost, semiring);
            if feed.is_last {
                spares.give(std::mem::take(source));
            }
        }
        if !feeds.is_empty() {
            top |= top_of(&block, semiring);
        }
        blocks.push(block);
    }
    Ok((blocks, top))
}

/// Reads a word of each cache line. Memory streams much faster than it serves the jumps of a patch.
fn warm(block: &[u64]) {
    std::hint::black_box(block.iter().step_by(8).fold(0, |all, word| all | word));
}

fn apply(patch: &Patch, source: &[u64], target: &mut [u64], cost: u64, semiring: impl Semiring) {
    let words = |first: u32, length: u32| {
        first as usize * semiring.width()..(first as usize + length as usize) * semiring.width()
    };
    for &[from, to] in &patch.singles {
        semiring.add(&mut target[words(to, 1)], &source[words(from, 1)], cost);
    }
    for &[from, to, length] in &patch.runs {
        semiring.add_all(&mut target[words(to, length)], &source[words(from, length)], cost);
    }
}
