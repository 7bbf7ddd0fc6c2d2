//! The sort of what a built-in gives. Those that are not here are refused.

use super::Interpreter;
use super::sort::{Abstract, Extent, Sort};
use crate::syntax::ast::{BinaryOp, ItemKind};

/// As many as touch a cube.
const MOST_NEIGHBOURS: f64 = 26.0;

impl Interpreter<'_> {
    pub(super) fn constant(&mut self, name: &str) -> Option<Abstract> {
        let pair = || Sort::Tuple(vec![Sort::MOVING; 2]);
        Some(match name {
            "bool" => Abstract::of(Sort::short(Sort::TRUTH, 2.0)),
            "up" | "down" | "left" | "right" | "front" | "back" => Abstract::of(Sort::plain(1.0)),
            "up_left" | "up_right" | "down_left" | "down_right" => Abstract::of(Sort::plain(1.0)),
            "dirs" | "dirs8" => Abstract::of(Sort::short(Sort::plain(1.0), MOST_NEIGHBOURS)),
            "cells" | "positions" | "corners" => self.grid.map(|_| Self::long(Sort::MOVING, Extent::Whole, 0.0))?,
            "links" | "arcs" | "edges" => self.grid.map(|_| Self::long(pair(), Extent::Whole, 1.0))?,
            "rows" | "cols" | "layers" => {
                let grid = self.grid?;
                let is_lengthwise = match name {
                    "rows" => grid.axis == 1,
                    "cols" => grid.axis == 0,
                    _ => grid.axis != 2,
                };
                let (across, is_flat) = (grid.width.powi(grid.axes as i32 - 1), grid.axes == 2);
                let extent = if is_flat { Extent::Aligned } else { Extent::Whole };
                match is_lengthwise {
                    true => Abstract::of(Sort::short(Sort::List(Sort::MOVING.into(), extent), across)),
                    false => Self::long(Sort::short(Sort::MOVING, across), extent, 0.0),
                }
            }
            _ => return None,
        })
    }

    pub(super) fn call(&mut self, name: &str, args: &[Abstract]) -> Option<Abstract> {
        let all = |sort| args.iter().fold(Abstract::of(sort), Abstract::and);
        let sizes = || args.iter().map(Abstract::size).sum::<Option<f64>>();
        let moves = |spot: &Abstract| if let Sort::Spot { moves } = spot.sort { Some(moves) } else { None };
        let is_family = |arg: &Abstract| matches!(arg.sort, Sort::Family { .. });
        Some(match (name, args) {
            ("dir", _) => all(Sort::plain(sizes()?)),
            ("leaps", _) => all(Sort::short(Sort::plain(sizes()?), MOST_NEIGHBOURS)),
            ("cell" | "corner", _) => {
                let mut grid = self.grid?;
                let (along, moves) = self.as_along(args.get(grid.axis)?)?;
                for (_, across) in args.iter().enumerate().filter(|(axis, _)| *axis != grid.axis) {
                    grid.width = grid.width.max(across.size()?);
                }
                self.grid = Some(grid);
                all(Sort::Spot { moves }).and(&along)
            }
            ("windows", _) => {
                let side = args.iter().map(Abstract::size).try_fold(1f64, |most, side| Some(most.max(side?)))?;
                Self::long(Sort::short(Sort::MOVING, side * side), Extent::Whole, side - 1.0).then(&all(Sort::Nothing))
            }
            ("pairs", [steps]) => {
                let step = steps.short()?.0;
                Self::long(Sort::Tuple(vec![Sort::MOVING; 2]), Extent::Sifted, step.size()?).then(&step)
            }
            ("neighbors", [c]) => moves(c).map(|_| all(Sort::short(c.sort.clone(), MOST_NEIGHBOURS)).further(1.0))?,
            ("neighbors", [c, steps]) => {
                let (step, length) = moves(c).and(steps.short())?;
                c.giving(Sort::short(c.sort.clone(), length)).then(&step).further(step.size()?)
            }
            ("sides", [c]) => moves(c)
                .map(|_| all(Sort::short(Sort::Tuple(vec![c.sort.clone(); 2]), MOST_NEIGHBOURS)).further(1.0))?,
            ("link", [a, b]) => all(Sort::Tuple(vec![a.sort.clone().or(b.sort.clone())?; 2])),
            ("distance", [a, b]) => {
                moves(a).and(moves(b))?;
                a.giving(Sort::Gap).then(b).further(if self.grid?.is_regular { 0.0 } else { self.grid?.width })
            }
            ("degree", [pairs @ Abstract { sort: Sort::Family { index, .. }, .. }, point]) => {
                let places = index.places();
                let is_local = places.len() >= 2 && !places.contains(&false);
                let point = self.as_place(point.clone()).filter(|_| is_local)?;
                let exists = self.compare(&point, &pairs.giving(first_end(index)?))?;
                let reads_an_end = exists.reads_an_end || !point.sort.places().contains(&true);
                Abstract { reads_an_end, ..exists.giving(Sort::plain(f64::INFINITY)) }
            }
            ("free" | "piece_at", [c]) => {
                let pieces = self.program.kinds().filter_map(|(_, kind)| match kind {
                    ItemKind::Piece(piece) => Some(piece),
                    _ => None,
                });
                let extent =
                    pieces.map(|piece| self.piece_extent(piece)).try_fold(0f64, |most, it| Some(most.max(it?)))?;
                let covered = self.binary(BinaryOp::Has, c.clone(), Abstract::of(Sort::Kind(extent)))?;
                if name == "free" { covered } else { covered.giving(Sort::Piece) }
            }
            // Only variables may join points, unless on a plane. Constant strands could be braided, and be one piece at
            // some lengths alone, with no trace of that in the sweep.
            ("connected", [cells]) if is_family(cells) || self.grid?.is_plane => self.shape(args)?,
            ("connected", [_, pairs]) if is_family(pairs) => self.shape(args)?,
            (
                "loop" | "path" | "acyclic" | "reaches" | "directed_acyclic" | "directed_path" | "directed_loop",
                [pairs, ..],
            ) if is_family(pairs) => self.shape(args)?,
            ("abs", [gap @ Abstract { sort: Sort::Gap, .. }]) => gap.clone(),
            ("abs" | "min" | "max", [_, ..]) if let Some(size) = sizes() => all(Sort::plain(size)),
            ("min" | "max", [a, b]) => {
                // A moving place that is kept from passing an end stays near where it was.
                let (place, end) = if let Sort::Along { moves: true } = a.sort { (a, b) } else { (b, a) };
                let is_that_end =
                    if name == "max" { end.size().is_some() } else { matches!(end.sort, Sort::Length(_)) };
                let is_moving = matches!(place.sort, Sort::Along { moves: true });
                (is_moving && is_that_end).then_some(place.clone().then(&self.as_along(end)?.0))?
            }
            ("distinct", [_, _, ..]) => sizes().map(|_| all(Sort::TRUTH))?,
            (_, [list]) => match list.items()? {
                (item, Extent::Short(length)) => self.of_short_list(name, item, length)?,
                (item, extent) => of_long_list(name, item, extent)?,
            },
            _ => return None,
        })
    }

    fn shape(&mut self, args: &[Abstract]) -> Option<Abstract> {
        args.iter().try_fold(Abstract::of(Sort::Global), |shape, arg| {
            // A plain number in a point may be a place.
            let arg = self.as_place(arg.clone())?;
            Some(shape.and(&arg.clone().further(numbers(&arg.sort))))
        })
    }

    fn of_short_list(&mut self, name: &str, item: Abstract, length: f64) -> Option<Abstract> {
        Some(item.giving(match (name, &item.sort) {
            ("all", Sort::Global) => Sort::Global,
            (_, Sort::Global | Sort::Count) => return None,
            ("first" | "last", sort) => sort.clone(),
            ("reverse", sort) => Sort::short(sort.clone(), length),
            ("size", _) => Sort::plain(length),
            ("distinct", _) => return self.compare(&item, &item),
            ("all" | "any" | "count" | "leading", _) => item.size().map(|_| Sort::plain(length))?,
            ("min" | "max", _) => Sort::plain(item.size()?),
            ("sum", _) => Sort::plain(item.size()?.max(1.0) * length.max(1.0)),
            ("product", _) => Sort::plain(item.size()?.max(1.0).powf(length)),
            ("runs" | "cyclic_runs" | "sort", _) => Sort::short(Sort::plain(item.size()?.max(length)), length),
            _ => return None,
        }))
    }
}

