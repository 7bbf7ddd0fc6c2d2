//! The 15-puzzle by hand: IDA* with additive 5-5-5 tables, built with the blank tracked, and a mirrored look-up.
//!
//! Reads one puzzle a line, with 0 for the blank, and prints the fewest moves to `0 1 2 ... 15`.

const GROUPS: [[usize; 5]; 3] = [[1, 2, 3, 6, 7], [4, 5, 8, 9, 12], [10, 11, 13, 14, 15]];
const ENTRIES: usize = 1 << 20;

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    let (row, col) = (cell / 4, cell % 4);
    [(row > 0, cell.wrapping_sub(4)), (col > 0, cell.wrapping_sub(1)), (col < 3, cell + 1), (row < 3, cell + 4)]
        .into_iter()
        .filter_map(|(exists, next)| exists.then_some(next))
}

fn mirror(cell: usize) -> usize {
    cell % 4 * 4 + cell / 4
}

/// The cells that the blank reaches from those of `region` through those of `free`.
fn flood(mut region: u16, free: u16) -> u16 {
    loop {
        let wider = free & (region | region << 4 | region >> 4 | (region & 0x7777) << 1 | (region & 0xeeee) >> 1);
        if wider == region {
            return region;
        }
        region = wider;
    }
}

/// The moves of a group's tiles that bring them home, indexed by four bits for each tile's cell.
fn table(group: [usize; 5]) -> Vec<u8> {
    let (mut distances, mut blanks_seen) = (vec![u8::MAX; ENTRIES], vec![0_u16; ENTRIES]);
    let mut layer = vec![((0..5).map(|at| group[at] << (4 * at)).sum::<usize>(), 0)];
    let mut distance = 0;
    while !layer.is_empty() {
        for (index, blank) in std::mem::take(&mut layer) {
            if blanks_seen[index] >> blank & 1 == 1 {
                continue;
            }
            let region = flood(1 << blank, (0..5).fold(u16::MAX, |free, at| free & !(1 << (index >> (4 * at) & 15))));
            blanks_seen[index] |= region;
            distances[index] = distances[index].min(distance);
            for shift in [0, 4, 8, 12, 16] {
                let from = index >> shift & 15;
                let moves = neighbours(from).filter(|to| region >> to & 1 == 1);
                let moved = moves.map(|to| (index ^ (from ^ to) << shift, from));
                layer.extend(moved.filter(|&(index, blank)| blanks_seen[index] >> blank & 1 == 0));
            }
        }
        distance += 1;
    }
    distances
}

/// The three indices of a board side by side, and the sum of their entries.
#[derive(Clone, Copy)]
struct View {
    indices: u64,
    estimate: u8,
}

struct Solver {
    /// One table after another.
    distances: Vec<u8>,
    /// For each tile, its group and where its cell stands in `View::indices`.
    homes: [(usize, usize); 16],
    neighbours: [Vec<usize>; 16],
    board: [usize; 16],
}

impl Solver {
    fn entry(&self, indices: u64, group: usize) -> u8 {
        self.distances[group * ENTRIES + (indices >> (20 * group)) as usize % ENTRIES]
    }

    fn view(&self, map: fn(usize) -> usize) -> View {
        let tiles = (0..16).filter(|&cell| self.board[cell] != 0);
        let indices = tiles.map(|cell| (map(cell) as u64) << self.homes[map(self.board[cell])].1).sum();
        View { indices, estimate: (0..3).map(|group| self.entry(indices, group)).sum() }
    }

    fn slide(&self, view: View, tile: usize, from: usize, to: usize) -> View {
        let (group, shift) = self.homes[tile % 16];
        let indices = view.indices ^ ((from ^ to) as u64) << shift;
        View { indices, estimate: view.estimate - self.entry(view.indices, group) + self.entry(indices, group) }
    }

    fn solves(&mut self, blank: usize, came_from: usize, [direct, mirrored]: [View; 2], left: u8) -> bool {
        if direct.estimate == 0 {
            return true;
        }
        for at in 0..self.neighbours[blank].len() {
            let from = self.neighbours[blank][at];
            if from == came_from {
                continue;
            }
            let tile = self.board[from];
            let direct = self.slide(direct, tile, from, blank);
            if direct.estimate >= left {
                continue;
            }
            let mirrored = self.slide(mirrored, mirror(tile), mirror(from), mirror(blank));
            if mirrored.estimate >= left {
                continue;
            }
            self.board[blank] = tile;
            if self.solves(from, blank, [direct, mirrored], left - 1) {
                return true;
            }
            self.board[from] = tile;
        }
        false
    }
}

fn main() {
    let mut solver = Solver {
        distances: GROUPS.into_iter().flat_map(table).collect(),
        homes: [(0, 0); 16],
        neighbours: std::array::from_fn(|cell| neighbours(cell).collect()),
        board: [0; 16],
    };
    for (at, &tile) in GROUPS.iter().flatten().enumerate() {
        solver.homes[tile] = (at / 5, 4 * at);
    }
    for line in std::io::stdin().lines() {
        let tiles: Vec<usize> = line.unwrap().split_whitespace().map(|tile| tile.parse().unwrap()).collect();
        solver.board = tiles.try_into().expect("sixteen numbers");
        let blank = solver.board.iter().position(|&tile| tile == 0).expect("a blank");
        let views = [solver.view(|cell| cell), solver.view(mirror)];
        let mut thresholds = (views[0].estimate.max(views[1].estimate)..=80).step_by(2);
        println!("{}", thresholds.find(|&moves| solver.solves(blank, 16, views, moves)).expect("a solvable puzzle"));
    }
}
