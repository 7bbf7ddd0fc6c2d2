//! A hand-written solver of Ricochet Robots on 16 x 16 cells: IDA* with a table of the states met, in which the three
//! helpers are sorted. The estimate is the moves that the first robot would need if it could stop anywhere.
//!
//! `ricochet WALLS` reads lines of five cells, the robots' and the target, and prints the fewest moves for each.

use std::io::BufRead;

const SIDE: usize = 16;
/// Up, down, left, right.
const STEPS: [i32; 4] = [-16, 16, -1, 1];

struct Solver {
    /// Where a robot that is alone stops, from each cell in each direction.
    stops: [[u8; 4]; 256],
    estimates: [u8; 256],
    /// Open addressing: a state, and above it the most moves that were left there.
    table: Vec<u64>,
    filled: usize,
}

fn stops(walls: &[u8]) -> [[u8; 4]; 256] {
    let is_open = |cell: usize, way: usize| {
        let (is_inside, near, sides): (bool, usize, &[u8]) = match way {
            0 => (cell >= SIDE, cell.wrapping_sub(SIDE), b"v+"),
            1 => (cell + SIDE < 256, cell, b"v+"),
            2 => (cell % SIDE > 0, cell.wrapping_sub(1), b">+"),
            _ => (cell % SIDE + 1 < SIDE, cell, b">+"),
        };
        is_inside && !sides.contains(&walls[near]) && walls[(cell as i32 + STEPS[way]) as usize] != b'#'
    };
    let stop = |mut cell: usize, way: usize| {
        while is_open(cell, way) {
            cell = (cell as i32 + STEPS[way]) as usize;
        }
        cell as u8
    };
    std::array::from_fn(|cell| std::array::from_fn(|way| stop(cell, way)))
}

impl Solver {
    fn new(stops: [[u8; 4]; 256], target: u8) -> Self {
        let (mut estimates, mut queue) = ([u8::MAX; 256], std::collections::VecDeque::from([target]));
        estimates[target as usize] = 0;
        while let Some(from) = queue.pop_front() {
            for way in 0..4 {
                let mut cell = from;
                while cell != stops[from as usize][way] {
                    cell = (cell as i32 + STEPS[way]) as u8;
                    if estimates[cell as usize] == u8::MAX {
                        estimates[cell as usize] = estimates[from as usize] + 1;
                        queue.push_back(cell);
                    }
                }
            }
        }
        Self { stops, estimates, table: vec![0; 1 << 12], filled: 0 }
    }

    fn slide(&self, robots: [u8; 4], from: u8, way: usize) -> u8 {
        let mut to = self.stops[from as usize][way];
        for other in robots {
            let is_in_line = way >= 2 || (other ^ from) % 16 == 0;
            let is_between = if way % 2 == 0 { to <= other && other < from } else { from < other && other <= to };
            if is_in_line && is_between {
                to = (other as i32 - STEPS[way]) as u8;
            }
        }
        to
    }

    fn slot(&self, key: u32) -> usize {
        let mask = self.table.len() - 1;
        let mut slot = (u64::from(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & mask;
        while self.table[slot] != 0 && self.table[slot] as u32 != key {
            slot = (slot + 1) & mask;
        }
        slot
    }

    /// Whether the state has not been met with as many moves left.
    fn is_new(&mut self, [first, a, b, c]: [u8; 4], left: u8) -> bool {
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        let key = u32::from_le_bytes([first, least, a ^ b ^ c ^ least ^ most, most]);
        let (slot, entry) = (self.slot(key), u64::from(left) << 32 | u64::from(key));
        if self.table[slot] >= entry {
            return false;
        }
        self.filled += usize::from(self.table[slot] == 0);
        self.table[slot] = entry;
        if 2 * self.filled > self.table.len() {
            let larger = vec![0; 4 * self.table.len()];
            for entry in std::mem::replace(&mut self.table, larger).into_iter().filter(|&entry| entry != 0) {
                let slot = self.slot(entry as u32);
                self.table[slot] = entry;
            }
        }
        true
    }

    fn solves(&mut self, robots: [u8; 4], left: u8) -> bool {
        let estimate = self.estimates[robots[0] as usize];
        if estimate == 0 || estimate > left || !self.is_new(robots, left) {
            return estimate == 0;
        }
        // With no move to spare, only the first robot may move.
        for robot in 0..if estimate == left { 1 } else { 4 } {
            for way in 0..4 {
                let mut next = robots;
                next[robot] = self.slide(robots, robots[robot], way);
                if next != robots && self.solves(next, left - 1) {
                    return true;
                }
            }
        }
        false
    }
}

fn main() {
    let walls: Vec<u8> = std::env::args().nth(1).expect("no walls").bytes().filter(|&symbol| symbol != b'/').collect();
    for line in std::io::stdin().lock().lines() {
        let cells: Vec<u8> = line.unwrap().split_whitespace().map(|cell| cell.parse().unwrap()).collect();
        let mut solver = Solver::new(stops(&walls), cells[4]);
        let robots = [cells[0], cells[1], cells[2], cells[3]];
        let moves = (0..40).find(|&moves| solver.solves(robots, moves));
        println!("{}", moves.map_or("none".into(), |moves| moves.to_string()));
    }
}
