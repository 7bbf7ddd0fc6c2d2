use itertools::{Itertools, iproduct};

use super::*;

const TILINGS: [Tiling; 4] = [Tiling::Squares, Tiling::Hexagons, Tiling::Triangles, Tiling::Cubes];

fn patch(tiling: Tiling) -> Board {
    Board::full(tiling, [5, 6, if tiling == Tiling::Cubes { 3 } else { 1 }])
}

#[test]
fn a_value_is_three_words() {
    assert_eq!(size_of::<crate::model::Value>(), 24);
}

#[test]
fn neighbours_in_a_layer_share_a_side() {
    for cell in TILINGS.into_iter().flat_map(|tiling| patch(tiling).positions()) {
        let in_layer = cell.neighbours().filter(|next| next.depth == cell.depth).sorted();
        assert!(cell.sides().map(|side| side.across).sorted().eq(in_layer), "{cell:?}");
        for Side { ends: [a, b], across } in cell.sides() {
            assert!(a.cells_beside(b).eq([cell, across].into_iter().sorted()), "{cell:?}");
            assert!(a.cell_below().corners().contains(&a));
        }
    }
}

#[test]
fn strips_measure_the_shortest_walk() {
    for tiling in TILINGS {
        let start = tiling.at(20, 20);
        let (mut seen, mut ring) = (vec![start], vec![start]);
        for steps in 1..6 {
            ring = ring.iter().flat_map(|cell| cell.neighbours()).unique().filter(|it| !seen.contains(it)).collect();
            for cell in &ring {
                let gaps = cell.strips().into_iter().zip(start.strips()).map(|(a, b)| (a - b).abs());
                assert_eq!(gaps.sum::<i64>(), steps * tiling.strips_per_step(), "{cell:?}");
                assert_eq!(start.plus(cell.minus(start).unwrap()), Some(*cell));
            }
            seen.extend(&ring);
        }
    }
}

#[test]
fn turns_keep_neighbours_together() {
    for (tiling, count) in TILINGS.into_iter().zip([4, 6, 6, 24]) {
        assert_eq!(tiling.turns(true, false).len(), count);
        assert_eq!(tiling.turns(true, true).into_iter().unique().count(), 2 * count);
        for (turn, cell) in iproduct!(tiling.turns(true, true), patch(tiling).positions().collect_vec()) {
            // Well clear of where a step through a tip leads, wherever it is turned.
            let cell = cell.with(cell.row + 20, cell.col);
            let star = [cell].into_iter().chain(cell.neighbours()).collect_vec();
            let image = turn.shape(&star).collect_vec();
            assert!(image[0].neighbours().sorted().eq(image[1..].iter().copied().sorted()), "{turn:?} {cell:?}");
        }
    }
}

#[test]
fn regular_boards_have_their_cells_and_their_symmetries() {
    for side in 2..7 {
        let figures = [
            (Regular::Hexagon, Tiling::Hexagons, 3 * side * (side - 1) + 1, 12),
            (Regular::Hexagon, Tiling::Triangles, 6 * side * side, 12),
            (Regular::Triangle, Tiling::Hexagons, side * (side + 1) / 2, 6),
            (Regular::Triangle, Tiling::Triangles, side * side, 6),
        ];
        for (figure, tiling, cells, symmetries) in figures {
            let board = figure.board(tiling, side as u64);
            assert_eq!((board.cells().count(), board.symmetries().count() + 1), (cells, symmetries));
            assert_eq!(board.margin(), board.holes);
        }
    }
    let zigzag = Board::full(Tiling::Triangles, [4, 2, 1]);
    let zigzag = Board { holes: zigzag.positions().map(|pos| !pos.points_down()).collect(), ..zigzag };
    assert_eq!(zigzag.symmetries().count(), 0);
    for (size, symmetries) in [([3, 3, 3], 48), ([2, 3, 2], 16), ([3, 4, 5], 8)] {
        assert_eq!(Board::full(Tiling::Cubes, size).symmetries().count() + 1, symmetries);
    }
}
