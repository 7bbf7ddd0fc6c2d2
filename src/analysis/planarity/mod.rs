//! The faces of a graph that can be drawn in the plane, found from its edges alone and confirmed by Euler's formula.

mod left_right;

use itertools::Itertools;

use crate::util::{Lists, UnionFind};

pub struct Faces {
    /// For each face, the points on the way round it.
    pub rims: Lists<u32>,
    /// The longest face of each separate piece is taken as its outside.
    pub is_outside: Vec<bool>,
    /// For each edge, the faces on its two sides.
    pub beside: Vec<[usize; 2]>,
}

impl Faces {
    /// No edge stands twice, or joins a point to itself.
    pub fn of(points: usize, edges: &[[u32; 2]]) -> Option<Self> {
        const UNSEEN: usize = usize::MAX;
        let next_around = left_right::rotations(points, edges)?;
        let (mut rims, mut beside) = (Lists::default(), vec![[UNSEEN; 2]; edges.len()]);
        for mut dart in 0..2 * edges.len() {
            let (face, is_new) = (rims.len(), beside[dart / 2][dart % 2] == UNSEEN);
            let step = || {
                let side = Some(&mut beside[dart / 2][dart % 2]).filter(|side| **side == UNSEEN)?;
                let point = edges[dart / 2][dart % 2];
                (*side, dart) = (face, next_around[dart ^ 1]);
                Some(point)
            };
            if is_new {
                rims.push(std::iter::from_fn(step));
            }
        }
        let mut pieces = UnionFind::new(points);
        edges.iter().for_each(|&[a, b]| _ = pieces.union(a as usize, b as usize));
        let by_piece = (0..rims.len()).into_grouping_map_by(|&face| pieces.find(rims[face][0] as usize));
        let outsides = by_piece.max_by_key(|_, &face| rims[face].len());
        let mut is_outside = vec![false; rims.len()];
        outsides.values().for_each(|&face| is_outside[face] = true);
        let obeys_euler = points + rims.len() == edges.len() + pieces.set_count() + outsides.len();
        obeys_euler.then_some(Self { rims, is_outside, beside })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn any_part_of_a_triangulation_is_planar() {
        for mut dice in (0..300).map(Dice::new) {
            let side = dice.between(2, 9) as u32;
            let mut names = (0..side * side).collect_vec();
            names.sort_by_cached_key(|_| dice.between(0, 1000));
            let steps = (0..side).cartesian_product(0..side).cartesian_product([(0, 1), (1, 0), (1, 1)]);
            let inside = steps.filter(|((row, col), (down, right))| row + down < side && col + right < side);
            let ends = inside.map(|((row, col), (down, right))| [row * side + col, (row + down) * side + col + right]);
            let mut edges = ends.filter(|_| dice.chance(0.8)).map(|it| it.map(|end| names[end as usize])).collect_vec();
            edges.sort_by_cached_key(|_| dice.between(0, 1000));
            assert!(Faces::of(names.len(), &edges).is_some(), "{edges:?}");
        }
    }

    #[test]
    fn a_cylinder_is_planar_and_a_torus_is_not() {
        let faces = |rows_wrap: bool| {
            let across = (0..16).map(|at| [at, at / 4 * 4 + (at + 1) % 4]);
            let edges = across.chain((0..if rows_wrap { 16 } else { 12 }).map(|at| [at, (at + 4) % 16]));
            Faces::of(16, &edges.collect_vec()).map(|faces| faces.rims.len())
        };
        assert_eq!([false, true].map(faces), [Some(14), None]);
        assert!(Faces::of(5, &(0..5).array_combinations().collect_vec()).is_none());
    }
}
