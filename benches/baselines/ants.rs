//! Migrating ants by hand: one dense array, indexed in base 3 and updated in place. Usage: `ants N`, with N up to 14.
//!
//! The cut crosses N + 1 links. A digit is 0 if no ant uses the link, 1 if one goes down or right, 2 if up or left.

fn main() {
    let n: u32 = std::env::args().nth(1).and_then(|n| n.parse().ok()).expect("usage: ants N");
    let mut ways = vec![0u128; 3usize.pow(n + 1)];
    ways[0] = 1;
    for _ in 0..n {
        (0..n).for_each(|col| pass_cell(&mut ways, 3usize.pow(col)));
        // No ant leaves by the right rim, and none enters the next row by the left.
        for state in (0..ways.len() / 3).rev() {
            let count = ways[state];
            ways[3 * state..3 * state + 3].copy_from_slice(&[count, 0, 0]);
        }
    }
    println!("{}", ways[0]);
}

/// The cell's left and upper links become its lower and right ones. One ant comes in, and one goes out.
fn pass_cell(ways: &mut [u128], stride: usize) {
    for block in ways.chunks_exact_mut(9 * stride) {
        let mut parts = block.chunks_exact_mut(stride);
        let [none, a1, a2, b1, ones, mixed, b2, other, twos] = std::array::from_fn(|_| parts.next().unwrap());
        for at in 0..stride {
            let (forward, backward, unused) = (a1[at] + b1[at], a2[at] + b2[at], none[at]);
            none[at] = mixed[at] + other[at];
            (mixed[at], other[at]) = (unused, unused);
            (a1[at], b1[at], a2[at], b2[at]) = (forward, forward, backward, backward);
            (ones[at], twos[at]) = (0, 0);
        }
    }
}
