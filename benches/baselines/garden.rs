//! A hand-written simulator of the Zen Puzzle Garden, on bitboards, under a genetic algorithm or random play.
//!
//! `garden ga|random GARDEN SEED EVALUATIONS` prints the fewest moves found, or `none`. Gardens have up to 128 cells.

const OUTSIDE: u8 = u8::MAX;
const SLOTS: usize = 200;
const STALL: u64 = 60_000;

/// The monk's cell, or with `ENTERING` the cell that he enters, times 4, plus his direction.
type Gene = u16;
const ENTERING: Gene = 1 << 9;

struct Garden {
    /// Up, right, down, left.
    next: Vec<[u8; 4]>,
    sand: u128,
    leaves: u128,
    /// For each cell, the leaves that must be raked before it.
    earlier: Vec<u128>,
    entries: Vec<Gene>,
    start: State,
}

#[derive(Clone, Copy)]
struct State {
    raked: u128,
    statues: u128,
    monk: u8,
    facing: usize,
}

fn bit(cell: u8) -> u128 {
    if cell == OUTSIDE { 0 } else { 1 << cell }
}

impl Garden {
    fn parse(text: &str) -> Self {
        let symbols: Vec<u8> = text.bytes().filter(|&symbol| symbol != b'/').collect();
        let (size, width) = (symbols.len(), text.find('/').unwrap_or(text.len()));
        assert!(size <= 128, "the garden is too large");
        let all = |keep: &dyn Fn(u8) -> bool| (0..size).filter(|&at| keep(symbols[at])).map(|at| 1 << at).sum();
        let neighbours = |at: usize| {
            let (up, right) = (at.checked_sub(width), (at % width + 1 < width).then_some(at + 1));
            let (down, left) = ((at + width < size).then_some(at + width), (at % width > 0).then(|| at - 1));
            [up, right, down, left].map(|cell| cell.map_or(OUTSIDE, |cell| cell as u8))
        };
        let next: Vec<_> = (0..size).map(neighbours).collect();
        let is_entry = |&way: &usize| symbols[way / 4] != b'#' && next[way / 4][way % 4 ^ 2] == OUTSIDE;
        let before = |own: u8| all(&|other| own.is_ascii_digit() && other.is_ascii_digit() && other < own);
        Self {
            sand: all(&|symbol| symbol != b'#'),
            leaves: all(&|symbol| symbol.is_ascii_digit()),
            earlier: symbols.iter().map(|&own| before(own)).collect(),
            entries: (0..4 * size).filter(is_entry).map(|way| ENTERING | way as Gene).collect(),
            start: State { raked: 0, statues: all(&|symbol| symbol == b'S'), monk: OUTSIDE, facing: 0 },
            next,
        }
    }

    /// Makes the move if it is legal.
    fn play(&self, state: &mut State, gene: Gene) -> bool {
        let (cell, way) = ((gene >> 2) as u8 & 127, gene as usize % 4);
        let entering = gene & ENTERING != 0;
        if state.monk != if entering { OUTSIDE } else { cell } || !entering && state.facing == way ^ 2 {
            return false;
        }
        let mut ahead = if entering { cell } else { self.next[cell as usize][way] };
        let free = self.sand & !state.raked & !state.statues;
        if state.statues & bit(ahead) != 0 {
            let beyond = bit(self.next[ahead as usize][way]) & free & !self.leaves;
            if beyond != 0 {
                state.statues ^= bit(ahead) | beyond;
                (state.raked, state.monk, state.facing) = (state.raked | bit(ahead), ahead, way);
            }
            return beyond != 0;
        }
        let before = state.raked;
        while free & bit(ahead) != 0 && self.earlier[ahead as usize] & !state.raked == 0 {
            (state.raked, state.monk, state.facing) = (state.raked | bit(ahead), ahead, way);
            ahead = self.next[ahead as usize][way];
        }
        if ahead == OUTSIDE {
            state.monk = OUTSIDE;
        }
        ahead == OUTSIDE || state.raked != before
    }

