//! Where a symmetry of the board takes the indices and the values of variables.

use ahash::AHashMap;
use itertools::Itertools;

use crate::model::{Board, Isometry, Value};

/// For each of `from`, the position of its image in `to`.
///
/// The order within pairs and lists of points counts only where it tells two values apart.
pub fn carry_all(isometry: Isometry, grid: &Board, from: &[Value], to: &[Value]) -> Vec<Option<u32>> {
    if from == to && !from.iter().any(Value::turns_with_board) {
        return (0..from.len() as u32).map(Some).collect();
    }
    let order_counts = [from, to].iter().any(|values| !values.iter().map(in_reading_order).all_unique());
    let key = |value: &Value| if order_counts { value.clone() } else { in_reading_order(value) };
    let positions: AHashMap<Value, u32> = to.iter().map(key).zip(0..).collect();
    from.iter().map(|value| positions.get(&key(&isometry.value(grid, value))).copied()).collect()
}

fn in_reading_order(value: &Value) -> Value {
    let is_pair =
        |parts: &[Value]| matches!(parts, [Value::Cell(_), Value::Cell(_)] | [Value::Corner(_), Value::Corner(_)]);
    let is_point_or_pair = |item: &Value| match item {
        Value::Tuple(parts) => is_pair(parts),
        _ => matches!(item, Value::Cell(_) | Value::Corner(_)),
    };
    match value {
        Value::Tuple(parts) if is_pair(parts) => Value::Tuple(parts.iter().cloned().sorted().collect()),
        Value::Tuple(parts) => Value::Tuple(parts.iter().map(in_reading_order).collect()),
        Value::List(items) if items.iter().all(is_point_or_pair) => {
            Value::list(items.iter().map(in_reading_order).sorted())
        }
        Value::List(items) => Value::list(items.iter().map(in_reading_order)),
        other => other.clone(),
    }
}
