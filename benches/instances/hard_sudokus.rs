//! Writes `hard-sudokus.txt`: `rustc -O hard_sudokus.rs && ./hard_sudokus > hard-sudokus.txt`.
//!
//! Each puzzle is bred by erasing a given and adding others. A child takes its parent's place if a solver that knows
//! naked and hidden singles needs as many guesses to prove it unique, whichever way up it is.

const PUZZLES: usize = 25;
const GENERATIONS: usize = 1500;

/// For each cell, a bit for each digit that it may hold.
type Grid = [u16; 81];
const ANY: u16 = 511;

struct Breeder {
    houses: Vec<[usize; 9]>,
    seed: u64,
}

impl Breeder {
    fn below(&mut self, end: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) as usize % end
    }

    fn singles(&self, mut grid: Grid) -> Option<Grid> {
        loop {
            let before = grid;
            for house in &self.houses {
                let (mut placed, mut once, mut twice) = (0, 0, 0);
                for digits in house.map(|cell| grid[cell]) {
                    if digits.is_power_of_two() {
                        placed = (placed & digits == 0).then_some(placed | digits)?;
                    }
                    (once, twice) = (once | digits, twice | once & digits);
                }
                for &cell in house {
                    if !grid[cell].is_power_of_two() {
                        let left = grid[cell] & !placed;
                        grid[cell] = if left & !twice != 0 { left & !twice } else { left };
                    }
                }
                if once != ANY || house.iter().any(|&cell| grid[cell] == 0) {
                    return None;
                }
            }
            if grid == before {
                return Some(grid);
            }
        }
    }

    /// Finds up to two solutions, and gives the number of guesses.
    fn solve(&self, grid: Grid, found: &mut Vec<Grid>) -> u32 {
        let Some(grid) = self.singles(grid).filter(|_| found.len() < 2) else { return 0 };
        let open = (0..81).filter(|&cell| !grid[cell].is_power_of_two());
        let Some(cell) = open.min_by_key(|&cell| grid[cell].count_ones()) else {
            found.push(grid);
            return 0;
        };
        let lowest = 1 << grid[cell].trailing_zeros();
        let with = |digits| std::array::from_fn(|at| if at == cell { digits } else { grid[at] });
        1 + self.solve(with(lowest), found) + self.solve(with(grid[cell] ^ lowest), found)
    }

    fn solutions(&self, grid: Grid) -> Vec<Grid> {
        let mut found = Vec::new();
        self.solve(grid, &mut found);
        found
    }

    fn hardness(&self, grid: Grid) -> u32 {
        let turned = |grid: &Grid| Some(std::array::from_fn(|at| grid[at % 9 * 9 + 8 - at / 9]));
        std::iter::successors(Some(grid), turned).take(4).map(|grid| self.solve(grid, &mut Vec::new())).min().unwrap()
    }

    /// A minimal puzzle near `grid`, which need not have a unique solution.
    fn child(&mut self, mut grid: Grid) -> Grid {
        let givens: Vec<usize> = (0..81).filter(|&cell| grid[cell] != ANY).collect();
        if !givens.is_empty() {
            grid[givens[self.below(givens.len())]] = ANY;
        }
        while let [first, second] = self.solutions(grid)[..] {
            // The two that are found first are alike, so one given that parts them would seldom be enough.
            let open: Vec<usize> = (0..81).filter(|&cell| grid[cell] == ANY).collect();
            let cell = open[self.below(open.len())];
            let guess = std::array::from_fn(|at| if at == cell { 1 << self.below(9) } else { grid[at] });
            if first[cell] != second[cell] {
                grid[cell] = [first, second][self.below(2)][cell];
            } else if guess[cell] != first[cell] && !self.solutions(guess).is_empty() {
                grid = guess;
            }
        }
        let start = self.below(81);
        for cell in (0..81).map(|step| (start + 28 * step) % 81) {
            let given = grid[cell];
            grid[cell] ^= ANY;
            grid[cell] = if given == ANY || self.solutions(grid).is_empty() { ANY } else { given };
        }
        grid
    }
}

fn main() {
    let cells: [fn(usize, usize) -> usize; 3] =
        [|row, at| 9 * row + at, |column, at| 9 * at + column, |b, at| b / 3 * 27 + b % 3 * 3 + at / 3 * 9 + at % 3];
    let houses = cells.iter().flat_map(|cell| (0..9).map(move |house| std::array::from_fn(|at| cell(house, at))));
    let mut breeder = Breeder { houses: houses.collect(), seed: 1 };
    for _ in 0..PUZZLES {
        let (mut grid, mut hardness) = ([ANY; 81], 0);
        for _ in 0..GENERATIONS {
            let child = breeder.child(grid);
            let guesses = breeder.hardness(child);
            if guesses >= hardness {
                (grid, hardness) = (child, guesses);
            }
        }
        eprintln!("{hardness} guesses");
        let symbol = |&digits: &u16| if digits == ANY { '.' } else { char::from(b'1' + digits.ilog2() as u8) };
        println!("{}", grid.iter().map(symbol).collect::<String>());
    }
}
