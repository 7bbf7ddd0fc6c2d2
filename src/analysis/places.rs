//! Where each variable lies, as far as its index or its piece tells.

use smallvec::SmallVec;

use crate::model::{Model, Pos, Value};

pub type Places = SmallVec<[Pos; 2]>;

/// For each variable, the cells that it is about. If none is about any, numbers in an index serve as a
/// row and a column. `None` if that gives nothing either.
pub fn of(model: &Model) -> Option<Vec<Places>> {
    let mut ways = [on_the_board, by_numbers].into_iter().map(|locate| located(model, locate));
    ways.find(|all| all.iter().any(|own| !own.is_empty()))
}

pub fn located(model: &Model, locate: fn(&Value, &mut Places)) -> Vec<Places> {
    let mut places = vec![Places::new(); model.variables.len()];
    for family in &model.families {
        family.vars().zip(family.indices.iter()).for_each(|(var, index)| locate(index, &mut places[var.index()]));
    }
    for placement in model.pieces.iter().flat_map(|class| &class.placements) {
        places[placement.var.index()].extend_from_slice(&placement.cells);
    }
    places
}

pub fn on_the_board(index: &Value, places: &mut Places) {
    match index {
        Value::Cell(cell) => places.push(*cell),
        Value::Corner(corner) => places.push(corner.cell_below()),
        Value::Tuple(parts) | Value::List(parts) => parts.iter().for_each(|part| on_the_board(part, places)),
        _ => {}
    }
}

fn by_numbers(index: &Value, places: &mut Places) {
    match index {
        Value::Int(number) => places.push(Pos::new(*number, 0)),
        Value::Tuple(parts) | Value::List(parts) => match parts[..] {
            [Value::Int(row), Value::Int(col), ..] => places.push(Pos::new(row, col)),
            _ => parts.iter().for_each(|part| by_numbers(part, places)),
        },
        _ => {}
    }
}