    fn play_at_random(&self, state: &mut State, random: &mut Random) -> Option<Gene> {
        let mut genes = [0; 512];
        let mut count = if state.monk == OUTSIDE { self.entries.len() } else { 4 };
        if state.monk == OUTSIDE {
            genes[..count].copy_from_slice(&self.entries);
        } else {
            (0..4).for_each(|way| genes[way] = Gene::from(state.monk) * 4 + way as Gene);
        }
        while count > 0 {
            let at = random.below(count);
            if self.play(state, genes[at]) {
                return Some(genes[at]);
            }
            count -= 1;
            genes[at] = genes[count];
        }
        None
    }

    fn unmet(&self, state: &State) -> u32 {
        (self.sand & !state.raked & !state.statues).count_ones() + u32::from(state.monk != OUTSIDE)
    }
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        ((u128::from(mix(self.0, self.0 ^ 0xe703_7ed1_a0b4_28db)) * bound as u128) >> 64) as usize
    }
}

fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// The moves played, the state before each and after the last, and the score: unmet cells, then moves.
#[derive(Clone, Default)]
struct Walk {
    genes: Vec<Gene>,
    states: Vec<State>,
    score: (u32, usize),
}

impl Walk {
    /// Goes on with the first of `wishes` that is legal, or else at random, until the goal or a dead end.
    fn finish(&mut self, garden: &Garden, wishes: &mut Vec<Gene>, random: &mut Random) {
        let mut state = self.states[self.genes.len()];
        while garden.unmet(&state) > 0 {
            let wished = wishes.iter().position(|&gene| garden.play(&mut state, gene)).map(|at| wishes.remove(at));
            let Some(gene) = wished.or_else(|| garden.play_at_random(&mut state, random)) else { break };
            self.genes.push(gene);
            self.states.push(state);
        }
        self.score = (garden.unmet(&state), self.genes.len());
    }

    fn vary(&mut self, garden: &Garden, slots: &[Walk], wishes: &mut Vec<Gene>, random: &mut Random) {
        let mut select = || (0..3).map(|_| &slots[random.below(SLOTS)]).min_by_key(|walk| walk.score).unwrap();
        let (mother, father) = (select(), select());
        // Early, as puz cuts, so that an evaluation plays as many moves in both.
        let cut = (0..3).map(|_| random.below(mother.genes.len().max(1))).min().unwrap();
        self.genes.extend(&mother.genes[..cut]);
        self.states.extend(&mother.states[1..=cut]);
        let mut rest = &mother.genes[cut..];
        match random.below(100) {
            0..30 => wishes.extend(&father.genes),
            30..65 => wishes.extend(garden.play_at_random(&mut mother.states[cut].clone(), random)),
            _ => rest = &rest[rest.len().min(1 + random.below(3))..],
        }
        wishes.extend(rest);
    }

    fn slot(&self) -> usize {
        let State { raked, statues, monk, .. } = self.states[self.genes.len()];
        let words = [raked as u64, (raked >> 64) as u64, statues as u64, (statues >> 64) as u64, monk.into()];
        words.iter().fold(0, |hash, word| mix(hash ^ word, 0x9e37_79b9_7f4a_7c15)) as usize % SLOTS
    }
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let (evolves, garden) = (args[1] == "ga", Garden::parse(&args[2]));
    let (mut random, budget) = (Random(args[3].parse().unwrap()), args[4].parse::<u64>().unwrap());
    let (mut slots, mut child, mut wishes) = (Vec::<Walk>::new(), Walk::default(), Vec::new());
    let (mut best, mut record, mut gain_at) = ((u32::MAX, 0), (u32::MAX, 0), 0);
    for evaluation in 0..budget {
        wishes.clear();
        child.genes.clear();
        child.states.splice(.., [garden.start]);
        if slots.len() == SLOTS {
            child.vary(&garden, &slots, &mut wishes, &mut random);
        }
        child.finish(&garden, &mut wishes, &mut random);
        if child.score < record {
            (best, record, gain_at) = (best.min(child.score), child.score, evaluation);
        }
        if evaluation - gain_at > STALL {
            record = (u32::MAX, 0);
            slots.clear();
        } else if evolves && slots.len() < SLOTS {
            slots.push(child.clone());
        } else if evolves && child.score <= slots[child.slot()].score {
            let slot = child.slot();
            std::mem::swap(&mut slots[slot], &mut child);
        }
    }
    println!("{}", if best.0 == 0 { best.1.to_string() } else { "none".into() });
}
