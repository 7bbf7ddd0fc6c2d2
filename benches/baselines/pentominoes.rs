//! Counts the ways to pack the twelve pentominoes in a box, up to symmetry: a bit for each cube, always the first
//! empty one filled, and the X put down first, in one place of each orbit. No packing of 3 x 4 x 5 is symmetric.

const SHAPES: &str =
    ".#/###/.# ##/.##/.# ##### ####/# ##/.### ##/##/# ###/.#/.# #.#/### #/#/### #/##/.## ####/.# ##/.#/.##";
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

type Cube = [i32; 3];

/// For each cube and each piece, the ways to lie that begin there.
type Ways = Vec<[Vec<u64>; 12]>;

fn count(ways: &Ways, filled: u64, unused: u32) -> u64 {
    if unused == 0 {
        return 1;
    }
    let (here, mut left, mut total) = (&ways[filled.trailing_ones() as usize], unused, 0);
    while left != 0 {
        let piece = left.trailing_zeros();
        left &= left - 1;
        for &way in &here[piece as usize] {
            if way & filled == 0 {
                total += count(ways, filled | way, unused ^ 1 << piece);
            }
        }
    }
    total
}

fn main() {
    let mut size: Vec<i32> = std::env::args().skip(1).filter_map(|side| side.parse().ok()).collect();
    assert!(size.len() == 3 && size.iter().product::<i32>() == 60, "usage: pentominoes A B C");
    // The shortest side changes fastest.
    size.sort();
    let cubes: Vec<Cube> = (0..60).map(|at| [at % size[0], at / size[0] % size[1], at / size[0] / size[1]]).collect();
    let bit = |cube: Cube| cubes.iter().position(|&other| other == cube).map(|at| 1u64 << at);
    let mut ways: Ways = vec![Default::default(); 60];
    for (piece, shape) in SHAPES.split(' ').enumerate() {
        let rows = shape.split('/').zip(0..);
        let flat: Vec<Cube> =
            rows.flat_map(|(row, y)| row.match_indices('#').map(move |(x, _)| [x as i32, y, 0])).collect();
        for (order, signs) in ORDERS.iter().flat_map(|order| (0..8).map(move |signs| (order, signs))) {
            for start in &cubes {
                let along = |cube: &Cube, axis: usize| {
                    (cube[order[axis]] - flat[0][order[axis]]) * (1 - 2 * (signs >> axis & 1))
                };
                let way: Option<u64> =
                    flat.iter().map(|cube| bit([0, 1, 2].map(|axis| start[axis] + along(cube, axis)))).sum();
                if let Some(way) = way {
                    let known = &mut ways[way.trailing_zeros() as usize][piece];
                    if !known.contains(&way) {
                        known.push(way);
                    }
                }
            }
        }
    }
    let mirrored = |way: u64, axes: usize| -> u64 {
        let image = |cube: Cube| {
            [0, 1, 2].map(|axis| if axes >> axis & 1 == 1 { size[axis] - 1 - cube[axis] } else { cube[axis] })
        };
        (0..60).filter(|at| way >> at & 1 == 1).filter_map(|at| bit(image(cubes[at]))).sum()
    };
    let mut total = 0;
    for &cross in ways.iter().flat_map(|here| &here[0]) {
        let mut orbit: Vec<u64> = (0..8).map(|axes| mirrored(cross, axes)).collect();
        orbit.sort();
        orbit.dedup();
        if cross == orbit[0] {
            total += orbit.len() as u64 * count(&ways, cross, 0xffe);
        }
    }
    println!("{}", total / 8);
}
