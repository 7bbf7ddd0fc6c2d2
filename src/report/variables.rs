//! The values of variables as text, each in the form that suits its indices.

use itertools::Itertools;

use super::scene::SceneLayout;
use super::terminal::plain;
use super::words::{columns, flow};
use crate::model::{Board, Family, Model, Tiling, Value};

/// Those that the board does not show.
pub fn unshown(layout: &SceneLayout, state: &[u32]) -> Vec<String> {
    layout.unshown.iter().flat_map(|family| lines(layout.model, family, state)).collect()
}

/// How the values of one `var` are set out.
pub enum ListingForm<'a> {
    /// `x = 4` for a lone variable; `x = [4, 2]`, or `x[0..1] = [4, 2]`, if the indices count upwards.
    List {
        opening: String,
        closing: &'static str,
    },
    Board(&'a Board),
    /// A row for each first index and a column for each second, if every pair of them is there.
    Table {
        rows: Vec<&'a Value>,
        cols: Vec<&'a Value>,
    },
    /// Grouped by value, or else entry by entry.
    Scattered,
}

impl<'a> ListingForm<'a> {
    pub fn of(model: &'a Model, family: &'a Family) -> Self {
        let fits = |grid: &&Board| family.keys().iter().map(Value::as_cell).eq(grid.cells().map(Some));
        let board = || model.grid.as_ref().filter(fits).map(ListingForm::Board);
        Self::list(family).or_else(board).or_else(|| Self::table(family)).unwrap_or(ListingForm::Scattered)
    }

    fn list(family: &Family) -> Option<Self> {
        if family.arity == 0 {
            return Some(ListingForm::List { opening: format!("{} = ", family.name), closing: "" });
        }
        let (&Value::Int(first), &Value::Int(last)) = (family.keys().first()?, family.keys().last()?) else {
            return None;
        };
        let range = if first == 1 { String::new() } else { format!("[{first}..{last}]") };
        let counts_up = family.keys().iter().cloned().eq((first..=last).map(Value::Int));
        counts_up.then(|| ListingForm::List { opening: format!("{}{range} = [", family.name), closing: "]" })
    }

    fn table(family: &'a Family) -> Option<Self> {
        let is_plain = |index: &Value| matches!(index, Value::Int(_) | Value::Text(_));
        let pairs = family.keys().iter().map(|index| match index {
            Value::Tuple(parts) if parts.iter().all(is_plain) => parts.iter().collect_tuple(),
            _ => None,
        });
        let pairs: Vec<(_, _)> = pairs.collect::<Option<_>>()?;
        let rows = pairs.iter().map(|pair| pair.0).dedup().collect_vec();
        let cols = pairs.iter().take_while(|pair| pair.0 == rows[0]).map(|pair| pair.1).collect_vec();
        let is_full = rows.iter().copied().cartesian_product(cols.iter().copied()).eq(pairs);
        is_full.then_some(ListingForm::Table { rows, cols })
    }
}

/// The values of one `var`.
pub fn lines(model: &Model, family: &Family, state: &[u32]) -> Vec<String> {
    listing(model, family, &model.entries(family, state))
}

/// With these for its entries.
pub fn listing(model: &Model, family: &Family, values: &[Value]) -> Vec<String> {
    match ListingForm::of(model, family) {
        ListingForm::List { opening, closing } => flow(&opening, values.iter().map(ToString::to_string), closing),
        ListingForm::Board(grid) => {
            let mut symbols = values.iter().map(|value| value.symbol());
            let symbols = grid.holes.iter().map(|&hole| if hole { None } else { symbols.next() }.unwrap_or_default());
            drawn(family, plain(grid.tiling, grid.size(), symbols.collect(), false))
        }
        ListingForm::Table { rows, cols } => {
            let heading = [String::new()].into_iter().chain(cols.iter().map(ToString::to_string));
            let body = rows.iter().zip(values.chunks(cols.len())).flat_map(|(row, values)| {
                [format!("{row}:")].into_iter().chain(values.iter().map(|value| value.symbol()))
            });
            let size = [rows.len() as i64 + 1, cols.len() as i64 + 1, 1];
            drawn(family, plain(Tiling::Squares, size, heading.chain(body).collect(), false))
        }
        ListingForm::Scattered => by_value(family, values).unwrap_or_else(|| {
            let entry = |(offset, value)| format!("{} = {value}", family.entry_name(offset));
            columns(&values.iter().enumerate().map(entry).collect_vec())
        }),
    }
}

fn drawn(family: &Family, rows: Vec<String>) -> Vec<String> {
    let rows = rows.into_iter().map(|row| format!("  {row}"));
    [format!("{} =", family.name)].into_iter().chain(rows).collect()
}

/// `x is 2 at [a, b]`, if few values are shared among many indices. `false` goes without saying.
fn by_value(family: &Family, values: &[Value]) -> Option<Vec<String>> {
    let line = |value: &Value| {
        let holders = family.keys().iter().zip(values).filter(|(_, own)| *own == value);
        flow(&format!("{} is {value} at [", family.name), holders.map(|(index, _)| index.to_string()), "]")
    };
    if values.iter().all(|value| matches!(value, Value::Bool(_))) {
        return Some(line(&Value::Bool(true)));
    }
    let taken = values.iter().sorted().dedup().collect_vec();
    (3 * taken.len() <= values.len() && taken.len() <= 30).then(|| taken.into_iter().flat_map(line).collect())
}
