//! What a printed puzzle would have painted on its board, found from its goal and its rules.

use ahash::{AHashMap, AHashSet};
use itertools::Itertools;

use super::scene::Segment;
use crate::model::{Board, Expr, Model, Node, Pos, Side, Value};

/// The cells that the goal wants covered, in reading order. None where it arranges most of the board, label by label.
pub fn targets(model: &Model) -> Vec<Pos> {
    let (Some(dynamics), Some(grid), None) = (&model.dynamics, &model.grid, &model.drawing) else { return Vec::new() };
    let placement = |truth: Expr| {
        let Node::In(var, values) = &model.exprs[truth] else { return None };
        model.pieces.iter().enumerate().find_map(|(number, class)| {
            let (offset, value) = (var.index().checked_sub(class.placements.first()?.var.index())?, values.only()?);
            let placement = class.placements.get(if class.is_one_variable() { value as usize } else { offset })?;
            ((placement.var, placement.value) == (*var, value)).then_some((number, &placement.cells))
        })
    };
    let (mut cells, mut classes) = (Vec::new(), Vec::new());
    for wish in model.exprs.conjuncts(dynamics.goals.either.iter().map(|goal| goal.holds)) {
        let ways = if let Node::Or(ways) = &model.exprs[wish] { ways } else { &[wish][..] };
        let Some(ways) = ways.iter().map(|&way| placement(way)).collect::<Option<Vec<_>>>() else { continue };
        cells.extend(ways[0].1.iter().filter(|cell| ways.iter().all(|(_, covered)| covered.contains(cell))));
        classes.extend(ways.iter().map(|(class, _)| *class));
    }
    let is_telling = classes.iter().all_equal() || 2 * cells.len() <= grid.cells().count();
    cells.into_iter().filter(|_| is_telling).sorted().dedup().collect()
}

/// The borders of the boxes or areas that a rule runs over, if they divide up the board.
pub fn borders(model: &Model) -> Vec<Segment> {
    let Some(grid) = &model.grid else { return Vec::new() };
    let lines: AHashSet<Vec<Pos>> = grid.lines().into_iter().update(|line| line.sort_unstable()).collect();
    let rules = model.constraints.chunk_by(|a, b| a.origin.span == b.origin.span);
    let mut divisions = rules.filter_map(|rule| {
        let lists = rule.iter().filter_map(|instance| instance.origin.bindings.iter().find_map(|(_, to)| cells_of(to)));
        division(grid, lists.filter(|cells| !lines.contains(&cells.iter().copied().sorted().collect_vec())).unique())
    });
    let Some(area_of) = divisions.next() else { return Vec::new() };
    let sides = grid.cells().flat_map(|cell| cell.sides().map(move |side| (cell, side)));
    let divides = |(cell, side): &(Pos, Side)| {
        side.across < *cell && area_of.get(&side.across).is_some_and(|it| *it != area_of[cell])
    };
    sides.filter(divides).map(|(_, side)| side.ends).sorted().map(Segment::between).collect()
}

fn cells_of(value: &Value) -> Option<Vec<Pos>> {
    if let Value::List(items) = value { items.iter().map(Value::as_cell).collect() } else { None }
}

/// For each cell the number of its area, if each lies in exactly one and none lies apart from the rest of its own.
fn division(grid: &Board, areas: impl Iterator<Item = Vec<Pos>>) -> Option<AHashMap<Pos, usize>> {
    let mut area_of = AHashMap::new();
    for (number, area) in areas.enumerate() {
        if area.iter().any(|&cell| area_of.insert(cell, number).is_some()) {
            return None;
        }
        let is_joined = |cell: &Pos| cell.neighbours().any(|other| area_of.get(&other) == Some(&number));
        if area.len() > 1 && !area.iter().all(is_joined) {
            return None;
        }
    }
    grid.cells().all(|cell| area_of.contains_key(&cell)).then_some(area_of)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn targets_are_the_cells_that_every_way_to_the_goal_covers() {
        let of = |pieces: &str, goal: &str| {
            let moves = "move go(x in p, d in dirs) { shift x by d }";
            targets(&testing::model(&format!("grid 2 by 3\npiece p: from \"{pieces}\"\n{moves}\ngoal {goal}")))
        };
        assert_eq!(of("AA./...", "cell(2, 2) has p"), [Pos::new(2, 2)]);
        assert_eq!(of("AA./...", "matches(p, \".../.AA\")"), [Pos::new(2, 2), Pos::new(2, 3)]);
        assert_eq!(of("AA./...", "not cell(1, 1) has p"), []);
        assert_eq!(of("123/45.", "matches(p, \".12/345\")"), []);
    }

    #[test]
    fn only_areas_that_divide_the_board_have_borders() {
        let count = |lists: &str| {
            let rule = format!("rule for area in {lists}: any(x[c] for c in area)");
            borders(&testing::model(&format!("grid 4 by 4\nvar x[cells]: bool\n{rule}"))).len()
        };
        assert_eq!(count("rows + cols + blocks(2, 2)"), 8);
        assert_eq!(count("areas(\"aaab/aaaa/aaaa/aaaa\")"), 2);
        for lists in ["rows", "windows(2, 2)", "diagonals", "areas(\"abab/baba/abab/baba\")"] {
            assert_eq!(count(lists), 0, "{lists}");
        }
    }
}
