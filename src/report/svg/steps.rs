//! A solution by deductions, as a row of frames with pencil marks.

use itertools::Itertools;

use super::{FAINT_INK, Page, Panel, Point, RED, board, centre, corner, ground, lines, marks, part_way};
use crate::diagnostic::Diagnostic;
use crate::model::{Board, Derivation, Knowledge, Model, OPEN, Pos, Step, Value, VarId};
use crate::report::scene::{Scene, SceneLayout};
use crate::report::words::plural;

/// More steps than this share frames.
const MOST_FRAMES: usize = 240;
/// More values than this are not pencilled in.
const MOST_CANDIDATES: usize = 16;
const IN_MIND: &str = "#fdeeb3";

pub fn steps(
    layout: &SceneLayout,
    solution: &[u32],
    derivation: &Derivation,
    verdict: &str,
) -> Result<String, Diagnostic> {
    let (model, stride) = (layout.model, derivation.steps.len().div_ceil(MOST_FRAMES).max(1));
    let mut frames = vec![frame(layout, solution, &[], &[])?.captioned("start")];
    for (number, steps) in derivation.steps.chunks(stride).enumerate() {
        let caption = match (steps, number * stride + 1) {
            ([Step { rules, .. }], number) if rules.len() > 1 => format!("{number}: {}", plural(rules.len(), "rule")),
            ([Step { rules, .. }], number) => format!("{number}: {}", rules[0].title()),
            (_, first) => format!("{first} to {}", first + steps.len() - 1),
        };
        frames.push(frame(layout, solution, &derivation.steps[..number * stride], steps)?.captioned(caption));
    }
    let mut page = Page::new(model.title.as_deref(), verdict);
    page.add("", &frames);
    Ok(page.finish())
}

/// What is known after the latest steps. What they deduce is red, and the cells that their rules name are tinted.
pub fn frame(layout: &SceneLayout, solution: &[u32], earlier: &[Step], latest: &[Step]) -> Result<Panel, Diagnostic> {
    let model = layout.model;
    let mut values = model.vars().map(|var| (0..model.exprs.domain_size(var)).collect_vec()).collect_vec();
    for deduction in earlier.iter().chain(latest).flat_map(|step| &step.deduced) {
        values[deduction.var.index()].retain(|value| !deduction.excluded.contains(value));
    }
    let known = Knowledge::of_values(model, values);
    let Some(mut scene) = layout.scene_knowing(solution, Some(&known))? else {
        return Ok(board::listing_of(crate::report::deductions::open_values(layout, &known).concat()));
    };
    scene.tiles.iter_mut().filter(|tile| tile.symbol == OPEN).for_each(|tile| tile.symbol.clear());
    // Colours are kept for what the step is about.
    scene.tiles.iter_mut().filter(|tile| tile.piece.is_none()).for_each(|tile| tile.colour = None);
    layout.add_declared_clues(&mut scene);
    let named = latest
        .iter()
        .flat_map(|step| &step.rules)
        .flat_map(|rule| &rule.bindings)
        .flat_map(|(_, value)| cells_in(value));
    let named = named.unique().filter(|&cell| scene.grid.is_cell(cell));
    let tint: String =
        named.map(|cell| ground::cell(&scene.grid, cell, 0.5, &format!(r#"fill="{IN_MIND}""#))).collect();
    let deduced = latest.iter().flat_map(|step| &step.deduced).map(|deduction| deduction.var).sorted().collect_vec();
    let (pencil, marked) = pencil_marks(model, &scene, &known, &deduced);
    scene.mark(marked);
    let mut panel = board::decorated(layout, &scene, &tint);
    panel.body += &pencil;
    Ok(panel)
}

fn cells_in(value: &Value) -> Vec<Pos> {
    match value {
        Value::List(items) | Value::Tuple(items) => items.iter().flat_map(cells_in).collect(),
        other => Vec::from_iter(other.as_cell()),
    }
}

/// Candidates and dots in cells and crosses for lines; and the cells at which something was just deduced.
fn pencil_marks(model: &Model, scene: &Scene, known: &Knowledge, deduced: &[VarId]) -> (String, Vec<Pos>) {
    let (grid, mut body, mut marked) = (&scene.grid, String::new(), Vec::new());
    let is_new = |var: VarId| deduced.binary_search(&var).is_ok();
    for family in model.families.iter().filter(|family| !family.hidden) {
        let is_drawn = model.drawn_family().is_some_and(|drawn| std::ptr::eq(drawn, family));
        for (index, var) in family.indices.iter().zip(family.vars()) {
            let (domain, left) = (&model.variables[var.index()].domain, &known.values[var.index()]);
            let is_false = *left == [0] && domain[0] == Value::Bool(false);
            if let Some([a, b]) = ends(grid, index) {
                // In a partition a border is what is drawn, so the cross is for a pair that is joined.
                let is_absent = if family.is_partition() { *left == [1] } else { is_false };
                body.extend(is_absent.then(|| cross(part_way(a, b, 0.5), if is_new(var) { RED } else { FAINT_INK })));
                match family.is_partition() {
                    true => marked.extend(cells_in(index).into_iter().filter(|_| is_new(var))),
                    false => body += &lines((is_new(var) && !is_absent).then_some([a, b]), RED, 4.0),
                }
                continue;
            }
            marked.extend(index.as_cell().filter(|_| is_new(var)));
            let Some((cell, tile)) = index.as_cell().filter(|_| is_drawn).and_then(|it| Some((it, scene.tile(it)?)))
            else {
                continue;
            };
            if is_false && tile.symbol == "." {
                body += &marks::label(centre(grid, cell), "·", 22.0, 1.0, FAINT_INK);
            } else if tile.symbol.is_empty()
                && (2..domain.len()).contains(&left.len())
                && domain.len() <= MOST_CANDIDATES
            {
                body.extend(left.iter().map(|&at| candidate(centre(grid, cell), domain, at as usize)));
            }
        }
    }
    let placements = model.pieces.iter().flat_map(|class| &class.placements);
    let placed = placements.filter(|it| is_new(it.var) && known.values[it.var.index()] == [1]);
    marked.extend(placed.flat_map(|placement| placement.cells.iter().copied()));
    (body, marked)
}

/// Of a pair of cells or of corners.
fn ends(grid: &Board, index: &Value) -> Option<[Point; 2]> {
    match index {
        Value::Tuple(ends) => match ends[..] {
            [Value::Cell(a), Value::Cell(b)] => Some([a, b].map(|end| centre(grid, end))),
            [Value::Corner(a), Value::Corner(b)] => Some([a, b].map(|end| corner(grid, end))),
            _ => None,
        },
        _ => None,
    }
}

fn cross((x, y): Point, colour: &str) -> String {
    lines([-2.5, 2.5].map(|slant| [(x - 2.5, y - slant), (x + 2.5, y + slant)]), colour, 1.2)
}

/// Each value has its own place in the cell.
fn candidate((x, y): Point, domain: &[Value], at: usize) -> String {
    let across = (domain.len() - 1).isqrt() + 1;
    let (pitch, down) = (27.0 / across as f64, domain.len().div_ceil(across));
    let offset = |place: usize, of: usize| (place as f64 - (of - 1) as f64 / 2.0) * pitch;
    let middle = (x + offset(at % across, across), y + offset(at / across, down));
    marks::label(middle, &domain[at].symbol(), pitch.min(10.0), 0.9 / across as f64, FAINT_INK)
}