fn of_long_list(name: &str, item: Abstract, extent: Extent) -> Option<Abstract> {
    if let ("first" | "last", Extent::Aligned | Extent::Whole) = (name, extent) {
        let reads_an_end = item.reads_an_end || item.sort.places().is_empty();
        return Some(Abstract { reads_an_end, ..item.giving(item.sort.clone().near(false)).further(1.0) });
    }
    // Terms that shared variables could depend on each other from end to end.
    let is_pointwise = item.reach < 1.0;
    Some(item.size().map(|_| item.clone())?.giving(match name {
        "all" => Sort::Everywhere,
        "any" if is_pointwise => Sort::Global,
        "count" if is_pointwise => Sort::Count,
        "any" => Sort::Somewhere,
        "sum" if is_pointwise => Sort::Sum,
        "count" | "sum" | "product" => Sort::Total,
        _ => return None,
    }))
}

/// The sort of one end of the pairs that index a variable.
fn first_end(index: &Sort) -> Option<Sort> {
    let Sort::Tuple(indices) = index else { return None };
    if let [Sort::Tuple(ends)] = &indices[..] { ends.first().cloned() } else { None }
}

/// The largest plain number in it.
fn numbers(sort: &Sort) -> f64 {
    match sort {
        Sort::Plain { size, .. } => *size,
        Sort::Tuple(parts) => parts.iter().map(numbers).fold(0.0, f64::max),
        Sort::List(item, Extent::Short(_)) => numbers(item),
        _ => 0.0,
    }
}
