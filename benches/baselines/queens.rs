//! Counts the ways to place N queens: three bitmasks, and half of the first row by symmetry.

fn count(all: u32, columns: u32, rising: u32, falling: u32) -> u64 {
    if columns == all {
        return 1;
    }
    let (mut free, mut total) = (all & !(columns | rising | falling), 0);
    while free != 0 {
        let bit = free & free.wrapping_neg();
        free ^= bit;
        total += count(all, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
    }
    total
}

fn main() {
    let n: u32 = std::env::args().nth(1).and_then(|n| n.parse().ok()).expect("usage: queens N");
    let from = |column: u32| count((1 << n) - 1, 1 << column, 2 << column, 1 << column >> 1);
    let middle = if n % 2 == 1 { from(n / 2) } else { 0 };
    println!("{}", 2 * (0..n / 2).map(from).sum::<u64>() + middle);
}
