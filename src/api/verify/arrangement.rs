//! The state that a claimed arrangement describes.

use ahash::AHashMap;
use itertools::Itertools;
use serde_json::Value as Json;

use crate::input::claim::{ClaimedPiece, ClaimedSolution, symbol};
use crate::model::{Family, Model, State, Value};
use crate::report::json;

impl ClaimedSolution {
    /// The arrangement, with hidden variables at their first values; or why the claim describes none.
    pub fn arrangement(&self, model: &Model) -> Result<State, String> {
        let mut state = vec![0; model.variables.len()];
        for family in model.families.iter().filter(|family| !family.hidden) {
            self.read_family(model, family, &mut state)?;
        }
        if self.pieces.is_none() && !model.pieces.is_empty() {
            return Err("it has no `pieces`".into());
        }
        let mut places = AHashMap::new();
        for class in &model.pieces {
            let label = class.label.as_ref().map_or(Json::Null, json::value);
            for placement in &class.placements {
                let cells = placement.cells.iter().map(|&cell| Value::Cell(cell).to_string()).sorted().collect_vec();
                places.insert((&*class.kind, symbol(&label), cells), placement.var);
            }
        }
        for ClaimedPiece { kind, label, cells } in self.pieces.iter().flatten() {
            let name = if label.is_null() { format!("a {kind}") } else { format!("{kind}[{label}]") };
            let var = places.get(&(kind.as_str(), symbol(label), cells.iter().cloned().sorted().collect()));
            let var = var.ok_or_else(|| format!("{name} cannot lie on {}", cells.join(" ")))?;
            if std::mem::replace(&mut state[var.index()], 1) == 1 {
                return Err(format!("two pieces lie on {}", cells.join(" ")));
            }
        }
        Ok(state)
    }

    fn read_family(&self, model: &Model, family: &Family, state: &mut State) -> Result<(), String> {
        let given = self.vars.as_ref().and_then(|vars| vars.get(&*family.name));
        let is_drawn = model.drawn_family().is_some_and(|drawn| drawn.first == family.first) && model.drawing.is_none();
        let entries: Vec<&Json> = match (given, &self.board) {
            (Some(Json::Array(entries)), _) if family.arity > 0 => entries.iter().collect(),
            (Some(value), _) => vec![value],
            (None, Some(board)) if is_drawn => {
                let at = |index: &Value| {
                    let grid = model.grid.as_ref()?;
                    let (at, cols) = (grid.position_index(index.as_cell()?)?, grid.cols as usize);
                    board.get(at / cols)?.get(at % cols)
                };
                family.keys().iter().filter_map(at).collect()
            }
            (None, _) => return Err(format!("it gives no value for `{}` in `vars`", family.name)),
        };
        if entries.len() != family.keys().len() {
            let (has, gives) = (family.keys().len(), entries.len());
            return Err(format!("`{}` has {has} entries, but it gives {gives}", family.name));
        }
        if family.is_partition() {
            return read_partition(family, &entries.into_iter().map(symbol).collect_vec(), state);
        }
        for (offset, (entry, var)) in entries.into_iter().zip(family.vars()).enumerate() {
            let domain = &model.variables[var.index()].domain;
            let fits = |value: &Value| {
                if given.is_some() { json::value(value) == *entry } else { value.symbol() == symbol(entry) }
            };
            let outside = || {
                let domain = Value::List(domain.clone()).brief();
                format!("{} is {entry}, which is not in {domain}", family.entry_name(offset))
            };
            state[var.index()] = domain.iter().position(fits).ok_or_else(outside)? as u32;
        }
        Ok(())
    }
}

/// Parts may have any labels, but the points of one label must be connected.
fn read_partition(family: &Family, labels: &[String], state: &mut State) -> Result<(), String> {
    family.spelled(labels).for_each(|(var, value)| state[var.index()] = value);
    let (numbers, mut firsts) = (family.part_numbers(state), AHashMap::new());
    for (point, label) in labels.iter().enumerate() {
        let first = *firsts.entry(label).or_insert(point);
        if numbers[first] != numbers[point] {
            let [one, other] = [first, point].map(|at| family.entry_name(at));
            return Err(format!("{one} and {other} are both {label}, but that part is not connected"));
        }
    }
    Ok(())
}
